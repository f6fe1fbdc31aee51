//! A relay in this process, with a certificate of its own.

use std::error::Error;
use std::net::IpAddr;
use std::sync::Arc;

use iroh_relay::server::{CertConfig, QuicConfig, RelayConfig, Server, ServerConfig, TlsConfig};
use rustls_pki_types::PrivatePkcs8KeyDer;
use tokio::runtime::{Builder, Runtime};

pub struct Relay {
    pub url: String,
    /// In PEM form.
    pub certificate: String,
    _running: (Server, Runtime),
}

impl Relay {
    /// On free ports of `ip`.
    pub fn start(ip: IpAddr) -> Result<Self, Box<dyn Error>> {
        let made = rcgen::generate_simple_self_signed([ip.to_string()])?;
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        #[allow(deprecated, reason = "Rustls prefers a provider that is far slower to build")]
        let server_config =
            rustls::ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(vec![made.cert.der().clone()], key.into())?;
        let (mut relay, mut config) = (RelayConfig::new((ip, 0)), ServerConfig::default());
        relay.tls = Some(TlsConfig::new((ip, 0), CertConfig::Manual { server_config }));
        config.relay = Some(relay);
        config.quic = Some(QuicConfig::new((ip, 0)));

        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let server = runtime.block_on(Server::spawn(config))?;
        let (https, discovery) = server.https_addr().zip(server.quic_addr()).ok_or("the relay does not listen")?;
        let url = format!("https://{https}#{}", discovery.port());
        Ok(Self { url, certificate: made.cert.pem(), _running: (server, runtime) })
    }
}
