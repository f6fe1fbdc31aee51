//! A frame to build a scene on, with everything given and read in that frame's coordinates.

use aboard::glam::DVec3;
use aboard::{
    Character, CharacterId, CharacterRef, CharacterSettings, Crate, CrateId, CrateRef, Event, Frame, FrameId, Input,
    Pose, Rotator, Solid, SolidId, Space, State, Volume, VolumeId, World,
};

use crate::support::*;

pub struct Yard {
    pub world: World,
    pub deck: FrameId,
}

/// In the axes of the frame that the character is in.
pub fn toward(direction: impl Into<DVec3>) -> Input {
    Input::walk(direction.into()).in_space(Space::Frame)
}

impl Yard {
    /// With no floor.
    pub fn on(frame: Frame) -> Self {
        let mut world = World::default();
        let deck = world.add_frame(frame).unwrap();
        Self { world, deck }
    }

    /// Still, and turning far from the origin.
    pub fn empty() -> [Self; 2] {
        still_and_turning_frames().map(Self::on)
    }

    pub fn floored() -> [Self; 2] {
        Self::empty().map(Self::with_floor)
    }

    pub fn with_floor(mut self) -> Self {
        floor(&mut self.world, self.deck, 200.0);
        self
    }

    pub fn block(&mut self, size: [f64; 3], centre: [f64; 3]) -> SolidId {
        block(&mut self.world, self.deck, size, centre)
    }

    pub fn solid(&mut self, solid: Solid) -> SolidId {
        self.world.add_solid(solid.on(self.deck)).unwrap()
    }

    pub fn volume(&mut self, volume: Volume) -> VolumeId {
        self.world.add_volume(volume.on(self.deck)).unwrap()
    }

    pub fn frame(&mut self, frame: Frame) -> FrameId {
        self.world.add_frame(frame.on(self.deck)).unwrap()
    }

    /// It faces +X.
    pub fn person(&mut self, feet: [f64; 3]) -> CharacterId {
        self.tuned_person(feet, |_| {})
    }

    pub fn tuned_person(&mut self, feet: [f64; 3], change: impl FnOnce(&mut CharacterSettings)) -> CharacterId {
        let person = Character::new().on(self.deck).at(feet).rotated(Rotator::from_yaw(-90.0));
        self.world.add_character(person.tuned(change)).unwrap()
    }

    pub fn put(&mut self, new: Crate) -> CrateId {
        self.world.add_crate(new.on(self.deck)).unwrap()
    }

    pub fn cube(&mut self, centre: [f64; 3]) -> CrateId {
        self.put(Crate::new().at(centre))
    }

    pub fn play(&mut self, seconds: f64) -> Vec<Event> {
        play(&mut self.world, seconds)
    }

    pub fn hold(&mut self, who: CharacterId, input: Input, seconds: f64) -> Vec<Event> {
        self.world.set_input(who, input).unwrap();
        self.play(seconds)
    }

    /// What `read` gives after each tick.
    pub fn watch<T>(&mut self, seconds: f64, mut read: impl FnMut(&Self) -> T) -> Vec<T> {
        let ticks = (seconds * self.world.tick_rate()).round() as usize;
        let step = |_| {
            self.world.step();
            read(self)
        };
        (0..ticks).map(step).collect()
    }

    /// Holds an input until the character is in a state, which must be within five seconds.
    #[track_caller]
    pub fn hold_until(&mut self, who: CharacterId, input: Input, state: State) {
        self.world.set_input(who, input).unwrap();
        for _ in 0..(5.0 * self.world.tick_rate()) as usize {
            self.world.step();
            if self.state(who) == state {
                return;
            }
        }
        panic!("never {state:?}, but {:?} at {}", self.state(who), self.feet(who));
    }

    pub fn view(&self, who: CharacterId) -> CharacterRef<'_> {
        self.world.character(who).unwrap()
    }

    pub fn state(&self, who: CharacterId) -> State {
        self.view(who).state()
    }

    pub fn pose(&self, who: CharacterId) -> Pose {
        pose_in(&self.world, who, self.deck)
    }

    pub fn feet(&self, who: CharacterId) -> DVec3 {
        self.pose(who).position
    }

    pub fn up(&self, who: CharacterId) -> DVec3 {
        self.pose(who).vector(DVec3::Y)
    }

    pub fn crate_ref(&self, id: CrateId) -> CrateRef<'_> {
        self.world.crate_ref(id).unwrap()
    }

    pub fn crate_pose(&self, id: CrateId) -> Pose {
        self.crate_ref(id).pose().relative_to(self.world.frame(self.deck).unwrap().pose())
    }

    pub fn centre(&self, id: CrateId) -> DVec3 {
        self.crate_pose(id).position
    }
}
