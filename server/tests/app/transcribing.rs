//! `transcribe`, `align --audio` and jobs, on a tiny model that hears nonsense in any noise.

#[path = "../../../crates/speech/tests/speech/sounds.rs"]
pub mod sounds;
#[path = "../../../crates/speech/tests/speech/tiny.rs"]
mod tiny;

use crate::{server::Server, test_app::TestApp};
use axum::http::StatusCode;
use serde_json::{Value, json};
use service::{
    Role, Viewer,
    jobs::{Job, State},
};
use std::{fs, time::Duration};

/// With the models `tdt-model` and `ctc-model`, and in `audio` a file for each name and length.
pub async fn with_audio(files: &[(&str, f32)]) -> TestApp {
    let app = TestApp::empty().await;
    for kind in ["tdt", "ctc"] {
        tiny::write(&app.path(&format!("{kind}-model")), kind);
    }
    for (seed, &(name, seconds)) in (0..).zip(files) {
        app.write(&format!("audio/{name}.wav"), sounds::wav(16_000, &[&sounds::babble(seconds, 16_000, 1.0, seed)]));
    }
    app
}

fn names(files: &Value, field: &str) -> Vec<String> {
    let path = |file: &Value| std::path::PathBuf::from(file.get(field).unwrap_or(file).as_str().unwrap());
    files.as_array().unwrap().iter().map(|file| path(file).file_name().unwrap().to_str().unwrap().into()).collect()
}

const TO_FILES: [&str; 6] = ["transcribe", "audio", "--out", "out", "--model", "tdt-model"];

#[tokio::test]
async fn shards_share_the_files_and_what_they_write_imports() {
    let app = with_audio(&[("a", 3.0), ("J.R. Smith", 3.0), ("tapes/c", 40.0)]).await;
    app.write("audio/notes.txt", "not audio");
    fs::remove_dir_all(app.path("data")).unwrap();
    let shard = |shard| app.run_json(&[&TO_FILES[..], &["--shard", shard]].concat());
    assert_eq!(names(&shard("1/2")["transcribed"], "output"), ["a.json", "J.R. Smith.json"]);
    assert_eq!(names(&shard("0/2")["transcribed"], "output"), ["c.json"]);
    assert_eq!(names(&shard("2/2")["skipped"], ""), ["c.wav"]);
    assert_eq!(fs::read_dir(app.path("out")).unwrap().count(), 3);
    assert!(!app.path("data").exists());
    assert!(app.refusal(&[&TO_FILES[..], &["--shard", "3/2"]].concat()).contains("written like 3/8"));

    let written: Value = serde_json::from_str(&app.run(&["convert", "out/c.json", "--to", "json"])).unwrap();
    let word = &written["segments"][0]["words"][0];
    assert!(word["confidence"].is_f64() && !written["alternatives"].as_array().unwrap().is_empty());
    app.run(&["import", "audio/tapes", "out/c.json", "--collection", "c", "--layer", "parakeet"]);
    assert_eq!(app.run_json(&["search", word["text"].as_str().unwrap()])["recordings"][0]["id"], "c");
}

#[tokio::test]
async fn bad_files_are_named_and_the_rest_are_done() {
    let app = with_audio(&[("a", 2.0), ("z", 4.0), ("one/twin", 1.0), ("two/twin", 1.0)]).await;
    app.write("audio/broken.mp3", "this is no MP3");
    app.write("audio/z.wav", &fs::read(app.path("audio/z.wav")).unwrap()[..64_000]);
    let said = app.refusal(&[&TO_FILES[..], &["missing.wav"]].concat());
    for expected in [
        "broken.mp3: is not valid audio",
        "missing.wav",
        "also be written as twin.json",
        "it may be cut short",
        "4 files could not",
    ] {
        assert!(said.contains(expected), "{expected}: {said}");
    }
    assert!(app.path("out/a.json").exists() && app.path("out/z.json").exists() && !app.path("out/twin.json").exists());
}

#[tokio::test]
async fn names_from_a_list_and_from_a_sheet_change_what_is_heard() {
    let app = with_audio(&[("a", 8.0)]).await;
    app.write("names.txt", "Kilume\n");
    app.write("sheet.csv", "file,Narrator\na.wav,Kilume\n");
    let weight = |out: &str, more: &[&str]| {
        app.run(&[&["transcribe", "audio", "--model", "ctc-model", "--out", out], more].concat());
        let written: Value = serde_json::from_slice(&fs::read(app.path(out).join("a.json")).unwrap()).unwrap();
        let named = written["alternatives"].as_array().unwrap().iter().filter(|it| it["text"] == "kilume");
        named.map(|it| it["posterior"].as_f64().unwrap()).sum::<f64>()
    };
    let (plain, listed) = (weight("plain", &["--posteriors"]), weight("listed", &["--names", "names.txt"]));
    assert!(listed > plain + 0.5, "{listed} against {plain}");
    assert_eq!(weight("described", &["--metadata", "sheet.csv"]), listed);
    assert!(speech::Posteriors::read(&app.path("plain/a.posteriors")).is_ok());
    assert!(app.refusal(&[&TO_FILES[..], &["--posteriors"]].concat()).contains("--model ctc"));
}

