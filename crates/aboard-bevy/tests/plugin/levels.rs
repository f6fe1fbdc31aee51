//! Levels as assets.

use std::path::Path;

use aboard_bevy::aboard_level::Level;
use aboard_bevy::prelude::*;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;

use crate::edits::{assert_runs_from_0_to_4, dig, is_dug, land, lift};
use crate::game::{GAP, Game, add_assets, assert_near, at, at_each_rate};

pub const DISC: &str = r#"
    frame = [{ name = "disc", spin = [0, 30, 0] }]
    solid = [{ name = "top", frame = "disc", position = [0, -0.5, 0], cylinder = { radius = 10, height = 1 } }]
    character = [{ name = "player", frame = "disc", position = [5, 0, 0], walk_speed = 3 }]
    crate = [{ name = "box", frame = "disc", position = [-5, 0.5, 0] }]
    input = [{ who = "player", at = 1, jump = true }]
"#;

pub fn start(game: &mut Game, text: &str) -> Entity {
    let handle = game.world_mut().add_asset(Level::parse("test", text).unwrap());
    let root = game.spawn(LevelRoot(handle));
    game.update();
    root
}

/// A triangle at a height of 2, with its buffer in a file of its own.
fn game_with_files(level: &str) -> Game {
    let folder = Dir::default();
    let corners = [[-9.0_f32, 2.0, 9.0], [9.0, 2.0, 9.0], [0.0, 2.0, -9.0]];
    folder.insert_asset(
        Path::new("art/floor.bin"),
        corners.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(),
    );
    folder.insert_asset_text(
        Path::new("art/floor.gltf"),
        r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                           "min": [-9, 2, -9], "max": [9, 2, 9]}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "floor.bin", "byteLength": 36}]}"#,
    );
    folder.insert_asset_text(Path::new("levels/one.toml"), level);
    let mut game = Game::with(|app| {
        let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: folder.clone() }));
        add_assets(app.register_asset_source(AssetSourceId::Default, source));
    });
    let handle = game.world().load_asset("levels/one.toml");
    game.listen::<LevelSpawned>().spawn(LevelRoot(handle));
    game
}

#[test]
fn a_level_file_loads_with_the_files_that_it_names() {
    let text = "solid = [{ mesh = '../art/floor.gltf' }]\ncharacter = [{ name = 'player', position = [0, 3, 0] }]";
    let mut game = game_with_files(text);
    game.until("loading", |game| !game.heard::<LevelSpawned>().is_empty());
    let player = game.named("player").unwrap();
    game.frames(60);
    assert_near(game.position(player), [0.0, 2.0, 0.0], GAP);
}

#[test]
fn a_bad_level_is_refused_with_its_file_and_cause() {
    for (text, cause) in [("solid = [{ mesh = 'gone.glb' }]", "gone.glb"), ("gravty = [0, 0, 0]", "gravty")] {
        let (mut game, mut refusals) = (game_with_files(text), Vec::new());
        game.until("the refusal", |game| {
            refusals = game.refusals();
            !refusals.is_empty()
        });
        assert!(refusals[0].1.contains("levels/one.toml") && refusals[0].1.contains(cause), "{refusals:?}");
        game.frames(3);
    }
}

#[test]
fn a_levels_things_are_named_entities_and_its_script_keeps_time_at_the_games_tick_rate() {
    let mut game = Game::with_assets();
    game.listen::<Jumped>().insert_resource(Time::<Fixed>::from_hz(120.0));
    let root = start(&mut game, DISC);
    let [disc, top, player, load] = ["disc", "top", "player", "box"].map(|name| game.named(name).unwrap());
    assert_eq!((game.get::<Character>(player).walk_speed, game.get::<ChildOf>(top).parent()), (3.0, disc));
    game.frames(59);
    assert_eq!((game.heard::<Jumped>().len(), game.aboard().tick_rate()), (0, 120.0));
    assert_near(game.position_on(load, disc), [-5.0, 0.5, 0.0], GAP);
    game.frames(3);
    assert_eq!(game.heard::<Jumped>().len(), 1);

    game.entity(root).despawn();
    game.update();
    assert!(![disc, top, player, load].into_iter().any(|entity| game.exists(entity)));
    assert_eq!((game.aboard().frames().count(), game.aboard().characters().count()), (1, 0));
}

