use crate::{segment, span};
use model::{Segment, Transcript};
use selection::{Counts, Pool, Selector, Strategy, Transcriber};

/// One word to each utterance of a second.
fn pool(words: &[(&str, f32)]) -> Pool {
    let segments = (0..).step_by(2000).zip(words).map(|(start, word)| segment(span(start, start + 1000), &[*word]));
    let mut pool = Pool::default();
    pool.add(0, &Transcript::new(segments.collect()));
    pool
}

fn order(pool: &Pool, strategy: Strategy, shuffle: u64) -> Vec<usize> {
    Selector::new(pool, &Counts::default(), strategy, shuffle).map(|pick| pick.utterance).collect()
}

#[test]
fn the_baselines_take_the_least_sure_but_the_noisiest_or_any_at_random() {
    let pool = pool(&[("a", 0.9), ("b", 0.1), ("c", 0.5), ("d", 0.2), ("e", 0.7)]);
    assert_eq!(order(&pool, Strategy::Confidence, 0), [2, 4, 0]);
    let [mut first, again, other] = [1, 1, 2].map(|shuffle| order(&pool, Strategy::Random, shuffle));
    assert!(first == again && first != other);
    first.sort_unstable();
    assert_eq!(first, [0, 1, 2, 3, 4]);
}

#[test]
fn a_rescaled_prior_favours_the_commoner_rare_word() {
    let pool =
        pool(&[[("weir", 0.75), ("mill", 1.0), ("mill", 1.0), ("mill", 1.0)].as_slice(), &[("the", 1.0); 50]].concat());
    let seed: Counts = ["the"; 5].map(String::from).into_iter().collect();
    let first = |strategy| Selector::new(&pool, &seed, strategy, 0).next().unwrap().utterance;
    assert_eq!([first(Strategy::DeltaAuc), first(Strategy::DeltaAucRescaled)], [0, 1]);
}

#[test]
fn reasons_name_the_rare_words_and_add_up_to_the_score() {
    let mut pool = Pool::default();
    pool.add(0, &Transcript::new(vec![segment(span(0, 2000), &[("The", 1.0), ("mill", 0.7), ("weir.", 0.7)])]));
    let seed: Counts = text::words("the the the the the mill").into_iter().collect();
    let mut selector = Selector::new(&pool, &seed, Strategy::DeltaAuc, 0);
    let (pick, reasons) = (selector.next().unwrap(), selector.reasons(0));
    let told: Vec<String> = reasons.iter().map(ToString::to_string).collect();
    assert_eq!(told, ["weir (70% sure, never transcribed)", "mill (70% sure, transcribed once)"]);
    assert!((reasons[0].score + reasons[1].score - pick.score).abs() < 1e-12);
}

#[test]
fn neighbours_share_a_short_pause_and_each_word_is_heard_once() {
    let spans = [span(100, 1000), span(1200, 2000), span(5000, 6000)];
    let heard = Transcript::new(spans.map(|span| Segment::from_text("x", Some(span))).into());
    let clips: Vec<_> = selection::clips(&heard).into_iter().map(|(_, _, clip)| clip).collect();
    assert_eq!(clips, [span(0, 1100), span(1100, 2250), span(4750, 6250)]);
    let said = [("In", 900), ("[laughs]", 1000), ("1942,", 1050), ("lost", 3000)];
    let said = Transcript::new(said.map(|(word, at)| segment(span(at, at + 100), &[(word, 1.0)])).into());
    let hear = |clip| selection::spelled_out(Transcriber::new(&said).unwrap().hear(0, clip)).join(" ");
    assert_eq!(clips.into_iter().map(hear).collect::<Vec<_>>(), ["in", "nineteen forty two", ""]);
}
