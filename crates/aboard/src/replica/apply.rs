//! Makes the host's changes in a client's world.

use std::collections::BTreeMap;
use std::sync::Arc;

use aboard_voxel::Block;
use glam::IVec3;

use super::Change;
use super::control::put_at_tick;
use super::describe::{Age, Edit, Kind, Tuning};
use super::stale::release_stranded;
use crate::character::Mode;
use crate::kinematic::Footing;
use crate::space::arena::{Arena, Slots};
use crate::space::check;
use crate::space::frame::{Drive, FrameNode, OnCrush, Script};
use crate::space::id::Id;
use crate::space::zone::{FieldNode, VolumeNode};
use crate::{CharacterId, Error, FrameId, Object, Playhead, Solid, SolidId, World};

/// An id may lie this far past the last slot, which bounds what a damaged one allocates.
const MAX_GAP: usize = 4096;

/// The host's playheads that a client's frames have yet to catch up with, each with the tick that it is of.
pub type Playheads = BTreeMap<FrameId, (Playhead, u64)>;

/// Sets the blocks from `min` to `max` whoever is in the way: the host has decided.
///
/// # Errors
/// If there is no such grid, cell or block.
pub fn force_blocks(world: &mut World, grid: SolidId, min: IVec3, max: IVec3, block: Block) -> Result<(), Error> {
    let blocks = world.solid(grid)?.grid().ok_or(Error::NotVoxels(grid))?;
    if min != max || blocks.get(min) != block {
        world.write_blocks(grid, min.min(max), min.max(max), block)?;
    }
    Ok(())
}

/// Sets a frame's playhead as of `tick`. False if it has none.
pub fn set_playhead(world: &mut World, id: FrameId, mark: Playhead, tick: u64) -> bool {
    let drive = world.state.stage.frames.nodes.get_mut(id).map(|node| &mut node.drive);
    let Some(Drive::Script(script)) = drive else { return false };
    script.mark = mark;
    script.tick = tick;
    true
}

/// Where a frame's playhead will be at `tick`, if nothing changes it.
pub fn playhead_at(world: &World, id: FrameId, tick: u64) -> Option<Playhead> {
    let Drive::Script(script) = &world.state.stage.frames.nodes.get(id)?.drive else { return None };
    Some(script.playhead(tick, world.tick_rate()))
}

/// Makes one tick's changes.
///
/// # Errors
/// If they are damaged or do not fit this world, which is then still sound.
pub fn apply(world: &mut World, changes: Vec<Change>, playheads: &mut Playheads) -> Result<(), Error> {
    let (mut edits, mut building) = (Vec::new(), Vec::new());
    for Change(kind) in changes {
        match kind {
            Kind::Edited(edit) => edits.push(edit),
            kind => building.push(kind),
        }
    }
    if !building.is_empty() {
        let before = world.state.clone();
        build(world, building, playheads).inspect_err(|_| world.return_to(&before))?;
        // The host tells of whoever was set free by a removal.
        world.state.pending_events = before.pending_events;
    }
    edits.into_iter().try_for_each(|it| edit(world, it, playheads))
}

fn edit(world: &mut World, edit: Edit, playheads: &mut Playheads) -> Result<(), Error> {
    match edit {
        Edit::Solid { id, solid, keeps_shape } => {
            let old = &world.state.stage.solids.nodes.find(id)?.solid;
            let substance = if keeps_shape { &old.substance } else { &solid.substance }.clone();
            world.edit_solid(id, |old| *old = Solid { substance, ..*solid })
        }
        Edit::Field(id, field) => world.field(id).map(drop).and_then(|()| world.edit_field(id, |old| *old = *field)),
        Edit::Volume(id, volume) => {
            world.volume(id).map(drop).and_then(|()| world.edit_volume(id, |old| *old = *volume))
        }
        Edit::Seat(id, seat) => world.seat(id).map(drop).and_then(|()| world.edit_seat(id, |old| *old = *seat)),
        Edit::Crate(id, settings) => {
            world.crate_ref(id).map(drop).and_then(|()| world.edit_crate(id, |old| *old = *settings))
        }
        Edit::Character(id, tuning) => tune(world, id, *tuning),
        Edit::Joint(id, joint) => world.joint_mut(id)?.tune(|old| *old = *joint),
        Edit::Carry(id, carry) => super::loads::set_carry(world, id, carry.map(|carry| *carry)),
        Edit::Status(id, status) => status.show(world, id),
        Edit::Playhead(id, mark, tick) => {
            let Drive::Script(script) = &world.state.stage.frames.nodes.find(id)?.drive else {
                return Err(Error::NotScripted(id));
            };
            Script { mark, ..script.clone() }.check()?;
            playheads.insert(id, (mark, tick));
            Ok(())
        }
        Edit::UserId(object, user_id) => world.set_user_id(object, user_id),
        Edit::Data(object, name, bytes) => world.store_data(object, &name, bytes),
        Edit::Gravity(gravity) => world.set_gravity(gravity),
    }
}

