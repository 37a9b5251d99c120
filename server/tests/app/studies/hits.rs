use super::{column, exported, pilot_link, study, worker::Worker};
use axum::http::StatusCode;
use serde_json::{Value, json};

#[tokio::test]
async fn every_way_to_leave_a_question_has_its_outcome() {
    let app = study("questions_per_hit = 7", 7).await;
    let mut worker = Worker::enter(&app, "/take/s").await;
    let refused = worker.post("answer", json!({ "position": 1, "ending": "found_only" })).await;
    assert!(refused.status == StatusCode::BAD_REQUEST && refused.text().contains("cite it"));
    worker.reply("answered", "=the Marigold", &[]).await;
    worker.reply("answered", "Daisy", &["two"]).await;
    worker.reply("found_only", "", &["one"]).await;
    worker.reply("gave_up", "", &[]).await;
    worker.reply("distress", "", &[]).await;
    let end = worker.reply("stopped", "half a thought", &[]).await;
    assert_eq!((&end["stage"], &end["finish"]), (&json!("finished"), &json!("stopped")));

    let trials = exported(&app, "trials.csv", &[]);
    assert_eq!(
        column(&trials, "outcome"),
        ["correct", "incorrect", "partial_precision", "gave_up", "skipped", "abandoned"]
    );
    assert_eq!(column(&trials, "included"), ["true", "true", "true", "true", "false", "false"]);
    assert_eq!(trials[0]["answer"], "'=the Marigold");
    let report = app.run_json(&["study", "report", "s"]);
    assert_eq!(
        (&report["conditions"][0]["trials"], &report["conditions"][0]["outcomes"]["correct"]),
        (&json!(3), &json!(0))
    );
}

#[tokio::test]
async fn what_is_sent_twice_is_stored_once() {
    let app = study("", 3).await;
    let mut worker = Worker::enter(&app, "/take/s").await;
    let search = json!({ "id": uuid::Uuid::new_v4(), "q": "ferry" });
    let batch = Value::from(worker.events([json!({ "kind": "load" }), json!({ "kind": "paste", "length": 4 })]));
    for text in ["first", "second"] {
        worker.ask("search", search.clone()).await.ok();
        worker.post("events", &batch).await.ok();
        worker.post("answer", json!({ "position": 1, "ending": "answered", "text": text })).await.ok();
    }
    let code = worker.finish("later").await["code"].clone();
    assert_eq!(worker.stage().await["code"], code);

    let events = exported(&app, "events.csv", &[]);
    let first: Vec<_> = events.iter().filter(|event| event["position"] == "1").map(|event| &*event["kind"]).collect();
    assert_eq!(first, ["question", "query", "load", "paste", "answer"]);
    assert_eq!(column(&exported(&app, "trials.csv", &[]), "answer"), ["first", "later", "later"]);
}

#[tokio::test]
async fn a_bad_batch_is_refused_whole_with_the_cause() {
    let app = study("", 3).await;
    let worker = Worker::enter(&app, "/take/s").await;
    let good = json!({ "kind": "load" });
    let backwards = json!({ "kind": "listen", "recording": "one", "start": 9, "end": 1, "speed": 1 });
    let ahead = Worker { position: 2, ..worker.clone() }.events([good.clone()]);
    for (body, cause) in [
        ("[{".to_owned(), "malformed"),
        (json!(worker.events([good.clone(), json!({ "kind": "answer" })])).to_string(), "unknown variant"),
        (json!(worker.events([good.clone(), backwards])).to_string(), "ends before it starts"),
        (json!(ahead).to_string(), "has not been shown"),
        (json!(worker.events(vec![good; 101])).to_string(), "at most 100 events"),
        (" ".repeat(300_000), "at most 256 kB"),
    ] {
        let reply = worker.post("events", body).await;
        assert!(
            reply.status.is_client_error() && reply.json()["error"].as_str().unwrap().contains(cause),
            "{}",
            reply.text()
        );
    }
    assert_eq!(column(&exported(&app, "events.csv", &[]), "kind"), ["consent", "question"]);
}

#[tokio::test]
async fn a_flood_from_one_worker_is_turned_back_and_leaves_the_others_alone() {
    let app = study("", 3).await;
    let (flooder, other) = (Worker::enter(&app, "/take/s").await, Worker::enter(&app, "/take/s").await);
    let mut flood = tokio::task::JoinSet::new();
    for worker in std::iter::repeat_n(flooder, 200).chain([other.clone()]) {
        flood.spawn(async move {
            (worker.post("events", json!(worker.events([json!({ "kind": "load" })]))).await.status, worker.page)
        });
    }
    let statuses = flood.join_all().await;
    assert!(statuses.contains(&(StatusCode::OK, other.page)));
    assert!(statuses.iter().filter(|(status, _)| *status == StatusCode::TOO_MANY_REQUESTS).count() > 100);
}

