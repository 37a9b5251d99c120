//! Nothing that was acknowledged is lost, whatever happens to the machine.

mod backups;
mod damage;
#[cfg(target_os = "linux")]
mod disks;
mod formats;
mod kills;
mod proxy;
mod serving;

use crate::{studies::exported, test_app::TestApp};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// The ids of study `s`'s events of the kind `paste`, in a data folder.
fn pastes(app: &TestApp, data: &str) -> BTreeSet<String> {
    let events = exported(app, "events.csv", &["--data", data]).into_iter();
    events.filter(|event| event["kind"] == "paste").map(|event| event["event"].clone()).collect()
}

/// Every file under a folder, by its path within it. The folder's database must not be open in this process.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file());
    entries.map(|it| (it.path().strip_prefix(folder).unwrap().into(), fs::read(it.path()).unwrap())).collect()
}

fn copy(from: &Path, to: &Path) {
    for (name, bytes) in files(from) {
        fs::create_dir_all(to.join(&name).parent().unwrap()).unwrap();
        fs::write(to.join(name), bytes).unwrap();
    }
}

fn first_file(folder: &Path) -> PathBuf {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).min().unwrap()
}

fn flip_a_byte(file: &Path) {
    let mut bytes = fs::read(file).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(file, bytes).unwrap();
}

/// Makes `name` a data folder like `data`, which this process does not have open.
fn clone_data(app: &TestApp, name: &str) {
    let backup = format!("{name}.backup");
    app.run(&["backup", &backup]);
    app.run(&["restore", &backup, "--data", name]);
}

/// Runs statements on a data folder, and leaves it with no log.
pub async fn tamper(app: &TestApp, data: &str, statements: &'static str) {
    use sqlx::Connection;
    let address = format!("sqlite:{}", app.path(data).join("earwitness.sqlite").display());
    let mut database = sqlx::SqliteConnection::connect(&address).await.unwrap();
    sqlx::query(statements).execute(&mut database).await.unwrap();
    database.close().await.unwrap();
}

/// Transcripts in the folder `many`, each of which says "lantern" 50 times.
fn write_transcripts(app: &TestApp, count: usize) {
    for file in 0..count {
        let lines = (0..50).map(|line| format!("[00:{line:02}:00] A: the lantern hung in shed{file} by door{line}\n"));
        app.write(&format!("many/{file}.txt"), lines.collect::<String>());
    }
}

fn lanterns(app: &TestApp, data: &str) -> u64 {
    app.run_json(&["search", "lantern", "--data", data])["total_hits"].as_u64().unwrap()
}
