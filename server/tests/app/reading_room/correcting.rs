use crate::{
    access::{DESK, PAGE, hits, librarian, listed, open_study, published, saved},
    studies::worker::{Worker, field},
    test_app::{Reply, TestApp},
};
use axum::http::StatusCode;
use serde_json::{Value, json};
use service::Role;

async fn base(app: &TestApp, tab: &str) -> String {
    field(&app.get(&format!("{DESK}/{tab}")).await.ok().text(), "base").unwrap()
}

/// Each edit is a segment's place, its speaker and its text.
async fn correct(app: &TestApp, (layer, base): (&str, &str), edits: &[[&str; 3]]) -> Reply {
    let edits = edits.iter().flat_map(|edit| ["segment", "speaker", "text"].into_iter().zip(*edit));
    app.post_form(&format!("{DESK}/transcript"), &edits.chain([("layer", layer), ("base", base)]).collect::<Vec<_>>())
        .await
}

async fn segments(app: &TestApp) -> Value {
    app.get(&format!("{PAGE}/transcript/json")).await.ok().json()["segments"].take()
}

#[tokio::test]
async fn search_follows_a_correction_at_once_and_a_running_study_does_not() {
    let app = published().await;
    open_study(&app).await;
    let (librarian, before) = (librarian(&app).await, segments(&app).await);
    let first = base(&librarian, "transcript").await;
    saved(
        correct(
            &librarian,
            ("goldlayer", &first),
            &[["0", "Ida", "We kept wasps\r\n\r\nbehind the chapel."], ["1", "Narrator", " "]],
        )
        .await,
    );
    assert_eq!([hits(&app, "q=wasps").await, hits(&app, "q=bees").await, hits(&app, "q=cracked").await], [1, 0, 0]);
    let after = segments(&app).await;
    assert!(
        after[0]["speaker"] == "Ida" && after[0]["words"][2]["start"] == 1.6 && after[1]["start"] == 2.4,
        "{after}"
    );
    assert_eq!(after[1]["words"][2]["start"], before[0]["words"][5]["start"]);
    let worker = Worker::enter(&app, "/take/s").await;
    assert_eq!(worker.ask("search", json!({ "q": "bees" })).await.json()["total_hits"], 1);

    let second = base(&librarian, "transcript").await;
    let renaming = [("layer", "goldlayer"), ("base", &second), ("rename", "Narrator"), ("rename_to", "Otto")];
    saved(librarian.post_form(&format!("{DESK}/transcript"), &renaming).await);
    assert_eq!(hits(&app, "q=ferry+speaker:otto").await, 1);
    let versions = librarian.get(&format!("{DESK}/versions?show={second}")).await.ok().text();
    assert!(
        ["Corrected by librarian", "Narrator: we kept bees", "Ida: We kept wasps"]
            .iter()
            .all(|it| versions.contains(it)),
        "{versions}"
    );

    let undo = async |base: &str| {
        librarian
            .post_form(&format!("{DESK}/versions"), &[("layer", "goldlayer"), ("base", base), ("version", &first)])
            .await
    };
    assert!(undo(&second).await.text().contains("Someone else has changed"));
    saved(undo(&base(&librarian, "versions").await).await);
    assert_eq!(segments(&app).await, before);
    assert!(librarian.get(&format!("{DESK}/history")).await.text().contains("Renamed the speaker Narrator to Otto"));
}

