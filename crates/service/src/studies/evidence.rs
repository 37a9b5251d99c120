//! What the reference says: at each piece of evidence, and of which words are names.

use super::{HitRecord, Study};
use crate::{
    Error, Result, Service, Viewer,
    access::Audience,
    evaluation::sought_terms,
    scope::{Scope, ScopeKey},
};
use index::{Query, View, Window};
use model::{LayerName, Millis, Span, StudyId, search::Aids, stored};
use std::{collections::HashMap, sync::Arc};
use study::{Condition, Failure, KeyItem, Trial};

/// A recogniser's times for a word differ from the reference's by less than this.
const SLACK: Millis = Millis(2000);

pub(super) struct Evidence<'a> {
    service: &'a Service,
    study: &'a Study,
    reference: Arc<Scope>,
    /// For each question and item of its key: the folded words, each between spaces.
    said: Vec<Vec<String>>,
    terms: HashMap<String, Vec<String>>,
    /// By condition, question, item and term.
    held: HashMap<(&'a str, usize, usize, String), bool>,
}

fn lies_in(item: &KeyItem, span: Option<Span>, slack: Millis) -> bool {
    span.is_none_or(|span| Span::new(span.start - slack, span.end + slack).overlaps(item.span()))
}

impl Service {
    pub(crate) async fn study_scope(&self, study: &Study, layer: Option<&LayerName>) -> Result<Arc<Scope>> {
        let key = ScopeKey::Pinned { audience: Audience::Researchers, study: study.key, layer: layer.cloned() };
        self.scope(&*self.catalog().await?, &key).await
    }

    /// What its researcher must be told, if a librarian has since kept any question's evidence from workers.
    pub async fn lost_evidence(&self, viewer: &Viewer, id: &StudyId) -> Result<Option<String>> {
        let study = self.study(viewer, id).await?;
        let key = ScopeKey::Pinned { audience: Audience::Workers, study: study.key, layer: None };
        let scope = self.scope(&*self.catalog().await?, &key).await?;
        let is_lost = |item: &KeyItem| {
            let entry = scope.find(&item.recording).map(|slot| &scope.entries[slot]);
            !entry.is_ok_and(|entry| entry.sight.transcript && !item.is_under(entry.seals()))
        };
        let lost = study.design.questions.iter().filter(|question| question.answers.iter().any(is_lost));
        let lost: Vec<&str> = lost.map(|question| question.id.as_str()).collect();
        Ok((!lost.is_empty()).then(|| {
            format!("Evidence for these questions has been sealed or withdrawn since the study opened, so workers can no longer find it: {}.", lost.join(", "))
        }))
    }
}

impl<'a> Evidence<'a> {
    /// None if the study has no reference.
    pub async fn load(service: &'a Service, study: &'a Study) -> Result<Option<Self>> {
        let Some(layer) = &study.reference else { return Ok(None) };
        let reference = service.study_scope(study, Some(layer)).await?;
        let mut said = Vec::new();
        for question in &study.design.questions {
            let mut passages = Vec::new();
            for item in &question.answers {
                let mut passage = String::from(" ");
                let entry = reference.find(&item.recording).ok().map(|slot| &reference.entries[slot]);
                if let Some((revision, seals)) = entry.and_then(|entry| Some((entry.revision?, entry.seals()))) {
                    let body = service.revision_body(revision).await?;
                    let (transcript, _) = stored::decode_visible(&body)?.without(seals, false);
                    let near = transcript.segments.iter().filter(|segment| lies_in(item, segment.span, Millis::ZERO));
                    let words =
                        near.flat_map(|segment| segment.words()).filter(|word| lies_in(item, word.span, Millis::ZERO));
                    passage.extend(words.flat_map(|word| text::words(word.text)).map(|token| token + " "));
                }
                passages.push(passage);
            }
            said.push(passages);
        }
        Ok(Some(Self { service, study, reference, said, terms: HashMap::new(), held: HashMap::new() }))
    }

    pub async fn explain(&mut self, hit: &HitRecord, trial: &Trial) -> Result<Failure> {
        let design = &self.study.design;
        let condition = hit.condition.as_deref().and_then(|name| design.condition(name));
        let condition = condition.ok_or_else(|| Error::Fault("a HIT has lost its condition".into()))?;
        let mut sought = vec![None; trial.log.evidence.len()];
        for (item, _) in trial.log.evidence.iter().enumerate().filter(|(_, reach)| !reach.shown && !reach.met) {
            for query in &trial.log.queries {
                let terms = self.terms.entry(query.clone()).or_insert_with(|| sought_terms(query));
                let passage = &self.said[trial.question][item];
                for term in
                    terms.iter().filter(|term| passage.contains(&format!(" {term} "))).cloned().collect::<Vec<_>>()
                {
                    sought[item] = sought[item].max(Some(self.is_held(condition, trial.question, item, term).await?));
                }
            }
        }
        Ok(Failure::of(&design.questions[trial.question], trial, |item| sought[item]))
    }

    /// Whether the condition's search has a hit for the term at that evidence.
    async fn is_held(&mut self, condition: &'a Condition, question: usize, item: usize, term: String) -> Result<bool> {
        let key = (&*condition.name, question, item, term);
        if let Some(&held) = self.held.get(&key) {
            return Ok(held);
        }
        let item = &self.study.design.questions[question].answers[item];
        let scope = self.service.study_scope(self.study, condition.layer.as_ref()).await?;
        let Ok(slot) = scope.find(&item.recording) else { return Ok(false) };
        let quote = if key.3.contains(' ') { "\"" } else { "" };
        let (query, aids) = (Query::parse(&format!("{quote}{}{quote}", key.3))?, condition.aids());
        let hits = self.service.with_view(&scope, move |view| view.hits(slot, &query, aids.into())).await?;
        Ok(*self.held.entry(key).or_insert(hits.iter().any(|hit| lies_in(item, hit.span, SLACK))))
    }

    /// Whether the reference mostly writes each phrase with a capital in mid-sentence. None where it cannot say.
    pub async fn are_names(&self, phrases: Vec<String>) -> Result<Vec<Option<bool>>> {
        let judge = move |view: &View| phrases.iter().map(|phrase| is_name(view, phrase)).collect::<Result<Vec<_>>>();
        self.service.with_view(&self.reference, judge).await
    }
}

fn is_name(view: &View, phrase: &str) -> Result<Option<bool>> {
    let (query, aids) = (Query::parse(&format!("\"{phrase}\""))?, Aids { rule: Default::default(), ..Aids::PAPER });
    let found = view.search(&query, aids.into(), None, Window { offset: 0, limit: 8, hits_each: 2 })?;
    let telling = found.recordings.iter().flat_map(|found| &found.hits).filter_map(|hit| {
        let (before, written) = (hit.context[..hit.mark.start].trim_end(), &hit.context[hit.mark.clone()]);
        let in_mid_sentence = before.ends_with(|c: char| c.is_alphanumeric() || c == ',');
        let has_case = hit.context.contains(char::is_lowercase) && hit.context.contains(char::is_uppercase);
        let mut words = written.split(' ').skip(usize::from(!in_mid_sentence)).peekable();
        let capital = |word: &str| {
            word.starts_with(char::is_uppercase)
                && !text::words(word).iter().all(|it| scoring::keywords::is_stop_word(it))
        };
        (words.peek().is_some() && (has_case || written.contains(char::is_lowercase))).then(|| words.any(capital))
    });
    let (names, all) = telling.fold((0, 0), |(names, all), is_name| (names + usize::from(is_name), all + 1));
    Ok((all > 0).then_some(names * 4 > all * 3))
}
