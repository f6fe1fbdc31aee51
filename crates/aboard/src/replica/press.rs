//! With owner authority a client simulates its character, and the host the bodies that it pushes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Intent;
use super::control::{Taken, taken_by};
use crate::kinematic::Rider;
use crate::space::check;
use crate::{CharacterId, Contact, CrateId, Error, Input, Space, World};

/// Metres beyond a character's own size within which it can have touched something.
const TOUCH_SLACK: f64 = 1.0;

/// A client's character leaning on the host's bodies. The host works out the force, since only it knows how fast they
/// are yielding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Press {
    /// Of the input, only its wish counts.
    space: Space,
    direction: Vec3,
    contacts: Vec<Contact>,
    /// Those of the crate that it holds.
    crate_contacts: Vec<Contact>,
}

/// Those with bodies other than the ones that carry it.
fn body_contacts(world: &World, rider: &Rider) -> Vec<Contact> {
    let frames = &world.state.stage.frames;
    let is_loose = |frame| world.state.bodies.motion(frame).is_some() && !frames.is_within(rider.frame, frame);
    let on_body = |it: &&Contact| frames.nodes.get(it.frame).is_some() && frames.lineage(it.frame).any(is_loose);
    rider.contacts.iter().filter(on_body).copied().collect()
}

/// Gives a rider that extends `size` metres those of the contacts that it can have had.
fn accept_contacts(rider: &mut Rider, size: f64, contacts: Vec<Contact>) {
    let near = contacts.into_iter().filter(|it| it.point.distance(rider.now.position) < size + TOUCH_SLACK);
    rider.contacts = near.take(rider.contacts.capacity()).collect();
}

fn held_crate(world: &World, id: CharacterId) -> Option<CrateId> {
    if let Some(Taken::Crate(held)) = taken_by(world, id) { Some(held) } else { None }
}

impl Press {
    /// None if it touched no body but those that carry it.
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let contacts = body_contacts(world, &world.state.characters.get(id)?.rider);
        let held = held_crate(world, id).and_then(|held| world.state.crates.get(held));
        let crate_contacts = held.map(|node| body_contacts(world, &node.rider)).unwrap_or_default();
        let input = Intent::of(world, id).filter(|_| !contacts.is_empty() || !crate_contacts.is_empty())?.input;
        Some(Self { space: input.space, direction: input.direction.as_vec3(), contacts, crate_contacts })
    }

    fn intent(&self) -> Intent {
        Intent { input: Input::walk(self.direction).in_space(self.space), ..Intent::default() }
    }

    /// # Errors
    /// If a number is out of range or not finite.
    pub fn check(&self) -> Result<(), Error> {
        self.intent().check()?;
        let sound =
            |it: &Contact| check::stored("contact", &[it.point]).and(check::stored_units("contact", &[it.normal]));
        self.contacts.iter().chain(&self.crate_contacts).try_for_each(sound)
    }
}

/// Passes a remote character's push on to bodies, and its landings among the events from `first_event` on.
pub fn press_on_bodies(world: &mut World, id: CharacterId, press: Option<Press>, first_event: usize) {
    let Some(node) = world.state.characters.get_mut(id) else { return };
    let controls = node.own.controls;
    let (intent, contacts, crate_contacts) =
        press.map(|it| (Some(it.intent()), it.contacts, it.crate_contacts)).unwrap_or_default();
    accept_contacts(&mut node.rider, node.own.form().reach(), contacts);
    if let Some(node) = held_crate(world, id).and_then(|held| world.state.crates.get_mut(held)) {
        accept_contacts(&mut node.rider, node.size.length() / 2.0, crate_contacts);
    }
    intent.into_iter().for_each(|intent| intent.give(world, id));
    world.dynamics().press_on_bodies(Some(id), first_event);
    world.state.characters[id].own.controls = controls;
}