#[tokio::test]
async fn a_concurrent_edit_is_merged_or_noticed_and_never_overwritten() {
    let app = published().await;
    let (one, other) = (librarian(&app).await, app.signed_in("other", Role::Librarian).await);
    let opened = base(&one, "transcript").await;
    let opened = ("goldlayer", &*opened);
    saved(correct(&one, opened, &[["0", "Narrator", "we kept hens\n\nbehind the chapel"]]).await);
    let untouched = ["0", "Narrator", "we kept bees behind the chapel"];
    let merged = correct(&other, opened, &[untouched, ["3", "Narrator", "and then the barge came"]]).await;
    assert!(merged.header("location").contains("saved=merged"));
    assert_eq!([hits(&app, "q=hens").await, hits(&app, "q=barge").await, hits(&app, "q=fire").await], [1; 3]);

    let clash =
        correct(&other, opened, &[["0", "Narrator", "we kept geese"], ["1", "Narrator", "the chapel gong"]]).await;
    let page = clash.text();
    assert!(clash.status == StatusCode::BAD_REQUEST && page.contains("made this: Narrator: we kept hens"), "{page}");
    assert!(page.contains(">we kept geese</textarea>") && page.contains(">the chapel gong</textarea>"));
    assert_eq!(hits(&app, "q=geese+OR+gong").await, 0);
}

#[tokio::test]
async fn a_corrected_word_is_no_longer_a_possible_hit() {
    let app = published().await;
    let librarian = librarian(&app).await;
    assert_eq!(hits(&app, "q=zorblatt&layer=lattice").await, 1);
    let opened = base(&librarian, "transcript?layer=lattice").await;
    saved(correct(&librarian, ("lattice", &opened), &[["2", "Narrator", "my uncle Herbert set the fire"]]).await);
    assert_eq!(hits(&app, "q=zorblatt&layer=lattice").await, 0);
}

#[tokio::test]
async fn no_correction_brings_a_word_out_from_under_its_seal() {
    let app = published().await;
    app.run(&["seal", "one", "--collection", "c", "--from", "1:01.6", "--to", "1:02.3"]);
    let librarian = librarian(&app).await;
    let opened = base(&librarian, "transcript").await;
    saved(
        correct(
            &librarian,
            ("goldlayer", &opened),
            &[["2", "Narrator", "my uncle Frederick Zorblatte Junior set the fire"]],
        )
        .await,
    );
    assert_eq!([hits(&app, "q=frederick+OR+zorblatte+OR+junior").await, hits(&app, "q=fire").await], [0, 1]);
    let opened = base(&librarian, "transcript?layer=machinelayer").await;
    let split = correct(&librarian, ("machinelayer", &opened), &[["2", "", "a b c d e f\n\nzorblatt"]]).await.text();
    assert!(split.contains("cannot be split") && split.contains("a b c d e f\n\nzorblatt"), "{split}");
}

#[tokio::test]
async fn an_import_supersedes_no_correction_or_edit_unconfirmed() {
    let app = published().await;
    let librarian = librarian(&app).await;
    let record = [
        ("base", &*base(&librarian, "record").await),
        ("field.Title", "First, at last"),
        ("field.Narrator", "Narrator One"),
        ("field.Date", "1975-03-01"),
        ("new_name", "Date"),
        ("new_value", "1976"),
    ];
    saved(librarian.post_form(&format!("{DESK}/record"), &record).await);
    saved(
        correct(&librarian, ("goldlayer", &base(&librarian, "transcript").await), &[["0", "", "we kept wasps"]]).await,
    );
    let state =
        async || [listed(&app, "metadata=last+1976+-quietgiver").await.len() as u64, hits(&app, "q=wasps").await];
    assert_eq!(state().await, [1, 1]);

    let import = ["import", "goldlayer", "--collection", "c", "--layer", "goldlayer"];
    assert!(app.run_json(&import)["warnings"].to_string().contains("staff have edited"));
    app.write("goldlayer/one.json", "{\"segments\":[{\"start\":0,\"end\":5,\"text\":\"anew\"}]}");
    assert!(app.refusal(&import).contains("staff have corrected"));
    assert_eq!(state().await, [1, 1]);
    app.run(&[&import[..], &["--replace"]].concat());
    assert_eq!(state().await, [0, 0]);
}

