//! Changing things under their own handles, and the record of that.

use aboard::glam::{DVec3, IVec3};
use aboard::voxel::{Block, Grid};
use aboard::{
    ChangeReader, Ends, Error, Event, Field, Frame, Input, Law, Layers, Motion, Object, Pose, Shape, Solid, Spawner,
    State, Volume, World,
};

use crate::support::*;
use crate::yard::{Yard, toward};

#[test]
fn a_belt_that_is_ramped_in_every_tick_carries_its_rider_all_along() {
    for mut yard in Yard::empty() {
        let (belt, who) = (yard.block([40.0, 1.0, 4.0], [0.0, -0.5, 0.0]), yard.person([0.0; 3]));
        yard.play(0.5);
        for tick in 0..120 {
            yard.world
                .solid_mut(belt)
                .unwrap()
                .set_surface_velocity([(f64::from(tick) + 0.5) / 30.0, 0.0, 0.0])
                .unwrap();
            yard.world.step();
            assert_eq!((yard.world.events(), yard.state(who)), (&[][..], State::Idle));
        }
        assert_near(yard.feet(who).x, 4.0, MM);
    }
}

#[test]
fn a_floor_that_is_moved_or_resized_keeps_its_rider_and_one_in_another_layer_drops_it() {
    for mut yard in Yard::empty() {
        let floor = yard.block([4.0, 1.0, 4.0], [0.0, -0.5, 0.0]);
        let who = yard.tuned_person([0.0; 3], |it| it.mask = Layers::FIRST);
        yard.play(0.5);
        for (top, height) in [(0.2, 1.0), (-0.1, 3.0)] {
            let mut solid = yard.world.solid_mut(floor).unwrap();
            solid.set_shape(Shape::cuboid([6.0, height, 6.0])).unwrap();
            solid.set_local_pose(Pose::at([0.0, top - height / 2.0, 0.0])).and(solid.set_tag(Some("ice"))).unwrap();
            assert_eq!(yard.play(0.5), []);
            assert_near(yard.feet(who).y, top, MM);
        }
        assert_eq!(yard.view(who).ground().map(|ground| (ground.solid, ground.tag)), Some((floor, Some("ice"))));
        assert_invalid(&mut yard.world, "grip", |world| world.solid_mut(floor)?.set_grip(-1.0));
        yard.world.solid_mut(floor).unwrap().set_layers(Layers(2)).unwrap();
        yard.play(0.1);
        assert_eq!(yard.state(who), State::Fall);
    }
}

#[test]
fn a_trigger_that_spins_and_grows_fires_once_for_each() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let (trigger, _) =
        (yard.volume(Volume::trigger(Shape::cuboid([2.0; 3]))), [0.0, 5.0].map(|x| yard.person([x, 0.0, 0.0])));
    let mut events = Vec::new();
    for tick in 0..120 {
        let mut volume = yard.world.volume_mut(trigger).unwrap();
        volume.set_local_pose(Pose::new(DVec3::ZERO, aboard::Rotator::from_yaw(f64::from(tick) / 10.0))).unwrap();
        volume.set_shape(Shape::cuboid([2.0 + f64::from(tick) / 10.0; 3])).unwrap();
        events.extend(yard.play(1.0 / 60.0));
    }
    assert!(matches!(events[..], [Event::Entered { .. }, Event::Entered { .. }]), "{events:?}");
}

#[test]
fn a_changed_field_wakes_what_rests_in_it() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let field = yard.world.add_field(Field::direction([0.0, -9.0, 0.0]).within(Shape::sphere(50.0))).unwrap();
    let (who, held) = (yard.person([0.0; 3]), yard.cube([3.0, 0.5, 0.0]));
    yard.play(1.0);
    yard.world.field_mut(field).unwrap().set_law(Law::Direction(DVec3::Y * 9.0)).unwrap();
    yard.play(1.5);
    assert!(yard.feet(who).y > 5.0 && yard.centre(held).y > 5.0);
}

#[test]
fn a_resized_crate_keeps_its_base_its_rider_and_its_holder() {
    for mut yard in Yard::floored() {
        let (held, holder, rider) = (yard.cube([1.0, 0.5, 0.0]), yard.person([0.0; 3]), yard.person([1.0, 1.0, 0.0]));
        yard.hold(holder, Input::new().grabbing(true), 0.5);
        for size in [2.0, 0.6] {
            yard.world.crate_mut(held).unwrap().set_size([size; 3]).unwrap();
            assert_eq!(yard.play(0.5), []);
            assert_at(yard.centre(held), [1.0, size / 2.0, 0.0], MM);
            assert_at(yard.feet(rider), [1.0, size, 0.0], MM);
        }
        yard.world.crate_mut(held).unwrap().set_mass(100.0).unwrap();
        yard.hold(holder, toward(DVec3::X).grabbing(true), 2.0);
        assert_near(yard.centre(held).x, 2.95, 0.05);
        assert_invalid(&mut yard.world, "size", |world| world.crate_mut(held)?.set_size([0.0; 3]));
    }
}

