//! Links whose nodes the core moves.

use aboard::glam::{DAffine3, DVec3};
use aboard::{FrameId, Keep, Object, Pose, World};
use aboard_engine::{Decomposed, Relocation, View, Write};
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use super::{Link, Stage};
use crate::convert::{ToCore, ToEngine, affine};
use crate::error::Outcome;
use crate::nodes::Kind;

/// What was last written to a node.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    /// If the node's is another, the game has written it.
    local: Transform3D,
    /// In the world.
    pose: Pose,
    /// Its frame, and where that was seen.
    carrier: Option<(FrameId, Pose)>,
    /// The node has another parent, so its local transform tells nothing.
    is_reparented: bool,
}

/// Metadata on a detached node, which `duplicate` copies with the rest.
const ORIGINAL: &str = "_aboard_original";

/// A copy of a detached node has its original's global place. It is put as far from its own parent as that is from its.
pub(super) fn reattach_copy(node: &Gd<Node3D>) -> Option<()> {
    let id = node.has_meta(ORIGINAL).then(|| node.get_meta(ORIGINAL))?.try_to().ok()?;
    let original = Gd::<Node3D>::try_from_instance_id(id).ok().filter(|it| it != node && it.is_inside_tree())?;
    let parent =
        original.get_parent().filter(|it| Some(it) != node.get_parent().as_ref())?.try_cast::<Node3D>().ok()?;
    let (mut node, local) = (node.clone(), parent.get_global_transform().affine_inverse() * node.get_transform());
    node.remove_meta(ORIGINAL);
    node.set_as_top_level(false);
    node.set_transform(local);
    Some(())
}

/// Its frame, and where the core draws it.
fn drawn(world: &World, object: Object, alpha: f64) -> Option<(FrameId, Pose)> {
    match object {
        Object::Character(id) => world.character(id).ok().map(|it| (it.frame(), it.pose_at(alpha))),
        Object::Crate(id) => world.crate_ref(id).ok().map(|it| (it.frame(), it.pose_at(alpha))),
        Object::Frame(id) => world.frame(id).ok().and_then(|it| Some((it.parent()?, it.pose_at(alpha)))),
        _ => None,
    }
}

impl Link {
    pub fn is_simulated(&self, world: &World) -> bool {
        match self.object {
            Some(Object::Frame(id)) if self.kind != Kind::Root => {
                self.is_hosts || world.body(id).is_ok() || world.frame(id).is_ok_and(|it| it.motion().is_some())
            }
            Some(Object::Character(_) | Object::Crate(_)) => true,
            _ => false,
        }
    }

    pub(super) fn note_new_parent(&mut self) {
        self.shown.iter_mut().for_each(|shown| shown.is_reparented = true);
    }

    /// For a thing that was just made where its node is, so that a write before it is first drawn is seen.
    pub(super) fn take_as_shown(&mut self, stage: &Stage) {
        let found =
            self.object.filter(|_| self.is_simulated(&stage.world)).and_then(|it| drawn(&stage.world, it, stage.alpha));
        if let Some((frame, pose)) = found {
            self.note_shown(stage, frame, stage.shown(frame, pose), self.node.get_transform());
        }
    }

    fn note_shown(&mut self, stage: &Stage, frame: FrameId, pose: Pose, local: Transform3D) {
        let carrier = (frame != FrameId::WORLD).then(|| Some((frame, stage.shown_frame(frame)?))).flatten();
        self.shown = Some(Shown { local, pose, carrier, is_reparented: false });
    }

    /// The origin has moved, and a node without a parent with it.
    pub fn note_shift(&mut self) {
        self.shown.iter_mut().for_each(|shown| shown.local = self.node.get_transform());
    }

    pub fn draw(&mut self, stage: &Stage) {
        if self.is_simulated(&stage.world) {
            self.drive = None;
            if stage.detaches && !self.is_detached {
                self.detach(stage);
            }
            self.put_node(stage);
        }
    }

    /// Under its parent it would have only single precision far out, and Godot would blend it a second time. A scripted frame still
    /// hangs from its parent in the core.
    fn detach(&mut self, stage: &Stage) {
        self.is_detached = true;
        self.node.set_meta(ORIGINAL, &self.id.to_variant());
        self.node.set_as_top_level(true);
        self.node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        self.find_parent(stage);
    }

