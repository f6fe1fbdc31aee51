//! A goodbye carries its reason, and is the last that either side hears.

use super::rig::{TICK, both_ways, require, unexpected, until};
use super::{Network, Outcome};
use crate::{Delivery, TransportEvent};

/// Bytes of a reason that must arrive.
const KEPT: usize = 500;

pub(super) fn with_a_reason(network: &mut dyn Network) -> Outcome {
    for reason in ["c'est l'heure \u{2693}\0\n!".to_owned(), "\u{2693}".repeat(2000)] {
        both_ways(network, |network, closer, other| {
            other.send(Delivery::Reliable, b"too late");
            network.wait(10 * TICK);
            closer.end.disconnect(closer.peer, &reason);
            let mut heard = None;
            until(network, "the goodbye", || {
                closer.end.poll().map_or(Ok(()), |event| Err(unexpected(&event)))?;
                match other.end.poll() {
                    Some(TransportEvent::Disconnected(peer, words)) if peer == other.peer => heard = Some(words),
                    Some(event) => return Err(unexpected(&event)),
                    None => {}
                }
                Ok(heard.is_some())
            })?;
            let heard = heard.unwrap_or_default();
            let is_whole = reason.starts_with(&heard) && heard.len() >= reason.floor_char_boundary(KEPT);
            require(is_whole, &format!("the reason came as {heard:.60?}, of {} bytes", heard.len()))?;

            other.send(Delivery::Reliable, b"after the end");
            network.wait(5 * TICK);
            closer.end.poll().or_else(|| other.end.poll()).map_or(Ok(()), |event| Err(unexpected(&event)))
        })?;
    }
    Ok(())
}
