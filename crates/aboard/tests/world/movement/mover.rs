//! Movement on its own.

use aboard::glam::DVec3;
use aboard::{Frame, FrameId, Motion, Mover};

use crate::support::*;

#[test]
fn capsules_and_boxes_land_step_slide_and_ride() {
    for (mover, half) in [(Mover::capsule(0.4, 1.0), 0.4), (Mover::cuboid([0.5, 1.0, 0.5]), 0.25)] {
        for (mut world, deck) in still_and_turning() {
            block(&mut world, deck, [4.0, 0.3, 40.0], [3.0, 0.15, 0.0]);
            block(&mut world, deck, [1.0, 4.0, 40.0], [4.5, 2.0, 0.0]);
            let mut mover = mover.clone().on(deck).at([0.0, 0.8, 0.0]);
            for _ in 0..100 {
                world.step();
                world.move_by(&mut mover, [0.1, -0.1, 0.05]).unwrap();
            }
            assert_at(mover.local_pose().position, [4.0 - half, 0.8, 5.0], 0.01);
            assert_at(mover.velocity(), [0.0, 0.0, 3.0], 1e-4);
            assert_eq!(mover.ground(&world).map(|ground| ground.frame), Some(deck));
            assert_eq!(mover.contacts(&world).count(), 1);
        }
    }
}

#[test]
fn a_mover_is_pushed_by_another_frame() {
    let (mut world, _) = world_with_deck(Frame::new());
    let wall =
        world.add_frame(Frame::new().at([-5.0, 2.1, 0.0]).moving(Motion::new().velocity([30.0, 0.0, 0.0]))).unwrap();
    block(&mut world, wall, [0.2, 4.0, 4.0], [0.0; 3]);
    let mut mover = Mover::cuboid([1.0; 3]).on(FrameId::WORLD).at([0.0, 0.5, 0.0]);
    for _ in 0..60 {
        world.step();
        world.move_by(&mut mover, DVec3::ZERO).unwrap();
    }
    assert_at(mover.pose_at(&world, 1.0).unwrap().position, [25.6, 0.5, 0.0], 0.1 * MM);
}
