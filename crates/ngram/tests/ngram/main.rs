mod arpa;
mod estimation;

fn sentences(text: &str) -> Vec<ngram::Sentence> {
    text.lines().map(text::words).collect()
}
