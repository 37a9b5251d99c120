//! From a media file to windows of 16 kHz samples, reading only as far as is asked for.

mod clips;
mod cutter;
mod ffmpeg;
mod levels;
mod loudness;
mod resample;
mod source;

pub use clips::clips;
pub(crate) use levels::Levels;
pub(crate) use loudness::Loudness;

use crate::{Error, Result, SAMPLE_RATE};
use cutter::Cutter;
use levels::Meter;
use model::{Millis, Span};
use resample::Resampler;
use serde::{Deserialize, Serialize};
use source::Source;
use std::{collections::VecDeque, path::Path};

/// How much of a two-channel file is read beforehand, to see what its channels hold.
const SURVEY: Millis = Millis(300_000);

/// What to do with two channels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Channels {
    /// Split them if each has a voice of its own, and otherwise mix them.
    #[default]
    Auto,
    Mix,
    Split,
}

impl std::fmt::Display for Channels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Mix => "mix",
            Self::Split => "split",
        })
    }
}

impl std::str::FromStr for Channels {
    type Err = Error;
    fn from_str(name: &str) -> Result<Self> {
        let found = [Self::Auto, Self::Mix, Self::Split].into_iter().find(|choice| choice.to_string() == name);
        found.ok_or_else(|| Error::Invalid("the choices are auto, mix and split".into()))
    }
}

/// Where a window lies in its recording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    pub channel: u8,
    /// The time of its first sample.
    pub start: Millis,
    /// From cut to cut. Where a cut is not in a silence, the samples run on beyond it for context.
    pub own: Span,
}

pub struct Window {
    pub placement: Placement,
    /// At 16 kHz. Empty if there is only silence or a steady noise.
    pub samples: Vec<f32>,
}

/// What is known of a file once all of it has been read.
pub(crate) struct Ending {
    pub duration: Millis,
    pub warnings: Vec<String>,
    pub levels: Option<Levels>,
}

/// Decoded samples, a vector for each channel.
#[derive(Default)]
struct Block {
    rate: u32,
    channels: Vec<Vec<f32>>,
}

impl Block {
    /// One channel stands for both, and more than two are mixed.
    fn pair(&self) -> Option<(&[f32], &[f32])> {
        match self.channels.as_slice() {
            [only] => Some((only, only)),
            [left, right] => Some((left, right)),
            _ => None,
        }
    }

    /// `polarity` multiplies the second of two channels.
    fn mix(&self, polarity: f32) -> Vec<f32> {
        let mut mix = vec![0.0; self.channels.first().map_or(0, Vec::len)];
        for (number, samples) in self.channels.iter().enumerate() {
            let sign = if number == 1 { polarity } else { 1.0 };
            crate::matrix::add_scaled(&mut mix, samples, sign / self.channels.len() as f32);
        }
        mix
    }
}

enum Layout {
    Mixed { polarity: f32 },
    Split(Meter),
}

pub struct Windows {
    source: Source,
    /// How long the file says that it lasts.
    pub length: Option<Millis>,
    block: Block,
    layout: Layout,
    tracks: Vec<(Resampler, Cutter)>,
    ready: VecDeque<Window>,
    ended: bool,
}

impl Windows {
    pub fn open(path: &Path, channels: Channels) -> Result<Self> {
        let length = source::length(path)?;
        let layout = survey(Source::open(path, length)?, channels)?;
        let tracks = 0..if matches!(layout, Layout::Split(_)) { 2 } else { 1 };
        Ok(Self {
            source: Source::open(path, length)?,
            length,
            block: Block::default(),
            layout,
            tracks: tracks.map(|channel| (Resampler::default(), Cutter::new(channel))).collect(),
            ready: VecDeque::new(),
            ended: false,
        })
    }

    fn read_more(&mut self) -> Result<()> {
        self.ended = !self.source.read(&mut self.block)?;
        let block = &self.block;
        let mix;
        let samples = match (&mut self.layout, block.pair()) {
            _ if self.ended => [&[][..]; 2],
            (Layout::Split(meter), Some((left, right))) => {
                meter.add(block.rate, left, right);
                [left, right]
            }
            (layout, _) => {
                mix = block.mix(if let Layout::Mixed { polarity } = layout { *polarity } else { 1.0 });
                [mix.as_slice(); 2]
            }
        };
        for ((resampler, cutter), samples) in self.tracks.iter_mut().zip(samples) {
            if self.ended {
                resampler.flush(&mut cutter.samples);
            } else {
                resampler.add(block.rate, samples, &mut cutter.samples);
            }
            self.ready.extend(std::iter::from_fn(|| cutter.cut(self.ended)));
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Ending {
        let levels = if let Layout::Split(meter) = self.layout { Some(meter.levels) } else { None };
        Ending { duration: self.source.position(), warnings: self.source.warnings(), levels }
    }
}

impl Iterator for Windows {
    type Item = Result<Window>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.ended {
            if let Err(error) = self.read_more() {
                self.ended = true;
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

fn survey(mut source: Source, channels: Channels) -> Result<Layout> {
    let (mut block, mut meter) = (Block::default(), Meter::default());
    while source.position() < SURVEY && source.read(&mut block)? {
        match (block.channels.as_slice(), channels) {
            ([_, _], Channels::Split) => return Ok(Layout::Split(Meter::default())),
            ([left, right], _) => meter.add(block.rate, left, right),
            _ => break,
        }
    }
    if channels == Channels::Auto && meter.levels.has_two_voices() {
        return Ok(Layout::Split(Meter::default()));
    }
    // A miswired transfer has one channel upside down, and adding the two would cancel the voice.
    Ok(Layout::Mixed { polarity: if meter.correlation < 0.0 { -1.0 } else { 1.0 } })
}

fn time(samples: usize) -> Millis {
    Millis((samples / (SAMPLE_RATE / 1000)) as u32)
}

fn decibels(power: f32) -> f32 {
    10.0 * (power + 1e-12).log10()
}

/// The value that `share` of them are below.
fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let rank = (values.len().checked_sub(1)? as f32 * share) as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
