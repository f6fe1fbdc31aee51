//! Hosting and joining from behind routers.

use std::path::PathBuf;
use std::time::Duration;

use aboard_iroh::{Iroh, Options, Routes};
use aboard_net::Identity;
use anyhow::{Context, Result};

use super::{AnyTransport, bad_call, log};

#[derive(clap::Args)]
pub struct RelayArgs {
    /// Trust this certificate, in PEM form, for a relay of your own
    #[arg(long, value_name = "FILE")]
    relay_certificate: Option<PathBuf>,
    /// Send everything through the relay, so that other players never learn this machine's address
    #[arg(long)]
    relay_only: bool,
}

impl RelayArgs {
    /// Returns the invite too.
    pub fn host(&self, relays: &str, identity: Identity) -> Result<(AnyTransport, String)> {
        let relays = relays.parse().map_err(|error| bad_call(format!("--relay: {error}")))?;
        let (iroh, invite) = Iroh::host_with(&relays, &self.options()?.identity(identity))?;
        let routes = iroh.routes();
        std::thread::spawn(move || log_changes(&routes));
        Ok((Box::new(iroh), invite.to_string()))
    }

    pub fn join(&self, invite: &str) -> Result<AnyTransport> {
        Ok(Box::new(Iroh::join_with(&invite.parse().map_err(bad_call)?, &self.options()?)?))
    }

    /// A player who asks to be hidden must not be shown.
    pub fn refuse_without_relays(&self) -> Result<()> {
        match self.relay_only || self.relay_certificate.is_some() {
            true => Err(bad_call("--relay-only and --relay-certificate need --relay, or the invite of a host with it")),
            false => Ok(()),
        }
    }

    fn options(&self) -> Result<Options> {
        let options = if self.relay_only { Options::default().relay_only() } else { Options::default() };
        let Some(path) = &self.relay_certificate else { return Ok(options) };
        let pem = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        options.trust(&pem).with_context(|| format!("cannot use {}", path.display()))
    }
}

fn log_changes(routes: &Routes) {
    let mut known = Vec::new();
    loop {
        let now = routes.all();
        for (peer, route) in now.iter().filter(|it| !known.contains(*it)) {
            log(format_args!("player {} is {route}", peer.number()));
        }
        known = now;
        std::thread::sleep(Duration::from_millis(100));
    }
}
