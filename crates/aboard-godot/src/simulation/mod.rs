//! One world's simulation, and its links to the nodes below it.
//!
//! A game's code may call back into any node at any time. So the simulation is never borrowed while that code can run: signals and the
//! like wait in an outbox.

mod adoption;
mod collision;
mod description;
mod draw;
mod link;
mod outbox;
mod rota;
mod session;
mod shapes;
mod stage;
mod stepper;
mod tick;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::{Rc, Weak};

use aboard::Object;
use aboard_net::PlayerId;
use godot::classes::AnimatableBody3D;
use godot::prelude::*;

use self::link::{Link, LinkRef, Pass};
pub use self::session::Session;
pub use self::shapes::BuiltShape;
pub use self::stage::Stage;
use self::tick::Time;
use crate::error::{Outcome, Report};
use crate::nodes::{AboardCamera, AboardWorld, is_linked};

/// Nodes in this group are not taken in.
const IGNORED: &str = "aboard_ignore";

pub struct Simulation {
    pub stage: Stage,
    pub session: Session,
    /// Parents come before their children.
    links: Vec<LinkRef>,
    /// Those that are not mere scenery.
    actors: Vec<LinkRef>,
    cameras: Vec<Gd<AboardCamera>>,
    time: Time,
    /// On a host: the node that each guest plays.
    guests: BTreeMap<PlayerId, Gd<Node3D>>,
    /// The scenes that the host, or a save, has had made, each with its things.
    spawned: Vec<(Gd<Node>, HashSet<Object>)>,
}

/// What the scene tree has told of, and the simulation has yet to take in.
#[derive(Default)]
struct Pending {
    entered: Vec<InstanceId>,
    left: HashSet<InstanceId>,
}

pub struct Shared {
    simulation: RefCell<Simulation>,
    pending: RefCell<Pending>,
}

thread_local! {
    /// For each node of interest in a tree, its world's.
    static SIMULATIONS: RefCell<HashMap<InstanceId, Weak<Shared>>> = RefCell::default();
}

/// The nearest at or above a node.
pub fn world_above(node: &Gd<Node>) -> Option<Gd<AboardWorld>> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
}

/// Runs a call of the game's on a node's world, once that has taken in what has been done to the node. An error is told, and the default returned.
pub fn call<T: Inherits<Node>, V: Default>(
    node: &Gd<T>,
    call: impl FnOnce(&mut Simulation, Option<Object>) -> Outcome<V>,
) -> V {
    let outcome = Shared::of(node).and_then(|shared| {
        shared.with(|simulation| {
            let link = simulation.stage.links.get(&node.instance_id()).cloned();
            let object = link.and_then(|link| {
                link.borrow_mut().follow(&mut simulation.stage, Pass::All);
                link.borrow().object
            });
            call(simulation, object)
        })?
    });
    outcome.or_report(node).unwrap_or_default()
}

/// Reads a node's thing as it was last taken in. None if it is in no world.
pub fn peek<T: Inherits<Node>, V>(node: &Gd<T>, read: impl FnOnce(&Simulation, Object) -> Option<V>) -> Option<V> {
    let shared = Shared::of(node).ok()?;
    let simulation = shared.simulation.try_borrow().ok()?;
    read(&simulation, simulation.stage.object_of(node)?)
}

impl Shared {
    /// For a world that is entering the tree for the first time.
    pub fn new(world: Gd<Node3D>) -> Rc<Self> {
        let (links, actors, cameras, time, guests, spawned) = Default::default();
        let simulation = Simulation {
            stage: Stage::new(world.clone()),
            session: Session::Alone,
            links,
            actors,
            cameras,
            time,
            guests,
            spawned,
        };
        let shared = Rc::new(Self { simulation: simulation.into(), pending: RefCell::default() });
        let (id, mut tree) = (world.instance_id(), world.get_tree());
        for (signal, note) in [("node_added", Self::note_entry as fn(_, _, _)), ("node_removed", Self::note_exit)] {
            let weak = Rc::downgrade(&shared);
            let listener = Callable::from_linked_fn(signal, &world, move |args| {
                if let (Some(shared), Some(Ok(node))) = (weak.upgrade(), args.first().map(|it| it.try_to())) {
                    note(shared, id, node);
                }
            });
            tree.connect(signal, &listener);
        }
        stepper::start(&world, &shared);
        shared
    }

