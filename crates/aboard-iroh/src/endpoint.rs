//! Setting up iroh's endpoint. It asks no directory, and tells nobody but the given relays that it is there.

use std::sync::Arc;
use std::time::Duration;

use aboard_net::quic_parts::{DATAGRAM_BUFFER, WINDOW_FROM_CLIENT, WINDOW_FROM_HOST};
use iroh::endpoint::{QuicTransportConfig, presets};
use iroh::{Endpoint, NetReportConfig, RelayMode, SecretKey, Watcher};
use iroh_relay::tls::CaTlsConfig;
use tokio::runtime::Runtime;

use crate::controller::DelayFactory;
use crate::{IrohError, Options, Relays};

pub(crate) const PROTOCOL: &[u8] = b"aboard/1";
/// A path that has gone silent is given up for another well before a player times out. With iroh's own 15 s it would not be.
const PATH_TIMEOUT: Duration = Duration::from_secs(3);
const RELAY_CHECK: Duration = Duration::from_millis(500);
const RELAY_SEARCH: Duration = Duration::from_secs(5);
const KEEP_ALIVE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Host { key: [u8; 32] },
    Client,
}

/// On a thread of its own, since the game may itself be within a runtime.
pub(crate) fn block_on<T: Send>(
    runtime: &Runtime,
    work: impl Future<Output = Result<T, IrohError>> + Send,
) -> Result<T, IrohError> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || runtime.block_on(work));
        thread.map_err(IrohError::start)?.join().unwrap_or_else(|_| Err(IrohError::Start("iroh has crashed".into())))
    })
}

fn limits(streams_accepted: u32, receive_window: u32, send_window: u32) -> QuicTransportConfig {
    QuicTransportConfig::builder()
        // The host and the client time out by their own settings.
        .max_idle_timeout(None)
        .congestion_controller_factory(Arc::new(DelayFactory))
        .default_path_keep_alive_interval(KEEP_ALIVE)
        .default_path_max_idle_timeout(PATH_TIMEOUT)
        .max_concurrent_bidi_streams(streams_accepted.into())
        .max_concurrent_uni_streams(0u32.into())
        .stream_receive_window(receive_window.into())
        .receive_window(receive_window.into())
        .send_window(send_window.into())
        .datagram_receive_buffer_size(Some(DATAGRAM_BUFFER))
        .datagram_send_buffer_size(DATAGRAM_BUFFER)
        .build()
}

pub(crate) async fn open(role: Role, relays: &Relays, options: &Options) -> Result<Endpoint, IrohError> {
    let mut probes = NetReportConfig::default();
    probes.captive_portal_check = false;
    let map = relays.map();
    let builder = Endpoint::builder(presets::Minimal)
        .relay_mode(if map.is_empty() { RelayMode::Disabled } else { RelayMode::Custom(map) })
        .ca_tls_config(CaTlsConfig::embedded().with_extra_roots(options.trusted.iter().cloned()))
        .net_report_config(probes);
    let builder = match role {
        Role::Host { key } => builder
            .secret_key(SecretKey::from_bytes(&key))
            .alpns(vec![PROTOCOL.to_vec()])
            .transport_config(limits(1, WINDOW_FROM_CLIENT, WINDOW_FROM_HOST)),
        Role::Client => builder.transport_config(limits(0, WINDOW_FROM_HOST, WINDOW_FROM_CLIENT)),
    };
    let builder = match (options.is_relay_only, options.address) {
        (true, _) if relays.map().is_empty() => {
            return Err(IrohError::Start("a direct invite cannot be joined by relay only".into()));
        }
        (true, _) => builder.clear_ip_transports(),
        (false, Some(address)) => builder.clear_ip_transports().bind_addr(address).map_err(IrohError::start)?,
        (false, None) => builder,
    };
    builder.bind().await.map_err(IrohError::start)
}

/// Waits for a relay, so that no invite is given out that cannot work.
pub(crate) async fn open_as_host(key: [u8; 32], relays: &Relays, options: &Options) -> Result<Endpoint, IrohError> {
    let endpoint = open(Role::Host { key }, relays, options).await?;
    tokio::time::timeout(options.timeout, endpoint.online()).await.ok();
    check_relay(&endpoint, relays)?;
    Ok(endpoint)
}

/// Iroh looks for another relay only about once a minute. Taking away one that has failed makes it look at once.
pub(crate) async fn keep_a_relay(endpoint: Endpoint) {
    let mut watcher = endpoint.home_relay_status();
    loop {
        tokio::time::sleep(RELAY_CHECK).await;
        let failed = watcher.get().into_iter().find(|status| !status.is_connected() && status.last_error().is_some());
        let Some(url) = failed.map(|status| status.url().clone()) else { continue };
        if let Some(config) = endpoint.remove_relay(&url).await {
            tokio::time::timeout(RELAY_SEARCH, endpoint.online()).await.ok();
            endpoint.insert_relay(url, config).await;
        }
    }
}

pub(crate) fn check_relay(endpoint: &Endpoint, relays: &Relays) -> Result<(), IrohError> {
    let statuses = endpoint.home_relay_status().get();
    if statuses.iter().any(|status| status.is_connected()) || relays.map().is_empty() {
        return Ok(());
    }
    let known = statuses.iter().find_map(|status| status.last_error()).map(|error| format!("{error:#}"));
    let cause = known.unwrap_or("it is down or blocked, or its certificate is not trusted".into());
    Err(IrohError::NoRelay { relays: relays.to_string(), cause })
}
