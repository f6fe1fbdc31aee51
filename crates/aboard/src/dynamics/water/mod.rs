//! Floating. A body is lifted by the water that it displaces, at the centre of that, and slowed in proportion to it.

mod fins;
mod hull;
mod mesh;
mod shapes;
mod shelter;
mod tetrahedra;
mod waves;

use aboard_math::Pose;
use glam::{DMat3, DVec3};

pub use self::fins::{Fin, Thruster};
pub(super) use self::hull::Hulls;
use self::hull::{Displacer, Hull};
use self::shelter::Shelter;
pub(super) use self::shelter::is_sheltered;
use self::tetrahedra::{Moments, outer};
use super::build::join_slabs;
use super::contact::Track;
use super::forces::Load;
use super::member::Member;
use super::roster::Context;
use crate::space::collision::{Aabb, Body as Probe, Bounds, HalfSpace, Primitive, swept_bounds};
use crate::space::frame::{Moment, Twist};
use crate::space::scene::{Stage, Zone};
use crate::space::tolerances::EPSILON;
use crate::space::zone::{Role, Sea};
use crate::{Body, FrameId, VolumeId};

/// Kilograms a cubic metre.
const DENSITY: f64 = 1000.0;
/// E-foldings a second at which water slows a floating body a metre long, and any that bobs.
const DRAG: f64 = 3.0;
/// The most of a light body's bobbing that the water it takes along stops in a tick. Drag may stop as much again.
const SHARED_IN_A_TICK: f64 = 0.5;

/// What water does to a body, in its own axes.
#[derive(Default)]
struct Wetting {
    /// Of the water that its carrier carries too, and of all other.
    inner: Load,
    outer: Load,
    /// Kilograms.
    displaced: f64,
    /// Of the last water that it is in.
    frame: Option<FrameId>,
    slip: Twist,
}

/// A convex piece of water near a body.
struct Water {
    frame: FrameId,
    /// In the body's coordinates.
    shape: Primitive,
    /// How the body moves through it, in its own axes and about its origin.
    slip: Twist,
    /// In the world, and a little too small, so that pieces that only touch do not overlap.
    core: Aabb,
    /// If it has waves: its volume, and the pose of its frame in the body.
    waves: Option<(VolumeId, Pose)>,
}

/// The waters and the shelters near a body.
#[derive(Default)]
struct Surroundings {
    waters: Vec<Water>,
    shelters: Vec<Shelter>,
}

impl Surroundings {
    /// The part of a hull that is in one of the waters, and in none before it.
    fn wet(&self, cx: &Context, hull: &Hull, place: usize) -> Moments {
        let water = &self.waters[place];
        let earlier = || self.waters[..place].iter().filter(|other| other.core.overlaps(&water.core));
        let dry = || self.shelters.iter().filter(|it| !cx.frames.is_within(water.frame, it.frame));
        let (mut wet, mut spaces) = (Moments::NONE, Vec::new());
        hull.displacers().for_each(|displacer| wet.add(submerged(displacer, water, earlier(), dry(), &mut spaces)));
        wet
    }

    /// Whether a point is within one of the waters, and in none before it, and in no shelter from it.
    fn is_open(&self, cx: &Context, place: usize, point: DVec3) -> bool {
        let (water, holds) =
            (&self.waters[place], |water: &Water| Probe::ball(0.0).is_within(EPSILON, point, &water.shape));
        let shelters = |it: &Shelter| {
            !cx.frames.is_within(water.frame, it.frame) && it.planes.iter().all(|plane| plane.height(point) <= 0.0)
        };
        holds(water) && !self.waters[..place].iter().any(holds) && !self.shelters.iter().any(shelters)
    }
}

pub(super) fn is_water(stage: &Stage, zone: Zone) -> bool {
    match zone {
        Zone::Volume(id) => stage.volumes[id].volume.role == Role::Water,
        Zone::Liquid(_) => true,
        Zone::Field(_) => false,
    }
}

/// Whether a zone of water may stir what lies still in its frame.
pub(super) fn has_waves(stage: &Stage, zone: Zone) -> bool {
    matches!(zone, Zone::Volume(id) if stage.volumes[id].has_waves())
}

