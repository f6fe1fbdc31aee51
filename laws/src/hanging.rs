//! Law 4: what has no support falls.

use glam::DVec3;

use crate::Verdict;
use crate::play::{Play, Tally};
use crate::scene::{Deck, Dice, Scene};
use crate::things::Mix;

/// Metres under the floor at which things are caught, and seconds until the floor goes.
const PIT: f64 = 12.0;
const SETTLING: f64 = 4.0;

/// Things settle on a floor and on each other. Then the floor is dug away, or lowered.
pub fn run(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let mut scene = Scene::with_gravity(dice.tick_rate(), SETTLING + 4.0, Deck::any(dice));
    scene.on_deck("solid", format!("box = [80, 1, 80]\nposition = {}", DVec3::NEG_Y * (PIT + 0.5)));
    scene.perhaps_interior(dice);
    if dice.chance(0.5) {
        let fill = "fill = [{ from = [-2, -1, -2], to = [1, -1, 1], block = \"stone\" }]";
        scene.on_deck("voxels", format!("name = \"floor\"\ncell = 4\n{fill}"));
        for (x, z) in (-2..2).flat_map(|x| (-2..2).map(move |z| (x, z))) {
            let at = SETTLING + dice.between(0.0, 0.5);
            scene.add("edit", format!("at = {at}\nvoxels = \"floor\"\ncell = [{x}, -1, {z}]\nblock = \"air\""));
        }
    } else {
        let path = format!(
            "path = {{ points = [[0, 0, 0], [0, -{}, 0]], speed = {}, ends = \"stop\" }}",
            PIT - 0.2,
            dice.pick(&[6, 40])
        );
        scene.on_deck("frame", format!("name = \"floor\"\n{path}\nplayhead = {{ playing = false }}"));
        scene.add("solid", "frame = \"floor\"\nbox = [16, 0.2, 16]\nposition = [0, -0.1, 0]");
        scene.add("playhead", format!("frame = \"floor\"\nat = {SETTLING}\nplaying = true"));
    }
    Mix { lively: false, ..Mix::any(dice, 0.0) }.scatter(&mut scene, dice);

    let mut play = Play::new(&scene)?;
    let mut lowest = vec![f64::INFINITY; play.things.len()];
    while play.step(tally) {
        play.things.iter().zip(&mut lowest).for_each(|(thing, lowest)| *lowest = lowest.min(play.place(thing).y));
    }
    play.things.iter().zip(lowest).try_for_each(|(thing, lowest)| {
        // A heavy body may have squeezed it out, and far away.
        let is_in_flight = play.place(thing).with_y(0.0).length() > 40.0;
        play.require(lowest < -PIT / 2.0 || is_in_flight, || {
            format!("{} has never been lower than {lowest:.2}", thing.name)
        })
    })
}
