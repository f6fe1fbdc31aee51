//! The state behind the meshes: which tiles have been paid for, and how much work this tick has room for.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::guests::Guest;
use super::store::{MeshId, MeshKey};
use super::tile::{MAX_TILE, around};
use super::{Navigator, Pace};
use crate::space::check;
use crate::{Error, FrameId};

/// Work is counted in units of about a tenth of a microsecond. These are what a tick may begin.
pub(super) const BUILDING: u32 = 6000;
const SEARCHING: u32 = 1500;
/// With more tiles than this, all are forgotten, and those that are still needed are paid for again.
pub(super) const MAX_TILES: usize = 8192;
const MAX_WANTED: usize = 256;
/// Seconds after which a mesh that no search has used is forgotten.
const MEMORY: f64 = 60.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Atlas {
    /// In order of key.
    sheets: Vec<Sheet>,
    /// For each frame that has a sheet, in order of frame.
    pub(super) guests: BTreeMap<FrameId, Arc<[Guest]>>,
    wanted: VecDeque<Wanted>,
    /// Work that has been done, and that ticks have yet to make up for.
    pub(super) building: u32,
    searching: u32,
}

/// What has been paid for of one mesh.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sheet {
    key: MeshKey,
    built: Arc<BTreeSet<[i32; 2]>>,
    linked: Arc<BTreeSet<[i32; 2]>>,
    last_used: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Wanted {
    mesh: MeshKey,
    tile: [i32; 2],
    need: Need,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Need {
    Built,
    /// With the ways into it from the tiles around.
    Linked,
}

impl Sheet {
    fn paid(&mut self, need: Need) -> &mut Arc<BTreeSet<[i32; 2]>> {
        if need == Need::Built { &mut self.built } else { &mut self.linked }
    }
}

impl Atlas {
    pub fn check(&self) -> Result<(), Error> {
        if !self.sheets.is_sorted_by(|a, b| a.key < b.key) {
            return Err(Error::invalid("meshes", "out of order", "in order"));
        }
        let limit = f64::from(MAX_TILE);
        let mut places = self.wanted.iter().flat_map(|wanted| wanted.tile);
        places.try_for_each(|place| check::range("tile", place.into(), -limit, limit).map(drop))?;
        self.guests
            .values()
            .flat_map(|guests| guests.iter())
            .try_for_each(|it| check::stored_poses("guest", &[it.pose]))
    }

    fn sheet(&mut self, key: MeshKey, tick: u64) -> &mut Sheet {
        let place = self.sheets.binary_search_by_key(&key, |sheet| sheet.key).unwrap_or_else(|place| {
            self.sheets.insert(place, Sheet { key, built: Arc::default(), linked: Arc::default(), last_used: tick });
            place
        });
        self.sheets[place].last_used = tick;
        &mut self.sheets[place]
    }
}

impl Navigator<'_> {
    /// Begins a tick, and builds what earlier ones had no room for.
    pub fn catch_up(&mut self) {
        let (atlas, stage) = (&mut *self.atlas, self.scene.stage);
        atlas.building = atlas.building.saturating_sub(BUILDING);
        atlas.searching = atlas.searching.saturating_sub(SEARCHING);
        let is_full = atlas.sheets.iter().map(|sheet| sheet.built.len()).sum::<usize>() > MAX_TILES;
        let exists = |key: &MeshKey| stage.frames.nodes.get(key.chart.frame).is_some();
        let is_recent = |sheet: &Sheet| (stage.tick.wrapping_sub(sheet.last_used) as f64) < MEMORY * stage.tick_rate;
        atlas.sheets.retain(|sheet| !is_full && exists(&sheet.key) && is_recent(sheet));
        atlas.wanted.retain(|wanted| exists(&wanted.mesh));
        atlas.guests.retain(|deck, _| atlas.sheets.binary_search_by_key(deck, |it| it.key.chart.frame).is_ok());
        self.survey_decks();
        while self.atlas.building < BUILDING {
            let Some(Wanted { mesh, tile, need }) = self.atlas.wanted.pop_front() else { break };
            let mesh = self.mesh(mesh);
            self.afford(mesh, tile.into(), need);
        }
    }

    pub fn may_search(&self) -> bool {
        self.atlas.searching < SEARCHING
    }

    pub fn count_search_work(&mut self, work: u32) {
        self.atlas.searching = self.atlas.searching.saturating_add(work);
    }

    /// About how many ticks it will be until all the tiles that are wanted are there.
    pub fn backlog(&self) -> u64 {
        self.atlas.wanted.len() as u64 / 2
    }

    /// Whether a tile may be used in this tick. If not, it will be built in a later one.
    pub(super) fn afford(&mut self, mesh: MeshId, tile: IVec2, need: Need) -> bool {
        let (key, tick) = (self.key(mesh), self.scene.stage.tick);
        if self.pace == Pace::AtOnce || self.atlas.sheet(key, tick).paid(need).contains(&tile.to_array()) {
            return true;
        }
        let lacking = around(tile).filter(|&other| need == Need::Linked && !self.afford(mesh, other, Need::Built));
        if lacking.count() > 0 || self.atlas.building >= BUILDING {
            let (wanted, queue) = (Wanted { mesh: key, tile: tile.into(), need }, &mut self.atlas.wanted);
            if queue.len() < MAX_WANTED && !queue.contains(&wanted) {
                queue.push_back(wanted);
            }
            return false;
        }
        let work = if need == Need::Built { self.tile(mesh, tile).work } else { self.ways(mesh, tile).work };
        self.atlas.building = self.atlas.building.saturating_add(work);
        Arc::make_mut(self.atlas.sheet(key, tick).paid(need)).insert(tile.into());
        true
    }
}
