use aboard::{Crate, Keep, Object, Seat};

use super::*;

/// A character that faces +X, with a shield whose front is 0.55 m before it.
fn knight(yard: &mut Yard, feet: [f64; 3]) -> (CharacterId, FrameId) {
    let who = yard.person(feet);
    let frame = yard.world.character_mut(who).unwrap().own_frame();
    block(&mut yard.world, frame, [1.2, 1.6, 0.1], [0.0, 0.9, -0.5]);
    (who, frame)
}

#[test]
fn a_hit_box_follows_its_character_and_is_met_only_by_queries() {
    for mut yard in Yard::floored() {
        let (who, other) = (yard.person([0.0; 3]), yard.person([3.0, 0.0, 0.8]));
        let frame = yard.world.character_mut(who).unwrap().own_frame();
        let head = yard.world.add_solid(Solid::sphere(0.7).on(frame).at([0.0, 1.6, 0.0]).query_only(true)).unwrap();
        yard.hold(who, toward(DVec3::X).jumping(true), 1.5);
        assert_at(yard.feet(other), [3.0, 0.0, 0.8], 1e-9);
        for alpha in [0.0, 0.4, 1.0] {
            let feet = yard.view(who).pose_at(alpha).position;
            let shoot =
                |query: aboard::Query| query.as_drawn(alpha).ray(feet + DVec3::Y * 5.0, DVec3::NEG_Y, 4.0).unwrap();
            let hit = shoot(yard.world.query()).unwrap();
            assert_eq!(hit.object, head.into());
            assert_near(hit.distance, 2.7, 1e-6);
            assert_eq!(
                [shoot(yard.world.query().ignoring(who)), shoot(yard.world.query().solids_only())],
                [None, None]
            );
        }
        assert_eq!(yard.world.frame(frame).unwrap().owner(), Some(who.into()));
    }
}

#[test]
fn an_aura_notices_others_and_not_its_owner_and_goes_with_it() {
    for mut yard in Yard::floored() {
        let (who, other) = (yard.person([0.0; 3]), yard.person([6.0, 0.0, 1.0]));
        let frame = yard.world.character_mut(who).unwrap().own_frame();
        let aura = yard.world.add_volume(Volume::trigger(Shape::sphere(2.0)).on(frame)).unwrap();
        let events = yard.hold(who, toward(DVec3::X), 2.5);
        let is_other = |who: Object| who == other.into();
        assert!(
            matches!(events[..], [Event::Entered { who: a, .. }, Event::Exited { who: b, .. }] if is_other(a) && is_other(b))
        );
        yard.world.character_mut(who).unwrap().teleport(yard.deck, Pose::at([0.0, 0.0, 9.0])).unwrap();
        assert_at(yard.world.frame(frame).unwrap().local_pose().position, [0.0, 0.0, 9.0], 1e-9);
        assert_eq!(yard.hold(who, Input::new(), 0.1), []);
        yard.world.remove_character(who).unwrap();
        assert!(yard.world.frame(frame).is_err() && yard.world.volume(aura).is_err());
        yard.play(0.1);
    }
}

#[cfg(feature = "bodies")]
#[test]
fn a_shield_stops_a_walker_and_a_ball_and_never_its_bearer() {
    for mut yard in Yard::floored() {
        let ((who, _), other) = (knight(&mut yard, [0.0; 3]), yard.person([3.0, 0.0, 0.0]));
        yard.hold(other, toward(DVec3::NEG_X), 1.5);
        assert_at(yard.feet(other), [0.85, 0.0, 0.0], MM);
        yard.world.set_input(other, Input::new()).unwrap();
        yard.hold(who, toward(DVec3::X), 1.0);
        assert!(yard.feet(who).x > 4.5);
        assert_near(yard.feet(other).x - yard.feet(who).x, 0.85, 0.01);
    }
    let mut yard = Yard::on(Frame::new()).with_floor();
    knight(&mut yard, [0.0; 3]);
    let ball = yard.ball([5.0, 1.2, 0.5], Body::new().mass(5.0).velocity([-40.0, 0.0, 0.0]));
    yard.play(1.0);
    assert!(yard.world.frame(ball).unwrap().pose().position.x > 0.74);
}

#[cfg(feature = "bodies")]
#[test]
fn a_shield_moves_neither_a_crate_nor_a_heavy_body() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let (who, _) = knight(&mut yard, [0.0; 3]);
    let (held, ball) = (yard.cube([3.0, 0.5, 0.0]), yard.ball([1.5, 0.2, 0.58], Body::new().mass(900.0)));
    yard.hold(who, toward(DVec3::X), 2.0);
    assert_at(yard.centre(held), [3.0, 0.5, 0.0], 1e-9);
    assert_at(yard.world.frame(ball).unwrap().pose().position, [1.5, 0.2, 0.58], 0.005);
    yard.hold(who, toward(DVec3::X).grabbing(true), 1.0);
    assert!(yard.centre(held).x > 4.5);
}

#[cfg(feature = "bodies")]
#[test]
fn what_lies_on_a_hat_falls_when_its_wearer_leaves() {
    let mut yard = Yard::on(Frame::new()).with_floor();
    let who = yard.person([0.0; 3]);
    let frame = yard.world.character_mut(who).unwrap().own_frame();
    block(&mut yard.world, frame, [3.0, 0.1, 3.0], [0.0, 1.95, 0.0]);
    let (other, ball) = (yard.person([0.0, 2.5, 1.0]), yard.ball([0.0, 2.5, -1.0], Body::new().mass(1.0)));
    yard.play(3.0);
    let height = |yard: &Yard| yard.world.frame(ball).unwrap().pose().position.y;
    assert_eq!((yard.state(other), yard.view(other).frame()), (State::Idle, yard.deck));
    assert_near(height(&yard), 2.2, 0.005);
    yard.hold(who, toward(DVec3::X), 3.0);
    assert_near(yard.feet(other).y, 0.0, MM);
    assert_near(height(&yard), 0.2, 0.005);
}

#[test]
fn it_outlives_the_deck_and_nothing_that_would_ride_it_is_taken() {
    let [_, mut yard] = Yard::floored();
    let (who, frame) = knight(&mut yard, [3.0, 0.0, 0.0]);
    let (deck, world) = (yard.deck, &mut yard.world);
    let arm = world.add_frame(Frame::new().on(frame)).unwrap();
    let chair = world.add_frame(Frame::new()).unwrap();
    world.add_seat(Seat::new().on(chair)).unwrap();
    let errors = [
        refusal(world, |world| world.add_crate(Crate::new().on(arm))),
        refusal(world, |world| world.add_seat(Seat::new().on(arm))),
        refusal(world, |world| world.add_volume(Volume::water(Shape::sphere(1.0)).on(arm))),
        #[cfg(feature = "bodies")]
        refusal(world, |world| world.add_body(arm, Body::new())),
        refusal(world, |world| world.character_mut(who)?.teleport(arm, Pose::IDENTITY)),
        refusal(world, |world| world.frame_mut(chair)?.attach(arm, Keep::World)),
    ];
    assert!(errors.iter().all(|error| *error == Error::OnCharacter(arm)), "{errors:?}");
    play(world, 0.5);
    world.remove_frame(deck).unwrap();
    let mut copy = World::from(postcard::from_bytes::<aboard::Snapshot>(&state_of(world)).unwrap());
    play(&mut copy, 0.5);
    assert_at(copy.frame(arm).unwrap().pose().position, copy.character(who).unwrap().pose().position, 1e-9);
}
