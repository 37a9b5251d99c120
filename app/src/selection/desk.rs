//! One collection's page: the utterance in hand, the budget, and the work that is outside.

use super::{HOME, address};
use crate::{
    Site, Visit,
    failure::Problem,
    page::{Answer, Page, textarea_text},
};
use leptos::prelude::*;
use model::{CollectionId, links, search::counted};
use service::{
    collections::LayerKind,
    sets::NamedSet,
    training::{Batch, Desk, State, Turn, Utterance},
};

pub const PURPOSE: &str = "A few hours of transcription go furthest on utterances with rare words that the recogniser \
    is unsure of. Correct them here, best first, and they become the training set for a better model.";

#[derive(Clone, Default, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    pub layer: String,
    pub set: String,
    pub hours: String,
    pub seed_text: String,
    pub again: Option<String>,
}

/// What the last request leaves to be shown.
#[derive(Default)]
pub struct News {
    pub open: Option<String>,
    pub dry: bool,
    pub problem: Option<String>,
    pub notes: Vec<String>,
    /// What was sent and refused.
    pub typed: Option<String>,
    pub settings: Option<Settings>,
}

pub async fn page(site: &Site, Visit { service, viewer }: &Visit, id: &CollectionId, news: News) -> Answer {
    let (desk, sets) = (service.desk(viewer, id, news.open.as_deref()).await?, service.named_sets(viewer, id).await?);
    // Words that were typed for one utterance must not be offered for another.
    let is_same = desk.turn.as_ref().map(|turn| &turn.utterance.id) == news.open.as_ref();
    let (typed, stray) = if is_same { (news.typed, None) } else { (None, news.typed) };
    Ok(Page::new(format!("Transcribe next: {}", desk.collection.title), || {
        let notes = news.notes.into_iter().chain(stray.map(|text| format!("You typed: {text}")));
        let notes = notes.map(|note| view! { <p class="note" role="status">{note}</p> }).collect_view();
        let (refused, form) = (news.settings.is_some(), settings(&desk, &sets, news.settings));
        let body = match &desk.queue {
            None => view! { <p class="lead">{PURPOSE}</p>{form} }.into_any(),
            Some(queue) => view! {
                {progress(&desk, queue.hours)}
                {desk.turn.as_ref().map_or_else(|| idle(&desk, news.dry), |it| turn(id, it, typed, site.assets))}
                {(!desk.recent.is_empty()).then(|| recent(id, &desk.recent))}
                {outside(&desk)}
                <h2>"Budget"</h2>
                <details open=refused><summary>"Change the budget or the layer"</summary>{form}</details>
            }
            .into_any(),
        };
        view! {
            <div class="narrow desk">
                <p class="crumb"><a href=HOME>"Transcribe next"</a></p>
                <h1>{desk.collection.title.clone()}</h1>
                <Problem message=news.problem />
                {notes}
                {body}
            </div>
        }
    }))
}

fn length(hours: f64) -> String {
    match hours * 60.0 {
        minutes if minutes < 1.0 => format!("{:.0} s", minutes * 60.0),
        minutes if minutes < 90.0 => format!("{} min", (minutes * 10.0).round() / 10.0),
        _ => format!("{} h", (hours * 100.0).round() / 100.0),
    }
}

fn progress(desk: &Desk, budget: f64) -> AnyView {
    let (done, count) = (length(desk.hours_done), counted(desk.corrections as u64, "correction"));
    view! {
        <progress aria-label="Budget spent" value={desk.hours_done / budget}></progress>
        <p class="facts">{format!("{count}: {done} of {}. Under way: {}.", length(budget), length(desk.hours_under_way))}</p>
    }
    .into_any()
}

fn idle(desk: &Desk, dry: bool) -> AnyView {
    let why = match (desk.hours_left() > 0.0, dry) {
        (true, false) => {
            let button = view! { <button class="primary" name="action" value="next" autofocus>"Hear the next utterance"</button> };
            return view! { <form method="post" action=address(&desk.collection.id)>{button}</form> }.into_any();
        }
        (true, true) => "Every utterance has been handed out. ",
        (false, _) => "The budget is spent. Raise it below to go on. ",
    };
    let command = format!("earwitness adapt --collection {:?}", desk.collection.id.as_str());
    view! { <p class="empty">{why}"To train a model on the corrections, run "<code>{command}</code></p> }.into_any()
}

fn turn(id: &CollectionId, Turn { utterance, media }: &Turn, typed: Option<String>, assets: &str) -> AnyView {
    let player = media.as_ref().map(|(url, clip)| {
        let (start, end) = (clip.start.seconds(), clip.end.seconds());
        view! { <audio controls preload="auto" src=format!("{url}#t={start},{end}") data-start=start data-end=end></audio> }
    });
    let text = typed
        .unwrap_or_else(|| if utterance.state == State::Done { &utterance.text } else { &utterance.heard }.clone());
    let reasons: Vec<String> = utterance.reasons.iter().take(5).map(ToString::to_string).collect();
    let context = links::moment(&links::recording(id, &utterance.recording, None, ""), utterance.clip().start);
    view! {
        <form class="stack utterance" method="post" action=address(id)>
            <input type="hidden" name="utterance" value=utterance.id.clone() />
            <p class="facts">
                <a href=context>{format!("{} at {}", utterance.recording, utterance.span().start)}</a>
                {format!(", {:.1} s", utterance.span().duration().seconds())}
            </p>
            <div class="actions">{player}<button type="button" class="replay" hidden>"Play again"</button></div>
            <label>
                <span>"What is said, word for word"</span>
                <textarea name="text" rows="3" autofocus aria-describedby="keys" inner_html=textarea_text(&text)></textarea>
            </label>
            <div class="actions">
                <button class="primary" name="action" value="save">"Save and go on"</button>
                <button name="action" value="skip">"Skip"</button>
                <button class="plain" name="action" value="stop">"Stop for now"</button>
            </div>
            <p class="facts" id="keys" hidden>
                <kbd>"Enter"</kbd>" saves, "<kbd>"Esc"</kbd>" plays again, "<kbd>"Shift"</kbd>"+"<kbd>"Esc"</kbd>" plays slowly, "
                <kbd>"Alt"</kbd>"+"<kbd>"Enter"</kbd>" skips."
            </p>
            {(!reasons.is_empty()).then(|| view! { <p class="facts">{format!("Chosen for: {}.", reasons.join(", "))}</p> })}
        </form>
        <script type="module" src=format!("{assets}/desk.js")></script>
    }
    .into_any()
}

