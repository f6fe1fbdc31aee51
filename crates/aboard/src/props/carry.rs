//! Moving a load with its carrier's hands. It slides along what is in its way, and meets no character.

use aboard_math::{Pose, rotation};
use glam::{DMat3, DVec3};

use super::Props;
use crate::character::CharacterNode;
use crate::kinematic::{CharacterFilter, Filter, Footing, Place, Rider, Sweep};
use crate::space::collision::{Aabb, Body, Geometry, Primitive, Solids};
use crate::space::frame::{Carry, Drive, Span};
use crate::{FrameId, Layers};

/// The share of its carrier's height at which a load's middle is held, and the metres between the two.
const HAND_HEIGHT: f64 = 0.6;
const CLEARANCE: f64 = 0.05;
/// Metres and degrees a second at which a load comes to the hands.
const LIFT_SPEED: f64 = 5.0;
const TURN_SPEED: f64 = 540.0;
/// The radius of the ball that must have a way from the hands to the load.
const ARM: f64 = 0.02;

/// How a load has come through a tick.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Handling {
    Held,
    TornAway,
}

/// Its only solid if that is convex, else the box around them all.
fn shape_of(solids: &Solids, load: FrameId) -> Option<Primitive> {
    if let [only] = solids.members(load)
        && let Geometry::Convex(shape) = &solids.nodes[*only].geometry
    {
        return Some(shape.clone());
    }
    let bounds = solids.of(load)?.bounds;
    Some(Primitive::Cuboid { centre: bounds.center(), axes: DMat3::IDENTITY, half: bounds.half_extents() })
}

fn turned(shape: &Primitive, pose: Pose) -> Primitive {
    shape.placed(&Pose { position: DVec3::ZERO, ..pose })
}

/// Before the chest, from the feet.
fn usual_hold(carrier: &CharacterNode, shape: &Primitive, carry: &Carry) -> Pose {
    let pose = Pose::new(DVec3::ZERO, carry.rotation);
    let bounds: Aabb = turned(shape, pose).bounds();
    let height = (2.0 * HAND_HEIGHT * carrier.own.form().half_height()).max(bounds.half_extents().y + CLEARANCE);
    let middle = DVec3::new(0.0, height, -(carrier.own.size().radius + CLEARANCE + bounds.half_extents().z));
    Pose { position: middle - bounds.center(), ..pose }
}

fn approach(from: Pose, to: Pose, dt: f64) -> Pose {
    let degrees = rotation::to_turn(to.rotation * from.rotation.conjugate()).length();
    let ticks = (from.position.distance(to.position) / LIFT_SPEED).max(degrees / TURN_SPEED) / dt;
    if ticks <= 1.0 { to } else { from.blend(to, 1.0 / ticks) }
}

fn filter_for(load: FrameId, carry: &Carry, mask: Layers) -> Filter {
    let characters = CharacterFilter::Nobody;
    Filter { mask, characters, skip_frame: Some(load), skip_character: Some(carry.by), meets_attachments: false }
}

