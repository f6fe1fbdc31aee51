//! Brings an island whose members live in different frames into one space for a tick, and sends them home again.

use glam::DVec3;

use crate::FrameId;
use crate::dynamics::contact::Track;
use crate::dynamics::member::Member;
use crate::dynamics::roster::{Context, Roster, lump_in};
use crate::dynamics::space::pose_within;
use crate::space::frame::{Moment, Twist};

/// A member that is solved away from its home.
#[derive(Clone, Copy)]
pub(super) struct Visitor {
    pub member: usize,
    /// Its carrier, if that is in the island. It is then no part of the carrier's mass, and feels its every move.
    carrier: Option<usize>,
    /// How its home moves at its centre, by scripts and the game alone; and its home's pose as the tick starts.
    drift: Twist,
    home: aboard_math::Pose,
}

/// The home of the member that would suffer most by leaving it: one that has landed, and the heaviest of those.
fn choose_space(cx: &Context, roster: &Roster, island: &[usize], is_member: impl Fn(FrameId) -> bool) -> FrameId {
    let members = island.iter().map(|&index| &roster.members[index]);
    let rank = |member: &Member| {
        let landed = member.body().is_some_and(|id| cx.node(id).landed);
        (std::cmp::Reverse(member.level), landed, member.own_mass, std::cmp::Reverse(member.who))
    };
    let chosen = members.max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
    let home = chosen.map_or(FrameId::WORLD, |member| member.home);
    // Nothing can be solved in the coordinates of a crate that is being solved.
    cx.frames.lineage(home).filter(|&id| is_member(id)).last().map_or(home, |id| cx.frames[id].parent)
}

/// `islands` has the island of each member.
pub(super) fn gather(
    cx: &Context,
    roster: &mut Roster,
    island: &[usize],
    islands: &[usize],
    visitors: &mut Vec<Visitor>,
) {
    let own = |index: usize| islands.get(index) == islands.get(island[0]);
    let space = choose_space(cx, roster, island, |frame| roster.member_at(frame).is_some_and(own));
    let away = island.iter().filter(|&&index| roster.members[index].home != space);
    visitors.extend(away.map(|&member| {
        let carrier = roster.members[member].carrier.and_then(|id| roster.member_at(id)).filter(|&it| own(it));
        Visitor { member, carrier, drift: Twist::default(), home: aboard_math::Pose::IDENTITY }
    }));
    visitors.sort_by_key(|visitor| roster.members[visitor.member].level);
    visitors.iter().for_each(|visitor| unload(cx, &mut roster.members, visitor));
    visitors.iter_mut().for_each(|visitor| bring(cx, &mut roster.members, visitor, space));
    for &index in island {
        roster.members[index].weigh();
        roster.members[index].set_course(0.0);
    }
}

/// Takes a visitor out of its carrier's mass. Its own cargo must not have been taken out of it yet.
fn unload(cx: &Context, members: &mut [Member], visitor: &Visitor) {
    let member = &mut members[visitor.member];
    let Some((carrier, id)) = visitor.carrier.zip(member.carrier) else { return };
    let weight = match member.body() {
        Some(_) => Some((member.mass.amount, member.centre)),
        None => member.who.weight(&cx.state),
    };
    member.forces.lurch = DVec3::ZERO;
    if let Some(load) = weight.map(|weight| lump_in(cx.frames, member.home, id, weight)) {
        members[carrier].shed(load);
    }
}

fn bring(cx: &Context, members: &mut [Member], visitor: &mut Visitor, space: FrameId) {
    let member = &members[visitor.member];
    let track = |about| match visitor.carrier {
        Some(carrier) => Track::of_member(cx, (&members[carrier], Some(member.home)), space, about, (0.0, cx.dt)),
        None => Track::of_frame(cx, member.home, space, about, (0.0, cx.dt)),
    };
    let home = track(DVec3::ZERO).pose;
    let Track { velocity, drift, .. } = track(home.point(member.centre));
    visitor.drift = drift;
    visitor.home = home;

    let member = &mut members[visitor.member];
    member.space = space;
    member.put_at(home * member.start);
    member.motion.velocity = member.motion.velocity.rotated(home) + velocity;
    member.forces.rotate(|vector| home.vector(vector));
    if let Some(footing) = &mut member.footing {
        footing.own_velocity = home.vector(footing.own_velocity);
    }
    let (push, centre) = (member.forces.inner, member.centre);
    if let Some(carrier) = visitor.carrier.map(|carrier| &mut members[carrier]) {
        carrier.forces.inner.add_at(-push.force, centre - carrier.centre);
        carrier.forces.inner.torque -= push.torque;
    }
}

/// Works out how a visitor has ended the tick in its home.
pub(super) fn send_home(cx: &Context, members: &mut [Member], visitor: &Visitor) {
    let member = &members[visitor.member];
    let mut velocity = member.motion.velocity - visitor.drift;
    let (home, axes) = match visitor.carrier.map(|carrier| &members[carrier]) {
        Some(carrier) => {
            velocity = velocity - carrier.motion.velocity.shifted(member.centre - carrier.centre);
            let home =
                carrier.pose * pose_within(cx.frames, member.home, carrier.frame.unwrap_or(member.home), Moment::END);
            (home, home)
        }
        // Within a frame that it does not feel turning, its velocity turns along.
        None => (pose_within(cx.frames, member.home, member.space, Moment::END), visitor.home),
    };
    let member = &mut members[visitor.member];
    member.outcome.pose = member.pose.relative_to(home);
    member.outcome.velocity = velocity.rotated(axes.inverse());
}
