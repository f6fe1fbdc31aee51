use super::*;

#[test]
fn the_opposite_up_is_reached_smoothly_with_the_heading_kept() {
    for mut yard in in_space().map(Yard::with_floor) {
        yard.block([20.0, 1.0, 20.0], [0.0, 2.5, 0.0]);
        yard.field(Field::direction([0.0, -9.81, 0.0]));
        let who = yard.person([0.0; 3]);
        yard.play(0.5);
        yard.field(Field::direction([0.0, 9.81, 0.0]).priority(1));
        assert_near(yard.sharpest_turn(who, 2.0), 12.0, 0.01);
        assert_eq!(yard.state(who), State::Idle);
        assert_at(yard.feet(who), [0.0, 2.0, 0.0], 0.15);
        assert_at(yard.up(who), DVec3::NEG_Y, 1e-9);
        assert_at(yard.pose(who).vector(DVec3::NEG_Z), DVec3::X, 1e-6);
    }
}

#[test]
fn a_hop_to_the_next_planet_lands_upright() {
    for rate in [30.0, 60.0, 240.0] {
        for mut yard in in_space() {
            yard.world.set_tick_rate(rate).unwrap();
            yard.planet([0.0; 3], 10.0);
            yard.planet([2.0, 26.0, 1.0], 10.0);
            let who = yard.tuned_person([0.0, 10.0, 0.0], |it| it.jump_speed = 9.0);
            yard.world.set_input(who, Input::new().jumping(true)).unwrap();
            assert!(yard.sharpest_turn(who, 4.0) <= 720.01 / rate);
            assert_at(yard.feet(who) - yard.up(who) * 10.0, [2.0, 26.0, 1.0], 0.1 * MM);
            assert_eq!(yard.state(who), State::Idle);
        }
    }
}

#[test]
fn however_fast_it_turns_it_never_passes_a_thin_wall() {
    let sheet = Shape::height_field([0.0; 4], 2, 40.0).unwrap();
    for (speed, pull) in [720.0, 1e5]
        .into_iter()
        .flat_map(|speed| [[9.0, -9.5, 0.0], [-9.0, 0.0, 0.0], [-9.0, -9.5, 0.0]].map(|pull| (speed, pull)))
    {
        for mut yard in in_space().map(Yard::with_floor) {
            for x in [-0.35, 2.0] {
                yard.solid(Solid::new(sheet.clone()).at([x, 0.0, 0.0]).rotated(Rotator::from_roll(90.0)));
            }
            yard.field(Field::direction([0.0, -9.81, 0.0]));
            let who = yard.tuned_person([0.0; 3], |it| it.upright_speed = speed);
            yard.play(0.1);
            yard.field(Field::direction(pull).priority(1));
            for body in yard.watch(1.0, |yard| yard.pose(who)) {
                let ends = [0.3, 1.5].map(|height| body.point(DVec3::Y * height).x);
                assert!(ends.iter().all(|x| (-0.051..1.701).contains(x)), "{ends:?} at {speed} toward {pull:?}");
            }
            assert_at(yard.up(who), -DVec3::from(pull).normalize(), 1e-9);
        }
    }
}

#[test]
fn with_no_room_to_turn_it_waits_until_there_is() {
    for mut yard in in_space().map(Yard::with_floor) {
        for z in [-0.9, 0.9] {
            yard.block([8.0, 6.0, 1.0], [0.0, 3.0, z]);
        }
        yard.block([40.0, 1.0, 40.0], [0.0, 12.5, 0.0]);
        yard.field(Field::direction([0.0, 9.81, 0.0]));
        let who = yard.person([0.0; 3]);
        for body in yard.watch(0.8, |yard| yard.pose(who)) {
            assert!([0.3, 1.5].iter().all(|&height| body.point(DVec3::Y * height).z.abs() < 0.101));
        }
        yard.play(2.0);
        assert_at(yard.up(who), DVec3::NEG_Y, 1e-9);
        assert_near(yard.feet(who).y, 12.0, 0.1 * MM);
    }
}

#[test]
fn one_that_arrives_tilted_rights_itself_before_it_lands() {
    for mut yard in Yard::floored() {
        let head_down = aboard::Character::new().on(yard.deck).at([0.0, 2.0, 0.0]).rotated(Rotator::from_roll(150.0));
        let who = yard.world.add_character(head_down.tuned(|it| it.upright_speed = 60.0)).unwrap();
        let landed = |yard: &Yard| yard.world.events().iter().any(|event| matches!(event, Event::Landed { .. }));
        let ticks =
            yard.watch(4.0, |yard| (degrees(yard.up(who), DVec3::Y), landed(yard), yard.view(who).is_grounded()));
        assert!(ticks.iter().all(|&(tilt, _, grounded)| tilt <= 30.001 || !grounded));
        assert_eq!(ticks.iter().filter(|tick| tick.1).count(), 1);
        assert_near(yard.feet(who).y, 0.0, 0.1 * MM);
        assert_at(yard.up(who), DVec3::Y, 1e-9);
    }
}

#[test]
fn walking_into_a_sideways_field_ends_on_its_wall() {
    for mut yard in in_space().map(Yard::with_floor) {
        yard.block([1.0, 40.0, 40.0], [8.5, 0.0, 0.0]);
        yard.field(Field::direction([0.0, -9.81, 0.0]));
        yard.field(
            Field::direction([9.81, 0.0, 0.0]).at([6.0, 0.0, 0.0]).within(Shape::cuboid([4.0, 40.0, 40.0])).priority(1),
        );
        let who = yard.person([0.0; 3]);
        yard.world.set_input(who, ahead()).unwrap();
        assert!(yard.sharpest_turn(who, 3.0) <= 12.01);
        assert_at(yard.up(who), DVec3::NEG_X, 1e-9);
        assert!(yard.state(who) == State::Walk && yard.feet(who).y > 6.0, "{}", yard.feet(who));
    }
}
