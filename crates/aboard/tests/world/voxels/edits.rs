use aboard::glam::IVec3;
use aboard::{Crate, Error};
use proptest::prelude::*;

use super::*;

#[test]
fn digging_wakes_a_sleeper_in_the_same_tick() {
    for (x, z) in [(0, 0), (31, 31), (-1, -32), (32, -33)] {
        for mut land in Land::still_and_sailing(&[GROUND]) {
            let digger = land.person([f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5]);
            for depth in 1..=3 {
                play(&mut land.world, 1.0);
                assert_near(land.feet(digger).y, 1.01 - f64::from(depth), 0.011);
                land.put([x, -depth, z], Block::AIR);
                land.world.step();
                assert!(!land.world.character(digger).unwrap().is_grounded());
            }
        }
    }
}

#[test]
fn a_crate_drops_into_a_hole_dug_under_it() {
    for mut land in Land::still_and_sailing(&[GROUND]) {
        let cargo = land.world.add_crate(Crate::new().size([0.8; 3]).on(land.frame).at([0.5, 0.4, 0.5])).unwrap();
        play(&mut land.world, 1.0);
        land.put([0, -1, 0], Block::AIR);
        play(&mut land.world, 1.0);
        assert_at(land.world.crate_ref(cargo).unwrap().local_pose().position, [0.5, -0.6, 0.5], 0.02);
    }
}

#[test]
fn no_solid_block_is_placed_inside_anyone() {
    for mut land in Land::still_and_sailing(&[GROUND]) {
        let builder = land.person([0.5, 0.0, 0.5]);
        let cargo = land.world.add_crate(Crate::new().on(land.frame).at([5.0, 0.5, 0.5])).unwrap();
        play(&mut land.world, 1.0);
        for (cell, occupant) in [([0, 0, 0], builder.into()), ([0, 1, 0], builder.into()), ([4, 0, 0], cargo.into())] {
            let refusal = land.world.set_block(land.solid, cell, Block::STONE);
            assert!(matches!(refusal, Err(Error::Occupied { by, .. }) if by == occupant), "{refusal:?}");
        }
        let before = land.feet(builder);
        for cell in [[1, 0, 0], [1, 1, 0], [0, 2, 0], [4, 0, 1]] {
            land.put(cell, Block::STONE);
        }
        land.put([0, 0, 0], Block::WATER);
        play(&mut land.world, 1.0);
        assert_at(land.feet(builder), before, 0.1 * MM);
    }
}

#[test]
fn a_floor_relaid_under_a_walker_changes_no_bit() {
    let walk = |relay: bool| {
        let mut land = Land::still(&[GROUND]);
        let walker = land.person([-10.0, 0.0, 0.5]);
        land.walk(walker, [1.0, 0.0, 0.0]);
        let tick = |_| {
            let under = land.feet(walker).floor().as_ivec3().with_y(-1).to_array();
            [Block::AIR, Block::PLANKS].into_iter().filter(|_| relay).for_each(|block| land.put(under, block));
            land.world.step();
            land.feet(walker)
        };
        (0..200).map(tick).collect::<Vec<_>>()
    };
    assert_eq!(walk(true), walk(false));
}

#[test]
fn a_snapshot_brings_back_what_was_dug() {
    let mut land = Land::still(&[GROUND]);
    let digger = land.person([0.5, 0.0, 0.5]);
    play(&mut land.world, 0.5);
    let snapshot = land.world.snapshot();
    land.put([0, -1, 0], Block::AIR);
    play(&mut land.world, 1.0);
    land.world.restore(&snapshot);
    land.walk(digger, [0.1, 0.0, 0.0]);
    assert!(land.path(digger, 1.0).iter().all(|feet| feet.y >= 0.0));
}

/// A closed room: `HALF` cells from the middle to each wall, on a floor that is never dug.
const HALF: i32 = 4;
const BEDROCK: i32 = -4;
const CEILING: i32 = 7;

#[derive(Clone, Copy, Debug)]
enum Deed {
    Edit { offset: [i32; 3], block: Block },
    Steer { direction: [f64; 2], jump: bool, crouch: bool },
}

