//! Keeps sealed speech out of what workers typed before it was sealed: their queries, answers and comments.

use super::EVERYTHING;
use crate::{
    Result, Service,
    access::Audience,
    scope::ScopeKey,
    studies::{Study, events},
};
use index::{Query, View, Window};
use model::{
    LayerName, QuestionId, RecordingId, Span,
    assignment::Answer,
    sealing::{self, MARKER},
    search::{Aids, Rule},
    stored,
};
use serde_json::Value;
use sqlx::types::Json;
use std::collections::{HashMap, HashSet};
use study::{Design, log::ShownHit};

/// So many words in a row are a quotation, however common each is.
const QUOTATION: usize = 4;

/// The fields of an event that hold a worker's own words.
const TYPED: [&str; 4] = ["q", "metadata", "text", "answers"];

#[derive(Default)]
pub(crate) struct Censor {
    /// Later HITs never met the passages. Masking theirs would let anyone test guesses at what is sealed.
    last_hit: i64,
    spans: HashMap<RecordingId, Vec<Span>>,
    /// Folded. Said under a seal, and nowhere else in the study.
    words: HashSet<String>,
    quotations: HashSet<Vec<String>>,
    /// Those with evidence under a seal. Any answer to one may give it away.
    questions: HashSet<QuestionId>,
}

impl Censor {
    pub fn applies_to(&self, hit: i64) -> bool {
        hit <= self.last_hit
    }

    fn hides_answers_to(&self, question: &QuestionId) -> bool {
        self.questions.contains(question)
    }

    fn text(&self, text: &mut String) {
        self.mask(text, MARKER);
    }

    /// With no marker, which would be counted as a word that was sought.
    pub fn query(&self, query: &mut String) {
        self.mask(query, "…");
    }

    fn mask(&self, text: &mut String, marker: &str) {
        let (mut tokens, mut folded, mut ranges) = (text::Tokens::new(text), Vec::new(), Vec::new());
        while let Some(token) = tokens.advance() {
            folded.push(token.folded.to_owned());
            ranges.push(token.range);
        }
        let mut masked: Vec<bool> = folded.iter().map(|word| self.words.contains(word)).collect();
        for (at, _) in folded.windows(QUOTATION).enumerate().filter(|(_, run)| self.quotations.contains(*run)) {
            masked[at..at + QUOTATION].fill(true);
        }
        let each: Vec<_> = masked.into_iter().zip(ranges).collect();
        for run in each.chunk_by(|a, b| a.0 == b.0).rev().filter(|run| run[0].0) {
            text.replace_range(run[0].1.start..run[run.len() - 1].1.end, marker);
        }
    }

    pub fn answer(&self, question: &QuestionId, answer: &mut Answer) {
        for text in [&mut answer.text].into_iter().chain(answer.cited.iter_mut().map(|it| &mut it.text)) {
            match self.hides_answers_to(question) && !text.is_empty() {
                true => MARKER.clone_into(text),
                false => self.text(text),
            }
        }
    }

    /// Whether a grader must not be given an answer, with its question's key.
    pub fn withholds(&self, hit: i64, question: &QuestionId, answer: &Answer) -> bool {
        let mut masked = answer.clone();
        self.answer(question, &mut masked);
        self.hides_answers_to(question) || (self.applies_to(hit) && masked != *answer)
    }

    /// The design as TOML, if its questions or its key would tell what is sealed.
    pub fn design(&self, design: &Design) -> Option<String> {
        let mut masked = design.clone();
        for question in &mut masked.questions {
            self.text(&mut question.text);
            let hidden = self.hides_answers_to(&question.id);
            for accepted in question.answers.iter_mut().flat_map(|item| &mut item.accept) {
                if hidden { MARKER.clone_into(accepted) } else { self.text(accepted) }
            }
        }
        (masked != *design).then(|| toml::to_string(&masked).unwrap_or_default())
    }

    /// Masks every string in a value.
    fn strings(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.strings(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.strings(field)),
            _ => {}
        }
    }

    /// `question` is the one that was on show. A hit's time would tell which word is said there, so those go too.
    pub fn event(&self, question: Option<&QuestionId>, detail: &mut Value) {
        let Some(fields) = detail.as_object_mut() else { return };
        for (_, typed) in fields.iter_mut().filter(|(name, _)| TYPED.contains(&name.as_str())) {
            self.strings(typed);
        }
        if let Some((question, Ok(mut answer))) =
            question.zip(detail.get("cited").map(|_| serde_json::from_value(detail.clone())))
        {
            self.answer(question, &mut answer);
            (detail["text"], detail["cited"]) = (answer.text.into(), serde_json::json!(answer.cited));
        }
        for shown in detail.get_mut("shown").and_then(Value::as_array_mut).into_iter().flatten() {
            let seals = shown["recording"].as_str().and_then(|id| self.spans.get(&id.parse().ok()?));
            let Some((seals, hits)) = seals.zip(shown["hits"].as_array_mut()) else { continue };
            let span = |hit: ShownHit| Some(Span::new(hit.start?, hit.end?));
            hits.retain(|hit| !sealing::is_sealed(seals, serde_json::from_value(hit.clone()).ok().and_then(span)));
        }
    }
}

fn is_said(view: &View, word: &str) -> Result<bool> {
    let (query, aids) = (Query::parse(&format!("\"{word}\""))?, Aids { rule: Rule::Reader, ..Aids::PAPER });
    let found = view.search(&query, aids.into(), None, Window { offset: 0, limit: 0, hits_each: 0 })?;
    Ok(found.total_hits > found.possible_hits)
}

impl Service {
    /// `None` if nothing in the study is sealed or taken down.
    pub(crate) async fn censor(&self, study: &Study) -> Result<Option<Censor>> {
        self.censor_of(study, None).await
    }

