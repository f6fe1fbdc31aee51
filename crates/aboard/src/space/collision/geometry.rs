//! A solid with its scale baked in, in the rigid coordinates of its frame, and the convex parts that it has.

use std::sync::Arc;

use aboard_voxel::Grid;
use glam::{DAffine3, DMat3, DVec3, IVec3};

use super::{Aabb, Bounds, Corridor, Primitive, SolidNode, Substance};
use crate::space::frame::Transform;
use crate::space::shape::{Kind, Mesh};

/// Which part of a solid: a cell, or a mesh's part in the first place.
pub(crate) type Part = [i32; 3];
/// The lowest and the highest of a box of cells.
pub(crate) type Slab = (IVec3, IVec3);

#[derive(Clone, Debug)]
pub(crate) enum Geometry {
    Convex(Primitive),
    Mesh { mesh: Arc<Mesh>, to_frame: DAffine3, to_own: DAffine3 },
    Cells { to_frame: DAffine3, to_own: DAffine3, axes: DMat3, half: DVec3 },
}

impl Default for Geometry {
    fn default() -> Self {
        Self::Convex(Primitive::default())
    }
}

impl Geometry {
    pub fn bake(substance: &Substance, transform: Transform) -> Self {
        let Transform { pose, scale } = transform;
        let map = |scale| DAffine3::from_scale_rotation_translation(scale, pose.rotation, pose.position);
        match substance {
            Substance::Shape(shape) => match &shape.0 {
                Kind::Mesh(mesh) => {
                    Self::Mesh { mesh: mesh.clone(), to_frame: map(scale), to_own: map(scale).inverse() }
                }
                _ => Self::Convex(shape.convex(transform).unwrap_or_default()),
            },
            Substance::Voxels { cell, .. } => {
                let (to_frame, axes) = (map(scale * *cell), DMat3::from_quat(pose.rotation));
                Self::Cells { to_frame, to_own: to_frame.inverse(), axes, half: scale.abs() * *cell / 2.0 }
            }
        }
    }
}

/// The box of all of a grid's blocks, in cells.
fn extent(grid: &Grid) -> Aabb {
    let (low, high) = grid.bounds().unwrap_or_default();
    Aabb { mins: low.as_dvec3(), maxs: high.as_dvec3() + 1.0 }
}

/// The cell that holds a point. `floor` would be a call into the maths library on plain x86-64.
#[inline]
fn cell_of(point: DVec3) -> IVec3 {
    let toward_zero = point.as_ivec3();
    toward_zero.saturating_sub(IVec3::from(point.cmplt(toward_zero.as_dvec3())))
}

#[inline]
fn visit_cells(grid: &Grid, region: &Aabb, visit: &mut impl FnMut(Part)) {
    grid.for_each_solid(cell_of(region.mins), cell_of(region.maxs), |cell| visit(cell.to_array()));
}

#[inline]
fn box_of((low, high): Slab, to_frame: &DAffine3, axes: DMat3, half: DVec3) -> Primitive {
    let cells = (high - low + 1).as_dvec3();
    Primitive::Cuboid { centre: to_frame.transform_point3(low.as_dvec3() + cells * 0.5), axes, half: half * cells }
}

impl SolidNode {
    pub fn measure(&self) -> Aabb {
        match &self.geometry {
            Geometry::Convex(primitive) => primitive.bounds(),
            Geometry::Mesh { mesh, to_frame, .. } => mesh.tree().bounds().mapped(to_frame),
            Geometry::Cells { to_frame, .. } => self.solid.grid().map_or(Aabb::new_invalid(), extent).mapped(to_frame),
        }
    }

    #[inline(always)]
    pub fn primitive(&self, part: Part) -> Primitive {
        match &self.geometry {
            Geometry::Convex(primitive) => primitive.clone(),
            Geometry::Mesh { mesh, to_frame, .. } => {
                let [a, b, c] = mesh.part(part[0] as u32);
                Primitive::Triangle([
                    to_frame.transform_point3(a),
                    to_frame.transform_point3(b),
                    to_frame.transform_point3(c),
                ])
            }
            &Geometry::Cells { ref to_frame, axes, half, .. } => {
                Primitive::Cuboid { centre: to_frame.transform_point3(IVec3::from(part).as_dvec3() + 0.5), axes, half }
            }
        }
    }

