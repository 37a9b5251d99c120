//! Labelled form controls.

use crate::page::textarea_text;
use leptos::prelude::*;

/// `kind` is the input's type.
pub fn input(kind: &'static str, label: impl Into<String>, name: impl Into<String>, value: &str) -> AnyView {
    view! { <label><span>{label.into()}</span><input type=kind name=name.into() value=value.to_owned() autocomplete="off" /></label> }.into_any()
}

pub fn textarea(label: impl Into<String>, name: impl Into<String>, text: &str) -> AnyView {
    let rows = (text.lines().count() + text.len() / 80).clamp(1, 12);
    view! { <label><span>{label.into()}</span><textarea name=name.into() rows=rows inner_html=textarea_text(text)></textarea></label> }.into_any()
}

pub fn check(label: impl Into<String>, name: &'static str, value: &str, checked: bool) -> AnyView {
    view! { <label class="check"><input type="checkbox" name=name value=value.to_owned() checked=checked />{label.into()}</label> }.into_any()
}

/// A box or radio button in a table, which the headings label for those who can see them.
pub fn bare(kind: &'static str, label: String, name: &'static str, value: &str, checked: bool) -> AnyView {
    view! { <input type=kind aria-label=label name=name value=value.to_owned() checked=checked /> }.into_any()
}

pub fn hidden(name: impl Into<String>, value: impl ToString) -> AnyView {
    view! { <input type="hidden" name=name.into() value=value.to_string() /> }.into_any()
}

/// Each is a value and its label.
pub fn options<V: AsRef<str>, L: Into<String>>(each: impl IntoIterator<Item = (V, L)>, chosen: &str) -> AnyView {
    let option = |(value, label): (V, L)| {
        let value = value.as_ref().to_owned();
        view! { <option selected={value == chosen} value=value.clone()>{label.into()}</option> }
    };
    each.into_iter().map(option).collect_view().into_any()
}

pub fn select(label: impl Into<String>, name: impl Into<String>, options: AnyView) -> AnyView {
    view! { <label><span>{label.into()}</span><select name=name.into()>{options}</select></label> }.into_any()
}

/// Text to copy.
pub fn copyable(label: impl Into<String>, text: String) -> AnyView {
    view! { <div class="copyable"><b>{label.into()}</b><p>{text}</p></div> }.into_any()
}

/// A table of text, which a keyboard can scroll.
pub fn listing(
    label: &'static str,
    headings: &[&'static str],
    rows: impl IntoIterator<Item = Vec<AnyView>>,
) -> AnyView {
    let row = |cells: Vec<AnyView>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    let (headings, rows) =
        (headings.iter().map(|&it| view! { <th>{it}</th> }).collect_view(), rows.into_iter().map(row).collect_view());
    view! {
        <div class="table" tabindex="0" role="region" aria-label=label>
            <table class="text"><thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table>
        </div>
    }
    .into_any()
}

pub fn link(address: String, text: impl Into<String>) -> AnyView {
    view! { <a href=address>{text.into()}</a> }.into_any()
}

/// Links to the pages before and after, where there are any.
pub fn paging(before: Option<String>, place: String, after: Option<String>) -> Option<AnyView> {
    (before.is_some() || after.is_some()).then(|| {
        view! {
            <nav class="paging" aria-label="Pages">
                {before.map(|address| view! { <a href=address rel="prev">"Previous"</a> })}
                <span>{place}</span>
                {after.map(|address| view! { <a href=address rel="next">"Next"</a> })}
            </nav>
        }
        .into_any()
    })
}
