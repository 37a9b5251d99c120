//! Graders' verdicts on answers. Identical answers share them.

use crate::{Outcome, plain_words, stats::kappa};
use model::{QuestionId, assignment::Answer};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};

/// Names an answer to a question, less what cannot matter: case, punctuation, how numbers are written.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AnswerKey(pub String);

impl AnswerKey {
    pub fn new(question: &QuestionId, answer: &Answer) -> Self {
        let mut hasher = blake3::Hasher::new();
        let cited = answer.cited.iter().map(|citation| (citation.recording.as_str(), &citation.text));
        for (name, text) in [(question.as_str(), &answer.text)].into_iter().chain(cited) {
            hasher.update(format!("{name}\n{}\n", plain_words(text).join(" ")).as_bytes());
        }
        Self(format!("{question}-{}", &hasher.finalize().to_hex()[..24]))
    }

    pub fn question(&self) -> &str {
        self.0.rsplit_once('-').unwrap_or_default().0
    }
}

/// For each answer, each grader's last verdict, oldest first.
#[derive(Debug, Default)]
pub struct Grades(HashMap<AnswerKey, Vec<(String, Outcome)>>);

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Agreement {
    pub graders: [String; 2],
    /// Distinct answers that both have graded.
    pub answers: usize,
    pub agreed: usize,
    pub kappa: Option<f64>,
}

impl Grades {
    /// In the order in which they were given.
    pub fn add(&mut self, answer: AnswerKey, grader: String, outcome: Outcome) {
        let verdicts = self.0.entry(answer).or_default();
        verdicts.retain(|(earlier, _)| *earlier != grader);
        verdicts.push((grader, outcome));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn verdicts(&self, answer: &AnswerKey) -> &[(String, Outcome)] {
        self.0.get(answer).map_or(&[], Vec::as_slice)
    }

    /// What most graders gave; of equals, the last given.
    pub fn outcome(&self, answer: &AnswerKey) -> Option<Outcome> {
        let given = || self.verdicts(answer).iter().map(|&(_, outcome)| outcome);
        given().max_by_key(|&outcome| given().filter(|&other| other == outcome).count())
    }

    /// For each two graders who have graded the same answers.
    pub fn agreement(&self) -> Vec<Agreement> {
        let mut shared: BTreeMap<[&String; 2], Vec<(Outcome, Outcome)>> = BTreeMap::new();
        for verdicts in self.0.values() {
            for ((a, first), (b, second)) in verdicts.iter().flat_map(|a| verdicts.iter().map(move |b| (a, b))) {
                if a < b {
                    shared.entry([a, b]).or_default().push((*first, *second));
                }
            }
        }
        let agreement = shared.into_iter().map(|(graders, pairs)| Agreement {
            graders: graders.map(String::clone),
            answers: pairs.len(),
            agreed: pairs.iter().filter(|(first, second)| first == second).count(),
            kappa: kappa(&pairs),
        });
        agreement.collect()
    }
}

impl std::fmt::Display for Agreement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { graders: [first, second], answers, agreed, kappa } = self;
        let kappa = kappa.map(|kappa| format!(" (Cohen's kappa {kappa:.2})")).unwrap_or_default();
        write!(f, "Graders {first} and {second} agree on {agreed} of the {answers} that both have graded{kappa}.")
    }
}
