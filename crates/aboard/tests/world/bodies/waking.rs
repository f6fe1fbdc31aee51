//! What wakes a sleeper, and what does not.

use aboard::{Motion, Rotator};

use super::*;
use crate::support::*;

fn sleeper_on_a_shelf() -> (World, FrameId, FrameId) {
    let mut world = grounded_world();
    let shelf = world.add_frame(Frame::new().at([0.0, 5.0, 0.0])).unwrap();
    floor(&mut world, shelf, 4.0);
    let id = cube(&mut world, FrameId::WORLD, [0.0, 5.5, 0.0], Body::new());
    play(&mut world, 1.0);
    assert!(world.body(id).unwrap().is_asleep());
    (world, shelf, id)
}

#[test]
fn each_kind_of_edit_wakes_the_sleeper_that_it_touches() {
    let edits: [fn(&mut World, FrameId); 6] = [
        |world, shelf| world.remove_frame(shelf).unwrap(),
        |world, shelf| {
            let solid = world.frame(shelf).unwrap().solids().next().unwrap();
            world.remove_solid(solid).unwrap();
        },
        |world, shelf| world.frame_mut(shelf).unwrap().set_rotation(Rotator::from_roll(50.0)).unwrap(),
        |world, _| {
            _ = world.add_field(Field::direction([0.0, G, 0.0]).within(Shape::sphere(2.0)).at([0.0, 6.0, 0.0])).unwrap()
        },
        |world, _| _ = world.add_volume(Volume::water(Shape::cuboid([9.0; 3])).at([0.0, 6.0, 0.0])).unwrap(),
        |world, _| world.set_gravity([G, -G, 0.0]).unwrap(),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let (mut world, shelf, id) = sleeper_on_a_shelf();
        edit(&mut world, shelf);
        // The note of the edit is part of the state.
        let mut world: World = postcard::from_bytes::<aboard::Snapshot>(&state_of(&world)).unwrap().into();
        play(&mut world, 0.3);
        assert!(!world.body(id).unwrap().is_asleep(), "edit {index}");
    }
}

#[test]
fn a_plank_falls_when_the_wall_that_it_leans_on_is_teleported_away() {
    let mut world = grounded_world();
    let prop = world.add_frame(Frame::new().at([1.7, 0.0, 0.0])).unwrap();
    block(&mut world, prop, [1.0, 6.0, 4.0], [0.0, 3.0, 0.0]);
    let leaning = Frame::new().at([0.5, 1.9, 0.0]).rotated(Rotator::from_roll(-18.0));
    let id = body(&mut world, leaning, Solid::cuboid([0.1, 4.0, 1.0]), Body::new());
    play(&mut world, 3.0);
    assert!(world.body(id).unwrap().is_asleep() && position(&world, id).y > 1.8);
    world.frame_mut(prop).unwrap().teleport(Pose::at([500.0, 0.0, 0.0])).unwrap();
    play(&mut world, 3.0);
    assert_near(position(&world, id).y, 0.05, MM);
}

#[test]
fn more_edits_than_the_record_holds_still_wake_it() {
    let (mut world, shelf, id) = sleeper_on_a_shelf();
    let land = world.add_solid(Solid::voxels(Grid::default(), 1.0).at([3e3, 0.0, 0.0])).unwrap();
    (0..5_000).for_each(|it| _ = world.set_block(land, [it % 70, 0, it / 70], Block::DIRT).unwrap());
    world.remove_frame(shelf).unwrap();
    play(&mut world, 2.0);
    assert_near(position(&world, id).y, 0.5, MM);
}

#[test]
fn cargo_sleeps_on_a_swaying_deck_until_it_would_slide_or_tip() {
    for (degrees, size, stays) in [(20.0, [1.0; 3], true), (35.0, [1.0; 3], false), (20.0, [0.25, 1.0, 1.0], false)] {
        let (mut world, deck) =
            world_with_deck(Frame::new().moving(Motion::new().sway([0.0; 3], [0.0, 0.0, degrees], 12.0)));
        let id = body(&mut world, Frame::new().on(deck).at([0.0, 0.5, 0.0]), Solid::cuboid(size), Body::new());
        play(&mut world, 0.6);
        let rest = world.frame(id).unwrap().local_pose();
        assert!(world.body(id).unwrap().is_asleep());
        play(&mut world, 5.0);
        let now = world.frame(id).unwrap().local_pose();
        assert!(if stays { now == rest } else { now.position.distance(rest.position) > 0.2 }, "{degrees}: {now:?}");
    }
}

#[test]
fn a_rising_tide_lifts_a_sleeper() {
    let mut world = grounded_world();
    let tide = world.add_frame(Frame::new().moving(Motion::new().velocity([0.0, 0.25, 0.0]))).unwrap();
    world.add_volume(Volume::water(Shape::cuboid([50.0, 10.0, 50.0])).on(tide).at([0.0, -5.5, 0.0])).unwrap();
    let id = body(&mut world, Frame::new().at([0.0, 0.25, 0.0]), Solid::cuboid([2.0, 0.5, 2.0]), Body::new());
    play(&mut world, 1.5);
    assert!(world.body(id).unwrap().is_asleep());
    play(&mut world, 8.5);
    assert_near(position(&world, id).y, 2.0, 0.01);
}
