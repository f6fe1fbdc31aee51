//! The public movement API: what a game's own move is, and what it may do in its step.

mod act;
mod effect;
mod extras;
mod motion;
mod registry;
mod sense;
mod step;
mod tether;

use glam::DVec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use self::effect::ActiveEffect;
pub use self::effect::Effect;
pub(crate) use self::extras::{CapsuleSize, Extras, MoveSlot};
pub use self::registry::Moves;
pub(crate) use self::registry::{decode_state, encode_state};
pub use self::sense::{PlacedVolume, StepHit};
pub(super) use self::step::Phase;
pub use self::step::Step;
pub(super) use self::tether::Tether;
use crate::FrameId;

/// A way of moving that a game defines: a wall run, a glide, a grappling hook.
///
/// It runs inside the tick, so it is saved, rolled back, predicted and sent like walking. For that it must be a pure
/// function of its state and of the [`Step`]: it reads no clock, no random numbers and nothing else that changes. It may
/// be called more than once for one tick, and on any thread.
///
/// Register it with [`World::register_move`](crate::World::register_move), and give it to a character with
/// [`Character::with_move`](crate::Character::with_move).
///
/// ```
/// use aboard::{Character, Flow, Move, State, Step, World};
///
/// /// Falls no faster than this while jump is held.
/// struct Glide(f64);
///
/// impl Move for Glide {
///     type State = ();
///
///     fn begins(&self, _: &mut (), step: &mut Step) -> bool {
///         step.state() == State::Fall && step.input().jump
///     }
///
///     fn step(&self, _: &mut (), step: &mut Step) -> Flow {
///         let excess = (-step.velocity().dot(step.up()) - self.0).max(0.0);
///         step.set_velocity(step.velocity() + step.up() * excess);
///         step.default_step();
///         if step.input().jump && !step.is_grounded() { Flow::Continue } else { Flow::End }
///     }
/// }
///
/// let mut world = World::new();
/// world.register_move("glide", Glide(2.0))?;
/// world.add_character(Character::new().with_move("glide"))?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[doc(alias = "movement mode", alias = "ability", alias = "custom movement")]
pub trait Move: Send + Sync + 'static {
    /// All that it remembers of one character, between its steps and while it is not under way too: an anchor, a
    /// cooldown. It starts as the default, and may take up to 1 KiB as CBOR. Fields are saved by name, so one that is added
    /// later needs `#[serde(default)]`.
    type State: Default + Clone + PartialEq + Serialize + DeserializeOwned;

    /// Whether it takes over now. It is asked in every tick in which it is not under way, so it can count a cooldown
    /// down, or add an [`Effect`] and say no. It cannot move the character.
    fn begins(&self, state: &mut Self::State, step: &mut Step) -> bool;

    /// One tick of it, from the tick in which it began. If it does not move the character, the
    /// [default step](Step::default_step) follows.
    fn step(&self, state: &mut Self::State, step: &mut Step) -> Flow;
}

/// What follows a [`Move`]'s step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// It steps again in the next tick.
    Continue,
    /// It is over. The character keeps the velocity that it has.
    End,
}

/// A point that is fixed to a frame, wherever that goes. Keep one in a move's state, and
/// [`locate`](Step::locate) it in each step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// The frame.
    pub frame: FrameId,
    /// In that frame, in metres whatever its scale.
    pub point: DVec3,
}
