use aboard::voxel::{Grid, Terrain};
use aboard::{Character, Field};
use proptest::prelude::*;

use super::*;

const OUTSIDE: [f64; 3] = [-12.5, 0.0, 0.5];

#[test]
fn a_chaser_goes_round_to_a_raised_door() {
    for top in [2, 3] {
        for mut land in Land::still_and_sailing(&[&KEEP[..], &[([4, 1, 0], [4, top, 0], Block::AIR)]].concat()) {
            let (chaser, _) = duel(&mut land, OUTSIDE, [0.0; 3]);
            let path = path_to_attack(&mut land, chaser, 9.0);
            assert!(path.iter().any(|feet| feet.floor() == DVec3::new(4.0, 1.0, 0.0)));
        }
    }
}

#[test]
fn a_chaser_waits_by_the_wall_and_comes_through_a_hole_just_dug() {
    for mut land in Land::still_and_sailing(&KEEP) {
        let (chaser, _) = duel(&mut land, OUTSIDE, [-3.6, 0.0, 0.5]);
        assert!(attackers(&play(&mut land.world, 4.0)).is_empty());
        let pose = land.world.character(chaser).unwrap().local_pose();
        assert_at(pose.position, [-5.5, 0.0, 0.5], 0.5);
        play(&mut land.world, 2.0);
        assert_eq!(land.world.character(chaser).unwrap().local_pose(), pose);

        land.put([2, 0, 4], Block::AIR);
        assert!(land.path(chaser, 1.0).iter().all(|feet| feet.x < -5.0), "one block is too low");
        land.put([2, 1, 4], Block::AIR);
        path_to_attack(&mut land, chaser, 6.0);
    }
}

#[test]
fn a_chaser_climbs_stairs_and_crosses_a_narrow_bridge_with_a_bend() {
    let stairs = (0..5).map(|step| ([step, 0, 0], [step, step, 0], Block::STONE));
    let bridge = [([5, 4, 0], [9, 4, 0], Block::PLANKS), ([9, 4, 0], [9, 4, 8], Block::PLANKS)];
    for mut land in Land::still_and_sailing(&Vec::from_iter(stairs.chain(bridge).chain([FIELD]))) {
        let (chaser, _) = duel(&mut land, [9.5, 0.0, 8.5], [9.5, 5.0, 8.5]);
        assert_near(path_to_attack(&mut land, chaser, 11.0).last().unwrap().y, 5.0, 0.02);
    }
}

#[test]
fn a_chaser_drops_down_a_shaft_but_not_a_deep_one() {
    for (depth, drops) in [(3, true), (4, true), (5, false)] {
        let cellar =
            [FIELD, ([-8, -depth, 0], [0, 1 - depth, 0], Block::AIR), ([0, -depth, 0], [0, -1, 0], Block::AIR)];
        let mut land = Land::still(&cellar);
        let (chaser, _) = duel(&mut land, OUTSIDE, [-6.5, f64::from(-depth), 0.5]);
        assert_eq!(attackers(&play(&mut land.world, 6.0)).contains(&chaser), drops, "{depth} deep");
        assert_eq!(land.feet(chaser).y < -1.0, drops);
    }
}

#[test]
fn a_chaser_swims_a_moat_and_stops_at_a_chasm() {
    for (block, crosses) in [(Block::WATER, true), (Block::AIR, false)] {
        let mut land = Land::still(&[FIELD, ([-6, -5, -16], [-2, -1, 15], block)]);
        let (chaser, _) = duel(&mut land, OUTSIDE, [3.5, 0.0, 0.5]);
        assert_eq!(attackers(&play(&mut land.world, 9.0)).contains(&chaser), crosses);
        assert_near(land.feet(chaser).y, 0.0, 0.02);
    }
}

#[test]
fn chasers_fit_their_way_to_the_size_of_the_cells() {
    for cell in [0.125, 0.25, 0.5, 2.0] {
        let cells = |metres: [f64; 3]| (DVec3::from(metres) / cell).floor().as_ivec3().to_array();
        let fill = |from, to: [f64; 3], block| (cells(from), cells(to.map(|edge| edge - 0.01)), block);
        let rise = cell.max(1.0);
        let fills = [
            fill([-8.0, -2.0, -8.0], [8.0, 0.0, 8.0], Block::GRASS),
            fill([2.0, 0.0, -8.0], [8.0, rise, 8.0], Block::DIRT),
            fill([-2.0, 0.0, -8.0], [0.0, 6.0, 8.0], Block::STONE),
            fill([-2.0, 0.0, 4.0], [0.0, 2.0, 5.0], Block::AIR),
        ];
        let mut land = Land::new(Frame::new(), cell, &fills);
        let (chaser, _) = duel(&mut land, [-6.0, 0.0, -5.0], [6.0, rise, -5.0]);
        path_to_attack(&mut land, chaser, 10.0);
    }
}

