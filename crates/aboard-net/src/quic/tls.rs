//! Certificates pinned by fingerprint, and the limits of a connection.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, CertificateError, DigitallySignedStruct, SignatureScheme};
use quinn::{ClientConfig, ServerConfig, TransportConfig};
use ring::rand::{SecureRandom, SystemRandom};

use super::controller::DelayFactory;
use super::identity::Identity;
use super::invite::{Fingerprint, Secret};
use super::peer::{DATAGRAM_BUFFER, WINDOW_FROM_CLIENT, WINDOW_FROM_HOST};

/// The fingerprint identifies the host, so every certificate bears the same name.
pub(super) const SERVER_NAME: &str = "aboard";

/// Keeps a router's mapping open while a game is loading and sends nothing.
const KEEP_ALIVE: Duration = Duration::from_secs(2);

#[allow(deprecated, reason = "Rustls prefers a provider with post-quantum key exchange, which is far slower to build")]
fn provider() -> crypto::CryptoProvider {
    crypto::ring::default_provider()
}

pub(super) fn sha256(bytes: &[u8]) -> Fingerprint {
    let mut hash = Fingerprint::default();
    hash.copy_from_slice(ring::digest::digest(&ring::digest::SHA256, bytes).as_ref());
    hash
}

pub(super) fn random_secret() -> io::Result<Secret> {
    let mut secret = Secret::default();
    SystemRandom::new().fill(&mut secret).map_err(|_| io::Error::other("the system gave no random numbers"))?;
    Ok(secret)
}

fn limits(streams_accepted: u32, receive_window: u32, send_window: u32) -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        // The host and the client time out by their own settings.
        .max_idle_timeout(None)
        .congestion_controller_factory(Arc::new(DelayFactory))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .max_concurrent_bidi_streams(streams_accepted.into())
        .max_concurrent_uni_streams(0u32.into())
        .stream_receive_window(receive_window.into())
        .receive_window(receive_window.into())
        .send_window(send_window.into())
        .datagram_receive_buffer_size(Some(DATAGRAM_BUFFER))
        .datagram_send_buffer_size(DATAGRAM_BUFFER);
    Arc::new(config)
}

pub(super) fn server_config(identity: &Identity) -> io::Result<(ServerConfig, Fingerprint)> {
    let key = PrivatePkcs8KeyDer::from(identity.key.clone());
    let certificate = &CertificateDer::from(identity.certificate.clone());
    let mut config = ServerConfig::with_single_cert(vec![certificate.clone()], key.into()).map_err(io::Error::other)?;
    config
        .transport_config(limits(1, WINDOW_FROM_CLIENT, WINDOW_FROM_HOST))
        .max_incoming(1024)
        .incoming_buffer_size(16 << 10);
    Ok((config, sha256(certificate)))
}

/// Trusts one certificate and no authority.
#[derive(Debug)]
pub(super) struct Pinned {
    fingerprint: Fingerprint,
    algorithms: WebPkiSupportedAlgorithms,
    met_another: AtomicBool,
}

impl Pinned {
    pub fn new(fingerprint: Fingerprint) -> Arc<Self> {
        let algorithms = provider().signature_verification_algorithms;
        Arc::new(Self { fingerprint, algorithms, met_another: AtomicBool::new(false) })
    }

    pub fn met_another(&self) -> bool {
        self.met_another.load(Ordering::Relaxed)
    }

    pub fn client_config(self: &Arc<Self>) -> io::Result<ClientConfig> {
        let tls = rustls::ClientConfig::builder_with_provider(Arc::new(provider()))
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(io::Error::other)?
            .dangerous()
            .with_custom_certificate_verifier(self.clone())
            .with_no_client_auth();
        let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).map_err(io::Error::other)?));
        config.transport_config(limits(0, WINDOW_FROM_HOST, WINDOW_FROM_CLIENT));
        Ok(config)
    }
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if sha256(certificate) == self.fingerprint {
            return Ok(ServerCertVerified::assertion());
        }
        self.met_another.store(true, Ordering::Relaxed);
        Err(CertificateError::ApplicationVerificationFailure.into())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
