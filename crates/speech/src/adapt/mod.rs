//! Acoustic adaptation: the CTC model's output layer, trained further on stored encoder states.
//!
//! On a few hours of speech this did better than a bottleneck adapter before a frozen output layer.

mod loss;
mod train;

use crate::{
    Error, Excerpt, Frames, Matrix, Posteriors, Result, States, checked,
    matrix::{add_scaled, vectorised, view},
    network::Linear,
};
use loss::Tokens;
use serde::{Deserialize, Serialize};

/// Ends in the format's version.
const SIGNATURE: &[u8] = b"earwitness output layer 1\n";
/// A token whose posterior is off by less adds nothing to the gradient. Nearly all are, on any one frame.
const NEGLIGIBLE: f32 = 1e-4;

/// The share of the loss that holds a layer to the one that it started as. Without
/// it, training crowds out the words that it has not seen, and search gets worse as word errors fall.
const LOYALTY: f32 = 0.3;

/// An utterance and what was said in it.
#[derive(Debug, Clone)]
pub struct Example {
    pub states: Excerpt,
    /// In lower case, with numbers spelled out.
    pub words: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutputLayer {
    pieces: Vec<String>,
    /// The fingerprint of the published layer that it started from, which stands for the encoder.
    origin: u32,
    /// A row of weights for each token, the blank last, and then a bias for each.
    pub parameters: Vec<f32>,
}

/// How well a layer accounts for some examples. The sums are in nats, over those that can be aligned.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Loss {
    pub ctc: f64,
    /// The Kullback-Leibler divergence of its posteriors from those of the layer that it started as.
    pub drift: f64,
    /// Those that cannot: the model's tokens do not spell the text, or it is too long for the audio.
    pub unaligned: usize,
}

impl Loss {
    /// What training lowers.
    pub fn total(self) -> f64 {
        f64::from(1.0 - LOYALTY) * self.ctc + f64::from(LOYALTY) * self.drift
    }
}

impl OutputLayer {
    /// Reads a layer's weights by applying it to unit vectors, whatever form it keeps them in.
    pub(crate) fn of(published: &Linear, width: usize, pieces: &[String]) -> Self {
        let units = (0..(width + 1) * width).map(|at| f32::from(at / width == at % width));
        let outputs = published.of(&Matrix::new(width, units.collect()));
        let bias = outputs.row(width);
        let weights = (0..bias.len() * width).map(|at| outputs.row(at % width)[at / width] - bias[at / width]);
        let parameters: Vec<f32> = weights.chain(bias.iter().copied()).collect();
        Self { pieces: pieces.to_vec(), origin: crc32fast::hash(bytemuck::cast_slice(&parameters)), parameters }
    }

    /// Tells layers apart.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(bytemuck::cast_slice(&self.parameters))
    }

    /// The same for all layers that read one encoder's states.
    pub fn origin(&self) -> u32 {
        self.origin
    }

    fn tokens(&self) -> usize {
        self.pieces.len() + 1
    }

    fn width(&self) -> usize {
        self.parameters.len() / self.tokens() - 1
    }

    fn logits(&self, states: &Matrix) -> Matrix {
        let (weights, bias) = self.parameters.split_at(self.tokens() * self.width());
        let mut logits = Matrix::new(self.tokens(), Vec::new());
        if states.row_count() > 0 {
            logits.set_product(states.view(), view(weights, [self.width(), self.tokens()], [1, self.width()]));
            logits.rows_mut().for_each(|row| add_scaled(row, bias, 1.0));
        }
        logits
    }

    pub fn posteriors(&self, states: &States) -> Posteriors {
        let windows = states.windows().map(|(place, states)| (place, Frames::from_logits(self.logits(&states))));
        Posteriors::of(self.pieces.clone(), windows.collect())
    }

    /// The loss of a layer that started as `first`, and its gradient with respect to [`Self::parameters`].
    pub fn gradient(&self, examples: &[&Example], first: &Self) -> (Loss, Vec<f32>) {
        let (tokens, width) = (self.tokens(), self.width());
        let states = Excerpt::stack(width, examples.iter().map(|example| &example.states));
        let [mut errors, mut drifts] = [self, first].map(|layer| loss::softmax(layer.logits(&states)));
        let (speller, mut from, mut loss) = (Tokens::new(&self.pieces), 0, Loss::default());
        for Example { states, words } in examples {
            let own = from..from + states.frame_count() * tokens;
            let (errors, drifts) = (&mut errors.values_mut()[own.clone()], &mut drifts.values_mut()[own.clone()]);
            let drift = loss::divergence(errors, drifts);
            match speller.target(words).loss(errors, tokens) {
                Some(ctc) => {
                    (loss.ctc, loss.drift) = (loss.ctc + ctc, loss.drift + drift);
                    errors.iter_mut().zip(drifts).for_each(|(error, drift)| *error += LOYALTY * (*drift - *error));
                }
                None => {
                    loss.unaligned += 1;
                    errors.fill(0.0);
                }
            }
            from = own.end;
        }
        let mut gradient = vec![0.0; self.parameters.len()];
        let (weights, bias) = gradient.split_at_mut(tokens * width);
        vectorised(
            #[inline(always)]
            || {
                for (errors, state) in errors.rows().zip(states.rows()) {
                    for (token, &error) in errors.iter().enumerate() {
                        if error.abs() > NEGLIGIBLE {
                            bias[token] += error;
                            add_scaled(&mut weights[token * width..][..width], state, error);
                        }
                    }
                }
            },
        );
        (loss, gradient)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        checked::encode(SIGNATURE, self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::Invalid("its output layer is damaged, or from another release; adapt it again".into());
        checked::decode(SIGNATURE, bytes).ok_or_else(damaged)
    }
}
