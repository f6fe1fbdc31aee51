//! Ridges, creases, stairs and corners.

use aboard::{Character, Frame, Shape, State};

use super::*;
use crate::support::*;

/// A V with sides of 60 degrees, whose floor rises toward +Z.
fn gully(world: &mut World, on: FrameId, rise: f64) {
    let frame = world.add_frame(Frame::new().on(on).at([0.0, 60.0, 0.0]).rotated(Rotator::from_pitch(-rise))).unwrap();
    for side in [-1.0, 1.0] {
        let section = [[0.0, 0.0], [side * 5.0, 5.0 * 3.0_f64.sqrt()], [side * 5.0, 0.0]];
        let points = [-60.0, 60.0].into_iter().flat_map(|z| section.map(|[x, y]| [x, y, z]));
        world.add_solid(Solid::new(Shape::hull(points).unwrap()).on(frame)).unwrap();
    }
}

#[test]
fn a_ridge_is_stepped_over_if_it_is_lower_than_a_step() {
    for (height, stick) in [0.12, 0.39, 0.42].into_iter().flat_map(|height| [(height, 0.1), (height, 1.0)]) {
        for (mut world, deck) in still_and_turning() {
            let points = [-9.0, 9.0].into_iter().flat_map(|z| [[-0.1, 0.0, z], [0.1, 0.0, z], [0.0, height, z]]);
            world.add_solid(Solid::new(Shape::hull(points).unwrap()).on(deck)).unwrap();
            let who = person(&mut world, deck, [-1.0, 0.0, 0.0]);
            let x = end(&walk(&mut world, who, deck, toward([stick, 0.0, 0.0]), 0.6 / stick)).x;
            assert_eq!(x > 1.0, height < 0.4, "{height} m high at {stick}: x is {x}");
        }
    }
}

#[test]
fn a_gentle_gully_is_stood_in_walked_at_full_speed_and_jumped_from() {
    for rise in [0.0, 7.0, 40.0] {
        for (mut world, deck) in still_and_turning() {
            gully(&mut world, deck, rise);
            let who = person(&mut world, deck, [0.0, 60.8, 0.0]);
            play(&mut world, 1.0);
            assert!(speeds(&walk(&mut world, who, deck, Input::new(), 1.0)).all(|speed| speed < 1e-6));
            let up_it = walk(&mut world, who, deck, toward([0.0, 0.0, 1.0]), 1.5);
            speeds(&up_it[30..]).for_each(|speed| assert_near(speed, 5.0, 1e-3));
            let stand = end(&walk(&mut world, who, deck, Input::new(), 0.5));
            assert_near(highest(&path(&mut world, who, deck, Input::new().jumping(true), 1.0)) - stand.y, 1.274, 0.01);
        }
    }
}

#[test]
fn pressing_into_a_steep_crease_slides_down_it() {
    let mut world = World::default();
    gully(&mut world, FrameId::WORLD, 50.0);
    let who = person(&mut world, FrameId::WORLD, [0.0, 61.0, 0.0]);
    let slid = path(&mut world, who, FrameId::WORLD, toward([0.2, 0.0, 1.0]), 3.0);
    assert!(end(&slid).y < 50.0, "{}", end(&slid));
    assert_eq!(world.character(who).unwrap().state(), State::Slide);
}

#[test]
fn stairs_are_walked_at_the_speed_of_their_ramp_both_ways_and_one_step_costs_nothing() {
    for (riser, tread, count) in [(0.18, 0.28, 80), (0.27, 0.28, 80), (0.27, 0.5, 80), (0.3, 40.0, 1)] {
        for (mut world, deck) in still_and_turning() {
            for step in (0..count).map(f64::from) {
                block(&mut world, deck, [60.0, riser, 4.0], [36.0 + tread * step, riser * (step + 0.5), 0.0]);
            }
            let who = world
                .add_character(Character::new().on(deck).at([if count == 1 { 0.0 } else { 5.0 }, 0.0, 0.0]))
                .unwrap();
            for (way, seconds) in [(1.0, 3.5), (-1.0, 2.8)] {
                let flight = walk(&mut world, who, deck, toward([way, 0.0, 0.0]), seconds);
                assert_near(flight[45].distance(flight[165]) / 2.0, 5.0, 0.12);
            }
        }
    }
}

#[test]
fn a_corner_on_a_slope_holds_a_walker_still() {
    for heading in [[1.0, 0.0, -0.2], [0.6, 0.0, -0.8], [0.1, 0.0, -1.0]] {
        let mut world = World::default();
        world
            .add_solid(Solid::cuboid([40.0, 1.0, 40.0]).at([0.0, -1.0, 0.0]).rotated(Rotator::new(0.0, -28.0, 22.0)))
            .unwrap();
        block(&mut world, FrameId::WORLD, [1.0, 40.0, 40.0], [1.0, 0.0, 0.0]);
        block(&mut world, FrameId::WORLD, [40.0, 40.0, 1.0], [0.0, 0.0, -1.0]);
        let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
        path(&mut world, who, FrameId::WORLD, toward(heading), 3.0);
        assert!(speeds(&walk(&mut world, who, FrameId::WORLD, toward(heading), 1.0)).all(|speed| speed < 1e-6));
    }
}

