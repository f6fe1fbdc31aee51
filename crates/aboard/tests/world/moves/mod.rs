//! The public movement API, and the moves that are off by default.

mod api;
mod attachments;
mod effects;
mod jumps;
mod mantle;
mod tether;

#[cfg(feature = "bodies")]
use aboard::Body;
use aboard::glam::DVec3;
use aboard::{
    Anchor, Buttons, CharacterId, Effect, Error, Event, Flow, Frame, FrameId, Input, Motion, Move, Pose, Shape, Solid,
    Space, State, Step, Volume, World,
};

use crate::support::*;
use crate::yard::{Yard, toward};

const GO: Buttons = Buttons(1 << 3);

/// A move that steps by a function while `GO` is held, and counts its steps.
struct WhileHeld<F>(F);

impl<F: Fn(&mut Step) + Send + Sync + 'static> Move for WhileHeld<F> {
    type State = u32;

    fn begins(&self, _: &mut u32, step: &mut Step) -> bool {
        step.was_pressed(GO)
    }

    fn step(&self, steps: &mut u32, step: &mut Step) -> Flow {
        *steps += 1;
        self.0(step);
        if step.is_held(GO) { Flow::Continue } else { Flow::End }
    }
}

fn go() -> Input {
    Input::new().holding(GO, true)
}

impl Yard {
    fn person_with(&mut self, feet: [f64; 3], step: impl Fn(&mut Step) + Send + Sync + 'static) -> CharacterId {
        let who = self.person(feet);
        self.world.register_move("test", WhileHeld(step)).unwrap();
        self.world.character_mut(who).unwrap().set_moves(["test"]).unwrap();
        who
    }

    #[cfg(feature = "bodies")]
    fn ball(&mut self, centre: [f64; 3], body: Body) -> FrameId {
        let ball = self.frame(Frame::new().at(centre));
        self.world.add_solid(Solid::sphere(0.2).on(ball)).unwrap();
        self.world.add_body(ball, body).unwrap();
        ball
    }
}
