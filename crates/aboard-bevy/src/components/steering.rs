//! Characters that find their own way.

use aboard::{CharacterId, FrameId, Layers};
use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

use crate::convert::{mirrored_enum, setters};
use crate::error::refuse;
use crate::{AboardError, AboardWorld, Character, ToAboard, ToBevy};

aboard::with_progress!(mirrored_enum! {
    /// How a steered character is getting on.
    SteeringProgress = Progress
});

/// What a [`Steering`] is after.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub enum SteeringGoal {
    /// Nothing: it stands still.
    #[default]
    Stop,
    /// Whichever of these characters it has the shortest way to.
    Characters(Vec<Entity>),
    /// A point of a frame, a body or a crate, in metres from its origin.
    On(Entity, Vec3),
    /// A point of the scene.
    Point(Vec3),
}

impl MapEntities for SteeringGoal {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        match self {
            Self::Characters(targets) => targets.map_entities(mapper),
            Self::On(frame, _) => frame.map_entities(mapper),
            _ => {}
        }
    }
}

/// Makes a [`Character`] find its own way, in place of its [`Controls`](crate::Controls). Remove it to give those back.
///
/// [`CharacterStatus::progress`](crate::CharacterStatus::progress), [`Arrived`](crate::Arrived) and [`NoWay`](crate::NoWay) tell how it
/// is getting on. The fields are those of [`aboard::Steering`].
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// # fn setup(mut commands: Commands, player: Entity) {
/// commands.spawn((Character::new(), Steering::chase(player).attacking(1.0), Transform::from_xyz(9.0, 0.0, 0.0)));
/// # }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Character)]
#[non_exhaustive]
pub struct Steering {
    /// Where it is to go.
    #[entities]
    pub goal: SteeringGoal,
    /// Metres within which it has arrived.
    pub reach: f32,
    /// Seconds between its attacks. With none it only follows.
    pub cooldown: Option<f32>,
    /// Metres of the deepest drop that it takes.
    pub max_drop: f32,
    /// Whether its way may lead through deep water.
    pub swims: bool,
    /// The layers of the solids that its way may lead through.
    pub through: u32,
}

/// What the world had when a [`Steering`] last agreed with it.
#[derive(Component)]
pub(crate) struct Agreed(CharacterId, Option<aboard::Steering>);

impl Default for Steering {
    fn default() -> Self {
        Self::stop()
    }
}

impl Steering {
    fn new(goal: SteeringGoal, core: &aboard::Steering) -> Self {
        let (reach, cooldown) = (core.reach as f32, core.cooldown.map(|it| it as f32));
        Self { goal, reach, cooldown, max_drop: core.max_drop as f32, swims: core.swims, through: core.through.0 }
    }

    /// Follows a character wherever it goes.
    pub fn chase(target: Entity) -> Self {
        Self::chase_nearest([target])
    }

    /// Follows whichever character it has the shortest way to.
    pub fn chase_nearest(targets: impl IntoIterator<Item = Entity>) -> Self {
        Self::new(SteeringGoal::Characters(targets.into_iter().collect()), &aboard::Steering::chase_nearest([]))
    }

    /// Goes to a point of the scene.
    pub fn go_to(point: impl Into<Vec3>) -> Self {
        Self { goal: SteeringGoal::Point(point.into()), ..Self::stop() }
    }

    /// Goes to a point of a frame, a body or a crate.
    pub fn go_to_on(frame: Entity, point: impl Into<Vec3>) -> Self {
        Self { goal: SteeringGoal::On(frame, point.into()), ..Self::stop() }
    }

    /// Stands still.
    pub fn stop() -> Self {
        Self::new(SteeringGoal::Stop, &aboard::Steering::stop())
    }

    /// Attacks every so many seconds while its target is in reach.
    #[must_use]
    pub fn attacking(self, cooldown: f32) -> Self {
        Self { cooldown: Some(cooldown), ..self }
    }

    setters!(reach: f32, max_drop: f32, swims: bool, through: u32);

