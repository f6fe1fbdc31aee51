//! Both trees against a search from end to end.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use glam::DVec3;

use super::{DynamicTree, PackedTree};
use crate::space::collision::{Aabb, Bounds, Corridor};

fn vector(random: &mut Rng, size: f64) -> DVec3 {
    // Some components are zero, as those of flat floors and straight rays are.
    DVec3::from([(); 3].map(|()| if random.u8(..4) == 0 { 0.0 } else { (random.f64() - 0.5) * size }))
}

fn any_box(random: &mut Rng, spread: f64) -> Aabb {
    let (corner, size) = (vector(random, spread), spread * random.f64().powi(6));
    Aabb::new(corner, corner + vector(random, size).abs())
}

#[test]
fn a_packed_tree_misses_nothing_that_a_region_or_a_corridor_touches() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let (spread, count) = (10_f64.powi(random.i32(-2..7)), random.u32(..1 << (seed % 12)));
        let boxes: Vec<Aabb> = (0..count).map(|_| any_box(&mut random, spread)).collect();
        let tree = PackedTree::new(0..count, |item| boxes[item as usize], random.usize(1..5));
        for _ in 0..50 {
            let corridor =
                Corridor { start: any_box(&mut random, 2.0 * spread), travel: vector(&mut random, 9.0 * spread) };
            let (mut around, mut along, nearest) = (BTreeSet::new(), BTreeSet::new(), random.f64());
            tree.visit(&corridor.start, |item| assert!(around.insert(item)));
            tree.visit_along(&corridor, |item| {
                along.insert(item);
                nearest
            });
            for (item, bounds) in (0..).zip(&boxes) {
                assert!(around.contains(&item) || !bounds.overlaps(&corridor.start), "seed {seed}");
                assert!(
                    along.contains(&item) || corridor.crossing(bounds).is_none_or(|it| it.0 > nearest),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_dynamic_tree_finds_just_its_leaves_through_any_edits_and_so_does_an_earlier_clone() {
    let mut random = Rng::with_seed(1);
    let (mut tree, mut leaves) = (DynamicTree::default(), BTreeMap::new());
    let mut earlier = (tree.clone(), leaves.clone());
    for round in 0..4000 {
        let leaf = random.u32(..if round < 200 { 3 } else { 500 });
        if leaves.remove(&leaf).is_some() {
            tree.remove(leaf);
        } else {
            leaves.insert(leaf, any_box(&mut random, 100.0));
            tree.insert(leaf, leaves[&leaf]);
        }
        let region = any_box(&mut random, 100.0).padded(10.0);
        for (tree, leaves) in [(&tree, &leaves), (&earlier.0, &earlier.1)] {
            let mut found: Vec<u32> = tree.near(|bounds| bounds.overlaps(&region)).collect();
            found.sort_unstable();
            assert!(
                found.iter().eq(leaves.iter().filter(|(_, bounds)| bounds.overlaps(&region)).map(|(leaf, _)| leaf))
            );
        }
        if round % 100 == 0 {
            earlier = (tree.clone(), leaves.clone());
        }
    }
}

#[test]
fn a_dynamic_tree_stays_shallow_for_leaves_in_a_row_or_on_one_spot() {
    for spacing in [0.0, 1.0] {
        let mut tree = DynamicTree::default();
        (0..20_000).for_each(|leaf| {
            tree.insert(leaf, Aabb::new(DVec3::ZERO, DVec3::ONE).moved(DVec3::X * spacing * f64::from(leaf)))
        });
        assert_eq!(tree.near(|_| true).count(), 20_000);
    }
}
