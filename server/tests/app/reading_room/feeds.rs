use crate::{access::published, safety::tamper, test_app::TestApp};
use std::process::Command;

/// 250 recordings in two collections, one of them with a name that no set may have.
async fn many() -> TestApp {
    let app = published().await;
    let rows: String = (0..248)
        .map(|n| {
            format!("tape {n}/é,Title {n} <&>\u{b},1980,Farms; Mills,https://creativecommons.org/licenses/by/4.0/\n")
        })
        .collect();
    app.write("many.csv", format!("id,Title,Date,Subjects,Rights\n{rows}"));
    app.run(&["import", "many.csv", "--collection", "Old tapes, 100%!", "--all-rows", "--key-column", "id"]);
    app.run(&["publish", "Old tapes, 100%!"]);
    app
}

fn between<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    text.split(&format!("<{name}>")).skip(1).map(|rest| rest.split('<').next().unwrap()).collect()
}

#[tokio::test]
async fn the_feed_misses_no_record_though_others_go_between_its_pages() {
    let app = many().await;
    let (mut asked, mut seen) = ("metadataPrefix=oai_dc".to_owned(), Vec::new());
    loop {
        let page = app.get(&format!("/oai?verb=ListIdentifiers&{asked}")).await.ok().text();
        seen.extend(between(&page, "identifier").into_iter().map(str::to_owned));
        app.run(&["access", "tape 0/é", "--collection", "Old tapes, 100%!", "--take-down"]);
        match between(&page, "resumptionToken")[0] {
            "" => break,
            token => asked = format!("resumptionToken={}", model::links::escape(token)),
        }
    }
    seen.dedup();
    assert_eq!(seen.len(), 250);
    let sitemap = app.get("/sitemap.xml").await.ok().text();
    assert_eq!(between(&sitemap, "loc").len(), 1 + 2 + 249);
    app.get(between(&sitemap, "loc")[5].trim_start_matches("http://localhost")).await.ok();
}

#[tokio::test]
async fn a_harvester_is_given_what_has_changed_or_opened_since_it_last_came() {
    let app = published().await;
    tamper(&app, "data", "UPDATE recording SET changed_at = 0; UPDATE collection SET changed_at = 0").await;
    let since = async || {
        between(&app.get("/oai?verb=ListIdentifiers&metadataPrefix=oai_dc&from=2001-01-01").await.text(), "identifier")
            .join(" ")
    };
    assert_eq!(since().await, "");
    app.run(&["access", "two", "--collection", "c", "--record", "2001-01-01"]);
    tamper(&app, "data", "UPDATE recording SET changed_at = 0").await;
    assert_eq!(since().await, "oai:localhost:c/two");
    app.run(&["publish", "c", "--fields", "Date"]);
    assert_eq!(since().await, "oai:localhost:c/one oai:localhost:c/two");
}

#[tokio::test]
async fn a_bad_request_gets_the_protocols_error() {
    let app = published().await;
    for (asked, code) in [
        ("", "badVerb"),
        ("verb=Identify&verb=Identify", "badVerb"),
        ("verb=Identify&x%22=1", "badArgument"),
        ("verb=ListRecords", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=2020-01-01&until=2021-01-01T00:00:00Z", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&resumptionToken=x", "badArgument"),
        ("verb=ListRecords&metadataPrefix=marc", "cannotDisseminateFormat"),
        ("verb=ListRecords&resumptionToken=x", "badResumptionToken"),
        ("verb=ListRecords&metadataPrefix=oai_dc&set=none", "noRecordsMatch"),
        ("verb=GetRecord&metadataPrefix=oai_dc&identifier=%3C", "idDoesNotExist"),
    ] {
        let reply = app.get(&format!("/oai?{asked}")).await.ok().text();
        assert!(reply.contains(&format!("<error code=\"{code}\">")), "{asked}: {reply}");
        assert_eq!(reply.contains("<request>"), code == "badVerb" || code == "badArgument");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Python with Sickle and iiif-prezi3"]
async fn sickle_harvests_the_feed_and_iiifs_own_library_takes_the_manifests() {
    let app = many().await;
    earwitness::demo::install(&app.service).await.unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let site = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, earwitness::http::router(app.service.clone())).into_future());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/harvest.py");
    let output = tokio::task::spawn_blocking(move || Command::new("python3").args([script, &site]).output().unwrap())
        .await
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        found["sets"],
        serde_json::json!({ "Old tapes, 100%!": 248, "c": 2, "Voices of Sallow Bend (fiction)": 10 })
    );
    assert!(found["records"] == 260 && found["manifests"] == 260 && found["files"] == 23, "{found}");
    assert!(found["first"]["title"][0] == "Title 0 <&>" && found["first"]["subject"][1] == "Mills", "{found}");
}
