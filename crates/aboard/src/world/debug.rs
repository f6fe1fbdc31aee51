//! `Debug` for the views, which would otherwise print the whole world that they borrow.

use std::fmt::{Debug, Formatter, Result};

macro_rules! summaries {
    ($($view:ident: $($getter:ident),*;)*) => {$(
        impl Debug for crate::$view<'_> {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result {
                f.debug_struct(stringify!($view))$(.field(stringify!($getter), &self.$getter()))*.finish_non_exhaustive()
            }
        }
    )*};
}

summaries! {
    CharacterRef: id, state, pose;
    CrateRef: id, pose;
    FieldRef: id, law;
    FrameRef: id, pose;
    Query: ;
    SeatRef: id, sitter;
    SolidRef: id, frame;
    SpawnerRef: id, target;
    VolumeRef: id, role;
}

#[cfg(feature = "bodies")]
summaries! {
    BodyRef: id, centre_of_mass, world_velocity;
}
