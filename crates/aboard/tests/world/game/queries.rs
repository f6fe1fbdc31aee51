//! Rays, sweeps, overlaps and their filters.

use aboard::glam::DVec3;
use aboard::{Character, Crate, Frame, FrameId, Layers, Object, Pose, Query, Rotator, Shape, Solid, World};
use proptest::prelude::*;

use crate::support::*;

/// Along +X at a height of 0.5: a character at 2, a crate at 4, a ball on a frame at 6 and a wall at 8.
fn row() -> (World, [Object; 4], FrameId) {
    let mut world = World::default();
    let who = Character::new().at([2.0, 0.0, 0.0]).user_id(1).tuned(|it| it.layers = Layers(2));
    let who = world.add_character(who).unwrap();
    let cargo = world.add_crate(Crate::new().at([4.0, 0.5, 0.0]).user_id(2).tagged("pine")).unwrap();
    let cart = world.add_frame(Frame::new().at([6.0, 0.5, 0.0])).unwrap();
    let seat = world.add_frame(Frame::new().on(cart)).unwrap();
    let ball = world.add_solid(Solid::sphere(0.5).on(seat).user_id(3)).unwrap();
    let wall = Solid::cuboid([1.0, 9.0, 9.0]).at([8.0, 0.0, 0.0]).user_id(4).tagged("brick").layers(Layers(4));
    let wall = world.add_solid(wall).unwrap();
    (world, [who.into(), cargo.into(), ball.into(), wall.into()], cart)
}

const START: DVec3 = DVec3::new(0.0, 0.5, 0.0);

#[test]
fn every_kind_of_query_meets_characters_crates_and_solids() {
    let (world, things, _) = row();
    let (mut query, ball) = (world.query(), Shape::sphere(0.1));
    for (index, (x, tag)) in
        [(1.7, None), (3.5, Some("pine")), (5.5, None), (7.5, Some("brick"))].into_iter().enumerate()
    {
        let ray = query.ray(START, [3.0, 0.0, 0.0], f64::INFINITY).unwrap().unwrap();
        let sweep = query.sweep(&ball, Pose::at(START), [20.0, 0.0, 0.0]).unwrap().unwrap();
        let [overlap] = query.overlap(&ball, Pose::at([x - 0.04, 0.5, 0.0])).unwrap().try_into().unwrap();
        for (hit, distance) in [(ray, x), (sweep, x - 0.1), (overlap, -0.06)] {
            assert_eq!((hit.object, hit.user_id, hit.tag.as_deref()), (things[index], index as u64 + 1, tag));
            assert_near(hit.distance, distance, 1e-6);
            assert_at(hit.point, [x, 0.5, 0.0], 1e-6);
            assert_at(hit.normal, DVec3::NEG_X, 1e-6);
            assert_at(world.frame(hit.frame).unwrap().pose().point(hit.local_point), hit.point, 1e-9);
        }
        assert_eq!(query.ray(START, DVec3::X, x - 0.001), Ok(None));
        query = query.ignoring(things[index]);
    }
    assert_eq!(query.ray(START, DVec3::X, 100.0), Ok(None));
}

#[test]
fn filters_leave_out_layers_frames_kinds_and_whatever_the_game_says() {
    let (world, [who, cargo, ball, wall], cart) = row();
    let met = |query: Query| -> Vec<Object> {
        let mut all = query.overlap(&Shape::cuboid([30.0; 3]), Pose::IDENTITY).unwrap();
        assert!(all.is_sorted_by_key(|hit| hit.object));
        all.sort_by_key(|hit| hit.user_id);
        assert_eq!(query.ray(START, DVec3::X, 20.0).unwrap().map(|hit| hit.object), all.first().map(|hit| hit.object));
        all.into_iter().map(|hit| hit.object).collect()
    };
    assert_eq!(met(world.query()), [who, cargo, ball, wall]);
    assert_eq!(met(world.query().mask(!Layers(2))), [cargo, ball, wall]);
    assert_eq!(met(world.query().mask(Layers(6))), [who, wall]);
    assert_eq!(met(world.query().solids_only()), [ball, wall]);
    assert_eq!(met(world.query().solids_only().ignoring(cart)), [wall]);
    assert_eq!(met(world.query().only(&|it| world.user_id(it) == Ok(2))), [cargo]);
}

