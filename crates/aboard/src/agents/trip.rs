//! The part of its way that a steered character remembers between two searches.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::Progress;
use crate::navigation::{Chart, MeshKey, Reach, SNAG_RADIUS};
use crate::space::check;
use crate::space::frame::{Frames, Moment};
use crate::{CharacterId, Error, Event, FrameId, Passage};

pub(super) const MAX_CORNERS: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trip {
    pub progress: Progress,
    /// The tick from which it wants a new leg.
    pub due: u64,
    /// Which of its targets the leg leads to.
    pub target: Option<CharacterId>,
    pub leg: Option<Leg>,
    /// It has been at its point.
    pub is_posted: bool,
    snag: Option<Snag>,
}

/// Where something that is on no mesh has stopped it: a bystander in a doorway, or a door that opens the other way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Snag {
    chart: Chart,
    point: DVec3,
    /// It has been stopped there before.
    is_known: bool,
    until: u64,
}

/// A way across one mesh, in its chart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Leg {
    pub mesh: MeshKey,
    pub reach: Reach,
    /// Metres a second squared.
    pub gravity: f64,
    /// The frame that it stood on, and the count of its teleports, when this was planned.
    pub ground: FrameId,
    pub teleports: u32,
    /// The last corner that it passed, and those to come.
    pub from: DVec3,
    pub corners: ArrayVec<DVec3, MAX_CORNERS>,
    pub end: End,
    /// About how many metres are left from the next corner on.
    pub beyond: f64,
    /// The height that its last jump was to reach.
    pub hop: f64,
}

/// What is at a leg's last corner.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum End {
    Goal,
    Link(Crossing),
    /// The way goes on.
    Horizon,
    /// No way is known, and this is as near as going straight gets.
    Nearest,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Crossing {
    pub to: Chart,
    /// In that chart.
    pub landing: DVec3,
    pub outward: DVec2,
    /// Metres on the level, and up.
    pub length: f64,
    pub rise: f64,
    pub passage: Passage,
    pub waits: bool,
    pub stage: Stage,
    /// Since it set out.
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Stage {
    Approaching,
    SettingOut,
    OffTheGround,
}

impl Trip {
    /// Tells of an arrival, or that there is no way, when that is news.
    pub fn report(&mut self, progress: Progress, character: CharacterId, events: &mut Vec<Event>) {
        match std::mem::replace(&mut self.progress, progress) {
            old if old == progress => {}
            _ if progress == Progress::Arrived => events.push(Event::Arrived { character }),
            _ if progress == Progress::NoWay => events.push(Event::NoWay { character }),
            _ => {}
        }
    }

    /// For a new goal, which the end of the present leg is not.
    pub fn redirect(&mut self) {
        self.progress = Progress::Searching;
        self.due = 0;
        self.is_posted = false;
        if let Some(leg) = self.leg.as_mut().filter(|leg| matches!(leg.end, End::Goal)) {
            leg.end = End::Horizon;
        }
    }

    pub fn new(progress: Progress) -> Self {
        Self { progress, ..Self::default() }
    }

    pub fn note_snag(&mut self, chart: Chart, point: DVec3, until: u64) {
        let is_known = self.snag.is_some_and(|old| old.chart == chart && old.point.distance(point) < SNAG_RADIUS);
        self.snag = Some(Snag { chart, point, is_known, until });
    }

    /// The place that its way should keep out of, if there is another.
    pub fn shunned(&self, tick: u64) -> Option<(Chart, DVec3)> {
        self.snag.filter(|snag| snag.is_known && tick < snag.until).map(|snag| (snag.chart, snag.point))
    }

    /// The start and the landing of a jump that is all that is left of its leg, in that leg's chart.
    pub fn leap_ahead(&self, frames: &Frames) -> Option<[DVec3; 2]> {
        let leg = self.leg.as_ref()?;
        let (End::Link(link), &[start]) = (&leg.end, &leg.corners[..]) else { return None };
        let landing = || leg.mesh.chart.pose_of_chart(frames, link.to, Moment::END).point(link.landing);
        (link.passage == Passage::Jump && link.stage == Stage::Approaching).then(|| [start, landing()])
    }

    pub fn is_crossing(&self) -> bool {
        self.leg.as_ref().is_some_and(|leg| matches!(leg.end, End::Link(it) if it.stage != Stage::Approaching))
    }

    pub fn check(&self) -> Result<(), Error> {
        self.snag.iter().try_for_each(|snag| check::stored("snag", &[snag.point]))?;
        let Some(leg) = &self.leg else { return Ok(()) };
        check::count("corners", leg.corners.len(), 1, MAX_CORNERS)?;
        check::stored("corners", &leg.corners)?;
        check::stored("leg", &[leg.from, DVec3::new(leg.gravity, leg.beyond, leg.hop)])?;
        let End::Link(it) = leg.end else { return Ok(()) };
        check::vector("outward", it.outward.extend(0.0), 2.0)?;
        check::stored("link", &[it.landing, DVec3::new(it.length, it.rise, it.seconds)])
    }
}
