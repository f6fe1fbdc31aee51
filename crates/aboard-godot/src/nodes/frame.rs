//! `AboardFrame`.

use aboard::{Frame, FrameId, Motion, Object};
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, IAnimatableBody3D};
use godot::prelude::*;

use super::proxy::set_own_shape;
use super::{Edit, Kind, Thing, call, choice};
use crate::convert::{ToCore, ToEngine, degrees};
use crate::editor::warnings;
use crate::error::Outcome;

/// What a frame does at the end of its path.
#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Ends {
    #[default]
    Reverse,
    Loop,
    Stop,
}

/// What a frame does when it would crush someone.
#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum OnCrush {
    #[default]
    Continue,
    Stop,
    Reverse,
}

/// A moving platform. It carries whoever stands on it, and everything below it in the tree.
///
/// Give it a motion, whose parts add up, and it moves by itself: exactly, and with no traffic online. With none, move it as you would any `AnimatableBody3D`.
#[derive(GodotClass)]
#[class(tool, init, base = AnimatableBody3D)]
pub struct AboardFrame {
    /// Radians a second about its parent's axes.
    #[export(range = (-360.0, 360.0, 0.001, or_greater, or_less, radians_as_degrees, hide_slider, suffix = "°/s"))]
    spin: Vector3,
    /// Metres a second along its parent's axes.
    #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, hide_slider, suffix = "m/s"))]
    linear_velocity: Vector3,
    /// Whether its motion runs.
    #[export]
    #[init(val = true)]
    playing: bool,
    /// How fast its motion runs. Below 0 it runs backward.
    #[export(range = (-4.0, 4.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    speed_scale: f64,
    /// Whether it goes on, waits or turns back when it would crush someone.
    #[export(enum = (Continue, Stop, Reverse))]
    on_crush: i64,
    /// Offsets from where it starts, which it visits in turn.
    #[export_group(name = "Path", prefix = "path_")]
    #[export]
    path_points: PackedVector3Array,
    /// Metres a second along the path.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 2.0)]
    path_speed: f64,
    /// Whether it goes back and forth, round and round, or stays at the last point.
    #[export(enum = (Reverse, Loop, Stop))]
    path_ends: i64,
    /// Metres that it sways to either side.
    #[export_group(name = "Sway", prefix = "sway_")]
    #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, hide_slider, suffix = "m"))]
    sway_shift: Vector3,
    /// Radians that it rocks to either side.
    #[export(range = (-90.0, 90.0, 0.001, or_greater, or_less, radians_as_degrees, hide_slider, suffix = "°"))]
    sway_turn: Vector3,
    /// Seconds for a whole sway.
    #[export(range = (0.1, 30.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 4.0)]
    sway_period: f64,
    /// Properties that clients are sent and saves keep: `health`, or a child's as `Label:text`.
    #[export_group(name = "Replication")]
    #[export]
    replicated_properties: PackedStringArray,
    base: Base<AnimatableBody3D>,
}

#[godot_api]
impl IAnimatableBody3D for AboardFrame {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        // Godot warns of a body with no shape owner, though a frame may only carry others.
        if what == Node3DNotification::ENTER_TREE {
            set_own_shape(&mut self.base_mut().clone().upcast(), None, 0.0);
        }
    }
}

#[godot_api]
impl AboardFrame {
    #[constant]
    const ENDS_REVERSE: i64 = Ends::Reverse as i64;
    #[constant]
    const ENDS_LOOP: i64 = Ends::Loop as i64;
    #[constant]
    const ENDS_STOP: i64 = Ends::Stop as i64;
    #[constant]
    const ON_CRUSH_CONTINUE: i64 = OnCrush::Continue as i64;
    #[constant]
    const ON_CRUSH_STOP: i64 = OnCrush::Stop as i64;
    #[constant]
    const ON_CRUSH_REVERSE: i64 = OnCrush::Reverse as i64;

    /// It has stopped or turned back for someone.
    #[signal]
    fn blocked(by: Option<Gd<Node3D>>);

    /// Plays its motion forward or backward to so many seconds, and stays there: for a door, or a lift that is called.
    #[func(gd_self)]
    fn play_to(this: Gd<Self>, seconds: f64) {
        call(&this, |stage, id| Ok(stage.world.frame_mut(id)?.play_to(seconds)?));
    }

