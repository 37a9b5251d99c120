//! The executable's two interfaces: the command line and HTTP.

pub mod cli;
pub mod demo;
pub mod http;
mod jobs;
mod log;
mod recognition;
pub mod simulate;
