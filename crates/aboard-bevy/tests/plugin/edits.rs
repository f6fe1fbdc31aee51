//! Components that change in play.

use aboard_bevy::aboard::voxel::{Block, Grid};
use aboard_bevy::aboard::{CrateId, SolidId, SpawnerId};
use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, assert_near, at, at_each_rate};

pub fn land() -> Solid {
    let mut grid = Grid::default();
    grid.fill([-8, -1, -8], [7, -1, 7], Block::GRASS).unwrap();
    Solid::voxels(grid, 1.0)
}

pub fn dig(game: &mut Game, land: Entity) {
    let id = game.id(land);
    game.aboard_mut().set_block(id, [3, -1, 3], Block::AIR).unwrap();
}

pub fn is_dug(game: &Game, land: Entity) -> bool {
    game.aboard().solid(game.id(land)).unwrap().grid().unwrap().get([3, -1, 3]) == Block::AIR
}

pub fn lift() -> Motion {
    Motion::new().path([Vec3::ZERO, Vec3::Y * 4.0], 2.0, Ends::Reverse)
}

/// The lowest and the highest that it goes in five seconds.
#[track_caller]
pub fn assert_runs_from_0_to_4(game: &mut Game, lift: Entity) {
    let heights: Vec<f32> = (0..5 * game.rate as usize).map(|_| (game.update(), game.position(lift).y).1).collect();
    let range = [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
    assert!(range[0].abs() < 0.04 && (range[1] - 4.0).abs() < 0.04, "{range:?}");
}

#[test]
fn a_trigger_that_spins_is_entered_once() {
    at_each_rate(Game::new, |game| {
        game.add_systems(Update, |mut trigger: Single<&mut Transform, With<Volume>>| trigger.rotate_y(0.1));
        game.listen::<Entered>().listen::<Exited>().floor();
        game.spawn(Volume::trigger(Cuboid::from_length(3.0)));
        game.spawn(Character::new());
        game.seconds(1.0);
        assert_eq!((game.heard::<Entered>().len(), game.heard::<Exited>().len()), (1, 0));
    });
}

#[test]
fn a_belt_whose_speed_is_ramped_carries_its_riders() {
    at_each_rate(Game::new, |game| {
        let belt = game.floor();
        let riders = [game.spawn(Character::new()), game.spawn((Crate::new(), at(0.0, 0.5, 3.0)))];
        game.seconds(0.2);
        let id: SolidId = game.id(belt);
        game.add_systems(Update, |time: Res<Time>, mut belt: Single<&mut Solid>| {
            belt.surface_velocity.x += 2.0 * time.delta_secs()
        });
        game.seconds(2.0);
        assert!(
            riders.iter().all(|&rider| (game.position(rider).x - 4.0).abs() < 0.15),
            "{}",
            game.position(riders[0])
        );
        assert_eq!(game.id::<SolidId>(belt), id);
    });
}

#[test]
fn a_path_whose_speed_goes_to_0_and_back_keeps_its_ends() {
    for speeds in [[0.0, 0.0], [1e-12, 0.0]] {
        at_each_rate(Game::new, |game| {
            let (deck, _) = game.deck(lift());
            game.seconds(1.0);
            for speed in speeds {
                game.edit::<Motion>(deck).path.as_mut().unwrap().speed = speed;
                game.seconds(0.3);
                assert_near(game.position(deck), Vec3::Y * 2.0, 0.07);
            }
            let save = aboard_bevy::aboard_level::Save::from_bytes(&game.aboard().save().to_bytes().unwrap()).unwrap();
            game.aboard_mut().load(&save);
            game.update();
            game.entity(deck).insert(lift());
            assert_runs_from_0_to_4(game, deck);
        });
    }
}

#[test]
fn a_changed_crate_is_still_held_a_moved_seat_sat_in_and_a_tuned_spawner_bears() {
    at_each_rate(Game::new, |game| {
        let voxels = game.listen::<Spawned>().spawn(land());
        let (load, seat) =
            (game.spawn((Crate::new(), at(0.0, 0.5, -1.0))), game.spawn((Seat::new(), at(4.0, 0.0, 0.0))));
        let [holder, sitter] = [0.0, 4.0].map(|x| game.spawn((Character::new(), at(x, 0.0, 0.0))));
        let spawner = game.spawn(Spawner::new(voxels, holder).every(0.5).limit(1));
        game.seconds(0.1);
        let ids = (game.id::<CrateId>(load), game.id::<SpawnerId>(spawner));
        game.edit::<Controls>(holder).grab = true;
        game.edit::<Controls>(sitter).interact = true;
        game.seconds(0.1);
        game.add_systems(Update, |mut all: Query<AnyOf<(&mut Crate, &mut Spawner)>>| {
            for (load, spawner) in &mut all {
                load.into_iter().for_each(|mut load| load.mass += 0.1);
                spawner.into_iter().for_each(|mut spawner| spawner.cooldown += 0.1);
            }
        });
        game.edit::<Transform>(seat).translation.y = 1.0;
        game.seconds(0.5);
        assert_eq!((game.status(holder).held, game.status(sitter).seat), (Some(load), Some(seat)));
        assert_near(game.position(sitter), [4.0, 1.0, 0.0], 1e-5);
        assert_eq!((game.heard::<Spawned>().len(), (game.id(load), game.id(spawner))), (1, ids));
    });
}

#[test]
fn a_grid_keeps_its_edits_when_it_passes_to_a_frame_and_when_that_frame_is_removed() {
    let mut game = Game::new();
    let (ship, land) = (game.spawn(Frame), game.spawn(land()));
    game.update();
    dig(&mut game, land);
    game.entity(land).insert(ChildOf(ship));
    game.update();
    assert!(is_dug(&game, land) && game.aboard().frame(game.id(ship)).unwrap().solids().count() == 1);
    game.entity(ship).remove::<Frame>();
    game.update();
    assert!(is_dug(&game, land) && game.aboard().solids().count() == 1);
}

#[test]
fn a_character_whose_controls_are_removed_stops() {
    at_each_rate(Game::new, |game| {
        game.floor();
        let player = game.spawn((Character::new(), Controls::walk(Vec3::X)));
        game.seconds(0.5);
        game.entity(player).remove::<Controls>();
        game.seconds(0.5);
        assert_eq!(game.status(player).state, CharacterState::Idle);
    });
}

#[test]
fn a_refused_setting_holds_up_no_other() {
    at_each_rate(Game::new, |game| {
        let floor = game.floor();
        let player = game.spawn((Character::new(), Controls::walk(Vec3::X)));
        let (body, deck) =
            (game.spawn((Body::new(), Solid::sphere(1.0), at(0.0, 1.0, 9.0))), game.spawn(Motion::new()));
        game.seconds(0.1);
        game.edit::<Character>(player).mass = -1.0;
        game.edit::<Solid>(floor).grip = f32::NAN;
        game.edit::<Body>(body).friction = -1.0;
        game.edit::<Motion>(deck).spin = Vec3::NAN;
        game.seconds(0.1);
        assert_eq!(game.refusals().len(), 4);

        game.edit::<Character>(player).walk_speed = 2.0;
        game.edit::<Solid>(floor).tag = "ice".into();
        game.edit::<Body>(body).restitution = 0.5;
        game.edit::<Motion>(deck).velocity = Vec3::Y;
        game.seconds(1.0);
        assert_eq!(game.refusals().len(), 4);
        assert_near(game.status(player).velocity, Vec3::X * 2.0, 1e-5);
        assert_eq!(game.aboard().solid(game.id(floor)).unwrap().tag(), Some("ice"));
        assert_eq!(game.aboard().body(game.id(body)).unwrap().settings().restitution, 0.5);
        assert_near(game.position(deck), Vec3::Y, 0.06);
    });
}
