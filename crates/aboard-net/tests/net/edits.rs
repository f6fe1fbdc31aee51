//! Law 7: every peer ends with the host's world, whatever its game has changed in place.

use aboard::glam::DVec3;
use aboard::voxel::{Block, Grid};
use aboard::{
    Absolute, Body, Character, CharacterSettings, Crate, CustomState, Effect, Field, Frame, FrameId, Joint, JointKind,
    Keep, Law, Layers, Motion, Object, OnCrush, Pose, Rotator, Seat, Shape, Ship, Solid, Space, Spawner, Steering,
    Volume, Wave, World,
};
use aboard_net::Authority;

use crate::data::Health;
use crate::party::{BOTH, Party, add_box, fast_deck, walk};

/// The mass that marks the players' characters, which are never removed.
const GUEST: f64 = 77.0;

fn guest() -> Character {
    let mut settings = CharacterSettings::default();
    settings.mass = GUEST;
    Character::new().settings(settings)
}

/// All that the game can set, of every thing.
fn census(world: &World) -> Vec<String> {
    let id = |object: Object| format!("{object} {:?} {:?}", world.user_id(object), world.data::<Health>(object));
    let frames = world.frames().map(|it| {
        let body = world.body(it.id()).ok().map(|body| body.settings());
        let parent = it.parent().filter(|_| body.is_none() && it.owner().is_none());
        let built = (parent, it.local_scale(), it.absolute(), it.socket("mast").is_ok(), it.motion());
        format!("{} {:?} {body:?} {built:?}", id(it.id().into()), it.owner())
    });
    let solids = world.solids().map(|it| {
        let blocks = it.grid().map(|grid| (grid.solid_count(), grid.bounds()));
        format!(
            "{} {:?}",
            id(it.id().into()),
            (
                it.frame(),
                it.local_pose(),
                it.outline(),
                it.layers(),
                it.grip(),
                it.tag(),
                it.surface_velocity(),
                it.scale(),
                blocks
            )
        )
    });
    let volumes = world.volumes().map(|it| {
        format!(
            "{} {:?}",
            id(it.id().into()),
            (it.local_pose(), it.local_scale(), it.shape(), it.mask(), it.waves(), it.current())
        )
    });
    let fields = world
        .fields()
        .map(|it| format!("{} {:?}", id(it.id().into()), (it.law(), it.priority(), it.local_pose(), it.local_scale())));
    let crates = world.crates().map(|it| format!("{} {:?}", id(it.id().into()), (it.size(), it.mass(), it.tag())));
    let people = world.characters().map(|it| {
        format!(
            "{} {:?}",
            id(it.id().into()),
            (it.settings(), it.own_frame(), it.is_enabled(), it.parameter("lean"), it.load())
        )
    });
    let seats =
        world.seats().map(|it| format!("{} {:?}", id(it.id().into()), (it.sitter(), it.local_pose(), it.reach())));
    let joints = world.joints().map(|it| {
        let mut joint = it.settings();
        // A winch may still be winding.
        joint.length = joint.length.filter(|_| joint.motor.is_none());
        format!("{} {joint:?}", id(it.id().into()))
    });
    let gravity = [world.gravity().to_string()];
    frames
        .chain(solids)
        .chain(volumes)
        .chain(fields)
        .chain(crates)
        .chain(people)
        .chain(seats)
        .chain(joints)
        .chain(gravity)
        .collect()
}

fn some_things(world: &mut World, dice: &mut fastrand::Rng) -> Vec<Object> {
    world.changes(&mut Default::default()).things().filter(|_| dice.u32(..4) == 0).collect()
}

