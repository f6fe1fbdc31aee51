//! Pose updates as whole numbers, and back.

use std::array;

use aboard::glam::DVec3;
use aboard::replica::{self, Orientation, PoseUpdate, Thing};
use aboard::{FrameId, Rotator, SolidId, State, World, rotation};

use crate::Fault;
use crate::stream::{CHANNELS, Key, Moment, Tag, Tracks, Values};

/// Units in a metre, and in a degree of a rider's angles.
const PER_METRE: f64 = 1000.0;
const PER_DEGREE: f64 = 4.0;
/// A frame's angles are finer, since it may be large: one unit moves a point 50 m out by under a millimetre.
const PER_FRAME_DEGREE: f64 = 1000.0;
/// The world's own limits on coordinates and speeds.
const MAX_METRES: f64 = 1e9;
pub(crate) const MAX_SPEED: f64 = 1e5;

/// The channels of an upright rider. A frame's yaw, pitch and roll take the first three.
const HEADING: [usize; 2] = [3, 6];
const GAZE: [usize; 2] = [4, 7];
const PITCH: usize = 5;
const UP: [usize; 2] = [8, 9];
/// A frame's velocity is sent as well, since its steps are uneven once the host has played them back.
const VELOCITY: usize = 6;
const SPIN: usize = 9;
/// Units in full input at a helm. Each axis takes `HELM_BITS` of a number.
const PER_HELM: f64 = 500.0;
const HELM_BITS: u64 = 10;

const STATES: [State; 12] = {
    use State::*;
    [Idle, Walk, Jump, Fall, Slide, Grab, Climb, Swim, Float, Pilot, Custom, Mantle]
};
const STATE_MASK: u64 = 15;
const CROUCHED: u64 = 16;
const ASKEW: u64 = 32;
const LANDED: u64 = 64;

fn bits(thing: Thing) -> (u64, u64) {
    match thing {
        Thing::Character(id) => (0, id.to_bits()),
        Thing::Crate(id) => (1, id.to_bits()),
        Thing::Frame(id) => (2, id.to_bits()),
    }
}

pub(crate) fn key(thing: Thing) -> Key {
    let (kind, id) = bits(thing);
    3 * u64::from(id as u32) + kind
}

/// The frame that a thing is or is in, and its position in the world.
pub(crate) fn whereabouts(world: &World, thing: Thing) -> Option<(FrameId, DVec3)> {
    match thing {
        Thing::Frame(id) => world.frame(id).map(|it| (id, it.pose().position)).ok(),
        Thing::Crate(id) => world.crate_ref(id).map(|it| (it.frame(), it.pose().position)).ok(),
        Thing::Character(id) => world.character(id).map(|it| (it.frame(), it.pose().position)).ok(),
    }
}

/// A frame, then its parent, and so on up to the world.
pub(crate) fn lineage(world: &World, frame: FrameId) -> impl Iterator<Item = FrameId> {
    std::iter::successors(Some(frame), |&id| world.frame(id).ok()?.parent())
}

fn generation(thing: Thing) -> u64 {
    bits(thing).1 >> 32
}

fn millimetres(metres: DVec3) -> Values {
    let units = (metres.clamp(DVec3::splat(-MAX_METRES), DVec3::splat(MAX_METRES)) * PER_METRE).round();
    array::from_fn(|i| if i < 3 { units[i] as i64 } else { 0 })
}

fn metres(values: &[i64]) -> DVec3 {
    DVec3::new(values[0] as f64, values[1] as f64, values[2] as f64) / PER_METRE
}

/// Of the numbers for an angle, the one nearest to `previous`, so that passing 180 degrees is a small step.
fn angle(degrees: f64, per_degree: f64, previous: i64) -> i64 {
    let (units, turn) = ((degrees * per_degree).round() as i64, (360.0 * per_degree) as i64);
    previous + (units - previous + turn / 2).rem_euclid(turn) - turn / 2
}

fn put_direction(values: &mut Values, [around, above]: [usize; 2], direction: DVec3) {
    let level = libm::hypot(direction.x, direction.z);
    // Straight up has no bearing, and rounding would give it a new one on every tick.
    if level > 1e-4 {
        values[around] = angle(libm::atan2(-direction.x, -direction.z).to_degrees(), PER_DEGREE, values[around]);
    }
    values[above] = angle(libm::atan2(direction.y, level).to_degrees(), PER_DEGREE, 0);
}

fn direction(values: &Values, channels: [usize; 2]) -> DVec3 {
    let [around, above] = channels.map(|i| libm::sincos((values[i] as f64 / PER_DEGREE).to_radians()));
    DVec3::new(-around.0 * above.1, above.0, -around.1 * above.1)
}

fn packed(shares: DVec3) -> u64 {
    let units = (shares * PER_HELM).round().to_array();
    units.iter().fold(0, |bits, &unit| bits << HELM_BITS | (unit.abs() as u64) << 1 | u64::from(unit < 0.0))
}

fn unpacked(bits: u64) -> DVec3 {
    let share = |bits: u64| (bits >> 1) as f64 / if bits & 1 == 1 { -PER_HELM } else { PER_HELM };
    DVec3::from_array([2, 1, 0].map(|axis| share((bits >> (axis * HELM_BITS)) % (1 << HELM_BITS))))
}

