//! Puts nodes where the core has their things, and keeps the origin near the viewer.

use aboard::Object;
use aboard::glam::DAffine3;
use aboard_engine::next_origin;
use godot::prelude::*;

use super::Simulation;
use super::outbox::Action;
use crate::convert::ToEngine;
use crate::error::Report;
use crate::nodes::AboardCamera;

impl Simulation {
    /// What the game has written meanwhile is taken in first.
    pub(super) fn draw(&mut self, alpha: f64) {
        let stage = &mut self.stage;
        for mut link in self.actors.iter().map(|link| link.borrow_mut()) {
            if link.is_simulated(&stage.world) {
                link.follow_moves(stage).or_report(&link.node);
            }
        }
        self.redraw(alpha);
    }

    pub(super) fn redraw(&mut self, alpha: f64) {
        let stage = &mut self.stage;
        stage.alpha = alpha;
        stage.corrections.clear();
        self.actors.iter().for_each(|link| _ = link.borrow().note_correction(stage));
        self.actors.iter().for_each(|link| link.borrow_mut().draw(stage));
        self.cameras.iter().for_each(|camera| AboardCamera::carry(camera, stage));
    }

    /// Every node of this 3D world that has no parent is shifted, and the core's coordinates stay.
    pub(super) fn shift_origin(&mut self, viewer: &Gd<Node3D>, threshold: f64) {
        let stage = &self.stage;
        let focus = match stage.object_of(viewer) {
            Some(Object::Character(id)) => stage.world.character(id).ok().map(|it| it.pose().position),
            _ => Some(stage.to_world(viewer.get_global_position())),
        };
        let Some(origin) = focus.and_then(|focus| next_origin(stage.origin, focus, threshold)) else { return };
        self.draw(self.stage.alpha);
        let stage = &mut self.stage;
        let (space, top) = (stage.root.get_world_3d(), stage.root.get_tree().get_root());
        let everything =
            top.map(|top| top.find_children_ex("*").type_("Node3D").owned(false).done()).unwrap_or_default();
        let roots = everything.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok());
        let mut exact = std::collections::HashMap::new();
        for mut node in roots.filter(|node| node.get_parent_node_3d().is_none() && node.get_world_3d() == space) {
            let place = stage.affine_of_root(&node);
            node.set_position((DAffine3::from_translation(-origin) * place).translation.to_engine());
            node.reset_physics_interpolation();
            exact.insert(node.instance_id(), (node.get_transform(), place));
        }
        let shift = std::mem::replace(&mut stage.origin, origin) - origin;
        stage.exact = exact;
        stage.outbox.push(Action::Signal(stage.root.clone(), "origin_shifted", vec![shift.to_engine().to_variant()]));
        self.actors.iter().for_each(|link| link.borrow_mut().note_shift());
        self.redraw(self.stage.alpha);
    }
}
