//! A table of figures, whose first column names the rows.

use leptos::prelude::*;

pub fn cell(text: impl ToString) -> AnyView {
    text.to_string().into_any()
}

pub fn fixed(value: Option<f64>, places: usize) -> AnyView {
    cell(value.map_or_else(|| "–".into(), |value| format!("{value:.places$}")))
}

pub fn table(caption: impl Into<String>, heading: Vec<String>, rows: impl Iterator<Item = Vec<AnyView>>) -> AnyView {
    let caption: String = caption.into();
    let heading = heading.into_iter().map(|name| view! { <th scope="col">{name}</th> }).collect_view();
    let rows = rows.map(|cells| {
        let mut cells = cells.into_iter();
        view! { <tr><th scope="row">{cells.next()}</th>{cells.map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> }
    });
    view! {
        <div class="table" tabindex="0" role="group" aria-label=caption.clone()>
            <table><caption>{caption.clone()}</caption><thead><tr>{heading}</tr></thead><tbody>{rows.collect_view()}</tbody></table>
        </div>
    }
    .into_any()
}

pub fn names(heading: &[&str]) -> Vec<String> {
    heading.iter().map(|&name| name.to_owned()).collect()
}
