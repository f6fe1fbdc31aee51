//! Other engines' axes and units.

use glam::{DQuat, DVec3};

use crate::{IntoRotation, IntoVector, Rotator};

/// An engine whose numbers can be imported to our axes and units, or exported from them.
///
/// Forward stays forward, right stays right and up stays up. Values on the engine's side are plain arrays, so that
/// they are not mistaken for ours.
///
/// ```
/// use aboard_math::{Engine, Rotator, glam::DVec3};
///
/// assert_eq!(Engine::Unreal.import_position([300.0, 0.0, 150.0]), DVec3::new(0.0, 1.5, -3.0));
/// let sun = Engine::Unity.import_angles([50.0, -30.0, 0.0]);
/// assert_eq!(sun, Rotator::new(30.0, -50.0, 0.0));
/// assert_eq!(Engine::Unreal.export_angles(sun), [-50.0, -30.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Left-handed centimetres: +X forward, +Y right, +Z up.
    Unreal,
    /// Left-handed metres: +X right, +Y up, +Z forward.
    Unity,
    /// Right-handed metres: +X right, +Y up, -Z forward, the same as ours.
    Godot,
}

impl Engine {
    /// Our metres from the engine's position, offset or velocity.
    pub fn import_position(self, position: impl IntoVector) -> DVec3 {
        self.import_direction(position) / self.units_per_metre()
    }

    /// The engine's position, offset or velocity from our metres.
    pub fn export_position(self, position: impl IntoVector) -> [f64; 3] {
        self.export_direction(position.into_vector() * self.units_per_metre())
    }

    /// Our direction or normal from the engine's, with its length kept.
    pub fn import_direction(self, direction: impl IntoVector) -> DVec3 {
        self.import_scale(direction) * self.axis_signs()
    }

    /// The engine's direction or normal from ours, with its length kept.
    pub fn export_direction(self, direction: impl IntoVector) -> [f64; 3] {
        self.export_scale(direction.into_vector() * self.axis_signs())
    }

    /// Our scale from the engine's: the factors change places but not signs.
    pub fn import_scale(self, scale: impl IntoVector) -> DVec3 {
        let [x, y, z] = scale.into_vector().to_array();
        match self {
            Self::Unreal => DVec3::new(y, z, x),
            Self::Unity | Self::Godot => DVec3::new(x, y, z),
        }
    }

    /// The engine's scale from ours.
    pub fn export_scale(self, scale: impl IntoVector) -> [f64; 3] {
        let [x, y, z] = scale.into_vector().to_array();
        match self {
            Self::Unreal => [z, x, y],
            Self::Unity | Self::Godot => [x, y, z],
        }
    }

    /// Our quaternion from the engine's x, y, z, w.
    pub fn import_quat<T: Into<f64>>(self, xyzw: [T; 4]) -> DQuat {
        let [x, y, z, w] = xyzw.map(Into::into);
        let axis = self.import_direction([x, y, z]) * self.handedness();
        DQuat::from_vec4(axis.extend(w))
    }

    /// The engine's quaternion x, y, z, w from any rotation of ours.
    pub fn export_quat(self, rotation: impl IntoRotation) -> [f64; 4] {
        let q = rotation.into_rotation();
        let [x, y, z] = self.export_direction(q.xyz() * self.handedness());
        [x, y, z, q.w]
    }

    /// Our rotator from the engine's degrees of pitch, yaw and roll, with whole turns kept.
    ///
    /// That is the order of Unreal's `FRotator(pitch, yaw, roll)`, of Unity's `Quaternion.Euler(x, y, z)`, and of
    /// Godot's `rotation_degrees` under its default rotation order.
    pub fn import_angles(self, pitch_yaw_roll: impl IntoVector) -> Rotator {
        let [pitch, yaw, roll] = self.flip_angles(pitch_yaw_roll.into_vector());
        Rotator::new(yaw, pitch, roll)
    }

    /// The engine's degrees of pitch, yaw and roll from any rotation of ours. A `Rotator` keeps its whole turns.
    pub fn export_angles(self, rotation: impl IntoRotation) -> [f64; 3] {
        let Rotator { yaw, pitch, roll } = Rotator::from_rotation(rotation);
        self.flip_angles(DVec3::new(pitch, yaw, roll))
    }

    fn flip_angles(self, pitch_yaw_roll: DVec3) -> [f64; 3] {
        let signs = match self {
            Self::Unreal => DVec3::new(1.0, -1.0, -1.0),
            Self::Unity => DVec3::new(-1.0, -1.0, 1.0),
            Self::Godot => DVec3::ONE,
        };
        // Adding zero turns -0 into 0.
        (pitch_yaw_roll * signs + 0.0).to_array()
    }

    fn units_per_metre(self) -> f64 {
        match self {
            Self::Unreal => 100.0,
            Self::Unity | Self::Godot => 1.0,
        }
    }

    /// A mirror reverses the sense of every turn, so the axis of a rotation takes this sign too.
    fn handedness(self) -> f64 {
        match self {
            Self::Unreal | Self::Unity => -1.0,
            Self::Godot => 1.0,
        }
    }

    fn axis_signs(self) -> DVec3 {
        DVec3::new(1.0, 1.0, self.handedness())
    }
}
