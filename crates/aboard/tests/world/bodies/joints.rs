use aboard::{Error, Input, Joint, JointId, JointKind, Motion, Rotator, Space};

use super::*;
use crate::support::*;

fn bob(world: &mut World, on: FrameId, at: [f64; 3], mass: f64) -> FrameId {
    body(world, Frame::new().on(on).at(at), Solid::sphere(0.1), Body::new().mass(mass))
}

fn door(world: &mut World, deck: FrameId) -> (FrameId, JointId) {
    let leaf = Solid::cuboid([0.06, 2.0, 1.2]).at([0.0, 0.0, 0.6]);
    let door = body(world, Frame::new().on(deck).at([2.0, 1.05, 0.0]), leaf, Body::new().mass(25.0));
    (door, world.add_joint(Joint::hinge(deck, door, DVec3::Y).limits(-100.0, 100.0)).unwrap())
}

/// A deck that is parked, one that is fast, and one that is a body.
fn decks() -> [(World, FrameId); 3] {
    let (mut afloat, ship) = world_with_deck(Frame::new());
    afloat.set_gravity([0.0; 3]).unwrap();
    afloat.add_field(Field::direction([0.0, -G, 0.0]).within(Shape::sphere(90.0)).on(ship)).unwrap();
    afloat.add_body(ship, Body::new().mass(1e6).velocity([40.0, 5.0, 0.0])).unwrap();
    let fast = Frame::new().moving(Motion::new().velocity([300.0, 0.0, 20.0]));
    [world_with_deck(Frame::new()), world_with_deck(fast), (afloat, ship)]
}

#[test]
fn a_pendulum_keeps_its_period_and_its_swing_on_any_deck() {
    for kind in [JointKind::Rope, JointKind::Ball, JointKind::Hinge] {
        for (mut world, deck) in decks() {
            let (sin, cos) = 0.1_f64.sin_cos();
            let bob = bob(&mut world, deck, [2.0 * sin, 5.0 - 2.0 * cos, 0.0], 5.0);
            let reach = if kind == JointKind::Rope { DVec3::ZERO } else { DVec3::new(-2.0 * sin, 2.0 * cos, 0.0) };
            let mut joint = Joint::new(kind, deck, bob).anchors([0.0, 5.0, 0.0], reach);
            joint.axis = DVec3::Z;
            world.add_joint(joint).unwrap();
            let xs = record(&mut world, 20.0, |world| pose_on(world, bob, deck).position.x);
            let crossings: Vec<_> = (1..xs.len()).filter(|&at| xs[at - 1] > 0.0 && xs[at] <= 0.0).collect();
            let period = (crossings[crossings.len() - 1] - crossings[0]) as f64 / (crossings.len() - 1) as f64 / 60.0;
            assert_near(period, std::f64::consts::TAU * (2.0 / G).sqrt(), 0.01);
            let last_swing = xs[1000..].iter().fold(0.0_f64, |most, x| most.max(*x));
            assert!((0.17..0.2).contains(&last_swing), "{kind:?}: {last_swing}");
        }
    }
}

#[test]
fn a_chain_of_ten_links_stretches_under_a_hundredth_with_twenty_or_a_thousand_times_a_links_mass_on_it() {
    for (way, load) in [DVec3::NEG_Y, DVec3::X].into_iter().flat_map(|way| [(way, 20.0), (way, 1000.0)]) {
        for (mut world, deck) in decks() {
            let (top, mut above, mut joints) = (DVec3::Y * 10.0, deck, Vec::new());
            for link in 0..=10 {
                let (start, mass) = (top + way * (0.5 * f64::from(link)), if link == 10 { load } else { 1.0 });
                let size = if link == 10 { DVec3::splat(0.5) } else { DVec3::splat(0.1) + way.abs() * 0.4 };
                let solid = Solid::cuboid(size).at(way * 0.25);
                let next = body(&mut world, Frame::new().on(deck).at(start), solid, Body::new().mass(mass));
                joints.push(world.add_joint(Joint::ball(above, next)).unwrap());
                above = next;
            }
            let gap = |world: &World, id| {
                let [one, other] = world.joint(id).unwrap().ends_at(1.0);
                one.distance(other)
            };
            let stretches = record(&mut world, 6.0, |world| joints.iter().map(|&id| gap(world, id)).sum::<f64>() / 5.0);
            let most = stretches.into_iter().fold(0.0, f64::max);
            assert!(most < 0.01, "{most} from {way} under {load}");
        }
    }
}