    /// Visits every part that may touch `region`, in no promised order.
    pub fn parts_in(&self, region: &Aabb, mut visit: impl FnMut(Part)) {
        match (&self.geometry, self.solid.grid()) {
            (Geometry::Mesh { mesh, to_own, .. }, _) => {
                let region = region.mapped(to_own);
                mesh.tree().visit(&region, |part| {
                    if Aabb::from_points(mesh.part(part)).overlaps(&region) {
                        visit([part as i32, 0, 0]);
                    }
                });
            }
            (Geometry::Cells { to_own, .. }, Some(grid)) => visit_cells(grid, &region.mapped(to_own), &mut visit),
            _ => visit([0; 3]),
        }
    }

    /// A grid's solid cells in `region` as a few boxes, in order. `slabs` is spare room.
    #[inline]
    pub fn slabs_in<'a>(
        &'a self,
        region: &Aabb,
        slabs: &'a mut Vec<Slab>,
    ) -> impl Iterator<Item = Primitive> + use<'a> {
        slabs.clear();
        if let (Geometry::Cells { to_own, .. }, Some(grid)) = (&self.geometry, self.solid.grid()) {
            let region = region.mapped(to_own);
            grid.for_each_solid_box(cell_of(region.mins), cell_of(region.maxs), |low, high| slabs.push((low, high)));
        }
        // The order that one chunk gives them in.
        slabs.sort_unstable_by_key(|(low, _)| (low.y, low.z, low.x));
        slabs.iter().filter_map(|&slab| self.slab(slab))
    }

    /// The box that some of a grid's cells make.
    #[inline]
    pub fn slab(&self, slab: Slab) -> Option<Primitive> {
        let &Geometry::Cells { ref to_frame, axes, half, .. } = &self.geometry else { return None };
        Some(box_of(slab, to_frame, axes, half))
    }

    /// The lowest and the highest of a grid's cells that a region of the frame may touch.
    #[cfg(feature = "bodies")]
    pub fn cells_around(&self, region: &Aabb) -> Option<Slab> {
        let Geometry::Cells { to_own, .. } = &self.geometry else { return None };
        let region = region.mapped(to_own);
        Some((cell_of(region.mins), cell_of(region.maxs)))
    }

    /// Visits parts along `corridor`, some more than once. `visit` answers with the fraction of the nearest hit so
    /// far, beyond which parts may be left out.
    pub fn parts_along(&self, corridor: &Corridor, mut visit: impl FnMut(Part) -> f64) {
        match (&self.geometry, self.solid.grid()) {
            (Geometry::Mesh { mesh, to_own, .. }, _) => {
                let (corridor, mut nearest) = (corridor.mapped(to_own), 1.0);
                let slabs = corridor.slabs();
                mesh.tree().visit_along(&corridor, |part| {
                    let corners = mesh.part(part);
                    let crossing = slabs.crossing(&Aabb::from_points(corners)).filter(|&(enter, _)| enter <= nearest);
                    if crossing.is_some_and(|span| corridor.meets_plane_of(corners, span)) {
                        nearest = visit([part as i32, 0, 0]);
                    }
                    nearest
                });
            }
            (Geometry::Cells { to_own, .. }, Some(grid)) => {
                let corridor = corridor.mapped(to_own);
                let Some((mut from, end)) = corridor.crossing(&extent(grid)) else { return };
                // In stretches of a few cells, since the box around a long slanting sweep is mostly elsewhere.
                let stretch = (4.0 / corridor.travel.length()).max(1e-6);
                let mut nearest = end;
                while from <= nearest.min(end) {
                    let region =
                        corridor.start.moved(corridor.travel * from).swept(corridor.travel * stretch.min(end - from));
                    visit_cells(grid, &region, &mut |part| nearest = visit(part));
                    from += stretch;
                }
            }
            _ => drop(visit([0; 3])),
        }
    }

    /// The cell that holds a point of the frame, if this is a grid.
    #[inline]
    pub fn cell_at(&self, point: DVec3) -> Option<IVec3> {
        match &self.geometry {
            Geometry::Cells { to_own, .. } => Some(cell_of(to_own.transform_point3(point))),
            _ => None,
        }
    }
}
