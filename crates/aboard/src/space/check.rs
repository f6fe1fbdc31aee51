//! The limits on input, and the checks that name a value outside them.

use aboard_math::Pose;
use glam::{DQuat, DVec3};

use crate::Error;

/// Metres along any axis. An `f64` still resolves a tenth of a micrometre there.
pub(crate) const MAX_COORDINATE: f64 = 1e9;
pub(crate) const MIN_SIZE: f64 = 1e-4;
pub(crate) const MAX_SIZE: f64 = 1e8;
/// Metres a second; also bounds accelerations and degrees a second.
pub(crate) const MAX_SPEED: f64 = 1e5;
pub(crate) const MAX_SECONDS: f64 = 1e9;
pub(crate) const MIN_MASS: f64 = 1e-3;
pub(crate) const MAX_MASS: f64 = 1e12;
pub(crate) const MAX_NAME_BYTES: usize = 256;
/// A scale's magnitude, alone or multiplied down the tree, lies between this and its reciprocal.
const MAX_SCALE: f64 = 1e6;
/// What simulation may have made of checked input: anything, short of overflowing when it is multiplied.
const MAX_STATE: f64 = 1e30;

pub(crate) fn range(name: &'static str, value: f64, low: f64, high: f64) -> Result<f64, Error> {
    if (low..=high).contains(&value) {
        return Ok(value);
    }
    Err(Error::invalid(name, format!("{value:?}"), format!("a number from {low} to {high}")))
}

pub(crate) fn size(name: &'static str, value: f64) -> Result<f64, Error> {
    range(name, value, MIN_SIZE, MAX_SIZE)
}

pub(crate) fn vector(name: &'static str, value: DVec3, limit: f64) -> Result<DVec3, Error> {
    if value.abs().cmple(DVec3::splat(limit)).all() {
        return Ok(value);
    }
    let expected = match value.is_finite() {
        false => "finite".into(),
        true if limit > MAX_MASS => format!("three numbers from -{limit:e} to {limit:e}"),
        true => format!("three numbers from -{limit} to {limit}"),
    };
    Err(Error::invalid(name, format!("{:?}", value.to_array()), expected))
}

pub(crate) fn position(name: &'static str, value: DVec3) -> Result<DVec3, Error> {
    vector(name, value, MAX_COORDINATE)
}

/// The unit vector along `value`.
pub(crate) fn direction(name: &'static str, value: DVec3) -> Result<DVec3, Error> {
    value.try_normalize().ok_or_else(|| Error::invalid(name, value, "finite and not zero"))
}

/// The unit quaternion along `value`. One that is already unit keeps its bits, so setting it again changes nothing.
pub(crate) fn rotation(name: &'static str, value: DQuat) -> Result<DQuat, Error> {
    let length = value.length();
    if !length.is_finite() || length < 1e-6 {
        return Err(Error::invalid(name, value, "a finite rotation, not a zero quaternion"));
    }
    Ok(if (length - 1.0).abs() < 1e-14 { value } else { value / length })
}

pub(crate) fn pose(value: Pose) -> Result<Pose, Error> {
    Ok(Pose { position: position("position", value.position)?, rotation: rotation("rotation", value.rotation)? })
}

pub(crate) fn scale(value: DVec3) -> Result<DVec3, Error> {
    if value.abs().to_array().iter().all(|axis| (1.0 / MAX_SCALE..=MAX_SCALE).contains(axis)) {
        return Ok(value);
    }
    let expected = format!("from {} to {MAX_SCALE} on each axis, of either sign", 1.0 / MAX_SCALE);
    Err(Error::invalid("scale", value, expected))
}

pub(crate) fn count(name: &'static str, count: usize, low: usize, high: usize) -> Result<(), Error> {
    if (low..=high).contains(&count) {
        return Ok(());
    }
    Err(Error::invalid(name, format!("{count} long"), format!("from {low} to {high} long")))
}

pub(crate) fn indices(triangles: &[[u32; 3]], vertices: usize) -> Result<(), Error> {
    let stray = triangles.as_flattened().iter().find(|&&index| index as usize >= vertices);
    stray.map_or(Ok(()), |index| {
        Err(Error::invalid("index", index, format!("less than {vertices}, the count of vertices")))
    })
}

pub(crate) fn text(name: &'static str, text: &str) -> Result<(), Error> {
    count(name, text.len(), 1, MAX_NAME_BYTES)
}

/// For what a snapshot brings: vectors that simulation wrote.
pub(crate) fn stored(name: &'static str, values: &[DVec3]) -> Result<(), Error> {
    values.iter().try_for_each(|&value| vector(name, value, MAX_STATE).map(drop))
}

pub(crate) fn stored_poses(name: &'static str, poses: &[Pose]) -> Result<(), Error> {
    poses.iter().try_for_each(|pose| {
        stored(name, &[pose.position])?;
        range(name, pose.rotation.length(), 0.999, 1.001).map(drop)
    })
}

pub(crate) fn stored_units(name: &'static str, values: &[DVec3]) -> Result<(), Error> {
    values.iter().try_for_each(|value| range(name, value.length(), 0.999, 1.001).map(drop))
}
