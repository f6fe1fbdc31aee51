//! The calls into Steam.

use std::time::Instant;

use aboard_net::Delivery;
use steamworks::Client;
use steamworks::networking_sockets::{ListenSocket, NetConnection};
use steamworks::networking_types::{
    AppNetConnectionEnd, ConnectionRequest, ListenSocketEvent, NetConnectionEnd, NetworkingConnectionState, SendFlags,
};

use crate::sockets::{Ending, Knock, NotTaken, Queues, Sockets, State};

/// Of the codes from 1,000 to 1,999, which are a game's own for a normal end.
const REFUSED: i32 = 1001;

pub(crate) struct Valve {
    client: Client,
    listener: Option<ListenSocket>,
}

impl Valve {
    pub fn new(client: &Client, listener: Option<ListenSocket>) -> Self {
        Self { client: client.clone(), listener }
    }
}

fn ending(reason: Option<NetConnectionEnd>) -> Ending {
    match reason {
        Some(NetConnectionEnd::App(end)) if end.code() == REFUSED => Ending::Refused,
        Some(NetConnectionEnd::App(_)) | None => Ending::Closed,
        Some(NetConnectionEnd::RemoteTimeout | NetConnectionEnd::MiscTimeout) => Ending::TimedOut,
        Some(NetConnectionEnd::LocalOfflineMode) => Ending::Offline,
        Some(other) => Ending::Other(format!("{other:?}")),
    }
}

// No close is given words: `steamworks` 0.13 frees them before Steam reads them.
impl Sockets for Valve {
    type Request = ConnectionRequest;
    type Connection = NetConnection;

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn knock(&mut self) -> Option<Knock<Self>> {
        // Dropping an event closes its connection, which is right for a peer that has no account.
        std::iter::from_fn(|| self.listener.as_ref()?.try_receive_event()).find_map(|event| match event {
            ListenSocketEvent::Connecting(request) => {
                request.remote().steam_id().map(|account| Knock::Request(request, account.raw()))
            }
            ListenSocketEvent::Connected(event) => {
                event.remote().steam_id().map(|account| Knock::Connected(event.take_connection(), account.raw()))
            }
            // It does not say which connection, so each one's state is asked for.
            ListenSocketEvent::Disconnected(_) => None,
        })
    }

    fn accept(&mut self, request: ConnectionRequest) {
        // It fails only if the peer has given up.
        request.accept().ok();
    }

    fn refuse(&mut self, request: ConnectionRequest) {
        request.reject(NetConnectionEnd::App(AppNetConnectionEnd::normal(REFUSED)), None);
    }

    fn state(&self, connection: &NetConnection) -> State {
        let Ok(info) = connection.info() else { return State::Ended(Ending::Closed) };
        match info.state() {
            Ok(NetworkingConnectionState::Connecting | NetworkingConnectionState::FindingRoute) => State::Connecting,
            Ok(NetworkingConnectionState::Connected) => State::Connected,
            _ => State::Ended(ending(info.end_reason())),
        }
    }

    fn queues(&self, connection: &NetConnection) -> Queues {
        let bytes = |count: i32| count.try_into().unwrap_or(0);
        let status = self.client.networking_sockets().get_realtime_connection_status(connection, 0);
        status.map_or(Queues::default(), |(status, _)| Queues {
            unsent: bytes(status.pending_reliable()) + bytes(status.pending_unreliable()),
            unsent_reliable: bytes(status.pending_reliable()),
            unacknowledged: bytes(status.sent_unacked_reliable()),
            rate: bytes(status.send_rate_bytes_per_sec()),
        })
    }

    fn send(&mut self, connection: &NetConnection, delivery: Delivery, message: &[u8]) -> Result<(), NotTaken> {
        // A tick's messages are gathered already, so Nagle's 5 ms would only delay them.
        let flags = match delivery {
            Delivery::Unreliable => SendFlags::UNRELIABLE_NO_DELAY,
            _ => SendFlags::RELIABLE_NO_NAGLE,
        };
        connection.send_message(message, flags).map(drop).map_err(|_| NotTaken)
    }

    fn receive(&mut self, connection: &mut NetConnection) -> Option<Vec<u8>> {
        Some(connection.receive_messages(1).ok()?.pop()?.data().to_vec())
    }

    fn close(&mut self, connection: NetConnection) {
        connection.close(NetConnectionEnd::App(AppNetConnectionEnd::generic_normal()), None, true);
    }
}
