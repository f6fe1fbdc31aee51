//! Moves, attachments and turning paths in levels and saves.

use aboard::{Buttons, Flow, Move, Step, World};
use aboard_level::{Level, Save, SaveError};

use crate::support::{fixture, played};

/// While the second button is held, rises at the speed of the first axis in a smaller capsule, and counts its ticks.
pub struct Jet;

impl Move for Jet {
    type State = u32;

    fn begins(&self, _: &mut u32, step: &mut Step) -> bool {
        step.is_held(Buttons(2))
    }

    fn step(&self, ticks: &mut u32, step: &mut Step) -> Flow {
        *ticks += 1;
        step.resize(0.25, 1.0);
        step.set_velocity(step.up() * f64::from(step.input().axes[0]));
        step.fly(glam::DVec3::ZERO);
        Flow::Continue
    }
}

pub fn with_moves() -> Level {
    let mut base = World::new();
    base.register_move("jet", Jet).unwrap();
    Level::load_onto(&base, fixture("../moves.toml")).unwrap()
}

#[test]
fn a_level_gives_moves_and_their_input_and_hangs_things_on_characters() {
    let level = played(with_moves(), 1.5);
    let (world, names) = (level.world(), level.names());
    let who = |name| world.character(names.character(name).unwrap()).unwrap();
    assert!((who("flier").pose().position.y - 3.0).abs() < 1e-9);
    assert!(who("climber").pose().position.y > 2.49 && who("knight").seat().is_some());
    let head = world.solid(names.solid("head").unwrap()).unwrap();
    assert!(head.is_query_only() && Some(head.frame()) == who("knight").own_frame());
    assert!((world.frame(names.frame("car").unwrap()).unwrap().rotator().yaw + 90.0).abs() < 1e-9);
}

#[test]
fn a_level_or_a_save_that_needs_a_move_names_it() {
    let error = Level::load(fixture("../moves.toml")).unwrap_err().to_string();
    assert!(error.contains("jet") && error.contains("moves.toml:"), "{error}");

    let level = played(with_moves(), 0.4);
    let bytes = level.save().to_bytes().unwrap();
    let error = Save::from_bytes(&bytes).unwrap_err();
    assert!(matches!(error, SaveError::Move(_)) && error.to_string().contains("\"jet\""), "{error}");
    let mut resumed = with_moves();
    resumed.world_mut().restore(Save::from_bytes_with(&bytes, level.world().moves()).unwrap().snapshot());
    assert!(played(resumed, 2.0).save().to_bytes().unwrap() == played(level, 2.0).save().to_bytes().unwrap());
}
