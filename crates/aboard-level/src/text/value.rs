//! One TOML value, and the Rust types that can be read from it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::{DVec3, IVec3};
use toml::Spanned;
use toml::de::DeValue;

use super::{Result, Source, Table};
use crate::error::excerpt;
use crate::{LevelError, Problem};

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    source: Source<'a>,
    key: &'a str,
    spanned: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(super) fn new(source: Source<'a>, key: &'a str, spanned: &'a Spanned<DeValue<'a>>) -> Self {
        Self { source, key, spanned }
    }

    pub fn key(self) -> &'a str {
        self.key
    }

    pub fn toml(self) -> &'a DeValue<'a> {
        self.spanned.get_ref()
    }

    /// Bytes from the start of the text.
    pub fn offset(self) -> usize {
        self.spanned.span().start
    }

    pub fn line(self) -> usize {
        self.source.line_at(self.offset())
    }

    pub fn read<T: Read<'a>>(self) -> Result<T> {
        T::read(self)
    }

    pub fn within<T: Read<'a> + PartialOrd + Display>(self, range: RangeInclusive<T>) -> Result<T> {
        let number = self.read()?;
        if range.contains(&number) {
            Ok(number)
        } else {
            Err(self.not(format!("{} to {}", range.start(), range.end())))
        }
    }

    /// The meaning of one of a few words.
    pub fn word<T: Copy>(self, words: &[(&'static str, T)]) -> Result<T> {
        let written: &str = self.read()?;
        let meaning = words.iter().find(|(word, _)| *word == written).map(|&(_, meaning)| meaning);
        meaning.ok_or_else(|| self.error(Problem::unknown("value", written, words.iter().map(|&(word, _)| word))))
    }

    /// Text that must be among the `known` names of some `what`.
    pub fn one_of<'k>(self, what: &'static str, known: impl Iterator<Item = &'k str> + Clone) -> Result<&'a str> {
        let written = self.read()?;
        let found = known.clone().any(|name| name == written);
        if found { Ok(written) } else { Err(self.error(Problem::unknown(what, written, known))) }
    }

    /// Reads a nested table, refusing any key that `read` does not ask for.
    pub fn table<T>(self, read: impl FnOnce(&Table<'a>) -> Result<T>) -> Result<T> {
        let table = self.read()?;
        let result = read(&table)?;
        table.finish()?;
        Ok(result)
    }

    pub fn error(self, problem: Problem) -> LevelError {
        self.source.error_at(self.offset(), problem)
    }

    pub fn refused(self, error: aboard::Error) -> LevelError {
        self.error(Problem::Refused { key: excerpt(self.key), error })
    }

    /// The error for a value that is not `wanted`.
    pub fn not(self, wanted: impl Into<String>) -> LevelError {
        let found = format!("`{}`", excerpt(self.source.text.get(self.spanned.span()).unwrap_or_default()));
        self.error(Problem::Value { key: excerpt(self.key), wanted: wanted.into(), found })
    }
}

/// A type that a level can hold.
pub(crate) trait Read<'a>: Sized {
    fn read(value: Value<'a>) -> Result<Self>;
}

impl<'a> Read<'a> for Value<'a> {
    fn read(value: Value<'a>) -> Result<Self> {
        Ok(value)
    }
}

impl<'a> Read<'a> for Table<'a> {
    fn read(value: Value<'a>) -> Result<Self> {
        let entries = value.toml().as_table().ok_or_else(|| value.not("a table, `{ key = value }`"))?;
        Ok(Table::new(value.source, value.key, value.offset(), entries))
    }
}

impl<'a> Read<'a> for &'a str {
    fn read(value: Value<'a>) -> Result<Self> {
        value.toml().as_str().ok_or_else(|| value.not("text in quotes"))
    }
}

impl Read<'_> for bool {
    fn read(value: Value) -> Result<Self> {
        value.toml().as_bool().ok_or_else(|| value.not("`true` or `false`"))
    }
}

impl Read<'_> for f64 {
    fn read(value: Value) -> Result<Self> {
        let number = match value.toml() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n as f64),
            _ => None,
        };
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| value.not("a finite number"))
    }
}

/// `5` and `5.0` are the same number here too.
fn whole<T: TryFrom<i128> + Display>(value: Value, least: T, most: T) -> Result<T> {
    let number = match value.toml() {
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok(),
        _ => f64::read(value).ok().filter(|number| number.fract() == 0.0).map(|number| number as i128),
    };
    let number = number.ok_or_else(|| value.not("a whole number"))?;
    T::try_from(number).map_err(|_| value.not(format!("{least} to {most}")))
}

macro_rules! read_whole_numbers {
    ($($type:ty),*) => {$(
        impl Read<'_> for $type {
            fn read(value: Value) -> Result<Self> {
                whole(value, Self::MIN, Self::MAX)
            }
        }
    )*};
}
read_whole_numbers!(u8, u16, u32, u64, i32, i64);

impl<'a, T: Read<'a>> Read<'a> for Vec<T> {
    fn read(value: Value<'a>) -> Result<Self> {
        let items = value.toml().as_array().ok_or_else(|| value.not("a list in square brackets"))?;
        items.iter().map(|spanned| T::read(Value { spanned, ..value })).collect()
    }
}

impl<'a, T: Read<'a>, const N: usize> Read<'a> for [T; N] {
    fn read(value: Value<'a>) -> Result<Self> {
        let wrong = || value.not(format!("a list of {N} numbers"));
        if !value.toml().is_array() {
            return Err(wrong());
        }
        Vec::read(value)?.try_into().map_err(|_| wrong())
    }
}

impl Read<'_> for DVec3 {
    fn read(value: Value) -> Result<Self> {
        value.read().map(Self::from_array)
    }
}

impl Read<'_> for IVec3 {
    fn read(value: Value) -> Result<Self> {
        value.read().map(Self::from_array)
    }
}
