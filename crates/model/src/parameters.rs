//! A search as the parameters of a form or an address.

use crate::{
    InvalidName, InvalidProbability,
    search::{Filter, InvalidFilter, InvalidSort, Search},
};

#[derive(Debug, thiserror::Error)]
pub enum InvalidParameter {
    #[error("`{0}` must be a whole number, 0 or more")]
    Number(&'static str),
    #[error(transparent)]
    Sort(#[from] InvalidSort),
    #[error(transparent)]
    Filter(#[from] InvalidFilter),
    #[error(transparent)]
    Confidence(#[from] InvalidProbability),
    #[error(transparent)]
    Name(#[from] InvalidName),
}

impl Search {
    /// A blank value is no value, and other names are passed over.
    pub fn from_parameters(parameters: &[(String, String)]) -> Result<Self, InvalidParameter> {
        let mut search = Self::default();
        for (name, value) in parameters.iter().filter(|(_, value)| !value.trim().is_empty()) {
            let number = |name| value.trim().parse().map_err(|_| InvalidParameter::Number(name));
            match name.as_str() {
                "q" => search.q = value.clone(),
                "metadata" => search.metadata = value.clone(),
                "where" => search.filters.push(value.parse()?),
                "offset" => search.offset = number("offset")?,
                "limit" => search.limit = Some(number("limit")?),
                "hits" => search.hits = Some(number("hits")?),
                "confidence" => search.confidence = Some(value.parse()?),
                "recording" => search.recording = Some(value.parse()?),
                "sort" => search.sort = Some(value.parse()?),
                other => match other.split_once('.') {
                    Some(("from", field)) => search.bound(field, 0, value),
                    Some(("to", field)) => search.bound(field, 1, value),
                    _ => {}
                },
            }
        }
        Ok(search)
    }

    /// A form sends a range's two ends apart, as `from.FIELD` and `to.FIELD`.
    fn bound(&mut self, field: &str, end: usize, value: &str) {
        let is_open = |it: &mut Filter| it.field == field && it.bounds().is_some_and(|bounds| bounds[end].is_empty());
        let other = self.filters.pop_if(is_open);
        let mut bounds = other.as_ref().and_then(Filter::bounds).unwrap_or_default();
        bounds[end] = value.trim();
        self.filters.push(Filter { field: field.to_owned(), value: bounds.join("..") });
    }

    /// What [`Search::from_parameters`] reads back.
    pub fn parameters(&self) -> Vec<(&'static str, String)> {
        let mut parameters = vec![("q", self.q.clone()), ("metadata", self.metadata.clone())];
        parameters.extend(self.filters.iter().map(|filter| ("where", filter.to_string())));
        parameters.extend(self.confidence.map(|it| ("confidence", it.get().to_string())));
        parameters.extend(self.recording.as_ref().map(|id| ("recording", id.to_string())));
        parameters.extend(self.hits.map(|hits| ("hits", hits.to_string())));
        parameters.extend(self.sort.map(|sort| ("sort", sort.name().to_owned())));
        parameters.extend((self.offset > 0).then(|| ("offset", self.offset.to_string())));
        parameters.extend(self.limit.map(|limit| ("limit", limit.to_string())));
        parameters
    }
}
