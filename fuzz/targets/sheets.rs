//! A metadata sheet, and matching its rows to the files beside it.
#![no_main]

use formats::plan::{Known, Plan, PlanOptions};
use std::{fs, sync::LazyLock};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.vtt", "b_1.vtt", "b_2.vtt"] {
        fs::write(folder.path().join(name), fuzz::samples::VTT).unwrap();
    }
    folder
});

const SEEDS: [&str; 3] = [
    "id,file,date,personid,offset,Subject 1,Subject 2\np,,,,,,\nb,b_1.vtt;b_2.vtt,6/8/1976,p,0;1:00,é,\"c;d\"\n",
    "Title;Identifier;Birth date;Duration;Media URL\nOne;a;March 3, 1921;1:02:03;https://example.org/a.mp3\n",
    "objectid\tparentid\tfilename\tdate\na\t\t\tca. 1970s\nb_1\ta\tb_1.vtt\t1976-06-08\n",
];

libfuzzer_sys::fuzz_target!(init: fuzz::seed("sheets", SEEDS), |input: &[u8]| {
    let (sheet, options) = (FOLDER.path().join("sheet.csv"), PlanOptions::default());
    fs::write(&sheet, input).unwrap();
    let plan = Plan::new(&[FOLDER.path().into()], Some(&sheet), &FOLDER.path().join("data"), &Known::default(), &options);
    plan.bundles.into_iter().for_each(|mut bundle| drop(bundle.load(&options)));
    if let Ok(table) = formats::table::Table::read(&sheet, &options.read, &[]) {
        table.rows().for_each(|row| row.cells().for_each(|cell| _ = formats::table::time(cell)));
    }
});
