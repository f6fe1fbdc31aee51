//! Beside Avian.

use aboard_bevy::avian::{AboardAvianPlugin, Proxy, ProxyOf};
use aboard_bevy::prelude::*;
use avian3d::prelude::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at};

fn game() -> Game {
    Game::with(|app| {
        app.add_plugins((PhysicsPlugins::default(), AboardAvianPlugin::default()));
    })
}

#[test]
fn a_character_rides_a_ship_that_avian_moves_and_does_not_shove_it() {
    for interpolated in [false, true] {
        let mut game = game();
        let hull = Cuboid::new(12.0, 1.0, 12.0);
        let motion = (LinearVelocity(Vec3::X * 20.0), AngularVelocity(Vec3::Y * 0.5), GravityScale(0.0));
        let ship = game.spawn((Frame, Solid::new(hull), RigidBody::Dynamic, Collider::from(hull), motion));
        if interpolated {
            game.entity(ship).insert(TransformInterpolation);
        }
        let rider = game.spawn((Character::new(), ChildOf(ship), at(4.0, 0.5, 0.0)));
        game.frame_rate(144.0).frames(30);
        let place = game.position_on(rider, ship);
        assert_near(place, [4.0, 0.5, 0.0], GAP);
        for _ in 0..200 {
            let before = game.position(ship);
            game.update();
            assert_near(game.position_on(rider, ship), place, 1e-4);
            assert_near(game.position(ship) - before, Vec3::X * 20.0 / 144.0, 1e-3);
        }
        game.edit::<Controls>(rider).jump = true;
        game.frames(200);
        assert_eq!(game.status(rider).ground, Some(ship));
        assert_near(game.get::<LinearVelocity>(ship).0, Vec3::X * 20.0, 1e-4);
    }
}

#[test]
fn avians_rays_and_props_meet_a_character_until_it_is_despawned() {
    let mut game = game();
    game.floor();
    let player = game.spawn(Character::new());
    let flight = (LinearVelocity(Vec3::X * 4.0), GravityScale(0.0), at(-2.0, 1.0, 0.0));
    let ball = game.spawn((RigidBody::Dynamic, Collider::sphere(0.2), flight));
    game.frames(60);
    assert!(game.position(ball).x < -0.49, "{}", game.position(ball));

    let shoot = |space: SpatialQuery| space.cast_ray(vec3(0.0, 1.0, 5.0), Dir3::NEG_Z, 9.0, true, &default());
    let hit = game.world_mut().run_system_once(shoot).unwrap().unwrap();
    assert_eq!((game.get::<ProxyOf>(hit.entity).0, **game.get::<Proxy>(player)), (player, hit.entity));
    assert!((hit.distance - 4.7).abs() < 1e-3);

    game.edit::<Controls>(player).direction = Vec3::NEG_X;
    game.frames(40);
    assert!(game.position(ball).x < game.position(player).x - 0.4 && game.position(player).x < -2.0);
    game.entity(player).despawn();
    assert!(!game.exists(hit.entity));
}
