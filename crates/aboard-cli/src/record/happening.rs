//! Events, in plain words.

use std::borrow::Cow;

use aboard::{DropReason, Error, Event, Object, Release, World};
use aboard_level::{Cue, Names, Refusal};

#[derive(Clone, Debug)]
pub struct Happening<'a> {
    pub name: Cow<'a, str>,
    pub event: &'static str,
    pub other: Cow<'a, str>,
    /// Why a grip ended, how fast a landing was, and the like.
    pub detail: Cow<'a, str>,
}

impl<'a> Happening<'a> {
    pub fn of(event: &Event, world: &World, names: &'a Names) -> Option<Self> {
        let (who, word, other): (Object, _, Option<Object>) = match *event {
            Event::Jumped { character, .. } => (character.into(), "jumped", None),
            Event::Landed { who, solid, .. } => (who, "landed", Some(named(world, names, solid.into()))),
            Event::Crushed { who, by, .. } => (who, "crushed", Some(by.into())),
            Event::Blocked { frame, by, .. } => (frame.into(), "blocked", Some(by)),
            Event::ChangedFrame { who, to, .. } => (who, "changed_frame", Some(to.into())),
            Event::Grabbed { character, held, .. } => (character.into(), "grabbed", Some(held.into())),
            Event::Released { character, held, .. } => (character.into(), "released", Some(held.into())),
            Event::Entered { who, volume, .. } => (who, "entered", Some(volume.into())),
            Event::Exited { who, volume, .. } => (who, "exited", Some(volume.into())),
            Event::Seated { character, seat, .. } => (character.into(), "seated", Some(seat.into())),
            Event::Unseated { character, seat, .. } => (character.into(), "unseated", Some(seat.into())),
            Event::Spawned { character, spawner, .. } => (character.into(), "spawned", Some(spawner.into())),
            Event::Attacked { character, target, .. } => (character.into(), "attacked", Some(target.into())),
            Event::Arrived { character, .. } => (character.into(), "arrived", None),
            Event::NoWay { character, .. } => (character.into(), "no_way", None),
            Event::Struck { body, other, .. } => (body.into(), "struck", Some(named(world, names, other))),
            Event::JointBroke { joint, b, .. } => (joint.into(), "broke", Some(b.into())),
            Event::PickedUp { character, load, .. } => (character.into(), "picked_up", Some(load)),
            Event::Dropped { character, load, .. } => (character.into(), "dropped", Some(load)),
            _ => return None,
        };
        let detail = match *event {
            Event::Landed { speed, .. } | Event::Struck { speed, .. } => format!("{:.3}", speed.max(0.0)).into(),
            Event::ChangedFrame { from, .. } => names.label(world, from),
            Event::Released { reason, .. } => why(reason).into(),
            Event::Dropped { reason, .. } => why_dropped(reason).into(),
            Event::JointBroke { force, .. } => format!("{force:.0}").into(),
            _ => "".into(),
        };
        let other = other.map(|other| names.label(world, other)).unwrap_or_default();
        Some(Self { name: names.label(world, who), event: word, other, detail })
    }

    pub fn refused(Refusal { cue, error, .. }: &Refusal, world: &World, names: &'a Names) -> Self {
        let event = if matches!(cue, Cue::Edit { .. }) { "edit_refused" } else { "refused" };
        let (other, detail) = match *error {
            Error::Occupied { by, cell, .. } => (names.label(world, by), cell.to_string()),
            _ => ("".into(), error.to_string()),
        };
        Self { name: names.label(world, cue.object()), event, other, detail: detail.into() }
    }
}

/// Most solids have no name, and then their frame says more than a number.
fn named(world: &World, names: &Names, object: Object) -> Object {
    match object {
        Object::Solid(id) if names.name(id).is_none() => world.solid(id).map_or(object, |solid| solid.frame().into()),
        _ => object,
    }
}

fn why(reason: Release) -> &'static str {
    match reason {
        Release::LetGo => "let_go",
        Release::CrateFell => "crate_fell",
        Release::HolderFell => "holder_fell",
        Release::HolderSwam => "holder_swam",
        Release::OutOfReach => "out_of_reach",
        _ => "interrupted",
    }
}

fn why_dropped(reason: DropReason) -> &'static str {
    match reason {
        DropReason::LetGo => "let_go",
        DropReason::Thrown => "thrown",
        DropReason::TornAway => "torn_away",
        _ => "interrupted",
    }
}
