//! A language model, and what is done with one that is read: scoring, mixing and writing.
#![no_main]

use ngram::Model;

fn sentences() -> Vec<ngram::Sentence> {
    ["the old mill", "the mill race"].map(text::words).into()
}

libfuzzer_sys::fuzz_target!(init: fuzz::seed("arpa", [&*Model::estimate(3, &sentences(), &[]).to_arpa()]), |input: &[u8]| {
    let Some(Ok(model)) = fuzz::files(input).map(|[text]| Model::from_arpa(text)) else { return };
    let own = Model::estimate(3, &sentences(), &[]);
    let mixed = own.mix(&model, own.best_share(&model, &sentences()));
    assert!(!mixed.perplexity(&sentences()).unwrap().value.is_nan());
    mixed.to_arpa();
});
