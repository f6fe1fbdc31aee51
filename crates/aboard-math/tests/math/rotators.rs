use aboard_math::{Rotator, rotation};

use super::*;

fn any_rotator() -> impl Strategy<Value = Rotator> {
    any_vector(1000.0).prop_map(|angles| Rotator::new(angles.x, angles.y, angles.z))
}

fn angles(rotator: Rotator) -> DVec3 {
    DVec3::new(rotator.yaw, rotator.pitch, rotator.roll)
}

#[test]
fn yaw_turns_left_pitch_looks_up_and_roll_lifts_the_right() {
    assert_same_vector(Rotator::from_yaw(90.0).forward(), DVec3::NEG_X);
    assert_same_vector(Rotator::from_pitch(90.0).forward(), DVec3::Y);
    assert_same_vector(Rotator::from_pitch(90.0).up(), DVec3::Z);
    assert_same_vector(Rotator::from_roll(90.0).right(), DVec3::Y);
}

#[test]
fn whole_turns_cost_no_precision() {
    assert_eq!(Rotator::new(720.0, -1440.0, 0.0).to_quat(), DQuat::IDENTITY);
    assert_eq!(Rotator::from_yaw(180.0).forward(), DVec3::Z);
    assert_eq!(Rotator::from_yaw(720e9 + 30.0).to_quat(), Rotator::from_yaw(30.0).to_quat());
}

#[test]
fn a_rotator_is_handed_on_as_set() {
    let set = Rotator::new(720.0, 90.0, 30.0);
    assert_eq!(Rotator::from_rotation(set), set);
    assert_eq!(set.to_quat().as_rotator(), None);
}

#[test]
fn a_pole_reads_as_yaw_alone() {
    assert_same_vector(angles(Rotator::new(30.0, 90.0, 10.0).to_quat().into()), DVec3::new(20.0, 90.0, 0.0));
    assert_same_vector(angles(Rotator::new(30.0, -90.0, 10.0).to_quat().into()), DVec3::new(40.0, -90.0, 0.0));
}

#[test]
fn a_zero_quaternion_has_no_angles() {
    assert!(!Rotator::from_rotation([0.0; 4]).is_finite());
}

#[test]
fn small_steps_pass_smoothly_through_both_poles() {
    let mut view = Rotator::from_yaw(30.0);
    let mut quat = view.to_quat();
    for tick in 1..=14_400 {
        quat = rotation::compose(quat, Rotator::from_pitch(0.05));
        view = Rotator::from_rotation(quat).nearest_to(view);
        let expected = DVec3::new(30.0, 0.05 * f64::from(tick), 0.0);
        assert!(angles(view).abs_diff_eq(expected, 1e-6), "{view:?} at tick {tick}");
    }
}

#[test]
fn nearest_shares_a_change_at_the_pole_between_yaw_and_roll() {
    let previous = Rotator::new(390.0, 89.0, 10.0);
    assert_eq!(Rotator::new(24.0, 90.0, 0.0).nearest_to(previous), Rotator::new(392.0, 90.0, 8.0));
    assert_eq!(Rotator::new(44.0, -90.0, 0.0).nearest_to(previous), Rotator::new(392.0, -90.0, 12.0));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_matrix_is_yaw_pitch_roll(rotator in any_rotator()) {
        let expected = DMat3::from_rotation_y(rotator.yaw.to_radians())
            * DMat3::from_rotation_x(rotator.pitch.to_radians())
            * DMat3::from_rotation_z(rotator.roll.to_radians());
        assert!(rotator.to_matrix().abs_diff_eq(expected, 1e-13));
        assert_same_rotation(Rotator::from_matrix(expected), rotator);
    }

    #[test]
    fn angles_come_back_in_range_whatever_the_sign_or_length(quat in any_quat()) {
        let rotator = Rotator::from_rotation(quat);
        assert_same_rotation(rotator, quat);
        assert!(angles(rotator).abs().cmple(DVec3::new(180.0, 90.0, 180.0)).all());
        assert!(angles(Rotator::from_rotation(quat * -3.0)).abs_diff_eq(angles(rotator), 1e-10));
    }

    #[test]
    fn a_round_trip_holds_at_any_distance_from_a_pole(rotator in any_rotator()) {
        for exponent in -16..=0 {
            let offset = 10f64.powi(exponent);
            for pitch in [90.0 - offset, 90.0 + offset, -90.0 - offset, -90.0 + offset] {
                let quat = Rotator { pitch, ..rotator }.to_quat();
                let view = Rotator::from_rotation(quat);
                assert_near(rotation::angle_between(view, quat), 0.0, 1e-7);
                assert_near(rotation::angle_between(view.nearest_to(rotator), quat), 0.0, 1e-7);
            }
        }
    }

    #[test]
    fn nearest_recovers_any_angles_from_a_close_guess(rotator in any_rotator(), error in any_vector(40.0)) {
        let guess = Rotator::new(rotator.yaw + error.x, rotator.pitch + error.y, rotator.roll + error.z);
        let found = Rotator::from_rotation(rotator.to_quat()).nearest_to(guess);
        assert!(angles(found).abs_diff_eq(angles(rotator), 1e-9), "{found:?}");
    }
}
