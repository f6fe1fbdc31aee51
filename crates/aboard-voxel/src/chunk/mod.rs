//! The cells of one chunk.

mod mixed;
mod rows;

use std::sync::Arc;

use glam::IVec3;
pub(crate) use mixed::Mixed;
pub use rows::CHUNK_EDGE;
pub(crate) use rows::*;

use crate::Block;
use crate::registry::Material;

/// A chunk of one block is always `Uniform`.
#[derive(Clone)]
pub(crate) enum Chunk {
    Uniform(Material),
    Mixed(Arc<Mixed>),
}

pub(crate) static AIR_CHUNK: Chunk = Chunk::Uniform(Material::AIR);

impl From<Mixed> for Chunk {
    fn from(mut mixed: Mixed) -> Self {
        mixed.measure();
        only_material(&mixed).map_or_else(|| Self::Mixed(Arc::new(mixed)), Self::Uniform)
    }
}

fn only_material(mixed: &Mixed) -> Option<Material> {
    let mut materials = mixed.materials();
    materials.next().filter(|_| materials.next().is_none())
}

impl Chunk {
    /// Only the cell's place within its chunk matters.
    #[inline]
    pub fn material(&self, cell: IVec3) -> Material {
        let (row, bit) = locate(cell);
        match self {
            Self::Uniform(material) => *material,
            Self::Mixed(mixed) => mixed.material(row, bit),
        }
    }

    #[inline]
    pub fn is_solid(&self, cell: IVec3) -> bool {
        let (row, bit) = locate(cell);
        self.solid()[row] >> bit & 1 == 1
    }

    #[inline]
    pub fn solid(&self) -> &Plane {
        match self {
            Self::Uniform(material) => uniform_plane(material.solid),
            Self::Mixed(mixed) => &mixed.solid,
        }
    }

    pub fn opaque(&self) -> &Plane {
        match self {
            Self::Uniform(material) => uniform_plane(material.opaque),
            Self::Mixed(mixed) => mixed.opaque(),
        }
    }

    pub fn cells_of(&self, block: Block) -> Plane {
        match self {
            Self::Uniform(material) => *uniform_plane(material.block == block),
            Self::Mixed(mixed) => mixed.cells_of(block),
        }
    }

    /// The blocks in it, in an order that depends on history.
    pub fn materials(&self) -> impl Iterator<Item = Material> {
        let (uniform, mixed) = match self {
            Self::Uniform(material) => (Some(*material), None),
            Self::Mixed(mixed) => (None, Some(mixed.materials())),
        };
        uniform.into_iter().chain(mixed.into_iter().flatten())
    }

    pub fn is_air(&self) -> bool {
        matches!(self, Self::Uniform(Material::AIR))
    }

    /// The box around the cells that are not air, from the chunk's corner.
    pub fn extent(&self) -> Option<Span> {
        match self {
            Self::Uniform(_) => (!self.is_air()).then_some(Span::CHUNK),
            Self::Mixed(mixed) => mixed.extent,
        }
    }

    /// Whether the two are known to be equal without reading a cell.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Uniform(a), Self::Uniform(b)) => a == b,
            (Self::Mixed(a), Self::Mixed(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// The cells whose blocks differ.
    pub fn difference(&self, other: &Self) -> Plane {
        let mut differing = NO_CELLS;
        for material in self.materials() {
            let (ours, theirs) = (self.cells_of(material.block), other.cells_of(material.block));
            for row in 0..ROWS {
                differing[row] |= ours[row] & !theirs[row];
            }
        }
        differing
    }

    /// Sets a box of cells, counted from the chunk's corner.
    pub fn fill(&mut self, span: Span, material: Material) {
        match self {
            _ if span == Span::CHUNK => *self = Self::Uniform(material),
            Self::Uniform(old) if *old == material => {}
            Self::Uniform(old) => {
                *self = Self::Mixed(Arc::new(Mixed::filled_with(*old)));
                self.fill(span, material);
            }
            Self::Mixed(shared) => {
                let mixed = Arc::make_mut(shared);
                mixed.write(span.rows(), material);
                if material == Material::AIR {
                    mixed.measure();
                } else {
                    mixed.extent = Some(mixed.extent.map_or(span, |extent| extent.union(span)));
                }
                if let Some(only) = only_material(mixed) {
                    *self = Self::Uniform(only);
                }
            }
        }
    }

    /// Its cells, to be written one by one.
    pub fn to_mixed(&self) -> Mixed {
        match self {
            Self::Uniform(material) => Mixed::filled_with(*material),
            Self::Mixed(mixed) => Mixed::clone(mixed),
        }
    }

    /// The memory that it takes in a grid, which holds no chunk of air.
    pub fn bytes(&self) -> usize {
        let entry = size_of::<(IVec3, Self)>();
        match self {
            Self::Uniform(Material::AIR) => 0,
            Self::Uniform(_) => entry,
            Self::Mixed(mixed) => entry + mixed.bytes(),
        }
    }
}

#[inline]
fn uniform_plane(set: bool) -> &'static Plane {
    if set { &ALL_CELLS } else { &NO_CELLS }
}
