//! Breaking and placing blocks.

use aboard::glam::{DVec3, IVec3};
use aboard::voxel::Block;
use aboard::{CharacterId, Error, Object, Pose, Shape, SolidId, World};

use crate::player::centre;

/// Metres from the middle of a player.
const REACH: f64 = 5.0;

/// Whether a crate is at hand, so that the button for building and grabbing should only grab.
pub fn faces_crate(world: &World, player: CharacterId) -> Result<bool, Error> {
    let character = world.character(player)?;
    let reach = character.settings().radius + character.settings().grab_reach;
    let mut near = world.query().overlap(&Shape::sphere(reach), Pose::at(centre(character)))?.into_iter();
    Ok(near.any(|hit| matches!(hit.object, Object::Crate(_)) && hit.normal.dot(character.up()) < 0.9))
}

/// The block that a player aims at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// Its grid.
    pub grid: SolidId,
    /// Its cell.
    pub cell: IVec3,
    face: IVec3,
}

impl Target {
    /// What is in the middle of the view, if it is a block within reach. `alpha` is the moment that is drawn.
    pub fn find(world: &World, player: CharacterId, camera: Pose, alpha: f64) -> Result<Option<Self>, Error> {
        let character = world.character(player)?;
        let middle = character.pose_at(alpha).point(DVec3::Y * character.height() / 2.0);
        let (forward, length) = (camera.vector(DVec3::NEG_Z), camera.position.distance(middle) + REACH);
        let hit = world.query().as_drawn(alpha).ignoring(player).ray(camera.position, forward, length)?;
        Ok(hit.filter(|hit| character.seat().is_none() && hit.point.distance(middle) <= REACH).and_then(|hit| {
            match (hit.object, hit.block) {
                (Object::Solid(grid), Some(block)) => Some(Self { grid, cell: block.cell, face: block.face.normal() }),
                _ => None,
            }
        }))
    }

    /// Breaks it. Water beside or above takes its place, so that digging a shore leaves no dry hole.
    pub fn dig(self, world: &mut World) -> Result<(), Error> {
        let sides = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::Y].map(|side| self.cell + side);
        let wet = world.solid(self.grid)?.grid().is_some_and(|grid| sides.iter().any(|&at| grid.is_liquid(at)));
        world.set_block(self.grid, self.cell, if wet { Block::WATER } else { Block::AIR }).map(drop)
    }

    /// Puts a block against the face aimed at. The world refuses one that would be inside somebody.
    pub fn build(self, world: &mut World, block: Block) -> Result<(), Error> {
        world.set_block(self.grid, self.cell + self.face, block).map(drop)
    }
}
