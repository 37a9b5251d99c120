//! The executable's two interfaces: the command line and HTTP.

mod adaptation;
pub mod cli;
mod clips;
pub mod demo;
mod heap;
pub mod http;
mod jobs;
mod log;
mod recognition;
pub mod simulate;
