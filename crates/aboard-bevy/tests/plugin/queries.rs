//! Rays, sweeps and overlaps.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, assert_near, at};

#[test]
fn hits_name_entities_and_filters_leave_them_out() {
    let mut game = Game::new();
    let floor = game.floor();
    let (player, load) =
        (game.spawn((Character::new(), at(0.0, 0.0, -2.0))), game.spawn((Crate::new(), at(0.0, 0.5, -5.0))));
    let wall = game.spawn((Solid::cuboid([4.0, 4.0, 1.0]).tag("brick").layers(2), at(0.0, 0.0, -10.0)));
    game.frames(3);
    let first = |filter: Filter| game.aboard().ray(Ray3d::new(Vec3::Y * 0.6, Dir3::NEG_Z), 50.0, &filter).unwrap();
    assert_eq!(first(Filter::default()).unwrap().entity, player);
    assert_eq!(first(Filter::default().ignoring(player)).unwrap().entity, load);
    assert_eq!(first(Filter::default().solids_only(true).mask(1)), None);
    let hit = first(Filter::default().ignoring(player).ignoring(load)).unwrap();
    assert_eq!((hit.entity, hit.tag.as_deref(), hit.distance, hit.normal), (wall, Some("brick"), 9.5, Vec3::Z));

    let ball = || Shape::from(Sphere::new(0.5));
    let swept = game.aboard().sweep(&ball(), at(9.0, 3.0, 0.0), Vec3::NEG_Y * 9.0, &default());
    assert!(swept.unwrap().is_some_and(|hit| hit.entity == floor && (hit.distance - 2.5).abs() < 1e-3));
    let inside = game.aboard().overlap(&ball(), at(0.0, 1.2, -5.0), &default());
    assert_eq!(inside.unwrap().iter().map(|hit| hit.entity).collect::<Vec<_>>(), [load]);
    assert!(game.aboard().overlap(&Shape::Mesh, default(), &default()).is_err());
}

#[test]
fn a_ray_from_the_camera_in_update_meets_what_was_seen_on_a_fast_ship() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Vec3>);

    let mut game = Game::new();
    let (deck, rider) = game.deck(Motion::new().velocity(Vec3::X * 300.0));
    game.spawn((Solid::cuboid([0.5, 4.0, 1.0]), ChildOf(deck), at(5.0, 0.0, -4.5)));
    game.spawn((FirstPersonCamera::new(rider), FloatingOrigin::default()));
    game.frame_rate(47.0).frames(10);
    let aim = |world: Res<AboardWorld>, eyes: Single<&Transform, With<FirstPersonCamera>>, mut seen: ResMut<Seen>| {
        let hit = world.ray(Ray3d::new(eyes.translation, eyes.forward()), 9.0, &Filter::default().solids_only(true));
        seen.0.extend(hit.unwrap().map(|hit| hit.local_point));
    };
    game.init_resource::<Seen>().add_systems(Update, aim);
    game.frames(60);
    let seen = &game.world().resource::<Seen>().0;
    assert_eq!(seen.len(), 60);
    seen.iter().for_each(|&point| assert_near(point, [5.0, 1.6, -4.0], crate::game::GAP));
}
