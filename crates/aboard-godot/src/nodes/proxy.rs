//! The shapes that Godot's own physics has for our nodes.

use std::rc::Rc;

use aboard::glam::DVec3;
use aboard::{Pose, Shape};
use aboard_engine::{Decomposed, sheared};
use godot::classes::{CollisionObject3D, Shape3D};
use godot::prelude::*;

use super::Edit;
use crate::convert::{ToCore, affine};
use crate::error::Outcome;
use crate::simulation::BuiltShape;

/// Gives a body the one shape that it has of its own, so that Godot's areas and rays see it.
pub fn set_own_shape(body: &mut Gd<CollisionObject3D>, shape: Option<Gd<Shape3D>>, height: f32) {
    let owners = body.get_shape_owners().to_vec().into_iter().map(|owner| owner as u32);
    let is_own =
        |&owner: &u32| body.shape_owner_get_owner(owner).is_some_and(|it| it.instance_id() == body.instance_id());
    let owner = { owners }.find(is_own).unwrap_or_else(|| body.clone().create_shape_owner(&*body));
    body.shape_owner_clear_shapes(owner);
    shape.inspect(|shape| body.shape_owner_add_shape(owner, shape));
    body.shape_owner_set_transform(owner, Transform3D::IDENTITY.translated(Vector3::UP * height));
}

/// For a class that takes no `CollisionShape3D`.
pub fn warn_of_shapes(node: &Gd<Node3D>, advice: &str) -> Vec<String> {
    let has_one = node.get_children().iter_shared().any(|child| child.is_class("CollisionShape3D"));
    Vec::from_iter(has_one.then(|| format!("Its CollisionShape3D is not used. {advice}")))
}

/// The shape of an area, where it is in its frame.
#[derive(Clone, PartialEq)]
pub struct Region {
    built: Rc<BuiltShape>,
    pub pose: Pose,
    pub scale: DVec3,
    shear: Option<aboard::glam::DMat3>,
}

impl std::fmt::Debug for Region {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (Rc::as_ptr(&self.built), self.pose, self.scale).fmt(f)
    }
}

impl Region {
    /// None if it has no shape that is enabled.
    pub fn of(edit: &mut Edit) -> Outcome<Option<Self>> {
        let area = edit.node.clone().try_cast::<CollisionObject3D>().map_err(|_| "it is no area")?;
        let owners = area.get_shape_owners().to_vec().into_iter().map(|owner| owner as u32);
        let enabled = owners.filter(|&owner| !area.is_shape_owner_disabled(owner));
        let shapes = Vec::from_iter(
            enabled.flat_map(|owner| (0..area.shape_owner_get_shape_count(owner)).map(move |it| (owner, it))),
        );
        let (owner, index) = match shapes[..] {
            [] => return Ok(None),
            [only] => only,
            _ => return Err("it takes one shape, and has more".into()),
        };
        let built = edit.stage.shapes.get(area.shape_owner_get_shape(owner, index).ok_or("its shape is empty")?);
        let place = affine(edit.place.pose, edit.place.stretch())
            * area.shape_owner_get_transform(owner).to_core()
            * built.offset;
        let Decomposed { pose, scale, shear } = Decomposed::of(place, DVec3::ONE);
        Ok(Some(Self { built, pose, scale, shear }))
    }

    pub fn shape(&self) -> Outcome<Shape> {
        let shape = self.built.shape.clone()?.ok_or("its shape is empty")?;
        Ok(self.shear.map_or(Ok(shape.clone()), |shear| sheared(&shape, shear))?)
    }

    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.built == other.built && self.shear == other.shear
    }
}
