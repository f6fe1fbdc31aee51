//! Random scenes that try the laws of `docs/architecture.md`. Each scene is a level, so one that fails can be played.

mod any_frame;
mod closed_room;
mod conservation;
mod hanging;
mod play;
mod scene;
mod shortcuts;
mod things;

use self::play::Tally;
use self::scene::Dice;

/// A scene in which a law does not hold.
#[derive(Debug)]
pub struct Failure {
    /// What went wrong, and when.
    pub why: String,
    /// The text of the level.
    pub level: String,
}

type Verdict = Result<(), Failure>;

/// One way of trying a law.
#[derive(Clone, Copy)]
pub struct Trial {
    /// The law's number, and what is tried.
    pub name: &'static str,
    run: fn(&mut Dice, &mut Tally) -> Verdict,
}

impl Trial {
    /// Plays the scene of a seed, and returns its bodies, crates and characters times the ticks played.
    ///
    /// # Errors
    /// If the law does not hold there.
    pub fn run(&self, seed: u64) -> Result<u64, Failure> {
        let mut tally = Tally::default();
        (self.run)(&mut Dice::new(seed), &mut tally).map(|()| tally.thing_ticks)
    }
}

/// All of them.
pub const TRIALS: [Trial; 10] = [
    Trial { name: "1-cabin", run: any_frame::cabin },
    Trial { name: "1-open-deck", run: any_frame::open_deck },
    Trial { name: "2-energy", run: conservation::energy },
    Trial { name: "2-momentum", run: conservation::momentum },
    Trial { name: "2-crew", run: conservation::crew },
    Trial { name: "3-closed-room", run: closed_room::run },
    Trial { name: "4-hanging", run: hanging::run },
    Trial { name: "5-caches", run: shortcuts::caches },
    Trial { name: "5-sleep", run: shortcuts::sleep },
    Trial { name: "6-far-edits", run: shortcuts::far_edits },
];
