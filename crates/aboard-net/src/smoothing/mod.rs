//! Keeps what is drawn moving evenly while the simulation jumps.

mod correction;
mod decay;
mod handover;
mod late_moves;

pub(crate) use self::correction::CorrectionSmoother;
pub(crate) use self::handover::HandoverSmoother;
pub(crate) use self::late_moves::LateMoveSmoother;
