use aboard_math::Rotator;
use aboard_math::glam::{DAffine3, Mat3, Quat, Vec3, Vec3A};

use super::*;

fn matrix(pose: Pose) -> DAffine3 {
    DAffine3::from_rotation_translation(pose.rotation, pose.position)
}

#[test]
fn every_form_of_argument_gives_the_same_pose() {
    let expected = Pose { position: DVec3::new(1.0, 2.0, 3.0), rotation: DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0) };
    let half_turn = Vec3::new(-1.0, 1.0, -1.0);
    let poses = [
        Pose::new([1.0, 2.0, 3.0], [0.0, 1.0, 0.0, 0.0]),
        Pose::new([1.0f32, 2.0, 3.0], [0.0f32, -1.0, 0.0, 0.0]),
        Pose::new(Vec3::new(1.0, 2.0, 3.0), Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)),
        Pose::new(Vec3A::new(1.0, 2.0, 3.0), Rotator::from_yaw(180.0)),
        Pose::new(expected.position, Mat3::from_diagonal(half_turn)),
        Pose::new(expected.position, DMat3::from_diagonal(half_turn.as_dvec3())),
    ];
    assert_eq!(poses, [expected; 6]);
    assert_ne!(expected, Pose { rotation: DQuat::IDENTITY, ..expected });
    assert_ne!(expected, Pose { position: DVec3::ZERO, ..expected });
    assert_eq!(Pose::default(), Pose::IDENTITY);
}

#[test]
fn bad_numbers_are_seen() {
    assert!(Pose::IDENTITY.is_finite());
    assert!(!Pose::new(DVec3::INFINITY, DQuat::IDENTITY).is_finite());
    assert!(!Pose::new(DVec3::ZERO, Rotator::from_roll(f64::INFINITY)).is_finite());
}

#[test]
fn a_relative_pose_is_precise_far_from_the_origin() {
    let ship = Pose::new([1e12, 0.0, -1e12], Rotator::from_yaw(30.0));
    let rider = Pose { position: ship.position + DVec3::X * 2.0, ..ship }.relative_to(ship);
    assert_same_vector(rider.position, DVec3::new(3f64.sqrt(), 0.0, 1.0));
    assert_eq!(rider.rotation, DQuat::IDENTITY);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn poses_act_like_matrices(a in any_pose(), b in any_pose(), point in any_vector(100.0)) {
        let inverse = matrix(a).inverse();
        assert!(matrix(a * b).abs_diff_eq(matrix(a) * matrix(b), 1e-12));
        assert!(matrix(a.inverse()).abs_diff_eq(inverse, 1e-12));
        assert!(matrix(b.relative_to(a)).abs_diff_eq(inverse * matrix(b), 1e-12));
        assert_same_vector(a.point(point), matrix(a).transform_point3(point));
        assert_same_vector(a.vector(point), matrix(a).transform_vector3(point));
        assert_same_vector(a.inverse_point(point), inverse.transform_point3(point));
        assert_same_vector(a.inverse_vector(point), inverse.transform_vector3(point));
    }

    #[test]
    fn the_identity_changes_no_bit(pose in any_pose()) {
        assert_eq!([Pose::IDENTITY * pose, pose * Pose::IDENTITY, pose.relative_to(Pose::IDENTITY)], [pose; 3]);
    }

    #[test]
    fn blending_is_exact_at_rest_and_at_the_ends(a in any_pose(), b in any_pose(), t in 0.0..1.0) {
        assert_eq!([a.blend(a, t), a.blend(b, 0.0), b.blend(a, 1.0)], [a; 3]);
        assert_same_vector(a.blend(b, t).position, a.position.lerp(b.position, t));
        assert_same_rotation(a.blend(b, t).rotation, b.blend(a, 1.0 - t).rotation);
    }

    #[test]
    fn saving_loses_nothing(pose in any_pose()) {
        let saved = (pose, Rotator::from_rotation(pose.rotation));
        assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&saved).unwrap()), Ok(saved));
    }
}
