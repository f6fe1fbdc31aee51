use aboard::glam::DVec3;
use aboard::{Body, Character, Crate, Field, Frame, FrameId, Keep, Motion, Pose, Rotator, Seat, Solid, World};
use aboard_net::{Authority, Disconnect};

use crate::party::*;

fn assert_alike(host: &World, client: &World) {
    let near = |a: Pose, b: Pose| {
        a.position.distance(b.position) < 5.0 * MM && aboard::rotation::angle_between(a.rotation, b.rotation) < 0.3
    };
    assert!(host.frames().map(|it| it.id()).eq(client.frames().map(|it| it.id())));
    assert!(host.solids().map(|it| (it.id(), it.frame(), it.scale())).eq(client.solids().map(|it| (
        it.id(),
        it.frame(),
        it.scale()
    ))));
    assert!(host.crates().map(|it| (it.id(), it.frame())).eq(client.crates().map(|it| (it.id(), it.frame()))));
    assert!(
        host.characters().map(|it| (it.id(), it.settings())).eq(client.characters().map(|it| (it.id(), it.settings())))
    );
    for (ours, theirs) in host.frames().zip(client.frames()) {
        assert!(near(ours.pose(), theirs.pose()), "{:?}: {:?} {:?}", ours.id(), ours.pose(), theirs.pose());
    }
    assert!(host.characters().zip(client.characters()).all(|(ours, theirs)| near(ours.pose(), theirs.pose())));
    assert!(host.bodies().map(|it| (it.id(), it.settings())).eq(client.bodies().map(|it| (it.id(), it.settings()))));
    assert_eq!(host.gravity(), client.gravity());
}

/// Does one thing that a host's game might, whether or not the world allows it.
pub fn meddle(world: &mut World, random: &mut fastrand::Rng, spared: &[FrameId]) {
    let frames: Vec<_> = world.frames().map(|it| it.id()).filter(|id| !spared.contains(id)).collect();
    let [frame, other] = [0; 2].map(|_| random.choice(&frames).copied().unwrap_or(FrameId::WORLD));
    let mut spot = || DVec3::new(random.f64() * 24.0 - 12.0, random.f64() * 2.0 + 1.0, random.f64() * 6.0 + 6.0);
    let (at, aloft) = (spot(), spot() + DVec3::Y * 30.0);
    let monster = random
        .choice(world.characters().filter(|it| world.user_id(it.id()) == Ok(7)).map(|it| it.id()).collect::<Vec<_>>());
    let some_crate = random.choice(world.crates().map(|it| it.id()).collect::<Vec<_>>());
    let outcome = match random.u8(..18) {
        0 => world.add_frame(Frame::new().on(frame).at(aloft)).map(drop),
        1 => world.add_frame(Frame::new().on(frame).at(aloft).spinning([0.0, 20.0, 0.0])).map(drop),
        2 => world.add_solid(Solid::sphere(0.2).on(frame).at(aloft)).map(drop),
        3 => world.add_crate(Crate::new().at(at)).map(drop),
        4 => world.add_character(Character::new().at(at).user_id(7)).map(drop),
        5 => world
            .add_seat(Seat::new().on(frame))
            .and(world.add_field(Field::point(1.0).within(aboard::Shape::sphere(0.5)).on(frame).at(aloft)))
            .map(drop),
        6 => world.remove_frame(frame),
        7 => monster.map_or(Ok(()), |id| world.remove_character(id)),
        8 => some_crate.map_or(Ok(()), |id| world.remove_crate(id)),
        9 => {
            monster.map_or(Ok(()), |id| world.character_mut(id)?.tune(|settings| settings.height = 1.2 + random.f64()))
        }
        10 => world.frame_mut(frame).and_then(|mut it| it.attach(other, Keep::World)),
        11 => world.frame_mut(frame).and_then(|mut it| it.set_local_scale([1.0, 1.1, 0.9])),
        12 => world.frame_mut(frame).and_then(|mut it| it.teleport(Pose::new(aloft, Rotator::from_yaw(40.0)))),
        13 => world.frame_mut(frame).and_then(|mut it| it.set_motion(Motion::new().spin([0.0, -5.0, 0.0]))),
        14 => add_box(world, at, 30.0).map(drop),
        15 => world.add_body(frame, Body::new().gravity_scale(0.0).damping(5.0, 5.0)),
        16 => world.remove_body(frame),
        _ => world.set_gravity([0.0, -9.0 - random.f64(), 0.0]),
    };
    drop(outcome);
}

