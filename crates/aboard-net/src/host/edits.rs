//! Whether a client may change blocks.

use aboard::glam::{BVec3, IVec3};
use aboard::voxel::Block;
use aboard::{CharacterId, SolidId, World};

use super::PlayerId;
use crate::HostSettings;
use crate::allowance::Allowance;

/// Blocks that a client asks to set: one, or a box of them, all or none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EditRequest {
    /// Who asks.
    pub player: PlayerId,
    /// Its character.
    pub character: CharacterId,
    /// The grid.
    pub grid: SolidId,
    /// The lowest cell.
    pub min: IVec3,
    /// The highest, which for one block is the same.
    pub max: IVec3,
    /// What they are to become.
    pub block: Block,
}

impl EditRequest {
    /// Makes the edit if it is allowed, and says whether it was.
    pub(super) fn try_edit(&self, world: &mut World, allowance: &mut Allowance, settings: &HostSettings) -> bool {
        let cells = (self.max.as_dvec3() - self.min.as_dvec3() + 1.0).element_product();
        let is_allowed = self.farthest(world).is_some_and(|metres| metres < settings.edit_reach)
            && allowance.spend(cells)
            && settings.edit_rule.as_ref().is_none_or(|rule| rule.0(world, self));
        is_allowed && world.fill_blocks(self.grid, self.min, self.max, self.block).is_ok()
    }

    /// Metres from the character to the farthest cell.
    fn farthest(&self, world: &World) -> Option<f64> {
        let (grid, feet) = (world.solid(self.grid).ok()?, world.character(self.character).ok()?.pose().position);
        let (pose, size) =
            (world.frame(grid.frame()).ok()?.pose() * grid.local_pose(), grid.cell_size()? * grid.scale());
        let corner = |bits: u8| IVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.max, self.min);
        (0..8).map(|bits| pose.point((corner(bits).as_dvec3() + 0.5) * size).distance(feet)).reduce(f64::max)
    }
}
