use aboard::voxel::Grid;
use aboard::{Character, Error, Solid};

use super::*;

/// The column of each birth in `seconds`. Each chaser is removed at once.
fn birthplaces(land: &mut Land, seconds: f64) -> Vec<[i32; 3]> {
    let mut places = Vec::new();
    for _ in 0..(seconds * 60.0) as usize {
        land.world.step();
        for chaser in spawned(land.world.events()) {
            places.push((land.feet(chaser) + DVec3::Y * 0.1).floor().as_ivec3().to_array());
            land.world.remove_character(chaser).unwrap();
        }
    }
    places
}

#[test]
fn chasers_come_on_time_up_to_the_limit_and_are_replaced() {
    let mut land = Land::still(&[FIELD]);
    let target = land.person([0.0; 3]);
    let spawner = land.world.add_spawner(Spawner::new(land.solid, target).every(0.7).limit(3).user_id(9)).unwrap();
    let ticks = record(&mut land.world, 4.0, |world| spawned(world.events()).first().map(|&id| (world.tick(), id)));
    let (ticks, chasers): (Vec<_>, Vec<_>) = ticks.into_iter().flatten().unzip();
    assert_eq!(ticks, [42, 84, 126]);

    land.world.remove_character(chasers[0]).unwrap();
    let [fourth] = spawned(&play(&mut land.world, 3.0))[..] else { panic!("not one replacement") };
    let about = |id| land.world.chaser(id).map(|chaser| (chaser.spawner(), chaser.number(), chaser.target()));
    assert_eq!(
        [chasers[0], chasers[1], fourth, target].map(about),
        [None, Some((spawner, 2, target)), Some((spawner, 4, target)), None]
    );
    assert_eq!(land.world.user_id(spawner), Ok(9));
}

#[test]
fn births_fill_the_band_and_nothing_else() {
    for mut land in Land::still_and_sailing(&[FIELD, ([3, -6, 3], [4, -1, 4], Block::AIR)]) {
        let target = land.person([0.0; 3]);
        land.world.add_spawner(Spawner::new(land.solid, target).every(0.02).band(2, 4)).unwrap();
        let places = birthplaces(&mut land, 4.0);
        let columns = BTreeSet::from_iter(places.iter().map(|&[x, _, z]| (x + 17).min(16 - x).min(z + 17).min(16 - z)));
        assert_eq!((places.len(), Vec::from_iter(columns)), (200, vec![2, 3, 4]));
        assert_eq!(BTreeSet::from_iter(places.iter().map(|&[x, _, z]| (x > 0, z > 0))).len(), 4);
    }
}

#[test]
fn the_band_follows_a_round_coast() {
    let mut grid = Grid::default();
    for (x, z) in (-20..=20).flat_map(|x| (-20..=20).map(move |z| (x, z))).filter(|(x, z)| x * x + z * z <= 400) {
        grid.set([x, -1, z], Block::SAND).unwrap();
    }
    let mut land = Land::of(Frame::new(), 1.0, grid);
    hunt(&mut land, [0.0; 3], 1, 3);
    let places = birthplaces(&mut land, 2.0);
    assert!(
        places.len() == 100 && places.iter().all(|[x, _, z]| (15 * 15..=400).contains(&(x * x + z * z))),
        "{places:?}"
    );
}

#[test]
fn nobody_is_born_in_water_in_a_solid_or_on_a_roof() {
    let lake = ([-16, -3, -16], [15, -1, -8], Block::WATER);
    let mut land = Land::still(&[FIELD, lake, ([-16, 9, -16], [15, 9, 15], Block::PLANKS)]);
    block(&mut land.world, land.frame, [40.0, 2.0, 8.0], [0.0, 1.0, 12.0]);
    hunt(&mut land, [0.0; 3], 1, 0);
    let places = birthplaces(&mut land, 2.0);
    assert!(places.len() == 100 && places.iter().all(|&[_, y, z]| y == 0 && (-7..8).contains(&z)), "{places:?}");
}

#[test]
fn the_seed_decides_the_places() {
    let places = |seed| {
        let mut land = Land::still(&[FIELD]);
        hunt(&mut land, [0.0; 3], 1, seed);
        birthplaces(&mut land, 0.2)
    };
    assert_eq!(places(1), places(1));
    assert_ne!(places(1), places(2));
}

#[test]
fn chasers_stand_down_without_a_target_and_take_a_new_one() {
    let mut land = Land::still(&[FIELD]);
    let (chaser, target) = duel(&mut land, [12.0, 0.0, 0.0], [-12.0, 0.0, 0.0]);
    let spawner = land.world.chaser(chaser).unwrap().spawner();
    let is_still = |land: &mut Land| land.path(chaser, 1.0)[30] == land.feet(chaser);
    assert!(!is_still(&mut land));
    land.world.remove_character(target).unwrap();
    assert!(is_still(&mut land));

    let next = land.person([-12.0, 0.0, 9.0]);
    land.world.set_spawner_target(spawner, next).unwrap();
    assert!(!is_still(&mut land));
    land.world.remove_spawner(spawner).unwrap();
    assert!(is_still(&mut land) && land.world.chaser(chaser).is_none());
}

#[test]
fn a_bad_spawner_is_refused_by_name() {
    let mut land = Land::still(&[FIELD]);
    let target = land.person([0.0; 3]);
    let good = || Spawner::new(land.solid, target);
    for (spawner, wanted) in [
        (good().every(0.0), "every"),
        (good().limit(u32::MAX), "limit"),
        (good().band(0, 3), "band"),
        (good().band(4, 3), "band"),
        (good().reach(f64::NAN), "reach"),
        (good().character(Character::new().tuned(|settings| settings.radius = -1.0)), "radius"),
        (good().other_targets(vec![target; 1024]), "targets"),
    ] {
        assert!(
            matches!(land.world.add_spawner(spawner), Err(Error::Invalid { name, .. }) if name == wanted),
            "{wanted}"
        );
    }
    let slab = floor(&mut land.world, land.frame, 1.0);
    assert_eq!(land.world.add_spawner(Spawner::new(slab, target)), Err(Error::NotVoxels(slab)));

    let empty = land.world.add_solid(Solid::voxels(Grid::default(), 1.0)).unwrap();
    land.world.add_spawner(Spawner::new(empty, target).every(0.1)).unwrap();
    assert!(spawned(&play(&mut land.world, 0.5)).is_empty());
}
