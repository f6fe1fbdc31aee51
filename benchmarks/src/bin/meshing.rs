//! Greedy meshing of one terrain on one thread, beside `binary-greedy-meshing` and `block-mesh`.
//!
//! The peers are handed padded arrays made ahead of time; aboard gathers each chunk's border from the grid.

use std::collections::BTreeSet;
use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use aboard_voxel::mesh::{Mesher, Quad};
use aboard_voxel::{Block, Grid, Terrain};
use binary_greedy_meshing as binary;
use block_mesh::ndshape::ConstShape3u32;
use block_mesh::{GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility};
use glam::IVec3;

/// The edge of the peers' chunks, the best for `binary-greedy-meshing`. The terrain is a whole number of them.
const PEER_EDGE: usize = 62;
const PADDED: i32 = PEER_EDGE as i32 + 2;
const PEER_CHUNKS: IVec3 = IVec3::new(2, 1, 2);
const CORNER: IVec3 = IVec3::new(0, -44, 0);
const ROUNDS: usize = 300;

/// Meshes the whole terrain. Counts the faces covered only if asked, which the timed rounds do not.
type Run<'a> = Box<dyn FnMut(bool) -> Output + 'a>;

#[derive(Default)]
struct Output {
    quads: usize,
    faces: u64,
}

impl Output {
    fn add(&mut self, count_faces: bool, areas: impl ExactSizeIterator<Item = u64>) {
        self.quads += areas.len();
        if count_faces {
            self.faces += areas.sum::<u64>();
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let size = PEER_CHUNKS * PEER_EDGE as i32;
    let mut grid = Grid::default();
    Terrain::new(1).generate(&mut grid, CORNER, CORNER + size - 1)?;
    let cells = f64::from(size.element_product());
    println!("{size} cells of terrain, {:.2} bytes a cell; least of {ROUNDS} rounds", grid.cell_bytes() as f64 / cells);

    let (flat, shaded) = (Mesher::greedy().without_occlusion(), Mesher::greedy());
    let mut sides = [
        ("aboard, no occlusion", our_quads(&grid, flat)),
        ("aboard, occlusion", our_quads(&grid, shaded)),
        ("aboard, occlusion, vertices too", our_vertices(&grid, shaded)),
        ("binary-greedy-meshing", binary_quads(&grid, Masks::Timed)),
        ("  with its masks made ahead", binary_quads(&grid, Masks::Ready)),
        ("block-mesh", block_mesh_quads(&grid)),
    ];
    // Taking turns and keeping the least shields the ratios from whatever else the machine does.
    let mut least = sides.each_ref().map(|_| Duration::MAX);
    for _ in 0..ROUNDS {
        for ((_, run), least) in sides.iter_mut().zip(&mut least) {
            let start = Instant::now();
            black_box(run(false));
            *least = start.elapsed().min(*least);
        }
    }

    println!("{:<32} {:>9} {:>8} {:>8}", "mesher", "ns a cell", "quads", "faces");
    for ((name, run), time) in sides.iter_mut().zip(least) {
        let Output { quads, faces } = run(true);
        println!("{name:<32} {:>9.2} {quads:>8} {faces:>8}", time.as_secs_f64() * 1e9 / cells);
    }
    let [flat, shaded, _, binary, _, block_mesh] = least;
    println!("without occlusion: {:.1} times as fast as binary-greedy-meshing", binary.div_duration_f64(flat));
    println!("with occlusion: {:.1} times as fast as block-mesh", block_mesh.div_duration_f64(shaded));
    Ok(())
}

fn area([a, b, _, d]: [IVec3; 4]) -> u64 {
    (b - a).cross(d - a).abs().max_element() as u64
}

fn our_quads(grid: &Grid, mesher: Mesher) -> Run<'_> {
    Box::new(move |count_faces| {
        let mut output = Output::default();
        for chunk in grid.chunks() {
            let quads = black_box(mesher.quads(grid, chunk));
            for quads in [quads.opaque, quads.see_through] {
                output.add(count_faces, quads.iter().map(Quad::corners).map(area));
            }
        }
        output
    })
}

fn our_vertices(grid: &Grid, mesher: Mesher) -> Run<'_> {
    Box::new(move |count_faces| {
        let mut output = Output::default();
        for chunk in grid.chunks() {
            let meshes = black_box(mesher.mesh(grid, chunk));
            for mesh in [meshes.opaque, meshes.see_through] {
                let quads = mesh.positions.as_chunks().0.iter();
                output.add(count_faces, quads.map(|quad| area(quad.map(|at| at.map(|x| x as i32).into()))));
            }
        }
        output
    })
}

