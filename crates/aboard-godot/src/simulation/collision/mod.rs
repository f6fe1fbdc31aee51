//! Godot's collision as solids.

mod source;

use std::collections::BTreeMap;
use std::rc::Rc;

use aboard::glam::{DAffine3, DVec3};
use aboard::{FrameId, Layers, Solid, SolidId, World};
use aboard_engine::{Decomposed, sheared};
use godot::prelude::*;

use self::source::{PartKey, Piece, Source, Surface};
use super::{BuiltShape, Stage};
use crate::convert::ToCore;
use crate::error::{Outcome, Report};
use crate::nodes::Kind;

/// All that a solid is made from.
#[derive(Clone, PartialEq)]
struct Recipe {
    frame: FrameId,
    /// By its bits, so that one that is not a number is refused only once.
    affine: [u64; 12],
    shape: Rc<BuiltShape>,
    surface: Surface,
}

/// The solids of one node.
#[derive(Default)]
pub struct Collision {
    source: Option<Source>,
    /// With no solid if it was refused.
    parts: BTreeMap<PartKey, (Recipe, Option<SolidId>)>,
    /// What those were last made from.
    last: Option<(FrameId, [u64; 12], Surface)>,
}

fn bits(affine: DAffine3) -> [u64; 12] {
    affine.to_cols_array().map(f64::to_bits)
}

impl Collision {
    pub fn of(node: &Gd<Node3D>, kind: Kind) -> Self {
        Self {
            source: matches!(kind, Kind::Scenery | Kind::Frame).then(|| Source::of(node)).flatten(),
            ..Self::default()
        }
    }

    pub fn is_wanted(&self) -> bool {
        self.source.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Metres from its node within which all its shapes are, before its scale. None if it has none.
    pub fn reach(&self) -> Option<f64> {
        self.source.as_ref()?.reach
    }

    pub fn first(&self) -> Option<SolidId> {
        self.parts.values().find_map(|part| part.1)
    }

    pub fn forget(&mut self) {
        self.parts.clear();
        self.last = None;
    }

    pub fn clear(&mut self, world: &mut World) {
        self.parts.values().filter_map(|part| part.1).for_each(|solid| drop(world.remove_solid(solid)));
        self.forget();
    }

    /// Returns whether a solid has come or gone.
    pub fn follow(
        &mut self,
        node: &Gd<Node3D>,
        key: u64,
        stage: &mut Stage,
        (frame, base): (FrameId, DAffine3),
        is_active: bool,
    ) -> bool {
        let Some(source) = &mut self.source else { return false };
        let (surface, has_changed) = (source.surface(is_active), source.refresh(&mut stage.shapes));
        let now = Some((frame, bits(base), surface));
        if std::mem::replace(&mut self.last, now) == now && !has_changed {
            return false;
        }
        let pieces = source.pieces().iter().filter(|piece| piece.is_enabled && surface.layers != 0);
        let (mut old, mut are_others) = (std::mem::take(&mut self.parts), false);
        for Piece { part, transform, shape, .. } in pieces {
            let affine = base * transform.to_core() * shape.offset;
            let recipe = Recipe { frame, affine: bits(affine), shape: shape.clone(), surface };
            let kept = |(old, solid): &(Recipe, Option<SolidId>)| {
                old.frame == frame && solid.is_none_or(|id| stage.world.solid(id).is_ok())
            };
            let earlier = old.get(part).is_some_and(kept).then(|| old.remove(part)).flatten();
            let solid = match &earlier {
                Some((old, solid)) if *old == recipe => *solid,
                _ => {
                    let known = earlier.as_ref().and_then(|it| it.1);
                    apply(stage, key, &recipe, affine, earlier.as_ref()).or_report(node).unwrap_or(known)
                }
            };
            are_others |= earlier.and_then(|it| it.1) != solid;
            self.parts.insert(*part, (recipe, solid));
        }
        // Last, since a body must keep some solid.
        for solid in old.into_values().filter_map(|part| part.1) {
            are_others |= stage.world.remove_solid(solid).is_ok();
        }
        are_others
    }
}

/// Changes a solid in place where there is one, so that whoever stands on it stays.
fn apply(
    stage: &mut Stage,
    key: u64,
    recipe: &Recipe,
    affine: DAffine3,
    earlier: Option<&(Recipe, Option<SolidId>)>,
) -> Outcome<Option<SolidId>> {
    let (place, known) = (Decomposed::of(affine, DVec3::ONE), earlier.and_then(|it| it.1));
    let Some(shape) = recipe.shape.shape.clone()? else {
        known.map(|id| stage.world.remove_solid(id)).transpose()?;
        return Ok(None);
    };
    let shape = place.shear.map_or(Ok(shape.clone()), |shear| sheared(&shape, shear))?;
    let Surface { layers, belt, grip } = recipe.surface;
    let belt = stage.world.frame(recipe.frame)?.pose().inverse_vector(DVec3::from_array(belt.map(f64::from_bits)));
    let (belt, grip) = (place.pose.inverse_vector(belt), f64::from_bits(grip));
    let Some(id) = known.or_else(|| stage.claims.take_solid(key, recipe.frame, place.pose.position)) else {
        let solid =
            Solid::new(shape).on(recipe.frame).at(place.pose.position).rotated(place.pose.rotation).scaled(place.scale);
        return Ok(Some(
            stage.world.add_solid(solid.layers(Layers(layers)).surface_velocity(belt).grip(grip).user_id(key))?,
        ));
    };
    let is_reshaped = stage.world.solid(id)?.shape().map(|old| old.outline()) != Some(shape.outline());
    let mut solid = stage.world.solid_mut(id)?;
    if is_reshaped {
        solid.set_shape(shape)?;
    }
    solid.set_local_pose(place.pose)?;
    solid.set_local_scale(place.scale)?;
    solid.set_layers(Layers(layers))?;
    solid.set_surface_velocity(belt)?;
    solid.set_grip(grip)?;
    Ok(Some(id))
}
