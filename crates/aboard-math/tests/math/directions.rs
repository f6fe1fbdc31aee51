use aboard_math::{Rotator, rotation};

use super::*;

#[test]
fn looking_needs_two_distinct_directions() {
    for bad in [DVec3::ZERO, DVec3::NAN, DVec3::INFINITY, DVec3::Y * 2.0, DVec3::NEG_Y] {
        assert_eq!(rotation::look_along(bad, DVec3::Y), None);
        assert_eq!(rotation::look_along(DVec3::Y, bad), None);
    }
}

#[test]
fn only_rigid_matrices_are_rotations() {
    let rotator = Rotator::new(10.0, 20.0, 30.0);
    let matrix = rotator.to_matrix();
    assert_same_rotation(rotation::from_matrix(matrix).unwrap(), rotator);
    assert!(rotation::from_matrix(matrix.as_mat3().as_dmat3()).is_some());
    let shear = DMat3::from_cols(DVec3::X, DVec3::new(0.6, 0.8, 0.0), DVec3::Z);
    for bad in [matrix * 1.001, -matrix, shear, DMat3::ZERO, DMat3::NAN] {
        assert_eq!(rotation::from_matrix(bad), None);
    }
}

#[test]
fn undefined_angles_are_zero_but_bad_numbers_show() {
    let axis = DVec3::new(0.1, 0.2, 0.3);
    assert_eq!(rotation::signed_angle(axis * 7.0, DVec3::X, axis), 0.0);
    assert_eq!(rotation::signed_angle(DVec3::X, DVec3::Y, DVec3::ZERO), 0.0);
    assert_eq!(rotation::signed_angle(DVec3::X, DVec3::NEG_X, DVec3::NEG_Y), 180.0);
    assert!(rotation::signed_angle(DVec3::NAN, DVec3::X, axis).is_nan());

    let upside_down = Rotator::new(40.0, 180.0, 0.0).to_quat();
    assert_eq!(rotation::swing_twist(upside_down, DVec3::Y), (upside_down, DQuat::IDENTITY));
    assert_eq!(rotation::twist_angle(upside_down, DVec3::ZERO), 0.0);
    assert!(rotation::twist_angle(DQuat::NAN, DVec3::Y).is_nan());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn between_is_precise_from_equal_to_opposite(from in any_direction(), other in any_direction()) {
        let axis = from.cross(other).normalize();
        assert_eq!(rotation::between(from, from), DQuat::IDENTITY);
        assert_same_vector(rotation::between(from, -from) * from, -from);
        for offset in (-16..=2).map(|exponent| 10f64.powi(exponent)) {
            for degrees in [offset, 180.0 - offset] {
                let to = reference_turn(axis, degrees) * from;
                let arc = rotation::between(from, to);
                assert_same_vector(arc * from, to);
                assert_near(rotation::to_turn(arc).length(), degrees, 1e-11);
            }
        }
    }

    #[test]
    fn looking_ignores_lengths_and_the_lean_of_up(quat in any_quat(), lean in -5.0..5.0) {
        let found = rotation::look_along(quat * DVec3::NEG_Z * 7.0, quat * DVec3::new(0.0, 0.3, lean));
        assert_same_rotation(found.unwrap(), quat);
    }

    #[test]
    fn looking_almost_along_up_keeps_the_direction(quat in any_quat()) {
        let forward = quat * DVec3::new(1e-10, 1.0, 0.0);
        assert_same_vector(rotation::look_along(forward, quat * DVec3::Y).unwrap() * DVec3::NEG_Z, forward);
    }

    #[test]
    fn signed_angle_is_measured_across_the_axis(axis in any_direction(), degrees in -179.9..179.9, lean in -5.0..5.0) {
        let across = axis.any_orthonormal_vector();
        let to = reference_turn(axis, degrees) * across * 3.0 + axis;
        assert_near(rotation::signed_angle(across + axis * lean, to, axis * 2.0), degrees, 1e-11);
    }

    #[test]
    fn swing_and_twist_come_apart(axis in any_direction(), swung in 0.0..179.0, twisted in -179.9..179.9) {
        let (swing, twist) = (reference_turn(axis.any_orthonormal_vector(), swung), reference_turn(axis, twisted));
        for quat in [swing * twist, -(swing * twist)] {
            let parts = rotation::swing_twist(quat, axis * 2.0);
            assert_same_rotation(parts.0, swing);
            assert_same_rotation(parts.1, twist);
            assert_near(rotation::twist_angle(quat, axis), twisted, 1e-10);
        }
    }
}
