//! Congestion control by delay, in the manner of Vegas and Copa.
//!
//! A controller that halves its window for each loss takes a radio's random losses for a full queue, and starves a game of
//! a line that has room. A full queue shows itself in the round trip, so this one backs off when that grows, and for loss
//! only when there is more than any playable line has at random.

use std::time::{Duration, Instant};

const INITIAL_PACKETS: u64 = 10;
/// Quinn sends nothing unless a whole packet fits, so this leaves two in flight.
const MIN_PACKETS: u64 = 3;
const MAX_WINDOW: u64 = 16 << 20;
/// A round whose fastest packet took this much longer than the path's fastest has met a queue, and not only jitter.
const QUEUE: Duration = Duration::from_millis(35);
/// A round is the path's round trip, but long enough to hold a few acknowledgements.
const MIN_ROUND: Duration = Duration::from_millis(50);
/// The path's round trip is the least of this span and the one before, so that a longer route is believed in the end.
const PATH_MEMORY: Duration = Duration::from_secs(10);
/// A line that drops instead of queueing is full when it loses this share of at least so many packets.
const HEAVY_LOSS: f64 = 0.25;
const LOSS_SAMPLE: u64 = 50;
/// What the window is multiplied by for each round that it was used and met no queue: gently near where it last met one.
const GROWTH: [(u32, f64); 3] = [(20, 2.0), (10, 1.25), (0, 1.08)];

#[derive(Clone, Copy, Debug)]
struct Round {
    start: Instant,
    fastest: Duration,
    delivered: u64,
    most_in_flight: u64,
}

