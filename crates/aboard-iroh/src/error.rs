//! Why a transport could not start.

use std::error::Error;

/// Why an [`Iroh`](crate::Iroh) transport could not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IrohError {
    /// None of the relays answered in time.
    #[error("no relay answers at {relays}: {cause}")]
    NoRelay {
        /// As they are written.
        relays: String,
        /// What is known of why.
        cause: String,
    },
    /// The text given to [`Options::trust`](crate::Options::trust) is not a certificate.
    #[error("the relay's certificate is not in PEM form, or is damaged")]
    Certificate,
    /// The system refused a socket, a thread or random numbers.
    #[error("cannot start the network: {0}")]
    Start(String),
}

impl IrohError {
    pub(crate) fn start(cause: impl Error) -> Self {
        Self::Start(with_causes(&cause))
    }
}

pub(crate) fn with_causes(error: &dyn Error) -> String {
    Vec::from_iter(std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string)).join(": ")
}
