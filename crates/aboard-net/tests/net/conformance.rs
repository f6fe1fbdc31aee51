use std::time::Duration;

use aboard_net::conformance::{self, End, Network, Outcome};
use aboard_net::{Conditions, Delivery, LinkEnd, PeerId, SimulatedLink, Transport, TransportEvent};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    Reorders,
    CutsLongMessages,
    Broadcasts,
    HidesItsBacklog,
    QueuesPosesBehindTheStream,
    KeepsTheReason,
    DropsPoses,
}

struct InMemory(SimulatedLink, Flaw);

struct Flawed {
    end: LinkEnd,
    flaw: Flaw,
    peers: Vec<PeerId>,
}

impl Network for InMemory {
    fn host(&mut self) -> Outcome<End> {
        self.0 = SimulatedLink::new(1);
        let line = Conditions::default().latency(Duration::from_millis(40));
        self.0.set_conditions(line.bandwidth(8_000_000, Duration::from_millis(100)));
        Ok(Box::new(Flawed { end: self.0.host(), flaw: self.1, peers: Vec::new() }))
    }

    fn join(&mut self) -> Outcome<End> {
        Ok(Box::new(Flawed { end: self.0.connect(), flaw: self.1, peers: Vec::new() }))
    }

    fn wait(&mut self, time: Duration) {
        self.0.advance(time);
    }
}

impl Transport for Flawed {
    fn poll(&mut self) -> Option<TransportEvent> {
        Some(match self.end.poll()? {
            TransportEvent::Connected(peer) => {
                self.peers.push(peer);
                TransportEvent::Connected(peer)
            }
            TransportEvent::Message(peer, _, bytes) if self.flaw == Flaw::Reorders => {
                TransportEvent::Message(peer, Delivery::Reliable, bytes)
            }
            TransportEvent::Message(peer, _, bytes)
                if self.flaw == Flaw::QueuesPosesBehindTheStream && bytes.len() == 200 =>
            {
                TransportEvent::Message(peer, Delivery::Unreliable, bytes)
            }
            event => event,
        })
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        match self.flaw {
            Flaw::Reorders if message.len() < 100 => self.end.send(peer, Delivery::Unreliable, message),
            Flaw::CutsLongMessages => self.end.send(peer, delivery, &message[..message.len().min(16_000)]),
            Flaw::Broadcasts => self.peers.iter().for_each(|&peer| self.end.send(peer, delivery, message)),
            Flaw::QueuesPosesBehindTheStream => self.end.send(peer, Delivery::Reliable, message),
            Flaw::DropsPoses if delivery == Delivery::Unreliable && self.peers.len() > 1 => {}
            _ => self.end.send(peer, delivery, message),
        }
    }

    fn backlog(&self, peer: PeerId) -> usize {
        if self.flaw == Flaw::HidesItsBacklog { 0 } else { self.end.backlog(peer) }
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        self.end.disconnect(peer, if self.flaw == Flaw::KeepsTheReason { "closed" } else { reason });
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        self.end.send_rate(peer)
    }
}

#[test]
fn the_simulated_link_conforms() {
    conformance::check(&mut InMemory(SimulatedLink::new(1), Flaw::None)).unwrap();
}

#[test]
fn each_case_catches_a_flaw() {
    let flaws = [
        Flaw::Reorders,
        Flaw::CutsLongMessages,
        Flaw::Broadcasts,
        Flaw::HidesItsBacklog,
        Flaw::QueuesPosesBehindTheStream,
        Flaw::KeepsTheReason,
        Flaw::DropsPoses,
    ];
    assert_eq!(flaws.len(), conformance::CASES.len());
    for (case, flaw) in conformance::CASES.iter().zip(flaws) {
        assert!(case.run(&mut InMemory(SimulatedLink::new(1), flaw)).is_err(), "{} missed {flaw:?}", case.name());
    }
}

#[cfg(feature = "quic")]
mod quic {
    use aboard_net::{Invite, LossyRelay, Quic};

    use super::*;

    /// Each client has a relay, so that its line can be cut.
    #[derive(Default)]
    struct Loopback {
        invite: Option<Invite>,
        relays: Vec<LossyRelay>,
    }

    impl Network for Loopback {
        fn host(&mut self) -> Outcome<End> {
            let (host, invite) = Quic::host("127.0.0.1:0".parse()?)?;
            *self = Self { invite: Some(invite), relays: Vec::new() };
            Ok(Box::new(host))
        }

        fn join(&mut self) -> Outcome<End> {
            let (relay, invite) = LossyRelay::start(self.invite.as_ref().unwrap(), Conditions::default(), 1)?;
            self.relays.push(relay);
            Ok(Box::new(Quic::join(&invite)?))
        }

        fn vanish(&mut self, client: End) {
            self.relays.last().unwrap().set_conditions(Conditions::default().loss(1.0));
            drop(client);
        }
    }

    #[test]
    fn conforms() {
        conformance::check(&mut Loopback::default()).unwrap();
    }
}
