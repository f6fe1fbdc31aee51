//! What an inspector sees.

use aboard_bevy::aboard::CharacterSettings;
use aboard_bevy::prelude::*;
use bevy::prelude::*;
use bevy::reflect::structs::Struct;

use crate::game::Game;

#[test]
fn every_component_is_registered_and_can_be_tuned_by_its_path() {
    let mut game = Game::new();
    let solid = game.spawn(Solid::sphere(1.0));
    game.update();
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let component = |name: &str| registry.get_with_short_type_path(name)?.data::<ReflectComponent>();
    let names = "Frame Motion Body Seat Solid SceneSolids Crate Character Controls CharacterStatus Spawner Field Volume \
                 LevelRoot ThirdPersonCamera FirstPersonCamera FloatingOrigin Player LocalPlayer BelongsTo VoxelChunk";
    assert_eq!(names.split(' ').find(|name| component(name).is_none()), None);

    let mut reflected = component("Solid").unwrap().reflect_mut(game.entity(solid)).unwrap();
    *reflected.path_mut::<f32>("shape.radius").unwrap() = 3.0;
    game.update();
    let outline = game.aboard().solid(game.id(solid)).unwrap().outline();
    assert_eq!(outline, Some(aboard_bevy::aboard::Outline::Sphere { radius: 3.0 }));
}

#[test]
fn a_character_has_every_setting_of_the_cores() {
    let (settings, character) = (format!("{:#?}", CharacterSettings::default()), Character::new());
    let names: Vec<&str> = settings.lines().filter_map(|line| Some(line.split_once(':')?.0.trim())).collect();
    assert!(names.contains(&"walk_speed"));
    assert_eq!(names.iter().find(|name| character.field(name).is_none()), None);
}

#[test]
fn the_defaults_are_the_cores() {
    let mut game = Game::new();
    let mut world = game.aboard_mut();
    world.add_crate(aboard_bevy::aboard::Crate::new()).unwrap();
    world.add_seat(aboard_bevy::aboard::Seat::new()).unwrap();
    world.add_solid(aboard_bevy::aboard::Solid::cuboid([1.0; 3]).at([9.0; 3])).unwrap();
    game.update();
    let [load, seat, solid] = [game.all::<Crate>()[0], game.all::<Seat>()[0], game.all::<Solid>()[0]];
    assert_eq!((game.get(load), game.get(seat), game.get(solid)), (&Crate::new(), &Seat::new(), &Solid::default()));
}

#[test]
fn the_camera_of_controls_is_mapped_with_a_scene() {
    let mut game = Game::new();
    let (old, new) = (game.spawn(()), game.spawn(()));
    let mut controls = Controls::default().space(Space::Camera(old));
    Component::map_entities(&mut controls, &mut (old, new));
    assert_eq!(controls.space, Space::Camera(new));
}
