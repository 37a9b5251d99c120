//! Limits wrong passwords from one address, whichever accounts they are tried on. It is kept only in memory.

use crate::{Error, Result};
use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

const MOST_FAILURES: u32 = 50;
const WINDOW: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Default)]
pub(crate) struct Throttle(Arc<Mutex<HashMap<IpAddr, (Instant, u32)>>>);

/// One household has a whole /64.
fn household(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        four => four,
    }
}

impl Throttle {
    fn counts(&self) -> MutexGuard<'_, HashMap<IpAddr, (Instant, u32)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts an attempt as a failure until it is forgiven.
    pub(super) fn attempt(&self, client: IpAddr) -> Result<()> {
        let mut counts = self.counts();
        counts.retain(|_, (since, _)| since.elapsed() < WINDOW);
        let (_, failures) = counts.entry(household(client)).or_insert_with(|| (Instant::now(), 0));
        if *failures >= MOST_FAILURES {
            return Err(Error::Invalid("too many wrong passwords have come from your address; wait 15 minutes".into()));
        }
        *failures += 1;
        Ok(())
    }

    pub(super) fn forgive(&self, client: IpAddr) {
        self.counts().entry(household(client)).and_modify(|(_, failures)| *failures = failures.saturating_sub(1));
    }
}
