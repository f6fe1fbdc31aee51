//! What each kind of component must say for itself to be linked.

use aboard::glam::DVec3;
use aboard::{FrameId, Pose};
use bevy::ecs::component::Mutable;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::id::Kind;
use super::{Id, Links, Placement};
use crate::AboardError;
use crate::convert::unscaled;

/// A component that stands for a thing in the world.
pub(crate) trait Part: Component<Mutability = Mutable> + Clone + PartialEq {
    type Id: Id;

    fn add(&self, edit: &mut Edit) -> Result<Self::Id, Trouble>;

    /// Applies a change of the component or of its place. `old` is none if what it refers to has changed.
    fn update(&self, _old: Option<&Self>, id: Self::Id, edit: &mut Edit) -> Result<Self::Id, Trouble> {
        let new = self.add(edit)?;
        id.remove(edit.world)?;
        Ok(new)
    }

    /// The component for a thing of the world, and where that is. What the world cannot say is kept from `known`.
    fn read(world: &aboard::World, id: Self::Id, known: Option<&Self>) -> Option<(Self, Site)>;

    fn mobility(_world: &aboard::World, _id: Option<Self::Id>) -> Mobility {
        Mobility::Fixed
    }

    /// The frame that the thing is.
    fn carrier(_world: &aboard::World, _id: Self::Id) -> Option<FrameId> {
        None
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mobility {
    /// On its own entity's frame, or else on the nearest above.
    Fixed,
    /// It moves within the nearest frame above.
    Hung,
    /// It passes from frame to frame, so its entity has no parent.
    Free,
}

pub(crate) enum Trouble {
    /// It waits for an asset or another entity.
    NotYet,
    Refused(AboardError),
}

impl<E: Into<AboardError>> From<E> for Trouble {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

/// A place in a frame, before that frame's scale.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub frame: FrameId,
    pub pose: Pose,
    pub scale: DVec3,
}

impl Site {
    pub fn in_world(pose: Pose) -> Self {
        Self { frame: FrameId::WORLD, pose, scale: DVec3::ONE }
    }

    /// From a pose in metres and a scale that includes the frame's.
    pub fn baked(world: &aboard::World, frame: FrameId, pose: Pose, scale: Option<DVec3>) -> Option<Self> {
        let outer = world.frame(frame).ok()?.scale();
        Some(Self { frame, pose: unscaled(pose, outer), scale: scale.map_or(DVec3::ONE, |scale| scale / outer) })
    }
}

/// Shapes built from meshes in one pass, so that instances share them. The flag is for a hull.
pub(crate) type BuiltShapes = HashMap<(AssetId<Mesh>, bool), aboard::Shape>;

/// All that a component may need to apply itself.
pub(crate) struct Edit<'a> {
    pub ecs: &'a World,
    pub world: &'a mut aboard::World,
    pub links: &'a Links,
    pub shapes: &'a mut BuiltShapes,
    pub entity: Entity,
    pub user_id: u64,
    pub site: Site,
    pub placement: Placement,
    /// Its last placement, if the game has changed that.
    pub moved_from: Option<Placement>,
}

/// Puts one of the core's builders at an edit's site.
macro_rules! placed {
    ($builder:expr, $edit:expr) => {
        $builder
            .on($edit.site.frame)
            .at($edit.site.pose.position)
            .rotated($edit.site.pose.rotation)
            .user_id($edit.user_id)
    };
}

pub(crate) use placed;
