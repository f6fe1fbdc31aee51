//! The line of text that lets a friend in.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

pub(super) type Fingerprint = [u8; 32];
/// What a host asks of whoever would join.
pub type Secret = [u8; 16];

const SCHEME: &str = "aboard://";

/// Where a host is, the SHA-256 fingerprint of its certificate, and the secret that it asks for, written as
/// `aboard://HOST:PORT/FINGERPRINT/SECRET`. Whoever has it can join for as long as the host keeps its [`Identity`](crate::Identity).
#[derive(Clone, PartialEq, Eq)]
pub struct Invite {
    pub(super) address: String,
    pub(super) fingerprint: Fingerprint,
    pub(super) secret: Secret,
}

/// Why some text is not an [`Invite`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InviteError {
    /// It does not have the parts of an invite.
    #[error("an invite looks like aboard://HOST:PORT/FINGERPRINT/SECRET; copy all of it from the host")]
    Shape,
    /// The address is not a host and a port.
    #[error("{0:?} is not an address with a port, such as 192.0.2.7:4433 or example.org:4433")]
    Address(String),
    /// The fingerprint is cut short or mistyped.
    #[error("the invite's fingerprint is not 64 hexadecimal digits; copy all of it from the host")]
    Fingerprint,
    /// The secret is cut short or mistyped.
    #[error("the invite's secret is not 32 hexadecimal digits; copy all of it from the host")]
    Secret,
}

impl Invite {
    /// The host's name or IP address, and its port.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// The same invite for a host that friends reach at `address` (`HOST:PORT`), as through a router.
    ///
    /// # Errors
    /// If `address` is not a name or IP address followed by a port.
    pub fn with_address(self, address: &str) -> Result<Self, InviteError> {
        let is_name = |host: &str| !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c));
        let port = match address.parse::<SocketAddr>() {
            Ok(socket) => Some(socket.port()),
            Err(_) => address.split_once(':').filter(|(host, _)| is_name(host)).and_then(|(_, port)| port.parse().ok()),
        };
        match port {
            Some(1..) => Ok(Self { address: address.to_owned(), ..self }),
            _ => Err(InviteError::Address(address.to_owned())),
        }
    }
}

/// Without the quotes, the full stop or the capital that it may have got in a chat.
pub fn after_scheme<'a>(text: &'a str, scheme: &str) -> Option<&'a str> {
    let (start, rest) = text.trim_matches(|c: char| !c.is_alphanumeric()).split_at_checked(scheme.len())?;
    start.eq_ignore_ascii_case(scheme).then_some(rest)
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let parts: Vec<_> = after_scheme(text, SCHEME).ok_or(InviteError::Shape)?.splitn(4, '/').collect();
        let [address, fingerprint, secret] = parts[..] else { return Err(InviteError::Shape) };
        let fingerprint = hex::FromHex::from_hex(fingerprint).map_err(|_| InviteError::Fingerprint)?;
        let secret = hex::FromHex::from_hex(secret).map_err(|_| InviteError::Secret)?;
        Self { address: String::new(), fingerprint, secret }.with_address(address)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}{}/{}/{}", self.address, hex::encode(self.fingerprint), hex::encode(self.secret))
    }
}

/// Leaves out the secret, so that it stays out of logs.
impl fmt::Debug for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invite").field("address", &self.address).finish_non_exhaustive()
    }
}
