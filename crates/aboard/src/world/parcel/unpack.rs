//! Giving a parcel's things handles in a world.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Parcel;
use crate::character::{CharacterNode, Mode};
use crate::kinematic::{Rider, Support};
use crate::props::CrateNode;
use crate::space::frame::{Drive, FrameNode};
use crate::space::id::Id;
use crate::{CharacterId, FrameId, Object, Pose, Seat, World};

impl World {
    /// Adds a parcel's things, and returns the new handle for each old one.
    ///
    /// For a frame that was not packed, `carrier` gives the one that stands for it here. With none, characters, crates and bodies
    /// pass to the world where they were, and what was fixed to it is left out. A grip or a seat is kept if both sides are in the
    /// parcel. A climb, effects, and a move of the game's are ended.
    pub fn unpack(
        &mut self,
        parcel: &Parcel,
        carrier: impl Fn(FrameId) -> Option<FrameId>,
    ) -> BTreeMap<Object, Object> {
        self.state.moves.add_missing(&parcel.moves);
        let mut job = Unpacking { world: self, parcel, carrier: &carrier, handles: BTreeMap::new() };
        job.add_riders();
        job.add_frames();
        job.add_fixed_things();
        job.connect_riders();
        job.add_joints();
        job.add_overlaps_and_data();
        job.handles
    }
}

struct Unpacking<'a> {
    world: &'a mut World,
    parcel: &'a Parcel,
    carrier: &'a dyn Fn(FrameId) -> Option<FrameId>,
    handles: BTreeMap<Object, Object>,
}

