//! Every reader of transcripts. The first byte chooses the file's extension.
#![no_main]

use fuzz::samples;
use std::path::Path;

const NAMES: [&str; 10] = ["a.txt", "a.docx", "a.vtt", "a.srt", "a.json", "a.xml", "a.csv", "a.ctm", "a.stm", "a.rttm"];

fn seed() {
    let ohms = samples::ohms(
        "<title>T</title><date value=\"6/8/1976\"/><sync>1:|1(2)|2(1)</sync><subject>a;b</subject>\
         <index><point><time>5</time><title>Mill</title><synopsis>x</synopsis></point></index>\
         <transcript>Q: one é\ntwo[[footnote]]1[[/footnote]]</transcript>",
    );
    let tapes = "Date: 1975\nTape 1\nQ 10:00\none #00:20:01-3#\nA 0:05\ntwo (5:00) é\nUnknown Speaker 6:00 x";
    let karaoke =
        "WEBVTT\n\nNOTE x\n\nid\n00:01.000 --> 00:03.000 align:left\n<v.a Q>one <00:02.000><c>two</c> &amp;\n";
    let ours = r#"{"segments":[{"start":1,"end":2,"text":"a b","channel":1}],"alternatives":[{"text":"c","start":1,"end":2,"posterior":0.5}]}"#;
    let texts = samples::texts().into_iter().map(|(_, text)| text);
    let more = [samples::CTM, samples::AWS, &ohms, tapes, karaoke, ours, "start\tend\ttext\n5\t900\tone\n"];
    let word = "\x01<w:document><w:body><w:p><w:r><w:t>[00:01] Q: one</w:t><w:br/><w:tab/></w:r></w:p><w:tbl><w:tr>\
                <w:tc><w:p><w:r><w:t>0:04</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>two</w:t></w:r></w:p></w:tc></w:tr></w:tbl></w:body></w:document>";
    fuzz::seed("transcripts", texts.chain(more.map(Into::into)).map(|text| format!("\0{text}")).chain([word.into()]));
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let name = NAMES[usize::from(choice) % NAMES.len()];
    // The fuzzer could not get past a zip's checksums.
    let bytes = if name == "a.docx" { samples::zip(&[("word/document.xml", bytes)]) } else { bytes.into() };
    if let Ok(document) = formats::read_bytes(Path::new(name), &bytes, &Default::default()) {
        document.records.into_iter().for_each(|record| fuzz::use_transcript(&record.into_transcript()));
    }
});
