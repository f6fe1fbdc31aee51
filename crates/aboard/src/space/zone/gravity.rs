//! Which gravity acts at a place.

use glam::DVec3;

use super::{FieldNode, Location};
use crate::space::frame::Moment;
use crate::space::scene::{Scene, Zone};
use crate::space::tolerances::WEIGHTLESS;
use crate::{FieldId, FrameId, VolumeId};

/// Gravity at a place, in the axes that its frame has at the end of the tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gravity {
    pub acceleration: DVec3,
    /// The frame that its direction is fixed in.
    pub source: FrameId,
    pub curved: bool,
}

impl Scene<'_> {
    /// The field is chosen at `location`, and read at `offset` from it. `held` is the gravity of the last ground touched.
    #[inline]
    pub fn gravity_at(&self, location: &Location, offset: DVec3, held: Option<FieldId>) -> Gravity {
        self.gravity_among(location, offset, held, |_| true)
    }

    /// The same, from the fields whose frames are `felt`: a ship's own gravity does not pull the ship.
    #[inline]
    pub fn gravity_among(
        &self,
        location: &Location,
        offset: DVec3,
        held: Option<FieldId>,
        felt: impl Fn(FrameId) -> bool,
    ) -> Gravity {
        let frames = &self.stage.frames;
        let Some(node) = (!self.stage.fields.is_empty()).then(|| self.field_at(location, held, felt)).flatten() else {
            return self.world_gravity(location.frame);
        };
        let source = node.field.placement.frame;
        // Read where its frame will have carried it, or up would wobble on a planet that spins within its field.
        let moment = if location.frame == FrameId::WORLD { location.moment } else { Moment::END };
        let acceleration =
            node.acceleration(self.point_in(&Location { point: location.point + offset, moment, ..*location }, source));
        let acceleration = frames.pose_in(source, location.frame, Moment::END).vector(acceleration);
        Gravity { acceleration, source, curved: node.is_curved() }
    }

    /// What an interior lets through of its frame's own acceleration, in the axes of the location's frame.
    pub fn lurch_in(&self, interior: VolumeId, location: &Location) -> DVec3 {
        let (stage, node) = (self.stage, self.stage.volumes.get(interior));
        node.map(|node| &node.volume).filter(|volume| volume.felt > 0.0).map_or(DVec3::ZERO, |volume| {
            let ship = volume.placement.frame;
            let change = stage.frames[ship].velocity_change_at(self.point_in(location, ship));
            stage.frames[location.frame].span.to.inverse_vector(change) * (-volume.felt * stage.tick_rate)
        })
    }

    /// The gravity of wherever no field is.
    #[inline]
    pub fn world_gravity(&self, frame: FrameId) -> Gravity {
        let (pose, gravity) = (&self.stage.frames[frame].span.to, self.stage.gravity);
        // On a frame that only turns about it, it keeps its bits. A replay then does not depend on how far that has turned.
        let acceleration =
            if pose.rotation.xyz().cross(gravity) == DVec3::ZERO { gravity } else { pose.inverse_vector(gravity) };
        Gravity { acceleration, source: FrameId::WORLD, curved: false }
    }

    fn field_at(
        &self,
        location: &Location,
        held: Option<FieldId>,
        felt: impl Fn(FrameId) -> bool,
    ) -> Option<&FieldNode> {
        let fields = &self.stage.fields;
        let bounded =
            self.zones_near(location, 0.0).filter_map(|zone| if let Zone::Field(id) = zone { Some(id) } else { None });
        let loose =
            bounded.chain(self.index.boundless_fields().iter().copied()).filter(|&id| !fields[id].field.on_touch);
        let is_felt = |&id: &FieldId| fields.get(id).is_some_and(|node| felt(node.field.placement.frame));
        let held = held.filter(|&id| fields.get(id).is_some_and(|node| node.field.on_touch));
        self.ruling_field(location, loose.chain(held).filter(is_felt))
    }

    pub fn ruling_field(&self, location: &Location, among: impl Iterator<Item = FieldId>) -> Option<&FieldNode> {
        let ranked = among.filter_map(|id| {
            let node = &self.stage.fields[id];
            let point = self.point_in(location, node.field.placement.frame);
            let distance = point.distance_squared(node.region.pose.position);
            node.region.holds(point, 0.0).then_some(((node.field.priority, node.field.on_touch), distance, id))
        });
        let best = ranked.max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(b.2.cmp(&a.2)))?;
        self.stage.fields.get(best.2)
    }
}

impl Gravity {
    #[inline]
    pub fn up(&self) -> Option<DVec3> {
        (!self.is_weightless()).then(|| self.acceleration / -self.acceleration.length())
    }

    #[inline]
    pub fn is_weightless(&self) -> bool {
        self.acceleration.length_squared() <= WEIGHTLESS * WEIGHTLESS
    }
}
