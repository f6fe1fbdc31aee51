use aboard::{Buttons, CharacterId, Flow, Move, Pose, SolidId, Step, VolumeId};
use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, at};

const JET: Buttons = Buttons(1 << 2);

/// Rises at the speed that the first axis gives.
struct Jet;

impl Move for Jet {
    type State = ();

    fn begins(&self, _: &mut (), step: &mut Step) -> bool {
        step.was_pressed(JET)
    }

    fn step(&self, _: &mut (), step: &mut Step) -> Flow {
        step.set_velocity(step.up() * f64::from(step.input().axes[0]));
        step.fly(aboard::glam::DVec3::ZERO);
        if step.is_held(JET) { Flow::Continue } else { Flow::End }
    }
}

#[test]
fn a_move_reads_the_controls_and_shows_in_the_status_and_its_mistakes_are_reported() {
    let mut game = Game::new();
    game.add_move("jet", Jet);
    game.floor();
    let (player, stranger) =
        (game.spawn(Character::new().with_move("jet")), game.spawn(Character::new().with_move("glide")));
    game.frames(5);
    assert!(matches!(&game.refusals()[..], [(entity, error)] if *entity == stranger && error.contains("glide")));
    game.edit::<Controls>(player).hold(JET, true);
    game.edit::<Controls>(player).axes[0] = 3.0;
    game.until("the jet has lifted it", |game| game.position(player).y > 3.0);
    assert_eq!(game.status(player).active_move.as_deref(), Some("jet"));
    game.edit::<Controls>(player).axes[0] = 1e9;
    game.frames(5);
    assert!(matches!(&game.refusals()[..], [(entity, error)] if *entity == player && error.contains("velocity")));
}

#[test]
fn the_built_in_moves_are_settings_of_the_component() {
    let mut game = Game::new();
    game.floor();
    game.spawn((Solid::cuboid([40.0, 2.4, 4.0]), at(21.0, 1.2, 0.0)));
    let player = game.spawn((Character::new().mantle_height(2.0).air_jumps(1), Controls::walk(Vec3::X)));
    game.frames(30);
    game.edit::<Controls>(player).jump = true;
    game.until("it mantles", |game| game.status(player).state == CharacterState::Mantle);
    game.frames(90);
    assert!((game.position(player).y - 2.4).abs() < 1e-3);
    assert_eq!(game.aboard().character(game.id(player)).unwrap().settings().air_jumps, 1);
}

#[test]
fn children_of_a_character_hang_from_it_and_outlast_a_load() {
    let mut game = Game::new();
    game.floor();
    let player = game.spawn((Character::new(), Controls::walk(Vec3::X)));
    let head = game.spawn((Solid::sphere(0.4).query_only(true), at(0.0, 1.6, 0.0), ChildOf(player)));
    game.frames(30);
    let saved = game.aboard().snapshot();
    for _ in 0..2 {
        game.frames(30);
        let feet = game.aboard().character(game.id::<CharacterId>(player)).unwrap().pose().position;
        let hit =
            game.aboard().query().ray(feet + aboard::glam::DVec3::Y * 5.0, [0.0, -1.0, 0.0], 9.0).unwrap().unwrap();
        assert!(feet.x > 3.0 && (hit.distance - 3.0).abs() < 1e-6);
        assert_eq!(game.aboard().entity(hit.object), Some(head));
        assert!((game.position(head) - game.position(player)).abs_diff_eq(Vec3::Y * 1.6, 1e-4));
        game.aboard_mut().restore(&saved);
    }
    game.entity(player).despawn();
    game.frames(2);
    assert_eq!((game.aboard().solids().count(), game.aboard().frames().count()), (1, 1));
}

#[test]
fn what_is_changed_in_place_or_hung_by_a_call_reaches_entities() {
    let mut game = Game::new();
    let (floor, trigger, player) = (game.floor(), game.spawn(Volume::default()), game.spawn(Character::new()));
    game.frames(2);
    let (solid, volume, who): (SolidId, VolumeId, CharacterId) = (game.id(floor), game.id(trigger), game.id(player));
    let mut world = game.aboard_mut();
    world.solid_mut(solid).unwrap().set_grip(0.25).unwrap();
    world.volume_mut(volume).unwrap().set_local_pose(Pose::at([3.0, 0.0, 0.0])).unwrap();
    world.set_user_id(solid, 5).unwrap();
    let frame = world.character_mut(who).unwrap().own_frame();
    let shield = world.add_solid(aboard::Solid::sphere(0.2).on(frame)).unwrap();
    game.frames(3);
    assert_eq!((game.get::<Solid>(floor).grip, game.position(trigger)), (0.25, Vec3::X * 3.0));
    assert_eq!((game.id(floor), game.id(trigger)), (solid, volume));
    assert_eq!(game.get::<ChildOf>(game.aboard().entity(shield).unwrap()).parent(), player);
}
