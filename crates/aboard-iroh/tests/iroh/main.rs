//! Every test starts its own relay, and keeps to loopback.

#![cfg(test)]

mod relay;

use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::time::{Duration, Instant};

use aboard::{Character, World};
use aboard_iroh::{Invite, InviteError, Iroh, IrohError, Options, Relays, RelaysError, Route};
use aboard_net::conformance::{self, End, Network, Outcome};
use aboard_net::{Client, ClientSettings, Host, HostEvent, HostSettings, Identity, Transport, TransportEvent};

use self::relay::Relay;

const SHORT: Duration = Duration::from_secs(3);

struct Meeting {
    relay: Relay,
    options: Options,
    invite: Option<Invite>,
}

impl Meeting {
    fn new() -> Self {
        let relay = Relay::start(Ipv4Addr::LOCALHOST.into()).unwrap();
        let options = on_loopback().trust(relay.certificate.as_bytes()).unwrap().timeout(Duration::from_secs(30));
        Self { relay, options, invite: None }
    }

    fn relay_only(self) -> Self {
        Self { options: self.options.relay_only(), ..self }
    }

    fn open(&self) -> (Iroh, Invite) {
        Iroh::host_with(&self.relay.url.parse().unwrap(), &self.options).unwrap()
    }

    fn enter(&self, invite: &str) -> Iroh {
        Iroh::join_with(&invite.parse().unwrap(), &self.options).unwrap()
    }
}

impl Network for Meeting {
    fn host(&mut self) -> Outcome<End> {
        let (host, invite) = self.open();
        self.invite = Some(invite);
        Ok(Box::new(host))
    }

    fn join(&mut self) -> Outcome<End> {
        Ok(Box::new(Iroh::join_with(self.invite.as_ref().unwrap(), &self.options)?))
    }
}

fn on_loopback() -> Options {
    Options::default().bind((Ipv4Addr::LOCALHOST, 0).into())
}

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn reason_for_leaving(transport: &mut Iroh) -> String {
    eventually(|| if let TransportEvent::Disconnected(_, reason) = transport.poll()? { Some(reason) } else { None })
}

fn await_connection(transport: &mut Iroh) {
    assert!(matches!(eventually(|| transport.poll()), TransportEvent::Connected(_)));
}

#[test]
fn it_conforms_directly() {
    conformance::check(&mut Meeting::new()).unwrap();
}

#[test]
fn it_conforms_through_a_relay() {
    conformance::check(&mut Meeting::new().relay_only()).unwrap();
}

#[test]
fn peers_go_direct_unless_one_keeps_to_the_relay_and_are_told_when_the_host_closes() {
    let meeting = Meeting::new();
    let (mut host, invite) = meeting.open();
    let mut open = meeting.enter(&format!(" {invite}\r\n"));
    await_connection(&mut host);
    let mut shy =
        Iroh::join_with(&invite, &meeting.options.clone().relay_only().bind((Ipv4Addr::LOCALHOST, 0).into())).unwrap();
    await_connection(&mut host);
    let wanted = [Route::Direct(open.local_addresses()[0]), Route::Relayed];
    let routes = eventually(|| Some(host.routes().all()).filter(|all| all.iter().map(|it| it.1).eq(wanted)));
    assert_eq!([host.origin(routes[0].0), host.origin(routes[1].0)], [Some("127.0.0.1".into()), None]);
    drop(host);
    assert_eq!([reason_for_leaving(&mut open), reason_for_leaving(&mut shy)], ["the game has closed"; 2]);
}

#[test]
fn a_wrong_secret_is_refused_with_the_reason_and_the_host_sees_nobody() {
    let meeting = Meeting::new();
    let (mut host, invite) = meeting.open();
    let mut text = invite.to_string();
    let last = text.pop();
    text.push(if last == Some('0') { '1' } else { '0' });
    assert_eq!(reason_for_leaving(&mut meeting.enter(&text)), "the invite's secret is wrong");
    assert_eq!(host.poll(), None);
}

#[test]
fn an_invite_outlasts_a_restart_only_with_a_stored_identity() {
    let mut meeting = Meeting::new();
    let (_, stale) = meeting.open();
    meeting.options = meeting.options.identity(Identity::new().unwrap());
    let (_, kept) = meeting.open();
    let (mut host, invite) = meeting.open();
    assert_eq!(invite, kept);
    let _guest = meeting.enter(&kept.to_string());
    await_connection(&mut host);
    let mut late = Iroh::join_with(&stale, &meeting.options.clone().timeout(2 * SHORT)).unwrap();
    let reason = reason_for_leaving(&mut late);
    assert!(reason.contains("host does not answer"), "{reason}");
}

