//! Ladders. Walking toward one climbs it, and walking away climbs down, from the ledge above too.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{Flow, Move, PlacedVolume, Role, State, Step, VolumeId};

/// The share of the wish that must point at a ladder to take hold of it.
const INTENT: f64 = 0.5;
/// Metres by which the hop at the top clears the ledge.
const CLEARANCE: f64 = 0.1;
/// Metres below its feet that it feels for a ladder, so as to find one that ends level with the ledge.
const FEEL: f64 = 0.05;
/// The share of its climbing speed at which it moves to and from the rungs.
const SIDLE: f64 = 0.5;
/// Seconds after jumping off a ladder in which it does not take hold again.
const PAUSE: f64 = 0.3;

pub struct Climb;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Climber {
    pub ladder: Option<VolumeId>,
    /// Seconds before it may take hold again.
    pub pause: f64,
}

impl Move for Climb {
    type State = Climber;

    #[inline]
    fn begins(&self, climber: &mut Climber, step: &mut Step) -> bool {
        // Rounded to whole ticks.
        climber.pause = if climber.pause > 1.5 * step.dt() { climber.pause - step.dt() } else { 0.0 };
        let is_busy = matches!(step.state(), State::Mantle | State::Custom) || (step.wants_jump() && step.can_jump());
        if is_busy || step.wish() == DVec3::ZERO || climber.pause > 0.0 {
            return false;
        }
        let is_walking = step.is_grounded() || step.can_jump();
        let is_wanted = |ladder: Ladder| {
            let toward = -ladder.wish.normalize().z;
            if ladder.is_below() { is_walking && toward < -INTENT } else { toward > INTENT }
        };
        climber.ladder = step.volumes(Role::Ladder, -FEEL).find(|&id| Ladder::find(step, id).is_some_and(is_wanted));
        climber.ladder.is_some()
    }

    fn step(&self, climber: &mut Climber, step: &mut Step) -> Flow {
        let Some((id, ladder)) = climber.ladder.take().and_then(|id| Some((id, Ladder::find(step, id)?))) else {
            return Flow::End;
        };
        let (speed, jump_speed) = (step.settings().climb_speed, step.settings().jump_speed);
        if step.wants_jump() && !step.has_just_begun() {
            climber.pause = PAUSE;
            step.set_velocity(ladder.forward() * -speed);
            step.jump(jump_speed);
            return Flow::End;
        }
        let Some(next) = next_ladder(step, id, &ladder) else {
            if ladder.is_below() && ladder.wish.z < 0.0 {
                step.set_velocity(ladder.forward() * speed * SIDLE);
                step.hop((2.0 * step.gravity().length() * (step.radius() + CLEARANCE)).sqrt());
            }
            return Flow::End;
        };
        climb(step, next);
        climber.ladder = (!step.is_grounded()).then_some(next);
        if step.is_grounded() { Flow::End } else { Flow::Continue }
    }
}

/// The ladder that it holds, or the next of several end to end. None if it has left them.
fn next_ladder(step: &Step, id: VolumeId, held: &Ladder) -> Option<VolumeId> {
    let holds =
        |other: Ladder| other.forward().dot(held.forward()) > INTENT && (!other.is_below() || other.wish.z >= 0.0);
    let touched = step.volumes(Role::Ladder, -FEEL).filter(|&other| Ladder::find(step, other).is_some_and(holds));
    touched.min_by_key(|&other| other != id)
}

fn climb(step: &mut Step, id: VolumeId) -> Option<()> {
    step.leave_ground();
    step.ride(step.volume(id)?.frame);
    let ladder = Ladder::find(step, id)?;
    let (wish, speed) = (ladder.wish, step.settings().climb_speed);
    // Only a wish that is mostly sideways moves it sideways, so that a camera a little askew does not.
    let sideways = if wish.x.abs() > wish.z.abs() { wish.x } else { 0.0 };
    let mut velocity = DVec3::new(sideways, -wish.z, 0.0) * speed;
    let sidle = speed * SIDLE * wish.length();
    let off_the_rungs = ladder.position.z - step.radius() - ladder.volume.min.z;
    // From the ledge it swings out first.
    velocity.z = if ladder.is_below() { sidle } else { (-off_the_rungs / step.dt()).clamp(-sidle, sidle) };
    step.set_velocity(ladder.volume.pose.vector(velocity));
    step.face(ladder.forward());
    step.take_root_motion();
    if wish.z > 0.0 && !ladder.is_below() {
        step.fly(DVec3::ZERO);
    } else {
        step.float(DVec3::ZERO);
    }
    Some(())
}

/// A ladder as a character finds it.
struct Ladder {
    volume: PlacedVolume,
    /// In the ladder's own coordinates: the centre of the character's lower sphere, and the wish.
    position: DVec3,
    wish: DVec3,
}

impl Ladder {
    fn find(step: &Step, id: VolumeId) -> Option<Self> {
        let volume = step.volume(id)?;
        let position = volume.pose.inverse_point(step.position() + step.up() * step.radius());
        Some(Self { volume, position, wish: volume.pose.inverse_vector(step.wish()) })
    }

    fn is_below(&self) -> bool {
        self.position.y > self.volume.max.y
    }

    /// The way that it is faced, in the character's frame.
    fn forward(&self) -> DVec3 {
        self.volume.pose.vector(DVec3::NEG_Z)
    }
}
