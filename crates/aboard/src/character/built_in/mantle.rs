//! Mantling: from the air onto an edge that it presses toward, in the edge's own frame.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{Anchor, Flow, Move, Object, State, Step, StepHit};

/// The share of the wish that must point at a wall.
const INTENT: f64 = 0.5;
/// In radii: the gap to a wall across which it takes hold; how far past the wall's face the top may begin; and how far onto
/// the top it climbs.
const REACH: f64 = 0.5;
const SET_BACK: f64 = 1.0;
const ONTO: f64 = 0.5;
/// In radii: an edge that is no higher than this above its feet is slid over.
const LOWEST: f64 = 0.25;
/// The most heights at which a wall is probed for an opening.
const MAX_PROBES: f64 = 32.0;
/// Metres past the face of a wall at which its top is looked for, and above that top that it moves over it.
const CLEARANCE: f64 = 0.01;
/// It lets go after this many times as long as the climb should take: something is in the way.
const PATIENCE: f64 = 1.5;

pub struct Mantle;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mantling {
    /// Where its feet are going.
    pub target: Anchor,
    /// Until it lets go.
    pub seconds: f64,
}

impl Move for Mantle {
    type State = Mantling;

    #[inline]
    fn begins(&self, state: &mut Mantling, step: &mut Step) -> bool {
        let is_in_the_air = matches!(step.state(), State::Jump | State::Fall | State::Slide);
        let found = (is_in_the_air && step.settings().mantle_height > 0.0).then(|| find_ledge(step)).flatten();
        found.map(|found| *state = found).is_some()
    }

    fn step(&self, state: &mut Mantling, step: &mut Step) -> Flow {
        step.ride(state.target.frame);
        let Some(target) = step.locate(state.target) else { return Flow::End };
        let (up, dt, way) = (step.up(), step.dt(), target - step.position());
        let (rise, stride) = (way.dot(up), step.settings().mantle_speed * dt);
        let across = way - up * rise;
        // Up first, and over the edge with what is left of the stride.
        let travel = up * rise.clamp(-stride, stride) + across.clamp_length_max((stride - rise.abs()).max(0.0));
        step.set_velocity(travel / dt);
        step.face(across);
        step.take_root_motion();
        step.float(DVec3::ZERO);

        state.seconds -= dt;
        let has_arrived = step.locate(state.target).is_some_and(|target| target.distance(step.position()) < CLEARANCE);
        if !has_arrived && state.seconds > 0.0 {
            return Flow::Continue;
        }
        step.set_velocity(DVec3::ZERO);
        step.snap_to_ground(3.0 * CLEARANCE);
        *state = Mantling::default();
        Flow::End
    }
}

fn find_ledge(step: &mut Step) -> Option<Mantling> {
    let (up, radius, forward) = (step.up(), step.radius(), step.wish().try_normalize()?);
    let wall = step.cast(DVec3::ZERO, forward * (REACH * radius))?;
    let inward = -wall.normal.reject_from_normalized(up).try_normalize()?;
    if matches!(wall.object, Object::Character(_)) || step.is_walkable(wall.normal) || inward.dot(forward) < INTENT {
        return None;
    }
    let highest = step.settings().mantle_height;
    let probes = (highest / radius).ceil().min(MAX_PROBES);
    // The lowest opening first, so that it climbs in at a window rather than past it.
    (1..=probes as u32).find_map(|probe| {
        let top = top_below(step, &wall, inward, highest * f64::from(probe) / probes + CLEARANCE)?;
        let height = (top.point - step.position()).dot(up);
        let is_in_range = (LOWEST * radius..=highest).contains(&height) && !jump_clears(step, height);
        is_in_range.then(|| plan_climb(step, &top, inward)).flatten()
    })
}

/// The top of the wall, if that ends less than `height` above its feet.
fn top_below(step: &mut Step, wall: &StepHit, inward: DVec3, height: f64) -> Option<StepHit> {
    let (up, radius) = (step.up(), step.radius());
    let (eye, to_face) = (step.position() + up * height, (wall.point - step.position()).dot(inward));
    let open = step.ray(eye, inward, to_face + SET_BACK * radius + CLEARANCE).map_or(f64::INFINITY, |hit| hit.distance);
    // The first finds the top of a thin fence, and the second that of a wall that leans back or is bevelled.
    let depths = [to_face + CLEARANCE, to_face + SET_BACK * radius];
    depths.into_iter().filter(|&depth| depth < open).find_map(|depth| {
        step.ray(eye + inward * depth, -up, height).filter(|top| top.distance > 0.0 && step.is_walkable(top.normal))
    })
}

/// Whether it is rising fast enough to get its feet that high by itself.
fn jump_clears(step: &Step, height: f64) -> bool {
    let rising = (step.velocity() - step.inherited_velocity()).dot(step.up()).max(0.0);
    rising * rising > 2.0 * step.gravity().length() * height
}

/// None unless there is room to rise, to go over the edge and to stand.
fn plan_climb(step: &mut Step, top: &StepHit, inward: DVec3) -> Option<Mantling> {
    let (up, radius, edge) = (step.up(), step.radius(), top.point - step.position());
    // The lower way fits under a lintel, and the higher clears a top that slopes.
    let ways = [(CLEARANCE, ONTO * radius), (radius, ONTO * radius), (CLEARANCE, 0.0), (radius, 0.0)];
    ways.into_iter().find_map(|(lift, onto)| {
        let above = step.reach(DVec3::ZERO, up * (edge.dot(up) + lift));
        let across = inward * (edge.dot(inward) + onto);
        if step.cast(above, across).is_some() {
            return None;
        }
        let ground = step.ground_below(above + across, 2.0 * radius)?;
        let feet = above + across - up * (ground.distance - CLEARANCE).max(0.0);
        let seconds =
            PATIENCE * (feet.dot(up).abs() + across.length()) / step.settings().mantle_speed + 2.0 * step.dt();
        Some(Mantling { target: step.anchor(top.anchor.frame, step.position() + feet)?, seconds })
    })
}
