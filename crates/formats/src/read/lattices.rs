//! Lattice files, with the symbol table and segments file that go with them.

use super::utterances::Utterances;
use crate::{Cause, Format, Problem, Record, names, source};
use lattice::{
    Heard, Lattice, Malformed, Pruning,
    kaldi::{self, Archive, Segments, Symbols},
    slf,
};
use model::{Millis, RecordingId, Transcript};
use std::{
    collections::HashMap,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

const WORDS: &str = "words.txt";
const SEGMENTS: &str = "segments";

/// What a lattice cannot say about itself.
#[derive(Debug, Clone, Default)]
pub struct LatticeOptions {
    /// Kaldi's symbol table, in place of a `words.txt` beside the lattices.
    pub words: Option<PathBuf>,
    /// Where each utterance lies in its recording, in place of a `segments` beside the lattices.
    pub segments: Option<PathBuf>,
    pub kaldi: kaldi::Settings,
    pub node_time: Option<slf::NodeTime>,
    pub pruning: Pruning,
}

pub(crate) fn recognise(head: &str, extension: &str) -> Option<Result<Format, Cause>> {
    let is_lattice_name = ["lat", "slf", "ark"].contains(&extension);
    // After its key, a binary lattice has Kaldi's mark or OpenFst's magic number, which ends in `~`.
    let after_key = head.split_once(' ').map_or("", |(_, rest)| &rest[..rest.floor_char_boundary(40)]);
    if after_key.contains('\0') && (is_lattice_name || after_key.contains("vector")) {
        let remedy = "write it as text: lattice-copy \"ark:gunzip -c lat.1.gz |\" ark,t:lat.txt";
        Some(Err(Cause::Unsupported { what: "a binary Kaldi lattice", remedy }))
    } else if slf::resembles(head) {
        Some(Ok(Format::Slf))
    } else if kaldi::resembles(head) {
        Some(Ok(Format::KaldiLattice))
    } else {
        is_lattice_name.then(|| Ok(if head.contains('=') { Format::Slf } else { Format::KaldiLattice }))
    }
}

type Source = Box<dyn BufRead + Send>;

fn open(path: &Path) -> Result<Source, Problem> {
    Ok(Box::new(BufReader::with_capacity(1 << 16, source::open(path).map_err(|it| it.in_file(path))?)))
}

fn located(path: &Path, what: &'static str) -> impl Fn(Malformed) -> Problem {
    move |Malformed { line, reason }| Cause::malformed(what, reason).at(line).in_file(path)
}

/// Reads each symbol table and segments file once, however many lattices share it.
pub(crate) struct Companions {
    options: LatticeOptions,
    symbols: HashMap<PathBuf, Arc<Symbols>>,
    segments: HashMap<PathBuf, Segments>,
}

impl Companions {
    /// A `words.txt` or `segments` that is itself among `paths` serves every lattice.
    pub fn new(options: &LatticeOptions, paths: &[PathBuf]) -> Self {
        let mut options = options.clone();
        let named = |name: &str| paths.iter().find(|path| path.ends_with(name) && path.is_file()).cloned();
        options.words = options.words.or_else(|| named(WORDS));
        options.segments = options.segments.or_else(|| named(SEGMENTS));
        Self { options, symbols: HashMap::new(), segments: HashMap::new() }
    }

    /// Whether a file is one of these, and so no transcript.
    pub fn holds(&self, path: &Path, head: &[u8]) -> bool {
        let named = [&self.options.words, &self.options.segments].iter().any(|it| it.as_deref() == Some(path));
        let whole_lines = &head[..head.iter().rposition(|byte| b"\r\n".contains(byte)).unwrap_or(head.len())];
        named && !path.ends_with(WORDS)
            || path.ends_with(WORDS) && Symbols::read(whole_lines).is_ok()
            || path.ends_with(SEGMENTS)
    }

    /// Finds which recordings a lattice file speaks of.
    pub fn survey(&mut self, path: &Path, format: Format) -> Result<LatticeFile, Problem> {
        let beside = |name: &str| Some(path.with_file_name(name)).filter(|it| it.is_file());
        let (keys, symbols) = match format {
            Format::Slf => (vec![(names::stem(&names::file_name(path)).to_owned(), 1)], None),
            _ => {
                let table = self.options.words.clone().or_else(|| beside(WORDS));
                let read = |it: &Path| Symbols::read(open(it)?).map(Arc::new).map_err(located(it, "as a symbol table"));
                let symbols = table.map(|table| cached(&mut self.symbols, table, read).cloned()).transpose()?;
                (kaldi::keys(open(path)?).map_err(located(path, "as a lattice"))?, symbols)
            }
        };
        let listing = self.options.segments.clone().or_else(|| beside(SEGMENTS));
        let read = |it: &Path| Segments::read(open(it)?).map_err(located(it, "as a segments file"));
        let segments = listing.map(|listing| cached(&mut self.segments, listing, read)).transpose()?;

        let mut places = Vec::new();
        for (key, line) in keys {
            let unlisted = || Cause::malformed("as a lattice", format!("the segments file has no utterance {key:?}"));
            let place = segments.map_or(Some((&*key, Millis::ZERO)), |segments| segments.place(&key));
            let (recording, offset) = place.ok_or_else(|| unlisted().at(line).in_file(path))?;
            places.push((recording.parse().map_err(|error| Cause::Name(error).at(line).in_file(path))?, offset));
        }
        let last = places.iter().enumerate().map(|(nth, (id, _))| (RecordingId::clone(id), nth)).collect();
        let options = self.options.clone();
        Ok(LatticeFile { path: path.to_owned(), format, options, symbols, places, last, progress: Mutex::default() })
    }
}

fn cached<T>(
    cache: &mut HashMap<PathBuf, T>,
    path: PathBuf,
    read: impl Fn(&Path) -> Result<T, Problem>,
) -> Result<&T, Problem> {
    if !cache.contains_key(&path) {
        cache.insert(path.clone(), read(&path)?);
    }
    Ok(&cache[&path])
}

/// An archive may hold days of speech, so it is read only as far as each recording needs.
pub(crate) struct LatticeFile {
    path: PathBuf,
    pub format: Format,
    options: LatticeOptions,
    symbols: Option<Arc<Symbols>>,
    /// For each utterance, its recording and where it starts there.
    places: Vec<(RecordingId, Millis)>,
    /// Each recording's last utterance.
    last: HashMap<RecordingId, usize>,
    progress: Mutex<Progress>,
}

type Placed = Result<Option<(Millis, Lattice)>, Problem>;

#[derive(Default)]
struct Progress {
    archive: Option<Archive<Source>>,
    read: usize,
    /// Lattices that were passed on the way to another recording's.
    waiting: HashMap<RecordingId, Vec<Placed>>,
}

impl LatticeFile {
    /// In the order in which they are finished.
    pub fn recordings(&self) -> Vec<RecordingId> {
        let finished = self.places.iter().enumerate().filter(|(nth, (id, _))| self.last[id] == *nth);
        finished.map(|(_, (id, _))| id.clone()).collect()
    }

    /// Each of a recording's utterances, and where it starts.
    pub fn take(&self, id: &RecordingId) -> Result<Vec<(Millis, Heard)>, Problem> {
        let lattices = {
            let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
            while progress.read <= self.last[id] {
                let (owner, offset) = &self.places[progress.read];
                let lattice = self.next_lattice(&mut progress).map(|it| it.map(|lattice| (*offset, lattice)));
                progress.waiting.entry(owner.clone()).or_default().push(lattice);
                progress.read += 1;
            }
            if progress.read == self.places.len() {
                progress.archive = None;
            }
            progress.waiting.remove(id).unwrap_or_default()
        };
        let hear = |(offset, lattice): (Millis, Lattice)| (offset, lattice.heard(0, offset, self.options.pruning));
        lattices.into_iter().filter_map(Result::transpose).map(|placed| placed.map(hear)).collect()
    }

    fn next_lattice(&self, progress: &mut Progress) -> Result<Option<Lattice>, Problem> {
        let located = located(&self.path, "as a lattice");
        if self.format == Format::Slf {
            return slf::read(open(&self.path)?, self.options.node_time).map(Some).map_err(located);
        }
        let archive = match &mut progress.archive {
            Some(archive) => archive,
            unopened => unopened.insert(Archive::new(open(&self.path)?, self.symbols.clone(), self.options.kaldi)),
        };
        let utterance = archive.next().ok_or_else(|| Cause::Unreadable("it has changed".into()).of(&self.path))?;
        utterance.and_then(|utterance| utterance.lattice).map_err(located)
    }
}

/// The best paths of one recording's utterances as its text, and their n-grams as its alternatives.
pub(crate) fn transcript(mut heard: Vec<(Millis, Heard)>) -> Transcript {
    heard.sort_by_key(|(offset, _)| *offset);
    let (mut utterances, mut alternatives) = (Utterances::default(), Vec::new());
    for (_, mut it) in heard {
        it.words.iter().for_each(|(word, detail)| utterances.push(word, *detail, None, 0));
        alternatives.append(&mut it.alternatives);
    }
    Transcript { alternatives, ..utterances.finish() }
}

/// Every recording of one file, with default options.
pub(super) fn read(path: &Path, format: Format) -> Result<Vec<Record>, Problem> {
    let file = Companions::new(&LatticeOptions::default(), &[]).survey(path, format)?;
    let record = |id| Ok(Record { tapes: vec![transcript(file.take(&id)?)], id: Some(id), ..Record::default() });
    file.recordings().into_iter().map(record).collect()
}
