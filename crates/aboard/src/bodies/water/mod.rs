//! Floating. A body is lifted by the water that it displaces, at the centre of that, and slowed in proportion to it.

mod hull;
mod shapes;
mod tetrahedra;

use aboard_math::Pose;
use glam::{DMat3, DVec3};

use self::hull::Displacer;
pub(super) use self::hull::Hulls;
use self::tetrahedra::{HalfSpace, Moments, outer};
use super::build::stack_slabs;
use super::contact::Track;
use super::forces::Load;
use super::member::Member;
use super::roster::Context;
use crate::collision::{Aabb, Bounds, Primitive, swept_bounds};
use crate::frame::Twist;
use crate::world::Zone;
use crate::zone::Role;
use crate::{Body, FrameId};

/// Kilograms a cubic metre.
const DENSITY: f64 = 1000.0;
/// E-foldings a second at which water slows a floating body a metre long, and any that bobs.
const DRAG: f64 = 3.0;

/// A convex piece of water near a body.
struct Water {
    frame: FrameId,
    /// In the body's coordinates.
    shape: Primitive,
    /// How the body moves through it, in its own axes and about its origin.
    slip: Twist,
    /// In the world, and a little too small, so that pieces that only touch do not overlap.
    core: Aabb,
}

impl Member {
    /// Adds the lift and the drag of water to a body's forces.
    pub fn float(&mut self, cx: &Context, hulls: &mut Hulls, id: FrameId, settings: &Body) {
        self.forces.response = 1.0;
        if !cx.scene.index.has(Role::Water) {
            return;
        }
        // Half a tick ahead, or bobbing would gain energy.
        let (velocity, ahead) = (self.motion.velocity, cx.dt / 2.0);
        let pose = self.pose_after(Twist { linear: velocity.linear * ahead, angular: velocity.angular * ahead });
        let waters = self.waters(cx, id, pose);
        if waters.is_empty() {
            return;
        }
        let (hull, gravity) = (hulls.of(cx, id, &self.outline.build), pose.inverse_vector(self.forces.weight()));
        let (size, up) = (self.outline.build.bounds.extents(), -gravity.normalize_or_zero());
        let drag = settings.water_drag.map_or_else(|| usual_drag(size, up), DMat3::from_diagonal);
        let (mut displaced, mut spaces) = (0.0, Vec::new());
        for (place, water) in waters.iter().enumerate() {
            let earlier = || waters[..place].iter().filter(|other| other.core.overlaps(&water.core));
            let mut wet = Moments::NONE;
            hull.displacers().for_each(|displacer| wet.add(submerged(displacer, water, earlier(), &mut spaces)));
            if wet.volume <= 0.0 {
                continue;
            }
            let load = press(&wet, water.slip, gravity, drag, self.mass.centre);
            let is_aboard = self.carrier.is_some_and(|carrier| cx.frames.is_within(water.frame, carrier));
            let sum = if is_aboard { &mut self.forces.inner } else { &mut self.forces.outer };
            sum.force += pose.vector(load.force);
            sum.torque += pose.vector(load.torque);
            displaced += DENSITY * wet.volume;
        }
        if displaced > 0.0 {
            // Something as light as foam would be thrown past its waterline, or turned back by drag, within a tick. It
            // takes enough water along that it is not.
            let waterplane = up.abs().dot(DVec3::new(size.y * size.z, size.z * size.x, size.x * size.y));
            let stiff = DENSITY * gravity.length() * waterplane * cx.dt * cx.dt;
            let viscous = 2.0 * displaced * settings.water_drag.map_or(DRAG, DVec3::max_element) * cx.dt;
            self.forces.response = (self.mass.amount / stiff.max(viscous)).min(1.0);
        }
    }

