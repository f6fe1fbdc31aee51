//! Law 1: a scene plays the same in the world, on a parked frame and on one at constant velocity.

use glam::DVec3;

use crate::Verdict;
use crate::play::{Play, Tally};
use crate::scene::{Deck, Dice, Scene, Walls};
use crate::things::{self, Mix};

pub fn compare(scenes: &[Scene; 2], tolerance: f64, tally: &mut Tally) -> Verdict {
    let (mut parked, mut other) = (Play::new(&scenes[0])?, Play::new(&scenes[1])?);
    while parked.step(tally) && other.step(tally) {
        other.agrees_with(&parked, tolerance, "on a parked deck")?;
    }
    Ok(())
}

/// Anything at all, inside an interior. All is then in the deck's coordinates, so not even rounding may differ.
pub fn cabin(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (tick_rate, walls, mix) = (dice.tick_rate(), Walls::any(dice), Mix::any(dice, 6.0));
    let (deck, seed) = (Deck::Steady(dice.vector(300.0)), dice.count(0..=usize::MAX) as u64);
    let scenes = [Deck::Parked, deck].map(|deck| {
        let mut scene = Scene::new(tick_rate, 3.0, deck);
        scene.room(walls);
        scene.interior();
        Mix { characters: 0, crates: 0, ..mix }.scatter(&mut scene, &mut Dice::new(seed));
        scene
    });
    compare(&scenes, 1e-9, tally)
}

/// With no interior, what falls leaves the deck's frame and comes back, and rounding differs. So these scenes are ones
/// that do not hang on a hair: boxes that fall flat on each other, on crates and beside people.
pub fn open_deck(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (tick_rate, deck, seed) = (dice.tick_rate(), Deck::steady(dice), dice.count(0..=usize::MAX) as u64);
    let scenes = [Deck::Parked, deck].map(|deck| {
        let (mut scene, dice) = (Scene::new(tick_rate, 3.0, deck), &mut Dice::new(seed));
        scene.floor(40.0);
        for column in 0..3 {
            let foot = DVec3::X * (4.0 * f64::from(column));
            things::add_character(&mut scene, dice, &format!("character{column}"), foot + DVec3::Z * 1.2, false);
            if dice.chance(0.4) {
                things::add_crate(&mut scene, dice, &format!("crate{column}"), foot);
            }
            let mut size = 0.5;
            for storey in 0..dice.count(1..=3) {
                let (name, mass) = (format!("body{column}-{storey}"), dice.pick(&[5.0, 20.0, 100.0, 400.0]));
                let at = foot + dice.vector(0.02) + DVec3::Y * (2.0 + 1.5 * storey as f64);
                scene.on_deck("frame", format!("name = \"{name}\"\nposition = {at}\nbody = {{ mass = {mass} }}"));
                scene.add("solid", format!("frame = \"{name}\"\nbox = [{size}, 0.25, {size}]"));
                size -= 0.0625;
            }
        }
        scene
    });
    compare(&scenes, 0.01, tally)
}
