//! Law 3: nothing leaves a closed room.

use glam::DVec3;

use crate::Verdict;
use crate::play::{Play, Tally, Thing};
use crate::scene::{Deck, Dice, HALF_WIDTH, HEIGHT, Scene};
use crate::things::Mix;

/// A press that comes right down to the floor, a lift that goes right up to the ceiling, or a ram that goes right up to a
/// wall, squarely or askew.
pub fn add_machine(scene: &mut Scene, dice: &mut Dice, name: &str, on_crush: &str) {
    let (speed, askew) = (dice.pick(&[0.5, 3.0, 12.0]), DVec3::Z * dice.between(-2.0, 2.0));
    let (size, from, travel) = dice.pick(&[
        (DVec3::new(5.0, 0.1, 5.0), DVec3::new(0.0, HEIGHT - 0.05, 0.0), DVec3::NEG_Y * (HEIGHT - 0.1)),
        (DVec3::new(3.0, 0.1, 3.0), DVec3::new(0.0, -0.05, 0.0), DVec3::Y * HEIGHT),
        (DVec3::new(0.1, 2.0, 5.0), DVec3::new(0.05 - HALF_WIDTH, 1.0, 0.0), DVec3::X * (2.0 * HALF_WIDTH - 0.1)),
        (DVec3::new(0.6, 2.0, 1.2), DVec3::new(0.3 - HALF_WIDTH, 1.0, 0.0), DVec3::X * (2.0 * HALF_WIDTH) + askew),
    ]);
    let path = format!("path = {{ points = [[0, 0, 0], {travel}], speed = {speed} }}");
    scene.on_deck("frame", format!("name = \"{name}\"\nposition = {from}\non_crush = \"{on_crush}\"\n{path}"));
    scene.add("solid", format!("frame = \"{name}\"\nbox = {size}"));
}

pub fn require_inside(play: &Play, thing: &Thing) -> Verdict {
    let at = play.place(thing);
    let is_inside = at.x.abs() < HALF_WIDTH && at.z.abs() < HALF_WIDTH && at.y > 0.0 && at.y < HEIGHT;
    play.require(is_inside, || format!("{} is outside, at {at:.3}", thing.name))
}

pub fn run(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (deck, speed) = (Deck::any(dice), dice.pick(&[3.0, 15.0, 60.0, 200.0]));
    let mut scene = Scene::with_gravity(dice.tick_rate(), 3.0, deck);
    scene.any_room(dice);
    let mix = Mix::any(dice, speed);
    if dice.chance(0.3) {
        let on_crush = dice.pick(&["continue", "continue", "stop", "reverse"]);
        add_machine(&mut scene, dice, "machine", on_crush);
    }
    mix.scatter(&mut scene, dice);

    let mut play = Play::new(&scene)?;
    while play.step(tally) {
        play.things.iter().try_for_each(|thing| require_inside(&play, thing))?;
    }
    Ok(())
}
