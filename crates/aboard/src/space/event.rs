//! What happened in a tick.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::mirrored::mirrored_enum;
use crate::{CharacterId, CrateId, FrameId, JointId, Object, SeatId, SolidId, SpawnerId, VolumeId};

/// Something that happened in the last tick. See [`World::events`](crate::World::events).
///
/// `who` is a character, a crate, or the frame of a rigid body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// A character jumped, from the ground, a ladder or water.
    #[non_exhaustive]
    Jumped {
        /// Who jumped.
        character: CharacterId,
    },
    /// A fall ended on ground.
    #[non_exhaustive]
    Landed {
        /// Who landed.
        who: Object,
        /// What it landed on.
        solid: SolidId,
        /// Metres a second into that ground, relative to it.
        speed: f64,
    },
    /// Solids closed in and left no room. It is told once, when it begins, and nobody is ejected.
    #[non_exhaustive]
    Crushed {
        /// Who is caught.
        who: Object,
        /// The frame that presses on it.
        by: FrameId,
    },
    /// A frame stopped or turned back rather than crush a character, a crate or a body. It is told on each tick that it is held up.
    #[non_exhaustive]
    Blocked {
        /// The frame that gave way.
        frame: FrameId,
        /// Who is in its way.
        by: Object,
    },
    /// Another frame carries it now.
    #[non_exhaustive]
    ChangedFrame {
        /// Who changed frame.
        who: Object,
        /// The frame that it left.
        from: FrameId,
        /// The frame that it is in.
        to: FrameId,
    },
    /// A character took hold of a crate.
    #[non_exhaustive]
    Grabbed {
        /// The holder.
        character: CharacterId,
        /// The crate.
        held: CrateId,
    },
    /// A grip ended.
    #[non_exhaustive]
    Released {
        /// The former holder.
        character: CharacterId,
        /// The crate.
        held: CrateId,
        /// Why.
        reason: Release,
    },
    /// Something began to overlap a trigger.
    #[non_exhaustive]
    Entered {
        /// Who came in.
        who: Object,
        /// The trigger.
        volume: VolumeId,
    },
    /// Something no longer overlaps a trigger. One that passed right through enters and exits in one tick.
    #[non_exhaustive]
    Exited {
        /// Who left.
        who: Object,
        /// The trigger.
        volume: VolumeId,
    },
    /// A character sat down.
    #[non_exhaustive]
    Seated {
        /// Who sat down.
        character: CharacterId,
        /// The seat.
        seat: SeatId,
    },
    /// A character got up, or lost its seat.
    #[non_exhaustive]
    Unseated {
        /// Who got up.
        character: CharacterId,
        /// The seat.
        seat: SeatId,
    },
    /// A spawner made a chaser.
    #[non_exhaustive]
    Spawned {
        /// The new chaser.
        character: CharacterId,
        /// The spawner.
        spawner: SpawnerId,
    },
    /// A chaser struck. Damage is the game's business.
    #[non_exhaustive]
    Attacked {
        /// The chaser.
        character: CharacterId,
        /// Whom it struck.
        target: CharacterId,
    },
    /// A steered character has come within reach of its goal.
    #[non_exhaustive]
    Arrived {
        /// Who arrived.
        character: CharacterId,
    },
    /// A steered character has found that there is no way to its goal. It keeps looking for one.
    #[non_exhaustive]
    NoWay {
        /// Who has none.
        character: CharacterId,
    },
    /// A rigid body ran into something, or something into it. It is told once for a pair.
    #[non_exhaustive]
    Struck {
        /// The body; of two bodies the lighter, and of two that weigh the same the one with the lower id.
        body: FrameId,
        /// A solid, a crate or a character.
        other: Object,
        /// Metres a second at which they closed.
        speed: f64,
        /// Where they met, in the world.
        point: DVec3,
        /// The unit normal there, from `other` toward `body`, in the world.
        normal: DVec3,
        /// Newton seconds that `body` took along that normal, its bounce included.
        impulse: f64,
    },
    /// A joint has broken, and is gone.
    #[non_exhaustive]
    JointBroke {
        /// Its handle.
        joint: JointId,
        /// Its first frame.
        a: FrameId,
        /// Its second.
        b: FrameId,
        /// Newtons.
        force: f64,
    },
    /// A character has begun to carry something.
    #[non_exhaustive]
    PickedUp {
        /// Who carries.
        character: CharacterId,
        /// A crate, or a body's frame.
        load: Object,
    },
    /// It has ceased to.
    #[non_exhaustive]
    Dropped {
        /// Who carried.
        character: CharacterId,
        /// A crate, or a body's frame.
        load: Object,
        /// Why.
        reason: DropReason,
    },
}

/// Why a grip ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Release {
    /// The grab button was let go.
    LetGo,
    /// The crate left the ground.
    CrateFell,
    /// The holder left the ground.
    HolderFell,
    /// Their frames carried them apart.
    OutOfReach,
    /// The game removed, disabled or teleported one of them, or gave the holder another state.
    Interrupted,
    /// The holder came into water too deep to wade.
    HolderSwam,
}

mirrored_enum! {
    with_drop_reasons:
    /// Why a character ceased to carry its load.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum DropReason {
        /// It let go of the button, or the game had it set the load down.
        LetGo,
        /// It threw it.
        Thrown,
        /// Something held the load back, or came between the two.
        TornAway,
        /// It needs its hands to sit, climb, swim or push; or the game has removed, disabled, joined or teleported one of the two.
        Interrupted,
    }
}
