//! The core's handles, as one family.

use aboard::{CharacterId, CrateId, FieldId, FrameId, JointId, Object, SeatId, SolidId, SpawnerId, VolumeId};

/// Any of the core's handles. See [`AboardWorld::id`](crate::AboardWorld::id).
pub trait Id: sealed::Kind {}

mod sealed {
    use aboard::{Error, Object, World};

    pub trait Kind: Copy + PartialEq + Into<Object> + 'static {
        const KIND: &'static str;

        fn of(object: Object) -> Option<Self>;

        fn remove(self, world: &mut World) -> Result<(), Error>;
    }
}

pub(crate) use sealed::Kind;

macro_rules! ids {
    ($($id:ident $variant:ident $word:literal $remove:ident,)*) => {$(
        impl Id for $id {}

        impl Kind for $id {
            const KIND: &'static str = $word;

            fn of(object: Object) -> Option<Self> {
                if let Object::$variant(id) = object { Some(id) } else { None }
            }

            fn remove(self, world: &mut aboard::World) -> Result<(), aboard::Error> {
                world.$remove(self)
            }
        }
    )*

        /// Removes a thing, unless it has gone with its frame already.
        pub(super) fn remove(world: &mut aboard::World, object: Object) {
            match object {
                $(Object::$variant(id) => drop(world.$remove(id)),)*
                _ => {}
            }
        }
    };
}

ids! {
    FrameId Frame "frame" remove_frame,
    SolidId Solid "solid" remove_solid,
    CharacterId Character "character" remove_character,
    CrateId Crate "crate" remove_crate,
    FieldId Field "field" remove_field,
    VolumeId Volume "volume" remove_volume,
    SeatId Seat "seat" remove_seat,
    SpawnerId Spawner "spawner" remove_spawner,
    JointId Joint "joint" remove_joint,
}
