//! A character as the world stores it.

use std::sync::Arc;

use aboard_math::Pose;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::controls::Controls;
use super::parameters::Parameters;
use super::{CapsuleSize, CharacterSettings, CustomState, Extras, Mantling};
use crate::kinematic::{CharacterFilter, Filter, Footing, Form, Member, MoverConfig, Place, Rider};
use crate::space::arena::Arena;
use crate::space::check;
use crate::space::collision::Primitive;
use crate::space::frame::Frames;
use crate::space::mirrored::mirrored_enum;
use crate::{CharacterId, CrateId, Error, Object, SeatId, VolumeId};

/// Metres a second that a move or an effect is taken to add at most, when looking for frames that must give way.
const UNFORESEEN_SPEED: f64 = 100.0;

mirrored_enum! {
    with_states:
    /// What a character is doing.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum State {
        /// On the ground, and not asked to move.
        Idle,
        /// On the ground, and asked to move.
        Walk,
        /// On the ground and crouched, moving or not.
        Crouch,
        /// Rising from a jump.
        Jump,
        /// In the air otherwise.
        Fall,
        /// On a slope that is too steep to stand on.
        Slide,
        /// Holding a crate.
        Grab,
        /// On a ladder.
        Climb,
        /// In water.
        Swim,
        /// Where there is no gravity.
        Float,
        /// In a seat.
        Pilot,
        /// In a [`CustomState`], or one of the game's [`Move`](crate::Move)s.
        Custom,
        /// Climbing onto an edge.
        Mantle,
    }
}

impl State {
    /// Its name in lower case, as traces have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Walk => "walk",
            Self::Crouch => "crouch",
            Self::Jump => "jump",
            Self::Fall => "fall",
            Self::Slide => "slide",
            Self::Grab => "grab",
            Self::Climb => "climb",
            Self::Swim => "swim",
            Self::Float => "float",
            Self::Pilot => "pilot",
            Self::Custom => "custom",
            Self::Mantle => "mantle",
        }
    }
}

/// A state with what it needs to remember.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Mode {
    Idle,
    Walk,
    /// `held` until jump is let go, which cuts it short.
    Jump {
        held: bool,
    },
    Fall,
    Slide {
        normal: DVec3,
    },
    Grab(Box<Grip>),
    Climb(VolumeId),
    Swim,
    Float,
    Pilot(SeatId),
    Custom(Box<CustomState>),
    Mantle(Box<Mantling>),
}

impl Mode {
    /// Whether it is the state of a built-in [`Move`](crate::Move).
    #[inline]
    pub fn is_a_move(&self) -> bool {
        matches!(self, Self::Climb(_) | Self::Swim | Self::Custom(_) | Self::Mantle(_))
    }
}

/// A character's hold on a crate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grip {
    pub held: CrateId,
    /// In the crate's coordinates: the way that a push goes, and where the holder stood.
    pub axis: DVec3,
    pub stand: DVec3,
    /// Metres a second along the axis.
    pub speed: f64,
    /// In the holder's frame, for this tick: the axis, and the metres to walk so as to keep with the crate.
    pub facing: DVec3,
    pub stride: DVec3,
}

impl Grip {
    pub fn check(&self) -> Result<(), Error> {
        check::stored_units("grip", &[self.axis])?;
        let moves = [self.stand, self.facing, self.stride, DVec3::splat(self.speed)];
        moves.into_iter().try_for_each(|value| check::vector("grip", value, check::MAX_SPEED).map(drop))
    }
}

/// Seconds left of each grace or pause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timers {
    pub coyote: f64,
    pub jump_buffer: f64,
    /// Before it may take hold of a ladder again.
    pub ladder: f64,
    /// For which it has been jammed with others, and for which it still steps back to let them by.
    #[serde(default)]
    pub jammed: f64,
    #[serde(default)]
    pub yielding: f64,
    /// How many it has made since it last stood.
    #[serde(default)]
    pub air_jumps: u32,
}

pub(crate) type Characters = Arena<CharacterId, CharacterNode>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CharacterNode {
    pub rider: Rider,
    pub own: CharacterData,
}

