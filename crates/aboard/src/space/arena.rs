//! Generational storage. Unlike a slot map it has a saved layout of our own, lends its slots to threads as a
//! slice, and lets a peer put a value at the id that the host chose.

use std::collections::{BTreeSet, TryReserveError};
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::check;
use super::edits::Edits;
use super::paged::Paged;
use crate::Error;
use crate::space::id::Id;

/// The most things of one kind, at any one time, in a world that is serialised.
const MAX_SAVED_SLOTS: usize = 1 << 18;
/// Slots between the host's last and a client's own. Empty ones cost memory and time, and too few cost a client's things their place.
const HEADROOM: u32 = 256;
/// Set in the generation of a client's own things, so that a handle of the host's is not taken for one of them.
const LOCAL_GENERATION: u32 = 1 << 31;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slot<T> {
    pub generation: u32,
    pub value: Option<T>,
}

/// Where an arena keeps its slots.
pub(crate) trait Slots<T>: Default {
    fn count(&self) -> usize;
    fn at(&self, index: usize) -> Option<&Slot<T>>;
    fn at_mut(&mut self, index: usize) -> Option<&mut Slot<T>>;
    fn add(&mut self, slot: Slot<T>);
    fn make_room(&mut self, count: usize) -> Result<(), TryReserveError>;
    fn all<'a>(&'a self) -> impl Iterator<Item = &'a Slot<T>>
    where
        T: 'a;
    fn all_mut<'a>(&'a mut self) -> impl Iterator<Item = &'a mut Slot<T>>
    where
        T: 'a;
}

macro_rules! slots_in {
    ($list:ident $(, $bound:ident)?) => {
        impl<T $(: $bound)?> Slots<T> for $list<Slot<T>> {
            fn count(&self) -> usize {
                self.len()
            }

            #[inline]
            fn at(&self, index: usize) -> Option<&Slot<T>> {
                self.get(index)
            }

            #[inline]
            fn at_mut(&mut self, index: usize) -> Option<&mut Slot<T>> {
                self.get_mut(index)
            }

            fn add(&mut self, slot: Slot<T>) {
                self.push(slot);
            }

            fn make_room(&mut self, count: usize) -> Result<(), TryReserveError> {
                self.try_reserve_exact(count)
            }

            fn all<'a>(&'a self) -> impl Iterator<Item = &'a Slot<T>> where T: 'a {
                self.iter()
            }

            fn all_mut<'a>(&'a mut self) -> impl Iterator<Item = &'a mut Slot<T>> where T: 'a {
                self.iter_mut()
            }
        }
    };
}

slots_in!(Vec);
slots_in!(Paged, Clone);

/// An arena whose clones share what has not changed.
pub(crate) type PagedArena<I, T> = Arena<I, T, Paged<Slot<T>>>;

#[derive(Debug)]
pub(crate) struct Arena<I, T, S = Vec<Slot<T>>> {
    slots: S,
    /// The lowest is reused first, so the next id follows from the slots alone.
    free: BTreeSet<u32>,
    /// On a client. It belongs to the connection, so it is never saved.
    locals: Option<Locals>,
    /// Counts what has been taken out, so that a cache can tell whether anything has.
    removals: u64,
    edits: Edits,
    id: PhantomData<(I, T)>,
}

/// What a client's own game has added. It is kept out of the slots that the host will soon need.
#[derive(Clone, Debug)]
struct Locals {
    first_index: u32,
    indices: BTreeSet<u32>,
}

