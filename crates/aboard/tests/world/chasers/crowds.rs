use super::*;

/// Plays, removing each chaser that attacks, and returns how many did.
fn slay(land: &mut Land, seconds: f64) -> usize {
    let mut slain = 0;
    for _ in 0..(seconds * 60.0) as usize {
        land.world.step();
        for chaser in attackers(land.world.events()) {
            land.world.character_mut(chaser).unwrap().set_enabled(false);
            slain += 1;
        }
    }
    slain
}

#[test]
fn forty_pass_a_door_one_block_wide() {
    for (seed, sill) in [(0, 0), (1, 0), (2, 1), (3, 1)] {
        let mut land = Land::still(&[&KEEP[..], &[([4, sill, 0], [4, 2, 0], Block::AIR)]].concat());
        hunt(&mut land, [0.0; 3], 40, seed);
        assert_eq!(slay(&mut land, 60.0), 40, "seed {seed}");
    }
}

#[test]
fn latecomers_go_round_those_who_already_attack() {
    for seed in 0..6 {
        let frame = if seed % 2 == 0 { Frame::new() } else { ship() };
        let mut land = Land::new(frame, 1.0, &[&KEEP[..], &[([4, 1, 0], [4, 3, 0], Block::AIR)]].concat());
        hunt(&mut land, [0.0; 3], 8, seed);
        assert_eq!(attackers(&play(&mut land.world, 25.0)).len(), 8, "seed {seed}");
    }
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
    assert!(spawned(&events).iter().all(|&chaser| land.feet(chaser).y > -0.5));
}
