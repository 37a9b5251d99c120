use crate::{
    access::{self, DESK, SECRET, hits, librarian, open_study, published, saved, seal},
    studies::worker::field,
    test_app::TestApp,
};
use sqlx::Connection;

/// All that the database holds of a collection, less its keys and the times of import.
async fn everything(app: &TestApp, collection: &str) -> Vec<String> {
    let mut db = sqlx::SqliteConnection::connect(&format!("sqlite:{}", app.path("data/earwitness.sqlite").display()))
        .await
        .unwrap();
    let rows = sqlx::query_scalar(
        "WITH c AS (SELECT * FROM collection WHERE id = ?), r AS (SELECT * FROM recording WHERE collection = (SELECT key FROM c))
         SELECT json_array(title, description, (SELECT name FROM layer WHERE key = primary_layer)) FROM c
         UNION ALL SELECT json_array(name, kind, public) FROM layer WHERE collection = (SELECT key FROM c)
         UNION ALL SELECT json_array(name, public, cleared) FROM field WHERE collection = (SELECT key FROM c)
         UNION ALL SELECT json_array(id, title, metadata, topics, release, downloads, cleared, taken_down_at NOTNULL, unconfirmed,
             edited ->> 'index' IS 1) FROM r JOIN description d ON d.key = r.description
         UNION ALL SELECT json_array(id, number, offset_ms, duration_ms, file, url, media_type) FROM r JOIN part ON recording = r.key
         UNION ALL SELECT json_array(id, start_ms, end_ms, reason, made_by, made_at) FROM r JOIN seal ON recording = r.key
         UNION ALL SELECT json_array(id, name, prefix) FROM r JOIN set_member ON recording = r.key
         UNION ALL SELECT json_array(id, made_at, actor, deed) FROM r JOIN history ON recording = r.key WHERE deed NOT LIKE '%from an export.'
         UNION ALL SELECT json_array(id, l.name, hex(digest), origin, created_at, mismatched, v.key IN (SELECT revision FROM transcript))
             FROM r JOIN revision v ON recording = r.key JOIN layer l ON l.key = v.layer
         ORDER BY 1",
    );
    rows.bind(collection).fetch_all(&mut db).await.unwrap()
}

#[track_caller]
fn assert_same(now: Vec<String>, then: Vec<String>) {
    let changed: Vec<_> =
        then.iter().filter(|row| !now.contains(row)).chain(now.iter().filter(|row| !then.contains(row))).collect();
    assert!(now == then && now.len() > 10, "{} rows differ: {:#?}", changed.len(), &changed[..changed.len().min(10)]);
}

#[tokio::test]
async fn an_export_imports_again_without_loss_and_stays_sealed() {
    let app = published().await;
    open_study(&app).await;
    let librarian = librarian(&app).await;
    let base = field(&librarian.get(&format!("{DESK}/transcript")).await.text(), "base").unwrap();
    let form = [
        ("layer", "goldlayer"),
        ("base", &base),
        ("segment", "0"),
        ("speaker", "Ida"),
        ("text", "[BLANK_AUDIO]\n\nwe <b>kept</b> & wasps"),
    ];
    saved(librarian.post_form(&format!("{DESK}/transcript"), &form).await);
    seal(&app);
    app.run(&["remove", "two", "--collection", "c", "--layer", "typed"]);
    app.run(&["access", "two", "--collection", "c", "--media", "2999-01-01", "--downloads", "none", "--take-down"]);
    app.run(&["publish", "c", "--fields", "Date", "--layers", "lattice,goldlayer", "--title", "A title"]);
    assert!(app.refusal(&["export", "c", "--out", "c.zip"]).contains("--sealed keep"));
    app.run(&["export", "c", "--out", "c.zip", "--sealed", "keep"]);
    assert!(app.refusal(&["import", "c.zip", "--collection", "c"]).contains("is published"));

    let other = TestApp::empty().await;
    other.write("sent/c.zip", librarian.post_form("/manage/c/export", &[("sealed", "keep")]).await.ok().body);
    zip::ZipArchive::new(std::fs::File::open(app.path("c.zip")).unwrap())
        .unwrap()
        .extract(other.path("unpacked/c"))
        .unwrap();
    assert_eq!(
        other.run_json(&["import", "sent", "--collection", "c", "--dry-run"])["recordings"].as_array().unwrap().len(),
        2
    );
    assert_eq!(everything(&other, "c").await.len(), 0);
    for (path, collection) in [("sent/c.zip", "c"), ("sent/c.zip", "c"), ("unpacked", "d")] {
        other.run(&["import", path, "--collection", collection]);
        assert_same(everything(&other, collection).await, everything(&app, "c").await);
    }
    assert_eq!(access::librarian(&other).await.get("/collections/c/media/one/1").await.ok().body, access::audio(80));
    assert_eq!(hits(&other, "q=ferry").await, 0);
    other.run(&["publish", "c"]);
    assert_eq!([hits(&other, "q=ferry").await, hits(&other, &format!("q={SECRET}+OR+mill")).await], [1, 0]);
}

