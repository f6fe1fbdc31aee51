//! Changing a character in play.

use aboard_math::{IntoRotation, IntoVector, Pose};
use glam::DVec3;

use super::calls::Call;
use crate::character::{Aim, CharacterNode, Mode};
use crate::kinematic::{CharacterFilter, Footing, Ride, along_slope, level};
use crate::space::check;
use crate::space::frame::Moment;
use crate::space::placement::Placement;
use crate::space::tolerances::NEGLIGIBLE;
use crate::{CharacterId, CharacterSettings, CustomState, Error, FrameId, Parameter, ParameterWrite, World};

/// The cosine of a tilt that is only the rounding of single precision.
const SAME_UP: f64 = 1.0 - 1e-10;

/// A character, for changing. From [`World::character_mut`].
///
/// # Errors
/// A value that is not finite or in range is [`Error::Invalid`], which names it.
#[derive(Debug)]
pub struct CharacterMut<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) id: CharacterId,
}

impl World {
    /// A character, for changing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn character_mut(&mut self, id: CharacterId) -> Result<CharacterMut<'_>, Error> {
        self.state.characters.find(id)?;
        self.state.stage.record_thing(id);
        Ok(CharacterMut { world: self, id })
    }

    /// For after a character was put somewhere: brings along what hangs from it, and wakes what is near that.
    pub(crate) fn teleport_own_frame(&mut self, id: CharacterId) {
        if let Some(frame) = self.state.stage.frames.of_character(id) {
            self.scene_mut().note_frame_changed(frame);
            self.character_system().place_own_frame(id);
            self.scene_mut().note_frame_changed(frame);
        }
    }
}

