//! Walking on rough ground: low things are stepped over, creases are ground or are slid down, and rubble traps nobody.

use std::path::Path;

use aboard::{Object, World};
use aboard_level::Level;
use glam::DVec3;

use crate::play::{Play, Tally};
use crate::scene::{Deck, Dice, HALF_WIDTH, Scene};
use crate::things::{add_character, wander};
use crate::watch::Watch;
use crate::{Failure, Verdict};

fn add_walker(scene: &mut Scene, dice: &mut Dice, foot: DVec3, way: DVec3) {
    add_character(scene, dice, "walker", foot, false);
    scene.add("input", format!("who = \"walker\"\nat = 1\nmove = {way}\nspace = \"frame\""));
}

fn is_grounded(play: &Play) -> bool {
    play.world().characters().all(|character| character.is_grounded())
}

/// A ridge, a fin, a pipe or a beam on its edge, across the way and lower than a step.
fn low_thing(dice: &mut Dice, x: f64) -> String {
    let (height, half) = (dice.between(0.03, 0.39), dice.between(0.01, 0.3));
    let yaw = dice.between(-12.0, 12.0);
    let (shape, y, turn) = match dice.count(0..=3) {
        0 => {
            let section = [(-half, 0.0), (half, 0.0), (dice.between(-half, half), height)];
            let points: Vec<_> = [-9.0, 9.0].into_iter().flat_map(|z| section.map(|(x, y)| [x, y, z])).collect();
            (format!("hull = {points:?}"), 0.0, "pitch = 0")
        }
        1 => (format!("box = [{}, {height}, 18]", half / 5.0), height / 2.0, "pitch = 0"),
        2 => (format!("cylinder = {{ radius = {}, height = 18 }}", height / 2.0), height / 2.0, "pitch = 90"),
        _ => (format!("box = [{0}, {0}, 18]", height * 2.0_f64.sqrt()), 0.0, "roll = 45"),
    };
    format!("{shape}\nposition = [{x}, {y}, 0]\nrotation = {{ yaw = {yaw}, {turn} }}")
}

/// A walker crosses a floor that is strewn with low things, at most of its speed and never off the ground.
pub fn ridges(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let stick = dice.pick(&[0.15, 0.3, 0.6, 1.0]);
    let mut scene = Scene::with_gravity(dice.tick_rate(), 1.2 + 1.6 / stick, Deck::level(dice));
    scene.floor(80.0);
    let mut x = 0.0;
    while x < 4.0 {
        scene.on_deck("solid", low_thing(dice, x));
        x += dice.between(0.2, 1.5);
    }
    let (start, way) = (DVec3::X * dice.between(-1.3, -1.1), DVec3::new(1.0, 0.0, dice.between(-0.3, 0.3)));
    add_walker(&mut scene, dice, start, way.normalize() * stick);

    let mut play = Play::new(&scene)?;
    while play.step(tally) {
        play.require(is_grounded(&play), || format!("it is off the ground at {:.3}", play.place(&play.things[0])))?;
    }
    let end = play.place(&play.things[0]);
    play.require(end.x > 4.5, || format!("it has got only to {end:.3}"))
}

/// A gully between two steep banks is ground if its floor is gentle enough, and else is slid down however one leans.
pub fn creases(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let is_gentle = dice.chance(0.6);
    let rise = if is_gentle { dice.between(0.0, 42.0) } else { dice.between(48.0, 70.0) };
    let mut scene = Scene::with_gravity(dice.tick_rate(), 4.0, Deck::level(dice));
    scene.interior_of(400.0);
    scene.on_deck("frame", format!("name = \"gully\"\nrotation = {{ pitch = {} }}", -rise));
    for side in [-1.0, 1.0] {
        let roll = side * dice.between(50.0, 80.0);
        let (sin, cos) = roll.to_radians().sin_cos();
        let position = DVec3::new(cos, sin, 0.0) * (9.0 * side) + DVec3::new(sin, -cos, 0.0) * 0.5;
        scene.add(
            "solid",
            format!("frame = \"gully\"\nbox = [20, 1, 300]\nposition = {position}\nrotation = {{ roll = {roll} }}"),
        );
    }
    let way = DVec3::new(dice.between(-1.0, 1.0), 0.0, if is_gentle { dice.pick(&[-1.0, 1.0]) } else { 1.0 });
    add_walker(&mut scene, dice, DVec3::Y * (1.0 + 2.0 * rise.to_radians().tan()), way.normalize());

    let mut play = Play::new(&scene)?;
    let (mut start, settled) = (DVec3::NAN, (2.0 * scene.tick_rate) as u64);
    while play.step(tally) {
        if play.world().tick() == settled {
            start = play.place(&play.things[0]);
        }
        let is_right = play.world().tick() < settled || is_grounded(&play) == is_gentle;
        play.require(is_right, || format!("on a floor of {rise} degrees, grounded is {}", !is_gentle))?;
    }
    let gone = (play.place(&play.things[0]) - start).z * if is_gentle { way.z } else { -1.0 };
    play.require(gone > 2.0, || format!("it has gone {gone:.2} m along a floor of {rise} degrees"))
}

