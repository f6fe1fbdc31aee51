//! A level's timed input and edits.

use aboard::voxel::Block;
use aboard::{CharacterId, Error, FrameId, Input, Object, SolidId, World};
use glam::IVec3;

/// Cues in the order of their ticks. It keeps no place of its own, so it plays on rightly after a load or a rollback.
#[derive(Clone, Debug, Default)]
pub struct Script {
    cues: Vec<(u64, Cue)>,
}

/// One thing that a script does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cue {
    /// Sets a character's input.
    #[non_exhaustive]
    Input {
        /// Whose.
        who: CharacterId,
        /// The whole of it, with all that earlier entries left held.
        input: Input,
    },
    /// Changes one block.
    #[non_exhaustive]
    Edit {
        /// The voxel grid.
        grid: SolidId,
        /// The cell.
        cell: IVec3,
        /// What it becomes.
        block: Block,
    },
    /// Drives a frame's scripted motion.
    #[non_exhaustive]
    Playhead {
        /// The frame.
        frame: FrameId,
        /// What is done to its playhead.
        playback: Playback,
    },
}

/// A change to a playhead: the method of the same name on [`aboard::FrameMut`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Playback {
    /// Plays on.
    Play,
    /// Holds it where it is.
    Pause,
    /// Plays the other way.
    Reverse,
    /// Teleports to these seconds into the motion.
    Seek(f64),
    /// Plays to these seconds into the motion, and pauses.
    PlayTo(f64),
    /// Sets the seconds of motion in a second of play.
    SetPlaySpeed(f64),
}

/// A cue that the world refused, such as a block inside a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refusal {
    /// The cue.
    pub cue: Cue,
    /// Why.
    pub error: Error,
}

impl Script {
    /// Cues of one tick keep their order.
    pub(crate) fn new(mut cues: Vec<(u64, Cue)>) -> Self {
        cues.sort_by_key(|&(tick, _)| tick);
        Self { cues }
    }

    /// The cues to apply when [`World::tick`] is `tick`, before the next step.
    pub fn at(&self, tick: u64) -> impl Iterator<Item = Cue> {
        let from_first = &self.cues[self.cues.partition_point(|cue| cue.0 < tick)..];
        from_first.iter().take_while(move |cue| cue.0 == tick).map(|cue| cue.1)
    }

    /// Applies the cues of the world's present tick, and returns those that it refused. Call it before each step.
    pub fn play(&self, world: &mut World) -> Vec<Refusal> {
        self.at(world.tick()).filter_map(|cue| cue.play(world)).collect()
    }
}

impl Cue {
    /// The character, grid or frame that it acts on.
    pub fn object(self) -> Object {
        match self {
            Self::Input { who, .. } => who.into(),
            Self::Edit { grid, .. } => grid.into(),
            Self::Playhead { frame, .. } => frame.into(),
        }
    }

    /// Does it, unless the world refuses: with [`Error::Occupied`] for a solid block inside someone, or
    /// [`Error::Stale`] if the game has removed its object.
    pub fn play(self, world: &mut World) -> Option<Refusal> {
        Some(Refusal { cue: self, error: self.apply(world).err()? })
    }

    pub(crate) fn apply(self, world: &mut World) -> Result<(), Error> {
        match self {
            Self::Input { who, input } => world.set_input(who, input),
            Self::Edit { grid, cell, block } => world.set_block(grid, cell, block).map(drop),
            Self::Playhead { frame, playback } => {
                let mut frame = world.frame_mut(frame)?;
                match playback {
                    Playback::Play => frame.play(),
                    Playback::Pause => frame.pause(),
                    Playback::Reverse => frame.reverse(),
                    Playback::Seek(time) => frame.seek(time),
                    Playback::PlayTo(time) => frame.play_to(time),
                    Playback::SetPlaySpeed(speed) => frame.set_play_speed(speed),
                }
            }
        }
    }
}
