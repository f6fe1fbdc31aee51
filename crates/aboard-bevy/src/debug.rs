//! Gizmos that show the world as the simulation has it.

use aboard::glam::DVec3;
use aboard::{CharacterRef, FieldRef, FrameId, Journey, Law, Outline, Passage, Pose, Role};
use bevy::color::palettes::css;
use bevy::prelude::*;

use crate::{AboardSystems, AboardWorld, ToBevy};

/// A mesh with more is shown by a sample of them.
const MAX_TRIANGLES: usize = 4000;

/// Draws frames, solids, characters with their ground and contacts, fields, volumes and routes. See [`AboardGizmos`].
#[derive(Clone, Copy, Debug, Default)]
pub struct AboardDebugPlugin;

/// What [`AboardDebugPlugin`] draws; at first, everything. Its `GizmoConfig` turns it all on and off.
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// fn toggle(mut store: ResMut<GizmoConfigStore>) {
///     store.config_mut::<AboardGizmos>().0.enabled ^= true;
/// }
/// ```
#[derive(GizmoConfigGroup, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct AboardGizmos {
    /// Each frame's axes.
    pub frames: bool,
    /// The outlines of solids and crates, in grey; for voxels, their bounds.
    pub solids: bool,
    /// Capsules in white, each with its velocity and a line to the frame that carries it.
    pub characters: bool,
    /// Each character's ground normal, in green.
    pub ground: bool,
    /// What was in each character's way, in red.
    pub contacts: bool,
    /// The bounds and the pull of fields, in violet.
    pub fields: bool,
    /// Triggers in yellow, interiors in orange, water in blue and ladders in brown.
    pub volumes: bool,
    /// A cyan line between each joint's anchors, and a ball at each.
    pub joints: bool,
    /// The navigation meshes, as far as they have been built, in teal.
    pub navigation: bool,
    /// The way just ahead of each steered character: in pink, and in yellow where it leaves the floor.
    pub routes: bool,
}

impl Default for AboardGizmos {
    fn default() -> Self {
        Self {
            frames: true,
            solids: true,
            characters: true,
            ground: true,
            contacts: true,
            fields: true,
            volumes: true,
            joints: true,
            navigation: true,
            routes: true,
        }
    }
}

impl Plugin for AboardDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<AboardGizmos>().add_systems(PostUpdate, draw.after(AboardSystems::Draw));
    }
}

fn draw(world: Res<AboardWorld>, gizmos: Gizmos<AboardGizmos>) {
    let (enabled, shown) = (gizmos.config.enabled, gizmos.config_ext.clone());
    let (world, mut pen) = (&*world, Pen { world: &world, gizmos });
    if !enabled {
        return;
    }
    for frame in world.frames().filter(|frame| shown.frames && frame.parent().is_some()) {
        pen.gizmos.axes(place(world, frame.id(), Pose::IDENTITY).with_scale(Vec3::ONE), 1.0);
    }
    for solid in world.solids().filter(|_| shown.solids) {
        let place = place(world, solid.frame(), solid.local_pose()).with_scale(solid.scale().to_bevy());
        if let Some(outline) = solid.outline() {
            pen.outline(outline, place, css::SILVER);
        } else if let Some(((min, max), cell)) = solid.grid().and_then(|grid| grid.bounds()).zip(solid.cell_size()) {
            let (min, max) = (min.as_dvec3() * cell, (max.as_dvec3() + 1.0) * cell);
            let centre = Transform::from_translation(min.midpoint(max).to_bevy());
            pen.outline(Outline::Cuboid { size: max - min }, place * centre, css::SILVER);
        }
    }
    for volume in world.volumes().filter(|_| shown.volumes) {
        let colour = match volume.role() {
            Role::Interior => css::ORANGE,
            Role::Water => css::DODGER_BLUE,
            Role::Ladder => css::PERU,
            _ => css::YELLOW,
        };
        let place =
            place(world, volume.frame(), volume.local_pose()) * Transform::from_scale(volume.local_scale().to_bevy());
        pen.outline(volume.shape().outline(), place, colour);
    }
    for joint in world.joints().filter(|_| shown.joints) {
        let [from, to] = world.joint_ends(joint);
        pen.gizmos.line(from, to, css::AQUA);
        [from, to].into_iter().for_each(|end| _ = pen.gizmos.sphere(end, 0.06, css::AQUA));
    }
    for tile in shown.navigation.then(|| world.navigation_tiles()).into_iter().flatten() {
        for [a, b, c, d] in tile.polygons() {
            pen.gizmos.linestrip([a, b, c, d, a].map(|corner| on_frame(world, tile.frame(), corner)), css::TEAL);
        }
    }
    world.fields().filter(|_| shown.fields).for_each(|field| pen.field(field));
    world.characters().for_each(|character| pen.character(character, &shown));
}

/// Where something on a frame is seen, with the frame's scale.
fn place(world: &AboardWorld, frame: FrameId, local: Pose) -> Transform {
    let scale = world.frame(frame).map_or(Vec3::ONE, |frame| frame.scale().to_bevy());
    world.scene_transform(world.shown_frame(frame).unwrap_or_default() * local).with_scale(scale)
}

