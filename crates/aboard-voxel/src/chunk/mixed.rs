use super::rows::{ALL_CELLS, CELLS, NO_CELLS, Plane, ROWS, Span};
use crate::Block;
use crate::registry::Material;

/// A chunk of several blocks. Each cell holds a slot of the palette, spread over one plane for each bit of that
/// number, so that a whole row is filled or compared at once.
#[derive(Clone)]
pub(crate) struct Mixed {
    palette: Vec<Slot>,
    planes: Vec<Plane>,
    pub solid: Plane,
    /// Only once a block such as glass has made it differ from `solid`.
    opaque: Option<Box<Plane>>,
    /// Around the cells that are not air. [`Self::write`] leaves it to [`Self::measure`].
    pub extent: Option<Span>,
}

#[derive(Clone, Copy)]
struct Slot {
    material: Material,
    /// A slot that no cell holds is free.
    cells: u32,
}

impl Mixed {
    pub fn filled_with(material: Material) -> Self {
        let plane = |set| if set { ALL_CELLS } else { NO_CELLS };
        Self {
            palette: vec![Slot { material, cells: CELLS as u32 }],
            planes: Vec::new(),
            solid: plane(material.solid),
            opaque: (material.opaque != material.solid).then(|| Box::new(plane(material.opaque))),
            extent: (material != Material::AIR).then_some(Span::CHUNK),
        }
    }

    /// The blocks that at least one cell holds, in an order that depends on history.
    pub fn materials(&self) -> impl Iterator<Item = Material> {
        self.palette.iter().filter(|slot| slot.cells > 0).map(|slot| slot.material)
    }

    #[inline]
    pub fn material(&self, row: usize, bit: u32) -> Material {
        self.palette[self.slot_at(row, bit)].material
    }

    #[inline]
    fn slot_at(&self, row: usize, bit: u32) -> usize {
        self.planes.iter().rev().fold(0, |slot, plane| slot << 1 | (plane[row] >> bit & 1) as usize)
    }

    pub fn opaque(&self) -> &Plane {
        self.opaque.as_deref().unwrap_or(&self.solid)
    }

    /// The cells of a row that hold the same block as the cell at `bit`.
    pub fn alike(&self, row: usize, bit: u32) -> u32 {
        self.planes.iter().fold(u32::MAX, |alike, plane| alike & matching(plane[row], plane[row] >> bit & 1 == 1))
    }

    /// The cells that hold `block`.
    pub fn cells_of(&self, block: Block) -> Plane {
        let Some(slot) = self.slot_of(block) else { return NO_CELLS };
        let mut cells = ALL_CELLS;
        for (place, plane) in self.planes.iter().enumerate() {
            for row in 0..ROWS {
                cells[row] &= matching(plane[row], slot >> place & 1 == 1);
            }
        }
        cells
    }

    /// Sets the given bits of the given rows.
    pub fn write(&mut self, rows: impl Iterator<Item = (usize, u32)>, material: Material) {
        let slot = self.slot_for(material);
        if material.opaque != material.solid {
            self.opaque.get_or_insert_with(|| Box::new(self.solid));
        }
        rows.for_each(|(row, bits)| {
            let mut uncounted = bits;
            while uncounted != 0 {
                let bit = uncounted.trailing_zeros();
                let (old, alike) = (self.slot_at(row, bit), self.alike(row, bit) & bits);
                self.palette[old].cells -= alike.count_ones();
                uncounted &= !alike;
            }
            self.palette[slot].cells += bits.count_ones();
            let put = |word: &mut u32, set: bool| *word = if set { *word | bits } else { *word & !bits };
            for (place, plane) in self.planes.iter_mut().enumerate() {
                put(&mut plane[row], slot >> place & 1 == 1);
            }
            put(&mut self.solid[row], material.solid);
            if let Some(opaque) = &mut self.opaque {
                put(&mut opaque[row], material.opaque);
            }
        });
    }

    pub fn measure(&mut self) {
        self.extent = Span::around(self.cells_of(Block::AIR).iter().map(|air| !air));
    }

    fn slot_of(&self, block: Block) -> Option<usize> {
        self.palette.iter().position(|slot| slot.material.block == block)
    }

    fn slot_for(&mut self, material: Material) -> usize {
        if let Some(slot) = self.slot_of(material.block) {
            return slot;
        }
        if let Some(free) = self.palette.iter().position(|slot| slot.cells == 0) {
            self.palette[free].material = material;
            return free;
        }
        if self.palette.len() == 1 << self.planes.len() {
            self.planes.reserve_exact(1);
            self.planes.push(NO_CELLS);
        }
        self.palette.push(Slot { material, cells: 0 });
        self.palette.len() - 1
    }

    pub fn plane_count(&self) -> usize {
        self.planes.len() + usize::from(self.opaque.is_some())
    }

    /// What a chunk of these blocks takes. Free slots do not count, so that equal chunks weigh the same.
    pub fn bytes(&self) -> usize {
        let slots = self.materials().count().next_power_of_two();
        let planes = slots.ilog2() as usize + usize::from(self.materials().any(|block| block.opaque != block.solid));
        size_of::<Self>() + slots * size_of::<Slot>() + planes * size_of::<Plane>()
    }
}

/// The bits of `word` that equal `bit`.
#[inline]
fn matching(word: u32, bit: bool) -> u32 {
    if bit { word } else { !word }
}