#[test]
fn a_door_is_walked_open_as_far_as_its_limit_and_then_sleeps() {
    for (mut world, deck) in decks() {
        let ((door, hinge), walker) = (door(&mut world, deck), person(&mut world, deck, [0.0, 0.0, 0.8]));
        world.body_mut(door).unwrap().tune(|body| body.angular_damping = 0.5).unwrap();
        world.set_input(walker, Input::walk(DVec3::X).in_space(Space::Frame)).unwrap();
        let angles = record(&mut world, 3.0, |world| world.joint(hinge).unwrap().position());
        assert_near(angles.into_iter().fold(0.0, f64::max), 100.0, 0.5);
        assert!(feet_in(&world, walker, deck).x > 8.0);
        play(&mut world, 5.0);
        assert_at(pose_on(&world, door, deck).position, [2.0, 1.05, 0.0], MM);
        assert!(world.body(door).unwrap().is_asleep() && space(&world, door) == deck);
    }
}

#[test]
fn motors_reach_their_speed_stop_at_a_limit_and_hold_only_what_they_are_strong_enough_for() {
    for (mut world, deck) in decks() {
        let ((_, hinge), lift) = (door(&mut world, deck), bob(&mut world, deck, [9.0, 3.0, 0.0], 10.0));
        let slider = world.add_joint(Joint::slider(deck, lift, DVec3::Y).limits(-1.0, 2.0).motor(0.5, 200.0)).unwrap();
        world.joint_mut(hinge).unwrap().tune(|joint| *joint = joint.motor(-30.0, 500.0)).unwrap();
        let positions = |world: &World| [hinge, slider].map(|id| world.joint(id).unwrap().position());
        play(&mut world, 2.0);
        assert_near(positions(&world)[0], -60.0, 0.5);
        assert_near(positions(&world)[1], 1.0, 0.02);
        play(&mut world, 3.0);
        assert_near(positions(&world)[0], -100.0, 0.1);
        assert_near(positions(&world)[1], 2.0, MM);
        world.joint_mut(slider).unwrap().tune(|joint| *joint = joint.motor(0.0, 50.0)).unwrap();
        play(&mut world, 2.0);
        assert_near(positions(&world)[1], -1.0, MM);
    }
}

#[test]
fn a_spring_stretches_by_weight_over_stiffness() {
    for (mut world, deck) in decks() {
        let weight = bob(&mut world, deck, [0.0, 8.0, 0.0], 10.0);
        let spring = Joint::spring(deck, weight, 2.0, 200.0, 60.0).anchors([0.0, 10.0, 0.0], DVec3::ZERO);
        let spring = world.add_joint(spring).unwrap();
        play(&mut world, 6.0);
        assert_near(world.joint(spring).unwrap().position(), 2.0 + 10.0 * G / 200.0, 0.003);
        assert_near(world.joint(spring).unwrap().force(), 10.0 * G, 1.0);
    }
}

#[test]
fn a_joint_breaks_once_past_its_force_and_not_before() {
    for (strength, holds) in [(110.0, true), (90.0, false)] {
        let mut world = grounded_world();
        let weight = bob(&mut world, FrameId::WORLD, [0.0, 3.0, 0.0], 10.0);
        let joint = world.add_joint(Joint::fixed(FrameId::WORLD, weight).break_force(strength)).unwrap();
        let breaks = play(&mut world, 3.0).iter().filter(|it| matches!(it, Event::JointBroke { .. })).count();
        assert_eq!((breaks, world.joint(joint).is_ok()), (usize::from(!holds), holds));
        assert_near(position(&world, weight).y, if holds { 3.0 } else { 0.1 }, 0.005);
    }
}