impl Props<'_> {
    /// For after its carrier has moved. Only solids in `mask` stop it.
    pub fn carry_load(&mut self, load: FrameId, mask: Layers) -> Handling {
        let stage = &*self.scene.stage;
        let Some((carry, shape)) = stage.frames[load].carry.as_deref().zip(shape_of(&stage.solids, load)) else {
            return Handling::TornAway;
        };
        let (carrier, dt) = (&self.characters[carry.by], 1.0 / stage.tick_rate);
        let (rider, feet) = (&carrier.rider, carrier.feet(&carrier.rider.now));
        let hold = carry.hold.unwrap_or_else(|| usual_hold(carrier, &shape, carry));
        let last = carry.offsets[1];
        // The walls are held still where the tick ends. Those around a jumper may be of another frame, and have moved on.
        let is_adrift = rider.ground.is_none();
        let start = if feet == carry.feet || is_adrift { feet } else { carrier.feet(&rider.before) } * last;
        let mut target = feet * approach(last, hold, dt);
        if stage.frames[load].is_crate() {
            target.rotation = Place { up: rider.now.up, ..Place::new(target) }.pose().rotation;
        }
        let chest = feet.point(DVec3::Y * 2.0 * HAND_HEIGHT * carrier.own.form().half_height());
        let has_jumped = carry.teleports[0] != rider.teleports;

        let filter = filter_for(load, carry, mask);
        let mover = (Body::ball(ARM), rider.now.up, Footing::new(0.0, 0.0));
        let mut sweep = Sweep::new(self.scene.view(), self.buffers.spare(), (rider.frame, filter), mover);
        let middle = shape.bounds().center();
        // A tumbling floor may have swung it past a wall. A door of its own deck that has shut on the arms tears it away.
        let wall = sweep.frame_in_the_way(chest, start.point(middle) - chest);
        let is_swung_past = wall.is_some_and(|wall| !stage.frames.is_within(wall, rider.frame));
        // It then sets out from the chest, so that it does not appear beyond a wall.
        let position =
            if has_jumped || is_adrift || is_swung_past { chest - target.vector(middle) } else { start.position };
        let start = Pose { position, ..start };
        let moved = [target, start].into_iter().find_map(|pose| {
            sweep.set_body(Body::new(turned(&shape, pose)));
            let free = sweep.room_near(start.position)?;
            Some(Pose { position: sweep.slide_toward(free, target.position), ..pose })
        });
        let end = moved.unwrap_or(start);
        sweep.set_body(Body::ball(ARM));
        let way = end.point(middle) - chest;
        let is_in_sight =
            sweep.reach(chest, way).distance(chest) >= way.length() - shape.bounds().half_extents().min_element() - ARM;
        // One that is squeezed may have been given room beyond a thin wall.
        let (was, shift) = (start.point(middle), end.point(middle) - start.point(middle));
        let has_passed = !is_in_sight && sweep.reach(was, shift).distance(was) < shift.length() - ARM;
        let end = if has_passed { start } else { end };
        let (offset, reach) = (end.relative_to(feet), carrier.own.size().radius + carrier.own.settings.grab_reach);
        let lag = |offset: Pose| offset.position.distance(hold.position);
        let is_left_behind = lag(offset) > hold.position.with_y(0.0).length() + reach && lag(offset) > lag(last);

        let teleports = rider.teleports;
        if let Some(carry) = &mut self.scene.stage.frames[load].carry {
            carry.offsets = [if has_jumped { offset } else { last }, offset];
            carry.feet = feet;
            carry.teleports[0] = teleports;
        }
        self.put_in_hand(load);
        if moved.is_some() && is_in_sight && !is_left_behind { Handling::Held } else { Handling::TornAway }
    }

    /// A wall may have pressed a load back into its carrier, who would be thrust out of it when it lets go. It is set down aside.
    pub fn move_load_clear(&mut self, load: FrameId) -> Option<()> {
        let stage = &*self.scene.stage;
        let (carry, shape) = (stage.frames[load].carry.as_deref()?, shape_of(&stage.solids, load)?);
        let carrier = self.characters.get(carry.by).filter(|it| it.rider.frame == stage.frames[load].parent)?;
        let (rider, feet) = (&carrier.rider, carrier.feet(&carrier.rider.now));
        let (now, capsule) = (feet * carry.offsets[1], carrier.own.form().body(&rider.now));
        let is_clear = |position: DVec3| {
            !capsule.is_within(-CLEARANCE, rider.now.position, &shape.placed(&Pose { position, ..now }))
        };
        if is_clear(now.position) {
            return None;
        }
        let filter = filter_for(load, carry, carrier.own.settings.mask);
        let mover = (Body::new(turned(&shape, now)), rider.now.up, Footing::new(0.0, 0.0));
        let mut sweep = Sweep::new(self.scene.view(), self.buffers.spare(), (rider.frame, filter), mover);
        let (start, far) = (sweep.room_near(now.position)?, capsule.radius() + shape.bounds().half_extents().length());
        let ways = [DVec3::X, DVec3::NEG_X, DVec3::Z].map(|way| feet.vector(way));
        let travels = (1..=8).flat_map(|eighths| ways.map(|way| way * far * f64::from(eighths) / 8.0));
        let position = travels.map(|travel| sweep.reach(start, travel)).find(|&position| is_clear(position))?;
        self.scene.stage.frames[load].carry.as_mut()?.offsets[1] = Pose { position, ..now }.relative_to(feet);
        self.put_in_hand(load);
        Some(())
    }

    /// Puts a load where it is held, by its carrier as that is drawn.
    pub fn put_in_hand(&mut self, load: FrameId) {
        let stage = &mut *self.scene.stage;
        let Some(carry) = stage.frames[load].carry.as_deref() else { return };
        let Some(carrier) = self.characters.get(carry.by).filter(|it| !stage.frames.is_within(it.rider.frame, load))
        else {
            return;
        };
        let (rider, frame, velocity) = (&carrier.rider, carrier.rider.frame, carrier.rider.relative_velocity());
        let shown =
            |place: &Place, end: usize| Pose::at(rider.smoothing[end]) * carrier.feet(place) * carry.offsets[end];
        let span = Span { from: shown(&rider.before, 0), to: shown(&rider.now, 1) };
        if let Drive::Crate(id) = stage.frames[load].drive {
            let rider = &mut self.crates[id].rider;
            let (before, teleports) = (Place::new(span.from), rider.teleports);
            *rider = Rider {
                before,
                velocity,
                teleports,
                placed: false,
                righted: true,
                ..Rider::new(frame, Place::new(span.to))
            };
            return self.place_crate(id);
        }
        stage.frames.place(load, frame, span, stage.tick_rate);
        self.scene.index.follow(stage, load);
    }
}