    /// Those near a body that has `pose` in its home halfway through the tick.
    fn waters(&self, cx: &Context, id: FrameId, pose: Pose) -> Vec<Water> {
        let (frames, stage, bounds) = (cx.frames, cx.scene.stage, self.outline.build.bounds);
        let region = swept_bounds(&frames[self.home], &bounds.placed(&pose));
        let is_water = |zone: Zone| match zone {
            Zone::Volume(id) => stage.volumes[id].volume.role == Role::Water,
            Zone::Liquid(_) => true,
            Zone::Field(_) => false,
        };
        let near = cx.scene.index.placed_zones_in(region).filter(|&(zone, frame, _)| is_water(zone) && !frames.is_within(frame, id));
        let mut zones: Vec<_> = near.map(|(zone, frame, _)| (zone, frame)).collect();
        if zones.is_empty() {
            return Vec::new();
        }
        zones.sort_unstable();
        let spot = self.spot();
        if let Some(interior) = cx.scene.interior_at(&spot, |frame| frames.is_within(self.home, frame)) {
            zones.retain(|&(_, frame)| frames.is_within(frame, stage.volumes[interior].volume.placement.frame));
        }

        let (mut waters, centre) = (Vec::new(), pose.point(self.mass.centre));
        for (zone, frame) in zones {
            let track = Track::of_frame(cx, frame, self.home, centre, (cx.dt / 2.0, cx.dt));
            let in_body = track.pose.relative_to(pose);
            let slip = (self.motion.velocity - track.velocity).rotated(pose.inverse()).shifted(-self.mass.centre);
            let mut add = |shape: &Primitive| {
                let core = shape.bounds().placed(&frames[frame].span.to).padded(-1e-6);
                waters.push(Water { frame, shape: shape.placed(&in_body), slip, core });
            };
            match zone {
                Zone::Volume(id) if stage.volumes[id].volume.mask.meets(spot.layers) => {
                    stage.volumes[id].region.shape.iter().for_each(add);
                }
                Zone::Liquid(id) => {
                    let (node, mut slabs) = (&stage.solids.nodes[id], Vec::new());
                    let cells = node.cells_around(&bounds.placed(&in_body.inverse())).zip(node.solid.grid());
                    let Some(((low, high), grid)) = cells else { continue };
                    grid.for_each_liquid_box(low, high, |low, high| slabs.push((low, high)));
                    stack_slabs(&mut slabs);
                    slabs.into_iter().filter_map(|slab| node.slab(slab)).for_each(|shape| add(&shape));
                }
                _ => {}
            }
        }
        waters
    }
}

/// A long hull has little to push aside for its mass. Bobbing makes waves whatever the shape.
fn usual_drag(size: DVec3, up: DVec3) -> DMat3 {
    let by_length = DMat3::from_diagonal(DRAG / size.max(DVec3::ONE));
    by_length + outer(up, up) * (DRAG - up.dot(by_length * up))
}

/// The part of a displacer that is in a piece of water, and in none of the `earlier` ones. `spaces` is spare room.
fn submerged<'a>(displacer: &Displacer, water: &Water, earlier: impl Iterator<Item = &'a Water>, spaces: &mut Vec<HalfSpace>) -> Moments {
    let (centre, half) = (displacer.bounds.center(), displacer.bounds.half_extents());
    // Keeps the half-spaces of a piece that cut the displacer's bounds. False if one leaves all of it out.
    let bound = |water: &Water, spaces: &mut Vec<HalfSpace>| {
        spaces.clear();
        shapes::bound(&water.shape, centre, spaces);
        spaces.retain(|space| space.height(centre) > -half.dot(space.normal.abs()));
        spaces.iter().all(|space| space.height(centre) < half.dot(space.normal.abs()))
    };
    if displacer.tetrahedra.is_empty() || !bound(water, spaces) {
        return Moments::NONE;
    }
    let counted: Vec<_> = earlier.filter_map(|other| {
        let mut spaces = Vec::new();
        bound(other, &mut spaces).then_some(spaces)
    }).collect();
    match (&spaces[..], displacer.ball) {
        ([], _) if counted.is_empty() => return displacer.whole,
        ([surface], Some((centre, radius))) if counted.is_empty() => return Moments::of_cap(centre, radius, surface),
        _ => {}
    }
    let (counted, mut wet): (Vec<_>, _) = (counted.iter().map(Vec::as_slice).collect(), Moments::NONE);
    for tetrahedron in &displacer.tetrahedra {
        tetrahedron.inside(spaces, &mut |part| part.outside(&counted, &mut |part| wet.add(part.moments())));
    }
    wet
}

/// The lift and the drag on a wet volume, about `centre`. All is in the body's coordinates.
fn press(wet: &Moments, slip: Twist, gravity: DVec3, drag: DMat3, centre: DVec3) -> Load {
    let middle = wet.first / wet.volume;
    let mut load = Load::default();
    load.add_at((-gravity - drag * slip.at(middle)) * (DENSITY * wet.volume), middle - centre);
    // Each part of it is slowed by its own speed, which a turn about its middle adds to.
    let spread = wet.second - outer(middle, wet.first);
    for (axis, along) in DVec3::AXES.into_iter().enumerate() {
        load.torque -= spread.col(axis).cross(drag * slip.angular.cross(along)) * DENSITY;
    }
    load
}
