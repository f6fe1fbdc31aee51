//! What a move finds around its character.

use glam::DVec3;

use crate::character::states::Controller;
use crate::kinematic::Support;
use crate::space::check;
use crate::space::scene::Scene;
use crate::space::zone::{Location, VolumeNode};
use crate::{Anchor, Contact, FrameId, Hit, Object, Pose, Query, Role, Shape, SolidId, Step, VolumeId};

/// Something that a [`Step`] found or touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StepHit {
    /// A solid, a crate or a character.
    pub object: Object,
    /// On its surface, in the character's frame.
    pub point: DVec3,
    /// The unit normal there, in the character's frame.
    pub normal: DVec3,
    /// Metres to it. For an overlap it is negative: the depth.
    pub distance: f64,
    /// The same point, fixed to the frame that carries the surface.
    pub anchor: Anchor,
    solid: Option<SolidId>,
}

/// A [`Volume`](crate::Volume), as a [`Step`] finds it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedVolume {
    /// The frame that carries it.
    pub frame: FrameId,
    /// Its pose in the character's frame.
    pub pose: Pose,
    /// The lowest corner of the box around it, in its own axes.
    pub min: DVec3,
    /// The highest.
    pub max: DVec3,
    /// The game's own id for it.
    pub user_id: u64,
}

/// Metres that the capsule may be cast, or put, from where it is. All that is near the way is gathered.
const MAX_REACH: f64 = 1e3;

/// The capsule's casts meet all that blocks the character. Each takes an `offset` from where it is to start at.
impl Step<'_, '_> {
    /// What it stands on. The normal is that of the surface: on the edge of a step, the tread's.
    pub fn ground(&self) -> Option<StepHit> {
        self.controller.ride.rider.ground.map(|ground| self.support_hit(ground, 0.0))
    }

    /// Up to four things that were in its way: in this tick once it has moved, and until then in the last.
    pub fn contacts(&self) -> impl Iterator<Item = StepHit> {
        let Controller { ride, earlier_contacts, has_moved, .. } = &*self.controller;
        let contacts = if *has_moved { &ride.rider.contacts } else { earlier_contacts };
        contacts.iter().map(|contact| self.hit(contact, 0.0))
    }

    /// The first thing that its capsule would meet if it moved by `travel` metres.
    #[doc(alias = "shapecast", alias = "capsule cast")]
    pub fn cast(&mut self, offset: DVec3, travel: DVec3) -> Option<StepHit> {
        let travel = self.accept(check::vector("travel", travel, MAX_REACH))?;
        let start = self.start_of_cast(offset)?;
        let (fraction, contact) = self.controller.ride.sweep.first_contact(start, travel)?;
        Some(self.hit(&contact, fraction * travel.length()))
    }

    /// The offset at which that cast would end, whether it meets anything or not.
    pub fn reach(&mut self, offset: DVec3, travel: DVec3) -> DVec3 {
        offset + self.cast(offset, travel).map_or(travel, |hit| travel.normalize_or_zero() * hit.distance)
    }

    /// Whether its capsule would overlap no solid or crate there.
    pub fn fits(&mut self, offset: DVec3) -> bool {
        self.start_of_cast(offset).is_some_and(|start| self.controller.ride.sweep.fits(start))
    }

    /// The ground that it would stand on if it were lowered from there by up to `depth` metres.
    pub fn ground_below(&mut self, offset: DVec3, depth: f64) -> Option<StepHit> {
        let depth = self.accept(check::range("depth", depth, 0.0, MAX_REACH))?;
        let start = self.start_of_cast(offset)?;
        let (end, ground) = self.controller.ride.sweep.snap_to_ground(start, depth)?;
        Some(self.support_hit(ground, (start - end).dot(self.up())))
    }

    /// The nearest side of a solid or a crate within `reach` metres of its capsule: neither ground nor ceiling.
    pub fn wall(&mut self, reach: f64) -> Option<StepHit> {
        let reach = self.accept(check::range("reach", reach, 0.0, MAX_REACH))?;
        let start = self.start_of_cast(DVec3::ZERO)?;
        let (distance, contact) = self.controller.ride.sweep.nearest_wall(start, reach)?;
        Some(self.hit(&contact, distance))
    }

    /// The first solid or crate in the character's `mask` along a ray, as [`Query::ray`] finds it. What hangs from a character is
    /// left out, and so are characters, since another peer has them elsewhere.
    #[doc(alias = "raycast")]
    pub fn ray(&mut self, origin: DVec3, direction: DVec3, max_distance: f64) -> Option<StepHit> {
        let frame = self.pose_in_world();
        let hit = self.query().ray(frame.point(origin), frame.vector(direction), max_distance);
        self.accept(hit)?.map(|hit| self.query_hit(&hit))
    }

    /// The same for a shape that moves from `pose` by `travel` metres.
    pub fn sweep(&mut self, shape: &Shape, pose: Pose, travel: DVec3) -> Option<StepHit> {
        let frame = self.pose_in_world();
        let hit = self.query().sweep(shape, frame * pose, frame.vector(travel));
        self.accept(hit)?.map(|hit| self.query_hit(&hit))
    }

