//! Triangles from glTF primitives.

use glam::{DAffine3, DVec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{Accessor, Index, Mesh};

use super::container::Container;
use super::{Result, at_most, broken, item};
use crate::limits;

/// An indexed triangle mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Triangles {
    pub(crate) vertices: Vec<DVec3>,
    pub(crate) indices: Vec<[u32; 3]>,
}

impl Triangles {
    /// The corners, in metres. Each is used by some triangle.
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Three places in [`vertices`](Self::vertices) for each triangle, anticlockwise from outside.
    pub fn indices(&self) -> &[[u32; 3]] {
        &self.indices
    }

    /// The least and the greatest corner of the box around the mesh; `None` when it is empty.
    pub fn bounds(&self) -> Option<(DVec3, DVec3)> {
        let first = *self.vertices.first()?;
        Some(self.vertices.iter().fold((first, first), |(min, max), &vertex| (min.min(vertex), max.max(vertex))))
    }

    pub(super) fn append(&mut self, other: &Self, transform: DAffine3) -> Result<()> {
        let first = self.vertices.len();
        self.vertices.extend(other.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
        if !self.vertices[first..].iter().all(|vertex| vertex.is_finite()) {
            return broken("its nodes scale a mesh beyond all numbers");
        }
        let mirrored = transform.matrix3.determinant() < 0.0;
        let wound = other.indices.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
        self.indices.extend(wound.map(|corners| corners.map(|corner| corner + first as u32)));
        Ok(())
    }
}

/// A primitive as it is stored.
pub(super) struct Corners {
    pub positions: Vec<[f64; 3]>,
    pub order: Vec<u32>,
}

pub(super) fn within_budget(decoded: usize) -> Result<()> {
    at_most(decoded, 50 * limits::MAX_TRIANGLES, "vertices and indices to read")
}

impl Container {
    /// The triangles of all of a mesh's primitives. Points and lines block nothing and are left out.
    ///
    /// `decoded` counts the elements read so far: primitives may share one large accessor many times over.
    pub fn mesh(&self, index: Index<Mesh>, decoded: &mut usize) -> Result<Triangles> {
        let mut mesh = Triangles::default();
        for primitive in &item(&self.json().meshes, index, "mesh")?.primitives {
            let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { continue };
            *decoded += self.count(positions)? + primitive.indices.map_or(Ok(0), |indices| self.count(indices))?;
            within_budget(*decoded)?;
            mesh.append(&self.primitive(primitive, positions, decoded)?, DAffine3::IDENTITY)?;
            at_most(mesh.indices.len(), limits::MAX_TRIANGLES, "triangles")?;
        }
        Ok(mesh)
    }

    #[cfg(not(feature = "draco"))]
    fn draco(&self, _: &Primitive, _: Index<Accessor>, _: &mut usize) -> Result<Option<Corners>> {
        Ok(None)
    }

    fn corners(&self, primitive: &Primitive, positions: Index<Accessor>) -> Result<Corners> {
        let positions = self.vectors::<3>(positions)?;
        let order = match primitive.indices {
            Some(indices) => self.indices(indices)?,
            None => (0..positions.len() as u32).collect(),
        };
        Ok(Corners { positions, order })
    }

    fn primitive(&self, primitive: &Primitive, positions: Index<Accessor>, decoded: &mut usize) -> Result<Triangles> {
        let (Corners { positions, order }, mode) = match self.draco(primitive, positions, decoded)? {
            Some(corners) => (corners, Valid(Mode::Triangles)),
            None => (self.corners(primitive, positions)?, primitive.mode),
        };
        within_budget(*decoded)?;
        let threes = order.array_windows::<3>();
        let mut indices: Vec<[u32; 3]> = match mode {
            Valid(Mode::Triangles) => match order.as_chunks() {
                (triangles, []) => triangles.to_vec(),
                _ => return broken(format!("{} corners do not make whole triangles", order.len())),
            },
            Valid(Mode::TriangleStrip) => {
                threes.enumerate().map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
            }
            Valid(Mode::TriangleFan) => threes.map(|&[_, b, c]| [b, c, order[0]]).collect(),
            Valid(_) => Vec::new(),
            Invalid => return broken("a primitive has an unknown mode"),
        };

        // Primitives often share one list of positions and each use a part of it.
        let mut places = vec![None; positions.len()];
        let mut vertices = Vec::new();
        for corner in indices.as_flattened_mut() {
            let Some(place) = places.get_mut(*corner as usize) else {
                return broken(format!("a triangle uses vertex {corner} of only {}", positions.len()));
            };
            *corner = *place.get_or_insert_with(|| {
                vertices.push(DVec3::from(positions[*corner as usize]));
                vertices.len() as u32 - 1
            });
        }
        Ok(Triangles { vertices, indices })
    }
}
