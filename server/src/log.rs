//! The log, on standard error. A request is named by its route's pattern, never by its address: paths hold
//! tokens, and queries hold worker ids and what visitors search for. Nor is the client's address logged.

use axum::{
    extract::{MatchedPath, Request},
    middleware::Next,
    response::Response,
};
use std::time::Instant;
use tracing::{Instrument, level_filters::LevelFilter};

#[derive(clap::Args)]
#[group(id = "logging")]
pub struct Args {
    /// How much to log; info adds a line for each request
    #[arg(long, global = true, env = "EARWITNESS_LOG", default_value = "warn", value_name = "LEVEL")]
    #[arg(help_heading = "For every command")]
    log: Level,
    /// json writes one object to a line
    #[arg(long, global = true, env = "EARWITNESS_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    #[arg(help_heading = "For every command")]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Error,
    Warn,
    Info,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Args {
    pub fn start(&self) {
        // Nothing lower is offered, since the libraries' debugging lines may quote a request.
        let level = match self.log {
            Level::Error => LevelFilter::ERROR,
            Level::Warn => LevelFilter::WARN,
            Level::Info => LevelFilter::INFO,
        };
        let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).with_max_level(level);
        // Reporting that the log cannot be written would panic, as when it is on a disk that is full.
        let log = log.log_internal_errors(false);
        match self.log_format {
            Format::Text => log.init(),
            Format::Json => log.json().flatten_event(true).with_span_list(false).init(),
        }
    }
}

/// Middleware. Whatever is logged while a request is handled carries its method and route.
pub async fn request(route: Option<MatchedPath>, request: Request, next: Next) -> Response {
    let route = route.as_ref().map_or("none", MatchedPath::as_str);
    let (span, began) = (tracing::error_span!("request", method = request.method().as_str(), route), Instant::now());
    let response = next.run(request).instrument(span.clone()).await;
    let (status, ms) = (response.status().as_u16(), began.elapsed().as_micros() as f64 / 1000.0);
    span.in_scope(|| match status {
        500.. => tracing::error!(status, ms, "failed"),
        _ => tracing::info!(status, ms, "answered"),
    });
    response
}
