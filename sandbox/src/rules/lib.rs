//! The sandbox's rules, which need no renderer.
//!
//! All that changes in play is kept in the [`World`], as parameters of its characters, so saves and co-op carry it with
//! no code of their own. [`Rules`] holds only what the level says.

mod animation;
mod building;
mod doors;
mod flight;
mod gear;
mod monsters;
mod player;
mod strays;

use aboard::{CharacterId, CharacterSettings, Error, FrameId, Object, Pose, SpawnerId, World};
use aboard_level::Level;

pub use self::animation::{ARRIVE, Action, Animation, HURT, STRIKE};
pub use self::building::{Target, faces_crate};
use self::doors::Door;
pub use self::flight::Stick;
use self::gear::Gear;
pub use self::monsters::is_monster;
pub use self::player::{FULL_HEALTH, Progress};
use self::strays::Home;

/// The built-in level.
pub const LEVEL: &str = include_str!("../../level.toml");

/// A frame that the rules know by its name.
#[derive(Clone, Debug)]
pub struct Landmark {
    /// What follows `place-`, `star-` or `goal-` in the frame's name.
    pub name: String,
    /// The frame.
    pub frame: FrameId,
}

/// The game that is played in one level.
#[derive(Clone, Debug)]
pub struct Rules {
    /// Where players can travel to, in the level's order.
    pub places: Vec<Landmark>,
    /// What there is to collect.
    pub stars: Vec<Landmark>,
    /// Where a pilot is to fly.
    pub goal: Option<Landmark>,
    /// Whom the host, or someone alone, plays.
    pub player: CharacterId,
    start: (FrameId, Pose),
    settings: CharacterSettings,
    doors: Vec<Door>,
    gear: Gear,
    homes: Vec<Home>,
    spawners: Vec<SpawnerId>,
}

impl Rules {
    /// Reads a level's names, and readies its world for the first tick.
    pub fn new(level: &mut Level) -> Result<Self, Error> {
        let (names, objects) = (level.names().clone(), level.objects().to_vec());
        let world = level.world_mut();
        let landmarks = |prefix: &str| {
            let landmark = |(name, object): (&str, Object)| match (name.strip_prefix(prefix), object) {
                (Some(name), Object::Frame(frame)) => Some(Landmark { name: name.into(), frame }),
                _ => None,
            };
            let mut landmarks: Vec<_> = names.iter().filter_map(landmark).collect();
            landmarks.sort_by_key(|landmark| landmark.frame);
            landmarks
        };
        let player = player::choose(&names, world)?;
        let character = world.character(player)?;
        let spawner = |object| if let Object::Spawner(id) = object { Some(id) } else { None };
        Ok(Self {
            places: landmarks("place-"),
            stars: landmarks("star-"),
            goal: landmarks("goal-").pop(),
            player,
            start: (character.frame(), character.local_pose()),
            settings: *character.settings(),
            doors: landmarks("door-").iter().filter_map(|door| Door::new(door, &names, world)).collect(),
            gear: Gear::new(&names),
            homes: strays::homes(world),
            spawners: objects.into_iter().filter_map(spawner).collect(),
        })
    }

    /// Whether whoever is in a seat works a crane.
    pub fn is_crane(&self, seat: aboard::SeatId) -> bool {
        self.gear.is_crane(seat)
    }

    /// After each tick, for the host or someone alone: all that is no one player's business.
    pub fn referee(&self, world: &mut World) -> Result<(), Error> {
        self.doors.iter().try_for_each(|door| door.follow_plate(world))?;
        self.homes.iter().try_for_each(|home| home.recall_if_lost(world))?;
        self.gear.work(world)?;
        monsters::direct(world, &self.spawners)?;
        let extras = world.characters().filter(|character| Progress::of(*character).is_none());
        let extras: Vec<_> = extras.map(|character| character.id()).collect();
        extras
            .into_iter()
            .try_for_each(|extra| monsters::mark(world, extra).and_then(|()| animation::update(world, extra)))
    }
}
