//! The tolerances of collision and movement, each with what goes wrong if it is changed.
//!
//! Lengths are metres, and most follow from [`SLOP`]. Rates are by the second, so none depends on the tick rate.

// Rounding. These stand for zero.

/// A speed, a length, a time or a cosine that is only the rounding of `f64` arithmetic on values of up to a kilometre.
pub(crate) const EPSILON: f64 = 1e-9;
/// A length or a speed that is too small to have a direction. Two contact points this near are one.
pub(crate) const NEGLIGIBLE: f64 = SLOP / 10.0;
/// Cores of two shapes that are nearer than this cross, and the line between them is no normal.
pub(crate) const CROSSING: f64 = EPSILON;
/// A gap to the ground that is left alone. If it were closed, standing still would change bits, and nobody would rest.
pub(crate) const SETTLED: f64 = 10.0 * EPSILON;
/// By how much the far end of a capsule may be nearer to a wall than its start, for the start to count as nearest. It is the lean of
/// single-precision vertices; with less, such a wall is touched now low and now high.
pub(crate) const SIDE_ON: f64 = SLOP / 100.0;
/// By how much a velocity may break a contact plane. It is below [`EPSILON`], so that callers see the plane as met.
pub(crate) const PLANE_TOLERANCE: f64 = EPSILON / 10.0;
/// The share of a push that counts as all of it.
pub(crate) const WHOLE_SHARE: f64 = 1.0 - NEGLIGIBLE;

// Contact.

/// Overlap that a sweep ignores. A flush seam is never nearer than the surface around it, so with this to spare it is never
/// hit. With less, seams between single-precision triangles catch; with more, shapes visibly sink.
pub(crate) const SLOP: f64 = 1e-5;
/// The gap or overlap within which two shapes touch: ground is stood on, a step is low enough, a block may be placed. It must
/// exceed what sweeps leave, which is a few times [`SLOP`].
pub(crate) const TOUCH: f64 = 10.0 * SLOP;
/// The overlap that counts as being in a trigger. At zero, whoever rests against one would flicker in and out.
pub(crate) const TRIGGER_DEPTH: f64 = SLOP / 2.0;
/// A ray is cast as a ball of this radius. Below [`SLOP`] it would slip through the seam between two triangles.
pub(crate) const RAY_RADIUS: f64 = TOUCH;
/// The radius of the corners of moving boxes, which gives touching shapes a normal. It must be well above [`TOUCH`].
pub(crate) const ROUNDING: f64 = 100.0 * SLOP;
/// The radius of the point with which lines of sight are tested, for the same reason as [`RAY_RADIUS`].
pub(crate) const PIN: f64 = ROUNDING;
/// Added to bounds, so that what only touches them is found.
pub(crate) const BOUNDS_MARGIN: f64 = ROUNDING;
/// The depth in a one-way solid past which a mover is passing through it. Below [`TOUCH`], who stands on one would fall.
pub(crate) const ONE_WAY_DEPTH: f64 = ROUNDING;
/// The distance after which a slide forgets the planes that it has met. Kept longer, they block it beyond a corner.
pub(crate) const PLANE_LIFETIME: f64 = ROUNDING;
/// The depth at which a solid that crushes a mover has begun to pass through it, and is no longer a wall of its room.
pub(crate) const CRUSH_DEPTH: f64 = 10.0 * ROUNDING;
/// The height above the ground within which a rider that is put down stands at once. It covers positions typed to a
/// centimetre.
pub(crate) const PLACING_GAP: f64 = 0.02;
/// How many times as far or as fast as it presses a wedge may send a mover. More would shoot it out; past this it is a crush.
pub(crate) const LEVERAGE: f64 = 4.0;

// Directions.

