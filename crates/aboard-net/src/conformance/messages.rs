//! Messages arrive whole, as what they were sent as, and only where they were sent.

use super::rig::{TICK, both_ways, join, message, require, unexpected, until};
use super::{Network, Outcome};
use crate::{Delivery, MAX_RELIABLE_BYTES, MAX_UNRELIABLE_BYTES, PeerId, TransportEvent};

pub(super) fn order(network: &mut dyn Network) -> Outcome {
    const COUNT: usize = 600;
    let length = |number: usize| 4 + number * 37 % 1500;
    both_ways(network, |network, sender, receiver| {
        for number in 0..COUNT {
            sender.send(Delivery::Reliable, &message(number, length(number)));
            if number % 50 == 0 {
                sender.send(Delivery::Unreliable, b"between");
            }
        }
        let mut count = 0;
        until(network, "the reliable messages", || {
            sender.receive()?;
            let unreliable = receiver.receive_in_order(&mut count, length)?;
            require(unreliable.iter().all(|bytes| bytes == b"between"), "an unreliable message was damaged")?;
            Ok(count == COUNT)
        })?;
        network.wait(5 * TICK);
        receiver.receive_in_order(&mut count, length).map(drop)
    })
}

pub(super) fn limits(network: &mut dyn Network) -> Outcome {
    let kinds = [(Delivery::Reliable, MAX_RELIABLE_BYTES), (Delivery::Unreliable, MAX_UNRELIABLE_BYTES)];
    both_ways(network, |network, sender, receiver| {
        for (delivery, length) in kinds.into_iter().flat_map(|(kind, most)| [0, 1, most].map(|it| (kind, it))) {
            let (sent, mut is_sent) = ((delivery, message(length, length)), false);
            until(network, &format!("a message of {length} bytes to come whole, and as {delivery:?}"), || {
                if !std::mem::replace(&mut is_sent, true) || delivery == Delivery::Unreliable {
                    sender.send(delivery, &sent.1);
                }
                sender.receive()?;
                Ok(receiver.receive()?.contains(&sent))
            })?;
        }
        Ok(())
    })
}

pub(super) fn several_peers(network: &mut dyn Network) -> Outcome {
    let (mut host, mut clients, mut numbers) = (network.host()?, Vec::new(), Vec::new());
    for _ in 0..4 {
        let (client, number) = join(network, &mut host)?;
        require(!numbers.contains(&number), "a peer's number was used twice")?;
        // It may become known once, between two calls.
        let origins = [(); 3].map(|()| host.origin(number));
        require(origins[0] == origins[1] || origins[1] == origins[2], "a peer's origin keeps changing")?;
        numbers.push(number);
        // The first is sent away at once, which tempts the host to use its number again.
        match numbers.len() {
            1 => host.disconnect(number, "make room"),
            _ => clients.push((client, number)),
        }
    }
    for gone in [numbers[0], PeerId::new(u64::MAX - 1)] {
        host.send(gone, Delivery::Reliable, b"for nobody");
        host.disconnect(gone, "again");
        require(host.backlog(gone) == 0, "a peer that has gone has a backlog")?;
    }
    let name = |peer: PeerId| peer.number().to_le_bytes().to_vec();
    for (client, number) in &mut clients {
        client.send(Delivery::Reliable, &name(*number));
    }
    let mut echoes = 0;
    until(network, "an echo to each client", || {
        if let Some(event) = host.poll() {
            let TransportEvent::Message(from, _, bytes) = &event else { return Err(unexpected(&event)) };
            require(*bytes == name(*from), "a message came under another peer's number")?;
            host.send(*from, Delivery::Reliable, bytes);
        }
        for (client, number) in &mut clients {
            for (_, bytes) in client.receive()? {
                require(bytes == name(*number), "a client got another's message")?;
                echoes += 1;
            }
        }
        Ok(echoes == clients.len())
    })
}
