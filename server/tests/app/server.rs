use crate::{studies::worker::Worker, test_app::TestApp};
use earwitness::simulate::Client;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

/// The real executable, serving. It is killed, with no warning, when dropped.
pub struct Server {
    pub process: Child,
    pub url: String,
    pub client: Client,
}

impl Server {
    pub fn command(app: &TestApp, more: &[&str]) -> Command {
        app.command(&[&["serve", "--port", "0"], more].concat())
    }

    pub fn start(app: &TestApp, more: &[&str]) -> Self {
        Self::of(&mut Self::command(app, more))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let printed =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().next().expect("it did not start").unwrap();
        let url = printed.rsplit(' ').next().unwrap().to_owned();
        Self { process, client: Client::new(&url), url }
    }

    /// Sends one event of the kind `paste`, and gives its id if it was acknowledged.
    pub async fn paste(&self, worker: &Worker) -> anyhow::Result<String> {
        let batch = worker.events([json!({ "kind": "paste", "length": 1 })]);
        self.client.post::<()>(&format!("/api/v1{}/events", worker.page), &batch).await?;
        Ok(batch[0]["id"].as_str().unwrap().into())
    }

    pub async fn stage(&self, worker: &Worker) -> Value {
        self.client.get(&format!("/api/v1{}", worker.page)).await.unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}
