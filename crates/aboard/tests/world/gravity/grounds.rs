//! Gravity that belongs to a ground.

use super::*;

/// A slab with gravity of its own, whose top is y = 0 of a new frame.
fn ground(yard: &mut Yard, at: [f64; 3], roll: f64) -> FrameId {
    let frame = yard.frame(Frame::new().at(at).rotated(Rotator::from_roll(roll)));
    floor(&mut yard.world, frame, 12.0);
    yard.world.add_field(Field::direction([0.0, -9.81, 0.0]).on(frame).on_touch()).unwrap();
    frame
}

#[test]
fn walking_on_goes_round_floor_wall_and_ceiling() {
    for mut yard in in_space() {
        let sides = [([0.0, 0.0], 0.0), ([5.0, 5.0], 90.0), ([0.0, 10.0], 180.0), ([-5.0, 5.0], -90.0)];
        let sides = sides.map(|([x, y], roll)| ground(&mut yard, [x, y, 0.0], roll));
        let who = yard.person([0.0; 3]);
        yard.world.set_input(who, ahead()).unwrap();
        let mut stood_on: Vec<_> =
            yard.watch(10.0, |yard| Some(yard.view(who).ground()?.frame)).into_iter().flatten().collect();
        stood_on.dedup();
        assert_eq!(stood_on[..5], [sides[0], sides[1], sides[2], sides[3], sides[0]]);
        assert_near(yard.feet(who).z, 0.0, MM);
    }
}

#[test]
fn it_takes_hold_only_on_touch_and_stays_in_the_air_and_on_plain_ground() {
    for mut yard in Yard::floored() {
        yard.volume(Volume::interior(Shape::sphere(90.0)));
        ground(&mut yard, [5.0, 0.0, 0.0], 90.0);
        yard.block([1.0, 40.0, 12.0], [7.5, 26.0, 0.0]);
        let who = yard.person([0.0; 3]);
        yard.hold(who, ahead(), 0.8);
        assert_at(yard.up(who), DVec3::Y, 1e-9);
        yard.play(3.0);
        assert_near(yard.feet(who).x, 7.0, 0.1 * MM);
        yard.hold(who, Input::new().jumping(true), 0.5);
        assert_near(yard.feet(who).x, 7.0 - APEX, 2.0 * MM);
        assert_at(yard.up(who), DVec3::NEG_X, 1e-9);

        yard.field(Field::direction([0.0, -9.81, 0.0]).priority(1));
        yard.play(1.0);
        assert_at(yard.up(who), DVec3::Y, 1e-9);
    }
}

#[test]
fn what_is_put_down_on_a_ceiling_stays_there() {
    for mut yard in Yard::empty() {
        let ceiling = ground(&mut yard, [0.0, 8.0, 0.0], 180.0);
        let who = person(&mut yard.world, ceiling, [0.0; 3]);
        let cube = yard.world.add_crate(aboard::Crate::new().on(ceiling).at([2.0, 0.5, 0.0])).unwrap();
        yard.play(2.0);
        assert_at(yard.feet(who), [0.0, 8.0, 0.0], 1e-6);
        assert_at(yard.centre(cube), [-2.0, 7.5, 0.0], 1e-6);
    }
}
