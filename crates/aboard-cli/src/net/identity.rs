//! A host's identity in a file, and `aboard invite`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use aboard_net::Identity;
use anyhow::{Context, Result};

use super::bad_call;

#[derive(clap::Args)]
pub struct InviteArgs {
    /// Where players reach the host
    #[arg(value_name = "HOST:PORT", required_unless_present = "new")]
    address: Option<String>,
    /// The host's identity
    #[arg(long, value_name = "FILE")]
    identity: PathBuf,
    /// For a host under --agones: the name of its game server
    #[arg(long, value_name = "NAME", conflicts_with = "new")]
    session: Option<String>,
    /// Only make the identity, whose file must not exist
    #[arg(long, conflicts_with = "address")]
    new: bool,
}

pub fn invite(args: &InviteArgs) -> Result<()> {
    let Some(address) = &args.address else { return create(&args.identity).map(drop) };
    let identity = read(&args.identity)?;
    let identity = args.session.as_ref().map(|name| identity.for_session(name)).unwrap_or(identity);
    Ok(writeln!(io::stdout(), "{}", identity.invite(address).map_err(bad_call)?)?)
}

pub fn read(path: &Path) -> Result<Identity> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    text.parse().with_context(|| format!("cannot use {}", path.display()))
}

pub fn create(path: &Path) -> Result<Identity> {
    let (identity, mut options) = (Identity::new()?, fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let written =
        options.write(true).create_new(true).open(path).and_then(|mut file| writeln!(file, "{}", identity.to_text()));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(identity)
}
