//! Scenery drawn about solids. `top` is half the height of the cylinder that it adorns.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use bevy::prelude::*;

use super::facets::{Facets, Ring};
use super::noise::{between, scatter};
use super::palette::*;
use super::textures::Pattern;

/// The meshes of one thing, one for each pattern that it uses.
#[derive(Default)]
pub struct Layers(pub BTreeMap<Pattern, Facets>);

impl Layers {
    pub fn of(&mut self, pattern: Pattern) -> &mut Facets {
        self.0.entry(pattern).or_default()
    }
}

fn toward(turn: f32) -> Vec3 {
    Quat::from_rotation_y(turn * TAU) * Vec3::Z
}

/// The rock under a floating island, and flowers round its edge.
pub fn meadow(layers: &mut Layers, radius: f32, top: f32) {
    let strata = [(0.97, 0.0, EARTH), (0.9, 0.2, EARTH), (0.72, 0.42, ROCK), (0.5, 0.75, ROCK)];
    let strata = strata.into_iter().chain([(0.24, 1.05, ROCK), (0.0, 1.5, ROCK)]);
    let profile: Vec<_> =
        strata.map(|(wide, deep, colour)| Ring(wide * radius, -top - deep * radius, colour)).collect();
    let plain = layers.of(Pattern::Plain);
    plain.crag(16, &profile);
    for plant in 0..(radius * 9.0).min(200.0) as usize {
        let from_centre = radius * between(0.78, 0.96, (plant, 'r'));
        let root = toward(scatter(plant)) * from_centre + Vec3::Y * top;
        let tuft = [Ring(0.0, between(0.16, 0.34, (plant, 'h')), LEAF), Ring(0.07, 0.0, LEAF)];
        plain.turned(root, 3, &tuft);
        if let Some(&petals) = [Color::WHITE, GOLD, BLOSSOM].get(plant % 6) {
            plain.ball(root + Vec3::Y * tuft[0].1, vec3(0.09, 0.05, 0.09), 0, |_| petals);
        }
    }
}

/// The stepped underside of a turntable.
pub fn keel(layers: &mut Layers, radius: f32, top: f32) {
    let steps = [(0.92, 0.0, CREAM), (0.86, 0.3, TEAL), (0.55, 0.42, GOLD), (0.5, 0.52, CREAM)];
    let steps = steps.into_iter().chain([(0.2, 0.7, TEAL), (0.0, 1.2, TEAL)]);
    let profile: Vec<_> = steps.map(|(wide, deep, colour)| Ring(wide * radius, -top - deep * radius, colour)).collect();
    layers.of(Pattern::Bricks).turned(Vec3::ZERO, 16, &profile);
}

pub fn crown(layers: &mut Layers, top: f32, leaves: Color) {
    for clump in 0..5 {
        let (out, up, size) = if clump == 0 { (0.0, 1.9, 0.95) } else { (0.65, 1.3, 0.7) };
        let centre = toward(clump as f32 * 0.26) * out + Vec3::Y * (up + between(-0.2, 0.2, clump));
        let radii = vec3(1.0, 0.85, 1.0) * size * top;
        let paint = |facing: Vec3| leaves.mix(&SUN, 0.14 * facing.y.max(0.0));
        layers.of(Pattern::Plain).ball(centre * top, radii, 1, paint);
    }
}

pub fn lantern(layers: &mut Layers, top: f32) {
    layers.of(Pattern::Glow).block(Vec3::Y * (top + 0.15), vec3(0.24, 0.3, 0.24), GOLD, GOLD);
    let cap = [Ring(0.0, 0.5, INK), Ring(0.26, 0.3, INK), Ring(0.0, 0.3, INK)];
    layers.of(Pattern::Plain).turned(Vec3::Y * top, 6, &cap);
}