#[test]
fn whatever_the_hosts_game_adds_changes_and_removes_reaches_its_clients() {
    for (seed, authority) in (0..6).zip(BOTH.into_iter().cycle()) {
        let ((world, deck), mut random) = (deck(Frame::new()), fastrand::Rng::with_seed(seed));
        let mut party = Party::new(world, authority, [Character::new().on(deck)]);
        let mut most_frames = 0;
        for tick in 0..300 {
            most_frames = party.world.frames().count().max(most_frames);
            (0..random.u8(..3)).for_each(|_| meddle(&mut party.world, &mut random, &[deck]));
            if tick == 150 {
                party.invite(Character::new().on(deck).at([0.0, 0.0, -5.0]));
            }
            party.step();
        }
        for id in party.world.frames().map(|it| it.id()).collect::<Vec<_>>() {
            if let Ok(mut body) = party.world.body_mut(id) {
                body.tune(|body| *body = body.gravity_scale(0.0).damping(20.0, 20.0)).unwrap();
            }
            party.world.frame_mut(id).unwrap().pause().ok();
        }
        party.run(400);
        assert!(most_frames > 5);
        for guest in &party.guests {
            assert_eq!(guest.ended, None, "seed {seed}");
            assert_alike(&party.world, &guest.world);
        }
    }
}

#[test]
fn what_a_client_adds_by_itself_stays_its_own() {
    let (world, deck) = deck(Frame::new());
    let mut party = Party::new(world, Authority::Owner, [Character::new().on(deck)]);
    let own = party.guests[0].world.add_crate(Crate::new().on(deck).at([5.0, 2.0, 0.0])).unwrap();
    let frame = party.world.add_frame(Frame::new().at([0.0, 9.0, 0.0])).unwrap();
    party.world.add_solid(Solid::sphere(1.0).on(frame)).unwrap();
    let hosts = party.world.add_crate(Crate::new().on(deck).at([-5.0, 0.5, 0.0])).unwrap();
    party.run(90);
    let seen = &mut party.guests[0].world;
    assert!(seen.is_local(own) && !seen.is_local(hosts) && seen.crate_ref(own).unwrap().is_grounded());
    seen.remove_crate(own).unwrap();
    assert_alike(&party.world, &party.guests[0].world);
}

#[test]
fn a_thousand_monsters_take_turns_in_the_packets_and_all_arrive() {
    let mut world = World::default();
    world.add_solid(Solid::cuboid([400.0, 1.0, 400.0]).at([0.0, -0.5, 0.0])).unwrap();
    let monsters: Vec<_> = (0..1000)
        .map(|i| world.add_character(Character::new().at([i / 32 * 3, 0, i % 32 * 3].map(f64::from))).unwrap())
        .collect();
    let mut party = Party::new(world, Authority::Owner, [Character::new().at([-9.0, 0.0, 0.0])]);
    for (input, ticks) in [(walk(0.6, 0.8), 40), (walk(0.0, 0.0), 180)] {
        monsters.iter().for_each(|&id| party.world.set_input(id, input).unwrap());
        party.run(ticks);
    }
    assert_alike(&party.world, &party.guests[0].world);
}

#[test]
fn replacing_the_hosts_world_disconnects_its_clients_with_the_reason() {
    let (world, deck) = fast_deck();
    let mut party = Party::new(world, Authority::Owner, [Character::new().on(deck)]);
    party.run(10);
    party.world = World::default();
    party.run(30);
    assert_eq!(
        party.guests[0].ended,
        Some(Disconnect::Closed("the host has replaced its world, or stepped it by itself".into()))
    );
}
