use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use aboard_net::conformance::{self, End, Network, Outcome};
use aboard_net::{Delivery, PeerId, Transport, TransportEvent};

use crate::session::Session;
use crate::sockets::{Account, Sockets};
use crate::stand_in::StandIn;

/// A session may be shared only behind a lock, as in [`Steam`](crate::Steam).
struct Locked(std::sync::Mutex<Session<StandIn>>);

impl Transport for Locked {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.0.lock().unwrap().poll()
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        self.0.lock().unwrap().send(peer, delivery, message);
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.0.lock().unwrap().backlog(peer)
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        self.0.lock().unwrap().disconnect(peer, reason);
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        self.0.lock().unwrap().send_rate(peer)
    }

    fn origin(&self, peer: PeerId) -> Option<String> {
        self.0.lock().unwrap().origin(peer)
    }
}

struct Friends {
    steam: StandIn,
    send_buffer: usize,
}

impl Friends {
    fn new() -> Self {
        let steam = StandIn::new();
        let send_buffer = steam.network().send_buffer;
        Self { steam, send_buffer }
    }

    fn enter(&self, account: Account) -> Session<StandIn> {
        let (sockets, connection) = self.steam.connect(account);
        Session::client(sockets, connection)
    }

    /// What each heard.
    fn play<const N: usize>(&mut self, mut ends: [&mut Session<StandIn>; N], ticks: u32) -> [Vec<TransportEvent>; N] {
        let mut heard = [const { Vec::new() }; N];
        for _ in 0..ticks {
            self.wait(Duration::from_secs(1) / 60);
            ends.iter_mut().zip(&mut heard).for_each(|(end, heard)| heard.extend(std::iter::from_fn(|| end.poll())));
        }
        heard
    }
}

impl Network for Friends {
    fn host(&mut self) -> Outcome<End> {
        self.steam = StandIn::new();
        self.steam.network().send_buffer = self.send_buffer;
        Ok(Box::new(Locked(Session::host(self.steam.clone(), Box::new(|_| true)).into())))
    }

    fn join(&mut self) -> Outcome<End> {
        Ok(Box::new(Locked(self.enter(7).into())))
    }

    fn wait(&mut self, time: Duration) {
        let mut network = self.steam.network();
        network.advance(time);
        network.run_callbacks();
    }

    fn vanish(&mut self, client: End) {
        self.steam.network().cut_the_last();
        drop(client);
    }
}

const FIRST: PeerId = PeerId::new(1);

fn gone(reason: &str) -> TransportEvent {
    TransportEvent::Disconnected(FIRST, reason.into())
}

#[test]
fn it_conforms_even_where_steams_buffer_is_often_full() {
    conformance::check(&mut Friends::new()).unwrap();
    conformance::check(&mut Friends { send_buffer: 20_000, ..Friends::new() }).unwrap();
}

#[test]
fn a_member_whom_the_host_hears_of_late_is_let_in_and_a_stranger_is_told() {
    let (mut friends, member) = (Friends::new(), Arc::new(AtomicU64::new(0)));
    let known = member.clone();
    let mut host = Session::host(friends.steam.clone(), Box::new(move |it| it == known.load(Ordering::Relaxed)));
    let (mut friend, mut stranger) = (friends.enter(7), friends.enter(8));
    assert_eq!(friends.play([&mut host, &mut friend, &mut stranger], 60), [[], [], []]);
    member.store(7, Ordering::Relaxed);
    let joined = TransportEvent::Connected(FIRST);
    let heard = friends.play([&mut host, &mut friend, &mut stranger], 180);
    assert_eq!(heard, [[joined.clone()], [joined], [gone("the host has not let this account in")]]);
    assert_eq!(host.origin(FIRST).unwrap(), "steam:7");

    drop(host);
    assert_eq!(friends.play([&mut friend], 5), [[gone("the game has closed")]]);
    assert_eq!(friends.steam.network().open_handles(), 0);
}

#[test]
fn a_host_that_is_not_there_times_out() {
    let mut friends = Friends::new();
    let mut client = friends.enter(7);
    assert_eq!(friends.play([&mut client], 620), [[gone("the other side does not answer")]]);
}

#[test]
fn a_message_of_another_game_or_past_the_limit_ends_the_connection() {
    for message in [vec![], vec![9, 9], vec![0; 20_000]] {
        let mut friends = Friends::new();
        let mut host = Session::host(friends.steam.clone(), Box::new(|_| true));
        let (mut sockets, connection) = friends.steam.connect(7);
        friends.play([&mut host], 5);
        assert!(sockets.send(&connection, Delivery::Reliable, &message).is_ok());
        assert_eq!(friends.play([&mut host], 30), [[gone("a message was too long, or not of this game")]]);
    }
}
