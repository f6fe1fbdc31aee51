//! What the cases share: connected ends, numbered messages, and waiting.

use std::time::Duration;

use super::{End, Network, Outcome};
use crate::{Delivery, PeerId, TransportEvent};

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Far more than any case sends.
const MAX_EVENTS: usize = 20_000;
const PATIENCE_TICKS: u32 = 3600;

/// An end, and the number by which it knows the other.
pub(super) struct Side {
    pub end: End,
    pub peer: PeerId,
}

pub(super) fn require(holds: bool, otherwise: &str) -> Outcome {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Runs `tick` until it says that it is done.
pub(super) fn until(network: &mut dyn Network, awaited: &str, mut tick: impl FnMut() -> Outcome<bool>) -> Outcome {
    for _ in 0..PATIENCE_TICKS {
        if tick()? {
            return Ok(());
        }
        network.wait(TICK);
    }
    Err(format!("gave up waiting for {awaited}").into())
}

/// A new client, and its number on the host.
pub(super) fn join(network: &mut dyn Network, host: &mut End) -> Outcome<(Side, PeerId)> {
    let (mut end, mut peers) = (network.join()?, [None; 2]);
    until(network, "a connection", || {
        for (end, peer) in [&mut end, &mut *host].into_iter().zip(&mut peers).filter(|it| it.1.is_none()) {
            match end.poll() {
                Some(TransportEvent::Connected(id)) => *peer = Some(id),
                Some(other) => return Err(unexpected(&other)),
                None => {}
            }
        }
        Ok(peers.iter().all(Option::is_some))
    })?;
    let [Some(peer), Some(guest)] = peers else { return Err("there is no connection".into()) };
    Ok((Side { end, peer }, guest))
}

/// Runs a case from a host to its client, and then on a new pair the other way.
pub(super) fn both_ways(
    network: &mut dyn Network,
    mut case: impl FnMut(&mut dyn Network, &mut Side, &mut Side) -> Outcome,
) -> Outcome {
    for is_from_host in [true, false] {
        let mut end = network.host()?;
        let (mut client, peer) = join(network, &mut end)?;
        let host = &mut Side { end, peer };
        match is_from_host {
            true => case(network, host, &mut client).map_err(|cause| format!("from the host: {cause}"))?,
            false => case(network, &mut client, host).map_err(|cause| format!("from a client: {cause}"))?,
        }
    }
    Ok(())
}

pub(super) fn unexpected(event: &TransportEvent) -> Box<dyn std::error::Error> {
    match event {
        TransportEvent::Message(peer, ..) => format!("an unexpected message came from {peer:?}").into(),
        other => format!("{other:?} was not expected").into(),
    }
}

/// Bytes that differ from those of the messages before and after it.
pub(super) fn message(number: usize, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(number as u64).fill(&mut bytes);
    bytes
}

impl Side {
    pub fn send(&mut self, delivery: Delivery, message: &[u8]) {
        self.end.send(self.peer, delivery, message);
    }

    pub fn backlog(&self) -> usize {
        self.end.backlog(self.peer)
    }

    /// The messages that have come. Any other event is a failure.
    pub fn receive(&mut self) -> Outcome<Vec<(Delivery, Vec<u8>)>> {
        let as_message = |event| match event {
            TransportEvent::Message(peer, delivery, bytes) if peer == self.peer => Ok((delivery, bytes)),
            other => Err(unexpected(&other)),
        };
        let events = Vec::from_iter(std::iter::from_fn(|| self.end.poll()).take(MAX_EVENTS));
        require(events.len() < MAX_EVENTS, "poll never runs out of events")?;
        events.into_iter().map(as_message).collect()
    }

    /// Takes the reliable messages that have come, which must be those from `count` on. Returns the unreliable ones.
    pub fn receive_in_order(&mut self, count: &mut usize, length: impl Fn(usize) -> usize) -> Outcome<Vec<Vec<u8>>> {
        let mut unreliable = Vec::new();
        for (delivery, bytes) in self.receive()? {
            if delivery == Delivery::Unreliable {
                unreliable.push(bytes);
            } else if bytes == message(*count, length(*count)) {
                *count += 1;
            } else {
                return Err(format!("reliable message {count} was lost, repeated, overtaken or damaged, or an unreliable one came as reliable").into());
            }
        }
        Ok(unreliable)
    }
}
