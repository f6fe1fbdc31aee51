//! The tolerances that several parts of the bodies' tick share.

/// Substeps a second. With half as many, a stack of ten sags four times as far.
pub(super) const SUBSTEP_RATE: f64 = 480.0;
/// Metres within which two pieces get a contact manifold, on top of what they are expected to move by. It is also how
/// far a body may leave its expected course before its contacts are found again: less means more searches, and more
/// means more manifolds that bear nothing.
pub(super) const MARGIN: f64 = 0.02;
/// Metres within which two pieces count as touching.
pub(super) const TOUCHING: f64 = 0.002;
/// Metres that a body may sink into what it rests on.
pub(super) const SUNK: f64 = 0.005;
/// Metres a second from which a new contact is an impact. It is well above what gravity adds in a substep.
pub(super) const IMPACT_SPEED: f64 = 0.25;
/// The cosine of the steepest surface that counts as holding something up.
pub(super) const UPWARD: f64 = 0.5;

/// How many substeps a tick of `dt` seconds has.
pub(super) fn substeps(dt: f64) -> u32 {
    (SUBSTEP_RATE * dt).round().clamp(1.0, 64.0) as u32
}
