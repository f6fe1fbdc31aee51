//! Triangle meshes and height fields, with the tree that finds their triangles.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::coplanar::{self, Merged};
use crate::Error;
use crate::space::check;
use crate::space::collision::Aabb;
use crate::space::trees::PackedTree;

const MAX_TRIANGLES: usize = 1 << 23;
const TRIANGLES_A_LEAF: usize = 4;

/// It collides as its parts: the triangles that it was given, less those in flat areas, and the larger ones that replace these.
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub(crate) struct Mesh {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    /// As parts they are numbered on from the last of `triangles`.
    #[serde(skip_serializing)]
    merged: Vec<[u32; 3]>,
    #[serde(skip_serializing)]
    tree: PackedTree,
}

#[derive(Deserialize)]
struct Stored {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl TryFrom<Stored> for Mesh {
    type Error = Error;

    fn try_from(Stored { vertices, triangles }: Stored) -> Result<Self, Error> {
        Self::new(vertices, triangles)
    }
}

#[inline]
fn corners(vertices: &[DVec3], given: &[[u32; 3]], merged: &[[u32; 3]], part: u32) -> [DVec3; 3] {
    let [a, b, c] = *given.get(part as usize).unwrap_or_else(|| &merged[part as usize - given.len()]);
    [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
}

impl Mesh {
    pub fn new(mut vertices: Vec<DVec3>, mut triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        check::count("triangles", triangles.len(), 1, MAX_TRIANGLES)?;
        vertices.iter().try_for_each(|&vertex| check::position("vertex", vertex).map(drop))?;
        check::indices(&triangles, vertices.len())?;
        vertices.shrink_to_fit();
        triangles.shrink_to_fit();
        let Merged { kept, new: merged } = coplanar::merge(&vertices, &triangles);
        let parts = kept.iter().copied().chain((triangles.len() as u32..).take(merged.len()));
        let bounds_of = |part| Aabb::from_points(corners(&vertices, &triangles, &merged, part));
        let tree = PackedTree::new(parts, bounds_of, TRIANGLES_A_LEAF);
        Ok(Self { vertices, triangles, merged, tree })
    }

    pub fn terrain(heights: &[f64], columns: usize, spacing: f64) -> Result<Self, Error> {
        check::size("spacing", spacing)?;
        check::count("columns", columns, 2, MAX_TRIANGLES)?;
        let rows = heights.len() / columns;
        if rows < 2 || rows * columns != heights.len() {
            let expected = format!("two or more whole rows of {columns}");
            return Err(Error::invalid("heights", format!("{} long", heights.len()), expected));
        }
        check::count("triangles", 2 * (rows - 1) * (columns - 1), 1, MAX_TRIANGLES)?;
        let centred = |index: usize, count: usize| (index as f64 - (count - 1) as f64 / 2.0) * spacing;
        let vertex = |(at, &y)| DVec3::new(centred(at % columns, columns), y, centred(at / columns, rows));
        let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
        let sides = cells.map(|near| (near as u32, (near + columns) as u32));
        let triangles = sides.flat_map(|(near, far)| [[near, far, near + 1], [near + 1, far, far + 1]]);
        Self::new(heights.iter().enumerate().map(vertex).collect(), triangles.collect())
    }

    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Of its parts.
    pub fn tree(&self) -> &PackedTree {
        &self.tree
    }

    #[inline]
    pub fn part(&self, part: u32) -> [DVec3; 3] {
        corners(&self.vertices, &self.triangles, &self.merged, part)
    }
}
