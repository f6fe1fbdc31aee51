//! Random pushing in random closed rooms that move.

use aboard::{Character, Object, Pose, Shape, World};
use proptest::prelude::*;

use super::*;
use crate::movement::rooms::{presses, rooms};

/// Size, and place and heading on the room's floor plan.
fn crates() -> impl Strategy<Value = Vec<([f64; 3], [f64; 2], f64)>> {
    prop::collection::vec(([0.3..1.4, 0.3..1.4, 0.3..1.4], [-2.5..2.5, -2.5..2.5], -180.0..180.0), 2..7)
}

/// What is more than a millimetre inside a solid or a crate. Where crates slide about they may crush, but must say so.
fn buried(world: &World, may_crush: bool) -> Option<String> {
    if may_crush && (world.crates().any(|it| it.is_crushed()) || world.characters().any(|it| it.is_crushed())) {
        return None;
    }
    let crates = world.crates().map(|it| (Object::from(it.id()), Shape::cuboid(it.size()), it.pose()));
    let people = world.characters().map(|it| {
        let centre = Pose { position: it.pose().point(DVec3::Y * it.height() / 2.0), ..it.pose() };
        (it.id().into(), Shape::capsule(0.3, it.height()), centre)
    });
    crates.chain(people).find_map(|(who, shape, pose)| {
        let hits = world.query().solids_only().ignoring(who).overlap(&shape, pose).unwrap();
        let hit = hits.into_iter().find(|hit| hit.distance < -MM)?;
        Some(format!("{who} is {} in {} in tick {}", hit.distance, hit.object, world.tick()))
    })
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn no_crate_or_holder_gets_out_or_into_a_solid(room in rooms(), crates in crates(), presses in presses()) {
        let may_crush = room.tips();
        let (mut world, room, _) = room.build(0);
        let origin = world.frame(room).unwrap().pose();
        let mut people = Vec::new();
        for (index, &(size, [x, z], yaw)) in crates.iter().enumerate() {
            let pose = Pose::new([x, index as f64 - 3.2, z], Rotator::from_yaw(yaw));
            let feet = pose.point(DVec3::new(0.0, -0.5, size[2] / 2.0 + 0.4));
            let is_free = |world: &World, shape, pose| world.query().overlap(&shape, origin * pose).unwrap().is_empty();
            if is_free(&world, Shape::cuboid(size), pose) {
                world.add_crate(Crate::new().on(room).size(size).at(pose.position).rotated(pose.rotation)).unwrap();
            }
            if people.len() < 2 && is_free(&world, Shape::capsule(0.3, 1.8), Pose { position: feet + DVec3::Y * 0.9, ..pose }) {
                people.push(world.add_character(Character::new().on(room).at(feet).rotated(pose.rotation)).unwrap());
            }
        }
        for (&who, &(direction, buttons, ticks)) in people.iter().cycle().zip(&presses) {
            // One that holds nothing makes for a crate, or few grips would happen.
            let (own, wanted) = (world.character(who).unwrap(), world.crates().nth(usize::from(buttons % 3)));
            let seek = wanted.filter(|_| own.held_crate().is_none()).map(|it| it.pose().position - own.pose().position);
            let input = Input::walk(seek.unwrap_or(direction)).jumping(buttons % 16 == 1).crouching(buttons % 16 == 2);
            if own.held_crate().is_none() {
                world.set_input(who, Input::new()).unwrap();
            }
            world.set_input(who, input.grabbing(buttons % 8 != 0)).unwrap();
            for _ in 0..ticks {
                world.step();
                prop_assert_eq!(buried(&world, may_crush), None);
                let room = world.frame(room).unwrap().pose();
                prop_assert!(world.crates().all(|it| room.inverse_point(it.pose().position).abs().max_element() < 4.0));
            }
        }
    }
}
