//! One search outward from a goal, which serves all who are after it.
//!
//! It is A* over rectangles, toward the ball around those seekers. As in Theta* (Nash and others, 2007), a cost is measured straight to
//! the way's next corner, and not from portal to portal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::atlas::Need;
use super::decks::{Arrivals, Lift, lifts};
use super::link::WAIT;
use super::tile::Tile;
use super::ways::{Portal, Ways};
use super::{Chart, Link, MeshId, Navigator, Reach, Site};
use crate::space::collision::Aabb;
use crate::space::frame::Moment;

/// What a search covers at most. For a walker of the default size, the tiles are a square of 530 metres.
const MAX_TILES: usize = 3072;
const MAX_RECTS: u32 = 1 << 16;
/// Metres around a place that is shunned, and what a portal within those counts for.
pub(crate) const SNAG_RADIUS: f64 = 1.5;
const SHUNNING: f64 = 100.0;

/// When a search may end.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Until {
    AllAreFound,
    OneIsFound,
}

#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub reach: Reach,
    pub until: Until,
    /// A narrow place that is to be kept out of, if there is another way.
    pub shunned: Option<(Chart, DVec3)>,
}

impl Terms {
    pub fn new(reach: Reach) -> Self {
        Self { reach, until: Until::AllAreFound, shunned: None }
    }
}

/// What is known of a rectangle.
#[derive(Clone, Copy)]
pub(super) struct Label {
    /// Of the way on from `point`, where it is left.
    pub cost: f64,
    pub point: DVec2,
    pub exit: Onward,
    /// The next corner of that way, and the cost from there.
    corner: (DVec2, f64),
    pub page: u32,
    /// The place of the goal that this leads to.
    pub goal: u32,
    is_settled: bool,
    is_sought: bool,
}

