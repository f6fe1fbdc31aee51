//! A glTF scene that Bevy loads, and an `AnimationPlayer`.

use aboard_bevy::prelude::*;
use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::prelude::*;

use crate::game::{GAP, Game, add_assets, assert_near, at, at_each_rate};
use crate::scales::assert_solid_where_drawn;

fn with_scenes() -> Game {
    Game::with(|app| {
        add_assets(app);
        app.add_plugins((
            bevy::world_serialization::WorldSerializationPlugin,
            bevy::gltf::GltfPlugin::default(),
            AnimationPlugin,
        ));
        app.init_asset::<bevy::mesh::skinning::SkinnedMeshInverseBindposes>();
    })
}

fn spawn_harbour(game: &mut Game, handle: Handle<WorldAsset>) -> Entity {
    game.spawn((WorldAssetRoot(handle), SceneSolids::all().skip("Sea").frame("Ferry")))
}

fn play(game: &mut Game, player: Entity, clip: Handle<AnimationClip>) {
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = game.world_mut().add_asset(graph);
    game.entity(player).insert(AnimationGraphHandle(graph));
    game.edit::<AnimationPlayer>(player).play(node).repeat();
}

#[test]
fn a_character_waits_for_its_scene_rides_the_animated_ferry_and_leaves_with_its_velocity() {
    at_each_rate(with_scenes, |game| {
        // The scene does not begin to load for a second.
        let unloaded = game.world().resource::<Assets<WorldAsset>>().reserve_handle();
        let harbour = spawn_harbour(game, unloaded);
        let player = game.spawn((Character::new().carry_time(0.0).air_acceleration(0.0), at(0.0, 0.2, 1.0)));
        let load = game.spawn((Crate::new(), at(-8.0, 0.7, 0.0)));
        let body = game.spawn((Body::new(), Solid::sphere(0.5), at(-8.0, 0.7, 3.0)));
        game.seconds(1.0);
        let (scene, clip) =
            (game.world().load_asset("ferry.gltf#Scene0"), game.world().load_asset("ferry.gltf#Animation0"));
        game.entity(harbour).insert(WorldAssetRoot(scene));
        game.until("loading", |game| {
            game.named("Ferry").is_some() && game.world().resource::<AssetServer>().is_loaded(&clip)
        });
        game.seconds(0.5);
        let (ferry, bench) = (game.named("Ferry").unwrap(), game.named("Bench").unwrap());
        assert_eq!(game.status(player).frame, Some(ferry));
        assert_near(game.position(load), [-8.0, 0.5, 0.0], GAP);
        assert_near(game.position(body), [-8.0, 0.5, 3.0], GAP);
        assert_solid_where_drawn(game, game.get::<Children>(bench)[0]);

        let animated = game.all::<AnimationPlayer>()[0];
        play(game, animated, clip);
        game.seconds(3.0);
        for _ in 0..20 {
            game.update();
            assert_near(game.position_on(player, ferry), [0.0, 0.0, 1.0], 1e-3);
            assert_near(game.status(player).world_velocity, Vec3::X * 4.0, 0.08);
        }
        game.edit::<Controls>(player).jump = true;
        game.seconds(0.2);
        assert_eq!(game.status(player).frame, None);
        assert_near(game.status(player).world_velocity.with_y(0.0), Vec3::X * 4.0, 0.08);
    });
}

#[test]
fn nobody_waits_who_has_ground_or_whose_scene_failed_to_load() {
    let mut game = with_scenes();
    let unloaded = game.world().resource::<Assets<WorldAsset>>().reserve_handle();
    let harbour = spawn_harbour(&mut game, unloaded);
    game.floor();
    let [near, far] = [1.0, 9.0].map(|y| game.spawn((Character::new(), at(y, y, 0.0))));
    game.seconds(1.0);
    assert_eq!([near, far].map(|it| game.position(it).y.round()), [0.0, 9.0]);
    let missing = game.world().load_asset("gone.gltf#Scene0");
    game.entity(harbour).insert(WorldAssetRoot(missing));
    game.until("the fall", |game| game.position(far).y < 1.0);
}

#[test]
fn an_animated_root_frame_keeps_its_course_across_shifts_of_the_origin() {
    at_each_rate(with_scenes, |game| {
        let (target, mut clip) = (AnimationTargetId::from_name(&Name::new("deck")), AnimationClip::default());
        let curve = AnimatableKeyframeCurve::new([(0.0, Vec3::ZERO), (10.0, Vec3::X * 100.0)]).unwrap();
        clip.add_curve_to_target(target, AnimatableCurve::new(animated_field!(Transform::translation), curve));
        let clip = game.listen::<OriginShifted>().world_mut().add_asset(clip);
        let (deck, rider) = game.deck((AnimationPlayer::default(), target));
        game.entity(deck).insert(AnimatedBy(deck));
        game.entity(rider).insert(FloatingOrigin::default().threshold(8.0));
        play(game, deck, clip);
        game.seconds(0.5);
        for _ in 0..3 * game.rate as usize {
            game.update();
            assert_near(game.status(rider).world_velocity, Vec3::X * 10.0, 0.2);
            assert_near(game.position_on(rider, deck), [5.0, 0.0, 0.0], 1e-3);
        }
        assert!(game.heard::<OriginShifted>().len() >= 4);
        assert_near(game.aboard().to_world(game.position(deck)).to_bevy(), Vec3::X * 35.0, 0.4);
    });
}
