//! A square of a mesh: columns of spans, and the rectangles that cover those that can be walked on.
//!
//! Spans are in the space of a walker's feet. Each solid has been widened by the walker's radius and lowered by its height, so the
//! walker is a point.

use glam::{DVec2, DVec3, IVec2, U8Vec2};

use super::gauge::Sizes;
use crate::space::collision::Aabb;

/// Cells along a tile's side.
pub(super) const TILE: i32 = 64;
pub(super) const MAX_TILE: i32 = 1 << 24;
/// Along X and Z. The one opposite to a side is two places on.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A tile and the eight next to it.
pub(super) fn around(tile: IVec2) -> impl Iterator<Item = IVec2> {
    (-1..=1).flat_map(move |z| (-1..=1).map(move |x| tile + IVec2::new(x, z)))
}

#[inline]
pub(super) fn tile_of(cell: IVec2) -> IVec2 {
    cell >> TILE.ilog2()
}

impl Sizes {
    #[inline]
    pub fn cell_at(&self, point: DVec2) -> IVec2 {
        // Truncation after a shift past any coordinate is a floor, and needs no call into the maths library.
        let limit = f64::from((MAX_TILE - 4) * TILE);
        let cells = (point / self.cell).clamp(DVec2::splat(-limit), DVec2::splat(limit));
        ((cells + limit).as_i64vec2() - limit as i64).as_ivec2()
    }

    #[inline]
    pub fn centre_of(&self, cell: IVec2) -> DVec2 {
        (cell.as_dvec2() + 0.5) * self.cell
    }

    /// Whether it can pass between the tops of two spans that are side by side, each with the ceiling above it.
    #[inline]
    pub(super) fn joins(&self, [top, ceiling]: [f32; 2], [other_top, other_ceiling]: [f32; 2]) -> bool {
        f64::from((top - other_top).abs()) <= self.climb && top.max(other_top) <= ceiling.min(other_ceiling)
    }
}

/// What the top of a span is to a walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    /// No part of the mesh.
    Off,
    Level,
    /// The edge of something that takes a jump to get onto.
    Ledge,
    /// The same of a block. Land of blocks is all ledges, so routes do not go round them.
    BlockLedge,
    Water,
}

impl Surface {
    pub fn is_a_ledge(self) -> bool {
        matches!(self, Self::Ledge | Self::BlockLedge)
    }

    /// What a rectangle of it is.
    pub(super) fn class(self) -> Self {
        if self == Self::BlockLedge { Self::Level } else { self }
    }

    /// Of a metre.
    pub(super) fn cost(self) -> f64 {
        match self {
            Self::Ledge => 8.0,
            Self::Water => 2.0,
            _ => 1.0,
        }
    }
}

/// How far the mesh goes on to one side of a span, and what ends it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Margin(u8);

impl Margin {
    /// Cells: an end that is farther off is not noted.
    pub(super) const MOST: u8 = 4;
    pub(super) const OPEN: Self = Self(u8::MAX);

    pub(super) fn new(cells: u8, is_a_brink: bool) -> Self {
        Self(cells << 1 | u8::from(is_a_brink))
    }

    pub fn cells(self) -> Option<u8> {
        (self != Self::OPEN).then_some(self.0 >> 1)
    }

    pub fn is_a_brink(self) -> bool {
        self != Self::OPEN && self.0 & 1 == 1
    }
}

/// Heights that a walker's feet cannot be between.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Span {
    pub base: f32,
    pub top: f32,
    /// Unless its surface is off the mesh.
    pub rect: u16,
    pub surface: Surface,
    /// There is ground under the walker's middle, and not only under its rim.
    pub has_floor: bool,
    pub margins: [Margin; 4],
}

/// What is at and below one height of a column.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub span: Option<Span>,
    pub ceiling: f32,
}

/// Cells of one surface, between any two of which a walker can go straight.
#[derive(Clone, Copy)]
pub(super) struct Rect {
    /// In the tile; `end` is one past the last.
    pub start: U8Vec2,
    pub end: U8Vec2,
    pub surface: Surface,
}

impl Rect {
    /// The cells along one side, in the tile.
    pub fn edge(self, side: usize) -> impl Iterator<Item = IVec2> {
        let (start, last) = (self.start.as_ivec2(), self.end.as_ivec2() - 1);
        let (first, along) = (IVec2::select(SIDES[side].cmpgt(IVec2::ZERO), last, start), SIDES[side].perp().abs());
        (0..=(last - start).dot(along)).map(move |cells| first + along * cells)
    }
}

/// A place on the mesh's boundary from which links are looked for.
#[derive(Clone, Copy)]
pub(super) struct Post {
    pub point: DVec3,
    pub outward: DVec2,
    pub rect: u16,
    /// At the end of a straight boundary, where it looks out at a slant. A crowd would be funnelled over that corner.
    pub is_a_corner: bool,
}

#[derive(Default)]
pub(super) struct Tile {
    /// For each cell, row by row, the place of its column in `starts`. Like columns are stored once. Empty if there are no spans.
    pub cells: Vec<u16>,
    pub starts: Vec<u32>,
    /// Each column's, from the lowest up.
    pub spans: Vec<Span>,
    pub rects: Vec<Rect>,
    pub posts: Vec<Post>,
    /// Of what can be walked on, in the chart.
    pub bounds: Option<Aabb>,
    /// What building it counts for.
    pub work: u32,
}

impl Tile {
    /// `cell` may be counted from the chart's origin or the tile's.
    #[inline]
    fn column(&self, cell: IVec2) -> &[Span] {
        let own = cell & (TILE - 1);
        let Some(&column) = self.cells.get((own.y * TILE + own.x) as usize) else { return &[] };
        &self.spans[self.starts[usize::from(column)] as usize..self.starts[usize::from(column) + 1] as usize]
    }

    #[inline]
    pub fn sample(&self, cell: IVec2, height: f64) -> Sample {
        let column = self.column(cell);
        let (below, above) = column.split_at(column.iter().take_while(|span| span.base <= height as f32).count());
        Sample { span: below.last().copied(), ceiling: above.first().map_or(f32::INFINITY, |span| span.base) }
    }

    /// The spans of a column that are on the mesh, each with its ceiling.
    #[inline]
    pub fn floors(&self, cell: IVec2) -> impl Iterator<Item = (Span, f32)> {
        let column = self.column(cell);
        let ceilings = column.iter().skip(1).map(|span| span.base).chain([f32::INFINITY]);
        column.iter().copied().zip(ceilings).filter(|(span, _)| span.surface != Surface::Off)
    }

    #[inline]
    pub fn floor_in(&self, rect: u16, cell: IVec2) -> Option<(Span, f32)> {
        self.floors(cell).find(|(span, _)| span.rect == rect)
    }

    /// The span of a column that a walker comes to from a floor beside it.
    #[inline]
    pub fn floor_joined(&self, sizes: &Sizes, (from, ceiling): (Span, f32), cell: IVec2) -> Option<Span> {
        self.floors(cell).find(|&(span, own)| sizes.joins([from.top, ceiling], [span.top, own])).map(|(span, _)| span)
    }
}
