//! The game's own typed data on things.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::World;
use crate::space::check;
use crate::{Error, Object};

const MAX_BYTES: usize = 64 << 10;
const MAX_NAME_BYTES: usize = 64;

/// A type of the game's that can be kept on any thing, or on the world: health, an inventory, the score. It is in snapshots
/// and saves, goes when its thing does, and online is the host's to write.
///
/// It is stored by the names of its fields, so a field with `#[serde(default)]` can be added later.
///
/// ```
/// use aboard::{Character, FrameId, GameData, World};
///
/// #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
/// struct Health(u32);
///
/// impl GameData for Health {
///     const NAME: &str = "health";
/// }
///
/// let mut world = World::default();
/// let pirate = world.add_character(Character::new())?;
/// world.set_data(pirate, &Health(80))?;
/// assert_eq!(world.data(pirate)?, Some(Health(80)));
/// assert_eq!(world.data::<Health>(FrameId::WORLD)?, None);
/// # Ok::<(), aboard::Error>(())
/// ```
#[doc(alias = "replicated property", alias = "network variable", alias = "component")]
pub trait GameData: Serialize + DeserializeOwned {
    /// Tells it from the game's other types, in saves too: 1 to 64 bytes.
    const NAME: &'static str;
}

/// By name, then by thing. Each value is CBOR, shared with snapshots.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct DataStore(Arc<BTreeMap<Arc<str>, Values>>);

type Values = BTreeMap<Object, Arc<ByteBuf>>;

impl DataStore {
    pub fn get(&self, object: Object, name: &str) -> Option<&Arc<ByteBuf>> {
        self.0.get(name)?.get(&object)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Object, &Arc<str>, &Arc<ByteBuf>)> {
        self.0.iter().flat_map(|(name, values)| values.iter().map(move |(&object, bytes)| (object, name, bytes)))
    }

    /// A thing's data of every name.
    pub fn of(&self, object: Object) -> impl Iterator<Item = (&Arc<str>, &Arc<ByteBuf>)> {
        self.0.iter().filter_map(move |(name, values)| Some((name, values.get(&object)?)))
    }

    /// Where the two differ.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Object, Arc<str>)> + 'a {
        let differs = |&(object, name, _): &(Object, &Arc<str>, _)| self.get(object, name) != other.get(object, name);
        self.entries().chain(other.entries()).filter(differs).map(|(object, name, _)| (object, name.clone()))
    }

    pub fn check(&self) -> Result<(), Error> {
        self.entries().try_for_each(|(_, name, bytes)| check_entry(name, bytes))
    }
}

fn check_entry(name: &str, bytes: &[u8]) -> Result<(), Error> {
    check::count("the data's name", name.len(), 1, MAX_NAME_BYTES)?;
    check::count("data", bytes.len(), 0, MAX_BYTES)
}

pub(super) fn write<T: GameData>(value: &T) -> Result<Arc<ByteBuf>, Error> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes)
        .map_err(|error| Error::Data { name: T::NAME.into(), cause: error.to_string() })?;
    check_entry(T::NAME, &bytes)?;
    Ok(Arc::new(bytes.into()))
}

fn read<T: GameData>(bytes: &[u8]) -> Result<T, Error> {
    ciborium::from_reader(bytes).map_err(|error| {
        let cause =
            if let ciborium::de::Error::Semantic(_, cause) = error { cause } else { "it is damaged".to_owned() };
        Error::Data { name: T::NAME.into(), cause }
    })
}

impl World {
    /// A thing's data of one type, if it has any. The world's own is on [`FrameId::WORLD`](crate::FrameId::WORLD).
    ///
    /// # Errors
    /// [`Error::Stale`]; [`Error::Data`] if what is stored under the type's name is not of that type.
    pub fn data<T: GameData>(&self, object: impl Into<Object>) -> Result<Option<T>, Error> {
        let object = self.holder_of_data(object.into())?;
        self.state.data.get(object, T::NAME).map(|bytes| read(bytes)).transpose()
    }

    /// Every thing that has data of one type, in order.
    pub fn all_data<T: GameData>(&self) -> impl Iterator<Item = (Object, Result<T, Error>)> {
        let values = self.state.data.0.get(T::NAME).into_iter().flatten();
        values.filter(|&(&object, _)| self.user_id(object).is_ok()).map(|(&object, bytes)| (object, read(bytes)))
    }

    /// Sets it. Setting what it has already is no change, and costs no traffic.
    ///
    /// # Errors
    /// [`Error::Stale`]; [`Error::Invalid`] if it takes over 64 KiB; [`Error::Data`] if it cannot be serialised.
    pub fn set_data<T: GameData>(&mut self, object: impl Into<Object>, value: &T) -> Result<(), Error> {
        self.store_data(object.into(), T::NAME, Some(write(value)?))
    }

    /// Takes it away, if it has any.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_data<T: GameData>(&mut self, object: impl Into<Object>) -> Result<(), Error> {
        self.store_data(object.into(), T::NAME, None)
    }

    pub(crate) fn store_data(&mut self, object: Object, name: &str, bytes: Option<Arc<ByteBuf>>) -> Result<(), Error> {
        let object = self.holder_of_data(object)?;
        bytes.iter().try_for_each(|bytes| check_entry(name, bytes))?;
        if self.state.data.get(object, name) == bytes.as_ref() {
            return Ok(());
        }
        let name: Arc<str> = name.into();
        let values = Arc::make_mut(&mut self.state.data.0).entry(name.clone()).or_default();
        match bytes {
            Some(bytes) => values.insert(object, bytes),
            None => values.remove(&object),
        };
        self.state.stage.readers.tell(|changes| {
            changes.data.insert((object, name.clone()));
        });
        Ok(())
    }

    fn holder_of_data(&self, object: Object) -> Result<Object, Error> {
        self.user_id(object).map(|_| self.known_as(object))
    }

    pub(super) fn forget_data_of_removed(&mut self) {
        let removals = self.state.removals();
        if self.cache.removals_swept.replace(removals) == Some(removals) {
            return;
        }
        let orphans = self.state.data.entries().filter(|it| self.user_id(it.0).is_err());
        for (object, name) in orphans.map(|(object, name, _)| (object, name.clone())).collect::<Vec<_>>() {
            Arc::make_mut(&mut self.state.data.0).entry(name).or_default().remove(&object);
        }
    }
}