fn tune(world: &mut World, id: CharacterId, Tuning { settings, enabled, moves }: Tuning) -> Result<(), Error> {
    settings.check()?;
    let mut character = world.character_mut(id)?;
    character.set_moves(moves)?;
    character.set_enabled(enabled);
    // The host found room for it, where it has it.
    if character.tune(|old| *old = settings).is_err() {
        let own = &mut character.node().own;
        own.settings = settings.into();
        own.footing = Footing::new(settings.step_height, settings.slope_limit);
    }
    Ok(())
}

fn build(world: &mut World, changes: Vec<Kind>, playheads: &mut Playheads) -> Result<(), Error> {
    for change in &changes {
        make_way(world, change)?;
    }
    release_stranded(world, &changes);
    let scales: Vec<_> = world.state.stage.frames.nodes.iter().map(|(id, node)| (id, node.scale)).collect();
    let (mut frames, mut solids) = (Vec::new(), Vec::new());
    for change in changes {
        change.subject().into_iter().for_each(|subject| world.state.stage.record_thing(subject));
        let (state, unbaked) = (&mut world.state, glam::DVec3::ONE);
        match change {
            Kind::Frame(id, node, _) => {
                playheads.remove(&id);
                frames.push((id, put_frame(&mut state.stage.frames.nodes, id, *node)?));
            }
            Kind::Body(id, settings) => state.bodies.define(id, *settings),
            Kind::Solid(id, solid, owner) => solids.push((id, solid.checked()?, owner)),
            Kind::Field(id, field) => put(&mut state.stage.fields, id, FieldNode::new(field.checked()?, unbaked))?,
            Kind::Volume(id, volume) => put(&mut state.stage.volumes, id, VolumeNode::new(volume.checked()?, unbaked))?,
            // Pose updates tell who holds what and sits where.
            Kind::Seat(id, mut seat) => {
                seat.occupant = None;
                put(&mut state.seats, id, *seat)?;
            }
            Kind::Joint(id, node) => put(&mut state.stage.joints, id, *node)?,
            Kind::Crate(id, mut node) => {
                (node.holder, node.remote) = (None, true);
                put(&mut state.crates, id, *node)?;
            }
            Kind::Character(id, mut node) => {
                if matches!(node.own.mode, Mode::Grab(_) | Mode::Pilot(_)) {
                    node.own.mode = Mode::Idle;
                }
                node.own.remote = true;
                node.own.manual = false;
                node.own.extras.iter().try_for_each(|extras| extras.check_moves(&state.moves))?;
                put(&mut state.characters, id, *node)?;
            }
            _ => {}
        }
    }
    list_children(&mut world.state.stage.frames.nodes)?;
    let nodes = &world.state.stage.frames.nodes;
    world.state.bodies.nodes.retain(|&id, _| nodes.get(id).is_some_and(|node| node.drive == Drive::Body));
    check_all_but_solids(world)?;
    for (id, moved) in frames {
        world.state.stage.frames[id].on_crush = OnCrush::Continue;
        if moved {
            put_at_tick(world, id);
        }
    }
    world.state.stage.frames.walk(FrameId::WORLD, |frames, id| frames.derive(id));
    scales.into_iter().for_each(|(id, old)| world.rescale(id, old));
    let stage = &mut world.state.stage;
    stage.bake_zones(|_| true);
    for (id, solid, owner) in solids {
        let scale = check::scale(stage.frames.nodes.find(solid.placement.frame)?.scale)?;
        if stage.solids.nodes.at_index(in_bounds(&stage.solids.nodes, id)?.index()).is_none() {
            Arc::make_mut(&mut stage.solids).insert_at(id, solid, owner, scale);
        }
    }
    world.scene_mut().note_all_changed();
    Ok(())
}

