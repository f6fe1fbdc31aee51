//! How a grip begins and ends.

use aboard_math::Pose;
use glam::DVec3;

use super::{CrateNode, Props};
use crate::character::{CharacterNode, Grip, Mode, SWIMMING_DEPTH};
use crate::kinematic::Place;
use crate::space::collision::Separation;
use crate::space::frame::Moment;
use crate::space::zone::Location;
use crate::{CharacterId, CrateId, Event, Query, Release, State};

/// A crate is in front if it lies within the angle of this cosine, about 70 degrees.
const IN_FRONT: f64 = 0.35;
/// Metres by which a grip outlasts the reach that it began within.
const SLACK: f64 = 0.02;

impl Props<'_> {
    /// Acts on the grab button. Characters are asked in order of id, which settles a tie.
    pub fn update_grip(&mut self, character: CharacterId) {
        let node = &self.characters[character];
        let controls = &node.own.controls;
        if node.own.grip().is_some() && !controls.input.grab {
            self.release(character, Release::LetGo);
        } else if node.own.grip().is_some() && node.rider.ground.is_none() {
            // The game has thrown it, and the grip would cancel that.
            self.release(character, Release::HolderFell);
        } else if controls.grab_wanted
            && node.own.enabled
            && matches!(node.state(), State::Idle | State::Walk | State::Crouch)
            && node.rider.ground.is_some()
            && let Some(held) = self.crate_in_reach(character, node)
        {
            self.take_hold(character, held, Moment::START);
            self.events.push(Event::Grabbed { character, held });
        }
    }

    fn crate_in_reach(&self, character: CharacterId, node: &CharacterNode) -> Option<CrateId> {
        let (place, settings, frames) = (&node.rider.now, &node.own.settings, &self.scene.stage.frames);
        let free = self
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
        let pose = self.scene.stage.frames[node.rider.frame].span.from;
        let length = gap.distance + node.own.size().radius;
        let query = Query::new(self.scene.view(), None)
            .mask(node.own.settings.mask)
            .solids_only()
            .ignoring(character)
            .ignoring(wanted);
        let hit = query.as_drawn(0.0).ray(
            pose.point(gap.point + gap.normal * length),
            pose.vector(-gap.normal),
            length - SLACK,
        );
        !matches!(hit, Ok(Some(_)))
    }

    /// From a crate to a character's capsule, in the character's frame.
    fn gap(&self, node: &CharacterNode, held: &CrateNode, moment: Moment) -> Separation {
        let pose = self.scene.stage.frames.pose_in(held.frame, node.rider.frame, moment);
        let shape = held.form().primitive(&Place::new(Pose::IDENTITY)).placed(&pose);
        node.own.form().body(&node.rider.now).separation(node.rider.now.position, &shape)
    }

    /// Takes the side face that is nearest.
    pub(crate) fn take_hold(&mut self, character: CharacterId, held: CrateId, moment: Moment) {
        let (node, taken) = (&mut self.characters[character], &mut self.crates[held]);
        let stand =
            self.scene.stage.frames.pose_in(node.rider.frame, taken.frame, moment).point(node.rider.now.position);
        let beyond = stand.abs() - taken.size / 2.0;
        let axis = if beyond.x >= beyond.z { DVec3::X * -stand.x.signum() } else { DVec3::Z * -stand.z.signum() };
        let grip = Grip { held, axis, stand, speed: 0.0, facing: DVec3::ZERO, stride: DVec3::ZERO };
        (node.own.mode, node.own.controls.grab_wanted, taken.holder) =
            (Mode::Grab(Box::new(grip)), false, Some(character));
        (node.rider.velocity, node.rider.resting) = (DVec3::ZERO, false);
    }

    /// Ends a grip that the tick's motion has broken.
    pub(crate) fn check_grip(&mut self, character: CharacterId) {
        let node = &self.characters[character];
        let Some(grip) = node.own.grip() else { return };
        let (held, reach) = (&self.crates[grip.held], node.own.settings.grab_reach + SLACK);
        let stand =
            self.scene.stage.frames.pose_in(node.rider.frame, held.frame, Moment::END).point(node.rider.now.position);
        let strayed = stand - grip.stand;
        let sideways = strayed.dot(grip.axis.cross(DVec3::Y)).abs();
        // Slopes, steps and a leaning deck widen the gap without either having left its place.
        let run = (held.size / 2.0).dot(grip.axis.abs()) - grip.stand.dot(grip.axis);
        let rise = stand.y - node.own.size().radius + held.size.y / 2.0;
        let in_place = strayed.with_y(0.0).length() < SLACK && rise.abs() < run;
        let parted = sideways > reach + node.own.size().radius
            || (!in_place && self.gap(node, held, Moment::END).distance > reach);
        if held.rider.ground.is_none() {
            self.release(character, Release::CrateFell);
        } else if node.rider.ground.is_none() {
            self.release(character, Release::HolderFell);
        } else if self.is_out_of_its_depth(node) {
            self.release(character, Release::HolderSwam);
        } else if parted || self.scene.stage.frames.is_within(node.rider.frame, held.frame) {
            self.release(character, Release::OutOfReach);
        }
    }

    fn is_out_of_its_depth(&self, CharacterNode { rider, own }: &CharacterNode) -> bool {
        let point = rider.now.position + rider.now.up * (SWIMMING_DEPTH * own.settings.height - own.size().radius);
        let location = Location { frame: rider.frame, point, moment: Moment::END, layers: own.settings.layers };
        self.scene.view().water_at(&location, rider.ground.map(|ground| ground.frame)).is_some()
    }

    fn release(&mut self, character: CharacterId, reason: Release) {
        let held = self.characters[character].own.grip().map(|grip| grip.held);
        self.vacate(character);
        self.events.extend(held.map(|held| Event::Released { character, held, reason }));
    }
}
