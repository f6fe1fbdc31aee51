//! Timed input, edits and playheads.

use aboard::Error;
use aboard::glam::DVec3;

use crate::support::{character, everything, frame, parse, played};

#[test]
fn a_key_holds_until_a_later_entry_changes_it_whatever_the_order_of_the_file() {
    let level = parse(
        "character = [{ name = 'p' }]
         input = [{ who = 'p', at = 1, jump = true }, { who = 'p', at = 0.5, move = [1, 0, 0], turn = 9 }]",
    );
    let level = played(level, 0.5);
    assert_eq!(character(&level, "p").input().direction, DVec3::ZERO);
    let level = played(level, 31.0 / 60.0);
    assert_eq!((character(&level, "p").input().direction, character(&level, "p").input().jump), (DVec3::X, false));
    let input = character(&played(level, 1.1), "p").input();
    assert_eq!((input.direction, input.turn, input.jump), (DVec3::X, 9.0, true));
}

#[test]
fn a_look_is_spent_once() {
    let level = parse(
        "character = [{ name = 'p', facing = 'look' }]
         input = [{ who = 'p', look = { yaw = 90 } }, { who = 'p', at = 0.1, sprint = true }]",
    );
    let forward = character(&played(level, 0.5), "p").pose().vector(DVec3::NEG_Z);
    assert!(forward.distance(DVec3::NEG_X) < 1e-9, "{forward}");
}

#[test]
fn a_block_inside_a_character_is_refused_and_play_goes_on() {
    let mut level = parse(
        "voxels = [{ name = 'land', fill = [{ from = [0, -1, 0], to = [3, -1, 0], block = 'dirt' }] }]
         character = [{ position = [0.5, 0, 0.5] }]
         edit = [{ voxels = 'land', cell = [0, 0, 0], block = 'gold' }, { voxels = 'land', cell = [2, 0, 0], block = 'gold' }]",
    );
    let refusals = level.step();
    assert!(matches!(&refusals[..], [only] if matches!(only.error, Error::Occupied { .. })), "{refusals:?}");
    let grid = level.world().solids().next().unwrap().grid().unwrap();
    assert_eq!([grid.is_solid([0, 0, 0]), grid.is_solid([2, 0, 0])], [false, true]);
}

#[test]
fn playheads_wait_play_to_a_time_seek_and_reverse() {
    let mut level = everything();
    for (seconds, door, pendulum) in [(1.0, 1.0, 27.0), (2.0, 3.0, 25.0), (4.0, 4.0, 25.0), (4.25, 4.0, 25.5)] {
        level = played(level, seconds);
        assert!((frame(&level, "door").pose().position.y - door).abs() < 1e-9, "the door at {seconds} s");
        assert!((frame(&level, "pendulum").pose().position.x - pendulum).abs() < 1e-9, "the pendulum at {seconds} s");
    }
}
