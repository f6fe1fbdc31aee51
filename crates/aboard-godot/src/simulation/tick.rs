//! The order of a tick and of a frame.

use aboard_engine::When;
use godot::classes::Engine;
use godot::prelude::*;

use super::link::Pass;
use super::rota::Rota;
use super::{Shared, Simulation};
use crate::error::{Outcome, Report};
use crate::nodes::{AboardCamera, AboardWorld};

/// The share of a step by which times may differ and be the same.
const ROUNDING: f64 = 1e-6;
/// Steps in one of Godot's ticks, past which time is given up.
const MAX_STEPS: f64 = 64.0;

/// The world steps with Godot's ticks. Under `Engine.time_scale`, and on a client that keeps to its host's clock, it steps more or less often.
#[derive(Default)]
pub(super) struct Time {
    /// The game's seconds at the end of Godot's last tick, and how long that was.
    now: f64,
    delta: f64,
    /// Seconds of the world that have passed and not been stepped.
    owed: f64,
}

impl Simulation {
    fn note_settings(&mut self) -> Outcome {
        let (tree, stage) = (self.stage.root.get_tree(), &mut self.stage);
        stage.is_paused = tree.is_paused() || !stage.root.can_process();
        let has_viewer =
            stage.root.clone().try_cast::<AboardWorld>().is_ok_and(|world| world.bind().viewer().is_some());
        stage.detaches = has_viewer || tree.is_physics_interpolation_enabled();
        let rate = f64::from(Engine::singleton().get_physics_ticks_per_second());
        if !self.session.is_online() && rate != stage.world.tick_rate() {
            stage.world.set_tick_rate(rate)?;
        }
        Ok(())
    }

    pub(super) fn follow_all(&mut self) {
        self.links.iter().for_each(|link| link.borrow_mut().follow(&mut self.stage, Pass::All));
        self.list_actors();
    }

    fn follow_what_is_due(&mut self) {
        let (rota, mut has_new_actors) = (Rota::new(&self.stage.world, self.links.len() - self.actors.len()), false);
        for (number, mut link) in self.links.iter().map(|link| link.borrow_mut()).enumerate() {
            let was_an_actor = link.is_an_actor();
            if was_an_actor || link.has_been_rehung() || rota.is_due(number, || link.sphere(&self.stage.world)) {
                link.follow(&mut self.stage, Pass::All);
                has_new_actors |= link.is_an_actor() != was_an_actor;
            }
        }
        if has_new_actors {
            self.list_actors();
        }
    }

    fn is_running(&self) -> bool {
        self.stage.root.can_process() && !self.session.is_joining()
    }

    /// The next step that is due `ahead` seconds after Godot's last tick: how far through that tick it ends.
    fn take_step(&mut self, ahead: f64) -> Option<f64> {
        let (length, pace, time) = (1.0 / self.stage.world.tick_rate(), self.session.pace(), &mut self.time);
        let least = if ahead > 0.0 { 1.0 + ROUNDING } else { 1.0 - ROUNDING };
        if time.owed + ahead * pace < least * length {
            return None;
        }
        time.owed = Some(time.owed - length).filter(|owed| owed.abs() > ROUNDING * length).unwrap_or(0.0);
        self.stage.clock.begin_tick(time.now - time.owed / pace);
        Some(1.0 - time.owed / (pace * time.delta))
    }

    fn step(&mut self, share: f64) {
        let stage = &mut self.stage;
        stage.has_stepped = true;
        let time = stage.clock.advance(1.0 / stage.world.tick_rate());
        for mut link in self.actors.iter().map(|link| link.borrow_mut()) {
            link.drive_to(stage, share, time).or_report(&link.node);
        }
        self.advance(true);
        for mut link in self.actors.iter().map(|link| link.borrow_mut()) {
            link.make_first_move(&mut self.stage).or_report(&link.node);
        }
    }
}

impl Shared {
    /// Before the game's `_physics_process`, which is to see where things are, and not where they were drawn.
    pub(super) fn begin_tick(&self, delta: f64) -> Outcome {
        self.with(|simulation| {
            simulation.stage.when = When::InTick;
            let noted = simulation.note_settings();
            if simulation.is_running() {
                let most = MAX_STEPS / simulation.stage.world.tick_rate();
                let time = &mut simulation.time;
                time.delta = delta;
                time.now += delta;
                time.owed = (time.owed + delta * simulation.session.pace()).min(most);
                simulation.stage.clock.begin_tick(time.now);
                for mut link in simulation.actors.iter().map(|link| link.borrow_mut()) {
                    link.sweep = link.sweep.map(|[_, to]| [to; 2]);
                }
                simulation.draw(1.0);
            }
            noted
        })?
    }

    /// After it, and after what tweens and animations have moved.
    pub(super) fn end_tick(&self) -> Outcome {
        if !self.with(|simulation| simulation.is_running())? {
            self.with(Simulation::idle)?;
            return self.dispatch();
        }
        self.with(Simulation::follow_what_is_due)?;
        self.step_what_is_due(0.0)
    }

    fn step_what_is_due(&self, ahead: f64) -> Outcome {
        while let Some(share) = self.with(|simulation| simulation.take_step(ahead))? {
            if self.with(|simulation| simulation.session.is_host())? {
                self.describe()?;
            }
            self.with(|simulation| {
                simulation.step(share);
                simulation.redraw(1.0);
            })?;
            self.dispatch()?;
        }
        Ok(())
    }

    /// Before the game's `_process`, so that a camera of its own follows what is drawn.
    pub(super) fn begin_frame(&self) -> Outcome {
        let fraction = Engine::singleton().get_physics_interpolation_fraction();
        let ahead = self.with(|simulation| {
            simulation.stage.when = When::InFrame;
            simulation.is_running().then_some(fraction * simulation.time.delta)
        })?;
        let Some(ahead) = ahead else { return Ok(()) };
        self.step_what_is_due(ahead)?;
        self.with(|simulation| {
            let (time, clock) = (&simulation.time, &mut simulation.stage.clock);
            clock.begin_frame(clock.now().max(time.now + ahead));
            let seconds = time.owed + ahead * simulation.session.pace();
            simulation.draw((seconds * simulation.stage.world.tick_rate()).clamp(0.0, 1.0));
        })
    }

    /// After it, and after what tweens and animations have moved.
    pub(super) fn end_frame(&self, seconds: f64) -> Outcome {
        self.with(|simulation| {
            if !simulation.is_running() {
                return;
            }
            let (stage, mut has_moved) = (&mut simulation.stage, false);
            for mut link in simulation.actors.iter().map(|link| link.borrow_mut()).filter(|link| link.object.is_some())
            {
                let before = link.drive.as_ref().map(|drive| drive.wanted);
                if before.is_some() {
                    link.follow_moves(stage).or_report(&link.node);
                }
                has_moved |= link.drive.as_ref().map(|drive| drive.wanted) != before;
            }
            stage.clock.end_frame();
            if has_moved {
                simulation.draw(simulation.stage.alpha);
            }
            simulation.cameras.iter().for_each(|camera| AboardCamera::follow(camera, &simulation.stage, seconds));
            let world = simulation.stage.root.clone().try_cast::<AboardWorld>().ok();
            if let Some((viewer, threshold)) = world.and_then(|world| world.bind().viewer()) {
                simulation.shift_origin(&viewer, threshold);
            }
        })?;
        self.dispatch()
    }
}
