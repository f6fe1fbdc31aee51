//! How bad a network is made for a test.

use std::time::Duration;

/// How a [`SimulatedLink`](crate::SimulatedLink) or a relay treats messages. The default is instant and perfect.
///
/// Chances run from 0 (never) to 1 (always).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Conditions {
    pub(crate) latency: Duration,
    pub(crate) jitter: Duration,
    pub(crate) loss: f64,
    pub(crate) duplication: f64,
    pub(crate) reordering: f64,
    pub(crate) bottleneck: Option<Bottleneck>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bottleneck {
    pub(crate) bytes_per_second: f64,
    pub(crate) queue: Duration,
}

impl Bottleneck {
    /// How long so many bytes occupy a share of the line.
    pub fn time_for(self, bytes: usize, share: f64) -> Duration {
        Duration::from_secs_f64(bytes as f64 / (self.bytes_per_second * share))
    }
}

impl Conditions {
    pub(crate) fn travel_time(&self, random: &mut fastrand::Rng) -> Duration {
        let extra = (self.jitter / 1000).saturating_mul(random.u32(0..=2000));
        self.latency.saturating_add(extra).saturating_sub(self.jitter)
    }

    /// How long each copy of a datagram takes, of which a lost one has none.
    pub(crate) fn fate(&self, random: &mut fastrand::Rng) -> Vec<Duration> {
        if random.f64() < self.loss {
            return Vec::new();
        }
        let copies = 1 + u32::from(random.f64() < self.duplication);
        let copy = |_| {
            let slowness = 1 + u32::from(random.f64() < self.reordering);
            self.travel_time(random).saturating_mul(slowness)
        };
        (0..copies).map(copy).collect()
    }

    /// The mean time that a message takes, one way.
    pub fn latency(self, latency: Duration) -> Self {
        Self { latency, ..self }
    }

    /// Each message takes up to this much more or less than the latency, so neighbours may swap places.
    pub fn jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// The chance that a message is lost. Each loss of a reliable one costs a round trip, and holds up those behind it.
    pub fn loss(self, loss: f64) -> Self {
        Self { loss, ..self }
    }

    /// The chance that an unreliable message arrives twice.
    pub fn duplication(self, duplication: f64) -> Self {
        Self { duplication, ..self }
    }

    /// The chance that an unreliable message takes twice its time, so that later ones overtake it.
    pub fn reordering(self, reordering: f64) -> Self {
        Self { reordering, ..self }
    }

    /// Each direction of each connection carries `bits_per_second`, and drops an unreliable message that would wait longer
    /// than `queue`. On a simulated link, reliable messages have half of it while they wait.
    pub fn bandwidth(self, bits_per_second: u32, queue: Duration) -> Self {
        let bytes_per_second = f64::from(bits_per_second.max(1)) / 8.0;
        Self { bottleneck: Some(Bottleneck { bytes_per_second, queue }), ..self }
    }
}
