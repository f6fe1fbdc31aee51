use aboard::{Snapshot, World};

use super::*;

/// Plays ticks in which the target circles and blocks come and go around the keep's walls.
fn play_on(land: &mut Land, target: CharacterId, ticks: u64, mut before_tick: impl FnMut(&mut World)) -> Vec<u8> {
    for _ in 0..ticks {
        let tick = land.world.tick() as i32;
        land.walk(
            target,
            [[0.4, 0.0, 0.0], [0.0, 0.0, 0.4], [-0.4, 0.0, 0.0], [0.0, 0.0, -0.4]][(tick / 50 % 4) as usize],
        );
        let cell = [tick * 7 % 17 - 8, tick % 5 - 2, tick * 11 % 19 - 9];
        land.world.set_block(land.solid, cell, [Block::AIR, Block::AIR, Block::STONE][(tick % 3) as usize]).ok();
        before_tick(&mut land.world);
        land.world.step();
    }
    postcard::to_stdvec(&land.world.snapshot()).unwrap()
}

fn siege() -> (Land, CharacterId) {
    let mut land = Land::new(ship(), 1.0, &KEEP);
    let target = land.person([0.0; 3]);
    for (seed, every) in [(1, 0.3), (2, 0.7)] {
        land.world.add_spawner(Spawner::new(land.solid, target).every(every).limit(20).seed(seed)).unwrap();
    }
    (land, target)
}

#[test]
fn the_search_is_a_cache_that_changes_no_bit() {
    let ((mut kept, target), (mut cleared, _)) = (siege(), siege());
    assert!(play_on(&mut kept, target, 900, |_| {}) == play_on(&mut cleared, target, 900, World::clear_caches));
}

#[test]
fn a_hunt_goes_on_the_same_after_a_rollback_or_a_save() {
    let (mut land, target) = siege();
    let saved = play_on(&mut land, target, 300, |_| {});
    let snapshot = land.world.snapshot();
    let unbroken = play_on(&mut land, target, 300, |_| {});

    land.world.restore(&snapshot);
    assert!(play_on(&mut land, target, 300, |_| {}) == unbroken);
    land.world = postcard::from_bytes::<Snapshot>(&saved).unwrap().into();
    assert!(play_on(&mut land, target, 300, |_| {}) == unbroken);
}
