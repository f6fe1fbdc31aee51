//! Runs a world by the scene tree's signals. A game's script would replace the world's own callbacks.

use std::rc::{Rc, Weak};

use godot::classes::Tween;
use godot::classes::tween::{TweenPauseMode, TweenProcessMode};
use godot::prelude::*;

use super::Shared;
use crate::error::{Outcome, report};

type Phase = fn(&Shared, f64) -> Outcome;

pub(super) fn start(world: &Gd<Node3D>, shared: &Rc<Shared>) {
    let tick: [Phase; 2] = [Shared::begin_tick, |shared, _| shared.end_tick()];
    let frame: [Phase; 2] = [|shared, _| shared.begin_frame(), Shared::end_frame];
    run_around("physics_frame", TweenProcessMode::PHYSICS, tick, world, Rc::downgrade(shared));
    run_around("process_frame", TweenProcessMode::IDLE, frame, world, Rc::downgrade(shared));
}

/// The signal comes before every node. Tweens come after them all, in the order in which they were made, so a new one comes last.
fn run_around(
    signal: &'static str,
    mode: TweenProcessMode,
    [begin, end]: [Phase; 2],
    world: &Gd<Node3D>,
    shared: Weak<Shared>,
) {
    let callable = |phase: Phase| {
        let (node, shared) = (world.clone(), shared.clone());
        move |_: &[&Variant]| {
            // The game may have freed it within this very frame.
            if !(node.is_instance_valid() && node.is_inside_tree()) {
                return;
            }
            let delta = if mode == TweenProcessMode::IDLE {
                node.get_process_delta_time()
            } else {
                node.get_physics_process_delta_time()
            };
            shared
                .upgrade()
                .and_then(|shared| phase(&shared, delta).err())
                .filter(|_| node.is_instance_valid())
                .inspect(|cause| report(&node, cause));
        }
    };
    let (begin, end) = (callable(begin), Callable::from_linked_fn("end", world, callable(end)));
    let (mut tree, mut last) = (world.get_tree(), None::<Gd<Tween>>);
    let listener = Callable::from_linked_fn(signal, world, move |arguments| {
        if !last.as_ref().is_some_and(|tween| tween.is_valid() && tween.is_running()) {
            let tween = last.insert(tree.create_tween());
            tween.set_process_mode(mode);
            // A paused game keeps its connections.
            tween.set_pause_mode(TweenPauseMode::PROCESS);
            tween.set_ignore_time_scale();
            tween.tween_callback(&end);
        }
        begin(arguments);
    });
    world.get_tree().connect(signal, &listener);
}
