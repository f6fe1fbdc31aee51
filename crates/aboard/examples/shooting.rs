//! A shot from one moving ship at a rider on another, and a decal that stays on the ship that it hit.

use aboard::glam::DVec3;
use aboard::{Character, Frame, Motion, Solid, World};

const PIRATE: u64 = 42;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::default();
    let mut crewed_ship = |z: f64, speed: f64, user_id: u64| {
        let ship = world.add_frame(Frame::new().at([0.0, 0.0, z]).moving(Motion::new().velocity([speed, 0.0, 0.0])))?;
        world.add_solid(Solid::cuboid([20.0, 4.0, 6.0]).at([0.0, -2.0, 0.0]).on(ship).tagged("oak"))?;
        world.add_character(Character::new().on(ship).user_id(user_id))
    };
    let (player, pirate) = (crewed_ship(0.0, 60.0, 1)?, crewed_ship(-40.0, -60.0, PIRATE)?);
    (0..10).for_each(|_| world.step());

    // The screen shows a moment between two ticks, and the player aims at what is on it.
    let alpha = 0.25;
    let muzzle = world.character(player)?.pose_at(alpha).point(1.5 * DVec3::Y);
    let chest = world.character(pirate)?.pose_at(alpha).point(1.2 * DVec3::Y);
    let gun = world.query().ignoring(player).as_drawn(alpha);
    let hit = gun.ray(muzzle, chest - muzzle, 200.0)?;
    println!("the first shot hit {:?}", hit.as_ref().map(|hit| hit.user_id));
    assert_eq!(hit.map(|hit| hit.user_id), Some(PIRATE));

    // A low shot hits the hull. Kept in the ship's frame, its mark sails on with the ship.
    let mark = gun.ray(muzzle, chest - 3.0 * DVec3::Y - muzzle, 200.0)?.ok_or("missed")?;
    (0..60).for_each(|_| world.step());
    let decal = world.frame(mark.frame)?.pose_at(alpha).point(mark.local_point);
    println!("a second later its mark on {:?} is {:.1} m away", mark.tag, decal.distance(mark.point));
    assert!(decal.abs_diff_eq(mark.point - 60.0 * DVec3::X, 1e-9));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
