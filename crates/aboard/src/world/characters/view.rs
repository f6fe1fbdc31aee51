//! Reading a character.

use aboard_math::{Pose, rotation};
use glam::{DQuat, DVec3};

use crate::character::{CapsuleSize, CharacterNode, Mode};
use crate::kinematic::Place;
use crate::space::frame::{FrameNode, Moment};
use crate::{
    CharacterId, CharacterSettings, Contact, CrateId, CustomState, Error, FrameId, Ground, Input, Parameter, SeatId,
    State, World,
};

/// A character, for reading. From [`World::character`]. Vectors are in the world's axes.
#[derive(Clone, Copy)]
pub struct CharacterRef<'a> {
    pub(crate) world: &'a World,
    pub(crate) id: CharacterId,
    pub(crate) node: &'a CharacterNode,
}

impl World {
    /// A character, for reading.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn character(&self, id: CharacterId) -> Result<CharacterRef<'_>, Error> {
        Ok(CharacterRef { world: self, id, node: self.state.characters.find(id)? })
    }

    /// Every character, in order of id.
    pub fn characters(&self) -> impl Iterator<Item = CharacterRef<'_>> {
        self.state.characters.iter().map(|(id, node)| CharacterRef { world: self, id, node })
    }
}

impl<'a> CharacterRef<'a> {
    /// Its handle.
    pub fn id(self) -> CharacterId {
        self.id
    }

    /// The frame that it is in.
    pub fn frame(self) -> FrameId {
        self.node.rider.frame
    }

    /// The pose of its feet in the world.
    pub fn pose(self) -> Pose {
        self.carrier().pose * self.local_pose()
    }

    /// The pose of its feet in its frame, in metres whatever the frame's scale.
    pub fn local_pose(self) -> Pose {
        self.node.feet(&self.node.rider.now)
    }

    /// The pose of its feet in the world for drawing: `alpha` runs from 0 at the start of the last tick to 1 at its
    /// end. It is locked to its frame's [`pose_at`](crate::FrameRef::pose_at).
    pub fn pose_at(self, alpha: f64) -> Pose {
        self.drawn(alpha, |place| self.node.feet(place))
    }

    /// The rotation of its eyes in the world, for drawing: -Z is where it looks.
    pub fn gaze_at(self, alpha: f64) -> DQuat {
        let [before, now] = self.node.own.pitch;
        let pitch =
            if let Moment::Tick(fraction) = Moment::drawn(alpha) { before + (now - before) * fraction } else { now };
        let level = self.drawn(alpha, |place| Place { heading: place.gaze, ..*place }.pose()).rotation;
        level * rotation::about(DVec3::X, pitch)
    }

    /// Its own up.
    pub fn up(self) -> DVec3 {
        self.carrier().pose.vector(self.node.rider.now.up)
    }

    /// Metres, of its capsule as it is now: less when crouched, and as a move has resized it.
    pub fn height(self) -> f64 {
        let CapsuleSize { radius, height } = self.node.own.size();
        if self.node.own.crouched { self.settings().crouch_height.clamp(2.0 * radius, height) } else { height }
    }

    /// Metres, of its capsule as it is now.
    pub fn radius(self) -> f64 {
        self.node.own.size().radius
    }

    /// The [frame that it is](crate::CharacterMut::own_frame), if that has been made.
    pub fn own_frame(self) -> Option<FrameId> {
        self.world.state.stage.frames.of_character(self.id)
    }

    /// What it is doing.
    pub fn state(self) -> State {
        self.node.state()
    }

    /// The game's own state that it is in, if any.
    pub fn custom_state(self) -> Option<&'a CustomState> {
        if let Mode::Custom(state) = &self.node.own.mode { Some(state) } else { None }
    }

    /// Metres a second relative to its ground, or in the air to its frame: a sailor who stands still on a fast ship
    /// has none.
    pub fn velocity(self) -> DVec3 {
        self.carrier().pose.vector(self.node.rider.relative_velocity())
    }

    /// Metres a second in the world, with all that carries it.
    pub fn world_velocity(self) -> DVec3 {
        self.node.rider.world_velocity(&self.world.state.stage)
    }

    /// Degrees a second that its body turned in the last tick relative to its ground, positive to the left.
    pub fn turn_rate(self) -> f64 {
        let (before, now) = (&self.node.rider.before, &self.node.rider.now);
        rotation::signed_angle(before.heading, now.heading, now.up) * self.world.tick_rate()
    }

    /// Whether it stands on something.
    pub fn is_grounded(self) -> bool {
        self.node.rider.ground.is_some()
    }

    /// What it stands on.
    pub fn ground(self) -> Option<Ground<'a>> {
        self.node.rider.public_ground(&self.world.state.stage)
    }

    /// Up to four things that were in its way in the last tick.
    pub fn contacts(self) -> impl Iterator<Item = Contact> + 'a {
        self.node.rider.public_contacts(&self.world.state.stage)
    }

    /// Whether solids have closed in and left it no room.
    pub fn is_crushed(self) -> bool {
        self.node.rider.crushed
    }

    /// Whether it takes part in the world. See [`set_enabled`](crate::CharacterMut::set_enabled).
    pub fn is_enabled(self) -> bool {
        self.node.own.enabled
    }

    /// Whether the game steps it. See [`set_manual`](crate::CharacterMut::set_manual).
    pub fn is_manual(self) -> bool {
        self.node.own.manual
    }

    /// The crate that it holds.
    pub fn held_crate(self) -> Option<CrateId> {
        self.node.own.grip().map(|grip| grip.held)
    }

    /// The seat that it is in.
    pub fn seat(self) -> Option<SeatId> {
        if let Mode::Pilot(seat) = self.node.own.mode { Some(seat) } else { None }
    }

    /// What it is being asked to do.
    pub fn input(self) -> Input {
        self.node.own.controls.input
    }

    /// Its settings.
    pub fn settings(self) -> &'a CharacterSettings {
        &self.node.own.settings
    }

    /// The last value written to an animation parameter.
    pub fn parameter(self, name: &str) -> Option<Parameter> {
        self.parameters().find(|known| known.0 == name).map(|known| known.1)
    }

    /// All its animation parameters, in the order of their first writes.
    pub fn parameters(self) -> impl Iterator<Item = (&'a str, Parameter)> {
        self.node.own.parameters.0.iter().map(|(name, value)| (&**name, *value))
    }

    fn carrier(self) -> &'a FrameNode {
        &self.world.state.stage.frames[self.frame()]
    }

    fn drawn(self, alpha: f64, pose: impl Fn(&Place) -> Pose) -> Pose {
        let moment = Moment::drawn(alpha);
        self.world.state.stage.frames.pose_at(self.frame(), moment) * self.node.rider.local_pose_at(moment, pose)
    }
}
