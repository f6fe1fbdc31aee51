//! Named values for animation, and the log of writes to them.

use std::mem::discriminant;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::space::check;
use crate::{CharacterId, Error};

const MAX_PARAMETERS: usize = 256;

/// The value of an animation parameter. A name keeps the kind that it was first given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Parameter {
    /// On or off.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Float(f64),
    /// Something that happens. It has no value: look for it among [`World::parameter_writes`](crate::World::parameter_writes).
    Trigger,
}

macro_rules! from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Parameter {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from!(bool => Bool, i32 => Int, i64 => Int, f32 => Float, f64 => Float);

/// One write to a parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ParameterWrite {
    /// Whose parameter it is.
    pub character: CharacterId,
    /// Its name.
    pub name: Arc<str>,
    /// What was written.
    pub value: Parameter,
}

/// In the order of their first writes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Parameters(pub Vec<(Arc<str>, Parameter)>);

impl Parameters {
    /// Returns the name as it is stored, for the log to share.
    pub fn write(&mut self, name: &str, value: Parameter) -> Result<Arc<str>, Error> {
        check_one(name, value)?;
        if let Some((stored, old)) = self.0.iter_mut().find(|known| &*known.0 == name) {
            if discriminant(old) != discriminant(&value) {
                return Err(Error::invalid(
                    "parameter",
                    format!("{value:?}"),
                    format!("of the kind of {name:?}, {old:?}"),
                ));
            }
            *old = value;
            return Ok(stored.clone());
        }
        check::count("parameters", self.0.len() + 1, 0, MAX_PARAMETERS)?;
        let name: Arc<str> = name.into();
        self.0.push((name.clone(), value));
        Ok(name)
    }

    pub fn check(&self) -> Result<(), Error> {
        check::count("parameters", self.0.len(), 0, MAX_PARAMETERS)?;
        self.0.iter().try_for_each(|(name, value)| check_one(name, *value))
    }
}

fn check_one(name: &str, value: Parameter) -> Result<(), Error> {
    match value {
        Parameter::Float(number) if !number.is_finite() => Err(Error::invalid("parameter", number, "finite")),
        _ => check::text("name", name),
    }
}