#[test]
fn a_query_sees_edits_at_once_but_the_drawn_world_does_not_move_until_the_tick() {
    let (mut world, [.., ball, wall], cart) = row();
    world.step();
    world.frame_mut(cart).unwrap().set_position([-6.0, 0.5, 0.0]).unwrap();
    let first = |query: Query, way| query.solids_only().ray(START, way, 20.0).unwrap().map(|hit| hit.object);
    assert_eq!([DVec3::X, DVec3::NEG_X].map(|way| first(world.query(), way)), [Some(wall), Some(ball)]);
    assert_eq!([DVec3::X, DVec3::NEG_X].map(|way| first(world.query().as_drawn(1.0), way)), [Some(ball), None]);
}

#[test]
fn a_ray_hits_what_it_starts_in_but_not_what_it_leaves() {
    let (world, [.., wall], _) = row();
    let buried = world.query().ray([8.0, 0.5, 0.0], DVec3::X, 5.0).unwrap().unwrap();
    assert_eq!((buried.object, buried.distance), (wall, 0.0));
    let hit = world.query().ray([20.0, 3.0, 0.0], [-1.0, -0.2, 0.1], 50.0).unwrap().unwrap();
    assert_eq!(world.query().ray(hit.point, hit.normal + DVec3::Z, 50.0), Ok(None));
}

#[test]
fn bad_queries_are_refused() {
    let (world, ball) = (&mut row().0, Shape::sphere(1.0));
    assert_invalid(world, "origin", |world| world.query().ray(DVec3::NAN, DVec3::X, 1.0));
    assert_invalid(world, "direction", |world| world.query().ray(START, DVec3::ZERO, 1.0));
    assert_invalid(world, "max_distance", |world| world.query().ray(START, DVec3::X, -1.0));
    assert_invalid(world, "alpha", |world| world.query().as_drawn(f64::NAN).ray(START, DVec3::X, 1.0));
    assert_invalid(world, "travel", |world| world.query().sweep(&ball, Pose::IDENTITY, DVec3::INFINITY));
    assert_invalid(world, "radius", |world| world.query().overlap(&Shape::sphere(-1.0), Pose::IDENTITY));
    assert_invalid(world, "rotation", |world| world.query().overlap(&ball, Pose::new(START, [0.0; 4])));
}

fn shapes() -> [Shape; 5] {
    let points = [[0.7, 0.0, 0.1], [-0.5, 0.6, 0.0], [-0.5, -0.6, 0.2], [0.0, 0.1, 0.8], [0.1, 0.0, -0.7]];
    let hull = Shape::hull(points).unwrap();
    [Shape::cuboid([1.0, 0.7, 1.4]), Shape::sphere(0.6), Shape::capsule(0.4, 1.6), Shape::cylinder(0.5, 1.2), hull]
}

