//! What a mesh encloses.

use std::collections::BTreeMap;

use glam::DVec3;

use super::shapes::{Triangle, fan};
use super::tetrahedra::Tetrahedron;

/// From one corner to the next, by their bits.
type Edge = ([u64; 3], [u64; 3]);

fn edges(&[a, b, c]: &Triangle) -> [Edge; 3] {
    // The sum makes one zero of two.
    let [a, b, c] = [a, b, c].map(|point| (point + DVec3::ZERO).to_array().map(f64::to_bits));
    [(a, b), (b, c), (c, a)]
}

fn reversed((from, to): Edge) -> Edge {
    (to, from)
}

/// Fills a mesh, convex or not, if it is closed.
pub(super) fn enclosed(triangles: &[Triangle]) -> Option<Vec<Tetrahedron>> {
    if is_closed(triangles) {
        return Some(fill(triangles));
    }
    let shells = wound_alike(triangles);
    shells.iter().all(|shell| is_closed(shell)).then(|| shells.iter().flat_map(|shell| fill(shell)).collect())
}

/// Whether as many triangles run along each edge one way as the other.
fn is_closed(triangles: &[Triangle]) -> bool {
    let (mut forward, mut backward): (Vec<_>, Vec<_>) =
        triangles.iter().flat_map(edges).map(|edge| (edge, reversed(edge))).unzip();
    forward.sort_unstable();
    backward.sort_unstable();
    forward == backward
}

fn fill(triangles: &[Triangle]) -> Vec<Tetrahedron> {
    let mut filled = fan(triangles);
    let sense = filled.iter().map(Tetrahedron::signed_volume).sum::<f64>().signum();
    filled.iter_mut().for_each(|it| it.weight = sense * it.signed_volume().signum());
    filled
}

/// The connected parts of a mesh, with each triangle wound as its neighbours are. Collision does not mind winding, so
/// a model's may be mixed unnoticed.
fn wound_alike(triangles: &[Triangle]) -> Vec<Vec<Triangle>> {
    let mut along = BTreeMap::<Edge, Vec<usize>>::new();
    for (index, triangle) in triangles.iter().enumerate() {
        edges(triangle).into_iter().for_each(|edge| along.entry(edge).or_default().push(index));
    }
    let mut left: Vec<_> = triangles.iter().copied().map(Some).collect();
    let mut shells = Vec::new();
    for seed in 0..left.len() {
        let mut shell = Vec::from_iter(left[seed].take());
        let mut done = 0;
        while let Some(triangle) = shell.get(done) {
            for edge in edges(triangle) {
                let mut neighbours = |edge| along.remove(&edge).into_iter().flatten();
                let (opposed, alike) = (neighbours(edge), neighbours(reversed(edge)));
                shell.extend(opposed.filter_map(|index| left[index].take()).map(|[a, b, c]| [a, c, b]));
                shell.extend(alike.filter_map(|index| left[index].take()));
            }
            done += 1;
        }
        shells.push(shell);
    }
    shells
}
