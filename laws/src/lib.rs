//! Random scenes that try the laws of `docs/architecture.md`. Each scene is a level, so one that fails can be played.

mod any_frame;
mod closed_room;
mod conservation;
mod crowds;
mod gear;
mod hanging;
mod moves;
mod play;
mod rough;
mod scene;
mod shortcuts;
mod things;
mod watch;

use std::path::Path;

pub use self::play::Tally;
use self::scene::Dice;

/// A scene in which a law does not hold.
#[derive(Debug)]
pub struct Failure {
    /// What went wrong, and when.
    pub why: String,
    /// The text of the level.
    pub level: String,
}

/// Whether a law has held.
pub type Verdict = Result<(), Failure>;

/// One way of trying a law.
#[derive(Clone, Copy)]
pub struct Trial {
    /// The law's number or `walk`, and what is tried.
    pub name: &'static str,
    run: fn(&mut Dice, &mut Tally) -> Verdict,
}

impl Trial {
    /// Plays the scene of a seed.
    ///
    /// # Errors
    /// If the law does not hold there.
    pub fn run(&self, seed: u64, tally: &mut Tally) -> Verdict {
        (self.run)(&mut Dice::new(seed), tally)
    }
}

/// All of them.
pub const TRIALS: [Trial; 26] = [
    Trial { name: "1-cabin", run: any_frame::cabin },
    Trial { name: "1-open-deck", run: any_frame::open_deck },
    Trial { name: "1-mates", run: crowds::drop_on_a_mate },
    Trial { name: "1-moves", run: moves::any_frame },
    Trial { name: "1-gear", run: gear::any_frame },
    Trial { name: "2-gear-energy", run: gear::energy },
    Trial { name: "2-gear-momentum", run: gear::momentum },
    Trial { name: "2-energy", run: conservation::energy },
    Trial { name: "2-momentum", run: conservation::momentum },
    Trial { name: "2-crew", run: conservation::crew },
    Trial { name: "3-closed-room", run: closed_room::run },
    Trial { name: "3-machinery", run: crowds::machinery },
    Trial { name: "3-moves", run: moves::closed_room },
    Trial { name: "3-gear", run: gear::closed_room },
    Trial { name: "4-hanging", run: hanging::run },
    Trial { name: "5-caches", run: shortcuts::caches },
    Trial { name: "5-moves", run: moves::caches },
    Trial { name: "5-sleep", run: shortcuts::sleep },
    Trial { name: "5-gear-caches", run: gear::caches },
    Trial { name: "5-gear-sleep", run: gear::sleep },
    Trial { name: "6-far-edits", run: shortcuts::far_edits },
    Trial { name: "walk-ridges", run: rough::ridges },
    Trial { name: "walk-creases", run: rough::creases },
    Trial { name: "walk-rubble", run: rough::rubble },
    Trial { name: "walk-door", run: crowds::door },
    Trial { name: "walk-head-on", run: crowds::head_on },
];

/// Has characters of many sizes walk and jump about a glTF file, as in the trial `walk-rubble`.
///
/// # Errors
/// If one passes through it, hangs, is stuck or jitters; or if the file cannot be read.
pub fn roam(model: &Path, seed: u64, tally: &mut Tally) -> Verdict {
    rough::roam(model, &mut Dice::new(seed), tally)
}