    pub fn put_node(&mut self, stage: &Stage) {
        let Some((frame, pose)) = self.object.and_then(|it| drawn(&stage.world, it, stage.alpha)) else { return };
        let pose = stage.shown(frame, pose);
        let global = affine(Pose { position: pose.position - stage.origin, ..pose }, self.stretch).to_engine();
        // Each call into Godot counts here, so none is made that need not be.
        let is_unmoved = self.shown.is_some_and(|shown| shown.pose == pose);
        if !(is_unmoved && self.node.get_global_transform() == global) {
            self.node.set_global_transform(global);
        }
        let local = if self.is_detached { global } else { self.node.get_transform() };
        self.note_shown(stage, frame, pose, local);
    }

    /// For a thing that a save or the host has: its node keeps its scale, and goes where it is.
    pub fn move_node_to_thing(&mut self, stage: &mut Stage) {
        self.set_stretch(&Decomposed::of(self.node.get_global_transform().to_core(), DVec3::ONE));
        self.put_node(stage);
    }

    /// Where the game has put the node, if it has.
    fn written(&mut self, stage: &Stage, shown: Shown) -> Option<Pose> {
        let local = self.node.get_transform();
        let place = if shown.is_reparented || self.is_teleporting {
            DAffine3::from_translation(stage.origin) * self.node.get_global_transform().to_core()
        } else if local != shown.local {
            affine(shown.pose, self.stretch) * shown.local.to_core().inverse() * local.to_core()
        } else {
            return None;
        };
        let place = Decomposed::of(place, DVec3::ONE);
        self.set_stretch(&place);
        let is_kept = |old: bool| old && !shown.is_reparented && !self.is_teleporting;
        let position =
            if is_kept(local.origin == shown.local.origin) { shown.pose.position } else { place.pose.position };
        let rotation =
            if is_kept(local.basis == shown.local.basis) { shown.pose.rotation } else { place.pose.rotation };
        Some(Pose { position, rotation })
    }

    pub(super) fn follow_write(&mut self, stage: &mut Stage) -> Outcome {
        let (Some(object), Some(shown)) = (self.object, self.shown) else {
            self.take_as_shown(stage);
            return Ok(());
        };
        let Some(new) = self.written(stage, shown) else { return Ok(()) };
        let is_ours = !self.is_hosts || matches!(object, Object::Character(id) if stage.controls(id));
        let outcome = if is_ours { self.relocate(stage, object, shown, new) } else { Ok(()) };
        self.put_node(stage);
        outcome
    }

    fn relocate(&mut self, stage: &mut Stage, object: Object, shown: Shown, new: Pose) -> Outcome {
        if !new.is_finite() {
            return Err("its transform is not finite".into());
        }
        let (frame, present) = drawn(&stage.world, object, 1.0).ok_or("it is gone")?;
        let write = Write { old: shown.pose, new, drawn_on: shown.carrier, is_teleport: self.is_teleporting };
        let Some(relocation) = write.relocation(stage, object, frame) else { return Ok(()) };
        let parent = shown.is_reparented.then(|| self.find_site(stage)).flatten().map(|site| site.frame);
        let world = &mut stage.world;
        match (object, relocation) {
            (Object::Character(id), Relocation::Teleport { frame, pose }) => {
                world.character_mut(id)?.teleport(frame, pose)?
            }
            (Object::Character(id), Relocation::Adjust { offset, rotation }) => {
                offset.map(|offset| world.character_mut(id)?.nudge(offset)).transpose()?;
                rotation.map(|rotation| world.character_mut(id)?.face(rotation)).transpose()?;
            }
            (Object::Crate(id), Relocation::Teleport { frame, pose }) => world.crate_mut(id)?.teleport(frame, pose)?,
            (Object::Crate(id), Relocation::Adjust { offset, rotation }) => {
                offset.map(|offset| world.crate_mut(id)?.nudge(offset)).transpose()?;
                rotation.map(|rotation| world.crate_mut(id)?.face(rotation)).transpose()?;
            }
            (Object::Frame(id), relocation) => {
                let pose = match relocation {
                    Relocation::Teleport { frame, pose } => world.frame(frame)?.pose() * pose,
                    Relocation::Adjust { offset, rotation } => {
                        Pose::new(present.position + offset.unwrap_or_default(), rotation.unwrap_or(present.rotation))
                    }
                };
                if let Some(parent) = parent.filter(|_| world.body(id).is_err()) {
                    world.frame_mut(id)?.attach(parent, Keep::World)?;
                }
                world.frame_mut(id)?.teleport(pose)?;
            }
            _ => {}
        }
        Ok(())
    }
}