/// One call at random. Many are refused, which must leave no trace.
fn edit(world: &mut World, dice: &mut fastrand::Rng) -> Option<()> {
    let (number, at) = (0.5 + dice.f64(), DVec3::new(dice.f64(), 1.0 + dice.f64(), dice.f64()) * 15.0);
    let frame = dice.choice(world.frames().map(|it| it.id()).collect::<Vec<_>>())?;
    let solid = dice.choice(world.solids().map(|it| it.id()).collect::<Vec<_>>());
    let volume = dice.choice(world.volumes().map(|it| it.id()).collect::<Vec<_>>());
    let field = dice.choice(world.fields().map(|it| it.id()).collect::<Vec<_>>());
    let held = dice.choice(world.crates().map(|it| it.id()).collect::<Vec<_>>());
    let who = dice.choice(world.characters().map(|it| it.id()).collect::<Vec<_>>());
    let first = world.characters().next().map(|it| it.id());
    let corner = [dice.i32(0..9), dice.i32(0..9), dice.i32(0..9)];
    let seat = dice.choice(world.seats().map(|it| it.id()).collect::<Vec<_>>());
    let other = dice.choice(world.frames().map(|it| it.id()).collect::<Vec<_>>())?;
    let joint = dice.choice(world.joints().map(|it| it.id()).collect::<Vec<_>>());
    let (layers, flag, pose) = (Layers(dice.u32(..) | 1), dice.bool(), Pose::new(at, Rotator::from_yaw(90.0 * number)));
    let outcome = match dice.u32(..120) {
        0 => world.add_frame(Frame::new().on(frame).at(at)).map(drop),
        1 => world.add_solid(Solid::sphere(number).on(frame).at(at)).map(drop),
        2 => world.add_solid(Solid::voxels(Grid::default(), 0.5).on(frame).at(at)).map(drop),
        3 => world.add_volume(Volume::trigger(Shape::sphere(number)).on(frame)).map(drop),
        4 => world.add_field(Field::point(number).within(Shape::sphere(1.0)).on(frame).at(at)).map(drop),
        5 => world.add_crate(Crate::new().on(frame).at(at)).map(drop),
        6 => world.add_seat(Seat::new().on(frame).at(at)).map(drop),
        7 => world.add_body(frame, Body::new()),
        8 => world.remove_body(frame),
        9 => world.remove_solid(solid?),
        10 if dice.bool() => world.remove_frame(frame),
        10 => world.remove_crate(held?),
        11 => world.solid_mut(solid?).ok()?.set_shape(Shape::cuboid([number; 3])),
        12 => world.solid_mut(solid?).ok()?.set_local_pose(Pose::at(at)),
        13 => world.solid_mut(solid?).ok()?.set_grip(number),
        14 => world.volume_mut(volume?).ok()?.set_shape(Shape::cuboid([number; 3])),
        15 => world.volume_mut(volume?).ok()?.set_mask(Layers(dice.u32(..))),
        16 => world.field_mut(field?).ok()?.set_law(Law::Ring { strength: number }),
        17 => world.crate_mut(held?).ok()?.set_size([number; 3]),
        18 => world.crate_mut(held?).ok()?.set_tag(Some("wood")),
        19 => world.set_user_id(solid?, dice.u64(..)),
        20 => world.set_user_id(frame, dice.u64(..)),
        21 => world.set_user_id(who?, dice.u64(..)),
        22 => world.character_mut(who?).map(|mut it| _ = it.own_frame()),
        23 => world.set_block(solid?, corner, Block::STONE).map(drop),
        24 => world.remove_volume(volume?),
        25 => world.remove_field(field?),
        26 => world.remove_seat(seat?),
        27 => world.add_character(Character::new().on(frame).at(at)).map(drop),
        28 => {
            world.remove_character(who.filter(|&who| world.character(who).is_ok_and(|it| it.settings().mass != GUEST))?)
        }
        29 => world.set_gravity([0.0, -9.0 * number, 0.0]),
        30 => world.set_data(dice.choice([Object::from(frame), solid?.into(), who?.into()])?, &Health(dice.u32(..))),
        31 => world.remove_data::<Health>(frame),
        32 => world.solid_mut(solid?).ok()?.set_local_scale([number; 3]),
        33 => world.solid_mut(solid?).ok()?.set_layers(layers),
        34 => world.solid_mut(solid?).ok()?.set_one_way(flag),
        35 => world.solid_mut(solid?).ok()?.set_query_only(flag),
        36 => world.solid_mut(solid?).ok()?.set_surface_velocity([number, 0.0, 0.0]),
        37 => world.solid_mut(solid?).ok()?.set_tag(flag.then_some("iron")),
        38 => world.volume_mut(volume?).ok()?.set_local_pose(pose),
        39 => world.volume_mut(volume?).ok()?.set_felt_acceleration(number - 0.5),
        40 => world.field_mut(field?).ok()?.set_priority(dice.i32(-3..3)),
        41 => world.field_mut(field?).ok()?.set_on_touch(flag),
        42 => world.field_mut(field?).ok()?.set_local_pose(pose),
        43 => world.crate_mut(held?).ok()?.set_mass(30.0 * number),
        44 => world.crate_mut(held?).ok()?.set_layers(layers),
        45 => world.crate_mut(held?).ok()?.set_mask(layers),
        46 => world.crate_mut(held?).ok()?.set_step_height(0.1 * number),
        47 => world.teleport_crate(held?, frame, pose),
        48 => world.frame_mut(frame).ok()?.attach(other, Keep::World),
        49 => world.frame_mut(frame).ok()?.attach_to_socket(other, "mast", Keep::World),
        50 => world.frame_mut(frame).ok()?.detach(Keep::World),
        51 => world.frame_mut(frame).ok()?.set_socket("mast", pose),
        52 => world.frame_mut(frame).ok()?.teleport(pose),
        53 => world.frame_mut(frame).ok()?.set_local_pose(pose),
        54 => world.frame_mut(frame).ok()?.set_local_scale([number; 3]),
        55 => world.frame_mut(frame).ok()?.set_absolute(Absolute { rotation: flag, ..Absolute::default() }),
        56 => world.frame_mut(frame).ok()?.set_motion(Motion::new().spin([0.0, 20.0 * number, 0.0])),
        57 => world.frame_mut(frame).ok()?.pause(),
        58 => world.frame_mut(frame).ok()?.play(),
        59 => world.frame_mut(frame).ok()?.reverse(),
        60 => world.frame_mut(frame).ok()?.seek(number),
        61 => world.frame_mut(frame).ok()?.play_to(number),
        62 => world.frame_mut(frame).ok()?.set_play_speed(number),
        63 => world
            .body_mut(frame)
            .ok()?
            .tune(|body| *body = body.mass(50.0 * number).ship(Ship::new([9.0; 3], [1.0; 3]))),
        64 => world.body_mut(frame).ok()?.add_impulse([number, 0.0, 0.0]),
        65 => world.body_mut(frame).ok()?.set_world_velocity([0.0, number, 0.0]),
        66 => world.body_mut(frame).ok()?.fly([0.0, 0.0, -1.0], [0.0; 3]),
        67 => world.character_mut(who?).ok()?.teleport(frame, pose),
        68 => world.character_mut(who?).ok()?.tune(|settings| settings.height = 1.0 + number),
        69 => world.character_mut(who?).map(|mut it| it.set_enabled(flag)),
        70 => world.character_mut(who?).ok()?.set_parameter("lean", number),
        71 => world.character_mut(who?).ok()?.sit(seat?),
        72 => world.character_mut(who?).map(|mut it| it.leave()),
        73 => world.character_mut(who?).ok()?.enter(CustomState::new("bow")),
        74 => world.character_mut(who?).ok()?.set_velocity([number, 0.0, 0.0]),
        75 => world.character_mut(who?).ok()?.add_effect(Effect::new([number, 0.0, 0.0], Space::Body, 0.2)),
        76 => world.character_mut(who?).ok()?.look_along(at),
        77 => world.add_volume(Volume::interior(Shape::sphere(3.0 * number)).on(frame).at(at)).map(drop),
        78 => world.frame_mut(frame).ok()?.sweep_to(at).map(drop),
        79 => world.frame_mut(frame).ok()?.turn(pose.rotation),
        80 => world.frame_mut(frame).ok()?.set_position(at),
        81 => world.frame_mut(frame).ok()?.set_on_crush(if flag { OnCrush::Stop } else { OnCrush::Continue }),
        82 => world.body_mut(frame).ok()?.set_angular_velocity([0.0, 30.0 * number, 0.0]),
        83 => world.body_mut(frame).map(|mut it| it.release_helm()),
        84 if dice.bool() => world.add_spawner(Spawner::new(solid?, who?).every(0.2).limit(1)).map(drop),
        84 => world.add_spawner(Spawner::new(volume?, who?).every(0.2).limit(1)).map(drop),
        85 => world.remove_spawner(dice.choice(world.spawners().map(|it| it.id()).collect::<Vec<_>>())?),
        86 => world.character_mut(who?).ok()?.add_impulse([40.0 * number, 0.0, 0.0]),
        87 => world.volume_mut(volume?).ok()?.set_shape(Shape::sphere(number)),
        88 => world.volume_mut(volume?).ok()?.set_local_scale([number, 1.0, 1.0]),
        89 => world.field_mut(field?).ok()?.set_local_scale([number; 3]),
        90 => world.seat_mut(seat?).ok()?.set_local_pose(pose),
        91 => world.seat_mut(seat?).ok()?.set_reach(number),
        92 => world.character_mut(who?).ok()?.nudge([0.2 * number, 0.0, 0.0]),
        93 => world.character_mut(who?).ok()?.face(pose.rotation),
        94 => world.crate_mut(held?).ok()?.nudge([0.0, 0.2 * number, 0.0]),
        95 => world.crate_mut(held?).ok()?.face(pose.rotation),
        96 => {
            let things = some_things(world, dice);
            world.add_frame_under(things).map(drop)
        }
        97 => {
            let things = some_things(world, dice);
            world.unpack(&world.pack(things), |_| flag.then_some(other));
            Ok(())
        }
        98..101 => {
            let kinds = [
                JointKind::Fixed,
                JointKind::Ball,
                JointKind::Hinge,
                JointKind::Slider,
                JointKind::Rope,
                JointKind::Spring,
            ];
            world.add_joint(Joint::new(dice.choice(kinds)?, frame, other)).map(drop)
        }
        101 => world.remove_joint(joint?),
        102 => world.joint_mut(joint?).ok()?.tune(|joint| *joint = joint.limits(0.0, number).motor(-number, 900.0)),
        103 => world.joint_mut(joint?).ok()?.tune(|joint| joint.break_force = Some(100.0 * number)),
        104 => world.character_mut(who?).ok()?.carry(frame),
        105 => world.character_mut(who?).ok()?.carry(held?),
        106 => world.character_mut(who?).ok()?.set_hold(flag.then_some(Pose::at([0.0, number, -1.0]))),
        107 => world.character_mut(who?).map(|mut it| it.drop_load()),
        108 => world.add_volume(Volume::water(Shape::cuboid([9.0 * number; 3])).on(frame).at(at)).map(drop),
        109 => world.volume_mut(volume?).ok()?.set_waves([Wave::new(number, 9.0, at)]),
        110 => world.volume_mut(volume?).ok()?.set_current([number, 0.0, 0.0]),
        111 => add_box(world, at, 20.0 * number).map(drop),
        112 => world.set_steering(who?, Steering::go_to(frame, at)),
        113 => world.set_steering(who?, Steering::chase(first?).attacking(number)),
        114 => world.clear_steering(who?),
        115 => world.route(who?, &Steering::go_to(frame, at)).map(drop),
        _ => world.fill_blocks(solid?, corner, [4; 3], dice.choice([Block::AIR, Block::DIRT])?),
    };
    outcome.ok()
}

