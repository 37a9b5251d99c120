//! The encoder's output for a whole file. Adapting the model, and decoding with an adapted one,
//! start from this, so the encoder runs once.

use crate::{
    Channels, Matrix, Placement, Recogniser, Result, SAMPLE_RATE, Window, Windows, checked, decode::FRAME_MILLIS,
    workers::map_in_order,
};
use model::{Millis, Span};
use serde::{Deserialize, Serialize};
use std::{num::NonZero, ops::ControlFlow, path::Path};

/// Ends in the format's version.
const SIGNATURE: &[u8] = b"earwitness states 1\n";
/// As many steps as the 8-bit output layer rounds its input to, so that storing loses next to nothing.
const STEPS: f32 = 254.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct States {
    width: usize,
    windows: Vec<(Placement, Vec<Row>)>,
}

/// One frame. A value is `low + step * level`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Row {
    low: f32,
    step: f32,
    #[serde(with = "serde_bytes")]
    levels: Vec<u8>,
}

impl Row {
    fn of(values: &[f32]) -> Self {
        let (low, high) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let step = (high - low).max(1e-20) / STEPS;
        Self { low, step, levels: values.iter().map(|value| ((value - low) / step + 0.5) as u8).collect() }
    }
}

impl States {
    /// Channels are mixed. The `silenced` spans never reach the encoder.
    pub fn encode(recogniser: &Recogniser, path: &Path, silenced: &[Span], threads: NonZero<usize>) -> Result<Self> {
        let work = |window: Result<Window>| {
            let Window { placement, mut samples } = window?;
            let length = samples.len();
            let sample = |time: Millis| ((time - placement.start).0 as usize * (SAMPLE_RATE / 1000)).min(length);
            silenced.iter().for_each(|span| samples[sample(span.start)..sample(span.end)].fill(0.0));
            let states = recogniser.encode(if samples.iter().all(|&it| it == 0.0) { &[] } else { &samples });
            Ok((states.columns(), (placement, states.rows().map(Row::of).collect())))
        };
        let mut windows: Vec<Result<_>> = Vec::new();
        map_in_order(Windows::open(path, Channels::Mix)?, threads, work, |window| {
            windows.push(window);
            ControlFlow::Continue(())
        });
        let (widths, windows): (Vec<usize>, _) = windows.into_iter().collect::<Result<_>>()?;
        Ok(Self { width: widths.first().copied().unwrap_or(1), windows })
    }

    /// Utterances one after another, each a window of its own, and where each then lies.
    pub fn of_excerpts<'a>(excerpts: impl IntoIterator<Item = &'a Excerpt>) -> (Self, Vec<Span>) {
        let (mut states, mut spans, mut start) = (Self { width: 1, windows: Vec::new() }, Vec::new(), Millis::ZERO);
        for Excerpt { width, rows } in excerpts {
            let own = Span::new(start, start + Millis(rows.len() as u32 * FRAME_MILLIS));
            states.width = *width;
            states.windows.push((Placement { channel: 0, start, own }, rows.clone()));
            spans.push(own);
            start = own.end + Millis(2000);
        }
        (states, spans)
    }

    pub(crate) fn windows(&self) -> impl Iterator<Item = (Placement, Matrix)> {
        self.windows.iter().map(|(placement, rows)| (*placement, matrix(self.width, rows)))
    }

    /// The frames that start in `span`.
    pub fn excerpt(&self, span: Span) -> Excerpt {
        let near = self.windows.iter().filter(|(placement, _)| placement.own.overlaps(span));
        let rows = near.flat_map(|(placement, rows)| {
            let wanted = placement.own.start.max(span.start)..placement.own.end.min(span.end);
            let times = (0..).map(|frame| placement.start + Millis(frame * FRAME_MILLIS));
            rows.iter().zip(times).filter(move |(_, time)| wanted.contains(time)).map(|(row, _)| row.clone())
        });
        Excerpt { width: self.width, rows: rows.collect() }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        checked::write(path, SIGNATURE, self)
    }

    pub fn read(path: &Path) -> Result<Self> {
        checked::read(path, SIGNATURE, "encoder states")
    }
}

/// The states of one utterance, still at a byte for each value.
#[derive(Debug, Clone)]
pub struct Excerpt {
    width: usize,
    rows: Vec<Row>,
}

impl Excerpt {
    pub fn duration(&self) -> Millis {
        Millis(self.rows.len() as u32 * FRAME_MILLIS)
    }

    pub fn frame_count(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn stack<'a>(width: usize, excerpts: impl Iterator<Item = &'a Self>) -> Matrix {
        matrix(width, excerpts.flat_map(|excerpt| &excerpt.rows))
    }
}

fn matrix<'a>(width: usize, rows: impl IntoIterator<Item = &'a Row>) -> Matrix {
    let mut values = Vec::new();
    for Row { low, step, levels } in rows {
        values.extend(levels.iter().map(|&level| low + step * f32::from(level)));
    }
    Matrix::new(width, values)
}

impl From<&Matrix> for Excerpt {
    fn from(states: &Matrix) -> Self {
        Self { width: states.columns(), rows: states.rows().map(Row::of).collect() }
    }
}
