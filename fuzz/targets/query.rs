//! The query language, run on a small index, and the filters beside it.
#![no_main]

use index::{IndexFile, Member, Query, View, Window, Writer};
use model::search::{Aids, Filter};
use std::sync::{Arc, LazyLock};
use tempfile::NamedTempFile;

static INDEX: LazyLock<(View, NamedTempFile)> = LazyLock::new(|| {
    let texts = [fuzz::samples::VTT, fuzz::samples::AWS, "A: In 1942 we paid twenty-one dollars for the mills."];
    let folder = tempfile::tempdir().unwrap();
    let (path, kept) = (folder.path().join("index"), NamedTempFile::new().unwrap());
    let mut writer = Writer::create(&path).unwrap();
    for text in texts {
        let document = formats::read_bytes("a.txt".as_ref(), text.as_bytes(), &Default::default()).unwrap();
        writer.add(&document.records[0].clone().into_transcript()).unwrap();
    }
    writer.finish().unwrap();
    std::fs::copy(path, &kept).unwrap();
    let file = Arc::new(IndexFile::open(kept.path()).unwrap());
    let member = |document| Some(Member { file: file.clone(), document, duration: None, seals: Vec::new() });
    (View::new((0..texts.len() as u32).map(member)).unwrap(), kept)
});

const SEEDS: [&str; 5] = [
    "\"the mill\" OR caf* -hill",
    "mill NEAR/20 think speaker:A",
    "~mil “nineteen forty two” 21",
    "-speaker:\"Q\" (a AND b)",
    "Year=1900..1920",
];

libfuzzer_sys::fuzz_target!(init: fuzz::seed("query", SEEDS), |typed: &str| {
    let (view, _) = &*INDEX;
    let _ = (typed.parse::<Filter>(), typed.parse::<scoring::grouping::Grouping>(), view.complete(typed, 8));
    let Ok(query) = Query::parse(typed) else { return };
    if let Ok(ranking) = view.search(&query, Aids::ALL.into(), None, Window { offset: 0, limit: 9, hits_each: 9 }) {
        let mut hits = ranking.recordings.iter().flat_map(|ranked| &ranked.hits);
        assert!(hits.all(|hit| hit.context.get(hit.mark.clone()).is_some()));
    }
});
