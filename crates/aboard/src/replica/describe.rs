//! Things as their peers must know them, and the changes that take a peer from one description to the next.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::MoveStatus;
use crate::character::CharacterNode;
use crate::dynamics::BodySettings;
use crate::props::CrateNode;
use crate::space::collision::Substance;
use crate::space::frame::{Carry, Drive, FrameNode, Script};
use crate::space::joint::JointNode;
use crate::{
    CharacterId, CharacterSettings, Crate, CrateId, Event, Field, FieldId, FrameId, Joint, JointId, Object, OnCrush,
    Playhead, Seat, SeatId, Shape, Solid, SolidId, Volume, VolumeId, World,
};

/// One difference between the host's world and what its clients know.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change(pub(super) Kind);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Kind {
    Removed(Object),
    Frame(FrameId, Box<FrameNode>, Age),
    Body(FrameId, Box<BodySettings>),
    Solid(SolidId, Box<Solid>, Option<CrateId>),
    Field(FieldId, Box<Field>),
    Volume(VolumeId, Box<Volume>),
    Seat(SeatId, Box<Seat>),
    Crate(CrateId, Box<CrateNode>),
    Character(CharacterId, Box<CharacterNode>),
    Joint(JointId, Box<JointNode>),
    Edited(Edit),
}

/// A change to a thing that stays, which needs nothing else to be checked again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Edit {
    /// A shape or a grid may be large, so one that has not changed is left out, and a stand-in is sent.
    Solid {
        id: SolidId,
        solid: Box<Solid>,
        keeps_shape: bool,
    },
    Field(FieldId, Box<Field>),
    Volume(VolumeId, Box<Volume>),
    Seat(SeatId, Box<Seat>),
    Crate(CrateId, Box<Crate>),
    Character(CharacterId, Box<Tuning>),
    Joint(JointId, Box<Joint>),
    Carry(FrameId, Option<Box<Carry>>),
    Status(CharacterId, Box<MoveStatus>),
    Playhead(FrameId, Playhead, u64),
    UserId(Object, u64),
    Data(Object, Arc<str>, Option<Arc<ByteBuf>>),
    Gravity(DVec3),
}

/// What the game sets of a character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tuning {
    pub settings: CharacterSettings,
    pub enabled: bool,
    pub moves: Vec<Arc<str>>,
}

/// A client's own game may have made a frame in the slot of a new one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Age {
    New,
    Known,
}

impl Change {
    pub fn removal(object: Object) -> Self {
        Self(Kind::Removed(object))
    }

    pub fn move_status(id: CharacterId, status: MoveStatus) -> Self {
        Edit::Status(id, status.into()).into()
    }

    /// A thing's data of one name as it is now. None for a thing that is gone, or that clients do not have.
    pub fn data(world: &World, object: Object, name: &str) -> Option<Self> {
        let is_shared = world.user_id(object).is_ok() && !matches!(object, Object::Spawner(_));
        is_shared.then(|| Edit::Data(object, name.into(), world.state.data.get(object, name).cloned()).into())
    }

    pub fn gravity(gravity: DVec3) -> Self {
        Edit::Gravity(gravity).into()
    }
}

impl From<Edit> for Change {
    fn from(edit: Edit) -> Self {
        Self(Kind::Edited(edit))
    }
}

/// What clients know of one thing, but for its motion and its blocks.
#[derive(Clone, Debug)]
pub struct Description {
    user_id: u64,
    parts: Parts,
}

#[derive(Clone, Debug)]
enum Parts {
    Frame(FrameId, Box<FrameNode>, Option<Box<BodySettings>>),
    /// A grid is stood in for, so that an edit to it need not copy it.
    Solid {
        id: SolidId,
        solid: Box<Solid>,
        cell: Option<f64>,
    },
    Field(FieldId, Box<Field>),
    Volume(VolumeId, Box<Volume>),
    Seat(SeatId, Box<Seat>),
    Crate(CrateId, FrameId, Box<Crate>),
    Character(CharacterId, Box<Tuning>),
    Joint(JointId, Box<Joint>),
}