#[test]
fn a_new_level_replaces_the_last_and_the_games_own_entities_are_carried_over() {
    let mut game = Game::with_assets();
    let own = game.spawn((Character::new(), at(0.0, 0.5, 0.0)));
    game.update();
    let first = start(&mut game, DISC);
    game.frames(40);
    assert_eq!(game.named("disc"), game.status(own).frame);

    let second = start(&mut game, "solid = [{ name = 'low', box = [9, 1, 9], position = [0, -2.5, 0] }]");
    game.frames(60);
    assert_eq!((game.exists(first), game.all::<Character>()), (false, vec![own]));
    assert_near(game.position(own), [0.0, -2.0, 0.0], GAP);

    // As when its file is saved again.
    let handle = game.get::<LevelRoot>(second).0.clone();
    let edited = Level::parse("test", DISC).unwrap().into();
    game.world_mut().resource_mut::<Assets<LevelAsset>>().insert(&handle, edited).unwrap();
    game.update();
    assert_eq!((game.named("low"), game.aboard().characters().count()), (None, 2));
}

#[test]
fn a_level_that_is_inserted_again_restarts_and_the_games_own_things_are_as_they_were() {
    at_each_rate(Game::with_assets, |game| {
        let deck = game.listen::<LevelSpawned>().listen::<Entered>().spawn((lift(), at(50.0, 0.0, 0.0)));
        let land = game.spawn((land(), ChildOf(deck)));
        game.spawn((Volume::trigger(Sphere::new(3.0)), ChildOf(deck)));
        let (own, load) = (
            game.spawn((Character::new(), ChildOf(deck))),
            game.spawn((Crate::new(), ChildOf(deck), at(0.0, 0.5, -1.0))),
        );
        let root = start(game, DISC);
        game.seconds(0.2);
        game.edit::<Controls>(own).grab = true;
        game.seconds(0.8);
        dig(game, land);
        let (id, first_player) = (game.id(own), game.named("player").unwrap());
        game.aboard_mut().character_mut(id).unwrap().set_parameter("coins", 7).unwrap();
        game.heard::<Entered>();

        let again = game.get::<LevelRoot>(root).clone();
        game.entity(root).insert(again);
        game.update();
        assert_eq!(
            (game.heard::<LevelSpawned>().len(), game.aboard().tick(), game.exists(first_player)),
            (2, 0, false)
        );
        assert_runs_from_0_to_4(game, deck);
        assert!(is_dug(game, land) && game.aboard().character(game.id(own)).unwrap().parameter("coins").is_some());
        assert_eq!((game.status(own).held, game.heard::<Entered>()), (Some(load), vec![]));
    });
}

#[test]
fn a_level_is_where_its_root_is_and_goes_with_it() {
    const TEXT: &str = r#"
        solid = [{ name = "floor", box = [20, 1, 20], position = [0, -0.5, 0] }, { frame = "ball", sphere = 0.5 }]
        frame = [{ name = "cart", velocity = [1, 0, 0] }, { name = "ball", position = [0, 0.5, 4], body = {} }]
        character = [{ name = "player", position = [5, 0, 0] }]
    "#;
    for is_placed_late in [false, true] {
        at_each_rate(Game::with_assets, |game| {
            let handle = game.world_mut().add_asset(Level::parse("test", TEXT).unwrap());
            let root = game.spawn(LevelRoot(handle));
            game.frames(is_placed_late.into());
            game.entity(root).insert(at(0.0, 100.0, 0.0).with_rotation(Quat::from_rotation_y(90.0_f32.to_radians())));
            game.seconds(1.0);
            let [floor, cart, ball, player] = ["floor", "cart", "ball", "player"].map(|name| game.named(name).unwrap());
            assert_near(game.position(floor), [0.0, 99.5, 0.0], 1e-5);
            assert_near(game.position(cart), [0.0, 100.0, -1.0], 0.06);
            assert_near(game.position(ball), [4.0, 100.5, 0.0], GAP);
            assert_near(game.position(player), [0.0, 100.0, -5.0], GAP);

            let save = game.aboard().save();
            game.edit::<Transform>(root).translation.y = 0.0;
            game.seconds(0.2);
            assert_near(game.position(player), [0.0, 0.0, -5.0], GAP);
            game.aboard_mut().load(&save);
            game.update();
            assert_near(game.position(player) + game.position(root), [0.0, 200.0, -5.0], GAP);
        });
    }
}

#[test]
fn a_levels_frame_has_its_motion_and_keeps_its_route_when_that_is_tuned() {
    let mut game = Game::with_assets();
    start(&mut game, "frame = [{ name = 'lift', path = { points = [[0.1, 0, 0], [0.1, 4, 0]], speed = 2 } }]");
    let lift = game.named("lift").unwrap();
    game.seconds(1.0);
    game.edit::<Motion>(lift).path.as_mut().unwrap().speed = 2.2;
    assert_runs_from_0_to_4(&mut game, lift);
}
