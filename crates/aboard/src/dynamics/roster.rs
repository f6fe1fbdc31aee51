//! Who takes part in the bodies' tick, who carries whom, and what each carries. A sleeper is no member until something
//! comes near it.

use std::collections::BTreeMap;
use std::sync::Arc;

use aboard_math::Pose;
use glam::DVec3;

use super::build::{Build, Builds};
use super::mass::Mass;
use super::member::{Course, Material, Member, Motion, Outcome, Outline, Progress, Who};
use super::node::BodyNode;
use super::riders::{self, LOAD_RADIUS};
use super::sleep::Rest;
use super::space::pose_within;
use super::ties::Ties;
use super::{Dynamics, Reader};
use crate::space::collision::{Aabb, Bounds};
use crate::space::frame::{Frames, Moment, Twist};
use crate::space::id::Id;
use crate::space::scene::Scene;
use crate::{CharacterId, FrameId};

/// All of the world that the bodies' tick reads.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub scene: Scene<'a>,
    pub state: Reader<'a>,
    pub frames: &'a Frames,
    pub dt: f64,
}

impl Dynamics<'_> {
    pub(super) fn context(&self) -> Context<'_> {
        let state = self.read();
        Context { scene: self.scene.view(), state, frames: &state.stage.frames, dt: 1.0 / state.stage.tick_rate }
    }
}

impl<'a> Context<'a> {
    /// For a frame that is known to be a body.
    pub fn node(&self, id: FrameId) -> &'a BodyNode {
        &self.state.bodies.nodes[&id]
    }
}

/// What is known of a frame in this tick.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// It is a body that this world simulates.
    simulated: bool,
    /// Kilograms, if it is a body, be it a puppet.
    own_mass: f64,
    /// Its places among the members and the loads.
    member: Option<u32>,
    load: Option<u32>,
}

#[derive(Default)]
pub(super) struct Roster {
    pub builds: Builds,
    pub members: Vec<Member>,
    pub ties: Ties,
    /// By the frame's index.
    slots: Vec<Slot>,
    characters: BTreeMap<CharacterId, usize>,
    /// All that each carrier carries, in its own coordinates.
    loads: Vec<Mass>,
    /// The bodies that have a carrier: the level and own mass of each.
    cargo: Vec<(usize, FrameId, f64, DVec3)>,
}

impl Roster {
    /// Starts a tick with no members.
    pub fn open(&mut self, cx: &Context) {
        let solids = &cx.state.stage.solids;
        self.members.clear();
        self.characters.clear();
        self.slots.clear();
        self.slots.resize(cx.frames.nodes.slot_count(), Slot::default());
        self.cargo.clear();
        if cx.state.stage.has_changes() {
            self.builds.prune(solids);
        }
        for (&id, node) in &cx.state.bodies.nodes {
            let Some(build) = self.builds.current(solids, id) else { continue };
            let own_mass = build.volume.amount * node.settings.density;
            let simulated = !node.remote && cx.frames[id].carry.is_none();
            self.slots[id.index() as usize] = Slot { simulated, own_mass, ..Slot::default() };
            if cx.frames[id].parent != FrameId::WORLD {
                self.cargo.push((0, id, own_mass, node.settings.centre_of_mass.unwrap_or(build.volume.centre)));
            }
        }
        self.weigh_loads(cx);
        self.list_ties(cx);
    }

    /// Becomes as much of a copy as solving an island needs.
    pub fn copy_members(&mut self, source: &Self) {
        self.members.clone_from(&source.members);
        self.slots.clone_from(&source.slots);
        self.characters.clone_from(&source.characters);
        self.loads.clone_from(&source.loads);
        self.ties.clone_from(&source.ties);
    }

