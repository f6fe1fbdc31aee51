//! How a grip begins and ends.

use aboard_math::Pose;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::CrateNode;
use crate::character::{CharacterNode, Mode, SWIMMING_DEPTH};
use crate::collision::Separation;
use crate::frame::Moment;
use crate::movement::Place;
use crate::zone::Spot;
use crate::{CharacterId, CrateId, Error, Event, Release, World, check};

/// A crate is in front if it lies within the angle of this cosine, about 70 degrees.
const IN_FRONT: f64 = 0.35;
/// Metres by which a grip outlasts the reach that it began within.
const SLACK: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grip {
    pub held: CrateId,
    /// In the crate's coordinates: the way that a push goes, and where the holder stood.
    pub axis: DVec3,
    pub stand: DVec3,
    /// Metres a second along the axis.
    pub speed: f64,
    /// In the holder's frame, for this tick: the axis, and the metres to walk so as to keep with the crate.
    pub facing: DVec3,
    pub stride: DVec3,
}

impl Grip {
    pub fn check(&self) -> Result<(), Error> {
        check::stored_units("grip", &[self.axis])?;
        let moves = [self.stand, self.facing, self.stride, DVec3::splat(self.speed)];
        moves.into_iter().try_for_each(|value| check::vector("grip", value, check::MAX_SPEED).map(drop))
    }
}

impl World {
    /// Acts on the grab button. Characters are asked in order of id, which settles a tie.
    pub(crate) fn update_grip(&mut self, character: CharacterId) {
        let node = &self.state.characters[character];
        let controls = &node.own.controls;
        if node.own.grip().is_some() && !controls.input.grab {
            self.release(character, Release::LetGo);
        } else if node.own.grip().is_some() && node.rider.ground.is_none() {
            // The game has thrown it, and the grip would cancel that.
            self.release(character, Release::HolderFell);
        } else if controls.grab_wanted
            && node.own.enabled
            && matches!(node.own.mode, Mode::Idle | Mode::Walk)
            && node.rider.ground.is_some()
            && let Some(held) = self.crate_in_reach(character, node)
        {
            self.take_hold(character, held, Moment::START);
            self.events.push(Event::Grabbed { character, held });
        }
    }

    fn crate_in_reach(&self, character: CharacterId, node: &CharacterNode) -> Option<CrateId> {
        let (place, settings, frames) = (&node.rider.now, &node.own.settings, &self.state.stage.frames);
        let free = self
            .state
            .crates
            .iter()
            .filter(|(_, it)| it.holder.is_none() && it.rider.ground.is_some() && it.layers.meets(settings.mask));
        let within_reach = free.filter_map(|(id, it)| {
            let gap = self.gap(node, it, Moment::START);
            let beside = gap.normal.dot(place.up).abs() < 0.9 && !frames.is_within(node.rider.frame, it.frame);
            let reached = beside && gap.distance <= settings.grab_reach && -gap.normal.dot(place.forward()) > IN_FRONT;
            (reached && self.is_in_sight(character, node, id, &gap)).then_some((gap.distance, id))
        });
        within_reach.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
    }

    /// No grip through a wall.
    fn is_in_sight(&self, character: CharacterId, node: &CharacterNode, wanted: CrateId, gap: &Separation) -> bool {
        let pose = self.state.stage.frames[node.rider.frame].span.from;
        let length = gap.distance + node.own.settings.radius;
        let query = self.query().mask(node.own.settings.mask).solids_only().ignoring(character).ignoring(wanted);
        let hit = query.as_drawn(0.0).ray(
            pose.point(gap.point + gap.normal * length),
            pose.vector(-gap.normal),
            length - SLACK,
        );
        !matches!(hit, Ok(Some(_)))
    }

    /// From a crate to a character's capsule, in the character's frame.
    fn gap(&self, node: &CharacterNode, held: &CrateNode, moment: Moment) -> Separation {
        let pose = self.state.stage.frames.pose_in(held.frame, node.rider.frame, moment);
        let shape = held.form().primitive(&Place::new(Pose::IDENTITY)).placed(&pose);
        node.own.form().body(&node.rider.now).separation(node.rider.now.position, &shape)
    }

    /// Takes the side face that is nearest.
    pub(crate) fn take_hold(&mut self, character: CharacterId, held: CrateId, moment: Moment) {
        let (node, taken) = (&mut self.state.characters[character], &mut self.state.crates[held]);
        let stand =
            self.state.stage.frames.pose_in(node.rider.frame, taken.frame, moment).point(node.rider.now.position);
        let beyond = stand.abs() - taken.size / 2.0;
        let axis = if beyond.x >= beyond.z { DVec3::X * -stand.x.signum() } else { DVec3::Z * -stand.z.signum() };
        let grip = Grip { held, axis, stand, speed: 0.0, facing: DVec3::ZERO, stride: DVec3::ZERO };
        (node.own.mode, node.own.controls.grab_wanted, taken.holder) =
            (Mode::Grab(Box::new(grip)), false, Some(character));
        (node.rider.velocity, node.rider.resting) = (DVec3::ZERO, false);
    }

    /// Ends a grip that the tick's motion has broken.
    pub(crate) fn check_grip(&mut self, character: CharacterId) {
        let node = &self.state.characters[character];
        let Some(grip) = node.own.grip() else { return };
        let (held, reach) = (&self.state.crates[grip.held], node.own.settings.grab_reach + SLACK);
        let stand =
            self.state.stage.frames.pose_in(node.rider.frame, held.frame, Moment::END).point(node.rider.now.position);
        let strayed = stand - grip.stand;
        let sideways = strayed.dot(grip.axis.cross(DVec3::Y)).abs();
        // Slopes, steps and a leaning deck widen the gap without either having left its place.
        let run = (held.size / 2.0).dot(grip.axis.abs()) - grip.stand.dot(grip.axis);
        let rise = stand.y - node.own.settings.radius + held.size.y / 2.0;
        let in_place = strayed.with_y(0.0).length() < SLACK && rise.abs() < run;
        let parted = sideways > reach + node.own.settings.radius
            || (!in_place && self.gap(node, held, Moment::END).distance > reach);
        if held.rider.ground.is_none() {
            self.release(character, Release::CrateFell);
        } else if node.rider.ground.is_none() {
            self.release(character, Release::HolderFell);
        } else if self.is_out_of_its_depth(node) {
            self.release(character, Release::HolderSwam);
        } else if parted || self.state.stage.frames.is_within(node.rider.frame, held.frame) {
            self.release(character, Release::OutOfReach);
        }
    }

    fn is_out_of_its_depth(&self, CharacterNode { rider, own }: &CharacterNode) -> bool {
        let point = rider.now.position + rider.now.up * (SWIMMING_DEPTH * own.settings.height - own.settings.radius);
        let spot = Spot { frame: rider.frame, point, moment: Moment::END, layers: own.settings.layers };
        self.scene().water_at(&spot, rider.ground.map(|ground| ground.frame)).is_some()
    }

    fn release(&mut self, character: CharacterId, reason: Release) {
        let held = self.state.characters[character].own.grip().map(|grip| grip.held);
        self.state.vacate(character);
        self.events.extend(held.map(|held| Event::Released { character, held, reason }));
    }
}
