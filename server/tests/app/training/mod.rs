//! `select`, "Transcribe next", `adapt` and `experiment`.

mod adapting;
mod queue;
mod sealing;
mod selecting;

use crate::{test_app::TestApp, transcribing::with_audio};
use serde_json::Value;
use service::{Viewer, training::Utterance};
use std::{collections::BTreeMap, io::Read};

const DESK: &str = "/transcribe-next/c";

/// Each line is an utterance of a second. "weir" is worth most, then "sluice", then "weir" again.
const HEARD: &str = "a 1 1.0 1.0 the 0.99\na 1 3.0 1.0 weir 0.75\na 1 5.0 1.0 weir 0.79\na 1 7.0 1.0 mill 0.3\n\
    b 1 1.0 1.0 sluice 0.9\nb 1 3.0 1.0 =race 0.2\n";

/// A collection `c` with audio, and the layer `asr`.
async fn pool() -> TestApp {
    let app = with_audio(&[("a", 9.0), ("b", 9.0)]).await;
    app.write("asr.ctm", HEARD);
    app.write("seed.txt", "The the, the the THE.");
    app.run(&["import", "audio", "asr.ctm", "--collection", "c", "--layer", "asr"]);
    app
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn select(app: &TestApp, more: &str) -> Value {
    app.run_json(&words(&format!("select --collection c --layer asr --seed-text seed.txt {more}")))
}

/// As `a3` for the one at three seconds of `a`.
fn places(selected: &Value) -> Vec<String> {
    let place = |it: &Value| format!("{}{}", it["recording"].as_str().unwrap(), it["start"].as_f64().unwrap());
    selected["utterances"].as_array().unwrap().iter().map(place).collect()
}

async fn utterances(app: &TestApp) -> Vec<Utterance> {
    let viewer = Viewer::command_line();
    app.service
        .utterances(&viewer, &app.service.collection(&viewer, &"c".parse().unwrap()).await.unwrap())
        .await
        .unwrap()
}

fn unzipped(bytes: Vec<u8>) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let all = 0..zip.len();
    let file = |at| {
        let (mut file, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.enclosed_name().unwrap().display().to_string(), bytes)
    };
    all.map(file).collect()
}
