use aboard::Crate;

use super::*;

/// The keep with a door one block wide and two high.
fn keep_with_door(frame: Frame, sill: i32) -> Land {
    Land::new(frame, 1.0, &[&KEEP[..], &[([4, sill, 0], [4, sill + 1, 0], Block::AIR)]].concat())
}

#[test]
fn forty_pass_a_door_one_block_wide() {
    for (seed, frame, sill) in [(0, Frame::new(), 0), (1, ship(), 0), (2, Frame::new(), 1), (3, ship(), 1)] {
        let mut land = keep_with_door(frame, sill);
        hunt(&mut land, [0.0; 3], 40, seed);
        assert_eq!(slay(&mut land, 30.0), 40, "seed {seed}");
    }
}

#[test]
fn more_than_fit_around_the_target_take_turns_and_do_not_shove_it() {
    for (seed, frame) in [(0, Frame::new()), (1, ship())] {
        let mut land = keep_with_door(frame, 1);
        let target = hunt(&mut land, [0.0; 3], 20, seed);
        assert_eq!(attackers(&play(&mut land.world, 30.0)).len(), 20, "seed {seed}");
        assert_at(land.feet(target), [0.0; 3], 0.02);
    }
}

#[test]
fn the_first_through_the_door_makes_room_for_the_rest() {
    for target in [[2.6, 0.0, 0.5], [-3.5, 0.0, -3.5]] {
        let mut land = keep_with_door(Frame::new(), 0);
        hunt(&mut land, target, 5, 1);
        assert_eq!(attackers(&play(&mut land.world, 20.0)).len(), 5, "at {target:?}");
    }
}

#[test]
fn a_crowd_gets_in_on_a_rolling_deck_and_at_any_tick_rate() {
    let rolling = Frame::new().moving(Motion::new().sway([0.0, 1.0, 0.0], [8.0, 0.0, 12.0], 5.0));
    for (frame, rate) in [(rolling, 60.0), (Frame::new(), 20.0), (Frame::new(), 144.0)] {
        let mut land = keep_with_door(frame, 1);
        land.world.set_tick_rate(rate).unwrap();
        hunt(&mut land, [0.0; 3], 8, 0);
        assert_eq!(attackers(&play(&mut land.world, 15.0)).len(), 8, "{rate} ticks a second");
    }
}

#[test]
fn two_packs_pass_each_other_in_one_tunnel() {
    let hill = [FIELD, ([-3, 0, -16], [2, 3, 15], Block::STONE), ([-3, 0, 0], [2, 1, 0], Block::AIR)];
    for seed in 0..3 {
        let mut land = Land::still(&hill);
        hunt(&mut land, [-9.0, 0.0, 5.0], 10, seed);
        hunt(&mut land, [9.0, 0.0, -5.0], 10, seed + 10);
        assert_eq!(slay(&mut land, 60.0), 20, "seed {seed}");
    }
}

#[test]
fn a_chaser_gets_round_bystanders_and_a_crate() {
    let mut land = Land::still(&[FIELD]);
    let (chaser, _) = duel(&mut land, [-12.5, 0.0, 0.5], [8.5, 0.0, 0.5]);
    land.world.add_crate(Crate::new().on(land.frame).at([-6.0, 0.5, 0.5])).unwrap();
    for z in [-0.3, 0.5, 1.3] {
        land.person([6.0, 0.0, z]);
    }
    path_to_attack(&mut land, chaser, 15.0);
}

#[test]
fn a_crowd_that_cannot_get_in_comes_to_rest_nearby() {
    let mut land = Land::still(&KEEP);
    hunt(&mut land, [0.0; 3], 40, 1);
    let chasers = spawned(&play(&mut land.world, 15.0));
    let poses = |land: &Land| Vec::from_iter(chasers.iter().map(|&id| land.world.character(id).unwrap().pose()));
    let before = poses(&land);
    assert!(before.len() == 40 && before.iter().all(|pose| pose.position.length() < 11.0));
    play(&mut land.world, 5.0);
    assert_eq!(poses(&land), before);

    land.put([4, 0, 0], Block::AIR);
    land.put([4, 1, 0], Block::AIR);
    assert_eq!(slay(&mut land, 60.0), 40);
}

#[test]
fn nobody_is_jostled_off_a_bridge() {
    let mut land =
        Land::still(&[FIELD, ([-8, -6, -8], [7, -1, 7], Block::AIR), ([-8, -1, 0], [2, -1, 0], Block::PLANKS)]);
    hunt(&mut land, [2.5, 0.0, 0.5], 20, 5);
    let events = play(&mut land.world, 30.0);
    assert!(!attackers(&events).is_empty());
    assert_eq!(spawned(&events).len(), 20);
    assert!(spawned(&events).iter().all(|&chaser| land.feet(chaser).y > -0.5));
}
