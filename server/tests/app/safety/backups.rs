use super::{copy, files, first_file, flip_a_byte, pastes};
use crate::{
    server::Server,
    studies::{collection, study, worker::Worker},
};
use std::{collections::BTreeSet, fs, path::Path};

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_taken_under_traffic_restores_all_that_came_before_it() {
    let app = study("", 3).await;
    app.write("data/some new kind/of/file.bin", "kept");
    app.write("data/uploads/waiting.txt", "left out");
    app.write("data/media/unfinished-abc", "left out");
    let (worker, server) = (Worker::enter(&app, "/take/s").await, Server::start(&app, &[]));
    let before = BTreeSet::from([server.paste(&worker).await.unwrap()]);
    let mut backup = app.command(&["backup", "saved"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut all = before.clone();
    while backup.try_wait().unwrap().is_none() {
        all.insert(server.paste(&worker).await.unwrap());
    }
    assert!(backup.wait().unwrap().success());
    let saved: Vec<_> = files(&app.path("saved/files")).into_keys().collect();
    assert!(saved.len() == 2 && saved[0].starts_with("media"), "{saved:?}");

    app.run(&["restore", "saved", "--data", "back"]);
    let restored = pastes(&app, "back");
    assert!(restored.is_superset(&before) && restored.is_subset(&all));
    assert_eq!(app.run_json(&["check", "--data", "back"]), serde_json::json!({ "problems": [], "repaired": [] }));
    assert_eq!(app.run(&["search", "chapel", "--data", "back"]), app.run(&["search", "chapel"]));
    assert_eq!(fs::read(app.path("back/some new kind/of/file.bin")).unwrap(), b"kept");
    assert_eq!(Server::start(&app, &["--data", "back"]).stage(&worker).await["stage"], "asking");
}

#[tokio::test]
async fn a_later_backup_shares_only_what_has_not_changed() {
    let app = collection().await;
    app.write("data/notes.txt", "first");
    app.run(&["backup", "monday"]);
    app.write("data/notes.txt", "second");
    assert_eq!(app.run_json(&["backup", "tuesday", "--reuse", "monday"])["reused"], 1);
    assert_eq!(fs::read(app.path("monday/files/notes.txt")).unwrap(), b"first");
    fs::remove_dir_all(app.path("monday")).unwrap();
    app.run(&["restore", "tuesday", "--data", "back"]);
    app.run(&["check", "--data", "back"]);
    assert_eq!(fs::read(app.path("back/notes.txt")).unwrap(), b"second");
}

#[tokio::test]
async fn nothing_is_ever_written_over() {
    let app = collection().await;
    app.run(&["backup", "saved"]);
    let saved = files(&app.path("saved"));
    assert!(app.refusal(&["backup", "saved"]).contains("is not empty"));
    assert!(app.refusal(&["backup", "data/inside"]).contains("outside the data folder"));
    assert!(!app.path("data/inside").exists());
    assert!(app.refusal(&["restore", "saved"]).contains("move that folder aside"));
    assert!(app.refusal(&["restore", "gold", "--data", "back"]).contains("is not a backup"));
    assert!(app.refusal(&["check", "--data", "saved"]).contains("no data folder"));
    assert!(files(&app.path("saved")) == saved);
}

#[tokio::test]
async fn damage_to_a_backup_is_named_and_the_rest_is_restored() {
    let app = collection().await;
    app.run(&["backup", "saved"]);
    let spoilt = |name: &str, spoil: &dyn Fn(&Path)| {
        copy(&app.path("saved"), &app.path(name));
        spoil(&app.path(name));
        app.refusal(&["restore", name, "--data", &format!("{name}-back")])
    };
    let edit = |from: &'static str, to: &'static str| {
        move |backup: &Path| {
            let manifest = backup.join("manifest.json");
            fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replacen(from, to, 1)).unwrap();
        }
    };
    assert!(spoilt("a", &|it| flip_a_byte(&first_file(&it.join("files/media")))).contains("so it was left out"));
    assert!(app.run(&["search", "chapel", "--data", "a-back"]).contains("bees"));
    assert!(spoilt("b", &|it| flip_a_byte(&it.join("database.sqlite"))).contains("use another backup"));
    app.run(&["restore", "saved", "--data", "b-back"]);
    assert!(spoilt("c", &edit("\"media/", "\"../")).contains("not a path within"));
    assert!(spoilt("d", &edit("\"version\": ", "\"version\": 99")).contains("newer release"));
    assert!(!app.path("c-back").exists() && !app.path("d-back").exists());
}

#[tokio::test]
async fn a_backup_of_damaged_media_says_so() {
    let app = collection().await;
    flip_a_byte(&first_file(&app.path("data/media")));
    assert!(app.refusal(&["backup", "saved"]).contains("keep your older backups"));
    assert!(app.path("saved/manifest.json").exists());
}

#[cfg(unix)]
#[tokio::test]
async fn a_file_that_cannot_be_read_stops_neither_a_backup_nor_a_restoration() {
    let app = crate::studies::collection().await;
    std::os::unix::fs::symlink("nowhere", app.path("data/media/dangling")).unwrap();
    assert!(app.refusal(&["backup", "kept"]).contains("dangling cannot be read"));
    let media = super::first_file(&app.path("kept/files/media"));
    std::fs::remove_file(&media).and_then(|()| std::fs::create_dir(&media)).unwrap();
    app.write("new/notes.txt", "mine");
    app.write("new/earwitness-restore-unfinished", "");
    assert!(app.refusal(&["restore", "kept", "--data", "new"]).contains("cannot be read"));
    assert_eq!(app.run_json(&["search", "chapel", "--data", "new"])["total_hits"], 2);
    assert!(app.path("new/notes.txt").exists());
}
