//! Water: buoyancy, the surface, and climbing out.

use glam::DVec3;

use crate::{Flow, FrameId, Move, State, Step};

/// Shares of its height under water at which it begins to swim, and ceases to. The gap keeps it from flickering.
pub const DEEP: f64 = 0.6;
const SHALLOW: f64 = 0.5;
/// How fast water brings velocity to the wished one, in e-folds a second.
const DRAG: f64 = 4.0;
/// Metres by which a leap clears the bank.
const CLEARANCE: f64 = 0.15;
/// Halvings that find the surface to a micrometre.
const HALVINGS: usize = 21;

pub struct Swim;

impl Move for Swim {
    type State = ();

    #[inline]
    fn begins(&self, _: &mut (), step: &mut Step) -> bool {
        let is_busy = matches!(step.state(), State::Jump | State::Climb | State::Mantle | State::Custom);
        let jumps = step.wants_jump() && step.can_jump();
        !is_busy && !jumps && water_at(step, DEEP).is_some()
    }

    fn step(&self, _: &mut (), step: &mut Step) -> Flow {
        let Some(water) = water_at(step, SHALLOW).or_else(|| water_at(step, DEEP)) else { return Flow::End };
        step.leave_ground();
        step.ride(water);
        let submerged = submerged(step);
        if !step.has_just_begun()
            && let Some(speed) = leap_speed(step, submerged)
        {
            step.leap(speed);
            return Flow::End;
        }
        swim(step, submerged);
        if step.is_grounded() { Flow::End } else { Flow::Continue }
    }
}

/// The frame of the water at a share of its height.
#[inline]
fn water_at(step: &Step, share: f64) -> Option<FrameId> {
    step.water_at(share * step.settings().height)
}

/// The share of its height that is under water.
fn submerged(step: &Step) -> f64 {
    let (mut wet, mut dry) = (SHALLOW, 1.0);
    if water_at(step, dry).is_some() {
        return dry;
    }
    for _ in 0..HALVINGS {
        let middle = (wet + dry) / 2.0;
        if water_at(step, middle).is_some() { wet = middle } else { dry = middle }
    }
    wet
}

/// The speed of the leap that takes it from the surface onto the bank that it swims against, or of a jump.
fn leap_speed(step: &mut Step, submerged: f64) -> Option<f64> {
    if submerged >= 1.0 {
        return None;
    }
    let onto_bank = bank_rise(step, submerged).map(|rise| (2.0 * step.gravity().length() * (rise + CLEARANCE)).sqrt());
    onto_bank.or(step.wants_jump().then_some(step.settings().jump_speed))
}

/// Metres from its feet up to the bank that it swims against.
fn bank_rise(step: &mut Step, submerged: f64) -> Option<f64> {
    let (up, radius) = (step.up(), step.radius());
    let ahead = step.wish().try_normalize()? * radius;
    step.cast(DVec3::ZERO, ahead * 0.1).filter(|wall| wall.distance < 0.05 * radius)?;
    let highest = submerged * step.settings().height + step.settings().bank_height;
    let above = step.reach(DVec3::ZERO, up * highest);
    let over = step.reach(above, ahead);
    let rise = over.dot(up) - step.ground_below(over, highest)?.distance;
    // It slides over anything lower, but cannot step while afloat.
    (rise > 0.9 * radius).then_some(rise)
}

fn swim(step: &mut Step, submerged: f64) {
    let (draught, up) = (step.settings().draught, step.up());
    let mut wish = step.free_wish();
    if wish.dot(up) > 0.0 && submerged < 1.0 {
        // It cannot swim up out of the water.
        let below = ((submerged - draught) / (1.0 - draught).max(1e-3)).clamp(0.0, 1.0);
        wish -= up * (wish.dot(up) * (1.0 - below));
    }
    let flow = step.water_velocity(SHALLOW * step.settings().height);
    let lag = flow + wish * (step.settings().swim_speed * step.pace()) - step.velocity();
    let acceleration = step.gravity() * (1.0 - submerged / draught) + step.push() + lag * DRAG.min(1.0 / step.dt());
    if submerged < DEEP { step.fly(acceleration) } else { step.float(acceleration) }
}
