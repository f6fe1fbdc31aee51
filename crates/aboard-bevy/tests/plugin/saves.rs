//! Saves and snapshots, with entities kept in step.

use aboard_bevy::aboard_level::Save;
use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at};
use crate::levels::{DISC, start};

fn through_a_file(game: &Game) -> Save {
    Save::from_bytes(&game.aboard().save().to_bytes().unwrap()).unwrap()
}

#[test]
fn a_load_moves_back_what_lived_on_despawns_the_new_and_revives_the_gone() {
    let mut game = Game::new();
    let (deck, player) = game.deck(());
    let rock = game.spawn((Solid::sphere(1.0), ChildOf(deck), at(0.0, 5.0, 0.0)));
    let load = game.spawn((Crate::new().mass(70.0), at(-5.0, 0.5, 0.0)));
    game.frames(10);
    let save = through_a_file(&game);

    game.edit::<Transform>(deck).translation.y = 3.0;
    game.entity(rock).insert((Solid::sphere(2.0), at(0.0, 9.0, 0.0)));
    game.edit::<Character>(player).walk_speed = 1.0;
    game.entity(load).despawn();
    let late = game.spawn((Crate::new(), at(0.0, 20.0, 0.0)));
    game.frames(10);
    game.aboard_mut().load(&save);
    game.frames(3);

    assert_near(game.position(deck), Vec3::ZERO, 0.0);
    assert_near(game.position(player), [5.0, 0.0, 0.0], GAP);
    assert_eq!((game.position(rock), game.get::<Solid>(rock)), (Vec3::Y * 5.0, &Solid::sphere(1.0)));
    assert_eq!(*game.get::<Character>(player), Character::new());
    let [revived] = game.all::<Crate>()[..] else { panic!("not one crate") };
    assert_eq!((game.exists(late), game.get::<Crate>(revived).mass), (false, 70.0));
    assert_near(game.position(revived), [-5.0, 0.5, 0.0], GAP);
    assert_eq!((game.aboard().solids().count(), game.all::<Solid>().len()), (3, 2));
}

#[test]
fn another_run_finds_its_entities_by_name_whatever_the_order() {
    let run = |names: [&'static str; 2]| {
        let mut game = Game::new();
        game.floor();
        let [a, b] = names.map(|name| game.spawn((Character::new().crowd(false), Name::new(name))));
        game.update();
        (game, a, b)
    };
    let (mut first, ann, _) = run(["ann", "bob"]);
    first.entity(ann).insert(at(7.0, 0.0, 0.0));
    first.frames(5);
    let (mut second, bob, ann) = run(["bob", "ann"]);
    second.aboard_mut().load(&through_a_file(&first));
    second.frames(2);
    assert_near(second.position(ann), [7.0, 0.0, 0.0], GAP);
    assert_near(second.position(bob), Vec3::ZERO, GAP);
}

#[test]
fn a_load_keeps_a_levels_entities_and_replays_to_the_same_bits() {
    let mut game = Game::with_assets();
    start(&mut game, DISC);
    game.frames(30);
    let (save, entities) = (through_a_file(&game), game.all::<Name>().len());
    let [player, load] = ["player", "box"].map(|name| game.named(name).unwrap());
    let play = |game: &mut Game| {
        game.frames(50);
        game.aboard().character(game.id(player)).unwrap().pose()
    };
    let first = play(&mut game);
    assert!(first.position.y > 0.5);
    game.entity(load).despawn();
    game.aboard_mut().load(&save);
    assert_eq!(play(&mut game), first);
    assert_eq!((game.all::<Name>().len(), game.named("box").is_some()), (entities, true));
}

#[test]
fn a_save_of_another_level_gets_entities_of_its_own() {
    let (mut game, mut other) = (Game::with_assets(), Game::with_assets());
    start(&mut game, DISC);
    start(&mut other, "solid = [{ name = 'ball', sphere = 4, position = [1, 2, 3] }]");
    game.aboard_mut().load(&through_a_file(&other));
    game.update();
    let ball = game.named("ball").unwrap();
    assert_eq!(
        (game.all::<Solid>(), game.all::<Frame>(), game.position(ball)),
        (vec![ball], vec![], vec3(1.0, 2.0, 3.0))
    );
}

#[test]
fn what_the_game_spawned_and_a_load_revived_is_carried_into_the_next_level() {
    let mut game = Game::with_assets();
    let root = start(&mut game, DISC);
    let hero = game.spawn((Name::new("hero"), Character::new()));
    game.frames(3);
    let save = through_a_file(&game);
    game.entity(hero).despawn();
    game.frames(3);
    game.aboard_mut().load(&save);
    game.frames(3);
    let (revived, level) = (game.named("hero").unwrap(), game.get::<LevelRoot>(root).clone());
    game.entity(root).insert(level);
    game.frames(3);
    assert_eq!((game.named("hero"), game.all::<Character>().len()), (Some(revived), 2));
}