fn rotator() -> impl Strategy<Value = Rotator> {
    [-180.0..180.0, -90.0..90.0, -180.0..180.0].prop_map(|[yaw, pitch, roll]| Rotator::new(yaw, pitch, roll))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_sweep_ends_where_an_overlap_begins(
        (moving, still) in (0..5_usize, 0..5_usize),
        [turn, tilt, way] in [rotator(), rotator(), rotator()],
    ) {
        let (mut world, shapes, centre) = (World::default(), shapes(), DVec3::new(1e5, -300.0, 2e4));
        let frame = world.add_frame(Frame::new().at(centre).rotated(tilt)).unwrap();
        world.add_solid(Solid::new(shapes[still].clone()).on(frame)).unwrap();
        let at = |distance: f64| Pose::new(centre + way.right() * 0.2 + way.forward() * (distance - 30.0), turn);
        let hit = world.query().sweep(&shapes[moving], at(0.0), way.forward() * 60.0).unwrap().unwrap();
        let overlaps = |distance| world.query().overlap(&shapes[moving], at(distance)).unwrap().len();
        prop_assert_eq!([overlaps(hit.distance), overlaps(hit.distance + MM)], [0, 1]);
        prop_assert!(hit.normal.dot(way.forward()) < 0.0);
    }

    #[test]
    fn a_ray_finds_a_sphere_where_algebra_does(way in rotator(), aside in 0.0..2.2_f64, far in 3.0..1e4) {
        prop_assume!((aside - 2.0).abs() > 0.01);
        let mut world = World::default();
        world.add_solid(Solid::sphere(2.0)).unwrap();
        let hit = world.query().ray(way.right() * aside - way.forward() * far, way.forward(), 1e5).unwrap();
        prop_assert_eq!(hit.is_some(), aside < 2.0);
        if let Some(hit) = hit {
            assert_near(hit.distance, far - (4.0 - aside * aside).sqrt(), 1e-5);
            assert_at(hit.normal, hit.point / 2.0, MM);
        }
    }

    #[test]
    fn no_ray_slips_between_triangles(x in -3..=3_i32, z in -3..=3_i32, yaw in 0.0..360.0, pitch in -90.0..-50.0) {
        let mut world = World::default();
        let height = |x: i32, z: i32| 0.1 * f64::from((x * 3 + z * z).rem_euclid(4));
        let heights = (-4..=4).flat_map(|z| (-4..=4).map(move |x| height(x, z)));
        world.add_solid(Solid::new(Shape::height_field(heights, 9, 1.0).unwrap())).unwrap();
        let (corner, way) = (DVec3::new(x.into(), height(x, z), z.into()), Rotator::new(yaw, pitch, 0.0).forward());
        let hit = world.query().ray(corner - way * 40.0, way, 80.0).unwrap().unwrap();
        assert_at(hit.point, corner, 1e-4);
    }
}

#[test]
fn many_queries_among_many_characters_meet_what_the_first_would_whatever_is_edited_between() {
    let (mut world, deck) = world_with_deck(Frame::new().spinning([0.0, 200.0, 0.0]));
    let mut random = fastrand::Rng::with_seed(1);
    let place = |random: &mut fastrand::Rng| DVec3::new(random.f64() - 0.5, 0.0, random.f64() - 0.5) * 20.0;
    let mut people: Vec<_> = (0..60).map(|_| person(&mut world, deck, place(&mut random).into())).collect();
    let (start, mut met) = (world.snapshot(), 0);
    for _ in 0..150 {
        let who = random.usize(..people.len());
        match random.u8(..8) {
            0 => world.step(),
            1 => world.frame_mut(deck).unwrap().set_position(place(&mut random)).unwrap(),
            2 => world.set_input(people[who], aboard::Input::walk(place(&mut random))).unwrap(),
            3 => people.push(person(&mut world, deck, place(&mut random).into())),
            4 => world.character_mut(people[who]).unwrap().tune(|it| it.radius = 0.8).unwrap(),
            5 if who < 5 => {
                world.restore(&start);
                people.truncate(60);
            }
            _ => world.character_mut(people[who]).unwrap().teleport(deck, Pose::at(place(&mut random))).unwrap(),
        }
        for alpha in [None, Some(0.3)].repeat(5) {
            let (from, way) = (place(&mut random) + DVec3::Y, place(&mut random));
            let ask = |world: &World| {
                let query = alpha.map_or(world.query(), |alpha| world.query().as_drawn(alpha));
                (query.ray(from, way, 30.0).unwrap(), query.overlap(&Shape::sphere(2.0), Pose::at(from)).unwrap())
            };
            let answer = ask(&world);
            assert_eq!(answer, ask(&World::from(world.snapshot())));
            met += usize::from(answer.0.is_some());
        }
    }
    assert!(met > 500, "only {met} rays met anyone");
}
