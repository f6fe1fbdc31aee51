//! What an animator reads from a sailor on a fast ship, and the root motion that it gives back.

use aboard::{Character, Error, Event, Frame, Input, Motion, Parameter, Solid, State, World};

fn main() -> Result<(), Error> {
    let mut world = World::default();
    let ship = world.add_frame(Frame::new().moving(Motion::new().velocity([40.0, 0.0, 0.0]).spin([0.0, 10.0, 0.0])))?;
    world.add_solid(Solid::cuboid([10.0, 1.0, 30.0]).at([0.0, -0.5, 0.0]).on(ship).tagged("planks"))?;
    let sailor = world.add_character(Character::new().on(ship))?;
    world.step();

    // Speed and turn rate are relative to the deck, so they go straight into a blend tree.
    let it = world.character(sailor)?;
    let (speed, footsteps) = (it.velocity().length(), it.ground().and_then(|ground| ground.tag));
    println!("{} at {speed} m/s on {footsteps:?}", it.state().name());
    assert_eq!((it.state(), speed, it.turn_rate(), footsteps), (State::Idle, 0.0, 0.0, Some("planks")));

    // The game fires a trigger, and the clip that it starts moves the body 5 cm a tick.
    world.character_mut(sailor)?.set_parameter("lunge", Parameter::Trigger)?;
    world.step();
    assert!(world.parameter_writes().iter().any(|write| &*write.name == "lunge"));
    for _ in 0..20 {
        world.set_input(sailor, Input::new().root_motion([0.0, 0.0, -0.05]))?;
        world.step();
    }
    let lunged = -world.character(sailor)?.local_pose().position.z;
    println!("lunged {lunged:.2} m along the deck");
    assert!((lunged - 1.0).abs() < 1e-6);

    // A landing tells how hard it was.
    world.set_input(sailor, Input::new().jumping(true))?;
    let mut impact = 0.0;
    for _ in 0..90 {
        world.step();
        for event in world.events() {
            if let Event::Landed { speed, .. } = *event {
                impact = speed;
            }
        }
    }
    println!("landed at {impact:.1} m/s");
    assert!((impact - 5.0).abs() < 0.05);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
