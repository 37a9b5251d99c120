//! When a recording's record, transcript and media open to the public.

use crate::{Error, Result};
use jiff::{civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    /// The title and the public fields. Without it, nothing shows that the recording exists.
    pub record: Opens,
    pub transcript: Opens,
    pub media: Opens,
}

impl Release {
    pub const PUBLIC: Self = Self::all(Opens::Now);
    pub const PRIVATE: Self = Self::all(Opens::Never);

    const fn all(opens: Opens) -> Self {
        Self { record: opens, transcript: opens, media: opens }
    }

    pub fn each(self) -> [Opens; 3] {
        [self.record, self.transcript, self.media]
    }

    /// The instants, past or to come, at which something opens.
    pub(crate) fn instants(self) -> impl Iterator<Item = i64> {
        self.each().into_iter().filter_map(Opens::instant)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let said = |opens| match opens {
            Opens::On(date) => format!("public from {date}"),
            other => other.to_string(),
        };
        match self.each().map(said) {
            [record, ..] if self.record == Opens::Never || self.each() == [self.record; 3] => f.write_str(&record),
            [record, transcript, media] => write!(f, "record {record}, transcript {transcript}, media {media}"),
        }
    }
}

/// Written `private`, `public` or as a date.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Opens {
    Never,
    Now,
    On(Date),
}

impl Opens {
    /// Noon in UTC, when the date has begun in every time zone, so that a promise is kept wherever it was made.
    fn instant(self) -> Option<i64> {
        let Self::On(date) = self else { return None };
        Some(TimeZone::UTC.to_timestamp(date.at(12, 0, 0, 0)).map_or(i64::MAX, |time| time.as_millisecond()))
    }

    pub(crate) fn is_open(self, now: i64) -> bool {
        self == Self::Now || self.instant().is_some_and(|at| at <= now)
    }
}

impl fmt::Display for Opens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never => f.write_str("private"),
            Self::Now => f.write_str("public"),
            Self::On(date) => date.fmt(f),
        }
    }
}

impl FromStr for Opens {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        match text.trim() {
            "private" => Ok(Self::Never),
            "public" => Ok(Self::Now),
            // A date field gives "0030" for a year typed in two digits, which would open it at once.
            date => date.parse().ok().filter(|date: &Date| date.year() >= 1900).map(Self::On).ok_or_else(|| {
                Error::Invalid(format!("{date:?} is not `private`, `public` or a date written as 2040-01-31"))
            }),
        }
    }
}

impl From<Opens> for String {
    fn from(opens: Opens) -> Self {
        opens.to_string()
    }
}

impl TryFrom<String> for Opens {
    type Error = Error;
    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// What is offered as a file, of what is open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Downloads {
    None,
    #[default]
    Transcript,
    All,
}

impl Downloads {
    pub const ALL: [Self; 3] = [Self::None, Self::Transcript, Self::All];

    pub fn name(self) -> &'static str {
        ["none", "transcript", "all"][self as usize]
    }
}

impl FromStr for Downloads {
    type Err = Error;
    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|it| it.name() == name);
        found.ok_or_else(|| Error::Invalid("downloads are none, transcript or all".into()))
    }
}
