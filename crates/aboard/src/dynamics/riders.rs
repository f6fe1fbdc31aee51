//! Characters and crates as bodies meet them. One that a body can move joins its island as a mass that never turns, so
//! the body is slowed by it, and stopped if it has nowhere to go. It is then its own move that makes way.

use std::sync::Arc;

use aboard_math::Pose;
use glam::DVec3;

use super::Reader;
use super::build::{Build, Surface};
use super::mass::Mass;
use super::member::{Material, Member, Outline, Who};
use super::roster::{Context, Roster};
use crate::character::{CharacterNode, Mode};
use crate::kinematic::Rider;
use crate::props::{self, CrateNode};
use crate::space::collision::{Aabb, Bounds, Primitive, swept_bounds};
use crate::space::frame::Moment;
use crate::space::zone::Location;
use crate::{CharacterId, FrameId};

/// Metres: the radius of gyration of a load. As a mere point, a heavy one would leave a light body spinning freely.
pub(super) const LOAD_RADIUS: f64 = 0.3;

/// The cosine of the angle within which a rider that goes the way of a contact's normal is taken to be pushed by it.
const PUSHED: f64 = 0.5;

/// What a character or a crate has, as a member, that a body has not.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub grounded: bool,
    /// The part of its velocity that is its own doing. It acts on bodies by its push and its landings, not by this.
    pub own_velocity: DVec3,
}

fn is_seated(node: &CharacterNode) -> bool {
    matches!(node.own.mode, Mode::Pilot(_))
}

/// Its kilograms and where in its frame they bear, unless it is in the air.
fn character_weight(node: &CharacterNode) -> Option<(f64, DVec3)> {
    let seat = is_seated(node).then_some(node.rider.now.position);
    Some((node.own.settings.mass, seat.or(node.rider.ground.map(|ground| ground.point))?))
}

fn crate_weight(node: &CrateNode) -> Option<(f64, DVec3)> {
    let place = &node.rider.now;
    node.rider.ground.map(|_| (node.mass, place.position - place.up * (node.size.y / 2.0)))
}

/// The weights of all who stand or sit on a frame other than the world, each with that frame.
pub(super) fn weights(state: &Reader) -> impl Iterator<Item = (FrameId, (f64, DVec3))> {
    let aboard = state.characters.iter().filter(|(_, node)| node.rider.frame != FrameId::WORLD && node.own.enabled);
    let characters = aboard.filter_map(|(_, node)| Some((node.rider.frame, character_weight(node)?)));
    let in_hand =
        |node: &CrateNode| state.stage.frames[node.frame].carry.as_ref().map(|_| (node.mass, node.rider.now.position));
    characters.chain(
        state
            .crates
            .iter()
            .filter_map(move |(_, node)| Some((node.rider.frame, crate_weight(node).or_else(|| in_hand(node))?))),
    )
}

impl Who {
    pub fn rider<'a>(self, state: &Reader<'a>) -> Option<&'a Rider> {
        match self {
            Self::Body(_) => None,
            Self::Crate(id) => Some(&state.crates.get(id)?.rider),
            Self::Character(id) => Some(&state.characters.get(id)?.rider),
        }
    }

    /// What a character or a crate adds to its carrier's mass.
    pub fn weight(self, state: &Reader) -> Option<(f64, DVec3)> {
        match self {
            Self::Body(_) => None,
            Self::Crate(id) => crate_weight(&state.crates[id]),
            Self::Character(id) => character_weight(&state.characters[id]),
        }
    }

    /// Whether a character or a crate gives way to a member. On the ground it stands firm against a lighter
    /// body, and passes the blow on to what it stands on.
    pub fn yields_to(self, state: &Reader, member: &Member) -> bool {
        let seated = matches!(self, Self::Character(id) if is_seated(&state.characters[id]));
        !seated && (member.body().is_none() || self.weight(state).is_none_or(|(mass, _)| member.own_mass >= mass))
    }
}

/// A character's capsule, about its position.
pub(super) fn capsule(id: CharacterId, node: &CharacterNode) -> (Primitive, Surface) {
    let surface =
        Surface { object: id.into(), layers: node.own.settings.layers, grip: 1.0, belt: DVec3::ZERO, one_way: None };
    (node.own.form().primitive(&node.rider.now), surface)
}

/// Metres a second in its frame. On the ground, what pushes it does not show in the velocity that it keeps.
pub(super) fn velocity_of(rider: &Rider, dt: f64) -> DVec3 {
    let moved = (rider.now.position - rider.before.position) / dt;
    let is_pushed = rider.ground.is_some() && moved.length_squared() >= rider.velocity.length_squared();
    if is_pushed { moved } else { rider.velocity }
}

