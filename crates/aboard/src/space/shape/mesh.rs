//! Triangle meshes and height fields, with the tree that finds their triangles.

use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::space::check;

const MAX_TRIANGLES: usize = 1 << 23;
/// A leaf of a height field's tree covers this many cells each way, which keeps the tree a fraction of the data.
const TILE: usize = 2;
const MAX_RUN: usize = 2 * TILE * TILE;

#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub(crate) struct Mesh {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    /// How many consecutive triangles share a leaf.
    run: usize,
    #[serde(skip_serializing)]
    tree: Bvh,
}

#[derive(Deserialize)]
struct Stored {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    run: usize,
}

impl TryFrom<Stored> for Mesh {
    type Error = Error;

    fn try_from(Stored { vertices, triangles, run }: Stored) -> Result<Self, Error> {
        check::count("triangles", triangles.len(), 1, MAX_TRIANGLES)?;
        check::count("run", run, 1, MAX_RUN)?;
        vertices.iter().try_for_each(|&vertex| check::position("vertex", vertex).map(drop))?;
        check::indices(&triangles, vertices.len())?;
        let bounds = |run: &[[u32; 3]]| Aabb::from_points(run.as_flattened().iter().map(|&at| vertices[at as usize]));
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, triangles.chunks(run).map(bounds).enumerate());
        Ok(Self { vertices, triangles, run, tree })
    }
}

impl Mesh {
    pub fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        Stored { vertices, triangles, run: 1 }.try_into()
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
        let mut triangles = Vec::new();
        for top in (0..rows - 1).step_by(TILE) {
            for column in 0..columns - 1 {
                for row in top..(top + TILE).min(rows - 1) {
                    let (near, far) = ((row * columns + column) as u32, ((row + 1) * columns + column) as u32);
                    triangles.extend([[near, far, near + 1], [near + 1, far, far + 1]]);
                }
            }
        }
        Stored { vertices: heights.iter().enumerate().map(vertex).collect(), triangles, run: MAX_RUN }.try_into()
    }

    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub fn bounds(&self) -> Aabb {
        self.tree.root_aabb()
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> [DVec3; 3] {
        let [a, b, c] = self.triangles[index as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// Visits the triangles whose bounds pass `near`.
    pub fn visit(&self, near: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(u32)) {
        for leaf in self.tree.leaves(|node| near(&node.aabb())) {
            let first = leaf as usize * self.run;
            for index in first as u32..(first + self.run).min(self.triangles.len()) as u32 {
                if self.run == 1 || near(&Aabb::from_points(self.triangle(index))) {
                    visit(index);
                }
            }
        }
    }
}
