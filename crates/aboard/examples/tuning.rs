//! Changing a character in play: its speed, its size and its place.

use aboard::{Character, Error, FrameId, Input, Pose, Solid, World};

fn main() -> Result<(), Error> {
    let mut world = World::default();
    world.add_solid(Solid::cuboid([100.0, 1.0, 100.0]).at([0.0, -0.5, 0.0]))?;
    let roof = Solid::cuboid([20.0, 1.0, 20.0]).at([0.0, 2.5, 0.0]);
    world.add_solid(roof)?;
    let player = world.add_character(Character::new())?;
    world.set_input(player, Input::walk([1.0, 0.0, 0.0]))?;
    (0..20).for_each(|_| world.step());

    // A power-up: it speeds up from the pace that it has.
    world.character_mut(player)?.tune(|settings| settings.walk_speed = 9.0)?;
    (0..20).for_each(|_| world.step());
    let speed = world.character(player)?.velocity().length();
    println!("running at {speed:.1} m/s");
    assert!((speed - 9.0).abs() < 1e-9);

    // It cannot grow under the roof, but can outside.
    let mut giant = world.character_mut(player)?;
    let indoors = giant.tune(|settings| settings.height = 3.0);
    assert_eq!(indoors, Err(Error::NoRoom(player.into())));
    giant.teleport(FrameId::WORLD, Pose::at([30.0, 0.0, 0.0]))?;
    giant.tune(|settings| settings.height = 3.0)?;

    // Disabled, it ignores its input: for a cutscene.
    giant.set_enabled(false);
    (0..20).for_each(|_| world.step());
    let giant = world.character(player)?;
    println!("{:.1} m tall, waiting at {}", giant.height(), giant.pose().position);
    assert_eq!((giant.height(), giant.pose().position.x), (3.0, 30.0));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
