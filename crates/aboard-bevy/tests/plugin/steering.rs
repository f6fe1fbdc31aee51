//! Characters that find their own way.

use aboard_bevy::aboard;
use aboard_bevy::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::game::{Game, assert_near, at, at_each_rate};

#[test]
fn a_steered_character_goes_round_a_wall_on_a_turning_deck_and_is_then_given_back() {
    at_each_rate(Game::new, |game| {
        let (deck, _) = game.listen::<Arrived>().listen::<NoWay>().deck(Motion::new().spin([0.0, 30.0, 0.0]));
        game.spawn((Solid::cuboid([0.2, 3.0, 5.0]), at(0.0, 1.5, 0.0), ChildOf(deck)));
        let who = game.spawn((Steering::go_to_on(deck, [3.0, 0.0, 0.0]), at(-3.0, 0.0, 0.0), ChildOf(deck)));
        game.seconds(3.0);
        assert_near(game.position_on(who, deck), [3.0, 0.0, 0.0], 0.3);
        assert_eq!((game.heard::<Arrived>().len(), game.status(who).progress), (1, Some(SteeringProgress::Arrived)));

        game.edit::<Steering>(who).goal = SteeringGoal::Point(Vec3::new(900.0, 0.0, 0.0));
        game.seconds(0.3);
        assert_eq!(game.heard::<NoWay>().first().map(|it| it.character), Some(who));
        game.entity(who).remove::<Steering>();
        game.seconds(0.5);
        assert_eq!((game.status(who).progress, game.status(who).state), (None, CharacterState::Idle));
        assert_eq!(game.refusals(), []);
    });
}

#[test]
fn the_component_follows_the_core_and_a_restored_snapshot() {
    let mut game = Game::new();
    game.floor();
    let [who, target] = [0.0, 5.0].map(|x| game.spawn((Character::new(), at(x, 0.0, 0.0))));
    game.frames(3);
    let (before, ids) = (game.aboard().snapshot(), [who, target].map(|it| game.id(it)));
    game.aboard_mut().set_steering(ids[0], aboard::Steering::chase(ids[1]).attacking(2.0)).unwrap();
    game.frames(3);
    assert_eq!(game.get::<Steering>(who), &Steering::chase(target).attacking(2.0));
    game.aboard_mut().restore(&before);
    game.frames(3);
    assert_eq!((game.all::<Steering>(), game.status(who).progress), (vec![], None));
}

#[test]
fn a_chase_goes_on_after_either_has_been_disabled_and_a_bad_one_is_refused_once() {
    let mut game = Game::new();
    let floor = game.listen::<Attacked>().floor();
    let target = game.spawn((Character::new(), at(9.0, 0.0, 0.0)));
    let who = game.spawn(Steering::chase(target).attacking(9.0));
    for entity in [target, who] {
        game.frames(5);
        game.entity(entity).insert(Disabled);
        game.frames(5);
        game.entity(entity).remove::<Disabled>();
    }
    game.seconds(3.0);
    assert_eq!((game.heard::<Attacked>().len(), game.refusals()), (1, vec![]));
    game.entity(who).insert(Steering::chase(floor));
    game.frames(5);
    assert_eq!(game.refusals().len(), 1);
}

#[test]
fn a_spawner_in_a_volume_goes_for_the_nearest_target() {
    let mut game = Game::new();
    game.listen::<Attacked>().floor();
    let [far, near] = [-9.0, 6.0].map(|x| game.spawn((Character::new(), at(x, 0.0, 0.0))));
    let den = game.spawn(Volume::trigger(Sphere::new(1.0)));
    game.spawn(Spawner::new(den, far).other_targets([near]).every(0.2).limit(1));
    game.seconds(2.0);
    assert_eq!(game.heard::<Attacked>().first().map(|it| it.target), Some(near));
}
