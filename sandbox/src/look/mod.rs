//! How the world looks. Every mesh and texture is made here; the game loads no art.

mod dress;
mod facets;
mod finish;
mod noise;
pub mod ornaments;
pub mod palette;
mod props;
pub mod sky;
pub mod textures;

use std::collections::BTreeMap;

use aboard_bevy::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use self::ornaments::Layers;
use self::textures::Pattern;

pub fn plugin(app: &mut App) {
    app.init_resource::<Materials>().add_plugins((sky::plugin, dress::plugin)).add_systems(Startup, lighten_blocks);
}

/// The built-in tiles are earthy, and would look burnt beside the palette.
fn lighten_blocks(voxels: Res<VoxelMaterials>, mut materials: ResMut<Assets<VoxelMaterial>>) {
    if let Some(mut opaque) = materials.get_mut(&voxels.opaque) {
        opaque.base.base_color = LinearRgba::gray(1.5).into();
    }
}

#[derive(Resource)]
struct Materials(BTreeMap<Pattern, Handle<StandardMaterial>>);

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        Self(BTreeMap::from(Pattern::ALL.map(|pattern| {
            let material = pattern.material(&mut world.resource_mut());
            (pattern, world.add_asset(material))
        })))
    }
}

/// Hangs meshes on entities.
#[derive(SystemParam)]
pub struct Painter<'w, 's> {
    pub commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: Res<'w, Materials>,
}

impl Painter<'_, '_> {
    /// Draws `layers` at a new child of `parent`, and returns that child.
    pub fn draw(&mut self, parent: Entity, at: Transform, layers: Layers) -> Entity {
        self.commands.entity(parent).insert_if_new(Visibility::default());
        let drawing = self.commands.spawn((ChildOf(parent), at, Visibility::default())).id();
        for (pattern, facets) in layers.0 {
            let material = MeshMaterial3d(self.materials.0[&pattern].clone());
            self.commands.spawn((ChildOf(drawing), Mesh3d(self.meshes.add(facets)), material));
        }
        drawing
    }
}
