//! Playing over a network: `aboard run --net`, `aboard serve` and `aboard bots`.

mod bots;
mod cast;
mod metronome;
mod serve;
mod simulated;

use aboard::{CharacterId, World};
use aboard_net::Authority;

pub use self::bots::{BotsArgs, bots};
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
