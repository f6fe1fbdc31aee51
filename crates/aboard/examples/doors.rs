//! A called lift with a rider, and a door that turns back rather than crush someone.

use aboard::{Character, Ends, Error, Event, Frame, Motion, OnCrush, Solid, World};

fn main() -> Result<(), Error> {
    let mut world = World::default();
    let shaft = Motion::new().path([[0.0, 0.0, 0.0], [0.0, 12.0, 0.0]], 2.0, Ends::Stop);
    let lift = world.add_frame(Frame::new().moving(shaft).paused())?;
    world.add_solid(Solid::cuboid([4.0, 0.2, 4.0]).at([0.0, -0.1, 0.0]).on(lift))?;
    world.add_solid(Solid::cuboid([1.0, 2.5, 0.4]).at([-1.5, 1.25, 0.0]).on(lift))?;
    let rider = world.add_character(Character::new().on(lift))?;

    // The second floor is 8 m up, which is 4 s into the motion.
    world.frame_mut(lift)?.play_to(4.0)?;
    while world.frame(lift)?.playhead().is_some_and(|head| head.playing) {
        world.step();
    }
    let height = world.character(rider)?.pose().position.y;
    println!("the lift arrived at tick {}, with its rider {height:.2} m up", world.tick());
    assert!((height - 8.0).abs() < 1e-3);

    // The rider stands in the way of the lift's door.
    let closing = Motion::new().path([[2.0, 0.0, 0.0], [0.0, 0.0, 0.0]], 1.0, Ends::Stop);
    let door = world.add_frame(Frame::new().on(lift).moving(closing).on_crush(OnCrush::Reverse))?;
    world.add_solid(Solid::cuboid([2.0, 2.5, 0.4]).at([0.0, 1.25, 0.0]).on(door))?;
    let mut turned_back = false;
    for _ in 0..240 {
        world.step();
        turned_back |= world.events().iter().any(|event| matches!(event, Event::Blocked { .. }));
        assert!(!world.character(rider)?.is_crushed());
    }
    let gap = world.frame(door)?.local_pose().position.x;
    println!("the door turned back, and is {gap:.2} m open");
    assert!(turned_back && gap == 2.0);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
