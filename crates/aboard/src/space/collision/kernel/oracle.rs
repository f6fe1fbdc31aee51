//! Holds every kernel to a slow version that shares no code with it.

use aboard_math::{Pose, rotation};
use glam::{DVec2, DVec3};
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::{Cuboid, Triangle};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Shape;
use crate::space::collision::{Body, Primitive};
use crate::space::frame::Transform;
use crate::space::tolerances::SLOP;

type Distance = Box<dyn Fn(DVec3) -> f64>;

/// The least of a convex function on 0..=1, by discarding a third at a time.
fn least(value: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..70 {
        let third = (high - low) / 3.0;
        if value(low + third) < value(high - third) { high -= third } else { low += third }
    }
    value(low)
}

fn corners(half: DVec3) -> impl Iterator<Item = DVec3> {
    (0..8).map(move |bits| half * DVec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })))
}

/// A primitive, and the distance to it from a point.
fn example(kind: usize, pose: Pose, size: DVec3) -> (Primitive, Distance) {
    let convex = |shape: Shape| shape.convex(Transform { pose, scale: DVec3::ONE }).unwrap();
    let to_box: Distance = Box::new(move |point| Cuboid::new(size).distance_to_local_point(point, true));
    let (primitive, local): (Primitive, Distance) = match kind {
        0 => {
            let [a, b, c] = [DVec3::ZERO, DVec3::X * size.x, DVec3::new(size.y - 1.0, 0.0, size.z)];
            let distance = move |point| Triangle::new(a, b, c).distance_to_local_point(point, true);
            (Primitive::Triangle([a, b, c]).placed(&pose), Box::new(distance))
        }
        1 => (convex(Shape::cuboid(size * 2.0)), to_box),
        2 => (convex(Shape::hull(corners(size)).unwrap()), to_box),
        3 => (convex(Shape::sphere(size.x)), Box::new(move |point| (point.length() - size.x).max(0.0))),
        4 => {
            let distance = move |p: DVec3| (p.distance(DVec3::Y * p.y.clamp(-size.y, size.y)) - size.x).max(0.0);
            (convex(Shape::capsule(size.x, 2.0 * (size.x + size.y))), Box::new(distance))
        }
        _ => {
            let beyond = move |p: DVec3| DVec2::new(p.x.hypot(p.z) - size.x, p.y.abs() - size.y).max(DVec2::ZERO);
            (convex(Shape::cylinder(size.x, 2.0 * size.y)), Box::new(move |point| beyond(point).length()))
        }
    };
    (primitive, Box::new(move |point| local(pose.inverse_point(point))))
}

fn vector(low: f64, high: f64) -> impl Strategy<Value = DVec3> {
    [low..high, low..high, low..high].prop_map(DVec3::from_array)
}

/// Half of the poses are square to the axes, where ties and parallel edges arise.
fn pose() -> impl Strategy<Value = Pose> {
    let turn = prop_oneof![Just(DVec3::ZERO), Just(DVec3::X * 90.0), vector(-180.0, 180.0), vector(-1e-4, 1e-4)];
    (vector(-1.0, 1.0), turn).prop_map(|(position, turn)| Pose::new(position, rotation::from_turn(turn)))
}

fn axis() -> impl Strategy<Value = DVec3> {
    prop_oneof![Just(DVec3::ZERO), Just(DVec3::Y * 1.2), vector(-1.5, 1.5), vector(-1.5, 1.5)]
}

fn capsule(axis: DVec3) -> Body {
    Body::new(Primitive::Round { start: DVec3::ZERO, axis, radius: 0.3 })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn capsule_distances_match_the_oracle(
        kind in 0..6_usize, pose in pose(), size in vector(0.1, 2.0), at in vector(-3.0, 3.0), axis in axis(),
    ) {
        let (primitive, distance) = example(kind, pose, size);
        let from = |at: DVec3| least(|along| distance(at + axis * along)) - 0.3;
        let found = capsule(axis).separation(at, &primitive);
        prop_assert!((found.normal.length() - 1.0).abs() < 1e-9);
        if from(at) > -0.299 {
            prop_assert!((found.distance - from(at)).abs() < 1e-6, "{} for {}", found.distance, from(at));
            prop_assert!(distance(found.point) < 1e-6);
            prop_assert!((from(at + found.normal) - from(at) - 1.0).abs() < 1e-6, "the normal leads straight away");
        } else {
            prop_assert!(found.distance < -0.298);
            prop_assert!(from(at - found.normal * found.distance) > -1e-6, "the way out ends outside");
        }
    }

    #[test]
    fn casts_stop_at_the_first_touch(
        kind in 0..6_usize, pose in pose(), size in vector(0.1, 2.0), at in vector(-5.0, 5.0), axis in axis(),
        aim in vector(-2.0, 2.0),
    ) {
        let (primitive, distance) = example(kind, pose, size);
        let (body, travel) = (capsule(axis), aim - at);
        let gap = |fraction: f64| least(|along| distance(at + travel * fraction + axis * along)) - 0.3;
        if gap(0.0) > 0.0 {
            let hit = body.cast(at, travel, &primitive, body.separation(at, &primitive));
            let end = hit.map_or(1.0, |hit| hit.fraction);
            prop_assert!((0..=16).all(|step| gap(end * f64::from(step) / 16.0) > -1.1 * SLOP), "it passed into it");
            prop_assert!(hit.is_none() || gap(end) < SLOP, "it stopped {} short", gap(end));
        }
    }

    #[test]
    fn box_distances_are_witnessed_from_both_sides(
        kind in 0..6_usize, pose in pose(), size in vector(0.1, 2.0), at in vector(-4.0, 4.0), own in pose(),
    ) {
        let (primitive, distance) = example(kind, pose, size);
        let (shape, to_own) = example(1, own, DVec3::splat(0.5));
        let found = Body::new(shape.clone()).separation(at, &primitive);
        let radius = if let Primitive::Round { radius, .. } = primitive { radius } else { 0.0 };
        let gap = found.normal.dot(at + shape.support(-found.normal) - primitive.support(found.normal)) - radius;
        // The box's corners are rounded by a millimetre. A plane with that gap bounds the distance from below.
        prop_assert!((gap - found.distance).abs() < 2e-3, "a gap of {gap} for {}", found.distance);
        if found.distance > 0.0 {
            prop_assert!(distance(found.point) < 1e-6);
            prop_assert!((to_own(found.point - at) - found.distance).abs() < 1e-3);
        }
    }
}