    /// Adds what stands, sits, lies or floats in each body to its mass. A weight given as a force would fling a light
    /// body away, but as mass it can only make it fall.
    fn weigh_loads(&mut self, cx: &Context) {
        self.loads.clear();
        for (frame, lump) in riders::weights(&cx.state) {
            self.add_load(cx.frames, frame, lump);
        }
        let mut cargo = std::mem::take(&mut self.cargo);
        for (level, id, ..) in &mut cargo {
            *level = self.level_of(cx.frames, cx.frames[*id].parent);
        }
        // Each must have its own load before it is weighed.
        if cargo.iter().any(|&(level, ..)| level > 1) {
            cargo.sort_by_key(|&(level, ..)| std::cmp::Reverse(level));
        }
        for &(_, id, own_mass, centre) in cargo.iter().filter(|(level, ..)| *level > 0) {
            let node = &cx.frames[id];
            let loaded = self.with_load(id, Mass::lump(own_mass, centre, LOAD_RADIUS));
            self.add_load(cx.frames, node.parent, (loaded.amount, node.relative_span.from.point(loaded.centre)));
        }
        self.cargo = cargo;
    }

    fn add_load(&mut self, frames: &Frames, frame: FrameId, weight: (f64, DVec3)) {
        let Some(carrier) = self.carrier_of(frames, frame) else { return };
        let lump = lump_in(frames, frame, carrier, weight);
        match self.slots[carrier.index() as usize].load {
            Some(place) => self.loads[place as usize] = self.loads[place as usize] + lump,
            None => {
                self.slots[carrier.index() as usize].load = Some(self.loads.len() as u32);
                self.loads.push(lump);
            }
        }
    }

    /// Moves a member's part in its carrier's load to where it has ended the tick.
    pub fn move_load(&mut self, frames: &Frames, index: usize) {
        let Member { home, start, outcome, laden: (mass, centre), .. } = self.members[index];
        if outcome.pose != start {
            self.add_load(frames, home, (mass, outcome.pose.point(centre)));
            self.add_load(frames, home, (-mass, start.point(centre)));
        }
    }

    /// A body's own mass, and all that it carries.
    pub fn with_load(&self, id: FrameId, own: Mass) -> Mass {
        self.slot(id).load.map_or(own, |place| own + self.loads[place as usize])
    }

    fn slot(&self, frame: FrameId) -> &Slot {
        &self.slots[frame.index() as usize]
    }

    /// Whether a frame is a body that this world simulates.
    pub fn is_simulated(&self, frame: FrameId) -> bool {
        self.slot(frame).simulated
    }

    /// Kilograms of a body, without riders and cargo.
    pub fn own_mass(&self, body: FrameId) -> f64 {
        self.slot(body).own_mass
    }

    /// The nearest simulated body that a frame is, or hangs from.
    pub fn carrier_of(&self, frames: &Frames, frame: FrameId) -> Option<FrameId> {
        frames.lineage(frame).find(|&id| self.is_simulated(id))
    }

    /// How many simulated bodies a frame is, or hangs from.
    pub fn level_of(&self, frames: &Frames, frame: FrameId) -> usize {
        frames.lineage(frame).filter(|&id| self.is_simulated(id)).count()
    }

    /// The member whose own frame this is.
    pub fn member_at(&self, frame: FrameId) -> Option<usize> {
        self.slot(frame).member.map(|index| index as usize)
    }

    pub fn find(&self, cx: &Context, who: Who) -> Option<usize> {
        match who {
            Who::Body(id) => self.member_at(id),
            Who::Crate(id) => self.member_at(cx.state.crates[id].frame),
            Who::Character(id) => self.characters.get(&id).copied(),
        }
    }

    /// Its place among the members. If it had none, it is added as dormant.
    pub fn enlist(&mut self, cx: &Context, who: Who) -> Option<usize> {
        if let Some(index) = self.find(cx, who) {
            return Some(index);
        }
        let member = match who {
            Who::Body(id) => self.body(cx, id, cx.node(id)),
            _ => self.rider(cx, who),
        };
        Some(self.add(member?))
    }

