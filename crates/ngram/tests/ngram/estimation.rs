use crate::sentences;
use ngram::{END, Model, Sentence, UNKNOWN};
use proptest::prelude::*;

fn text(letters: &'static str) -> impl Strategy<Value = Vec<Sentence>> {
    prop::collection::vec(prop::collection::vec(letters, 0..7), 1..40)
}

/// The probability of anything at all after each beginning of a sentence.
fn totals(model: &Model, sentence: &Sentence) -> Vec<f64> {
    let mut history = model.start();
    let total = |word: &String| {
        let all = model.vocabulary().map(|(word, _)| word).chain([UNKNOWN, END]);
        let sum = all.map(|word| 10_f64.powf(model.advance(history, word).0.into())).sum();
        history = model.advance(history, model.word(word)).1;
        sum
    };
    sentence.iter().map(total).collect()
}

proptest! {
    #[test]
    fn probabilities_sum_to_one(
        (own, other, probes) in (text("[a-e]"), text("[c-h]"), text("[a-j]")),
        (order, other_order, share) in (1..=5_usize, 1..=5_usize, 0.01..0.99),
    ) {
        let model = Model::estimate(order, &own, &["listed".into(), "a".into()]);
        let mixed = model.mix(&Model::estimate(other_order, &other, &[]), share);
        let read = Model::from_arpa(&mixed.to_arpa()).unwrap();
        prop_assert_eq!(read.perplexity(&probes), mixed.perplexity(&probes));
        for total in probes.iter().chain(&own).flat_map(|it| [totals(&model, it), totals(&mixed, it)].concat()) {
            prop_assert!((total - 1.0).abs() < 1e-4, "{total}");
        }
    }
}

#[test]
fn a_word_is_likely_in_new_places_by_how_many_it_has_been_in() {
    let model = Model::estimate(3, &sentences(&("san francisco\n".repeat(9) + "a mill\nthe mill\nold mill")), &[]);
    let alone = |word| model.advance(Default::default(), model.word(word)).0;
    assert!(alone("mill") > alone("francisco"));
}

#[test]
fn a_listed_word_is_known_and_as_likely_as_an_unknown_one() {
    let model = Model::estimate(4, &sentences("the old mill"), &["weir".into()]);
    assert_ne!(model.word("weir"), UNKNOWN);
    assert_eq!(model.advance(model.start(), model.word("weir")).0, model.advance(model.start(), UNKNOWN).0);
}

#[test]
fn the_best_share_is_better_than_its_neighbours() {
    let [own, other] = ["the mill race\nthe old mill", "the share price\nthe price rose"]
        .map(|text| Model::estimate(1, &sentences(text), &[]));
    let dev = sentences("the mill\nthe old race\nthe price");
    let (share, perplexity) =
        (own.best_share(&other, &dev), |share| own.mix(&other, share).perplexity(&dev).unwrap().value);
    assert!(share > 0.5 && perplexity(share) < perplexity(share - 0.02).min(perplexity(share + 0.02)));
}
