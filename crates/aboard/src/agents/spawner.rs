//! The definition of a spawner.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::space::check;
use crate::{Character, CharacterId, CharacterSettings, Error, Layers, SolidId, Steering, VolumeId};

const MAX_CHASERS: f64 = 100_000.0;
const MAX_BAND: f64 = 1e6;

/// Where a [`Spawner`] makes its chasers. The handle of either converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Birthplace {
    /// Near the edge of a solid made with [`Solid::voxels`](crate::Solid::voxels).
    Voxels(SolidId),
    /// On the ground in a volume of any role.
    Volume(VolumeId),
}

impl From<SolidId> for Birthplace {
    fn from(id: SolidId) -> Self {
        Self::Voxels(id)
    }
}

impl From<VolumeId> for Birthplace {
    fn from(id: VolumeId) -> Self {
        Self::Volume(id)
    }
}

/// Makes chasers: ordinary characters that are [steered](Steering) to a target, and attack it.
///
/// Each birth is an [`Event::Spawned`](crate::Event::Spawned) and each blow an [`Event::Attacked`](crate::Event::Attacked). To
/// kill a chaser, remove its character.
///
/// ```
/// # use aboard::{Character, Event, Solid, Spawner, World, voxel::{Block, Grid}};
/// let mut world = World::default();
/// let mut grid = Grid::default();
/// grid.fill([-8, -1, -8], [7, -1, 7], Block::GRASS)?;
/// let land = world.add_solid(Solid::voxels(grid, 1.0))?;
/// let player = world.add_character(Character::new())?;
/// world.add_spawner(Spawner::new(land, player).every(1.0).limit(3).seed(7))?;
///
/// let mut blows = 0;
/// for _ in 0..300 {
///     world.step();
///     blows += world.events().iter().filter(|event| matches!(event, Event::Attacked { .. })).count();
/// }
/// assert!(blows > 0);
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Spawner {
    /// It has one of these two. Saves of version 1 have the first under this name.
    voxels: Option<SolidId>,
    #[serde(default)]
    volume: Option<VolumeId>,
    pub(super) target: CharacterId,
    #[serde(default)]
    pub(super) other_targets: Vec<CharacterId>,
    pub(super) every: f64,
    pub(super) limit: u32,
    pub(super) seed: u64,
    pub(super) band: [u32; 2],
    pub(super) reach: f64,
    pub(super) cooldown: f64,
    pub(super) max_drop: f64,
    #[serde(default)]
    swims: bool,
    #[serde(default = "no_layers")]
    through: Layers,
    pub(super) character: Option<Character>,
    pub(super) user_id: u64,
}

fn no_layers() -> Layers {
    Layers::NONE
}

impl Spawner {
    /// A spawner on a grid, or in a volume.
    pub fn new(birthplace: impl Into<Birthplace>, target: CharacterId) -> Self {
        let (voxels, volume) = match birthplace.into() {
            Birthplace::Voxels(id) => (Some(id), None),
            Birthplace::Volume(id) => (None, Some(id)),
        };
        Self {
            voxels,
            volume,
            target,
            other_targets: Vec::new(),
            swims: false,
            through: Layers::NONE,
            every: 5.0,
            limit: 8,
            seed: 0,
            band: [1, 5],
            reach: 0.6,
            cooldown: 1.0,
            max_drop: 4.0,
            character: None,
            user_id: 0,
        }
    }

    /// More targets. Each chaser goes for the one that it has the shortest way to.
    pub fn other_targets(self, targets: impl IntoIterator<Item = CharacterId>) -> Self {
        Self { other_targets: targets.into_iter().collect(), ..self }
    }

    /// Seconds between births, and before the first; 5 unless set. One is skipped if there is no free place for it.
    pub fn every(self, every: f64) -> Self {
        Self { every, ..self }
    }

    /// The most that are alive at once; 8 unless set.
    pub fn limit(self, limit: u32) -> Self {
        Self { limit, ..self }
    }

    /// Decides the places of birth; 0 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// On a grid: the columns that they are born in, counted inward from the edge of the grid's solid columns, the outermost
    /// being 1; 1 to 5 unless set.
    pub fn band(self, from: u32, to: u32) -> Self {
        Self { band: [from, to], ..self }
    }

    /// Metres from a chaser's capsule to its target's within which it attacks; 0.6 unless set.
    pub fn reach(self, reach: f64) -> Self {
        Self { reach, ..self }
    }

    /// Seconds between one chaser's attacks; 1 unless set.
    pub fn cooldown(self, cooldown: f64) -> Self {
        Self { cooldown, ..self }
    }

    /// Metres of the deepest drop that they take on their way; 4 unless set.
    pub fn max_drop(self, max_drop: f64) -> Self {
        Self { max_drop, ..self }
    }

    /// See [`Steering::swims`](field@Steering::swims).
    pub fn swims(self, swims: bool) -> Self {
        Self { swims, ..self }
    }

    /// See [`Steering::through`](field@Steering::through).
    pub fn through(self, through: Layers) -> Self {
        Self { through, ..self }
    }

    /// The settings and the user id of each chaser; its placement is ignored. Its jump should clear a block and a
    /// metre, or be 0 for a chaser that takes only steps. Unless this is called they have the default settings, with
    /// a stronger jump if the gravity where they are born or the size of the blocks needs it.
    pub fn character(self, character: Character) -> Self {
        Self { character: Some(character), ..self }
    }

    /// The game's own id for the spawner, which [`World::user_id`](crate::World::user_id) gives back; 0 unless set.
    pub fn user_id(self, user_id: u64) -> Self {
        Self { user_id, ..self }
    }

    pub(crate) fn moves(&self) -> &[Arc<str>] {
        self.character.as_ref().map_or(&[], |character| &character.moves)
    }

    pub(super) fn birthplace(&self) -> Result<Birthplace, Error> {
        let either = self.voxels.map(Birthplace::Voxels).xor(self.volume.map(Birthplace::Volume));
        either.ok_or_else(|| Error::invalid("birthplace", "not one", "a grid or a volume"))
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = CharacterId> {
        std::iter::once(self.target).chain(self.other_targets.iter().copied())
    }

    /// What its chasers go by.
    pub(super) fn steering(&self) -> Steering {
        let steering = Steering::chase_nearest(self.targets()).reach(self.reach).attacking(self.cooldown);
        steering.max_drop(self.max_drop).swims(self.swims).through(self.through)
    }

    pub(super) fn settings(&self) -> CharacterSettings {
        self.character.as_ref().map(|character| character.settings).unwrap_or_default()
    }

    /// Lets a tick pass, and returns how many births fall nearest to it.
    pub(super) fn due(&self, elapsed: &mut f64, tick_rate: f64) -> u32 {
        *elapsed += 1.0 / tick_rate;
        let births = ((*elapsed + 0.5 / tick_rate) / self.every).floor().max(0.0);
        *elapsed -= births * self.every;
        births as u32
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check::range("every", self.every, 1e-3, check::MAX_SECONDS)?;
        check::range("limit", self.limit.into(), 0.0, MAX_CHASERS)?;
        let from = check::range("band", self.band[0].into(), 1.0, MAX_BAND)?;
        check::range("band", self.band[1].into(), from, MAX_BAND)?;
        self.birthplace().and(self.steering().check())?;
        self.settings().check()
    }
}
