//! `AboardWorld`: hosting and joining.

use std::net::{Ipv4Addr, SocketAddr};

use aboard::ChangeReader;
use aboard_net::{Authority, Client, ClientSettings, Host, HostSettings, PlayerId, Quic, Transport};
use godot::prelude::*;

use super::AboardWorld;
use crate::error::{Outcome, Report};
use crate::nodes::AboardCharacter;
use crate::simulation::{Session, Shared, call};

type Wire = Box<dyn Transport + Send + Sync>;

#[cfg(not(feature = "iroh"))]
const NO_RELAYS: &str = "relays need the addon built with the feature iroh";

fn listen(port: i64, address: &str) -> Outcome<(Wire, String)> {
    let port = u16::try_from(port).map_err(|_| format!("{port} is not a port"))?;
    let ip = if address.is_empty() { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
    let (quic, mut invite) = Quic::host(SocketAddr::from((ip, port)))?;
    if !address.is_empty() {
        let port = invite.address().parse::<SocketAddr>()?.port();
        invite = invite.with_address(&format!("{address}:{port}"))?;
    }
    Ok((Box::new(quic), invite.to_string()))
}

#[cfg_attr(not(feature = "iroh"), allow(unused_variables))]
fn listen_at_relays(relays: &str) -> Outcome<(Wire, String)> {
    #[cfg(feature = "iroh")]
    return Ok(
        aboard_iroh::Iroh::host(&relays.parse()?).map(|(iroh, invite)| (Box::new(iroh) as Wire, invite.to_string()))?
    );
    #[cfg(not(feature = "iroh"))]
    Err(NO_RELAYS.into())
}

fn dial(invite: &str) -> Outcome<Wire> {
    if !invite.to_lowercase().contains("aboard-iroh:") {
        return Ok(Box::new(Quic::join(&invite.parse()?)?));
    }
    #[cfg(feature = "iroh")]
    return Ok(Box::new(aboard_iroh::Iroh::join(&invite.parse()?)?));
    #[cfg(not(feature = "iroh"))]
    Err(NO_RELAYS.into())
}

impl AboardWorld {
    fn start_hosting(this: &Gd<Self>, listen: impl FnOnce() -> Outcome<(Wire, String)>) -> GString {
        let mut invite = String::new();
        call(this, |simulation, _| {
            simulation.connect(|| {
                let this = this.bind();
                this.player_scene.as_ref().ok_or("it has no player_scene for its guests")?;
                let authority = if this.trust_clients { Authority::Owner } else { Authority::Server };
                let settings = HostSettings::default().authority(authority).max_players(this.max_players as usize);
                let (wire, text) = listen()?;
                invite = text;
                Ok(Session::Host(Box::new(Host::new(wire, settings))))
            })
        });
        GString::from(&invite)
    }

    pub fn add_player(this: &mut Gd<Self>, player: PlayerId) -> Outcome<Gd<AboardCharacter>> {
        let (scene, start) = (this.bind().player_scene.clone(), this.bind().player_start.clone());
        let parent = if start.is_empty() { Some(this.clone().upcast()) } else { this.get_node_or_null(&start) };
        let mut parent = parent.ok_or("its player_start is not there")?;
        let mut node = AboardCharacter::from_scene(scene.as_ref(), "player_scene")?;
        node.set_name(&format!("Guest{}", player.peer().number()));
        parent.add_child_ex(&node).force_readable_name(true).done();
        Ok(node)
    }
}

#[godot_api(secondary)]
impl AboardWorld {
    /// Lets friends join, and returns the invite to send them, or an empty string. `address` is the name or IP address by which they reach this machine's UDP `port`. Without one, only this machine can join.
    #[func(gd_self)]
    fn host(this: Gd<Self>, #[opt(default = 0)] port: i64, #[opt(default = "")] address: GString) -> GString {
        Self::start_hosting(&this, || listen(port, address.to_string().trim()))
    }

    /// The same with no open port, through relays: `public`, or URLs with commas between. It waits for one to answer.
    #[func(gd_self)]
    fn host_by_relay(this: Gd<Self>, relays: GString) -> GString {
        Self::start_hosting(&this, || listen_at_relays(&relays.to_string()))
    }

    /// Starts to join the host of an invite, who must have this same scene. `joined` or `disconnected` follows, unless this returns false.
    #[func(gd_self)]
    fn join(this: Gd<Self>, invite: GString, #[opt(default = "")] player_name: GString) -> bool {
        call(&this, |simulation, _| {
            let settings = ClientSettings::default().name(player_name.to_string());
            let client = || {
                Ok(Session::Client(
                    Box::new(Client::new(dial(&invite.to_string())?, settings)),
                    ChangeReader::default(),
                ))
            };
            simulation.connect(client).map(|()| true)
        })
    }

    /// Stops hosting, or leaves the host. The world goes on alone.
    #[func(gd_self)]
    fn leave(this: Gd<Self>) {
        Shared::of(&this)
            .and_then(|shared| shared.with(|simulation| simulation.leave()).and(shared.dispatch()))
            .or_report(&this);
    }

    /// Whether it is hosting.
    #[func(gd_self)]
    fn is_host(this: Gd<Self>) -> bool {
        call(&this, |simulation, _| Ok(simulation.session.is_host()))
    }

    /// Whether it has joined a host, or is joining. What a client adds stays its own, so spawn only where this is false.
    #[func(gd_self)]
    fn is_client(this: Gd<Self>) -> bool {
        call(&this, |simulation, _| Ok(simulation.session.is_client()))
    }

    /// Sends any value but an object, of up to 64 KiB, once and in order: from a client to the host, and from the host to all.
    #[func(gd_self)]
    fn send_message(this: Gd<Self>, message: Variant) -> bool {
        call(&this, |simulation, _| simulation.send(&message, None).map(|()| true))
    }

    /// The same from the host to the guest who plays one character.
    #[func(gd_self)]
    fn send_message_to(this: Gd<Self>, character: Option<Gd<Node3D>>, message: Variant) -> bool {
        call(&this, |simulation, _| {
            simulation.send(&message, Some(character.ok_or("the character is null")?)).map(|()| true)
        })
    }
}
