//! Solids for a whole scene.

use bevy::prelude::*;
use bevy::world_serialization::WorldInstance;

use crate::link::{Edited, ancestors};
use crate::{Character, Crate, Frame, Shape, Solid};

/// Gives a [`Solid`] to the meshes below an entity, such as a glTF scene's, and makes [`Frame`]s of chosen nodes. Each
/// solid is on its nearest ancestor frame, so an animated node carries whoever stands on it.
///
/// A pattern is a node's `Name`, in which `*` stands for any text. A mesh follows the last rule that fits the nearest
/// node from itself upward, and with none is solid.
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// fn setup(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((
///         WorldAssetRoot(assets.load("harbour.glb#Scene0")),
///         SceneSolids::all().skip("*Leaves*").hull("Barrel*").frame("Crane*"),
///     ));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct SceneSolids {
    /// Patterns, each with the solid for the meshes that it fits, or none.
    pub rules: Vec<(String, Option<Solid>)>,
    /// Whether a mesh that no rule fits is left out.
    pub only_chosen: bool,
    /// The patterns of the nodes that become frames.
    pub frames: Vec<String>,
}

impl SceneSolids {
    /// Every mesh is solid, unless a rule says otherwise.
    pub fn all() -> Self {
        Self::default()
    }

    /// Only the meshes of these nodes are solid, unless a rule adds more.
    pub fn only(pattern: impl Into<String>) -> Self {
        Self { only_chosen: true, ..default() }.solid(pattern, Solid::new(Shape::Mesh))
    }

    /// The meshes of these nodes get this solid: ice, a one-way floor, or another shape.
    #[must_use]
    pub fn solid(mut self, pattern: impl Into<String>, solid: Solid) -> Self {
        self.rules.push((pattern.into(), Some(solid)));
        self
    }

    /// The meshes of these nodes are solid as their convex hulls.
    #[must_use]
    pub fn hull(self, pattern: impl Into<String>) -> Self {
        self.solid(pattern, Solid::new(Shape::Hull))
    }

    /// The meshes of these nodes are not solid.
    #[must_use]
    pub fn skip(mut self, pattern: impl Into<String>) -> Self {
        self.rules.push((pattern.into(), None));
        self
    }

    /// These nodes become frames.
    #[must_use]
    pub fn frame(mut self, pattern: impl Into<String>) -> Self {
        self.frames.push(pattern.into());
        self
    }

    fn solid_for<'a>(&self, mut names: impl Iterator<Item = &'a Name>) -> Option<Solid> {
        match names.find_map(|name| self.rules.iter().rfind(|rule| fits(&rule.0, name))) {
            Some((_, solid)) => solid.clone(),
            None => (!self.only_chosen).then(|| Solid::new(Shape::Mesh)),
        }
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}

/// What the rules gave an entity. They never touch what the game gave it.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Given {
    solid: bool,
    frame: bool,
}

type Node<'a> = (Option<&'a Given>, Has<Mesh3d>, Option<&'a Solid>, Has<Frame>);
type IsRider = Or<(With<Character>, With<Crate>)>;
type Arrivals<'w, 's> =
    (Edited<'w, 's, Mesh3d, With<ChildOf>>, Edited<'w, 's, Name, With<ChildOf>>, Edited<'w, 's, ChildOf>);

/// On a mesh that shows a solid which the world has already.
#[derive(Component, Default)]
pub(crate) struct OnlyForShow;

pub(crate) fn build_scene_solids(
    mut commands: Commands,
    scenes: Query<(Entity, Ref<SceneSolids>)>,
    mut removed: RemovedComponents<SceneSolids>,
    arrivals: Arrivals,
    (parents, children, names): (Query<&ChildOf>, Query<&Children>, Query<&Name>),
    (nodes, riders): (Query<Node, Without<OnlyForShow>>, Query<(), IsRider>),
) {
    let roots = scenes.iter().filter(|(_, rules)| rules.is_changed()).map(|(root, _)| root).chain(removed.read());
    let mut entities: Vec<Entity> = roots.flat_map(|root| children.iter_descendants(root)).collect();
    if !scenes.is_empty() {
        arrivals.0.for_each(|entity, _| entities.push(entity));
        arrivals.1.for_each(|entity, _| entities.push(entity));
        arrivals.2.for_each(|entity, _| entities.push(entity));
    }
    entities.sort_unstable();
    entities.dedup();
    for entity in entities {
        let Ok((given, has_mesh, old_solid, is_frame)) = nodes.get(entity) else { continue };
        // A character or a crate is about to leave the scene, with its looks.
        let above = [entity].into_iter().chain(parents.iter_ancestors(entity)).take_while(|&it| !riders.contains(it));
        let scene = above.skip(1).find_map(|ancestor| scenes.get(ancestor).ok());
        let Some(mut given) = given.copied().or(scene.as_ref().map(|_| Given::default())) else { continue };
        let (solid, frame) = scene.map_or((None, false), |(root, rules)| {
            let lineage = [entity].into_iter().chain(parents.iter_ancestors(entity)).take_while(|&node| node != root);
            let solid = has_mesh.then(|| rules.solid_for(lineage.filter_map(|node| names.get(node).ok()))).flatten();
            // A glTF node's primitives are its children, and often bear its name.
            let is_primitive = has_mesh && parents.get(entity).is_ok_and(|of| is_named(&rules.frames, &names, of.0));
            (solid, is_named(&rules.frames, &names, entity) && !is_primitive)
        });
        let mut entity = commands.entity(entity);
        if given.solid || old_solid.is_none() {
            given.solid = solid.is_some();
            match solid {
                Some(solid) if old_solid == Some(&solid) => &mut entity,
                Some(solid) => entity.insert(solid),
                None => entity.remove::<Solid>(),
            };
        }
        if given.frame || !is_frame {
            given.frame = frame;
            if frame {
                entity.insert_if_new(Frame)
            } else {
                entity.remove::<Frame>()
            };
        }
        entity.insert(given);
    }
}

fn is_named(patterns: &[String], names: &Query<&Name>, entity: Entity) -> bool {
    names.get(entity).is_ok_and(|name| patterns.iter().any(|pattern| fits(pattern, name)))
}

/// Whether a scene that is to be solid has yet to be spawned.
pub(crate) fn is_loading(ecs: &mut World) -> bool {
    let mut scenes = ecs.query::<(Entity, &WorldAssetRoot, Option<&WorldInstance>)>();
    let (Some(server), Some(spawner)) = (ecs.get_resource::<AssetServer>(), ecs.get_resource::<WorldInstanceSpawner>())
    else {
        return false;
    };
    scenes.iter(ecs).any(|(entity, scene, instance)| {
        !instance.is_some_and(|instance| spawner.instance_is_ready(**instance))
            && !server.load_state(&scene.0).is_failed()
            && [entity].into_iter().chain(ancestors(ecs, entity)).any(|it| ecs.get::<SceneSolids>(it).is_some())
    })
}
