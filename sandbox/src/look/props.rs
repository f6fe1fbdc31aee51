//! Things that are drawn whole, with no solid to follow.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::ornaments::Layers;
use super::palette::*;
use super::textures::Pattern;

/// A braced wooden box.
pub fn packing_case(size: Vec3) -> Layers {
    let mut layers = Layers::default();
    let batten = size.min_element() * 0.14;
    layers.of(Pattern::Boards).block(Vec3::ZERO, size - batten * 0.4, TIMBER, TIMBER);
    for axis in 0..3 {
        let [along, first, second] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
        for across in [first + second, first - second, second - first, -first - second] {
            let beam = along * (size - batten * 0.1) + (first + second) * batten;
            layers.of(Pattern::Plain).block(across * (size - batten) / 2.0, beam, BARK, BARK);
        }
    }
    layers
}

/// A five-pointed star to collect.
pub fn star() -> Layers {
    let mut layers = Layers::default();
    let corner =
        |step: u32| Vec2::from_angle(step as f32 * TAU / 10.0).perp().extend(0.0) * [0.6, 0.28][step as usize % 2];
    for step in 0..10 {
        for bulge in [-0.18, 0.18] {
            let colour = GOLD.darker(0.25 * (step % 2) as f32);
            layers.of(Pattern::Glow).two_sided([Vec3::Z * bulge, corner(step), corner(step + 1)], colour);
        }
    }
    layers
}

/// A chair and its controls, about the sitter's feet.
pub fn chair() -> Layers {
    let mut layers = Layers::default();
    for (centre, size, colour) in [
        ([0.0, 0.18, 0.05], [0.25, 0.36, 0.25], INK),
        ([0.0, 0.36, 0.08], [0.6, 0.12, 0.62], CORAL),
        ([0.0, 0.62, 0.42], [0.6, 0.6, 0.12], CORAL),
        ([0.0, 0.4, -0.62], [0.1, 0.8, 0.1], INK),
        ([0.0, 0.84, -0.56], [0.7, 0.09, 0.09], GOLD),
    ] {
        layers.of(Pattern::Plain).block(centre.into(), size.into(), colour, colour);
    }
    layers
}

/// Rails and rungs at the back of a ladder's volume.
pub fn ladder(size: Vec3) -> Layers {
    let mut layers = Layers::default();
    let (wood, back) = (layers.of(Pattern::Plain), 0.05 - size.z / 2.0);
    for side in [-0.5, 0.5] {
        wood.block(vec3(side * size.x, 0.0, back), vec3(0.08, size.y, 0.08), BARK, BARK);
    }
    let rungs = (size.y / 0.35).clamp(1.0, 1000.0) as u32;
    for rung in 0..rungs {
        let height = size.y * ((rung as f32 + 0.5) / rungs as f32 - 0.5);
        wood.block(vec3(0.0, height, back), vec3(size.x, 0.06, 0.06), TIMBER, TIMBER);
    }
    layers
}
