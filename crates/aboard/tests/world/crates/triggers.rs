use aboard::{Layers, Object, Pose, Shape, Volume};

use super::*;

/// Who crossed, and whether inward.
fn crossings(events: &[Event]) -> Vec<(Object, bool)> {
    let crossing = |event: &Event| match *event {
        Event::Entered { who, .. } => Some((who, true)),
        Event::Exited { who, .. } => Some((who, false)),
        _ => None,
    };
    events.iter().filter_map(crossing).collect()
}

fn plate() -> Volume {
    Volume::trigger(Shape::cuboid([0.5, 0.1, 0.5])).at([4.0, 0.05, 0.0])
}

#[test]
fn a_pressure_plate_notices_a_crate_until_it_is_gone() {
    for mut yard in Yard::floored() {
        let plate = yard.volume(plate());
        let (holder, cube) = yard.held_cube();
        assert_eq!(crossings(&yard.hold(holder, gripping(PUSH), 2.0)), [(cube.into(), true)]);
        assert_eq!(crossings(&yard.hold(holder, Input::new(), 5.0)), []);
        assert_eq!(yard.world.occupants(plate).unwrap().collect::<Vec<_>>(), [cube.into()]);
        yard.world.remove_crate(cube).unwrap();
        assert_eq!(crossings(&yard.play(1.0)), [(cube.into(), false)]);
        assert_eq!(yard.world.occupants(plate).unwrap().count(), 0);
    }
}

#[test]
fn one_that_passes_right_through_enters_and_exits_in_a_tick() {
    for mut yard in Yard::floored() {
        yard.volume(Volume::trigger(Shape::cuboid([0.01, 4.0, 4.0])).at([25.0, 0.0, 0.0]));
        let runner = yard.tuned_person([0.0; 3], |it| (it.walk_speed, it.start_time) = (600.0, 0.001));
        yard.world.set_input(runner, toward(PUSH)).unwrap();
        let mut ticks = yard.watch(0.1, |yard| crossings(yard.world.events()));
        ticks.retain(|tick| !tick.is_empty());
        assert_eq!(ticks, [[(runner.into(), true), (runner.into(), false)]]);
    }
}

#[test]
fn a_trigger_that_sweeps_past_reports_each_pass_once() {
    for speed in [25.0, 170.0, 1500.0] {
        for mut yard in Yard::floored() {
            let arm = yard.frame(Frame::new().spinning([0.0, speed, 0.0]));
            yard.world
                .add_volume(Volume::trigger(Shape::cuboid([6.0, 1.0, 0.05])).on(arm).at([5.0, 0.5, 0.0]))
                .unwrap();
            let cube = yard.cube([-5.0, 0.5, 0.0]);
            assert_eq!(
                crossings(&yard.play(3.0 * 360.0 / speed)),
                [(cube.into(), true), (cube.into(), false)].repeat(3)
            );
        }
    }
}

#[test]
fn only_where_a_tick_finds_things_counts() {
    for mut yard in Yard::floored() {
        let plate = yard.volume(plate());
        let walker = yard.person([0.0; 3]);
        let mut visit = |places: &[f64]| {
            for &x in places {
                let feet = Pose::new([x, 0.0, 0.0], Rotator::default());
                yard.world.character_mut(walker).unwrap().teleport(yard.deck, feet).unwrap();
            }
            crossings(&yard.play(0.1))
        };
        assert_eq!(visit(&[4.0, 0.0, 4.0, 8.0]), []);
        assert_eq!(visit(&[4.0, 0.0, 4.0]), [(walker.into(), true)]);
        assert_eq!(visit(&[0.0, 4.0]), []);
        yard.world.remove_volume(plate).unwrap();
        assert_eq!(crossings(&yard.play(0.1)), [(walker.into(), false)]);
    }
}

#[test]
fn a_trigger_ignores_what_it_only_touches_other_layers_and_the_crate_that_carries_it() {
    for mut yard in Yard::floored() {
        yard.volume(Volume::trigger(Shape::cuboid([50.0, 1.0, 50.0])).at([0.0, -0.5, 0.0]));
        yard.volume(Volume::trigger(Shape::sphere(50.0)).mask(Layers::NONE));
        let (cube, holder) = (yard.cube([0.0, 0.5, 0.0]), yard.person([-1.0, 0.0, 0.0]));
        let own = yard.crate_ref(cube).own_frame();
        yard.world.add_volume(Volume::trigger(Shape::sphere(1.5)).on(own)).unwrap();
        assert_eq!(crossings(&yard.hold(holder, gripping(PUSH), 3.0)), [(holder.into(), true)]);
    }
}
