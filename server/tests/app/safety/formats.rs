//! `tests/formats` has a data folder of each format version, with what was read from it when it was made.

use super::{clone_data, copy, files, tamper};
use crate::{
    regenerating,
    studies::{collection, design, exported, worker::Worker},
    test_app::TestApp,
    transcribing::sounds,
};
use serde_json::{Value, json};
use service::Role;
use std::{fs, path::Path};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What a user would miss. Later releases may add to it.
fn reading(app: &TestApp, data: &str) -> Value {
    let search = |more: &[&str]| app.run_json(&[&["search", "--data", data], more].concat());
    let tables = ["trials.csv", "events.csv", "hits.csv"];
    json!({
        "words": search(&["chapel", "--layer", "goldlayer"]),
        "alternatives": search(&["hill", "--layer", "machinelayer"]),
        "metadata": search(&["chapel", "--where", "Place=Upstream"]),
        "access": app.run_json(&["access", "--data", data, "--collection", "c"]),
        "seals": app.run_json(&["seal", "two", "--data", data, "--collection", "c"])["seals"],
        "export": tables.map(|table| exported(app, table, &["--data", data, "--worker-ids"])),
    })
}

fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, it)| now.get(key).is_some_and(|now| holds(now, it)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(a, b)| holds(a, b))
        }
        _ => now == then,
    }
}

async fn make_fixture(fixture: &Path) {
    let app = collection().await;
    for (seed, id) in (0..).zip(["one", "two"]) {
        fs::remove_file(app.path(&format!("gold/{id}.mp3"))).unwrap();
        app.write(&format!("gold/{id}.wav"), sounds::wav(50, &[&sounds::babble(70.0, 50, 1.0, seed)]));
    }
    app.run(&["import", "gold", "--collection", "c", "--layer", "goldlayer", "--replace"]);
    app.write("lattice/two.slf", "N=3 L=3\nI=0 t=0\nI=1 t=1\nI=2 t=2\nJ=0 S=0 E=1 W=mill a=-1\nJ=1 S=0 E=1 W=hill a=-1.1\nJ=2 S=1 E=2 W=chapel a=0\n");
    app.run(&["import", "lattice", "--collection", "c", "--layer", "machinelayer", "--replace"]);
    app.write("study.toml", design("", 3));
    app.signed_in("rae", Role::Researcher).await;
    app.run(&["seal", "two", "--collection", "c", "--from", "0:30", "--to", "0:31", "--reason", "asked"]);
    app.run(&["access", "two", "--collection", "c", "--record", "public", "--media", "2040-01-31"]);
    app.run(&["study", "open", "study.toml", "--owner", "rae"]);
    for (name, answer) in [("first", "Marigold"), ("second", "Daisy")] {
        let mut worker = Worker::enter(&app, &format!("/take/s?worker={name}")).await;
        worker.ask("search", json!({ "q": "ferry" })).await.ok();
        let code = worker.finish(answer).await["code"].as_str().unwrap().to_owned();
        (name == "second").then(|| app.run(&["study", "exclude", "s", &code, "--reason", "missed the control"]));
    }
    clone_data(&app, "kept");
    let reading = reading(&app, "kept");
    tamper(&app, "kept", "VACUUM").await;
    let _ = fs::remove_dir_all(fixture);
    copy(&app.path("kept"), &fixture.join("data"));
    let locks = files(fixture).into_keys().filter(|name| name.extension() == Some("lock".as_ref()));
    locks.for_each(|name| fs::remove_file(fixture.join(name)).unwrap());
    fs::write(fixture.join("reading.json"), reading.to_string()).unwrap();
}

#[tokio::test]
async fn regenerated_folder_of_each_format_version_opens_whole() {
    let newest = Path::new(ROOT).join("../migrations").read_dir().unwrap().count();
    let fixture = |version: usize| Path::new(ROOT).join(format!("tests/formats/{version}"));
    if regenerating() {
        make_fixture(&fixture(newest)).await;
    }
    for version in 1..=newest {
        assert!(fixture(version).exists(), "format {version} has no fixture; run scripts/regenerate");
        let app = TestApp::empty().await;
        copy(&fixture(version).join("data"), &app.path("old"));
        let checked = app.command(&["check", "--data", "old"]).output().unwrap();
        let said = String::from_utf8_lossy(&checked.stderr);
        assert!(checked.status.success(), "{said}\nIf format {version} is not released yet, run scripts/regenerate.");
        let then: Value = serde_json::from_slice(&fs::read(fixture(version).join("reading.json")).unwrap()).unwrap();
        assert!(then["alternatives"]["total_hits"] == 1 && then["export"][0].as_array().unwrap().len() == 6, "{then}");
        let now = reading(&app, "old");
        assert!(holds(&now, &then), "format {version} now reads as {now}");
    }
}

#[tokio::test]
async fn a_folder_from_a_newer_release_is_refused_untouched() {
    let app = collection().await;
    clone_data(&app, "newer");
    tamper(&app, "newer", "INSERT INTO _sqlx_migrations VALUES (9999, 'later', '', true, x'', 0)").await;
    let locks = files(&app.path("newer")).into_keys().filter(|name| name.extension() == Some("lock".as_ref()));
    locks.for_each(|name| fs::remove_file(app.path("newer").join(name)).unwrap());
    let before = files(&app.path("newer"));
    for command in
        [&["check"][..], &["serve", "--port", "0"], &["import", "gold", "--collection", "c"], &["search", "x"]]
    {
        assert!(app.refusal(&[command, &["--data", "newer"]].concat()).contains("newer release"));
    }
    assert!(files(&app.path("newer")) == before);
}
