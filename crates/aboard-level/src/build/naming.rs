//! Giving names, and following references to them.

use std::collections::HashMap;

use aboard::{CharacterId, FrameId, Object, SeatId, SolidId, VolumeId};

use super::{Builder, Entry, Kind};
use crate::error::excerpt;
use crate::names::WORLD;
use crate::text::{Result, Value};
use crate::{LevelError, Problem, limits};

/// Text that can stand on one line of a table or a plot.
pub(super) fn is_plain(name: &str) -> bool {
    let unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    (1..=limits::MAX_NAME_BYTES).contains(&name.len()) && !name.contains(unfit)
}

impl<'a> Builder<'a, '_> {
    /// Checks the names that are written, then numbers the frames, crates and characters that have none.
    pub(super) fn declare_names(&mut self, entries: &mut [Entry<'a>]) -> Result<()> {
        for entry in entries.iter_mut() {
            let Some(value) = entry.table.value("name") else { continue };
            let name: &str = value.read()?;
            if !is_plain(name) {
                return Err(value.not(format!("1 to {} bytes of text on one line", limits::MAX_NAME_BYTES)));
            }
            if name == WORLD {
                return Err(value.not("a name of its own (`world` is the root frame)"));
            }
            if let Some((other, _)) = self.declared.insert(name, (value, entry.table.title())) {
                let (first, second) = if other.offset() < value.offset() { (other, value) } else { (value, other) };
                return Err(second.error(Problem::Duplicate { name: name.to_owned(), first_line: first.line() }));
            }
            entry.name = Some(name.to_owned());
        }
        let mut counts = HashMap::new();
        let anonymous = |entry: &&mut Entry| entry.name.is_none() && !matches!(entry.kind, Kind::Solid | Kind::Field);
        for entry in entries.iter_mut().filter(anonymous) {
            let count = counts.entry(entry.table.title()).or_insert(0);
            while entry.name.as_deref().is_none_or(|name| self.declared.contains_key(name)) {
                *count += 1;
                entry.name = Some(format!("{}#{count}", entry.table.title()));
            }
        }
        Ok(())
    }

    /// A frame, a scene or one of its parts, or the frame that a crate or a character is.
    pub(super) fn find_frame(&self, reference: Value) -> Result<FrameId> {
        self.find(reference, "frame", |object| match object {
            Object::Frame(id) => Some(id),
            Object::Crate(id) => Some(self.world.crate_ref(id).ok()?.own_frame()),
            Object::Character(id) => self.world.character(id).ok()?.own_frame(),
            _ => None,
        })
    }

    pub(super) fn find_character(&self, reference: Value) -> Result<CharacterId> {
        self.find(reference, "character", |object| if let Object::Character(id) = object { Some(id) } else { None })
    }

    pub(super) fn find_volume(&self, reference: Value) -> Result<VolumeId> {
        self.find(reference, "volume", |object| if let Object::Volume(id) = object { Some(id) } else { None })
    }

    pub(super) fn find_seat(&self, reference: Value) -> Result<SeatId> {
        self.find(reference, "seat", |object| if let Object::Seat(id) = object { Some(id) } else { None })
    }

    pub(super) fn find_grid(&self, reference: Value) -> Result<SolidId> {
        self.find(reference, "voxel grid", |object| match object {
            Object::Solid(id) => self.world.solid(id).ok()?.grid().map(|_| id),
            _ => None,
        })
    }

    fn find<T>(&self, reference: Value, what: &'static str, pick: impl Fn(Object) -> Option<T>) -> Result<T> {
        let name = reference.read()?;
        self.names.object(name).and_then(&pick).ok_or_else(|| {
            let built = self.names.iter().filter(|&(_, object)| pick(object).is_some()).map(|(name, _)| name);
            self.not_found(reference, name, what, built.collect())
        })
    }

    fn not_found<'s>(
        &'s self,
        reference: Value,
        name: &str,
        what: &'static str,
        mut known: Vec<&'s str>,
    ) -> LevelError {
        if let Some((_, kind)) = self.declared.get(name) {
            let cause = format!("`{}` must name a {what}, but `{}` is a `[[{kind}]]`", reference.key(), excerpt(name));
            return reference.error(Problem::Keys(cause));
        }
        // A frame may be written after the one that hangs from it.
        known.extend(self.declared.iter().filter(|(_, (_, kind))| *kind == what).map(|(name, _)| *name));
        known.sort_unstable();
        known.dedup();
        reference.error(Problem::unknown(what, name, known))
    }
}
