use aboard::Field;

use super::*;

/// Weightless between x = -20 and 20.
fn stations() -> [Yard; 2] {
    Yard::floored().map(|mut yard| {
        yard.volume(Volume::interior(Shape::sphere(90.0)));
        yard.world
            .add_field(Field::direction([0.0; 3]).within(Shape::cuboid([40.0, 90.0, 90.0])).on(yard.deck))
            .unwrap();
        yard
    })
}

#[test]
fn thrust_goes_any_way_and_then_it_coasts() {
    let looking_up = Input::walk([0.0, 0.0, -1.0]).in_space(Space::Look).looking(0.0, 30.0);
    let thrusts = [
        (toward([0.6, 0.8, 0.0]), DVec3::new(0.6, 0.8, 0.0)),
        (Input::new().jumping(true), DVec3::Y),
        (Input::new().crouching(true), DVec3::NEG_Y),
        (looking_up, DVec3::new(0.75_f64.sqrt(), 0.5, 0.0)),
    ];
    for (input, direction) in thrusts {
        for mut yard in stations() {
            let who = yard.person([0.0, 10.0, 0.0]);
            yard.play(0.1);
            yard.hold(who, input, 0.5);
            yard.hold(who, Input::new(), 0.5);
            assert_at(yard.pace(who), direction * 3.0, 1e-6);
            assert_eq!(yard.state(who), State::Float);
            assert_at(yard.up(who), DVec3::Y, 1e-9);
        }
    }
}

#[test]
fn it_slides_along_a_floor_without_landing_and_falls_where_gravity_begins() {
    for mut yard in stations() {
        let who = yard.person([10.0, 1.0, 0.0]);
        assert_eq!(yard.hold(who, toward([0.6, -0.8, 0.0]), 1.5), []);
        assert_near(yard.feet(who).y, 0.0, 0.1 * MM);
        assert_eq!((yard.state(who), yard.view(who).is_grounded()), (State::Float, false));
        yard.hold_until(who, toward(DVec3::X), State::Walk);
        assert_near(yard.feet(who).x, 20.2, 0.3);
        yard.hold_until(who, toward(DVec3::NEG_X), State::Float);
    }
}
