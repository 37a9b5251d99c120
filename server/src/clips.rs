//! A batch for an outside transcription service: a ZIP of clips, and the sheet to fill in.

use anyhow::Result;
use service::training::Clip;
use std::{
    collections::BTreeMap,
    io::{Cursor, Seek, Write},
    path::Path,
};
use study::report::{csv_text, inert};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub fn write(clips: &[Clip], out: impl Write + Seek) -> Result<()> {
    let (mut zip, options) =
        (ZipWriter::new(out), SimpleFileOptions::default().compression_method(CompressionMethod::Stored));
    let rows = clips.iter().map(|it| {
        [it.name.clone(), format!("{:.2}", it.span.duration().seconds()), inert(&it.heard).into(), String::new()]
    });
    zip.start_file("clips.csv", options)?;
    // Without the mark, Excel takes the text for its own code page.
    let headings = ["\u{feff}clip", "seconds", "heard", "transcript"].map(String::from);
    zip.write_all(csv_text([headings].into_iter().chain(rows)).as_bytes())?;

    let mut by_file = BTreeMap::<&Path, Vec<&Clip>>::new();
    clips.iter().for_each(|clip| by_file.entry(&clip.path).or_default().push(clip));
    for (path, clips) in by_file {
        let sounds = speech::clips(path, &clips.iter().map(|clip| clip.span).collect::<Vec<_>>())?;
        for (clip, samples) in clips.iter().zip(sounds) {
            zip.start_file(format!("clips/{}", clip.name), options)?;
            zip.write_all(&wav(&samples)?)?;
        }
    }
    Ok(zip.finish()?.flush()?)
}

fn wav(samples: &[f32]) -> hound::Result<Vec<u8>> {
    let (sample_rate, sample_format) = (speech::SAMPLE_RATE as u32, hound::SampleFormat::Int);
    let (spec, mut bytes) =
        (hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format }, Vec::new());
    let mut writer = hound::WavWriter::new(Cursor::new(&mut bytes), spec)?;
    samples.iter().try_for_each(|sample| writer.write_sample((sample * 32768.0).round() as i16))?;
    writer.finalize()?;
    Ok(bytes)
}
