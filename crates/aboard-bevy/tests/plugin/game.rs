//! An app whose clock the test turns.

use std::time::Duration;

use aboard_bevy::Id;
use aboard_bevy::prelude::*;
use bevy::ecs::component::Mutable;
use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    pub rate: f64,
}

/// Plays a test at 30, 60 and 144 frames a second.
pub fn at_each_rate(new: impl Fn() -> Game, test: impl Fn(&mut Game)) {
    for rate in [30.0, 60.0, 144.0] {
        println!("at {rate} frames a second");
        test(new().frame_rate(rate));
    }
}

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

impl Game {
    /// At 60 ticks and 60 frames a second.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with_assets() -> Self {
        Self::with(add_assets)
    }

    pub fn with(plugins: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin));
        plugins(&mut app);
        app.add_plugins(AboardPlugin).insert_resource(Time::<Fixed>::from_hz(60.0));
        app.finish();
        app.cleanup();
        // Tests already run side by side, and unoptimised Bevy spends most of its time in handing systems to threads.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
        }
        let mut game = Self { app, rate: 60.0 };
        game.frame_rate(60.0).listen::<Refused>().update();
        game
    }

    pub fn frame_rate(&mut self, rate: f64) -> &mut Self {
        self.rate = rate;
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / rate)));
        self
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    pub fn seconds(&mut self, seconds: f64) {
        self.frames((seconds * self.rate).round() as usize);
    }

    /// Runs a system in the next frame's `Update`, and no later.
    pub fn once<M>(&mut self, system: impl IntoSystem<(), (), M> + 'static) {
        self.add_systems(Update, system.run_if(run_once)).update();
    }

    /// For what another thread is doing.
    pub fn until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..20_000 {
            self.update();
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        unreachable!("{what} never happened");
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    /// With its top at 0.
    pub fn floor(&mut self) -> Entity {
        self.spawn((Solid::cuboid([200.0, 1.0, 200.0]), at(0.0, -0.5, 0.0)))
    }

    /// A frame with a disc whose top is at 0, and a character 5 m from its axis.
    pub fn deck(&mut self, bundle: impl Bundle) -> (Entity, Entity) {
        let deck = self.spawn((Frame, bundle, children![(Solid::cylinder(10.0, 1.0), at(0.0, -0.5, 0.0))]));
        (deck, self.spawn((Character::new(), ChildOf(deck), at(5.0, 0.0, 0.0))))
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    #[track_caller]
    pub fn get<T: Component>(&self, entity: Entity) -> &T {
        self.world().get(entity).unwrap()
    }

    #[track_caller]
    pub fn edit<T: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, T> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn all<T: Component>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<T>>().iter(self.world()).collect()
    }

    pub fn named(&mut self, name: &str) -> Option<Entity> {
        self.all::<Name>().into_iter().find(|&entity| self.get::<Name>(entity).as_str() == name)
    }

    /// Where it is drawn.
    #[track_caller]
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    /// Where it is drawn, in the coordinates of another as that is drawn.
    pub fn position_on(&self, entity: Entity, frame: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).reparented_to(self.get(frame)).translation
    }

    pub fn status(&self, character: Entity) -> &CharacterStatus {
        self.get(character)
    }

    pub fn aboard(&self) -> &AboardWorld {
        self.world().resource()
    }

    pub fn aboard_mut(&mut self) -> Mut<'_, AboardWorld> {
        self.world_mut().resource_mut()
    }

    #[track_caller]
    pub fn id<I: Id>(&self, entity: Entity) -> I {
        self.aboard().id(entity).unwrap()
    }

    pub fn listen<M: Message + Clone>(&mut self) -> &mut Self {
        let note = |mut cursor: Local<MessageCursor<M>>, all: Res<Messages<M>>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(cursor.read(&all).cloned());
        };
        self.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, note);
        self
    }

    /// Since the last call.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>().0)
    }

    pub fn refusals(&mut self) -> Vec<(Entity, String)> {
        self.heard::<Refused>().into_iter().map(|refused| (refused.entity, refused.error.to_string())).collect()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.refusals(), [], "refusals that the test did not look at");
        }
    }
}

pub fn add_assets(app: &mut App) {
    app.add_plugins(AssetPlugin::default()).init_asset::<Mesh>().init_asset::<Image>();
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

/// Metres that may lie between a rider and what it rests on.
pub const GAP: f32 = 0.02;

#[track_caller]
pub fn assert_near(found: Vec3, wanted: impl Into<Vec3>, tolerance: f32) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) <= tolerance, "{found} is not within {tolerance} of {wanted}");
}
