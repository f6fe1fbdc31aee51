//! A move of the game's own: a grappling hook, which here swings from the yard of a turning ship.

use aboard::glam::DVec3;
use aboard::{Anchor, Buttons, Character, Error, Flow, Frame, Input, Move, Solid, Space, Step, World};
use serde::{Deserialize, Serialize};

/// The button that throws the hook.
pub const HOOK: Buttons = Buttons(1 << 0);
/// The place among the input's axes of the one that reels the rope in.
pub const REEL: usize = 0;

/// While [`HOOK`] is held, hangs from what the eyes looked at when it was pressed.
pub struct Grapple {
    /// Metres.
    pub range: f64,
    /// Metres a second.
    pub reel_speed: f64,
}

/// What the move remembers.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rope {
    /// Where it is fixed.
    pub hook: Anchor,
    /// Metres.
    pub length: f64,
}

impl Move for Grapple {
    type State = Rope;

    fn begins(&self, rope: &mut Rope, step: &mut Step) -> bool {
        let aim = step.to_frame(DVec3::NEG_Z, Space::Look);
        let hit = step.was_pressed(HOOK).then(|| step.ray(step.centre(), aim, self.range)).flatten();
        hit.map(|hit| *rope = Rope { hook: hit.anchor, length: hit.distance }).is_some()
    }

    fn step(&self, rope: &mut Rope, step: &mut Step) -> Flow {
        let reel = f64::from(step.input().axes[REEL].clamp(-1.0, 1.0));
        rope.length = (rope.length - reel * self.reel_speed * step.dt()).clamp(1.5, self.range);
        if !step.is_held(HOOK) || !step.tether(rope.hook, rope.length) {
            return Flow::End;
        }
        // It walks, jumps, falls and steers as ever, as far as the rope lets it.
        step.default_step();
        Flow::Continue
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.register_move("grapple", Grapple { range: 30.0, reel_speed: 4.0 })?;
    let ship = world.add_frame(Frame::new().spinning([0.0, 12.0, 0.0]))?;
    world.add_solid(Solid::cuboid([24.0, 1.0, 1.0]).on(ship).at([0.0, 12.0, 0.0]))?;
    world.add_solid(Solid::cuboid([4.0, 1.0, 4.0]).at([10.0, -0.5, 6.0]))?;
    let player = world.add_character(Character::new().at([10.0, 0.0, 6.0]).with_move("grapple"))?;
    world.character_mut(player)?.look_along([0.0, 11.1, -6.0])?;

    for tick in 0..600 {
        world.set_input(player, Input::new().holding(HOOK, true).with_axes([if tick < 60 { 1.0 } else { 0.0 }]))?;
        world.step();
    }
    // What a game would draw.
    let (swinger, rope) = (world.character(player)?, world.character(player)?.move_state::<Rope>("grapple")?);
    let hook = world.frame(rope.hook.frame)?.pose_at(1.0).point(rope.hook.point);
    let hand = swinger.pose_at(1.0).point(DVec3::Y * swinger.height() / 2.0);
    println!("After 10 s the ship has swung it to {hand:.1}, on {:.2} m of rope.", hook.distance(hand));
    assert_eq!(swinger.active_move(), Some("grapple"));
    assert!((hook.distance(hand) - rope.length).abs() < 1e-6 && hand.z < -3.0);
    Ok(())
}

#[test]
fn the_ship_swings_the_character_round() -> Result<(), Error> {
    main()
}
