//! Characters in worlds that move: turning platforms, crates to push and pull, planets, diggable voxel land and
//! piloted ships.
//!
//! Everything lives in the coordinates of the [`Frame`] that carries it, and world poses are derived. Standing still
//! then takes no arithmetic, so it cannot drift.
//!
//! ```
//! use aboard::{Character, Frame, Input, Solid, World};
//!
//! let mut world = World::default();
//! let deck = world.add_frame(Frame::new().spinning([0.0, 5.0, 0.0]))?;
//! world.add_solid(Solid::cylinder(10.0, 1.0).on(deck))?;
//! let player = world.add_character(Character::new().on(deck).at([5.0, 0.5, 0.0]))?;
//!
//! world.set_input(player, Input::walk([0.0, 0.0, -1.0]).jumping(false))?;
//! world.step();
//! let to_draw = world.character(player)?.pose_at(0.5);
//! # Ok::<(), aboard::Error>(())
//! ```
//!
//! Metres, seconds, kilograms and degrees. Right-handed, +Y up, -Z forward. Arguments take [`glam`]'s values and
//! `f32` or `f64` arrays alike. A call that is refused returns an [`Error`] and changes nothing.

mod arena;
#[cfg_attr(not(feature = "bodies"), path = "bodies/absent.rs")]
mod bodies;
mod character;
mod chase;
mod check;
mod collision;
mod debug;
mod error;
mod event;
mod frame;
mod grab;
mod id;
mod layers;
mod movement;
mod placement;
mod query;
#[doc(hidden)]
pub mod replica;
mod shape;
mod world;
mod zone;

pub use aboard_math::{Engine, IntoRotation, IntoVector, Pose, Rotator, rotation};
pub use aboard_voxel as voxel;
pub use glam;

#[cfg(feature = "bodies")]
pub use self::bodies::{Assist, Body, BodyMut, BodyRef, Ship};
pub use self::character::{
    Character, CharacterMut, CharacterRef, CharacterSettings, CharacterSnapshot, CustomState, Facing, Input, Parameter,
    ParameterWrite, Seat, SeatRef, Space, State,
};
pub use self::chase::{Chaser, Spawner};
pub use self::collision::Solid;
pub use self::error::Error;
pub use self::event::{Event, Release};
pub use self::frame::{Absolute, Ends, Frame, FrameMut, FrameRef, Keep, Motion, OnCrush, Playhead};
pub use self::grab::{Crate, CrateRef};
pub use self::id::{CharacterId, CrateId, FieldId, FrameId, Object, SeatId, SolidId, SpawnerId, VolumeId};
pub use self::layers::Layers;
pub use self::movement::{Contact, Ground, Mover};
pub use self::query::{BlockHit, Hit, Query};
pub use self::shape::{Outline, Shape};
pub use self::world::{Snapshot, SolidRef, World};
pub use self::zone::{Field, FieldRef, Law, Role, Volume, VolumeRef};

/// The manual's code runs as tests.
#[cfg(all(doctest, feature = "bodies"))]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/chasers.md")]
#[doc = include_str!("../../../docs/crates.md")]
#[doc = include_str!("../../../docs/frames.md")]
#[doc = include_str!("../../../docs/game.md")]
#[doc = include_str!("../../../docs/gravity.md")]
#[doc = include_str!("../../../docs/movement.md")]
#[doc = include_str!("../../../docs/rotations.md")]
#[doc = include_str!("../../../docs/ships.md")]
#[doc = include_str!("../../../docs/states.md")]
#[doc = include_str!("../../../docs/voxels.md")]
struct Manual;