impl Unpacking<'_> {
    fn note<I: Id>(&mut self, old: I, new: I) {
        self.handles.insert(old.into(), new.into());
        self.world.state.stage.record_thing(new);
    }

    fn new_id<I: Id>(&self, old: I) -> Option<I> {
        I::of(*self.handles.get(&old.into())?)
    }

    fn frame_for(&self, old: FrameId) -> Option<FrameId> {
        let given = || (self.carrier)(old).filter(|&id| self.world.frame(id).is_ok());
        self.new_id(old).or_else(given).or((old == FrameId::WORLD).then_some(old))
    }

    /// The frame that a rider of `old` is now in, and what takes its place into that.
    fn ride_for(&self, old: FrameId) -> (FrameId, Pose) {
        match self.frame_for(old).filter(|&id| self.world.state.stage.frames.check_rideable(id).is_ok()) {
            Some(frame) => (frame, Pose::IDENTITY),
            None => (FrameId::WORLD, self.parcel.poses.get(&old).copied().unwrap_or_default()),
        }
    }

    /// First, since the frames that they are name them. They name the old world's things until they are connected.
    fn add_riders(&mut self) {
        for (old, node) in &self.parcel.characters {
            let new = self.world.state.characters.insert(node.clone());
            self.note(*old, new);
        }
        for (old, node) in &self.parcel.crates {
            let new = self.world.state.crates.insert(CrateNode { holder: None, remote: false, ..node.clone() });
            self.note(*old, new);
        }
    }

    fn add_frames(&mut self) {
        for (old, node) in &self.parcel.frames {
            let place = match node.is_simulated() {
                true => Some(self.ride_for(node.parent)),
                false => self.frame_for(node.parent).map(|parent| (parent, Pose::IDENTITY)),
            };
            let Some((parent, shift)) = place else { continue };
            let mut node = FrameNode::clone(node);
            node.parent = parent;
            node.age = 0;
            node.earlier = Default::default();
            if shift != Pose::IDENTITY {
                node.set_local_pose(shift * node.local.pose);
            }
            match &mut node.drive {
                Drive::Script(script) => script.tick = self.world.tick(),
                Drive::Crate(owner) => *owner = self.new_id(*owner).unwrap_or(*owner),
                Drive::Character(owner) => *owner = self.new_id(*owner).unwrap_or(*owner),
                Drive::Fixed | Drive::Game | Drive::Body => {}
            }
            let new = self.world.state.stage.frames.insert(node);
            self.world.state.bodies.adopt(new, &self.parcel.bodies, *old, shift);
            self.note(*old, new);
        }
        if !self.parcel.characters.is_empty() {
            self.world.state.stage.frames.list_characters_frames();
        }
    }

    /// What the world refuses on its new frame is left out.
    fn add_fixed_things(&mut self) {
        for (old, solid, owner) in &self.parcel.solids {
            let Some(frame) = self.frame_for(solid.placement.frame) else { continue };
            let Ok(new) = self.world.add_solid(solid.clone().on(frame)) else { continue };
            let owner = owner.and_then(|owner| self.new_id(owner));
            Arc::make_mut(&mut self.world.state.stage.solids).nodes[new].owner = owner;
            self.note(*old, new);
        }
        for (old, field) in &self.parcel.fields {
            let frame = self.frame_for(field.placement.frame);
            if let Some(Ok(new)) = frame.map(|frame| self.world.add_field(field.clone().on(frame))) {
                self.note(*old, new);
            }
        }
        for (old, volume) in &self.parcel.volumes {
            let frame = self.frame_for(volume.placement.frame);
            if let Some(Ok(new)) = frame.map(|frame| self.world.add_volume(volume.clone().on(frame))) {
                self.note(*old, new);
            }
        }
        for (old, seat) in &self.parcel.seats {
            let frame = self.frame_for(seat.placement.frame);
            if let Some(Ok(new)) = frame.map(|frame| self.world.add_seat(Seat::clone(seat).on(frame))) {
                self.note(*old, new);
            }
        }
    }

    fn add_joints(&mut self) {
        for (old, node) in &self.parcel.joints {
            let Some((a, b)) = self.frame_for(node.joint.a).zip(self.frame_for(node.joint.b)).filter(|(a, b)| a != b)
            else {
                continue;
            };
            let mut node = node.clone();
            node.joint.a = a;
            node.joint.b = b;
            self.world.state.bodies.wake_ends(&self.world.state.stage.frames, &node.joint);
            let new = self.world.state.stage.joints.insert(node);
            self.note(*old, new);
        }
    }

    fn connect_riders(&mut self) {
        for (old, node) in &self.parcel.crates {
            let Some((id, frame)) = self.new_id(*old).zip(self.new_id(node.frame)) else { continue };
            let rider = self.rider_for(&node.rider);
            let new = &mut self.world.state.crates[id];
            new.rider = rider;
            new.frame = frame;
        }
        for (old, node) in &self.parcel.characters {
            let Some(id) = self.new_id(*old) else { continue };
            let rider = self.rider_for(&node.rider);
            let mode = self.connect_mode(id, node);
            let new = &mut self.world.state.characters[id];
            new.rider = rider;
            new.own.mode = mode;
            new.own.remote = false;
            new.own.end_move();
            new.own.clear_effects();
        }
    }

    fn rider_for(&self, old: &Rider) -> Rider {
        let (frame, shift) = self.ride_for(old.frame);
        let interior = old.interior.and_then(|id| self.new_id(id));
        let held_field = old.held_field.and_then(|id| self.new_id(id));
        let mut rider = Rider { frame, interior, held_field, before: old.now, ..old.clone() };
        if shift != Pose::IDENTITY {
            rider.carry_by(shift);
            rider.velocity = shift.vector(rider.velocity);
            rider.drift = shift.vector(rider.drift);
            rider.carry = None;
        }
        let ground = old
            .ground
            .and_then(|it| Some(Support { solid: self.new_id(it.solid)?, frame: self.new_id(it.frame)?, ..it }));
        rider.lose_ground();
        // Where its ground has come along, nothing has happened to it.
        if ground.is_some() && self.new_id(old.frame).is_some() {
            rider.ground = ground;
            rider.placed = old.placed;
        }
        rider
    }

    /// Gives a character its crate or its seat again, if that has come along.
    fn connect_mode(&mut self, id: CharacterId, old: &CharacterNode) -> Mode {
        let kept = match old.own.mode.clone() {
            Mode::Grab(mut grip) => self.new_id(grip.held).map(|held| {
                self.world.state.crates[held].holder = Some(id);
                grip.held = held;
                Mode::Grab(grip)
            }),
            Mode::Pilot(seat) => self.new_id(seat).map(|seat| {
                self.world.state.seats[seat].occupant = Some(id);
                Mode::Pilot(seat)
            }),
            Mode::Climb(_) | Mode::Mantle(_) => None,
            other => Some(other),
        };
        kept.unwrap_or_else(|| old.plain_mode())
    }

    fn add_overlaps_and_data(&mut self) {
        for (trigger, who) in &self.parcel.overlaps {
            let overlap = self.new_id(*trigger).zip(self.handles.get(who).copied());
            self.world.state.overlaps.extend(overlap);
        }
        self.world.state.overlaps.sort_unstable();
        for (old, name, bytes) in &self.parcel.data {
            if let Some(&new) = self.handles.get(old) {
                self.world.store_data(new, name, Some(bytes.clone())).ok();
            }
        }
    }
}
