//! Runs the rules after each tick, and knows which character is the player's.

use aboard::{CharacterId, CharacterRef};
use aboard_bevy::prelude::*;
use aboard_level::Level;
use bevy::prelude::*;
use sandbox::Rules;

use crate::options::Options;

/// The rules of the level that is played.
#[derive(Resource, Deref)]
pub struct Game {
    #[deref]
    rules: Rules,
    pub fingerprint: u64,
    first_place: Option<usize>,
}

/// The character that this window plays.
#[derive(Component, Clone, Copy)]
pub struct Me(pub CharacterId);

/// Takes the player to the place of this number.
#[derive(Message)]
pub struct Travel(pub usize);

pub fn plugin(app: &mut App) {
    app.add_message::<Travel>()
        .add_systems(Update, (take_character, travel).chain())
        .add_systems(FixedPostUpdate, apply_rules.after(AboardSystems::Publish));
}

impl Game {
    pub fn new(level: &mut Level, first_place: Option<&str>) -> Result<Self, Box<dyn std::error::Error>> {
        let rules = Rules::new(level)?;
        let names: Vec<_> = rules.places.iter().map(|place| place.name.as_str()).collect();
        let find = |wanted: &str| {
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            let number = names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
            number.ok_or(format!("there is no place `{wanted}`; this level has {known}"))
        };
        let first_place = first_place.map(find).transpose()?;
        Ok(Self { rules, fingerprint: level.fingerprint(), first_place })
    }
}

/// The world and the player's character in it.
#[derive(bevy::ecs::system::SystemParam)]
pub struct Scene<'w, 's> {
    pub world: Res<'w, AboardWorld>,
    me: Single<'w, 's, &'static Me>,
}

impl Scene<'_, '_> {
    pub fn me(&self) -> Result<CharacterRef<'_>> {
        Ok(self.world.character(self.me.0)?)
    }

    /// Whether it is at the helm of a ship that can leave the ground.
    pub fn flies(&self) -> Result<bool> {
        let me = self.me()?.id();
        let mut ships =
            self.world.bodies().filter(|body| body.pilot() == Some(me)).filter_map(|body| body.settings().ship);
        Ok(ships.any(|ship| ship.thrust.y > 0.0))
    }
}

/// At the start, and again if a load has given the character another entity.
fn take_character(
    mut commands: Commands,
    (world, mut game, options): (Res<AboardWorld>, ResMut<Game>, Res<Options>),
    (me, joined): (Query<&Me>, Query<Entity, With<LocalPlayer>>),
    mut travel: MessageWriter<Travel>,
) {
    let entity = if options.join.is_some() { joined.iter().next() } else { world.entity(game.player) };
    if let Some((entity, id)) = entity.filter(|_| me.is_empty()).and_then(|it| Some((it, world.id(it).ok()?))) {
        commands.entity(entity).insert(Me(id));
        travel.write_batch(game.first_place.take().map(Travel));
    }
}

fn travel(
    mut world: ResMut<AboardWorld>,
    game: Res<Game>,
    me: Single<&Me>,
    mut wishes: MessageReader<Travel>,
) -> Result {
    Ok(wishes.read().try_for_each(|Travel(place)| game.travel(&mut world, me.0, *place))?)
}

fn apply_rules(
    mut world: ResMut<AboardWorld>,
    (game, client): (Res<Game>, Option<Res<Client>>),
    me: Single<&Me>,
    mut last_tick: Local<u64>,
) -> Result {
    // A guest who waits for its host takes no step, and must not feel the same blows again.
    if std::mem::replace(&mut *last_tick, world.tick()) == world.tick() {
        return Ok(());
    }
    game.mind(&mut world, me.0)?;
    if client.is_none() {
        game.referee(&mut world)?;
    }
    Ok(())
}