/// Removes what the change removes, or whatever the client's own game has put in the slot that it needs.
fn make_way(world: &mut World, change: &Kind) -> Result<(), Error> {
    fn occupant<I: Id, T>(arena: &Arena<I, T, impl Slots<T>>, id: I) -> Option<Object> {
        arena.at_index(id.index()).map(|(id, _)| id.into())
    }
    let (state, stage) = (&world.state, &world.state.stage);
    let doomed = match *change {
        Kind::Removed(object) => Some(object),
        Kind::Frame(id, _, age) => occupant(&stage.frames.nodes, id).filter(|&it| age == Age::New || it != id.into()),
        Kind::Solid(id, ..) => occupant(&stage.solids.nodes, id),
        Kind::Field(id, _) => occupant(&stage.fields, id),
        Kind::Volume(id, _) => occupant(&stage.volumes, id),
        Kind::Seat(id, _) => occupant(&state.seats, id),
        Kind::Joint(id, _) => occupant(&stage.joints, id),
        Kind::Crate(id, _) => occupant(&state.crates, id),
        Kind::Character(id, _) => occupant(&state.characters, id),
        _ => None,
    };
    // A removal takes along what is fixed to the thing, so some are gone by their turn.
    let _ = match doomed {
        Some(Object::Frame(FrameId::WORLD)) => return Err(Error::Fixed(FrameId::WORLD)),
        Some(Object::Frame(id)) => remove_one_frame(world, id),
        Some(Object::Solid(id)) => world.take_out_solid(id),
        Some(Object::Field(id)) => world.remove_field(id),
        Some(Object::Volume(id)) => world.remove_volume(id),
        Some(Object::Seat(id)) => world.remove_seat(id),
        Some(Object::Crate(id)) => {
            world.state.crates.find(id).map(|it| it.frame).and_then(|it| remove_one_frame(world, it))
        }
        Some(Object::Character(id)) => world.remove_character(id),
        Some(Object::Joint(id)) => world.remove_joint(id),
        Some(Object::Spawner(_)) | None => Ok(()),
    };
    Ok(())
}

/// Its children stay: the host may have hung them elsewhere first, and if not it removes each of them too.
fn remove_one_frame(world: &mut World, id: FrameId) -> Result<(), Error> {
    let frames = &mut world.state.stage.frames;
    for child in frames.nodes.find(id)?.children.clone() {
        if !frames[child].is_loose() {
            frames.relink(child, FrameId::WORLD);
            let node = &mut frames[child];
            node.set_local_pose(node.pose);
        }
    }
    match frames[id].drive {
        Drive::Crate(owner) => world.remove_crate(owner)?,
        _ => world.remove_subtree(id),
    }
    Ok(())
}

fn in_bounds<I: Id, T>(arena: &Arena<I, T, impl Slots<T>>, id: I) -> Result<I, Error> {
    check::count("id", id.index() as usize, 0, arena.slot_count() + MAX_GAP).map(|()| id)
}

fn put<I: Id, T>(arena: &mut Arena<I, T>, id: I, value: T) -> Result<(), Error> {
    in_bounds(arena, id).map(|id| arena.insert_at(id, value))
}

/// Returns whether it must appear at its pose rather than move there.
fn put_frame(nodes: &mut Arena<FrameId, FrameNode>, id: FrameId, new: FrameNode) -> Result<bool, Error> {
    if id == FrameId::WORLD {
        nodes[id].user_id = new.user_id;
        nodes[id].sockets = new.sockets;
        return Ok(false);
    }
    let Some(old) = nodes.get_mut(id) else { return put(nodes, id, new).map(|()| true) };
    let jumps = old.teleports != new.teleports || old.parent != new.parent || old.local.scale != new.local.scale;
    let was_simulated = old.is_simulated();
    // A crate's is set along with its solid's.
    if !old.is_crate() {
        old.user_id = new.user_id;
    }
    (old.absolute, old.socket, old.sockets, old.drive) = (new.absolute, new.socket, new.sockets, new.drive);
    old.carry = new.carry;
    if was_simulated && old.is_simulated() {
        return Ok(false);
    }
    (old.parent, old.local, old.rotator, old.teleports) = (new.parent, new.local, new.rotator, new.teleports);
    Ok(jumps)
}

fn list_children(nodes: &mut Arena<FrameId, FrameNode>) -> Result<(), Error> {
    nodes.iter_mut().for_each(|(_, node)| node.children.clear());
    let links: Vec<_> =
        nodes.iter().filter(|(id, _)| *id != FrameId::WORLD).map(|(id, node)| (id, node.parent)).collect();
    links.into_iter().try_for_each(|(id, parent)| nodes.find_mut(parent).map(|parent| parent.children.push(id)))
}

/// The solids are known to be sound, and checking them again would rebuild every one.
fn check_all_but_solids(world: &mut World) -> Result<(), Error> {
    let solids = std::mem::take(&mut world.state.stage.solids);
    let checked = world.state.revive();
    world.state.stage.solids = solids;
    checked
}

impl Kind {
    /// The thing that it puts in the world.
    fn subject(&self) -> Option<Object> {
        Some(match *self {
            Self::Frame(id, ..) | Self::Body(id, _) => id.into(),
            Self::Solid(id, ..) => id.into(),
            Self::Field(id, _) => id.into(),
            Self::Volume(id, _) => id.into(),
            Self::Seat(id, _) => id.into(),
            Self::Joint(id, _) => id.into(),
            Self::Crate(id, _) => id.into(),
            Self::Character(id, _) => id.into(),
            Self::Removed(_) | Self::Edited(_) => return None,
        })
    }
}
