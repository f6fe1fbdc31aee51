//! Asks the moves which of them begins, and steps the one that is under way.

use super::Controller;
use crate::character::Mode;
use crate::character::built_in::air_jump::AirJump;
use crate::character::built_in::custom::Custom;
use crate::character::built_in::ladder::{Climb, Climber};
use crate::character::built_in::mantle::{Mantle, Mantling};
use crate::character::built_in::swim::Swim;
use crate::character::built_in::wall_jump::WallJump;
use crate::character::moves::Phase;
use crate::space::frame::Moment;
use crate::{Move, MoveError, Moves, Role, State, Step, VolumeId};

impl Controller<'_> {
    /// The game's moves, which come before all others.
    pub(super) fn run_game_moves(&mut self, registered: &Moves) {
        let Some(extras) = &self.own.extras else { return };
        let (count, active) = (extras.moves.len(), extras.active);
        let phase = Phase::Begins(if active.is_some() { State::Custom } else { self.own.built_in_state() });
        let begun =
            (0..count).filter(|&place| Some(place) != active).find(|&place| self.run_slot(place, phase, registered));
        let Some((place, extras)) = begun.or(active).zip(self.own.extras.as_mut()) else { return };
        let is_first = std::mem::take(&mut extras.is_beginning) || begun.is_some();
        extras.active = Some(place);
        if is_first && active != Some(place) {
            // The capsule was the last move's.
            self.resize(None, Moment::START);
        }
        let goes_on = self.run_slot(place, if is_first { Phase::FirstStep } else { Phase::LaterStep }, registered);
        if let Some(extras) = &mut self.own.extras {
            extras.active = goes_on.then_some(place);
        }
    }

    /// True if the move is under way afterwards.
    fn run_slot(&mut self, place: usize, phase: Phase, registered: &Moves) -> bool {
        let Some(slot) = self.own.extras.as_mut().map(|extras| &mut extras.moves[place]) else { return false };
        let (name, mut state) = (slot.name.clone(), std::mem::take(&mut slot.state));
        let outcome = registered.find(&name).and_then(|rule| rule.run(&name, &mut state, &mut Step::new(self, phase)));
        if let Some(extras) = &mut self.own.extras {
            extras.moves[place].state = state;
        }
        outcome.unwrap_or_else(|error| {
            self.ride.sweep.scratch.reports.errors.push(MoveError { character: self.id, name, error });
            false
        })
    }

    /// False spares a walker the asking, and is only said when all would say no.
    #[inline]
    pub(super) fn may_use_built_in_moves(&self) -> bool {
        let (index, own) = (self.ride.sweep.scene.index, &*self.own);
        let has_air_moves =
            || own.settings.mantle_height > 0.0 || own.settings.wall_jump_speed > 0.0 || own.settings.air_jumps > 0;
        own.mode.is_a_move()
            || index.has(Role::Ladder)
            || index.has(Role::Water)
            || own.timers.ladder > 0.0
            || own.timers.air_jumps > 0
            || (self.ride.rider.ground.is_none() && has_air_moves())
    }

    /// Their states are kept in the mode and the timers, where they take no memory of their own.
    pub(super) fn run_built_in_moves(&mut self) {
        let (state, mut made) = (self.own.built_in_state(), self.own.timers.air_jumps);
        let asking = Phase::Begins(state);
        let (mut climber, mut mantling) =
            (Climber { ladder: None, pause: self.own.timers.ladder }, Mantling::default());
        let climbs = state != State::Climb && self.run(&Climb, &mut climber, asking);
        self.own.timers.ladder = climber.pause;
        if climbs {
            return self.climb(climber.ladder, Phase::FirstStep);
        }
        if state != State::Swim && self.run(&Swim, &mut (), asking) {
            return self.swim(Phase::FirstStep);
        }
        if self.run(&Mantle, &mut mantling, asking) {
            return self.mantle(mantling.into(), Phase::FirstStep);
        }
        if self.run(&WallJump, &mut (), asking) {
            self.run(&WallJump, &mut (), Phase::FirstStep);
        } else if self.run(&AirJump, &mut made, asking) {
            self.run(&AirJump, &mut made, Phase::FirstStep);
        }
        self.own.timers.air_jumps = made;
        if self.own.mode.is_a_move() {
            self.continue_built_in_move();
        }
    }

    fn continue_built_in_move(&mut self) {
        match self.take_mode() {
            Mode::Climb(ladder) => self.climb(Some(ladder), Phase::LaterStep),
            Mode::Swim => self.swim(Phase::LaterStep),
            Mode::Mantle(mantling) => self.mantle(mantling, Phase::LaterStep),
            Mode::Custom(state) => {
                let mut state = Some(state);
                let goes_on = self.run(&Custom, &mut state, Phase::LaterStep);
                self.own.timers.coyote = 0.0;
                self.set_mode(state.filter(|_| goes_on).map(Mode::Custom));
            }
            plain => self.own.mode = plain,
        }
    }

    fn climb(&mut self, ladder: Option<VolumeId>, phase: Phase) {
        self.take_mode();
        let mut climber = Climber { ladder, pause: self.own.timers.ladder };
        let goes_on = self.run(&Climb, &mut climber, phase);
        self.own.timers.ladder = climber.pause;
        self.set_mode(climber.ladder.filter(|_| goes_on).map(Mode::Climb));
    }

    fn swim(&mut self, phase: Phase) {
        self.take_mode();
        let goes_on = self.run(&Swim, &mut (), phase);
        self.set_mode(goes_on.then_some(Mode::Swim));
    }

    fn mantle(&mut self, mut mantling: Box<Mantling>, phase: Phase) {
        self.take_mode();
        let goes_on = self.run(&Mantle, &mut *mantling, phase);
        self.set_mode(goes_on.then_some(Mode::Mantle(mantling)));
    }

    /// Leaves the plain mode for where it is.
    pub(super) fn take_mode(&mut self) -> Mode {
        let plain = if self.ride.rider.ground.is_some() { Mode::Idle } else { Mode::Fall };
        std::mem::replace(&mut self.own.mode, plain)
    }

    fn set_mode(&mut self, mode: Option<Mode>) {
        if let Some(mode) = mode {
            self.own.mode = mode;
        }
    }

    /// Only speeds at the very limit make a built-in move fail. It then ends, like any other.
    #[inline]
    fn run<M: Move>(&mut self, rule: &M, state: &mut M::State, phase: Phase) -> bool {
        Step::new(self, phase).run(rule, state).unwrap_or(false)
    }
}
