//! What makes a host the one that an invite names.

use std::fmt;
use std::io;
use std::str::FromStr;

use hex::FromHex;
use ring::hmac;

use super::invite::Secret;
use super::{Invite, InviteError, QuicError, tls};

const PREFIX: &str = "aboard-host-1";

/// A host's certificate, private key and secret. Store it, and the host's invites still work after a restart.
///
/// It is written as one line of text. Whoever has that can pose as the host, so keep it as you would a password.
///
/// ```
/// use aboard_net::{Identity, Quic};
///
/// let stored = Identity::new()?.to_text();
/// let (host, invite) = Quic::host_as("127.0.0.1:0".parse()?, &stored.parse()?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Identity {
    pub(super) certificate: Vec<u8>,
    pub(super) key: Vec<u8>,
    pub(super) secret: Secret,
}

/// Some text is not an [`Identity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a host's identity, or it is cut short or damaged")]
#[non_exhaustive]
pub struct IdentityError;

impl Identity {
    /// A fresh one.
    ///
    /// # Errors
    /// If the system gives no random numbers.
    pub fn new() -> Result<Self, QuicError> {
        let made = rcgen::generate_simple_self_signed([tls::SERVER_NAME.to_owned()]).map_err(io::Error::other)?;
        let (certificate, key) = (made.cert.der().to_vec(), made.signing_key.serialize_der());
        Ok(Self { certificate, key, secret: tls::random_secret()? })
    }

    /// The identity of one of many sessions. It has this one's certificate, and a secret of its own: the first 16 bytes of
    /// the HMAC-SHA256 of `name`, keyed by this one's. So an invite to one session opens no other.
    pub fn for_session(&self, name: &str) -> Self {
        let (mut session, derived) = (self.clone(), derive(&self.secret, name));
        session.secret.iter_mut().zip(derived).for_each(|(byte, derived)| *byte = derived);
        session
    }

    /// The invite to a [`Quic`](crate::Quic) host with this identity at `address` (`HOST:PORT`), made without that host.
    ///
    /// # Errors
    /// If `address` is not a name or IP address followed by a port.
    pub fn invite(&self, address: &str) -> Result<Invite, InviteError> {
        let fingerprint = tls::sha256(&self.certificate);
        Invite { address: String::new(), fingerprint, secret: self.secret }.with_address(address)
    }

    /// The line to store, which [`parse`](str::parse) reads.
    pub fn to_text(&self) -> String {
        let [certificate, key, secret] = [&self.certificate[..], &self.key, &self.secret].map(hex::encode);
        format!("{PREFIX}/{certificate}/{key}/{secret}")
    }
}

/// The private key of an iroh endpoint, and the secret that it asks for.
pub fn keys_for_iroh(identity: &Identity) -> ([u8; 32], Secret) {
    // Sessions with one identity are endpoints of their own.
    (derive(&[&identity.key[..], &identity.secret].concat(), "aboard-iroh"), identity.secret)
}

fn derive(key: &[u8], label: &str) -> [u8; 32] {
    let mut derived = [0; 32];
    derived.copy_from_slice(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), label.as_bytes()).as_ref());
    derived
}

impl FromStr for Identity {
    type Err = IdentityError;

    fn from_str(text: &str) -> Result<Self, IdentityError> {
        let parts: Vec<_> = text.trim_start_matches('\u{feff}').trim().splitn(5, '/').collect();
        let [PREFIX, certificate, key, secret] = parts[..] else { return Err(IdentityError) };
        let [certificate, key] = [certificate, key].map(|part| hex::decode(part).map_err(|_| IdentityError));
        let secret = Secret::from_hex(secret).map_err(|_| IdentityError)?;
        let identity = Self { certificate: certificate?, key: key?, secret };
        tls::server_config(&identity).map(|_| identity).map_err(|_| IdentityError)
    }
}

/// Keeps the key out of logs.
impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Identity").finish_non_exhaustive()
    }
}
