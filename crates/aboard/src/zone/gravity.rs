//! Which gravity acts at a place.

use aboard_math::IntoVector;
use glam::DVec3;

use super::{FieldNode, Spot};
use crate::frame::Moment;
use crate::world::{Scene, Zone};
use crate::{Error, FieldId, FrameId, Layers, VolumeId, World, check};

/// Gravity at a place, in the axes that its frame has at the end of the tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pull {
    pub acceleration: DVec3,
    /// The frame that its direction is fixed in.
    pub source: FrameId,
    pub curved: bool,
}

impl World {
    /// The gravity at a point of the world, in metres a second squared: for the game's own projectiles and particles.
    /// It leaves out gravity that [belongs to a ground](crate::Field::on_touch).
    ///
    /// # Errors
    /// [`Error::Invalid`] if the point is not finite or is out of range.
    pub fn gravity_at(&self, point: impl IntoVector) -> Result<DVec3, Error> {
        let (point, scene) = (check::position("point", point.into_vector())?, self.scene());
        let spot = Spot { frame: FrameId::WORLD, point, moment: Moment::Now, layers: Layers::ALL };
        // The index knows nothing of edits since the last tick.
        let loose = scene.stage.fields.iter().filter(|(_, node)| !node.field.on_touch).map(|(id, _)| id);
        Ok(scene.ruling_field(&spot, loose).map_or(scene.stage.gravity, |node| {
            let pose = scene.stage.frames[node.field.placement.frame].pose;
            pose.vector(node.acceleration(pose.inverse_point(point)))
        }))
    }
}

impl Scene<'_> {
    /// The field is chosen at `spot`, and read at `offset` from it. `held` is the gravity of the last ground touched.
    #[inline]
    pub fn pull_at(&self, spot: &Spot, offset: DVec3, held: Option<FieldId>) -> Pull {
        self.pull_among(spot, offset, held, |_| true)
    }

    /// The same, from the fields whose frames are `felt`: a ship's own gravity does not pull the ship.
    #[inline]
    pub fn pull_among(
        &self,
        spot: &Spot,
        offset: DVec3,
        held: Option<FieldId>,
        felt: impl Fn(FrameId) -> bool,
    ) -> Pull {
        let frames = &self.stage.frames;
        let Some(node) = (!self.stage.fields.is_empty()).then(|| self.field_at(spot, held, felt)).flatten() else {
            return self.world_pull(spot.frame);
        };
        let source = node.field.placement.frame;
        // Read where its frame will have carried it, or up would wobble on a planet that spins within its field.
        let moment = if spot.frame == FrameId::WORLD { spot.moment } else { Moment::END };
        let acceleration =
            node.acceleration(self.spot_in(&Spot { point: spot.point + offset, moment, ..*spot }, source));
        let acceleration = frames.pose_in(source, spot.frame, Moment::END).vector(acceleration);
        Pull { acceleration, source, curved: node.is_curved() }
    }

    /// What an interior lets through of its frame's own acceleration, in the axes of the spot's frame.
    pub fn lurch_in(&self, interior: VolumeId, spot: &Spot) -> DVec3 {
        let (stage, node) = (self.stage, self.stage.volumes.get(interior));
        node.map(|node| &node.volume).filter(|volume| volume.felt > 0.0).map_or(DVec3::ZERO, |volume| {
            let ship = volume.placement.frame;
            let change = stage.frames[ship].velocity_change_at(self.spot_in(spot, ship));
            stage.frames[spot.frame].span.to.inverse_vector(change) * (-volume.felt * stage.tick_rate)
        })
    }

    /// The gravity of wherever no field is.
    #[inline]
    pub fn world_pull(&self, frame: FrameId) -> Pull {
        let acceleration = self.stage.frames[frame].span.to.inverse_vector(self.stage.gravity);
        Pull { acceleration, source: FrameId::WORLD, curved: false }
    }

    fn field_at(&self, spot: &Spot, held: Option<FieldId>, felt: impl Fn(FrameId) -> bool) -> Option<&FieldNode> {
        let fields = &self.stage.fields;
        let bounded =
            self.zones_near(spot, 0.0).filter_map(|zone| if let Zone::Field(id) = zone { Some(id) } else { None });
        let loose =
            bounded.chain(self.index.boundless_fields().iter().copied()).filter(|&id| !fields[id].field.on_touch);
        let is_felt = |&id: &FieldId| fields.get(id).is_some_and(|node| felt(node.field.placement.frame));
        self.ruling_field(spot, loose.chain(held).filter(is_felt))
    }

    fn ruling_field(&self, spot: &Spot, among: impl Iterator<Item = FieldId>) -> Option<&FieldNode> {
        let ranked = among.filter_map(|id| {
            let node = &self.stage.fields[id];
            let point = self.spot_in(spot, node.field.placement.frame);
            let distance = point.distance_squared(node.region.pose.position);
            node.region.holds(point, 0.0).then_some(((node.field.priority, node.field.on_touch), distance, id))
        });
        let best = ranked.max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(b.2.cmp(&a.2)))?;
        self.stage.fields.get(best.2)
    }
}
