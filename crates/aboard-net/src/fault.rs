//! Why a connection is ended.

/// What the other side did wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A message could not be read, or held a value that is out of range or not finite.
    #[error("a message was malformed: {0}")]
    Malformed(String),
    /// The host's world has a [`Move`](aboard::Move) of this name, which the client's has not registered.
    #[error("the host's game needs the move {0:?}, which is not registered")]
    UnknownMove(String),
    /// A message was longer than its limit, given in bytes.
    #[error("a message was longer than {0} bytes")]
    Oversized(usize),
    /// Messages came faster than the limit.
    #[error("messages came too fast")]
    Flooding,
    /// What was sent to it was not being read.
    #[error("messages were not being read")]
    NotReading,
    /// Nothing came for the length of the time-out.
    #[error("nothing was heard for too long")]
    Silent,
}

impl Fault {
    /// For what the client's world refused of the host's.
    pub(crate) fn from_world(error: aboard::Error) -> Self {
        if let aboard::Error::UnknownMove(name) = error { Self::UnknownMove(name) } else { Self::malformed(error) }
    }

    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}

/// Reads one value that takes up all of `bytes`.
pub(crate) fn decode<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Fault> {
    match postcard::take_from_bytes(bytes).map_err(Fault::malformed)? {
        (value, []) => Ok(value),
        _ => Err(Fault::malformed("bytes after its end")),
    }
}

/// Reads values until `bytes` end.
pub(crate) fn decode_all<T: serde::de::DeserializeOwned>(mut bytes: &[u8]) -> Result<Vec<T>, Fault> {
    let mut values = Vec::new();
    while !bytes.is_empty() {
        let value;
        (value, bytes) = postcard::take_from_bytes(bytes).map_err(Fault::malformed)?;
        values.push(value);
    }
    Ok(values)
}

/// Adds a value to the end of `bytes`.
pub(crate) fn append(bytes: &mut Vec<u8>, value: &impl serde::Serialize) {
    bytes.extend(encode(value));
}

pub(crate) fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    // Only a snapshot past its limits can fail.
    postcard::to_stdvec(value).unwrap_or_default()
}
