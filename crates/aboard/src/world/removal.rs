//! What removing or rescaling a frame does to the things on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;

use crate::kinematic::Rider;
use crate::space::frame::{Drive, Frames, Span};
use crate::{Event, FrameId, Object, Pose, World};

impl World {
    /// Removes a frame and all that is fixed to it. Riders and bodies pass to the world with all that they carry.
    pub(crate) fn remove_subtree(&mut self, root: FrameId) {
        self.scene_mut().note_frame_changed(root);
        let (mut doomed, mut stack, mut freed) = (BTreeSet::new(), vec![root], Vec::new());
        let (mut loose, mut wearers) = (Vec::new(), Vec::new());
        while let Some(id) = stack.pop() {
            let node = &self.state.stage.frames[id];
            match node.drive {
                Drive::Crate(owner) if id != root => freed.push(owner),
                Drive::Character(owner) if id != root => wearers.push(owner),
                Drive::Body if id != root => loose.push(id),
                _ => {
                    doomed.insert(id);
                    stack.extend(&node.children);
                }
            }
        }
        loose.into_iter().for_each(|id| self.dynamics_between_ticks().free_body(id));
        self.state.bodies.nodes.remove(&root);
        let seats: Vec<_> =
            self.state.seats.iter().filter(|(_, it)| doomed.contains(&it.placement.frame)).map(|it| it.0).collect();
        for seat in seats {
            self.remove_seat(seat).ok();
        }
        let state = &mut self.state;
        let characters = state.characters.iter_mut().map(|(id, node)| (id.into(), &mut node.rider));
        for (who, rider) in characters.chain(state.crates.iter_mut().map(|(id, node)| (id.into(), &mut node.rider))) {
            state.pending_events.extend(set_free(who, rider, &doomed, &state.stage.frames));
        }
        for id in freed {
            self.props().place_crate(id);
        }

        wearers.into_iter().for_each(|id| self.character_system().place_own_frame(id));
        self.remove_zones_on(&doomed);
        self.report_lost_loads(|frame| doomed.contains(&frame));
        self.remove_joints_on(|frame| doomed.contains(&frame));
        let stage = &mut self.state.stage;
        let parent = stage.frames[root].parent;
        stage.frames[parent].children.retain(|&child| child != root);
        for &frame in &doomed {
            while let Some(&solid) = stage.solids.members(frame).last() {
                Arc::make_mut(&mut stage.solids).remove(solid).ok();
                stage.record_thing(solid);
                self.cache.index.update_liquid(stage, solid, frame);
            }
            self.cache.index.update_frame(stage, frame);
            stage.frames.nodes.remove(frame).ok();
            stage.record_thing(frame);
        }
        stage.frames.forget_removed_loads();
        if stage.frames.of_characters().iter().any(|(_, frame)| doomed.contains(frame)) {
            stage.frames.list_characters_frames();
        }
    }

    /// Takes a character, a crate or a body out of its frame, as if that had been removed.
    pub(crate) fn release_to_world(&mut self, who: Object) {
        let state = &mut self.state;
        let free = |rider: &mut Rider| set_free(who, rider, &[rider.frame].into(), &state.stage.frames);
        match who {
            Object::Character(id) => {
                free(&mut state.characters[id].rider);
                self.props_between_ticks().interrupt(id);
                self.character_system().place_own_frame(id);
            }
            Object::Crate(id) => {
                free(&mut state.crates[id].rider);
                self.props().place_crate(id);
            }
            Object::Frame(id) => self.dynamics_between_ticks().free_body(id),
            _ => {}
        }
    }

    fn remove_zones_on(&mut self, frames: &BTreeSet<FrameId>) {
        let fields: Vec<_> = self.fields().filter(|it| frames.contains(&it.frame())).map(|it| it.id()).collect();
        for id in fields {
            self.remove_field(id).ok();
        }
        let volumes: Vec<_> = self.volumes().filter(|it| frames.contains(&it.frame())).map(|it| it.id()).collect();
        for id in volumes {
            self.remove_volume(id).ok();
        }
    }

    /// Bakes a frame's new scale into what is on it, and moves its riders with their places.
    pub(crate) fn rescale(&mut self, frame: FrameId, old: DVec3) {
        let stage = &mut self.state.stage;
        let new = stage.frames[frame].scale;
        if new == old {
            return;
        }
        if stage.solids.of(frame).is_some() {
            Arc::make_mut(&mut stage.solids).rebake(frame, new);
        }
        stage.bake_zones(|id| id == frame);
        self.shift_riders(frame, |base| base * (new / old - 1.0));
    }

    /// Moves each character and crate that is in a frame by what `shift` gives for the middle of its base, and each body by what it
    /// gives for its origin.
    pub(super) fn shift_riders(&mut self, frame: FrameId, shift: impl Fn(DVec3) -> DVec3) {
        let apply = |rider: &mut Rider, drop: f64| rider.shift(shift(rider.now.position - rider.now.up * drop));
        for (_, node) in self.state.characters.iter_mut().filter(|(_, node)| node.rider.frame == frame) {
            apply(&mut node.rider, node.own.size().radius);
        }
        self.character_system().place_own_frames();
        let crates: Vec<_> =
            self.state.crates.iter().filter(|(_, node)| node.rider.frame == frame).map(|it| it.0).collect();
        for id in crates {
            let node = &mut self.state.crates[id];
            apply(&mut node.rider, node.size.y / 2.0);
            self.props().place_crate(id);
        }
        let stage = &mut self.state.stage;
        for body in stage.frames[frame].children.clone() {
            if stage.frames[body].drive == Drive::Body {
                let Span { from, to } = stage.frames[body].relative_span;
                let shifted = |pose: Pose| Pose { position: pose.position + shift(to.position), ..pose };
                stage.frames.place(body, frame, Span { from: shifted(from), to: shifted(to) }, stage.tick_rate);
                self.cache.index.follow(stage, body);
            }
        }
    }
}

fn set_free(who: Object, rider: &mut Rider, doomed: &BTreeSet<FrameId>, frames: &Frames) -> Option<Event> {
    let from = rider.frame;
    if doomed.contains(&from) || rider.ground.is_some_and(|ground| doomed.contains(&ground.frame)) {
        (rider.velocity, rider.ground) = (rider.relative_velocity(), None);
    }
    doomed.contains(&from).then(|| {
        // The game may have moved the frame since the last tick, and the rider is where that put it.
        let shown = frames[from].pose.point(rider.now.position);
        rider.change_frame(FrameId::WORLD, frames);
        (rider.now.position, rider.placed) = (shown, false);
        Event::ChangedFrame { who, from, to: FrameId::WORLD }
    })
}
