//! A search and its results: the same for the page, the command and the API.

use crate::{CollectionId, LayerName, Millis, Probability, RecordingId};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

pub const PAGE_SIZE: usize = 20;

/// The longest pause within a phrase, in a lattice or under the paper's rule.
pub const PHRASE_GAP: Millis = Millis(500);

/// The lowest posterior of a possible hit, unless the searcher asks otherwise.
pub const DEFAULT_CONFIDENCE: f32 = 0.1;

/// The length of [`Found::spread`].
pub const SPREAD_PARTS: usize = 40;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    /// Sought in what is said.
    pub q: String,
    /// Sought in the metadata.
    pub metadata: String,
    /// Values of one field are alternatives; every field named must match.
    pub filters: Vec<Filter>,
    /// How sure a hit that the transcript does not show must be. At 1 there are none.
    pub confidence: Option<Probability>,
    /// Search only this recording, and give its hits in order of time.
    pub recording: Option<RecordingId>,
    /// How many hits to give for each recording.
    pub hits: Option<usize>,
    /// With none, the best match comes first, or else the first title.
    pub sort: Option<Sort>,
    pub offset: usize,
    /// Recordings; `PAGE_SIZE` if absent.
    pub limit: Option<usize>,
}

impl Search {
    pub fn uses_keywords(&self) -> bool {
        !self.q.trim().is_empty()
    }

    pub fn uses_metadata(&self) -> bool {
        !self.metadata.trim().is_empty() || !self.filters.is_empty()
    }
}

/// An order of recordings. Those that lack the fact come last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    Title,
    Narrator,
    Oldest,
    Newest,
    Longest,
}

impl Sort {
    pub const ALL: [Self; 5] = [Self::Title, Self::Narrator, Self::Oldest, Self::Newest, Self::Longest];

    pub fn name(self) -> &'static str {
        ["title", "narrator", "oldest", "newest", "longest"][self as usize]
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`sort` must be title, narrator, oldest, newest or longest")]
pub struct InvalidSort;

impl FromStr for Sort {
    type Err = InvalidSort;
    fn from_str(name: &str) -> Result<Self, InvalidSort> {
        Self::ALL.into_iter().find(|sort| sort.name() == name.trim()).ok_or(InvalidSort)
    }
}

/// How a search decides which hits to show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// Every match in the transcript, and likely ones from the lattice, with raw posteriors.
    #[default]
    Reader,
    /// Salesky et al., section 3.4: phrases with no long pause, and normalised scores above 0.5.
    Paper,
}

impl Rule {
    /// How sure a hit must be, unless the searcher asks otherwise.
    pub const fn usual_confidence(self) -> f32 {
        match self {
            Self::Reader => DEFAULT_CONFIDENCE,
            Self::Paper => 0.5,
        }
    }
}

/// The help that a searcher gets. The server chooses it; it is never read from a request.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Aids {
    pub rule: Rule,
    /// Unquoted words also match their plurals, possessives and tenses.
    pub inflections: bool,
    pub sound_alikes: bool,
    pub completions: bool,
    /// The searcher may say how sure a hit must be.
    pub confidence_control: bool,
    /// A recording's index is shown, and searched with its metadata.
    pub index_segments: bool,
}

impl Aids {
    pub const ALL: Self = Self {
        rule: Rule::Reader,
        inflections: true,
        sound_alikes: true,
        completions: true,
        confidence_control: true,
        index_segments: true,
    };
    pub const PAPER: Self = Self {
        rule: Rule::Paper,
        inflections: false,
        sound_alikes: false,
        completions: false,
        confidence_control: false,
        index_segments: false,
    };
}

/// Written `FIELD=VALUE`, or `FIELD=FROM..TO` for a range of numbers or dates.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    pub field: String,
    pub value: String,
}

#[derive(Debug, thiserror::Error)]
#[error("a filter is written FIELD=VALUE, as in Subject=farming")]
pub struct InvalidFilter;

impl FromStr for Filter {
    type Err = InvalidFilter;
    fn from_str(text: &str) -> Result<Self, InvalidFilter> {
        let (field, value) = text.split_once('=').ok_or(InvalidFilter)?;
        let (field, value) = match (field.strip_suffix('>'), field.strip_suffix('<')) {
            (Some(field), _) => (field, format!("{}..", value.trim())),
            (_, Some(field)) => (field, format!("..{}", value.trim())),
            _ => (field, value.trim().to_owned()),
        };
        Ok(Self { field: field.trim().to_owned(), value })
    }
}

