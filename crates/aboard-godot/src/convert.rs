//! The border between Godot's single precision and the core's double. Nothing here changes the origin.

use aboard::Pose;
use aboard::glam::{DAffine3, DMat3, DVec3, IVec3};
use godot::prelude::*;

/// A value of Godot's that has a twin in the core.
pub trait ToCore {
    type Twin;

    fn to_core(self) -> Self::Twin;
}

/// The other way.
pub trait ToEngine {
    type Twin;

    fn to_engine(self) -> Self::Twin;
}

macro_rules! twins {
    ($($engine:ty, $core:ty: |$value:ident| $to_core:expr, $to_engine:expr;)*) => {$(
        impl ToCore for $engine {
            type Twin = $core;

            fn to_core(self) -> $core {
                let $value = self;
                $to_core
            }
        }

        impl ToEngine for $core {
            type Twin = $engine;

            fn to_engine(self) -> $engine {
                let $value = self;
                $to_engine
            }
        }
    )*};
}

twins! {
    Vector3, DVec3: |it| DVec3::new(it.x.into(), it.y.into(), it.z.into()), Vector3::from_array(it.as_vec3().to_array());
    Vector3i, IVec3: |it| IVec3::new(it.x, it.y, it.z), Vector3i::from_array(it.to_array());
    Basis, DMat3: |it| DMat3::from_cols(it.col_a().to_core(), it.col_b().to_core(), it.col_c().to_core()),
        Basis::from_cols(it.x_axis.to_engine(), it.y_axis.to_engine(), it.z_axis.to_engine());
    Transform3D, DAffine3: |it| DAffine3::from_mat3_translation(it.basis.to_core(), it.origin.to_core()),
        Transform3D::new(it.matrix3.to_engine(), it.translation.to_engine());
}

pub fn affine(pose: Pose, stretch: DMat3) -> DAffine3 {
    DAffine3::from_mat3_translation(DMat3::from_quat(pose.rotation) * stretch, pose.position)
}

/// Godot's angles are radians, and the core's are degrees.
pub fn degrees(radians: Vector3) -> DVec3 {
    radians.to_core().map(f64::to_degrees)
}

pub fn radians(degrees: DVec3) -> Vector3 {
    degrees.map(f64::to_radians).to_engine()
}
