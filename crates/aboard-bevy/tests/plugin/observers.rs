//! Events for observers.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, at};

#[derive(Resource, Default)]
struct Log(Vec<(&'static str, Entity)>);

fn note<E: EntityEvent>(label: &'static str) -> impl Fn(On<E>, ResMut<Log>) {
    move |event, mut log| log.0.push((label, event.event_target()))
}

#[test]
fn an_event_reaches_the_observers_of_either_party_and_those_of_all_entities_once() {
    let mut game = Game::new();
    game.listen::<Entered>().init_resource::<Log>().add_observer(note::<Landed>("any landing")).add_observer(note::<
        Entered,
    >(
        "any entry",
    ));
    game.floor();
    let (trigger, player) =
        (game.spawn(Volume::trigger(Sphere::new(1.0))), game.spawn((Character::new(), at(0.0, 2.0, 0.0))));
    game.entity(trigger).observe(note::<Entered>("trigger")).observe(note::<Exited>("left"));
    game.entity(player).observe(note::<Landed>("player"));
    game.frames(60);
    game.entity(player).despawn();
    game.update();
    let log =
        [("any entry", trigger), ("trigger", trigger), ("any landing", player), ("player", player), ("left", trigger)];
    assert_eq!(game.world().resource::<Log>().0, log);
    assert_eq!(game.heard::<Entered>().len(), 1);
}