impl<I, T, S: Clone> Clone for Arena<I, T, S> {
    fn clone(&self) -> Self {
        Self {
            slots: self.slots.clone(),
            free: self.free.clone(),
            locals: self.locals.clone(),
            removals: self.removals,
            edits: self.edits,
            id: PhantomData,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.free.clone_from(&source.free);
        self.locals.clone_from(&source.locals);
        self.removals = source.removals;
        self.edits.note_all();
    }
}

impl<I, T, S: Default> Default for Arena<I, T, S> {
    fn default() -> Self {
        Self {
            slots: S::default(),
            free: BTreeSet::new(),
            locals: None,
            removals: 0,
            edits: Edits::default(),
            id: PhantomData,
        }
    }
}

impl<I: Id, T> Arena<I, T> {
    pub fn slots_mut(&mut self) -> &mut [Slot<T>] {
        self.edits.note_all();
        &mut self.slots
    }
}

impl<I: Id, T: Clone> PagedArena<I, T> {
    /// The indices at which two arenas may differ.
    pub fn unshared_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u32> + 'a {
        self.slots.unshared_with(&other.slots).map(|index| index as u32)
    }
}

impl<I: Id, T, S: Slots<T>> Arena<I, T, S> {
    /// The id that the next insertion gets.
    pub fn next_id(&self) -> I {
        let (first, mark) = self.locals.as_ref().map_or((0, 0), |locals| (locals.first_index, LOCAL_GENERATION));
        match self.free.range(first..).next() {
            Some(&index) => I::new(index, self.slots.at(index as usize).map_or(0, |slot| slot.generation) | mark),
            None => I::new(first.max(self.slots.count() as u32), mark),
        }
    }

    /// Says whether its ids are the host's to choose. If so, what is then inserted at the [next id](Self::next_id) is local.
    pub fn set_mirror(&mut self, is_mirror: bool) {
        let first_index = self.slots.count() as u32 + HEADROOM;
        self.locals = is_mirror.then(|| Locals { first_index, indices: BTreeSet::new() });
    }

    pub fn is_mirror(&self) -> bool {
        self.locals.is_some()
    }

    pub fn is_local(&self, id: I) -> bool {
        self.locals.as_ref().is_some_and(|locals| locals.indices.contains(&id.index())) && self.get(id).is_some()
    }

    pub fn insert(&mut self, value: T) -> I {
        let id = self.next_id();
        self.insert_at(id, value);
        id
    }

    /// Replaces whatever the slot of `id` holds. The caller bounds the index.
    pub fn insert_at(&mut self, id: I, value: T) {
        let is_local = self.is_mirror() && id == self.next_id();
        if let Some(locals) = &mut self.locals {
            if is_local {
                locals.indices.insert(id.index());
            } else {
                locals.indices.remove(&id.index());
                locals.first_index = locals.first_index.max(id.index() + 1 + HEADROOM);
            }
        }
        while self.slots.count() <= id.index() as usize {
            self.free.insert(self.slots.count() as u32);
            self.slots.add(Slot { generation: 0, value: None });
        }
        self.free.remove(&id.index());
        self.edits.note(id.index());
        if let Some(slot) = self.slots.at_mut(id.index() as usize) {
            *slot = Slot { generation: id.generation(), value: Some(value) };
        }
    }

    pub fn remove(&mut self, id: I) -> Result<T, Error> {
        let slot = self.slots.at_mut(id.index() as usize).filter(|slot| slot.generation == id.generation());
        let slot = slot.ok_or_else(|| Error::stale(id))?;
        let value = slot.value.take().ok_or_else(|| Error::stale(id))?;
        slot.generation = slot.generation.wrapping_add(1);
        self.free.insert(id.index());
        self.removals += 1;
        self.edits.note(id.index());
        Ok(value)
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.slots.at(id.index() as usize).filter(|slot| slot.generation == id.generation())?.value.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: I) -> Option<&mut T> {
        self.edits.note(id.index());
        self.get_mut_unnoted(id)
    }

    /// For a change that no cache depends on.
    #[inline]
    pub fn get_mut_unnoted(&mut self, id: I) -> Option<&mut T> {
        self.slots.at_mut(id.index() as usize).filter(|slot| slot.generation == id.generation())?.value.as_mut()
    }

