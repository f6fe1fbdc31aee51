//! From the rectangles that a search found to the corners of a way across one mesh.

use glam::{DVec2, Vec3Swizzles};

use super::search::{Onward, Search};
use super::tile::Surface;
use super::{Link, Navigator, Site};

/// A way as far as it stays on one mesh.
pub(crate) struct Stretch {
    /// One at least, and the last is where it ends.
    pub corners: Vec<Site>,
    pub exit: Exit,
    /// The cost of the way on from there.
    pub beyond: f64,
}

pub(crate) enum Exit {
    Goal,
    Link(Link),
    /// It goes on, farther than was asked.
    Horizon,
}

/// What a way passes through to leave a rectangle.
#[derive(Clone, Copy)]
struct Gate {
    left: DVec2,
    right: DVec2,
    label: u32,
}

impl Search {
    /// The way from a site, through at most so many rectangles. None if the search found none.
    pub fn stretch(&self, navigator: &mut Navigator, from: Site, horizon: usize) -> Option<Stretch> {
        let (mut label, mut gates) = (self.found(from)?, Vec::new());
        let exit = loop {
            let (own, pinned) = (&self.labels[label as usize], self.labels[label as usize].point);
            let exit = match own.exit {
                Onward::Portal { left, right, next } if gates.len() < horizon => {
                    // A ledge is taken head on, where the search crossed it.
                    let is_pinned = (self.surface(label) == Surface::Ledge) != (self.surface(next) == Surface::Ledge);
                    gates.push(if is_pinned {
                        Gate { left: pinned, right: pinned, label }
                    } else {
                        Gate { left, right, label }
                    });
                    label = next;
                    continue;
                }
                Onward::Portal { .. } => Exit::Horizon,
                Onward::Link(link) => Exit::Link(self.links[link as usize]),
                Onward::Goal => Exit::Goal,
            };
            gates.push(Gate { left: pinned, right: pinned, label });
            break exit;
        };
        navigator.count_search_work(12 + gates.len() as u32 / 2);
        let corners = pull_string(from.point.xz(), &gates).into_iter().map(|(point, label)| {
            let page = &self.pages[self.labels[label as usize].page as usize];
            navigator.site_in(Site { tile: page.at, rect: (label - page.first) as u16, ..from }, point)
        });
        let corners = Vec::from_iter(corners);
        let corners = if self.terms.shunned.is_some() { corners } else { cut_corners(navigator, from, &corners) };
        Some(Stretch { corners, exit, beyond: self.labels[label as usize].cost })
    }

    fn surface(&self, label: u32) -> Surface {
        let page = &self.pages[self.labels[label as usize].page as usize];
        page.tile.rects[(label - page.first) as usize].surface
    }
}

/// The funnel algorithm: the corners of the shortest line through gates, of which the last is a point.
fn pull_string(mut apex: DVec2, gates: &[Gate]) -> Vec<(DVec2, u32)> {
    let (mut corners, mut next) = (Vec::new(), 0);
    while next < gates.len() {
        let (mut left, mut right, mut corner) = (next, next, None);
        for (place, gate) in gates.iter().enumerate().skip(next + 1) {
            let (to_left, to_right) = (gates[left].left - apex, gates[right].right - apex);
            if to_left.perp_dot(gate.right - apex) > 0.0 {
                corner = Some((gates[left].left, left));
            } else if to_right.perp_dot(gate.left - apex) < 0.0 {
                corner = Some((gates[right].right, right));
            }
            if corner.is_some() {
                break;
            }
            left = if to_left.perp_dot(gate.left - apex) <= 0.0 { place } else { left };
            right = if to_right.perp_dot(gate.right - apex) >= 0.0 { place } else { right };
        }
        let (point, place) = corner.unwrap_or((gates[gates.len() - 1].left, gates.len() - 1));
        corners.push((point, gates[place].label));
        apex = point;
        next = place + 1;
    }
    corners
}

/// Leaves out the corners that are only those of rectangles, and of nothing that is in the way.
fn cut_corners(navigator: &mut Navigator, mut from: Site, corners: &[Site]) -> Vec<Site> {
    let (mut kept, step) = (Vec::new(), navigator.sizes(from.mesh).step);
    for (place, &corner) in corners.iter().enumerate() {
        let is_in_sight = |next: &Site| {
            let end = navigator.trace(from, next.point.xz()).point;
            end.xz() == next.point.xz() && (end.y - next.point.y).abs() <= step
        };
        if !corners.get(place + 1).is_some_and(is_in_sight) {
            kept.push(corner);
            from = corner;
        }
    }
    kept
}
