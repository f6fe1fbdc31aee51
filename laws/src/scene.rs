//! The text of a level, and the frames and rooms that scenes are set in.

use std::fmt::Write as _;

use glam::DVec3;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// To a thousandth, so that a level is short to read.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        ((low + (high - low) * self.0.f64()) * 1e3).round() / 1e3
    }

    pub fn vector(&mut self, most: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-most, most)))
    }

    pub fn count(&mut self, range: std::ops::RangeInclusive<usize>) -> usize {
        self.0.usize(range)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.0.f64() < share
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.0.shuffle(items);
    }

    pub fn tick_rate(&mut self) -> f64 {
        self.pick(&[20.0, 30.0, 60.0, 60.0, 60.0, 144.0, 240.0])
    }
}

/// How the frame `deck`, which a scene is set on, moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deck {
    /// It is part of the world, and carries nothing.
    Ground,
    Parked,
    Steady(DVec3),
    Ferry,
    Swaying,
    Lift,
    /// A body, with its own gravity, where there is no other.
    Ship,
}

impl Deck {
    /// One on which a scene must play as on the ground.
    pub fn steady(dice: &mut Dice) -> Self {
        let speed = dice.pick(&[2.0, 30.0, 300.0]);
        let velocity = dice.vector(speed);
        dice.pick(&[Self::Ground, Self::Parked, Self::Steady(velocity), Self::Steady(velocity)])
    }

    /// One that neither tilts nor is a body.
    pub fn level(dice: &mut Dice) -> Self {
        let steady = Self::steady(dice);
        dice.pick(&[steady, steady, Self::Ferry, Self::Lift])
    }

    pub fn any(dice: &mut Dice) -> Self {
        let steady = Self::steady(dice);
        dice.pick(&[steady, steady, Self::Ferry, Self::Swaying, Self::Lift, Self::Ship])
    }

    fn keys(self) -> String {
        match self {
            Self::Ground => "static = true".into(),
            Self::Parked => String::new(),
            Self::Steady(velocity) => format!("velocity = {velocity}"),
            Self::Ferry => "velocity = [31, 0, -12]\nspin = [0, 35, 0]".into(),
            Self::Swaying => "sway = { shift = [0.5, 0.4, 0], turn = [6, 3, 9], period = 5 }".into(),
            Self::Lift => "path = { points = [[0, 0, 0], [2, 6, 0]], speed = 3 }".into(),
            Self::Ship => "velocity = [40, -7, 90]\nbody = { mass = 50000 }".into(),
        }
    }
}

/// What a room's walls are made of.
#[derive(Clone, Copy)]
pub enum Walls {
    Boxes { thickness: f64 },
    Mesh,
    Voxels,
}

impl Walls {
    pub fn any(dice: &mut Dice) -> Self {
        let thickness = dice.pick(&[0.01, 0.1, 0.5]);
        dice.pick(&[Self::Boxes { thickness }, Self::Boxes { thickness }, Self::Mesh, Self::Voxels])
    }
}

/// Half of a room's width, and its height. Its floor is y = 0.
pub const HALF_WIDTH: f64 = 4.0;
pub const HEIGHT: f64 = 6.0;

#[derive(Clone)]
pub struct Scene {
    pub text: String,
    pub tick_rate: f64,
    pub seconds: f64,
}

impl Scene {
    pub fn new(tick_rate: f64, seconds: f64, deck: Deck) -> Self {
        let gravity = if deck == Deck::Ship { 0.0 } else { -9.81 };
        let text = format!("version = 1\ntick_rate = {tick_rate}\nseconds = {seconds}\ngravity = [0, {gravity}, 0]\n");
        let mut scene = Self { text, tick_rate, seconds };
        scene.add("frame", format!("name = \"deck\"\n{}", deck.keys()));
        scene
    }

    /// With the gravity that a ship has of its own.
    pub fn with_gravity(tick_rate: f64, seconds: f64, deck: Deck) -> Self {
        let mut scene = Self::new(tick_rate, seconds, deck);
        if deck == Deck::Ship {
            scene.on_deck("field", "direction = [0, -9.81, 0]\nbox = [60, 60, 60]");
        }
        scene
    }

    pub fn ticks(&self) -> u64 {
        (self.seconds * self.tick_rate).round() as u64
    }

    pub fn add(&mut self, table: &str, keys: impl AsRef<str>) {
        write!(self.text, "\n[[{table}]]\n{}\n", keys.as_ref().trim_end()).ok();
    }

    pub fn on_deck(&mut self, table: &str, keys: impl AsRef<str>) {
        self.add(table, format!("frame = \"deck\"\n{}", keys.as_ref()));
    }

    pub fn interior(&mut self) {
        self.interior_of(40.0);
    }

    pub fn perhaps_interior(&mut self, dice: &mut Dice) {
        if dice.chance(0.5) {
            self.interior();
        }
    }

    pub fn any_room(&mut self, dice: &mut Dice) {
        self.room(Walls::any(dice));
        self.perhaps_interior(dice);
    }

    pub fn interior_of(&mut self, size: f64) {
        self.on_deck("interior", format!("box = [{size}, {size}, {size}]"));
    }

    pub fn floor(&mut self, width: f64) {
        self.on_deck("solid", format!("box = [{width}, 1, {width}]\nposition = [0, -0.5, 0]"));
    }

    pub fn room(&mut self, walls: Walls) {
        let (half, centre) = (DVec3::new(HALF_WIDTH, HEIGHT / 2.0, HALF_WIDTH), DVec3::Y * (HEIGHT / 2.0));
        let sides = (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]);
        match walls {
            Walls::Boxes { thickness } => sides.for_each(|(axis, side)| {
                let mut size = (half + thickness) * 2.0;
                size[axis] = thickness;
                let position = centre + DVec3::AXES[axis] * (side * (half[axis] + thickness / 2.0));
                self.on_deck("solid", format!("box = {size}\nposition = {position}"));
            }),
            Walls::Mesh => sides.for_each(|(axis, side)| {
                let rotation = ["{ roll = 90 }", "{}", "{ pitch = 90 }"][axis];
                let position = centre + DVec3::AXES[axis] * (side * half[axis]);
                let flat = format!("height_field = {{ heights = {:?}, spacing = 2.5 }}", [[0; 5]; 5]);
                self.on_deck("solid", format!("{flat}\nrotation = {rotation}\nposition = {position}"));
            }),
            Walls::Voxels => {
                let shell = "{ from = [-9, -1, -9], to = [8, 12, 8], block = \"stone\" }";
                let hollow = "{ from = [-8, 0, -8], to = [7, 11, 7], block = \"air\" }";
                self.on_deck("voxels", format!("cell = 0.5\nfill = [{shell}, {hollow}]"));
            }
        }
    }
}