    /// For handles that come from the user.
    #[inline]
    pub fn find(&self, id: I) -> Result<&T, Error> {
        self.get(id).ok_or_else(|| Error::stale(id))
    }

    #[inline]
    pub fn find_mut(&mut self, id: I) -> Result<&mut T, Error> {
        self.get_mut(id).ok_or_else(|| Error::stale(id))
    }

    #[inline]
    pub fn at_index(&self, index: u32) -> Option<(I, &T)> {
        let slot = self.slots.at(index as usize)?;
        Some((I::new(index, slot.generation), slot.value.as_ref()?))
    }

    pub fn len(&self) -> usize {
        self.slots.count() - self.free.len()
    }

    pub fn removals(&self) -> u64 {
        self.removals
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One more than the highest index ever used.
    pub fn slot_count(&self) -> usize {
        self.slots.count()
    }

    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        (0..)
            .zip(self.slots.all())
            .filter_map(|(index, slot)| Some((I::new(index, slot.generation), slot.value.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.edits.note_all();
        let slots = (0..).zip(self.slots.all_mut());
        slots.filter_map(|(index, slot)| Some((I::new(index, slot.generation), slot.value.as_mut()?)))
    }

    pub fn ids(&self) -> impl Iterator<Item = I> {
        self.iter().map(|(id, _)| id)
    }
}

/// For handles that the state itself holds. Removal mends those, and a snapshot is checked when it is read.
impl<I: Id, T, S: Slots<T>> Index<I> for Arena<I, T, S> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        self.get(id).unwrap_or_else(|| unreachable!("the state names {}, which is gone", id.into()))
    }
}

impl<I: Id, T, S: Slots<T>> IndexMut<I> for Arena<I, T, S> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        self.get_mut(id).unwrap_or_else(|| unreachable!("the state names {}, which is gone", id.into()))
    }
}

impl<I, T: Serialize, S: Slots<T>> Serialize for Arena<I, T, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        check_slots(self.slots.count()).map_err(ser::Error::custom)?;
        let mut list = serializer.serialize_seq(Some(self.slots.count()))?;
        self.slots.all().try_for_each(|slot| list.serialize_element(slot))?;
        list.end()
    }
}

impl<'de, I, T: Deserialize<'de>> Deserialize<'de> for Arena<I, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer, |_| Ok(()))
    }
}

impl<'de, I, T: Deserialize<'de>, S: Slots<T>> Arena<I, T, S> {
    /// Stops at the first value that `admit` refuses, before the rest take any memory.
    pub fn read<D: Deserializer<'de>>(
        from: D,
        mut admit: impl FnMut(&T) -> Result<(), Error>,
    ) -> Result<Self, D::Error> {
        let boxed = from.deserialize_seq(Reader(&mut admit))?;
        let free = (0..).zip(&boxed).filter(|(_, slot)| slot.value.is_none()).map(|(index, _)| index).collect();
        let mut slots = S::default();
        slots.make_room(boxed.len()).map_err(de::Error::custom)?;
        boxed.into_iter().for_each(|it| slots.add(Slot { generation: it.generation, value: it.value.map(|it| *it) }));
        Ok(Self { slots, free, ..Self::default() })
    }
}

fn check_slots(count: usize) -> Result<(), Error> {
    check::count("a list of things", count, 0, MAX_SAVED_SLOTS)
}

/// Boxes the values, since an empty slot is two bytes in a message and may be a kilobyte in an arena.
struct Reader<'a, T>(&'a mut dyn FnMut(&T) -> Result<(), Error>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Reader<'_, T> {
    type Value = Vec<Slot<Box<T>>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of slots")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut slots = Vec::new();
        while let Some(slot) = list.next_element::<Slot<Box<T>>>()? {
            let admitted = slot.value.as_deref().map_or(Ok(()), &mut *self.0);
            admitted.and(check_slots(slots.len() + 1)).map_err(de::Error::custom)?;
            slots.push(slot);
        }
        Ok(slots)
    }
}
