//! Spawning, changing and despawning.

use aboard_bevy::aboard::{self, SolidId};
use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at};

#[test]
fn a_character_lands_on_a_solid_and_falls_when_that_is_despawned() {
    let mut game = Game::new();
    game.listen::<Landed>();
    let (floor, player) = (game.floor(), game.spawn((Character::new(), at(1.0, 2.0, 0.0))));
    game.frames(60);
    assert_near(game.position(player), [1.0, 0.0, 0.0], GAP);
    assert_eq!(game.status(player).ground, Some(floor));
    let [landed] = game.heard::<Landed>()[..] else { panic!("not one landing") };
    assert_eq!((landed.who, landed.solid), (player, floor));
    assert!((landed.speed - (2.0 * 9.81 * 2.0_f32).sqrt()).abs() < 0.2, "{}", landed.speed);

    game.entity(floor).despawn();
    game.frames(30);
    assert_eq!((game.status(player).state, game.aboard().solids().count()), (CharacterState::Fall, 0));
}

#[test]
fn a_solid_follows_its_component_its_transform_and_its_plain_ancestors() {
    let mut game = Game::new();
    let group = game.spawn(at(10.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
    let solid = game.spawn((Solid::sphere(1.0), ChildOf(group), at(1.0, 0.0, 0.0)));
    let read = |game: &mut Game| {
        game.update();
        let it = game.aboard().solid(game.id(solid)).unwrap();
        assert_eq!(game.aboard().solids().count(), 1);
        (it.local_pose().position.x, it.scale().x, it.tag().map(str::to_owned))
    };
    assert_eq!(read(&mut game), (12.0, 2.0, None));
    game.edit::<Solid>(solid).tag = "ice".into();
    game.edit::<Transform>(solid).translation.x = 2.0;
    assert_eq!(read(&mut game), (14.0, 2.0, Some("ice".into())));
    game.edit::<Transform>(group).translation.x = 20.0;
    assert_eq!(read(&mut game).0, 24.0);
    game.entity(solid).remove::<ChildOf>();
    assert_eq!(read(&mut game).0, 2.0);

    // As an inspector does on every frame.
    let id: SolidId = game.id(solid);
    game.edit::<Solid>(solid).set_changed();
    game.frames(2);
    assert_eq!(game.id::<SolidId>(solid), id);
}

#[test]
fn solids_pass_to_a_frame_that_is_put_above_them_and_back() {
    let mut game = Game::new();
    let node = game.spawn(at(0.0, 3.0, 0.0));
    let solid = game.spawn((Solid::sphere(1.0), ChildOf(node), at(1.0, 0.0, 0.0)));
    let read = |game: &mut Game| {
        game.update();
        let it = game.aboard().solid(game.id(solid)).unwrap();
        (game.aboard().entity(it.frame()), it.local_pose().position.y, game.aboard().solids().count())
    };
    assert_eq!(read(&mut game), (None, 3.0, 1));
    game.entity(node).insert(Frame);
    assert_eq!(read(&mut game), (Some(node), 0.0, 1));
    game.entity(node).remove::<Frame>();
    assert_eq!(read(&mut game), (None, 3.0, 1));
}

#[test]
fn a_rider_outlives_its_frame_but_not_its_scene() {
    let mut game = Game::new();
    let scene = game.spawn(Transform::default());
    let (deck, player) = game.deck((Motion::new().velocity(Vec3::X * 3.0), ChildOf(scene)));
    game.frames(10);
    assert_eq!(game.status(player).frame, Some(deck));
    game.entity(deck).despawn();
    game.frames(10);
    assert_eq!((game.status(player).frame, game.aboard().frames().count()), (None, 1));
    assert!((game.status(player).world_velocity.x - 3.0).abs() < 1e-4);
    game.entity(scene).despawn();
    assert_eq!((game.exists(player), game.aboard().characters().count()), (false, 0));
}

#[test]
fn a_transform_teleports_a_character_and_a_parent_puts_it_aboard() {
    let mut game = Game::new();
    game.floor();
    let (deck, player) = game.deck((Motion::new().velocity(Vec3::X * 100.0), at(0.0, 20.0, 0.0)));
    game.frames(5);
    game.edit::<Transform>(player).rotate_y(1.0);
    game.frames(5);
    assert_near(game.position_on(player, deck), [5.0, 0.0, 0.0], GAP);
    assert!(game.get::<Transform>(player).rotation.abs_diff_eq(Quat::from_rotation_y(1.0), 1e-5));

    game.entity(player).insert(at(-7.0, 0.0, 3.0));
    game.frames(5);
    assert_near(game.position(player), [-7.0, 0.0, 3.0], GAP);
    game.entity(player).insert((ChildOf(deck), at(0.0, 0.0, 2.0)));
    game.frames(5);
    assert_near(game.position_on(player, deck), [0.0, 0.0, 2.0], GAP);
    assert!(game.world().get::<ChildOf>(player).is_none());
}

#[test]
fn a_character_is_tuned_from_either_side() {
    let mut game = Game::new();
    game.floor();
    let player = game.spawn((Character::new(), Controls::walk(Vec3::X)));
    game.frames(30);
    game.edit::<Character>(player).walk_speed = 2.0;
    game.frames(30);
    assert_near(game.status(player).velocity, [2.0, 0.0, 0.0], 1e-4);
    let id = game.id(player);
    assert_eq!(game.aboard().character(id).unwrap().settings().radius, 0.3);

    game.aboard_mut().character_mut(id).unwrap().tune(|settings| settings.jump_speed = 9.0).unwrap();
    game.update();
    assert_eq!(*game.get::<Character>(player), Character::new().walk_speed(2.0).jump_speed(9.0));
}

#[test]
fn a_motion_changes_and_stops_without_a_jump() {
    let mut game = Game::new();
    let (deck, _) = game.deck(Motion::new().velocity(Vec3::X * 6.0));
    game.frames(31);
    assert_near(game.position(deck), [3.0, 0.0, 0.0], 1e-3);
    game.edit::<Motion>(deck).velocity = Vec3::Y * 6.0;
    game.frames(11);
    assert_near(game.position(deck), [3.1, 1.0, 0.0], 1e-3);
    game.entity(deck).remove::<Motion>();
    game.frames(10);
    assert_near(game.position(deck), [3.1, 1.1, 0.0], 1e-3);
}

#[test]
fn a_crate_is_grabbed_and_keeps_its_place_and_its_fittings_when_resized() {
    let mut game = Game::new();
    game.listen::<Grabbed>().floor();
    let load = game.spawn((Crate::new(), at(0.0, 0.5, -1.0)));
    let lamp = game.spawn((Solid::sphere(0.1), ChildOf(load), at(0.0, 2.0, 0.0)));
    let player = game.spawn(Character::new());
    game.frames(5);
    game.entity(player).insert(Controls::walk(Vec3::NEG_Z));
    game.edit::<Controls>(player).grab = true;
    game.frames(60);
    assert_eq!(game.heard::<Grabbed>().iter().map(|it| (it.character, it.held)).collect::<Vec<_>>(), [(player, load)]);
    game.entity(player).insert(Controls::default());
    game.frames(20);
    let before = game.position(load);
    assert!(before.z < -2.5, "{before}");

    game.edit::<Crate>(load).size.y = 2.0;
    game.frames(5);
    assert_near(game.position(load), before + Vec3::Y * 0.5, 1e-3);
    let carrier = game.aboard().solid(game.id(lamp)).unwrap().frame();
    assert_eq!((game.aboard().entity(carrier), game.aboard().crates().count()), (Some(load), 1));
}

#[test]
fn fields_pull_and_triggers_tell_even_of_the_despawned() {
    let mut game = Game::new();
    game.listen::<Entered>().listen::<Exited>();
    game.spawn((Solid::sphere(5.0), Field::point(10.0).within(Sphere::new(20.0))));
    let trigger = game.spawn((Volume::trigger(Sphere::new(1.0)), at(5.0, 0.0, 0.0)));
    let player =
        game.spawn((Character::new(), at(9.0, 0.0, 0.0).with_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::X))));
    game.frames(90);
    assert_near(game.status(player).up, Vec3::X, 1e-4);
    assert_eq!(game.heard::<Entered>().iter().map(|it| (it.who, it.volume)).collect::<Vec<_>>(), [(player, trigger)]);
    game.entity(player).despawn();
    game.update();
    assert_eq!(game.heard::<Exited>().iter().map(|it| (it.who, it.volume)).collect::<Vec<_>>(), [(player, trigger)]);
}