impl Filter {
    /// If it has the form of a range, its ends. An open end is empty.
    pub fn bounds(&self) -> Option<[&str; 2]> {
        self.value.split_once("..").map(|(from, to)| [from.trim(), to.trim()])
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.field, self.value)
    }
}

/// A metadata field that is worth filtering by, with its values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Facet {
    pub field: String,
    /// The commonest first. Empty if it has a range.
    pub values: Vec<FacetValue>,
    /// For numbers and dates, the lowest and highest number or year.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<f64>>))]
    pub range: Option<[f64; 2]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FacetValue {
    pub value: String,
    /// How many of the recordings found have it.
    pub count: Option<u32>,
}

/// Other words to try for a term that has few hits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Offer {
    pub term: String,
    /// The query with the likely ones added, if any is likely.
    pub q: Option<String>,
    pub suggestions: Vec<Suggestion>,
}

/// Words in the transcripts that sound or look like a term.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Suggestion {
    pub text: String,
    pub hit_count: u64,
    /// The estimated chance that one of those hits is the term, misheard.
    pub score: f32,
    /// The query with this in place of the term.
    pub q: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Results {
    pub total_hits: u64,
    /// How many of those the transcripts do not show.
    pub possible_hits: u64,
    pub total_recordings: usize,
    pub recordings: Vec<Found>,
    pub offers: Vec<Offer>,
    /// How sure a possible hit had to be. Null if the searcher has no say, or there are no lattices.
    pub confidence: Option<Probability>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Found {
    pub id: RecordingId,
    pub title: String,
    /// Kept from workers.
    #[serde(flatten)]
    pub source: Option<Source>,
    pub byline: String,
    pub summary: String,
    pub duration: Option<Millis>,
    /// Whether it has media to play.
    pub playable: bool,
    pub hit_count: u32,
    /// The best few.
    pub hits: Vec<Hit>,
    /// How many hits lie in each of some equal parts of the recording. Empty if it has none.
    pub spread: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Source {
    pub collection: CollectionId,
    pub layer: Option<LayerName>,
    /// Who made that layer: `human`, `machine`, `simulated` or `unstated`.
    pub layer_kind: Option<String>,
    /// The recording's page, with the hits marked.
    pub url: String,
    pub narrators: Vec<Link>,
    pub subjects: Vec<Link>,
    pub date: String,
}

/// A value of a field, and the page that lists the recordings which have it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Link {
    pub text: String,
    pub url: String,
}

/// Why a hit matches the query, from the closest reason to the least certain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Match {
    Exact,
    /// An inflection, or another way to write the same words.
    Form,
    SoundAlike,
    /// The recogniser's lattice has it, but the transcript has something else.
    Possible,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Hit {
    pub kind: Match,
    /// For a possible hit, the words that may have been said where `mark` is.
    pub heard: Option<String>,
    pub start: Option<Millis>,
    pub end: Option<Millis>,
    /// A little before `start`, so that the listener hears the hit whole.
    pub play_from: Option<Millis>,
    pub score: Probability,
    /// From 0.
    pub channel: u8,
    pub speaker: Option<String>,
    /// Its first word, counted from 0.
    pub word: u32,
    pub context: String,
    /// Where the match starts and ends in `context`, in Unicode characters.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<usize>))]
    pub mark: [usize; 2],
}

impl Hit {
    /// What a reader must be told, unless the marked words are those that they asked for.
    pub fn caveat(&self) -> Option<String> {
        match (self.kind, &self.heard) {
            (Match::SoundAlike, _) => Some("Sounds alike".to_owned()),
            (_, heard) => heard.as_deref().map(|heard| possibly(heard, self.score)),
        }
    }

    /// The context before, in and after the match.
    pub fn pieces(&self) -> [&str; 3] {
        let [from, to] = self.mark.map(|n| self.context.char_indices().nth(n).map_or(self.context.len(), |(at, _)| at));
        [&self.context[..from], &self.context[from..to], &self.context[to..]]
    }
}

pub fn possibly(heard: &str, score: Probability) -> String {
    format!("Possibly “{heard}”, {} sure", score.percent())
}

/// `1 hit`, `1,204 hits`.
pub fn counted(count: u64, noun: &str) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Results {
    pub fn headline(&self) -> String {
        let recordings = counted(self.total_recordings as u64, "recording");
        let hits = counted(self.total_hits, "hit");
        match (self.total_hits, self.possible_hits) {
            (0, _) => recordings,
            (_, 0) => format!("{hits} in {recordings}"),
            (all, possible) if all == possible => format!("{} in {recordings}", counted(all, "possible hit")),
            (_, possible) => format!("{hits} in {recordings} ({possible} only possible)"),
        }
    }
}
