//! Playing over a network: `aboard run --net`, `aboard serve`, `aboard invite` and `aboard bots`.

mod agones;
mod bots;
mod cast;
mod identity;
mod metronome;
#[cfg_attr(feature = "iroh", path = "relays.rs")]
#[cfg_attr(not(feature = "iroh"), path = "no_relays.rs")]
mod relays;
mod serve;
mod simulated;

use std::fmt;
use std::io::{self, Write};

use aboard::{CharacterId, World};
use aboard_net::Authority;

pub use self::bots::{BotsArgs, bots};
pub use self::identity::{InviteArgs, invite};
pub use self::serve::{ServeArgs, serve};
pub use self::simulated::NetArgs;

/// Each has a world of its own here, or costs the host a share of its tick for every other.
const MAX_CLIENTS: u16 = 256;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mode {
    /// Each client moves its own character, and is believed
    Owner,
    /// Clients send input and predict; the host decides
    Server,
}

impl From<Mode> for Authority {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Owner => Self::Owner,
            Mode::Server => Self::Server,
        }
    }
}

type AnyTransport = Box<dyn aboard_net::Transport + Send + Sync>;

/// A server outlives whoever reads its log.
fn log(line: fmt::Arguments) {
    writeln!(io::stderr(), "{line}").ok();
}

fn bad_call(cause: impl fmt::Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{cause}\n")).into()
}

fn playable(world: &World) -> Vec<CharacterId> {
    world.characters().map(|it| it.id()).filter(|&id| world.journey(id).is_none()).collect()
}

/// A parser of flags that are numbers from `least` to `most`.
fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("must be a number from {least} to {most}"))
    }
}