#[test]
fn what_calls_add_and_remove_gains_and_loses_an_entity() {
    let mut game = Game::new();
    let mut world = game.aboard_mut();
    let frame = world.add_frame(aboard::Frame::new().at([0.0, 4.0, 0.0]).scaled([2.0; 3])).unwrap();
    let solid = world.add_solid(aboard::Solid::sphere(2.0).on(frame).at([1.0, 0.0, 0.0]).tagged("moss")).unwrap();
    game.frames(3);
    let [frame_entity, solid_entity] = [game.aboard().entity(frame).unwrap(), game.aboard().entity(solid).unwrap()];
    assert_eq!(*game.get::<Solid>(solid_entity), Solid::sphere(2.0).tag("moss"));
    assert_eq!(game.get::<ChildOf>(solid_entity).parent(), frame_entity);
    assert_near(game.position(solid_entity), [2.0, 4.0, 0.0], 0.0);

    game.aboard_mut().frame_mut(frame).unwrap().set_position([0.0, 9.0, 0.0]).unwrap();
    game.frames(2);
    assert_near(game.position(solid_entity), [2.0, 9.0, 0.0], 0.0);
    game.aboard_mut().remove_frame(frame).unwrap();
    game.update();
    assert!(!game.exists(frame_entity) && !game.exists(solid_entity));
}

