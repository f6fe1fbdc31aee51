//! Finds the sleepers whose tick must be tried, at a cost that hardly grows with those that need not.
//!
//! A body that is awake finds the sleepers in its way by itself. What is left is a change by the game, another load or
//! gravity, and scenery or water that moves against the sleeper.

use glam::DVec3;

use super::contact::{Scope, Scratch, Search};
use super::forces::weight_at;
use super::island::Islands;
use super::member::{Progress, Who};
use super::node::BodyNode;
use super::roster::{Context, Roster};
use super::sleep::Rest;
use super::water::{Hulls, has_waves, is_sheltered, is_water};
use crate::FrameId;
use crate::space::collision::{Aabb, Bounds, Corridor, swept_bounds};
use crate::space::frame::Moment;
use crate::space::id::Id;
use crate::space::tolerances::bodies::MARGIN;
use crate::space::zone::Location;

/// Metres a second squared, and metres, that are put down to rounding.
const ROUNDING: f64 = 1e-6;

struct Sleeper {
    id: FrameId,
    level: usize,
    /// In its space.
    spot: Location,
    /// Metres from there to its farthest point.
    reach: f64,
    gravity_scale: f64,
    gravity: DVec3,
    /// The square of how far that may change.
    tolerance: f64,
}

/// The sleepers that move together, by their anchor, and all of the world that they pass through.
#[derive(Clone, Copy)]
struct Group {
    anchor: FrameId,
    bounds: Aabb,
}

#[derive(Default)]
pub(super) struct Waker {
    sleepers: Vec<Sleeper>,
    /// The most bodies that carry any one.
    pub deepest: usize,
    /// The ships among the sleepers, whose engines may start.
    ships: Vec<FrameId>,
    groups: Vec<Group>,
    /// By the frame's index: whether it is a sleeper, and as an anchor its place among the groups.
    asleep: Vec<bool>,
    group_of: Vec<Option<u32>>,
    near: Vec<FrameId>,
    found: Vec<FrameId>,
}

/// The parts of the tick that waking works on.
pub(super) struct Waking<'a> {
    pub cx: Context<'a>,
    pub roster: &'a mut Roster,
    pub islands: &'a mut Islands,
}

impl Waking<'_> {
    fn wake(&mut self, id: FrameId) {
        if let Some(index) = self.roster.enlist(&self.cx, Who::Body(id)) {
            self.islands.wake(self.roster, index);
        }
    }

    fn is_awake(&self, id: FrameId) -> bool {
        self.roster.member_at(id).is_some_and(|index| self.roster.members[index].progress != Progress::Dormant)
    }
}

impl Waker {
    /// Enlists the bodies that are awake, or that something has been done to, and lists the rest.
    pub fn begin(&mut self, waking: &mut Waking) {
        let cx = waking.cx;
        self.sleepers.clear();
        self.ships.clear();
        self.asleep.clear();
        self.asleep.resize(cx.frames.nodes.slot_count(), false);
        self.deepest = 0;
        for (&id, node) in &cx.state.bodies.nodes {
            if !waking.roster.is_simulated(id) {
                continue;
            }
            let level = waking.roster.level_of(cx.frames, cx.frames[id].parent);
            self.deepest = self.deepest.max(level);
            if let Some(sleeper) = sleeper(waking, id, node, level) {
                self.sleepers.push(sleeper);
                self.asleep[id.index() as usize] = true;
                self.ships.extend(node.settings.ship.map(|_| id));
            } else if let Some(member) = waking.roster.body(&cx, id, node) {
                let index = waking.roster.add(member);
                waking.islands.wake(waking.roster, index);
            }
        }
    }

