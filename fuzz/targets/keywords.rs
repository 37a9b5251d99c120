//! The four files of NIST's keyword scoring.
#![no_main]

use scoring::{
    kws,
    nist::{Ecf, KwList, KwsList, Rttm},
};

const SEED: &str = "<ecf><excerpt audio_filename=\"t/m.wav\" channel=\"1\" tbeg=\"0\" dur=\"99\" source_type=\"splitcts\"/></ecf>\x0c\
    SPEAKER m 1 0 50 <NA> <NA> ada <NA>\nLEXEME m 1 10 0.4 Saw lex ada <NA>\nLEXEME m 1 10.5 0.5 mill lex ada <NA>\nLEXEME m 1 20 1 saw fp b <NA>\n\x0c\
    <kwlist compareNormalize=\"lowercase\"><kw kwid=\"K\"><kwtext>saw mill</kwtext></kw></kwlist>\x0c\
    <kwslist><detected_kwlist kwid=\"K\"><kw file=\"m\" channel=\"1\" tbeg=\"10\" dur=\"1\" score=\"0.9\" decision=\"YES\"/>\
    <kw file=\"m\" channel=\"1\" tbeg=\"10.2\" dur=\"1\" score=\"0.1\" decision=\"NO\"/></detected_kwlist></kwslist>";

libfuzzer_sys::fuzz_target!(init: fuzz::seed("keywords", [SEED]), |input: &[u8]| {
    let Some([ecf, rttm, terms, hits]) = fuzz::files(input) else { return };
    if let (Ok(ecf), Ok(rttm), Ok(terms), Ok(hits)) = (Ecf::parse(ecf), Rttm::parse(rttm), KwList::parse(terms), KwsList::parse(hits))
        && let Ok(scored) = kws::score(&ecf, &rttm, &terms, &hits, Default::default())
    {
        let figures = scored.figures();
        assert!(figures.correct <= figures.targets && figures.atwv.is_none_or(|value| value <= 1.0), "{figures:?}");
        scored.by_speaker();
    }
});