    pub fn add(&mut self, mut member: Member) -> usize {
        member.set_course(0.0);
        let index = self.members.len();
        if let Some(frame) = member.frame {
            self.slots[frame.index() as usize].member = Some(index as u32);
        }
        if let Who::Character(id) = member.who {
            self.characters.insert(id, index);
        }
        self.members.push(member);
        index
    }

    pub fn body(&mut self, cx: &Context, id: FrameId, node: &BodyNode) -> Option<Member> {
        let build = self.builds.last(id)?.clone();
        let (settings, frame) = (&node.settings, &cx.frames[id]);
        let mass = self.with_load(id, settings.mass_of(&build.volume));
        let mut outline = self.outline(cx, id, build, mass.centre);
        if !frame.children.is_empty() {
            // What it carries swings with it.
            outline.swing = outline.reach;
        }
        let material = Material { friction: settings.friction, restitution: settings.restitution, mask: settings.mask };
        let mut member =
            self.member(cx, (Who::Body(id), Some(id)), (frame.parent, frame.relative_span.from), outline, mass);
        member.material = material;
        member.own_mass = self.own_mass(id);
        member.outcome.rest = node.rest;
        member.weigh();
        member.take_impulses(node);
        member.outcome.velocity = member.motion.velocity;
        member.damp(node, cx.dt);
        member.feel_weight(cx, id, node);
        Some(member)
    }

    /// A member at rest, with no friction, at a pose in its home.
    pub fn member(
        &self,
        cx: &Context,
        (who, frame): (Who, Option<FrameId>),
        (home, start): (FrameId, Pose),
        outline: Outline,
        mass: Mass,
    ) -> Member {
        Member {
            motion: Motion::default(),
            who,
            frame,
            home,
            space: home,
            carrier: self.carrier_of(cx.frames, home),
            level: self.level_of(cx.frames, home),
            progress: Progress::Dormant,
            is_near_something: false,
            outline,
            material: Material { friction: 0.0, restitution: 0.0, mask: crate::Layers::ALL },
            own_mass: mass.amount,
            mass,
            laden: (mass.amount, mass.centre),
            footing: None,
            start,
            pose: start,
            centre: start.point(mass.centre),
            course: Course::default(),
            forces: Default::default(),
            outcome: Outcome { pose: start, velocity: Twist::default(), rest: Rest::default() },
        }
    }

    pub fn outline(&mut self, cx: &Context, id: FrameId, build: Arc<Build>, centre: DVec3) -> Outline {
        let (mut limbs, mut bounds) = (Vec::new(), build.bounds);
        for limb in cx.frames.limbs(id) {
            let Some(build) = self.builds.current(&cx.state.stage.solids, limb) else { continue };
            bounds = bounds.union(&limb_bounds(cx.frames, limb, id, &build.bounds));
            limbs.push((limb, build.clone()));
        }
        Outline::new(build, limbs, bounds, centre)
    }
}

/// Where a child frame's solids are in its body during the tick.
fn limb_bounds(frames: &Frames, limb: FrameId, body: FrameId, own: &Aabb) -> Aabb {
    let [from, to] = [Moment::START, Moment::END].map(|moment| pose_within(frames, limb, body, moment));
    let turn = crate::space::frame::Span { from, to }.turn().length();
    let bow = turn * turn / 8.0 * own.mins.abs().max(own.maxs.abs()).length();
    own.placed(&from).union(&own.placed(&to)).padded(bow)
}

/// So many kilograms at a point of `frame`, as a load on its carrier.
pub(super) fn lump_in(frames: &Frames, frame: FrameId, carrier: FrameId, (mass, point): (f64, DVec3)) -> Mass {
    let point = if frame == carrier { point } else { pose_within(frames, frame, carrier, Moment::START).point(point) };
    Mass::lump(mass, point, LOAD_RADIUS)
}
