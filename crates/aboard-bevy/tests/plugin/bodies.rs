//! Bodies and seats.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at};

#[test]
fn a_body_falls_is_tuned_teleported_and_frozen() {
    let mut game = Game::new();
    let floor = game.listen::<Struck>().floor();
    let body = game.spawn((Body::new().mass(40.0), at(0.0, 2.0, 0.0), children![Solid::cuboid(Vec3::ONE)]));
    game.frames(90);
    assert_near(game.position(body), Vec3::Y * 0.5, GAP);
    let Struck { body: struck, other, speed, point, normal, impulse, .. } = game.heard::<Struck>()[0];
    assert_eq!((struck, other), (body, floor));
    assert_near(point, Vec3::ZERO, 0.05);
    assert_near(normal * impulse, Vec3::Y * (40.0 * speed), 2.0);

    game.edit::<Body>(body).mass = Some(80.0);
    game.edit::<Body>(body).centre_of_mass = Some(Vec3::X);
    game.edit::<Body>(body).water_drag = Some(Vec3::ONE);
    game.entity(body).insert(at(9.0, 50.0, 0.0));
    game.frames(30);
    assert!((game.aboard().body(game.id(body)).unwrap().mass() - 80.0).abs() < 1e-9);
    let settings = game.aboard().body(game.id(body)).unwrap().settings();
    assert_eq!([settings.centre_of_mass, settings.water_drag], [Some([1.0, 0.0, 0.0].into()), Some([1.0; 3].into())]);
    game.entity(body).remove::<Body>();
    game.frames(2);
    let frozen = game.position(body);
    assert_near(frozen, [9.0, 50.0 - 9.81 * 0.125, 0.0], 0.1);
    game.frames(10);
    assert_eq!((game.position(body), game.aboard().bodies().count()), (frozen, 0));
}

#[test]
fn a_body_with_no_solid_is_refused_until_it_has_one() {
    let mut game = Game::new();
    let body = game.spawn(Body::new());
    game.frames(5);
    assert!(matches!(&game.refusals()[..], [(_, error)] if error.contains("no solid")));
    game.spawn((Solid::sphere(1.0), ChildOf(body)));
    game.frames(10);
    assert!(game.position(body).y < -0.05);
}

#[test]
fn a_pilot_flies_a_ship_with_its_cargo_and_the_camera_falls_in_behind() {
    let mut game = Game::new();
    game.listen::<Seated>();
    let engines = Ship::new(Vec3::splat(200e3), Vec3::splat(200e3)).assisted(20.0, 30.0);
    let ship = game.spawn((Body::new().mass(4000.0).gravity_scale(0.0).ship(engines), Solid::cuboid([6.0, 0.5, 10.0])));
    game.spawn((Volume::interior(Cuboid::new(6.0, 6.0, 10.0)), ChildOf(ship)));
    let seat = game.spawn((Seat::new(), ChildOf(ship), at(0.0, 0.25, -1.0)));
    let cargo = game.spawn((Body::new().mass(10.0), Solid::cuboid(Vec3::ONE), ChildOf(ship), at(0.0, 0.75, 2.0)));
    let pilot = game.spawn((Character::new(), ChildOf(ship), at(0.0, 0.25, 0.0)));
    let camera = game.spawn(ThirdPersonCamera::new(pilot));
    game.frames(2);
    game.edit::<ThirdPersonCamera>(camera).orbit(120.0, 0.0);
    game.entity(pilot).insert(Controls::walk(Vec3::NEG_Z).space(Space::Body));
    let mut controls = game.edit::<Controls>(pilot);
    (controls.interact, controls.steer) = (true, Vec3::Y);
    game.frames(360);

    assert_eq!(game.heard::<Seated>().iter().map(|it| (it.character, it.seat)).collect::<Vec<_>>(), [(pilot, seat)]);
    assert!(game.position(ship).length() > 30.0, "{}", game.position(ship));
    assert_near(game.position_on(pilot, ship), [0.0, 0.25, -1.0], 1e-4);
    assert_near(game.position_on(cargo, ship), [0.0, 0.75, 2.0], GAP);
    let view = game.position_on(camera, ship);
    assert!(view.z > 11.0 && view.x.abs() < 0.1, "{view}");
}

#[test]
fn a_body_that_calls_made_gets_its_component_and_a_load_undoes_that() {
    let mut game = Game::new();
    let (deck, _) = game.deck(());
    let barrel = game.spawn((Frame, Solid::sphere(0.5), ChildOf(deck), at(0.0, 9.0, 0.0)));
    game.update();
    let (id, before) = (game.id(barrel), game.aboard().snapshot());
    game.aboard_mut().add_body(id, aboard_bevy::aboard::Body::new().friction(0.25)).unwrap();
    game.frames(20);
    assert_eq!(*game.get::<Body>(barrel), Body::new().friction(0.25));
    assert!(game.position(barrel).y < 8.6);
    game.aboard_mut().restore(&before);
    game.frames(5);
    assert_eq!((game.all::<Body>(), game.get::<ChildOf>(barrel).parent()), (vec![], deck));
    assert_near(game.position(barrel), Vec3::Y * 9.0, 0.0);
}
