//! Erasing a recording.

use super::{DESK, SECRET, finished_worker, hits, librarian, open_study, published, saved, seal};
use crate::{safety::files, studies::exported, test_app::TestApp};
use axum::http::StatusCode;

/// The files of the data folder that hold any of the recording's words, or its audio.
fn traces(app: &TestApp) -> Vec<String> {
    // Reading the database's own files here would drop this process's locks on them.
    assert!(
        std::process::Command::new("cp")
            .current_dir(app.path(""))
            .args(["-RT", "data", "seen"])
            .status()
            .unwrap()
            .success()
    );
    let held = files(&app.path("seen")).into_iter().filter_map(|(name, bytes)| {
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        let word = ["cracked", "beekeeping", "narrator one", "uncle", SECRET, "wavefmt", "lavf"]
            .into_iter()
            .find(|word| text.contains(word))?;
        Some(format!("{}: {word}", name.display()))
    });
    let held = held.collect();
    std::fs::remove_dir_all(app.path("seen")).unwrap();
    held
}

#[tokio::test]
async fn nothing_of_an_erased_recording_is_left_in_the_data_folder() {
    let app = published().await;
    open_study(&app).await;
    finished_worker(&app).await;
    app.run(&["study", "report", "s"]);
    seal(&app);
    app.run(&["remove", "one", "--collection", "c", "--layer", "typed"]);
    assert!(traces(&app).len() >= 3);

    let librarian = librarian(&app).await;
    assert_eq!(
        librarian.post_form(DESK, &[("action", "erase"), ("confirm", "two")]).await.status,
        StatusCode::BAD_REQUEST
    );
    assert!(app.refusal(&["erase", "one", "--collection", "c"]).contains("--for-good"));
    assert_eq!(hits(&app, "q=bees").await, 1);
    saved(librarian.post_form(DESK, &[("action", "erase"), ("confirm", "one")]).await);

    assert_eq!(traces(&app), [""; 0]);
    assert_eq!(hits(&librarian, "q=chapel").await, 1);
    assert!(librarian.get("/history").await.text().contains("Erased the recording"));
    app.run(&["check"]);
    assert_eq!(exported(&app, "trials.csv", &[]).len(), 3);
    let logs = ["events.csv", "trials.csv", "design.toml"]
        .map(|file| std::fs::read_to_string(app.path("out").join(file)).unwrap().to_lowercase());
    assert!(logs.iter().all(|log| !log.contains(SECRET)) && logs[0].contains("chapel"));
    let again = ["import", "goldlayer", "--collection", "c", "--layer", "goldlayer"];
    assert!(app.refusal(&again).contains("a librarian erased the recording one") && traces(&app).is_empty());
    app.run(&[&again[..], &["--replace"]].concat());
    assert_eq!([hits(&librarian, "q=bees").await, hits(&app, "q=bees").await], [1, 0]);
}

#[tokio::test]
async fn a_transcription_that_ends_after_the_erasure_brings_nothing_back() {
    let app = published().await;
    app.run(&["erase", "one", "--collection", "c", "--for-good"]);
    let late = model::Transcript::new(vec![model::Segment::from_text("cracked", None)]);
    let (collection, layer, id) = ("c".parse().unwrap(), "late".parse().unwrap(), "one".parse().unwrap());
    let (viewer, kind) = (service::Viewer::command_line(), service::collections::LayerKind::Machine);
    assert!(app.service.store_transcript(&viewer, &collection, &layer, kind, &id, &late).await.is_err());
    assert_eq!(traces(&app), [""; 0]);
}

#[tokio::test]
async fn a_whole_collection_is_erased_unless_a_study_was_run_on_it() {
    for studied in [false, true] {
        let app = published().await;
        if studied {
            open_study(&app).await;
        }
        let reply = librarian(&app).await.post_form("/manage/c/upkeep", &[("erase", "1"), ("confirm", "c")]).await;
        assert_eq!(reply.text().contains("was run on this collection"), studied);
        assert_eq!([app.get(super::PAGE).await.status.is_success(), !traces(&app).is_empty()], [studied; 2]);
        app.run(&["check"]);
    }
}
