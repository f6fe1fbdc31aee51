//! The convex pieces that a tile is built from, in its chart.

use std::hash::{BuildHasher, Hasher};

use aboard_math::Pose;
use glam::{DVec3, IVec3};

use crate::Role;
use crate::navigation::gauge::Sizes;
use crate::navigation::guests::Guest;
use crate::space::collision::{Aabb, Bounds, Geometry, Primitive, SolidNode};
use crate::space::frame::Drive;
use crate::space::scene::{Scene, Zone};

pub(in crate::navigation) struct Piece {
    pub shape: Primitive,
    pub material: Material,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::navigation) enum Material {
    Ground,
    Blocks,
    /// Ground that is passed from below.
    OneWay,
    /// It blocks, but its top belongs to another mesh.
    Obstacle,
    /// Liquid blocks, which are always swum.
    Liquid,
    Water,
}

/// `parts` are the deck and its guests, with their poses in the chart. Water comes last, from the lowest up.
pub(in crate::navigation) fn gather(scene: &Scene, sizes: &Sizes, parts: &[Guest], footprint: &Aabb) -> Vec<Piece> {
    let (solids, mut pieces) = (&scene.stage.solids, waters(scene, sizes, parts));
    for part in parts {
        let Some(own) = solids.of(part.frame) else { continue };
        let Some(region) = own.bounds.placed(&part.pose).padded(sizes.cell).intersection(footprint) else { continue };
        let region = region.placed(&part.pose.inverse());
        let mut near = Vec::from_iter(own.near(|bounds| bounds.overlaps(&region)));
        near.sort_unstable();
        for node in near.into_iter().map(|id| &solids.nodes[id]) {
            if node.solid.blocking_layers().meets(sizes.mask) {
                add_solid(node, part, &region, &mut pieces);
            }
        }
    }
    pieces.retain(|piece| piece.shape.bounds().overlaps(footprint));
    let surface = |piece: &Piece| match piece.material {
        Material::Liquid | Material::Water => piece.shape.bounds().maxs.y,
        _ => f64::MIN,
    };
    pieces.sort_by(|a, b| surface(a).total_cmp(&surface(b)));
    pieces
}

fn add_solid(node: &SolidNode, part: &Guest, region: &Aabb, pieces: &mut Vec<Piece>) {
    let mut add = |shape: Primitive, material| {
        let shape = if part.pose == Pose::IDENTITY { shape } else { shape.placed(&part.pose) };
        pieces.push(Piece { shape, material });
    };
    let material = match node.solid.grid() {
        _ if !part.is_ground => Material::Obstacle,
        Some(_) => Material::Blocks,
        None if node.solid.one_way => Material::OneWay,
        None => Material::Ground,
    };
    let (Geometry::Cells { to_own, .. }, Some(grid)) = (&node.geometry, node.solid.grid()) else {
        return node.parts_in(region, |part| add(node.primitive(part), material));
    };
    let mut slabs = Vec::new();
    node.slabs_in(region, &mut slabs).for_each(|slab| add(slab, material));
    if grid.has_liquid() && part.is_ground {
        let (cells, mut liquid) = (region.mapped(to_own), Vec::<(IVec3, IVec3)>::new());
        grid.for_each_liquid_box(cells.mins.floor().as_ivec3(), cells.maxs.floor().as_ivec3(), |low, high| {
            liquid.push((low, high))
        });
        liquid.sort_unstable_by_key(|(low, _)| low.to_array());
        liquid.into_iter().filter_map(|slab| node.slab(slab)).for_each(|slab| add(slab, Material::Liquid));
    }
}

/// The volumes of water on a deck, which is the first of the `parts`, and on what is fixed to it.
pub(in crate::navigation) fn waters(scene: &Scene, sizes: &Sizes, parts: &[Guest]) -> Vec<Piece> {
    let (stage, mut found) = (scene.stage, Vec::new());
    let is_fixed = |part: &&Guest| stage.frames.nodes.get(part.frame).is_some_and(|it| it.drive == Drive::Fixed);
    let fixed = parts.iter().skip(1).filter(|part| part.is_ground).filter(is_fixed);
    for part in parts.first().into_iter().chain(fixed).take_while(|_| scene.index.has(Role::Water)) {
        for (zone, _) in scene.index.zones_of(part.frame) {
            let Zone::Volume(id) = zone else { continue };
            let node = &stage.volumes[id];
            let applies = node.volume.role == Role::Water && node.volume.mask.meets(sizes.mask);
            let shape = node.region.shape.as_ref().filter(|_| applies);
            found.extend(shape.map(|shape| Piece { shape: shape.placed(&part.pose), material: Material::Water }));
        }
    }
    found
}

/// Pieces with the same fingerprint build the same tile.
pub(in crate::navigation) fn fingerprint(pieces: &[Piece]) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    for piece in pieces {
        hasher.write_u8(piece.material as u8);
        let mut note = |point: DVec3| point.to_array().into_iter().for_each(|part| hasher.write_u64(part.to_bits()));
        match &piece.shape {
            Primitive::Triangle(corners) => corners.iter().copied().for_each(note),
            &Primitive::Cuboid { centre, axes, half } => {
                [centre, axes.x_axis, axes.y_axis, half].into_iter().for_each(note)
            }
            &Primitive::Round { start, axis, radius } => [start, axis, DVec3::X * radius].into_iter().for_each(note),
            &Primitive::Cylinder { centre, axis, half_height, radius } => {
                [centre, axis, DVec3::new(radius, half_height, 1.0)].into_iter().for_each(note);
            }
            Primitive::Hull { pose, hull } => hull.points().iter().for_each(|&point| note(pose.point(point))),
        }
    }
    hasher.finish()
}