#[tokio::test]
async fn running_out_of_time_gives_a_code_and_shuts_the_collection() {
    let app = study("time_limit_minutes = 10", 3).await;
    let link = pilot_link(&app, "&simulated=1").await;
    for (seconds, finish) in [(601, "timed_out"), (3600, "abandoned")] {
        let mut worker = Worker::enter(&app, &link).await;
        assert_eq!(
            worker.post("answer", json!({ "position": 1, "ending": "timed_out" })).await.status,
            StatusCode::BAD_REQUEST
        );
        worker.post("wait", seconds).await.ok();
        assert_eq!(worker.ask("search", json!({ "q": "ferry" })).await.status, StatusCode::CONFLICT);
        assert_eq!(app.get(&format!("{}/media/one/1", worker.page)).await.status, StatusCode::CONFLICT);
        let end = worker.stage().await;
        assert!(end["finish"] == finish && end["code"].as_str().unwrap().starts_with("EW-"), "{end}");
    }
    assert_eq!(column(&exported(&app, "trials.csv", &["--pilot"]), "outcome"), ["timed_out", "abandoned"]);
    assert_eq!(Worker::enter(&app, "/take/s").await.post("wait", 1).await.status, StatusCode::FORBIDDEN);
}

#[tokio::test]
async fn the_sound_check_plays_the_beeps_that_it_asks_for() {
    let app = study("sound_check = true", 3).await;
    let mut worker = Worker::enter(&app, "/take/s").await;
    assert_eq!(worker.ask("search", json!({ "q": "ferry" })).await.status, StatusCode::CONFLICT);
    let address = format!("{}/sound", worker.page);
    let wav = app.get(&address).await.ok().body;
    let loud: Vec<bool> = wav[44..].chunks(800).map(|frame| frame.iter().any(|&byte| byte != 0)).collect();
    let beeps = loud.windows(2).filter(|pair| pair == &[false, true]).count();
    app.post_form(&address, &[("count", &(beeps + 1).to_string())]).await;
    assert_eq!(worker.stage().await["stage"], "sound_check");
    app.post_form(&address, &[("count", &beeps.to_string())]).await;
    assert_eq!(worker.stage().await["stage"], "asking");

    let mut unhearing = Worker::enter(&app, "/take/s").await;
    app.post_form(&format!("{}/sound", unhearing.page), &[]).await;
    assert_eq!(unhearing.stage().await["finish"], "screened_out");
}

#[tokio::test]
async fn a_running_study_keeps_the_transcripts_that_it_pinned() {
    let app = study("", 3).await;
    app.write("gold/one.vtt", "WEBVTT\n\n00:00.000 --> 00:05.000\nall about the bridge\n");
    app.run(&["import", "gold", "--collection", "c", "--layer", "goldlayer"]);
    assert_eq!(app.run_json(&["search", "ferry"])["total_hits"], 0);
    let worker = Worker::enter(&app, "/take/s").await;
    for (word, hits) in [("ferry", 1), ("bridge", 0)] {
        assert_eq!(worker.ask("search", json!({ "q": word })).await.ok().json()["total_hits"], hits);
    }
}

#[tokio::test]
async fn the_kept_counts_of_each_cell_follow_whatever_happens_to_a_hit() {
    use service::{Viewer, assignments::Kind};
    let app = study("answers_per_cell = 50", 3).await;
    let (link, id) = (super::pilot_link(&app, "&simulated=1").await, "s".parse().unwrap());
    // Of the scored questions: how many answers are usable, and how many may still come.
    let counts = async || {
        let live = app.service.live(&Viewer::command_line(), &id, Kind::Simulated).await.unwrap();
        let cells = || live.cells.iter().flatten();
        (cells().flat_map(|cell| &cell.usable).sum::<u32>(), cells().map(|cell| cell.under_way).sum::<u32>())
    };
    let mut workers = Vec::new();
    for _ in 0..4 {
        workers.push(Worker::enter(&app, &link).await);
    }
    assert_eq!(counts().await, (0, 8));
    let code = workers[0].finish("x").await["code"].as_str().unwrap().to_owned();
    for worker in &mut workers[1..] {
        worker.reply("answered", "x", &[]).await;
    }
    workers[1].reply("answered", "x", &[]).await;
    workers[2].reply("distress", "", &[]).await;
    assert_eq!(counts().await, (3, 4));
    workers[3].reply("stopped", "", &[]).await;
    workers[1].post("wait", 100_000).await.ok();
    assert_eq!(counts().await, (3, 1));
    app.service.upkeep().await.unwrap();
    assert_eq!(counts().await, (3, 1));
    assert_eq!(workers[1].stage().await["finish"], "abandoned");
    app.run(&["study", "exclude", "s", &code, "--reason", "why"]);
    assert_eq!(counts().await, (1, 1));
    app.run(&["study", "exclude", "s", &code, "--undo"]);
    for worker in &workers[1..3] {
        app.service
            .withdraw(&Viewer::Worker(model::assignment::HitToken(worker.page[5..].parse().unwrap())))
            .await
            .unwrap();
    }
    assert_eq!(counts().await, (2, 0));
}
