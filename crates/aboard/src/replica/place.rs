//! Places the things that another peer simulates.

use aboard_math::{Pose, rotation};
use glam::DVec3;

use super::control::{Taken, take, taken_by};
use super::pose_update::natural_up;
use super::riders::rider_mut;
use super::{Orientation, PoseUpdate, Thing, exists};
use crate::character::{Mantling, Mode};
use crate::kinematic::{Place, Rider, Support, level};
use crate::space::check;
use crate::space::frame::{Drive, FrameNode, Frames, Twist};
use crate::{CharacterId, CrateId, CustomState, FrameId, Layers, SeatId, State, VolumeId, World};

/// Metres and the cosine of an angle within which a pose update is only the rounding of where a resting rider already is.
const ROUNDING: (f64, f64) = (1e-3, 1.0 - 1e-5);

/// What placing a rider needs to know of it.
struct Build {
    /// Metres from its position up to its centre, and down to its ground.
    rise: f64,
    drop: f64,
    layers: Layers,
    was_remote: bool,
}

/// Given where a thing is put, and where it would be had nothing jumped if something has, gives the offset to show it at.
pub type Smoothing<'a> = &'a mut dyn FnMut(Pose, Option<Pose>) -> Pose;

/// Leaves a remote thing where it is for this tick.
fn hold(world: &mut World, thing: Thing) {
    if let Some(rider) = rider_mut(world, thing) {
        rider.before = rider.now;
    }
}

fn coast(world: &mut World, thing: Thing) {
    let dt = 1.0 / world.tick_rate();
    let Some(rider) = rider_mut(world, thing) else { return };
    rider.before = rider.now;
    rider.now.position += rider.relative_velocity() * dt;
    if let Thing::Crate(id) = thing {
        world.props().place_crate(id);
    }
}

/// Makes `thing` a remote thing and moves it, during [`step`](super::step). It stays where it is if there is no
/// pose update, or its frame hangs from the thing itself. If its frame is gone or can no longer be ridden, it goes on as it was moving.
pub fn place(world: &mut World, thing: Thing, seen: Option<&PoseUpdate>, smoothing: Smoothing) {
    let Some(seen) = seen else { return hold(world, thing) };
    let frames = &world.state.stage.frames;
    let own_frame = match thing {
        Thing::Frame(id) => Some(id),
        Thing::Crate(id) => world.state.crates.get(id).map(|node| node.frame),
        Thing::Character(_) => None,
    };
    // Only a frame that the game moves may hang from a character, and that one's parent is set by a change to the world.
    let is_driven = matches!(thing, Thing::Frame(id) if world.state.bodies.motion(id).is_none());
    if frames.nodes.get(seen.frame).is_none() || (!is_driven && frames.check_rideable(seen.frame).is_err()) {
        return coast(world, thing);
    }
    if !exists(world, thing) || own_frame.is_some_and(|own| frames.is_within(seen.frame, own)) {
        return hold(world, thing);
    }
    match thing {
        Thing::Frame(id) => place_frame(world, id, seen, smoothing),
        Thing::Crate(id) => place_crate(world, id, seen, smoothing),
        Thing::Character(id) => place_character(world, id, seen, smoothing),
    }
}