/// The cosine, about 2.5 degrees, within which two normals are of one surface, and a turn to a new up is over.
pub(crate) const PARALLEL_COS: f64 = 0.999;
/// The squared sine below which two planes have no crease. Dividing by less gives a direction that is all rounding.
pub(crate) const PARALLEL_SINE_SQUARED: f64 = 1e-10;
/// The squared distance within which a unit vector is along an axis, even if it comes from single-precision vertices.
pub(crate) const SAME_AXIS_SQUARED: f64 = 1e-10;
/// The squared distance within which a contact's normal is its face's. With more, a stride would go on past an edge.
pub(crate) const SAME_FACE_SQUARED: f64 = 1e-14;
/// The squared distance within which two ups are the same. With less, rounding would wake a rider.
pub(crate) const SAME_UP_SQUARED: f64 = 1e-20;
/// Degrees within which two rotations are the same. It is above the rounding of a trip into a parent's axes and back.
pub(crate) const SAME_ANGLE: f64 = 1e-11;
/// Taken off the cosine of a slope limit, so that a slope of single-precision vertices at just that limit is walkable.
pub(crate) const SLOPE_ROUNDING: f64 = 1e-5;
/// The upward part of a normal, about 2 degrees, below which it is a wall's. With less, a fall along a wall would be a slide.
pub(crate) const SHEER: f64 = 0.04;
/// The cosine of the tilt, about 5 degrees, past which a box that rights itself drops its load rather than swing it through
/// the floor.
pub(crate) const TOPPLED_COS: f64 = 0.996;

// Rates.

/// Degrees a second past which a loose frame is tipping over. It is above the roll of a ship's deck, which such a frame follows.
pub(crate) const TIPPING_RATE: f64 = 30.0;

/// Degrees a second past which a light body that turns over cannot be stood on.
pub(crate) const TUMBLING_RATE: f64 = 360.0;
/// Metres a second upward from which root motion or an effect leaves the ground. Less is the noise of a walk cycle.
pub(crate) const LIFT_SPEED: f64 = 0.06;
/// Metres a second squared below which gravity has no direction to stand by.
pub(crate) const WEIGHTLESS: f64 = 1e-3;

// Searches.

/// Gathered beyond what a cast asks for, so that the next small one needs nothing new. More makes every cast sift more.
pub(crate) const GATHER_MARGIN: f64 = 0.03;
/// Gathered below a walk that starts on an edge besides, since it may go down round that.
pub(crate) const EDGE_MARGIN: f64 = 3.0 * GATHER_MARGIN;
/// How far a straight sweep may stray from the true curve against a turning frame. It must stay below [`ROUNDING`].
pub(crate) const CHORD_ERROR: f64 = ROUNDING / 2.0;
/// How far the ends of a shape may swing against another frame in one substep. With more they pass through thin walls.
pub(crate) const SWING_ERROR: f64 = 0.05;
/// The distance around a change in which things wake. It exceeds every gap across which one thing rests on another.
pub(crate) const WAKE_MARGIN: f64 = 0.05;
/// The distance beyond an interior at which it lets go, so that nobody flickers in a doorway.
pub(crate) const EXIT_MARGIN: f64 = 0.25;

/// Those of rigid bodies, whose contacts are soft.
#[cfg(feature = "bodies")]
pub(crate) mod bodies {
    /// Substeps a second. With half as many, a stack of ten sags four times as far.
    pub(crate) const SUBSTEP_RATE: f64 = 480.0;
    /// Metres within which two pieces get a contact manifold, on top of what they are expected to move by. It is also how
    /// far a body may leave its expected course before its contacts are found again: less means more searches, and more
    /// means more manifolds that bear nothing.
    pub(crate) const MARGIN: f64 = 0.02;
    /// Metres within which two pieces count as touching.
    pub(crate) const TOUCHING: f64 = 0.002;
    /// Metres that a body may sink into what it rests on.
    pub(crate) const SUNK: f64 = 0.005;
    /// Metres a second from which a new contact is an impact. It is well above what gravity adds in a substep.
    pub(crate) const IMPACT_SPEED: f64 = 0.25;
    /// The cosine of the steepest surface that counts as holding something up.
    pub(crate) const UPWARD: f64 = 0.5;

    /// How many substeps a tick of `dt` seconds has.
    pub(crate) fn substeps(dt: f64) -> u32 {
        (SUBSTEP_RATE * dt).round().clamp(1.0, 64.0) as u32
    }
}