/// Each is done by or beside one of the walkers, and is followed by some ticks.
fn deeds() -> impl Strategy<Value = Vec<(usize, Deed, u32)>> {
    let block = prop_oneof![5 => Just(Block::AIR), 5 => Just(Block::STONE), 1 => Just(Block::WATER)];
    let edit = ([-1..=1, -1..=2, -1..=1], block).prop_map(|(offset, block)| Deed::Edit { offset, block });
    let steer = ([-1.0..1.0, -1.0..1.0], any::<bool>(), prop::bool::weighted(0.15));
    let steer = steer.prop_map(|(direction, jump, crouch)| Deed::Steer { direction, jump, crouch });
    prop::collection::vec((0..3_usize, prop_oneof![3 => edit, 1 => steer], 0..4_u32), 400)
}

fn frames() -> impl Strategy<Value = Frame> {
    let rolling = Motion::new().velocity([5.0, 0.0, 0.0]).sway([0.0, 1.0, 0.0], [8.0, 0.0, 12.0], 5.0);
    prop::sample::select(vec![Frame::new(), ship(), Frame::new().moving(rolling)])
}

/// Metres by which a character is inside the blocks, measured from balls along its axis.
fn depth_inside(land: &Land, who: CharacterId, cell: f64) -> f64 {
    let (view, pose) = (land.world.character(who).unwrap(), pose_in(&land.world, who, land.frame));
    let (radius, grid) = (view.settings().radius, land.world.solid(land.solid).unwrap().grid().unwrap());
    let mut deepest = 0.0_f64;
    for step in 0..=8 {
        let centre = pose.point(DVec3::Y * (radius + (view.height() - 2.0 * radius) * f64::from(step) / 8.0));
        let [low, high] = [centre - radius, centre + radius].map(|corner| (corner / cell).floor().as_ivec3());
        grid.for_each_solid(low, high, |block| {
            let nearest = centre.clamp(block.as_dvec3() * cell, (block + 1).as_dvec3() * cell);
            deepest = deepest.max(radius - nearest.distance(centre));
        });
    }
    deepest
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(60) })]

    #[test]
    fn digging_and_building_leave_nobody_in_a_block_or_under_the_ground(
        frame in frames(),
        cell in prop::sample::select(vec![0.5, 1.0]),
        deeds in deeds(),
    ) {
        let (low, high) = (IVec3::new(-HALF, BEDROCK + 1, -HALF), IVec3::new(HALF - 1, CEILING - 1, HALF - 1));
        let room = [((low - 1).into(), (high + 1).into(), Block::STONE), (low.with_y(0).into(), high.into(), Block::AIR)];
        let mut land = Land::new(frame, cell, &room);
        let walkers = [-1.0, 0.0, 1.0].map(|x| land.person([x, 0.01, 0.3]));
        for (who, deed, ticks) in deeds {
            match deed {
                Deed::Edit { offset, block } => {
                    let at = (land.feet(walkers[who]) / cell).floor().as_ivec3() + IVec3::from(offset);
                    let done = land.world.set_block(land.solid, at.clamp(low, high), block);
                    prop_assert!(matches!(done, Ok(_) | Err(Error::Occupied { .. })), "{:?}", done);
                }
                Deed::Steer { direction: [x, z], jump, crouch } => {
                    let input = Input::walk([x, 0.0, z]).jumping(jump).crouching(crouch);
                    land.world.set_input(walkers[who], input).unwrap();
                }
            }
            for _ in 0..ticks {
                land.world.step();
                for walker in walkers {
                    let (tick, feet, depth) = (land.world.tick(), land.feet(walker), depth_inside(&land, walker, cell));
                    prop_assert!(depth < MM, "tick {}: {} m inside a block at {}", tick, depth, feet);
                    let inside = (feet / cell).cmpge(low.as_dvec3() - 0.1) & (feet / cell).cmple(high.as_dvec3() + 1.0);
                    prop_assert!(inside.all(), "tick {}: out of the room at {}", tick, feet);
                }
            }
        }
    }
}
