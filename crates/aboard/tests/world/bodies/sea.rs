use std::f64::consts::TAU;

use aboard::{Character, Crate, Fin, Input, Joint, Motion, State, Thruster, VolumeId, Wave};

use super::*;
use crate::support::*;

fn ocean(frame: Frame, waves: &[Wave], current: DVec3) -> (World, FrameId, VolumeId) {
    let mut world = World::new();
    let frame = world.add_frame(frame).unwrap();
    let water = Volume::water(Shape::cuboid([2e4, 100.0, 2e4])).on(frame).at([0.0, -50.0, 0.0]);
    let water = world.add_volume(water.waves(waves.iter().copied()).current(current)).unwrap();
    (world, frame, water)
}

fn swell(height: f64, direction: [f64; 3]) -> [Wave; 1] {
    [Wave::new(height, 60.0, direction)]
}

fn spread(values: &[f64]) -> f64 {
    values.iter().fold(f64::MIN, |a, &b| a.max(b)) - values.iter().fold(f64::MAX, |a, &b| a.min(b))
}

fn up_of(world: &World, id: FrameId) -> DVec3 {
    world.frame(id).unwrap().pose().vector(DVec3::Y)
}

fn launch(world: &mut World, at: [f64; 3]) -> FrameId {
    let screw = Thruster::new([0.0, -0.45, 3.0], [0.0, 0.0, -6e3]);
    let fins = [Fin::keel([0.0, -0.6, 0.0], 2.0), Fin::rudder([0.0, -0.5, 3.2], 0.5)];
    let boat = Body::new().mass(4000.0).ship(Ship::boat().thrusters([screw]).fins(fins));
    body(world, Frame::new().at(at), Solid::cuboid([2.4, 0.8, 7.0]), boat)
}

#[test]
fn a_crest_has_its_height_travels_at_the_speed_of_deep_water_and_has_the_normal_of_its_slope() {
    let (mut world, _, water) = ocean(Frame::new(), &swell(2.0, [1.0, 0.0, 0.0]), DVec3::ZERO);
    let surface = |world: &World, x: f64| world.volume(water).unwrap().surface([x, 0.0, 7.0]);
    let heights: Vec<f64> = (0..60).map(|x| surface(&world, x.into()).height).collect();
    assert_near(spread(&heights), 2.0, 1e-9);
    let slope = (surface(&world, 5.001).height - surface(&world, 4.999).height) / 0.002;
    assert_at(surface(&world, 5.0).normal, DVec3::new(-slope, 1.0, 0.0).normalize(), 1e-6);
    play(&mut world, 3.0);
    world.set_tick_rate(144.0).unwrap();
    assert_near(surface(&world, 5.0 + 3.0 * (G * 60.0 / TAU).sqrt()).height, heights[5], 1e-9);
}

#[test]
fn a_raft_follows_the_height_and_slope_of_a_swell_alike_on_a_sea_that_moves() {
    let paths = [0.0, 100.0].map(|speed| {
        let moving = Frame::new().moving(Motion::new().velocity([speed, 0.0, 0.0]));
        let (mut world, sea, water) = ocean(moving, &swell(1.0, [1.0, 0.0, 1.0]), DVec3::ZERO);
        let raft = body(&mut world, Frame::new().on(sea), Solid::cuboid([4.0, 0.6, 4.0]), Body::new().density(500.0));
        play(&mut world, 10.0);
        record(&mut world, 10.0, |world| {
            let surface = world.volume(water).unwrap().surface(position(world, raft));
            assert_near(surface.height, 0.0, 0.05);
            assert_at(up_of(world, raft), surface.normal, 0.01);
            pose_on(world, raft, sea).position
        })
    });
    paths[0].iter().zip(&paths[1]).for_each(|(&still, &moving)| assert_at(moving, still, 0.01));
}

#[test]
fn a_current_carries_rafts_and_swimmers_and_swimmers_ride_the_swell() {
    for height in [0.0, 2.0] {
        let waves = swell(height, [0.0, 0.0, 1.0]);
        let (mut world, sea, _) = ocean(Frame::new(), &waves[..usize::from(height > 0.0)], DVec3::X * 1.5);
        let raft = cube(&mut world, sea, [0.0, 0.0, 9.0], Body::new().density(900.0));
        let swimmer = person(&mut world, sea, [0.0, -1.4, 0.0]);
        play(&mut world, 20.0);
        let start = [position(&world, raft), feet_in(&world, swimmer, sea)];
        let heights = record(&mut world, 10.0, |world| {
            assert_eq!(world.character(swimmer).unwrap().state(), State::Swim);
            feet_in(world, swimmer, sea).y
        });
        assert_near(spread(&heights), height, 0.25);
        assert_near(position(&world, raft).x - start[0].x, 15.0, 0.2);
        assert_near(feet_in(&world, swimmer, sea).x - start[1].x, 15.0, 0.2);
    }
}