#[test]
fn random_edits_reach_every_peer_and_so_does_undoing_them() {
    let cases = std::env::var("ABOARD_FUZZ_CASES").map_or(24, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let authority = BOTH[seed as usize % 2];
        let (mut dice, (world, deck)) = (fastrand::Rng::with_seed(seed), fast_deck());
        let mut party = Party::new(world, authority, [guest().on(deck)]);
        for tick in 0..150 {
            let before = party.world.snapshot();
            for _ in 0..dice.u32(..8) {
                edit(&mut party.world, &mut dice);
            }
            if dice.u32(..20) == 0 {
                party.world.restore(&before);
            }
            if tick % 10 == 0 {
                let saved = postcard::to_stdvec(&party.world.snapshot()).unwrap();
                assert!(postcard::from_bytes::<aboard::Snapshot>(&saved).is_ok(), "seed {seed}, tick {tick}");
            }
            if tick == 70 {
                party.invite(guest());
            }
            party.step();
        }
        party.run(240);
        assert_eq!((party.worlds().count(), party.reasons_for_leaving()), (3, vec![]), "seed {seed}");
        let wanted = census(&party.world);
        for seen in party.worlds().map(census) {
            let odd: Vec<_> = seen
                .iter()
                .filter(|it| !wanted.contains(it))
                .chain(wanted.iter().filter(|it| !seen.contains(it)))
                .collect();
            assert!(odd.is_empty(), "seed {seed}: {odd:#?}");
        }
    }
}

