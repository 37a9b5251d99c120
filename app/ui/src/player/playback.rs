//! Plays a recording's parts as one timeline, and knows what was really heard.

use leptos::{html::Custom, prelude::*, task::spawn_local};
use model::{Millis, Span, reading::Part};
use wasm_bindgen::JsCast;
use web_sys::HtmlMediaElement;

const SKIP: Millis = Millis(10_000);

/// What the listener did.
#[derive(Debug, Clone, Copy)]
pub enum Played {
    /// An unbroken stretch at one speed.
    Heard {
        span: Span,
        speed: f64,
    },
    Sought {
        from: Millis,
        to: Millis,
    },
}

#[derive(Clone, Copy)]
pub struct Playback {
    pub(super) element: NodeRef<Custom<&'static str>>,
    pub(super) parts: StoredValue<Vec<Part>>,
    pub time: RwSignal<Millis>,
    pub duration: RwSignal<Millis>,
    pub playing: RwSignal<bool>,
    pub speed: RwSignal<f64>,
    pub failed: RwSignal<bool>,
    /// The part that the element has been given.
    loaded: StoredValue<Option<usize>>,
    stretch: StoredValue<Option<Span>>,
    observer: Option<Callback<Played>>,
}

impl Playback {
    pub fn new(parts: Vec<Part>, duration: Option<Millis>, observer: Option<Callback<Played>>) -> Self {
        Self {
            element: NodeRef::new(),
            parts: StoredValue::new(parts),
            time: RwSignal::new(Millis::ZERO),
            duration: RwSignal::new(duration.unwrap_or_default()),
            playing: RwSignal::new(false),
            speed: RwSignal::new(1.0),
            failed: RwSignal::new(false),
            loaded: StoredValue::new(None),
            stretch: StoredValue::new(None),
            observer,
        }
    }

    pub fn has_media(self) -> bool {
        self.parts.with_value(|parts| !parts.is_empty())
    }

    /// `None` once the player has left the page, when its element may still send events.
    fn media(self) -> Option<HtmlMediaElement> {
        Some(self.element.try_get_untracked()??.unchecked_into())
    }

    fn offset(self) -> Millis {
        self.loaded.get_value().map_or(Millis::ZERO, |part| self.parts.with_value(|parts| parts[part].offset))
    }

    fn tell(self, played: Played) {
        if let Some(observer) = self.observer {
            observer.try_run(played);
        }
    }

    /// Moves to `time` without playing.
    pub fn cue(self, time: Millis) {
        let Some(media) = self.media() else { return };
        self.end_stretch();
        let part = self.parts.with_value(|parts| parts.iter().rposition(|part| part.offset <= time).unwrap_or(0));
        if self.loaded.get_value() != Some(part) || self.failed.get_untracked() {
            self.loaded.set_value(Some(part));
            self.failed.set(false);
            self.parts.with_value(|parts| media.set_src(&parts[part].url));
        }
        // Before the file has loaded, this sets where it will start.
        media.set_current_time((time - self.offset()).seconds());
        self.time.set(time);
    }

    /// The listener's own move. It goes on playing if it was.
    pub fn seek(self, to: Millis) {
        let (from, playing) = (self.time.get_untracked(), self.playing.get_untracked());
        self.cue(to);
        self.tell(Played::Sought { from, to });
        if playing {
            self.play();
        }
    }

    pub fn play_from(self, time: Millis) {
        self.seek(time);
        self.play();
    }

    pub fn play(self) {
        if self.failed.get_untracked() {
            self.cue(self.time.get_untracked());
        }
        // The browser may refuse until the page has been clicked. The player then just stays paused.
        if let Some(started) = self.media().and_then(|media| media.play().ok()) {
            spawn_local(async move { drop(wasm_bindgen_futures::JsFuture::from(started).await) });
        }
    }

    pub fn pause(self) {
        self.end_stretch();
        self.media().inspect(|media| drop(media.pause()));
        // Its event comes later, and a seek before then must not play on.
        self.observe();
    }

    pub(super) fn toggle(self) {
        if self.playing.get_untracked() { self.pause() } else { self.play() }
    }

    pub(super) fn skip(self, forward: bool) {
        let time = self.time.get_untracked();
        self.seek(if forward { (time + SKIP).min(self.duration.get_untracked()) } else { time - SKIP });
    }

    pub(super) fn step_speed(self, faster: bool) {
        let (now, mut speeds) = (self.speed.get_untracked(), super::SPEEDS.into_iter());
        let next = if faster { speeds.find(|&speed| speed > now) } else { speeds.rfind(|&speed| speed < now) };
        next.inspect(|&speed| self.set_speed(speed));
    }

    pub fn set_speed(self, speed: f64) {
        let Some(media) = self.media() else { return };
        self.end_stretch();
        self.speed.set(speed);
        media.set_default_playback_rate(speed);
        media.set_playback_rate(speed);
        self.observe();
    }

    /// Reads the element's state. Called on each of its events, and often while it plays.
    pub(super) fn observe(self) {
        let Some(media) = self.media() else { return };
        self.playing.maybe_update(|playing| std::mem::replace(playing, !media.paused()) != *playing);
        if media.seeking() || media.ready_state() < HtmlMediaElement::HAVE_CURRENT_DATA {
            // A seek from outside the page, as by a headset's button, has already moved the clock.
            return self.report_stretch();
        }
        let now = self.offset() + Millis::from_seconds(media.current_time()).unwrap_or_default();
        self.time.set(now);
        if let Some(end) = Millis::from_seconds(media.duration()).map(|length| self.offset() + length) {
            self.duration.maybe_update(|duration| std::mem::replace(duration, end.max(*duration)) != *duration);
        }
        self.stretch.update_value(|stretch| match stretch {
            Some(span) => *span = Span::new(span.start, now),
            None => *stretch = (!media.paused()).then_some(Span::new(now, now)),
        });
        if media.paused() {
            self.report_stretch();
        }
    }

    /// Reports what has been heard up to this instant. Playing on starts a new stretch.
    pub fn end_stretch(self) {
        if self.stretch.try_get_value().flatten().is_some() {
            self.observe();
            self.report_stretch();
        }
    }

    fn report_stretch(self) {
        if let Some(span) = self.stretch.try_update_value(Option::take).flatten().filter(|span| span.end > span.start) {
            self.tell(Played::Heard { span, speed: self.speed.get_untracked() });
        }
    }

    pub(super) fn part_ended(self) {
        self.observe();
        let next = self.loaded.try_get_value().flatten().map(|part| part + 1);
        if let Some(offset) = next.and_then(|next| self.parts.with_value(|parts| Some(parts.get(next)?.offset))) {
            self.cue(offset);
            self.play();
        }
    }
}
