//! Copies of some things with their state, to be put into the same world again or into another.

mod unpack;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_bytes::ByteBuf;

use super::World;
use crate::character::CharacterNode;
use crate::dynamics::Bodies;
use crate::props::CrateNode;
use crate::space::frame::{Drive, FrameNode};
use crate::space::joint::JointNode;
use crate::{
    CharacterId, CrateId, Error, Field, FieldId, FrameId, GameData, JointId, Moves, Object, Pose, Seat, SeatId, Solid,
    SolidId, Volume, VolumeId,
};

/// Some of a world's things as they were at one tick, with their blocks, playheads, velocities, parameters and data: for taking a
/// ship and its crew to another level, or for keeping things out of the world for a while. From [`World::pack`].
///
/// ```
/// # use aboard::{Character, FrameId, World};
/// let (mut first, mut second) = (World::new(), World::new());
/// let player = first.add_character(Character::new())?;
/// first.character_mut(player)?.set_parameter("coins", 7)?;
///
/// let handles = second.unpack(&first.pack([player.into()]), |_| None);
/// assert!(second.characters().all(|it| handles[&player.into()] == it.id().into() && it.parameter("coins").is_some()));
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "prefab", alias = "DontDestroyOnLoad", alias = "seamless travel")]
pub struct Parcel {
    /// Parents first.
    frames: Vec<(FrameId, FrameNode)>,
    bodies: Bodies,
    solids: Vec<(SolidId, Solid, Option<CrateId>)>,
    fields: Vec<(FieldId, Field)>,
    volumes: Vec<(VolumeId, Volume)>,
    seats: Vec<(SeatId, Seat)>,
    characters: Vec<(CharacterId, CharacterNode)>,
    crates: Vec<(CrateId, CrateNode)>,
    joints: Vec<(JointId, JointNode)>,
    overlaps: Vec<(VolumeId, Object)>,
    data: Vec<(Object, Arc<str>, Arc<ByteBuf>)>,
    /// Where the frames were that its characters, crates and bodies were in.
    poses: BTreeMap<FrameId, Pose>,
    moves: Moves,
}

impl Parcel {
    /// Sets or takes away the data of one of its things, which is named by the handle that it was packed under.
    ///
    /// # Errors
    /// As [`World::set_data`], but that a thing which is not in the parcel is ignored.
    pub fn set_data<T: GameData>(&mut self, thing: Object, value: Option<&T>) -> Result<(), Error> {
        let bytes = value.map(super::data::write).transpose()?;
        self.data.retain(|(holder, name, _)| (*holder, &**name) != (thing, T::NAME));
        self.data.extend(bytes.map(|bytes| (thing, T::NAME.into(), bytes)));
        Ok(())
    }
}

impl World {
    /// Copies these things, and not what is on them unless that is among them too. Spawners, and things that are gone, are left out.
    /// Meshes and blocks are shared until they change.
    pub fn pack(&self, things: impl IntoIterator<Item = Object>) -> Parcel {
        let things: BTreeSet<Object> = things.into_iter().flat_map(|thing| self.parts_of(thing)).flatten().collect();
        let (state, stage) = (&self.state, &self.state.stage);
        let mut parcel = Parcel { moves: state.moves.clone(), ..Parcel::default() };
        for &thing in &things {
            match thing {
                Object::Frame(id) => {
                    parcel.frames.push((id, self.frame_to_pack(id)));
                    parcel.bodies.adopt(id, &state.bodies, id, Pose::IDENTITY);
                }
                Object::Solid(id) => {
                    let node = &stage.solids.nodes[id];
                    parcel.solids.push((id, node.solid.clone(), node.owner));
                }
                Object::Character(id) => parcel.characters.push((id, state.characters[id].clone())),
                Object::Crate(id) => parcel.crates.push((id, state.crates[id].clone())),
                Object::Field(id) => parcel.fields.push((id, stage.fields[id].field.clone())),
                Object::Volume(id) => parcel.volumes.push((id, stage.volumes[id].volume.clone())),
                Object::Seat(id) => parcel.seats.push((id, state.seats[id].clone())),
                Object::Joint(id) => parcel.joints.push((id, stage.joints[id].clone())),
                Object::Spawner(_) => {}
            }
            parcel.data.extend(state.data.of(thing).map(|(name, bytes)| (thing, name.clone(), bytes.clone())));
        }
        parcel.frames.sort_by_cached_key(|&(id, _)| stage.frames.lineage(id).count());
        let carriers = parcel.characters.iter().map(|(_, node)| node.rider.frame);
        let carriers = carriers.chain(parcel.frames.iter().map(|(_, node)| node.parent));
        parcel.poses = carriers.map(|id| (id, stage.frames[id].pose)).collect();
        let is_packed =
            |&&(trigger, who): &&(VolumeId, Object)| things.contains(&trigger.into()) && things.contains(&who);
        parcel.overlaps = state.overlaps.iter().filter(is_packed).copied().collect();
        parcel
    }

    /// A crate or a character cannot be parted from the frame that it is, nor a crate from its box.
    fn parts_of(&self, thing: Object) -> [Option<Object>; 3] {
        let (state, stage) = (&self.state, &self.state.stage);
        let whole = match self.known_as(thing) {
            _ if self.user_id(thing).is_err() || thing == FrameId::WORLD.into() => return [None; 3],
            Object::Frame(id) => self.frame(id).ok().and_then(|frame| frame.owner()).unwrap_or(thing),
            other => other,
        };
        let (frame, solid) = match whole {
            Object::Character(id) => (stage.frames.of_character(id), None),
            Object::Crate(id) => (Some(state.crates[id].frame), state.crates[id].solid(&stage.solids)),
            _ => (None, None),
        };
        [Some(whole), frame.map(Into::into), solid.map(Into::into)]
    }

    /// Its playhead is marked, so that it goes on from there at any tick and any rate.
    fn frame_to_pack(&self, id: FrameId) -> FrameNode {
        let mut node = self.state.stage.frames[id].clone();
        node.children.clear();
        node.carry = None;
        if let Drive::Script(script) = &mut node.drive {
            script.mark_at(self.tick(), self.tick_rate());
        }
        node
    }
}
