//! Shots between things that move, in the world as it is drawn.

use aboard::glam::DVec3;
use aboard::{Character, Crate, Frame, Input, Motion, Rotator, Solid, Space};

use super::fast_ship;
use crate::support::*;

#[test]
fn a_shot_from_one_moving_ship_hits_a_rider_on_another_where_it_is_drawn() {
    let (mut world, ours) = fast_ship();
    let passing =
        Motion::new().velocity([-70.0, 0.0, 0.0]).spin([0.0, -50.0, 0.0]).sway([0.0; 3], [4.0, 0.0, 6.0], 3.0);
    let theirs = world.add_frame(Frame::new().at([3e4 + 150.0, 9.0, 1e4 - 200.0]).moving(passing)).unwrap();
    floor(&mut world, theirs, 16.0);
    let shooter = person(&mut world, ours, [5.0, 0.0, 0.0]);
    let target = world.add_character(Character::new().on(theirs).at([-3.0, 0.0, 4.0]).user_id(77)).unwrap();
    world.set_input(target, Input::walk(DVec3::X).in_space(Space::Frame)).unwrap();
    play(&mut world, 0.5);
    record(&mut world, 1.0, |world| {
        for alpha in [0.0, 0.3, 0.6, 1.0] {
            let chest = |who| world.character(who).unwrap().pose_at(alpha).point(1.4 * DVec3::Y);
            let (muzzle, aim) = (chest(shooter), chest(target));
            let shoot = |query: aboard::Query| query.ignoring(shooter).ray(muzzle, aim - muzzle, 500.0).unwrap();
            let hit = shoot(world.query().as_drawn(alpha)).unwrap();
            assert_eq!((hit.object, hit.user_id, hit.frame), (target.into(), 77, theirs));
            assert_near((hit.point - aim).with_y(0.0).length(), 0.3, 1e-4);
            assert_at(world.frame(theirs).unwrap().pose_at(alpha).point(hit.local_point), hit.point, 1e-9);
            // By the end of the tick it is elsewhere.
            assert!(alpha > 0.5 || shoot(world.query()).is_none_or(|hit| hit.object != target.into()));
        }
    });
}

#[test]
fn a_decal_stays_on_its_scaled_ship() {
    let (mut world, ship) = fast_ship();
    let cabin = Frame::new().on(ship).at([0.0, 2.0, -9.0]).rotated(Rotator::from_yaw(20.0)).scaled([-2.0, 1.0, 3.0]);
    let cabin = world.add_frame(cabin).unwrap();
    world.add_solid(Solid::cuboid([2.0; 3]).on(cabin).tagged("steel")).unwrap();
    for alpha in [0.1, 0.5, 0.9] {
        play(&mut world, 0.7);
        let drawn = world.frame(cabin).unwrap().pose_at(alpha);
        let (muzzle, way) = (drawn.point(DVec3::new(0.5, 0.5, 13.0)), drawn.vector(DVec3::new(0.1, 0.0, -1.0)));
        let hit = world.query().as_drawn(alpha).ray(muzzle, way, 50.0).unwrap().unwrap();
        assert_eq!((hit.frame, hit.tag.as_deref()), (cabin, Some("steel")));
        assert_at(hit.local_point, [1.5, 0.5, 3.0], 1e-6);
        assert_at(hit.local_normal, DVec3::Z, 1e-9);
        assert_at(hit.normal, drawn.vector(DVec3::Z), 1e-9);
    }
}

#[test]
fn a_falling_crate_is_hit_where_it_is_drawn() {
    let (mut world, ship) = fast_ship();
    let cargo = world.add_crate(Crate::new().on(ship).at([0.0, 60.0, 0.0])).unwrap();
    play(&mut world, 1.0);
    for alpha in [0.0, 0.5, 1.0] {
        let drawn = world.crate_ref(cargo).unwrap().pose_at(alpha);
        let hit = world.query().as_drawn(alpha).ray(drawn.point(5.0 * DVec3::Y), DVec3::NEG_Y, 9.0).unwrap().unwrap();
        assert_eq!(hit.object, cargo.into());
        assert_at(hit.local_point, [0.0, 0.5, 0.0], 1e-6);
    }
}
