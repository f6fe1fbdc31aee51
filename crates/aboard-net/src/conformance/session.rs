//! A real game over the transport.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use aboard::{Character, CharacterId, Input, Shape, Solid, World};

use super::rig::{require, until};
use super::{End, Network, Outcome};
use crate::{Client, ClientSettings, Delivery, Host, HostEvent, HostSettings, PeerId, Transport, TransportEvent};

const TIMEOUT: Duration = Duration::from_secs(3);
/// Points along a side of the land, which makes a world of about 400 kB.
const LAND: usize = 100;
/// Metres by which a walker may mostly be drawn behind: half a second of walking.
const TRAILING: f64 = 2.5;

struct Game {
    host: Host,
    world: World,
    /// The host's own, who never stops.
    walker: CharacterId,
    guests: Vec<(Client, World)>,
    departures: usize,
}

impl Game {
    fn new(end: End) -> Outcome<Self> {
        let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(1));
        let land = Shape::height_field((0..LAND * LAND).map(|_| random.f64()), LAND, 1.0)?;
        world.add_solid(Solid::new(land).at([0.0, -50.0, 0.0]))?;
        world.add_solid(Solid::cuboid([100.0, 1.0, 100.0]).at([0.0, -0.5, 0.0]))?;
        let walker = world.add_character(Character::new().at([10.0, 0.0, 0.0]))?;
        let host = Host::new(end, HostSettings::default().timeout(TIMEOUT));
        Ok(Self { host, world, walker, guests: Vec::new(), departures: 0 })
    }

    fn invite(&mut self, end: impl Transport + Send + Sync + 'static) {
        self.guests.push((Client::new(end, ClientSettings::default()), World::default()));
    }

    fn step(&mut self) -> Outcome {
        let (sine, cosine) = libm::sincos(self.world.tick() as f64 * 0.02);
        self.world.set_input(self.walker, Input::walk([sine, 0.0, cosine]))?;
        self.host.step(&mut self.world);
        for event in self.host.take_events() {
            match event {
                HostEvent::Joining { player, .. } => {
                    let place = [-2.0 * self.guests.len() as f64, 0.0, 0.0];
                    let character = self.world.add_character(Character::new().at(place))?;
                    self.host.admit(&mut self.world, player, character)?;
                }
                HostEvent::Left { .. } => self.departures += 1,
                _ => {}
            }
        }
        Ok(self.guests.iter_mut().try_for_each(|(client, world)| client.step(world))?)
    }

    /// Plays until `done`, and checks that the first guest meanwhile saw the walker where it was.
    fn play(&mut self, network: &mut dyn Network, awaited: &str, done: impl Fn(&Self) -> bool) -> Outcome {
        let mut lags = Vec::new();
        until(network, awaited, || {
            self.step()?;
            let [truth, seen] = [&self.world, &self.guests[0].1].map(|world| world.character(self.walker));
            lags.push(truth?.pose().position.distance(seen?.pose().position));
            Ok(done(self))
        })?;
        lags.sort_by(f64::total_cmp);
        require(lags[lags.len() / 2] < TRAILING, &format!("poses went stale while waiting for {awaited}"))
    }

    fn have_all_joined(&self) -> bool {
        self.guests.iter().all(|(client, _)| client.character().is_some())
    }
}

/// An end that can be taken back from its client.
#[derive(Clone)]
struct Lent(Arc<Mutex<Option<End>>>);

impl Lent {
    fn with<T>(&self, call: impl FnOnce(&mut Option<End>) -> Option<T>) -> Option<T> {
        call(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Transport for Lent {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.with(|end| end.as_mut()?.poll())
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        self.with(|end| end.as_mut().map(|end| end.send(peer, delivery, message)));
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.with(|end| Some(end.as_ref()?.backlog(peer))).unwrap_or_default()
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        self.with(|end| end.as_mut().map(|end| end.disconnect(peer, reason)));
    }
}

pub(super) fn join_and_vanish(network: &mut dyn Network) -> Outcome {
    let mut game = Game::new(network.host()?)?;
    game.invite(network.join()?);
    until(network, "the first guest to join", || game.step().map(|()| game.have_all_joined()))?;

    let second = Lent(Arc::new(Mutex::new(Some(network.join()?))));
    game.invite(second.clone());
    game.play(network, "the second guest to join", Game::have_all_joined)?;

    second.with(Option::take).into_iter().for_each(|end| network.vanish(end));
    game.guests.pop();
    game.play(network, "the host to miss a guest", |game| game.departures > 0)?;
    require(game.host.players().count() == 1, "the guest who stayed was lost")
}
