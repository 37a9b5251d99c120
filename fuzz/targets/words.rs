//! sclite's formats, scored under each of its switches, and the tokeniser.
#![no_main]

use scoring::wer::{self, Lexicon, Side, Switches};

const SEEDS: [&str; 2] = [
    "0\x0cthe { old / @ / very old } (uh) mi- mill in 1942 (a_1)\n\x0cthe mill nineteen forty two $3.50 1st (a_1)\n",
    "7\x0c;; x\na 1 Q 0 5 <o> the { old / @ } (uh) mill\na 1 Q 5 6 ignore_time_segment_in_scoring\n\x0ca 1 1 0.5 the 0.9\na 1 * * <ALT_BEGIN>\n\
     a 1 2 0.5 mill\na 1 * * <ALT>\na 1 2 0.5 hill\na 1 * * <ALT_END>\n",
];

libfuzzer_sys::fuzz_target!(init: fuzz::seed("words", SEEDS), |input: &[u8]| {
    let Some([switches, reference, hypothesis]) = fuzz::files(input) else { return };
    let [optional_words, fragments, normalise, case_sensitive] =
        [1, 2, 4, 8].map(|bit| switches.bytes().next().unwrap_or(0) & bit > 0);
    let mut lexicon = Lexicon::new(Switches { optional_words, fragments, case_sensitive, normalise });
    let mut side = |text| match Side::looks_like_trn(text) {
        true => Side::trn(text, &mut lexicon),
        false => Side::ctm(text, &mut lexicon).or_else(|_| Side::stm(text, &mut lexicon)),
    };
    if let (Ok(reference), Ok(hypothesis)) = (side(reference), side(hypothesis))
        && let Ok(report) = wer::score(&reference, &hypothesis, &mut lexicon)
    {
        let tally = report.total();
        assert_eq!(tally.words, tally.correct + tally.substitutions + tally.deletions);
    }
    let words = text::words(hypothesis);
    (0..words.len()).for_each(|from| drop(text::numbers::read(&words[from..])));
});
