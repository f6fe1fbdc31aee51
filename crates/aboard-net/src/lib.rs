//! Replication in moving frames.

mod fault;
mod link;
#[cfg(feature = "quic")]
mod quic;
#[allow(dead_code, unused_imports)]
mod stream;
mod transport;

pub use fault::Fault;
pub use link::{Conditions, LinkEnd, SimulatedLink};
#[cfg(feature = "quic")]
pub use quic::{Invite, InviteError, Quic, QuicError};
pub use stream::Traffic;
pub use transport::{Delivery, MAX_RELIABLE_BYTES, MAX_UNRELIABLE_BYTES, PeerId, Transport, TransportEvent};

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(9);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