impl Member {
    /// Adds the lift and the drag of water to a body's forces.
    pub fn float(&mut self, cx: &Context, hulls: &mut Hulls, id: FrameId, settings: &Body) {
        self.forces.response = 1.0;
        self.forces.water = None;
        if !cx.scene.index.has(Role::Water) {
            return;
        }
        // Half a tick ahead, or bobbing would gain energy.
        let (velocity, ahead) = (self.motion.velocity, cx.dt / 2.0);
        let pose = self.pose_after(Twist { linear: velocity.linear * ahead, angular: velocity.angular * ahead });
        let (size, gravity) = (self.outline.build.bounds.extents(), pose.inverse_vector(self.forces.weight()));
        let up = -gravity.normalize_or_zero();
        // Something as light as foam would be thrown past its waterline, or turned back by drag, within a tick. It
        // takes enough water along that it is not.
        let waterplane = up.abs().dot(DVec3::new(size.y * size.z, size.z * size.x, size.x * size.y));
        let nimbleness = (self.mass.amount / (DENSITY * gravity.length() * waterplane * cx.dt * cx.dt)).min(1.0);
        let mut wetting = self.wetting(cx, hulls, (id, settings), pose, gravity);
        if wetting.is_none() && nimbleness < 1.0 {
            // Nor may it fall through its waterline from just above.
            let lower = Pose { position: pose.position + self.forces.weight() * (cx.dt * cx.dt), ..pose };
            let soon = self.wetting(cx, hulls, (id, settings), lower, gravity);
            wetting = soon.map(|soon| Wetting { frame: soon.frame, slip: soon.slip, ..Wetting::default() });
        }
        let Some(Wetting { inner, outer, displaced, frame, slip }) = wetting else { return };
        self.forces.water = frame;
        let viscous = 2.0 * displaced * settings.water_drag.map_or(DRAG, DVec3::max_element) * cx.dt;
        self.forces.response = nimbleness.min(self.mass.amount / viscous);

        // It shares its bobbing with that water, as in a collision.
        let bobbing = slip.at(self.mass.centre).project_onto_normalized(up);
        let rocking = slip.angular.reject_from_normalized(up);
        let rate = SHARED_IN_A_TICK * (1.0 - nimbleness) / (cx.dt * self.forces.response);
        let force = outer.force - bobbing * (self.mass.amount * rate);
        let torque = outer.torque - self.mass.inertia() * rocking * rate;
        for (sum, load) in [(&mut self.forces.inner, inner), (&mut self.forces.outer, Load { force, torque })] {
            sum.force += pose.vector(load.force);
            sum.torque += pose.vector(load.torque);
        }
    }

    /// None if it is dry at that pose in its home.
    fn wetting(
        &self,
        cx: &Context,
        hulls: &mut Hulls,
        (id, settings): (FrameId, &Body),
        pose: Pose,
        gravity: DVec3,
    ) -> Option<Wetting> {
        let near = self.surroundings(cx, id, pose);
        if near.waters.is_empty() {
            return None;
        }
        let (hull, size) = (hulls.of(cx, id, &self.outline.build), self.outline.build.bounds.extents());
        let usual = || usual_drag(size, -gravity.normalize_or_zero());
        let drag = settings.water_drag.map_or_else(usual, DMat3::from_diagonal);
        let mut wetting = Wetting::default();
        for (place, water) in near.waters.iter().enumerate() {
            let (load, volume, flow) = if let Some((id, frame)) = water.waves {
                let sea = Sea::new(cx.scene.stage, &cx.scene.stage.volumes[id], Moment::Tick(0.5), hull.lumps().size);
                let is_open = |point| near.is_open(cx, place, point);
                let swell = hull.lumps().press(
                    (&sea, frame * sea.pose),
                    is_open,
                    (water.slip, gravity, drag),
                    self.mass.centre,
                );
                (swell.load, swell.volume, swell.flow)
            } else {
                let wet = near.wet(cx, hull, place);
                (press(&wet, water.slip, gravity, drag, self.mass.centre), wet.volume, DVec3::ZERO)
            };
            if volume <= 0.0 {
                continue;
            }
            let is_aboard = self.carrier.is_some_and(|carrier| cx.frames.is_within(water.frame, carrier));
            let sum = if is_aboard { &mut wetting.inner } else { &mut wetting.outer };
            sum.force += load.force;
            sum.torque += load.torque;
            wetting.displaced += DENSITY * volume;
            wetting.frame = Some(water.frame);
            wetting.slip = Twist { linear: water.slip.linear - flow, ..water.slip };
        }
        (wetting.displaced > 0.0).then_some(wetting)
    }

