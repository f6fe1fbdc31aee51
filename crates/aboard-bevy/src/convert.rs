//! The border between Bevy's `glam` and the core's, which are different versions.

use aboard::Pose;
use aboard::glam::{DQuat, DVec3};
use bevy::prelude::*;

/// A value of Bevy's that has a twin in the core. It changes no origin: for points in the world see
/// [`AboardWorld::to_world`](crate::AboardWorld::to_world).
pub trait ToAboard {
    /// The core's type.
    type Twin;

    /// The same value as the core holds it.
    fn to_aboard(self) -> Self::Twin;
}

/// A value of the core's that has a twin in Bevy. It changes no origin: for points in the world see
/// [`AboardWorld::to_scene`](crate::AboardWorld::to_scene).
pub trait ToBevy {
    /// Bevy's type.
    type Twin;

    /// The nearest value that Bevy can hold.
    fn to_bevy(self) -> Self::Twin;
}

macro_rules! twins {
    ($($bevy:ty, $core:ty: |$value:ident| $to_aboard:expr, $to_bevy:expr;)*) => {$(
        impl ToAboard for $bevy {
            type Twin = $core;

            fn to_aboard(self) -> $core {
                let $value = self;
                $to_aboard
            }
        }

        impl ToBevy for $core {
            type Twin = $bevy;

            fn to_bevy(self) -> $bevy {
                let $value = self;
                $to_bevy
            }
        }
    )*};
}

twins! {
    Vec3, DVec3: |vector| vector.as_dvec3().to_array().into(), vector.as_vec3().to_array().into();
    IVec3, aboard::glam::IVec3: |cell| cell.to_array().into(), cell.to_array().into();
    Quat, DQuat: |quat| DQuat::from_array(quat.as_dquat().to_array()).normalize(),
        Quat::from_array(quat.as_quat().to_array());
    Transform, Pose: |it| Pose::new(it.translation.to_aboard(), it.rotation.to_aboard()),
        Transform::from_translation(it.position.to_bevy()).with_rotation(it.rotation.to_bevy());
}

/// A pose in metres as it is written under a parent that has `scale`.
pub(crate) fn unscaled(pose: Pose, scale: DVec3) -> Pose {
    let signs = DVec3::ONE.copysign(scale);
    let axis = pose.rotation.xyz() * signs * signs.element_product();
    Pose::new(pose.position / scale, DQuat::from_vec4(axis.extend(pose.rotation.w)))
}

/// Declares a reflected copy of one of the core's plain enums, from the core's own list of its variants.
macro_rules! mirrored_enum {
    ($(#[$doc:meta])* $name:ident = $core:ident { $first:ident $($variant:ident)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
        #[reflect(Default, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum $name {
            #[doc = concat!("See [`aboard::", stringify!($core), "::", stringify!($first), "`].")]
            #[default]
            $first,
            $(
                #[doc = concat!("See [`aboard::", stringify!($core), "::", stringify!($variant), "`].")]
                $variant,
            )*
        }

        impl From<$name> for aboard::$core {
            fn from(value: $name) -> Self {
                match value {
                    $name::$first => Self::$first,
                    $($name::$variant => Self::$variant,)*
                }
            }
        }

        impl From<aboard::$core> for $name {
            fn from(value: aboard::$core) -> Self {
                match value {
                    aboard::$core::$first => Self::$first,
                    $(aboard::$core::$variant => Self::$variant,)*
                    _ => unreachable!("both are declared from one list"),
                }
            }
        }
    };
}

/// Gives a struct a builder method for each of these fields.
macro_rules! setters {
    ($($field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}

pub(crate) use {mirrored_enum, setters};
