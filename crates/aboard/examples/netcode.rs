//! Prediction and correction of one character, for a game that brings its own networking.

use aboard::{Character, Frame, Input, Solid, Space, World};

/// In the deck's axes, so that it means the same whenever it is replayed.
fn input(tick: u32) -> Input {
    Input::walk([1.0, 0.0, 0.0]).in_space(Space::Frame).jumping(tick >= 25)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut server = World::default();
    let deck = server.add_frame(Frame::new().spinning([0.0, 30.0, 0.0]))?;
    server.add_solid(Solid::cylinder(20.0, 1.0).at([0.0, -0.5, 0.0]).on(deck))?;
    let player = server.add_character(Character::new().on(deck))?;
    let mut client = server.clone();

    // The client predicts 30 ticks. The server plays them too, but knows of a blast at tick 18.
    let mut message = Vec::new();
    for tick in 0..30 {
        if tick == 18 {
            server.character_mut(player)?.add_impulse([0.0, 0.0, 800.0])?;
        }
        if tick == 20 {
            message = postcard::to_stdvec(&server.character(player)?.snapshot())?;
        }
        for world in [&mut client, &mut server] {
            world.set_input(player, input(tick))?;
            world.step();
        }
    }
    let (predicted, truth) = (client.character(player)?.pose(), server.character(player)?.pose());

    // The state from before tick 20 arrives. The client returns to it and replays its own input, moving nothing else.
    client.character_mut(player)?.restore(&postcard::from_bytes(&message)?)?;
    for tick in 20..30 {
        client.set_input(player, input(tick))?;
        client.step_character(player)?;
    }
    let corrected = client.character(player)?.pose();
    let [before, after] = [predicted, corrected].map(|pose| pose.position.distance(truth.position));
    println!("{} bytes took the error from {before:.2} m to {after:.9} m", message.len());
    assert!(before > 0.5 && after < 1e-9);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
