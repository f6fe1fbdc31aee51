//! Saves: whole or refused, and no break in play.

use std::fs;

use aboard::voxel::{Block, Grid};
use aboard::{Solid, State, World};
use aboard_level::{Save, SaveError};
use ciborium::Value;

use crate::support::{SAVE_HEADER, assert_near, body_of, everything, fixture, parse, played, sealed};

fn field<'a>(value: &'a mut Value, key: &str) -> &'a mut Value {
    &mut value.as_map_mut().unwrap().iter_mut().find(|entry| entry.0.as_text() == Some(key)).unwrap().1
}

#[test]
fn play_goes_on_from_a_save_with_the_same_bits() {
    let unbroken = played(everything(), 6.0).save().to_bytes().unwrap();
    let mut level = everything();
    for seconds in [0.0, 0.02, 0.7, 1.0, 2.9, 4.0, 5.05] {
        level = played(level, seconds);
        let save = Save::from_bytes(&level.save().to_bytes().unwrap()).unwrap();
        assert_eq!((save.names(), save.level()), (level.names(), Some(level.fingerprint())));
        let mut resumed = everything();
        *resumed.world_mut() = save.world();
        assert!(played(resumed, 6.0).save().to_bytes().unwrap() == unbroken, "from a save at {seconds} s");
    }
}

/// Never mend this test by making the file again: see docs/saves.md.
#[test]
fn a_save_of_version_1_opens_and_plays_on() {
    let save = Save::read(fixture("everything.save")).unwrap();
    let (mut world, names) = (save.world(), save.names());
    assert_eq!((world.tick(), save.level()), (180, Some(everything().fingerprint())));
    (0..60).for_each(|_| world.step());
    let character = |name| world.character(names.character(name).unwrap()).unwrap();
    assert_eq!(character("sailor").frame(), names.frame("turntable").unwrap());
    assert_near(character("sailor").local_pose().position, [6.0, 0.0, 0.0], 0.05);
    assert_near(world.frame(names.frame("barge").unwrap()).unwrap().pose().position, [120.0, 49.524, 1000.0], 1e-3);
    assert_eq!(character("pusher").held_crate(), names.crate_id("box"));
    assert_eq!(
        ["sitter", "swimmer", "climber"].map(|name| character(name).state()),
        [State::Pilot, State::Swim, State::Climb]
    );
    assert!(world.solid(names.solid("yard").unwrap()).unwrap().grid().unwrap().is_solid([-3, 0, -3]));
    assert_eq!(world.characters().filter(|it| world.chaser(it.id()).is_some()).count(), 2);
}

#[test]
fn any_cut_or_flipped_bit_is_noticed() {
    let bytes = parse("character = [{}]").save().to_bytes().unwrap();
    for place in 0..bytes.len() {
        let cut = Save::from_bytes(&bytes[..place]);
        assert!(matches!(cut, Err(SaveError::CutShort | SaveError::NotASave)), "cut at {place}");
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        let flipped = Save::from_bytes(&flipped);
        assert!(
            matches!(flipped, Err(SaveError::Damaged)) || (place < SAVE_HEADER && flipped.is_err()),
            "bit at {place}"
        );
    }
    let mut later = bytes;
    later[8] = 2;
    assert!(matches!(Save::from_bytes(&later), Err(SaveError::Version(2))));
}

#[test]
fn an_unknown_field_is_passed_over_and_an_impossible_value_is_named() {
    let mut body = body_of(&everything());
    field(&mut body, "world").as_map_mut().unwrap().push(("weather".into(), "rain".into()));
    assert!(Save::from_bytes(&sealed(&body)).is_ok());
    *field(field(field(&mut body, "world"), "stage"), "tick_rate") = f64::NAN.into();
    let error = Save::from_bytes(&sealed(&body)).unwrap_err().to_string();
    assert!(error.contains("tick_rate is NaN"), "{error}");
}

#[test]
fn writing_replaces_the_old_save_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let (path, save) = (folder.path().join("slot"), parse("").save());
    save.clone().with_game_data(*b"first").write(&path).unwrap();
    // Whoever has the old file open goes on reading the old save: it was never written over.
    let mut reader = fs::File::open(&path).unwrap();
    save.clone().with_game_data(*b"second").write(&path).unwrap();
    let mut old = Vec::new();
    std::io::copy(&mut reader, &mut old).unwrap();
    assert_eq!(Save::from_bytes(&old).unwrap().game_data(), b"first");

    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(matches!(save.write(&path), Err(SaveError::Unwritable(..))));
    assert_eq!(Save::read(&path).unwrap().game_data(), b"second");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_small_save_cannot_ask_for_gigabytes() {
    let mut body = body_of(&parse(""));
    let empty = Value::Map(vec![("generation".into(), 0.into())]);
    *field(field(&mut body, "world"), "characters") = vec![empty; (1 << 18) + 1].into();
    let error = Save::from_bytes(&sealed(&body)).unwrap_err().to_string();
    assert!(error.contains("262145 long"), "{error}");
}

#[test]
fn a_world_with_too_many_voxels_to_open_again_is_not_saved() {
    let (mut grid, mut world) = (Grid::default(), World::default());
    grid.fill([0, 0, 0], [1023, 0, 1023], Block::DIRT).unwrap();
    let (copies, solid) = ((385 << 20) / grid.cell_bytes() + 1, Solid::voxels(grid, 1.0));
    for _ in 0..copies {
        world.add_solid(solid.clone()).unwrap();
    }
    let error = Save::new(&world).to_bytes().unwrap_err().to_string();
    assert!(error.contains("MiB of voxels") && error.contains("384"), "{error}");
}

#[test]
fn a_save_removes_what_killed_writers_left_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["aboard-killed.partial", "aboard-living.partial", "aboard-my notes.partial"];
    let files = names.map(|name| fs::File::create(folder.path().join(name)).unwrap());
    files[1].lock().unwrap();
    Save::new(&aboard::World::new()).write(folder.path().join("slot.save")).unwrap();
    assert_eq!(names.map(|name| folder.path().join(name).exists()), [false, true, true]);
}

#[test]
fn what_the_file_system_refuses_names_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nowhere/slot-7.save");
    let unread = Save::read(&path).unwrap_err();
    assert!(matches!(&unread, SaveError::Unreadable(error) if error.kind() == std::io::ErrorKind::NotFound));
    for error in [unread, Save::new(&aboard::World::new()).write(&path).unwrap_err()] {
        assert!(error.to_string().contains("slot-7.save"), "{error}");
    }
}

#[test]
fn the_games_typed_data_is_saved_and_read_by_a_later_version_of_its_type() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Purse {
        coins: u32,
    }
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct LaterPurse {
        #[serde(default)]
        gems: u32,
        coins: u32,
    }
    impl aboard::GameData for Purse {
        const NAME: &str = "purse";
    }
    impl aboard::GameData for LaterPurse {
        const NAME: &str = "purse";
    }
    let mut world = World::default();
    let sailor = world.add_character(aboard::Character::new()).unwrap();
    world.set_data(sailor, &Purse { coins: 12 }).unwrap();
    let loaded = Save::from_bytes(&Save::new(&world).to_bytes().unwrap()).unwrap().world();
    assert_eq!(loaded.data(sailor), Ok(Some(LaterPurse { gems: 0, coins: 12 })));
}
