//! Short stretches of a file's sound, as they were recorded.

use super::{
    Block, Layout,
    resample::Resampler,
    source::{self, Source},
    survey,
};
use crate::{Channels, Result, SAMPLE_RATE};
use model::{Millis, Span};
use std::path::Path;

/// The 16 kHz samples of each span, with channels mixed. The file is read once, as far as the last.
pub fn clips(path: &Path, spans: &[Span]) -> Result<Vec<Vec<f32>>> {
    let length = source::length(path)?;
    let Layout::Mixed { polarity } = survey(Source::open(path, length)?, Channels::Mix)? else {
        unreachable!("channels are split only if that is allowed")
    };
    let sample = |time: Millis| time.0 as usize * (SAMPLE_RATE / 1000);
    let last = spans.iter().map(|span| sample(span.end)).max().unwrap_or(0);
    let (mut source, mut block, mut resampler) = (Source::open(path, length)?, Block::default(), Resampler::default());
    let (mut clips, mut samples, mut reached, mut more) = (vec![Vec::new(); spans.len()], Vec::new(), 0, true);
    while more && reached < last {
        more = source.read(&mut block)?;
        match more {
            true => resampler.add(block.rate, &block.mix(polarity), &mut samples),
            false => resampler.flush(&mut samples),
        }
        let within = |time| sample(time).saturating_sub(reached).min(samples.len());
        for (clip, span) in clips.iter_mut().zip(spans) {
            clip.extend_from_slice(&samples[within(span.start)..within(span.end)]);
        }
        reached += samples.len();
        samples.clear();
    }
    Ok(clips)
}
