//! Joints, carrying and waves, among all the other things.

use aboard::{JointKind, Object};
use glam::DVec3;

use crate::play::{Play, Tally};
use crate::scene::{Deck, Dice, HALF_WIDTH, HEIGHT, Scene, Walls};
use crate::things::{self, Mix};
use crate::{Verdict, any_frame, conservation, shortcuts};

/// Joins each of the bodies that were scattered to an earlier one, or to the deck, or to nothing. Nothing drives the joints.
fn join(scene: &mut Scene, dice: &mut Dice, bodies: usize) {
    for body in 0..bodies {
        let to =
            if body == 0 || dice.chance(0.3) { "deck".into() } else { format!("body{}", dice.count(0..=body - 1)) };
        let axis = dice.vector(1.0) + DVec3::Y * 1.1;
        let keys = match dice.count(0..=6) {
            0 => "type = \"fixed\"".into(),
            1 => "type = \"ball\"".into(),
            2 => format!("type = \"hinge\"\naxis = {axis}\nlimits = [-60, {}]", dice.between(10.0, 170.0)),
            3 => format!("type = \"slider\"\naxis = {axis}\nlimits = [-1, 1]"),
            4 | 5 => "type = \"rope\"".into(),
            _ => continue,
        };
        // A deck that is a body must still hold them.
        let collide = to == "deck" || dice.chance(0.3);
        let strength = if dice.chance(0.2) { "break_force = 3000" } else { "" };
        scene.add("joint", format!("a = \"{to}\"\nb = \"body{body}\"\n{keys}\n{strength}\ncollide = {collide}"));
    }
}

/// Characters who pick up, carry, drop and throw whatever they come upon.
fn porters(scene: &mut Scene, dice: &mut Dice, characters: usize) {
    for who in 0..characters {
        let mut at = 0.0;
        while at < scene.seconds {
            let buttons = format!("carry = {}\nthrow = {}", dice.chance(0.85), dice.chance(0.15));
            scene.add("input", format!("who = \"character{who}\"\nat = {at:.3}\n{buttons}"));
            at += dice.between(0.2, 0.9);
        }
    }
}

fn waves(scene: &mut Scene, dice: &mut Dice) {
    let wave = format!(
        "{{ height = {}, length = {}, direction = [1, 0, 0.4] }}",
        dice.between(0.0, 0.8),
        dice.between(3.0, 20.0)
    );
    let current = dice.vector(0.5).with_y(0.0);
    scene.on_deck("water", format!("box = [8, 1, 8]\nposition = [0, 0.5, 0]\nwaves = [{wave}]\ncurrent = {current}"));
}

/// Light things beside each of a few porters, and others above.
fn busy_hold(dice: &mut Dice, seconds: f64) -> Scene {
    let deck = Deck::any(dice);
    let mut scene = Scene::with_gravity(dice.tick_rate(), seconds, deck);
    scene.any_room(dice);
    if dice.chance(0.3) {
        waves(&mut scene, dice);
    }
    let (characters, bodies) = (dice.count(1..=3), dice.count(2..=6));
    for index in 0..characters {
        let foot = DVec3::new(2.4 * index as f64 - 2.4, 0.0, 0.0);
        things::add_character(&mut scene, dice, &format!("character{index}"), foot, true);
        let (size, mass) = (dice.vector(0.15) + 0.35, dice.pick(&[1.0, 10.0, 39.0]));
        let keys = format!("name = \"load{index}\"\nposition = {}", foot + DVec3::new(0.0, 0.3, -0.8));
        if dice.chance(0.5) {
            scene.on_deck("crate", format!("{keys}\nsize = {size}\nmass = {mass}"));
        } else {
            scene.on_deck("frame", format!("{keys}\nbody = {{ mass = {mass} }}"));
            scene.add("solid", format!("frame = \"load{index}\"\nbox = {size}"));
        }
    }
    for index in 0..bodies {
        let at = DVec3::new(1.8 * (index % 3) as f64 - 1.8, 3.1, 1.8 * (index / 3) as f64);
        things::add_body(&mut scene, dice, &format!("body{index}"), at, 1.0);
    }
    join(&mut scene, dice, bodies);
    porters(&mut scene, dice, characters);
    scene
}

/// Joined bodies on waves play the same in any cabin.
pub fn any_frame(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (tick_rate, walls, mix) = (dice.tick_rate(), Walls::any(dice), Mix::any(dice, 3.0));
    let (deck, seed) = (Deck::Steady(dice.vector(300.0)), dice.count(0..=usize::MAX) as u64);
    let scenes = [Deck::Parked, deck].map(|deck| {
        let (mut scene, dice) = (Scene::new(tick_rate, 2.0, deck), &mut Dice::new(seed));
        scene.room(walls);
        scene.interior();
        waves(&mut scene, dice);
        Mix { characters: 0, crates: 0, ..mix }.scatter(&mut scene, dice);
        join(&mut scene, dice, mix.bodies);
        scene
    });
    any_frame::compare(&scenes, 1e-9, tally)
}

/// With no crates: what a blow does to those is `2-energy`'s to find.
pub fn energy(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (deck, mix) = (Deck::steady(dice), Mix::any(dice, 3.0));
    let mut scene = Scene::new(dice.tick_rate(), 3.0, deck);
    scene.any_room(dice);
    Mix { lively: false, crates: 0, ..mix }.scatter(&mut scene, dice);
    join(&mut scene, dice, mix.bodies);
    conservation::keeps_energy(&scene, deck, tally)
}

pub fn momentum(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (gravity, mix) = (dice.chance(0.5), Mix::any(dice, 3.0));
    let mut scene = conservation::ship(dice, 3.0, gravity);
    Mix { characters: 0, crates: 0, ..mix }.scatter(&mut scene, dice);
    join(&mut scene, dice, mix.bodies);
    conservation::keeps_momentum(&scene, tally)
}

/// Nothing is carried, thrown or dragged out of a room, and no joint comes apart unless it breaks.
pub fn closed_room(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let scene = busy_hold(dice, 6.0);
    let mut play = Play::new(&scene)?;
    while play.step(tally) {
        for thing in &play.things {
            let at = play.place(thing);
            let is_inside = at.x.abs().max(at.z.abs()) < HALF_WIDTH && (0.0..HEIGHT).contains(&at.y);
            play.require(is_inside, || format!("{} is outside, at {at:.3}", thing.name))?;
        }
        for joint in play.world().joints().filter(|it| it.settings().kind != JointKind::Slider) {
            let [one, other] = joint.ends_at(1.0);
            let gap = one.distance(other) - joint.settings().length.unwrap_or(0.0);
            play.require(gap < 0.1, || format!("{} has come apart by {gap:.3} m", Object::from(joint.id())))?;
        }
    }
    Ok(())
}

pub fn caches(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let scene = busy_hold(dice, 3.0);
    shortcuts::needs_no_caches(&scene, dice, tally)
}

pub fn sleep(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let scene = busy_hold(dice, 8.0);
    shortcuts::sleeps_soundly(&scene, dice, tally)
}
