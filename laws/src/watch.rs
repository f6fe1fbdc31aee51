//! What must hold of every character in any scene: it passes through nothing, does not hang, and is not stuck.

use aboard::{CharacterId, CharacterRef, Object, State};
use glam::DVec3;

use crate::Verdict;
use crate::play::{Play, Thing};

/// Metres within which a character has stayed where it was; and for how many seconds it may do so in the air, and while
/// it is asked to go so many ways.
const STILL: f64 = 0.02;
const HANGING: f64 = 1.5;
const WAYS_TRIED: u32 = 12;
/// Metres that one who is held by walls may move by in a tick, and ticks in a row that it may go back and forth by more.
const JITTER: f64 = 0.001;
const SHAKING: u32 = 20;

struct Watched {
    thing: Thing,
    id: CharacterId,
    /// On the deck: its centre; that of its lower sphere, which a tilt does not move; the last move of that, and where
    /// it has stayed since some tick.
    centre: DVec3,
    base: DVec3,
    stride: DVec3,
    spot: DVec3,
    aloft_ticks: u32,
    wish: DVec3,
    ways_tried: u32,
    shaken_ticks: u32,
}

pub struct Watch(Vec<Watched>);

impl Watch {
    /// From after the first tick, in which each has found room.
    pub fn new(play: &Play) -> Self {
        let each = play.things.iter().filter_map(|thing| {
            let (Object::Character(id), centre) = (thing.id, play.place(thing)) else { return None };
            let (stride, wish) = (DVec3::ZERO, DVec3::ZERO);
            Some(Watched {
                thing: thing.clone(),
                id,
                centre,
                base: centre,
                stride,
                spot: centre,
                aloft_ticks: 0,
                wish,
                ways_tried: 0,
                shaken_ticks: 0,
            })
        });
        Self(each.collect())
    }

    /// After each tick.
    pub fn check(&mut self, play: &Play) -> Verdict {
        self.0.iter_mut().try_for_each(|watched| watched.check(play))
    }
}

impl Watched {
    fn check(&mut self, play: &Play) -> Verdict {
        let Ok(character) = play.world().character(self.id) else {
            return play.require(false, || "one is gone".into());
        };
        let (centre, name) = (play.place(&self.thing), self.thing.name.clone());
        let fail = |what: &'static str| move || format!("{name} {what} at {centre:.3}");
        let base =
            play.pose(play.deck.into()).inverse_point(character.pose().point(DVec3::Y * character.settings().radius));
        let is_moving_on = base.distance(self.spot) > STILL || character.is_crushed();
        if is_moving_on {
            self.spot = base;
            self.ways_tried = 0;
        }
        let is_aloft = matches!(character.state(), State::Fall | State::Slide | State::Jump);
        self.aloft_ticks = if is_aloft && !is_moving_on { self.aloft_ticks + 1 } else { 0 };
        let wish = character.input().direction;
        self.ways_tried += u32::from(std::mem::replace(&mut self.wish, wish) != wish && !has_company(character));
        let stride = base - std::mem::replace(&mut self.base, base);
        let last_centre = std::mem::replace(&mut self.centre, centre);
        let has_turned_back = std::mem::replace(&mut self.stride, stride).dot(stride) < 0.0 && stride.length() > JITTER;
        let is_alone = !has_company(character) && !character.is_crushed();
        self.shaken_ticks =
            if has_turned_back && is_alone { self.shaken_ticks + 2 } else { self.shaken_ticks.saturating_sub(1) };

        let is_hanging = f64::from(self.aloft_ticks) > HANGING * play.world().tick_rate();
        let fault = [
            (is_hanging, "hangs"),
            (self.ways_tried > WAYS_TRIED, "is stuck"),
            (self.shaken_ticks > SHAKING, "jitters"),
        ];
        let fault = fault.into_iter().find(|fault| fault.0).map(|fault| fault.1);
        let fault =
            fault.or_else(|| crosses_the_deck(play, last_centre, centre).then_some("has passed through a solid"));
        play.require(fault.is_none(), fail(fault.unwrap_or_default()))
    }
}

/// Whether something that moves is in its way.
fn has_company(character: CharacterRef) -> bool {
    character.contacts().any(|contact| !matches!(contact.object, Object::Solid(_)))
}

/// Whether a solid of the deck is across the straight way between two points of it.
fn crosses_the_deck(play: &Play, from: DVec3, to: DVec3) -> bool {
    let (world, deck) = (play.world(), play.pose(play.deck.into()));
    let is_deck =
        |object: Object| matches!(object, Object::Solid(id) if world.solid(id).is_ok_and(|it| it.frame() == play.deck));
    let ray =
        world.query().solids_only().only(&is_deck).ray(deck.point(from), deck.vector(to - from), from.distance(to));
    matches!(ray, Ok(Some(_)))
}
