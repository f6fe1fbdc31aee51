//! Numbers of which most are zero, sent as a mask and the rest.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// At most 32. It needs a format that writes no length for a tuple.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sparse<const N: usize>(pub [i64; N]);

impl<const N: usize> Default for Sparse<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Serialize for Sparse<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mask = self.0.iter().rfold(0u32, |mask, &number| mask << 1 | u32::from(number != 0));
        let mut tuple = serializer.serialize_tuple(1 + mask.count_ones() as usize)?;
        tuple.serialize_element(&mask)?;
        self.0.iter().filter(|&&number| number != 0).try_for_each(|number| tuple.serialize_element(number))?;
        tuple.end()
    }
}

impl<'de, const N: usize> Deserialize<'de> for Sparse<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(1 + N, Self::default())
    }
}

impl<'de, const N: usize> Visitor<'de> for Sparse<N> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mask, and a number for each of its bits")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut parts: A) -> Result<Self, A::Error> {
        let mask: u32 = parts.next_element()?.ok_or_else(|| Error::missing_field("mask"))?;
        for (_, number) in self.0.iter_mut().enumerate().filter(|(place, _)| mask >> place & 1 == 1) {
            *number = parts.next_element()?.ok_or_else(|| Error::missing_field("number"))?;
        }
        Ok(self)
    }
}
