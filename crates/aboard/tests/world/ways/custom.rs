use aboard::CustomState;

use super::*;

fn dash() -> CustomState {
    CustomState::new("dash").moving([0.0, 0.0, -15.0], Space::Body).gravity_scale(0.0).lasting(0.4)
}

fn enter(yard: &mut Yard, who: CharacterId, state: CustomState) {
    yard.world.character_mut(who).unwrap().enter(state).unwrap();
}

#[test]
fn a_dash_ignores_input_crosses_a_gap_and_ends_by_itself() {
    for mut yard in Yard::empty() {
        yard.block([2.0, 1.0, 4.0], [0.0, -0.5, 0.0]);
        yard.block([20.0, 1.0, 4.0], [15.0, -0.5, 0.0]);
        let who = yard.person([0.0; 3]);
        yard.play(0.1);
        enter(&mut yard, who, dash());
        yard.hold(who, toward(DVec3::Z).jumping(true), 0.2);
        assert_eq!(yard.view(who).custom_state().map(|state| &*state.name), Some("dash"));
        yard.hold(who, Input::new(), 0.2);
        assert_at(yard.feet(who), [6.0, 0.0, 0.0], MM);
        assert_ne!(yard.state(who), State::Custom);
        yard.hold_until(who, Input::new(), State::Idle);
    }
}

#[test]
fn a_dash_takes_steps_and_stops_at_a_thin_wall() {
    for mut yard in Yard::floored() {
        yard.block([8.0, 0.3, 4.0], [5.0, 0.15, 0.0]);
        yard.block([0.01, 4.0, 4.0], [4.005, 2.0, 0.0]);
        let who = yard.person([0.0; 3]);
        enter(&mut yard, who, dash());
        yard.play(1.0);
        assert_at(yard.feet(who), [3.7, 0.3, 0.0], MM);
    }
}

#[test]
fn a_glide_falls_slowly_until_the_game_ends_it() {
    for mut yard in Yard::floored() {
        yard.volume(Volume::interior(Shape::sphere(90.0)));
        let who = yard.person([0.0, 10.0, 0.0]);
        enter(&mut yard, who, CustomState::new("glide").moving([4.0, 0.0, 0.0], Space::Frame).gravity_scale(0.1));
        yard.play(2.0);
        assert_at(yard.feet(who), [8.0, 10.0 - 0.981 * 2.0, 0.0], MM);
        assert!(yard.play(4.0).iter().any(|event| matches!(event, Event::Landed { .. })));
        assert_eq!(yard.state(who), State::Custom);
        yard.world.character_mut(who).unwrap().leave();
        assert_eq!(yard.state(who), State::Idle);
    }
}

#[test]
fn it_is_saved_and_rolled_back_with_its_data() {
    for mut yard in Yard::floored() {
        let who = yard.person([0.0; 3]);
        enter(&mut yard, who, dash().with_data([7.0]));
        yard.play(0.1);
        let (saved, own) = (postcard::to_stdvec(&yard.world.snapshot()).unwrap(), yard.view(who).snapshot());
        let rest = |yard: &mut Yard| {
            yard.watch(1.0, |yard| (yard.view(who).local_pose(), yard.view(who).custom_state().cloned()))
        };
        let first = rest(&mut yard);
        assert_eq!(first[0].1.as_ref().unwrap().data, [7.0]);
        yard.world.restore(&postcard::from_bytes(&saved).unwrap());
        assert_eq!(rest(&mut yard), first);
        yard.world.character_mut(who).unwrap().restore(&own).unwrap();
        assert_eq!(rest(&mut yard)[5].1, first[5].1);
    }
}

#[test]
fn a_bad_state_is_refused_by_name() {
    let [mut yard, _] = Yard::floored();
    let who = yard.person([0.0; 3]);
    let bad = [
        (CustomState::new(""), "name"),
        (dash().lasting(-1.0), "seconds"),
        (dash().moving([f64::NAN; 3], Space::World), "velocity"),
        (dash().with_data([0.0; 65]), "data"),
    ];
    for (state, name) in bad {
        assert!(yard.world.character_mut(who).unwrap().enter(state).unwrap_err().to_string().starts_with(name));
    }
    assert_eq!(yard.state(who), State::Idle);
}
