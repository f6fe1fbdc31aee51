//! What a game may set beyond its relays.

use std::net::SocketAddr;
use std::time::Duration;

use aboard_net::Identity;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;

use crate::IrohError;

/// For [`Iroh::host_with`](crate::Iroh::host_with) and [`Iroh::join_with`](crate::Iroh::join_with).
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) identity: Option<Identity>,
    pub(crate) trusted: Vec<CertificateDer<'static>>,
    pub(crate) timeout: Duration,
    pub(crate) address: Option<SocketAddr>,
    pub(crate) is_relay_only: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            identity: None,
            trusted: Vec::new(),
            timeout: Duration::from_secs(10),
            address: None,
            is_relay_only: false,
        }
    }
}

impl Options {
    /// A host's stored identity, with which its invite is the same each time.
    pub fn identity(self, identity: Identity) -> Self {
        Self { identity: Some(identity), ..self }
    }

    /// Also trusts the certificates in this PEM text: for a relay whose own is not from a public authority.
    ///
    /// # Errors
    /// If there is none in it.
    pub fn trust(mut self, pem: &[u8]) -> Result<Self, IrohError> {
        let found: Result<Vec<_>, _> =
            CertificateDer::pem_slice_iter(pem.strip_prefix(b"\xef\xbb\xbf").unwrap_or(pem)).collect();
        self.trusted.extend(found.ok().filter(|found| !found.is_empty()).ok_or(IrohError::Certificate)?);
        Ok(self)
    }

    /// How long it waits for a relay or a host to answer. The default is 10 s.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Uses one UDP socket at this address, in place of any free port on all of the machine's.
    pub fn bind(self, address: SocketAddr) -> Self {
        Self { address: Some(address), ..self }
    }

    /// Uses no UDP socket, whatever is bound. All play goes through the relay, so other players never learn this machine's address.
    pub fn relay_only(self) -> Self {
        Self { is_relay_only: true, ..self }
    }
}