fn place_frame(world: &mut World, id: FrameId, seen: &PoseUpdate, smoothing: Smoothing) {
    let (dt, node) = (1.0 / world.tick_rate(), &world.state.stage.frames[id]);
    let (is_body, has_new_parent) = (node.drive == Drive::Body, node.parent != seen.frame);
    // A frame that is no body changes parent by a change to the world, which is on its way.
    let (Orientation::Free { rotation, spin, landed }, true) = (seen.orientation, is_body || !has_new_parent) else {
        return;
    };
    let (target, stage) = (Pose { position: seen.position, rotation }, &mut world.state.stage);
    let (handed_over, own) = (world.state.bodies.set_remote(id, true), Twist { linear: seen.velocity, angular: spin });
    world.state.bodies.set_motion(id, (own, landed));
    let (node, parent) = (&stage.frames[id], &stage.frames[seen.frame]);
    let teleported = node.teleports != seen.teleports;
    // A ship that stood still for a lost packet would jerk the whole world of those aboard.
    let coasts = seen.is_out_of_step && own != Twist::default();
    let expected = (handed_over || has_new_parent || coasts).then(|| coasting(node, parent, dt));
    let offset = smoothing(target, if teleported { Some(target) } else { expected });
    let pose = Pose { position: target.position + offset.position, rotation: (offset.rotation * rotation).normalize() };
    if pose == node.local.pose && !has_new_parent && !teleported && own == Twist::default() {
        return;
    }
    stage.frames.relink(id, seen.frame);
    stage.frames[id].set_local_pose(pose);
    stage.frames.conclude(id, stage.tick_rate);
    if teleported {
        stage.record_subtree(id, |span| span.from);
        stage.frames.forget_motion(id, stage.tick_rate);
        stage.frames[id].teleports = seen.teleports;
        stage.record_subtree(id, |span| span.to);
    }
    if !stage.frames[id].has_absolute_pose() {
        declare_motion(&mut stage.frames, id, own, stage.tick_rate);
    }
    world.cache.index.follow(stage, id);
}

fn place_crate(world: &mut World, id: CrateId, seen: &PoseUpdate, smoothing: Smoothing) {
    let node = &mut world.state.crates[id];
    let was_remote = std::mem::replace(&mut node.remote, true);
    let (was_still, mut rider) = (node.rider.before == node.rider.now, node.rider.clone());
    let build = Build { rise: 0.0, drop: node.size.y / 2.0, layers: node.layers, was_remote };
    place_rider(world, &mut rider, &build, seen, smoothing);
    let old = std::mem::replace(&mut world.state.crates[id].rider, rider);
    let new = &world.state.crates[id].rider;
    if !was_still || (old.frame, old.now) != (new.frame, new.now) {
        world.props().place_crate(id);
    }
}

fn place_character(world: &mut World, id: CharacterId, seen: &PoseUpdate, smoothing: Smoothing) {
    let node = &mut world.state.characters[id];
    let (mut rider, own) = (node.rider.clone(), &mut node.own);
    own.crouched = seen.crouched;
    if let Orientation::Upright { pitch, .. } = seen.orientation {
        own.pitch = [own.pitch[1], pitch.clamp(-90.0, 90.0)];
    }
    let was_remote = std::mem::replace(&mut own.remote, true);
    let (rise, drop, layers) = (own.form().rise(), own.size().radius, own.settings.layers);
    place_rider(world, &mut rider, &Build { rise, drop, layers, was_remote }, seen, smoothing);
    world.state.characters[id].rider = rider;
    show_state(world, id, seen);
}

fn place_rider(world: &World, rider: &mut Rider, build: &Build, seen: &PoseUpdate, smoothing: Smoothing) {
    let Orientation::Upright { heading, gaze, up, .. } = seen.orientation else { return };
    let (dt, frames) = (1.0 / world.tick_rate(), &world.state.stage.frames);
    let (teleported, changed_frame) = (rider.teleports != seen.teleports, rider.frame != seen.frame);
    let jumped = changed_frame || !build.was_remote || seen.is_out_of_step;
    rider.now.position += std::mem::take(&mut rider.smoothing)[1];
    rider.before = rider.now;
    if jumped {
        rider.now.position += rider.relative_velocity() * dt;
    }
    if changed_frame {
        rider.change_frame(seen.frame, frames);
    }
    let up = up.or_else(|| natural_up(world, seen.frame, seen.position, build.rise, build.layers));
    let mut place = Place { position: seen.position, up: up.unwrap_or(rider.now.up), heading, gaze };
    let alike = |a: DVec3, b: DVec3| a.dot(b) > ROUNDING.1;
    // Keeping the exact pose of a crate at rest lets a client predict a push of it exactly.
    if seen.velocity == DVec3::ZERO
        && place.position.distance(rider.now.position) < ROUNDING.0
        && alike(heading, rider.now.heading)
        && alike(gaze, rider.now.gaze)
    {
        place = Place { up: place.up, ..rider.now };
    }
    let target = place.pose();
    let offset = smoothing(target, if teleported { Some(target) } else { jumped.then(|| rider.now.pose()) });
    if offset != Pose::IDENTITY {
        place.position += offset.position;
        place.turn(offset.rotation);
    }
    if teleported {
        rider.before = place;
    }
    // Rounding may have put it a little inside its ground, so it finds room when it is next simulated.
    rider.placed |= place.position != rider.before.position;
    let known = rider.ground.filter(|ground| place == rider.before && Some(ground.solid) == seen.ground);
    let (point, normal) = (place.position - place.up * build.drop, place.up);
    let guessed = seen.ground.map(|solid| Support {
        solid,
        frame: seen.frame,
        point,
        normal,
        surface: normal,
        bearer: Default::default(),
    });
    let velocity = seen.velocity.clamp_length_max(check::MAX_SPEED);
    rider.velocity = if guessed.is_some() { level(velocity, place.up) } else { velocity };
    (rider.now, rider.teleports, rider.ground) = (place, seen.teleports, known.or(guessed));
    (rider.drift, rider.resting) = (DVec3::ZERO, false);
    rider.contacts.clear();
}