    /// All such things that a shape overlaps at `pose`, in order of id.
    pub fn overlap(&mut self, shape: &Shape, pose: Pose) -> Vec<StepHit> {
        let hits = self.query().overlap(shape, self.pose_in_world() * pose);
        self.accept(hits).unwrap_or_default().iter().map(|hit| self.query_hit(hit)).collect()
    }

    /// The [tag](crate::Solid::tagged) of what was hit: for walls that may be run on, or hooks.
    pub fn tag(&self, hit: &StepHit) -> Option<&str> {
        self.scene().stage.solids.nodes.get(hit.solid?)?.solid.tag.as_deref()
    }

    /// The frame of the water that is `height` metres above its feet. There is none at a height that is not finite.
    #[inline]
    pub fn water_at(&self, height: f64) -> Option<FrameId> {
        let (ride, scene) = (&self.controller.ride, self.scene());
        if !scene.index.has(Role::Water) || !height.is_finite() {
            return None;
        }
        scene.water_at(&ride.location(height - self.radius(), self.moment()), ride.rider.ground.map(|on| on.frame))
    }

    /// The metres a second of the water at that height, by its waves and its current; zero where there is none.
    pub fn water_velocity(&self, height: f64) -> DVec3 {
        let (ride, scene) = (&self.controller.ride, self.scene());
        let location = ride.location(height - self.radius(), self.moment());
        let flow = height.is_finite().then(|| scene.flow_at(&location, ride.rider.ground.map(|on| on.frame))).flatten();
        flow.map_or(DVec3::ZERO, |(frame, flow)| {
            scene.stage.frames.pose_in(frame, location.frame, location.moment).vector(flow)
        })
    }

    /// The volumes of one role that its capsule would overlap if it were `rise` metres higher, in order of id.
    #[inline]
    pub fn volumes(&self, role: Role, rise: f64) -> impl Iterator<Item = VolumeId> {
        let (ride, scene) = (&self.controller.ride, self.scene());
        let has_any = scene.index.has(role) && rise.is_finite();
        let (moment, body) = (self.moment(), &ride.sweep.body);
        let rider = &*ride.rider;
        let (frame, point, layers) = (rider.frame, rider.now.position + rider.now.up * rise, ride.config.layers);
        let first_after = move |last: Option<VolumeId>| {
            let touched = scene.volumes_touching(role, Location { frame, point, moment, layers }, body);
            touched.filter(|&id| Some(id) > last).min()
        };
        // The index lists them in an order that depends on history. There are few, so each is found by a search.
        std::iter::successors(has_any.then(|| first_after(None)).flatten(), move |&last| first_after(Some(last)))
    }

    /// Where a volume is. None if it is gone.
    pub fn volume(&self, id: VolumeId) -> Option<PlacedVolume> {
        let VolumeNode { volume, region, .. } = self.scene().stage.volumes.get(id)?;
        let (frame, bounds) = (volume.placement.frame, region.own_bounds?);
        let pose = self.frames().pose_in(frame, self.frame(), self.moment()) * region.pose;
        Some(PlacedVolume { frame, pose, min: bounds.mins, max: bounds.maxs, user_id: volume.placement.user_id })
    }
}

impl<'b> Step<'_, 'b> {
    #[inline]
    fn scene(&self) -> Scene<'b> {
        self.controller.ride.sweep.scene
    }

    /// Holds the world still, and gives the position that the sweep knows the capsule by.
    fn start_of_cast(&mut self, offset: DVec3) -> Option<DVec3> {
        let (offset, moment) = (self.accept(check::vector("offset", offset, MAX_REACH))?, self.moment());
        self.controller.ride.sweep.hold_at(moment);
        Some(self.controller.ride.rider.now.position + offset)
    }

    fn pose_in_world(&self) -> Pose {
        self.frames().pose_at(self.frame(), self.moment())
    }

    fn query(&self) -> Query<'b> {
        Query::new(self.scene(), None).mask(self.settings().mask).without_attachments().at(self.moment())
    }

    fn hit(&self, &Contact { object, frame, point, normal }: &Contact, distance: f64) -> StepHit {
        let solids = &self.scene().stage.solids;
        let anchor = self.anchor(frame, point).unwrap_or(Anchor { frame, point });
        let solid = match object {
            Object::Solid(id) => Some(id),
            Object::Crate(_) => solids.members(frame).iter().copied().find(|&id| solids.nodes[id].owner.is_some()),
            _ => None,
        };
        StepHit { object, point, normal, distance, anchor, solid }
    }

    fn support_hit(&self, Support { solid, frame, point, surface, .. }: Support, distance: f64) -> StepHit {
        let object = self.scene().stage.solids.nodes.get(solid).map_or(solid.into(), |node| node.object(solid));
        self.hit(&Contact { object, frame, point, normal: surface }, distance)
    }

    fn query_hit(&self, hit: &Hit) -> StepHit {
        let pose = self.frames().pose_in(hit.frame, self.frame(), self.moment());
        let (point, normal) = (pose.point(hit.local_point), pose.vector(hit.local_normal));
        let anchor = Anchor { frame: hit.frame, point: hit.local_point };
        StepHit { anchor, ..self.hit(&Contact { object: hit.object, frame: hit.frame, point, normal }, hit.distance) }
    }
}
