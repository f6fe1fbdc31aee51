use std::time::Duration;

use aboard_net::{Conditions, Delivery, SimulatedLink, Transport, TransportEvent};

/// Sends a numbered message each millisecond, and returns the numbers that arrive with the milliseconds that each took.
fn arrivals(seed: u64, conditions: Conditions, delivery: Delivery) -> Vec<(u32, u32)> {
    let link = SimulatedLink::new(seed);
    let (mut host, mut client) = (link.host(), link.connect());
    let Some(TransportEvent::Connected(server)) = client.poll() else { panic!("not connected") };
    link.set_conditions(conditions.latency(Duration::from_millis(50)).jitter(Duration::from_millis(10)));
    let mut arrived = Vec::new();
    for now in 0..4000u32 {
        if now < 2000 {
            client.send(server, delivery, &now.to_le_bytes());
        }
        while let Some(event) = host.poll() {
            if let TransportEvent::Message(_, _, bytes) = event {
                let number = u32::from_le_bytes(bytes.try_into().unwrap());
                arrived.push((number, now - number));
            }
        }
        link.advance(Duration::from_millis(1));
    }
    assert_eq!(client.backlog(server), 0);
    arrived
}

#[test]
fn unreliable_messages_meet_each_condition() {
    let unreliable = |conditions| arrivals(1, conditions, Delivery::Unreliable);
    let lossy = unreliable(Conditions::default().loss(0.2));
    assert!((1540..1660).contains(&lossy.len()), "{}", lossy.len());
    assert!(lossy.iter().all(|(_, took)| (40..=60).contains(took)));
    assert!(!lossy.is_sorted());
    assert!((2340..2460).contains(&unreliable(Conditions::default().duplication(0.2)).len()));
    let overtaken = unreliable(Conditions::default().reordering(0.2)).iter().filter(|(_, took)| *took >= 80).count();
    assert!((340..460).contains(&overtaken), "{overtaken}");
}

#[test]
fn reliable_messages_arrive_once_and_in_order_but_late() {
    let arrived = arrivals(1, Conditions::default().loss(0.2).duplication(0.2).reordering(0.2), Delivery::Reliable);
    assert!(arrived.iter().map(|(number, _)| *number).eq(0..2000));
    assert!(arrived.iter().any(|(_, took)| *took > 150));
}

#[test]
fn the_seed_decides_everything() {
    let run = |seed| arrivals(seed, Conditions::default().loss(0.2), Delivery::Unreliable);
    assert_eq!(run(5), run(5));
    assert_ne!(run(5), run(6));
}