    async fn censor_of(&self, study: &Study, only: Option<i64>) -> Result<Option<Censor>> {
        let sealed: Vec<(i64, String, bool, i64)> = sqlx::query_as(
            "SELECT r.key, r.id, r.taken_down_at NOTNULL, max(coalesce(r.taken_down_at, 0), coalesce(max(s.made_at), 0))
             FROM pinned_recording p JOIN recording r ON r.key = p.recording LEFT JOIN seal s ON s.recording = r.key
             WHERE p.study = ? AND r.key = coalesce(?, r.key) AND (r.taken_down_at NOTNULL OR s.key NOTNULL) GROUP BY r.key",
        )
        .bind(study.key)
        .bind(only)
        .fetch_all(self.database.read())
        .await?;
        let Some(since) = sealed.iter().map(|row| row.3).max() else { return Ok(None) };
        let last =
            sqlx::query_scalar("SELECT coalesce(max(key), 0) FROM assignment WHERE study = ? AND consented_at <= ?");
        let last_hit = last.bind(study.key).bind(since).fetch_one(self.database.read()).await?;
        let (mut censor, mut layers) = (Censor { last_hit, ..Censor::default() }, HashSet::<LayerName>::new());
        for (recording, id, taken_down, _) in sealed {
            let seals = match taken_down {
                true => vec![EVERYTHING],
                false => self.listed_seals(recording).await?.iter().map(|seal| seal.span).collect(),
            };
            let pinned = sqlx::query_as(
                "SELECT p.revision, l.name FROM pinned_transcript p JOIN layer l ON l.key = p.layer WHERE p.study = ? AND p.recording = ?",
            );
            let pinned: Vec<(i64, String)> =
                pinned.bind(study.key).bind(recording).fetch_all(self.database.read()).await?;
            for (revision, layer) in pinned {
                layers.insert(layer.parse()?);
                let runs =
                    sealing::runs(stored::decode_visible(&self.revision_body(revision).await?)?.segments, &seals);
                for passage in runs.chunk_by(|a, b| a.sealed == b.sealed).filter(|runs| runs[0].sealed) {
                    let words: Vec<String> = passage.iter().flat_map(|run| text::words(run.segment.text())).collect();
                    censor.quotations.extend(words.windows(QUOTATION).map(<[String]>::to_vec));
                    censor.words.extend(words.into_iter().filter(|word| !scoring::keywords::is_stop_word(word)));
                }
            }
            censor.spans.insert(id.parse()?, seals);
        }
        let is_sealed =
            |item: &study::KeyItem| censor.spans.get(&item.recording).is_some_and(|seals| item.is_under(seals));
        let questions = study.design.questions.iter().filter(|question| question.answers.iter().any(is_sealed));
        censor.questions = questions.map(|question| question.id.clone()).collect();

        let catalog = self.catalog().await?;
        for layer in layers {
            let key = ScopeKey::Pinned { audience: Audience::Researchers, study: study.key, layer: Some(layer) };
            let words = std::sync::Arc::new(std::mem::take(&mut censor.words));
            let unsaid = move |view: &View| {
                let each = words.iter().map(|word| Ok((!is_said(view, word)?).then(|| word.clone())));
                each.filter_map(Result::transpose).collect::<Result<_>>()
            };
            censor.words = self.with_view(&*self.scope(&catalog, &key).await?, unsaid).await?;
        }
        Ok(Some(censor))
    }

    /// Masks for good what workers took from a recording that is about to be erased, since afterwards nothing
    /// could tell what that was. It must be taken down first.
    pub(crate) async fn strike_from_logs(&self, recording: i64) -> Result<()> {
        for study in &self.catalog().await?.studies {
            let Some(censor) = self.censor_of(study, Some(recording)).await? else { continue };
            if let Some(design) = censor.design(&study.design) {
                let mut write = self.database.write().await?;
                sqlx::query("UPDATE study SET design = ? WHERE key = ?")
                    .bind(design)
                    .bind(study.key)
                    .execute(&mut *write)
                    .await?;
                write.commit().await?;
            }
            let hits = sqlx::query_scalar("SELECT json_group_array(key) FROM assignment WHERE study = ? AND key <= ?");
            let Json::<Vec<i64>>(hits) =
                hits.bind(study.key).bind(censor.last_hit).fetch_one(self.database.read()).await?;
            for hits in hits.chunks(100) {
                let mut write = self.database.write().await?;
                let mut logged = events::of_hits(&mut write, hits).await?;
                let changed = events::censor(&mut logged, &censor)?;
                let changed: Vec<_> = changed.iter().map(|&at| (logged[at].key, &logged[at].json)).collect();
                let trials = sqlx::query_scalar(
                    "SELECT json_group_array(json_array(assignment, position, question, json(answer))) FROM trial
                     WHERE assignment IN (SELECT value FROM json_each(?)) AND answer != '{}'",
                );
                let Json::<Vec<(i64, u32, QuestionId, Answer)>>(mut trials) =
                    trials.bind(Json(hits)).fetch_one(&mut *write).await?;
                trials.iter_mut().for_each(|(_, _, question, answer)| censor.answer(question, answer));
                sqlx::query(
                    "UPDATE event SET detail = value -> 1 FROM json_each(?) WHERE event.key = value ->> 0;
                     UPDATE trial SET answer = value -> 3 FROM json_each(?) WHERE (assignment, position) = (value ->> 0, value ->> 1);
                     DELETE FROM digest WHERE assignment IN (SELECT value FROM json_each(?))",
                )
                .bind(Json(changed))
                .bind(Json(trials))
                .bind(Json(hits))
                .execute(&mut *write)
                .await?;
                write.commit().await?;
            }
        }
        Ok(())
    }
}