#[tokio::test]
async fn two_edits_of_a_record_merge_unless_they_are_of_one_field() {
    let app = published().await;
    let librarian = librarian(&app).await;
    let opened = base(&librarian, "record").await;
    let edit = async |base: &str, title: &str, date: &str| {
        let form = [
            ("base", base),
            ("field.Title", title),
            ("field.Narrator", "Narrator One"),
            ("field.Date", date),
            ("field.Donor", "Quietgiver"),
        ];
        librarian.post_form(&format!("{DESK}/record"), &form).await
    };
    saved(edit(&opened, "Theirs", "1975-03-01").await);
    saved(edit(&opened, "First", "1980").await);
    assert_eq!(listed(&app, "metadata=theirs+1980").await, ["one"]);
    let page = edit(&opened, "Mine", "1975-03-01").await.text();
    assert!(
        page.contains("They have Title: Theirs")
            && page.contains(">Mine</textarea>")
            && page.contains(">1980</textarea>"),
        "{page}"
    );
    assert_eq!(listed(&app, "metadata=theirs").await, ["one"]);
    saved(edit(&field(&page, "base").unwrap(), "Mine", "1980").await);
    assert!(librarian.get(&format!("{DESK}/history")).await.text().contains("was: Theirs."));
}

#[tokio::test]
async fn words_that_move_to_a_neighbour_keep_their_times_and_their_seal() {
    let app = published().await;
    crate::access::seal(&app);
    let librarian = librarian(&app).await;
    for layer in ["goldlayer", "machinelayer"] {
        let opened = base(&librarian, &format!("transcript?layer={layer}")).await;
        let far =
            correct(&librarian, (layer, &opened), &[["0", "", "my uncle zorblatt set the fire"], ["2", "", ""]]).await;
        assert!(far.text().contains("outside their seal"));
        saved(
            correct(
                &librarian,
                (layer, &opened),
                &[["2", "", ""], ["3", "", "my uncle zorblatt set the fire and then the ferry came"]],
            )
            .await,
        );
        assert_eq!(hits(&app, &format!("q=zorblatt&layer={layer}")).await, 0);
        let hit =
            &librarian.get(&format!("/api/v1/search?q=my&layer={layer}")).await.json()["recordings"][0]["hits"][0];
        assert_eq!(hit["start"], 60.0);
    }
    let opened = base(&librarian, "transcript").await;
    saved(
        correct(
            &librarian,
            ("goldlayer", &opened),
            &[["2", "", "my uncle zorblatt set the fire and then the old barge came"]],
        )
        .await,
    );
    assert_eq!(hits(&app, "q=%22old+barge%22").await, 1);
}

#[tokio::test]
async fn an_edit_of_a_passage_that_has_been_removed_takes_no_other_passages_place() {
    let app = librarian(&published().await).await;
    let opened = base(&app, "transcript").await;
    saved(correct(&app, ("goldlayer", &opened), &[["1", "", ""]]).await);
    let page = correct(&app, ("goldlayer", &opened), &[["1", "", "the chapel gong"]]).await.text();
    assert!(page.contains("has removed the passage") && page.contains("<p>the chapel gong</p>"), "{page}");
    assert_eq!(page.matches("</textarea>").count(), 3);
    assert!(!page.contains("gong</textarea>"));
}

#[tokio::test]
async fn a_studys_report_measures_the_transcripts_that_its_workers_had() {
    let app =
        crate::studies::study("reference = 'goldlayer'\nconditions = [{ name = 'm', layer = 'machinelayer' }]", 3)
            .await;
    let mut worker = Worker::enter(&app, "/take/s").await;
    for _ in 0..3 {
        worker.ask("search", json!({ "q": "chapel ferry" })).await.ok();
        worker.reply("gave_up", "", &[]).await;
    }
    let figures = || app.run_json(&["study", "report", "s"])["layers"].take();
    let before = figures();
    assert!(before[0]["wer"]["value"].as_f64().unwrap() > 1.0, "{before}");
    app.run(&["import", "gold", "--collection", "c", "--layer", "machinelayer", "--replace"]);
    assert_eq!(figures(), before);
}