#[test]
fn a_change_to_a_large_solids_surface_does_not_send_its_shape() {
    let (mut world, deck) = fast_deck();
    let mut grid = Grid::default();
    (0..4000).for_each(|n| drop(grid.set([n % 61, -9 - n % 7, n % 67], Block::STONE)));
    let belt = world.add_solid(Solid::voxels(grid, 1.0)).unwrap();
    let mut party = Party::new(world, Authority::Owner, [Character::new().on(deck)]);
    party.run(60);
    let sent = |party: &Party| party.host.traffic(party.player(0)).unwrap().reliable_bytes;
    let before = sent(&party);
    party.world.solid_mut(belt).unwrap().set_surface_velocity([2.0, 0.0, 0.0]).unwrap();
    party.run(40);
    assert!(sent(&party) - before < 3000, "{}", sent(&party) - before);
    assert_eq!(party.guests[0].world.solid(belt).unwrap().surface_velocity(), DVec3::X * 2.0);
}

#[test]
fn a_snapshot_of_a_host_or_of_a_client_simulates_everything() {
    for authority in BOTH {
        let (mut world, deck) = fast_deck();
        let falling = add_box(&mut world, DVec3::Y * 900.0, 10.0).unwrap();
        let mut party = Party::new(world, authority, [0.0, 3.0].map(|x| Character::new().on(deck).at([x, 0.0, 0.0])));
        party.run(60);
        for mut copy in party.worlds().map(|world| World::from(world.snapshot())) {
            let (who, height) = (party.guests[1].me, copy.frame(falling).unwrap().pose().position.y);
            copy.set_input(who, walk(1.0, 0.0)).unwrap();
            (0..60).for_each(|_| copy.step());
            assert!(copy.character(who).unwrap().local_pose().position.x > 7.0);
            assert!(copy.frame(falling).unwrap().pose().position.y < height - 4.0);
        }
    }
}

#[test]
fn a_frame_can_be_hung_from_what_rode_it_a_moment_before() {
    for authority in BOTH {
        let (mut world, deck) = fast_deck();
        let chest = world.add_crate(Crate::new().on(deck).at([3.0, 0.5, 0.0])).unwrap();
        let mut party = Party::new(world, authority, [Character::new()]);
        party.run(60);
        party.world.teleport_crate(chest, FrameId::WORLD, Pose::at([0.0, 90.0, 0.0])).unwrap();
        let lid = party.world.frames().find(|it| it.owner() == Some(chest.into())).unwrap().id();
        party.world.frame_mut(deck).unwrap().attach(lid, Keep::World).unwrap();
        party.world.frame_mut(lid).unwrap().set_socket("hinge", Pose::IDENTITY).unwrap();
        party.world.set_user_id(chest, 9).unwrap();
        party.run(60);
        assert_eq!(party.reasons_for_leaving(), []);
        assert_eq!(census(&party.guests[0].world), census(&party.world));
    }
}
