use super::*;

fn swinger(yard: &mut Yard, feet: [f64; 3], hook: Anchor, length: f64) -> CharacterId {
    let who = yard.person_with(feet, move |step| {
        step.tether(hook, length);
        step.fall();
    });
    yard.world.set_input(who, go()).unwrap();
    who
}

#[test]
fn a_swing_has_a_pendulums_period_and_keeps_its_height_for_a_minute() {
    let mut yard = Yard::on(Frame::new());
    let hook = Anchor { frame: FrameId::WORLD, point: DVec3::Y * 0.9 };
    let who = swinger(&mut yard, [5.0 * 0.75_f64.sqrt(), -2.5, 0.0], hook, 5.0);
    let path = yard.watch(60.0, |yard| yard.feet(who));
    assert!(path.iter().all(|feet| (feet.length() - 5.0).abs() < 1e-9));
    assert_near(path[3300..].iter().fold(f64::MIN, |top, feet| top.max(feet.y)), -2.5, 0.005);
    // From 60 degrees, 1.0732 times that of a small swing.
    let crossings = path.windows(2).filter(|pair| pair[0].x * pair[1].x < 0.0).count() as f64;
    assert_near(crossings, 120.0 / (1.0732 * std::f64::consts::TAU * (5.0_f64 / 9.81).sqrt()), 0.6);
}

#[test]
fn a_swing_from_a_frame_at_constant_speed_is_that_from_a_parked_one() {
    let [parked, moving] = [0.0, 80.0].map(|speed| {
        let mut yard = Yard::on(Frame::new().moving(Motion::new().velocity([speed, 0.0, speed / 2.0])));
        let hook = Anchor { frame: yard.deck, point: DVec3::Y * 6.0 };
        let who = swinger(&mut yard, [3.0, 4.0, 0.0], hook, 5.0);
        let path = yard.watch(6.0, |yard| yard.feet(who));
        assert_eq!(yard.view(who).frame(), FrameId::WORLD);
        path
    });
    parked.into_iter().zip(moving).for_each(|(parked, moving)| assert_at(moving, parked, 1e-6));
}

#[test]
fn a_walker_stops_at_the_end_of_its_rope_and_a_short_one_pulls_nobody_through_a_roof() {
    for mut yard in Yard::floored() {
        let hook = Anchor { frame: yard.deck, point: DVec3::Y * 4.9 };
        let who = yard.person_with([0.0; 3], move |step| _ = step.tether(hook, f64::from(step.input().axes[0])));
        yard.hold(who, toward(DVec3::X).holding(GO, true).with_axes([5.0]), 2.0);
        assert_at(yard.feet(who), [3.0, 0.0, 0.0], MM);
        yard.block([20.0, 0.02, 20.0], [0.0, 3.01, 0.0]);
        yard.hold(who, go(), 1.0);
        assert_near(yard.feet(who).y, 1.2, MM);
    }
}

#[cfg(feature = "bodies")]
#[test]
fn a_rope_on_a_body_keeps_the_momentum_of_the_two() {
    for mass in [2.0, 80.0, 5000.0] {
        let mut yard = Yard::on(Frame::new());
        yard.world.set_gravity([0.0; 3]).unwrap();
        let ball = yard.ball([0.0, 0.9, 0.0], Body::new().mass(mass).damping(0.0, 0.0));
        let who = swinger(&mut yard, [2.0, 0.0, 0.0], Anchor { frame: ball, point: DVec3::ZERO }, 3.0);
        yard.world.character_mut(who).unwrap().set_velocity([4.0, 0.0, 0.0]).unwrap();
        yard.play(0.6);
        let [own, pulled] = [yard.view(who).world_velocity().x, yard.world.body(ball).unwrap().world_velocity().x];
        assert_near(80.0 * own + mass * pulled, 320.0, 0.5);
        assert!(
            pulled >= own - 0.01 && 80.0 * own * own + mass * pulled * pulled <= 1280.0,
            "{mass}: {own} and {pulled}"
        );
    }
}
