//! Finds what has been added, removed or altered since the last look, however the game did it.

use std::collections::BTreeMap;
use std::sync::Arc;

use aboard_voxel::Block;
use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

use crate::character::{CharacterNode, Mode};
use crate::dynamics::BodySettings;
use crate::props::CrateNode;
use crate::space::arena::Arena;
use crate::space::collision::Solids;
use crate::space::frame::{Drive, FrameNode};
use crate::space::id::Id;
use crate::{
    CharacterId, CharacterSettings, CrateId, CustomState, Event, Field, FieldId, FrameId, Object, OnCrush, Playhead,
    Seat, SeatId, Solid, SolidId, Volume, VolumeId, World,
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
    Tuned(CharacterId, Box<CharacterSettings>, bool),
    Custom(CharacterId, Box<CustomState>),
    Playhead(FrameId, Playhead, u64),
    Gravity(DVec3),
}

/// A client's own game may have made a frame with the same id as a new one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Age {
    New,
    Known,
}

/// A block that has changed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub grid: SolidId,
    pub cell: IVec3,
    pub block: Block,
}

#[derive(Debug, Default)]
pub struct BlockWatcher(Arc<Solids>);

impl BlockWatcher {
    /// Takes the world as it is for known.
    pub fn reset(&mut self, world: &World) {
        self.0 = world.state.stage.solids.clone();
    }

    /// The edits since the last look, each with the block that it replaced.
    pub fn edits(&mut self, world: &World) -> Vec<(Edit, Block)> {
        let (mut edits, now) = (Vec::new(), &world.state.stage.solids);
        if Arc::ptr_eq(&self.0, now) {
            return edits;
        }
        for (grid, node) in now.nodes.iter() {
            if let (Some(new), Some(old)) = (node.solid.grid(), self.0.nodes.get(grid).and_then(|it| it.solid.grid()))
                && !std::ptr::eq(new, old)
            {
                edits.extend(new.changed_cells(old).map(|(cell, block)| (Edit { grid, cell, block }, old.get(cell))));
            }
        }
        self.reset(world);
        edits
    }
}

/// What others may know of a character's custom state: not how it moves, which its sightings show.
pub fn custom_state(world: &World, id: CharacterId) -> Option<CustomState> {
    let Mode::Custom(state) = &world.state.characters.get(id)?.own.mode else { return None };
    Some(CustomState::new(state.name.clone()).with_data(state.data.clone()))
}

#[derive(Debug, Default)]
pub struct Watcher {
    gravity: DVec3,
    frames: Arena<FrameId, FrameNode>,
    bodies: BTreeMap<FrameId, BodySettings>,
    solids: Arena<SolidId, ()>,
    fields: Arena<FieldId, ()>,
    volumes: Arena<VolumeId, ()>,
    seats: Arena<SeatId, ()>,
    crates: Arena<CrateId, ()>,
    characters: Arena<CharacterId, (CharacterSettings, bool, Option<CustomState>)>,
    blocks: BlockWatcher,
}

impl Watcher {
    /// What is new since the last look.
    pub fn look(&mut self, world: &World) -> (Vec<Change>, Vec<Edit>) {
        let (state, stage, mut found) = (&world.state, &world.state.stage, Vec::new());
        self.look_at_characters(world, &mut found);
        come_and_gone(&mut self.crates, &state.crates, &mut found, |id, it| Kind::Crate(id, it.clone().into()));
        come_and_gone(&mut self.seats, &state.seats, &mut found, |id, it| Kind::Seat(id, it.clone().into()));
        come_and_gone(&mut self.fields, &stage.fields, &mut found, |id, it| Kind::Field(id, it.field.clone().into()));
        come_and_gone(&mut self.volumes, &stage.volumes, &mut found, |id, it| {
            Kind::Volume(id, it.volume.clone().into())
        });
        if !Arc::ptr_eq(&self.blocks.0, &stage.solids) {
            let solids = &stage.solids.nodes;
            come_and_gone(&mut self.solids, solids, &mut found, |id, it| {
                Kind::Solid(id, it.solid.clone().into(), it.owner)
            });
        }
        self.look_at_frames(world, &mut found);
        self.bodies.retain(|id, _| state.bodies.nodes.contains_key(id));
        let changed = state.bodies.settings().filter(|&(id, new)| self.bodies.insert(id, new) != Some(new));
        found.extend(changed.map(|(id, settings)| Kind::Body(id, settings.into())));
        if std::mem::replace(&mut self.gravity, stage.gravity) != stage.gravity {
            found.push(Kind::Gravity(stage.gravity));
        }
        (found.into_iter().map(Change).collect(), self.blocks.edits(world).into_iter().map(|it| it.0).collect())
    }

