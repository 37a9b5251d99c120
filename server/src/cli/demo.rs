//! `demo`.

use super::{output::say, serve};
use crate::demo;
use anyhow::Result;
use axum::{extract, http::StatusCode, response::Redirect, routing::get};
use model::links;
use service::Service;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    listen: serve::Args,
    /// How many HITs simulated workers do, to fill the pilot report
    #[arg(long, default_value_t = 200, value_name = "N")]
    simulated_hits: u32,
}

pub async fn run(data: &Path, args: Args) -> Result<()> {
    let listener = args.listen.bind()?;
    let url = &listener.url;
    let service = Service::create(data).await?;
    let session = demo::install(&service).await?;
    crate::jobs::start(&service);

    // Only this run of the demo has this route, and only its terminal knows the address.
    let (entrance, study) = (format!("/enter/{session}"), links::study(&demo::ID.parse()?));
    // Not a route of its own, since routes are logged.
    let enter = async move |origin: app::Origin, extract::Path(key): extract::Path<String>| match key == session {
        true => Ok((app::signed_in(&origin, session), Redirect::to(&study))),
        false => Err((StatusCode::NOT_FOUND, "This link is from an earlier run of the demo.\n")),
    };
    say(format_args!(
        "Earwitness is at {url}\n\n  \
         Browse the collection            {url}{}\n  \
         Take a HIT                       {url}{}\n  \
         See the study as its researcher  {url}{entrance}\n\n\
         The researcher's page links to a pilot report, which simulated workers fill.\n\
         The data is in {}. Ctrl-C stops the server.",
        links::collection(&demo::ID.parse()?),
        links::take(&demo::ID.parse()?),
        data.display()
    ))?;
    tokio::spawn(demo::rehearse(service.clone(), args.simulated_hits));
    listener.serve(&service, crate::http::router(service.clone()).route("/enter/{key}", get(enter))).await
}