/// Where a point of a mesh or a route is seen. It is lifted, or the ground would hide it.
fn on_frame(world: &AboardWorld, frame: FrameId, point: DVec3) -> Vec3 {
    world.to_scene(world.shown_frame(frame).unwrap_or_default().point(point)) + Vec3::Y * 0.03
}

struct Pen<'a, 'w, 's> {
    world: &'a AboardWorld,
    gizmos: Gizmos<'w, 's, AboardGizmos>,
}

impl Pen<'_, '_, '_> {
    fn outline(&mut self, outline: Outline, place: Transform, colour: Srgba) {
        let (radius, height, round) = match outline {
            Outline::Cuboid { size } => return self.gizmos.cube(place * Transform::from_scale(size.to_bevy()), colour),
            Outline::Sphere { radius } => (radius, 2.0 * radius, true),
            Outline::Capsule { radius, height } => (radius, height, true),
            Outline::Cylinder { radius, height } => (radius, height, false),
            Outline::Triangles { vertices, triangles } => {
                for &[a, b, c] in triangles.iter().step_by(triangles.len().div_ceil(MAX_TRIANGLES).max(1)) {
                    self.gizmos.linestrip([a, b, c, a].map(|at| place * vertices[at as usize].to_bevy()), colour);
                }
                return;
            }
            _ => return,
        };
        // Bevy's own round gizmos take no scale.
        let (radius, half) = (radius as f32, (height / 2.0 - if round { radius } else { 0.0 }) as f32);
        let circle =
            || (0..=32).map(|step| Vec2::from_angle((step as f32 + 0.5) * std::f32::consts::TAU / 32.0) * radius);
        for y in [half, -half] {
            self.gizmos.linestrip(circle().map(|at| place * vec3(at.x, y, at.y)), colour);
        }
        for side in [Vec3::X, Vec3::Z] {
            let profile = |at: Vec2| side * at.x + Vec3::Y * (half.copysign(at.y) + if round { at.y } else { 0.0 });
            self.gizmos.linestrip(circle().map(|at| place * profile(at)), colour);
        }
    }

    fn field(&mut self, field: FieldRef) {
        let place =
            place(self.world, field.frame(), field.local_pose()) * Transform::from_scale(field.local_scale().to_bevy());
        let outline = field.shape().map(|shape| shape.outline());
        outline.into_iter().for_each(|outline| self.outline(outline, place, css::VIOLET));
        let reach = match outline {
            Some(Outline::Cuboid { size }) => size.to_bevy() / 2.0,
            Some(Outline::Sphere { radius } | Outline::Capsule { radius, .. } | Outline::Cylinder { radius, .. }) => {
                Vec3::splat(radius as f32)
            }
            _ => Vec3::splat(4.0),
        };
        for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let pull = match field.law() {
                Law::Direction(acceleration) => acceleration.to_bevy(),
                Law::Point { strength } | Law::InverseSquare { strength, .. } => -outward * strength as f32,
                Law::Ring { strength } => outward.with_y(0.0) * strength as f32,
                _ => Vec3::ZERO,
            };
            let from = place * (outward * reach * 0.8);
            self.gizmos.arrow(from, from + place.rotation * pull / 9.81, css::VIOLET);
        }
    }

    fn character(&mut self, character: CharacterRef, shown: &AboardGizmos) {
        let (world, frame) = (self.world, character.frame());
        let feet = world.shown(frame, character.pose_at(world.alpha()));
        if shown.characters {
            let (radius, height) = (character.settings().radius, character.height());
            let centre = world.scene_transform(Pose::new(feet.point(DVec3::Y * height / 2.0), feet.rotation));
            self.outline(Outline::Capsule { radius, height }, centre, css::WHITE);
            self.gizmos.arrow(
                centre.translation,
                centre.translation + character.velocity().to_bevy() / 5.0,
                css::WHITE,
            );
            if frame != FrameId::WORLD {
                self.gizmos.line(
                    world.to_scene(feet.position),
                    place(world, frame, Pose::IDENTITY).translation,
                    css::WHITE,
                );
            }
        }
        let mut from = world.to_scene(feet.position);
        for waypoint in world.journey(character.id()).filter(|_| shown.routes).into_iter().flat_map(Journey::ahead) {
            let to = on_frame(world, waypoint.frame, waypoint.point);
            let colour = if waypoint.passage == Passage::Walk { css::HOT_PINK } else { css::YELLOW };
            self.gizmos.line(std::mem::replace(&mut from, to), to, colour);
        }
        // Touches are known for the end of the tick, and are drawn where the character is.
        let moved = feet * character.pose().inverse();
        let ground = character.ground().filter(|_| shown.ground).map(|it| (it.point, it.normal, css::LIME));
        let contacts = character.contacts().filter(|_| shown.contacts).map(|it| (it.point, it.normal, css::RED));
        for (point, normal, colour) in contacts.chain(ground) {
            let from = world.to_scene(moved.point(point));
            self.gizmos.arrow(from, from + moved.vector(normal).to_bevy() * 0.6, colour);
        }
    }
}
