//! Carrying, joints and the sea.

use aboard::glam::DVec3;
use aboard::{
    Body, Character, Crate, DropReason, Event, Frame, FrameId, Input, Joint, Object, Rotator, Shape, Solid, Volume,
    Wave, World,
};
use aboard_net::{Authority, HostSettings};

use crate::party::*;

/// Two guests who face each other across a small box, on a fast deck.
fn around_a_box(authority: Authority, is_a_crate: bool) -> (Party, FrameId, Object, FrameId) {
    let (mut world, deck) = deck(Frame::new().moving(aboard::Motion::new().velocity([50.0, 0.0, 0.0])));
    let (load, frame) = if is_a_crate {
        let id = world.add_crate(Crate::new().size([0.4; 3]).mass(10.0).on(deck).at([0.0, 0.2, 0.0])).unwrap();
        (id.into(), world.crate_ref(id).unwrap().own_frame())
    } else {
        let id = world.add_frame(Frame::new().on(deck).at([0.0, 0.2, 0.0])).unwrap();
        world.add_solid(Solid::cuboid([0.4; 3]).on(id)).unwrap();
        world.add_body(id, Body::new().mass(10.0)).unwrap();
        (id.into(), id)
    };
    let person = |(x, yaw)| Character::new().on(deck).at([x, 0.0, 0.0]).rotated(Rotator::from_yaw(yaw));
    let mut party =
        Party::leading(world, HostSettings::default().authority(authority), [(-0.9, -90.0), (0.9, 90.0)].map(person));
    party.run(60);
    (party, deck, load, frame)
}

fn all_cases() -> impl Iterator<Item = (Authority, bool)> {
    BOTH.into_iter().flat_map(|authority| [(authority, false), (authority, true)])
}

fn place(world: &World, frame: FrameId, deck: FrameId) -> DVec3 {
    world.frame(deck).unwrap().pose_at(1.0).inverse_point(world.frame(frame).unwrap().pose_at(1.0).position)
}

#[test]
fn a_load_is_in_hand_on_every_screen_and_a_throw_ends_in_one_place() {
    for case @ (authority, is_a_crate) in all_cases() {
        let (mut party, deck, load, frame) = around_a_box(authority, is_a_crate);
        let (porter, away) = (party.guests[0].me, walk(0.0, 0.6).carrying(true));
        party.guests[0].press(Input::new().carrying(true));
        party.run(60);
        party.guests[0].press(away);
        party.run(60);
        party.invite(Character::new().on(deck).at([9.0, 0.0, 0.0]));
        for _ in 0..120 {
            party.step();
            for (world, alpha) in party.worlds().flat_map(|world| [(world, 0.3), (world, 1.0)]) {
                assert_eq!(world.character(porter).unwrap().load(), Some(load), "{case:?}");
                let feet = world.character(porter).unwrap().pose_at(alpha);
                let held = feet.inverse_point(world.frame(frame).unwrap().pose_at(alpha).position);
                assert!(held.distance(DVec3::new(0.0, 1.08, -0.55)) < 0.01, "{case:?}: {held}");
            }
        }
        assert_eq!((party.worlds().count(), party.guests[0].corrections()), (4, 0), "{case:?}");
        party.guests[0].press(Input::new().carrying(true));
        party.run(30);
        let (start, mut throws) = (place(&party.world, frame, deck), 0);
        party.guests[0].press(Input::new().carrying(true).throwing(true));
        for _ in 0..240 {
            party.step();
            let events = party.worlds().flat_map(World::events);
            throws += events.filter(|it| matches!(it, Event::Dropped { reason: DropReason::Thrown, .. })).count();
        }
        let end = place(&party.world, frame, deck);
        assert!(throws == 4 && end.z > start.z + 3.0, "{case:?}: {throws} throws from {start} to {end}");
        assert!(party.worlds().all(|world| place(world, frame, deck).distance(end) < 2.0 * MM), "{case:?}");
    }
}

#[test]
fn of_two_who_reach_at_once_one_wins_everywhere_and_a_leaver_drops_its_load() {
    for case @ (authority, is_a_crate) in all_cases() {
        let (mut party, deck, _, frame) = around_a_box(authority, is_a_crate);
        party.guests.iter_mut().for_each(|guest| guest.press(Input::new().carrying(true)));
        party.run(90);
        let carriers =
            |world: &World| world.characters().filter(|it| it.load().is_some()).map(|it| it.id()).collect::<Vec<_>>();
        let winners = carriers(&party.world);
        assert!(winners.len() == 1 && party.worlds().all(|world| carriers(world) == winners), "{case:?}");
        party.guests.retain(|guest| guest.me != winners[0]);
        party.guests[0].press(Input::new());
        party.run(180);
        assert!(
            party.worlds().all(|world| carriers(world).is_empty() && place(world, frame, deck).y < 0.21),
            "{case:?}"
        );
    }
}

#[test]
fn a_winch_and_a_break_reach_every_peer() {
    for authority in BOTH {
        let (mut world, deck) = deck(Frame::new());
        let cargo = add_box(&mut world, DVec3::new(5.0, 0.5, 0.0), 100.0).unwrap();
        let rope =
            Joint::rope(deck, cargo, 7.5).anchors([5.0, 8.0, 0.0], DVec3::ZERO).limits(5.0, 9.0).motor(-1.0, 5e3);
        let mut party = Party::new(world, authority, [Character::new().on(deck)]);
        let rope = party.world.add_joint(rope).unwrap();
        party.run(300);
        for world in party.worlds() {
            assert_eq!(world.joint(rope).unwrap().settings().length, Some(5.0));
            assert!((place(world, cargo, deck).y - 3.0).abs() < 0.005);
        }
        party.world.joint_mut(rope).unwrap().tune(|rope| rope.break_force = Some(500.0)).unwrap();
        let mut breaks = 0;
        for _ in 0..180 {
            party.step();
            breaks +=
                party.worlds().flat_map(World::events).filter(|it| matches!(it, Event::JointBroke { .. })).count();
        }
        assert!(
            breaks == 2
                && party.worlds().all(|world| world.joints().count() == 0 && place(world, cargo, deck).y < 0.51)
        );
    }
}

#[test]
fn every_peer_has_the_same_sea_and_its_raft_on_it() {
    for authority in BOTH {
        let mut world = World::new();
        let sea = Volume::water(Shape::cuboid([400.0, 40.0, 400.0])).at([0.0, -20.0, 0.0]);
        let sea = world.add_volume(sea.waves([Wave::new(2.0, 60.0, DVec3::X)])).unwrap();
        let [raft, other] = [0.0, 12.0].map(|z| {
            let raft = world.add_frame(Frame::new().at([0.0, 0.0, z])).unwrap();
            world.add_solid(Solid::cuboid([5.0, 0.8, 5.0]).on(raft)).unwrap();
            world.add_body(raft, Body::new()).map(|()| raft).unwrap()
        });
        let sailor = Character::new().on(raft).at([0.0, 0.4, 0.0]);
        let mut party = Party::leading(world, HostSettings::default().authority(authority), [sailor]);
        party.run(300);
        for _ in 0..600 {
            party.step();
            for (world, raft) in party.worlds().flat_map(|world| [(world, raft), (world, other)]) {
                let depth = world.volume(sea).unwrap().surface(world.frame(raft).unwrap().pose().position).height;
                assert!(depth.abs() < 0.1, "{authority:?}: {depth}");
            }
        }
        assert!(party.worlds().all(|world| world.character(party.guests[0].me).unwrap().frame() == raft));
    }
}
