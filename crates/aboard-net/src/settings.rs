//! How a host and a client behave.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use aboard::{Parameter, ParameterWrite, World};
use serde::{Deserialize, Serialize};

use crate::allowance::Rate;
use crate::command::RootMotionLimit;
use crate::{EditRequest, PlayerKey};

const TIMEOUT: Duration = Duration::from_secs(10);

/// Whose word is taken for a player's character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Authority {
    /// Each client simulates its character and the crate that it holds, and the host believes it: only for friends. The host
    /// still simulates every body, and decides who gets a crate, a seat or a block.
    Owner,
    /// Clients send input and predict, and replay when the host disagrees.
    #[default]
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
    pub(crate) edit_rate: Rate,
    pub(crate) edit_rule: Option<EditRule>,
    pub(crate) write_rate: Rate,
    pub(crate) root_motion: RootMotionLimit,
    pub(crate) max_rewind: Duration,
    pub(crate) timeout: Duration,
    pub(crate) latest_only: LatestOnly,
}

impl Default for HostSettings {
    fn default() -> Self {
        Self {
            authority: Authority::default(),
            level: None,
            max_players: 64,
            edit_reach: 32.0,
            edit_rate: Rate { per_second: 20.0, burst: 10.0 },
            edit_rule: None,
            write_rate: Rate { per_second: 1200.0, burst: 1200.0 },
            root_motion: RootMotionLimit::default(),
            max_rewind: Duration::from_millis(500),
            timeout: TIMEOUT,
            latest_only: LatestOnly::default(),
        }
    }
}

type Judge = dyn Fn(&World, &EditRequest) -> bool + Send + Sync;

/// The game's say in a client's edit.
#[derive(Clone)]
pub(crate) struct EditRule(pub Arc<Judge>);

impl fmt::Debug for EditRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EditRule").finish_non_exhaustive()
    }
}

impl HostSettings {
    /// [`Authority::Server`] by default. Clients learn it when they join.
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

    /// How many blocks a client may change in a second, and at once; 20 and 10 by default. A box counts as all its cells.
    pub fn edit_rate(self, per_second: u32, burst: u32) -> Self {
        Self { edit_rate: Rate { per_second: per_second.into(), burst: burst.into() }, ..self }
    }

    /// Asks `allows` about each edit that is within a client's reach and rate, before it is made. By default all are allowed.
    pub fn allow_edit(self, allows: impl Fn(&World, &EditRequest) -> bool + Send + Sync + 'static) -> Self {
        Self { edit_rule: Some(EditRule(Arc::new(allows))), ..self }
    }

    /// How many writes a client may make to its character's parameters in a second, and at once; 1,200 by default. For one
    /// past that, the client is told the host's value.
    pub fn write_rate(self, per_second: u32) -> Self {
        Self { write_rate: Rate { per_second: per_second.into(), burst: per_second.into() }, ..self }
    }

    /// With server authority, believes a client's root motion up to these metres a second, in any direction: a changed
    /// client can fly that fast. By default only its level part counts, and with the walk it is no faster than a sprint.
    pub fn root_motion_speed(self, metres_per_second: f64) -> Self {
        Self { root_motion: RootMotionLimit::Speed(metres_per_second), ..self }
    }

    /// How far [`Host::world_seen_by`](crate::Host::world_seen_by) goes back at most; 500 ms by default, and never over 2 s.
    pub fn max_rewind(self, max_rewind: Duration) -> Self {
        Self { max_rewind: max_rewind.min(Duration::from_secs(2)), ..self }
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
    pub(crate) key: Option<PlayerKey>,
    pub(crate) level: Option<u64>,
    pub(crate) follows_clock: bool,
    pub(crate) timeout: Duration,
    pub(crate) latest_only: LatestOnly,
}

impl Default for ClientSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            key: None,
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

    /// Lets the host know this player again, so that it can come back to its character. By default it has none.
    pub fn key(self, key: PlayerKey) -> Self {
        Self { key: Some(key), ..self }
    }

    /// The level that this client has the art for: see [`HostSettings::level`]. By default it joins any, since the
    /// whole world comes from the host.
    pub fn level(self, level: u64) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Whether the client skips ahead or waits when its tick strays from where it should be, a little ahead of the host's;
    /// true by default. Turn it off only where one loop steps both.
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
    pub fn of(world: &World, timeout: Duration) -> Self {
        Self { second: world.tick_rate().ceil() as u64, timeout: (timeout.as_secs_f64() * world.tick_rate()) as u64 }
    }
}
