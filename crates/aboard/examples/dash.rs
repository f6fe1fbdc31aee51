//! A state of the game's own: a dash over a gap in a turning deck, which a rollback replays exactly.

use aboard::{Character, CharacterId, CustomState, Error, Frame, Solid, Space, State, World};

const DASH: &str = "dash";
const RECOVERY: &str = "recovery";

/// The game's rule, run before each tick. All that it remembers is in the state, so saves and rollbacks need nothing more.
fn dash_rule(world: &mut World, player: CharacterId, pressed: bool) -> Result<(), Error> {
    let (character, last_tick) = (world.character(player)?, 1.5 / world.tick_rate());
    let next = match character.custom_state() {
        None if pressed && character.is_grounded() => {
            CustomState::new(DASH).moving([0.0, 0.0, -15.0], Space::Body).gravity_scale(0.0).lasting(0.4)
        }
        // Left to end by itself, the dash would keep its speed.
        Some(state) if &*state.name == DASH && state.seconds.is_some_and(|left| left < last_tick) => {
            CustomState::new(RECOVERY).moving([0.0; 3], Space::Body).lasting(0.25)
        }
        _ => return Ok(()),
    };
    world.character_mut(player)?.enter(next)
}

/// Plays until a tick, with dash pressed in tick 10.
fn play(world: &mut World, player: CharacterId, until: u64) -> Result<(), Error> {
    while world.tick() < until {
        dash_rule(world, player, world.tick() == 10)?;
        world.step();
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut world = World::default();
    let deck = world.add_frame(Frame::new().spinning([0.0, 45.0, 0.0]))?;
    for z in [0.0, -6.0] {
        world.add_solid(Solid::cuboid([2.0, 1.0, 2.0]).on(deck).at([0.0, -0.5, z]))?;
    }
    let player = world.add_character(Character::new().on(deck))?;

    play(&mut world, player, 20)?;
    let over_the_gap = world.snapshot();
    assert_eq!(world.character(player)?.state(), State::Custom);

    play(&mut world, player, 90)?;
    let landed = world.character(player)?.local_pose();
    println!("The dash ended {:.2} m along the deck.", -landed.position.z);
    assert_eq!(world.character(player)?.state(), State::Idle);
    assert!(landed.position.distance([0.0, 0.0, -5.75].into()) < 1e-3);

    world.restore(&over_the_gap);
    play(&mut world, player, 90)?;
    assert_eq!(world.character(player)?.local_pose(), landed);
    println!("Replayed from over the gap, it ended in the same place.");
    Ok(())
}

#[test]
fn the_dash_crosses_the_gap_and_replays() -> Result<(), Error> {
    main()
}