#[test]
fn a_sleeper_falls_when_its_joint_or_what_it_hangs_from_is_removed() {
    for removes_joint in [true, false] {
        let mut world = grounded_world();
        let hook = world.add_frame(Frame::new().at([0.0, 5.0, 0.0])).unwrap();
        let weight = bob(&mut world, FrameId::WORLD, [0.0, 3.0, 0.0], 10.0);
        let rope = world.add_joint(Joint::rope(hook, weight, 2.0)).unwrap();
        play(&mut world, 3.0);
        assert!(world.body(weight).unwrap().is_asleep());
        if removes_joint { world.remove_joint(rope) } else { world.remove_frame(hook) }.unwrap();
        play(&mut world, 2.0);
        assert_near(position(&world, weight).y, 0.1, 0.005);
        assert_eq!(world.joints().count(), 0);
    }
}

#[test]
fn joined_bodies_collide_only_when_asked() {
    for collide in [false, true] {
        let mut world = weightless_world();
        let [one, other] = [(-2.0, 1.0), (2.0, -1.0)]
            .map(|(x, speed)| cube(&mut world, FrameId::WORLD, [x, 0.0, 0.0], Body::new().velocity([speed, 0.0, 0.0])));
        world.add_joint(Joint::rope(one, other, 9.0).collide(collide)).unwrap();
        play(&mut world, 4.0);
        assert_eq!(position(&world, one).x < position(&world, other).x, collide);
    }
}

#[test]
fn a_weld_shares_momentum_and_casting_off_keeps_each_ones_velocity() {
    let mut world = weightless_world();
    let ship = cube(&mut world, FrameId::WORLD, [0.0; 3], Body::new().mass(900.0).velocity([10.0, 0.0, 0.0]));
    let dinghy = cube(&mut world, FrameId::WORLD, [-3.0, 0.0, 0.0], Body::new().mass(100.0));
    let dock = world.add_joint(Joint::fixed(ship, dinghy)).unwrap();
    play(&mut world, 3.0);
    assert_at(pose_on(&world, dinghy, ship).position, [-3.0, 0.0, 0.0], MM);
    world.remove_joint(dock).unwrap();
    play(&mut world, 1.0);
    [ship, dinghy].into_iter().for_each(|id| assert_at(velocity(&world, id), [9.0, 0.0, 0.0], 0.01));
}

#[test]
fn a_crane_lifts_cargo_from_one_ship_under_way_to_another() {
    let mut world = World::new();
    let [ours, theirs] = [0.0, 12.0].map(|x| {
        let ship =
            world.add_frame(Frame::new().at([x, 0.0, 0.0]).moving(Motion::new().velocity([0.0, 0.0, 15.0]))).unwrap();
        floor(&mut world, ship, 8.0);
        ship
    });
    let jib = world.add_frame(Frame::new().on(ours).at([0.0, 8.0, 0.0])).unwrap();
    let cargo = cube(&mut world, ours, [0.0, 0.5, 0.0], Body::new().mass(500.0));
    let rope = Joint::rope(jib, cargo, 7.0).anchors(DVec3::ZERO, [0.0, 0.5, 0.0]).limits(3.0, 7.5).motor(-1.0, 8000.0);
    let rope = world.add_joint(rope).unwrap();
    play(&mut world, 5.0);
    assert_at(pose_on(&world, cargo, ours).position, [0.0, 4.5, 0.0], 0.02);
    for tick in 1..=900 {
        let x = 6.0 - 6.0 * (f64::from(tick) / 900.0 * std::f64::consts::PI).cos();
        world.frame_mut(jib).unwrap().set_local_pose(Pose::at([x, 8.0, 0.0])).unwrap();
        world.step();
    }
    world.joint_mut(rope).unwrap().tune(|rope| *rope = rope.motor(1.0, 8000.0)).unwrap();
    play(&mut world, 8.0);
    assert_at(pose_on(&world, cargo, theirs).position, [0.0, 0.5, 0.0], 0.5);
    assert_eq!(space(&world, cargo), theirs);
}

