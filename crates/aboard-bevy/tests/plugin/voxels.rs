//! Voxel solids, their meshes and their chasers.

use aboard_bevy::aboard::voxel::{Block, Grid};
use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{Game, at};

fn field(width: i32) -> Grid {
    let mut grid = Grid::default();
    grid.fill([0, 0, 0], [width - 1, 0, 15], Block::GRASS).unwrap();
    grid
}

fn chunks(game: &mut Game) -> Vec<(i32, bool, Entity)> {
    let mut chunks: Vec<_> = (game.all::<VoxelChunk>().into_iter())
        .map(|entity| (game.get::<VoxelChunk>(entity).chunk.x, game.get::<VoxelChunk>(entity).see_through, entity))
        .collect();
    chunks.sort_unstable();
    chunks
}

#[test]
fn only_the_chunks_that_an_edit_changes_are_meshed_again() {
    let mut game = Game::with_assets();
    let land = game.spawn((Solid::voxels(field(64), 0.5), at(0.0, 7.0, 0.0)));
    game.until("meshing", |game| !chunks(game).is_empty());
    let before = chunks(&mut game);
    assert_eq!(
        before.iter().map(|it| game.position(it.2)).collect::<Vec<_>>(),
        [vec3(0.0, 7.0, 0.0), vec3(16.0, 7.0, 0.0)]
    );

    let id = game.id(land);
    game.aboard_mut().set_block(id, [50, 0, 5], Block::WATER).unwrap();
    game.until("meshing the edit", |game| chunks(game) != before);
    let after = chunks(&mut game);
    assert_eq!(after.iter().map(|it| (it.0, it.1)).collect::<Vec<_>>(), [(0, false), (1, false), (1, true)]);
    assert!(after[0] == before[0] && after[1] != before[1]);

    game.entity(land).remove::<Solid>();
    game.update();
    assert_eq!(chunks(&mut game), []);
}

#[test]
fn a_grid_keeps_its_edits_when_it_is_moved_or_tuned() {
    let mut game = Game::new();
    let land = game.spawn(Solid::voxels(field(16), 1.0));
    game.update();
    let id = game.id(land);
    game.aboard_mut().set_block(id, [3, 1, 3], Block::GOLD).unwrap();
    game.edit::<Transform>(land).translation.x = 5.0;
    game.edit::<Solid>(land).grip = 0.5;
    game.update();
    let solid = game.aboard().solid(game.id(land)).unwrap();
    assert_eq!((solid.grid().unwrap().get([3, 1, 3]), solid.grip()), (Block::GOLD, 0.5));
}

#[test]
fn chasers_are_entities_that_attack_and_can_be_despawned() {
    let mut game = Game::new();
    game.listen::<Spawned>().listen::<Attacked>();
    let (land, player) = (game.spawn(Solid::voxels(field(16), 1.0)), game.spawn((Character::new(), at(8.0, 1.0, 8.0))));
    let spawner = game.spawn(Spawner::new(land, player).every(0.5).limit(1));
    game.frames(240);
    let [born] = game.heard::<Spawned>()[..] else { panic!("not one birth") };
    assert_eq!(born.spawner, Some(spawner));
    assert_eq!(game.heard::<Attacked>().first().map(|it| (it.character, it.target)), Some((born.character, player)));
    assert!(game.position(born.character).distance(game.position(player)) < 1.5);

    // The grid is built anew, and the spawner goes with it.
    game.entity(born.character).despawn();
    game.edit::<Solid>(land).tag = "meadow".into();
    game.frames(40);
    assert_eq!((game.heard::<Spawned>().len(), game.all::<Character>().len()), (1, 2));
}