    fn note_entry(self: Rc<Self>, world: InstanceId, node: Gd<Node>) {
        if is_linked(&node) && world_above(&node).is_some_and(|it| it.instance_id() == world) {
            SIMULATIONS.with_borrow_mut(|all| all.insert(node.instance_id(), Rc::downgrade(&self)));
            self.pending.borrow_mut().entered.push(node.instance_id());
            // With this on, Godot holds a move back until its next tick, and when it was made is lost.
            if let Some(mut body) = node.try_cast::<AnimatableBody3D>().ok().filter(|it| !it.is_in_group(IGNORED)) {
                body.set_sync_to_physics(false);
            }
        }
    }

    fn note_exit(self: Rc<Self>, _: InstanceId, node: Gd<Node>) {
        let id = node.instance_id();
        if SIMULATIONS.with_borrow(|all| all.get(&id).is_some_and(|it| it.as_ptr() == Rc::as_ptr(&self))) {
            SIMULATIONS.with_borrow_mut(|all| all.remove(&id));
            self.pending.borrow_mut().left.insert(id);
        }
    }

    pub fn of<T: Inherits<Node>>(node: &Gd<T>) -> Outcome<Rc<Self>> {
        let found = SIMULATIONS.with_borrow(|all| all.get(&node.instance_id())?.upgrade());
        found.ok_or_else(|| "it is not in the scene tree below an AboardWorld".into())
    }

    /// Lends the simulation, with the tree's changes taken in.
    pub fn with<V>(&self, work: impl FnOnce(&mut Simulation) -> V) -> Outcome<V> {
        let mut simulation = self.simulation.try_borrow_mut().map_err(|_| "its world is in the middle of a step")?;
        if !simulation.stage.root.is_instance_valid() {
            return Err("its world has been freed".into());
        }
        let pending = self.pending.take();
        if !(pending.entered.is_empty() && pending.left.is_empty()) {
            let is_ours = |id: &InstanceId| {
                SIMULATIONS.with_borrow(|all| all.get(id).is_some_and(|it| std::ptr::eq(it.as_ptr(), self)))
            };
            // Of one that has come and gone and come again, the last entry counts.
            let mut seen = HashSet::new();
            let mut entered =
                Vec::from_iter(pending.entered.into_iter().rev().filter(|id| is_ours(id) && seen.insert(*id)));
            entered.reverse();
            simulation.take_in(&entered, &pending.left);
        }
        Ok(work(&mut simulation))
    }
}

impl Simulation {
    /// A node that has left and entered again, as on `reparent`, keeps its state.
    fn take_in(&mut self, entered: &[InstanceId], left: &HashSet<InstanceId>) {
        let (stage, returning) = (&mut self.stage, HashSet::<_>::from_iter(entered));
        self.cameras.retain(|camera| !left.contains(&camera.instance_id_unchecked()));
        let gone = Vec::from_iter(self.links.extract_if(.., |link| left.contains(&link.borrow().id)));
        for link in gone.iter().rev().filter(|link| !returning.contains(&link.borrow().id)) {
            link.borrow_mut().dissolve(stage);
        }
        let first = self.links.len();
        for node in entered.iter().filter_map(|&id| Gd::<Node3D>::try_from_instance_id(id).ok()) {
            match node.try_cast() {
                Ok(camera) => self.cameras.push(camera),
                Err(node) if node.is_in_group(IGNORED) => {}
                Err(node) => self.links.push(Link::enter(node, stage)),
            }
        }
        for pass in [Pass::Ground, Pass::All] {
            self.links[first..].iter().for_each(|link| link.borrow_mut().follow(stage, pass));
        }
        self.list_actors();
    }

    fn list_actors(&mut self) {
        self.actors = self.links.iter().filter(|link| link.borrow().is_an_actor()).cloned().collect();
    }

    /// Puts a node's thing where the node is, with nothing hit on the way.
    pub fn teleport(&mut self, node: &mut Gd<Node3D>, to: Transform3D) -> Outcome {
        let link = self.stage.links.get(&node.instance_id()).cloned().ok_or("that node is not of this world")?;
        if !to.is_finite() {
            return Err("the place to teleport to is not finite".into());
        }
        node.set_global_transform(to);
        node.reset_physics_interpolation();
        link.borrow_mut().is_teleporting = true;
        link.borrow_mut().follow(&mut self.stage, Pass::All);
        Ok(())
    }
}
