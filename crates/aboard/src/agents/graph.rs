//! The moves between spots, found when first needed and kept until a block near them changes.

use std::ops::Range;

use aboard_voxel::Grid;
use foldhash::HashMap;
use glam::IVec3;

use super::lattice::Lattice;

/// Past this many changed cells it is cheaper to begin again, and past this many moves it does so to free memory.
const MAX_MENDED: usize = 256;
const MAX_WAYS: usize = 1 << 22;

/// What has been found out about a spot so far.
#[derive(Default)]
struct Known {
    /// Its part of the graph's ways.
    ways: Option<Range<u32>>,
    open_sides: Option<[bool; 4]>,
}

/// Spots are numbered in the order that they were met, which no result may depend on.
#[derive(Default)]
pub(super) struct Graph {
    /// What the moves were found in.
    grid: Grid,
    numbers: HashMap<IVec3, u32>,
    spots: Vec<IVec3>,
    known: Vec<Known>,
    /// A spot that one move leads from, and the cost of that move.
    ways: Vec<(u32, u8)>,
}

impl Graph {
    /// Forgets what edits have made untrue, and tells whether any search of it is now void.
    pub fn follow(&mut self, lattice: &Lattice) -> bool {
        let old = std::mem::replace(&mut self.grid, lattice.grid.clone());
        let changed = Vec::from_iter(lattice.grid.changed_cells(&old).take(MAX_MENDED + 1));
        if changed.len() > MAX_MENDED || self.ways.len() > MAX_WAYS || old.registry() != lattice.grid.registry() {
            *self = Self { grid: lattice.grid.clone(), ..Self::default() };
            return true;
        }
        for spot in changed.iter().flat_map(|&(cell, _)| lattice.spots_near(cell)) {
            if let Some(&number) = self.numbers.get(&spot) {
                self.known[number as usize] = Known::default();
            }
        }
        !changed.is_empty()
    }

    pub fn number(&mut self, spot: IVec3) -> u32 {
        *self.numbers.entry(spot).or_insert_with(|| {
            self.spots.push(spot);
            self.known.push(Known::default());
            self.spots.len() as u32 - 1
        })
    }

    pub fn spot(&self, number: u32) -> IVec3 {
        self.spots[number as usize]
    }

    pub fn open_sides(&mut self, lattice: &Lattice, spot: IVec3) -> [bool; 4] {
        let number = self.number(spot);
        *self.known[number as usize].open_sides.get_or_insert_with(|| lattice.open_sides(spot))
    }

    pub fn ways_to(&mut self, lattice: &Lattice, to: u32) -> &[(u32, u8)] {
        let part = self.known[to as usize].ways.clone().unwrap_or_else(|| {
            let start = self.ways.len() as u32;
            lattice.for_each_way_to(self.spot(to), |from, cost| {
                let from = self.number(from);
                self.ways.push((from, cost));
            });
            self.known[to as usize].ways.insert(start..self.ways.len() as u32).clone()
        });
        &self.ways[part.start as usize..part.end as usize]
    }
}
