//! Much reliable data neither piles up unseen nor holds up poses.

use super::rig::{Side, both_ways, message, require, until};
use super::{Network, Outcome};
use crate::{Delivery, MAX_RELIABLE_BYTES};

/// The backlog at which the sender stops.
const FULL: usize = 512 << 10;
/// Messages that a transport may swallow for a peer that does not read: 32 MiB.
const MAX_SWALLOWED: usize = 2048;
const STALLED_TICKS: u32 = 30;
/// Messages in a download: 3 MiB.
const DOWNLOAD: usize = 192;
/// A quarter of a second.
const STALE_TICKS: u32 = 15;

/// Sends until the backlog is full, or `most` have been sent in all.
fn top_up(sender: &mut Side, sent: &mut usize, most: usize) {
    while *sent < most && sender.backlog() < FULL {
        sender.send(Delivery::Reliable, &message(*sent, MAX_RELIABLE_BYTES));
        *sent += 1;
    }
}

pub(super) fn back_pressure(network: &mut dyn Network) -> Outcome {
    both_ways(network, |network, sender, receiver| {
        let (mut sent, mut stalled, mut received) = (0, 0, 0);
        until(network, "the backlog to stay up while the peer does not read", || {
            let before = sent;
            sender.receive()?;
            top_up(sender, &mut sent, MAX_SWALLOWED);
            require(sent < MAX_SWALLOWED, "32 MiB went to a peer that does not read, and the backlog stayed low")?;
            stalled = if sent == before { stalled + 1 } else { 0 };
            Ok(stalled == STALLED_TICKS)
        })?;
        until(network, "all that was held up, and a backlog of 0", || {
            sender.receive()?;
            receiver.receive_in_order(&mut received, |_| MAX_RELIABLE_BYTES)?;
            Ok(received == sent && sender.backlog() == 0)
        })
    })
}

pub(super) fn poses_beside_a_download(network: &mut dyn Network) -> Outcome {
    both_ways(network, |network, sender, receiver| {
        let (mut sent, mut received, mut newest, mut ages) = (0, 0, 0, Vec::new());
        until(network, "a download", || {
            let tick = ages.len() as u32;
            sender.receive()?;
            top_up(sender, &mut sent, DOWNLOAD);
            if sender.end.send_rate(sender.peer) != Some(0) {
                sender.send(Delivery::Unreliable, &tick.to_le_bytes().repeat(50));
            }
            let poses = receiver.receive_in_order(&mut received, |_| MAX_RELIABLE_BYTES)?;
            let ticks = poses.iter().filter_map(|pose| pose.first_chunk().copied().map(u32::from_le_bytes));
            newest = ticks.fold(newest, u32::max);
            ages.push(tick.saturating_sub(newest));
            Ok(received == DOWNLOAD)
        })?;
        ages.sort_unstable();
        let median = ages[ages.len() / 2];
        require(median <= STALE_TICKS, &format!("the newest pose was mostly {median} ticks old"))
    })
}
