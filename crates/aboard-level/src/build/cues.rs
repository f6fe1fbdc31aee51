//! `[[input]]`, `[[edit]]` and `[[playhead]]`.

use std::collections::HashMap;

use aboard::voxel::{VoxelError, limits::MAX_COORDINATE};
use aboard::{Buttons, Character, Error, Frame, FrameId, Input, Layers, Motion, Rotator, Space, World};
use glam::{DVec3, IVec3};

use super::{Builder, Cost, OrRefused, voxels};
use crate::text::{Read, Result, Table, Value};
use crate::{Cue, Playback, Problem, limits};

/// A level's timed tables, each kind in the order of its times.
pub(super) struct Timed<'a> {
    inputs: Vec<(f64, Table<'a>)>,
    edits: Vec<(f64, Table<'a>)>,
    playheads: Vec<(f64, Table<'a>)>,
}

impl<'a> Timed<'a> {
    pub fn of(top: &Table<'a>) -> Result<Self> {
        let in_order = |key| {
            let at = |table: &Table| table.value("at").map_or(Ok(0.0), |at| at.within(0.0..=limits::MAX_SECONDS));
            let timed = top.tables(key)?.into_iter().map(|table| Ok((at(&table)?.abs(), table)));
            let mut timed = timed.collect::<Result<Vec<(f64, Table)>>>()?;
            timed.sort_by(|a, b| a.0.total_cmp(&b.0));
            Ok(timed)
        };
        Ok(Self { inputs: in_order("input")?, edits: in_order("edit")?, playheads: in_order("playhead")? })
    }
}

impl Builder<'_, '_> {
    pub(super) fn cues(&mut self, timed: Timed) -> Result<Vec<(u64, Cue)>> {
        let (start, tick_rate) = (self.world.tick(), self.world.tick_rate());
        let tick = |seconds: f64| start.saturating_add((seconds * tick_rate).round() as u64);
        let mut cues = Vec::new();
        let mut held = HashMap::new();
        // A cue that is out of range must fail now, with its line, so each is tried on a stand-in.
        let mut rehearsal = World::default();
        for (at, table) in timed.inputs {
            let who = self.find_character(table.need("who")?)?;
            let input = input(&table, held.entry(who).or_default())?;
            let stand_in = rehearsal.add_character(Character::new()).or_refused(&table)?;
            rehearsal
                .set_input(stand_in, input)
                .and_then(|()| rehearsal.remove_character(stand_in))
                .or_refused(&table)?;
            table.finish()?;
            cues.push((tick(at), Cue::Input { who, input }));
        }
        for (at, table) in timed.edits {
            cues.push((tick(at), self.edit(&table)?));
            table.finish()?;
        }
        for (at, table) in timed.playheads {
            let frame = self.find_frame(table.need("frame")?)?;
            let changes = self.playhead_cues(&table, frame)?;
            table.finish()?;
            let stand_in = rehearsal.add_frame(Frame::new().moving(Motion::new())).or_refused(&table)?;
            for playback in playbacks(&table)? {
                Cue::Playhead { frame: stand_in, playback }.apply(&mut rehearsal).or_refused(&table)?;
            }
            rehearsal.remove_frame(stand_in).or_refused(&table)?;
            cues.extend(changes.into_iter().map(|cue| (tick(at), cue)));
        }
        Ok(cues)
    }

    /// Applies the keys of a frame's own table that say how its playhead starts.
    pub(super) fn start_playheads(&mut self, table: &Table, frame: FrameId) -> Result<()> {
        let Some(playhead) = table.value("playhead") else { return Ok(()) };
        playhead.table(|playhead| {
            let cues = self.playhead_cues(playhead, frame)?;
            cues.into_iter().try_for_each(|cue| cue.apply(&mut self.world)).or_refused(playhead)
        })
    }

    fn playhead_cues(&mut self, table: &Table, frame: FrameId) -> Result<Vec<Cue>> {
        let scripted = self.world.frame(frame).or_refused(table)?.motion().map(|_| frame);
        let frames = self.scene_parts.get(&frame).map_or(scripted.as_slice(), Vec::as_slice);
        if frames.is_empty() {
            return Err(table.error(Problem::Keys("`playhead` needs a frame that has a motion".to_owned())));
        }
        let playbacks = playbacks(table)?;
        self.budget.spend(table, Cost::Keyframes, (frames.len() * playbacks.len()) as u64)?;
        let cues = |&frame| playbacks.iter().map(move |&playback| Cue::Playhead { frame, playback });
        Ok(frames.iter().flat_map(cues).collect())
    }

    fn edit(&self, table: &Table) -> Result<Cue> {
        let grid = self.find_grid(table.need("voxels")?)?;
        let cell: IVec3 = table.need("cell")?;
        if cell.as_i64vec3().abs().max_element() > MAX_COORDINATE.into() {
            return Err(table.need::<Value>("cell")?.refused(VoxelError::OutOfRange(cell).into()));
        }
        let blocks = self.world.solid(grid).and_then(|solid| solid.grid().ok_or(Error::NotVoxels(grid)));
        Ok(Cue::Edit { grid, cell, block: voxels::block(blocks.or_refused(table)?, table.need("block")?)? })
    }
}

/// Updates what is `held`, and returns it with the parts that are spent at once.
fn input(table: &Table, held: &mut Input) -> Result<Input> {
    held.direction = table.or("move", held.direction)?;
    table.at_most_one(&["space", "camera"])?;
    held.space = table.or("space", held.space)?;
    *held = table.set("camera", *held, |held, camera: Rotator| held.seen_from(camera))?;
    held.turn = table.or("turn", held.turn)?;
    held.steer = table.or("steer", held.steer)?;
    held.jump = table.or("jump", held.jump)?;
    held.sprint = table.or("sprint", held.sprint)?;
    held.crouch = table.or("crouch", held.crouch)?;
    held.grab = table.or("grab", held.grab)?;
    held.interact = table.or("interact", held.interact)?;
    held.carry = table.or("carry", held.carry)?;
    held.throw = table.or("throw", held.throw)?;
    // They are numbered from 1, as layers are.
    held.buttons = table.get::<Layers>("buttons")?.map_or(held.buttons, |numbers| Buttons(numbers.0));
    if let Some(value) = table.value("axes") {
        let axes: Vec<f64> = value.read()?;
        if axes.len() > held.axes.len() {
            return Err(value.not("a list of at most 8 numbers"));
        }
        held.axes = std::array::from_fn(|place| axes.get(place).map_or(0.0, |&axis| axis as f32));
    }
    let angles = |look: &Table| Ok((look.or("yaw", 0.0)?, look.or("pitch", 0.0)?));
    let (yaw, pitch) = table.value("look").map_or(Ok((0.0, 0.0)), |look| look.table(angles))?;
    Ok(held.looking(yaw, pitch).root_motion(table.or("root_motion", DVec3::ZERO)?))
}

/// In the order that they take effect, so that `playing` has the last word.
fn playbacks(table: &Table) -> Result<Vec<Playback>> {
    let playbacks = [
        table.get("seek")?.map(Playback::Seek),
        table.get("speed")?.map(Playback::SetPlaySpeed),
        table.or("reverse", false)?.then_some(Playback::Reverse),
        table.get("play_to")?.map(Playback::PlayTo),
        table.get("playing")?.map(|playing| if playing { Playback::Play } else { Playback::Pause }),
    ];
    Ok(playbacks.into_iter().flatten().collect())
}

impl Read<'_> for Space {
    fn read(value: Value) -> Result<Self> {
        value.word(&[("world", Self::World), ("frame", Self::Frame), ("body", Self::Body), ("look", Self::Look)])
    }
}
