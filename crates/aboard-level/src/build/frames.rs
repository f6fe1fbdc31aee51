//! `[[frame]]`.

use aboard::{Absolute, Ends, Frame, FrameId, Motion, OnCrush, Pose, Shape, Volume};
use glam::DVec3;

use super::placement::{self, place};
use super::{Builder, Cost, OrRefused};
use crate::Problem;
use crate::text::{Read, Result, Table, Value};

impl Builder<'_, '_> {
    pub(super) fn frame(&mut self, table: &Table) -> Result<FrameId> {
        let mut frame = self.still_frame(table)?;
        let motion = self.motion(table)?;
        let fixed = table.or("static", false)?;
        match motion {
            _ if is_body(table) => refuse_script(table)?,
            Some(_) if fixed => return Err(table.error(Problem::Keys("a `static` frame cannot move".to_owned()))),
            Some(motion) => frame = frame.moving(motion),
            None if fixed => frame = frame.fixed(),
            None => {}
        }
        let id = self.world.add_frame(table.set("on_crush", frame, Frame::on_crush)?).or_refused(table)?;
        self.note_sockets(table, id)?;
        self.start_playheads(table, id)?;
        self.box_interior(table, id)?;
        Ok(id)
    }

    /// All of a frame but how it moves.
    pub(super) fn still_frame(&self, table: &Table) -> Result<Frame> {
        let mut frame = place!(self, table, Frame::new()).scaled(placement::scale(table)?);
        frame = table.set("absolute", frame, Frame::absolute)?;
        if let Some(socket) = table.value("socket") {
            let known = self.sockets.get(&self.placement(table)?.frame).map_or(&[][..], Vec::as_slice);
            frame = frame.in_socket(socket.one_of("socket", known.iter().map(String::as_str))?);
        }
        for socket in table.get::<Table>("sockets")?.iter().flat_map(Table::entries) {
            frame = frame.with_socket(socket.key(), socket.table(placement::pose)?);
        }
        Ok(frame)
    }

    pub(super) fn note_sockets(&mut self, table: &Table, frame: FrameId) -> Result<()> {
        if let Some(sockets) = table.get::<Table>("sockets")? {
            self.sockets.insert(frame, sockets.entries().map(|socket| socket.key().to_owned()).collect());
        }
        Ok(())
    }

    pub(super) fn box_interior(&mut self, table: &Table, frame: FrameId) -> Result<()> {
        if let Some(size) = table.get::<DVec3>("interior")? {
            let interior = self.world.add_volume(Volume::interior(Shape::cuboid(size)).on(frame)).or_refused(table)?;
            self.objects.push(interior.into());
        }
        Ok(())
    }

    fn motion(&mut self, table: &Table) -> Result<Option<Motion>> {
        let parts = ["spin", "velocity", "path", "sway", "keyframes"].map(|key| table.value(key));
        let local = spins_locally(table)?;
        let spin = |motion: Motion, spin: DVec3| if local { motion.local_spin(spin) } else { motion.spin(spin) };
        let mut motion = table.set("spin", Motion::new(), spin)?;
        motion = table.set("velocity", motion, |motion, velocity: DVec3| motion.velocity(velocity))?;
        if let Some(path) = table.value("path") {
            motion = path.table(|path| {
                let points: Vec<DVec3> = path.need("points")?;
                self.budget.spend(path, Cost::Keyframes, points.len() as u64)?;
                let motion = motion.path(points, path.need("speed")?, path.or("ends", Ends::Reverse)?);
                path.set("wheelbase", motion, Motion::along_path)
            })?;
        }
        if let Some(sway) = table.value("sway") {
            motion = sway.table(|sway| {
                Ok(motion.sway(sway.or("shift", DVec3::ZERO)?, sway.or("turn", DVec3::ZERO)?, sway.need("period")?))
            })?;
        }
        if let Some(keyframes) = table.value("keyframes") {
            motion = keyframes.table(|keyframes| {
                let keys = keyframes.need::<Vec<Value>>("keys")?.into_iter().map(|key| key.table(timed_pose));
                self.budget.spend(keyframes, Cost::Keyframes, keys.len() as u64)?;
                Ok(motion.keyframes(keys.collect::<Result<Vec<_>>>()?, keyframes.or("ends", Ends::Reverse)?))
            })?;
        }
        Ok(parts.iter().any(Option::is_some).then_some(motion))
    }
}

pub(super) fn is_body(table: &Table) -> bool {
    [table.value("body"), table.value("ship")].iter().any(Option::is_some)
}

fn refuse_script(table: &Table) -> Result<()> {
    let scripted =
        ["path", "sway", "keyframes", "playhead", "static", "on_crush"].into_iter().find_map(|key| table.peek(key));
    let Some(value) = scripted else { return Ok(()) };
    Err(value.error(Problem::Keys(format!("physics moves a body, so it takes no `{}`", value.key()))))
}

pub(super) fn spins_locally(table: &Table) -> Result<bool> {
    table.value("spin_space").map_or(Ok(false), |space| space.word(&[("parent", false), ("local", true)]))
}

fn timed_pose(key: &Table) -> Result<(f64, Pose)> {
    Ok((key.need("at")?, placement::pose(key)?))
}

impl Read<'_> for Absolute {
    fn read(value: Value) -> Result<Self> {
        value.table(|table| {
            let mut absolute = Self::default();
            (absolute.position, absolute.rotation, absolute.scale) =
                (table.or("position", false)?, table.or("rotation", false)?, table.or("scale", false)?);
            Ok(absolute)
        })
    }
}

impl Read<'_> for OnCrush {
    fn read(value: Value) -> Result<Self> {
        value.word(&[("continue", Self::Continue), ("stop", Self::Stop), ("reverse", Self::Reverse)])
    }
}
