//! The application through its real router, its real executable and a real SQLite file.

mod access;
mod accounts;
mod browsing;
mod evaluation;
mod importing;
mod lattice_walk;
mod lattices;
mod manual;
mod reading_room;
mod safety;
mod searching;
mod server;
mod studies;
mod test_app;
mod training;
mod transcribing;
mod uploads;

/// Whether `scripts/regenerate` wants the files that are made from the code to be written again.
fn regenerating() -> bool {
    std::env::var_os("EARWITNESS_REGENERATE").is_some()
}
