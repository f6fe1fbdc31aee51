//! The same state and input give the same bits.

use aboard::{CharacterId, Crate, Frame, FrameId, Motion, Snapshot, World};
use proptest::prelude::*;

use super::rooms::{Press, Room, input, presses, rooms};
use crate::support::*;

fn bits(world: &World) -> Vec<u8> {
    postcard::to_stdvec(&world.snapshot()).unwrap()
}

/// A room with a crate and a turning paddle in it.
fn busy(room: &Room, people: u8) -> (World, Vec<CharacterId>) {
    let (mut world, room, people) = room.build(people);
    let paddle: FrameId = world.add_frame(Frame::new().on(room).moving(Motion::new().spin([0.0, 50.0, 0.0]))).unwrap();
    block(&mut world, paddle, [5.0, 0.6, 0.3], [0.0, -3.6, 0.0]);
    world.add_crate(Crate::new().on(room).at([0.0, 2.0, 0.0])).unwrap();
    (world, people)
}

fn replay(world: &mut World, people: &[CharacterId], presses: &[Press], between: impl Fn(&mut World)) -> Vec<u8> {
    let mut events = Vec::new();
    for (index, &press) in presses.iter().enumerate() {
        for &who in people.iter().skip(index % 3).step_by(3) {
            world.set_input(who, input(press).grabbing(press.1 > 128)).unwrap();
        }
        for _ in 0..press.2 {
            between(world);
            world.step();
            events.extend_from_slice(world.events());
        }
    }
    [bits(world), postcard::to_stdvec(&events).unwrap()].concat()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn caches_restores_and_saves_change_no_bit(room in rooms(), presses in presses()) {
        let (mut world, people) = busy(&room, 3);
        let (early, late) = presses.split_at(6);
        replay(&mut world, &people, early, |_| ());
        let (snapshot, saved) = (world.snapshot(), bits(&world));
        let wanted = replay(&mut world, &people, late, |_| ());

        world.restore(&snapshot);
        prop_assert!(replay(&mut world, &people, late, |_| ()) == wanted, "after a restore");
        world.restore(&snapshot);
        prop_assert!(replay(&mut world, &people, late, World::clear_caches) == wanted, "without caches");
        let mut loaded = World::from(postcard::from_bytes::<Snapshot>(&saved).unwrap());
        prop_assert!(replay(&mut loaded, &people, late, |_| ()) == wanted, "after a save");
    }
}

#[cfg(feature = "parallel")]
proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn threads_change_no_bit(room in rooms(), presses in presses()) {
        let [one, three] = [1, 3].map(|threads| {
            let (mut world, people) = busy(&room, 140);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| replay(&mut world, &people, &presses[..4], |_| ()))
        });
        prop_assert!(one == three);
    }
}