impl Roster {
    pub fn rider(&mut self, cx: &Context, who: Who) -> Option<Member> {
        let rider = who.rider(&cx.state)?;
        let spot = |layers| Location { frame: rider.frame, point: rider.now.position, moment: Moment::START, layers };
        let pull = |layers| cx.scene.gravity_at(&spot(layers), DVec3::ZERO, rider.held_field);
        let (frame, start, outline, mass, pull, friction, mask) = match who {
            Who::Body(_) => return None,
            Who::Crate(id) => {
                let node = &cx.state.crates[id];
                let build = self.builds.current(&cx.state.stage.solids, node.frame)?.clone();
                let outline = self.outline(cx, node.frame, build, DVec3::ZERO);
                let start = cx.frames[node.frame].relative_span.from;
                let load: f64 = cx.frames.subtree(node.frame).into_iter().map(|id| self.own_mass(id)).sum();
                (Some(node.frame), start, outline, node.mass + load, pull(node.layers), props::FRICTION, node.mask)
            }
            Who::Character(id) => {
                let (node, settings) = (&cx.state.characters[id], &cx.state.characters[id].own.settings);
                let (primitive, surface) = capsule(id, node);
                let build = Arc::new(Build::single(primitive, surface));
                let outline = Outline::new(build.clone(), Vec::new(), build.bounds, DVec3::ZERO);
                let pull = pull(settings.layers);
                // It braces with the force that it pushes with.
                let friction = (settings.push_force / (settings.mass * pull.acceleration.length())).min(100.0);
                (None, Pose::at(rider.now.position), outline, settings.mass, pull, friction, settings.mask)
            }
        };
        let mass = Mass::lump(mass, DVec3::ZERO, LOAD_RADIUS);
        let mut member = self.member(cx, (who, frame), (rider.frame, start), outline, mass);
        member.material = Material { friction, restitution: 0.0, mask };
        let (grounded, velocity) = (rider.ground.is_some(), velocity_of(rider, cx.dt));
        let is_pushed = rider.contacts.iter().any(|contact| contact.normal.dot(velocity) > PUSHED * velocity.length());
        let own_velocity = if grounded && !is_pushed { velocity } else { rider.velocity - rider.drift };
        member.footing = Some(Footing { grounded, own_velocity });
        member.motion.velocity.linear = velocity;
        member.forces.gravity = pull.acceleration;
        member.forces.source = pull.source;
        member.weigh();
        member.accelerate(cx.dt);
        Some(member)
    }
}

impl Member {
    /// The metres a second at which a character or a crate walks over a contact whose `normal` is toward it. Its feet do
    /// not slip by that, or it would drag its deck along.
    pub fn stride_over(&self, normal: DVec3) -> DVec3 {
        let stands = |footing: &Footing| footing.grounded && self.is_held_up_by(normal);
        self.footing.filter(stands).map_or(DVec3::ZERO, |footing| footing.own_velocity.reject_from_normalized(normal))
    }

    /// Takes out of a character's or a crate's velocity what it does itself along the unit vector `toward`.
    pub fn stop_advancing(&mut self, toward: DVec3) {
        let Some(footing) = &mut self.footing else { return };
        let mut advance = footing.own_velocity.dot(toward).max(0.0);
        if footing.grounded {
            advance = advance.min(self.motion.velocity.linear.dot(toward).max(0.0));
        }
        footing.own_velocity -= toward * advance;
        self.motion.velocity.linear -= toward * advance;
    }
}

/// The characters, along the world's x.
#[derive(Default)]
pub(super) struct Bystanders {
    /// Each with all of the world that it may be in during the tick, and the greatest x that it or any before it has.
    list: Vec<(CharacterId, Aabb, f64)>,
    gathered: bool,
}

impl Bystanders {
    pub fn forget(&mut self) {
        self.gathered = false;
    }

    fn gather(&mut self, cx: &Context) {
        self.list.clear();
        for (id, node) in cx.state.characters.iter().filter(|(_, node)| node.own.enabled) {
            let rider = &node.rider;
            let bounds = node.own.form().primitive(&rider.now).bounds().moved(rider.now.position);
            let swept = swept_bounds(&cx.frames[rider.frame], &bounds.swept(velocity_of(rider, cx.dt) * cx.dt));
            self.list.push((id, swept, 0.0));
        }
        self.list.sort_unstable_by(|a, b| a.1.mins.x.total_cmp(&b.1.mins.x).then(a.0.cmp(&b.0)));
        let mut farthest = f64::MIN;
        for (_, bounds, so_far) in &mut self.list {
            farthest = farthest.max(bounds.maxs.x);
            *so_far = farthest;
        }
        self.gathered = true;
    }

    /// Those who may be in a region of the world.
    pub fn near(&mut self, cx: &Context, region: Aabb) -> impl Iterator<Item = CharacterId> {
        if !self.gathered {
            self.gather(cx);
        }
        let from_first = self.list[self.list.partition_point(|it| it.2 < region.mins.x)..].iter();
        from_first
            .take_while(move |it| it.1.mins.x <= region.maxs.x)
            .filter(move |it| it.1.overlaps(&region))
            .map(|it| it.0)
    }
}
