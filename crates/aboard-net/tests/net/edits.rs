//! Law 7: every peer ends with the host's world, whatever its game has changed in place.

use aboard::glam::DVec3;
use aboard::voxel::{Block, Grid};
use aboard::{Body, Character, Crate, Field, Frame, FrameId, Law, Layers, Pose, Seat, Shape, Solid, Volume, World};
use aboard_net::Authority;

use crate::party::{BOTH, Party, add_box, fast_deck, walk};

/// All that the game can set, of every thing.
fn census(world: &World) -> Vec<String> {
    let id = |object: aboard::Object| format!("{object} {:?}", world.user_id(object));
    let frames =
        world.frames().map(|it| format!("{} {:?} {}", id(it.id().into()), it.owner(), world.body(it.id()).is_ok()));
    let solids = world.solids().map(|it| {
        let blocks = it.grid().map(|grid| (grid.solid_count(), grid.bounds()));
        format!(
            "{} {:?}",
            id(it.id().into()),
            (it.frame(), it.local_pose(), it.outline(), it.layers(), it.grip(), it.tag(), blocks)
        )
    });
    let volumes =
        world.volumes().map(|it| format!("{} {:?}", id(it.id().into()), (it.local_pose(), it.shape(), it.mask())));
    let fields = world.fields().map(|it| format!("{} {:?}", id(it.id().into()), (it.law(), it.priority())));
    let crates = world.crates().map(|it| format!("{} {:?}", id(it.id().into()), (it.size(), it.mass(), it.tag())));
    let people = world.characters().map(|it| format!("{} {:?}", id(it.id().into()), (it.settings(), it.own_frame())));
    let seats = world.seats().map(|it| id(it.id().into()));
    frames.chain(solids).chain(volumes).chain(fields).chain(crates).chain(people).chain(seats).collect()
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
    let corner = [dice.i32(0..9), dice.i32(0..9), dice.i32(0..9)];
    let outcome = match dice.u32(..27) {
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
        20 => world
            .set_user_id(frame, dice.u64(..))
            .ok()
            .filter(|()| frame != FrameId::WORLD)
            .map_or_else(|| world.set_user_id(frame, 0), Ok),
        21 => world.set_user_id(who?, dice.u64(..)),
        22 => world.character_mut(who?).map(|mut it| _ = it.own_frame()),
        23 => world.set_block(solid?, corner, Block::STONE).map(drop),
        _ => world.fill_blocks(solid?, corner, [4; 3], dice.choice([Block::AIR, Block::DIRT])?),
    };
    outcome.ok()
}

#[test]
fn random_edits_reach_every_peer_and_so_does_undoing_them() {
    for (seed, authority) in (0..12).zip(BOTH.into_iter().cycle()) {
        let (mut dice, (world, deck)) = (fastrand::Rng::with_seed(seed), fast_deck());
        let mut party = Party::new(world, authority, [Character::new().on(deck)]);
        for tick in 0..150 {
            let before = party.world.snapshot();
            for _ in 0..dice.u32(..5) {
                edit(&mut party.world, &mut dice);
            }
            if dice.u32(..20) == 0 {
                party.world.restore(&before);
            }
            if tick == 70 {
                party.invite(Character::new());
            }
            party.step();
        }
        party.run(120);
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
