//! Living beside Avian: its bodies carry our characters, and its rays and props meet them.

use aboard::Pose;
use aboard::glam::DVec3;
use avian3d::prelude::*;
use bevy::prelude::*;

use crate::{AboardSystems, AboardWorld, Character, Crate, Frame, ToBevy};

/// Add it with Avian's `PhysicsPlugins`, in their default schedule.
///
/// Avian then steps first, so a `RigidBody` that also has a [`Frame`] and [`Solid`](crate::Solid)s carries characters
/// with no lag. Each character and crate gets a kinematic body in Avian, which has [`ProxyOf`]. A proxy stops and pushes
/// Avian's props, but is not pushed back; and it passes through bodies that are frames, which it would otherwise shove.
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AboardAvianPlugin {
    /// The collision layer that proxies are in, and nothing else should be; the highest by default.
    pub layer: LayerMask,
}

impl Default for AboardAvianPlugin {
    fn default() -> Self {
        Self { layer: LayerMask(1 << 31) }
    }
}

impl AboardAvianPlugin {
    crate::convert::setters!(layer: impl Into<LayerMask>);
}

/// On the body that stands for a character or a crate in Avian: whom a ray or a collision has met.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[relationship(relationship_target = Proxy)]
pub struct ProxyOf(pub Entity);

/// On a character or a crate: its body in Avian, to leave out of its own rays.
#[derive(Component, Debug, Deref, Reflect)]
#[reflect(Component, Debug)]
#[relationship_target(relationship = ProxyOf, linked_spawn)]
pub struct Proxy(Entity);

/// The full size that a proxy's collider was made for.
#[derive(Component, PartialEq)]
struct Size(Vec3);

impl Plugin for AboardAvianPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self)
            .configure_sets(FixedPostUpdate, AboardSystems::Sync.after(PhysicsSystems::Last))
            .add_systems(FixedPostUpdate, (spare_frames, place_proxies).after(AboardSystems::Publish));
    }
}

fn spare_frames(
    mut commands: Commands,
    settings: Res<AboardAvianPlugin>,
    frames: Query<&RigidBodyColliders, With<Frame>>,
    layers: Query<&CollisionLayers>,
) {
    for collider in frames.iter().flat_map(RigidBodyColliders::iter) {
        if let Ok(&old) = layers.get(collider)
            && old.filters & settings.layer != LayerMask::NONE
        {
            commands.entity(collider).insert(CollisionLayers::new(old.memberships, old.filters & !settings.layer));
        }
    }
}

type Stood<'a> = (Entity, Option<&'a Proxy>);
type IsRider = Or<(With<Character>, With<Crate>, With<Proxy>)>;

fn place_proxies(
    mut commands: Commands,
    (world, settings): (Res<AboardWorld>, Res<AboardAvianPlugin>),
    riders: Query<Stood, IsRider>,
    mut proxies: Query<(&Size, &mut Position, &mut Rotation, &mut LinearVelocity)>,
) {
    for (entity, proxy) in &riders {
        let Some((centre, velocity, size, is_round)) = form(&world, entity) else {
            proxy.into_iter().for_each(|proxy| commands.entity(proxy.0).despawn());
            continue;
        };
        let place = world.scene_transform(centre);
        let collider = || match is_round {
            true => (Collider::capsule(size.x / 2.0, size.y - size.x), Size(size)),
            false => (Collider::cuboid(size.x, size.y, size.z), Size(size)),
        };
        let Some(&Proxy(proxy)) = proxy else {
            let layers = CollisionLayers::new(settings.layer, LayerMask::ALL);
            commands.spawn((
                ProxyOf(entity),
                RigidBody::Kinematic,
                collider(),
                layers,
                place,
                LinearVelocity(velocity),
            ));
            continue;
        };
        // Avian's next step carries it on to about where the character will then be.
        if let Ok((made_for, mut position, mut rotation, mut linear)) = proxies.get_mut(proxy) {
            (position.0, rotation.0, linear.0) = (place.translation, place.rotation, velocity);
            if made_for.0 != size {
                commands.entity(proxy).insert(collider());
            }
        }
    }
}

/// The centre, the velocity, the full size, and whether it is a capsule.
fn form(world: &AboardWorld, entity: Entity) -> Option<(Pose, Vec3, Vec3, bool)> {
    if let Ok(id) = world.id(entity) {
        let it = world.crate_ref(id).ok()?;
        return Some((it.pose(), it.world_velocity().to_bevy(), it.size().to_bevy(), false));
    }
    let it = world.character(world.id(entity).ok()?).ok().filter(|it| it.is_enabled())?;
    let (width, height) = (2.0 * it.settings().radius, it.height());
    let centre = it.pose() * Pose::at(DVec3::Y * height / 2.0);
    Some((centre, it.world_velocity().to_bevy(), DVec3::new(width, height, width).to_bevy(), true))
}
