//! An interview as Chicago (a note), APA and MLA cite one that is held in an archive.

use model::{Facts, Metadata, Millis};

pub struct Source<'a> {
    pub title: &'a str,
    pub metadata: &'a Metadata,
    pub collection: &'a str,
    /// May be blank.
    pub keeper: &'a str,
    pub times: Option<[Millis; 2]>,
    pub url: &'a str,
}

struct Name {
    given: String,
    family: String,
    /// `Jr.`, `III`.
    suffix: String,
}

impl Name {
    /// `Ada Quill`, or as catalogues have it, `Quill, Ada, 1909-1990`.
    fn read(text: &str) -> Self {
        let is_suffix = |word: &str| ["Jr", "Sr", "II", "III", "IV"].contains(&word.trim_end_matches('.'));
        let is_name = |word: &&str| !word.contains(|it: char| it.is_ascii_digit()) && !["b.", "d.", "-"].contains(word);
        let pieces = text.split(',').map(|piece| piece.split_whitespace().filter(is_name).collect());
        let mut pieces: Vec<Vec<&str>> = pieces.filter(|words: &Vec<_>| !words.is_empty()).collect();
        let suffix =
            pieces.last_mut().and_then(|words| words.pop_if(|word| is_suffix(word))).unwrap_or_default().to_owned();
        pieces.retain(|words| !words.is_empty());
        let (family, given) = match &pieces[..] {
            [] => (text.to_owned(), String::new()),
            [words] => (words[words.len() - 1].to_owned(), words[..words.len() - 1].join(" ")),
            [family, given @ ..] => (family.join(" "), given.concat().join(" ")),
        };
        Self { given, family, suffix }
    }

    fn direct(&self) -> String {
        joined([&*self.given, &self.family, &self.suffix], " ")
    }

    fn inverted(&self) -> String {
        joined([&*self.family, &self.given, &self.suffix], ", ")
    }

    fn with_initials(&self) -> String {
        let initials = self.given.split(' ').filter_map(|word| word.chars().find(|it| it.is_alphabetic()));
        joined([&*self.family, &joined(initials.map(|initial| format!("{initial}.")), " "), &self.suffix], ", ")
    }
}

fn joined(pieces: impl IntoIterator<Item = impl AsRef<str>>, between: &str) -> String {
    let pieces: Vec<_> = pieces.into_iter().collect();
    pieces.iter().map(AsRef::as_ref).filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(between)
}

/// `a, b` and then `last` before the final one.
fn series(mut names: Vec<String>, last: &str) -> String {
    let end = names.pop().unwrap_or_default();
    joined([names.join(", "), end], last)
}

fn stop(text: String) -> String {
    if text.is_empty() || text.ends_with(['.', '?', '!']) { text } else { text + "." }
}

fn after(lead: &str, text: String) -> String {
    if text.is_empty() { text } else { format!("{lead}{text}") }
}

