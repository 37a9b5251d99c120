//! Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), with no pruning.

use crate::{
    END, Gram, MAX_ORDER, Model, Sentence, Word,
    model::{Entry, NEVER, START, linear, logarithm},
};

/// For counts of 1, 2 and more, where there is too little text to estimate them.
const FALLBACK_DISCOUNTS: [f64; 3] = [0.5, 1.0, 1.5];

impl Model {
    /// The `listed` words join the vocabulary. One that the text lacks is as likely as `<unk>`.
    ///
    /// # Panics
    /// Unless `order` is from 1 to [`MAX_ORDER`].
    pub fn estimate<'a>(order: usize, sentences: impl IntoIterator<Item = &'a Sentence>, listed: &[String]) -> Self {
        assert!((1..=MAX_ORDER).contains(&order));
        let mut model = Self::empty(order);
        let mut seen = vec![Vec::new(); order + 1];
        for sentence in sentences {
            let mut gram = Gram::EMPTY.then(START);
            for word in sentence.iter().map(|word| model.add_word(word)).chain([END]) {
                gram = gram.tail(order - 1).then(word);
                seen[gram.len()].push(gram);
            }
        }
        listed.iter().for_each(|word| _ = model.add_word(word));

        // Below the top order a count is of the distinct words before, except after <s>, where there are none.
        let mut counted: Vec<Vec<(Gram, usize)>> = Vec::new();
        for mut grams in seen.into_iter().skip(1).rev() {
            grams.extend(counted.last().into_iter().flatten().map(|(longer, _)| longer.shortened()));
            grams.sort_unstable();
            counted.push(grams.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect());
        }
        model.grams.reserve(model.words.len() + counted.iter().map(Vec::len).sum::<usize>());
        model.spread(1.0);
        for counts in counted.iter().rev() {
            let discounts = discounts(counts);
            counts.chunk_by(|a, b| a.0.context() == b.0.context()).for_each(|it| model.add_context(it, discounts));
        }
        model
    }

    /// Gives every word that can be predicted an equal share of `mass`.
    fn spread(&mut self, mass: f64) {
        let share = logarithm(mass / (self.words.len() - 1) as f64);
        for word in 0..self.words.len() as Word {
            let probability = if word == START { NEVER } else { share };
            self.grams.insert(Gram::EMPTY.then(word), Entry { probability, backoff: 0.0 });
        }
    }

    /// Adds the n-grams that share one context. The order below is done.
    fn add_context(&mut self, counts: &[(Gram, usize)], discounts: [f64; 3]) {
        let discount = |count: usize| discounts[count.min(3) - 1];
        let total = counts.iter().map(|&(_, count)| count as f64).sum::<f64>();
        let spare = counts.iter().map(|&(_, count)| discount(count)).sum::<f64>() / total;
        let context = counts[0].0.context();
        match self.grams.get_mut(&context) {
            Some(entry) => entry.backoff = logarithm(spare),
            None => self.spread(spare),
        }
        for &(gram, count) in counts {
            let lower = match context {
                Gram::EMPTY => linear(self.grams[&gram].probability),
                _ => spare * linear(self.grams[&gram.shortened()].probability),
            };
            let probability = logarithm((count as f64 - discount(count)) / total + lower);
            self.grams.insert(gram, Entry { probability, backoff: 0.0 });
        }
    }
}

/// Chen and Goodman's equation 26.
fn discounts(counts: &[(Gram, usize)]) -> [f64; 3] {
    let with = [1, 2, 3, 4].map(|count| counts.iter().filter(|it| it.1 == count).count() as f64);
    let scale = with[0] / (with[0] + 2.0 * with[1]);
    let found = [1, 2, 3].map(|count| count as f64 - (count + 1) as f64 * scale * with[count] / with[count - 1]);
    if found.iter().all(|&discount| discount > 0.0) { found } else { FALLBACK_DISCOUNTS }
}
