//! Stepping the world alone, as a host or as a client.

use std::collections::HashSet;

use aboard::{ChangeReader, GameData, Object};
use aboard_level::Save;
use aboard_net::{Client, ClientEvent, Host, HostEvent, PlayerId};
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;

use super::adoption::Occasion;
use super::link::remove;
use super::outbox::Action;
use super::stage::Control;
use super::{Shared, Simulation};
use crate::error::{Outcome, Report};
use crate::nodes::AboardWorld;

pub enum Session {
    Alone,
    Host(Box<Host>),
    Client(Box<Client>, ChangeReader),
}

/// Marks a guest's character in a save.
#[derive(serde::Serialize, serde::Deserialize)]
struct Guest;

impl GameData for Guest {
    const NAME: &str = "godot.guest";
}

impl Session {
    pub fn is_online(&self) -> bool {
        !matches!(self, Self::Alone)
    }

    pub fn is_host(&self) -> bool {
        matches!(self, Self::Host(_))
    }

    pub fn is_client(&self) -> bool {
        matches!(self, Self::Client(..))
    }

    pub(super) fn is_joining(&self) -> bool {
        matches!(self, Self::Client(client, _) if client.character().is_none())
    }

    pub(super) fn pace(&self) -> f64 {
        if let Self::Client(client, _) = self { client.pace() } else { 1.0 }
    }
}

impl Simulation {
    /// In place of a step, while the game is paused or the host's world is still to come.
    pub(super) fn idle(&mut self) {
        self.links.iter().for_each(|link| link.borrow_mut().role.iter_mut().for_each(|role| role.drop_presses()));
        self.advance(self.stage.root.can_process());
    }

    pub(super) fn advance(&mut self, steps: bool) {
        let world = &mut self.stage.world;
        match &mut self.session {
            Session::Alone if steps => world.step(),
            Session::Alone => {}
            Session::Host(host) => {
                for (&player, _) in self.guests.iter().filter(|guest| !guest.1.is_instance_valid()) {
                    host.disconnect(player, "the host has removed this player");
                }
                if steps {
                    host.step(world)
                } else {
                    host.poll(world)
                }
                self.stage.control = Control::AllBut(host.players().map(|it| it.1).collect());
                host.take_events().into_iter().for_each(|event| self.hear_guest(event));
            }
            Session::Client(client, reader) => {
                let outcome = if steps { client.step(world) } else { client.poll(world) };
                let (changes, events) = (world.changes(reader), client.take_events());
                let has_joined = events.iter().any(|event| matches!(event, ClientEvent::Joined { .. }));
                if let Some(own) = client.character() {
                    self.stage.control = Control::Only(own);
                    let has_changed = changes.things().next().is_some() || changes.data().next().is_some();
                    let occasion = if has_joined {
                        Some(Occasion::Join)
                    } else {
                        has_changed.then_some(Occasion::HostsChanges(changes))
                    };
                    self.stage.outbox.extend(occasion.map(Action::Adopt));
                }
                if has_joined {
                    // The handles that the links have are of the world that was.
                    self.links.iter().for_each(|link| link.borrow_mut().forget(&mut self.stage));
                }
                events.into_iter().for_each(|event| self.hear_host(event));
                if let Err(reason) = outcome {
                    self.leave();
                    self.signal("disconnected", vec![reason.to_string().to_variant()]);
                }
            }
        }
        if steps && !self.session.is_joining() {
            self.post_events();
        }
    }

    fn signal(&mut self, name: &'static str, arguments: Vec<Variant>) {
        self.stage.outbox.push(Action::Signal(self.stage.root.clone(), name, arguments));
    }

    fn hear_guest(&mut self, event: HostEvent) {
        let Session::Host(host) = &self.session else { return };
        match event {
            HostEvent::Joining { player, name, .. } => self.stage.outbox.push(Action::Welcome(player, name)),
            HostEvent::Left { player, reason, .. } => {
                let Some(node) = self.guests.remove(&player) else { return };
                let node = Some(node).filter(|node| node.is_instance_valid());
                self.signal("player_left", vec![node.to_variant(), reason.to_string().to_variant()]);
                self.stage.outbox.extend(node.map(|node| Action::Free(node.upcast())));
            }
            HostEvent::Message { player, bytes, .. } => {
                let sender = host.players().find(|it| it.0 == player).and_then(|it| self.stage.node_of(it.1));
                self.signal("message_received", vec![bytes_to_var(&bytes.into()), sender.to_variant()]);
            }
            _ => {}
        }
    }

    fn hear_host(&mut self, event: ClientEvent) {
        match event {
            ClientEvent::Joined { .. } | ClientEvent::NewCharacter { .. } => {
                self.stage.outbox.push(Action::AnnounceJoining)
            }
            ClientEvent::Message { bytes, .. } => {
                self.signal("message_received", vec![bytes_to_var(&bytes.into()), Variant::nil()])
            }
            _ => {}
        }
    }

