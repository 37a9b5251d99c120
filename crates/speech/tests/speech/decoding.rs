//! From posteriors to words, alternatives and names.

use crate::script::{every_spelling, one_window, posteriors, text, words};
use model::{Metadata, Millis, Transcript};
use speech::{Names, Posteriors, Search};
use std::collections::BTreeMap;

fn expecting(list: &str) -> Search {
    let mut search = Search::default();
    search.names.add_list(list);
    search
}

fn counts(transcript: &Transcript) -> BTreeMap<String, f32> {
    let mut counts = BTreeMap::new();
    transcript.alternatives.iter().for_each(|it| *counts.entry(it.text.clone()).or_default() += it.posterior.get());
    counts
}

/// The expected count of every n-gram, by trying every path through the frames.
fn every_path(posteriors: &Posteriors) -> BTreeMap<String, f32> {
    let frames = &posteriors.windows[0].1;
    let mut counts = BTreeMap::new();
    for (path, probability) in every_spelling(frames) {
        let text: String =
            path.iter().filter_map(|&token| posteriors.pieces.get(usize::from(token)).cloned()).collect();
        let words: Vec<_> = text.split('▁').skip(1).collect();
        (1..=3)
            .flat_map(|n| words.windows(n))
            .for_each(|gram| *counts.entry(gram.join(" ")).or_default() += probability);
    }
    counts
}

#[test]
fn posteriors_are_those_of_every_path() {
    // Substitutions, two spellings of one word, an ending, a word that may be two, and one that may be absent.
    let frames = one_window(
        ". _the:0.7|_a:0.3 . . _mill:0.5|_mi:0.3|_hill:0.2 .:0.6|ll:0.4 . _race:0.8|race:0.2 . .:0.75|s:0.25 . \
         _ran . . .:0.9|_so:0.1 . _dry _dry:0.5|.:0.5 .",
    );
    let heard = frames.decode(&Search { floor: 0.0001, ..Search::default() });
    let (ours, expected) = (counts(&heard), every_path(&frames));
    assert!(expected.len() > 80);
    for gram in ours.keys().chain(expected.keys()) {
        let [ours, expected] = [&ours, &expected].map(|counts| counts.get(gram).copied().unwrap_or(0.0));
        assert!((ours - expected).abs() < 0.002, "{gram}: {ours} for {expected}");
    }
    assert_eq!(text(&heard), "the mill race ran dry");
    assert!((words(&heard)[0].confidence.unwrap().get() - 0.7).abs() < 1e-4);
}

#[test]
fn a_word_said_twice_is_two_words() {
    let heard = one_window(". _no . _no _no . _never").decode(&Search::default());
    assert_eq!(text(&heard), "no no never");
    assert_eq!(heard.alternatives.iter().filter(|it| it.text == "no").count(), 2);
}

#[test]
fn segments_end_at_pauses_and_times_are_the_recordings() {
    let frames = format!(". _one . _two {} _three .", ". ".repeat(20));
    let heard = posteriors(&[(60_000, [60_000, 90_000], &frames)]).decode(&Search::default());
    assert_eq!(heard.segments.iter().map(|it| it.text()).collect::<Vec<_>>(), ["one two", "three"]);
    assert!(words(&heard)[2].span.unwrap().start.0.abs_diff(60_000 + 24 * 80) < 100);
}

#[test]
fn a_word_on_a_cut_is_neither_lost_nor_doubled() {
    // The windows place "cut" on either side of 1,600 ms, and each mishears the word at its own edge.
    for (early, late) in [(". _cut . .", ". . _cut ."), (". . _cut .", ". _cut . .")] {
        let first = format!("{} _a . . . _word . . . _on . . . {early} _here . . _ba", ". ".repeat(7));
        let second = format!("_erd . . _on . . . {late} _here . . _and . . _after");
        let heard = posteriors(&[(0, [0, 1600], &first), (960, [1600, 4000], &second)]).decode(&Search::default());
        assert_eq!(text(&heard), "a word on cut here and after");
        assert!(["on", "cut", "here", "on cut here"].iter().all(|gram| counts(&heard)[*gram] == 1.0));
    }
}

#[test]
fn a_name_wins_a_doubtful_word_but_not_a_sure_one() {
    let doubtful = one_window("_to . _beau:0.8|_bo:0.2 ville:0.8|vill:0.2 . _then");
    assert_eq!(text(&doubtful.decode(&Search::default())), "to beauville then");
    assert_eq!(text(&doubtful.decode(&expecting("Moscow, Bovill\nTroy"))), "to bovill then");
    assert_eq!(text(&doubtful.decode(&expecting("Bovillon"))), "to beauville then");
    assert_eq!(text(&one_window("_to . _try:0.999|_troy:0.001 .").decode(&expecting("Troy"))), "to try");
}

#[test]
fn a_name_is_spelled_as_listed() {
    let frames = one_window("_Mr . _Mu _nose:0.95|noz:0.05 , . _bend");
    assert_eq!(text(&frames.decode(&expecting("Muñoz\r\nSallow Bend"))), "Mr Muñoz, bend");
}

#[test]
fn names_come_from_the_fields_that_hold_them() {
    let mut metadata = Metadata::default();
    let fields = [("Narrator", "Quill, Ada B."), ("Place of birth", "near Sallow Bend"), ("Rights", "Public Domain")];
    fields.iter().for_each(|(field, value)| metadata.add(field, value));
    let mut names = Names::default();
    names.add_metadata(&metadata);
    assert_eq!(names.spellings().collect::<Vec<_>>(), ["Ada", "Bend", "Quill", "Sallow"]);
}

#[test]
fn stored_posteriors_come_back_unless_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let (path, frames) = (folder.path().join("a.posteriors"), one_window(". _one:0.6|_won:0.4 ."));
    frames.write(&path).unwrap();
    assert_eq!(Posteriors::read(&path).unwrap(), frames);
    assert_eq!(Posteriors::read(&path).unwrap().decode(&Search::default()).end(), Some(Millis(175)));
    let mut bytes = std::fs::read(&path).unwrap();
    *bytes.iter_mut().nth_back(5).unwrap() ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert!(Posteriors::read(&path).unwrap_err().to_string().contains("is damaged"));
}
