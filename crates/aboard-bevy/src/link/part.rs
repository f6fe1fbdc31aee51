//! What each kind of component must say for itself to be linked.

use aboard::glam::DVec3;
use aboard::{FrameId, Pose};
use aboard_engine::Drive;
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::reflect::structs::Struct;

use super::id::Kind;
use super::{Id, Placement, Site};
use crate::components::BuiltShapes;
use crate::{AboardError, AboardWorld};

/// A component that stands for a thing in the world.
pub(crate) trait Part: Component<Mutability = Mutable> + Clone + PartialEq {
    type Id: Id;

    /// False for what only names other entities, and so may be anywhere in the hierarchy.
    const HAS_A_PLACE: bool = true;

    fn add(&self, edit: &mut Edit) -> Result<Self::Id, Trouble>;

    /// Applies a change of the component, of its place, or of both. What is refused does not hold up the rest.
    fn update(&self, change: Change<Self>, id: &mut Self::Id, edit: &mut Edit) -> Result<(), Trouble>;

    /// The component for a thing of the world, and where that is.
    fn read(world: &AboardWorld, id: Self::Id, known: Known<Self>) -> Option<(Self, Whereabouts)>;

    fn mobility(_world: &aboard::World, _id: Option<Self::Id>) -> Mobility {
        Mobility::Fixed
    }

    /// The frame that the thing is.
    fn carrier(_world: &aboard::World, _id: Self::Id) -> Option<FrameId> {
        None
    }
}

/// A part that is applied after the entities that it names, and again when one of those gets a new handle.
pub(crate) trait NamesEntities: Part {
    fn named(&self) -> impl Iterator<Item = Entity>;
}

/// What has happened to a component since it was last applied.
pub(crate) enum Change<'a, T> {
    None,
    From(&'a T),
    /// What it refers to has changed, so all of it must be applied again.
    Whole,
}

impl<T> Change<'_, T> {
    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// Calls `set` if a field differs from what it was. One that does not may be more precise in the world than here.
    pub fn set<V: PartialEq, E>(
        &self,
        new: &T,
        field: impl Fn(&T) -> &V,
        set: impl FnOnce(&V) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.has(new, &field) { set(field(new)) } else { Ok(()) }
    }

    pub fn has<V: PartialEq>(&self, new: &T, field: impl Fn(&T) -> &V) -> bool {
        match self {
            Self::None => false,
            Self::From(old) => field(old) != field(new),
            Self::Whole => true,
        }
    }
}

/// What an entity has, for whatever the world cannot say of its thing.
pub(crate) struct Known<'a, T> {
    pub part: Option<&'a T>,
    pub placement: Option<Placement>,
}

impl<T> Known<'_, T> {
    /// Whether the world's shape is one that was built from the component's.
    pub fn is_sheared(&self) -> bool {
        self.placement.is_some_and(|placement| placement.drawn().shear.is_some())
    }
}

/// Where the core has a thing: in metres in a frame, and with its whole scale if it has one.
#[derive(Clone, Copy)]
pub(crate) struct Whereabouts {
    pub frame: FrameId,
    pub pose: Pose,
    pub scale: Option<DVec3>,
}

impl Whereabouts {
    pub fn in_world(pose: Pose) -> Self {
        Self { frame: FrameId::WORLD, pose, scale: None }
    }

    pub fn scaled(world: &aboard::World, frame: FrameId, pose: Pose, local_scale: DVec3) -> Option<Self> {
        Some(Self { frame, pose, scale: Some(local_scale * world.frame(frame).ok()?.scale()) })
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
    /// It waits for an asset.
    #[cfg_attr(not(feature = "meshes"), expect(dead_code))]
    NotYet,
    Refused(AboardError),
}

impl<E: Into<AboardError>> From<E> for Trouble {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

/// How the game has moved an entity.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub from: Placement,
    /// It was asked for as a teleport.
    pub is_teleport: bool,
    /// For a rider: the frame that it was in when its transform was last written, and where that was seen.
    pub drawn_on: Option<(FrameId, Pose)>,
}

/// All that a component may need to apply itself.
pub(crate) struct Edit<'a> {
    pub ecs: &'a World,
    pub world: &'a mut AboardWorld,
    #[cfg_attr(not(feature = "meshes"), expect(dead_code))]
    pub shapes: &'a mut BuiltShapes,
    pub drive: &'a mut Option<Box<Drive>>,
    pub entity: Entity,
    pub user_id: u64,
    pub placement: Placement,
    pub site: Site,
    pub moved: Option<Move>,
}

impl Edit<'_> {
    /// Passes a solid or the like to the site's frame if it is on another, with its blocks and its data.
    pub fn pass_to_frame<T: Part>(&mut self, part: &T, id: &mut T::Id, present: FrameId) -> Result<(), Trouble> {
        if present == self.site.frame {
            return Ok(());
        }
        let parcel = self.world.pack([(*id).into()]);
        let passed = self.world.core.unpack(&parcel, |_| Some(self.site.frame)).into_values().find_map(T::Id::of);
        // Adding it tells why that frame will not have it.
        let new = passed.map_or_else(|| part.add(self), Ok)?;
        self.replace(id, new)
    }

    /// Has a new thing take the place of another, unless the world cannot do without that.
    pub fn replace<I: Id>(&mut self, id: &mut I, new: I) -> Result<(), Trouble> {
        id.remove(self.world).inspect_err(|_| drop(new.remove(self.world)))?;
        *id = new;
        Ok(())
    }

    pub fn is_shear_new(&self) -> bool {
        self.moved.is_some_and(|moved| moved.from.site().shear != self.site.shear)
    }

    /// Calls `set` with the site, if the entity has moved.
    pub fn place<E>(&mut self, set: impl FnOnce(&mut aboard::World, Site) -> Result<(), E>) -> Result<(), E> {
        if self.moved.is_some() { set(&mut self.world.core, self.site) } else { Ok(()) }
    }
}

/// For settings that the core takes all at once. If it refuses `wanted`, each field that it will take is still set, starting from
/// what `present` gives.
pub(crate) fn set_what_is_accepted<T: Struct + Clone, E>(
    wanted: &T,
    present: Option<T>,
    mut set: impl FnMut(&T) -> Result<(), E>,
) -> Result<(), E> {
    let Err(refusal) = set(wanted) else { return Ok(()) };
    let Some(mut accepted) = present else { return Err(refusal) };
    // Twice, since a radius may fit only once the height has grown.
    for index in (0..wanted.field_len()).cycle().take(2 * wanted.field_len()) {
        let mut candidate = accepted.clone();
        let value = wanted.field_at(index).and_then(|field| field.reflect_clone().ok());
        let field = candidate.field_at_mut(index).and_then(PartialReflect::try_as_reflect_mut);
        if field.zip(value).is_some_and(|(field, value)| field.set(value).is_ok()) && set(&candidate).is_ok() {
            accepted = candidate;
        }
    }
    Err(refusal)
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
