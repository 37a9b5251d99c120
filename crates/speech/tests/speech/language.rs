//! Decoding with a language model.

use crate::script::{one_window, text, words};
use model::Transcript;
use ngram::{END, Model, UNKNOWN};
use speech::{Balance, Language, Posteriors, Search};
use std::collections::BTreeMap;

fn language(text: &str, listed: &[&str]) -> Language {
    let sentences: Vec<_> = text.lines().map(text::words).collect();
    Language::new(Model::estimate(3, &sentences, &listed.iter().map(|&word| word.into()).collect::<Vec<_>>()))
}

fn expected_counts(transcript: &Transcript) -> BTreeMap<String, f32> {
    let mut counts = BTreeMap::new();
    for it in transcript.alternatives.iter().filter(|it| !it.text.contains(' ')) {
        *counts.entry(it.text.clone()).or_default() += it.posterior.get();
    }
    counts
}

/// Each word's expected count, by scoring every path through the frames.
fn every_path(posteriors: &Posteriors, model: &Model, balance: Balance) -> BTreeMap<String, f32> {
    let (mut counts, mut total) = (BTreeMap::<String, f32>::new(), 0.0);
    for (tokens, acoustic) in crate::script::every_spelling(&posteriors.windows[0].1) {
        let spelled: String = tokens.iter().map(|&token| &*posteriors.pieces[usize::from(token)]).collect();
        let said: Vec<&str> = spelled.split('▁').filter(|word| !word.is_empty()).collect();
        let (mut history, mut score) = (model.start(), 0.0);
        for (word, letters) in said.iter().map(|word| (model.word(word), word.len() as f32)).chain([(END, 0.0)]) {
            let probability;
            (probability, history) = model.advance(history, word);
            score += balance.weight * probability * std::f32::consts::LN_10;
            score -= f32::from(word != END) * balance.insertion_penalty;
            score -= f32::from(word == UNKNOWN) * balance.spelling_penalty * letters;
        }
        total += acoustic * score.exp();
        said.iter().for_each(|&word| *counts.entry(word.into()).or_default() += acoustic * score.exp());
    }
    counts.into_iter().map(|(word, sum)| (word, sum / total)).collect()
}

#[test]
fn posteriors_are_those_of_every_path() {
    let language = language("the mill race\nthe mill\na mile\nthe the", &["rice"]);
    for frames in [
        "_the:0.6|_a:0.4 .:0.7|_the:0.3 _mil:0.5|_mi:0.3|_mill:0.2 l:0.5|e:0.3|.:0.2 .:0.6|l:0.4 _r:0.8|.:0.2 ace:0.5|ice:0.5",
        "_the:0.7|.:0.3 _the:0.5|.:0.5 _the:0.6|_a:0.4 _the:0.5|_mill:0.5",
        "ill:0.5|_mill:0.5 .:0.9|s:0.1 _:0.5|_a:0.5 a:0.5|.:0.5",
    ] {
        for (weight, insertion_penalty, spelling_penalty) in [(0.0, 0.0, 0.0), (0.6, -1.0, 0.3)] {
            let (posteriors, balance) =
                (one_window(frames), Balance { weight, insertion_penalty, spelling_penalty, posterior_scale: 1.0 });
            let found = expected_counts(&posteriors.decode_with(&language, balance));
            for (word, count) in every_path(&posteriors, language.model(), balance) {
                // Alternatives under the floor are not kept.
                assert!((found.get(&word).unwrap_or(&0.0) - count).abs() < 0.025, "{word}: {found:?}, not {count}");
            }
        }
    }
}

#[test]
fn context_and_a_word_list_overrule_a_doubt_but_not_a_certainty() {
    let language = language("the mill race\nthe mill race\nboiled rice\nboiled rice", &["quill"]);
    let decode = |frames| text(&one_window(frames).decode_with(&language, Balance::default()));
    assert_eq!(decode("_the _mill _rice:0.6|_race:0.4"), "the mill race");
    assert_eq!(decode("_boiled _race:0.6|_rice:0.4"), "boiled rice");
    assert_eq!(decode("_qu il:0.7|ill:0.3"), "quill");
    assert_eq!(decode("_the _mill _zy x"), "the mill zyx");
}

#[test]
fn a_sentence_may_end_in_a_pause() {
    let language = language(&"we stopped\nthen we went on than planned\nfaster than light\n".repeat(3), &[]);
    let share = |pause: usize| {
        let frames = format!("_we _stopped {}_than:0.5|_then:0.5", ". ".repeat(pause));
        expected_counts(&one_window(&frames).decode_with(&language, Balance::default()))["then"]
    };
    assert!(share(1) < 0.5 && share(12) > 0.5, "{} {}", share(1), share(12));
}

#[test]
fn words_keep_their_times_and_silence_gives_none() {
    let (language, posteriors) = (language("the mill", &[]), one_window(". . . _the . . . . . . . _mi . ll . . . . ."));
    let spans = |transcript: &Transcript| words(transcript).iter().map(|word| word.span).collect::<Vec<_>>();
    assert_eq!(
        spans(&posteriors.decode_with(&language, Balance::default())),
        spans(&posteriors.decode(&Search::default()))
    );
    for silence in ["", ". . ."] {
        assert_eq!(one_window(silence).decode_with(&language, Balance::default()), Transcript::default());
    }
}
