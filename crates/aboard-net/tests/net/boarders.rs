//! A chaser that the host steers, after a guest on another ship.

use aboard::{Character, Event, Frame, Motion, Solid, Steering, World};

use crate::party::*;

#[test]
fn a_boarder_jumps_across_to_a_guest_and_every_peer_sees_the_blow() {
    for authority in BOTH {
        let mut world = World::new();
        let [raider, prize] = [0.0, 9.5].map(|x| {
            let ship = world
                .add_frame(Frame::new().at([x, 0.0, 0.0]).moving(Motion::new().velocity([0.0, 0.0, 30.0])))
                .unwrap();
            world.add_solid(Solid::cuboid([8.0, 1.0, 20.0]).on(ship).at([0.0, -0.5, 0.0])).unwrap();
            ship
        });
        let boarder = world.add_character(Character::new().on(raider)).unwrap();
        let mut party = Party::new(world, authority, [Character::new().on(prize)]);
        party.world.set_steering(boarder, Steering::chase(party.guests[0].me).attacking(60.0)).unwrap();
        party.run(60);
        party.invite(Character::new().on(raider).at([-2.0, 0.0, 8.0]));
        let mut blows = 0;
        for _ in 0..300 {
            party.step();
            blows += party.worlds().flat_map(World::events).filter(|it| matches!(it, Event::Attacked { .. })).count();
        }
        let place = drawn(&party.world, boarder, prize);
        assert!(blows == 3 && place.length() < 1.3, "{authority:?}: {blows} blows, at {place}");
        assert!(party.worlds().all(|world| drawn(world, boarder, prize).distance(place) < 2.0 * MM));
    }
}
