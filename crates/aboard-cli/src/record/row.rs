//! What is recorded of one tick, in plain names and numbers.

use std::borrow::Cow;

use aboard::glam::DVec3;
use aboard::{Pose, World};
use aboard_level::Names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Frame,
    Body,
    Character,
    Crate,
}

/// One frame, character or crate at the end of a tick.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    pub kind: Kind,
    pub name: Cow<'a, str>,
    /// The frame that it is in.
    pub frame: Cow<'a, str>,
    pub state: &'a str,
    pub grounded: bool,
    /// In the world.
    pub pose: Pose,
    /// Its position in the coordinates of `frame`.
    pub local: DVec3,
    /// The same, of the point that stays put when its ground tilts: a capsule's feet roll under its lower sphere.
    pub pivot: DVec3,
}

/// Every frame but the world and those that crates are.
pub fn frames<'a>(world: &'a World, names: &'a Names) -> impl Iterator<Item = Row<'a>> {
    let mut of_crates: Vec<_> = world.crates().map(|it| it.own_frame()).collect();
    of_crates.sort_unstable();
    world.frames().filter(move |it| of_crates.binary_search(&it.id()).is_err()).filter_map(|it| {
        let body = world.body(it.id()).ok();
        Some(Row {
            kind: if body.is_some() { Kind::Body } else { Kind::Frame },
            name: names.label(world, it.id()),
            frame: names.label(world, it.parent()?),
            state: "",
            grounded: body.is_some_and(|body| body.is_landed()),
            pose: it.pose(),
            local: it.local_pose().position,
            pivot: it.local_pose().position,
        })
    })
}

/// The characters, then the crates.
pub fn riders<'a>(world: &'a World, names: &'a Names) -> impl Iterator<Item = Row<'a>> {
    let characters = world.characters().map(|it| Row {
        kind: Kind::Character,
        name: names.label(world, it.id()),
        frame: names.label(world, it.frame()),
        state: it.state().name(),
        grounded: it.is_grounded(),
        pose: it.pose_at(1.0),
        local: it.local_pose().position,
        pivot: it.local_pose().point(DVec3::Y * it.settings().radius),
    });
    characters.chain(world.crates().map(|it| Row {
        kind: Kind::Crate,
        name: names.label(world, it.id()),
        frame: names.label(world, it.frame()),
        state: "",
        grounded: it.is_grounded(),
        pose: it.pose_at(1.0),
        local: it.local_pose().position,
        pivot: it.local_pose().position,
    }))
}
