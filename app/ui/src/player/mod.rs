//! The player's controls.

mod keys;
mod playback;

pub use keys::KeyHelp;
pub use playback::{Playback, Played};

use leptos::{ev, html::custom, prelude::*};
use model::Millis;
use std::time::Duration;

const SPEEDS: [f64; 6] = [0.5, 0.75, 1.0, 1.25, 1.5, 2.0];

/// The element reports its time only four times a second, which is slower than speech.
const TICK: Duration = Duration::from_millis(50);

/// With a `start`, it begins to play there.
#[component]
pub fn Player(playback: Playback, start: Option<Millis>) -> impl IntoView {
    let Playback { time, duration, playing, failed, .. } = playback;
    Effect::new(move |_| {
        if playback.element.get().is_some() {
            keys::listen(playback);
            playback.cue(start.unwrap_or(time.get_untracked()));
            start.inspect(|_| playback.play());
        }
    });
    Effect::new(move |_| {
        let ticker = playing.get().then(|| set_interval_with_handle(move || playback.observe(), TICK).ok());
        on_cleanup(move || ticker.flatten().iter().for_each(IntervalHandle::clear));
    });

    let video = playback.parts.with_value(|parts| parts.iter().any(|part| part.video));
    let media = custom(if video { "video" } else { "audio" })
        .node_ref(playback.element)
        .attr("preload", "metadata")
        .attr("playsinline", true)
        .on(ev::play, move |_| playback.observe())
        .on(ev::playing, move |_| playback.observe())
        .on(ev::pause, move |_| playback.observe())
        .on(ev::seeking, move |_| playback.observe())
        .on(ev::seeked, move |_| playback.observe())
        .on(ev::timeupdate, move |_| playback.observe())
        .on(ev::loadeddata, move |_| playback.observe())
        .on(ev::ended, move |_| playback.part_ended())
        .on(ev::Custom::<web_sys::Event>::new("error"), move |_| _ = failed.try_set(true));

    let second = Memo::new(move |_| time.get().0 / 1000);
    let clock = move || Millis(second.get() * 1000).to_string();
    let (toggle, back, forward) =
        (move |_| playback.toggle(), move |_| playback.skip(false), move |_| playback.skip(true));
    // While the thumb is dragged, the clock must not pull it back.
    let dragged = RwSignal::new(None::<u32>);
    let drag = move |event| dragged.set(event_target_value(&event).parse().ok());
    let drop_thumb = move |_| {
        dragged.try_update(Option::take).flatten().inspect(|second| playback.seek(Millis(second * 1000)));
    };
    let set_speed = move |event| playback.set_speed(event_target_value(&event).parse().unwrap_or(1.0));
    let speeds =
        SPEEDS.map(|speed| view! { <option value=speed selected={speed == 1.0}>{format!("{speed}×")}</option> });
    view! {
        <div class="player" role="group" aria-label="Player">
            {media}
            <button type="button" class="play" class:playing=playing on:click=toggle>
                <span class="unseen">{move || if playing.get() { "Pause" } else { "Play" }}</span>
            </button>
            <button type="button" class="skip" aria-label="−10 seconds" on:click=back>"−10"</button>
            <button type="button" class="skip" aria-label="+10 seconds" on:click=forward>"+10"</button>
            <input
                type="range"
                aria-label="Position"
                aria-valuetext=clock
                value="0"
                max=move || duration.get().0 / 1000
                prop:value=move || dragged.get().unwrap_or_else(|| second.get())
                on:input=drag
                on:change=drop_thumb
            />
            <span class="clock">{move || format!("{} / {}", clock(), duration.get())}</span>
            <select aria-label="Speed" prop:value=move || playback.speed.get().to_string() on:change=set_speed>{speeds}</select>
            {video.then(|| view! { <label class="check"><input type="checkbox" class="larger" />"Larger"</label> })}
            <p class="problem" role="alert" hidden=move || !failed.get()>
                "The recording could not be loaded. Check your connection, then press Play."
            </p>
        </div>
    }
    .into_any()
}