    /// Of a body that has `pose` in its home halfway through the tick.
    fn surroundings(&self, cx: &Context, id: FrameId, pose: Pose) -> Surroundings {
        let (frames, stage, bounds) = (cx.frames, cx.scene.stage, self.outline.build.bounds);
        let region = swept_bounds(&frames[self.home], &bounds.placed(&pose));
        let near = cx.scene.index.placed_zones_in(region);
        let near = near.filter(|&(zone, frame, _)| is_water(stage, zone) && !frames.is_within(frame, id));
        let mut zones: Vec<_> = near.map(|(zone, frame, _)| (zone, frame)).collect();
        if zones.is_empty() {
            return Surroundings::default();
        }
        zones.sort_unstable();
        let (spot, shelters) = (self.spot(), self.shelters(cx, id, pose, region));
        for shelter in shelters.iter().filter(|shelter| shelter.planes.is_empty()) {
            zones.retain(|&(_, frame)| frames.is_within(frame, shelter.frame));
        }

        let (mut waters, centre) = (Vec::new(), pose.point(self.mass.centre));
        for (zone, frame) in zones {
            let track = Track::of_frame(cx, frame, self.home, centre, (cx.dt / 2.0, cx.dt));
            let in_body = track.pose.relative_to(pose);
            let slip = (self.motion.velocity - track.velocity).rotated(pose.inverse()).shifted(-self.mass.centre);
            let mut add = |shape: &Primitive, current: DVec3, waves: Option<VolumeId>| {
                let core = shape.bounds().placed(&frames[frame].span.to).padded(-1e-6);
                let slip = Twist { linear: slip.linear - in_body.vector(current), ..slip };
                waters.push(Water {
                    frame,
                    shape: shape.placed(&in_body),
                    slip,
                    core,
                    waves: waves.map(|id| (id, in_body)),
                });
            };
            match zone {
                Zone::Volume(id) if stage.volumes[id].volume.mask.meets(spot.layers) => {
                    let node = &stage.volumes[id];
                    // Waves sample the current themselves.
                    let current =
                        if node.has_waves() { DVec3::ZERO } else { node.region.pose.vector(node.volume.current) };
                    node.region.shape.iter().for_each(|shape| add(shape, current, node.has_waves().then_some(id)));
                }
                Zone::Liquid(id) => {
                    let (node, mut slabs) = (&stage.solids.nodes[id], Vec::new());
                    let cells = node.cells_around(&bounds.placed(&in_body.inverse())).zip(node.solid.grid());
                    let Some(((low, high), grid)) = cells else { continue };
                    grid.for_each_liquid_box(low, high, |low, high| slabs.push((low, high)));
                    [1, 0, 2].into_iter().for_each(|axis| join_slabs(&mut slabs, axis));
                    slabs
                        .into_iter()
                        .filter_map(|slab| node.slab(slab))
                        .for_each(|shape| add(&shape, DVec3::ZERO, None));
                }
                _ => {}
            }
        }
        Surroundings { waters, shelters }
    }
}

/// A long hull has little to push aside for its mass. Bobbing makes waves whatever the shape.
fn usual_drag(size: DVec3, up: DVec3) -> DMat3 {
    let by_length = DMat3::from_diagonal(DRAG / size.max(DVec3::ONE));
    by_length + outer(up, up) * (DRAG - up.dot(by_length * up))
}

/// The part of a displacer that is in a piece of water, and in none of the `earlier` ones, and in no shelter.
/// `spaces` is spare room.
fn submerged<'a>(
    displacer: &Displacer,
    water: &Water,
    earlier: impl Iterator<Item = &'a Water>,
    shelters: impl Iterator<Item = &'a Shelter>,
    spaces: &mut Vec<HalfSpace>,
) -> Moments {
    // Keeps the half-spaces of a piece that cut the displacer's bounds. False if one leaves all of it out.
    let bound = |water: &Water, spaces: &mut Vec<HalfSpace>| {
        spaces.clear();
        shapes::bound(&water.shape, displacer.bounds.center(), spaces);
        spaces.retain(|space| displacer.heights(space).1 > 0.0);
        spaces.iter().all(|space| displacer.heights(space).0 < 0.0)
    };
    if displacer.tetrahedra.is_empty() || !bound(water, spaces) {
        return Moments::NONE;
    }
    let counted: Vec<_> = earlier
        .filter_map(|other| {
            let mut spaces = Vec::new();
            bound(other, &mut spaces).then_some(spaces)
        })
        .chain(shelters.map(|shelter| shelter.planes.clone()))
        .collect();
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
