//! A loaded model, and the run from audio files to transcripts.

use crate::{
    Channels, Frames, Matrix, OutputLayer, Placement, Posteriors, Result, Search, Source, Store, Watcher, Window,
    Windows,
    assembly::assemble,
    audio::Ending,
    decode::{Transducer, Vocabulary},
    network::{Encoder, Linear},
    omissions,
    workers::map_in_order,
};
use lattice::Heard;
use model::{Millis, Transcript};
use std::{num::NonZero, ops::ControlFlow, path::PathBuf};

pub struct Recogniser {
    encoder: Encoder,
    head: Head,
    vocabulary: Vocabulary,
}

enum Head {
    Ctc(Linear),
    Tdt(Box<Transducer>),
}

/// One file to recognise.
#[derive(Debug, Clone, Default)]
pub struct Input {
    pub path: PathBuf,
    pub channels: Channels,
    pub search: Search,
}

pub struct Recognition {
    pub transcript: Transcript,
    /// From the CTC model only.
    pub posteriors: Option<Posteriors>,
    pub duration: Millis,
    /// What was wrong with the audio, and was worked around.
    pub warnings: Vec<String>,
}

/// News of one input. Inputs are reported in their order, and each ends with `Finished`.
pub enum Event {
    /// How far it has got, and how long the file says that it is.
    Reached(Millis, Option<Millis>),
    Finished(Result<Recognition>),
}

enum Step<T> {
    Window(T, Option<Millis>),
    End(Result<Ending>),
}

impl Recogniser {
    /// Downloads and prepares the model if this is its first use.
    pub fn load(store: &Store, source: &Source, watcher: Watcher<'_>) -> Result<Self> {
        let weights = store.open(source, watcher)?;
        let config = &weights.config;
        let head = if config.is_transducer() {
            Head::Tdt(Transducer::load(&weights)?.into())
        } else {
            Head::Ctc(Linear::load(&weights, "ctc_head", config.vocab_size, config.encoder_config.hidden_size)?)
        };
        Ok(Self { encoder: Encoder::load(&weights)?, head, vocabulary: Vocabulary::new(&config.pieces) })
    }

    /// A copy of the CTC model's output layer, to adapt.
    pub fn output_layer(&self) -> Option<OutputLayer> {
        let Head::Ctc(head) = &self.head else { return None };
        Some(OutputLayer::of(head, self.encode(&[]).columns(), self.vocabulary.published()))
    }

    /// Whether this is a CTC model.
    pub fn has_posteriors(&self) -> bool {
        matches!(self.head, Head::Ctc(_))
    }

    /// The encoder's states for 16 kHz samples: a row for each 80 ms.
    ///
    /// # Panics
    /// If they are longer than [`MAX_FRAMES`](crate::MAX_FRAMES), as no [`Window`] is.
    pub fn encode(&self, samples: &[f32]) -> Matrix {
        self.encoder.encode(samples)
    }

    /// The CTC model's output for encoder states: a column for each token, with the blank last.
    pub fn logits(&self, states: &Matrix) -> Option<Matrix> {
        match &self.head {
            Head::Ctc(head) => Some(head.of(states)),
            Head::Tdt(_) => None,
        }
    }

    /// Recognises `inputs`, and tells `sink` of each by its number. A file that fails does not stop
    /// the rest; `sink` can, by breaking.
    pub fn transcribe(
        &self,
        inputs: &[Input],
        threads: NonZero<usize>,
        mut sink: impl FnMut(usize, Event) -> ControlFlow<()>,
    ) {
        let steps = inputs.iter().enumerate().flat_map(|(number, input)| steps(input).map(move |step| (number, step)));
        let work = |(number, step): (usize, Step<Window>)| match step {
            Step::Window(window, length) => (number, Step::Window(self.hear(&window, &inputs[number].search), length)),
            Step::End(ending) => (number, Step::End(ending)),
        };
        let (mut heard, mut frames) = (Vec::new(), Vec::new());
        map_in_order(steps, threads, work, |(number, step)| match step {
            Step::Window((placement, words, posteriors), length) => {
                heard.push((placement, words));
                frames.extend(posteriors.map(|posteriors| (placement, posteriors)));
                sink(number, Event::Reached(placement.own.end, length))
            }
            Step::End(ending) => {
                let (heard, windows) = (std::mem::take(&mut heard), std::mem::take(&mut frames));
                let recognition = ending.map(|Ending { duration, warnings, levels }| Recognition {
                    transcript: assemble(heard, levels.as_ref()),
                    posteriors: self.has_posteriors().then(|| Posteriors::new(&self.vocabulary, windows, levels)),
                    duration,
                    warnings,
                });
                sink(number, Event::Finished(recognition))
            }
        });
    }

    fn hear(&self, window: &Window, search: &Search) -> (Placement, Heard, Option<Frames>) {
        let placement = window.placement;
        match &self.head {
            Head::Tdt(head) => {
                let hear = |samples: &[f32], placement| {
                    search.hear(&head.over(&self.encode(samples)), &self.vocabulary, placement)
                };
                let mut heard = hear(&window.samples, placement);
                omissions::recover(window, &mut heard, hear);
                (placement, heard, None)
            }
            Head::Ctc(head) => {
                let frames = Frames::from_logits(head.of(&self.encode(&window.samples)));
                (placement, search.hear(&frames, &self.vocabulary, placement), Some(frames))
            }
        }
    }
}

/// A file's windows and then its ending. It is opened only when its turn comes.
fn steps(input: &Input) -> impl Iterator<Item = Step<Window>> {
    let mut state = Some(Windows::open(&input.path, input.channels));
    std::iter::from_fn(move || {
        let next = state.take()?.and_then(|mut windows| match windows.next().transpose()? {
            Some(window) => {
                let step = Step::Window(window, windows.length);
                state = Some(Ok(windows));
                Ok(step)
            }
            None => Ok(Step::End(Ok(windows.finish()))),
        });
        Some(next.unwrap_or_else(|error| Step::End(Err(error))))
    })
}
