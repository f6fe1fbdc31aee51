//! Ticks in real time, until the process is asked to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

/// Time lost beyond this is given up, so that a stall is not followed by a rush.
const MAX_ARREARS: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Metronome {
    next: Instant,
    stopped: Arc<AtomicBool>,
}

impl Metronome {
    pub fn start() -> Result<Self> {
        let stopped = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, stopped.clone()).context("cannot watch for signals")?;
        }
        Ok(Self { next: Instant::now(), stopped })
    }

    /// Sleeps until the next of `rate` ticks a second. Returns whether to play it.
    pub fn wait(&mut self, rate: f64) -> bool {
        let now = Instant::now();
        std::thread::sleep(self.next.saturating_duration_since(now));
        self.next += now.saturating_duration_since(self.next + MAX_ARREARS) + Duration::from_secs_f64(1.0 / rate);
        !self.stopped.load(Ordering::Relaxed)
    }

    /// Stops this one and its clones.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}
