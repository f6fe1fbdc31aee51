//! A player that is told where to go.

use aboard::glam::DVec3;
use aboard::{CharacterId, CharacterRef, FrameId, Input, IntoVector, Pose, World};
use aboard_level::{Level, Names};
use sandbox::{Progress, Rules};

pub struct Bot {
    pub world: World,
    pub names: Names,
    pub rules: Rules,
    pub id: CharacterId,
}

impl Bot {
    pub fn in_level(text: &str) -> Self {
        let mut level = Level::parse("level.toml", text).unwrap();
        let rules = Rules::new(&mut level).unwrap();
        let (world, names, _) = level.into_parts();
        Self { world, names, id: rules.player, rules }
    }

    pub fn at(place: &str) -> Self {
        let mut bot = Self::in_level(sandbox::LEVEL);
        bot.travel(place);
        bot
    }

    pub fn travel(&mut self, place: &str) {
        let place = self.rules.places.iter().position(|it| it.name == place).unwrap();
        self.rules.travel(&mut self.world, self.id, place).unwrap();
        self.hold(0.3, Input::new());
    }

    pub fn me(&self) -> CharacterRef<'_> {
        self.world.character(self.id).unwrap()
    }

    pub fn progress(&self) -> Progress<'_> {
        Progress::of(self.me()).unwrap()
    }

    pub fn has_star(&self, name: &str) -> bool {
        self.progress().has(self.rules.stars.iter().find(|star| star.name == name).unwrap())
    }

    pub fn frame(&self, name: &str) -> FrameId {
        self.names.frame(name).unwrap()
    }

    pub fn pose_of(&self, frame: &str) -> Pose {
        self.world.frame(self.frame(frame)).unwrap().pose()
    }

    pub fn feet_in(&self, frame: &str) -> DVec3 {
        self.pose_of(frame).inverse_point(self.me().pose().position)
    }

    pub fn stands_on(&self, frame: &str) -> bool {
        self.me().ground().is_some_and(|ground| ground.frame == self.frame(frame))
    }

    /// From its feet to a point of a frame.
    pub fn way_to(&self, frame: &str, point: impl IntoVector) -> DVec3 {
        self.pose_of(frame).point(point) - self.me().pose().position
    }

    pub fn level(&self, vector: DVec3) -> DVec3 {
        vector.reject_from(self.me().up())
    }

    pub fn tick(&mut self, input: Input) {
        self.world.set_input(self.id, input).unwrap();
        self.world.step();
        self.rules.mind(&mut self.world, self.id).unwrap();
        self.rules.referee(&mut self.world).unwrap();
    }

    pub fn hold(&mut self, seconds: f64, input: Input) {
        (0..(seconds * 60.0) as u32).for_each(|_| self.tick(input));
    }

    /// Plays what `decide` says until it says none, which must be within a minute.
    #[track_caller]
    pub fn play(&mut self, mut decide: impl FnMut(&Self) -> Option<Input>) {
        for _ in 0..3600 {
            let Some(input) = decide(self) else { return };
            self.tick(input);
        }
        let me = self.me();
        panic!(
            "stuck: {:?} at {:.2} in {}",
            me.state(),
            me.local_pose().position,
            self.names.label(&self.world, me.frame())
        );
    }

    #[track_caller]
    pub fn hold_until(&mut self, input: Input, done: impl Fn(&Self) -> bool) {
        self.play(|bot| (!done(bot)).then_some(input));
    }

    #[track_caller]
    pub fn walk_to(&mut self, frame: &str, point: impl IntoVector + Copy) {
        self.play(|bot| {
            let way = bot.level(bot.way_to(frame, point));
            (way.length() > 0.1 || !bot.me().is_grounded()).then(|| Input::walk(way * 2.0))
        });
    }

    /// Waits until a point of a frame is within a jump, and jumps onto it.
    #[track_caller]
    pub fn hop_to(&mut self, frame: &str, point: [f64; 3]) {
        self.hold_until(Input::new(), |bot| {
            let way = bot.way_to(frame, point);
            bot.level(way).length() < 3.9 && (-1.0..1.3).contains(&way.y)
        });
        let toward = |bot: &Self| bot.level(bot.way_to(frame, point));
        self.play(|bot| (toward(bot).length() > 3.1).then(|| Input::walk(toward(bot))));
        self.tick(Input::walk(toward(self)).jumping(true));
        self.play(|bot| (!bot.me().is_grounded()).then(|| Input::walk(toward(bot)).jumping(true)));
        assert!(self.stands_on(frame) && (self.feet_in(frame).y - point[1]).abs() < 0.2, "missed {frame} at {point:?}");
        self.walk_to(frame, point);
    }
}
