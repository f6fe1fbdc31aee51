//! Who is near a chaser, and which of them go first.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::leeway::Leeway;
use super::{Agents, Walker};
use crate::CharacterId;
use crate::character::Characters;
use crate::kinematic::Member;
use crate::navigation::Chart;
use crate::space::collision::{Aabb, Bounds};
use crate::space::frame::Moment;
use crate::space::id::Id;

/// The gap that it leaves to one who goes first, and to anyone else, in its radii.
const RESPECT: f64 = 0.5;
const CLEARANCE: f64 = 0.1;
/// Metres: more than any way that a search finds.
pub(super) const LAST: f64 = 1e12;

/// A chaser's claim to the right of way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Claim {
    /// The lower goes first.
    pub rank: f64,
    /// Metres a second that it would go if those behind it made way, in its frame.
    pub intent: DVec3,
}

impl Default for Claim {
    fn default() -> Self {
        Self { rank: LAST, intent: DVec3::ZERO }
    }
}

#[derive(Default)]
pub(super) struct Neighbours {
    /// Of the last tick, by the character's index, so that every two chasers agree on who goes first.
    claims: Vec<Option<Claim>>,
    found: Vec<u32>,
}

impl Neighbours {
    pub fn collect(&mut self, characters: &Characters, walkers: &[Walker]) {
        self.claims.clear();
        self.claims.resize(characters.slot_count(), None);
        for Walker { chaser, .. } in walkers {
            self.claims[chaser.id.index() as usize] = Some(chaser.jostle.claim);
        }
    }

    fn claim(&self, id: CharacterId) -> Option<Claim> {
        self.claims.get(id.index() as usize).copied().flatten()
    }

    /// Whether a leap between two points of a chart would meet someone, other than the one whom it is after.
    pub fn is_in_the_way(
        &mut self,
        agents: &Agents,
        chart: Chart,
        (id, quarry): (CharacterId, Option<CharacterId>),
        [from, to]: [DVec3; 2],
    ) -> bool {
        let (frames, crowd, settings) = (&agents.scene.stage.frames, agents.crowd, &agents.characters[id].own.settings);
        let ends = [from, to].map(|end| chart.pose_in_world(frames, Moment::END).point(end));
        let bounds = Aabb::new(ends[0].min(ends[1]), ends[0].max(ends[1])).padded(settings.height);
        crowd.find(&bounds, DVec3::ZERO, &mut self.found);
        let (direction, length) = (to - from).with_y(0.0).normalize_and_length();
        let is_met = |other: &Member| {
            let offset = chart.pose_of(frames, other.frame, Moment::START).point(other.start) - from;
            let (along, room) = (offset.dot(direction), (1.0 + RESPECT) * settings.radius + other.radius);
            along > settings.radius && (offset.with_y(0.0) - direction * along.min(length)).length() < room
        };
        let blocks = |other: &&Member| other.blocks_characters && other.layers.meets(settings.mask);
        let others =
            self.found.iter().map(|&index| crowd.member(index)).filter(|it| it.id != id && Some(it.id) != quarry);
        settings.crowd && others.filter(blocks).any(is_met)
    }

    /// Narrows a chaser's leeway by the characters around it.
    pub fn constrain(&mut self, agents: &Agents, chart: Chart, id: CharacterId, leeway: &mut Leeway) {
        let (frames, crowd, node) = (&agents.scene.stage.frames, agents.crowd, &agents.characters[id]);
        let (settings, own) = (&node.own.settings, node.member(id, true, 0.0));
        if !settings.crowd || crowd.is_empty() {
            return;
        }
        let centre_of = |member: &Member| member.start + member.axis / 2.0;
        let in_world = frames[own.frame].span.to.point(centre_of(&own));
        let reach = (1.0 + RESPECT) * own.radius + leeway.braking;
        crowd.find(&Aabb::new(in_world, in_world).padded(reach), DVec3::ZERO, &mut self.found);

        let in_chart = |frame| chart.pose_of(frames, frame, Moment::START);
        let (rank, centre) = (self.claim(id).unwrap_or_default().rank, in_chart(own.frame).point(centre_of(&own)));
        for other in self.found.iter().map(|&index| crowd.member(index)) {
            if other.id == id || !other.blocks_characters || !other.layers.meets(settings.mask) {
                continue;
            }
            let pose = in_chart(other.frame);
            let offset = centre - pose.point(centre_of(other));
            let (flat, radii) = (offset.with_y(0.0), own.radius + other.radius);
            if flat.length_squared() > (reach + other.radius).powi(2)
                || offset.y.abs() > (own.axis.length() + other.axis.length()) / 2.0 + radii
            {
                continue;
            }
            let (away, distance) = flat.normalize_and_length();
            match self.claim(other.id).filter(|claim| (claim.rank, other.id) < (rank, id)) {
                Some(claim) => {
                    let pace = pose.vector(claim.intent).dot(away) / settings.walk_speed.max(0.1);
                    leeway.yield_to(away, distance - radii - RESPECT * own.radius, pace);
                }
                None => leeway.avoid(away, distance - radii - CLEARANCE * own.radius),
            }
        }
    }
}
