//! Finds a chunk's exposed faces a row at a time, and covers them with rectangles.

use glam::IVec3;

use super::Mesher;
use super::occlusion::Occlusion;
use super::quad::{ChunkQuads, Quad, tangents};
use crate::chunk::{Chunk, EDGE, NO_CELLS, Plane, bit_range, set_bits};
use crate::grid::{Padded, Reach};
use crate::{Block, Face, Grid};

/// Faces merge if these are equal.
type Look = (Block, Occlusion);

/// A bit for each face in a slice of a chunk: a word runs along the first tangent.
type Layer = [u32; EDGE];

pub(super) fn quads(mesher: &Mesher, grid: &Grid, at: IVec3) -> ChunkQuads {
    let (chunk, mut quads) = (grid.chunk(at), ChunkQuads::default());
    if chunk.is_air() {
        return quads;
    }
    let merge = mesher.atlas.is_none();
    let reach = if mesher.occlusion { Reach::Corners } else { Reach::Faces };
    let opaque = Padded::gather(grid, at, reach, Chunk::opaque);
    cover(
        chunk.opaque(),
        &opaque,
        merge,
        &mut quads.opaque,
        #[inline(always)]
        |cell, face| {
            let occlusion = if mesher.occlusion { Occlusion::of(&opaque, cell, face) } else { Occlusion::default() };
            (chunk.material(cell).block, occlusion)
        },
    );

    let see_through = chunk.materials().filter(|material| !material.opaque).map(|material| material.block);
    let mut see_through = Vec::from_iter(see_through.filter(|&block| block != Block::AIR));
    see_through.sort_unstable();
    for block in see_through {
        // Water shows no face to more water, but it does to glass.
        let mut hiding = Padded::gather(grid, at, Reach::Faces, |chunk| chunk.cells_of(block));
        hiding.add(&opaque);
        cover(&chunk.cells_of(block), &hiding, merge, &mut quads.see_through, |_, _| (block, Occlusion::default()));
    }
    quads
}

/// Adds quads for each face of `cells` that no cell of `hiding` touches.
fn cover(cells: &Plane, hiding: &Padded, merge: bool, quads: &mut Vec<Quad>, look: impl Fn(IVec3, Face) -> Look) {
    if *cells == NO_CELLS {
        return;
    }
    let mut sheet = Sheet { looks: [[Look::default(); EDGE]; EDGE], merge, quads };
    // Constant faces let the compiler fold every choice of axis out of the inner loops.
    macro_rules! each {
        ($($face:expr),*) => { $(sheet.cover(&hiding.uncovered(cells, $face), $face, &look);)* };
    }
    each!(Face::NegX, Face::PosX, Face::NegY, Face::PosY, Face::NegZ, Face::PosZ);
}

/// Room to work on one layer at a time.
struct Sheet<'a> {
    /// Valid where the layer has a face.
    looks: [[Look; EDGE]; EDGE],
    merge: bool,
    quads: &'a mut Vec<Quad>,
}

impl Sheet<'_> {
    #[inline(always)]
    fn cover(&mut self, exposed: &Plane, face: Face, look: &impl Fn(IVec3, Face) -> Look) {
        let [across, up] = tangents(face);
        for (depth, layer) in layers(exposed, face).iter_mut().enumerate() {
            let cell = |u: u32, v: usize| {
                let mut cell = IVec3::splat(depth as i32);
                (cell[across], cell[up]) = (u as i32, v as i32);
                cell
            };
            let used_rows = layer.iter().enumerate().fold(0, |used, (v, row)| used | u32::from(*row != 0) << v);
            for v in set_bits(used_rows).map(|v| v as usize) {
                for u in set_bits(layer[v]) {
                    self.looks[v][u as usize] = look(cell(u, v), face);
                }
            }
            for v in set_bits(used_rows).map(|v| v as usize) {
                while layer[v] != 0 {
                    let u = layer[v].trailing_zeros();
                    let (block, occlusion) = self.looks[v][u as usize];
                    let size = self.take_rectangle(layer, u as usize, v);
                    self.quads.push(Quad { cell: cell(u, v).as_u8vec3().into(), size, face, block, occlusion });
                }
            }
        }
    }

    /// Grows a rectangle from one face, first across and then up, clears it from the layer and returns its size.
    #[inline]
    fn take_rectangle(&self, layer: &mut Layer, u: usize, v: usize) -> [u8; 2] {
        if !self.merge {
            layer[v] &= !(1 << u);
            return [1, 1];
        }
        let look = self.looks[v][u];
        let run = (layer[v] >> u).trailing_ones() as usize;
        let width = 1 + self.looks[v][u + 1..u + run].iter().take_while(|other| **other == look).count();
        let bits = bit_range(u as u32, (u + width - 1) as u32);
        layer[v] &= !bits;
        let mut end = v + 1;
        while end < EDGE
            && layer[end] & bits == bits
            && self.looks[end][u..u + width].iter().all(|other| *other == look)
        {
            layer[end] &= !bits;
            end += 1;
        }
        [width as u8, (end - v) as u8]
    }
}

/// Slices a chunk's bits across the axis of `face`.
#[inline]
fn layers(plane: &Plane, face: Face) -> [Layer; EDGE] {
    let mut layers = [[0; EDGE]; EDGE];
    for y in 0..EDGE {
        for z in 0..EDGE {
            let row = plane[y * EDGE + z];
            match face.axis() {
                0 => set_bits(row).for_each(|x| layers[x as usize][y] |= 1 << z),
                1 => layers[y][z] = row,
                _ => layers[z][y] = row,
            }
        }
    }
    layers
}
