//! How a host and a client behave.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use aboard::{Parameter, ParameterWrite};
use serde::{Deserialize, Serialize};

const TIMEOUT: Duration = Duration::from_secs(10);

/// Whose word is taken for a player's character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Authority {
    /// For friends: each client simulates its character, the crate that it holds and the ship that it flies, and the
    /// host relays. The host still decides who gets a crate, a seat or a block.
    #[default]
    Owner,
    /// For strangers: clients send input and predict, and replay when the host disagrees. Root motion is ignored.
    Server,
}

/// The float parameters of which only a tick's last write is sent.
#[derive(Clone, Debug, Default)]
pub(crate) struct LatestOnly(BTreeSet<Arc<str>>);

impl LatestOnly {
    /// The writes to send, with their places in `writes`.
    pub fn thin<'a>(&self, writes: &'a [ParameterWrite]) -> Vec<(usize, &'a ParameterWrite)> {
        let mut later = BTreeSet::new();
        let mut is_sent = |write: &'a ParameterWrite| {
            let thinned = matches!(write.value, Parameter::Float(_)) && self.0.contains(&write.name);
            !thinned || later.insert((write.character, &write.name))
        };
        let mut kept: Vec<_> = writes.iter().enumerate().rev().filter(|(_, write)| is_sent(write)).collect();
        kept.reverse();
        kept
    }
}

/// How a [`Host`](crate::Host) behaves.
#[derive(Clone, Debug)]
#[must_use]
pub struct HostSettings {
    pub(crate) authority: Authority,
    pub(crate) level: Option<u64>,
    pub(crate) max_players: usize,
    pub(crate) edit_reach: f64,
    pub(crate) timeout: Duration,
    pub(crate) latest_only: LatestOnly,
}

impl Default for HostSettings {
    fn default() -> Self {
        let (authority, latest_only) = Default::default();
        Self { authority, level: None, max_players: 64, edit_reach: 32.0, timeout: TIMEOUT, latest_only }
    }
}

impl HostSettings {
    /// [`Authority::Owner`] by default. Clients learn it when they join.
    pub fn authority(self, authority: Authority) -> Self {
        Self { authority, ..self }
    }

    /// A number that stands for the level, such as its fingerprint. A client that names another is refused.
    pub fn level(self, level: u64) -> Self {
        Self { level: Some(level), ..self }
    }

    /// How many clients may play at once; 64 by default.
    pub fn max_players(self, max_players: usize) -> Self {
        Self { max_players, ..self }
    }

    /// Metres from its character within which a client may change blocks; 32 by default. 0 refuses every edit.
    pub fn edit_reach(self, edit_reach: f64) -> Self {
        Self { edit_reach, ..self }
    }

    /// How long a client may be silent, leave messages unread or wait to be admitted; 10 s of ticks by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Of the writes to this float parameter in one tick, sends only the last. By default every write is sent.
    pub fn latest_only(mut self, parameter: &str) -> Self {
        self.latest_only.0.insert(parameter.into());
        self
    }
}

/// How a [`Client`](crate::Client) behaves.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClientSettings {
    pub(crate) name: String,
    pub(crate) level: Option<u64>,
    pub(crate) follows_clock: bool,
    pub(crate) timeout: Duration,
    pub(crate) latest_only: LatestOnly,
}

impl Default for ClientSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            level: None,
            follows_clock: true,
            timeout: TIMEOUT,
            latest_only: Default::default(),
        }
    }
}

impl ClientSettings {
    /// What the host's game is told to call this player. The host refuses one that is over
    /// [`MAX_NAME_BYTES`](crate::MAX_NAME_BYTES) or has a control character.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The level that this client has the art for: see [`HostSettings::level`]. By default it joins any, since the
    /// whole world comes from the host.
    pub fn level(self, level: u64) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Whether the client skips ahead or waits when its tick strays from the host's; true by default. Turn it off only
    /// where one loop steps both.
    pub fn follows_clock(self, follows_clock: bool) -> Self {
        Self { follows_clock, ..self }
    }

    /// How long the host may be silent; 10 s of ticks by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Of the writes to this float parameter in one tick, sends only the last. By default every write is sent.
    pub fn latest_only(mut self, parameter: &str) -> Self {
        self.latest_only.0.insert(parameter.into());
        self
    }
}

/// Lengths of time as a world counts them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticks {
    pub second: u64,
    pub timeout: u64,
}

impl Ticks {
    pub fn of(world: &aboard::World, timeout: Duration) -> Self {
        Self { second: world.tick_rate().ceil() as u64, timeout: (timeout.as_secs_f64() * world.tick_rate()) as u64 }
    }
}
