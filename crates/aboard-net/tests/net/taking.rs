use aboard::glam::DVec3;
use aboard::{Character, Crate, CrateId, Event, Frame, FrameId, Input, Rotator, Seat, Solid, State, World};
use aboard_net::Authority;

use crate::party::*;

/// Two guests facing each other across a crate, and a third who watches.
fn around_a_crate(authority: Authority) -> (Party, FrameId, CrateId) {
    let (mut world, deck) = fast_deck();
    let held = world.add_crate(Crate::new().on(deck).at([0.0, 0.5, 0.0])).unwrap();
    let person = |(x, z, yaw)| Character::new().on(deck).at([x, 0.0, z]).rotated(Rotator::from_yaw(yaw));
    let mut party = Party::new(world, authority, [(-1.0, 0.0, -90.0), (1.0, 0.0, 90.0), (0.0, 9.0, 0.0)].map(person));
    party.run(60);
    (party, deck, held)
}

fn crate_on(world: &World, held: CrateId, deck: FrameId) -> DVec3 {
    world.frame(deck).unwrap().pose_at(1.0).inverse_point(world.crate_ref(held).unwrap().pose_at(1.0).position)
}

#[test]
fn a_pull_is_straight_for_everyone_and_the_crate_does_not_snap_back_when_let_go() {
    for authority in BOTH {
        let (mut party, deck, held) = around_a_crate(authority);
        let mut last = [0.0; 4];
        for tick in 0..420 {
            party.guests[0].press(if tick < 200 { walk(-1.0, 0.0).grabbing(true) } else { Input::new() });
            party.step();
            for (world, last) in party.worlds().zip(&mut last) {
                let at = crate_on(world, held, deck);
                assert!(
                    at.z.abs() < 2.0 * MM && at.x < *last + 2.0 * MM && at.x > *last - 0.06,
                    "{authority:?}: {at} after {last}"
                );
                *last = at.x;
            }
        }
        assert!(last.iter().all(|x| *x < -6.0 && (x - last[0]).abs() < 2.0 * MM), "{authority:?}: {last:?}");
        assert!(party.worlds().all(|world| world.crate_ref(held).unwrap().holder().is_none()));
        assert_eq!(party.guests[0].corrections(), 0, "{authority:?}");
    }
}

#[test]
fn two_grabs_in_one_tick_have_one_winner_everywhere() {
    for authority in BOTH {
        let (mut party, deck, held) = around_a_crate(authority);
        party.guests[0].press(walk(-1.0, 0.0).grabbing(true));
        party.guests[1].press(walk(1.0, 0.0).grabbing(true));
        party.step();
        assert!(
            party.guests[..2].iter().all(|it| it.world.crate_ref(held).unwrap().holder() == Some(it.me)),
            "both go ahead"
        );
        let mut grabs = 0;
        for tick in 0..300 {
            if tick == 100 {
                party.guests[..2].iter_mut().for_each(|guest| guest.press(Input::new().grabbing(true)));
            }
            party.step();
            grabs +=
                party.guests[2].world.events().iter().filter(|event| matches!(event, Event::Grabbed { .. })).count();
        }
        let (winner, place) = (party.world.crate_ref(held).unwrap().holder(), crate_on(&party.world, held, deck));
        assert!(winner.is_some() && place.length() > 2.0 && grabs == 1, "{authority:?}: {winner:?} {place} {grabs}");
        for world in party.worlds() {
            assert_eq!(world.crate_ref(held).unwrap().holder(), winner, "{authority:?}");
            assert_eq!(world.characters().filter(|it| it.state() == State::Grab).count(), 1);
            assert!(crate_on(world, held, deck).distance(place) < 2.0 * MM, "{authority:?}");
        }
    }
}

#[test]
fn two_who_sit_at_once_have_one_winner_and_a_leavers_seat_and_crate_are_freed() {
    for authority in BOTH {
        let (mut party, deck, held) = around_a_crate(authority);
        let seat = party.world.add_seat(Seat::new().on(deck).at([0.0, 0.0, 1.2]).reach(2.0)).unwrap();
        party.run(60);
        party.guests[..2].iter_mut().for_each(|guest| guest.press(Input::new().interacting(true)));
        party.run(150);
        let winner = party.world.seat(seat).unwrap().sitter();
        assert!(
            winner.is_some() && party.worlds().all(|world| world.seat(seat).unwrap().sitter() == winner),
            "{authority:?}"
        );
        party.guests.retain(|guest| Some(guest.me) != winner);
        party.run(90);
        assert!(party.worlds().all(|world| world.seat(seat).unwrap().sitter().is_none()), "{authority:?}");
        assert!(party.world.crate_ref(held).is_ok());

        let (mut party, _, held) = around_a_crate(authority);
        party.guests[0].press(Input::new().grabbing(true));
        party.run(90);
        assert_eq!(party.world.crate_ref(held).unwrap().holder(), Some(party.guests.remove(0).me));
        party.run(90);
        party.guests[0].press(Input::new().grabbing(true));
        party.run(90);
        assert!(
            party.worlds().all(|world| world.crate_ref(held).unwrap().holder() == Some(party.guests[0].me)),
            "{authority:?}"
        );
    }
}

#[test]
fn a_crate_pushed_off_a_ledge_falls_without_a_stall_for_its_pusher_and_ends_in_one_place() {
    for authority in BOTH {
        let (mut world, deck) = deck(Frame::new());
        world.add_solid(Solid::cuboid([100.0, 1.0, 100.0]).on(deck).at([0.0, -8.5, 0.0])).unwrap();
        let held = world.add_crate(Crate::new().on(deck).at([18.0, 0.5, 0.0])).unwrap();
        let pusher = Character::new().on(deck).at([17.0, 0.0, 0.0]).rotated(Rotator::from_yaw(-90.0));
        let mut party = Party::new(world, authority, [pusher]);
        party.run(60);
        let (mut heights, mut is_over) = (Vec::new(), false);
        for _ in 0..360 {
            party.guests[0].press(if is_over { Input::new() } else { walk(1.0, 0.0).grabbing(true) });
            party.step();
            is_over |= !party.guests[0].world.crate_ref(held).unwrap().is_grounded();
            heights.push(crate_on(&party.guests[0].world, held, deck).y);
        }
        for fall in heights.windows(3).filter(|fall| fall.iter().all(|y| (-7.4..0.4).contains(y))) {
            let acceleration = (fall[0] - 2.0 * fall[1] + fall[2]) * 3600.0;
            assert!((acceleration + 9.81).abs() < 0.01, "{authority:?}: {acceleration} at {}", fall[1]);
        }
        let [hosts, own] = [&party.world, &party.guests[0].world].map(|world| crate_on(world, held, deck));
        assert!((own.y + 7.5).abs() < 0.02 && own.distance(hosts) < 2.0 * MM, "{authority:?}: {own} and {hosts}");
    }
}
