//! Co-op for [`aboard`]: friends on the same moving ship.
//!
//! Every pose travels in the coordinates of its frame, is interpolated there, and is then placed on the frame as it is
//! drawn, so a remote rider never trails its deck. [`Host::step`] and [`Client::step`] take the place of
//! [`World::step`](aboard::World::step); the game reads and changes its world as it does alone.
//!
//! ```
//! use aboard::{Character, Frame, Input, Solid, World};
//! use aboard_net::{Client, ClientSettings, Host, HostEvent, HostSettings, SimulatedLink};
//!
//! let mut world = World::default();
//! let deck = world.add_frame(Frame::new().spinning([0.0, 30.0, 0.0]))?;
//! world.add_solid(Solid::cylinder(10.0, 1.0).on(deck).at([0.0, -0.5, 0.0]))?;
//!
//! let link = SimulatedLink::new(1); // Or `Quic`, or a `Transport` of your own.
//! let mut host = Host::new(link.host(), HostSettings::default());
//! let mut client = Client::new(link.connect(), ClientSettings::default().name("guest"));
//! let mut seen = World::default();
//!
//! for _ in 0..60 {
//!     host.step(&mut world);
//!     for event in host.take_events() {
//!         if let HostEvent::Joining { player, .. } = event {
//!             let character = world.add_character(Character::new().on(deck))?;
//!             host.admit(&mut world, player, character)?;
//!         }
//!     }
//!     if let Some(me) = client.character() {
//!         seen.set_input(me, Input::walk([1.0, 0.0, 0.0]))?;
//!     }
//!     client.step(&mut seen)?;
//! }
//! let guest = world.character(client.character().unwrap())?;
//! assert!(guest.local_pose().position.length() > 3.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here but the QUIC transport has a socket or a clock: time is counted in ticks.

mod allowance;
mod check;
mod client;
mod command;
mod conditions;
pub mod conformance;
mod error;
mod fault;
mod host;
mod key;
mod link;
mod move_status;
mod protocol;
#[cfg(feature = "quic")]
mod quic;
mod sample;
mod settings;
mod smoothing;
mod sparse;
mod stream;
mod transport;
mod view;

pub use client::{Client, ClientEvent};
pub use conditions::Conditions;
pub use error::{Disconnect, NetError};
pub use fault::Fault;
pub use host::{Ban, EditRequest, Host, HostEvent, PlayerId};
pub use key::PlayerKey;
pub use link::{LinkEnd, SimulatedLink};
pub use protocol::{MAX_MESSAGE_BYTES, MAX_NAME_BYTES, MAX_UNRELIABLE_MESSAGE_BYTES};
#[cfg(feature = "quic")]
pub use quic::{Identity, IdentityError, Invite, InviteError, LossyRelay, Quic, QuicError, quic_parts};
pub use settings::{Authority, ClientSettings, HostSettings};
pub use stream::Traffic;
pub use transport::{Delivery, MAX_RELIABLE_BYTES, MAX_UNRELIABLE_BYTES, PeerId, Transport, TransportEvent};

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(9);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// The manual's code runs as tests.
#[cfg(all(doctest, feature = "quic"))]
#[doc = include_str!("../../../docs/multiplayer.md")]
struct Manual;

#[cfg(all(doctest, feature = "quic"))]
#[doc = include_str!("../../../docs/co-op.md")]
struct CoOpManual;