fn add_rubble(scene: &mut Scene, dice: &mut Dice) {
    if dice.chance(0.5) {
        let height = dice.pick(&[0.3, 0.8, 1.5]);
        let rows: Vec<Vec<_>> = (0..15).map(|_| (0..15).map(|_| dice.between(0.0, height)).collect()).collect();
        scene.on_deck("solid", format!("height_field = {{ heights = {rows:?}, spacing = 0.6 }}"));
    }
    for _ in 0..dice.count(5..=40) {
        let (size, turn) = (dice.between(0.1, 1.2), dice.vector(90.0));
        let shape = match dice.count(0..=3) {
            0 => format!("sphere = {}", size / 2.0),
            1 => format!("cylinder = {{ radius = {}, height = {} }}", size / 4.0, 2.0 * size),
            _ => format!("box = [{size}, {}, {}]", dice.between(0.05, 1.0), dice.between(0.3, 2.0)),
        };
        let position = dice.vector(HALF_WIDTH).with_y(dice.between(0.0, 0.8));
        let rotation = format!("rotation = {{ yaw = {}, pitch = {}, roll = {} }}", turn.x, turn.y, turn.z);
        scene.on_deck("solid", format!("{shape}\nposition = {position}\n{rotation}"));
    }
}

pub fn watch(scene: &Scene, tally: &mut Tally) -> Verdict {
    let mut play = Play::new(scene)?;
    play.step(tally);
    let mut watch = Watch::new(&play);
    while play.step(tally) {
        watch.check(&play)?;
    }
    Ok(())
}

/// People of many sizes walk and jump about a room full of rubble.
pub fn rubble(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let mut scene = Scene::with_gravity(dice.tick_rate(), 15.0, Deck::any(dice));
    scene.any_room(dice);
    add_rubble(&mut scene, dice);
    for index in 0..dice.count(1..=9) {
        let (name, foot) =
            (format!("walker{index}"), DVec3::new((index % 3) as f64 - 1.0, 1.5, (index / 3) as f64 - 1.0) * 2.2);
        add_character(&mut scene, dice, &name, foot, false);
        wander(&mut scene, dice, &name, 3.0);
    }
    watch(&scene, tally)
}

/// The same on a glTF file, from places where there is ground.
pub fn roam(model: &Path, dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let mut scene = Scene::new(dice.tick_rate(), 20.0, Deck::Ground);
    scene.on_deck("solid", format!("mesh = {:?}", model.display().to_string()));
    let level = Play::new(&scene)?.level;
    let corners = corners_of(&level);
    if corners.is_empty() {
        return Err(Failure { why: "the model has no triangles".into(), level: scene.text });
    }
    // Corners are where a model has its detail.
    let tries = std::iter::repeat_with(|| dice.pick(&corners) + dice.vector(1.5)).take(1000);
    let feet: Vec<_> = tries.filter_map(|point| ground_below(level.world(), point)).take(40).collect();
    for (index, foot) in feet.into_iter().enumerate() {
        let name = format!("walker{index}");
        add_character(&mut scene, dice, &name, (foot * 1e3).round() / 1e3, false);
        wander(&mut scene, dice, &name, 3.0);
    }
    watch(&scene, tally)
}

fn corners_of(level: &Level) -> Vec<DVec3> {
    let solids = level
        .objects()
        .iter()
        .filter_map(|&it| if let Object::Solid(id) = it { level.world().solid(id).ok() } else { None });
    let corners = solids.filter_map(|solid| match solid.shape()?.outline() {
        aboard::Outline::Triangles { vertices, .. } => Some(vertices.to_vec()),
        _ => None,
    });
    corners.flatten().collect()
}

/// With room for the tallest walker above it.
fn ground_below(world: &World, point: DVec3) -> Option<DVec3> {
    let foot = world.query().ray(point, DVec3::NEG_Y, 4.0).ok()??.point + DVec3::Y * 0.3;
    let (body, centre) = (aboard::Shape::capsule(0.46, 2.05), aboard::Pose::at(foot + DVec3::Y));
    world.query().overlap(&body, centre).ok()?.is_empty().then_some(foot)
}