#[tokio::test]
async fn one_command_fills_a_layer_and_another_aligns_to_the_audio() {
    let app = with_audio(&[("a", 20.0), ("b", 3.0)]).await;
    app.run(&["transcribe", "audio/a.wav", "--model", "ctc-model", "--out", "out"]);
    let heard: Value = serde_json::from_slice(&fs::read(app.path("out/a.json")).unwrap()).unwrap();
    let said: Vec<_> = heard["segments"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect();
    app.write("audio/a.txt", format!("{} {}", said.join(" "), "and this was never said at all. ".repeat(4)));
    app.write("audio/b.txt", "This belongs to another recording.");
    app.run(&["import", "audio", "--collection", "c"]);

    let fill = ["transcribe", "--collection", "c", "--model", "tdt-model"];
    let report = app.run_json(&fill);
    assert_eq!(
        [&report["state"], &report["transcribed"], &report["progress"]],
        [&json!("finished"), &json!(2), &json!(1.0)]
    );
    assert!(app.refusal(&fill).contains("nothing to transcribe"));
    assert!(app.refusal(&[&fill[..], &["--layer", "reference"]].concat()).contains("not machine"));

    assert!(
        app.refusal(&["align", "--layer", "reference", "--audio", "--model", "tdt-model"])
            .contains("needs a CTC model")
    );
    let report = app.run_json(&["align", "--layer", "reference", "--audio", "--model", "ctc-model"]);
    assert_eq!(report["recordings"][1]["verdict"], "mismatch");
    assert_eq!([&report["unplaced"][0]["recording"], &report["unplaced"][0]["words"]], [&json!("a"), &json!(28)]);
    let word = said[0].split(' ').next().unwrap();
    assert!(app.run_json(&["search", word, "--layer", "reference"])["recordings"][0]["hits"][0]["start"].is_f64());
}

fn serve(app: &TestApp, model: &str) -> Server {
    Server::of(Server::command(app, &[]).env("EARWITNESS_MODEL", model))
}

async fn until(app: &TestApp, number: i64, reached: impl Fn(&Job) -> bool) -> Job {
    for _ in 0..30_000 {
        let job = app.service.job(&Viewer::command_line(), number).await.unwrap();
        if reached(&job) {
            return job;
        }
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    panic!("job {number} never got there");
}

const FORM: [(&str, &str); 2] = [("collection", "c"), ("layer", "parakeet")];

#[tokio::test]
async fn a_job_survives_a_crash_and_a_recording_that_cannot_be_read() {
    let app = with_audio(&[("a", 1.0), ("b", 300.0), ("c", 1.5), ("d", 2.0)]).await;
    app.run(&["import", "audio", "--collection", "c"]);
    let (collection, id) = ("c".parse().unwrap(), "c".parse().unwrap());
    fs::write(app.service.media(&Viewer::command_line(), &collection, &id, 1, false).await.unwrap().path, "spoilt")
        .unwrap();
    let librarian = app.signed_in("lena", Role::Librarian).await;
    for _ in 0..2 {
        assert_eq!(librarian.post_form("/jobs", &FORM).await.header("location"), "/jobs/1");
    }
    assert_eq!(librarian.get("/jobs/1").await.ok().header("refresh"), "5");

    let server = serve(&app, "tdt-model");
    until(&app, 1, |job| job.transcribed == 1).await;
    drop(server);
    assert_eq!(until(&app, 1, |_| true).await.state, State::Running);

    let _servers = [serve(&app, "tdt-model"), serve(&app, "tdt-model")];
    let job = until(&app, 1, |job| !job.state.is_active()).await;
    assert_eq!((job.state, job.transcribed, job.failed), (State::Finished, 3, 1));
    let page = librarian.get("/jobs/1").await.ok();
    assert!(page.text().contains("was not transcribed: part 1: is not valid audio"), "{}", page.text());
    assert!(!page.headers.contains_key("refresh"));
}

#[tokio::test]
async fn a_cancelled_job_stops_and_a_missing_model_fails_one() {
    let app = with_audio(&[("a", 1.0), ("b", 300.0), ("c", 301.0), ("d", 302.0)]).await;
    app.run(&["import", "audio", "--collection", "c"]);
    let librarian = app.signed_in("lena", Role::Librarian).await;
    librarian.post_form("/jobs", &FORM).await;
    let server = serve(&app, "nowhere");
    until(&app, 1, |job| job.state == State::Failed).await;
    assert!(librarian.get("/jobs/1").await.text().contains("is not a usable Parakeet model"));
    drop(server);

    librarian.post_form("/jobs", &FORM).await;
    librarian.post_form("/jobs", &[FORM[0], ("layer", "later")]).await;
    let _server = serve(&app, "tdt-model");
    until(&app, 2, |job| job.transcribed == 1).await;
    librarian.post_form("/jobs/2/cancel", &[]).await;
    until(&app, 3, |job| job.state != State::Waiting).await;
    let job = until(&app, 2, |_| true).await;
    assert!(job.state == State::Cancelled && job.transcribed < 4, "{job:?}");
}

#[tokio::test]
async fn jobs_are_for_librarians() {
    let app = with_audio(&[("a", 1.0)]).await;
    app.run(&["import", "audio", "--collection", "c"]);
    let librarian = app.signed_in("lena", Role::Librarian).await;
    let refused = librarian.post_form("/jobs", &[FORM[0], ("layer", ""), ("names", "<b>Quill")]).await;
    assert!(refused.status == StatusCode::BAD_REQUEST && refused.text().contains("&lt;b&gt;Quill"));
    librarian.post_form("/jobs", &FORM).await;
    let researcher = app.signed_in("rae", Role::Researcher).await;
    for (viewer, status) in [(&app, StatusCode::SEE_OTHER), (&researcher, StatusCode::FORBIDDEN)] {
        for reply in [
            viewer.get("/jobs").await,
            viewer.get("/jobs/1").await,
            viewer.post_form("/jobs", &FORM).await,
            viewer.post_form("/jobs/1/cancel", &[]).await,
        ] {
            assert_eq!(reply.status, status);
        }
    }
    assert_eq!(app.service.jobs(&Viewer::command_line()).await.unwrap()[0].state, State::Waiting);
}