    /// Once the bodies that are awake are where they are expected to go.
    pub fn wake_disturbed(&mut self, waking: &mut Waking, scratch: &mut Scratch, hulls: &mut Hulls) {
        let cx = waking.cx;
        if self.sleepers.is_empty() {
            return;
        }
        for &id in &self.ships {
            let Some(index) = waking.roster.enlist(&cx, Who::Body(id)) else { continue };
            let member = &mut waking.roster.members[index];
            member.feel(&cx, hulls, id);
            if member.forces.burning {
                waking.islands.wake(waking.roster, index);
            }
        }
        for change in &cx.state.stage.changes {
            self.find_in(waking, change.region(), |_| true);
        }
        // Crates move after bodies, so they are a tick ahead.
        for (_, node) in cx.state.crates.iter().filter(|(_, node)| node.rider.now != node.rider.before) {
            let moved = node.rider.now.position.distance(node.rider.before.position);
            let own = cx.state.stage.solids.of(node.frame).map(|own| own.bounds.padded(moved + 2.0 * MARGIN));
            let is_left = |id| node.rider.ground.is_none() || !cx.frames.is_within(id, node.frame);
            own.into_iter().for_each(|own| self.find_in(waking, swept_bounds(&cx.frames[node.frame], &own), is_left));
        }
        for tie in waking.roster.ties.all() {
            let node = &cx.state.stage.joints[tie.joint];
            if node.is_driven() || !cx.frames.move_together(node.joint.a, node.joint.b) {
                self.found.extend(tie.bodies.into_iter().flatten().filter(|id| self.asleep[id.index() as usize]));
            }
        }
        self.wake_found(waking);
        self.form_groups(&cx);
        for place in 0..self.groups.len() {
            self.wake_by_water(waking, self.groups[place]);
            self.wake_by_scenery(waking, scratch, self.groups[place]);
        }
    }

    /// Wakes those on a level whose gravity has left what they are sure to rest under. Their carriers have moved.
    pub fn wake_unbalanced(&mut self, waking: &mut Waking, level: usize) {
        let scene = waking.cx.scene;
        let is_even = scene.stage.fields.is_empty() && !scene.index.has_felt_interior();
        let mut even = None::<(FrameId, DVec3)>;
        for sleeper in self.sleepers.iter().filter(|sleeper| sleeper.level == level) {
            let (gravity, lurch) = match even {
                Some((space, gravity)) if space == sleeper.spot.frame => (gravity, DVec3::ZERO),
                _ => {
                    let (gravity, _, lurch) = weight_at(&scene, sleeper.id, &sleeper.spot, DVec3::ZERO);
                    even = is_even.then_some((sleeper.spot.frame, gravity));
                    (gravity, lurch)
                }
            };
            if (gravity * sleeper.gravity_scale + lurch).distance_squared(sleeper.gravity) > sleeper.tolerance {
                waking.wake(sleeper.id);
            }
        }
    }

    /// Notes the sleepers that have solids in a region of the world.
    fn find_in(&mut self, waking: &Waking, region: Aabb, wanted: impl Fn(FrameId) -> bool) {
        let (cx, frames) = (waking.cx, waking.cx.frames);
        cx.scene.index.visit_frames(
            cx.scene.stage,
            Moment::END,
            |bounds| bounds.overlaps(&region),
            |frame| {
                let body = frames.lineage(frame).find(|&id| frames[id].is_simulated());
                self.found.extend(body.filter(|&id| self.asleep[id.index() as usize] && wanted(id)));
            },
        );
    }

    fn sort_found(&mut self) {
        self.found.sort_unstable();
        self.found.dedup();
    }

    fn wake_found(&mut self, waking: &mut Waking) {
        self.sort_found();
        self.found.drain(..).for_each(|id| waking.wake(id));
    }

    fn form_groups(&mut self, cx: &Context) {
        self.groups.clear();
        self.group_of.clear();
        self.group_of.resize(cx.frames.nodes.slot_count(), None);
        // In the coordinates of the space first, since most sleepers share one with the last.
        for run in self.sleepers.chunk_by(|a, b| a.spot.frame == b.spot.frame) {
            let around = |it: &Sleeper| Aabb::new(it.spot.point, it.spot.point).padded(it.reach);
            let local = run.iter().fold(Aabb::new_invalid(), |all, sleeper| all.union(&around(sleeper)));
            let space = &cx.frames[run[0].spot.frame];
            let bounds = swept_bounds(space, &local.padded(MARGIN));
            let place = *self.group_of[space.anchor.index() as usize].get_or_insert_with(|| {
                self.groups.push(Group { anchor: space.anchor, bounds });
                self.groups.len() as u32 - 1
            });
            let group = &mut self.groups[place as usize];
            group.bounds = group.bounds.union(&bounds);
        }
    }

    fn wake_by_water(&mut self, waking: &mut Waking, group: Group) {
        let (cx, frames) = (waking.cx, waking.cx.frames);
        for (zone, frame, bounds) in cx.scene.index.placed_zones_in(group.bounds) {
            if is_water(cx.scene.stage, zone)
                && (frames[frame].anchor != group.anchor || has_waves(cx.scene.stage, zone))
            {
                let region = swept_bounds(&frames[frame], &bounds);
                self.find_in(waking, region, |id| frames[id].anchor == group.anchor && !is_sheltered(&cx, id, frame));
            }
        }
        self.wake_found(waking);
    }

