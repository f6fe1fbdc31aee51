//! The other frames that are built into a deck's mesh: what is fixed to it, and what lies still on it or beside it.
//!
//! Each is built in at the pose that was noted for it, so one that trembles or creeps rebuilds nothing.

use std::sync::Arc;

use aboard_math::Pose;
use serde::{Deserialize, Serialize};

use super::atlas::BUILDING;
use super::{Navigator, Pace, deck_of};
use crate::space::collision::{Aabb, Bounds};
use crate::space::frame::{Drive, Moment};
use crate::space::id::Id;
use crate::space::scene::{Scene, Stage};
use crate::{FrameId, JointKind};

/// Ticks between two surveys of a deck.
const INTERVAL: u64 = 8;
/// Metres a second, and the same in a second, below which a frame lies still.
const STILL: f64 = 0.05;
/// Metres that a guest may stray from its noted pose.
const DRIFT: f64 = 0.1;
/// Metres around a deck's solids in which things are in its walkers' way.
const HEADROOM: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Guest {
    pub frame: FrameId,
    /// In the deck.
    pub pose: Pose,
    /// It has no mesh of its own, so its top is ground in this one. Any other is only in the way.
    pub is_ground: bool,
}

impl Navigator<'_> {
    pub(super) fn guests(&mut self, deck: FrameId) -> Arc<[Guest]> {
        let first = || survey(&self.scene, deck, &[], || true).into();
        self.atlas.guests.entry(deck).or_insert_with(first).clone()
    }

    pub fn survey_decks(&mut self) {
        let (atlas, tick) = (&mut *self.atlas, self.scene.stage.tick);
        let (is_at_once, frames) = (self.pace == Pace::AtOnce, &self.scene.stage.frames);
        let is_its_turn = |deck: FrameId| tick.wrapping_add(deck.index().into()).is_multiple_of(INTERVAL);
        let is_due = |deck: FrameId| (is_at_once || is_its_turn(deck)) && frames.nodes.get(deck).is_some();
        for (&deck, guests) in atlas.guests.iter_mut().filter(|(deck, _)| is_due(**deck)) {
            // Each change rebuilds a tile or so.
            let may_change = || {
                let has_room = atlas.building < 3 * BUILDING;
                atlas.building += if has_room { BUILDING } else { 0 };
                has_room || is_at_once
            };
            let found = survey(&self.scene, deck, guests, may_change);
            if found != **guests {
                *guests = found.into();
            }
        }
    }
}

fn survey(scene: &Scene, deck: FrameId, old: &[Guest], mut may_change: impl FnMut() -> bool) -> Vec<Guest> {
    let (stage, mut frames) = (scene.stage, Vec::from_iter(old.iter().map(|guest| guest.frame)));
    let region = (deck != FrameId::WORLD).then(|| {
        let parts = stage.frames.limbs(deck).into_iter().filter(|&id| deck_of(stage, id) == deck).chain([deck]);
        let bounds = parts.filter_map(|id| Some(stage.solids.of(id)?.bounds.placed(&stage.frames[id].span.to)));
        bounds.fold(Aabb::new_invalid(), |all, own| all.union(&own)).padded(HEADROOM)
    });
    let is_near = |bounds: &Aabb| region.is_none_or(|region| region.overlaps(bounds));
    let is_really_near =
        |id: FrameId| stage.solids.of(id).is_some_and(|own| is_near(&own.bounds.placed(&stage.frames[id].span.to)));
    scene.index.visit_frames(stage, Moment::END, is_near, |id| frames.push(id));
    frames.sort_unstable();
    frames.dedup();
    let settle = |frame: FrameId| {
        let noted = old.binary_search_by_key(&frame, |guest| guest.frame).ok().map(|place| old[place]);
        stage.frames.nodes.get(frame)?;
        let now = is_really_near(frame).then(|| visit(stage, deck, frame, noted)).flatten();
        if now == noted || may_change() { now } else { noted }
    };
    frames.into_iter().filter(|&frame| frame != deck).filter_map(settle).collect()
}

fn visit(stage: &Stage, deck: FrameId, frame: FrameId, noted: Option<Guest>) -> Option<Guest> {
    let (frames, bounds, own_deck) = (&stage.frames, stage.solids.of(frame)?.bounds, deck_of(stage, frame));
    let is_restless =
        |id: FrameId| matches!(&frames[id].drive, Drive::Script(it) if it.round(stage.tick, stage.tick_rate).is_some());
    let is_passing =
        own_deck != deck && (is_restless(own_deck) || (is_restless(deck) && !frames.is_within(frame, deck)));
    if is_passing || frames.lineage(frame).any(|id| is_carried_or_swings(stage, id) && !frames.is_within(deck, id)) {
        return None;
    }
    let corners = [bounds.mins, bounds.maxs, bounds.mins.with_x(bounds.maxs.x), bounds.mins.with_z(bounds.maxs.z)];
    let apart = |a: Pose, b: Pose| corners.iter().fold(0.0, |most, &at| a.point(at).distance(b.point(at)).max(most));
    let [before, pose] = [Moment::START, Moment::END].map(|moment| frames.pose_in(frame, deck, moment));
    let guest = Guest { frame, pose, is_ground: own_deck == deck };
    let change = frames[frame].velocity_change_at(bounds.center())
        - frames[deck].velocity_change_at(pose.point(bounds.center()));
    let is_still =
        frames.move_together(frame, deck) || apart(before, pose).max(change.length()) * stage.tick_rate < STILL;
    noted
        .filter(|noted| noted.is_ground == guest.is_ground && apart(noted.pose, pose) < DRIFT)
        .or(is_still.then_some(guest))
}

/// A door that hangs on a free hinge is no obstacle: it is walked open.
fn is_carried_or_swings(stage: &Stage, id: FrameId) -> bool {
    let node = &stage.frames[id];
    let swings = || {
        let mut hinges = stage.joints.iter().map(|(_, it)| &it.joint).filter(|it| it.kind == JointKind::Hinge);
        hinges.any(|hinge| {
            hinge.motor.is_none() && (hinge.b == id || hinge.a == id && !stage.frames[hinge.b].is_dynamic())
        })
    };
    node.carry.is_some() || matches!(node.drive, Drive::Character(_)) || (node.is_dynamic() && swings())
}