#[tokio::test]
async fn the_demo_comes_back_with_its_lattices_and_sets() {
    let app = TestApp::demo().await;
    app.run(&["partition", "--collection", "demo", "--eval", "0.2", "--dev", "0.1"]);
    app.run(&["export", "demo", "--out", "demo.zip"]);
    app.run(&["import", "demo.zip", "--collection", "again"]);
    assert_same(everything(&app, "again").await, everything(&app, "demo").await);
}

#[tokio::test]
#[ignore = "needs the real data"]
async fn every_producers_transcript_comes_back() {
    let (app, data) =
        (TestApp::empty().await, std::path::PathBuf::from(std::env::var("EARWITNESS_REAL_DATA").unwrap()));
    // Some of these files are there to be refused.
    app.command(&["import", data.join("formats").to_str().unwrap(), "--collection", "c"]).output().unwrap();
    app.run(&["export", "c", "--out", "c.zip"]);
    app.run(&["import", "c.zip", "--collection", "again"]);
    assert_same(everything(&app, "again").await, everything(&app, "c").await);
}

#[tokio::test]
async fn a_damaged_or_newer_export_is_refused_with_the_reason() {
    let app = published().await;
    app.run(&["export", "c", "--out", "c.zip"]);
    zip::ZipArchive::new(std::fs::File::open(app.path("c.zip")).unwrap()).unwrap().extract(app.path("x")).unwrap();
    let manifest = std::fs::read_to_string(app.path("x/earwitness.json")).unwrap();
    for (old, new, said) in [
        ("\"version\": 1", "\"version\": 2", "newer release"),
        ("\"seals\"", "\"seal\"", "missing field `seals`"),
        ("\"transcripts/", "\"../transcripts/", "outside the archive"),
        ("audio/wav", "text/html", "is not audio or video"),
    ] {
        app.write("x/earwitness.json", manifest.replace(old, new));
        let refusal = app.refusal(&["import", "x", "--collection", "again"]);
        assert!(refusal.contains(said), "{refusal}");
    }
}

#[tokio::test]
async fn an_export_never_comes_in_without_its_restrictions() {
    let app = published().await;
    app.run(&["publish", "c", "--fields", "Date", "--layers", "goldlayer"]);
    app.run(&["export", "c", "--out", "c.zip"]);
    zip::ZipArchive::new(std::fs::File::open(app.path("c.zip")).unwrap()).unwrap().extract(app.path("in/x")).unwrap();
    app.write("in/desktop.ini", "[.ShellClassInfo]");
    assert!(app.refusal(&["import", "in", "--collection", "d"]).contains("\"x\" is a collection's export"));

    app.write("three.txt", "a heron");
    app.run(&["import", "three.txt", "--collection", "d", "--layer", "typed"]);
    app.run(&["import", "in/x", "--collection", "d"]);
    assert!(app.run(&["publish", "d"]).contains("Layers shown: goldlayer.\nFields shown: Date."));
    std::fs::remove_dir_all(app.path("in/x/media")).unwrap();
    assert!(app.refusal(&["import", "in/x", "--collection", "e", "--dry-run"]).contains("media/"));
}
