//! `kill -9` at moments spread over a command. `transcribing` and `studies::durability` kill the server.

use super::{lanterns, write_transcripts};
use crate::test_app::TestApp;
use std::{fs, process::Stdio, time::Instant};

const MOMENTS: u32 = 12;

/// For each moment, has `before` make a data folder, kills the command on it, and has `after` look at it.
fn kill_throughout(app: &TestApp, command: &[&str], before: impl Fn(&str), after: impl Fn(&str)) {
    before("whole");
    let began = Instant::now();
    app.run(&[command, &["--data", "whole"]].concat());
    let (whole, mut cut_short) = (began.elapsed(), 0);
    for moment in 0..MOMENTS {
        let data = format!("killed{moment}");
        before(&data);
        let mut command = app.command(&[command, &["--data", &data]].concat());
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * moment / MOMENTS);
        process.kill().unwrap();
        cut_short += u32::from(!process.wait().unwrap().success());
        after(&data);
    }
    assert!(cut_short > 0);
}

const IMPORT: [&str; 4] = ["import", "many", "--collection", "c"];
const INVITE: [&str; 4] = ["invite", "rae", "--role", "researcher"];

fn on(app: &TestApp, command: &[&str], data: &str) {
    app.run(&[command, &["--data", data]].concat());
}

#[tokio::test]
async fn during_migration_the_next_command_finishes_it() {
    let app = TestApp::empty().await;
    let after = |data: &str| {
        on(&app, &INVITE, data);
        on(&app, &["check"], data);
    };
    kill_throughout(&app, &INVITE, |_| (), after);
}

#[tokio::test]
async fn during_an_import_only_whole_recordings_are_left() {
    let app = TestApp::empty().await;
    write_transcripts(&app, 130);
    let after = |data: &str| {
        assert_eq!(lanterns(&app, data) % 50, 0);
        on(&app, &["check"], data);
        on(&app, &IMPORT, data);
        assert_eq!(lanterns(&app, data), 130 * 50);
    };
    kill_throughout(&app, &IMPORT, |data| on(&app, &INVITE, data), after);
}

#[tokio::test]
async fn during_indexing_the_next_search_finishes_it() {
    let app = TestApp::empty().await;
    write_transcripts(&app, 60);
    on(&app, &IMPORT, "model");
    fs::remove_dir_all(app.path("model/index")).unwrap();
    let after = |data: &str| {
        assert_eq!(lanterns(&app, data), 60 * 50);
        on(&app, &["check"], data);
        assert_eq!(app.path(data).join("index").read_dir().unwrap().count(), 1);
    };
    kill_throughout(&app, &["search", "lantern"], |data| super::copy(&app.path("model"), &app.path(data)), after);
}

#[tokio::test]
async fn during_a_restoration_no_part_of_a_folder_is_ever_opened() {
    let app = TestApp::empty().await;
    write_transcripts(&app, 10);
    (0..150).for_each(|file| app.write(&format!("data/extra/{file}"), [0; 20_000]));
    app.run(&IMPORT);
    app.run(&["backup", "saved"]);
    let after = |data: &str| {
        let opened = app.command(&["search", "lantern", "--data", data]).output().unwrap();
        if !opened.status.success() {
            let said = String::from_utf8_lossy(&opened.stderr);
            assert!(said.contains("restore` again") || said.contains("no data folder"), "{said}");
            on(&app, &["restore", "saved"], data);
        }
        assert_eq!((lanterns(&app, data), app.path(data).join("extra").read_dir().unwrap().count()), (500, 150));
    };
    kill_throughout(&app, &["restore", "saved"], |_| (), after);
}
