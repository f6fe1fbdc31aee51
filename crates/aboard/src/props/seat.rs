//! Seats: sitting down, getting up, and who sits where.

use aboard_math::Pose;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Props;
use crate::character::{CharacterNode, Mode};
use crate::kinematic::{CHEST, Ride};
use crate::space::arena::Arena;
use crate::space::check;
use crate::space::frame::{Frames, Moment};
use crate::space::placement::{Placement, placement_methods};
use crate::{CharacterId, Error, Event, Query, SeatId, State};

/// Metres of solid around a seat that are taken for its chair, which does not hide it.
const CHAIR: f64 = 0.9;

/// A place where a character sits, locked to a frame. Its position is the sitter's feet.
///
/// A press of [`interact`](crate::Input::interact) takes the nearest free seat in reach and sight, and the next gets up. If the
/// frame is a ship or hangs from one, the sitter's input flies it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub(crate) placement: Placement,
    pub(crate) reach: f64,
    pub(crate) flies: bool,
    pub(crate) occupant: Option<CharacterId>,
}

pub(crate) type Seats = Arena<SeatId, Seat>;

impl Default for Seat {
    fn default() -> Self {
        Self { placement: Placement::default(), reach: 1.5, flies: true, occupant: None }
    }
}

impl Seat {
    /// A seat at the world's origin.
    pub fn new() -> Self {
        Self::default()
    }

    placement_methods!();

    /// Metres from a character's feet within which it can be taken; 1.5 by default.
    #[must_use]
    pub fn reach(self, reach: f64) -> Self {
        Self { reach, ..self }
    }

    /// Whether the sitter flies the ship; true by default. If not, the game reads the sitter's
    /// [`input`](crate::CharacterRef::input) and does what it likes: a turret, or a flight model of its own.
    #[must_use]
    pub fn flies(self, flies: bool) -> Self {
        Self { flies, ..self }
    }

    /// In the rigid coordinates of its frame.
    pub(crate) fn pose(&self, frames: &Frames) -> Pose {
        self.placement.baked(frames[self.placement.frame].scale, DVec3::ONE).pose
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        check::range("reach", self.reach, 0.0, 1e3)?;
        Ok(Self { placement: self.placement.checked()?, ..self })
    }
}

impl Props<'_> {
    /// Acts on a press of the button for seats.
    pub fn update_seat(&mut self, character: CharacterId) {
        let node = &self.characters[character];
        if !node.own.controls.interact_pressed || !node.own.enabled {
            return;
        }
        if let Mode::Pilot(seat) = node.own.mode {
            if self.has_room_to_get_up(character) {
                self.vacate(character);
                self.events.push(Event::Unseated { character, seat });
            }
        } else if !matches!(node.state(), State::Grab | State::Custom)
            && let Some(seat) = self.nearest_seat(node)
        {
            self.seat_character(character, seat);
            self.events.push(Event::Seated { character, seat });
        }
    }

    fn has_room_to_get_up(&mut self, id: CharacterId) -> bool {
        let CharacterNode { rider, own } = &self.characters[id];
        let (mut rider, (scene, buffers)) = (rider.clone(), (self.scene.view(), self.buffers.spare()));
        Ride::new(scene, buffers, &mut rider, own.mover_config(id)).make_room(Some(own.form_when(true)))
    }

    fn nearest_seat(&self, node: &CharacterNode) -> Option<SeatId> {
        let feet = node.feet(&node.rider.now).position;
        let free = self.seats.iter().filter(|(_, seat)| seat.occupant.is_none()).filter_map(|(id, seat)| {
            let frame = self.scene.stage.frames.pose_in(seat.placement.frame, node.rider.frame, Moment::START);
            let pose = frame * seat.pose(&self.scene.stage.frames);
            let distance = pose.position.distance(feet);
            (distance <= seat.reach && self.can_see_seat(node, pose)).then_some((distance, id))
        });
        free.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
    }

    /// Whether its eyes or its chest have a clear line to where its chest would be in a seat with this pose in its frame.
    fn can_see_seat(&self, node: &CharacterNode, seat: Pose) -> bool {
        let (frame, settings) = (self.scene.stage.frames[node.rider.frame].span.from, &node.own.settings);
        let (feet, height) = (frame * node.feet(&node.rider.now), 2.0 * node.own.form().half_height());
        let target = (frame * seat).point(DVec3::Y * (CHEST * settings.height));
        let query = Query::new(self.scene.view(), None).mask(settings.mask).solids_only().as_drawn(0.0);
        let hit_between = |from: DVec3, to: DVec3| query.ray(from, to - from, from.distance(to)).ok().flatten();
        [height - node.own.size().radius, CHEST * height].into_iter().any(|rise| {
            let from = feet.point(DVec3::Y * rise);
            let Some(hit) = hit_between(from, target) else { return true };
            let is_in_a_chair = hit_between(target, from).is_some_and(|back| back.distance == 0.0);
            is_in_a_chair && hit.point.distance(target) < CHAIR
        })
    }

    pub(crate) fn seat_character(&mut self, id: CharacterId, seat: SeatId) {
        let (pose, frame) = (self.seats[seat].pose(&self.scene.stage.frames), self.seats[seat].placement.frame);
        self.seats[seat].occupant = Some(id);
        let node = &mut self.characters[id];
        node.own.clear_effects();
        node.rider.teleport(frame, CharacterNode::place_for(pose, node.own.size().radius));
        (node.own.mode, node.own.timers, node.own.pitch) = (Mode::Pilot(seat), Default::default(), [0.0; 2]);
    }
}
