//! Gives new legs to the walkers that have waited longest, as far as the tick has room.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::places::{Found, Seeker, Spot};
use super::trip::{Crossing, End, MAX_CORNERS, Stage};
use super::{Agents, Progress, Walker};
use crate::navigation::{Exit, Navigator, Search, Site, Stretch, Terms};
use crate::space::frame::Moment;
use crate::{CharacterId, Goal};

/// The most that one search serves, and the rectangles that each looks ahead through.
const BATCH: usize = 192;
const HORIZON: usize = 48;
/// Seconds between two plans: at least, for each metre that is left, and at most. A target's moves matter less from afar.
const SOONEST: f64 = 0.15;
const PER_METRE: f64 = 0.03;
const LATEST: f64 = 2.0;
/// The same for a goal that is a point, where there is no way, and near a link to another frame.
const TO_A_POINT: f64 = 1.0;
const WITH_NO_WAY: f64 = 0.5;
const NEAR_A_LINK: f64 = 0.3;
/// Metres: what is near, and the farthest that it goes straight at a time with no way known.
const NEAR: f64 = 8.0;

/// A place that a search starts from.
struct Source {
    who: Option<CharacterId>,
    spot: Spot,
    found: Found,
}

impl Agents<'_> {
    pub(super) fn plan(&mut self, navigator: &mut Navigator, walkers: &mut [Walker]) {
        let tick = self.scene.stage.tick;
        let is_due = |&place: &usize| {
            let (trip, id) = (&walkers[place].chaser.trip, walkers[place].chaser.id);
            trip.due <= tick && !trip.is_crossing() && (trip.leg.is_none() || !self.is_in_the_air(id))
        };
        let mut due = Vec::from_iter((0..walkers.len()).take_while(|_| navigator.may_search()).filter(is_due));
        due.sort_by_key(|&place| walkers[place].chaser.trip.due);
        let mut seekers = Vec::new();
        for place in due.into_iter().take(BATCH) {
            let Walker { steering, chaser } = &mut walkers[place];
            match self.surveyor().seeker(chaser.id, steering) {
                Some(seeker) => seekers.push((place, seeker)),
                None => {
                    chaser.trip.due = self.ticks_from_now(WITH_NO_WAY);
                    chaser.trip.leg = None;
                    chaser.trip.report(Progress::NoWay, chaser.id, self.events);
                }
            }
        }
        while let Some(&(first, Seeker { gauge, reach, .. })) = seekers.first().filter(|_| navigator.may_search()) {
            let wants = |place: usize| (&walkers[place].steering.goal, walkers[place].chaser.trip.shunned(tick));
            let is_alike =
                |(place, it): &mut (usize, Seeker)| (it.gauge, it.reach, wants(*place)) == (gauge, reach, wants(first));
            let group = Vec::from_iter(seekers.extract_if(.., is_alike));
            self.plan_together(navigator, walkers, &group);
        }
    }

    fn ticks_from_now(&self, seconds: f64) -> u64 {
        self.scene.stage.tick.saturating_add((seconds * self.scene.stage.tick_rate).ceil() as u64)
    }

    fn plan_together(&mut self, navigator: &mut Navigator, walkers: &mut [Walker], group: &[(usize, Seeker)]) {
        let (first, Seeker { gauge, reach, .. }) = group[0];
        let surveyor = self.surveyor();
        let spots = surveyor.goals(&walkers[first].steering.goal).into_iter();
        let sources = Vec::from_iter(spots.map(|(who, spot)| Source {
            who,
            spot,
            found: surveyor.find(navigator, spot, gauge, &[]),
        }));
        let goals = Vec::from_iter(sources.iter().map(|source| source.found.site()));
        let starts =
            Vec::from_iter(group.iter().map(|(_, seeker)| surveyor.find(navigator, seeker.spot, gauge, &goals)));
        let sites = Vec::from_iter(starts.iter().filter_map(|start| start.site()));
        let shunned = walkers[first].chaser.trip.shunned(self.scene.stage.tick);
        let search = Search::run(navigator, &goals, &sites, Terms { shunned, ..Terms::new(reach) });
        let is_sure = search.is_complete && !sources.iter().any(|source| matches!(source.found, Found::NotYet));
        for (&(place, seeker), start) in group.iter().zip(starts) {
            navigator.count_search_work(6);
            let walker = &mut walkers[place];
            match start
                .site()
                .and_then(|site| Some((site, search.stretch(navigator, site, HORIZON)?, search.goal_from(site)?)))
            {
                Some((site, stretch, goal)) => {
                    walker.chaser.trip.target = sources[goal].who;
                    self.set_out(navigator, walker, &seeker, site, stretch);
                }
                None => self.draw_near(navigator, walker, (&seeker, start), &sources, is_sure),
            }
            if !is_sure || matches!(start, Found::NotYet) {
                let trip = &mut walker.chaser.trip;
                trip.due = trip.due.min(self.scene.stage.tick.saturating_add(1 + navigator.backlog()));
            }
        }
    }

    fn set_out(&mut self, navigator: &Navigator, walker: &mut Walker, seeker: &Seeker, site: Site, stretch: Stretch) {
        let mut leg = seeker.leg(&self.scene, navigator.key(site.mesh));
        let is_off_the_mesh = leg.from.xz().distance(site.point.xz()) > 2.0 * navigator.sizes(site.mesh).cell;
        let first = is_off_the_mesh.then_some(site);
        let corners = Vec::from_iter(first.into_iter().chain(stretch.corners).map(|corner| corner.point));
        leg.corners = corners.iter().copied().take(MAX_CORNERS).collect();
        let here: f64 = corners.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum();
        leg.beyond = here + stretch.beyond;
        let to_first = leg.from.distance(corners[0]);
        let mut seconds = match walker.steering.goal {
            Goal::Point { .. } => TO_A_POINT,
            _ => (SOONEST + PER_METRE * (to_first + leg.beyond)).min(LATEST),
        };
        leg.end = match stretch.exit {
            _ if corners.len() > MAX_CORNERS => End::Horizon,
            Exit::Horizon => End::Horizon,
            Exit::Goal => End::Goal,
            Exit::Link(link) => {
                if link.to.mesh != site.mesh && to_first + here < NEAR {
                    seconds = seconds.min(NEAR_A_LINK);
                }
                End::Link(Crossing {
                    to: navigator.key(link.to.mesh).chart,
                    landing: link.to.point,
                    outward: link.outward,
                    length: link.length,
                    rise: link.rise,
                    passage: link.passage,
                    waits: link.waits,
                    stage: Stage::Approaching,
                    seconds: 0.0,
                })
            }
        };
        let trip = &mut walker.chaser.trip;
        trip.due = self.ticks_from_now(seconds);
        trip.leg = Some(leg);
        if !matches!(trip.progress, Progress::Arrived | Progress::Waiting) {
            trip.progress = Progress::Going;
        }
    }

    /// With no way known it goes straight toward the nearest goal, as far as it could come back from.
    fn draw_near(
        &mut self,
        navigator: &mut Navigator,
        walker: &mut Walker,
        (seeker, start): (&Seeker, Found),
        sources: &[Source],
        is_sure: bool,
    ) {
        let (frames, id, trip) = (&self.scene.stage.frames, walker.chaser.id, &mut walker.chaser.trip);
        // A swimmer who has plunged deep is back on the mesh once it has floated up.
        let has_plunged = seeker.is_swimming && walker.steering.swims && matches!(start, Found::Nowhere);
        let is_sure = is_sure && !has_plunged && !matches!(start, Found::NotYet);
        trip.due = self.ticks_from_now(WITH_NO_WAY);
        if !is_sure
            && trip.leg.as_ref().is_some_and(|leg| leg.corners.len() > 1 || matches!(leg.end, End::Goal | End::Link(_)))
        {
            return;
        }
        if matches!(start, Found::NotYet) {
            // It stands, since a leg would have its tile built before that has been paid for.
            trip.leg = None;
            return;
        }
        let mut leg = seeker.leg(&self.scene, start.site().map_or(seeker.mesh(), |site| navigator.key(site.mesh)));
        let place_of =
            |source: &Source| leg.mesh.chart.pose_of(frames, source.spot.frame, Moment::END).point(source.spot.point);
        let nearer =
            |a: &&Source, b: &&Source| place_of(a).distance(leg.from).total_cmp(&place_of(b).distance(leg.from));
        let Some(nearest) = sources.iter().min_by(nearer) else { return };
        let toward = leg.from.xz() + (place_of(nearest) - leg.from).xz().clamp_length_max(NEAR);
        leg.corners[0] = match start.site() {
            Some(site) => navigator.trace(site, toward).point,
            None if seeker.is_swimming => level_with(leg.from, toward),
            None => leg.from,
        };
        // Beyond a planet's horizon, a goal is on a mesh of its own.
        let chart = leg.mesh.chart;
        let is_over_the_horizon = nearest
            .found
            .site()
            .map(|site| navigator.key(site.mesh).chart)
            .is_some_and(|it| it.frame == chart.frame && it != chart);
        let is_getting_on = is_over_the_horizon && leg.corners[0].distance(leg.from) > 1.0;
        trip.target = nearest.who;
        trip.leg = Some(leg);
        match trip.progress {
            Progress::Arrived => {}
            _ if is_getting_on => trip.progress = Progress::Going,
            _ if is_sure => trip.report(Progress::NoWay, id, self.events),
            _ => {}
        }
    }
}

fn level_with(other: DVec3, point: DVec2) -> DVec3 {
    DVec3::new(point.x, other.y, point.y)
}
