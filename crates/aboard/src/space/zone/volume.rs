//! Volumes: shapes that block nobody, but mean something.

use std::sync::Arc;

use aboard_math::IntoVector;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::region::Region;
use super::sea::{MAX_WAVES, Wave};
use crate::space::check;
use crate::space::collision::{HalfSpace, Primitive};
use crate::space::frame::Frames;
use crate::space::mirrored::mirrored_enum;
use crate::space::placement::{Placement, placement_methods};
use crate::{Error, Layers, Outline, Shape};

/// Metres a second.
const MAX_CURRENT: f64 = 1e3;

/// A trigger, an interior, water or a ladder, carried by a frame. A mesh stands for its hull.
///
/// ```
/// # use aboard::{Frame, Shape, Volume, World};
/// let mut world = World::default();
/// let ship = world.add_frame(Frame::new())?;
/// world.add_volume(Volume::interior(Shape::cuboid([6.0, 4.0, 20.0])).on(ship).at([0.0, 2.0, 0.0]))?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(alias = "trigger", alias = "sensor", alias = "Area3D")]
pub struct Volume {
    pub(crate) role: Role,
    pub(crate) shape: Shape,
    pub(crate) placement: Placement,
    pub(crate) mask: Layers,
    pub(crate) felt: f64,
    #[serde(default = "super::region::unscaled")]
    pub(crate) scale: DVec3,
    #[serde(default)]
    pub(crate) waves: Vec<Wave>,
    #[serde(default)]
    pub(crate) current: DVec3,
}

mirrored_enum! {
    with_roles:
    /// What a [`Volume`] does.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    #[allow(missing_docs, reason = "the variants are `Volume`'s constructors")]
    pub enum Role {
        Trigger,
        Interior,
        Water,
        Ladder,
    }
}

impl Volume {
    /// Reports characters, crates and rigid bodies that begin and cease to overlap it, however fast they pass.
    pub fn trigger(shape: Shape) -> Self {
        Self::of(Role::Trigger, shape)
    }

    /// Whoever has its centre inside belongs to the volume's frame, in the air too, unless it stands on a frame that
    /// does not hang from that one. Where interiors overlap, the smallest wins. It keeps out the water of
    /// other frames, as a hull does.
    pub fn interior(shape: Shape) -> Self {
        Self::of(Role::Interior, shape)
    }

    /// Characters swim in it, carried by its frame.
    pub fn water(shape: Shape) -> Self {
        Self::of(Role::Water, shape)
    }

    /// A character that overlaps it and walks along its forward (-Z) climbs along its +Y. Its rungs are on its -Z side.
    /// Let it end level with the ledge that it leads to: walking out over it from there climbs down.
    pub fn ladder(shape: Shape) -> Self {
        Self::of(Role::Ladder, shape)
    }

    fn of(role: Role, shape: Shape) -> Self {
        Self {
            role,
            shape,
            placement: Placement::default(),
            mask: Layers::ALL,
            felt: 0.0,
            scale: DVec3::ONE,
            waves: Vec::new(),
            current: DVec3::ZERO,
        }
    }

    placement_methods!();

    /// The scale of its shape along its own axes, as for a [`Solid`](crate::Solid::scaled).
    #[must_use]
    pub fn scaled(mut self, scale: impl IntoVector) -> Self {
        self.scale = scale.into_vector();
        self
    }

    /// The layers of those that it acts on; all by default.
    #[must_use]
    pub fn mask(mut self, mask: Layers) -> Self {
        self.mask = mask;
        self
    }

    /// For an interior, the share of its frame's acceleration that is felt inside: from 0, the default, to 1.
    #[must_use]
    pub fn felt_acceleration(mut self, share: f64) -> Self {
        self.felt = share;
        self
    }

    /// For water in a box, up to 16 waves about the box's top. They travel in the water's frame, whatever its current.
    #[must_use]
    pub fn waves(mut self, waves: impl IntoIterator<Item = Wave>) -> Self {
        self.waves = waves.into_iter().collect();
        self
    }

    /// For water, the metres a second at which it flows, in its own axes.
    #[must_use]
    pub fn current(mut self, velocity: impl IntoVector) -> Self {
        self.current = velocity.into_vector();
        self
    }

    fn check_water(&self) -> Result<(), Error> {
        check::vector("current", self.current, MAX_CURRENT)?;
        check::count("waves", self.waves.len(), 0, MAX_WAVES)?;
        self.waves.iter().try_for_each(Wave::check)?;
        if self.role != Role::Water && self.current != DVec3::ZERO {
            return Err(Error::invalid("current", self.current, "left out for a volume that is no water"));
        }
        let is_a_sea = self.role == Role::Water && matches!(self.shape.outline(), Outline::Cuboid { .. });
        if self.waves.is_empty() || is_a_sea {
            Ok(())
        } else {
            Err(Error::invalid("waves", "given", "only on water that is a box"))
        }
    }

    /// All but a trigger take characters into their frames.
    pub(crate) fn check_frame(&self, frames: &Frames) -> Result<(), Error> {
        if self.role == Role::Trigger { Ok(()) } else { frames.check_rideable(self.placement.frame) }
    }

    pub(crate) fn is_same(&self, Self { role, shape, placement, mask, felt, scale, waves, current }: &Self) -> bool {
        self.shape.is_same(shape)
            && (&self.waves, self.current) == (waves, *current)
            && (self.role, self.placement, self.mask, self.felt, self.scale)
                == (*role, *placement, *mask, *felt, *scale)
    }

    pub(crate) fn checked(mut self) -> Result<Self, Error> {
        check::scale(self.scale).and(self.check_water())?;
        check::range("felt_acceleration", self.felt, 0.0, 1.0)?;
        if self.felt != 0.0 && self.role != Role::Interior {
            return Err(Error::invalid("felt_acceleration", self.felt, "left at 0 for a volume that is no interior"));
        }
        (self.placement, self.shape) = (self.placement.checked()?, self.shape.filled()?);
        Ok(self)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VolumeNode {
    pub volume: Volume,
    #[serde(skip)]
    pub region: Region,
    /// For an interior on a body near water: the convex hull of the body's solids. Each tick works it out.
    #[serde(skip)]
    pub hull: Option<Arc<[HalfSpace]>>,
}

impl VolumeNode {
    pub fn new(volume: Volume, frame_scale: DVec3) -> Self {
        let mut region = Region::bake(Some(&volume.shape), &volume.placement, frame_scale, volume.scale);
        if let Some(Primitive::Cuboid { centre, axes, half }) =
            region.shape.as_mut().filter(|_| !volume.waves.is_empty())
        {
            // The region takes in the highest crest. Its own bounds stay those of the calm water.
            let crest: f64 = volume.waves.iter().map(|wave| wave.height / 2.0).sum();
            *centre += axes.y_axis * (crest / 2.0);
            half.y += crest / 2.0;
        }
        Self { region, hull: None, volume }
    }

    #[inline]
    pub fn has_waves(&self) -> bool {
        !self.volume.waves.is_empty()
    }
}
