//! The choices in a design, and the staff pages, that the other tests leave at their defaults.

use super::{collection, column, design, exported, pilot_link, study, worker::Worker};
use crate::test_app::{Reply, TestApp};
use axum::http::{Request, StatusCode};
use serde_json::{Value, json};
use service::Role;

const BOTH: &str = "conditions = [{ name = 'a', layer = 'goldlayer' }, { name = 'b', layer = 'machinelayer' }]";

async fn upload(app: &TestApp, address: &str, file: &str, content: &str) -> Reply {
    let body = format!(
        "--B\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{file}\"\r\n\r\n{content}\r\n--B--\r\n"
    );
    app.send(Request::post(address).header("content-type", "multipart/form-data; boundary=B"), body).await
}

#[tokio::test]
async fn with_one_use_links_each_makes_one_hit_and_nobody_else_enters() {
    let app = study("recruiting = { one_use_links = true }", 3).await;
    assert!(Worker::turned_away(&app, "/take/s").await.contains("by personal link"));
    assert!(Worker::turned_away(&app, "/take/s?link=guess").await.contains("by personal link"));
    let links = app.run(&["study", "links", "s", "--add", "2"]);
    let [used, unused] = links.lines().collect::<Vec<_>>()[..] else { panic!("{links}") };
    assert_eq!(Worker::enter(&app, used).await.page, Worker::enter(&app, used).await.page);
    assert_eq!(app.run(&["study", "links", "s"]).trim(), unused);
    let page = app.signed_in("owner", Role::Administrator).await.get("/studies/s/recruiting").await.ok().text();
    assert!(page.contains(unused) && !page.contains(used) && !page.contains("For workers"));
}

#[tokio::test]
async fn a_returning_worker_changes_condition_if_the_design_does_not_keep_it() {
    let app = study(&format!("{BOTH}\nrecruiting = {{ keep_condition = false }}"), 9).await;
    for _ in 0..2 {
        Worker::enter(&app, "/take/s?worker=again").await.finish("x").await;
    }
    let hits = exported(&app, "hits.csv", &[]);
    assert_ne!(hits[0]["condition"], hits[1]["condition"]);
}

#[tokio::test]
async fn a_question_skipped_for_broken_audio_counts_for_nothing() {
    let app = study("", 3).await;
    let mut worker = Worker::enter(&app, "/take/s").await;
    worker.reply("answered", "Marigold", &[]).await;
    assert_eq!(worker.reply("broken_audio", "", &[]).await["position"], 3);
    assert_eq!(worker.finish("Marigold").await["finish"], "completed");
    assert_eq!(app.run_json(&["study", "report", "s"])["conditions"][0]["trials"], 1);
    let page = app.signed_in("owner", Role::Administrator).await.get("/studies/s").await.ok().text();
    assert!(page.contains("<dt>Usable answers</dt><dd>1</dd>"), "{page}");
}

#[tokio::test]
async fn a_further_page_of_results_is_logged_but_is_no_search() {
    let app = collection().await;
    (0..25).for_each(|i| app.write(&format!("more/{i}.txt"), "[00:01] A: by the chapel"));
    app.run(&["import", "more", "--collection", "c", "--layer", "goldlayer"]);
    app.run(&["access", "--collection", "c", "--all", "--clear"]);
    app.write("study.toml", design("", 3));
    app.run(&["study", "open", "study.toml"]);
    let (worker, query) = (Worker::enter(&app, "/take/s").await, uuid::Uuid::new_v4());
    let first = worker.ask("search", json!({ "id": query, "q": "chapel" })).await.ok().json();
    let offset = first["recordings"].as_array().unwrap().len();
    let second = worker.ask("page", json!({ "query": query, "offset": offset })).await.ok().json();
    let all = [first, second].into_iter().flat_map(|page| page["recordings"].as_array().unwrap().clone());
    assert_eq!(all.map(|it| it["id"].to_string()).collect::<std::collections::HashSet<_>>().len(), 27);
    assert!(offset < 27);
    assert_eq!(exported(&app, "trials.csv", &[])[0]["searches"], "1");
    assert_eq!(column(&exported(&app, "results.csv", &[]), "rank").last(), Some(&"27"));
    let stranger = json!({ "query": uuid::Uuid::new_v4(), "offset": offset });
    assert_eq!(worker.ask("page", stranger).await.status, StatusCode::NOT_FOUND);
}

