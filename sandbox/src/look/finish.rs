//! How a solid is drawn, chosen by its surface tag.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::facets::Ring;
use super::noise::between;
use super::ornaments::{self, Layers};
use super::palette::*;
use super::textures::Pattern;

/// The pattern and colours of a surface.
#[derive(Clone, Copy)]
pub struct Finish {
    pub pattern: Pattern,
    pub colour: Color,
    /// Edges, rims and patches.
    accent: Color,
    ornament: Option<Ornament>,
}

/// Scenery drawn about a solid, which nothing collides with.
#[derive(Clone, Copy)]
enum Ornament {
    Meadow,
    Keel,
    Crown(Color),
    Lantern,
    Windows,
    Roof,
    Rail,
    Beacon,
    Rings,
    Nozzle,
}

impl Finish {
    /// An unknown tag, or none, is paving.
    pub fn of(tag: &str) -> Self {
        let (pattern, colour, accent, ornament) = match tag {
            "lawn" => (Pattern::Turf, GRASS, LEAF, Some(Ornament::Meadow)),
            "desert" => (Pattern::Plain, GOLD, CORAL, None),
            "ice" => (Pattern::Plain, ICE, SKY, None),
            "giant" => (Pattern::Tiles, BLOSSOM, VIOLET, Some(Ornament::Rings)),
            "brick" => (Pattern::Bricks, CREAM, SAND, None),
            "tower" => (Pattern::Bricks, CREAM, CREAM, Some(Ornament::Windows)),
            "roof" => (Pattern::Bricks, CORAL, CREAM, Some(Ornament::Roof)),
            "plaster" => (Pattern::Plain, CREAM, CREAM, None),
            "timber" | "bridge" => (Pattern::Boards, TIMBER, BARK, None),
            "rail" => (Pattern::Boards, TIMBER, BARK, Some(Ornament::Rail)),
            "plate" => (Pattern::Tiles, GOLD, CREAM, Some(Ornament::Beacon)),
            "turntable" => (Pattern::Tiles, SAND, TEAL, Some(Ornament::Keel)),
            "tree" => (Pattern::Plain, BARK, BARK, Some(Ornament::Crown(LEAF))),
            "blossom" => (Pattern::Plain, BARK, BARK, Some(Ornament::Crown(BLOSSOM))),
            "lamp" => (Pattern::Plain, INK, INK, Some(Ornament::Lantern)),
            "engine" => (Pattern::Plain, TEAL, CREAM, Some(Ornament::Nozzle)),
            "ball" => (Pattern::Plain, CORAL, CREAM, None),
            "coral" => (Pattern::Tiles, CORAL, CREAM, None),
            "teal" => (Pattern::Tiles, TEAL, CREAM, None),
            "gold" => (Pattern::Tiles, GOLD, CREAM, None),
            "violet" => (Pattern::Tiles, VIOLET, CREAM, None),
            _ => (Pattern::Tiles, SAND, CORAL, None),
        };
        Self { pattern, colour, accent, ornament }
    }

    pub fn cuboid(self, size: Vec3) -> Layers {
        let mut layers = Layers::default();
        match self.ornament {
            Some(Ornament::Rail) => ornaments::rail(&mut layers, size),
            _ => layers.of(self.pattern).block(Vec3::ZERO, size, self.colour, self.accent),
        }
        if let Some(Ornament::Beacon) = self.ornament {
            ornaments::beacon(&mut layers, size.y / 2.0);
        }
        layers
    }

    pub fn cylinder(self, radius: f32, height: f32) -> Layers {
        let Self { colour, accent, .. } = self;
        let (top, bevel) = (height / 2.0, (radius.min(height) * 0.15).min(0.06));
        let sides = (radius * TAU).clamp(8.0, 32.0) as u32 * 2;
        // A pad is seen from the side and from below, and must show its colour there.
        let wall = if height > radius || accent == CREAM { colour } else { accent };
        let profile = [
            Ring(0.0, top, colour),
            Ring(radius - (radius * 0.14).min(0.35), top, accent),
            Ring(radius - bevel, top, accent),
            Ring(radius, top - bevel, wall),
            Ring(radius, bevel - top, colour),
            Ring(radius - bevel, -top, colour),
            Ring(0.0, -top, colour),
        ];
        let mut layers = Layers::default();
        layers.of(self.pattern).turned(Vec3::ZERO, sides, &profile);
        match self.ornament {
            Some(Ornament::Meadow) => ornaments::meadow(&mut layers, radius, top),
            Some(Ornament::Keel) => ornaments::keel(&mut layers, radius, top),
            Some(Ornament::Crown(leaves)) => ornaments::crown(&mut layers, top, leaves),
            Some(Ornament::Lantern) => ornaments::lantern(&mut layers, top),
            Some(Ornament::Windows) => ornaments::windows(&mut layers, radius, top),
            Some(Ornament::Roof) => ornaments::roof(&mut layers, radius, top),
            Some(Ornament::Nozzle) => ornaments::nozzle(&mut layers, radius, top),
            Some(Ornament::Rail | Ornament::Beacon | Ornament::Rings) | None => {}
        }
        layers
    }

    /// A planet, with continents in the accent colour.
    pub fn sphere(self, radius: f32) -> Layers {
        let paint = |toward: Vec3| {
            let at = toward * 3.0 + radius;
            let land = (at.x + at.y.sin()).sin() + (1.3 * at.y + at.z.cos()).sin() + at.z.sin();
            let base = if land > 0.45 { self.accent } else { self.colour };
            base.darker(between(0.0, 0.03, toward.to_array().map(f32::to_bits)))
        };
        let mut layers = Layers::default();
        // Facets this small sag less than 3 cm under the true sphere.
        let detail = (radius.sqrt() * 3.6).clamp(3.0, 30.0) as u32;
        layers.of(Pattern::Plain).ball(Vec3::ZERO, Vec3::splat(radius), detail, paint);
        if let Some(Ornament::Rings) = self.ornament {
            ornaments::rings(&mut layers, radius);
        }
        layers
    }

    pub fn mesh(self, mesh: &Mesh) -> Layers {
        let mut layers = Layers::default();
        for triangle in mesh.triangles().into_iter().flatten() {
            layers.of(self.pattern).two_sided(triangle.vertices, self.colour);
        }
        layers
    }
}