impl Description {
    /// None for a thing that is gone, or that clients need not know of.
    pub fn of(world: &World, object: Object) -> Option<Self> {
        let (state, stage, user_id) = (&world.state, &world.state.stage, world.user_id(object).ok()?);
        let parts = match object {
            Object::Spawner(_) => return None,
            Object::Frame(id) => {
                Parts::Frame(id, frame_to_show(world, id).into(), state.bodies.settings(id).map(Box::new))
            }
            Object::Solid(id) => {
                let solid = &stage.solids.nodes[id].solid;
                let cell = world.solid(id).ok()?.cell_size();
                Parts::Solid {
                    id,
                    solid: if cell.is_some() { without_shape(solid) } else { solid.clone() }.into(),
                    cell,
                }
            }
            Object::Joint(id) => Parts::Joint(id, stage.joints[id].joint.into()),
            Object::Field(id) => Parts::Field(id, stage.fields[id].field.clone().into()),
            Object::Volume(id) => Parts::Volume(id, stage.volumes[id].volume.clone().into()),
            Object::Seat(id) => Parts::Seat(id, Seat { occupant: None, ..state.seats[id].clone() }.into()),
            Object::Crate(id) => {
                Parts::Crate(id, state.crates[id].frame, state.crates[id].settings(&stage.solids).into())
            }
            Object::Character(id) => {
                let own = &state.characters[id].own;
                let moves = own.extras.iter().flat_map(|extras| &extras.moves).map(|slot| slot.name.clone()).collect();
                Parts::Character(id, Tuning { settings: *own.settings, enabled: own.enabled, moves }.into())
            }
        };
        Some(Self { user_id, parts })
    }

    /// Adds what takes a client to this description, which is of the world as it is, from the one that it has.
    pub fn changes_from(&self, known: Option<&Self>, world: &World, object: Object, found: &mut Vec<Change>) {
        if known.is_some_and(|known| self.add_edits(known, world, found)) {
            let is_renamed = known.is_some_and(|known| known.user_id != self.user_id);
            found.extend(is_renamed.then(|| Edit::UserId(object, self.user_id).into()));
            return;
        }
        let state = &world.state;
        let whole = match &self.parts {
            Parts::Frame(id, node, body) => {
                found.push(Change(Kind::Frame(*id, node.clone(), if known.is_some() { Age::Known } else { Age::New })));
                let Some(body) = body else { return };
                Kind::Body(*id, body.clone())
            }
            &Parts::Solid { id, .. } => {
                let node = &state.stage.solids.nodes[id];
                Kind::Solid(id, node.solid.clone().into(), node.owner)
            }
            Parts::Field(id, field) => Kind::Field(*id, field.clone()),
            Parts::Volume(id, volume) => Kind::Volume(*id, volume.clone()),
            Parts::Seat(id, seat) => Kind::Seat(*id, seat.clone()),
            &Parts::Joint(id, _) => Kind::Joint(id, state.stage.joints[id].clone().into()),
            &Parts::Crate(id, ..) => Kind::Crate(id, state.crates[id].clone().into()),
            &Parts::Character(id, _) => Kind::Character(id, state.characters[id].clone().into()),
        };
        found.push(Change(whole));
    }

