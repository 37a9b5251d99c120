use crate::Millis;
use serde::{Deserialize, Serialize};

/// A recording's open-ended description. Fields keep the order in which they were added.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Metadata(Vec<Field>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub values: Vec<String>,
}

/// An entry of a recording's index: what is talked about from a moment on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Topic {
    pub start: Millis,
    pub title: String,
    pub synopsis: String,
    /// The first words said.
    pub excerpt: String,
    pub keywords: Vec<String>,
    pub links: Vec<String>,
}

/// What most catalogues say of an interview, under one heading or another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facts {
    Narrators,
    Interviewers,
    Date,
    Subjects,
    Places,
    Summary,
    Language,
    Rights,
}

impl Facts {
    /// The usual headings, the likeliest first.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let names = match self {
            Self::Narrators => "narrator,narrators,interviewee,interviewees,creator",
            Self::Interviewers => "interviewer,interviewers,contributor",
            Self::Date => "date,interview date,date of interview,interview_date,year",
            Self::Subjects => "subject,subjects,topics,keywords,keyword",
            Self::Places => "place,places,location,coverage",
            Self::Summary => "description,summary,abstract",
            Self::Language => "language",
            Self::Rights => "rights,rights statement,rightsstatement,usage,license,licence,copyright",
        };
        names.split(',')
    }
}

impl Metadata {
    pub fn fields(&self) -> &[Field] {
        &self.0
    }

    /// Adds a value, unless it is blank or the field already has it.
    pub fn add(&mut self, name: &str, value: &str) {
        let (name, value) = (name.trim(), value.trim());
        if value.is_empty() {
            return;
        }
        match self.0.iter_mut().find(|field| field.name.eq_ignore_ascii_case(name)) {
            Some(field) if field.values.iter().any(|known| known == value) => {}
            Some(field) => field.values.push(value.to_owned()),
            None => self.0.push(Field { name: name.to_owned(), values: vec![value.to_owned()] }),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|field| !field.name.eq_ignore_ascii_case(name));
    }

    /// A field's values. Names match in any letter case.
    pub fn values(&self, name: &str) -> &[String] {
        let field = self.0.iter().find(|field| field.name.eq_ignore_ascii_case(name));
        field.map_or(&[], |field| &field.values)
    }

    pub fn retain(&mut self, keep: impl Fn(&Field) -> bool) {
        self.0.retain(keep);
    }

    /// Drops each field that repeats one of these, as a sheet's column of media addresses does.
    pub fn drop_mentions(&mut self, texts: &[String]) {
        self.retain(|field| !field.values.iter().any(|value| texts.iter().any(|text| value.contains(text))));
    }

    /// The field that gives these facts, if it has one.
    pub fn field_for(&self, facts: Facts) -> Option<&Field> {
        facts.names().find_map(|name| self.0.iter().find(|field| field.name.eq_ignore_ascii_case(name)))
    }

    pub fn facts(&self, facts: Facts) -> &[String] {
        self.field_for(facts).map_or(&[], |field| &field.values)
    }

    /// Who spoke and when.
    pub fn byline(&self) -> String {
        [self.facts(Facts::Narrators), self.facts(Facts::Date)].concat().join(" · ")
    }

    pub fn summary(&self) -> String {
        self.facts(Facts::Summary).join("; ")
    }

    /// Takes each field of `newer` in place of the one of the same name, and keeps the rest.
    pub fn update(&mut self, newer: Metadata) {
        for field in newer.0 {
            match self.0.iter_mut().find(|old| old.name.eq_ignore_ascii_case(&field.name)) {
                Some(old) => *old = field,
                None => self.0.push(field),
            }
        }
    }
}
