//! Finds words in a transcript that is on the page, by time and by element.

use super::transcript::decode_times;
use leptos::prelude::{document, window};
use model::{Millis, assignment::Passage};
use wasm_bindgen::JsCast;
use web_sys::Element;

pub fn select_all(within: &Element, selector: &str) -> Vec<Element> {
    let Ok(nodes) = within.query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|i| Some(nodes.item(i)?.unchecked_into())).collect()
}

fn times(paragraph: &Element) -> Vec<Millis> {
    decode_times(&paragraph.get_attribute("data-times").unwrap_or_default()).collect()
}

/// Every timed word, in order of time: speakers may overlap.
pub struct Timeline {
    paragraphs: Vec<Element>,
    words: Vec<(Millis, u32, u32)>,
}

impl Timeline {
    pub fn read(container: &Element) -> Self {
        let paragraphs = select_all(container, "[data-times]");
        let mut words = Vec::new();
        for (number, paragraph) in (0..).zip(&paragraphs) {
            words.extend((0..).zip(times(paragraph)).map(|(word, start)| (start, number, word)));
        }
        words.sort_unstable();
        Self { paragraphs, words }
    }

    /// The word that began last.
    pub fn word_at(&self, time: Millis) -> Option<Element> {
        let &(_, paragraph, word) = self.words[..self.words.partition_point(|word| word.0 <= time)].last()?;
        self.paragraphs[paragraph as usize].children().item(word)
    }
}

/// When a word starts, or the time on a stamp.
pub fn start_of(element: &Element) -> Option<Millis> {
    let parent = element.parent_element()?;
    if let Some(start) = element.get_attribute("data-start") {
        return start.parse().ok().map(Millis);
    }
    let before = std::iter::successors(element.previous_element_sibling(), Element::previous_element_sibling);
    times(&parent).get(before.count()).copied()
}

/// The first word of each run of marked words.
pub fn marked_runs(container: &Element) -> Vec<Element> {
    select_all(container, "[data-word] > mark:not(mark + mark)")
}

fn first_number(paragraph: &Element) -> Option<u32> {
    paragraph.get_attribute("data-word")?.parse().ok()
}

/// The numbers of the first and last words that are selected.
pub fn selected(container: &Element) -> Option<[u32; 2]> {
    let selection = window().get_selection().ok()?.filter(|selection| !selection.is_collapsed())?;
    let range = selection.get_range_at(0).ok()?;
    let touches = |element: &Element| range.intersects_node(element).unwrap_or(false);
    let paragraphs: Vec<Element> = select_all(container, "[data-word]").into_iter().filter(touches).collect();
    let within = |paragraph: &Element| -> Vec<u32> {
        let numbered = (first_number(paragraph).unwrap_or(0)..).zip(select_all(paragraph, "*"));
        numbered.filter(|(_, word)| touches(word)).map(|(number, _)| number).collect()
    };
    let first = paragraphs.iter().find_map(|paragraph| within(paragraph).first().copied())?;
    Some([first, paragraphs.iter().rev().find_map(|paragraph| within(paragraph).pop())?])
}

pub fn screen_height() -> f64 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
}

/// The paragraphs that are at least partly in the window, between `top` and the player.
pub fn passage_on_screen(top: f64) -> Option<Passage> {
    let turns = select_all(&document().document_element()?, ".turn");
    let player = document().query_selector(".player").ok().flatten();
    let bottom = player.map_or_else(screen_height, |player| player.get_bounding_client_rect().top());
    let first = turns.partition_point(|turn| turn.get_bounding_client_rect().bottom() <= top);
    let shown = &turns[first..];
    let shown = &shown[..shown.partition_point(|turn| turn.get_bounding_client_rect().top() < bottom)];
    let (first, last) = (shown.first()?.last_element_child()?, shown.last()?.last_element_child()?);
    Some(Passage {
        first_word: first_number(&first)?,
        last_word: first_number(&last)? + last.child_element_count().saturating_sub(1),
        start: times(&first).first().copied(),
        end: times(&last).last().copied(),
    })
}
