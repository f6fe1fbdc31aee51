//! Drift, seams and creep, beside Rapier as it comes and with its riders re-parented by hand.

use aboard::{Character, Crate, Frame, FrameId, Input, Solid, Space, World};
use benchmarks::Outcome;
use benchmarks::rapier::{DT, RISE, Turntable, Walker};
use benchmarks::scene::DECK;
use glam::{DVec3, Vec3};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle};

/// Degrees a second.
const SPIN: f64 = 5.0;
const MINUTE: u32 = 3600;
/// Where on the turntable things are put down.
const PLACE: DVec3 = DVec3::new(5.0, 0.0, 0.0);
/// Metres a second at which a game may press a grounded capsule down; the first is one tick of gravity.
const PRESSES: [f32; 4] = [9.81 * DT, 0.5, 2.0, 9.81];
/// Metres a side, of the floor of 1 m boxes.
const TILES: i32 = 60;
const WALKS: u32 = 20;
const TICKS_A_WALK: u32 = 300;

fn main() -> Outcome {
    println!("{:<52} {:>12} {:>12} {:>12}", "", "aboard", "Rapier", "re-parented");
    let row = |what: &str, values: [f64; 3]| println!("{what:<52}{}", values.map(|it| format!(" {it:>12.3}")).concat());
    for (name, top) in [("at the origin", DVec3::ZERO), ("100 km out", DVec3::new(1e5, 0.0, 0.0))] {
        let [rider, cargo] = our_drift(top)?;
        row(&format!("a rider's drift in a minute, {name}, mm"), [rider, carried_drift(top), reparented_drift(top)]);
        row(&format!("a crate's creep in a minute, {name}, mm"), [cargo, creep(top, SPIN), creep(DVec3::ZERO, 0.0)]);
    }
    let lost = [our_lost_ticks()?, their_lost_ticks(PRESSES[0]), their_lost_ticks(0.0)];
    row(&format!("ticks lost on seams, of {}", WALKS * TICKS_A_WALK), lost);
    Ok(())
}

fn millimetres_astray(place: DVec3) -> f64 {
    (place - PLACE).with_y(0.0).length() * 1e3
}

fn our_drift(top: DVec3) -> Outcome<[f64; 2]> {
    let mut world = World::new();
    let deck = world.add_frame(Frame::new().at(top).spinning([0.0, SPIN, 0.0]))?;
    world.add_solid(Solid::cuboid([DECK, 1.0, DECK]).on(deck).at([0.0, -0.5, 0.0]))?;
    let rider = world.add_character(Character::new().on(deck).at(PLACE))?;
    let cargo = world.add_crate(Crate::new().on(deck).at(-PLACE.with_y(-0.5)))?;
    (0..MINUTE).for_each(|_| world.step());
    let deck = world.frame(deck)?.pose();
    let [rider, cargo] = [world.character(rider)?.pose(), world.crate_ref(cargo)?.pose()];
    Ok([deck.inverse_point(rider.position), -deck.inverse_point(cargo.position)].map(millimetres_astray))
}

fn turning_body(physics: &mut PhysicsWorld, top: DVec3, spin: f64) -> RigidBodyHandle {
    let body = RigidBodyBuilder::kinematic_velocity_based().translation(top.as_vec3() - Vec3::Y * 0.5);
    physics.insert(body.angvel(Vec3::Y * spin.to_radians() as f32), Turntable::slab()).0
}

/// The controller's own carry, which needs the capsule pressed on the deck: the best of several presses.
fn carried_drift(top: DVec3) -> f64 {
    PRESSES.map(|press| pressed_drift(top, press)).into_iter().fold(f64::INFINITY, f64::min)
}

fn pressed_drift(top: DVec3, press: f32) -> f64 {
    let mut physics = PhysicsWorld::new();
    let deck = turning_body(&mut physics, top, SPIN);
    let mut walker = Walker::at((top + PLACE.with_y(0.02)).as_vec3());
    walker.velocity = Vec3::NEG_Y * press;
    for _ in 0..MINUTE {
        physics.step();
        walker.step(&physics.query_pipeline());
    }
    millimetres_astray(physics.bodies[deck].position().inverse_transform_point(walker.position).as_dvec3())
}

