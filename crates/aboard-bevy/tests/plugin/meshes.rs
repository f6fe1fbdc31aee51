//! Solids from meshes and scenes.

use aboard_bevy::aboard::Outline;
use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at};

fn slab(height: f32) -> Mesh {
    Cuboid::new(4.0, height, 4.0).into()
}

#[test]
fn a_solid_waits_for_its_mesh_and_follows_it() {
    for shape in [Shape::Mesh, Shape::Hull] {
        let mut game = Game::with_assets();
        let handle = game.world().resource::<Assets<Mesh>>().reserve_handle();
        let solid = game.spawn((Solid::new(shape), Mesh3d(handle.clone())));
        game.frames(3);
        assert_eq!(game.aboard().solids().count(), 0);
        let player = game.spawn((Character::new(), at(0.0, 3.0, 0.0)));
        for height in [4.0, 2.0] {
            game.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, slab(height)).unwrap();
            game.frames(60);
            assert_near(game.position(player), Vec3::Y * height / 2.0, GAP);
        }
        let other = game.world_mut().add_asset(slab(1.0));
        game.entity(solid).insert(Mesh3d(other));
        game.frames(60);
        assert_near(game.position(player), Vec3::Y * 0.5, GAP);
    }
}

#[test]
fn a_mesh_that_cannot_be_a_solid_is_refused_with_the_cause() {
    let mut game = Game::with_assets();
    let line = game.world_mut().add_asset(Segment3d::default());
    game.spawn((Solid::new(Shape::Mesh), Mesh3d(line)));
    game.spawn(Solid::new(Shape::Hull));
    game.frames(3);
    let refusals = game.refusals();
    assert!(matches!(&refusals[..], [a, b] if a.1.contains("not triangles") && b.1.contains("Mesh3d")), "{refusals:?}");
}

#[test]
fn a_shape_gives_back_the_mesh_that_it_came_from() {
    let mesh = Shape::from_mesh(&slab(2.0)).unwrap().mesh().unwrap();
    assert_eq!(mesh.triangles().unwrap().map(|triangle| triangle.area()).sum::<f32>(), 2.0 * 16.0 + 4.0 * 8.0);
}

#[test]
fn a_scene_gets_solids_by_name_each_on_its_nearest_frame() {
    let mut game = Game::with_assets();
    let mesh = game.world_mut().add_asset(slab(1.0));
    let rules =
        SceneSolids::all().skip("*Leaves*").hull("Barrel*").solid("Barrel.ice", Solid::sphere(1.0)).frame("Lift*");
    let root = game.spawn(rules);
    game.frames(2);
    // As glTF has them: a node, and below it a primitive with a name of its own.
    let mut node = |name: &'static str, parent| {
        let node = game.spawn((Name::new(name), ChildOf(parent), at(0.0, 2.0, 0.0)));
        (node, game.spawn((Name::new(format!("{name}.Material")), Mesh3d(mesh.clone()), ChildOf(node))))
    };
    let (lift, lift_mesh) = node("Lift.001", root);
    let [ground, leaves, barrel] =
        [("Ground", root), ("OakLeaves.2", root), ("Barrel", lift)].map(|it| node(it.0, it.1).1);
    game.frames(2);
    let carrier = |game: &Game, entity| {
        let solid = game.aboard().solid(game.aboard().id(entity).ok()?).unwrap();
        let Some(Outline::Triangles { vertices, .. }) = solid.outline() else { return None };
        Some((game.aboard().entity(solid.frame()), vertices.len() == 8))
    };
    assert_eq!(game.all::<Frame>(), [lift]);
    assert_eq!(game.get::<Solid>(barrel).shape, Shape::Hull);
    assert_eq!(carrier(&game, barrel), Some((Some(lift), true)));
    assert_eq!(
        [ground, lift_mesh, leaves].map(|it| carrier(&game, it).map(|it| it.0)),
        [Some(None), Some(Some(lift)), None]
    );

    game.entity(root).insert(SceneSolids::only("Oak*.2"));
    game.frames(2);
    assert_eq!((game.all::<Solid>(), game.all::<Frame>()), (vec![leaves], vec![]));
    game.entity(root).remove::<SceneSolids>();
    game.update();
    assert_eq!((game.aboard().solids().count(), game.aboard().frames().count()), (0, 1));
}
