//! `AboardVoxels`.

mod drawing;

use aboard::glam::DVec3;
use aboard::voxel::{Block, Grid, Terrain, read_vox};
use aboard::{Layers, Object, Pose, Solid, SolidId};
use godot::classes::FileAccess;
use godot::prelude::*;

use self::drawing::Drawing;
use super::{Edit, Kind, Thing, call};
use crate::convert::{ToCore, ToEngine};
use crate::editor::warnings;
use crate::error::Outcome;
use crate::simulation::Stage;

/// Blocks to dig and build, on the ground or on a ship. It draws them while the game runs.
///
/// Blocks go by name, such as `air`, `stone`, `grass` and `water`. Godot's own rays do not meet them: use `AboardWorld.intersect_ray`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AboardVoxels {
    /// Metres along the edge of a block.
    #[export(range = (0.05, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.0)]
    cell_size: f64,
    /// The layers that it is in.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// A MagicaVoxel file that it starts as. Changing this, or the terrain, starts it again.
    #[export(file = "*.vox")]
    vox_file: GString,
    /// Whether it starts as hills, caves, lakes and trees.
    #[export_group(name = "Terrain", prefix = "terrain_")]
    #[export]
    terrain_enabled: bool,
    /// Decides the land.
    #[export]
    terrain_seed: u32,
    /// The lowest cell of the land.
    #[export]
    #[init(val = Vector3i::new(-32, -16, -32))]
    terrain_from: Vector3i,
    /// The highest.
    #[export]
    #[init(val = Vector3i::new(31, 31, 31))]
    terrain_to: Vector3i,
    /// As they were when it left its world, with what they started as.
    kept: Option<(Start, Grid)>,
    drawing: Drawing,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AboardVoxels {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }
}

#[godot_api]
impl AboardVoxels {
    /// The name of the block in a cell.
    #[func(gd_self)]
    fn get_block(this: Gd<Self>, cell: Vector3i) -> StringName {
        call(&this, |stage, id| {
            let grid = grid(stage, id)?;
            Ok(grid.registry().kind(grid.get(cell.to_core())).map_or("air", |kind| kind.name()).into())
        })
    }

    /// Sets a block, which is solid at once. Returns false if someone is in the way.
    #[func(gd_self)]
    fn set_block(this: Gd<Self>, cell: Vector3i, block: StringName) -> bool {
        Self::fill_blocks(this, cell, cell, block)
    }

    /// The same for every cell from one to another.
    #[func(gd_self)]
    fn fill_blocks(this: Gd<Self>, from: Vector3i, to: Vector3i, block: StringName) -> bool {
        call(&this, |stage, id| {
            let block = block_named(grid(stage, id)?, &block.to_string())?;
            match stage.world.fill_blocks(id, from.to_core(), to.to_core(), block) {
                Err(aboard::Error::Occupied { .. }) => Ok(false),
                filled => Ok(filled.map(|()| true)?),
            }
        })
    }

    /// The cell at a position in its own coordinates.
    #[func]
    fn local_to_map(&self, position: Vector3) -> Vector3i {
        (position.to_core() / self.cell_size).floor().as_ivec3().to_engine()
    }

    /// The middle of a cell, in its own coordinates.
    #[func]
    fn map_to_local(&self, cell: Vector3i) -> Vector3 {
        ((cell.to_core().as_dvec3() + 0.5) * self.cell_size).to_engine()
    }
}

fn grid(stage: &Stage, id: SolidId) -> Outcome<&Grid> {
    Ok(stage.world.solid(id)?.grid().ok_or("it has no blocks")?)
}

fn block_named(grid: &Grid, name: &str) -> Outcome<Block> {
    let known = || Vec::from_iter(grid.registry().iter().map(|(_, kind)| kind.name())).join(", ");
    Ok(grid.registry().block(name).ok_or_else(|| format!("there is no block {name:?}; there are {}", known()))?)
}

#[derive(Debug, PartialEq)]
struct Start {
    file: GString,
    terrain: Option<(u32, Vector3i, Vector3i)>,
}

impl Start {
    fn grid(&self) -> Outcome<Grid> {
        if !(self.file.is_empty() || FileAccess::file_exists(&self.file)) {
            return Err(format!("its vox_file \"{}\" is not there", self.file).into());
        }
        let model = (!self.file.is_empty()).then(|| read_vox(FileAccess::get_file_as_bytes(&self.file).as_slice()));
        let mut grid = model.transpose()?.unwrap_or_default();
        if let Some((seed, from, to)) = self.terrain {
            Terrain::new(seed.into()).generate(&mut grid, from.to_core(), to.to_core())?;
        }
        Ok(grid)
    }
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    start: Start,
    cell: f64,
    pose: Pose,
    scale: DVec3,
    layers: Layers,
}

impl AboardVoxels {
    fn start(&self) -> Start {
        let terrain = self.terrain_enabled.then_some((self.terrain_seed, self.terrain_from, self.terrain_to));
        Start { file: self.vox_file.clone(), terrain }
    }
}

impl Thing for AboardVoxels {
    type Settings = Settings;
    type Id = SolidId;
    const KIND: Kind = Kind::Fixture;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Solid(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Settings> {
        Ok(Settings {
            start: self.start(),
            cell: self.cell_size,
            pose: edit.place.pose,
            scale: edit.place.scale,
            layers: Layers(self.collision_layer),
        })
    }

    fn add(&self, settings: &Settings, edit: &mut Edit) -> Outcome<Option<SolidId>> {
        let kept = self.kept.as_ref().filter(|kept| kept.0 == settings.start).map(|kept| Ok(kept.1.clone()));
        let solid = Solid::voxels(kept.unwrap_or_else(|| settings.start.grid())?, settings.cell);
        Ok(Some(edit.stage.world.add_solid(solid.on(edit.frame))?))
    }

    fn update(settings: &Settings, old: Option<&Settings>, edit: &mut Edit, id: SolidId) -> Outcome {
        if old.is_some_and(|old| old.start != settings.start || old.cell != settings.cell) {
            return Ok(edit.stage.world.remove_solid(id)?);
        }
        let mut solid = edit.stage.world.solid_mut(id)?;
        Ok(solid
            .set_local_pose(settings.pose)
            .and(solid.set_local_scale(settings.scale))
            .and(solid.set_layers(settings.layers))?)
    }

    fn tend(this: &mut Gd<Self>, edit: &mut Edit, id: SolidId) -> Outcome {
        let (mut this, grid) = (this.bind_mut(), grid(edit.stage, id)?);
        // Its frame may be removed from under it at any time, and its blocks with that.
        if !this.drawing.shows(grid, this.cell_size) {
            this.kept = Some((this.start(), grid.clone()));
            let cell = this.cell_size;
            this.drawing.update(edit.node, grid, cell);
        }
        Ok(())
    }

    fn release(&mut self, world: &aboard::World, id: SolidId) {
        if let (Some(kept), Some(grid)) = (&mut self.kept, world.solid(id).ok().and_then(|solid| solid.grid())) {
            kept.1 = grid.clone();
        }
    }
}
