//! Hides a jump in a position behind an offset that then decays.

use aboard::glam::DVec3;

/// Seconds in which an offset falls to about a third.
pub(super) const DECAY_SECONDS: f64 = 0.25;
/// Metres a second of decay: the least, so that it ends, and the most that the eye forgives in something slow.
const MIN_DECAY: f64 = 0.1;
const MAX_DECAY: f64 = 3.0;
/// Something fast may seem this much faster or slower meanwhile.
const SPEED_SHARE: f64 = 0.25;
/// Delay explains an offset of up to this many seconds of travel, plus a stride. The rest decays at full pace.
const EXPLAINED_SECONDS: f64 = 1.0;
const STRIDE: f64 = 1.0;

/// One tick of decay, for something that moves at `speed`.
///
/// Whoever `coasts` beside a fast ship is seen where they were a moment ago, far astern. Their offset is what keeps them
/// alongside, so it stays.
pub(super) fn decay(offset: DVec3, speed: f64, coasts: bool, dt: f64) -> DVec3 {
    let length = offset.length();
    let unexplained = (length - speed * EXPLAINED_SECONDS - STRIDE).max(0.0);
    let gentle = (length / DECAY_SECONDS + MIN_DECAY).min(MAX_DECAY + SPEED_SHARE * speed);
    offset.move_towards(DVec3::ZERO, (unexplained / DECAY_SECONDS + if coasts { 0.0 } else { gentle }) * dt)
}
