//! Characters among each other: in doors, on each other's heads, at speed, and in a room with machinery.

use glam::DVec3;

use crate::Verdict;
use crate::any_frame::compare;
use crate::closed_room::{add_machine, require_inside};
use crate::play::{Play, Tally};
use crate::scene::{Deck, Dice, Scene};
use crate::things::{add_character, wander};
use crate::watch::Watch;

/// Up to six who all make for one narrow door, from one side or from both, all get through.
pub fn door(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (width, both_ways) = (dice.between(0.95, 1.3), dice.chance(0.25));
    let count = if both_ways { 2 } else { dice.count(2..=6) };
    let mut scene = Scene::with_gravity(dice.tick_rate(), 3.0 + count as f64, Deck::level(dice));
    scene.floor(200.0);
    let thickness = dice.pick(&[0.05, 0.2, 0.5]);
    for side in [-1.0, 1.0] {
        scene.on_deck(
            "solid",
            format!("box = [{thickness}, 3, 20]\nposition = [0, 1.5, {}]", side * (10.0 + width / 2.0)),
        );
    }
    let side_of = |index: usize| if both_ways && index == 1 { 1.0 } else { -1.0 };
    for index in 0..count {
        let angle = if both_ways { 0.0 } else { (index as f64 - (count - 1) as f64 / 2.0) * 0.4 };
        let foot = DVec3::new(angle.cos() * side_of(index), 0.0, angle.sin()) * 3.0 + dice.vector(0.05).with_y(0.0);
        add_character(&mut scene, dice, &format!("walker{index}"), foot, false);
    }

    let mut play = Play::new(&scene)?;
    while play.step(tally) {
        for index in (0..count).filter(|_| play.world().tick() % 4 == 1).collect::<Vec<_>>() {
            let thing = play.things[index].clone();
            let (at, onward) = (play.place(&thing), DVec3::X * -side_of(index));
            let is_through = at.dot(onward) > -thickness / 2.0 - 0.1 || at.z.abs() < 0.1;
            play.steer(&thing, if is_through { onward } else { -at.with_y(0.0).normalize() });
        }
    }
    play.things.iter().enumerate().try_for_each(|(index, thing)| {
        let at = play.place(thing);
        play.require(at.x * side_of(index) < -1.0, || format!("{} is left at {at:.3}", thing.name))
    })
}

/// One who drops on a mate, or into a shaft with one, ends as on a parked deck.
pub fn drop_on_a_mate(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    // A longer tick is divided at speed, and so follows a round head more closely than on a parked deck.
    let (tick_rate, deck, seed) = (dice.tick_rate().max(60.0), Deck::steady(dice), dice.count(0..=usize::MAX) as u64);
    let scenes = [Deck::Parked, deck].map(|deck| {
        let (mut scene, dice) = (Scene::new(tick_rate, 2.5, deck), &mut Dice::new(seed));
        scene.floor(40.0);
        for side in [-1.0, 1.0].into_iter().take(2 * usize::from(dice.chance(0.4))) {
            scene.on_deck("solid", format!("box = [0.2, 9, 2]\nposition = [{}, 4.5, 0]", 0.6 * side));
            scene.on_deck("solid", format!("box = [2, 9, 0.2]\nposition = [0, 4.5, {}]", 0.6 * side));
        }
        add_character(&mut scene, dice, "mate", DVec3::ZERO, false);
        let foot = DVec3::new(dice.between(0.02, 0.05), dice.between(2.5, 6.0), dice.between(0.02, 0.05));
        add_character(&mut scene, dice, "faller", foot, false);
        scene
    });
    compare(&scenes, 0.1, tally)?;
    let mut play = Play::new(&scenes[1])?;
    while play.step(tally) {}
    play.require(play.world().characters().all(|it| it.is_grounded()), || "one is left in the air".into())
}

/// Two who run or fly straight at each other never change places.
pub fn head_on(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (speed, is_flying) = (dice.pick(&[5.0, 20.0, 37.0, 90.0]), dice.chance(0.5));
    let mut scene = Scene::new(dice.tick_rate(), 1.0, Deck::steady(dice));
    scene.floor(400.0);
    for (name, side) in [("first", -1.0), ("second", 1.0)] {
        let (x, speed) = (side * speed * dice.between(0.3, 0.35), speed * dice.pick(&[0.0, 1.0, 1.0]));
        if is_flying {
            let launch = format!("position = [{x}, 9, 0]\nvelocity = [{}, 0, 0]", -side * speed);
            scene.on_deck("frame", format!("name = \"{name}-launch\"\n{launch}"));
            scene.add("character", format!("name = \"{name}\"\nframe = \"{name}-launch\""));
        } else {
            scene.on_deck("character", format!("name = \"{name}\"\nposition = [{x}, 0, 0]\nwalk_speed = {speed}"));
            scene.add("input", format!("who = \"{name}\"\nat = 0\nmove = [{}, 0, 0]\nspace = \"frame\"", -side));
        }
    }
    let mut play = Play::new(&scene)?;
    while play.step(tally) {
        let apart = play.place(&play.things[1]) - play.place(&play.things[0]);
        let is_beside = apart.with_x(0.0).length() > 0.1;
        play.require(is_beside || apart.x > 0.59, || format!("they are {apart:.3} apart"))?;
    }
    Ok(())
}

/// A crowd of many sizes in a closed room with machines that do not stop for it.
pub fn machinery(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let mut scene = Scene::with_gravity(dice.tick_rate(), 10.0, Deck::any(dice));
    scene.any_room(dice);
    for index in 0..dice.count(1..=3) {
        add_machine(&mut scene, dice, &format!("machine{index}"), "continue");
    }
    for index in 0..dice.count(4..=16) {
        let (name, foot) =
            (format!("walker{index}"), DVec3::new((index % 4) as f64 - 1.5, 0.0, (index / 4) as f64 - 1.5) * 1.5);
        add_character(&mut scene, dice, &name, foot + DVec3::Y * 0.3, false);
        wander(&mut scene, dice, &name, 1.2);
    }
    let mut play = Play::new(&scene)?;
    play.step(tally);
    let mut watch = Watch::new(&play);
    while play.step(tally) {
        play.things.iter().try_for_each(|it| require_inside(&play, it))?;
        watch.check(&play)?;
    }
    Ok(())
}
