//! Scripted workers, who rehearse a study through the same HTTP routes as real ones.

mod client;
mod searcher;
mod sitting;

pub use client::Client;
pub use sitting::Sitting;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use model::{
    Millis, StudyId,
    assignment::{Activity, Answer, Ending},
    links,
};
use searcher::Searcher;
use service::{
    Service, Viewer,
    assignments::{Kind, Stage},
    studies::{Decision, Matter, Study},
};
use std::{net::Ipv4Addr, sync::Arc};
use tokio::task::JoinSet;
use uuid::Uuid;

#[derive(Debug, Clone, clap::Args)]
pub struct Crowd {
    /// Stop after this many HITs [default: when the study is full]
    #[arg(long)]
    pub hits: Option<u32>,
    /// How many workers are at it together
    #[arg(long, default_value_t = Crowd::default().at_once, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub at_once: u32,
    /// The percentage of HITs that are abandoned part way
    #[arg(long, default_value_t = Crowd::default().abandon, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=90))]
    pub abandon: u8,
    /// The percentage that are answered with nonsense at once, and then excluded
    #[arg(long, default_value_t = Crowd::default().careless, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=90))]
    pub careless: u8,
    /// The seed of the workers' choices
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { hits: None, at_once: 50, abandon: 8, careless: 10, seed: 0 }
    }
}

#[derive(Debug, Default, serde::Serialize)]
pub struct Tally {
    pub started: u32,
    pub abandoned: u32,
    pub excluded: u32,
}

/// With no `site`, it serves the data folder itself, on loopback, for as long as it runs.
pub async fn run(service: &Service, id: &StudyId, crowd: &Crowd, site: Option<&str>) -> Result<Tally> {
    let study = service.study(&Viewer::command_line(), id).await?;
    let mut own_server = JoinSet::new();
    let client = match site {
        Some(site) => Client::new(site),
        None => {
            let listener = crate::http::listen((Ipv4Addr::LOCALHOST, 0).into())?;
            let client = Client::new(&format!("http://{}", listener.local_addr()?));
            let listener = crate::http::without_delay(listener);
            own_server.spawn(axum::serve(listener, crate::http::router(service.clone())).into_future());
            client
        }
    };
    let (mut tally, mut rng, run) = (Tally::default(), Rng::with_seed(crowd.seed), Uuid::new_v4().as_fields().0);
    let (mut returning, mut arrivals) = (Vec::<String>::new(), 0);
    // In waves, since what one wave abandons is there for the next to fill.
    loop {
        let mut wave = JoinSet::new();
        let mut newcomers = 0;
        for _ in 0..crowd.at_once.min(crowd.hits.map_or(u32::MAX, |most| most - tally.started)) {
            let worker = returning.pop().unwrap_or_else(|| {
                (newcomers, arrivals) = (newcomers + 1, arrivals + 1);
                format!("simulated-{run:08x}-{arrivals}")
            });
            let (careless, abandons) = (rng.u8(..100) < crowd.careless, rng.u8(..100) < crowd.abandon);
            let quits_at = abandons.then(|| rng.u32(1..=study.design.questions_per_hit));
            wave.spawn(
                Worker { id: worker, rng: rng.fork(), careless, quits_at }.take_hit(client.clone(), study.clone()),
            );
        }
        let (everyone, before, mut careless) = (wave.len(), tally.started, Vec::new());
        for done in wave.join_all().await {
            let Some((worker, code)) = done? else { continue };
            tally.started += 1;
            match code {
                None => tally.abandoned += 1,
                Some(code) if worker.careless => careless.push(code),
                Some(_) => returning.extend(rng.bool().then_some(worker.id)),
            }
        }
        if !careless.is_empty() {
            let decision =
                Decision { matter: Matter::Include, verdict: false, reason: "simulated carelessness".into() };
            service.decide(&Viewer::command_line(), id, &careless, &decision).await?;
            tally.excluded += careless.len() as u32;
        }
        if everyone == 0 || (tally.started == before && newcomers > 0) {
            service.digest_ended_hits().await?;
            return Ok(tally);
        }
    }
}

/// Consents as a simulated worker. None if the study has no room for them.
pub async fn enter(client: &Client, study: &Study, worker: &str) -> Result<Option<Sitting>> {
    let entrance = links::with(study.entrance(Kind::Simulated), [(study.design.recruiting.parameters()[0], worker)]);
    let (visit, version) = (Uuid::new_v4().to_string(), study.design.consent_version());
    let page = client.post_form(&entrance, &[("visit", &visit), ("consent", &version)]).await?;
    Ok(page.map(|page| Sitting::new(client.clone(), page)))
}

struct Worker {
    id: String,
    rng: Rng,
    careless: bool,
    /// The position at which they walk away.
    quits_at: Option<u32>,
}

impl Worker {
    /// None if they were turned away; else with their code, unless they abandoned the HIT.
    async fn take_hit(mut self, client: Client, study: Arc<Study>) -> Result<Option<(Self, Option<String>)>> {
        let Some(mut sitting) = enter(&client, &study, &self.id).await? else { return Ok(None) };
        let mut beeps = 1..=6;
        loop {
            let (form, fields) = match sitting.stage().await? {
                Stage::Finished(farewell) => return Ok(Some((self, Some(farewell.code)))),
                Stage::SoundCheck => {
                    let Some(count) = beeps.next() else { bail!("no count passed the sound check") };
                    ("sound", vec![("count".to_owned(), count.to_string())])
                }
                Stage::Questionnaire { after, items } => {
                    let answers = items
                        .into_iter()
                        .filter_map(|item| Some((item.id.to_string(), self.rng.choice(item.choices)?)));
                    (if after { "questionnaire/after" } else { "questionnaire/before" }, answers.collect())
                }
                Stage::Asking(task) => {
                    let question = study.design.questions.iter().find(|question| question.text == task.question);
                    let question = question.context("the server has another design of this study")?;
                    let (ending, answer) = if self.careless {
                        sitting.spend(Activity::Searching, Millis(self.rng.u32(1000..4000)));
                        (Ending::Answered, Answer { text: "asdf".into(), cited: Vec::new() })
                    } else {
                        Searcher { sitting: &mut sitting, rng: &mut self.rng, task: &task, question }.answer().await?
                    };
                    if self.quits_at == Some(task.position) {
                        return sitting.abandon().await.map(|()| Some((self, None)));
                    }
                    sitting.reply(ending, answer).await?;
                    continue;
                }
            };
            let fields: Vec<_> = fields.iter().map(|(name, value)| (&**name, &**value)).collect();
            client.post_form(&format!("{}/{form}", sitting.page), &fields).await?;
        }
    }
}