    /// False if edits will not do, and the thing must be sent whole.
    fn add_edits(&self, known: &Self, world: &World, found: &mut Vec<Change>) -> bool {
        let edit = match (&self.parts, &known.parts) {
            (Parts::Frame(id, new, new_body), Parts::Frame(_, old, old_body))
                if is_built_alike(new, old) && new_body == old_body =>
            {
                let is_another = |a: &Script, b: &Script| a.mark != b.mark || (a.mark.playing && a.tick != b.tick);
                let is_held_alike = match (&new.carry, &old.carry) {
                    (Some(new), Some(old)) => new.is_alike(old),
                    (new, old) => new == old,
                };
                found.extend((!is_held_alike).then(|| Edit::Carry(*id, new.carry.clone()).into()));
                match (&new.drive, &old.drive) {
                    (Drive::Script(new), Drive::Script(old)) if is_another(new, old) => {
                        Some(Edit::Playhead(*id, new.mark, new.tick))
                    }
                    _ => None,
                }
            }
            (Parts::Solid { id, solid: new, cell }, Parts::Solid { solid: old, cell: old_cell, .. })
                if new.placement.frame == old.placement.frame && (cell.is_none() || cell == old_cell) =>
            {
                let keeps_shape = cell == old_cell && new.substance.is_same_but_for_blocks(&old.substance);
                let solid = if keeps_shape { without_shape(new).into() } else { new.clone() };
                // A crate's own follows from the crate.
                let is_news = !(keeps_shape && new.is_same_but_for_blocks(old))
                    && world.state.stage.solids.nodes[*id].owner.is_none();
                is_news.then_some(Edit::Solid { id: *id, solid, keeps_shape })
            }
            (Parts::Field(id, new), Parts::Field(_, old)) if new.placement.frame == old.placement.frame => {
                (!new.is_same(old)).then(|| Edit::Field(*id, new.clone()))
            }
            (Parts::Volume(id, new), Parts::Volume(_, old)) if new.placement.frame == old.placement.frame => {
                (!new.is_same(old)).then(|| Edit::Volume(*id, new.clone()))
            }
            (Parts::Seat(id, new), Parts::Seat(_, old)) if new.placement.frame == old.placement.frame => {
                (new != old).then(|| Edit::Seat(*id, new.clone()))
            }
            (Parts::Crate(id, frame, new), Parts::Crate(_, old_frame, old)) if frame == old_frame => {
                (new != old).then(|| Edit::Crate(*id, new.clone()))
            }
            (Parts::Character(id, new), Parts::Character(_, old)) => {
                (new != old).then(|| Edit::Character(*id, new.clone()))
            }
            (Parts::Joint(id, new), Parts::Joint(_, old)) if (new.kind, new.a, new.b) == (old.kind, old.a, old.b) => {
                (new != old).then(|| Edit::Joint(*id, new.clone()))
            }
            _ => return false,
        };
        found.extend(edit.map(Change::from));
        true
    }
}

fn without_shape(solid: &Solid) -> Solid {
    Solid { substance: Substance::Shape(Shape::sphere(1.0)), ..solid.clone() }
}

fn frame_to_show(world: &World, id: FrameId) -> FrameNode {
    let mut node = world.state.stage.frames[id].clone();
    if let Drive::Script(script) = &mut node.drive {
        // A client does not simulate the body, and would play the frame on into it.
        script.mark.playing &= !waits_for_a_body(world, id);
    }
    node
}

fn waits_for_a_body(world: &World, id: FrameId) -> bool {
    let is_held = |event: &Event| matches!(*event, Event::Blocked { frame, by: Object::Frame(_) } if frame == id);
    world.state.stage.frames[id].on_crush == OnCrush::Stop && world.events().iter().any(is_held)
}

/// Whether two frames differ only by what pose updates and playheads tell.
fn is_built_alike(a: &FrameNode, b: &FrameNode) -> bool {
    let driven_alike = match (&a.drive, &b.drive) {
        (Drive::Script(x), Drive::Script(y)) => a.teleports == b.teleports && x.base == y.base && x.motion == y.motion,
        (Drive::Fixed, Drive::Fixed) => a.local.pose == b.local.pose,
        (x, y) => x == y,
    };
    driven_alike
        && (a.is_simulated() || a.parent == b.parent)
        && (a.local.scale, a.absolute, &a.socket, &a.sockets) == (b.local.scale, b.absolute, &b.socket, &b.sockets)
}
