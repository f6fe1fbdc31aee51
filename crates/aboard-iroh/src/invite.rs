//! The line of text that lets a friend in.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use aboard_net::quic_parts::{Secret, after_scheme};
use hex::FromHex;
use iroh::{EndpointAddr, EndpointId, RelayUrl};

use crate::Relays;

/// A host's relays, its public key and the secret that it asks for, written as `aboard-iroh://RELAYS/KEY/SECRET`. Whoever has it
/// can join for as long as the host keeps its [identity](crate::Options::identity), wherever the host is.
#[derive(Clone, PartialEq, Eq)]
pub struct Invite {
    pub(crate) host: EndpointId,
    pub(crate) secret: Secret,
    pub(crate) relays: Relays,
    pub(crate) address: Option<SocketAddr>,
}

/// Why some text is not an [`Invite`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InviteError {
    /// It does not have the parts of an invite.
    #[error("an invite looks like aboard-iroh://RELAYS/KEY/SECRET; copy all of it from the host")]
    Shape,
    /// Its relays are mistyped. The text is not repeated, since that of an invite that was pasted twice has the secret.
    #[error("the invite's relays are mistyped, or there is more than one invite; copy it once from the host")]
    Relays,
    /// The host's key is cut short or mistyped.
    #[error("the invite's key is cut short or mistyped; copy all of it from the host")]
    Key,
    /// The secret is cut short or mistyped.
    #[error("the invite's secret is not 32 hexadecimal digits; copy all of it from the host")]
    Secret,
}

impl Invite {
    /// What each begins with, which tells it from an invite of another transport.
    pub const SCHEME: &str = "aboard-iroh://";

    /// The relays that whoever joins will call.
    pub fn relays(&self) -> &Relays {
        &self.relays
    }

    /// The same invite for a friend who reaches the host at `address`, as on one LAN. That friend calls no relay.
    pub fn direct(self, address: SocketAddr) -> Self {
        Self { relays: Relays::none(), address: Some(address), ..self }
    }

    /// It names every relay, since the host moves to another when its own fails.
    pub(crate) fn endpoint(&self) -> EndpointAddr {
        let urls: Vec<RelayUrl> = self.relays.map().urls();
        let relayed = urls.into_iter().fold(EndpointAddr::new(self.host), EndpointAddr::with_relay_url);
        self.address.into_iter().fold(relayed, EndpointAddr::with_ip_addr)
    }

    pub(crate) fn place(&self) -> String {
        self.address.map_or_else(|| self.relays.to_string(), |address| address.to_string())
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let parts: Vec<_> = after_scheme(text, Self::SCHEME).ok_or(InviteError::Shape)?.rsplitn(3, '/').collect();
        let [secret, key, place] = parts[..] else { return Err(InviteError::Shape) };
        if secret.len() > 2 * size_of::<Secret>() && key.len() != 2 * EndpointId::LENGTH {
            return Err(InviteError::Shape);
        }
        let secret = Secret::from_hex(secret).map_err(|_| InviteError::Secret)?;
        let key = FromHex::from_hex(key).map_err(|_| InviteError::Key)?;
        let host = EndpointId::from_bytes(&key).map_err(|_| InviteError::Key)?;
        let address = place.parse().ok();
        let relays = if address.is_some() {
            Relays::none()
        } else {
            place.replace("%23", "#").parse().map_err(|_| InviteError::Relays)?
        };
        Ok(Self { host, secret, relays, address })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [key, secret] = [&self.host.as_bytes()[..], &self.secret].map(hex::encode);
        write!(f, "{}{}/{key}/{secret}", Self::SCHEME, self.place())
    }
}

/// Leaves out the secret, so that it stays out of logs.
impl fmt::Debug for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invite").field("place", &self.place()).finish_non_exhaustive()
    }
}
