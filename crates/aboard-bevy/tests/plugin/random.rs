//! Seeded runs of whatever a game may do to a hierarchy.

use aboard_bevy::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use fastrand::Rng;

use crate::game::Game;
use crate::levels::start;
use crate::scales::assert_solid_where_drawn;

fn transform(random: &mut Rng) -> Transform {
    let mut vector = || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let (translation, turn, scale) = (vector() * 5.0, vector() * 2.0, 1.0 + vector() * 0.4);
    let mirror = if random.u8(..8) == 0 { vec3(1.0, -1.0, 1.0) } else { Vec3::ONE };
    Transform {
        translation,
        rotation: Quat::from_scaled_axis(turn),
        scale: if random.bool() { scale * mirror } else { Vec3::ONE },
    }
}

fn act(game: &mut Game, all: &mut Vec<Entity>, random: &mut Rng) {
    all.retain(|&entity| game.exists(entity));
    let Some(entity) = random.choice(all.iter().copied()).filter(|_| random.u8(..6) > 0) else {
        return all.push(game.spawn((transform(random), Solid::default())));
    };
    // Only a younger entity is hung from an older, so that there is no cycle.
    let older = random.choice(all.iter().copied().take_while(|&other| other != entity).collect::<Vec<_>>());
    let action = random.u8(..14);
    println!("action {action} on {entity}, with {older:?}");
    let mut entity = game.entity(entity);
    match action {
        0 | 1 => _ = entity.insert(transform(random)),
        2 => _ = entity.teleport(transform(random)),
        3 | 4 => _ = entity.insert(Frame),
        5 => _ = entity.remove::<Frame>(),
        6 => _ = entity.insert(Solid::default().grip(random.f32())),
        7 => _ = entity.remove::<Solid>(),
        8 | 9 => older.into_iter().for_each(|parent| _ = entity.insert(ChildOf(parent))),
        10 => _ = entity.remove::<ChildOf>(),
        11 => _ = entity.insert_recursive::<Children>(Disabled),
        12 => _ = entity.remove_recursive::<Children, Disabled>(),
        _ if random.bool() => entity.despawn(),
        _ => _ = start(game, "trigger = [{ sphere = 1 }]"),
    }
}

#[test]
fn the_world_has_just_the_enabled_solids_each_where_it_is_drawn() {
    let cases = std::env::var("ABOARD_FUZZ_CASES").map_or(12, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        println!("seed {seed}");
        let (mut game, mut random, mut all) = (Game::with_assets(), Rng::with_seed(seed), Vec::new());
        for _ in 0..25 {
            for _ in 0..random.u8(1..6) {
                act(&mut game, &mut all, &mut random);
            }
            game.frames(4);
            let solids = game.all::<Solid>();
            assert_eq!(
                (game.aboard().solids().count(), game.aboard().frames().count() - 1),
                (solids.len(), game.all::<Frame>().len())
            );
            for solid in solids {
                println!("checking {solid}");
                assert_solid_where_drawn(&game, solid);
            }
        }
    }
}
