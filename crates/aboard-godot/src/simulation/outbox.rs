//! What may run the game's code, and so waits until the simulation has been put down.

use aboard::{CharacterId, Event, Object};
use aboard_net::PlayerId;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::{Shared, Simulation};
use crate::error::{Outcome, Report};
use crate::nodes::{AboardCharacter, AboardSpawner};

pub enum Action {
    Signal(Gd<Node3D>, &'static str, Vec<Variant>),
    SetProperty(Gd<Node3D>, NodePath, Variant),
    SetAbsent(Gd<Node3D>, bool),
    /// To a path from the world.
    Move(Gd<Node3D>, String),
    Free(Gd<Node>),
    /// A spawner has made a character, which is to have a node.
    Embody(Gd<AboardSpawner>, CharacterId),
    Welcome(PlayerId, String),
    AnnounceJoining,
    /// The host's world has come, or has changed.
    Adopt(super::adoption::Occasion),
}

impl Simulation {
    pub(super) fn post_events(&mut self) {
        for event in self.stage.world.events().to_vec() {
            if let Event::JointBroke { joint, .. } = event {
                let link =
                    self.stage.node_of(joint).and_then(|node| self.stage.links.get(&node.instance_id()).cloned());
                link.iter().for_each(|link| link.borrow_mut().role.iter_mut().for_each(|role| role.retire()));
            }
            let action = self.action_for(event);
            self.stage.outbox.extend(action);
        }
    }

    fn action_for(&self, event: Event) -> Option<Action> {
        let stage = &self.stage;
        let node = |object: Object| stage.node_of(object).to_variant();
        let (about, signal, arguments): (Object, _, _) = match event {
            Event::Jumped { character, .. } => (character.into(), "jumped", vec![]),
            Event::Landed { who, speed, .. } => (who, "landed", vec![speed.to_variant()]),
            Event::Crushed { who, by, .. } => (who, "crushed", vec![node(by.into())]),
            Event::Blocked { frame, by, .. } => (frame.into(), "blocked", vec![node(by)]),
            Event::ChangedFrame { who, to, .. } => (who, "frame_changed", vec![node(to.into())]),
            Event::Grabbed { character, held, .. } => (character.into(), "grabbed", vec![node(held.into())]),
            Event::Released { character, held, .. } => (character.into(), "released", vec![node(held.into())]),
            Event::Entered { who, volume, .. } => (volume.into(), "entered", vec![node(who)]),
            Event::Exited { who, volume, .. } => (volume.into(), "exited", vec![node(who)]),
            Event::Seated { character, seat, .. } => (character.into(), "seated", vec![node(seat.into())]),
            Event::Unseated { character, seat, .. } => (character.into(), "unseated", vec![node(seat.into())]),
            Event::Attacked { character, target, .. } => (character.into(), "attacked", vec![node(target.into())]),
            Event::Arrived { character, .. } => (character.into(), "arrived", vec![]),
            Event::NoWay { character, .. } => (character.into(), "no_way", vec![]),
            Event::JointBroke { joint, force, .. } => (joint.into(), "broke", vec![force.to_variant()]),
            Event::PickedUp { character, load, .. } => (character.into(), "picked_up", vec![node(load)]),
            Event::Dropped { character, load, .. } => (character.into(), "dropped", vec![node(load)]),
            Event::Struck { body, other, speed, point, .. } => {
                (body.into(), "struck", vec![node(other), speed.to_variant(), stage.to_scene(body, point).to_variant()])
            }
            Event::Spawned { character, spawner, .. } if !self.session.is_client() => {
                return Some(Action::Embody(stage.node_of(spawner)?.try_cast().ok()?, character));
            }
            _ => return None,
        };
        Some(Action::Signal(stage.node_of(about)?, signal, arguments))
    }
}

impl Shared {
    /// Does what is in the outbox, and what that leads to. A handler may have freed any node by the time its turn comes.
    pub fn dispatch(&self) -> Outcome {
        loop {
            let actions = self.with(|simulation| std::mem::take(&mut simulation.stage.outbox))?;
            if actions.is_empty() {
                return Ok(());
            }
            actions.into_iter().try_for_each(|action| self.act(action))?;
        }
    }

    fn act(&self, action: Action) -> Outcome {
        match action {
            Action::Signal(mut node, signal, mut arguments) if node.is_instance_valid() && node.has_signal(signal) => {
                let is_freed = |it: &Variant| it.get_type() == VariantType::OBJECT && !it.booleanize();
                arguments.iter_mut().filter(|it| is_freed(it)).for_each(|it| *it = Variant::nil());
                node.emit_signal(signal, &arguments);
            }
            Action::SetProperty(node, path, value) if node.is_instance_valid() => {
                let (holder, property) = super::description::resolve(&node, &path);
                holder.into_iter().for_each(|mut holder| holder.set_indexed(&property, &value));
            }
            Action::SetAbsent(mut node, is_absent) if node.is_instance_valid() => {
                node.set_visible(!is_absent);
                node.set_process_mode(if is_absent { ProcessMode::DISABLED } else { ProcessMode::INHERIT });
            }
            Action::Move(mut node, path) if node.is_instance_valid() => {
                let (above, name) =
                    path.rsplit_once('/').map_or((None, &path[..]), |(above, name)| (Some(above), name));
                let parent =
                    self.with(|it| above.map_or(Some(it.stage.root.clone().upcast()), |above| it.find(above)))?;
                if let Some(parent) =
                    parent.filter(|it| it.instance_id() != node.instance_id() && !node.is_ancestor_of(it))
                {
                    node.reparent(&parent);
                    node.set_name(name);
                }
            }
            Action::Free(mut node) if node.is_instance_valid() => {
                // At once, so that its name is free for another.
                node.get_parent().into_iter().for_each(|mut parent| parent.remove_child(&node));
                node.queue_free();
            }
            Action::Embody(spawner, character) if spawner.is_instance_valid() => {
                _ = self.embody(spawner.clone(), character).or_report(&spawner)
            }
            Action::Welcome(player, name) => self.welcome(player, &name)?,
            Action::AnnounceJoining => {
                self.dispatch()?;
                let (mut world, own) =
                    self.with(|simulation| (simulation.stage.root.clone(), simulation.own_character()))?;
                world.emit_signal("joined", &[own.to_variant()]);
            }
            Action::Adopt(occasion) => self.adopt(occasion)?,
            _ => {}
        }
        Ok(())
    }

    fn embody(&self, mut spawner: Gd<AboardSpawner>, character: CharacterId) -> Outcome {
        let scene = spawner.bind().chaser_scene.clone();
        let mut node = AboardCharacter::from_scene(scene.as_ref(), "chaser_scene")?;
        let name = self.with(|simulation| {
            let stage = &mut simulation.stage;
            let name = format!("Chaser{}_{}", stage.world.tick(), character.to_bits() as u32);
            let key = stage.free_key(&format!("{}/{name}", stage.path_of(&spawner.clone().upcast())));
            stage.claims.offer(key, character.into());
            stage.world.set_user_id(character, key).map(|()| name)
        })?;
        let name = name.inspect_err(|_| node.clone().free())?;
        node.set_name(&name);
        spawner.add_child(&node);
        self.with(|_| ())?;
        spawner.emit_signal("spawned", &[node.to_variant()]);
        Ok(())
    }
}