fn recent(id: &CollectionId, utterances: &[Utterance]) -> AnyView {
    let items = utterances.iter().map(|it| {
        let text = if it.state == State::Skipped { "(skipped)" } else { &it.text }.to_owned();
        let again = links::with(address(id), [("utterance", &*it.id)]);
        view! { <li><a href=again>{text}</a>" "<span class="facts">{it.person.clone()}</span></li> }
    });
    view! { <h2>"Latest corrections"</h2><p class="facts">"Open one to change it."</p><ul>{items.collect_view()}</ul> }
        .into_any()
}

fn outside(desk: &Desk) -> AnyView {
    let home = address(&desk.collection.id);
    let batches = desk.batches.iter().map(|&Batch { number, clips, hours }| {
        view! {
            <form class="actions" method="post" action=home.clone()>
                <input type="hidden" name="batch" value=number />
                <span>{format!("Batch {number}: waiting for {}, {}.", counted(clips as u64, "clip"), length(hours))}</span>
                <a href=format!("{home}/batches/{number}/clips.zip")>"Download"</a>
                <button class="plain" name="action" value="recall">"Take back"</button>
            </form>
        }
    });
    let send = (desk.hours_left() > 0.0).then(|| {
        view! {
            <form class="beside" method="post" action=home.clone()>
                <label><span>"Hours to send"</span><input name="hours" type="number" min="0" step="any" required /></label>
                <button name="action" value="send">"Make a batch"</button>
            </form>
        }
    });
    let import = (!desk.batches.is_empty()).then(|| {
        view! {
            <form class="beside" method="post" action=format!("{home}/results") enctype="multipart/form-data">
                <label><span>"A sheet that has come back"</span><input name="sheet" type="file" required /></label>
                <button>"Import"</button>
            </form>
        }
    });
    view! {
        <h2 id="outside">"An outside service"</h2>
        <div class="stack">
            <p class="facts">"A batch is the next utterances as clips, with a sheet to fill in. Sealed passages are never among them."</p>
            {batches.collect_view()}{import}{send}
        </div>
    }
    .into_any()
}

fn settings(desk: &Desk, sets: &[NamedSet], refused: Option<Settings>) -> AnyView {
    let held = desk.queue.as_ref().map(|queue| Settings {
        layer: queue.layer.to_string(),
        set: queue.set.as_ref().map(ToString::to_string).unwrap_or_default(),
        hours: queue.hours.to_string(),
        seed_text: queue.seed_text.clone(),
        again: queue.again.then(String::new),
    });
    let machine = desk.collection.layers.iter().rfind(|layer| layer.kind == LayerKind::Machine);
    let layer = machine.map(|layer| layer.name.to_string()).unwrap_or_default();
    let now = refused.or(held).unwrap_or(Settings { layer, hours: "1".into(), ..Settings::default() });
    let option = |value: String, label: String, chosen: &str| view! { <option selected={value == chosen} value=value.clone()>{label}</option> };
    let layers = desk.collection.layers.iter().map(|it| option(it.name.to_string(), it.label(), &now.layer));
    let within = (!sets.is_empty()).then(|| {
        let sets = sets.iter().map(|it| option(it.name.to_string(), format!("The set {}", it.name), &now.set));
        view! {
            <label>
                <span>"Recordings"</span>
                <select name="set">{option(String::new(), "All".into(), &now.set)}{sets.collect_view()}</select>
            </label>
        }
    });
    if desk.collection.layers.is_empty() {
        return view! { <p class="empty">"This collection has no transcripts yet. "<a href="/jobs">"Transcribe it"</a>" first."</p> }.into_any();
    }
    view! {
        <form class="stack" method="post" action=address(&desk.collection.id)>
            <label><span>"The recogniser's layer"</span><select name="layer">{layers.collect_view()}</select></label>
            {within}
            <label class="check">
                <input type="checkbox" name="again" checked=now.again.is_some() />
                "Include recordings that people have already transcribed"
            </label>
            <label><span>"Budget, in hours of speech"</span><input name="hours" type="number" min="0" step="any" value=now.hours.clone() required /></label>
            <label>
                <span>"Text that is already transcribed, besides this collection's reference transcripts (optional)"</span>
                <textarea name="seed_text" rows="3" inner_html=textarea_text(&now.seed_text)></textarea>
            </label>
            <div class="actions"><button class="primary" name="action" value="settle">"Save and start"</button></div>
        </form>
    }
    .into_any()
}