/// Adds the world's pose update of `thing` to its track.
pub(crate) fn record(tracks: &mut Tracks, world: &World, thing: Thing) {
    let Some(seen) = replica::pose_update(world, thing) else { return };
    let askew = matches!(seen.orientation, Orientation::Upright { up: Some(_), .. });
    let landed = matches!(seen.orientation, Orientation::Free { landed: true, .. });
    let state = STATES.iter().position(|&state| state == seen.state).unwrap_or(0) as u64;
    // A frame has no ground and no link, so their places hold its helm.
    let [link, ground] = match seen.helm {
        Some([direction, steer]) => [packed(direction) + 1, packed(steer)],
        None => [seen.link, seen.ground.map_or(0, |solid| solid.to_bits().wrapping_add(1))],
    };
    let tag = Tag {
        generation: generation(thing),
        frame: seen.frame.to_bits(),
        cut: seen.teleports.into(),
        state: state
            | (u64::from(seen.crouched) * CROUCHED)
            | (u64::from(askew) * ASKEW)
            | (u64::from(landed) * LANDED),
        ground,
        link,
    };
    tracks.record(key(thing), world.tick(), tag, millimetres(seen.velocity / world.tick_rate()), |previous| {
        let mut values = *previous;
        values[..3].copy_from_slice(&millimetres(seen.position)[..3]);
        match seen.orientation {
            Orientation::Free { rotation, spin, .. } => {
                values[SPIN..]
                    .copy_from_slice(&spin.to_array().map(|it| (it.to_degrees() * PER_FRAME_DEGREE).round() as i64));
                values[VELOCITY..][..3].copy_from_slice(&millimetres(seen.velocity)[..3]);
                let Rotator { yaw, pitch, roll } = Rotator::from_rotation(rotation);
                for (value, degrees) in values[3..CHANNELS].iter_mut().zip([yaw, pitch, roll]) {
                    *value = angle(degrees, PER_FRAME_DEGREE, *value);
                }
            }
            Orientation::Upright { heading, gaze, pitch, up } => {
                put_direction(&mut values, HEADING, heading);
                put_direction(&mut values, GAZE, gaze);
                values[PITCH] = angle(pitch, PER_DEGREE, 0);
                up.into_iter().for_each(|up| put_direction(&mut values, UP, up));
            }
        }
        values
    });
}

/// A track at one time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Played {
    pub seen: PoseUpdate,
    /// That of the sample that it starts from.
    pub tick: u64,
    /// Ticks for which there are samples still to play. It is negative while the thing is held still for want of one.
    pub slack: f64,
}

/// The pose update of `thing` at `time`, in ticks.
pub(crate) fn play(tracks: &Tracks, thing: Thing, time: f64, tick_rate: f64) -> Result<Option<Played>, Fault> {
    let found = tracks.at(key(thing), time).filter(|moment| moment.tag.generation == generation(thing));
    let Some(Moment { tick, tag, from, to, fraction, steps, slack }) = found else { return Ok(None) };
    let position = metres(&from).lerp(metres(&to), fraction);
    let state = STATES.get((tag.state & STATE_MASK) as usize).filter(|_| position.abs().max_element() <= MAX_METRES);
    let &state = state.ok_or_else(|| Fault::malformed("a pose is out of range"))?;
    let mut velocity = metres(&steps) * tick_rate;
    let is_frame = matches!(thing, Thing::Frame(_));
    let orientation = if is_frame {
        let rotation = |values: Values| {
            let [yaw, pitch, roll] = [3, 4, 5].map(|i| values[i] as f64 / PER_FRAME_DEGREE);
            Rotator::new(yaw, pitch, roll).to_quat()
        };
        velocity = metres(&from[VELOCITY..]).lerp(metres(&to[VELOCITY..]), fraction);
        let spin = |values: Values| {
            DVec3::from_array(array::from_fn(|i| (values[SPIN + i] as f64 / PER_FRAME_DEGREE).to_radians()))
        };
        Orientation::Free {
            rotation: rotation::slerp(rotation(from), rotation(to), fraction),
            spin: spin(from).lerp(spin(to), fraction).clamp_length_max(MAX_SPEED),
            landed: tag.state & LANDED != 0,
        }
    } else {
        let blend = |channels| match direction(&from, channels) {
            start if fraction == 0.0 => start,
            start => start.lerp(direction(&to, channels), fraction).normalize_or(start),
        };
        let pitch = (from[PITCH] as f64 + (to[PITCH] - from[PITCH]) as f64 * fraction) / PER_DEGREE;
        Orientation::Upright {
            heading: blend(HEADING),
            gaze: blend(GAZE),
            pitch,
            up: (tag.state & ASKEW != 0).then(|| blend(UP)),
        }
    };
    let seen = PoseUpdate {
        frame: FrameId::from_bits(tag.frame),
        teleports: tag.cut as u32,
        position,
        velocity: velocity.clamp_length_max(MAX_SPEED),
        orientation,
        state,
        crouched: tag.state & CROUCHED != 0,
        ground: tag.ground.checked_sub(1).filter(|_| !is_frame).map(SolidId::from_bits),
        link: tag.link,
        helm: tag.link.checked_sub(1).filter(|_| is_frame).map(|direction| [direction, tag.ground].map(unpacked)),
        is_out_of_step: false,
    };
    Ok(Some(Played { tick, slack, seen }))
}