#[test]
fn a_winch_stalls_under_more_than_its_strength() {
    let mut world = grounded_world();
    let cargo = cube(&mut world, FrameId::WORLD, [0.0, 0.5, 0.0], Body::new().mass(500.0));
    let rope = Joint::rope(FrameId::WORLD, cargo, 7.5).anchors([0.0, 8.0, 0.0], DVec3::ZERO).motor(-1.0, 2000.0);
    world.add_joint(rope).unwrap();
    play(&mut world, 5.0);
    assert_near(position(&world, cargo).y, 0.5, 0.02);
}

#[test]
fn a_rope_bridge_is_crossed() {
    for (mut world, deck) in decks() {
        [-3.0, 11.0].into_iter().for_each(|x| _ = block(&mut world, deck, [6.0, 5.0, 4.0], [x, 2.5, 0.0]));
        let sag = |x: f64| 4.95 - 0.6 * (1.0 - (x / 4.0 - 1.0).powi(2));
        let mut last = deck;
        for plank in 0..10 {
            let [from, to] = [plank, plank + 1].map(|end| f64::from(end) * 0.8).map(|x| DVec3::new(x, sag(x), 0.0));
            let frame =
                Frame::new().on(deck).at(from).rotated(Rotator::from_roll(((to - from).y / 0.8).atan().to_degrees()));
            let next =
                body(&mut world, frame, Solid::cuboid([0.74, 0.08, 1.4]).at([0.4, 0.0, 0.0]), Body::new().mass(12.0));
            let axis = DVec3::Z;
            world.add_joint(Joint::hinge(last, next, axis)).unwrap();
            last = next;
        }
        let end = pose_on(&world, last, deck).inverse_point(DVec3::new(8.0, 4.95, 0.0));
        world.add_joint(Joint::hinge(deck, last, DVec3::Z).anchors([8.0, 4.95, 0.0], end)).unwrap();
        let walker = person(&mut world, deck, [-2.0, 5.0, 0.0]);
        play(&mut world, 1.0);
        world.set_input(walker, Input::walk([0.5, 0.0, 0.0])).unwrap();
        let way = record(&mut world, 6.0, |world| feet_in(world, walker, deck));
        assert!(way.iter().all(|feet| (3.9..5.3).contains(&feet.y) && feet.z.abs() < 0.1), "{way:?}");
        assert!(way[way.len() - 1].x > 10.0, "{}", way[way.len() - 1]);
    }
}

#[test]
fn a_snapshot_goes_on_bit_for_bit() {
    for (mut world, deck) in decks() {
        let (door, _) = door(&mut world, deck);
        let weight = bob(&mut world, deck, [4.0, 2.0, 1.0], 3.0);
        world.add_joint(Joint::rope(door, weight, 2.4).motor(-0.3, 900.0)).unwrap();
        play(&mut world, 1.0);
        let mut copy = World::from(postcard::from_bytes::<aboard::Snapshot>(&state_of(&world)).unwrap());
        assert_eq!(play(&mut world, 2.0), play(&mut copy, 2.0));
        assert!(state_of(&world) == state_of(&copy));
    }
}

#[test]
fn a_bad_joint_is_refused_by_the_name_of_its_fault() {
    let mut world = grounded_world();
    let (ground, weight) = (FrameId::WORLD, bob(&mut world, FrameId::WORLD, [0.0, 3.0, 0.0], 10.0));
    let faults = [
        ("b", Joint::ball(weight, weight)),
        ("axis", Joint::hinge(ground, weight, DVec3::ZERO)),
        ("length", Joint::rope(ground, weight, -1.0)),
        ("limits", Joint::slider(ground, weight, DVec3::X).limits(1.0, -1.0)),
        ("motor", Joint::ball(ground, weight).motor(1.0, 1.0)),
        ("anchor", Joint::ball(ground, weight).anchors(DVec3::NAN, DVec3::ZERO)),
        ("break_force", Joint::fixed(ground, weight).break_force(f64::NAN)),
    ];
    faults.into_iter().for_each(|(name, joint)| assert_invalid(&mut world, name, |world| world.add_joint(joint)));
    let chest = world.add_crate(aboard::Crate::new()).unwrap();
    let chest = world.crate_ref(chest).unwrap().own_frame();
    assert!(matches!(refusal(&mut world, |world| world.add_joint(Joint::ball(ground, chest))), Error::Simulated(_)));
}

