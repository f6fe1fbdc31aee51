//! Server authority: the host runs each client's input, late, against the frames as they were at its tick.

use std::collections::VecDeque;

use aboard::replica::{Correction, History};
use aboard::{CharacterId, World};

use crate::Fault;
use crate::check::Check;
use crate::command::{Command, RootMotionLimit};
use crate::fault::append;
use crate::protocol::{CHECK_TICKS, Down, Up};
use crate::settings::Ticks;
use crate::smoothing::LateMoveSmoother;
use crate::stream::Connection;

/// A character makes each tick's move once and never ahead of the host, so no input makes it faster for long. This
/// bounds how fast it makes up for a delay.
const MAX_MOVES_PER_TICK: u64 = 2;

pub(super) struct Driven {
    character: CharacterId,
    root_motion: RootMotionLimit,
    /// The last tick whose move it has made.
    moved_to: u64,
    waiting: VecDeque<(u64, Up)>,
    command: Command,
    prediction: Option<Check>,
    is_being_corrected: bool,
    smoother: LateMoveSmoother,
}

impl Driven {
    pub fn new(character: CharacterId, root_motion: RootMotionLimit) -> Self {
        Self {
            character,
            root_motion,
            moved_to: 0,
            waiting: VecDeque::new(),
            command: Command::default(),
            prediction: None,
            is_being_corrected: false,
            smoother: LateMoveSmoother::new(character),
        }
    }

    pub fn await_correction(&mut self) {
        self.is_being_corrected = true;
    }

    pub fn start_after(&mut self, tick: u64) {
        self.moved_to = tick;
    }

    /// Waits up to a second for input. Returns the tick up to which notes are due.
    pub fn begin_tick(world: &World, connection: &mut Connection, ticks: Ticks) -> u64 {
        let coming = world.tick() + 1;
        connection.advance(coming, coming.saturating_sub(ticks.second + 1));
        connection.time().ceil() as u64
    }

    pub fn hear(&mut self, tick: u64, note: Up) -> Result<(), Fault> {
        match &note {
            Up::Command(_) | Up::Check(_) | Up::Corrected => {}
            _ => return Err(Fault::malformed("a note is for owner authority")),
        }
        self.waiting.push_back((tick, note));
        Ok(())
    }
}

/// A driven character with what it needs of its player.
pub(super) struct Driver<'a> {
    pub driven: &'a mut Driven,
    pub connection: &'a Connection,
    pub notes: &'a mut Vec<u8>,
    pub ticks: Ticks,
}

impl Driver<'_> {
    fn make_move(&mut self, world: &mut World, tick: u64) {
        let (driven, is_heard) = (&mut *self.driven, tick <= self.connection.complete_tick());
        if self.connection.channel.silent_ticks() > self.ticks.second && !is_heard {
            driven.command = Command::default();
        } else if !is_heard {
            driven.command = driven.command.held();
        }
        while let Some((_, note)) = driven.waiting.pop_front_if(|(due, _)| *due <= tick) {
            match note {
                Up::Command(command) => driven.command = command,
                Up::Check(check) => driven.prediction = Some(*check),
                _ => (driven.is_being_corrected, driven.prediction) = (false, None),
            }
        }
        driven.command.give(world, driven.character, driven.root_motion);
        // It fails only if the game has removed the character.
        drop(world.step_character(driven.character));
        driven.moved_to = tick;
        driven.smoother.note_move(world);
        if tick.is_multiple_of(CHECK_TICKS)
            && !driven.is_being_corrected
            && driven
                .prediction
                .zip(Check::of(world, driven.character))
                .is_some_and(|(theirs, ours)| !ours.agrees_with(&theirs))
            && let Some(state) = Correction::of(world, driven.character)
        {
            append(self.notes, &Down::Correction { tick, state: state.into() });
            driven.is_being_corrected = true;
        }
    }
}

/// Makes every move that is due, the oldest tick first, so that frames are rewound once for each tick.
pub(super) fn run<'a>(world: &mut World, history: &mut History, drivers: impl Iterator<Item = Driver<'a>>) {
    let mut drivers: Vec<_> = drivers.map(|it| (it.driven.moved_to, it)).collect();
    let mut moves = Vec::new();
    for (place, (from, driver)) in drivers.iter_mut().enumerate() {
        let from = *from;
        driver.driven.smoother.begin(world);
        let due = (driver.connection.time().ceil() as u64).min(from + MAX_MOVES_PER_TICK);
        moves.extend((from + 1..=due).map(|tick| (tick, place)));
    }
    moves.sort_unstable();
    for same_tick in moves.chunk_by(|a, b| a.0 == b.0) {
        history.rewind(world, same_tick[0].0);
        same_tick.iter().for_each(|&(tick, place)| drivers[place].1.make_move(world, tick));
    }
    history.restore(world);
    for (from, Driver { driven, connection, .. }) in drivers {
        let lead = (driven.moved_to as f64 - connection.time()).clamp(0.0, 1.0);
        driven.smoother.hide(world, driven.moved_to > from, lead);
    }
}
