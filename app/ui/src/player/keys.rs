//! The player's keyboard shortcuts. They are Able Player's, and work while typing.

use super::Playback;
use leptos::{ev, prelude::*};

/// Each with Ctrl and Alt.
pub const KEYS: [(&str, &str); 5] =
    [("P", "Play or pause"), ("R", "Back 10 seconds"), ("F", "Forward 10 seconds"), (",", "Slower"), (".", "Faster")];

pub(super) fn listen(playback: Playback) {
    let listener = window_event_listener(ev::keydown, move |event| {
        // Windows reports AltGr as Ctrl and Alt, and it types letters.
        if !(event.ctrl_key() && event.alt_key()) || event.get_modifier_state("AltGraph") {
            return;
        }
        match event.code().as_str() {
            "KeyP" => playback.toggle(),
            "KeyR" => playback.skip(false),
            "KeyF" => playback.skip(true),
            "Comma" => playback.step_speed(false),
            "Period" => playback.step_speed(true),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || listener.remove());
}

#[component]
pub fn KeyHelp() -> impl IntoView {
    let keys = KEYS.map(|(key, does)| view! { <dt><kbd>{format!("Ctrl+Alt+{key}")}</kbd></dt><dd>{does}</dd> });
    view! { <details class="tips"><summary>"Keyboard"</summary><dl>{keys.collect_view()}</dl></details> }.into_any()
}