fn reparented_drift(top: DVec3) -> f64 {
    let mut physics = PhysicsWorld::new();
    let deck = Turntable::new(&mut physics, top, SPIN);
    let mut walker = Walker::at(PLACE.with_y(0.52).as_vec3());
    for tick in 1..=MINUTE {
        let pose = deck.turn(&mut physics, tick);
        physics.step();
        walker.position = pose.transform_point(walker.position);
        walker.step(&physics.query_pipeline());
        walker.position = pose.inverse_transform_point(walker.position);
    }
    millimetres_astray(walker.position.as_dvec3())
}

/// A dynamic box. Re-parenting one means simulating it in the deck's axes, where the deck is still.
fn creep(top: DVec3, spin: f64) -> f64 {
    let mut physics = PhysicsWorld::new();
    let deck = turning_body(&mut physics, top, spin);
    let body = RigidBodyBuilder::dynamic().translation((top + PLACE.with_y(0.5)).as_vec3());
    let turning = Vec3::Y * spin.to_radians() as f32;
    let body = body.linvel(turning.cross(PLACE.as_vec3())).angvel(turning);
    let cargo = physics.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5)).0;
    (0..MINUTE).for_each(|_| physics.step());
    let place = physics.bodies[deck].position().inverse_transform_point(physics.bodies[cargo].translation());
    millimetres_astray(place.as_dvec3())
}

fn tiles() -> impl Iterator<Item = DVec3> {
    let centred = |index: i32| f64::from(index - TILES / 2) + 0.5;
    (0..TILES * TILES).map(move |at| DVec3::new(centred(at % TILES), -0.5, centred(at / TILES)))
}

fn headings() -> impl Iterator<Item = DVec3> {
    (0..WALKS).map(|walk| f64::from(walk) * 0.31).map(|angle| DVec3::new(angle.cos(), 0.0, angle.sin()))
}

/// Of a walk's ticks after it is under way, those that left the ground or made under 90% of a stride.
fn lost(mut step: impl FnMut() -> (DVec3, bool)) -> f64 {
    let ticks: Vec<_> = (0..TICKS_A_WALK + 21).map(|_| step()).skip(20).collect();
    ticks.windows(2).filter(|pair| !pair[1].1 || pair[0].0.distance(pair[1].0) < 0.9 * 5.0 / 60.0).count() as f64
}

fn our_lost_ticks() -> Outcome<f64> {
    let mut floor = World::new();
    tiles().try_for_each(|centre| floor.add_solid(Solid::cuboid([1.0; 3]).at(centre)).map(drop))?;
    let walk = |heading| {
        let mut world = floor.clone();
        let walker = world.add_character(Character::new().on(FrameId::WORLD))?;
        world.set_input(walker, Input::walk(heading).in_space(Space::World))?;
        Ok(lost(|| {
            world.step();
            world.character(walker).map_or((DVec3::NAN, false), |it| (it.pose().position, it.is_grounded()))
        }))
    };
    headings().map(walk).sum()
}

/// Its own carry needs a `press`; a rider that is re-parented does without.
fn their_lost_ticks(press: f32) -> f64 {
    let mut physics = PhysicsWorld::new();
    for centre in tiles() {
        let pose = Pose::from_translation(centre.as_vec3());
        physics.insert_collider(ColliderBuilder::cuboid(0.5, 0.5, 0.5).position(pose), None);
    }
    physics.step();
    let walk = |heading: DVec3| {
        let mut walker = Walker::at(Vec3::Y * 0.05);
        walker.velocity = heading.as_vec3() * 5.0 - Vec3::Y * press;
        lost(|| {
            walker.step(&physics.query_pipeline());
            ((walker.position - RISE).as_dvec3(), walker.grounded)
        })
    };
    headings().map(walk).sum()
}
