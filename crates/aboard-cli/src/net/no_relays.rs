//! In place of `relays.rs`, for a command that is built without the feature `iroh`.

use aboard_net::Identity;
use anyhow::Result;

use super::{AnyTransport, bad_call};

const MISSING: &str = "relays need the command built with `--features iroh`";

#[derive(clap::Args)]
pub struct RelayArgs {}

impl RelayArgs {
    pub fn host(&self, _relays: &str, _: Identity) -> Result<(AnyTransport, String)> {
        Err(bad_call(MISSING))
    }

    pub fn refuse_without_relays(&self) -> Result<()> {
        Ok(())
    }

    pub fn join(&self, _invite: &str) -> Result<AnyTransport> {
        Err(bad_call(MISSING))
    }
}
