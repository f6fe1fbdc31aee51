//! Godot's shapes as the core's. Each is built once, however many nodes have it.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use aboard::glam::{DAffine3, DQuat, DVec3};
use aboard::{Outline, Shape, rotation};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D, HeightMapShape3D,
    Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;

use crate::convert::ToCore;
use crate::error::Outcome;

/// Metres of the slab that stands for a plane: across, and deep.
const PLANE: (f64, f64) = (2e4, 100.0);

pub struct BuiltShape {
    /// None for one that is empty, or that blocks nothing.
    pub shape: Result<Option<Shape>, String>,
    /// Of the core's shape in Godot's.
    pub offset: DAffine3,
    /// Of a sphere about its origin that holds it.
    pub radius: f64,
    resource: Gd<Shape3D>,
    is_stale: Rc<Cell<bool>>,
    listener: Callable,
}

/// Two are the same only if they are one.
impl PartialEq for BuiltShape {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Drop for BuiltShape {
    fn drop(&mut self) {
        self.resource.disconnect("changed", &self.listener);
    }
}

#[derive(Default)]
pub struct Shapes {
    built: HashMap<InstanceId, Weak<BuiltShape>>,
    prune_at: usize,
}

impl Shapes {
    /// It is built again if it has been edited.
    pub fn get(&mut self, mut resource: Gd<Shape3D>) -> Rc<BuiltShape> {
        let id = resource.instance_id();
        if let Some(built) = self.built.get(&id).and_then(Weak::upgrade).filter(|built| !built.is_stale.get()) {
            return built;
        }
        if self.built.len() > self.prune_at {
            self.built.retain(|_, built| built.strong_count() > 0);
            self.prune_at = 2 * self.built.len() + 64;
        }
        let is_stale = Rc::<Cell<bool>>::default();
        let flag = is_stale.clone();
        let listener = Callable::from_fn("changed", move |_| flag.set(true));
        resource.connect("changed", &listener);
        let (shape, offset) = (build(&resource).map_err(|cause| cause.to_string()), offset(&resource));
        let radius = shape.as_ref().ok().and_then(Option::as_ref).map_or(0.0, radius);
        let built = Rc::new(BuiltShape { shape, offset, radius, resource, is_stale, listener });
        self.built.insert(id, Rc::downgrade(&built));
        built
    }
}

fn build(resource: &Gd<Shape3D>) -> Outcome<Option<Shape>> {
    Ok(match_class! { resource.clone(),
        it @ BoxShape3D => Some(Shape::cuboid(it.get_size().to_core())),
        it @ SphereShape3D => Some(Shape::sphere(it.get_radius().into())),
        it @ CapsuleShape3D => Some(Shape::capsule(it.get_radius().into(), it.get_height().into())),
        it @ CylinderShape3D => Some(Shape::cylinder(it.get_radius().into(), it.get_height().into())),
        it @ ConvexPolygonShape3D => {
            let points = it.get_points();
            (!points.is_empty()).then(|| Shape::hull(points.as_slice().iter().map(|point| point.to_core()))).transpose()?
        },
        it @ ConcavePolygonShape3D => mesh(it.get_faces().as_slice())?,
        it @ HeightMapShape3D => Some(Shape::height_field(it.get_map_data().to_vec(), it.get_map_width().try_into()?, 1.0)?),
        _ @ WorldBoundaryShape3D => Some(Shape::cuboid([PLANE.0, PLANE.1, PLANE.0])),
        _ => None,
    })
}

fn radius(shape: &Shape) -> f64 {
    match shape.outline() {
        Outline::Cuboid { size } => size.length() / 2.0,
        Outline::Sphere { radius } => radius,
        Outline::Capsule { radius, height } | Outline::Cylinder { radius, height } => radius + height / 2.0,
        Outline::Triangles { vertices, .. } => vertices.iter().map(|vertex| vertex.length()).fold(0.0, f64::max),
        _ => f64::INFINITY,
    }
}

fn offset(resource: &Gd<Shape3D>) -> DAffine3 {
    let Ok(boundary) = resource.clone().try_cast::<WorldBoundaryShape3D>() else { return DAffine3::IDENTITY };
    let plane = boundary.get_plane();
    let (normal, length) = plane.normal.to_core().normalize_and_length();
    let turn: DQuat = rotation::between(DVec3::Y, normal);
    DAffine3::from_rotation_translation(turn, normal * (f64::from(plane.d) / length - PLANE.1 / 2.0))
}

/// Godot lists each triangle's own corners.
fn mesh(corners: &[Vector3]) -> Outcome<Option<Shape>> {
    let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
    let mut number = |corner: Vector3| {
        *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            vertices.push(corner.to_core());
            vertices.len() as u32 - 1
        })
    };
    let triangles = Vec::from_iter(corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(&mut number)));
    Ok((!triangles.is_empty()).then(|| Shape::mesh(vertices, triangles)).transpose()?)
}
