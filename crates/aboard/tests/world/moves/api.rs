use aboard::{Character, Moves, Snapshot, UncheckedSnapshot};

use super::*;

#[test]
fn a_move_that_only_takes_the_default_step_changes_nothing() {
    for mut yard in Yard::floored() {
        let (plain, moved) =
            (yard.person([0.0, 0.0, 0.0]), yard.person_with([0.0, 0.0, 4.0], |step| step.default_step()));
        yard.block([2.0, 0.3, 20.0], [3.0, 0.15, 0.0]);
        for tick in 0..200 {
            let input = toward(DVec3::X).jumping(tick % 70 > 50).holding(GO, true);
            [plain, moved].into_iter().for_each(|who| yard.world.set_input(who, input).unwrap());
            yard.world.step();
            assert_at(yard.feet(moved) - DVec3::Z * 4.0, yard.feet(plain), 1e-9);
        }
        assert_eq!((yard.state(moved), yard.view(moved).active_move()), (State::Custom, Some("test")));
        assert_eq!(yard.view(moved).move_state::<u32>("test"), Ok(200));
    }
}

#[test]
fn a_tap_between_two_ticks_begins_a_move_of_one_who_rests() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let who = yard.person_with([0.0; 3], |step| step.leap(3.0));
    yard.play(1.0);
    yard.world.set_input(who, go()).unwrap();
    let events = yard.hold(who, Input::new(), 0.1);
    assert!(matches!(events[..], [Event::Jumped { .. }]));
    assert_eq!((yard.state(who), yard.view(who).move_state::<u32>("test")), (State::Jump, Ok(1)));
}

#[test]
fn casts_and_contacts_are_in_the_characters_frame() {
    for mut yard in Yard::floored() {
        let wall = yard.solid(Solid::cuboid([1.0, 4.0, 4.0]).at([2.5, 2.0, 0.0]).tagged("brick"));
        let who = yard.person_with([0.0; 3], move |step| {
            let gap = 1.7 - step.position().x;
            let ball = Shape::sphere(0.3);
            let from = Pose::at(step.centre());
            let hits =
                [step.cast(DVec3::ZERO, DVec3::X * 3.0), step.wall(2.0), step.sweep(&ball, from, DVec3::X * 3.0)];
            for hit in hits.map(Option::unwrap) {
                assert_near(hit.distance, gap, 1e-4);
                assert_at(hit.normal, DVec3::NEG_X, 1e-9);
                assert_eq!((hit.object, step.tag(&hit)), (wall.into(), Some("brick")));
                assert_at(step.locate(hit.anchor).unwrap(), hit.point, 1e-9);
            }
            assert_near(step.ray(step.centre(), DVec3::X, 5.0).unwrap().point.x, 2.0, 1e-9);
            assert_eq!(step.overlap(&Shape::sphere(0.1), Pose::at([2.0, 1.0, 0.0])).len(), 1);
            assert!(step.fits(DVec3::NEG_X) && !step.fits(DVec3::X * (gap + 0.1)));
            assert_near(step.ground_below(DVec3::Y, 2.0).unwrap().distance, 1.0, 1e-4);
            step.set_velocity(DVec3::X * 4.0);
            step.walk();
            assert_eq!(step.contacts().any(|contact| contact.object == wall.into()), gap < 4.0 * step.dt());
        });
        yard.hold(who, go(), 1.0);
        assert_at(yard.feet(who), [1.7, 0.0, 0.0], MM);
        assert_eq!(yard.view(who).move_state::<u32>("test"), Ok(60));
    }
}

#[test]
fn one_who_rides_a_frame_in_the_air_keeps_its_place_there_and_then_its_speed() {
    let mut yard = Yard::on(Frame::new());
    let crane = yard.frame(Frame::new().moving(Motion::new().velocity([30.0, 0.0, 0.0]).spin([0.0, 50.0, 0.0])));
    let who = yard.person_with([0.0, 5.0, 3.0], move |step| {
        step.ride(crane);
        step.set_velocity(DVec3::ZERO);
        step.float(DVec3::ZERO);
    });
    yard.hold(who, go(), 3.0);
    assert_at(feet_in(&yard.world, who, crane), [0.0, 5.0, 3.0], 1e-9);
    yard.hold(who, Input::new(), 1.0);
    assert_eq!(yard.view(who).frame(), FrameId::WORLD);
    assert_near(yard.view(who).world_velocity().x, 30.0, 2.7);
}

