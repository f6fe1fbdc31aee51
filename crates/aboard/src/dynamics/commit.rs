//! Writes what the islands found into the world's state, and tells of it.

use glam::DMat3;

use super::Dynamics;
use super::contact::CachedContact;
use super::island::Results;
use super::member::{Progress, within_limits};
use super::node::Wrench;
use super::riders::velocity_of;
use super::roster::Roster;
use super::space::Claim;
use super::tick::Work;
use crate::space::frame::{DynamicState, Moment, Trajectory, Twist};
use crate::space::tolerances::bodies::IMPACT_SPEED;
use crate::space::zone::Detour;
use crate::{Event, FrameId};

impl Dynamics<'_> {
    pub(super) fn commit(&mut self, work: &mut Work) {
        let (roster, results) = (&mut work.roster, &mut work.runner.results);
        let bodies = &mut work.islands.queue;
        bodies.retain(|&index| roster.members[index].body().is_some());
        bodies.sort_unstable_by_key(|&index| roster.members[index].who);
        let broken = self.store_strains(roster, results);
        self.store_outcomes(roster, bodies, results);
        broken.iter().for_each(|joint| self.bodies.wake_ends(&self.scene.stage.frames, joint));
        for &index in bodies.iter().filter(|_| !results.recoils.is_empty()) {
            roster.move_load(&self.scene.stage.frames, index);
        }
        for &(id, recoil) in &results.recoils {
            self.take_recoil(roster, id, recoil);
        }
        self.tell_strikes(results);
        self.note_detours(roster, results);
        for &id in &results.shovers {
            let trajectory = &mut self.scene.stage.frames[id].dynamic.trajectory;
            if *trajectory == Trajectory::Erratic {
                *trajectory = Trajectory::Shoving;
            }
        }
        for &index in bodies.iter() {
            let member = &roster.members[index];
            if let Some(id) = member.body().filter(|_| !member.outcome.rest.is_asleep()) {
                // Do not adopt a crate that is about to be shoved away, or the body would be carried along with no force.
                let claim = results.claims[index];
                let is_void =
                    claim.support().is_some_and(|frame| frame != member.home && self.is_shoved(roster, frame));
                self.choose_space(roster, member, id, if is_void { Claim::default() } else { claim });
            }
        }
        std::mem::swap(&mut self.cache.knocks, &mut results.knocks);
    }

    /// Whether a frame is that of a crate whose course bodies have changed in this tick.
    fn is_shoved(&self, roster: &Roster, frame: FrameId) -> bool {
        roster.member_at(frame).map(|index| &roster.members[index]).is_some_and(|member| {
            let own = member.who.rider(&self.read()).map(|rider| velocity_of(rider, 1.0 / self.scene.stage.tick_rate));
            member.progress == Progress::Solved
                && own.is_some_and(|own| own.distance(member.outcome.velocity.linear) > IMPACT_SPEED)
        })
    }

    /// `bodies` are in order of id.
    fn store_outcomes(&mut self, roster: &Roster, bodies: &[usize], results: &mut Results) {
        results.contacts.sort_by_key(|&(index, _)| roster.members[index].who);
        results.crushes.sort_by_key(|crush| roster.members[crush.member].who);
        let mut bodies = bodies.iter().copied().peekable();
        let (mut contacts, mut crushes) = (&results.contacts[..], &results.crushes[..]);
        for (&id, node) in &mut self.bodies.nodes {
            self.scene.stage.frames[id].dynamic = DynamicState { mass: roster.own_mass(id), ..DynamicState::default() };
            if node.remote || !roster.is_simulated(id) {
                node.clear_loads();
            }
            let Some(index) = bodies.next_if(|&index| roster.members[index].body() == Some(id)) else { continue };
            let (member, own, crushers);
            member = &roster.members[index];
            (own, contacts) = contacts.split_at(contacts.iter().take_while(|it| it.0 == index).count());
            (crushers, crushes) = crushes.split_at(crushes.iter().take_while(|it| it.member == index).count());
            node.clear_loads();
            node.velocity = member.outcome.velocity.shifted(-member.outcome.pose.vector(member.mass.centre));
            self.scene.stage.frames[id].dynamic.spin = node.velocity.angular;
            let has_slept_on = node.rest.is_asleep() && member.outcome.rest.is_asleep();
            node.rest = member.outcome.rest;
            let turn = member.outcome.velocity.angular.length() / self.scene.stage.tick_rate;
            if turn > 2.0 * member.outline.max_turn && !member.outline.is_ball() {
                self.scene.stage.frames[id].dynamic.trajectory = Trajectory::Erratic;
            }
            // A sleeper that was simulated and stayed asleep keeps its old contacts. When it is simulated depends on the
            // world's axes, which must not change the result.
            let borne = || own.iter().map(|&(_, contact)| contact);
            if !(has_slept_on && CachedContact::bear_alike(node.contacts.iter().copied(), borne())) {
                node.contacts.clear();
                node.contacts.extend(borne());
            }
            let closing = crushers.iter().find(|crush| crush.closing);
            if let Some(crush) = closing.filter(|_| node.crusher.is_none()) {
                let by = if self.scene.stage.frames.move_together(crush.crushers[0], member.home) {
                    crush.crushers[1]
                } else {
                    crush.crushers[0]
                };
                self.events.push(Event::Crushed { who: id.into(), by });
            }
            node.crusher = closing.map(|crush| crush.crushers[0]).or(node.crusher.filter(|_| !crushers.is_empty()));
        }
    }

    /// It changes the velocity at once, so that momentum adds up between any two ticks. A sleeper's next tick is tried
    /// with it instead.
    pub(super) fn take_recoil(&mut self, roster: &Roster, id: FrameId, recoil: Wrench) {
        let (node, pose) = (self.bodies.of(id), self.scene.stage.frames[id].relative);
        let Some(build) = roster.builds.last(id).filter(|_| !node.rest.is_asleep()) else {
            node.impulse = node.impulse.plus(recoil);
            return;
        };
        let mass = roster.with_load(id, node.settings.mass_of(&build.volume));
        let inverse: DMat3 = mass.inertia().inverse();
        let change = Twist { linear: recoil.total() / mass.amount, angular: inverse * recoil.about(mass.centre) };
        node.velocity = node.velocity + within_limits(change).shifted(-mass.centre).rotated(pose);
    }

    fn note_detours(&mut self, roster: &Roster, results: &Results) {
        let (stage, detours) = (&*self.scene.stage, &mut self.cache.detours);
        detours.clear();
        detours.extend(results.bends.iter().filter_map(|bend| {
            let (member, share) = (&roster.members[bend.member], bend.seconds * stage.tick_rate);
            let (body, moment) = (member.body()?, Moment::Tick(share));
            let straight = stage.frames.pose_at(body, moment).point(member.mass.centre);
            Some(Detour {
                body,
                share,
                offset: stage.frames.pose_at(member.space, moment).point(bend.centre) - straight,
            })
        }));
        detours.sort_by_key(|detour| detour.body);
        detours.iter().for_each(|detour| self.scene.stage.frames[detour.body].dynamic.trajectory = Trajectory::Erratic);
    }

    fn tell_strikes(&mut self, results: &mut Results) {
        results.strikes.sort_by_key(|strike| (strike.body, strike.other));
        for pair in results.strikes.chunk_by(|a, b| (a.body, a.other) == (b.body, b.other)) {
            let Some(hardest) = pair.iter().max_by(|a, b| a.impulse.total_cmp(&b.impulse)) else { continue };
            self.events.push(Event::Struck {
                body: hardest.body,
                other: hardest.other,
                speed: pair.iter().fold(0.0, |most, strike| strike.speed.max(most)),
                point: hardest.point,
                normal: hardest.normal,
                impulse: pair.iter().map(|strike| strike.impulse * strike.normal.dot(hardest.normal).max(0.0)).sum(),
            });
        }
    }
}
