//! Markup in a name, a record, an index, a transcript or a query stays text on every page.

use crate::{access::saved, studies::worker::field, test_app::TestApp};
use model::links::escape;
use service::Role;

const HOSTILE: &str = "\"'></textarea></title></noscript><evil x=y>&lt;";

#[tokio::test]
async fn markup_stays_text_on_every_page_and_in_every_feed() {
    let app = TestApp::empty().await;
    let cell = format!("\"{}\"", HOSTILE.replace('"', "\"\""));
    let words = serde_json::json!({ "segments": [{ "start": 0, "end": 5, "speaker": HOSTILE, "text": format!("hello {HOSTILE}") }] });
    app.write("in/a.json", words.to_string());
    app.write("in/a.wav", crate::access::audio(9));
    app.write("in/sheet.csv", format!("id,file,Title,Narrator,Subjects,Rights,Date,<evil>\n{cell},a,{cell},{cell},{cell},javascript:evil(),{cell},{cell}\n"));
    app.run(&["import", "in", "--collection", HOSTILE, "--layer", HOSTILE]);
    app.run(&["publish", HOSTILE, "--title", HOSTILE, "--description", HOSTILE]);
    let (name, staff) = (escape(HOSTILE).to_string(), app.signed_in(HOSTILE, Role::Administrator).await);
    let id = escape(app.run_json(&["search", "hello"])["recordings"][0]["id"].as_str().unwrap()).to_string();
    let (page, desk) = (format!("/collections/{name}/recordings/{id}"), format!("/manage/{name}/recordings/{id}"));

    let base = field(&staff.get(&format!("{desk}/index")).await.ok().text(), "base").unwrap();
    let entry = ["title", "synopsis", "excerpt", "keywords"].map(|it| (it, HOSTILE));
    saved(
        staff
            .post_form(
                &format!("{desk}/index"),
                &[&entry[..], &[("base", &base), ("start", "0:00"), ("links", "javascript:evil()")]].concat(),
            )
            .await,
    );
    saved(
        staff
            .post_form(
                &format!("{desk}/seals"),
                &[("action", "seal"), ("from", "0:07"), ("to", "0:08"), ("reason", HOSTILE)],
            )
            .await,
    );
    saved(staff.post_form("/manage", &[("name", HOSTILE)]).await);
    staff.post_form(&desk, &[("action", "share"), ("reader", HOSTILE), ("days", "1"), ("reads", "1")]).await.ok();
    app.get(&format!("/?q={name}")).await.ok();

    let tabs =
        ["", "/record", "/index", "/transcript", "/versions", "/seals", "/history"].map(|tab| format!("{desk}{tab}"));
    let own = ["", "/publishing", "/history", "/export"].map(|tab| format!("/manage/{name}{tab}"));
    let site = ["/", "/manage", "/history", "/searches", "/accounts", "/import", "/jobs"].map(String::from);
    let public = [format!("/collections/{name}"), format!("{page}/cite"), format!("/embed/{name}/{id}"), page];
    let echoed = ["q", "metadata", "from", "reason", "containing", "rename_to", "passage", "t"]
        .map(|it| format!("{it}={name}"))
        .join("&");
    let pages = tabs.iter().chain(&own).chain(&site).chain(&public);
    let addresses =
        pages.flat_map(|page| [page.clone(), format!("{page}?q=hello&words=0-3"), format!("{page}?{echoed}")]);
    for address in addresses.chain(
        ["/oai?verb=ListRecords&metadataPrefix=oai_dc", "/oai?verb=ListSets", "/oai?verb=Identify"].map(String::from),
    ) {
        let text = staff.get(&address).await.ok().text();
        assert!(text.contains("evil") || address.contains("?q=%"), "{address} shows none of it");
        assert!(!text.contains("<evil") && !text.contains("href=\"javascript:"), "{address}: {text}");
    }
    let manifest = app.get(&format!("/iiif/{name}/{id}/manifest")).await.ok().text();
    assert!(manifest.contains("\" <evil>\"") && !manifest.contains("\"<evil"), "{manifest}");
}
