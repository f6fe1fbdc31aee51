//! What a level calls its things.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use aboard::{CharacterId, CrateId, FieldId, FrameId, JointId, Object, SeatId, SolidId, SpawnerId, VolumeId, World};
use serde::{Deserialize, Serialize};

/// Names and the things that bear them. One name means one thing, whatever its kind.
///
/// The root frame is `world`. A crate and the frame that it is share a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Names {
    names: BTreeMap<Object, Arc<str>>,
    objects: BTreeMap<Arc<str>, Object>,
}

pub(crate) const WORLD: &str = "world";

macro_rules! finders {
    ($($method:ident $variant:ident $id:ty, $what:literal;)*) => {$(
        #[doc = concat!("The ", $what, " of this name.")]
        pub fn $method(&self, name: &str) -> Option<$id> {
            if let Some(Object::$variant(id)) = self.object(name) { Some(id) } else { None }
        }
    )*};
}

impl Names {
    /// The thing of this name, of any kind.
    pub fn object(&self, name: &str) -> Option<Object> {
        self.objects.get(name).copied()
    }

    finders! {
        frame Frame FrameId, "frame, scene or body";
        solid Solid SolidId, "solid or voxel grid";
        character Character CharacterId, "character";
        crate_id Crate CrateId, "crate";
        field Field FieldId, "gravity field";
        volume Volume VolumeId, "trigger, interior, water or ladder";
        seat Seat SeatId, "seat";
        spawner Spawner SpawnerId, "spawner";
        joint Joint JointId, "joint";
    }

    /// The name that a thing was given.
    pub fn name(&self, object: impl Into<Object>) -> Option<&str> {
        self.names.get(&object.into()).map(|name| &**name)
    }

    /// What to call a thing of `world`, named or not. The chasers of spawner `NAME` are `NAME-1`, `NAME-2` and so on.
    pub fn label(&self, world: &World, object: impl Into<Object>) -> Cow<'_, str> {
        let object = object.into();
        if let Some(name) = self.name(object) {
            return name.into();
        }
        let chaser = if let Object::Character(id) = object { world.chaser(id) } else { None };
        let numbered = chaser.and_then(|chaser| Some(format!("{}-{}", self.name(chaser.spawner())?, chaser.number())));
        numbered.unwrap_or_else(|| object.to_string()).into()
    }

    /// Every name with its thing, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Object)> {
        self.objects.iter().map(|(name, &object)| (&**name, object))
    }

    /// Names a thing. The name leaves any thing that bore it, and the thing loses any name that it had.
    pub fn insert(&mut self, name: impl Into<Arc<str>>, object: impl Into<Object>) {
        let (name, object) = (name.into(), object.into());
        if let Some(old) = self.names.remove(&object).filter(|old| self.object(old) == Some(object)) {
            self.objects.remove(&old);
        }
        if let Some(former) = self.objects.insert(name.clone(), object) {
            self.names.remove(&former);
        }
        self.names.insert(object, name);
    }

    /// Gives a crate's frame the crate's name, which still means the crate.
    pub(crate) fn share(&mut self, owner: CrateId, frame: FrameId) {
        if let Some(name) = self.names.get(&owner.into()) {
            self.names.insert(frame.into(), name.clone());
        }
    }
}

impl Default for Names {
    fn default() -> Self {
        Saved(vec![(FrameId::WORLD.into(), WORLD.into())]).into()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Saved(Vec<(Object, Arc<str>)>);

impl From<Saved> for Names {
    fn from(Saved(list): Saved) -> Self {
        let names: BTreeMap<_, _> = list.into_iter().collect();
        // Frames sort first, so a crate takes the name over from its frame.
        Self { objects: names.iter().map(|(&object, name)| (name.clone(), object)).collect(), names }
    }
}

impl From<Names> for Saved {
    fn from(names: Names) -> Self {
        Self(names.names.into_iter().collect())
    }
}