/// Where in `parent` a frame would end this tick if both went on as in the last. The parent may not have moved yet.
fn coasting(node: &FrameNode, parent: &FrameNode, dt: f64) -> Pose {
    let (own, carried, base) = (node.earlier.0, parent.earlier.0, parent.span.from);
    let start = node.span.from.relative_to(base);
    let shift = base.inverse_vector(own.linear - carried.at(base.vector(start.position))) * dt;
    let turn = base.inverse_vector(own.angular - carried.angular) * dt.to_degrees();
    Pose { position: start.position + shift, rotation: rotation::from_turn(turn) * start.rotation }
}

/// Gives a frame the velocity that its owner knows. It is drawn a little faster or slower whenever the link's delay
/// changes, and those aboard must not feel that, nor take it along when they leave.
fn declare_motion(frames: &mut Frames, id: FrameId, own: Twist, tick_rate: f64) {
    let (node, parent) = (&frames[id], &frames[frames[id].parent]);
    frames[id].twist = Twist {
        linear: parent.velocity_at(node.relative.position) + parent.span.to.vector(own.linear),
        angular: parent.twist.angular + parent.span.to.vector(own.angular),
    };
    frames.walk(id, |frames, below| {
        if below != id {
            frames.measure(below, tick_rate);
        }
    });
}

impl PoseUpdate {
    /// The crate or seat that it claims.
    pub fn taken(&self) -> Option<Taken> {
        match self.state {
            State::Grab => Some(Taken::Crate(CrateId::from_bits(self.link))),
            State::Pilot => Some(Taken::Seat(SeatId::from_bits(self.link))),
            _ => None,
        }
    }
}

fn show_state(world: &mut World, id: CharacterId, seen: &PoseUpdate) {
    let wanted = seen.taken();
    if taken_by(world, id) != wanted {
        world.props_between_ticks().vacate(id);
        wanted.inspect(|&wanted| take(world, id, wanted));
    }
    let node = &mut world.state.characters[id];
    node.own.mode = match seen.state {
        State::Grab | State::Pilot if matches!(node.own.mode, Mode::Grab(_) | Mode::Pilot(_)) => return,
        State::Custom if matches!(node.own.mode, Mode::Custom(_)) => return,
        State::Custom if node.own.extras.is_some() => node.plain_mode(),
        State::Mantle if matches!(node.own.mode, Mode::Mantle(_)) => return,
        State::Mantle => Mode::Mantle(Box::<Mantling>::default()),
        State::Custom => Mode::Custom(Box::new(CustomState::new(State::Custom.name()))),
        State::Idle | State::Crouch | State::Grab | State::Pilot => Mode::Idle,
        State::Walk => Mode::Walk,
        State::Jump => Mode::Jump { held: false },
        State::Fall => Mode::Fall,
        State::Slide => Mode::Slide { normal: node.rider.now.up },
        State::Climb => Mode::Climb(VolumeId::from_bits(seen.link)),
        State::Swim => Mode::Swim,
        State::Float => Mode::Float,
    };
}
