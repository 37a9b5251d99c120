//! What is public, to whom and when.

use super::{DESK, PAGE, collection, hits, librarian, listed, open_study, published, reader_link, saved};
use crate::{
    safety::tamper,
    studies::{design, worker::Worker},
    test_app::TestApp,
};
use axum::http::{Request, StatusCode};
use serde_json::json;
use service::Role;

const MEDIA: &str = "/collections/c/media/one/1";

/// Whether the record, the transcript and the media can be had.
async fn open(app: &TestApp) -> [bool; 3] {
    let page = app.get(PAGE).await;
    let [record, transcript] = [page.status.is_success(), page.text().contains("cracked")];
    assert_eq!(listed(app, "").await.contains(&"one".into()), record);
    assert_eq!(hits(app, "q=bees").await == 1, transcript);
    assert_eq!(listed(app, "metadata=beekeeping").await.len() == 1, transcript);
    [record, transcript, app.get(MEDIA).await.status.is_success()]
}

#[tokio::test]
async fn the_record_the_transcript_and_the_media_open_apart() {
    let app = published().await;
    for (settings, expected) in [
        (["public", "public", "public"], [true, true, true]),
        (["public", "private", "public"], [true, false, true]),
        (["public", "2001-01-01", "2999-01-01"], [true, true, false]),
        (["2999-01-01", "public", "public"], [false, false, false]),
    ] {
        let [record, transcript, media] = settings;
        app.run(&[
            "access",
            "one",
            "--collection",
            "c",
            "--record",
            record,
            "--transcript",
            transcript,
            "--media",
            media,
        ]);
        app.run(&["publish", "c"]);
        assert_eq!(open(&app).await, expected, "{settings:?}");
    }
    assert!(app.get("/").await.text().contains("1 recording<"));
    let form = [
        ("action", "release"),
        ("record", "public"),
        ("transcript", "public"),
        ("media", "public"),
        ("media_date", "2999-01-01"),
    ];
    assert!(librarian(&app).await.post_form(DESK, &form).await.text().contains("has a release date"));
}

#[tokio::test]
async fn a_closed_record_gets_the_same_answer_as_one_that_does_not_exist() {
    let addresses = [
        PAGE,
        MEDIA,
        "/collections/c/recordings/one/cite",
        "/collections/c/recordings/one/transcript/vtt",
        "/embed/c/one",
        "/iiif/c/one/manifest",
        "/api/v1/search?recording=one",
        "/api/v1/facets",
        "/collections/c",
        "/iiif/c",
        "/",
    ];
    let answers = async |app: &TestApp| {
        let mut answers = Vec::new();
        for address in addresses {
            let reply = app.get(address).await;
            answers.push((address, reply.status, reply.text()));
        }
        let feed = app.get("/oai?verb=GetRecord&metadataPrefix=oai_dc&identifier=oai:localhost:c/one").await.text();
        assert!(feed.contains("idDoesNotExist") && !app.get("/sitemap.xml").await.text().contains("/one"));
        answers
    };
    let app = published().await;
    app.run(&["access", "one", "--collection", "c", "--set", "private"]);
    let private = answers(&app).await;
    app.run(&["access", "one", "--collection", "c", "--set", "public", "--take-down"]);
    assert_eq!(answers(&app).await, private);
    app.run(&["erase", "one", "--collection", "c", "--for-good"]);
    assert_eq!(answers(&app).await, private);
}

#[tokio::test]
async fn what_is_added_to_a_published_collection_starts_private() {
    let app = published().await;
    app.write("more/three.txt", "a heron by the chapel");
    app.write("more/sheet.csv", "id,Telephone\none,Fivefivefive\nthree,Fivefivefive\n");
    app.run(&["import", "more", "--collection", "c", "--layer", "goldlayer"]);
    app.run(&["import", "typed", "--collection", "c", "--layer", "later"]);
    let seen = async || {
        let field = app.get(PAGE).await.text().contains("Fivefivefive");
        [hits(&app, "q=heron").await == 1, field, app.get(&format!("{PAGE}?layer=later")).await.status.is_success()]
    };
    assert_eq!(seen().await, [false; 3]);
    assert!(app.run(&["publish", "c"]).contains("Visitors see 3 of 3 recordings"));
    assert_eq!(seen().await, [true; 3]);
}

#[tokio::test]
async fn a_field_or_layer_that_is_not_public_is_neither_shown_nor_searched() {
    let app = published().await;
    let telling = async |app: &TestApp| {
        let mut texts = String::new();
        for address in [PAGE, "/collections/c", "/iiif/c/one/manifest", "/api/v1/facets"] {
            texts += &app.get(address).await.ok().text();
        }
        let found = [listed(app, "metadata=quietgiver").await, listed(app, "where=Donor%3DQuietgiver").await]
            .map(|it| !it.is_empty());
        [
            texts.contains("Quietgiver"),
            found[0],
            found[1],
            listed(app, "metadata=-quietgiver").await.is_empty(),
            texts.contains("machinelayer"),
        ]
    };
    assert_eq!(telling(&app).await, [true; 5]);
    app.run(&["publish", "c", "--fields", "narrator,Date", "--layers", "lattice,goldlayer"]);
    assert_eq!(telling(&app).await, [false; 5]);
    assert_eq!(telling(&librarian(&app).await).await, [true; 5]);
    assert_eq!(listed(&app, "metadata=narrator+one+1975").await, ["one"]);
    assert_eq!(app.get("/api/v1/search?q=bees").await.json()["recordings"][0]["layer"], "lattice");
    assert!(!app.get("/collections/c?layer=other").await.text().contains("machinelayer"));
}