    fn look_at_characters(&mut self, world: &World, found: &mut Vec<Kind>) {
        gone(&mut self.characters, &world.state.characters, found);
        for (id, node) in world.state.characters.iter() {
            let (own, custom) = (&node.own, custom_state(world, id));
            let Some((settings, enabled, known_custom)) = self.characters.get_mut(id) else {
                self.characters.insert_at(id, (*own.settings, own.enabled, custom));
                found.push(Kind::Character(id, node.clone().into()));
                continue;
            };
            if (&*settings, *enabled) != (&*own.settings, own.enabled) {
                (*settings, *enabled) = (*own.settings, own.enabled);
                found.push(Kind::Tuned(id, (*own.settings).into(), own.enabled));
            }
            if *known_custom != custom {
                known_custom.clone_from(&custom);
                found.extend(custom.map(|state| Kind::Custom(id, state.into())));
            }
        }
    }

    fn look_at_frames(&mut self, world: &World, found: &mut Vec<Kind>) {
        let nodes = &world.state.stage.frames.nodes;
        gone(&mut self.frames, nodes, found);
        for (id, node) in nodes.iter().filter(|(id, _)| *id != FrameId::WORLD) {
            let age = if self.frames.get(id).is_some() { Age::Known } else { Age::New };
            let Some(known) = self.frames.get_mut(id).filter(|known| is_built_alike(known, node)) else {
                self.frames.insert_at(id, node.clone());
                found.push(Kind::Frame(id, node.clone().into(), age));
                continue;
            };
            let (Drive::Script(known), Drive::Script(script)) = (&mut known.drive, &node.drive) else { continue };
            let mut mark = (script.mark, script.tick);
            if waits_for_a_body(world, id) {
                // A client does not simulate the body, and would play the frame on into it.
                let paused = Playhead { playing: false, ..script.mark };
                mark = (paused, if known.mark == paused { known.tick } else { script.tick });
            }
            if (known.mark, known.tick) != mark {
                (known.mark, known.tick) = mark;
                found.push(Kind::Playhead(id, known.mark, known.tick));
            }
        }
    }
}

fn waits_for_a_body(world: &World, id: FrameId) -> bool {
    let is_held = |event: &Event| matches!(*event, Event::Blocked { frame, by: Object::Frame(_) } if frame == id);
    world.state.stage.frames[id].on_crush == OnCrush::Stop && world.events().iter().any(is_held)
}

/// Whether two frames differ only by what sightings and playheads tell.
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

fn gone<I: Id, K, N>(known: &mut Arena<I, K>, now: &Arena<I, N>, found: &mut Vec<Kind>) {
    for id in known.ids().filter(|&id| now.get(id).is_none()).collect::<Vec<_>>() {
        known.remove(id).ok();
        found.push(Kind::Removed(id.into()));
    }
}

/// For things that never change once they are added.
fn come_and_gone<I: Id, N>(
    known: &mut Arena<I, ()>,
    now: &Arena<I, N>,
    found: &mut Vec<Kind>,
    added: impl Fn(I, &N) -> Kind,
) {
    gone(known, now, found);
    for (id, node) in now.iter() {
        if known.get(id).is_none() {
            known.insert_at(id, ());
            found.push(added(id, node));
        }
    }
}
