use super::*;

#[test]
fn an_effect_goes_as_far_at_any_tick_rate_and_leaves_no_speed() {
    for (mut yard, rate) in Yard::floored().into_iter().zip([20.0, 144.0]) {
        yard.world.set_tick_rate(rate).unwrap();
        let who = yard.person([0.0; 3]);
        yard.play(0.5);
        let mut character = yard.world.character_mut(who).unwrap();
        character.add_effect(Effect::new([0.0, 0.0, -10.0], Space::Body, 0.33)).unwrap();
        character.add_effect(Effect::new([0.0, 0.0, 8.0], Space::Frame, 0.41).fading()).unwrap();
        yard.play(1.0);
        assert_at(yard.feet(who), [3.3, 0.0, 1.64], 1e-6);
        assert!(!yard.view(who).has_effects() && yard.state(who) == State::Idle);
    }
}

#[test]
fn an_effect_adds_to_swimming_and_to_a_move_and_stops_at_a_wall() {
    for mut yard in Yard::floored() {
        yard.volume(Volume::water(Shape::cuboid([20.0, 10.0, 4.0])).at([0.0, 5.0, 10.0]));
        yard.block([1.0, 9.0, 2.0], [2.5, 0.0, -10.0]);
        let hover = |step: &mut Step| step.float(DVec3::ZERO);
        let people =
            [yard.person([0.0, 3.0, 10.0]), yard.person_with([0.0, 3.0, 0.0], hover), yard.person([0.0, 0.0, -10.0])];
        yard.hold(people[1], go(), 0.1);
        for who in people {
            yard.world
                .character_mut(who)
                .unwrap()
                .add_effect(Effect::new([300.0, 0.0, 0.0], Space::Frame, 0.02))
                .unwrap();
        }
        yard.play(0.2);
        for (who, x) in people.into_iter().zip([6.0, 6.0, 1.7]) {
            assert_near(yard.feet(who).x, x, MM);
        }
        assert_eq!(yard.state(people[0]), State::Swim);
    }
}

#[test]
fn an_upward_effect_lifts_and_a_bad_one_is_refused() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let who = yard.person([0.0; 3]);
    yard.play(0.5);
    yard.world.character_mut(who).unwrap().add_effect(Effect::new(DVec3::Y * 6.0, Space::World, 0.5)).unwrap();
    yard.play(0.5);
    assert_near(yard.feet(who).y, 3.0 - 9.81 / 8.0, MM);
    let bad = Effect::new(DVec3::X, Space::World, -1.0);
    assert_invalid(&mut yard.world, "seconds", |world| world.character_mut(who)?.add_effect(bad));
}