impl Source<'_> {
    /// The year, the month's name in full and as MLA shortens it, and the day. A date in no standard form stands as the year.
    fn date(&self) -> [String; 4] {
        let written = self.metadata.facts(Facts::Date).first().cloned().unwrap_or_default();
        let whole = written.parse::<jiff::civil::Date>().ok().filter(|_| written.contains('-'));
        let Some(date) = whole.or_else(|| format!("{written}-01").parse().ok()) else {
            return [written, String::new(), String::new(), String::new()];
        };
        let month = date.strftime("%B").to_string();
        let short = if month.len() <= 4 {
            month.clone()
        } else {
            format!("{}.", &month[..if date.month() == 9 { 4 } else { 3 }])
        };
        [date.year().to_string(), month, short, whole.map(|date| date.day().to_string()).unwrap_or_default()]
    }

    /// Each style's name, and its text before, in and after the italics.
    pub fn citations(&self) -> [(&'static str, [String; 3]); 3] {
        let Self { title, collection, keeper, url, .. } = *self;
        let names = |facts| self.metadata.facts(facts).iter().map(|name| Name::read(name)).collect::<Vec<_>>();
        let direct = |names: &[Name]| {
            series(names.iter().map(Name::direct).collect(), if names.len() > 2 { ", and " } else { " and " })
        };
        let (narrators, interviewers) = (names(Facts::Narrators), direct(&names(Facts::Interviewers)));
        let [year, month, short_month, day] = self.date();
        let times = self.times.map(|[from, to]| format!("{from}–{to}")).unwrap_or_default();

        let date = if day.is_empty() { joined([&month, &year], " ") } else { format!("{month} {day}, {year}") };
        let who = if narrators.is_empty() { format!("“{title}”") } else { direct(&narrators) };
        let interview = format!("interview{}", after(" by ", interviewers.clone()));
        let chicago =
            joined([&*who, &interview, &date, collection, keeper, &times, url], ", ").replace("”,", ",”") + ".";

        let when = format!(
            "({}).",
            if year.is_empty() { "n.d.".into() } else { joined([&year, &joined([&month, &day], " ")], ", ") }
        );
        let held = joined([stop(joined([collection, keeper], ", ")), url.to_owned()], " ");
        let apa = match stop(series(narrators.iter().map(Name::with_initials).collect(), ", & ")) {
            authors if authors.is_empty() => [String::new(), title.to_owned(), format!(" [Interview]. {when} {held}")],
            authors => [format!("{authors} {when} "), title.to_owned(), format!(" [Interview]. {held}")],
        };

        let authors = match &narrators[..] {
            [] => String::new(),
            [one] => one.inverted(),
            [first, second] => format!("{}, and {}", first.inverted(), second.direct()),
            [first, ..] => format!("{}, et al.", first.inverted()),
        };
        let opening = [
            stop(authors),
            format!("“{}”", stop(title.to_owned())),
            stop(after("Interview by ", interviewers)),
            stop(joined([day, short_month, year], " ")),
        ];
        let mla =
            [joined(opening, " ") + " ", collection.to_owned(), format!(", {}.", joined([keeper, &times, url], ", "))];
        [("Chicago", [chicago, String::new(), String::new()]), ("APA", apa), ("MLA", mla)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cited(fields: &[(&str, &str)], times: Option<[Millis; 2]>) -> [String; 3] {
        let mut metadata = Metadata::default();
        fields.iter().for_each(|(name, value)| metadata.add(name, value));
        let source = Source {
            title: "A bell",
            metadata: &metadata,
            collection: "Voices",
            keeper: "Town Library",
            times,
            url: "URL",
        };
        source.citations().map(|(_, pieces)| pieces.join("*"))
    }

    #[test]
    fn a_full_record_is_cited_in_each_style() {
        let fields =
            [("Narrator", "Quill, Ada May, 1909-1990"), ("Interviewer", "Daniel Ferris Jr."), ("Date", "1978-09-06")];
        assert_eq!(
            cited(&fields, Some([Millis(62_500), Millis(75_000)])),
            [
                "Ada May Quill, interview by Daniel Ferris Jr., September 6, 1978, Voices, Town Library, 1:02–1:15, URL.**",
                "Quill, A. M. (1978, September 6). *A bell* [Interview]. Voices, Town Library. URL",
                "Quill, Ada May. “A bell.” Interview by Daniel Ferris Jr. 6 Sept. 1978. *Voices*, Town Library, 1:02–1:15, URL.",
            ]
        );
    }

    #[test]
    fn a_name_is_read_however_its_dates_are_set() {
        for written in ["Quill, Ada 1909-1990", "Ada Quill (1909-1990)", "Quill, Ada, b. 1909"] {
            assert_eq!(Name::read(written).inverted(), "Quill, Ada");
        }
    }

    #[test]
    fn what_a_record_lacks_is_left_out() {
        let [chicago, apa, _] = cited(&[], None);
        assert_eq!(chicago, "“A bell,” interview, Voices, Town Library, URL.**");
        assert_eq!(apa, "*A bell* [Interview]. (n.d.). Voices, Town Library. URL");
        let [_, apa, mla] =
            cited(&[("Interviewee", "Ada Quill"), ("Interviewee", "Otis Pettibone"), ("Date", "1978-05")], None);
        assert!(apa.starts_with("Quill, A., & Pettibone, O. (1978, May). "), "{apa}");
        assert!(mla.starts_with("Quill, Ada, and Otis Pettibone. “A bell.” May 1978. "), "{mla}");
    }
}
