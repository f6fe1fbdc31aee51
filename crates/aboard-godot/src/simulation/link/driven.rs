//! Links whose nodes the game moves.

use aboard::{FrameId, Keep, Object};
use aboard_engine::{Drive, View, When};
use godot::classes::AnimatableBody3D;

use super::{Link, Site, Stage};
use crate::error::Outcome;
use crate::nodes::Kind;

impl Link {
    /// Scenery becomes a frame when it first moves, so that it carries its riders whatever moves it.
    pub(super) fn follow_drive(&mut self, stage: &mut Stage, old: Option<Site>, site: Site) -> Outcome {
        let moved_from =
            old.filter(|old| old.frame == site.frame && old.place.pose != site.place.pose && site.affine.is_finite());
        let id = match (self.own_frame, moved_from) {
            (Some(id), _) => id,
            (None, _) if self.kind != Kind::Scenery => return Ok(()),
            (None, Some(old)) if !self.collision.is_empty() => {
                let id = self.add_frame(stage, old)?;
                self.drive = Some(Drive::at_rest(&stage.world, id, old.place.pose, stage.when)?);
                self.first_move = Some(site.place.pose);
                id
            }
            (None, _) if old.is_none() && self.node.clone().try_cast::<AnimatableBody3D>().is_ok() => {
                self.add_frame(stage, site)?
            }
            (None, _) => return Ok(()),
        };
        if let Some(pose) = &mut self.first_move {
            *pose = site.place.pose;
            return Ok(());
        }
        let (world, pose) = (&mut stage.world, site.place.pose);
        let is_rehung = world.frame(id)?.parent() != Some(site.frame);
        if is_rehung {
            world.frame_mut(id)?.attach(site.frame, Keep::World)?;
        }
        let start = old.map_or(pose, |old| old.place.pose);
        let drive = self.drive.take().map_or_else(|| Drive::at_rest(world, id, start, stage.when), Ok)?;
        let drive = self.drive.insert(drive);
        let is_unmoved = old.is_none_or(|old| {
            old.affine.to_cols_array().map(f64::to_bits) == site.affine.to_cols_array().map(f64::to_bits)
        });
        if (is_unmoved || pose == drive.wanted) && !is_rehung {
            return Ok(());
        }
        let can_sweep = drive.can_sweep_to(pose, world, &stage.clock, stage.when, stage.limits);
        if !can_sweep || is_rehung || self.is_teleporting || stage.is_paused {
            self.sweep = None;
            return Ok(drive.teleport(world, id, pose)?);
        }
        if stage.when == When::InFrame {
            self.sweep = None;
            return Ok(drive.sweep(world, &mut stage.clock, id, pose, When::InFrame)?);
        }
        self.sweep = Some([self.sweep.map_or(drive.wanted, |sweep| sweep[0]), pose]);
        drive.wanted = pose;
        Ok(())
    }

    /// Moves its frame for a step that ends so far through Godot's tick, and that plays the moves of `time`.
    pub fn drive_to(&mut self, stage: &mut Stage, share: f64, time: f64) -> Outcome {
        let (Some(drive), Some(id)) = (&mut self.drive, self.own_frame) else { return Ok(()) };
        if let Some([from, to]) = self.sweep {
            self.sweep = self.sweep.filter(|_| share != 1.0 && from != to);
            let pose = if self.sweep.is_some() { from.blend(to, share) } else { to };
            drive.sweep(&mut stage.world, &mut stage.clock, id, pose, When::InTick)?;
            drive.wanted = to;
        }
        if drive.is_playing() {
            drive.play(&mut stage.world, &stage.clock, id, Some(time))?;
        }
        if !drive.is_playing() {
            stage.clock.playing.remove(&id);
        }
        Ok(())
    }

    /// After a step.
    pub fn make_first_move(&mut self, stage: &mut Stage) -> Outcome {
        let (Some(pose), Some(drive), Some(id)) = (self.first_move.take(), &mut self.drive, self.own_frame) else {
            return Ok(());
        };
        Ok(drive.teleport(&mut stage.world, id, pose)?)
    }

    /// Notes by how much Godot draws its frame elsewhere than the core does.
    pub fn note_correction(&self, stage: &mut Stage) -> Option<()> {
        let (drive, Some(Object::Frame(id))) = (self.drive.as_ref()?, self.object) else { return None };
        let frame = stage.world.frame(id).ok()?;
        let is_at_rest = !drive.is_playing() && self.sweep.is_none() && frame.pose_at(0.0) == frame.pose();
        // Godot's own interpolation blends it as the core does.
        let is_blended = stage.when == When::InFrame
            && drive.when == When::InTick
            && self.node.is_physics_interpolated_and_enabled();
        if is_at_rest || is_blended || self.shown.is_some() {
            return None;
        }
        let seen = stage.shown_frame(frame.parent().unwrap_or(FrameId::WORLD))? * drive.wanted;
        stage.corrections.insert(id, seen * frame.pose_at(stage.alpha).inverse()).map(drop)
    }
}