impl Round {
    fn from(start: Instant) -> Self {
        Self { start, fastest: Duration::MAX, delivered: 0, most_in_flight: 0 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Losses {
    delivered_packets: u64,
    delivered: u64,
    lost: u64,
}

/// The congestion window of one path.
#[derive(Clone, Debug)]
pub struct DelayController {
    mtu: u64,
    window: u64,
    round: Round,
    losses: Losses,
    /// The fastest round trips of this span of memory and of the last, and when this one began.
    path: [Duration; 2],
    path_since: Instant,
    calm_rounds: u32,
    /// Packets sent before this say nothing of the window as it is.
    shrunk_at: Instant,
}

impl DelayController {
    /// For a new path.
    pub fn new(now: Instant, mtu: u16) -> Self {
        Self {
            mtu: mtu.into(),
            window: INITIAL_PACKETS * u64::from(mtu),
            round: Round::from(now),
            losses: Losses::default(),
            path: [Duration::MAX; 2],
            path_since: now,
            calm_rounds: GROWTH[0].0,
            shrunk_at: now,
        }
    }

    fn path_round_trip(&self) -> Duration {
        self.path[0].min(self.path[1])
    }

    /// For one packet.
    pub fn acknowledge(&mut self, now: Instant, sent: Instant, bytes: u64) {
        if now - self.path_since > PATH_MEMORY {
            self.path = [Duration::MAX, self.path[0]];
            self.path_since = now;
        }
        self.path[0] = self.path[0].min(now - sent);
        self.round.delivered += bytes;
        if sent >= self.shrunk_at {
            self.round.fastest = self.round.fastest.min(now - sent);
            self.losses.delivered_packets += 1;
            self.losses.delivered += bytes;
        }
    }

    fn end_round(&mut self, now: Instant) {
        let (round, path) = (std::mem::replace(&mut self.round, Round::from(now)), self.path_round_trip());
        let in_use = self.window.min(round.most_in_flight + self.mtu) as f64;
        if round.fastest > path + QUEUE {
            // What the path holds without a queue. That drains the queue, so the path's round trip is seen again.
            let held = round.delivered as f64 * path.div_duration_f64(now - round.start);
            self.shrink(now, (held + self.mtu as f64).max(in_use / 2.0));
        } else if self.has_heavy_loss() {
            self.shrink(now, in_use * (1.0 - HEAVY_LOSS));
        } else if 2.0 * in_use > self.window as f64 {
            let growth = GROWTH.iter().find(|step| self.calm_rounds >= step.0).map_or(1.0, |step| step.1);
            self.window = ((self.window as f64 * growth) as u64).min(MAX_WINDOW);
            self.calm_rounds = self.calm_rounds.saturating_add(1);
        }
    }

    fn has_heavy_loss(&mut self) -> bool {
        if self.losses.delivered_packets < LOSS_SAMPLE {
            return false;
        }
        let Losses { delivered, lost, .. } = std::mem::take(&mut self.losses);
        lost as f64 > HEAVY_LOSS * (lost + delivered) as f64
    }

    fn shrink(&mut self, now: Instant, window: f64) {
        self.window = (window as u64).min(self.window).max(MIN_PACKETS * self.mtu);
        self.losses = Losses::default();
        self.calm_rounds = 0;
        self.shrunk_at = now;
    }

    /// After a batch of acknowledgements.
    pub fn end_batch(&mut self, now: Instant, in_flight: u64) {
        // What was in flight before these acknowledgements may have been all acknowledged by them.
        self.round.most_in_flight = self.round.most_in_flight.max(in_flight).max(self.round.delivered.min(self.window));
        if self.round.fastest < Duration::MAX && now - self.round.start >= self.path_round_trip().max(MIN_ROUND) {
            self.end_round(now);
        }
    }

    /// For packets that were lost, or marked by a router.
    pub fn lose(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        if sent < self.shrunk_at {
            return;
        }
        // Without a loss it is a router that has marked a packet, which is never at random.
        if is_persistent || lost_bytes == 0 {
            self.shrink(now, self.window as f64 / 2.0);
        } else {
            self.losses.lost += lost_bytes;
        }
    }

    /// For a path whose packets have changed in size.
    pub fn set_mtu(&mut self, mtu: u16) {
        self.mtu = mtu.into();
        self.window = self.window.max(MIN_PACKETS * self.mtu);
    }

    /// Bytes that may be in flight.
    pub fn window(&self) -> u64 {
        self.window
    }

    /// The same before anything is known.
    pub fn initial_window(&self) -> u64 {
        INITIAL_PACKETS * self.mtu
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATH: Duration = Duration::from_millis(150);
    const MTU: u16 = 1200;

    /// The windows of a sender that always has more, a round trip at a time, on a line that holds `held` bytes in flight and
    /// `queued` more in its queue.
    fn windows(held: u64, queued: u64, loss: f64) -> Vec<u64> {
        let (mut now, mut random) = (Instant::now(), fastrand::Rng::with_seed(1));
        let mut controller = DelayController::new(now, MTU);
        // The handshake meets no queue.
        controller.acknowledge(now + PATH, now, 100);
        let round = |_| {
            let (sent, window) = (now, controller.window());
            let carried = window.min(held + queued);
            now += PATH.mul_f64((carried as f64 / held as f64).max(1.0));
            for start in (0..window).step_by(MTU.into()) {
                if start >= carried || random.f64() < loss {
                    controller.lose(now, sent, false, MTU.into());
                } else {
                    controller.acknowledge(now, sent, MTU.into());
                }
            }
            controller.end_batch(now, window);
            window
        };
        (0..200).map(round).skip(20).collect()
    }

    #[test]
    fn random_loss_leaves_a_line_in_full_use_with_a_short_queue() {
        for loss in [0.0, 0.05, 0.1] {
            let windows = windows(300_000, 3_000_000, loss);
            assert!(windows.iter().all(|window| (240_000..420_000).contains(window)), "{loss}: {windows:?}");
        }
    }

    #[test]
    fn a_line_that_drops_instead_of_queueing_is_not_flooded() {
        let windows = windows(300_000, 0, 0.0);
        assert!(windows.iter().all(|window| (240_000..450_000).contains(window)), "{windows:?}");
    }
}