#[tokio::test]
async fn sound_alikes_and_the_confidence_control_are_only_for_conditions_that_have_them() {
    let app = collection().await;
    let lattice = "base=0\nN=3 L=3\nI=0 t=0\nI=1 t=1\nI=2 t=2\nJ=0 S=0 E=1 W=meal a=0.7\nJ=1 S=0 E=1 W=hill a=0.3\nJ=2 S=1 E=2 W=marygold a=1\n";
    app.write("two.slf", lattice);
    app.run(&["import", "two.slf", "--collection", "c", "--layer", "machinelayer", "--replace"]);
    let conditions = "conditions = [{ name = 'plain', layer = 'machinelayer', rule = 'reader' }, \
        { name = 'aided', layer = 'machinelayer', rule = 'reader', sound_alikes = true, confidence_control = true }]";
    app.write("study.toml", design(conditions, 3));
    app.run(&["study", "open", "study.toml"]);
    for (name, aided) in [("plain", false), ("aided", true)] {
        let worker = Worker::enter(&app, &pilot_link(&app, &format!("&condition={name}")).await).await;
        let search = async |search: Value| worker.ask("search", search).await.ok().json();
        assert_eq!(search(json!({ "q": "~marigold" })).await["total_hits"] != 0, aided, "{name}");
        assert_eq!(search(json!({ "q": "marigold" })).await["offers"] != json!([]), aided, "{name}");
        let (low, high) = (
            search(json!({ "q": "hill", "confidence": 0.01 })).await,
            search(json!({ "q": "hill", "confidence": 1 })).await,
        );
        assert_eq!((low["total_hits"] != high["total_hits"], !low["confidence"].is_null()), (aided, aided), "{name}");
    }
}

#[tokio::test]
async fn progress_can_keep_itself_up_to_date_and_points_to_a_rehearsal() {
    let app = study("", 3).await.signed_in("owner", Role::Administrator).await;
    let page = app.get("/studies/s").await.ok();
    assert!(!page.headers.contains_key("refresh") && !page.text().contains("have rehearsed"));
    Worker::enter(&app, &pilot_link(&app, "&simulated=1").await).await;
    let page = app.get("/studies/s?refresh=1").await.ok();
    assert!(page.header("refresh") == "10" && page.text().contains("have rehearsed"));
    assert!(app.get("/studies/s?pilot=1").await.ok().text().contains(">0 +1</td>"));
}

#[tokio::test]
async fn decisions_leave_a_history_and_a_researcher_can_erase_a_hit_for_its_worker() {
    let app = study("", 3).await.signed_in("owner", Role::Administrator).await;
    let mut worker = Worker::enter(&app, "/take/s").await;
    let code = worker.finish("Marigold").await["code"].as_str().unwrap().to_owned();
    for (action, reason) in [("exclude", "first thought"), ("include", "second thought")] {
        app.post_form("/studies/s/review", &[("hit", &code), ("action", action), ("reason", reason)]).await;
    }
    let page = app.get(&format!("/studies/s/hits/{code}")).await.ok().text();
    assert!(page.find("first thought").unwrap() < page.find("second thought").unwrap());
    assert_eq!(column(&exported(&app, "hits.csv", &[]), "included"), ["true"]);

    app.post_form("/studies/s/review", &[("hit", &code), ("action", "erase")]).await;
    assert_eq!(worker.stage().await["finish"], "withdrawn");
    assert!(exported(&app, "events.csv", &[]).is_empty());
    assert_eq!(app.get(&format!("/studies/s/hits/{code}")).await.status, StatusCode::NOT_FOUND);
}

