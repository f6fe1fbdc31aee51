//! Plays a scene, and reads its things.

use aboard::{FrameId, Input, Object, Pose, Space, World};
use aboard_level::Level;
use glam::DVec3;

use crate::scene::Scene;
use crate::{Failure, Verdict};

/// What has been played.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Bodies, crates and characters, times ticks.
    pub thing_ticks: u64,
    /// The characters alone.
    pub character_ticks: u64,
}

/// A body, a crate or a character.
#[derive(Clone)]
pub struct Thing {
    pub name: String,
    pub id: Object,
}

#[derive(Clone)]
pub struct Play<'a> {
    scene: &'a Scene,
    pub level: Level,
    pub deck: FrameId,
    /// But for the deck.
    pub things: Vec<Thing>,
    /// The inputs that were given as it was played, as a level has them.
    steering: String,
}

impl<'a> Play<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self, Failure> {
        let refused = |why: String| Failure { why, level: scene.text.clone() };
        let level = Level::parse_with("scene", &scene.text, |path| std::fs::read(path))
            .map_err(|error| refused(error.to_string()))?;
        let deck = level.names().frame("deck").ok_or_else(|| refused("there is no deck".into()))?;
        let is_thing = |id: Object| match id {
            Object::Frame(id) => id != deck && level.world().body(id).is_ok(),
            _ => matches!(id, Object::Crate(_) | Object::Character(_)),
        };
        let named = level.names().iter().filter(|&(_, id)| is_thing(id));
        let things = named.map(|(name, id)| Thing { name: name.into(), id }).collect();
        Ok(Self { scene, level, deck, things, steering: String::new() })
    }

    pub fn world(&self) -> &World {
        self.level.world()
    }

    /// False once the scene is over.
    pub fn step(&mut self, tally: &mut Tally) -> bool {
        if self.world().tick() >= self.scene.ticks() {
            return false;
        }
        self.level.step();
        tally.thing_ticks += self.things.len() as u64;
        tally.character_ticks += self.world().characters().count() as u64;
        true
    }

    /// Has a character walk along a direction of the deck from the next tick on.
    pub fn steer(&mut self, thing: &Thing, way: DVec3) {
        let (Object::Character(id), at) = (thing.id, self.world().tick() as f64 / self.scene.tick_rate) else { return };
        self.level.world_mut().set_input(id, Input::walk(way).in_space(Space::Frame)).ok();
        self.steering +=
            &format!("\n[[input]]\nwho = \"{}\"\nat = {at}\nmove = {way}\nspace = \"frame\"\n", thing.name);
    }

    pub fn require(&self, holds: bool, why: impl FnOnce() -> String) -> Verdict {
        if holds {
            return Ok(());
        }
        Err(Failure {
            why: format!("in tick {}, {}", self.world().tick(), why()),
            level: self.scene.text.clone() + &self.steering,
        })
    }

    /// In the world, at its centre. That of a thing that is gone fails every comparison.
    pub fn pose(&self, id: Object) -> Pose {
        let world = self.world();
        let pose = match id {
            Object::Frame(id) => world.frame(id).map(|frame| match world.body(id) {
                Ok(body) if id != self.deck => Pose { position: body.centre_of_mass(), ..frame.pose() },
                _ => frame.pose(),
            }),
            Object::Crate(id) => world.crate_ref(id).map(|it| it.pose()),
            Object::Character(id) => world.character(id).map(|it| it.pose() * Pose::at(DVec3::Y * (it.height() / 2.0))),
            _ => return Pose::at(DVec3::NAN),
        };
        pose.unwrap_or(Pose::at(DVec3::NAN))
    }

    /// Its centre on the deck.
    pub fn place(&self, thing: &Thing) -> DVec3 {
        self.pose(self.deck.into()).inverse_point(self.pose(thing.id).position)
    }

    /// Its kilograms, and the velocity of its centre through the world.
    pub fn mass_and_velocity(&self, id: Object) -> (f64, DVec3) {
        let world = self.world();
        let found = match id {
            Object::Frame(id) => world.body(id).map(|it| (it.mass(), it.world_velocity())),
            Object::Crate(id) => world.crate_ref(id).map(|it| (it.mass(), it.world_velocity())),
            Object::Character(id) => world.character(id).map(|it| (it.settings().mass, it.world_velocity())),
            _ => return (f64::NAN, DVec3::NAN),
        };
        found.unwrap_or((f64::NAN, DVec3::NAN))
    }

    pub fn is_asleep(&self, thing: &Thing) -> bool {
        matches!(thing.id, Object::Frame(id) if self.world().body(id).is_ok_and(|body| body.is_asleep()))
    }

    /// Each thing is within `tolerance` metres of where it is on the deck of another play of the same things.
    pub fn agrees_with(&self, other: &Self, tolerance: f64, of: &str) -> Verdict {
        self.things.iter().zip(&other.things).try_for_each(|(ours, theirs)| {
            let apart = self.place(ours).distance(other.place(theirs));
            self.require(apart <= tolerance, || format!("{} is {apart:.2e} m from where it is {of}", ours.name))
        })
    }
}
