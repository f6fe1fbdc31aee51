//! Keyframes as a kind of motion.

use aboard::glam::DVec3;
use aboard::{Ends, Frame, FrameId, Motion, Pose, Rotator, World, rotation};

use crate::support::*;

fn animated(keys: &[(f64, Pose)], ends: Ends) -> (World, FrameId) {
    let mut world = World::default();
    let id = world.add_frame(Frame::new().moving(Motion::new().keyframes(keys.iter().copied(), ends))).unwrap();
    floor(&mut world, id, 2.0);
    (world, id)
}

#[test]
fn keyframes_blend_on_the_short_arc_whatever_the_quaternions_sign() {
    let turned = Pose::new([4.0, 0.0, 0.0], -Rotator::from_yaw(90.0).to_quat());
    let (mut world, id) = animated(&[(1.0, Pose::IDENTITY), (3.0, turned)], Ends::Reverse);
    let rider = person(&mut world, id, [0.5, 0.0, 0.0]);
    for share in [0.0, 0.5, 1.0, 0.5, 0.0, 0.0, 0.0, 0.5] {
        play(&mut world, 1.0);
        let pose = world.frame(id).unwrap().pose();
        assert_at(pose.position, [4.0 * share, 0.0, 0.0], 1e-12);
        assert_near(rotation::angle_between(pose.rotation, Rotator::from_yaw(90.0 * share)), 0.0, 1e-10);
        assert_at(feet_in(&world, rider, id), [0.5, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn a_step_and_a_loop_that_does_not_close_teleport_and_throw_nobody() {
    let at = |time, x| (time, Pose::at([x, 0.5, 0.0]));
    let stepped = [at(0.0, 0.0), at(0.51, 0.51), at(0.51, 20.0), at(1.01, 20.5)];
    for speed in [1.0, -1.0] {
        let (mut world, id) = animated(&stepped, Ends::Loop);
        world.frame_mut(id).unwrap().set_play_speed(speed).unwrap();
        floor(&mut world, FrameId::WORLD, 100.0);
        let (rider, between) = (person(&mut world, id, [0.0; 3]), person(&mut world, FrameId::WORLD, [10.0, 0.0, 0.0]));
        let speeds = record(&mut world, 2.3, |world| world.character(rider).unwrap().world_velocity().x * speed);
        assert!(speeds.iter().all(|&speed| speed == 0.0 || (speed - 1.0).abs() < 1e-9), "{speeds:?}");
        assert_eq!(speeds.iter().filter(|&&speed| speed == 0.0).count(), if speed > 0.0 { 4 } else { 5 });
        assert_at(feet_in(&world, rider, id), DVec3::ZERO, 1e-4);
        assert_at(feet_in(&world, between, FrameId::WORLD), [10.0, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn a_loop_that_closes_never_misses_a_beat() {
    let thirds = [0.0, 1.0, 2.0, 3.0].map(|time| (time, Pose::new(DVec3::ZERO, Rotator::from_yaw(120.0 * time))));
    let (mut world, id) = animated(&thirds, Ends::Loop);
    record(&mut world, 7.0, |world| assert_at(world.frame(id).unwrap().angular_velocity(), [0.0, 120.0, 0.0], 1e-8));
}