    fn wake_by_scenery(&mut self, waking: &mut Waking, scratch: &mut Scratch, group: Group) {
        let (cx, frames, mut near) = (waking.cx, waking.cx.frames, std::mem::take(&mut self.near));
        let is_foreign = |frame: FrameId| {
            let body = || waking.roster.carrier_of(frames, frame).filter(|&id| !frames.is_within(group.anchor, id));
            let is_simulated = || frames.lineage(frame).find(|&id| frames[id].is_simulated());
            frames[frame].anchor != group.anchor
                && !body().is_some_and(|id| waking.is_awake(id) && is_simulated() == Some(id))
        };
        let in_group = |bounds: &Aabb| bounds.overlaps(&group.bounds);
        cx.scene
            .index
            .visit_frames(cx.scene.stage, Moment::END, in_group, |id| near.extend(is_foreign(id).then_some(id)));
        near.sort_unstable();
        for frame in near.drain(..) {
            let Some(solids) = cx.state.stage.solids.of(frame).filter(|_| has_parts_near(&cx, frame, &group.bounds))
            else {
                continue;
            };
            let region = swept_bounds(&frames[frame], &solids.bounds).padded(MARGIN);
            let is_near = |id: FrameId| {
                let own = cx.state.stage.solids.of(id).map(|own| swept_bounds(&frames[id], &own.bounds.padded(MARGIN)));
                !frames[id].children.is_empty() || own.is_some_and(|own| has_parts_near(&cx, frame, &own))
            };
            let is_open =
                |id| frames[id].anchor == group.anchor && !frames.is_within(frame, id) && !waking.is_awake(id);
            self.find_in(waking, region, |id| is_open(id) && is_near(id));
            self.sort_found();
            for id in self.found.drain(..) {
                let Some(index) = waking.roster.enlist(&cx, Who::Body(id)) else { continue };
                if (Search { cx, roster: waking.roster, scratch, scope: Scope::Level(0), now: 0.0 })
                    .touches(index, frame)
                {
                    waking.islands.wake(waking.roster, index);
                }
            }
        }
        self.near = near;
    }
}

/// Whether any part of a frame's solids may come into a region of the world during the tick.
fn has_parts_near(cx: &Context, frame: FrameId, region: &Aabb) -> bool {
    let node = &cx.frames[frame];
    let mut local = region.placed(&node.span.to.inverse());
    if node.moved() {
        let reach = local.mins.abs().max(local.maxs.abs()).length();
        local = local.union(&region.placed(&node.span.from.inverse())).padded(node.bow + node.bow_per_metre * reach);
    }
    cx.state.stage.solids.has_parts_along(frame, &Corridor { start: local, travel: DVec3::ZERO })
}

/// None if it is awake, or if something has been done to it or to its load.
fn sleeper(waking: &Waking, id: FrameId, node: &BodyNode, level: usize) -> Option<Sleeper> {
    let Rest::Asleep { gravity, mass, centre, leeway } = node.rest else { return None };
    let (cx, build) = (&waking.cx, waking.roster.builds.last(id)?);
    let (frame, laden) = (&cx.frames[id], waking.roster.with_load(id, node.settings.mass_of(&build.volume)));
    if cx.state.stage.all_changed
        || node.is_pressed()
        || laden.amount != mass
        || !laden.centre.abs_diff_eq(centre, ROUNDING)
    {
        return None;
    }
    let mut reach = (build.bounds.maxs - centre).max(centre - build.bounds.mins).length();
    for limb in cx.frames.limbs(id) {
        let Some(own) = cx.state.stage.solids.of(limb) else { continue };
        if !cx.frames.move_together(limb, id) {
            return None;
        }
        let bounds = own.bounds.placed(&cx.frames.pose_in(limb, id, Moment::START));
        reach = reach.max((bounds.maxs - centre).max(centre - bounds.mins).length());
    }
    let point = frame.relative_span.from.point(centre);
    let spot = Location { frame: frame.parent, point, moment: Moment::START, layers: build.layers() };
    let tolerance = (leeway * leeway * gravity.length_squared()).max(ROUNDING * ROUNDING);
    Some(Sleeper { id, level, spot, reach, gravity_scale: node.settings.gravity_scale, gravity, tolerance })
}