#[test]
fn a_relay_that_is_silent_or_not_trusted_is_named_to_hosts_and_clients() {
    let meeting = Meeting::new();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let silent = format!("https://{}#{}", tcp.local_addr().unwrap(), udp.local_addr().unwrap().port());
    let (_host, invite) = meeting.open();
    for url in [&silent, &meeting.relay.url] {
        let options = on_loopback().timeout(SHORT);
        let invite = invite.to_string().replace(&meeting.relay.url, url).parse().unwrap();
        let mut client = Iroh::join_with(&invite, &options).unwrap();
        let error = Iroh::host_with(&url.parse().unwrap(), &options).unwrap_err();
        for said in [error.to_string(), reason_for_leaving(&mut client)] {
            assert!(said.starts_with(&format!("no relay answers at {url}: ")), "{said}");
        }
    }
}

#[test]
fn a_host_whose_relay_fails_is_soon_reached_at_its_other() {
    // Either may be the one that it has chosen.
    for lost in [0, 1] {
        let mut relays = vec![Meeting::new().relay, Meeting::new().relay];
        let trusting = |options: Options, relay: &Relay| options.trust(relay.certificate.as_bytes()).unwrap();
        let options = relays.iter().fold(Options::default().relay_only().timeout(Duration::from_secs(30)), trusting);
        let both = format!("{},{}", relays[0].url, relays[1].url).parse().unwrap();
        let (_host, invite) = Iroh::host_with(&both, &options).unwrap();
        drop(relays.remove(lost));
        await_connection(&mut Iroh::join_with(&invite, &options).unwrap());
    }
}

#[test]
fn a_banned_address_is_sent_away_once_it_shows() {
    let meeting = Meeting::new();
    let (iroh, invite) = meeting.open();
    let (routes, mut host, mut world) = (iroh.routes(), Host::new(iroh, HostSettings::default()), World::new());
    for is_back in [false, true] {
        let (mut client, mut seen) =
            (Client::new(meeting.enter(&invite.to_string()), ClientSettings::default()), World::new());
        let reason = eventually(|| {
            host.step(&mut world);
            for event in host.take_events() {
                if let HostEvent::Joining { player, .. } = event {
                    let character = world.add_character(Character::new()).unwrap();
                    host.admit(&mut world, player, character).unwrap();
                }
            }
            let is_direct = routes.all().iter().any(|it| it.1 != Route::Relayed);
            let first = host.players().next().filter(|_| is_direct && !is_back);
            first.and_then(|(player, _)| host.ban(player, "no mutiny"));
            client.step(&mut seen).err()
        });
        assert_eq!(reason.to_string(), "no mutiny");
    }
}

#[test]
fn a_direct_invite_needs_no_relay() {
    let meeting = Meeting::new();
    let (mut host, invite) = meeting.open();
    drop(meeting.relay);
    let text = invite.direct(host.local_addresses()[0]).to_string();
    let _guest = Iroh::join_with(&text.parse().unwrap(), &on_loopback()).unwrap();
    await_connection(&mut host);
}

#[test]
fn damaged_text_names_the_damaged_part() {
    let meeting = Meeting::new();
    let invite = meeting.open().1;
    let text = invite.to_string();
    assert!((0..text.len()).all(|length| text[..length].parse::<Invite>().is_err()));
    assert_eq!(text[..text.len() - 1].parse::<Invite>(), Err(InviteError::Secret));
    assert_eq!(text[..text.len() - 33].parse::<Invite>(), Err(InviteError::Shape));
    assert!(matches!(text.replace("https", "ftp").parse::<Invite>(), Err(InviteError::Relays)));
    assert_eq!(format!("{text} {text}").parse::<Invite>(), Err(InviteError::Relays));
    assert_eq!(format!("`{}`.", text.replace('#', "%23")).parse(), Ok(invite.clone()));
    assert!(!format!("{invite:?}").contains(&text[text.len() - 32..]));
    for url in
        ["", "relay.example.org", "https://me:word@example.org", "https://example.org#x", "https://example.org/a"]
    {
        assert_eq!(url.parse::<Relays>(), Err(RelaysError::Url(url.into())));
    }
    assert_eq!(["http://example.org"; 9].join(",").parse::<Relays>(), Err(RelaysError::TooMany));
    let typed: Relays = " https://A.example.org/ , http://b.example.org:3340".parse().unwrap();
    assert_eq!(typed.to_string(), "https://a.example.org,http://b.example.org:3340");
    assert_eq!("public".parse(), Ok(Relays::public()));
    assert_eq!(Options::default().trust(b"words").unwrap_err(), IrohError::Certificate);
    let from_windows = format!("\u{feff}{}", meeting.relay.certificate.replace('\r', "").replace('\n', "\r\n"));
    assert!(Options::default().trust(from_windows.as_bytes()).is_ok());
}
