//! `check` finds each kind of damage, and its remedy works.

use super::{clone_data, files, first_file, flip_a_byte, tamper};
use crate::studies::{collection, study, worker::Worker};
use std::fs;

#[tokio::test]
async fn media_that_has_changed_is_found_and_can_be_imported_again() {
    let app = collection().await;
    let file = first_file(&app.path("data/media"));
    flip_a_byte(&file);
    app.run(&["check", "--quick"]);
    assert!(app.refusal(&["check"]).contains("delete it and import it again"));
    fs::remove_file(file).unwrap();
    assert!(app.refusal(&["check", "--quick"]).contains("cannot be read"));
    app.run(&["import", "gold", "--collection", "c", "--layer", "goldlayer"]);
    app.run(&["check"]);
}

#[tokio::test]
async fn damage_to_the_database_is_a_finding_with_a_remedy() {
    let app = study("", 3).await;
    Worker::enter(&app, "/take/s").await;
    let finding = |data: &str| {
        let output = app.command(&["check", "--json", "--data", data]).output().unwrap();
        let findings: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let first = findings["problems"][0].as_str().unwrap().to_owned();
        assert!(!output.status.success() && first.contains("restore it from a backup"), "{first}");
        first
    };
    for (data, statements, expected) in [
        ("a", "UPDATE revision_body SET body = x'00' WHERE revision = 1", "has changed on disk"),
        ("b", "DELETE FROM revision_body WHERE revision = 1", "has changed on disk"),
        ("c", "DELETE FROM event", "has lost events"),
        ("d", "PRAGMA foreign_keys = OFF; DELETE FROM assignment", "has lost its assignment"),
    ] {
        clone_data(&app, data);
        tamper(&app, data, statements).await;
        assert!(finding(data).contains(expected), "{statements}");
    }
    type Spoil = fn(&mut Vec<u8>);
    let spoilers: [(&str, Spoil); 3] = [
        ("header", |bytes| bytes[..100].fill(7)),
        ("pages", |bytes| bytes[12_288..40_960].fill(7)),
        ("end", |bytes| bytes.truncate(bytes.len() / 2)),
    ];
    for (data, spoil) in spoilers {
        clone_data(&app, data);
        tamper(&app, data, "PRAGMA wal_checkpoint(TRUNCATE)").await;
        let file = app.path(data).join("earwitness.sqlite");
        let mut bytes = fs::read(&file).unwrap();
        spoil(&mut bytes);
        fs::write(file, bytes).unwrap();
        finding(data);
    }
}

#[tokio::test]
async fn a_lost_database_does_not_take_the_media_with_it() {
    let app = collection().await;
    clone_data(&app, "lost");
    tamper(&app, "lost", "PRAGMA wal_checkpoint(TRUNCATE)").await;
    let (media, database) = (files(&app.path("lost/media")), app.path("lost/earwitness.sqlite"));
    for lose in [|file| fs::write(file, ""), fs::remove_file] {
        lose(&database).unwrap();
        for command in [&["check"][..], &["import", "machine", "--collection", "c"]] {
            assert!(app.refusal(&[command, &["--data", "lost"]].concat()).contains("missing or empty"));
        }
    }
    assert!(files(&app.path("lost/media")) == media);
}

#[cfg(unix)]
#[tokio::test]
async fn other_users_cannot_read_the_database_in_a_folder_that_they_can() {
    use std::os::unix::fs::PermissionsExt;
    let app = collection().await;
    app.run(&["invite", "rae", "--role", "researcher", "--data", "gold"]);
    assert_eq!(app.path("gold/earwitness.sqlite").metadata().unwrap().permissions().mode() & 0o77, 0);
}