/// All of a character but its place in the world, which movement borrows apart from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CharacterData {
    pub enabled: bool,
    /// The game steps it by itself.
    #[serde(rename = "puppet")]
    pub manual: bool,
    /// Another peer says where it is, or what its input is. That belongs to a connection, so it is never saved.
    #[serde(skip)]
    pub remote: bool,
    pub crouched: bool,
    pub mode: Mode,
    pub controls: Controls,
    pub timers: Timers,
    /// Degrees that it looks up, at the start and the end of the tick.
    pub pitch: [f64; 2],
    pub footing: Footing,
    /// Shared among equals, which keeps a crowd small.
    pub settings: Arc<CharacterSettings>,
    pub parameters: Parameters,
    pub user_id: u64,
    #[serde(default)]
    pub extras: Option<Box<Extras>>,
}

impl CharacterData {
    /// Whether the world's own step moves it.
    #[inline]
    pub fn is_stepped(&self) -> bool {
        !(self.manual || self.remote)
    }

    #[inline]
    pub fn form_when(&self, crouched: bool) -> Form {
        let CapsuleSize { radius, height } = self.size();
        let height = if crouched { self.settings.crouch_height.min(height) } else { height };
        Form::Capsule { radius, length: (height - 2.0 * radius).max(0.0) }
    }

    #[inline]
    pub fn form(&self) -> Form {
        self.form_when(self.crouched)
    }

    #[inline]
    pub fn mover_config(&self, id: CharacterId) -> MoverConfig {
        let settings = &self.settings;
        let characters = if settings.crowd { CharacterFilter::Crowd } else { CharacterFilter::Nobody };
        MoverConfig {
            who: Some(id.into()),
            own_frame: None,
            mass: self.settings.mass,
            form: self.form(),
            footing: self.footing,
            filter: Filter {
                mask: settings.mask,
                characters,
                skip_frame: None,
                skip_character: Some(id),
                meets_attachments: true,
            },
            layers: settings.layers,
            carry_time: settings.carry_time,
            carry_drop: settings.step_height,
            gravity_scale: settings.gravity_scale,
            upright_speed: settings.upright_speed,
            landing_angle: settings.landing_angle,
        }
    }

    /// Of its capsule when it stands: as its settings say, unless a move has changed that.
    #[inline]
    pub fn size(&self) -> CapsuleSize {
        let changed = self.extras.as_ref().and_then(|extras| extras.capsule);
        changed.unwrap_or(CapsuleSize { radius: self.settings.radius, height: self.settings.height })
    }

    /// The game's move that is under way.
    pub fn active_move(&self) -> Option<&str> {
        self.extras.as_ref()?.active_move().map(|name| &**name)
    }

    /// Makes a change that may need them, or leave nothing in them.
    pub fn edit_extras(&mut self, change: impl FnOnce(&mut Extras) -> Result<(), Error>) -> Result<(), Error> {
        let outcome = change(self.extras.get_or_insert_default());
        self.extras.take_if(|extras| extras.is_empty());
        outcome
    }

    /// Ends the game's move that is under way, from outside the tick.
    pub fn end_move(&mut self) {
        if let Some(extras) = self.extras.as_mut().filter(|extras| extras.active.is_some()) {
            extras.active = None;
            extras.is_beginning = false;
            extras.edits = extras.edits.wrapping_add(1);
        }
    }

    pub fn clear_effects(&mut self) {
        self.extras.iter_mut().for_each(|extras| extras.effects.clear());
        self.extras.take_if(|extras| extras.is_empty());
    }

    /// What it is doing, but for the game's moves.
    #[inline]
    pub fn built_in_state(&self) -> State {
        match self.mode {
            Mode::Idle | Mode::Walk if self.crouched => State::Crouch,
            Mode::Idle => State::Idle,
            Mode::Walk => State::Walk,
            Mode::Jump { .. } => State::Jump,
            Mode::Fall => State::Fall,
            Mode::Slide { .. } => State::Slide,
            Mode::Grab(_) => State::Grab,
            Mode::Climb(_) => State::Climb,
            Mode::Swim => State::Swim,
            Mode::Float => State::Float,
            Mode::Pilot(_) => State::Pilot,
            Mode::Custom(_) => State::Custom,
            Mode::Mantle(_) => State::Mantle,
        }
    }

