//! The definition of a crate, and making its node.

use std::sync::Arc;

use aboard_math::IntoVector;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::kinematic::{CharacterFilter, Filter, Footing, Form, MoverConfig, Place, Rider, check_box};
use crate::props::Props;
use crate::space::arena::Arena;
use crate::space::check;
use crate::space::collision::Solids;
use crate::space::frame::{Drive, FrameNode, Frames, Transform};
use crate::space::placement::{Placement, placement_methods};
use crate::{CharacterId, CrateId, Error, FrameId, Layers, Solid, SolidId};

/// Degrees. Like a character's default, so that the two go up the same ramps.
const SLOPE_LIMIT: f64 = 45.0;

/// An upright box that falls, stacks and rides frames like a character, stands like a wall when walked into, and
/// slides when grabbed. Its position is its centre. It is a frame too, so what stands on it goes where it goes.
///
/// ```
/// # use aboard::{Crate, World};
/// World::default().add_crate(Crate::new().size([1.0, 1.0, 2.0]).at([0.0, 0.5, 4.0]).mass(100.0))?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "pushable", alias = "box")]
pub struct Crate {
    placement: Placement,
    pub(crate) size: DVec3,
    pub(crate) mass: f64,
    pub(crate) step_height: f64,
    pub(crate) layers: Layers,
    pub(crate) mask: Layers,
    pub(crate) tag: Option<Arc<str>>,
}

impl Default for Crate {
    fn default() -> Self {
        let (layers, mask) = (Layers::FIRST, Layers::ALL);
        Self {
            placement: Placement::default(),
            size: DVec3::ONE,
            mass: 50.0,
            step_height: 0.15,
            layers,
            mask,
            tag: None,
        }
    }
}

impl Crate {
    /// A one-metre crate at the world's origin.
    pub fn new() -> Self {
        Self::default()
    }

    placement_methods!();

    /// Its full size, in metres.
    #[must_use]
    pub fn size(self, size: impl IntoVector) -> Self {
        Self { size: size.into_vector(), ..self }
    }

    /// Kilograms; 50 by default. Past its holder's [`grab_mass`](crate::CharacterSettings::grab_mass), weight slows it.
    #[must_use]
    pub fn mass(self, mass: f64) -> Self {
        Self { mass, ..self }
    }

    /// Metres, of the highest sill that it is pushed over; 0.15 by default.
    #[must_use]
    pub fn step_height(self, step_height: f64) -> Self {
        Self { step_height, ..self }
    }

    /// The layers that it is in.
    #[must_use]
    pub fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// The layers of what blocks it.
    #[must_use]
    pub fn mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    /// A word for its surface, as for a [`Solid`](Solid::tagged).
    #[must_use]
    pub fn tagged(self, tag: impl Into<Arc<str>>) -> Self {
        Self { tag: Some(tag.into()), ..self }
    }

    /// Checks its size, mass and step.
    pub(crate) fn checked_footing(&self) -> Result<Footing, Error> {
        check_box(self.size)?;
        check::range("mass", self.mass, check::MIN_MASS, check::MAX_MASS)?;
        let footing = Footing::new(self.step_height, SLOPE_LIMIT);
        footing.check().map(|()| footing)
    }
}

pub(crate) type Crates = Arena<CrateId, CrateNode>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CrateNode {
    pub rider: Rider,
    /// The frame that it is, which has its solid.
    pub frame: FrameId,
    pub size: DVec3,
    pub mass: f64,
    pub footing: Footing,
    pub layers: Layers,
    pub mask: Layers,
    pub holder: Option<CharacterId>,
    /// The world's step leaves it alone: a peer says where it is.
    #[serde(skip)]
    pub remote: bool,
}

impl CrateNode {
    /// All of its definition but its placement.
    pub fn settings(&self, solids: &Solids) -> Crate {
        let Self { size, mass, layers, mask, .. } = *self;
        let tag = self.solid(solids).and_then(|id| solids.nodes[id].solid.tag.clone());
        Crate { placement: Placement::default(), size, mass, step_height: self.footing.step_height, layers, mask, tag }
    }

    /// Its own box, among the solids on its frame.
    pub fn solid(&self, solids: &Solids) -> Option<SolidId> {
        solids.members(self.frame).iter().copied().find(|&id| solids.nodes[id].owner.is_some())
    }

    pub fn form(&self) -> Form {
        Form::Box { half: self.size / 2.0 }
    }

    pub fn mover_config(&self, id: CrateId) -> MoverConfig {
        MoverConfig {
            who: Some(id.into()),
            own_frame: Some(self.frame),
            mass: self.mass,
            form: self.form(),
            footing: self.footing,
            filter: Filter {
                mask: self.mask,
                characters: CharacterFilter::Everyone,
                skip_frame: Some(self.frame),
                skip_character: self.holder,
                meets_attachments: false,
            },
            layers: self.layers,
            upright_speed: 360.0,
            // From here on, a character's defaults.
            carry_time: 1.5,
            carry_drop: self.footing.step_height.max(0.4),
            gravity_scale: 1.0,
            landing_angle: 30.0,
        }
    }

    /// Whether what a snapshot brought makes sense among these frames.
    pub fn check(&self, id: CrateId, frames: &Frames) -> Result<(), Error> {
        self.rider.check(frames).and(check_box(self.size)).and(self.footing.check())?;
        check::range("mass", self.mass, check::MIN_MASS, check::MAX_MASS)?;
        frames.check_rideable(self.rider.frame)?;
        let frame = frames.nodes.find(self.frame)?;
        if frame.drive != Drive::Crate(id) || frame.parent != self.rider.frame {
            return Err(Error::invalid("crate", "apart from its frame", "whole"));
        }
        Ok(())
    }
}

impl Props<'_> {
    pub fn add_crate(&mut self, new: Crate) -> Result<CrateId, Error> {
        let footing = new.checked_footing()?;
        let Crate { placement, size, mass, layers, mask, tag, .. } = new;
        let place = Place::new(self.scene.stage.rigid_pose(placement)?);
        let (id, stage) = (self.crates.next_id(), &mut *self.scene.stage);
        let solid = Solid { tag, ..Solid::cuboid(size).layers(layers).user_id(placement.user_id) }.checked()?;

        let mut node = FrameNode::new(placement.frame, Transform::rigid(place.pose()), Drive::Crate(id));
        node.user_id = placement.user_id;
        let frame = stage.frames.insert(node);
        let solids = Arc::make_mut(&mut stage.solids);
        let solid_id = solids.nodes.next_id();
        solids.insert_at(solid_id, solid.on(frame), Some(id), DVec3::ONE);
        stage.record_thing(solid_id);
        stage.record_thing(id);
        let rider = Rider::new(placement.frame, place);
        self.scene.index.update_frame(stage, frame);
        self.scene.note_frame_changed(frame);
        Ok(self.crates.insert(CrateNode {
            rider,
            frame,
            size,
            mass,
            footing,
            layers,
            mask,
            holder: None,
            remote: false,
        }))
    }
}
