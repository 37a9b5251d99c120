//! How a language model is made from training sentences and what comes from outside.

use super::{HeldOut, sentence};
use anyhow::{Context, Result, ensure};
use formats::Encoding;
use ngram::{Model, Sentence};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(skip)]
pub struct Texts {
    /// The language model's order: 3 or 4
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(3..=4))]
    order: u8,
    /// A list of words to add to the vocabulary, such as names or a dictionary
    #[arg(long, value_name = "FILE")]
    words: Vec<PathBuf>,
    /// Outside text to mix into the language model
    #[arg(long, value_name = "FILE")]
    text: Vec<PathBuf>,
    /// An outside language model to mix in
    #[arg(long, value_name = "FILE")]
    arpa: Option<PathBuf>,
    /// The encoding of those files, if they have no byte-order mark [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
}

pub struct Recipe {
    order: usize,
    listed: Vec<String>,
    outside: Vec<Model>,
    /// Changes when any of its inputs does.
    pub digest: String,
}

impl Texts {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.text.is_empty() && self.arpa.is_none()
    }

    pub fn read(&self, held_out: &HeldOut) -> Result<Recipe> {
        let read = |path: &Path| {
            let text = formats::read_text(path, self.encoding.unwrap_or_default())?;
            ensure!(text.contains(char::is_alphanumeric), "{} has no words in it", path.display());
            Ok(text)
        };
        let (order, mut listed, mut sentences, mut outside) = (self.order.into(), Vec::new(), Vec::new(), Vec::new());
        for path in &self.words {
            listed.extend(selection::spelled_out(text::words(&read(path)?)));
        }
        for path in &self.text {
            let text = read(path)?;
            let pieces = text.split(['\n', '\r', '?', '!']).flat_map(|line| line.split(". ")).map(sentence);
            sentences.extend(pieces.filter(|it| !it.is_empty() && !held_out.has(it)));
        }
        outside.extend((!sentences.is_empty()).then(|| Model::estimate(order, &sentences, &[])));
        let arpa = self.arpa.as_deref().map(read).transpose()?;
        for (text, path) in arpa.iter().zip(&self.arpa) {
            outside.push(Model::from_arpa(text).with_context(|| path.display().to_string())?);
        }
        let digest = super::digest(&(order, &listed, &sentences, &arpa));
        Ok(Recipe { order, listed, outside, digest })
    }
}

impl Recipe {
    /// Whether it brings a decoding dictionary.
    pub fn has_vocabulary(&self) -> bool {
        !self.listed.is_empty() || !self.outside.is_empty()
    }

    /// A model of `sentences`, or else `borrowed`, with the rest mixed in by the shares that suit `dev`.
    pub fn language<'a>(
        &self,
        sentences: impl Iterator<Item = &'a Sentence>,
        borrowed: Option<Model>,
        dev: &[Sentence],
    ) -> Option<Model> {
        let mut sentences = sentences.peekable();
        let own = (sentences.peek().is_some() || !self.listed.is_empty())
            .then(|| Model::estimate(self.order, sentences, &self.listed));
        let mix = |so_far: Option<Model>, other: &Model| {
            Some(so_far.map_or_else(|| other.clone(), |it| it.mix(other, it.best_share(other, dev))))
        };
        borrowed.iter().chain(&self.outside).fold(own, mix)
    }
}