    /// Jumps to so many seconds of its motion, with its riders.
    #[func(gd_self)]
    fn seek(this: Gd<Self>, seconds: f64) {
        call(&this, |stage, id| Ok(stage.world.frame_mut(id)?.seek(seconds)?));
    }

    /// Seconds that it is into its motion.
    #[func(gd_self)]
    fn get_playback_position(this: Gd<Self>) -> f64 {
        call(&this, |stage, id| Ok(stage.world.frame(id)?.playhead().map_or(0.0, |head| head.time)))
    }

    /// Metres a second of its point at a global position.
    #[func(gd_self)]
    fn get_velocity_at(this: Gd<Self>, position: Vector3) -> Vector3 {
        call(&this, |stage, id| {
            Ok(stage
                .world
                .frame(id)?
                .velocity_at(stage.world.frame(id)?.pose().point(stage.to_frame(id, position)))
                .to_engine())
        })
    }
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    spin: Vector3,
    velocity: Vector3,
    path: (PackedVector3Array, f64, Ends),
    sway: (Vector3, Vector3, f64),
    is_playing: bool,
    speed: f64,
    on_crush: OnCrush,
}

impl Settings {
    fn motion(&self) -> Option<Motion> {
        let (Self { path: (points, speed, ends), sway: (shift, turn, period), .. }, still) = (self, Motion::new());
        let mut motion = still.clone().spin(degrees(self.spin)).velocity(self.velocity.to_core());
        if !points.is_empty() {
            let ends = match ends {
                Ends::Reverse => aboard::Ends::Reverse,
                Ends::Loop => aboard::Ends::Loop,
                Ends::Stop => aboard::Ends::Stop,
            };
            motion = motion.path(points.as_slice().iter().map(|point| point.to_core()), *speed, ends);
        }
        if [*shift, *turn] != [Vector3::ZERO; 2] {
            motion = motion.sway(shift.to_core(), degrees(*turn), *period);
        }
        Some(motion).filter(|motion| *motion != still)
    }
}

impl Thing for AboardFrame {
    type Settings = Settings;
    type Id = FrameId;
    const KIND: Kind = Kind::Frame;
    const STAYS_WHEN_DISABLED: bool = true;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Frame(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Settings> {
        Ok(Settings {
            spin: self.spin,
            velocity: self.linear_velocity,
            path: (self.path_points.clone(), self.path_speed, choice("path_ends", self.path_ends)?),
            sway: (self.sway_shift, self.sway_turn, self.sway_period),
            is_playing: self.playing && edit.is_active,
            speed: self.speed_scale,
            on_crush: choice("on_crush", self.on_crush)?,
        })
    }

    fn add(&self, _: &Settings, edit: &mut Edit) -> Outcome<Option<FrameId>> {
        let pose = edit.place.pose;
        Ok(Some(edit.stage.world.add_frame(Frame::new().on(edit.frame).at(pose.position).rotated(pose.rotation))?))
    }

    fn update(settings: &Settings, old: Option<&Settings>, edit: &mut Edit, id: FrameId) -> Outcome {
        let (was_scripted, motion) = (edit.stage.world.frame(id)?.motion().is_some(), settings.motion());
        let mut frame = edit.stage.world.frame_mut(id)?;
        frame.set_on_crush(match settings.on_crush {
            OnCrush::Continue => aboard::OnCrush::Continue,
            OnCrush::Stop => aboard::OnCrush::Stop,
            OnCrush::Reverse => aboard::OnCrush::Reverse,
        })?;
        frame.set_motion(motion.clone())?;
        // The playhead is left alone unless these have changed, since `play_to` and a crush move it too.
        let old = old.filter(|_| was_scripted);
        if motion.is_some() && old.is_none_or(|old| old.speed != settings.speed) {
            frame.set_play_speed(settings.speed)?;
        }
        if motion.is_some() && old.is_none_or(|old| old.is_playing != settings.is_playing) {
            if settings.is_playing { frame.play() } else { frame.pause() }?;
        }
        Ok(())
    }

    fn replicated(&self) -> PackedStringArray {
        self.replicated_properties.clone()
    }
}