/// Each peer chunk with its border, Z changing fastest and Y slowest.
fn padded_chunks<T>(grid: &Grid, convert: impl Fn(Block) -> T) -> Vec<Vec<T>> {
    let points = |size: IVec3| {
        (0..size.element_product()).map(move |i| IVec3::new(i / size.z % size.x, i / size.z / size.x, i % size.z))
    };
    let chunk = |at: IVec3| {
        let first = CORNER + at * PEER_EDGE as i32 - 1;
        points(IVec3::splat(PADDED)).map(|cell| convert(grid.get(first + cell))).collect()
    };
    points(PEER_CHUNKS).map(chunk).collect()
}

enum Masks {
    Timed,
    Ready,
}

fn binary_quads(grid: &Grid, masks: Masks) -> Run<'_> {
    let chunks = padded_chunks(grid, Block::id);
    let clear = BTreeSet::from([Block::WATER.id()]);
    let make_masks = move |cells: &Vec<u16>| {
        (
            binary::compute_opaque_mask::<PEER_EDGE>(cells, &clear),
            binary::compute_transparent_mask::<PEER_EDGE>(cells, &clear),
        )
    };
    let mut made: Vec<_> = chunks.iter().map(&make_masks).collect();
    let mut mesher = binary::Mesher::<PEER_EDGE>::new();
    Box::new(move |count_faces| {
        let mut output = Output::default();
        for (cells, made) in chunks.iter().zip(&mut made) {
            if let Masks::Timed = masks {
                *made = make_masks(cells);
            }
            mesher.clear();
            mesher.fast_mesh(cells, &made.0, &made.1);
            for quads in black_box(&mesher.quads) {
                output.add(count_faces, quads.iter().map(|quad| quad.width() * quad.height()));
            }
        }
        output
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct PeerVoxel(Block);

impl Voxel for PeerVoxel {
    fn get_visibility(&self) -> VoxelVisibility {
        match self.0 {
            Block::AIR => VoxelVisibility::Empty,
            Block::WATER => VoxelVisibility::Translucent,
            _ => VoxelVisibility::Opaque,
        }
    }
}

impl MergeVoxel for PeerVoxel {
    type MergeValue = Self;

    fn merge_value(&self) -> Self {
        *self
    }
}

fn block_mesh_quads(grid: &Grid) -> Run<'_> {
    const EDGE: u32 = PADDED as u32;
    let chunks = padded_chunks(grid, PeerVoxel);
    let mut buffer = GreedyQuadsBuffer::new(EDGE.pow(3) as usize);
    Box::new(move |count_faces| {
        let mut output = Output::default();
        for cells in &chunks {
            let (shape, faces) = (ConstShape3u32::<EDGE, EDGE, EDGE>, &RIGHT_HANDED_Y_UP_CONFIG.faces);
            block_mesh::greedy_quads(cells, &shape, [0; 3], [EDGE - 1; 3], faces, &mut buffer);
            for quads in black_box(&buffer.quads.groups) {
                output.add(count_faces, quads.iter().map(|quad| u64::from(quad.width * quad.height)));
            }
        }
        output
    })
}
