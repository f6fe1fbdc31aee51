use glam::IVec3;

use super::{Atlas, ChunkQuads, Quad};
use crate::{CHUNK_EDGE, Registry};

/// The meshes of one chunk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChunkMesh {
    /// Which chunk, counted in chunks.
    pub chunk: IVec3,
    /// The faces of opaque blocks.
    pub opaque: Mesh,
    /// The faces of liquids and other see-through blocks, to be blended over the rest.
    pub see_through: Mesh,
}

impl ChunkMesh {
    pub(super) fn new(chunk: IVec3, quads: &ChunkQuads, registry: &Registry, atlas: Option<Atlas>) -> Self {
        let mesh = |quads| Mesh::new(quads, registry, atlas);
        Self { chunk, opaque: mesh(&quads.opaque), see_through: mesh(&quads.see_through) }
    }

    /// The point of the grid, in cells, that positions are measured from.
    pub fn origin(&self) -> IVec3 {
        self.chunk.saturating_mul(IVec3::splat(CHUNK_EDGE))
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.opaque.is_empty() && self.see_through.is_empty()
    }
}

/// A list of triangles, anticlockwise from outside. Each vector but `indices` has one item for each vertex.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// In cells, from [`ChunkMesh::origin`].
    pub positions: Vec<[f32; 3]>,
    /// Outward, of length 1.
    pub normals: Vec<[f32; 3]>,
    /// Right and down from the top left: a place in the atlas from 0 to 1, or without one a count of tiles.
    pub uvs: Vec<[f32; 2]>,
    /// The number of the [`Tile`](crate::Tile), which is its layer in a texture array.
    pub tiles: Vec<u32>,
    /// The block's [tint](crate::BlockKind::tint).
    pub tints: Vec<[u8; 4]>,
    /// Ambient light, from 0 in a nook to 1 in the open. Always 1 on see-through blocks.
    pub light: Vec<f32>,
    /// Three for each triangle.
    pub indices: Indices,
}

/// The vertices of each triangle, in the narrowest type that fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Indices {
    /// For fewer than 65,536 vertices, so that none is the value that restarts a primitive.
    U16(Vec<u16>),
    /// For more.
    U32(Vec<u32>),
}

impl Indices {
    /// Each index, whatever its width.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let (narrow, wide): (&[u16], &[u32]) = match self {
            Self::U16(indices) => (indices, &[]),
            Self::U32(indices) => (&[], indices),
        };
        narrow.iter().map(|&index| u32::from(index)).chain(wide.iter().copied())
    }
}

impl Mesh {
    fn new(quads: &[Quad], registry: &Registry, atlas: Option<Atlas>) -> Self {
        let kind = |quad: &Quad| registry.kind(quad.block);
        let tile = |quad: &Quad| kind(quad).map(|kind| kind.tile(quad.face)).unwrap_or_default();
        let light = each_quad(quads, Quad::light);
        Self {
            positions: each_quad(quads, |quad| quad.corners().map(|corner| corner.as_vec3().into())),
            normals: each_quad(quads, |quad| [quad.face.normal().as_vec3().into(); 4]),
            uvs: each_quad(quads, |quad| {
                let repeated = || ([0.0; 2], quad.size.map(f32::from));
                let ([left, top], [right, bottom]) = atlas.map_or_else(repeated, |atlas| atlas.rectangle(tile(quad)));
                [[left, bottom], [right, bottom], [right, top], [left, top]]
            }),
            tiles: each_quad(quads, |quad| [tile(quad).index().into(); 4]),
            tints: each_quad(quads, |quad| [kind(quad).map(|kind| kind.tint()).unwrap_or_default(); 4]),
            indices: match u16::try_from(light.len()) {
                Ok(_) => Indices::U16(triangles(&light, |index| index as u16)),
                Err(_) => Indices::U32(triangles(&light, |index| index as u32)),
            },
            light,
        }
    }

    /// Whether it has no triangle.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }
}

fn each_quad<T>(quads: &[Quad], vertices: impl Fn(&Quad) -> [T; 4]) -> Vec<T> {
    quads.iter().map(vertices).collect::<Vec<_>>().into_flattened()
}

/// Cuts each quad along its brighter diagonal, so that a dark corner looks the same whichever way it is turned.
fn triangles<T>(light: &[f32], narrow: impl Fn(usize) -> T) -> Vec<T> {
    let cut = |(quad, [a, b, c, d]): (usize, &[f32; 4])| {
        let corners = if a + c >= b + d { [0, 1, 2, 0, 2, 3] } else { [1, 2, 3, 1, 3, 0] };
        corners.map(|corner| narrow(quad * 4 + corner))
    };
    light.as_chunks().0.iter().enumerate().map(cut).collect::<Vec<_>>().into_flattened()
}
