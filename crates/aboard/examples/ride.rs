//! Stand on a turning deck for a minute, jump, and come down on the same spot.

use aboard::{Character, Frame, Input, Solid, World};

fn main() -> Result<(), aboard::Error> {
    let mut world = World::new();
    let deck = world.add_frame(Frame::new().spinning([0.0, 30.0, 0.0]))?;
    world.add_solid(Solid::cylinder(10.0, 1.0).on(deck))?;
    let player = world.add_character(Character::new().on(deck).at([5.0, 0.5, 0.0]))?;

    for tick in 0..3700 {
        world.set_input(player, Input::new().jumping(tick >= 3600))?;
        world.step();
    }

    let on_deck = world.character(player)?.local_pose().position;
    println!("on deck: {on_deck:.6}, in the world: {:.3}", world.character(player)?.pose().position);
    assert!(on_deck.distance([5.0, 0.5, 0.0].into()) < 1e-6);
    Ok(())
}

#[test]
fn runs() -> Result<(), aboard::Error> {
    main()
}