#[test]
fn a_bad_component_is_refused_once_by_name_and_works_when_mended() {
    let mut game = Game::new();
    let solid = game.spawn(Solid::sphere(-1.0));
    let player = game.spawn((Character::new(), children![Seat::default()]));
    game.frames(5);
    let refusals = game.refusals();
    assert_eq!(refusals.len(), 2, "{refusals:?}");
    assert!(refusals[0].0 == solid && refusals[0].1.contains("radius"), "{refusals:?}");
    assert!(refusals[1].1.contains("hangs from a character"), "{refusals:?}");

    game.edit::<Solid>(solid).shape = Sphere::new(0.1).into();
    game.edit::<Character>(player).walk_speed = -1.0;
    game.frames(5);
    assert!(matches!(&game.refusals()[..], [(entity, error)] if *entity == player && error.contains("walk_speed")));
    assert_eq!(game.aboard().solids().count(), 1);
    assert_eq!(game.aboard().character(game.id(player)).unwrap().settings().walk_speed, 5.0);
}

#[test]
fn a_number_that_is_not_one_is_refused_once() {
    let mut game = Game::new();
    let lost = game.spawn((Solid::sphere(1.0), at(f32::NAN, 0.0, 0.0)));
    let (deck, player) = game.deck(());
    game.frames(3);
    game.edit::<Transform>(deck).translation.x = f32::INFINITY;
    game.edit::<Character>(player).mass = f32::NAN;
    game.edit::<Controls>(player).direction = Vec3::X;
    game.frames(20);
    let refused: Vec<Entity> = game.refusals().into_iter().map(|refusal| refusal.0).collect();
    assert_eq!(refused, [lost, deck, player]);
    assert!(game.status(player).velocity.x > 4.0);
}
