//! Gives the world's things their looks as they appear, wherever they come from.

use aboard_bevy::prelude::*;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use sandbox::Progress;

use super::finish::Finish;
use super::ornaments::Layers;
use super::{Painter, palette, props};
use crate::play::{Game, Scene};

/// The drawing of the star of this number.
#[derive(Component)]
struct Star(usize);

/// The drawing of this rope.
#[derive(Component)]
struct Rope(Entity);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (solids, crates, seats, volumes, stars, turn_stars, ropes, stretch_ropes));
}

fn solids(mut painter: Painter, solids: Query<(Entity, &Solid), Added<Solid>>) {
    for (entity, solid) in solids {
        painter.draw(entity, default(), shaped(Finish::of(&solid.tag), &solid.shape));
    }
}

fn shaped(finish: Finish, shape: &Shape) -> Layers {
    match *shape {
        Shape::Cuboid { size } => finish.cuboid(size),
        Shape::Cylinder { radius, height } => finish.cylinder(radius, height),
        Shape::Sphere { radius } => finish.sphere(radius),
        // The plugin draws these.
        Shape::Voxels { .. } => default(),
        _ => shape.mesh().map(|mesh| finish.mesh(&mesh)).unwrap_or_default(),
    }
}

fn crates(mut painter: Painter, crates: Query<(Entity, &Crate), Added<Crate>>) {
    for (entity, it) in crates {
        painter.draw(entity, default(), props::packing_case(it.size));
    }
}

fn seats(mut painter: Painter, seats: Query<Entity, Added<Seat>>) {
    for seat in seats {
        painter.draw(seat, default(), props::chair());
    }
}

fn volumes(
    mut painter: Painter,
    mut materials: ResMut<Assets<StandardMaterial>>,
    volumes: Query<(Entity, &Volume), Added<Volume>>,
) {
    for (entity, volume) in volumes {
        match (volume.role, &volume.shape) {
            (Role::Ladder, Shape::Cuboid { size }) => _ = painter.draw(entity, default(), props::ladder(*size)),
            // The plugin draws waves.
            (Role::Water, shape) if volume.waves.is_empty() => {
                let Some(mesh) = shape.mesh().map(|mesh| Mesh3d(painter.meshes.add(mesh))) else { continue };
                let water = MeshMaterial3d(materials.add(palette::WATER.with_alpha(0.6)));
                painter.commands.spawn((ChildOf(entity), mesh, water, NotShadowCaster));
            }
            _ => {}
        }
    }
}

fn ropes(
    mut painter: Painter,
    mut materials: ResMut<Assets<StandardMaterial>>,
    joints: Query<(Entity, &Joint), Added<Joint>>,
) {
    for (joint, _) in joints.iter().filter(|(_, joint)| joint.kind == JointKind::Rope) {
        let looks =
            (Mesh3d(painter.meshes.add(Cylinder::new(0.03, 1.0))), MeshMaterial3d(materials.add(palette::BARK)));
        painter.commands.spawn((Rope(joint), BelongsTo(joint), looks, Transform::from_scale(Vec3::ZERO)));
    }
}

fn stretch_ropes(world: Res<AboardWorld>, ropes: Query<(&Rope, &mut Transform)>) {
    for (Rope(joint), mut transform) in ropes {
        let Some(joint) = world.id(*joint).ok().and_then(|id| world.joint(id).ok()) else { continue };
        let [from, to] = world.joint_ends(joint);
        let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        *transform = Transform { translation: from.midpoint(to), rotation, scale: vec3(1.0, from.distance(to), 1.0) };
    }
}

fn stars(mut painter: Painter, world: Res<AboardWorld>, game: Res<Game>, frames: Query<Entity, Added<Frame>>) {
    for frame in frames {
        if let Some(number) = game.stars.iter().position(|star| world.id(frame) == Ok(star.frame)) {
            let star = painter.draw(frame, default(), props::star());
            painter.commands.entity(star).insert(Star(number));
        }
    }
}

/// One that the player has taken shrinks away.
fn turn_stars(scene: Scene, game: Res<Game>, time: Res<Time>, stars: Query<(&Star, &mut Transform)>) -> Result {
    let progress = Progress::of(scene.me()?);
    for (Star(number), mut transform) in stars {
        let is_taken = progress.is_some_and(|progress| progress.has(&game.stars[*number]));
        transform.scale.smooth_nudge(&Vec3::splat(if is_taken { 1e-3 } else { 1.0 }), 8.0, time.delta_secs());
        transform.rotation = Quat::from_rotation_y(1.5 * time.elapsed_secs_wrapped());
    }
    Ok(())
}
