//! Bodies, crates and characters of many shapes, sizes and masses.

use glam::DVec3;

use crate::scene::{Dice, Scene};

/// Metres between two places: no thing reaches farther than half of it from its own.
const SPACING: f64 = 1.8;

/// What a scene's things are like.
#[derive(Clone, Copy)]
pub struct Mix {
    pub bodies: usize,
    pub crates: usize,
    pub characters: usize,
    /// Metres a second along each axis that a body starts with, at most.
    pub speed: f64,
    /// The characters walk and jump about.
    pub lively: bool,
}

impl Mix {
    pub fn any(dice: &mut Dice, speed: f64) -> Self {
        Self {
            bodies: dice.count(2..=12),
            crates: dice.count(0..=3),
            characters: dice.count(0..=3),
            speed,
            lively: true,
        }
    }

    /// Puts crates and characters on the floor of a room, and bodies anywhere in it, each at a place of its own.
    pub fn scatter(self, scene: &mut Scene, dice: &mut Dice) {
        let place = |index: usize| DVec3::new((index % 4) as f64 - 1.5, 0.0, (index / 4) as f64 - 1.5) * SPACING;
        let mut columns: Vec<_> = (0..16).map(place).collect();
        dice.shuffle(&mut columns);
        let (taken, free) = columns.split_at(self.crates + self.characters);
        for (index, &at) in taken.iter().enumerate() {
            match index < self.crates {
                true => add_crate(scene, dice, &format!("crate{index}"), at),
                false => add_character(scene, dice, &format!("character{index}"), at, self.lively),
            }
        }
        // Few columns, so that they fall on each other, and on crates and heads.
        let over = taken.iter().chain(&free[..3]).flat_map(|&at| [3.1, 4.95].map(|y| at + DVec3::Y * y));
        let mut places: Vec<_> = over.chain(free[..6].iter().map(|&at| at + DVec3::Y)).collect();
        dice.shuffle(&mut places);
        for (index, &at) in places.iter().take(self.bodies).enumerate() {
            let at = at + dice.vector(0.1);
            add_body(scene, dice, &format!("body{index}"), at, self.speed);
        }
    }
}

fn mass(dice: &mut Dice) -> f64 {
    dice.pick(&[0.5, 2.0, 10.0, 50.0, 50.0, 120.0, 400.0, 2000.0])
}

/// It reaches 0.75 m from its centre at most.
fn shape(dice: &mut Dice) -> String {
    let (small, large) = (dice.between(0.05, 0.3), dice.between(0.3, 0.8));
    match dice.count(0..=6) {
        0 => format!("box = [{large}, {large}, {large}]"),
        1 => format!("box = [{small}, {large}, {}]", dice.between(0.1, 0.8)),
        2 => format!("box = [1.3, 0.04, {small}]"),
        3 => format!("sphere = {}", dice.pick(&[small, large / 2.0])),
        4 => format!("capsule = {{ radius = {small}, height = {} }}", 2.0 * small + large),
        5 => format!("cylinder = {{ radius = {}, height = {} }}", large / 2.0, dice.pick(&[small, large])),
        _ => {
            let corners = [DVec3::X, DVec3::Y, DVec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
            let points: Vec<_> = corners.map(|corner| (corner * 0.4 + dice.vector(0.15)).to_array()).collect();
            format!("hull = {points:?}")
        }
    }
}

pub fn add_body(scene: &mut Scene, dice: &mut Dice, name: &str, at: DVec3, speed: f64) {
    let (mass, friction) = (mass(dice), dice.pick(&[0.0, 0.3, 0.6, 0.6, 1.2]));
    let (restitution, turn) = (dice.pick(&[0.0, 0.0, 0.0, 0.4, 0.9]), dice.vector(90.0));
    let rotation = format!("rotation = {{ yaw = {}, pitch = {}, roll = {} }}", turn.x, turn.y, turn.z);
    let motion = format!("velocity = {}\nspin = {}", dice.vector(speed), dice.vector(20.0 * speed));
    let body = format!("body = {{ mass = {mass}, friction = {friction}, restitution = {restitution} }}");
    scene.on_deck("frame", format!("name = \"{name}\"\nposition = {at}\n{rotation}\n{motion}\n{body}"));
    scene.add("solid", format!("frame = \"{name}\"\n{}", shape(dice)));
    if dice.chance(0.15) {
        scene.add("frame", format!("name = \"{name}-leg\"\nframe = \"{name}\"\nposition = [0, -0.25, 0]"));
        scene.add("solid", format!("frame = \"{name}-leg\"\nbox = [0.15, 0.5, 0.15]"));
    }
}

pub fn add_crate(scene: &mut Scene, dice: &mut Dice, name: &str, foot: DVec3) {
    let size = DVec3::from([(); 3].map(|()| dice.between(0.5, 1.3)));
    let (position, mass) = (foot + DVec3::Y * (size.y / 2.0), dice.pick(&[15.0, 50.0, 300.0]));
    scene.on_deck("crate", format!("name = \"{name}\"\nsize = {size}\nmass = {mass}\nposition = {position}"));
}

pub fn add_character(scene: &mut Scene, dice: &mut Dice, name: &str, foot: DVec3, lively: bool) {
    let (radius, height, mass) = (dice.between(0.2, 0.45), dice.between(1.3, 2.0), dice.pick(&[40.0, 80.0, 150.0]));
    let size = format!("radius = {radius}\nheight = {height}\ncrouch_height = 1\nmass = {mass}");
    scene.on_deck("character", format!("name = \"{name}\"\nposition = {foot}\n{size}"));
    if lively {
        wander(scene, dice, name, 1.2);
    }
}

/// Has a character go one way after another, each for up to `longest` seconds.
pub fn wander(scene: &mut Scene, dice: &mut Dice, name: &str, longest: f64) {
    let mut at = 0.0;
    while at < scene.seconds {
        let (way, jump, grab) = (dice.vector(1.0).with_y(0.0), dice.chance(0.25), dice.chance(0.3));
        let buttons = format!("jump = {jump}\ngrab = {grab}");
        scene.add("input", format!("who = \"{name}\"\nat = {at:.3}\nmove = {way}\nspace = \"frame\"\n{buttons}"));
        at += dice.between(0.3, longest);
    }
}
