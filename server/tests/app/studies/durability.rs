use super::{column, exported, study, worker::Worker};
use crate::server::Server;
use earwitness::simulate::Client;
use serde_json::{Value, json};
use std::time::Duration;
use tokio::task::JoinSet;

const WORKERS: usize = 6;

/// Sends batches until the server dies. Gives those that were acknowledged, and the one that was not.
async fn traffic(client: Client, worker: Worker, mut batch: Vec<Value>) -> (Worker, Vec<Value>, Vec<Value>) {
    let mut acknowledged = Vec::new();
    while client.post::<()>(&format!("/api/v1{}/events", worker.page), &batch).await.is_ok() {
        acknowledged.append(&mut batch);
        batch = worker.events(vec![json!({ "kind": "paste", "length": 1 }); 3]);
    }
    (worker, acknowledged, batch)
}

#[tokio::test(flavor = "multi_thread")]
async fn killing_the_server_loses_and_doubles_no_acknowledged_event() {
    let app = study("", 3).await;
    let mut outboxes = Vec::new();
    for _ in 0..WORKERS {
        outboxes.push((Worker::enter(&app, "/take/s").await, Vec::new()));
    }
    // On a copy, so that no open connection of this process spares the server its recovery.
    app.run(&["backup", "saved"]);
    app.run(&["restore", "saved", "--data", "copy"]);

    let mut acknowledged = Vec::new();
    for round in 0..100 {
        let server = Server::start(&app, &["--data", "copy"]);
        let client = server.client.clone();
        // One that is sure to be acknowledged, so that the kill comes in mid-traffic.
        let first = outboxes[0].0.events([json!({ "kind": "paste", "length": 1 })]);
        let address = format!("/api/v1{}/events", outboxes[0].0.page);
        let tasks: JoinSet<_> =
            outboxes.drain(..).map(|(worker, batch)| traffic(client.clone(), worker, batch)).collect();
        client.post::<()>(&address, &first).await.unwrap();
        acknowledged.extend(first);
        tokio::time::sleep(Duration::from_micros(round * 379 % 30_000)).await;
        drop(server);
        for (worker, done, waiting) in tasks.join_all().await {
            acknowledged.extend(done);
            outboxes.push((worker, waiting));
        }
    }

    let mut events = exported(&app, "events.csv", &["--data", "copy"]);
    events.retain(|event| event["kind"] == "paste");
    let unsure: Vec<_> =
        outboxes.iter().flat_map(|(_, batch)| batch).map(|event| event["id"].as_str().unwrap()).collect();
    let mut stored = column(&events, "event");
    stored.retain(|id| !unsure.contains(id));
    let mut expected: Vec<_> = acknowledged.iter().map(|event| event["id"].as_str().unwrap()).collect();
    stored.sort_unstable();
    expected.sort_unstable();
    assert!(stored == expected, "{} stored, {} acknowledged", stored.len(), expected.len());
}