    /// The same in the core's terms, as [`aboard::World::route`] takes it. Targets that are no characters are left out, if any is one.
    ///
    /// # Errors
    /// Where it names an entity that has nothing of the right kind in the world.
    pub fn to_core(&self, world: &AboardWorld) -> Result<aboard::Steering, AboardError> {
        let mut core = match self.goal {
            SteeringGoal::Stop => aboard::Steering::stop(),
            SteeringGoal::Characters(ref targets) => {
                let known = Vec::from_iter(targets.iter().filter_map(|&target| world.id(target).ok()));
                targets
                    .first()
                    .filter(|_| known.is_empty())
                    .map(|&first| world.id::<CharacterId>(first))
                    .transpose()?;
                aboard::Steering::chase_nearest(known)
            }
            SteeringGoal::On(frame, point) => {
                let of_a_crate = world.id(frame).ok().and_then(|id| Some(world.crate_ref(id).ok()?.own_frame()));
                aboard::Steering::go_to(of_a_crate.map_or_else(|| world.id(frame), Ok)?, point.to_aboard())
            }
            SteeringGoal::Point(point) => aboard::Steering::go_to(FrameId::WORLD, world.to_world(point)),
        };
        core.cooldown = self.cooldown.map(f64::from);
        Ok(core.reach(self.reach.into()).max_drop(self.max_drop.into()).swims(self.swims).through(Layers(self.through)))
    }

    fn read(world: &AboardWorld, core: &aboard::Steering) -> Self {
        let goal = match core.goal {
            aboard::Goal::Characters(ref ids) => {
                SteeringGoal::Characters(ids.iter().filter_map(|&id| world.entity(id)).collect())
            }
            aboard::Goal::Point { frame: FrameId::WORLD, point } => SteeringGoal::Point(world.to_scene(point)),
            aboard::Goal::Point { frame, point } => {
                world.entity(frame).map(|it| SteeringGoal::On(it, point.to_bevy())).unwrap_or_default()
            }
            _ => SteeringGoal::Stop,
        };
        Self::new(goal, core)
    }
}

fn steering_in(world: &AboardWorld, id: CharacterId) -> Option<&aboard::Steering> {
    world.journey(id)?.steering()
}

/// Whether a character or a frame that it is after has a new handle, as when its entity has been enabled again.
fn has_lost_its_goal(world: &AboardWorld, steering: &aboard::Steering) -> bool {
    match &steering.goal {
        aboard::Goal::Characters(targets) => targets.iter().any(|&id| world.character(id).is_err()),
        aboard::Goal::Point { frame, .. } => world.frame(*frame).is_err(),
        _ => false,
    }
}

pub(crate) fn send_steering(
    mut commands: Commands,
    mut world: ResMut<AboardWorld>,
    mut steered: Query<(Entity, Mut<Steering>, Option<&Agreed>)>,
) {
    for (entity, mut steering, agreed) in &mut steered {
        let Ok(id) = world.id::<CharacterId>(entity) else { continue };
        let (now, agreed) = (steering_in(&world, id), agreed.filter(|agreed| agreed.0 == id));
        let is_written = agreed.is_none() || steering.is_changed();
        if !is_written && agreed.is_some_and(|agreed| agreed.1.as_ref() != now) {
            // A load, or a call on the core, has changed it.
            match now {
                Some(now) => *steering.bypass_change_detection() = Steering::read(&world, now),
                None => _ = commands.entity(entity).try_remove::<Steering>(),
            }
        } else if is_written || now.is_none_or(|now| has_lost_its_goal(&world, now)) {
            let is_as_read = now.is_some_and(|now| is_written && Steering::read(&world, now) == *steering);
            let set = if is_as_read {
                Ok(())
            } else {
                steering.to_core(&world).and_then(|core| Ok(world.core.set_steering(id, core)?))
            };
            set.err().filter(|_| is_written).into_iter().for_each(|error| refuse(&mut commands, entity, error));
        } else {
            continue;
        }
        commands.entity(entity).try_insert(Agreed(id, steering_in(&world, id).cloned()));
    }
}

/// For characters that a level, a save or a call on the core has steered.
pub(crate) fn add_steering(
    mut commands: Commands,
    world: Res<AboardWorld>,
    plain: Query<Entity, (With<Character>, Without<Steering>)>,
) {
    for entity in &plain {
        if let Some((id, core)) = world.id(entity).ok().and_then(|id| Some((id, steering_in(&world, id)?))) {
            commands.entity(entity).try_insert((Steering::read(&world, core), Agreed(id, Some(core.clone()))));
        }
    }
}

pub(crate) fn release_steering(removal: On<Remove, Steering>, mut commands: Commands, mut world: ResMut<AboardWorld>) {
    if let Ok(id) = world.id(removal.entity) {
        world.core.clear_steering(id).ok();
    }
    commands.entity(removal.entity).try_remove::<Agreed>();
}
