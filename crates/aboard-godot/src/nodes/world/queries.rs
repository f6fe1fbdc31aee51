//! `AboardWorld`: rays and shapes. They meet things where they are seen: between ticks in `_process`.

use aboard::glam::DVec3;
use aboard::{Hit, Layers, Pose, Query, Shape};
use aboard_engine::{Decomposed, View};
use godot::classes::Shape3D;
use godot::prelude::*;

use super::AboardWorld;
use crate::convert::{ToCore, ToEngine};
use crate::error::Outcome;
use crate::simulation::{Stage, call};

fn query<'a>(stage: &'a Stage, mask: u32, exclude: Option<&Gd<Node3D>>) -> Query<'a> {
    let query = stage.world.query().mask(Layers(mask)).as_drawn(stage.alpha());
    match exclude.and_then(|node| stage.object_of(node)) {
        Some(object) => query.ignoring(object),
        None => query,
    }
}

/// What takes a place in the scene to where the core has it, near whoever asks: a platform that the game moves is seen ahead of that.
fn unshown(stage: &Stage, asker: Option<&Gd<Node3D>>) -> Pose {
    let frame = match asker.and_then(|node| stage.object_of(node)) {
        Some(aboard::Object::Character(id)) => stage.world.character(id).ok().map(|it| it.frame()),
        _ => None,
    };
    frame.map_or(Pose::IDENTITY, |frame| stage.shown(frame, Pose::IDENTITY).inverse())
}

fn placed(stage: &mut Stage, shape: Option<Gd<Shape3D>>, at: Transform3D) -> Outcome<(Shape, Pose)> {
    let built = stage.shapes.get(shape.ok_or("the shape is null")?);
    let place = Decomposed::of(at.to_core() * built.offset, DVec3::ONE);
    if !place.scale.abs_diff_eq(DVec3::ONE, 1e-4) {
        return Err("a query's transform cannot be scaled; size its shape instead".into());
    }
    let pose = Pose { position: place.pose.position + stage.origin, ..place.pose };
    Ok((built.shape.clone()?.ok_or("the shape is empty")?, pose))
}

fn describe(stage: &Stage, hit: &Hit) -> VarDictionary {
    let mut found = VarDictionary::new();
    found.set("collider", &stage.node_of(hit.object).to_variant());
    found.set("position", stage.to_scene(hit.frame, hit.point));
    found.set("normal", stage.shown(hit.frame, Pose::IDENTITY).vector(hit.normal).to_engine());
    found.set("distance", hit.distance);
    if let Some(block) = hit.block {
        found.set("cell", block.cell.to_engine());
        found.set("next_cell", (block.cell + block.face.normal()).to_engine());
    }
    found
}

#[godot_api(secondary)]
impl AboardWorld {
    /// The first thing between two global positions, other than `exclude`, which may be null. With nothing there the dictionary is empty. It has `collider`, `position`, `normal` and `distance`; for voxels also `cell`, and `next_cell` in front of that.
    #[func(gd_self)]
    fn intersect_ray(
        this: Gd<Self>,
        from: Vector3,
        to: Vector3,
        exclude: Option<Gd<Node3D>>,
        #[opt(default = u32::MAX)] collision_mask: u32,
    ) -> VarDictionary {
        call(&this, |simulation, _| {
            let (stage, exclude) = (&simulation.stage, exclude.as_ref());
            let [from, to] = [from, to].map(|point| unshown(stage, exclude).point(stage.to_world(point)));
            let hit = (from != to)
                .then(|| query(stage, collision_mask, exclude).ray(from, to - from, from.distance(to)))
                .transpose()?;
            Ok(hit.flatten().map(|hit| describe(stage, &hit)).unwrap_or_default())
        })
    }

    /// The first thing that a convex shape meets as it moves, in the same form.
    #[func(gd_self)]
    fn cast_shape(
        this: Gd<Self>,
        shape: Option<Gd<Shape3D>>,
        from: Transform3D,
        motion: Vector3,
        exclude: Option<Gd<Node3D>>,
        #[opt(default = u32::MAX)] collision_mask: u32,
    ) -> VarDictionary {
        call(&this, |simulation, _| {
            let ((shape, pose), exclude) = (placed(&mut simulation.stage, shape, from)?, exclude.as_ref());
            let (stage, back) = (&simulation.stage, unshown(&simulation.stage, exclude));
            let hit =
                query(stage, collision_mask, exclude).sweep(&shape, back * pose, back.vector(motion.to_core()))?;
            Ok(hit.map(|hit| describe(stage, &hit)).unwrap_or_default())
        })
    }

    /// All that a convex shape overlaps, each in the same form.
    #[func(gd_self)]
    fn intersect_shape(
        this: Gd<Self>,
        shape: Option<Gd<Shape3D>>,
        at: Transform3D,
        exclude: Option<Gd<Node3D>>,
        #[opt(default = u32::MAX)] collision_mask: u32,
    ) -> Array<VarDictionary> {
        call(&this, |simulation, _| {
            let ((shape, pose), exclude) = (placed(&mut simulation.stage, shape, at)?, exclude.as_ref());
            let stage = &simulation.stage;
            let hits = query(stage, collision_mask, exclude).overlap(&shape, unshown(stage, exclude) * pose)?;
            Ok(hits.iter().map(|hit| describe(stage, hit)).collect())
        })
    }

    /// Metres a second squared at a global position.
    #[func(gd_self)]
    fn get_gravity_at(this: Gd<Self>, position: Vector3) -> Vector3 {
        call(&this, |simulation, _| {
            Ok(simulation.stage.world.gravity_at(simulation.stage.to_world(position))?.to_engine())
        })
    }
}
