//! Others are seen late. Two who walk at each other would each stop at where the other was, and so pass or overlap.

use aboard::glam::DVec3;
use aboard::replica::{self, Thing};
use aboard::{CharacterId, CharacterRef, World};

/// Seconds of delay beyond which it is a guess that the other still walks the same way.
const MAX_SECONDS: f64 = 0.75;

/// Metres by which another may stand in the client's character without pushing it. Two who lean on each other would
/// otherwise each give way to where the other was, and rock for good.
const GIVE: f64 = 0.15;

/// Metres of the overlap that still count in each tick, so that leaning on gains no ground.
const FIRMNESS: f64 = 3e-4;

/// The characters that have been put, for the client's own move, where they are by now.
#[derive(Default)]
pub(super) struct Oncoming(Vec<(CharacterId, DVec3)>);

impl Oncoming {
    /// `seconds` is how late others are seen. None is brought farther than to touch the client's character.
    pub fn bring_forward(&mut self, world: &mut World, own: CharacterId, seconds: f64) {
        let Ok(character) = world.character(own) else { return };
        let others = world.characters().filter(|other| other.id() != own && other.frame() == character.frame());
        self.0.extend(others.filter_map(|other| Some((other.id(), offset(world, other, character, seconds)?))));
        self.0.iter().for_each(|&(id, offset)| replica::shift(world, id, offset));
    }

    pub fn put_back(&mut self, world: &mut World) {
        self.0.drain(..).for_each(|(id, offset)| replica::shift(world, id, -offset));
    }
}

/// None if it neither touches `own` nor comes to within a stride of it.
fn offset(world: &World, other: CharacterRef, own: CharacterRef, seconds: f64) -> Option<DVec3> {
    let [theirs, ours] = [other, own].map(|it| replica::rider(world, Thing::Character(it.id())));
    let (theirs, ours) = theirs.zip(ours).filter(|(theirs, _)| theirs.is_grounded)?;
    let (apart, touch) = (ours.positions[1] - theirs.positions[1], own.settings().radius + other.settings().radius);
    if apart.length() < touch {
        let away = (-apart).reject_from_normalized(ours.up).try_normalize()?;
        return Some(away * (touch - apart.length() - FIRMNESS).clamp(0.0, GIVE));
    }
    let (direction, speed) = (theirs.velocity.try_normalize()?, theirs.velocity.length());
    let (along, aside) = (apart.dot(direction), apart.reject_from_normalized(direction).length());
    let room = along - (touch * touch - aside * aside).max(0.0).sqrt();
    let (travel, stride) = (speed * seconds.min(MAX_SECONDS), 2.0 * ours.velocity.length() / world.tick_rate());
    let is_head_on = ours.velocity.dot(direction) <= 0.0 && aside < touch;
    (is_head_on && room > 0.0 && room < travel + stride + touch).then(|| direction * travel.min(room))
}
