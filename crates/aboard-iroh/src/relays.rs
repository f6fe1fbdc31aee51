//! The servers at which peers meet.

use std::fmt;
use std::str::FromStr;

use iroh::{RelayConfig, RelayMap, RelayUrl};
use iroh_relay::RelayQuicConfig;

const PUBLIC: &str = "public";
/// A client calls all of an invite's relays at once.
const MAX_RELAYS: usize = 8;

/// The relays that a game uses. As text: `public`, or URLs with commas between.
///
/// A relay also tells each peer its public address, which hole punching needs. It does so on UDP port 7842; for another port, end its
/// URL with `#PORT`. One with an `http` URL does not, so peers behind routers stay relayed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relays(Choice);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Choice {
    Public,
    Own(Vec<Relay>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Relay {
    url: RelayUrl,
    discovery_port: Option<u16>,
}

/// Why some text does not name [`Relays`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RelaysError {
    /// It is not an `https` or `http` URL of a server.
    #[error("{0:?} is not a relay's URL, such as https://relay.example.org")]
    Url(String),
    /// There are more than eight.
    #[error("there are more than {MAX_RELAYS} relays")]
    TooMany,
}

impl Relays {
    /// Those that iroh's makers run for anyone, with limits on traffic and no promise of service.
    pub fn public() -> Self {
        Self(Choice::Public)
    }

    pub(crate) fn none() -> Self {
        Self(Choice::Own(Vec::new()))
    }

    pub(crate) fn map(&self) -> RelayMap {
        let config = |relay: &Relay| {
            let discovery = relay.discovery_port.map_or_else(RelayQuicConfig::default, RelayQuicConfig::new);
            RelayConfig::new(relay.url.clone(), (relay.url.scheme() == "https").then_some(discovery))
        };
        match &self.0 {
            Choice::Public => iroh::defaults::prod::default_relay_map(),
            Choice::Own(relays) => relays.iter().map(config).collect(),
        }
    }
}

impl FromStr for Relay {
    type Err = RelaysError;

    fn from_str(text: &str) -> Result<Self, RelaysError> {
        let refusal = || RelaysError::Url(text.chars().take(200).collect());
        let (url, port) = text.split_once('#').map_or((text, None), |(url, port)| (url, Some(port)));
        let url: RelayUrl = url.parse().map_err(|_| refusal())?;
        let discovery_port = port.map(str::parse).transpose().map_err(|_| refusal())?;
        // A password in it would be in every invite.
        let is_plain = url.username().is_empty() && url.password().is_none() && url.query().is_none();
        let is_a_server = ["https", "http"].contains(&url.scheme()) && url.path() == "/";
        if is_plain && is_a_server { Ok(Self { url, discovery_port }) } else { Err(refusal()) }
    }
}

impl FromStr for Relays {
    type Err = RelaysError;

    fn from_str(text: &str) -> Result<Self, RelaysError> {
        match text.trim() {
            text if text.eq_ignore_ascii_case(PUBLIC) => Ok(Self::public()),
            text if text.split(',').count() > MAX_RELAYS => Err(RelaysError::TooMany),
            text => Ok(Self(Choice::Own(text.split(',').map(|url| url.trim().parse()).collect::<Result<_, _>>()?))),
        }
    }
}

impl fmt::Display for Relays {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |relay: &Relay| {
            let port = relay.discovery_port.map(|port| format!("#{port}")).unwrap_or_default();
            format!("{}{port}", relay.url.as_str().trim_end_matches('/'))
        };
        match &self.0 {
            Choice::Public => f.write_str(PUBLIC),
            Choice::Own(relays) => f.write_str(&Vec::from_iter(relays.iter().map(text)).join(",")),
        }
    }
}
