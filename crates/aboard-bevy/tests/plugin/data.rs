//! The game's own components, and names, in saves.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, at, at_each_rate};

#[derive(Component, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Health(pub u32);

impl aboard_bevy::aboard::GameData for Health {
    const NAME: &str = "health";
}

pub fn with_health() -> Game {
    let mut game = Game::with_assets();
    game.add_game_data::<Health>();
    game
}

#[test]
fn a_load_brings_back_registered_components_names_and_motions() {
    at_each_rate(with_health, |game| {
        let (deck, player) = game.deck((Motion::new().spin(Vec3::Y * 10.0), Health(500)));
        let still = game.spawn(Frame);
        let load = game.spawn((Crate::new(), Name::new("chest"), Health(3), at(0.0, 0.5, 0.0)));
        game.seconds(0.1);
        let save = aboard_bevy::aboard_level::Save::from_bytes(&game.aboard().save().to_bytes().unwrap()).unwrap();

        game.entity(deck).insert((Motion::new().velocity(Vec3::X), Health(1)));
        game.entity(still).insert(Motion::new().velocity(Vec3::X));
        game.entity(player).insert(Health(9));
        game.entity(load).despawn();
        game.seconds(0.1);
        game.aboard_mut().load(&save);
        game.update();
        let chest = game.named("chest").unwrap();
        assert_eq!((game.get(deck), game.get(chest)), (&Health(500), &Health(3)));
        assert_eq!((game.all::<Health>().len(), game.all::<Motion>()), (2, vec![deck]));
        assert_eq!(*game.get::<Motion>(deck), Motion::new().spin(Vec3::Y * 10.0));
    });
}

#[test]
fn a_registered_component_and_the_worlds_data_are_one() {
    let mut game = with_health();
    let rock = game.spawn((Solid::sphere(1.0), Health(1)));
    let data = |game: &Game| game.aboard().data::<Health>(game.id::<aboard_bevy::aboard::SolidId>(rock)).unwrap();
    for health in [2, 3] {
        game.update();
        game.edit::<Health>(rock).0 = health;
    }
    let ship = game.spawn(Frame);
    game.entity(rock).insert(ChildOf(ship));
    game.update();
    assert_eq!(data(&game), Some(Health(3)));
    let id: aboard_bevy::aboard::SolidId = game.id(rock);
    game.aboard_mut().set_data(id, &Health(4)).unwrap();
    game.update();
    assert_eq!(game.get::<Health>(rock), &Health(4));
    game.entity(rock).remove::<Health>();
    game.update();
    assert_eq!(data(&game), None);
}

#[test]
fn a_save_has_what_was_written_as_or_after_an_entity_was_disabled_and_a_pool_that_was_never_enabled() {
    use bevy::ecs::entity_disabling::Disabled;
    at_each_rate(with_health, |game| {
        game.floor();
        let [first, second] = [-3.0, 3.0].map(|x| game.spawn((Crate::new(), Health(100), at(x, 0.5, 0.0))));
        let pooled = game.spawn((Body::new(), Solid::sphere(0.2), Health(7), at(0.0, 0.2, 5.0), Disabled));
        game.seconds(0.1);
        assert_eq!(game.aboard().bodies().count(), 0);
        game.entity(first).insert((Health(0), Disabled));
        game.entity(second).insert(Disabled);
        game.seconds(0.1);
        game.entity(second).insert(Health(1));
        game.seconds(0.1);
        let save = game.aboard().save();

        for entity in [first, second, pooled] {
            game.entity(entity).insert(Health(50)).remove::<Disabled>();
        }
        game.seconds(0.1);
        crate::game::assert_near(game.position(pooled), [0.0, 0.2, 5.0], 0.01);
        game.aboard_mut().load(&save);
        game.seconds(0.1);
        assert_eq!([first, second, pooled].map(|entity| game.get::<Health>(entity).0), [0, 1, 7]);
        assert!([first, second, pooled].iter().all(|&entity| game.entity(entity).contains::<Disabled>()));
    });
}