#[test]
fn a_changed_capsule_lasts_until_there_is_room_for_the_usual_one() {
    for mut yard in Yard::floored() {
        yard.block([4.0, 1.0, 4.0], [4.0, 1.0, 0.0]);
        let who = yard.person_with([0.0; 3], |step| assert!(step.resize(0.2, 0.4) && !step.resize(30.0, 60.0)));
        yard.block([1.0, 9.0, 90.0], [-2.0, 0.0, 0.0]);
        yard.block([90.0, 1.0, 90.0], [0.0, 3.0, 0.0]);
        yard.hold(who, toward(DVec3::X).holding(GO, true), 0.8);
        yard.hold(who, Input::new(), 0.5);
        assert!(yard.feet(who).x > 3.0 && yard.view(who).active_move().is_none());
        assert_eq!((yard.view(who).radius(), yard.view(who).height()), (0.2, 0.4));
        yard.hold(who, toward(DVec3::X), 1.0);
        assert_eq!((yard.view(who).radius(), yard.view(who).height()), (0.3, 1.8));
        assert_near(yard.feet(who).y, 0.0, MM);
    }
}

#[test]
fn a_refused_call_ends_the_move_and_is_reported() {
    type Rule = fn(&mut Step);
    let cases: [(Rule, &str); 4] = [
        (|step| step.set_velocity(DVec3::NAN), "velocity"),
        (|step| (0..2).for_each(|_| step.walk()), "moves once"),
        (|step| _ = step.ray(DVec3::ZERO, DVec3::ZERO, 1.0), "direction"),
        (|step| _ = step.resize(1.0, 0.5), "height"),
    ];
    for (rule, word) in cases {
        let mut yard = Yard::on(Frame::new()).with_floor();
        let who = yard.person_with([0.0; 3], rule);
        yard.hold(who, go(), 1.0 / 60.0);
        let [error] = yard.world.move_errors() else { panic!("{:?}", yard.world.move_errors()) };
        assert!(error.to_string().contains(word) && error.to_string().contains("\"test\""), "{error}");
        assert_eq!((yard.state(who), yard.view(who).move_state::<u32>("test")), (State::Idle, Ok(0)));
        yard.world.step();
        assert!(yard.world.move_errors().is_empty());
    }
}

#[test]
fn a_snapshot_replays_a_move_and_names_it_when_it_is_missing() {
    let [_, mut yard] = Yard::floored();
    let who = yard.person_with([0.0; 3], |step| step.fly(step.up() * 2.0 + step.wish()));
    yard.hold(who, toward(DVec3::X).holding(GO, true), 0.5);
    let mut bytes = Vec::new();
    ciborium::into_writer(&yard.world.snapshot(), &mut bytes).unwrap();
    let read = || ciborium::from_reader::<UncheckedSnapshot, _>(&bytes[..]).unwrap();
    assert_eq!(read().with_moves(&Moves::new()).err(), Some(Error::UnknownMove("test".into())));
    assert!(ciborium::from_reader::<Snapshot, _>(&bytes[..]).unwrap_err().to_string().contains("test"));

    let mut copy = World::from(read().with_moves(yard.world.moves()).unwrap());
    yard.play(1.0);
    play(&mut copy, 1.0);
    assert!(yard.feet(who).y > 2.0 && state_of(&copy) == state_of(&yard.world));
}

#[test]
fn the_game_begins_ends_and_edits_a_move_and_its_mistakes_change_nothing() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let who = yard.person_with([0.0; 3], |_| ());
    let world = &mut yard.world;
    world.set_input(who, go()).and_then(|()| world.character_mut(who)?.set_move_state("test", &7_u32)).unwrap();
    world.step();
    world.character_mut(who).unwrap().leave();
    world.step();
    assert_eq!(world.character(who).unwrap().move_state::<u32>("test"), Ok(8));
    world.character_mut(who).unwrap().begin_move("test").unwrap();
    world.step();
    assert_eq!(world.character(who).unwrap().move_state::<u32>("test"), Ok(9));

    let unknown = Error::UnknownMove("glide".into());
    assert_eq!(refusal(world, |world| world.add_character(Character::new().with_move("glide"))), unknown);
    assert_eq!(refusal(world, |world| world.character_mut(who)?.set_moves(["glide"])), unknown);
    assert_invalid(world, "moves", |world| world.character_mut(who)?.set_moves(["test", "test"]));
    assert_invalid(world, "axes", |world| world.set_input(who, go().with_axes([f32::NAN])));
    for state in ["seven".to_owned(), "long".repeat(300)] {
        let error = refusal(world, |world| world.character_mut(who)?.set_move_state("test", &state));
        assert!(matches!(error, Error::MoveState { .. }), "{error}");
    }
}
