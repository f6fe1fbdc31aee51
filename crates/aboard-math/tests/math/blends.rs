use aboard_math::{Rotator, rotation};

use super::*;

#[test]
fn ten_million_small_turns_leave_a_unit_quaternion() {
    let axis = DVec3::new(2.0, 3.0, 6.0) / 7.0;
    let step = rotation::about(axis, 0.013);
    let turned = (0..10_000_000).fold(DQuat::IDENTITY, |quat, _| rotation::compose(quat, step));
    assert_near(turned.length(), 1.0, 1e-14);
    assert_near(rotation::angle_between(turned, reference_turn(axis, 130_000.0)), 0.0, 1e-6);
}

#[test]
fn a_half_turn_goes_the_same_way_for_either_sign() {
    let half = DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    for to in [half, -half] {
        assert_eq!(rotation::to_turn(to), DVec3::Y * 180.0);
        assert_eq!(rotation::twist_angle(to, DVec3::NEG_Y), 180.0);
        for from in [DQuat::IDENTITY, -DQuat::IDENTITY] {
            assert_same_rotation(rotation::slerp(from, to, 0.5), Rotator::from_yaw(90.0));
            assert_same_rotation(rotation::nlerp(from, to, 0.5), Rotator::from_yaw(90.0));
            assert_same_rotation(rotation::turn_toward(from, to, 90.0), Rotator::from_yaw(90.0));
        }
    }
}

#[test]
fn both_signs_have_the_same_canonical_bits() {
    let bits = |quat: DQuat| rotation::canonical(quat).to_array().map(f64::to_bits);
    for quat in [DQuat::IDENTITY, DQuat::from_xyzw(0.0, -0.6, 0.8, 0.0), DQuat::from_xyzw(0.6, 0.0, 0.0, -0.8)] {
        assert_eq!(bits(quat), bits(-quat));
        assert!(rotation::same(rotation::canonical(quat), quat));
    }
}

#[test]
fn no_turn_is_exact() {
    assert_eq!(rotation::from_turn(DVec3::ZERO), DQuat::IDENTITY);
    assert_eq!(rotation::to_turn(-DQuat::IDENTITY), DVec3::ZERO);
}

#[test]
fn turning_toward_crosses_the_seam_and_arrives_exactly() {
    let (start, target) = (Rotator::from_yaw(170.0).to_quat(), Rotator::from_yaw(-165.0).to_quat());
    let mut quat = start;
    for yaw in [180.0, 190.0] {
        quat = rotation::turn_toward(quat, target, 10.0);
        assert_same_rotation(quat, Rotator::from_yaw(yaw));
    }
    assert_eq!(rotation::turn_toward(quat, target, 10.0), target);
    for limit in [0.0, -5.0, f64::NAN] {
        assert_eq!(rotation::turn_toward(start, target, limit), start);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn turns_keep_their_relative_precision(axis in any_direction(), exponent in -30.0..2.25f64) {
        let degrees = 10f64.powf(exponent);
        let quat = rotation::from_turn(axis * degrees);
        assert_same_rotation(quat, reference_turn(axis, degrees));
        assert_same_vector(rotation::to_turn(-quat) / degrees, axis);
        assert_near(rotation::angle_between(DQuat::IDENTITY, quat) / degrees, 1.0, 1e-12);
    }

    #[test]
    fn blends_follow_the_short_arc(from in any_quat(), axis in any_direction(), degrees in 0.0..179.9, t in -0.5..1.5) {
        let along = |t: f64| from * reference_turn(axis, degrees * t);
        let (sin, cos) = f64::to_radians(0.5 * degrees).sin_cos();
        let chord_t = 2.0 * f64::atan2(t * sin, 1.0 - t + t * cos).to_degrees() / degrees;
        for to in [along(1.0), -along(1.0)] {
            assert!(rotation::slerp(from, to, t).abs_diff_eq(along(t), 1e-12));
            assert!(rotation::nlerp(from, to, t).abs_diff_eq(along(chord_t), 1e-12));
            assert_eq!(rotation::slerp(from, to, 0.0), from);
            assert_eq!(rotation::slerp(from, to, 1.0), along(1.0));
            assert_near(rotation::angle_between(from, to), degrees, 1e-12);
        }
        assert_eq!(rotation::slerp(from, -from, t), from);
    }
}
