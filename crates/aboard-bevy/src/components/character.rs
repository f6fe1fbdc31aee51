//! Characters.

use aboard::{CharacterId, CharacterSettings, FrameId, Layers, Pose};
use bevy::prelude::*;

use crate::convert::{mirrored_enum, setters};
use crate::link::{Edit, Mobility, Part, Site, Trouble, placed};
use crate::{CharacterStatus, Controls};

mirrored_enum! {
    /// What turns a character's body. It turns with its frame whichever this is.
    Facing = Facing {
        /// It turns toward where it walks.
        Move,
        /// It turns with its eyes, and may walk sideways and backward.
        Look,
        /// No input turns it.
        Locked,
    }
}

macro_rules! character {
    ($($setting:ident)*) => {
        /// A capsule that walks, jumps and rides frames. Write its [`Controls`], and read its [`CharacterStatus`].
        ///
        /// Its `Transform` is its feet. Spawned below a [`Frame`](crate::Frame) it starts at rest there, and is then taken
        /// out of the hierarchy. Setting its `Transform` teleports it in the world; inserting `ChildOf` as well teleports it
        /// onto that frame. Any setting can change in play. Solids, triggers, fields and frames on or below its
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
        #[require(Transform, Visibility, Controls, CharacterStatus)]
        #[non_exhaustive]
        pub struct Character {
            $(
                #[doc = concat!("See [`CharacterSettings::", stringify!($setting), "`] for its unit and default.")]
                pub $setting: f32,
            )*
            /// Jumps that it can make in the air before it next stands, climbs or swims.
            pub air_jumps: u32,
            /// The names of its [moves](crate::AddMove), in the order that they are asked.
            pub moves: Vec<String>,
            /// What turns its body.
            pub facing: Facing,
            /// Whether it blocks other characters and is blocked by them.
            pub crowd: bool,
            /// The layers that it is in, one a bit.
            pub layers: u32,
            /// The layers of what blocks it.
            pub mask: u32,
            /// If not, it stays where it is in its frame, takes no input and is noticed by nothing.
            pub enabled: bool,
        }

        impl From<CharacterSettings> for Character {
            fn from(settings: CharacterSettings) -> Self {
                Self {
                    $($setting: settings.$setting as f32,)*
                    air_jumps: settings.air_jumps,
                    moves: Vec::new(),
                    facing: settings.facing.into(),
                    crowd: settings.crowd,
                    layers: settings.layers.0,
                    mask: settings.mask.0,
                    enabled: true,
                }
            }
        }

        impl Character {
            setters!($($setting: f32,)* air_jumps: u32, facing: Facing, crowd: bool, layers: u32, mask: u32, enabled: bool);

            /// A number that is the same but for its precision keeps its bits.
            pub(crate) fn write(&self, settings: &mut CharacterSettings) {
                $(if self.$setting != settings.$setting as f32 {
                    settings.$setting = self.$setting.into();
                })*
                settings.air_jumps = self.air_jumps;
                settings.facing = self.facing.into();
                settings.crowd = self.crowd;
                settings.layers = Layers(self.layers);
                settings.mask = Layers(self.mask);
            }
        }
    };
}

character! {
    radius height crouch_height mass walk_speed sprint_factor crouch_factor start_time stop_distance air_acceleration
    jump_speed jump_cut coyote_time jump_buffer step_height slope_limit carry_time gravity_scale turn_speed pitch_limit
    upright_speed landing_angle grab_speed grab_reach grab_mass push_force climb_speed swim_speed draught bank_height
    mantle_height mantle_speed wall_jump_speed float_acceleration
}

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

    /// Its settings and moves, with no place.
    pub(crate) fn to_core(&self) -> aboard::Character {
        let tuned = aboard::Character::new().tuned(|settings| self.write(settings));
        self.moves.iter().fold(tuned, |character, name| character.with_move(name.as_str()))
    }
}

impl Part for Character {
    type Id = CharacterId;

    fn add(&self, edit: &mut Edit) -> Result<CharacterId, Trouble> {
        let id = edit.world.add_character(placed!(self.to_core(), edit))?;
        edit.world.character_mut(id)?.set_enabled(self.enabled);
        Ok(id)
    }

    fn update(&self, _: Option<&Self>, id: CharacterId, edit: &mut Edit) -> Result<CharacterId, Trouble> {
        let character = edit.world.character(id)?;
        let destination = edit.destination(character.frame(), character.local_pose());
        let mut character = edit.world.character_mut(id)?;
        destination.map_or(Ok(()), |(frame, feet)| character.teleport(frame, feet))?;
        character.set_enabled(self.enabled);
        character.tune(|settings| self.write(settings))?;
        character.set_moves(&self.moves)?;
        Ok(id)
    }

    fn read(world: &aboard::World, id: CharacterId, _: Option<&Self>) -> Option<(Self, Site)> {
        let character = world.character(id).ok()?;
        let moves = character.moves().map(str::to_owned).collect();
        Some((
            Self { moves, enabled: character.is_enabled(), ..Self::from(*character.settings()) },
            Site::in_world(character.pose()),
        ))
    }

    fn mobility(_: &aboard::World, _: Option<CharacterId>) -> Mobility {
        Mobility::Free
    }

    fn carrier(world: &aboard::World, id: CharacterId) -> Option<FrameId> {
        world.character(id).ok()?.own_frame()
    }
}

impl Edit<'_> {
    /// Where the game has put a rider that is at `local` in `frame`. One that it only turned stays in that frame.
    pub(crate) fn destination(&self, frame: FrameId, local: Pose) -> Option<(FrameId, Pose)> {
        let (old, new) = (self.moved_from?, self.placement);
        if (old.frame, old.offset, old.own.translation) != (new.frame, new.offset, new.own.translation) {
            return Some((self.site.frame, self.site.pose));
        }
        let rotation = self.world.frame(frame).ok()?.pose().rotation.inverse() * self.site.pose.rotation;
        let turned = Site::baked(self.world, frame, Pose::new(local.position, rotation), None)?;
        (old.own.rotation != new.own.rotation).then_some((frame, turned.pose))
    }
}
