//! The transport that the command line asks for.

use std::error::Error;

use aboard_net::{Quic, Transport};

use crate::options::Options;

type Outcome<T> = Result<T, Box<dyn Error>>;
type Wire = Box<dyn Transport + Send + Sync>;

/// With the invite. None unless it is to host.
pub fn host(options: &Options) -> Outcome<Option<(Wire, String)>> {
    if let Some(relays) = &options.relay {
        return relayed::host(relays, options).map(Some);
    }
    let Some((quic, invite)) = options.host.map(Quic::host).transpose()? else { return Ok(None) };
    Ok(Some((Box::new(quic), invite.to_string())))
}

pub fn join(invite: &str, options: &Options) -> Outcome<Wire> {
    match invite.to_lowercase().contains("aboard-iroh:") {
        true => relayed::join(invite, options),
        false => Ok(Box::new(Quic::join(&invite.parse()?)?)),
    }
}

#[cfg(feature = "iroh")]
mod relayed {
    use aboard_iroh::Iroh;

    use super::{Options, Outcome, Wire};

    pub fn host(relays: &str, options: &Options) -> Outcome<(Wire, String)> {
        let (iroh, invite) = Iroh::host_with(&relays.parse()?, &trust(options)?)?;
        Ok((Box::new(iroh), invite.to_string()))
    }

    pub fn join(invite: &str, options: &Options) -> Outcome<Wire> {
        Ok(Box::new(Iroh::join_with(&invite.parse()?, &trust(options)?)?))
    }

    fn trust(options: &Options) -> Outcome<aboard_iroh::Options> {
        let Some(path) = &options.relay_certificate else { return Ok(Default::default()) };
        let pem = std::fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        Ok(aboard_iroh::Options::default().trust(&pem)?)
    }
}

#[cfg(not(feature = "iroh"))]
mod relayed {
    use super::{Options, Outcome, Wire};

    const MISSING: &str = "relays need the sandbox built with `--features iroh`";

    pub fn host(_: &str, _: &Options) -> Outcome<(Wire, String)> {
        Err(MISSING.into())
    }

    pub fn join(_: &str, _: &Options) -> Outcome<Wire> {
        Err(MISSING.into())
    }
}