/// Rows of lit, pointed windows between coloured bands.
pub fn windows(layers: &mut Layers, radius: f32, top: f32) {
    let outline = [(-1.0, -1.8), (1.0, -1.8), (1.0, 1.0), (0.6, 1.7), (0.0, 2.1), (-0.6, 1.7)];
    let outline: Vec<_> = outline.into_iter().chain([(-1.0, 1.0)]).map(Vec2::from).collect();
    let floors = (top / 1.9).clamp(1.0, 30.0) as u32;
    for floor in 0..floors {
        let height = |part: f32| top * (2.0 * (floor as f32 + part) / floors as f32 - 1.0);
        for window in 0..6 {
            let facing = Quat::from_rotation_y((window as f32 + 0.5 * floor as f32) * TAU / 6.0);
            let pane = |size: f32, proud: f32| -> Vec<Vec3> {
                let place = |at: &Vec2| facing * (*at * size + Vec2::Y * height(0.55)).extend(radius + proud);
                outline.iter().map(place).collect()
            };
            layers.of(Pattern::Plain).polygon(&pane(0.46, 0.01), TEAL);
            let (pattern, glass) =
                if scatter((floor, window)) < 0.4 { (Pattern::Glow, GOLD.darker(0.25)) } else { (Pattern::Plain, INK) };
            layers.of(pattern).polygon(&pane(0.34, 0.03), glass);
        }
        let band = [(0.0, 0.3), (0.06, 0.26), (0.06, 0.04), (0.0, 0.0)];
        let band = band.map(|(out, up)| Ring(radius + out, height(0.0) + up, CORAL));
        layers.of(Pattern::Plain).turned(Vec3::ZERO, 48, &band);
    }
}

/// A spire with a pennant.
pub fn roof(layers: &mut Layers, radius: f32, top: f32) {
    let spire = [(0.0, 1.7), (0.22, 0.9), (0.55, 0.35), (1.0, 0.0)];
    let spire = spire.map(|(wide, high)| Ring(wide * radius, top + high * radius, CORAL));
    layers.of(Pattern::Bricks).turned(Vec3::ZERO, 12, &spire);
    let tip = Vec3::Y * spire[0].1;
    let plain = layers.of(Pattern::Plain);
    plain.block(tip + Vec3::Y * 0.6, vec3(0.1, 2.2, 0.1), INK, INK);
    plain.two_sided([vec3(0.0, 1.7, 0.0), vec3(0.0, 0.8, 0.0), vec3(2.2, 1.2, 0.4)].map(|at| tip + at), GOLD);
}

/// Posts and two ropes that fill a box along Z.
pub fn rail(layers: &mut Layers, size: Vec3) {
    let plain = layers.of(Pattern::Plain);
    for height in [0.05, 0.4] {
        plain.block(Vec3::Y * height * size.y, vec3(0.06, 0.06, size.z - size.x), CREAM, CREAM);
    }
    let spans = (size.z / 2.6).clamp(1.0, 100.0) as u32;
    for post in 0..=spans {
        let z = (size.z - size.x) * (post as f32 / spans as f32 - 0.5);
        plain.block(Vec3::Z * z, size.with_z(size.x), BARK, TIMBER);
    }
}

/// A glowing arrow that points down at a plate, from above the walls around it.
pub fn beacon(layers: &mut Layers, top: f32) {
    let arrow = [(0.0, 5.0), (0.16, 5.0), (0.16, 4.2), (0.5, 4.2), (0.0, 3.4)];
    layers.of(Pattern::Glow).turned(Vec3::Y * top, 4, &arrow.map(|(radius, height)| Ring(radius, height, GOLD)));
}

/// Flat, tilted rings about a planet.
pub fn rings(layers: &mut Layers, radius: f32) {
    let tilt = Quat::from_rotation_z(0.35) * Quat::from_rotation_x(0.2);
    for (inner, outer, colour) in [(1.35, 1.6, CREAM), (1.65, 1.78, GOLD), (1.84, 1.9, CREAM)] {
        for step in 0..64 {
            let at = |ahead: u32, wide: f32| tilt * toward((step + ahead) as f32 / 64.0) * wide * radius;
            let corners = [at(0, inner), at(0, outer), at(1, outer), at(1, inner)];
            layers.of(Pattern::Plain).two_sided(corners, colour);
        }
    }
}

/// The glowing nozzle of an engine that points along Y.
pub fn nozzle(layers: &mut Layers, radius: f32, top: f32) {
    let flame = [
        Ring(0.0, top + 1.6 * radius, GOLD),
        Ring(0.55 * radius, top + 0.5 * radius, CORAL),
        Ring(0.7 * radius, top, CORAL),
    ];
    layers.of(Pattern::Glow).turned(Vec3::ZERO, 10, &flame);
    let nose = [
        Ring(0.9 * radius, -top, GOLD),
        Ring(0.55 * radius, -top - 0.7 * radius, GOLD),
        Ring(0.0, -top - radius, GOLD),
    ];
    layers.of(Pattern::Plain).turned(Vec3::ZERO, 16, &nose);
}