#[test]
fn chasers_cross_generated_land() {
    for seed in 0..4 {
        let mut grid = Grid::default();
        Terrain::new(seed).with_hills(9.0, 70.0).generate(&mut grid, [-32, -14, -32], [31, 30, 31]).unwrap();
        let mut land = Land::of(Frame::new(), 1.0, grid);
        hunt(&mut land, [0.5, 0.0, 0.5], 5, seed);
        assert_eq!(attackers(&play(&mut land.world, 30.0)).len(), 5, "seed {seed}");
    }
}

#[test]
fn a_chaser_finds_the_door_from_far_away() {
    let land = [([-8, -1, -8], [399, -1, 7], Block::GRASS), ([380, 0, -8], [380, 3, 5], Block::STONE)];
    let mut land = Land::still(&land);
    let (chaser, _) = duel(&mut land, [395.5, 0.0, 0.5], [0.0; 3]);
    path_to_attack(&mut land, chaser, 85.0);
}

#[test]
fn a_chaser_is_born_with_the_jump_that_its_gravity_needs() {
    let mut land = Land::still(&[FIELD, ([-2, 0, -2], [2, 0, 2], Block::STONE)]);
    land.world.add_field(Field::direction([0.0, -30.0, 0.0])).unwrap();
    let (chaser, _) = duel(&mut land, OUTSIDE, [0.5, 1.0, 0.5]);
    path_to_attack(&mut land, chaser, 5.0);
}

/// Passages one block wide between 8 by 8 rooms. Each opens north or east, which joins them all in one way only.
fn maze(opens_north: &[bool], steps: &[bool]) -> Vec<Fill> {
    let mut fills = vec![FIELD, ([-8, 0, -8], [8, 4, 8], Block::STONE), ([-8, 0, -7], [-8, 1, -7], Block::AIR)];
    for (room, (&north, &step)) in (0..).zip(opens_north.iter().zip(steps)) {
        let (x, z) = (room % 8 * 2 - 7, room / 8 * 2 - 7);
        let [far_x, far_z] = if z < 7 && (north || x == 7) { [x, z + 1] } else { [7.min(x + 1), z] };
        fills.push(([x, 0, z], [far_x, 2, far_z], Block::AIR));
        if step && room != 63 {
            fills.push(([far_x, 0, far_z], [far_x, 0, far_z], Block::DIRT));
        }
    }
    fills
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(8) })]

    #[test]
    fn a_pack_files_through_a_maze_with_steps(
        opens_north in prop::collection::vec(any::<bool>(), 64),
        steps in prop::collection::vec(prop::bool::weighted(0.3), 64),
        frame in prop::sample::select(vec![Frame::new(), ship()]),
        seed: u64,
    ) {
        let mut land = Land::new(frame, 1.0, &maze(&opens_north, &steps));
        hunt(&mut land, [7.5, 0.0, -6.5], 8, seed);
        prop_assert_eq!(slay(&mut land, 50.0), 8);
    }
}

#[test]
fn a_chaser_follows_a_runner_and_strikes_once_a_cooldown() {
    let mut land = Land::still(&[FIELD]);
    let (chaser, target) = duel(&mut land, OUTSIDE, [0.0; 3]);
    land.walk(target, [0.3, 0.0, 0.4]);
    path_to_attack(&mut land, chaser, 6.0);
    let blows = record(&mut land.world, 3.0, |world| attackers(world.events()).contains(&chaser));
    assert_eq!(blows.iter().filter(|&&blow| blow).count(), 3);
    assert!(blows[59] && blows[119]);
}

#[test]
fn reach_does_not_pass_through_a_wall() {
    let mut land = Land::still(&KEEP);
    let target = land.person([-3.5, 0.0, 0.5]);
    let giant = Character::new().user_id(4).tuned(|settings| settings.height = 2.5);
    land.world.add_spawner(Spawner::new(land.solid, target).every(0.1).limit(1).reach(30.0).character(giant)).unwrap();
    let events = play(&mut land.world, 8.0);
    assert!(attackers(&events).is_empty());
    assert_eq!(land.world.user_id(spawned(&events)[0]), Ok(4));
}