#[test]
fn a_body_far_from_its_anchor_on_a_fast_rotor_is_drawn_in_and_one_on_a_slider_stays_finite() {
    for kind in [JointKind::Ball, JointKind::Hinge, JointKind::Fixed, JointKind::Slider] {
        let mut world = World::new();
        let rotor = world.add_frame(Frame::new().moving(Motion::new().spin([0.0, 9000.0, 0.0]))).unwrap();
        let bob = bob(&mut world, FrameId::WORLD, [4.0, 0.0, 0.0], 20.0);
        let mut joint = Joint::new(kind, rotor, bob).anchors([0.0; 3], [0.0; 3]);
        joint.axis = if kind == JointKind::Slider { DVec3::X } else { DVec3::Y };
        world.add_joint(joint).unwrap();
        play(&mut world, 4.0);
        let distance = position(&world, bob).length();
        assert!(distance < if kind == JointKind::Slider { 1e7 } else { 0.01 }, "{kind:?}: {distance}");
    }
}

#[test]
fn a_light_foot_that_is_fixed_far_from_a_heavy_body_lands_without_gaining_speed() {
    for (tick_rate, tilt) in [30.0, 60.0, 144.0].into_iter().flat_map(|rate| (0..12).map(move |tilt| (rate, tilt))) {
        let mut world = World::new();
        world.set_tick_rate(tick_rate).unwrap();
        floor(&mut world, FrameId::WORLD, 40.0);
        let turned = Frame::new().at([0.0, 1.0, 0.0]).rotated(Rotator::new(-46.0, 15.0 * f64::from(tilt), -76.0));
        let foot = body(&mut world, turned, Solid::cuboid([0.76; 3]), Body::new().mass(2.0));
        let falling = Body::new().mass(120.0).velocity([-1.0, -2.7, 2.8]);
        let top = body(&mut world, Frame::new().at([0.1, 3.1, -1.7]), Solid::cuboid([0.1, 0.4, 0.5]), falling);
        world.add_joint(Joint::fixed(foot, top)).unwrap();
        // What its speed and its fall could give it.
        let speeds = record(&mut world, 2.0, |world| velocity(world, top).length());
        assert!(speeds.iter().all(|&speed| speed < 9.0), "{tick_rate} {tilt}");
    }
}

#[test]
fn a_teleport_breaks_a_joint_unless_both_ends_go() {
    for (kind, both) in [JointKind::Rope, JointKind::Fixed, JointKind::Spring]
        .into_iter()
        .flat_map(|kind| [(kind, false), (kind, true)])
    {
        let (mut world, deck) = world_with_deck(Frame::new());
        let ends = [0.0, 3.0].map(|x| bob(&mut world, deck, [x, 0.1, 0.0], 5.0));
        let joint = world.add_joint(Joint::new(kind, ends[0], ends[1])).unwrap();
        play(&mut world, 0.5);
        for (end, x) in ends.into_iter().zip([60.0, 63.0]).take(if both { 2 } else { 1 }) {
            world.frame_mut(end).unwrap().teleport(Pose::at([x, 0.1, 0.0])).unwrap();
        }
        let has_broken = play(&mut world, 0.5).iter().any(|event| matches!(event, Event::JointBroke { .. }));
        assert_eq!((has_broken, world.joint(joint).is_ok()), (!both, both), "{kind:?}");
        assert!(velocity(&world, ends[0]).length() < 0.1);
    }
}
