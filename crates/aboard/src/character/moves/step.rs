//! What a move reads of its character.

use glam::DVec3;

use crate::character::states::Controller;
use crate::space::frame::{Frames, Moment};
use crate::{
    Anchor, Buttons, CharacterId, CharacterSettings, Error, Flow, FrameId, Input, IntoVector, Move, Space, State,
};

/// One character in the middle of its tick, as a [`Move`] sees it.
///
/// All points and directions are in the character's [`frame`](Self::frame), so a move works on a turning ship as it does on
/// the ground. They change axes when it [rides](Self::ride) another frame.
///
/// | to | call |
/// |---|---|
/// | read | [`wish`](Self::wish), [`was_pressed`](Self::was_pressed), [`velocity`](Self::velocity), [`state`](Self::state), [`contacts`](Self::contacts) |
/// | look around | [`cast`](Self::cast), [`wall`](Self::wall), [`ray`](Self::ray), [`overlap`](Self::overlap) |
/// | prepare | [`set_velocity`](Self::set_velocity), [`jump`](Self::jump), [`ride`](Self::ride), [`tether`](Self::tether), [`resize`](Self::resize) |
/// | move, once | [`walk`](Self::walk), [`fall`](Self::fall), [`fly`](Self::fly), [`float`](Self::float), [`default_step`](Self::default_step) |
///
/// Until it has moved it sees the world as the tick starts, and then as it ends.
///
/// A call with a number that is not finite or in range does nothing, and neither do later calls. The move then ends, and
/// [`World::move_errors`](crate::World::move_errors) tells why.
pub struct Step<'a, 'b> {
    pub(super) controller: &'a mut Controller<'b>,
    pub(super) phase: Phase,
    pub(super) error: Option<Error>,
}

/// Which of a move's methods is running.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::character) enum Phase {
    /// `begins`, while the character is in this state.
    Begins(State),
    FirstStep,
    LaterStep,
}

impl std::fmt::Debug for Step<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Step")
            .field("character", &self.character())
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}

impl<'a, 'b> Step<'a, 'b> {
    #[inline]
    pub(in crate::character) fn new(controller: &'a mut Controller<'b>, phase: Phase) -> Self {
        Self { controller, phase, error: None }
    }

    /// True if the move is under way after this phase.
    #[inline]
    pub(in crate::character) fn run<M: Move>(&mut self, rule: &M, state: &mut M::State) -> Result<bool, Error> {
        let goes_on = match self.phase {
            Phase::Begins(_) => rule.begins(state, self),
            Phase::FirstStep | Phase::LaterStep => rule.step(state, self) == Flow::Continue,
        };
        self.error.take().map_or(Ok(goes_on), Err)
    }

    /// None for a value that is refused, and for all after it.
    #[inline]
    pub(super) fn accept<T>(&mut self, checked: Result<T, Error>) -> Option<T> {
        match checked {
            Ok(value) => self.error.is_none().then_some(value),
            Err(error) => {
                self.error.get_or_insert(error);
                None
            }
        }
    }

    /// The moment of the tick that the character is at.
    #[inline]
    pub(super) fn moment(&self) -> Moment {
        if self.controller.has_moved { Moment::END } else { Moment::START }
    }

    #[inline]
    pub(super) fn frames(&self) -> &'b Frames {
        &self.controller.ride.sweep.scene.stage.frames
    }
}

impl Step<'_, '_> {
    /// Whose step it is.
    pub fn character(&self) -> CharacterId {
        self.controller.id
    }

    /// Seconds in the tick.
    pub fn dt(&self) -> f64 {
        self.controller.ride.dt
    }

    /// Whether this is the move's first step since it began.
    pub fn has_just_begun(&self) -> bool {
        self.phase == Phase::FirstStep
    }

    /// The character's settings.
    pub fn settings(&self) -> &CharacterSettings {
        &self.controller.own.settings
    }

    /// What it is doing. In [`begins`](Move::begins) that is [`State::Custom`] while another of the game's moves is under way.
    /// In a move's own step it is what the character would do without it.
    #[inline]
    pub fn state(&self) -> State {
        if let Phase::Begins(state) = self.phase { state } else { self.controller.own.built_in_state() }
    }

    /// The name of the game's move that is under way.
    pub fn active_move(&self) -> Option<&str> {
        self.controller.own.active_move()
    }

