//! Rotations against closed-form answers and against plain matrices built with the standard library's trigonometry.

mod blends;
mod directions;
mod engines;
mod poses;
mod rotators;

use aboard_math::glam::{DMat3, DQuat, DVec3};
use aboard_math::{IntoRotation, Pose};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn any_vector(reach: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-reach..reach).prop_map(DVec3::from_array)
}

fn any_direction() -> impl Strategy<Value = DVec3> {
    any_vector(1.0).prop_filter_map("no direction", DVec3::try_normalize)
}

fn any_quat() -> impl Strategy<Value = DQuat> {
    (any_direction(), -360.0..360.0).prop_map(|(axis, degrees)| reference_turn(axis, degrees))
}

fn any_pose() -> impl Strategy<Value = Pose> {
    (any_vector(100.0), any_quat()).prop_map(|(position, rotation)| Pose { position, rotation })
}

fn reference_turn(axis: DVec3, degrees: f64) -> DQuat {
    DQuat::from_axis_angle(axis, degrees.to_radians())
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_same_vector(found: DVec3, expected: DVec3) {
    assert!(found.abs_diff_eq(expected, 1e-12), "{found} is not {expected}");
}

#[track_caller]
fn assert_same_rotation(found: impl IntoRotation, expected: impl IntoRotation) {
    let (found, expected) = (found.into_rotation(), expected.into_rotation());
    assert_near(found.length(), 1.0, 1e-14);
    assert!(DMat3::from_quat(found).abs_diff_eq(DMat3::from_quat(expected), 1e-12), "{found} is not {expected}");
}
