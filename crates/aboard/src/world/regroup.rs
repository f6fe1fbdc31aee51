//! Putting things that lie in the world on a frame.

use std::sync::Arc;

use crate::kinematic::Rider;
use crate::space::frame::Drive;
use crate::{Error, Frame, FrameId, Object, World};

impl World {
    /// Adds a frame at the world's origin, and passes to it those of these things that the world itself carries. They keep their
    /// handles and their places. To put a whole level somewhere, give its things and then [teleport](crate::FrameMut::teleport)
    /// the frame.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn add_frame_under(&mut self, things: impl IntoIterator<Item = Object>) -> Result<FrameId, Error> {
        let things: Vec<Object> = things.into_iter().map(|thing| self.known_as(thing)).collect();
        things.iter().try_for_each(|&thing| self.user_id(thing).map(drop))?;
        let frame = self.add_frame(Frame::new())?;
        for thing in things {
            self.pass_from_world(thing, frame);
            self.state.stage.record_thing(thing);
        }
        let stage = &self.state.stage;
        for (id, _) in stage.solids.nodes.iter().filter(|(_, node)| node.frame() == frame) {
            self.cache.index.update_liquid(stage, id, frame);
        }
        self.cache.index.update_frame(stage, FrameId::WORLD);
        self.cache.index.update_frame(stage, frame);
        self.scene_mut().note_all_changed();
        Ok(frame)
    }

    fn pass_from_world(&mut self, thing: Object, new: FrameId) {
        let (state, pass) = (&mut self.state, |frame: &mut FrameId| {
            if *frame == FrameId::WORLD {
                *frame = new;
            }
        });
        let stage = &mut state.stage;
        let pass_rider = |rider: &mut Rider| {
            pass(&mut rider.frame);
            rider.lose_ground();
        };
        let own_frame = match thing {
            Object::Frame(id) => Some(id).filter(|&id| !matches!(stage.frames[id].drive, Drive::Character(_))),
            Object::Character(id) => {
                pass_rider(&mut state.characters[id].rider);
                stage.frames.of_character(id)
            }
            Object::Crate(id) => {
                pass_rider(&mut state.crates[id].rider);
                Some(state.crates[id].frame)
            }
            Object::Solid(id) => {
                if stage.solids.nodes[id].frame() == FrameId::WORLD {
                    let solids = Arc::make_mut(&mut stage.solids);
                    let Ok(node) = solids.remove(id) else { return };
                    solids.insert_at(id, node.solid.on(new), None, glam::DVec3::ONE);
                }
                return;
            }
            Object::Field(id) => return pass(&mut stage.fields[id].field.placement.frame),
            Object::Volume(id) => return pass(&mut stage.volumes[id].volume.placement.frame),
            Object::Seat(id) => return pass(&mut state.seats[id].placement.frame),
            Object::Joint(id) => {
                let joint = &mut stage.joints[id].joint;
                return [&mut joint.a, &mut joint.b].into_iter().for_each(pass);
            }
            Object::Spawner(_) => return,
        };
        if let Some(id) = own_frame.filter(|&id| id != FrameId::WORLD && stage.frames[id].parent == FrameId::WORLD) {
            stage.frames.relink(id, new);
        }
    }
}
