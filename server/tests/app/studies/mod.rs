mod conditions;
mod designing;
mod durability;
mod ethics;
mod hits;
mod options;
mod recruiting;
mod results;
mod simulation;
pub mod worker;

use crate::test_app::TestApp;
use std::collections::HashMap;

const REFERENCE: &str = "WEBVTT\n\n00:00.000 --> 00:05.000\nwe kept bees behind the chapel\n\n\
                         01:00.000 --> 01:05.000\nthe ferry was called Marigold\n";
const MACHINE: &str = "WEBVTT\n\n00:00.000 --> 00:05.000\nwe kept peas behind the chapel and then for a good many years after that there was not very much that anyone could do about it at all\n\n\
                       01:00.000 --> 01:05.000\nthe fairy was cold marry gold\n";

/// A private collection `c` of two recordings, with the layers `goldlayer` and `machinelayer`.
pub async fn collection() -> TestApp {
    let app = TestApp::empty().await;
    let audio = include_bytes!("../../../../assets/demo/media/ada-quill.mp3");
    for (id, reference, machine) in [
        ("one", REFERENCE, MACHINE),
        (
            "two",
            "WEBVTT\n\n00:00.000 --> 00:05.000\nthe mill by the chapel\n",
            "WEBVTT\n\n00:00.000 --> 00:05.000\nthe meal by the chapel\n",
        ),
    ] {
        app.write(&format!("gold/{id}.vtt"), reference);
        app.write(&format!("gold/{id}.mp3"), audio);
        app.write(&format!("machine/{id}.vtt"), machine);
    }
    app.write("sheet.csv", "id,Title,Place\none,First,Upstream\ntwo,Second,Downstream\n");
    app.run(&[
        "import",
        "gold",
        "--collection",
        "c",
        "--layer",
        "goldlayer",
        "--kind",
        "human",
        "--metadata",
        "sheet.csv",
    ]);
    app.run(&["import", "machine", "--collection", "c", "--layer", "machinelayer", "--kind", "machine"]);
    app.run(&["access", "--collection", "c", "--all", "--clear", "--worker-fields", "Place"]);
    app
}

pub const CONDITIONS: &str = "conditions = [{ name = 'goldcondition', layer = 'goldlayer' }]";

/// Study `s`. Every question has the answer Marigold, at 1:00 of `one`.
pub fn design(settings: &str, questions: usize) -> String {
    let conditions = if settings.contains("conditions") { "" } else { CONDITIONS };
    let sound = if settings.contains("sound_check") { "" } else { "sound_check = false" };
    let mut toml =
        format!("id = 's'\ntitle = 'S'\ncollection = 'c'\nconsent = 'Agree?'\n{conditions}\n{sound}\n{settings}\n");
    for i in 0..questions {
        toml += &format!(
            "[[questions]]\nid = 'q{i}'\ntext = 'The ferry, no. {i}?'\n\
             answers = [{{ accept = ['Marigold', 'keyalias'], recording = 'one', start = 60, end = 65 }}]\n"
        );
    }
    toml
}

pub async fn study(settings: &str, questions: usize) -> TestApp {
    let app = collection().await;
    app.write("study.toml", design(settings, questions));
    app.run(&["study", "open", "study.toml"]);
    app
}

pub type Row = HashMap<String, String>;

/// One file of a fresh export of study `s`.
pub fn exported(app: &TestApp, file: &str, options: &[&str]) -> Vec<Row> {
    app.run(&[&["study", "export", "s", "--out", "out"], options].concat());
    csv::Reader::from_path(app.path("out").join(file)).unwrap().deserialize().map(Result::unwrap).collect()
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| &*row[name]).collect()
}

/// The path that `study open` gives pilots, with `more` parameters.
pub async fn pilot_link(app: &TestApp, more: &str) -> String {
    let study = app.service.study(&service::Viewer::command_line(), &"s".parse().unwrap()).await.unwrap();
    study.entrance(service::assignments::Kind::Pilot) + more
}
