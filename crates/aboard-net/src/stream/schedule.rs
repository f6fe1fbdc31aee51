//! Which tracks a peer is sent in a tick, and in what order.

use super::codec::{REPEATS, Run};
use super::track::{Key, Tracks};

#[derive(Clone, Copy, Debug, Default)]
struct Known {
    /// The tick of the newest sample that the peer has.
    acknowledged: Option<u64>,
    /// The clock, from 1, at which it was last sent any.
    sent_at: u64,
}

/// By key: those of the tracks that are sent are small.
#[derive(Debug, Default)]
pub(super) struct Schedule(Vec<Known>);

impl Schedule {
    fn entry(&mut self, key: Key) -> &mut Known {
        if self.0.len() <= key as usize {
            self.0.resize(key as usize + 1, Known::default());
        }
        &mut self.0[key as usize]
    }

    pub fn acknowledge(&mut self, key: Key, tick: u64) {
        self.entry(key).acknowledged = Some(tick);
    }

    pub fn note_sent(&mut self, key: Key, clock: u64) {
        self.entry(key).sent_at = clock + 1;
    }

    /// What is due, the most overdue for its interval first. Both peers had every track at the tick `start`.
    pub fn due<'a>(
        &self,
        tracks: &'a Tracks,
        interval: impl Fn(Key) -> Option<u64>,
        [start, tick, clock]: [u64; 3],
    ) -> Vec<Run<'a>> {
        let mut due = Vec::new();
        for (&key, track) in &tracks.by_key {
            let Known { acknowledged, sent_at } = self.0.get(key as usize).copied().unwrap_or_default();
            let (known, waited) = (acknowledged.unwrap_or(start), clock + 1 - sent_at);
            let has_news = track.0.back().is_some_and(|last| last.tick > known);
            let Some(interval) = has_news.then(|| interval(key)).flatten().filter(|&it| waited >= it) else { continue };
            // Repeats guard a steady stream. A gap in any other is bridged.
            let repeats = if interval == 1 && (waited == 1 || waited > tracks.second) { REPEATS } else { 1 };
            let run = Run::after(known, key, track, [tick, repeats, tracks.second]);
            let run = if acknowledged.is_some() { run } else { run.map(Run::without_baseline) };
            due.extend(run.map(|run| (waited as f64 / interval as f64, run)));
        }
        due.sort_by(|a, b| b.0.total_cmp(&a.0));
        due.into_iter().map(|(_, run)| run).collect()
    }
}
