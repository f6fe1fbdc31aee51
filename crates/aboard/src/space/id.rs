//! Typed handles.

use serde::{Deserialize, Serialize};

/// What an arena needs of a handle.
pub(crate) trait Id: Copy + PartialEq + Into<Object> {
    fn new(index: u32, generation: u32) -> Self;
    fn of(object: Object) -> Option<Self>;
    fn index(self) -> u32;
    fn generation(self) -> u32;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident => $variant:ident $word:literal,)*) => {
        $(
            $(#[$doc])*
            ///
            /// It is the same in saves and on every peer. Once the thing is removed, using the handle is
            /// [`Error::Stale`](crate::Error::Stale).
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
            pub struct $id(u32, u32);

            impl $id {
                /// The handle as one number, for tables and messages.
                pub fn to_bits(self) -> u64 {
                    u64::from(self.1) << 32 | u64::from(self.0)
                }

                /// The handle that [`to_bits`](Self::to_bits) gave this number for.
                pub fn from_bits(bits: u64) -> Self {
                    Self(bits as u32, (bits >> 32) as u32)
                }
            }

            impl Id for $id {
                fn new(index: u32, generation: u32) -> Self {
                    Self(index, generation)
                }

                fn of(object: Object) -> Option<Self> {
                    if let Object::$variant(id) = object { Some(id) } else { None }
                }

                fn index(self) -> u32 {
                    self.0
                }

                fn generation(self) -> u32 {
                    self.1
                }
            }

            impl std::fmt::Display for $id {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    write!(f, "{} {}v{}", $word, self.0, self.1)
                }
            }

            impl From<$id> for Object {
                fn from(id: $id) -> Self {
                    Self::$variant(id)
                }
            }
        )*

        /// A handle of any kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Object {
            $(#[doc = concat!("A ", $word, ".")] $variant($id),)*
        }

        impl std::fmt::Display for Object {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$variant(id) => id.fmt(f),)*
                }
            }
        }
    };
}

ids! {
    /// The handle of a [`Frame`](crate::Frame).
    FrameId => Frame "frame",
    /// The handle of a [`Solid`](crate::Solid).
    SolidId => Solid "solid",
    /// The handle of a [`Character`](crate::Character).
    CharacterId => Character "character",
    /// The handle of a [`Crate`](crate::Crate).
    CrateId => Crate "crate",
    /// The handle of a [`Field`](crate::Field).
    FieldId => Field "field",
    /// The handle of a [`Volume`](crate::Volume).
    VolumeId => Volume "volume",
    /// The handle of a spawner of chasers.
    SpawnerId => Spawner "spawner",
    /// The handle of a seat.
    SeatId => Seat "seat",
    /// A handle to a [`Joint`](crate::Joint).
    JointId => Joint "joint",
}

impl FrameId {
    /// The root of the tree, which never moves.
    pub const WORLD: Self = Self(0, 0);
}

impl Default for FrameId {
    fn default() -> Self {
        Self::WORLD
    }
}