#[tokio::test]
async fn verdicts_follow_the_margin_and_tables_download_as_they_are_shown() {
    let pay = "expected_minutes = 10\npay = { per_hit = 2.5, budget = 900 }";
    let app =
        study(&format!("{BOTH}\n{pay}\nanswers_per_cell = 50"), 9).await.signed_in("owner", Role::Administrator).await;
    // Every answer is right but for one worker's in `a`, and wrong but for one worker's in `b`.
    let mut begun = [0, 0];
    for _ in 0..32 {
        let mut worker = Worker::enter(&app, &pilot_link(&app, "&simulated=1").await).await;
        let in_a = worker.ask("search", json!({ "q": "bees" })).await.ok().json()["total_hits"] == 1;
        begun[usize::from(in_a)] += 1;
        worker.post("wait", 600).await.ok();
        worker.finish(if in_a == (begun[usize::from(in_a)] > 1) { "Marigold" } else { "Daisy" }).await;
    }
    let report = |more: &[&str]| app.run_json(&[&["study", "report", "s", "--pilot"], more].concat());
    let contrast = |more: &[&str]| ["name", "verdict"].map(|field| report(more)["contrasts"][0][field].clone());
    assert_eq!(contrast(&[]), ["b", "worse"]);
    assert_eq!(contrast(&["--against", "b"]), ["a", "no_worse"]);
    assert_eq!(contrast(&["--margin", "87.5"]), ["b", "undecided"]);
    assert!(app.refusal(&["study", "report", "s", "--against", "z"]).contains("no condition"));
    let hourly = report(&[])["hits"][0]["hourly_pay"]["value"].as_f64();
    assert!((14.0..=15.0).contains(&hourly.unwrap()));

    let page = app.get("/studies/s/report?pilot=1&against=b").await.ok().text();
    let links = page
        .split("href=\"")
        .filter_map(|rest| rest.split('"').next())
        .filter(|it| it.contains(".csv?") || it.contains(".tex?"));
    let mut all = String::new();
    for link in links {
        let file = app.get(&link.replace("&amp;", "&")).await.ok().text();
        assert!(page.contains(&file.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")), "{link}");
        all += &file;
    }
    assert!(all.contains("a,b,0.875,") && all.contains("& No worse &"), "{all}");

    let evaluate = ["evaluate", "--collection", "c", "--reference", "goldlayer", "--study", "s", "--pilot"];
    let mut searcher = Worker::enter(&app, &pilot_link(&app, "").await).await;
    searcher.reply("gave_up", "", &[]).await;
    for q in ["chapel", "bees"] {
        searcher.ask("search", json!({ "q": q })).await.ok();
    }
    let overall = app.run_json(&evaluate)["overall"].clone();
    assert_eq!((&overall["terms"], &overall["atwv"]), (&json!(2), &json!(0.5)), "{overall}");
}

#[tokio::test]
async fn a_design_and_a_platforms_export_can_be_uploaded() {
    let app = collection().await.signed_in("owner", Role::Administrator).await;
    let settings = "expected_minutes = 10\npay = { per_hit = 2.5, budget = 100 }\n\
                    recruiting = { screening = 'none', platform = 'prolific', completion_code = 'DONE' }";
    assert_eq!(upload(&app, "/studies", "s.toml", "id = ").await.status, StatusCode::BAD_REQUEST);
    assert_eq!(upload(&app, "/studies", "s.toml", &design(settings, 3)).await.header("location"), "/studies/s/design");
    app.write("study.toml", app.get("/studies/s/design.toml").await.ok().body);
    app.run(&["study", "open", "study.toml"]);

    Worker::enter(&app, "/take/s?PROLIFIC_PID=known").await.finish("x").await;
    let export = "Submission id,Participant id,Status,Completion code\n1,known,AWAITING REVIEW,DONE\n";
    assert!(upload(&app, "/studies/s/payment", "export.csv", export).await.ok().text().contains("the data agree"));
    let more = format!("{export}2,stranger,AWAITING REVIEW,DONE\n");
    assert!(
        upload(&app, "/studies/s/payment", "export.csv", &more)
            .await
            .ok()
            .text()
            .contains(">export.csv:3: stranger has no HIT")
    );
    assert_eq!(upload(&app, "/studies/s/payment", "export.csv", "a,b\n1,2\n").await.status, StatusCode::BAD_REQUEST);
}