#[test]
fn a_boat_steers_only_with_way_on_and_its_screw_does_nothing_in_the_air() {
    let (mut world, ..) = ocean(Frame::new(), &[], DVec3::ZERO);
    let boat = launch(&mut world, [0.0, 0.16, 0.0]);
    let helm = |world: &mut World, ahead: f64, left: f64, seconds: f64| {
        world.body_mut(boat).unwrap().fly([0.0, 0.0, -ahead], [0.0, left, 0.0]).unwrap();
        play(world, seconds);
        let pose = world.frame(boat).unwrap().pose();
        (pose.inverse_vector(velocity(world, boat)), world.body(boat).unwrap().angular_velocity().y)
    };
    assert_near(helm(&mut world, 0.0, 1.0, 5.0).1, 0.0, 0.01);
    let (way, turn) = helm(&mut world, 1.0, 0.0, 15.0);
    assert!(way.z < -3.0 && turn.abs() < 0.01, "{way} {turn}");
    let (way, turn) = helm(&mut world, 1.0, 1.0, 10.0);
    assert!(turn > 10.0 && way.x.abs() < 0.3 * -way.z && up_of(&world, boat).y > 0.95, "{way} {turn}");
    assert!(helm(&mut world, -1.0, 1.0, 20.0).1 < -1.0);

    let mut dry = weightless_world();
    let boat = launch(&mut dry, [0.0; 3]);
    dry.body_mut(boat).unwrap().fly(DVec3::NEG_Z, DVec3::Y).unwrap();
    play(&mut dry, 1.0);
    assert_eq!(velocity(&dry, boat), DVec3::ZERO);
}

#[test]
fn a_tug_tows_a_barge_through_a_swell() {
    let (mut world, ..) = ocean(Frame::new(), &swell(1.0, [1.0, 0.0, 1.0]), DVec3::ZERO);
    let tug = launch(&mut world, [0.0, 0.2, 0.0]);
    let barge =
        body(&mut world, Frame::new().at([0.0, 0.2, 16.0]), Solid::cuboid([4.0, 1.0, 10.0]), Body::new().mass(12e3));
    let rope = world.add_joint(Joint::rope(tug, barge, 10.0).anchors([0.0, 0.0, 2.0], [0.0, 0.0, -5.0])).unwrap();
    world.body_mut(tug).unwrap().fly(DVec3::NEG_Z, DVec3::ZERO).unwrap();
    record(&mut world, 60.0, |world| assert!(world.joint(rope).unwrap().position() < 10.02));
    assert!(position(&world, barge).length() > 40.0, "{}", position(&world, barge));
    assert_eq!([tug, barge].map(|id| space(&world, id)).map(|it| it == tug || it == barge), [false; 2]);
}

/// Ten minutes. Set `ABOARD_VOYAGE_MINUTES` for more.
#[test]
fn a_ship_of_24_metres_keeps_its_crew_and_cargo_in_a_swell_of_two() {
    let waves = [Wave::new(2.0, 50.0, [1.0, 0.0, 0.6]), Wave::new(0.3, 11.0, [-0.2, 0.0, 1.0])];
    let (mut world, ..) = ocean(Frame::new(), &waves, DVec3::ZERO);
    let ship = world.add_frame(Frame::new().at([0.0, 1.5, 0.0])).unwrap();
    block(&mut world, ship, [7.0, 3.0, 24.0], [0.0, -1.5, 0.0]);
    for side in [-1.0, 1.0] {
        block(&mut world, ship, [0.2, 1.2, 24.0], [3.4 * side, 0.6, 0.0]);
        block(&mut world, ship, [7.0, 1.2, 0.2], [0.0, 0.6, 11.9 * side]);
    }
    world.add_body(ship, Body::new().mass(200e3)).unwrap();
    let along = |place: u32| f64::from(place) * 2.5 - 9.0;
    let crew: Vec<_> =
        (0..8).map(|it| world.add_character(Character::new().on(ship).at([0.0, 0.0, along(it)])).unwrap()).collect();
    let mut cargo: Vec<_> =
        (0..6).map(|it| cube(&mut world, ship, [2.0, 0.5, along(it)], Body::new().mass(120.0))).collect();
    cargo.push(body(
        &mut world,
        Frame::new().on(ship).at([-2.0, 0.4, 0.0]),
        Solid::sphere(0.4),
        Body::new().mass(60.0),
    ));
    let chest = world.add_crate(Crate::new().on(ship).at([-2.0, 0.5, 8.0])).unwrap();
    cargo.push(world.crate_ref(chest).unwrap().own_frame());
    let minutes: u32 = std::env::var("ABOARD_VOYAGE_MINUTES").map_or(10, |minutes| minutes.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for second in 0..60 * minutes {
        let way = [random.f64() - 0.5, 0.0, random.f64() - 0.5];
        world.set_input(crew[second as usize % 8], Input::walk(way)).unwrap();
        play(&mut world, 1.0);
        assert!(up_of(&world, ship).y > 0.93 && (0.0..3.5).contains(&position(&world, ship).y), "second {second}");
        let places = crew
            .iter()
            .map(|&who| feet_in(&world, who, ship))
            .chain(cargo.iter().map(|&id| pose_on(&world, id, ship).position));
        for (thing, place) in places.enumerate() {
            assert!(
                place.x.abs() < 3.3 && place.z.abs() < 11.8 && (-0.05..1.2).contains(&place.y),
                "{thing} is at {place} in second {second}"
            );
        }
    }
}

#[test]
fn bad_waves_are_refused() {
    let (mut world, _, water) = ocean(Frame::new(), &[], DVec3::ZERO);
    let faults = [
        ("height", Wave::new(-1.0, 9.0, DVec3::X)),
        ("length", Wave::new(1.0, 0.0, DVec3::X)),
        ("direction", Wave::new(1.0, 9.0, DVec3::Y)),
    ];
    for (name, wave) in faults {
        assert_invalid(&mut world, name, |world| world.volume_mut(water)?.set_waves([wave]));
    }
    let pond = Volume::water(Shape::sphere(9.0)).waves(swell(1.0, [1.0, 0.0, 0.0]));
    assert_invalid(&mut world, "waves", |world| world.add_volume(pond));
}