    /// Of a save's guests, only those who are still here stay.
    fn drop_absent_guests(&mut self) {
        let stage = &mut self.stage;
        for object in Vec::from_iter(stage.world.all_data::<Guest>().map(|it| it.0)) {
            let node = stage.world.user_id(object).ok().and_then(|key| stage.keys.get(&key));
            let is_here =
                node.is_some_and(|node| self.guests.values().any(|guest| guest.is_instance_valid() && guest == node));
            if is_here { stage.world.remove_data::<Guest>(object) } else { remove(&mut stage.world, object) }.ok();
        }
    }

    /// The character that a client plays.
    pub fn own_character(&self) -> Option<Gd<Node3D>> {
        let Session::Client(client, _) = &self.session else { return None };
        self.stage.node_of(client.character()?)
    }

    pub fn connect(&mut self, session: impl FnOnce() -> Outcome<Session>) -> Outcome {
        if self.session.is_online() {
            return Err("it is hosting or has joined already; call leave() first".into());
        }
        self.session = session()?;
        Ok(())
    }

    /// The world goes on alone from where it was.
    pub fn leave(&mut self) {
        let stage = &mut self.stage;
        stage.control = Control::AllBut(HashSet::new());
        match std::mem::replace(&mut self.session, Session::Alone) {
            Session::Host(host) => {
                stage.world.restore(&host.world_to_save(&stage.world).snapshot());
                let guests = std::mem::take(&mut self.guests).into_values().filter(|node| node.is_instance_valid());
                stage.outbox.extend(guests.map(|node| Action::Free(node.upcast())));
            }
            Session::Client(..) if self.links.iter().any(|link| link.borrow().is_hosts) => {
                // A snapshot has no marks of who simulates what.
                stage.world.restore(&stage.world.snapshot());
                stage.outbox.push(Action::Adopt(Occasion::Load));
            }
            _ => {}
        }
    }

    pub fn send(&mut self, message: &Variant, to: Option<Gd<Node3D>>) -> Outcome {
        let bytes = var_to_bytes(message);
        match (&mut self.session, to) {
            (Session::Host(host), None) => host.broadcast(bytes.as_slice())?,
            (Session::Host(host), Some(node)) => {
                let player = host.players().find(|it| self.stage.object_of(&node) == Some(it.1.into()));
                host.send(player.ok_or("that node is no guest's character")?.0, bytes.as_slice())?;
            }
            (Session::Client(client, _), None) => client.send(bytes.as_slice())?,
            (Session::Client(..), Some(_)) => return Err("a client can send only to the host".into()),
            (Session::Alone, _) => return Err("it is neither hosting nor has it joined".into()),
        }
        Ok(())
    }
}

impl Shared {
    pub(super) fn welcome(&self, player: PlayerId, name: &str) -> Outcome {
        let mut world = self
            .with(|simulation| simulation.stage.root.clone())?
            .try_cast::<AboardWorld>()
            .map_err(|_| "it is no world")?;
        // After a load, everyone joins again.
        let known =
            self.with(|simulation| simulation.guests.get(&player).filter(|it| it.is_instance_valid()).cloned())?;
        let node =
            known.clone().or_else(|| Some(AboardWorld::add_player(&mut world, player).or_report(&world)?.upcast()));
        let node = node.filter(|node| node.is_instance_valid());
        let admitted = self.with(|simulation| {
            let Session::Host(host) = &mut simulation.session else { return false };
            let Some(Object::Character(id)) = node.as_ref().and_then(|node| simulation.stage.object_of(node)) else {
                host.disconnect(player, "the host has no character to give");
                return false;
            };
            let is_admitted = host.admit(&mut simulation.stage.world, player, id).is_ok();
            simulation.guests.extend(node.clone().filter(|_| is_admitted).map(|node| (player, node)));
            simulation.stage.control = Control::AllBut(host.players().map(|it| it.1).collect());
            is_admitted
        })?;
        match node.filter(|_| known.is_none()) {
            Some(node) if admitted => _ = world.emit_signal("player_joined", &[node.to_variant(), name.to_variant()]),
            Some(mut node) => node.queue_free(),
            None => {}
        }
        Ok(())
    }

    pub fn save(&self) -> Outcome<Vec<u8>> {
        if !self.with(|simulation| simulation.session.is_client())? {
            self.with(Simulation::follow_all)?;
            // A node may have been renamed.
            self.with(|simulation| simulation.links.iter().for_each(|link| link.borrow_mut().is_described = false))?;
            self.describe()?;
        }
        self.with(|simulation| {
            let world = &simulation.stage.world;
            let Session::Host(host) = &simulation.session else { return Ok(Save::new(world).to_bytes()?) };
            let mut world = host.world_to_save(world);
            host.players().for_each(|(_, guest)| drop(world.set_data(guest, &Guest)));
            Ok(Save::new(&world).to_bytes()?)
        })?
    }

    pub fn load(&self, bytes: &[u8]) -> Outcome {
        let save = Save::from_bytes(bytes)?;
        self.with(|simulation| {
            match &mut simulation.session {
                Session::Client(..) => return Err("a client cannot load; its host can"),
                Session::Host(host) => host.change_level(None),
                Session::Alone => {}
            }
            simulation.stage.world.restore(save.snapshot());
            simulation.drop_absent_guests();
            simulation.stage.control = Control::AllBut(HashSet::new());
            Ok(())
        })??;
        self.adopt(Occasion::Load)?;
        self.dispatch()
    }
}
