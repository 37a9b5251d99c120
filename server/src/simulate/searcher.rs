//! A scripted worker at one question. It searches for the question's words and opens what is really
//! returned. It knows the key only so as to recognise the evidence when it comes upon it.

use super::sitting::Sitting;
use anyhow::Result;
use fastrand::Rng;
use model::{
    Millis, Span,
    assignment::{Action, Activity, Answer, Citation, Ending, Open, Task},
    search::{Found, Results, Search},
};
use study::{KeyItem, Question, QuestionKind};

/// How far from a hit it listens, either way.
const EARSHOT: Millis = Millis(20_000);
const RESULTS_TRIED: usize = 3;

pub struct Searcher<'a> {
    pub sitting: &'a mut Sitting,
    pub rng: &'a mut Rng,
    pub task: &'a Task,
    pub question: &'a Question,
}

impl Searcher<'_> {
    /// False if that would take it past the deadline.
    fn spend(&mut self, activity: Activity, seconds: std::ops::Range<u32>) -> bool {
        self.sitting.spend(activity, Millis(self.rng.u32(seconds.start * 1000..seconds.end * 1000)));
        // Real time passes too.
        self.sitting.clock + Millis(30_000) < self.task.time_left
    }

    pub async fn answer(&mut self) -> Result<(Ending, Answer)> {
        let mut words = text::words(&self.question.text);
        words.retain(|word| word.chars().count() > 3);
        words.sort_by_cached_key(|word| std::cmp::Reverse(word.len() + self.rng.usize(..6)));
        let needed = if self.question.kind() == QuestionKind::Multi { self.question.answers.len() } else { 1 };
        let mut answer = Answer::default();
        let patience = self.rng.usize(2..8);
        for word in words.into_iter().take(patience) {
            let by_metadata =
                !self.task.tools.keyword_search || (self.task.tools.metadata_search && self.rng.u8(..3) == 0);
            let search = if by_metadata {
                Search { metadata: word, ..Search::default() }
            } else {
                Search { q: word, ..Search::default() }
            };
            if !self.spend(Activity::Searching, 8..30) {
                return Ok(self.run_out(answer));
            }
            let (query, results): (_, Results) = self.sitting.ask("search", search).await?;
            for found in results.recordings.iter().take(RESULTS_TRIED) {
                if !answer.cites(&found.id) && self.rng.u8(..4) > 0 {
                    let Some(cited) = self.examine(found, query).await? else { return Ok(self.run_out(answer)) };
                    answer.cited.extend(cited);
                }
                if answer.cited.len() >= needed {
                    return Ok((Ending::Answered, answer));
                }
            }
        }
        Ok(match self.rng.u8(..5) {
            _ if !answer.cited.is_empty() => (Ending::Answered, answer),
            0 => (Ending::Answered, Answer { text: "a guess".into(), ..answer }),
            _ => (Ending::GaveUp, answer),
        })
    }

    fn run_out(&mut self, answer: Answer) -> (Ending, Answer) {
        self.sitting.spend(Activity::Idle, self.task.time_left - self.sitting.clock);
        (Ending::TimedOut, answer)
    }

    /// What it cites from the recording; none if its time ran out there.
    async fn examine(&mut self, found: &Found, query: uuid::Uuid) -> Result<Option<Vec<Citation>>> {
        let hit = (!found.hits.is_empty()).then(|| &found.hits[self.rng.usize(..found.hits.len())]);
        let opened = Open { recording: found.id.clone(), query: Some(query), word: hit.map(|hit| hit.word) };
        let (_, _): (_, serde::de::IgnoredAny) = self.sitting.ask("open", &opened).await?;
        let end = found.duration.unwrap_or(Millis(600_000));
        let (from, length) = match hit.and_then(|hit| hit.start) {
            Some(start) => (start - EARSHOT, EARSHOT + EARSHOT),
            None => (Millis(self.rng.u32(..=end.0 / 2)), Millis(self.rng.u32(30_000..120_000))),
        };
        let heard = Span::new(from, (from + length).min(end));
        self.sitting.spend(Activity::Listening, heard.duration());
        self.sitting.log(Action::Listen { opened, heard, speed: 1.0 });
        if !self.spend(Activity::Reading, 3..25) {
            return Ok(None);
        }
        let is_heard = |item: &&KeyItem| item.recording == found.id && item.span().overlaps(heard);
        let cited = self.question.answers.iter().filter(is_heard).map(|item| {
            let understood = item.accept.first().filter(|_| self.rng.u8(..10) > 0);
            Citation { recording: found.id.clone(), text: understood.map_or("something else", String::as_str).into() }
        });
        Ok(Some(cited.collect()))
    }
}
