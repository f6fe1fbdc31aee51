//! The part of a body's move that the crate under it makes. Crates move after bodies and know nothing of their loads,
//! so this sweeps each load along with its crate, and leaves it at whatever is in its way.

use glam::DVec3;

use super::Dynamics;
use super::contact::{Found, Manifold, Scope, Search, Track};
use super::member::Member;
use super::space::pose_within;
use super::tick::Work;
use crate::FrameId;
use crate::space::frame::{Moment, Span};

/// Passes over the planes in a load's way: enough for a corner.
const PASSES: usize = 8;

impl Dynamics<'_> {
    pub fn scrape_loads(&mut self) {
        let frames = &self.scene.stage.frames;
        let moved = self.crates.iter().map(|(_, node)| node.frame).filter(|&id| frames[id].anchor == id);
        let carried = moved.filter(|&id| !frames[id].children.is_empty()).flat_map(|id| frames.subtree(id));
        let mut loads: Vec<_> = carried
            .filter(|id| self.bodies.nodes.get(id).is_some_and(|it| !it.remote) && frames[*id].carry.is_none())
            .collect();
        if loads.is_empty() {
            return;
        }
        loads.sort_unstable();
        loads.dedup();
        self.with_work(|dynamics, work| {
            for id in loads {
                let Some(offset) = dynamics.held_back(work, id).filter(|&offset| offset != DVec3::ZERO) else {
                    continue;
                };
                let stage = &mut *dynamics.scene.stage;
                let (Span { from, mut to }, parent) = (stage.frames[id].relative_span, stage.frames[id].parent);
                to.position += offset;
                stage.frames.place(id, parent, Span { from, to }, stage.tick_rate);
                dynamics.scene.index.follow(stage, id);
                dynamics.bodies.of(id).rest = Default::default();
            }
        });
    }

    /// How far, in its space, a body on a crate is kept from where the crate would take it.
    fn held_back(&self, work: &mut Work, id: FrameId) -> Option<DVec3> {
        let (cx, frames) = (self.context(), &self.scene.stage.frames);
        let home = frames[id].parent;
        let base = frames
            .lineage(home)
            .take_while(|&id| !self.bodies.nodes.contains_key(&id))
            .filter(|&id| frames[id].is_crate())
            .last()?;
        let ground = frames[base].parent;
        let mut member = work.roster.body(&cx, id, cx.node(id))?;
        member.space = ground;
        member.put_at(pose_within(frames, home, ground, Moment::START) * frames[id].relative);
        member.motion.velocity = Track::of_frame(&cx, home, ground, member.centre, (0.0, cx.dt)).velocity;
        let (index, mut found) = (work.roster.add(member), Found::default());
        work.scratch.begin_round();
        let (roster, scratch) = (&mut work.roster, &mut work.scratch);
        Search { cx, roster, scratch, scope: Scope::Outside(base), now: 0.0 }.contacts_of(index, &mut found);
        let offset = clearance(&work.roster.members[index], &found.manifolds, cx.dt);
        Some(pose_within(frames, home, ground, Moment::END).inverse_vector(offset))
    }
}

/// The least offset with which a member's course goes no deeper into anything than it starts.
fn clearance(member: &Member, manifolds: &[Manifold], dt: f64) -> DVec3 {
    let mut offset = DVec3::ZERO;
    for manifold in manifolds.iter().cycle().take(PASSES * manifolds.len()) {
        let (normal, velocity) = (manifold.meeting.normal, member.motion.velocity + manifold.meeting.drift);
        for point in &manifold.points {
            let moved = velocity.at(point.positions[0] - member.centre) * dt + offset;
            let overlap = -moved.dot(normal) - point.gap.max(0.0);
            if overlap > 1e-9 {
                offset += normal * overlap;
            }
        }
    }
    offset
}