#[cfg(feature = "bodies")]
#[test]
fn a_bodys_mass_and_layers_follow_its_solid() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let (frame, mut grid) = (yard.frame(Frame::new()), Grid::default());
    grid.set([0, 0, 0], Block::STONE).unwrap();
    let solid = yard.world.add_solid(Solid::voxels(grid, 1.0).on(frame)).unwrap();
    yard.world.add_body(frame, aboard::Body::new().mass(10.0)).unwrap();
    yard.play(2.0);
    yard.world.fill_blocks(solid, [0, 0, 0], [1, 0, 1], Block::STONE).unwrap();
    assert_near(yard.world.body(frame).unwrap().mass(), 40.0, 1e-9);
    let emptied = refusal(&mut yard.world, |world| world.fill_blocks(solid, [-9; 3], [9; 3], Block::AIR));
    assert_eq!(emptied, Error::Massless(frame));
    yard.play(1.0);
    yard.world.solid_mut(solid).unwrap().set_layers(Layers::NONE).unwrap();
    yard.play(1.0);
    assert!(yard.world.frame(frame).unwrap().pose().position.y < -3.0);
}

#[test]
fn a_fill_is_whole_or_not_at_all() {
    let mut yard = Yard::on(Frame::new());
    let grid = yard.solid(Solid::voxels(Grid::default(), 1.0));
    yard.world.fill_blocks(grid, [40, -1, 40], [-40, -3, -40], Block::STONE).unwrap();
    let who = yard.person([5.5, 0.0, 7.5]);
    yard.play(0.5);
    let error = refusal(&mut yard.world, |world| world.fill_blocks(grid, [-30, -2, -30], [30, 0, 30], Block::DIRT));
    assert!(
        matches!(error, Error::Occupied { cell, by, .. } if cell == IVec3::new(5, 0, 7) && by == who.into()),
        "{error}"
    );
    yard.world.fill_blocks(grid, [0, -2, 0], [9, 5, 9], Block::AIR).unwrap();
    yard.play(1.0);
    assert_near(yard.feet(who).y, -2.0, MM);
}

#[test]
fn a_path_turns_its_frame_round_a_bend_and_up_a_hill_with_its_rider() {
    let points = [[0.0, 0.0, 0.0], [0.0, 0.0, -20.0], [20.0, 0.0, -20.0], [44.0, 7.0, -20.0], [44.0, 30.0, -20.0]];
    let (mut world, car) =
        world_with_deck(Frame::new().moving(Motion::new().path(points, 10.0, Ends::Stop).along_path(6.0)));
    let who = person(&mut world, car, [1.0, 0.0, 0.0]);
    let forward = record(&mut world, 5.5, |world| world.frame(car).unwrap().pose().vector(DVec3::NEG_Z));
    for (seconds, wanted) in
        [(1, DVec3::NEG_Z), (2, DVec3::new(1.0, 0.0, -1.0)), (3, DVec3::X), (5, DVec3::new(24.0, 7.0, 0.0))]
    {
        assert_at(forward[seconds * 60 - 1], wanted.normalize(), 1e-9);
    }
    assert!(forward.windows(2).all(|pair| pair[0].angle_between(pair[1]).to_degrees() < 3.3));
    assert_at(feet_in(&world, who, car), [1.0, 0.0, 0.0], 0.1);
    play(&mut world, 3.0);
    assert_at(world.frame(car).unwrap().pose().vector(DVec3::Y), DVec3::NEG_X, 1e-9);
    assert_invalid(&mut world, "wheelbase", |world| {
        world.add_frame(Frame::new().moving(Motion::new().along_path(1.0)))
    });
}

#[test]
fn each_reader_is_told_once_of_what_changed_and_of_nothing_else() {
    let mut yard = Yard::on(Frame::new().spinning([0.0, 9.0, 0.0])).with_floor();
    let (grid, who) = (yard.solid(Solid::voxels(Grid::default(), 1.0)), yard.person([0.0; 3]));
    let (world, [mut first, mut second]) = (&mut yard.world, [(); 2].map(|()| ChangeReader::default()));
    assert_eq!([&mut first, &mut second].map(|reader| world.changes(reader).things().count()), [4, 4]);
    let before = world.snapshot();
    world.set_input(who, toward(DVec3::X)).and(world.solid_mut(grid).unwrap().set_grip(1.0)).unwrap();
    play(world, 0.5);
    assert_eq!(world.changes(&mut first).things().count(), 0);

    let spawner = world.add_spawner(Spawner::new(grid, who)).unwrap();
    world.set_user_id(who, 7).and(world.set_block(grid, [9, 9, 9], Block::DIRT)).unwrap();
    assert!(world.spawners().map(|it| (it.id(), it.target())).eq([(spawner, who)]) && world.user_id(who) == Ok(7));
    for reader in [&mut first, &mut second] {
        let changes = world.changes(reader);
        assert!(changes.things().eq([Object::from(who), spawner.into()]));
        assert!(matches!(changes.blocks(), [edit] if edit.block == Block::DIRT && edit.before(edit.min) == Block::AIR));
    }
    world.restore(&before);
    let changes = world.changes(&mut first);
    assert!(changes.was_restored() && changes.things().any(|thing| thing == spawner.into()));
    assert!(matches!(changes.blocks(), [edit] if edit.block == Block::AIR));
    assert!(World::from(before).changes(&mut first).is_new_world());
}
