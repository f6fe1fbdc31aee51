use aboard::{Character, CustomState, Pose, World};

use super::*;

#[test]
fn a_grab_takes_the_nearest_face_and_turns_the_holder_without_moving_it() {
    for (turns, mut yard) in (0..4).flat_map(|turns| Yard::floored().map(|yard| (turns, yard))) {
        let side = Pose::new(DVec3::ZERO, Rotator::from_yaw(25.0 + 90.0 * f64::from(turns)));
        let cube = yard.put(Crate::new().at([0.0, 0.5, 0.0]).rotated(Rotator::from_yaw(25.0)));
        let (feet, axis) = (side.point(DVec3::new(0.45, 0.0, 1.0)), side.vector(DVec3::NEG_Z));
        let askew = Rotator::from_yaw(65.0 + 90.0 * f64::from(turns));
        let holder = yard.world.add_character(Character::new().on(yard.deck).at(feet).rotated(askew)).unwrap();
        yard.grab(holder);
        assert_at(yard.feet(holder), feet, 1e-6);
        assert_at(yard.pose(holder).vector(DVec3::NEG_Z), axis, 1e-9);
        yard.haul(holder, (axis + side.vector(DVec3::X)).to_array(), 2.0);
        assert_at(yard.centre(cube).with_y(0.0).normalize(), axis, 1e-6);
    }
}

#[test]
fn only_a_crate_in_reach_in_front_and_in_sight_is_taken() {
    let cases = [(1.39, false, true), (1.41, false, false), (-1.0, false, false), (1.2, true, false)];
    for (x, walled, taken) in cases {
        for mut yard in Yard::floored() {
            let (cube, holder) = (yard.cube([x, 0.5, 0.0]), yard.person([0.0; 3]));
            if walled {
                yard.block([0.05, 2.0, 4.0], [0.5, 1.0, 0.0]);
            }
            yard.hold(holder, gripping([0.0; 3]), 0.5);
            assert_eq!(yard.view(holder).held_crate(), taken.then_some(cube), "at {x}");
        }
    }
}

#[test]
fn the_nearer_of_two_is_taken_and_never_the_one_underfoot() {
    for mut yard in Yard::floored() {
        let [_, nearer] = [[1.2, 0.5, -0.55], [1.0, 0.5, 0.55]].map(|centre| yard.cube(centre));
        let (holder, above) = (yard.person([0.0; 3]), yard.person([0.9, 1.0, -0.6]));
        yard.world.set_input(above, gripping([0.0; 3])).unwrap();
        assert_eq!(yard.grab(holder), nearer);
        assert_eq!(yard.view(above).held_crate(), None);
    }
}

#[test]
fn a_tie_goes_to_the_earlier_character_and_the_other_takes_over() {
    for mut yard in Yard::floored() {
        let cube = yard.cube([0.0, 0.5, 0.0]);
        let [first, second] = [[-1.3, 0.0, 0.35], [-0.9, 0.0, -0.35]].map(|feet| yard.person(feet));
        yard.world.set_input(second, gripping([0.0; 3])).unwrap();
        yard.grab(first);
        assert_eq!((yard.crate_ref(cube).holder(), yard.state(second)), (Some(first), State::Idle));
        assert_eq!(releases(&yard.hold(first, Input::new(), 0.1)), [Release::LetGo]);
        assert_eq!(yard.crate_ref(cube).holder(), Some(second));
    }
}

#[test]
fn a_holder_does_not_jump() {
    for mut yard in Yard::floored() {
        let (holder, _) = yard.held_cube();
        assert_eq!(yard.hold(holder, gripping(PUSH).jumping(true), 1.0), []);
        assert_eq!(yard.state(holder), State::Grab);
    }
}

#[test]
fn a_crate_that_is_let_go_stops_dead() {
    for mut yard in Yard::floored() {
        let (holder, cube) = yard.held_cube();
        let last = yard.haul(holder, PUSH, 1.0)[59];
        assert_eq!(releases(&yard.hold(holder, toward(PUSH), 1.0)), [Release::LetGo]);
        assert_at(yard.centre(cube), last, 1e-6);
    }
}

#[test]
fn the_grip_ends_when_either_falls_and_a_press_grips_once() {
    for (direction, reason) in [(PUSH, Release::CrateFell), (PULL, Release::HolderFell)] {
        for mut yard in Yard::empty() {
            yard.block([6.0, 1.0, 6.0], [0.0, -0.5, 0.0]);
            yard.block([60.0, 1.0, 60.0], [0.0, -1.1, 0.0]);
            let (holder, cube) = yard.held_cube();
            let events = yard.hold(holder, gripping(direction), 3.0);
            assert_eq!(releases(&events), [reason]);
            assert!(!events.iter().any(|event| matches!(event, Event::Grabbed { .. })));
            assert_near(yard.centre(cube).y, if direction == PUSH { -0.1 } else { 0.5 }, 0.1 * MM);
        }
    }
}

#[test]
fn frames_that_part_end_the_grip_and_drag_neither() {
    for velocity in [[0.0, 0.0, 0.4], [-0.4, 0.0, 0.0], [0.0, 0.4, 0.0], [0.0, -0.6, 0.0]] {
        for mut yard in Yard::empty() {
            yard.block([10.0, 1.0, 10.0], [4.4, -0.5, 0.0]);
            let ferry = yard.frame(Frame::new().at([-2.65, 0.0, 0.0]).moving(Motion::new().velocity(velocity)));
            floor(&mut yard.world, ferry, 4.0);
            let cube = yard.cube([0.0, 0.5, 0.0]);
            let aboard = Character::new().on(ferry).at([1.65, 0.0, 0.0]).rotated(Rotator::from_yaw(-90.0));
            let holder = yard.world.add_character(aboard).unwrap();
            yard.grab(holder);
            assert_eq!(releases(&yard.play(4.5)), [Release::OutOfReach], "at {velocity:?}");
            assert_at(yard.centre(cube), [0.0, 0.5, 0.0], 1e-6);
            assert_at(feet_in(&yard.world, holder, ferry), [1.65, 0.0, 0.0], 1e-6);
        }
    }
}

#[test]
fn the_game_can_end_a_grip() {
    let ways: [fn(&mut World, CharacterId, CrateId); 5] = [
        |world, _, cube| world.remove_crate(cube).unwrap(),
        |world, _, cube| world.teleport_crate(cube, aboard::FrameId::WORLD, Pose::IDENTITY).unwrap(),
        |world, holder, _| world.remove_character(holder).unwrap(),
        |world, holder, _| world.character_mut(holder).unwrap().leave(),
        |world, holder, _| world.character_mut(holder).unwrap().enter(CustomState::new("stunned")).unwrap(),
    ];
    for way in ways {
        let [_, mut yard] = Yard::floored();
        let (holder, cube) = yard.held_cube();
        way(&mut yard.world, holder, cube);
        assert_eq!(releases(&yard.play(0.5)), [Release::Interrupted]);
        assert!(yard.world.crates().all(|it| it.holder().is_none()));
        assert!(yard.world.characters().all(|it| it.held_crate().is_none()));
    }
}

#[test]
fn a_holder_that_is_thrown_lets_go_and_flies() {
    for mut yard in Yard::floored() {
        let (holder, _) = yard.held_cube();
        yard.world.character_mut(holder).unwrap().set_velocity([0.0, 5.0, 0.0]).unwrap();
        assert_eq!(releases(&yard.play(0.5)), [Release::HolderFell]);
        assert_near(yard.feet(holder).y, APEX, 0.01);
    }
}
