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

// The layers, of which each uses only those before it. `tests/layers.rs` holds them to that.
mod space;

mod kinematic;

mod character;

mod props;

#[cfg_attr(not(feature = "bodies"), path = "dynamics/absent.rs")]
mod dynamics;

mod navigation;

mod agents;

mod world;

#[doc(hidden)]
pub mod replica;

pub use aboard_math::{Engine, IntoRotation, IntoVector, Pose, Rotator, rotation};
pub use aboard_voxel as voxel;
pub use glam;

pub use self::agents::{Birthplace, Chaser, Goal, Journey, Progress, Spawner, SpawnerRef, Steering};
pub use self::character::{
    Anchor, Buttons, Character, CharacterSettings, CustomState, Effect, Facing, Flow, Input, Move, Moves, Parameter,
    ParameterWrite, PlacedVolume, Space, State, Step, StepHit,
};
#[cfg(feature = "bodies")]
pub use self::dynamics::{Assist, Body, Fin, Ship, Thruster};
pub use self::kinematic::{Contact, Ground, Mover};
pub use self::navigation::{NavigationTile, Passage, Route, Waypoint};
pub use self::props::{Crate, Seat};
pub use self::space::collision::Solid;
pub use self::space::error::{Error, MoveError};
pub use self::space::event::{DropReason, Event, Release};
pub use self::space::frame::{Absolute, Ends, Frame, Motion, MotionParts, OnCrush, Playhead, Sway};
pub use self::space::id::{
    CharacterId, CrateId, FieldId, FrameId, JointId, Object, SeatId, SolidId, SpawnerId, VolumeId,
};
pub use self::space::joint::{Joint, JointKind, Motor};
pub use self::space::layers::Layers;
pub use self::space::query::{BlockHit, Hit, Query};
pub use self::space::scene::{BlockChange, ChangeReader, Changes};
pub use self::space::shape::{Outline, Shape};
pub use self::space::zone::{Field, Law, Role, Volume, WaterSurface, Wave};
#[cfg(feature = "bodies")]
pub use self::world::{BodyMut, BodyRef};
pub use self::world::{
    CharacterMut, CharacterRef, CharacterSnapshot, CrateMut, CrateRef, FieldMut, FieldRef, FrameMut, FrameRef,
    GameData, JointMut, JointRef, Keep, Parcel, SeatMut, SeatRef, Snapshot, SolidMut, SolidRef, UncheckedSnapshot,
    VolumeMut, VolumeRef, World,
};

/// The manual's code runs as tests.
#[cfg(all(doctest, feature = "bodies"))]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/chasers.md")]
#[doc = include_str!("../../../docs/crates.md")]
#[doc = include_str!("../../../docs/frames.md")]
#[doc = include_str!("../../../docs/game.md")]
#[doc = include_str!("../../../docs/gear.md")]
#[doc = include_str!("../../../docs/gravity.md")]
#[doc = include_str!("../../../docs/movement.md")]
#[doc = include_str!("../../../docs/moves.md")]
#[doc = include_str!("../../../docs/rotations.md")]
#[doc = include_str!("../../../docs/ships.md")]
#[doc = include_str!("../../../docs/states.md")]
#[doc = include_str!("../../../docs/voxels.md")]
struct Manual;
