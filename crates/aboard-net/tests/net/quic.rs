use std::time::{Duration, Instant};

use aboard_net::{
    Delivery, Identity, Invite, InviteError, MAX_RELIABLE_BYTES, PeerId, Quic, QuicError, Transport, TransportEvent,
};
use proptest::prelude::*;

fn host() -> (Quic, Invite) {
    Quic::host("127.0.0.1:0".parse().unwrap()).unwrap()
}

fn next(transport: &mut Quic) -> TransportEvent {
    let start = Instant::now();
    loop {
        if let Some(event) = transport.poll() {
            return event;
        }
        assert!(start.elapsed() < Duration::from_secs(30), "nothing happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn connected(transport: &mut Quic) -> PeerId {
    let TransportEvent::Connected(peer) = next(transport) else { panic!("not connected") };
    peer
}

fn reason_for_leaving(transport: &mut Quic) -> String {
    loop {
        if let TransportEvent::Disconnected(_, reason) = next(transport) {
            return reason;
        }
    }
}

fn with_digit_changed(invite: &Invite, from_end: usize) -> Invite {
    let mut text = invite.to_string();
    let place = text.len() - from_end;
    text.replace_range(place..=place, if text[place..].starts_with('0') { "1" } else { "0" });
    text.parse().unwrap()
}

#[test]
fn an_identity_makes_its_invites_and_one_sessions_invite_opens_no_other() {
    let fleet = Identity::new().unwrap();
    let (mut host, invite) = Quic::host_as("127.0.0.1:0".parse().unwrap(), &fleet.for_session("first")).unwrap();
    assert_eq!(fleet.for_session("first").invite(invite.address()).unwrap(), invite);
    for other in [fleet.for_session("second"), fleet] {
        let mut stranger = Quic::join(&other.invite(invite.address()).unwrap()).unwrap();
        assert!(reason_for_leaving(&mut stranger).contains("secret"));
    }
    let _client = Quic::join(&format!(" <{invite}>.\r\n").replacen('a', "A", 1).parse().unwrap()).unwrap();
    connected(&mut host);
}

#[test]
fn a_wrong_secret_or_fingerprint_is_refused_with_the_reason_and_the_host_sees_nobody() {
    let (mut host, invite) = host();
    for (from_end, word) in [(1, "secret"), (40, "fingerprint")] {
        let reason = reason_for_leaving(&mut Quic::join(&with_digit_changed(&invite, from_end)).unwrap());
        assert!(reason.contains(word), "{reason}");
    }
    assert_eq!(host.poll(), None);
}

#[test]
fn an_oversized_message_ends_the_connection() {
    let (mut host, invite) = host();
    let mut client = Quic::join(&invite).unwrap();
    let server = connected(&mut client);
    connected(&mut host);
    client.send(server, Delivery::Reliable, &vec![0; MAX_RELIABLE_BYTES + 1]);
    assert!(matches!(next(&mut host), TransportEvent::Disconnected(..)));
    assert!(reason_for_leaving(&mut client).contains("16385 bytes"));
}

#[test]
fn a_host_that_closes_tells_its_clients() {
    let (mut host, invite) = host();
    let mut client = Quic::join(&invite).unwrap();
    connected(&mut host);
    drop(host);
    assert_eq!(reason_for_leaving(&mut client), "the game has closed");
}

#[test]
fn a_port_in_use_is_an_error() {
    let (_host, invite) = host();
    assert!(matches!(Quic::host(invite.address().parse().unwrap()), Err(QuicError::Bind(..))));
}

#[test]
fn a_damaged_invite_names_the_damaged_part() {
    let (_host, invite) = host();
    let text = invite.to_string();
    assert_eq!(text[..text.len() - 1].parse::<Invite>(), Err(InviteError::Secret));
    assert_eq!(text[..40].parse::<Invite>(), Err(InviteError::Shape));
    assert!(!format!("{invite:?}").contains(&text[text.len() - 32..]));
    for address in ["example.org", "example.org:0", "a b:1", ":1", "::1:80"] {
        assert_eq!(invite.clone().with_address(address), Err(InviteError::Address(address.into())));
    }
    for address in ["example.org:4433", "[2001:db8::1]:4433"] {
        let public = invite.clone().with_address(address).unwrap();
        assert_eq!(public.to_string().parse::<Invite>().unwrap().address(), address);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(9), ..Default::default() })]

    #[test]
    fn text_that_reads_as_an_invite_is_written_back_the_same(
        text in "aboard://([a-z.]{0,6}:[0-9]{0,5}|\\PC{0,8})/[0-9a-f]{63,64}/([0-9a-f]{31,33}|\\PC{31}x)",
    ) {
        if let Ok(invite) = text.parse::<Invite>() {
            prop_assert_eq!(invite.to_string(), text);
        }
    }
}