    /// What it is being asked to do. For the direction use [`wish`](Self::wish): online, `direction` may be in other axes than the
    /// game gave it in.
    pub fn input(&self) -> &Input {
        &self.controller.own.controls.input
    }

    /// Whether any of these buttons is held.
    pub fn is_held(&self, buttons: Buttons) -> bool {
        self.input().buttons.meets(buttons)
    }

    /// Whether any of these buttons has gone down since the last tick, even if it is up again.
    pub fn was_pressed(&self, buttons: Buttons) -> bool {
        self.controller.own.controls.pressed.meets(buttons)
    }

    /// Whether jump was pressed within the last `jump_buffer`, and has made no jump yet.
    #[inline]
    pub fn wants_jump(&self) -> bool {
        self.controller.wants_jump
    }

    /// Whether the default step would let it jump: from the ground, or within `coyote_time` of it.
    #[inline]
    pub fn can_jump(&self) -> bool {
        self.controller.can_jump()
    }

    /// The wished direction across up, of length 1 at most: the way that it would walk.
    #[inline]
    pub fn wish(&self) -> DVec3 {
        self.controller.wish
    }

    /// The same in all three dimensions, with jump for up and crouch for down: the way that it would swim.
    pub fn free_wish(&self) -> DVec3 {
        let rise = self.up() * self.controller.own.controls.rise();
        (self.to_frame(self.input().direction, self.input().space) + rise).clamp_length_max(1.0)
    }

    /// What sprinting and crouching multiply speed by.
    pub fn pace(&self) -> f64 {
        self.controller.pace()
    }

    /// A direction in the axes of `space`, in the frame's. `to_frame(DVec3::NEG_Z, Space::Look)` is where its eyes look.
    pub fn to_frame(&self, direction: impl IntoVector, space: Space) -> DVec3 {
        let Controller { own, ride, .. } = &*self.controller;
        space.to_frame(direction.into_vector(), &ride.rider.now, own.pitch[1], self.controller.frame_pose())
    }

    /// The frame that it is in.
    pub fn frame(&self) -> FrameId {
        self.controller.ride.rider.frame
    }

    /// Against gravity, or without any its own up.
    #[inline]
    pub fn up(&self) -> DVec3 {
        self.controller.ride.sweep.up
    }

    /// Where its feet are.
    pub fn position(&self) -> DVec3 {
        let place = &self.controller.ride.rider.now;
        place.position - place.up * self.radius()
    }

    /// Where the middle of its capsule is.
    pub fn centre(&self) -> DVec3 {
        self.controller.centre()
    }

    /// Metres, of its capsule as it is now.
    pub fn radius(&self) -> f64 {
        self.controller.own.size().radius
    }

    /// Metres, of the whole of its capsule as it is now: less when crouched.
    pub fn height(&self) -> f64 {
        2.0 * self.controller.own.form().half_height()
    }

    /// Metres a second, relative to its frame. On the ground it is level, and as long as the speed along the ground.
    pub fn velocity(&self) -> DVec3 {
        self.controller.ride.rider.velocity
    }

    /// The part of that which it has from the deck or conveyor that it left. Jumping and steering are relative to this.
    pub fn inherited_velocity(&self) -> DVec3 {
        self.controller.ride.rider.drift
    }

    /// Metres a second squared, with its `gravity_scale`.
    pub fn gravity(&self) -> DVec3 {
        self.controller.ride.gravity()
    }

    /// Metres a second squared from the game's forces, and from a deck whose lurch is felt.
    pub fn push(&self) -> DVec3 {
        self.controller.outside_push()
    }

    /// Whether it stands on something.
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.controller.ride.rider.ground.is_some()
    }

    /// Whether it could stand on a surface with this normal.
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        self.controller.ride.sweep.is_walkable(normal)
    }

    /// Where an anchor is. None if its frame is gone.
    pub fn locate(&self, anchor: Anchor) -> Option<DVec3> {
        self.frames().nodes.get(anchor.frame)?;
        Some(self.frames().pose_in(anchor.frame, self.frame(), self.moment()).point(anchor.point))
    }

    /// Fixes a point to a frame. None if that is gone.
    pub fn anchor(&self, frame: FrameId, point: DVec3) -> Option<Anchor> {
        self.frames().nodes.get(frame)?;
        Some(Anchor { frame, point: self.frames().pose_in(self.frame(), frame, self.moment()).point(point) })
    }
}
