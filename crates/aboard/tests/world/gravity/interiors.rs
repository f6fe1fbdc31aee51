use super::*;

fn ship() -> Frame {
    Frame::new().moving(Motion::new().velocity([0.0, 0.0, -30.0]).spin([0.0, 25.0, 0.0]).sway(
        [8.0, 2.0, 0.0],
        [0.0; 3],
        3.0,
    ))
}

#[test]
fn a_jump_on_an_open_deck_of_any_shape_comes_down_where_it_began() {
    let corners = [[-9.0, -4.0, -9.0], [9.0, -4.0, -9.0], [0.0, -4.0, 9.0], [0.0, 9.0, 0.0]];
    let shapes = [
        Shape::cuboid([4.0, 8.0, 4.0]),
        Shape::sphere(4.0),
        Shape::capsule(2.0, 9.0),
        Shape::cylinder(2.0, 8.0),
        Shape::hull(corners).unwrap(),
        Shape::mesh(corners, [[0, 1, 2], [1, 2, 3]]).unwrap(),
    ];
    for shape in shapes {
        let mut yard = Yard::on(ship()).with_floor();
        yard.volume(Volume::interior(shape).at([20.0, 3.0, 0.0]));
        let [inside, outside] = [20.0, -20.0].map(|x| yard.tuned_person([x, 0.0, 0.0], |it| it.carry_time = 0.0));
        yard.world.set_input(outside, Input::new().jumping(true)).unwrap();
        yard.hold(inside, Input::new().jumping(true), 0.5);
        assert_at(yard.feet(inside), [20.0, APEX, 0.0], 2.0 * MM);
        assert_eq!(yard.view(outside).frame(), FrameId::WORLD);
        yard.play(1.0);
        assert_at(yard.feet(inside), [20.0, 0.0, 0.0], 0.1 * MM);
    }
}

#[test]
fn leaving_and_boarding_keep_the_world_velocity() {
    let mut yard = Yard::on(Frame::new().moving(Motion::new().velocity([0.0, 0.0, -300.0]).spin([0.0, 0.0, 6.0])));
    yard.world.set_gravity([0.0; 3]).unwrap();
    yard.volume(Volume::interior(Shape::cuboid([4.0; 3])));
    let who = yard.person([0.0; 3]);
    let read = |yard: &Yard| {
        (yard.view(who).frame(), yard.view(who).world_velocity(), yard.view(who).pose().point(DVec3::Y * 0.3))
    };
    for (speed, frames) in [(2.0, [yard.deck, FrameId::WORLD]), (-2.0, [FrameId::WORLD, yard.deck])] {
        let carried = if frames[0] == yard.deck { 0.0 } else { -300.0 };
        yard.world.character_mut(who).unwrap().set_velocity([speed, 0.0, carried]).unwrap();
        let ticks = yard.watch(2.0, read);
        assert_eq!([ticks[0].0, ticks[119].0], frames);
        for pair in ticks.windows(2) {
            assert_at(pair[1].1, pair[0].1, 0.01);
            assert_at((pair[1].2 - pair[0].2) * 60.0, pair[0].1, 0.01);
        }
    }
}

#[test]
fn the_smallest_wins_and_its_edge_does_not_flicker() {
    for mut yard in in_space() {
        let pod = yard.frame(Frame::new());
        yard.world.add_volume(Volume::interior(Shape::cuboid([4.0; 3])).on(pod)).unwrap();
        let who = yard.tuned_person([2.1, 0.0, 0.0], |it| it.carry_time = 0.0);
        for (by, frame) in [(0.0, yard.deck), (-0.2, pod), (0.3, pod), (0.1, yard.deck)] {
            let velocity = yard.world.frame(yard.deck).unwrap().pose().vector(DVec3::X * by);
            yard.world.character_mut(who).unwrap().set_velocity(velocity).unwrap();
            yard.play(1.0);
            assert_eq!(yard.view(who).frame(), frame, "at {}", yard.feet(who));
        }
    }
}

#[test]
fn a_passing_interior_does_not_take_one_who_stands_on_other_ground() {
    for mut yard in Yard::floored() {
        let passing = yard.frame(Frame::new().moving(Motion::new().velocity([3.0, 0.0, 0.0])));
        yard.world.add_volume(Volume::interior(Shape::sphere(3.0)).on(passing)).unwrap();
        let who = yard.person([5.0, 0.0, 0.0]);
        assert_eq!(yard.play(4.0), []);
        assert_at(yard.feet(who), [5.0, 0.0, 0.0], 1e-6);
    }
}

#[test]
fn a_share_of_the_acceleration_is_felt() {
    for share in [0.0, 0.5, 1.0] {
        let mut yard = Yard::on(Frame::new().moving(Motion::new().sway([0.0, 0.0, 2.0], [0.0; 3], 4.0))).with_floor();
        yard.volume(Volume::interior(Shape::sphere(50.0)).felt_acceleration(share));
        let [jumper, stander] = [0.0, 5.0].map(|x| yard.person([x, 0.0, 0.0]));
        yard.play(1.0);
        // It drifts by its start time, times the speed that the deck has lost.
        assert_near(yard.feet(stander).z, share * 0.12 * std::f64::consts::PI, 0.02 * share);
        // From the end of the swing, where the deck is at rest, to its middle, 2 m back.
        let (start, speed) = (yard.feet(jumper).z, yard.view(jumper).velocity().z);
        yard.hold(jumper, Input::new().jumping(true), 1.0);
        assert_near(yard.feet(jumper).z - start - speed, 2.0 * share, 0.04 * share);
    }
}
