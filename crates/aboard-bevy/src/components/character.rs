//! Characters.

use aboard::{CharacterId, CharacterSettings, FrameId, Layers};
use bevy::prelude::*;

use crate::convert::{mirrored_enum, setters};
use crate::link::{
    Change, Edit, Known, Mobility, Part, Relocation, Trouble, Whereabouts, placed, set_what_is_accepted,
};
use crate::{CharacterStatus, Controls};

aboard::with_facings!(mirrored_enum! {
    /// What turns a character's body. It turns with its frame whichever this is.
    Facing = Facing
});

/// The type that a component has for one of the core's settings.
macro_rules! twin {
    (f64) => {
        f32
    };
    (Layers) => {
        u32
    };
    ($same:ident) => {
        $same
    };
}

/// A setting as the component has it.
trait Setting<T> {
    fn read(self) -> T;
    fn from_component(value: T) -> Self;
}

macro_rules! settings {
    ($($core:ty, $twin:ty: |$value:ident| $read:expr, $write:expr;)*) => {$(
        impl Setting<$twin> for $core {
            fn read(self) -> $twin {
                let $value = self;
                $read
            }

            fn from_component($value: $twin) -> Self {
                $write
            }
        }
    )*};
}

settings! {
    f64, f32: |number| number as f32, number.into();
    u32, u32: |count| count, count;
    bool, bool: |switch| switch, switch;
    Layers, u32: |layers| layers.0, Layers(layers);
    aboard::Facing, Facing: |facing| facing.into(), facing.into();
}

macro_rules! character {
    ({ $($setting:ident: $type:ident)* }) => {
        /// A capsule that walks, jumps and rides frames. Write its [`Controls`], and read its [`CharacterStatus`].
        ///
        /// Its `Transform` is its feet. Spawned below a [`Frame`](crate::Frame) it starts at rest there, and is then taken
        /// out of the hierarchy. Writing its rotation turns it, a move of under half a metre nudges it, and a longer one teleports it
        /// onto whatever is there. Any setting can change in play. Solids, triggers, fields and frames on or below its
        /// entity hang from it.
        ///
        /// ```
        /// # use {aboard_bevy::prelude::*, bevy::prelude::*};
        /// # fn setup(mut commands: Commands) {
        /// commands.spawn((Character::new().walk_speed(6.0).jump_speed(7.0), Transform::from_xyz(0.0, 1.0, 0.0)));
        /// # }
        /// ```
        #[derive(Component, Clone, Debug, PartialEq, Reflect)]
        #[reflect(Component, Default, Debug, PartialEq)]
        #[require(Transform, Controls, CharacterStatus)]
        #[cfg_attr(feature = "render", require(Visibility))]
        #[non_exhaustive]
        pub struct Character {
            $(
                #[doc = concat!("See [`CharacterSettings::", stringify!($setting), "`] for its unit and default.")]
                pub $setting: twin!($type),
            )*
            /// The names of its [moves](crate::AddMove), in the order that they are asked.
            pub moves: Vec<String>,
            /// If not, it stays where it is in its frame, takes no input and is noticed by nothing.
            pub enabled: bool,
        }

        impl From<CharacterSettings> for Character {
            fn from(settings: CharacterSettings) -> Self {
                Self { $($setting: settings.$setting.read(),)* moves: Vec::new(), enabled: true }
            }
        }

        impl Character {
            setters!($($setting: twin!($type),)* enabled: bool);

            /// A number that is the same but for its precision keeps its bits.
            pub(crate) fn write(&self, settings: &mut CharacterSettings) {
                $(if self.$setting != settings.$setting.read() {
                    settings.$setting = Setting::from_component(self.$setting);
                })*
            }
        }
    };
}

aboard::with_character_settings!(character! {});

impl Default for Character {
    fn default() -> Self {
        CharacterSettings::default().into()
    }
}

impl Character {
    /// A character with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives it a move that was [added](crate::AddMove) under this name.
    #[must_use]
    pub fn with_move(mut self, name: impl Into<String>) -> Self {
        self.moves.push(name.into());
        self
    }

    fn of(world: &aboard::World, id: CharacterId) -> Option<Self> {
        let character = world.character(id).ok()?;
        let moves = character.moves().map(str::to_owned).collect();
        Some(Self { moves, enabled: character.is_enabled(), ..Self::from(*character.settings()) })
    }

    /// Its settings and moves, with no place.
    pub(crate) fn to_core(&self) -> aboard::Character {
        let tuned = aboard::Character::new().tuned(|settings| self.write(settings));
        self.moves.iter().fold(tuned, |character, name| character.with_move(name.as_str()))
    }
}

impl Part for Character {
    type Id = CharacterId;

    fn add(&self, edit: &mut Edit) -> Result<CharacterId, Trouble> {
        edit.site = edit.placement.without_scale().site();
        let id = edit.world.add_character(placed!(self.to_core(), edit))?;
        edit.world.character_mut(id)?.set_enabled(self.enabled);
        Ok(id)
    }

    fn update(&self, change: Change<Self>, &mut id: &mut CharacterId, edit: &mut Edit) -> Result<(), Trouble> {
        let placed = relocate(id, edit);
        if change.is_none() {
            return Ok(placed?);
        }
        let tuned = set_what_is_accepted(self, Self::of(edit.world, id), |wanted| {
            let mut character = edit.world.character_mut(id)?;
            character.set_enabled(wanted.enabled);
            character.tune(|settings| wanted.write(settings))?;
            character.set_moves(&wanted.moves)
        });
        Ok(placed.and(tuned)?)
    }

    fn read(world: &crate::AboardWorld, id: CharacterId, _: Known<Self>) -> Option<(Self, Whereabouts)> {
        Some((Self::of(world, id)?, Whereabouts::in_world(world.character(id).ok()?.pose())))
    }

    fn mobility(_: &aboard::World, _: Option<CharacterId>) -> Mobility {
        Mobility::Free
    }

    fn carrier(world: &aboard::World, id: CharacterId) -> Option<FrameId> {
        world.character(id).ok()?.own_frame()
    }
}

fn relocate(id: CharacterId, edit: &mut Edit) -> Result<(), aboard::Error> {
    match edit.relocation(id.into(), edit.world.character(id)?.frame()) {
        Some(Relocation::Adjust { offset, rotation }) => {
            let mut character = edit.world.character_mut(id)?;
            offset.map_or(Ok(()), |offset| character.nudge(offset))?;
            rotation.map_or(Ok(()), |rotation| character.face(rotation))
        }
        Some(Relocation::Teleport { frame, pose }) => {
            let feet = edit.before_scale(frame, pose)?;
            let mut character = edit.world.core.character_mut(id)?;
            character.teleport(frame, feet)?;
            character.repeat_calls(&edit.world.links.followed)
        }
        None => Ok(()),
    }
}
