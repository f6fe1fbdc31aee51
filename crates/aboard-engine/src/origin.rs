//! Keeps an engine's origin near the viewer, so that single precision never shakes the picture.

use aboard::glam::DVec3;

/// Where the origin is to go, if `focus` has strayed more than `threshold` metres from it. It is in whole metres, so that the shift
/// itself is exact.
pub fn next_origin(origin: DVec3, focus: DVec3, threshold: f64) -> Option<DVec3> {
    (focus.is_finite() && focus.distance(origin) > threshold.max(1.0)).then(|| focus.round())
}