    pub fn grip(&self) -> Option<&Grip> {
        if let Mode::Grab(grip) = &self.mode { Some(grip) } else { None }
    }
}

impl CharacterNode {
    /// `feet` is in the rigid coordinates of the frame.
    pub fn place_for(feet: Pose, radius: f64) -> Place {
        Place::new(Pose { position: feet.point(DVec3::Y * radius), ..feet })
    }

    pub fn feet(&self, place: &Place) -> Pose {
        Pose { position: place.position - place.up * self.own.size().radius, ..place.pose() }
    }

    /// The most metres that it can go in a tick of `dt` seconds.
    pub fn longest_move(&self, dt: f64) -> f64 {
        let (settings, controls) = (&self.own.settings, &self.own.controls);
        if self.own.extras.is_some() || self.own.mode.is_a_move() {
            return UNFORESEEN_SPEED * dt + self.rider.velocity.length() * dt;
        }
        let launch = settings.wall_jump_speed
            + settings.jump_speed
            + settings.walk_speed * settings.sprint_factor.max(1.0)
            + controls.push.length() * dt;
        (self.rider.velocity.length() + launch) * dt + controls.input.root_motion.length() + 2.0 * settings.step_height
    }

    pub fn state(&self) -> State {
        if self.own.active_move().is_some() { State::Custom } else { self.own.built_in_state() }
    }

    /// The plain state for where it is.
    pub fn plain_mode(&self) -> Mode {
        if self.rider.ground.is_some() { Mode::Idle } else { Mode::Fall }
    }

    #[inline]
    pub fn capsule(&self) -> Primitive {
        let (now, radius) = (&self.rider.now, self.own.size().radius);
        Primitive::Round { start: now.position, axis: now.up * (2.0 * self.own.form().rise()), radius }
    }

    /// What others know of it in a tick of `dt` seconds, in which it may have moved already.
    #[inline]
    pub fn member(&self, id: CharacterId, has_moved: bool, dt: f64) -> Member {
        let (CharacterSettings { layers, crowd, mass, .. }, rider) = (*self.own.settings, &self.rider);
        let radius = self.own.size().radius;
        let stride = if has_moved { rider.now.position - rider.before.position } else { rider.velocity * dt };
        // A walker turns and stops at will. Unless it could pass through another in a tick, no guess is the better one.
        let is_slow = rider.ground.is_some() && stride.length_squared() < radius * radius / 4.0;
        let is_held = matches!(self.own.mode, Mode::Pilot(_) | Mode::Climb(_) | Mode::Mantle(_))
            || rider.contacts.iter().any(|contact| !matches!(contact.object, Object::Character(_)));
        Member {
            id,
            frame: rider.frame,
            start: rider.now.position,
            axis: rider.now.up * (2.0 * self.own.form().rise()),
            radius,
            layers,
            blocks_characters: crowd,
            stride: if is_slow { DVec3::ZERO } else { stride },
            has_moved,
            mass,
            ground: rider.ground.map(|ground| ground.solid),
            is_firm: rider.ground.is_some() || is_held,
            is_walking: matches!(self.own.mode, Mode::Walk),
        }
    }

    /// Whether what a snapshot brought makes sense among these frames.
    pub fn check(&self, frames: &Frames) -> Result<(), Error> {
        let own = &self.own;
        self.rider.check(frames).and(own.settings.check()).and(own.controls.check()).and(own.parameters.check())?;
        own.footing.check()?;
        own.extras.as_deref().map_or(Ok(()), Extras::check)?;
        frames.check_rideable(self.rider.frame)?;
        let Timers { coyote, jump_buffer, ladder, jammed, yielding, .. } = own.timers;
        check::stored(
            "timers",
            &[
                DVec3::new(coyote, jump_buffer, ladder),
                DVec3::new(own.pitch[0], own.pitch[1], 0.0),
                DVec3::new(jammed, yielding, 0.0),
            ],
        )?;
        match &own.mode {
            Mode::Slide { normal } => check::stored_units("slope", &[*normal]),
            Mode::Grab(grip) => grip.check(),
            Mode::Custom(state) => state.check(),
            Mode::Mantle(state) => check::stored("mantle", &[state.target.point, DVec3::splat(state.seconds)]),
            _ => Ok(()),
        }
    }
}