#[tokio::test]
async fn downloads_are_offered_only_where_allowed() {
    let app = published().await;
    for (setting, transcript, media) in [("none", false, false), ("transcript", true, false), ("all", true, true)] {
        app.run(&["access", "one", "--collection", "c", "--downloads", setting]);
        assert_eq!(app.get(&format!("{PAGE}/transcript/vtt")).await.status.is_success(), transcript);
        assert_eq!(app.get("/iiif/c/one/manifest").await.text().contains("text/vtt"), transcript);
        let page = app.get(PAGE).await.text();
        assert_eq!([page.contains(">WebVTT<"), page.contains(">Audio<")], [transcript, media]);
    }
}

#[tokio::test]
async fn a_preview_shows_what_publishing_would_and_opens_nothing() {
    let app = collection().await;
    app.run(&["access", "two", "--collection", "c", "--set", "private"]);
    let form = [("action", "preview"), ("public_field", "Narrator"), ("public_layer", "goldlayer")];
    let librarian = librarian(&app).await;
    let previewing = librarian.with_cookie_of(&librarian.post_form("/manage/c/publishing", &form).await);
    let page = previewing.get(PAGE).await.ok().text();
    assert!(
        page.contains("Stop previewing")
            && page.contains("Narrator One")
            && !page.contains("Quietgiver")
            && !page.contains("Manage")
    );
    assert_eq!(listed(&previewing, "").await, ["one"]);
    let stranger = app.after(&librarian.post_form("/manage/c/publishing", &form).await);
    assert_eq!(stranger.get(PAGE).await.status, StatusCode::NOT_FOUND);
}

#[tokio::test]
async fn a_readers_link_opens_one_recording_until_it_expires_or_is_revoked() {
    let app = collection().await;
    let (reading, hearing) = (reader_link(&app, &[("reads", "1")]).await, reader_link(&app, &[("hears", "1")]).await);
    let given = async |link: &str| {
        [
            app.get(link).await.text().contains("cracked"),
            app.get(&format!("{link}/media/one/1")).await.status.is_success(),
        ]
    };
    assert_eq!([given(&reading).await, given(&hearing).await], [[true, false], [false, true]]);
    assert!(app.get(&format!("{reading}?q=chapel")).await.text().contains("2 hits"));
    assert_eq!(app.get(&format!("{hearing}/media/two/1")).await.status, StatusCode::NOT_FOUND);
    let two_bytes = app.send(Request::get(format!("{hearing}/media/one/1")).header("range", "bytes=0-1"), ()).await;
    assert_eq!((two_bytes.status, two_bytes.body.len()), (StatusCode::PARTIAL_CONTENT, 2));

    saved(librarian(&app).await.post_form(DESK, &[("action", "revoke"), ("link", "1")]).await);
    assert_eq!([given(&reading).await, given(&hearing).await], [[false, false], [false, true]]);
    tamper(&app, "data", "UPDATE reader_link SET expires_at = expires_at - 7 * 86400000").await;
    assert_eq!(given(&hearing).await, [false, false]);
}

#[tokio::test]
async fn a_study_opens_only_on_what_a_librarian_has_cleared() {
    let app = collection().await;
    app.write("study.toml", design("", 3));
    app.run(&["access", "one", "--collection", "c", "--clear"]);
    assert!(app.refusal(&["study", "open", "study.toml"]).contains("a librarian must clear two for workers"));
    open_study(&app).await;
    let worker = Worker::enter(&app, "/take/s").await;
    let reading = worker.ask("open", json!({ "recording": "one" })).await.ok().text();
    assert!(reading.contains("Narrator One") && !reading.contains("Quietgiver") && !reading.contains("1975"));
    assert_eq!(worker.ask("search", json!({ "metadata": "quietgiver" })).await.json()["total_recordings"], 0);
}

#[tokio::test]
async fn a_takedown_is_immediate_for_everyone_but_librarians() {
    let app = published().await;
    open_study(&app).await;
    let (worker, link) = (Worker::enter(&app, "/take/s").await, reader_link(&app, &[("reads", "1")]).await);
    let (researcher, librarian) = (app.signed_in("researcher", Role::Researcher).await, librarian(&app).await);
    for (action, shown) in [("take-down", false), ("lift", true)] {
        saved(librarian.post_form(DESK, &[("action", action)]).await);
        assert_eq!(
            [open(&app).await, open(&researcher).await, open(&librarian).await],
            [[shown; 3], [shown; 3], [true; 3]]
        );
        assert_eq!(worker.ask("search", json!({ "q": "bees" })).await.json()["total_hits"], u64::from(shown));
        assert_eq!(worker.ask("open", json!({ "recording": "one" })).await.status.is_success(), shown);
        for address in
            [format!("{}/media/one/1", worker.page), link.clone(), "/collections/c/evaluation/one?layer=lattice".into()]
        {
            assert_eq!(researcher.get(&address).await.status.is_success(), shown, "{address}");
        }
    }
}

#[tokio::test]
async fn a_takedown_stops_audio_that_is_already_being_sent() {
    use tokio_stream::StreamExt;
    use tower::ServiceExt;
    let app = published().await;
    let response = earwitness::http::router(app.service.clone())
        .oneshot(Request::get(MEDIA).body(axum::body::Body::empty()).unwrap());
    let mut chunks = response.await.unwrap().into_body().into_data_stream();
    chunks.next().await.unwrap().unwrap();
    app.run(&["access", "one", "--collection", "c", "--take-down"]);
    tokio::time::sleep(std::time::Duration::from_millis(2100)).await;
    assert!(chunks.next().await.unwrap().is_err());
}
