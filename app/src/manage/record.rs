//! Editing a recording's metadata.

use super::desk::{Desk, Said, saved};
use crate::{
    Fields,
    controls::{hidden, input, textarea},
    page::{Answer, Page},
};
use axum::response::{IntoResponse, Response};
use leptos::prelude::*;
use model::Metadata;
use service::{Error, access::Holding, recordings::Edition};

pub async fn page(desk: Desk<Holding>, asked: Fields) -> Answer {
    let Edition { number, description } = desk.service.edition(&desk.viewer, desk.name(), None).await?;
    Ok(show(&desk, number, &description.metadata, Said::from(&asked)))
}

fn show(desk: &Desk<Holding>, base: i64, metadata: &Metadata, said: Said) -> Page {
    let own = metadata.fields().iter().map(|field| field.name.as_str()).filter(|name| !name.is_empty());
    let others = ["Title"].into_iter().chain(desk.collection.fields.iter().map(|field| field.name.as_str()));
    let mut names: Vec<&str> = own.chain(others.filter(|name| metadata.values(name).is_empty())).collect();
    names.sort_by_key(|name| !name.eq_ignore_ascii_case("title"));
    desk.page("/record", said, || {
        let fields = names.into_iter().map(|name| {
            let (values, key) = (metadata.values(name), format!("field.{name}"));
            let rule = desk.collection.fields.iter().find(|rule| rule.name.eq_ignore_ascii_case(name));
            let private = desk.collection.published && rule.is_some_and(|rule| rule.public != Some(true));
            let label = |nth: usize| format!("{name}{}{}", if nth > 0 { format!(" {}", nth + 1) } else { String::new() }, if private { " (not public)" } else { "" });
            let boxes = (0..values.len().max(1)).map(|nth| textarea(label(nth), &key, values.get(nth).map_or("", String::as_str)));
            view! { <div class="field">{boxes.collect_view()}</div> }
        });
        let known = desk.collection.fields.iter().map(|field| view! { <option value=field.name.clone()></option> });
        view! {
            <form class="stack" method="post" action=desk.address("/record")>
                {hidden("base", base)}
                <p class="facts">"Empty a box to remove its value. An import leaves your edits alone unless it is told to replace them."</p>
                {fields.collect_view()}
                <fieldset class="row">
                    <legend>"Add a value, to one of these fields or a new one"</legend>
                    <label><span>"Field"</span><input name="new_name" list="fields" autocomplete="off" /></label>
                    <datalist id="fields">{known.collect_view()}</datalist>
                    {input("text", "Value", "new_value", metadata.values("").first().map_or("", String::as_str))}
                </fieldset>
                <div><button class="primary">"Save the record"</button></div>
            </form>
        }
        .into_any()
    })
}

pub async fn save(desk: Desk<Holding>, form: Fields) -> Answer<Response> {
    let (base, mut typed) = (form.number("base")?, Metadata::default());
    let values = form.pairs().iter().filter_map(|(name, value)| Some((name.strip_prefix("field.")?, value.as_str())));
    values.chain([(form.get("new_name"), form.get("new_value"))]).for_each(|(name, value)| typed.add(name, value));
    Ok(match desk.service.edit(&desk.viewer, desk.name(), base, |it| it.metadata = typed.clone()).await {
        Ok(()) => saved(desk.address("/record")),
        Err(Error::Conflict(why)) => {
            // Their other changes are taken in, so that saving again overwrites only what the message names.
            let old = desk.service.edition(&desk.viewer, desk.name(), Some(base)).await?.description.metadata;
            let Edition { number, description } = desk.service.edition(&desk.viewer, desk.name(), None).await?;
            let (mut shown, mut theirs) = (description.metadata.clone(), String::new());
            for name in old
                .fields()
                .iter()
                .chain(typed.fields())
                .map(|field| &field.name)
                .filter(|name| old.values(name) != typed.values(name))
            {
                let now = description.metadata.values(name);
                let told = format!("\nThey have {name}: {}", now.join("; "));
                theirs.extend((now != old.values(name) && !theirs.contains(&told)).then_some(told));
                shown.remove(name);
                typed.values(name).iter().for_each(|value| shown.add(name, value));
            }
            let said = format!(
                "{}{theirs}\nYour words are below. Save again to put them in place of theirs.",
                model::sentence(&why)
            );
            show(&desk, number, &shown, Said::Problem(said)).into_response()
        }
        Err(error) => show(&desk, base, &typed, Said::mistake(error)?).into_response(),
    })
}
