//! Hiding the jump when a remote thing changes frame or owner.

use std::collections::BTreeMap;

use aboard::glam::DQuat;
use aboard::replica::{self, PoseUpdate, Thing};
use aboard::{FrameId, Pose, State, World, rotation};

use super::decay::{DECAY_SECONDS, decay};

/// The offsets that hide each remote thing's last change of frame or of owner. Each is in its remote thing's frame.
#[derive(Debug, Default)]
pub(crate) struct HandoverSmoother {
    offsets: BTreeMap<Thing, Pose>,
    /// Where each was last seen, unless in the world. It is moved out of a frame that is removed before it is seen to leave.
    frames: BTreeMap<Thing, FrameId>,
}

impl HandoverSmoother {
    /// Forgets the things that are gone.
    pub fn prune(&mut self, world: &World) {
        self.offsets.retain(|&thing, _| replica::exists(world, thing));
        self.frames.retain(|&thing, _| replica::exists(world, thing));
    }

    /// Moves a thing to where another peer has it.
    pub fn place(&mut self, world: &mut World, thing: Thing, seen: Option<&PoseUpdate>) {
        let dt = 1.0 / world.tick_rate();
        let seen = seen.map(|seen| {
            let has_left = self.note_frame(thing, seen.frame).is_some_and(|last| last != seen.frame);
            PoseUpdate { is_out_of_step: seen.is_out_of_step || has_left, ..*seen }
        });
        replica::place(world, thing, seen.as_ref(), &mut |target, expected| {
            seen.map_or(Pose::IDENTITY, |seen| self.offset(thing, target, expected, &seen, dt))
        });
    }

    /// Returns the last.
    fn note_frame(&mut self, thing: Thing, frame: FrameId) -> Option<FrameId> {
        if frame == FrameId::WORLD { self.frames.remove(&thing) } else { self.frames.insert(thing, frame) }
    }

    /// Hides that a thing which was to be put at `old` in this tick will be put at `new`.
    pub fn hide_jump(&mut self, thing: Thing, old: Pose, new: Pose) {
        let offset = self.offsets.entry(thing).or_insert(Pose::IDENTITY);
        offset.position += old.position - new.position;
        offset.rotation = (offset.rotation * old.rotation * new.rotation.conjugate()).normalize();
    }

    /// `expected` is where the thing would be had nothing jumped, if something has.
    fn offset(&mut self, thing: Thing, target: Pose, expected: Option<Pose>, seen: &PoseUpdate, dt: f64) -> Pose {
        let offset = match (expected, self.offsets.remove(&thing)) {
            (Some(expected), _) => Pose {
                position: expected.position - target.position,
                rotation: (expected.rotation * target.rotation.conjugate()).normalize(),
            },
            (None, Some(old)) => {
                let free =
                    seen.frame == FrameId::WORLD && matches!(seen.state, State::Jump | State::Fall | State::Float);
                let left = rotation::angle_between(old.rotation, DQuat::IDENTITY);
                let turn = (left / DECAY_SECONDS + 1.0) * dt;
                Pose {
                    position: decay(old.position, seen.velocity.length(), free, dt),
                    rotation: if left <= turn {
                        DQuat::IDENTITY
                    } else {
                        rotation::turn_toward(old.rotation, DQuat::IDENTITY, turn)
                    },
                }
            }
            (None, None) => return Pose::IDENTITY,
        };
        if offset != Pose::IDENTITY {
            self.offsets.insert(thing, offset);
        }
        offset
    }
}
