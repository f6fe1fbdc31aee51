//! How each peer is reached at present.

use std::collections::BTreeMap;
use std::fmt;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aboard_net::PeerId;
use iroh::endpoint::WeakConnectionHandle;

use crate::connection::Line;

/// The way that a peer's packets take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// Over UDP, to this address.
    Direct(SocketAddr),
    /// Through a relay.
    Relayed,
}

/// The routes of one [`Iroh`](crate::Iroh)'s peers.
#[derive(Clone, Debug, Default)]
pub struct Routes(Arc<Mutex<BTreeMap<PeerId, WeakConnectionHandle>>>);

impl Routes {
    /// Of every peer that is connected. A client has one: its host.
    pub fn all(&self) -> Vec<(PeerId, Route)> {
        self.connections().iter().filter_map(|(&peer, handle)| Some((peer, open(handle)?.route()?))).collect()
    }

    pub(crate) fn add(&self, peer: PeerId, line: &Line) {
        let mut connections = self.connections();
        connections.retain(|_, handle| open(handle).is_some());
        connections.insert(peer, line.0.weak_handle());
    }

    fn connections(&self) -> MutexGuard<'_, BTreeMap<PeerId, WeakConnectionHandle>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn open(handle: &WeakConnectionHandle) -> Option<Line> {
    handle.upgrade().filter(|connection| connection.close_reason().is_none()).map(Line)
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Direct(address) => write!(f, "direct to {address}"),
            Self::Relayed => f.write_str("relayed"),
        }
    }
}
