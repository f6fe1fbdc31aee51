//! The Bevy plugin for [`aboard`]: characters in worlds that move.
//!
//! Add [`AboardPlugin`], and then spawn, change and despawn ordinary components.
//!
//! ```
//! use aboard_bevy::prelude::*;
//! use bevy::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, AboardPlugin)).add_systems(Startup, |mut commands: Commands| {
//!     let deck = commands.spawn((Motion::new().spin(Vec3::Y * 20.0), Solid::cylinder(10.0, 1.0))).id();
//!     commands.spawn((Character::new(), Controls::walk(Vec3::X), ChildOf(deck), Transform::from_xyz(5.0, 0.5, 0.0)));
//! });
//! app.update();
//! assert_eq!(app.world().resource::<AboardWorld>().characters().count(), 1);
//! ```
//!
//! | for | see |
//! |---|---|
//! | what moves | [`Frame`], [`Motion`], [`Body`], [`Seat`], [`Joint`] |
//! | what blocks | [`Solid`], [`SceneSolids`], [`Crate`] |
//! | who walks | [`Character`], [`Controls`], [`CharacterStatus`], [`Steering`], [`Spawner`] |
//! | places | [`Field`], [`Volume`], [`LevelRoot`] |
//! | seeing | [`ThirdPersonCamera`], [`FirstPersonCamera`], [`FloatingOrigin`], [`AboardDebugPlugin`] |
//! | acting | [`AboardCommands`] |
//! | asking | [`AboardWorld::ray`], and messages such as [`Landed`] |
//! | co-op | [`Host`], [`Client`], [`AddGameData`] |
//! | saves, and all the rest of the core | [`AboardWorld`] |
//!
//! Metres, seconds, kilograms and **degrees**.

#![allow(unexpected_cfgs, reason = "deriving `Reflect` names a `target_os` that Rust 1.95 does not know")]

#[cfg(feature = "avian")]
pub mod avian;
mod camera;
mod commands;
mod components;
mod convert;
mod data;
#[cfg(feature = "gizmos")]
mod debug;
mod draw;
mod drive;
mod error;
#[cfg(feature = "levels")]
mod level;
mod link;
mod messages;
mod moves;
mod origin;
mod plugin;
mod query;
#[cfg(feature = "levels")]
mod saves;
#[cfg(feature = "meshes")]
mod scene;
#[cfg(feature = "render")]
mod sea;
#[cfg(feature = "net")]
mod session;
mod step;
#[cfg(feature = "render")]
mod voxel;
mod waiting;
mod world;

pub use aboard;
#[cfg(feature = "levels")]
pub use aboard_level;
#[cfg(feature = "net")]
pub use aboard_net;

#[cfg(feature = "bodies")]
pub use self::components::Assist;
pub use self::components::{Blocks, Keyframes, MotionPath, Sway, Triangles};
pub use self::link::{Belongings, Id};
pub use self::prelude::*;
#[cfg(feature = "render")]
pub use self::voxel::BlockTiles;

/// What most games need.
pub mod prelude {
    pub use crate::camera::{FirstPersonCamera, ThirdPersonCamera};
    pub use crate::commands::AboardCommands;
    #[cfg(feature = "bodies")]
    pub use crate::components::{Body, Fin, Ship, Thruster};
    pub use crate::components::{
        Character, CharacterState, CharacterStatus, Controls, Crate, Ends, Facing, Field, Frame, Joint, JointKind, Law,
        Motion, Motor, OnCrush, Role, Seat, Shape, Solid, Space, Spawner, Steering, SteeringGoal, SteeringProgress,
        Volume, Wave,
    };
    pub use crate::convert::{ToAboard, ToBevy};
    pub use crate::data::AddGameData;
    #[cfg(feature = "gizmos")]
    pub use crate::debug::{AboardDebugPlugin, AboardGizmos};
    pub use crate::drive::TeleportLimits;
    pub use crate::error::{AboardError, Refused};
    #[cfg(feature = "levels")]
    pub use crate::level::{LevelAsset, LevelRoot, LevelSpawned};
    pub use crate::link::BelongsTo;
    pub use crate::messages::{
        Arrived, Attacked, Blocked, ChangedFrame, Crushed, Dropped, Entered, Exited, Grabbed, JointBroke, Jumped,
        Landed, NoWay, ParameterWritten, PickedUp, Released, Seated, Spawned, Struck, Unseated,
    };
    pub use crate::moves::AddMove;
    pub use crate::origin::{FloatingOrigin, OriginShifted};
    pub use crate::plugin::{AboardPlugin, AboardSystems};
    pub use crate::query::{BlockHit, Filter, Hit};
    #[cfg(feature = "meshes")]
    pub use crate::scene::SceneSolids;
    #[cfg(feature = "render")]
    pub use crate::sea::SeaSurface;
    #[cfg(feature = "net")]
    pub use crate::session::{
        Client, Disconnected, Host, Joined, LocalPlayer, Player, PlayerEdited, PlayerJoining, PlayerLeft, Received,
    };
    #[cfg(feature = "render")]
    pub use crate::voxel::{VoxelChunk, VoxelMaterial, VoxelMaterials};
    pub use crate::world::AboardWorld;
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
