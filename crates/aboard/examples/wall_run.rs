//! A move of the game's own: running along a wall, here the side of a turning deck's cabin.

use aboard::glam::DVec3;
use aboard::{Character, Error, Flow, Frame, Input, Move, Shape, Solid, Space, State, Step, Volume, World};

/// Metres from a wall within which it runs.
const REACH: f64 = 0.2;

/// Runs level along a wall while sprint is held.
pub struct WallRun {
    /// How long it can keep that up.
    pub seconds: f64,
}

impl Move for WallRun {
    /// Seconds that it has run since it last stood.
    type State = f64;

    fn begins(&self, spent: &mut f64, step: &mut Step) -> bool {
        if step.is_grounded() {
            *spent = 0.0;
        }
        step.state() == State::Fall && step.input().sprint && *spent < self.seconds && step.wall(REACH).is_some()
    }

    fn step(&self, spent: &mut f64, step: &mut Step) -> Flow {
        // Once it rides the wall's frame, the wall stands still, however that moves.
        let ridden = step.wall(REACH).filter(|wall| step.ride(wall.anchor.frame));
        let Some(wall) = ridden.and_then(|_| step.wall(REACH)) else { return Flow::End };
        let along = wall.normal.cross(step.up()).normalize_or_zero();
        let speed = step.wish().dot(along) * step.settings().walk_speed * step.pace();
        if step.wants_jump() {
            step.set_velocity(along * speed + wall.normal * 4.0);
            step.jump(step.settings().jump_speed);
            return Flow::End;
        }
        // Leaning in a little keeps it on a wall that curves.
        step.set_velocity(along * speed - wall.normal);
        step.face(along * speed);
        step.fly(DVec3::ZERO);
        *spent += step.dt();
        if *spent < self.seconds && step.input().sprint && speed.abs() > 1.0 { Flow::Continue } else { Flow::End }
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.register_move("wall run", WallRun { seconds: 2.0 })?;
    let deck = world.add_frame(Frame::new().spinning([0.0, 45.0, 0.0]))?;
    world.add_volume(Volume::interior(Shape::sphere(40.0)).on(deck))?;
    // A gap of 14 m, far more than a jump, with a wall beside it.
    for x in [0.0, 24.0] {
        world.add_solid(Solid::cuboid([10.0, 1.0, 4.0]).on(deck).at([x, -0.5, 0.0]))?;
    }
    world.add_solid(Solid::cuboid([20.0, 6.0, 1.0]).on(deck).at([11.0, 2.0, -0.9]))?;
    let player = world.add_character(Character::new().on(deck).with_move("wall run"))?;

    let mut ticks_on_the_wall = 0;
    for tick in 0..225 {
        let run = Input::walk([1.0, 0.0, 0.0]).in_space(Space::Frame).sprinting(true);
        world.set_input(player, run.jumping((30..70).contains(&tick)))?;
        world.step();
        ticks_on_the_wall += u32::from(world.character(player)?.active_move().is_some());
    }
    let runner = world.character(player)?;
    println!(
        "After {ticks_on_the_wall} ticks on the wall it is {:.1} m along the deck.",
        runner.local_pose().position.x
    );
    assert!(runner.is_grounded() && runner.local_pose().position.x > 19.0);
    Ok(())
}

#[test]
fn the_wall_run_crosses_the_gap() -> Result<(), Error> {
    main()
}