impl CharacterMut<'_> {
    /// Changes its settings, and nothing of its state. A new size keeps its feet where they are.
    ///
    /// # Errors
    /// Also [`Error::NoRoom`] if it grows and does not fit. A wider one may first step aside by what it gained.
    pub fn tune(&mut self, change: impl FnOnce(&mut CharacterSettings)) -> Result<(), Error> {
        let (id, mut node) = (self.id, self.node().clone());
        let (old, mut new) = (*node.own.settings, *node.own.settings);
        change(&mut new);
        new.check()?;
        if new == old {
            return Ok(());
        }
        let (old_form, old_radius) = (node.own.form(), node.own.size().radius);
        node.own.settings = new.into();
        node.own.footing = Footing::new(new.step_height, new.slope_limit);
        let (form, widened) = (node.own.form(), node.own.size().radius - old_radius);
        if !node.own.enabled || form == old_form {
            node.rider.shift(node.rider.now.up * widened);
        } else if !self.with_ride(&mut node, |ride| ride.change_form(old_form, form, widened)) {
            return Err(Error::NoRoom(id.into()));
        }
        node.rider.resting = false;
        *self.node() = node;
        self.world.character_system().place_own_frame(id);
        Ok(())
    }

    /// Puts its feet at a pose in a frame, at rest there. Nothing between is hit, and drawing does not blend.
    ///
    /// # Errors
    /// Also [`Error::Stale`] for the frame.
    pub fn teleport(&mut self, frame: FrameId, feet: Pose) -> Result<(), Error> {
        let feet = self.world.state.stage.rigid_pose(Placement { frame, pose: feet, user_id: 0 })?;
        self.world.props_between_ticks().interrupt(self.id);
        let node = self.node();
        node.rider.teleport(frame, CharacterNode::place_for(feet, node.own.size().radius));
        node.own.mode = Mode::Idle;
        node.own.timers = Default::default();
        node.own.clear_effects();
        self.world.teleport_own_frame(self.id);
        Ok(())
    }

    /// A disabled character stops where it is in its frame. It takes no input, blocks nobody, and neither queries nor
    /// triggers notice it.
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled != self.node().own.enabled {
            self.world.props_between_ticks().interrupt(self.id);
            let node = self.node();
            (node.own.enabled, node.rider.resting, node.rider.placed) = (enabled, false, enabled);
            if !enabled {
                node.own.clear_effects();
                (node.rider.velocity, node.rider.drift, node.own.mode) = (DVec3::ZERO, DVec3::ZERO, node.plain_mode());
            }
        }
    }

    /// Adds an impulse, in newton seconds and the world's axes. One that points up and away from the ground lifts it.
    pub fn add_impulse(&mut self, impulse: impl IntoVector) -> Result<(), Error> {
        let mass = self.node().own.settings.mass;
        let change = check::vector("impulse", impulse.into_vector(), check::MAX_SPEED * mass)? / mass;
        self.change_velocity(change);
        self.record(Call::Impulse(change * mass));
        Ok(())
    }

    /// Sets its [`velocity`](crate::CharacterRef::velocity): metres a second relative to its ground or its frame, along
    /// the world's axes.
    pub fn set_velocity(&mut self, velocity: impl IntoVector) -> Result<(), Error> {
        let velocity = check::vector("velocity", velocity.into_vector(), check::MAX_SPEED)?;
        let CharacterNode { rider, own } = self.node();
        rider.velocity = DVec3::ZERO;
        own.controls.velocity_set = own.remote;
        self.change_velocity(velocity);
        self.record(Call::Velocity(velocity));
        Ok(())
    }

    /// Turns its body and its eyes at once, to look along a direction in the world. Nothing else changes, so it does
    /// not stop. Straight up or down, it keeps its heading.
    pub fn look_along(&mut self, direction: impl IntoVector) -> Result<(), Error> {
        let direction = check::direction("direction", direction.into_vector())?;
        let direction = self.frame_pose().inverse_vector(direction);
        let up = self.node().rider.now.up;
        let pitch = libm::atan2(direction.dot(up), level(direction, up).length()).to_degrees();
        self.aim(Aim { direction, pitch });
        Ok(())
    }

    /// Turns its body and its eyes at once about its up, to the heading of a rotation in the world. Its eyes keep their pitch,
    /// and it does not stop. Where there is no gravity it takes the rotation's up as well.
    pub fn face(&mut self, rotation: impl IntoRotation) -> Result<(), Error> {
        let rotation = check::rotation("rotation", rotation.into_rotation())?;
        let rotation = self.frame_pose().rotation.conjugate() * rotation;
        let CharacterNode { rider, own } = self.node();
        let up = rotation * DVec3::Y;
        if own.mode == Mode::Float && up.dot(rider.now.up) < SAME_UP {
            rider.before.up = up;
            rider.now.up = up;
            rider.placed = true;
        }
        let pitch = own.pitch[1];
        self.aim(Aim { direction: rotation * DVec3::NEG_Z, pitch });
        Ok(())
    }

    pub(crate) fn aim(&mut self, aim: Aim) {
        let CharacterNode { rider, own } = self.node();
        let limit = own.settings.pitch_limit;
        own.pitch = [aim.pitch.clamp(-limit, limit); 2];
        own.controls.has_aimed = true;
        rider.face(aim.direction);
        self.world.teleport_own_frame(self.id);
    }

    /// Moves it at once by some metres in the world's axes. Unlike a [teleport](Self::teleport), it keeps its frame, its velocity and
    /// its state. If it then overlaps anything, it finds the nearest room. One who sits stays in its seat.
    pub fn nudge(&mut self, offset: impl IntoVector) -> Result<(), Error> {
        let offset = check::vector("offset", offset.into_vector(), check::MAX_SIZE)?;
        let offset = self.frame_pose().inverse_vector(offset);
        if !matches!(self.node().own.mode, Mode::Pilot(_)) {
            let (id, CharacterNode { rider, own }) = (self.id, self.node());
            rider.nudge(offset);
            let (frame, position, reach) = (rider.frame, rider.now.position, own.form().reach());
            self.world.scene_mut().note_rider_moved(id.into(), frame, position, reach);
            self.world.teleport_own_frame(self.id);
        }
        Ok(())
    }

    /// Lets go of the presses, the looking and the root motion that no tick has used yet: for a pause.
    pub fn drop_presses(&mut self) {
        self.node().own.controls.drop_presses();
    }

    /// Adds a force for the next tick, in newtons and the world's axes. On the ground it leans into a steady force,
    /// and drifts at the speed that the force gives it in its [`start_time`](CharacterSettings::start_time).
    pub fn add_force(&mut self, force: impl IntoVector) -> Result<(), Error> {
        let own = &mut self.node().own;
        let (mass, so_far) = (own.settings.mass, own.controls.push);
        let total = check::vector("force", force.into_vector() + so_far * mass, check::MAX_SPEED * mass)? / mass;
        own.controls.push = total.clamp_length_max(check::MAX_SPEED / 2.0);
        Ok(())
    }

    /// Writes an animation parameter. The write is logged among the next tick's
    /// [`parameter_writes`](World::parameter_writes), even if it changes nothing.
    pub fn set_parameter(&mut self, name: &str, value: impl Into<Parameter>) -> Result<(), Error> {
        let (character, value) = (self.id, value.into());
        let name = self.node().own.parameters.write(name, value)?;
        self.world.state.pending_writes.push(ParameterWrite { character, name, value });
        Ok(())
    }

    /// Puts it in a state of the game's own, which ends a grip or a seat.
    pub fn enter(&mut self, state: CustomState) -> Result<(), Error> {
        state.check()?;
        self.record(Call::Enter(state.clone()));
        self.world.props_between_ticks().interrupt(self.id);
        let node = self.node();
        (node.own.mode, node.rider.resting) = (Mode::Custom(Box::new(state)), false);
        Ok(())
    }

    /// Ends a move, a custom state, a grip, a climb or a seat.
    pub fn leave(&mut self) {
        self.world.props_between_ticks().interrupt(self.id);
    }

    pub(crate) fn node(&mut self) -> &mut CharacterNode {
        &mut self.world.state.characters[self.id]
    }

    fn frame_pose(&self) -> Pose {
        let state = &self.world.state;
        state.stage.frames[state.characters[self.id].rider.frame].pose
    }

    fn change_velocity(&mut self, change: DVec3) {
        let mut node = self.node().clone();
        if matches!(node.own.mode, Mode::Pilot(_)) {
            return;
        }
        let change = self.world.state.stage.frames[node.rider.frame].pose.inverse_vector(change);
        self.with_ride(&mut node, |ride| {
            let (up, graze) = (ride.sweep.up, NEGLIGIBLE * change.length());
            if ride.rider.ground.is_some_and(|ground| change.dot(up).min(change.dot(ground.surface)) > graze) {
                ride.leave_ground();
            }
            // On the ground a velocity is kept level, and as long as the speed along the slope.
            let change = ride.rider.ground.map_or(change, |ground| {
                let way = level(change, up).normalize_or_zero();
                way * change.dot(along_slope(way, ground.surface, up)).max(0.0)
            });
            ride.rider.velocity = (ride.rider.velocity + change).clamp_length_max(check::MAX_SPEED);
        });
        node.rider.resting = false;
        if matches!(node.own.mode, Mode::Jump { .. } | Mode::Climb(_) | Mode::Mantle(_)) {
            node.own.mode = Mode::Fall;
        }
        *self.node() = node;
    }

    /// Lends movement to a copy of the character, in the world as it is now.
    fn with_ride<T>(&mut self, node: &mut CharacterNode, act: impl FnOnce(&mut Ride) -> T) -> T {
        self.world.refresh_index();
        let (scene, buffers) = self.world.spare_workspace();
        let mut config = node.own.mover_config(self.id);
        // The crowd is as the last tick saw it, and may name frames that are gone.
        config.filter.characters = CharacterFilter::Nobody;
        let mut ride = Ride::new(scene, buffers, &mut node.rider, config);
        ride.sweep.hold_at(Moment::Now);
        act(&mut ride)
    }
}
