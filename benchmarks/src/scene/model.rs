//! A scene from any glTF file.

use std::collections::HashSet;
use std::path::Path;

use aboard::{Pose, Shape, Solid, World};
use aboard_level::Model;
use glam::{DVec3, IVec2, Vec3Swizzles};

use super::{Mesh, Scene};
use crate::Outcome;

/// The cells of a grid that have ground at their middles.
#[derive(Clone)]
pub struct Footprint {
    cell: f64,
    cells: HashSet<IVec2>,
}

impl Footprint {
    fn of(world: &World, low: DVec3, high: DVec3) -> Outcome<Self> {
        let mut footprint = Self { cell: ((high - low).max_element() / 500.0).max(0.25), cells: HashSet::new() };
        let (first, last) = (footprint.cell_of(low), footprint.cell_of(high));
        for cell in (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |z| IVec2::new(x, z))) {
            let middle = (cell.as_dvec2() + 0.5) * footprint.cell;
            if world.query().ray([middle.x, high.y + 1.0, middle.y], DVec3::NEG_Y, high.y - low.y + 2.0)?.is_some() {
                footprint.cells.insert(cell);
            }
        }
        Ok(footprint)
    }

    fn cell_of(&self, point: DVec3) -> IVec2 {
        (point.xz() / self.cell).floor().as_ivec2()
    }

    /// Whether there is ground for the next metre of a walk.
    pub fn has_ground_ahead(&self, place: DVec3, heading: DVec3) -> bool {
        [0.5, 1.0].iter().all(|&ahead| self.cells.contains(&self.cell_of(place + heading * ahead)))
    }
}

impl Mesh {
    /// All the triangles of a glTF file.
    pub fn load(path: &Path) -> Outcome<Self> {
        let model = Model::load(path)?.triangles()?;
        Ok(Self { vertices: model.vertices().to_vec(), triangles: model.indices().to_vec() })
    }
}

impl Scene {
    /// Wandering about a mesh, from places that have ground below them and room above.
    pub fn model(mesh: Mesh) -> Outcome<Self> {
        let low = mesh.vertices.iter().copied().fold(DVec3::INFINITY, DVec3::min);
        let high = mesh.vertices.iter().copied().fold(DVec3::NEG_INFINITY, DVec3::max);
        let mut world = World::new();
        world.add_solid(Solid::new(Shape::mesh(mesh.vertices.clone(), mesh.triangles.clone())?))?;
        let bounds = Self::rectangle(low + 0.5, high - 0.5, |_, _| high.y + 1.0);
        let (capsule, depth) = (Shape::capsule(0.3, 1.8), high.y - low.y + 2.0);
        let mut starts = Vec::new();
        for &above in &bounds.starts {
            let ground = world.query().ray(above, DVec3::NEG_Y, depth)?.filter(|hit| hit.normal.y > 0.8);
            let Some(feet) = ground.map(|hit| hit.point + DVec3::Y * 0.15) else { continue };
            if world.query().overlap(&capsule, Pose::at(feet + DVec3::Y * 0.9))?.is_empty() {
                starts.push(feet);
            }
        }
        if starts.is_empty() {
            return Err("the model has no ground to stand on".into());
        }
        let area = bounds.area * starts.len() as f64 / bounds.starts.len() as f64;
        Ok(Self {
            mesh: Some(mesh),
            starts,
            area,
            footprint: Some(Footprint::of(&world, low, high)?),
            lowest: low.y - 1.0,
            ..bounds
        })
    }
}
