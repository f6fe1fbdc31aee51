//! Building one tile: gather the solids near it, rasterise them, find the floors, and cover those with rectangles.

mod cover;
mod floors;
mod heightfield;
mod pieces;
mod posts;

use glam::{DVec2, DVec3, IVec2};

use self::floors::Floors;
use self::heightfield::Heightfield;
pub(super) use self::pieces::{Piece, fingerprint, gather, waters};
use super::gauge::Sizes;
use super::tile::{Span, Surface, TILE, Tile};
use crate::space::collision::{Aabb, Bounds, Primitive};

/// Cells around a tile that are rasterised with it, since what a span is depends on those near it.
const BORDER: i32 = 6;
const WIDTH: i32 = TILE + 2 * BORDER;

/// The part of a chart, at any height, that a tile is built from.
pub(super) fn footprint(sizes: &Sizes, tile: IVec2) -> Aabb {
    let corner = |cells: i32| (tile.as_dvec2() * f64::from(TILE) + f64::from(cells)) * sizes.cell;
    let (low, high) = (corner(-BORDER) - sizes.radius, corner(TILE + BORDER) + sizes.radius);
    Aabb::new(DVec3::new(low.x, f64::MIN, low.y), DVec3::new(high.x, f64::MAX, high.y))
}

pub(super) fn build(sizes: &Sizes, tile: IVec2, pieces: &[Piece]) -> Tile {
    if pieces.is_empty() {
        return Tile { work: 20, ..Tile::default() };
    }
    let first = tile * TILE;
    let mut field = Heightfield::new(*sizes, sizes.centre_of(first - BORDER));
    pieces.iter().for_each(|piece| field.add(piece));
    let mut floors = Floors::new(sizes, &field);
    let rects = floors.cover_with_rects();
    let triangles = pieces.iter().filter(|piece| matches!(piece.shape, Primitive::Triangle(_))).count();
    let work = (floors.levels.len() + 12 * triangles).try_into().unwrap_or(u32::MAX);
    let mut built = Tile { posts: floors.posts(sizes, first, &rects), rects, starts: vec![0], work, ..Tile::default() };
    store_columns(&floors, &mut built);

    let tops = built.spans.iter().filter(|span| span.surface != Surface::Off).map(|span| f64::from(span.top));
    let (low, high) = tops.fold((f64::MAX, f64::MIN), |(low, high), top| (low.min(top), high.max(top)));
    let corner = |cell: glam::U8Vec2, height| {
        let DVec2 { x, y: z } = (first + cell.as_ivec2()).as_dvec2() * sizes.cell;
        DVec3::new(x, height, z)
    };
    let boxes = built.rects.iter().map(|rect| Aabb::new(corner(rect.start, low), corner(rect.end, high)));
    built.bounds = boxes.reduce(|all, own| all.union(&own));
    built
}

/// A column that is like the one before it, in its row or across, shares that one's spans.
fn store_columns(floors: &Floors, tile: &mut Tile) {
    let mut column: Vec<Span> = Vec::new();
    for cell in cells() {
        column.clear();
        column.extend(floors.column(cell).map(|level| floors.span(level)));
        let earlier = [1, TILE as usize].map(|back| tile.cells.len().checked_sub(back).map(|place| tile.cells[place]));
        let is_alike = |&other: &u16| {
            tile.spans[tile.starts[usize::from(other)] as usize..tile.starts[usize::from(other) + 1] as usize] == column
        };
        let place = earlier.into_iter().flatten().find(is_alike).unwrap_or_else(|| {
            tile.spans.extend(&column);
            tile.starts.push(tile.spans.len() as u32);
            tile.starts.len() as u16 - 2
        });
        tile.cells.push(place);
    }
    tile.spans.shrink_to_fit();
    tile.starts.shrink_to_fit();
}

/// Of a tile, row by row.
fn cells() -> impl Iterator<Item = IVec2> {
    (0..TILE * TILE).map(|place| IVec2::new(place % TILE, place / TILE))
}
