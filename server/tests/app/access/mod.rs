//! The promises made to narrators: who sees what, seals, takedowns and erasure.

mod erasure;
mod planted;
mod releases;
mod routes;
mod seals;

use crate::{
    studies::{design, worker::Worker},
    test_app::{Reply, TestApp},
    transcribing::sounds,
};
use serde_json::json;
use service::Role;
use std::f32::consts::TAU;

/// Said only from 60 to 65 s of `one`.
pub const SECRET: &str = "zorblatt";
pub const PAGE: &str = "/collections/c/recordings/one";
pub const DESK: &str = "/manage/c/recordings/one";
pub const RATE: u32 = 8000;
pub const TONE: f32 = 1234.0;
pub const LAYERS: [&str; 4] = ["goldlayer", "machinelayer", "lattice", "typed"];

const PASSAGES: [(u32, &str); 4] = [
    (0, "we kept bees behind the chapel"),
    (30, "the chapel bell was cracked"),
    (60, "my uncle zorblatt set the fire"),
    (70, "and then the ferry came"),
];

/// A hum throughout, and the tone under the secret.
pub fn audio(seconds: u32) -> Vec<u8> {
    let sample = |time: f32| 0.3 * (TAU * if (60.0..65.0).contains(&time) { TONE } else { 200.0 } * time).sin();
    sounds::wav(RATE, &[&(0..seconds * RATE).map(|at| sample(at as f32 / RATE as f32)).collect::<Vec<_>>()])
}

/// A private collection `c`. Its recording `one` has the secret in a layer timed by word, one timed by cue, only among
/// the alternatives of a third, in an untimed one, and in its index.
pub async fn collection() -> TestApp {
    let app = TestApp::empty().await;
    let segments = PASSAGES.map(|(start, text)| {
        let words = text.split(' ').zip(0..).map(|(word, nth)| {
            let start = f64::from(start) + 0.8 * f64::from(nth);
            json!({ "text": word, "start": start, "end": start + 0.7, "confidence": 0.9 })
        });
        json!({ "start": start, "end": start + 5, "speaker": "Narrator", "text": text, "words": words.collect::<Vec<_>>() })
    });
    let timed = json!({ "segments": segments });
    let cues = PASSAGES
        .map(|(at, text)| format!("00:0{}:{:02}.000 --> 00:0{0}:{:02}.000\n{text}\n\n", at / 60, at % 60, at % 60 + 5));
    let mut lattice: serde_json::Value = serde_json::from_str(&timed.to_string().replace(SECRET, "sherbet")).unwrap();
    lattice["alternatives"] = json!([{ "text": SECRET, "channel": 0, "start": 61.6, "end": 62.3, "posterior": 0.6 }]);
    app.write("goldlayer/one.json", timed.to_string());
    app.write("goldlayer/one.wav", audio(80));
    app.write("machinelayer/one.vtt", format!("WEBVTT\n\n{}", cues.concat()));
    app.write("lattice/one.json", lattice.to_string());
    app.write("typed/one.txt", PASSAGES.map(|(_, text)| text).join("\n\n"));
    app.write("goldlayer/sheet.csv", "id,Title,Narrator,Date,Donor\none,First,Narrator One,1975-03-01,Quietgiver\ntwo,Second,Narrator Two,1990,Quietgiver\n");
    for layer in LAYERS {
        app.write(&format!("{layer}/two.vtt"), "WEBVTT\n\n00:00.000 --> 00:05.000\nthe mill by the chapel\n");
        app.run(&[
            "import",
            layer,
            "--collection",
            "c",
            "--layer",
            layer,
            "--kind",
            if layer == LAYERS[0] { "human" } else { "machine" },
        ]);
    }
    let librarian = librarian(&app).await;
    let base =
        crate::studies::worker::field(&librarian.get(&format!("{DESK}/index")).await.ok().text(), "base").unwrap();
    let entries = [("0:00", "Beekeeping"), ("0:55", "Uncle Zorblatt"), ("1:08", "Ferries")];
    let fields: Vec<_> = entries
        .iter()
        .flat_map(|&(start, title)| [("start", start), ("title", title)])
        .chain([("base", &*base)])
        .collect();
    saved(librarian.post_form(&format!("{DESK}/index"), &fields).await);
    app
}

pub async fn published() -> TestApp {
    let app = collection().await;
    app.run(&["publish", "c"]);
    app
}

pub async fn librarian(app: &TestApp) -> TestApp {
    app.signed_in("librarian", Role::Librarian).await
}

#[track_caller]
pub fn saved(reply: Reply) -> Reply {
    assert!(reply.header("location").contains("saved="), "{}", reply.header("location"));
    reply
}

pub fn seal(app: &TestApp) {
    app.run(&["seal", "one", "--collection", "c", "--from", "1:00", "--to", "1:05"]);
}

/// Opens study `s`, whose key is the secret, for the account `researcher`.
pub async fn open_study(app: &TestApp) {
    let settings = "allow_public_collection = true\nreference = 'goldlayer'\nconditions = [{ name = 'all', layer = 'goldlayer', \
                    rule = 'reader', metadata_search = true, completions = true, sound_alikes = true, index_segments = true }]";
    app.write("study.toml", design(settings, 3).replace("Marigold", SECRET));
    app.signed_in("researcher", Role::Researcher).await;
    app.run(&["access", "--collection", "c", "--all", "--clear", "--worker-fields", "Narrator"]);
    app.run(&["study", "open", "study.toml", "--owner", "researcher"]);
}

/// A worker who has found the secret, and typed it wherever a worker can type.
pub async fn finished_worker(app: &TestApp) -> String {
    let mut worker = Worker::enter(app, "/take/s?worker=first").await;
    for _ in 0..3 {
        worker.ask("search", json!({ "q": SECRET })).await.ok();
        worker.ask("search", json!({ "q": "chapel" })).await.ok();
        worker.reply("answered", "It was Uncle Zorblatt", &["one"]).await;
    }
    app.post_form(&format!("{}/comment", worker.page), &[("text", "Poor zorblatt"), ("comment", "Poor zorblatt")])
        .await;
    worker.stage().await["code"].as_str().unwrap().to_owned()
}

pub async fn reader_link(app: &TestApp, grants: &[(&str, &str)]) -> String {
    let fields = [&[("action", "share"), ("reader", "A reader"), ("days", "7")], grants].concat();
    let page = librarian(app).await.post_form(DESK, &fields).await.ok().text();
    format!("/shared/{}", &page.split_once("/shared/").unwrap().1[..32])
}

pub async fn hits(app: &TestApp, query: &str) -> u64 {
    app.get(&format!("/api/v1/search?{query}")).await.ok().json()["total_hits"].as_u64().unwrap()
}

pub async fn listed(app: &TestApp, query: &str) -> Vec<String> {
    let found = app.get(&format!("/api/v1/search?{query}")).await.ok().json();
    found["recordings"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect()
}

/// A reply as text, with a zip file unpacked.
pub fn contents(reply: &Reply) -> String {
    let Ok(mut zip) = zip::ZipArchive::new(std::io::Cursor::new(&reply.body)) else { return reply.text() };
    let mut bytes = Vec::new();
    (0..zip.len()).for_each(|at| _ = std::io::copy(&mut zip.by_index(at).unwrap(), &mut bytes).unwrap());
    String::from_utf8_lossy(&bytes).into_owned()
}
