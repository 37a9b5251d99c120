//! The time of day, held steady when the machine's clock jumps.
//!
//! A jump forward would end every HIT that is under way and could erase worker ids before their
//! date, and a jump back would falsify the time that answers took. So a process counts on from the time
//! at which it started, and takes up a new setting only once that has lasted.

use std::{
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// A smaller difference is drift.
const JUMP_MS: i64 = 2000;
/// A mistaken setting is usually put right within this time.
const PROBATION: Duration = Duration::from_secs(3600);

static CLOCK: LazyLock<Mutex<Clock>> = LazyLock::new(|| Mutex::new(Clock::set(machine_time(), Instant::now())));

fn machine_time() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn clock() -> MutexGuard<'static, Clock> {
    CLOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Unix milliseconds.
pub(crate) fn now() -> i64 {
    clock().read(Instant::now())
}

/// `busy` says that something is being timed, so that no jump may be taken up now.
pub(crate) fn follow_machine(busy: bool) {
    clock().follow(machine_time(), Instant::now(), busy);
}

struct Clock {
    time: i64,
    set_at: Instant,
    /// How far the machine's clock has jumped, and when that was first seen.
    jump: Option<(i64, Instant)>,
}

impl Clock {
    fn set(time: i64, set_at: Instant) -> Self {
        Self { time, set_at, jump: None }
    }

    fn read(&self, at: Instant) -> i64 {
        self.time + at.duration_since(self.set_at).as_millis() as i64
    }

    fn follow(&mut self, machine: i64, at: Instant, busy: bool) {
        let ahead = machine - self.read(at);
        match self.jump.filter(|(seen, _)| (ahead - seen).abs() < JUMP_MS) {
            _ if ahead.abs() < JUMP_MS && busy => self.jump = None,
            _ if ahead.abs() < JUMP_MS => *self = Self::set(machine, at),
            Some((_, since)) if !busy && at - since >= PROBATION => *self = Self::set(machine, at),
            Some(_) => {}
            None => {
                let seconds = ahead / 1000;
                tracing::warn!(
                    seconds,
                    "the machine's clock jumped; the old time is kept for an hour, and while HITs are under way"
                );
                self.jump = Some((ahead, at));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_is_taken_up_only_once_it_has_lasted_and_nothing_is_being_timed() {
        const DAY: i64 = 86_400_000;
        let start = Instant::now();
        let mut clock = Clock::set(0, start);
        for (minute, machine_ahead, busy, ahead) in [
            (1, 500, false, 500),
            (2, DAY, false, 500),
            (61, DAY, false, 500),
            (62, -DAY, false, 500),
            (122, -DAY, true, 500),
            (123, -DAY, false, -DAY),
        ] {
            let at = start + Duration::from_secs(minute * 60);
            let truth = minute as i64 * 60_000;
            clock.follow(truth + machine_ahead, at, busy);
            assert_eq!(clock.read(at) - truth, ahead, "at minute {minute}");
        }
    }
}