impl Label {
    /// The next corner of the way from a point of the rectangle: its own if that is seen through the portal, and else an end of that.
    fn corner_for(&self, point: DVec2) -> (DVec2, f64) {
        let (Onward::Portal { left, right, .. }, (corner, cost)) = (self.exit, self.corner) else { return self.corner };
        match corner - point {
            way if way.perp_dot(left - point) < 0.0 => (left, cost + left.distance(corner)),
            way if way.perp_dot(right - point) > 0.0 => (right, cost + right.distance(corner)),
            _ => self.corner,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Onward {
    Goal,
    Portal { left: DVec2, right: DVec2, next: u32 },
    Link(u32),
}

/// A tile in a search.
pub(super) struct Page {
    pub mesh: MeshId,
    pub at: IVec2,
    pub tile: Arc<Tile>,
    /// The place of its first rectangle's label.
    pub first: u32,
    /// The middle of the seekers, in its chart.
    focus: DVec2,
    entry: Entry,
    /// The places of the links that end in it, other than those of its `Ways`.
    links: Vec<u32>,
}

#[derive(Clone)]
enum Entry {
    Untried,
    Refused,
    Open(Arc<Ways>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Settle {
        label: u32,
    },
    /// Looking into the future is dear, so it is put off for as long as waiting would take.
    AwaitLifts {
        page: u32,
    },
}

pub(crate) struct Search {
    pub(super) terms: Terms,
    pub(super) pages: Vec<Page>,
    places: HashMap<(MeshId, IVec2), u32>,
    pub(super) labels: Vec<Label>,
    pub(super) links: Vec<Link>,
    /// By estimate, and then by the order that they came in.
    tasks: BinaryHeap<Reverse<(u32, u32, Task)>>,
    tasks_made: u32,
    /// The ball around the seekers, in the world.
    centre: DVec3,
    radius: f64,
    lifts: Option<Vec<Lift>>,
    /// False if it has had to leave out tiles that later ticks will build.
    pub is_complete: bool,
}

impl Search {
    pub fn run(navigator: &mut Navigator, goals: &[Option<Site>], seekers: &[Site], terms: Terms) -> Self {
        let frames = &navigator.scene.stage.frames;
        let in_world =
            |site: &Site| navigator.key(site.mesh).chart.pose_in_world(frames, Moment::END).point(site.point);
        let around = Aabb::from_points(seekers.iter().map(in_world).chain(seekers.is_empty().then_some(DVec3::ZERO)));
        let mut search = Self {
            terms,
            pages: Vec::new(),
            places: HashMap::default(),
            labels: Vec::new(),
            links: Vec::new(),
            tasks: BinaryHeap::new(),
            tasks_made: 0,
            centre: around.center(),
            radius: around.half_extents().length(),
            lifts: None,
            is_complete: true,
        };
        let mut sought = 0;
        for &seeker in seekers {
            let label = search.label_for(navigator, seeker);
            sought += u32::from(!std::mem::replace(&mut search.labels[label as usize].is_sought, true));
        }
        for (goal, site) in (0..).zip(goals).filter_map(|(goal, site)| Some((goal, (*site)?))) {
            let label = search.label_for(navigator, site);
            search.offer(label, (site.point.xz(), 0.0), site.point.xz(), Onward::Goal, goal);
        }
        search.find(navigator, if terms.until == Until::OneIsFound { sought.min(1) } else { sought });
        search
    }

    /// The label of the rectangle that a site is in, if a way from there has been found.
    pub(super) fn found(&self, site: Site) -> Option<u32> {
        let label = self.pages[*self.places.get(&(site.mesh, site.tile))? as usize].first + u32::from(site.rect);
        self.labels[label as usize].is_settled.then_some(label)
    }

    /// The place of the goal that the way from a site leads to.
    pub fn goal_from(&self, site: Site) -> Option<usize> {
        Some(self.labels[self.found(site)? as usize].goal as usize)
    }

    fn find(&mut self, navigator: &mut Navigator, mut sought: u32) {
        let mut settled = 0;
        while sought > 0 && settled < MAX_RECTS && self.pages.len() < MAX_TILES {
            match self.tasks.pop().map(|task| task.0.2) {
                Some(Task::Settle { label }) => {
                    if std::mem::replace(&mut self.labels[label as usize].is_settled, true) {
                        continue;
                    }
                    settled += 1;
                    sought -= u32::from(self.labels[label as usize].is_sought);
                    if sought > 0 {
                        self.expand(navigator, label);
                    }
                }
                Some(Task::AwaitLifts { page }) => self.await_lifts(navigator, page as usize),
                None => break,
            }
        }
        navigator.count_search_work(20 + settled + self.tasks_made + 4 * self.pages.len() as u32);
    }

    fn label_for(&mut self, navigator: &mut Navigator, Site { mesh, tile: at, rect, .. }: Site) -> u32 {
        let page = *self.places.entry((mesh, at)).or_insert_with(|| {
            let (page, first, tile) = (self.pages.len() as u32, self.labels.len(), navigator.tile(mesh, at).clone());
            let here = navigator.key(mesh).chart.pose_in_world(&navigator.scene.stage.frames, Moment::END);
            let unseen = Label {
                cost: f64::MAX,
                point: DVec2::ZERO,
                exit: Onward::Goal,
                corner: (DVec2::ZERO, 0.0),
                page,
                goal: 0,
                is_settled: false,
                is_sought: false,
            };
            self.labels.resize(first + tile.rects.len(), unseen);
            let focus = here.inverse_point(self.centre).xz();
            self.pages.push(Page {
                mesh,
                at,
                tile,
                first: first as u32,
                focus,
                entry: Entry::Untried,
                links: Vec::new(),
            });
            page
        });
        self.pages[page as usize].first + u32::from(rect)
    }

    fn offer(&mut self, label: u32, corner: (DVec2, f64), point: DVec2, exit: Onward, goal: u32) {
        let known = self.labels[label as usize];
        if known.is_settled {
            return;
        }
        let offered = Label { cost: corner.1 + point.distance(corner.0), point, exit, corner, goal, ..known };
        if self.estimate(&offered) < self.estimate(&known) {
            self.labels[label as usize] = offered;
            self.plan(label, 0.0, Task::Settle { label });
        }
    }

    fn estimate(&self, label: &Label) -> f64 {
        label.cost + (label.point.distance(self.pages[label.page as usize].focus) - self.radius).max(0.0)
    }

    /// Puts a task off until the search has got so many metres beyond a label.
    fn plan(&mut self, label: u32, delay: f64, task: Task) {
        let estimate = self.estimate(&self.labels[label as usize]) + delay;
        self.tasks_made += 1;
        self.tasks.push(Reverse(((estimate as f32).to_bits(), self.tasks_made, task)));
    }

    fn expand(&mut self, navigator: &mut Navigator, label: u32) {
        let own = self.labels[label as usize];
        let Entry::Open(ways) = self.enter(navigator, label) else { return };
        let Page { mesh, at, first, ref tile, .. } = self.pages[own.page as usize];
        let rect = (label - first) as u16;
        let dearness = tile.rects[usize::from(rect)].surface.cost();
        let shunned =
            self.terms.shunned.filter(|(chart, _)| *chart == navigator.key(mesh).chart).map(|(_, at)| at.xz());
        for &Portal { tile, rect, left, right } in ways.portals(rect) {
            let site = Site { mesh, tile, rect, point: DVec3::ZERO };
            let other = if tile == at { first + u32::from(rect) } else { self.label_for(navigator, site) };
            let nearest = |to: DVec2| to.clamp(left.min(right), left.max(right));
            let corner = match dearness {
                1.0 => own.corner_for(nearest(own.corner.0)),
                _ => (nearest(own.point), own.cost + nearest(own.point).distance(own.point) * dearness),
            };
            let is_shunned = shunned.is_some_and(|at| left.distance(at).max(right.distance(at)) < SNAG_RADIUS);
            let corner = if is_shunned { (corner.0, corner.1 + SHUNNING) } else { corner };
            self.offer(other, corner, nearest(corner.0), Onward::Portal { left, right, next: label }, own.goal);
        }
        let sizes = navigator.sizes(mesh);
        for flight in ways.flights(mesh, rect) {
            if let Some(link) = flight.link(&sizes, self.terms.reach) {
                self.links.push(link);
                self.follow_back(navigator, self.links.len() as u32 - 1, label);
            }
        }
        for place in 0..self.pages[own.page as usize].links.len() {
            let link = self.pages[own.page as usize].links[place];
            if self.links[link as usize].to.rect == rect {
                self.follow_back(navigator, link, label);
            }
        }
    }

    /// `label` is that of the link's end.
    fn follow_back(&mut self, navigator: &mut Navigator, place: u32, label: u32) {
        let (link, own) = (self.links[place as usize], self.labels[label as usize]);
        let (corner, beyond) = own.corner_for(link.to.point.xz());
        let cost = beyond + link.to.point.xz().distance(corner) + link.cost();
        let other = self.label_for(navigator, link.from);
        self.offer(other, (link.from.point.xz(), cost), link.from.point.xz(), Onward::Link(place), own.goal);
    }

    /// Finds the ways into a label's tile, the first time.
    fn enter(&mut self, navigator: &mut Navigator, label: u32) -> Entry {
        let page = self.labels[label as usize].page;
        let Page { mesh, at, ref entry, .. } = self.pages[page as usize];
        if !matches!(entry, Entry::Untried) {
            return entry.clone();
        }
        let entry = if navigator.afford(mesh, at, Need::Linked) {
            Entry::Open(navigator.ways(mesh, at))
        } else {
            Entry::Refused
        };
        self.pages[page as usize].entry = entry.clone();
        if let Entry::Refused = entry {
            self.is_complete = false;
            return entry;
        }
        let lifts = self.lifts.get_or_insert_with(|| {
            let found = lifts(navigator.scene.stage);
            navigator.count_search_work(60 * found.len() as u32 + navigator.scene.stage.frames.nodes.len() as u32 / 16);
            found
        });
        let first = self.links.len() as u32;
        let mut into = Arrivals {
            mesh,
            tile: at,
            reach: self.terms.reach,
            links: &mut self.links,
            is_complete: &mut self.is_complete,
        };
        navigator.link_decks(&mut into);
        navigator.link_ladders(&mut into);
        if navigator.awaits(&into, lifts) {
            self.plan(label, WAIT, Task::AwaitLifts { page });
        }
        self.pages[page as usize].links.extend(first..self.links.len() as u32);
        entry
    }

    fn await_lifts(&mut self, navigator: &mut Navigator, page: usize) {
        let (&Page { mesh, at, first: first_label, .. }, first) = (&self.pages[page], self.links.len() as u32);
        let mut into = Arrivals {
            mesh,
            tile: at,
            reach: self.terms.reach,
            links: &mut self.links,
            is_complete: &mut self.is_complete,
        };
        navigator.link_lifts(&mut into, self.lifts.as_deref().unwrap_or_default());
        for link in first..self.links.len() as u32 {
            let label = first_label + u32::from(self.links[link as usize].to.rect);
            self.pages[page].links.push(link);
            if self.labels[label as usize].is_settled {
                self.follow_back(navigator, link, label);
            }
        }
    }
}
