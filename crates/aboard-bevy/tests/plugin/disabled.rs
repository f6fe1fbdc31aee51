//! Bevy's `Disabled`.

use aboard_bevy::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::edits::{assert_runs_from_0_to_4, dig, is_dug, land, lift};
use crate::game::{GAP, Game, assert_near, at, at_each_rate};

fn count(game: &Game) -> usize {
    let world = game.aboard();
    world.frames().count() - 1 + world.solids().count() + world.characters().count() + world.volumes().count()
}

#[test]
fn what_is_spawned_disabled_enters_the_world_when_it_is_enabled() {
    at_each_rate(Game::new, |game| {
        let all = [game.floor(), game.spawn((Character::new(), at(0.0, 1.0, 0.0)))];
        all.iter().for_each(|&entity| _ = game.entity(entity).insert(Disabled));
        game.seconds(0.5);
        assert_eq!(count(game), 0);
        all.iter().for_each(|&entity| _ = game.entity(entity).remove::<Disabled>());
        game.seconds(1.0);
        assert_eq!(game.status(all[1]).ground, Some(all[0]));
    });
}

#[test]
fn what_is_disabled_is_out_of_the_world_and_comes_back_as_it_was() {
    at_each_rate(Game::new, |game| {
        game.listen::<Exited>();
        let deck = game.spawn(lift());
        let land = game.spawn((land(), ChildOf(deck)));
        let player = game.spawn((Character::new(), ChildOf(deck), at(1.0, 0.0, 0.0)));
        let trigger = game.spawn(Volume::trigger(Sphere::new(20.0)));
        game.seconds(1.0);
        dig(game, land);
        let id = game.id(player);
        game.aboard_mut().character_mut(id).unwrap().set_parameter("coins", 7).unwrap();

        game.entity(deck).insert_recursive::<Children>(Disabled);
        game.entity(player).insert(Disabled);
        game.seconds(0.7);
        assert_eq!(count(game), 1);
        assert!(matches!(game.heard::<Exited>()[..], [exited] if (exited.who, exited.volume) == (player, trigger)));

        game.entity(player).remove::<Disabled>();
        game.entity(deck).remove_recursive::<Children, Disabled>();
        game.update();
        assert_near(game.position(deck), Vec3::Y * 2.0, 0.1);
        assert_runs_from_0_to_4(game, deck);
        assert_near(game.position_on(player, deck), Vec3::X, GAP);
        assert!(is_dug(game, land) && game.aboard().character(game.id(player)).unwrap().parameter("coins").is_some());
        assert_eq!(count(game), 4);
    });
}

#[test]
fn a_rider_comes_back_on_its_deck_unless_it_was_moved_or_changed_meanwhile() {
    at_each_rate(Game::new, |game| {
        game.floor();
        let (deck, player) = game.deck((Motion::new().velocity(Vec3::X * 30.0), at(0.0, 9.0, 0.0)));
        for moved in [None, Some(at(0.0, 0.0, 40.0))] {
            game.seconds(0.2);
            game.entity(player).insert(Disabled);
            game.seconds(1.0);
            moved.into_iter().for_each(|to| _ = game.entity(player).insert((to, Character::new().walk_speed(1.0))));
            game.entity(player).remove::<Disabled>();
            game.seconds(0.2);
            match moved {
                None => assert_near(game.position_on(player, deck), [5.0, 0.0, 0.0], GAP),
                Some(to) => assert_near(game.position(player), to.translation, GAP),
            }
        }
        assert_eq!(game.aboard().character(game.id(player)).unwrap().settings().walk_speed, 1.0);
    });
}

#[test]
fn a_save_has_what_was_disabled_and_a_load_enables_and_disables_as_it_was() {
    let mut game = Game::new();
    let (land, coin) = (game.spawn(land()), game.spawn(Volume::trigger(Sphere::new(1.0))));
    game.update();
    dig(&mut game, land);
    game.entity(land).insert(Disabled);
    game.update();
    let save = game.aboard().save();

    game.entity(land).remove::<Disabled>();
    game.entity(coin).insert(Disabled);
    game.update();
    let id = game.id(land);
    game.aboard_mut().set_block(id, [3, -1, 3], aboard_bevy::aboard::voxel::Block::GRASS).unwrap();
    game.aboard_mut().load(&save);
    game.update();
    assert_eq!((game.all::<Volume>(), game.all::<Solid>(), count(&game)), (vec![coin], vec![], 1));
    game.entity(land).remove::<Disabled>();
    game.update();
    assert!(is_dug(&game, land));
}
