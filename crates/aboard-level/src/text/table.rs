//! One TOML table, which remembers the keys that were asked for.

use std::cell::RefCell;

use toml::de::DeTable;

use super::{Read, Result, Source, Value};
use crate::error::nearest_spelling;
use crate::{LevelError, Problem};

pub(crate) struct Table<'a> {
    source: Source<'a>,
    /// The key that holds this table.
    title: &'a str,
    offset: usize,
    entries: &'a DeTable<'a>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Table<'a> {
    pub fn new(source: Source<'a>, title: &'a str, offset: usize, entries: &'a DeTable<'a>) -> Self {
        Self { source, title, offset, entries, asked: RefCell::default() }
    }

    /// The value under `key`, which from now on counts as a known key.
    pub fn value(&self, key: &'static str) -> Option<Value<'a>> {
        let mut asked = self.asked.borrow_mut();
        if !asked.contains(&key) {
            asked.push(key);
        }
        self.peek(key)
    }

    /// The value under `key`, without making it known.
    pub fn peek(&self, key: &str) -> Option<Value<'a>> {
        let (key, value) = self.entries.get_key_value(key)?;
        Some(Value::new(self.source, key.get_ref(), value))
    }

    pub fn get<T: Read<'a>>(&self, key: &'static str) -> Result<Option<T>> {
        self.value(key).map(T::read).transpose()
    }

    pub fn or<T: Read<'a>>(&self, key: &'static str, default: T) -> Result<T> {
        Ok(self.get(key)?.unwrap_or(default))
    }

    pub fn need<T: Read<'a>>(&self, key: &'static str) -> Result<T> {
        self.get(key)?.ok_or_else(|| self.missing(&[key]))
    }

    /// The `[[key]]` tables.
    pub fn tables(&self, key: &'static str) -> Result<Vec<Self>> {
        match self.value(key) {
            Some(list) if !list.toml().is_array() => {
                Err(list.error(Problem::Keys(format!("write `[[{key}]]`, with two brackets, above each {key}"))))
            }
            list => list.map_or(Ok(Vec::new()), Value::read),
        }
    }

    pub fn title(&self) -> &'a str {
        self.title
    }

    /// Passes the value under `key`, if there is one, to a method of `builder`.
    pub fn set<B, T: Read<'a>>(&self, key: &'static str, builder: B, method: impl FnOnce(B, T) -> B) -> Result<B> {
        Ok(match self.get(key)? {
            Some(value) => method(builder, value),
            None => builder,
        })
    }

    /// The one of `keys` that is present, if any is.
    pub fn at_most_one(&self, keys: &[&'static str]) -> Result<Option<Value<'a>>> {
        let present: Vec<Value> = keys.iter().filter_map(|key| self.value(key)).collect();
        match present[..] {
            [first, second, ..] => {
                let (title, a, b) = (self.title, first.key(), second.key());
                Err(second.error(Problem::Keys(format!("`{title}` takes `{a}` or `{b}`, not both"))))
            }
            _ => Ok(present.first().copied()),
        }
    }

    pub fn exactly_one(&self, keys: &[&'static str]) -> Result<Value<'a>> {
        self.at_most_one(keys)?.ok_or_else(|| self.missing(keys))
    }

    /// Every key with its value, for tables whose keys are the user's own words.
    pub fn entries(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let source = self.source;
        self.entries.iter().map(move |(key, value)| Value::new(source, key.get_ref(), value))
    }

    /// Refuses any key that nobody asked for.
    pub fn finish(&self) -> Result<()> {
        let asked = self.asked.borrow();
        match self.entries().find(|value| !asked.contains(&value.key())) {
            Some(stray) => Err(stray.error(Problem::unknown("key", stray.key(), asked.iter().copied()))),
            None => Ok(()),
        }
    }

    pub fn error(&self, problem: Problem) -> LevelError {
        self.source.error_at(self.offset, problem)
    }

    /// A needed key is more often misspelt than left out, and then the misspelling is the thing to show.
    fn missing(&self, keys: &[&'static str]) -> LevelError {
        let asked = self.asked.borrow();
        let misspelt = self.entries().filter(|value| !asked.contains(&value.key())).find(|value| {
            let meant = nearest_spelling(value.key(), keys.iter().copied());
            meant.is_some_and(|key| strsim::damerau_levenshtein(key, &value.key().to_lowercase()) <= 1 + key.len() / 6)
        });
        match (misspelt, keys) {
            (Some(stray), _) => stray.error(Problem::unknown("key", stray.key(), keys.iter().copied())),
            (None, [key]) => self.error(Problem::Keys(format!("`{}` needs `{key}`", self.title))),
            (None, _) => self.error(Problem::Keys(format!("`{}` needs one of `{}`", self.title, keys.join("`, `")))),
        }
    }
}
