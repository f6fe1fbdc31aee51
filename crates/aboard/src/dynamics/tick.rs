//! Bodies' part of a tick. Nothing but the frames' spans is written until all of it has been worked out.

use super::Dynamics;
use super::build::Builds;
use super::contact::Scratch;
use super::island::{Islands, Runner};
use super::member::Member;
use super::push::Knockback;
use super::roster::Roster;
use super::wake::{Waker, Waking};
use super::water::Hulls;
use crate::space::frame::Span;
use crate::space::zone::Detour;
use crate::{Event, FrameId};

/// How often a tick is worked out again because frames gave way to bodies: two leaves of a door, one after the other.
const MAX_RETRIES: usize = 3;
/// With more than one in so many of the frames moved, the index is refitted as a whole.
const FEW_MOVED: usize = 8;

#[derive(Default)]
pub(crate) struct BodyCache {
    pub(super) work: Box<Work>,
    /// For the riders, after their own moves.
    pub(super) knocks: Vec<Knockback>,
    /// For the triggers, in order of body and of time.
    pub(super) detours: Vec<Detour>,
}

impl BodyCache {
    pub fn forget(&mut self) {
        self.work.roster.builds.clear();
        self.work.hulls.clear();
    }

    pub fn detours_of(&self, body: FrameId) -> &[Detour] {
        let from_first = &self.detours[self.detours.partition_point(|detour| detour.body < body)..];
        &from_first[..from_first.partition_point(|detour| detour.body == body)]
    }

    pub(super) fn builds(&self) -> &Builds {
        &self.work.roster.builds
    }
}

/// What is kept from tick to tick, so that little is built or allocated again.
#[derive(Default)]
pub(super) struct Work {
    pub roster: Roster,
    pub scratch: Scratch,
    pub runner: Runner,
    pub islands: Islands,
    waker: Waker,
    hulls: Hulls,
}

impl Dynamics<'_> {
    pub fn move_bodies(&mut self) {
        if self.bodies.nodes.is_empty() {
            return self.cache.forget();
        }
        self.with_work(|dynamics, work| {
            dynamics.fit_interiors_to_hulls(&mut work.roster.builds, &mut work.hulls);
            dynamics.simulate(work);
            for _ in 0..MAX_RETRIES {
                if !dynamics.prevent_crushed_bodies(work) {
                    break;
                }
                dynamics.place(&work.roster.members, &work.islands.queue, |member| member.start);
                dynamics.simulate(work);
            }
            dynamics.commit(work);
        });
    }

    pub(super) fn with_work(&mut self, act: impl FnOnce(&mut Self, &mut Work)) {
        let mut work = std::mem::take(&mut *self.cache.work);
        act(self, &mut work);
        *self.cache.work = work;
    }

    /// Carriers first, so that cargo knows where its ship has gone.
    fn simulate(&mut self, work: &mut Work) {
        let Work { roster, scratch, runner, islands, waker, hulls } = work;
        let cx = self.context();
        roster.open(&cx);
        hulls.prune(&cx);
        islands.clear();
        runner.results.clear();
        scratch.bystanders.forget();
        waker.begin(&mut Waking { cx, roster, islands });

        // Moved as if nothing were in the way, their frames show the index what may be.
        for &index in &islands.queue {
            roster.members[index].expect(&cx, hulls);
        }
        self.place(&roster.members, &islands.queue, |member| member.outcome.pose);
        waker.wake_disturbed(&mut Waking { cx: self.context(), roster, islands }, scratch, hulls);
        for level in 0..=waker.deepest {
            let cx = self.context();
            waker.wake_unbalanced(&mut Waking { cx, roster, islands }, level);
            scratch.begin_round();
            islands.form(&cx, roster, scratch, hulls, level);
            runner.run_level(&cx, roster, scratch, islands, level);
            self.place(&roster.members, &runner.solved, |member| member.outcome.pose);
        }
    }

    /// Moves the frames of some members, through the tick, to poses in their homes.
    fn place(&mut self, members: &[Member], which: &[usize], end: impl Fn(&Member) -> aboard_math::Pose) {
        let (stage, index) = (&mut *self.scene.stage, &mut *self.scene.index);
        let bodies = || which.iter().map(|&it| &members[it]).filter_map(|member| Some((member, member.body()?)));
        let moved: usize = bodies().map(|(_, id)| 1 + stage.frames[id].children.len()).sum();
        let mut refit = false;
        for (member, id) in bodies() {
            let span = Span { from: member.start, to: end(member) };
            if stage.frames[id].relative_span == span {
                continue;
            }
            stage.frames.place(id, member.home, span, stage.tick_rate);
            // A refit passes over frames that are still.
            if span.from == span.to || moved * FEW_MOVED < stage.frames.nodes.len() {
                index.follow(stage, id);
            } else {
                refit = true;
            }
        }
        if refit {
            index.refit(stage);
        }
    }

    /// Holds back the frames that would rather stop than crush a body. True if there was any.
    fn prevent_crushed_bodies(&mut self, work: &Work) -> bool {
        let first_event = self.events.len();
        for crush in work.runner.results.crushes.iter().filter(|crush| crush.closing) {
            let body = work.roster.members[crush.member].body();
            if let Some((body, frame)) =
                body.zip(self.scene.stage.frames.closing_frame(crush.crushers[0], crush.crushers[1]))
            {
                self.scene.take_back_move(frame, self.tick);
                self.events.push(Event::Blocked { frame, by: body.into() });
            }
        }
        self.events.len() > first_event
    }
}
