//! Checks that a [`Transport`] does what [`Host`](crate::Host) and [`Client`](crate::Client) count on.
//!
//! Implement [`Network`] for it, and call [`check`] in a test. The line should lose nothing, and take under 100 ms each way.
//!
//! ```no_run
//! use aboard_net::SimulatedLink;
//! use aboard_net::conformance::{self, End, Network, Outcome};
//! use std::time::Duration;
//!
//! struct InMemory(SimulatedLink);
//!
//! impl Network for InMemory {
//!     fn host(&mut self) -> Outcome<End> {
//!         self.0 = SimulatedLink::new(1);
//!         Ok(Box::new(self.0.host()))
//!     }
//!
//!     fn join(&mut self) -> Outcome<End> {
//!         Ok(Box::new(self.0.connect()))
//!     }
//!
//!     fn wait(&mut self, time: Duration) {
//!         self.0.advance(time);
//!     }
//! }
//!
//! conformance::check(&mut InMemory(SimulatedLink::new(1)))?;
//! # Ok::<(), conformance::Failures>(())
//! ```

mod closing;
mod messages;
mod pressure;
mod rig;
mod session;

use std::fmt;
use std::time::Duration;

use crate::Transport;

/// One end of the transport that is checked.
pub type End = Box<dyn Transport + Send + Sync>;

/// A value, or any error.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Makes the ends of a transport, all in this process.
pub trait Network {
    /// A new host. All earlier ends have been dropped.
    fn host(&mut self) -> Outcome<End>;

    /// A new client of the last host, which need not be connected yet.
    fn join(&mut self) -> Outcome<End>;

    /// Lets time pass, and runs whatever must be run in each frame.
    fn wait(&mut self, time: Duration) {
        std::thread::sleep(time);
    }

    /// Takes away the client that joined last. If you can, cut its line first, so that it says no goodbye.
    fn vanish(&mut self, client: End) {
        drop(client);
    }
}

/// One thing that a transport must do.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    name: &'static str,
    run: fn(&mut dyn Network) -> Outcome,
}

/// All that [`check`] runs.
pub const CASES: &[Case] = &[
    Case { name: "order", run: messages::order },
    Case { name: "limits", run: messages::limits },
    Case { name: "several peers", run: messages::several_peers },
    Case { name: "back-pressure", run: pressure::back_pressure },
    Case { name: "poses beside a download", run: pressure::poses_beside_a_download },
    Case { name: "closing with a reason", run: closing::with_a_reason },
    Case { name: "a large join, and a peer that vanishes", run: session::join_and_vanish },
];

impl Case {
    /// What it checks, in a few words.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Runs it alone. It gives up on whatever has not happened after a minute of [`Network::wait`].
    ///
    /// # Errors
    /// What the transport did wrong.
    pub fn run(&self, network: &mut dyn Network) -> Outcome {
        (self.run)(network)
    }
}

/// The cases that a transport has failed, each with its name and what went wrong. Printed, it has a line for each.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", Vec::from_iter(.0.iter().map(|(case, cause)| format!("{case}: {cause}"))).join("\n"))]
pub struct Failures(pub Vec<(&'static str, String)>);

/// So that `unwrap` and `?` in a test print it as it reads.
impl fmt::Debug for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Runs every case. Over loopback that takes about ten seconds, and a minute more for each that waits in vain. To see how far it
/// is, run each of [`CASES`] yourself. It times no call, so it does not notice one that blocks.
///
/// # Errors
/// If any fails.
pub fn check(network: &mut dyn Network) -> Result<(), Failures> {
    let failed = CASES.iter().filter_map(|case| Some((case.name, case.run(network).err()?.to_string())));
    let failures = Vec::from_iter(failed);
    if failures.is_empty() { Ok(()) } else { Err(Failures(failures)) }
}
