//! A transcript as markup. It carries its own times, so a page sends it once.

use leptos::prelude::*;
use model::{Millis, links, reading::Paragraph};
use std::fmt::Write;

/// With a `page`, each paragraph's time is a link to that moment of it. `quoted` are the first and last words of a
/// passage to pick out.
#[component]
pub fn Transcript(
    paragraphs: Vec<Paragraph>,
    #[prop(optional)] page: Option<String>,
    #[prop(optional_no_strip)] quoted: Option<[u32; 2]>,
) -> impl IntoView {
    let paragraphs = paragraphs.into_iter().map(|paragraph| {
        if paragraph.text.is_empty() {
            return view! { <p class="gap">"A passage is sealed here."</p> }.into_any();
        }
        let stamp = paragraph.starts.first().map(|&start| stamp(start, page.as_deref()));
        let (words, times) = (words(&paragraph, quoted), encode_times(&paragraph.starts));
        view! {
            <div class=if paragraph.sealed { "turn sealed" } else { "turn" }>
                {stamp}
                {paragraph.speaker.map(|speaker| view! { <b class="speaker">{speaker}</b> })}
                {paragraph.sealed.then(|| view! { <b class="seal-label">"Sealed: only librarians see and hear this"</b> })}
                <p data-word=paragraph.first_word data-times=times inner_html=words></p>
            </div>
        }
        .into_any()
    });
    view! { <div class="transcript">{paragraphs.collect_view()}</div> }.into_any()
}

/// A time that plays from there. With a `page` it is a link, which works without scripts.
pub fn stamp(time: Millis, page: Option<&str>) -> AnyView {
    let text = time.to_string();
    match page {
        Some(page) => view! { <a class="stamp" data-start=time.0 href=links::moment(page, time)>{text}</a> }.into_any(),
        None => view! { <button type="button" class="stamp" data-start=time.0>{text}</button> }.into_any(),
    }
}

/// One element for each word. A string is many times quicker to build than as many views.
fn words(paragraph: &Paragraph, quoted: Option<[u32; 2]>) -> String {
    let mut html = String::with_capacity(paragraph.text.len() * 4);
    let (mut marked, mut possible) = (paragraph.marked.iter().peekable(), paragraph.possible.iter().peekable());
    for (number, word) in (paragraph.first_word..).zip(paragraph.text.split(' ')) {
        let word = html_escape::encode_text(word);
        let _ = match (marked.next_if_eq(&&number), possible.next_if(|(own, _)| *own == number)) {
            (_, Some((_, caveat))) => {
                let caveat = html_escape::encode_double_quoted_attribute(caveat);
                write!(html, "<mark id=\"w{number}\" class=\"possible\" title=\"{caveat}\">{word}</mark> ")
            }
            (Some(_), None) => write!(html, "<mark id=\"w{number}\">{word}</mark> "),
            (None, None) if quoted.is_some_and(|[first, last]| (first..=last).contains(&number)) => {
                let id = if quoted.is_some_and(|[first, _]| first == number) { " id=\"passage\"" } else { "" };
                write!(html, "<span class=\"quoted\"{id}>{word}</span> ")
            }
            (None, None) => write!(html, "<span>{word}</span> "),
        };
    }
    html
}

/// Hundredths of a second since the word before, which compress well.
fn encode_times(starts: &[Millis]) -> String {
    let (mut text, mut previous) = (String::new(), 0);
    for start in starts.iter().map(|start| i64::from(start.0 / 10)) {
        let _ = write!(text, "{} ", start - previous);
        previous = start;
    }
    text
}

pub(super) fn decode_times(text: &str) -> impl Iterator<Item = Millis> {
    text.split_whitespace().filter_map(|step| step.parse::<i64>().ok()).scan(0, |time, step| {
        *time += step;
        Some(Millis((*time * 10) as u32))
    })
}