#[test]
fn a_pipe_that_is_well_higher_than_a_step_is_not_crossed_from_any_start() {
    for (rate, start) in
        [30.0, 60.0].into_iter().flat_map(|rate| (0..8).map(move |it| (rate, -2.0 - 0.021 * f64::from(it))))
    {
        let (mut world, deck) = world_with_deck(Frame::new());
        world.set_tick_rate(rate).unwrap();
        world.add_solid(Solid::cylinder(0.24, 9.0).at([0.0, 0.24, 0.0]).rotated(Rotator::from_pitch(90.0))).unwrap();
        let who = person(&mut world, deck, [start, 0.0, 0.0]);
        assert!(end(&walk(&mut world, who, deck, toward([1.0, 0.0, 0.0]), 1.5)).x < 0.0, "{rate} Hz from {start}");
    }
}

#[test]
fn stairs_that_are_a_mesh_are_as_fast() {
    for radius in [0.3, 0.5] {
        let profile =
            (0..80).map(f64::from).flat_map(|step| [0.0, 0.25].map(|rise| [1.0 + 0.25 * step, 0.25 * step + rise]));
        let vertices = profile.flat_map(|[x, y]| [[x, y, -2.0], [x, y, 2.0]]);
        let triangles =
            (0..159).flat_map(|it| [[0, 1, 2], [2, 1, 3]].map(|corners| corners.map(|corner| 2 * it + corner)));
        let (mut world, deck) = world_with_deck(Frame::new());
        world.add_solid(Solid::new(Shape::mesh(vertices, triangles).unwrap())).unwrap();
        let who = world.add_character(Character::new().tuned(|it| it.radius = radius)).unwrap();
        for (way, seconds) in [(1.0, 3.5), (-1.0, 2.8)] {
            let flight = walk(&mut world, who, deck, toward([way, 0.0, 0.0]), seconds);
            assert_near(flight[45].distance(flight[165]) / 2.0, 5.0, 0.12);
        }
    }
}

#[test]
fn a_finely_divided_floor_and_wall_are_walked_as_whole_ones_are() {
    use aboard::{Input, Shape, Solid, World};
    let [whole, fine] = [1, 60].map(|cells: u32| {
        let mut world = World::new();
        let sheet = || {
            Shape::height_field(vec![0.0; (cells as usize + 1).pow(2)], cells as usize + 1, 12.0 / f64::from(cells))
                .unwrap()
        };
        world.add_solid(Solid::new(sheet())).unwrap();
        world.add_solid(Solid::new(sheet()).at([0.0, 0.0, -2.0]).rotated(aboard::Rotator::from_pitch(90.0))).unwrap();
        let id = crate::support::person(&mut world, aboard::FrameId::WORLD, [-4.0, 0.0, 0.0]);
        world.set_input(id, Input::walk([0.8, 0.0, -0.6])).unwrap();
        (0..120).for_each(|_| world.step());
        world.character(id).unwrap().pose().position
    });
    assert!(whole.x > 3.0 && (whole.z + 1.7).abs() < 1e-4 && whole.distance(fine) < 1e-4, "{whole} and {fine}");
}

#[test]
fn a_ledge_is_climbed_while_pressing_on_a_rough_wall() {
    let mut stuck = Vec::new();
    for (roughness, ledge) in [0.001, 0.005, 0.02].into_iter().flat_map(|it| [(it, 0.2), (it, 0.3)]) {
        for (seed, degrees) in (0..8).flat_map(|seed| [10.0_f64, 30.0, 50.0, 70.0].map(|it| (seed, it))) {
            let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(seed));
            floor(&mut world, FrameId::WORLD, 40.0);
            block(&mut world, FrameId::WORLD, [8.0, ledge, 10.0], [0.0, ledge / 2.0, -6.0]);
            let heights = (0..26 * 41).map(|_| roughness * (2.0 * random.f64() - 1.0));
            let at = |(index, height): (u32, f64)| {
                [0.5 + height, f64::from(index / 41) / 10.0, 1.5 - f64::from(index % 41) / 10.0]
            };
            let cells = (0..25 * 41).filter(|index| index % 41 < 40);
            let triangles = cells.flat_map(|it| [[it, it + 1, it + 41], [it + 1, it + 42, it + 41]]);
            world.add_solid(Solid::new(Shape::mesh((0..).zip(heights).map(at), triangles).unwrap())).unwrap();
            let who = person(&mut world, FrameId::WORLD, [0.0, 0.0, 0.5]);
            let (sin, cos) = degrees.to_radians().sin_cos();
            let way = walk(&mut world, who, FrameId::WORLD, toward([sin, 0.0, -cos]), 3.0);
            let is_up = way.iter().any(|feet| feet.y > ledge - MM);
            stuck.extend((!is_up).then(|| (roughness, ledge, seed, degrees, end(&way))));
        }
    }
    assert_eq!(stuck, []);
}
