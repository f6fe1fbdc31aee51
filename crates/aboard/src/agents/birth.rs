//! Making a chaser, in a place with a way to its target if there is one.

use aboard_math::Pose;
use fastrand::Rng;
use glam::DVec3;

use super::nursery::{Cradle, Nursery};
use super::places::{Spot, SpotKind};
use super::{Agents, Spawner};
use crate::character::CharacterNode;
use crate::kinematic::Rider;
use crate::navigation::{Chart, Gauge, JUMP_CLEARANCE, Navigator, Reach, Search, Site, Terms, Until};
use crate::space::placement::Placement;
use crate::{Character, CharacterId, Event, Shape, SpawnerId};

/// Columns that one birth tries.
const TRIES: usize = 64;
/// Metres that a chaser with the default settings jumps up, at least.
const CLIMB: f64 = 1.0;

impl Agents<'_> {
    pub(super) fn give_birth(
        &mut self,
        navigator: &mut Navigator,
        (id, spawner): (SpawnerId, &Spawner),
        random: &mut Rng,
    ) -> Option<CharacterId> {
        let nursery = Nursery::of(self.scene.stage, spawner).ok()?;
        let mut columns =
            (0..TRIES).map(|_| self.free_places(&nursery, spawner, random)).filter(|places| !places.is_empty());
        let first = columns.next()?;
        let gravity =
            Chart::at(&self.scene, first[0].frame, first[0].feet.point(DVec3::Y)).map_or(0.0, |(_, gravity)| gravity);
        let mut character = spawner.character.clone().unwrap_or_else(|| {
            let needed = (2.0 * gravity * (nursery.block_height().max(CLIMB) + JUMP_CLEARANCE)).sqrt();
            Character::new().tuned(|settings| settings.jump_speed = needed.clamp(settings.jump_speed, 1e3))
        });
        let Cradle { frame, feet } = self.choose(navigator, spawner, (&character, gravity), &first, columns)?;
        // A placement is measured before the frame's scale, and these feet after it.
        character.placement = Placement { user_id: character.placement.user_id, ..Placement::default() };
        let character = self.characters.add(self.scene.stage, self.moves, character).ok()?;
        let node = &mut self.characters[character];
        node.rider = Rider::new(frame, CharacterNode::place_for(feet, node.own.settings.radius));
        self.events.push(Event::Spawned { character, spawner: id });
        Some(character)
    }

    /// A place with a way to the target comes before a roof or a sealed cave. Until that is known, one that is about level with it does.
    fn choose(
        &self,
        navigator: &mut Navigator,
        spawner: &Spawner,
        (character, gravity): (&Character, f64),
        first: &[Cradle],
        mut others: impl Iterator<Item = Vec<Cradle>>,
    ) -> Option<Cradle> {
        let (surveyor, frames, steering) = (self.surveyor(), &self.scene.stage.frames, spawner.steering());
        let targets = surveyor.goals(&steering.goal);
        let target = targets.first().map(|(_, spot)| frames[spot.frame].pose.point(spot.point))?;
        let rise = |it: &&Cradle| (frames[it.frame].pose * it.feet).inverse_point(target).y.abs();
        let guess = |others: &mut dyn Iterator<Item = Vec<Cradle>>| {
            let most_level = |places: &[Cradle]| places.iter().min_by(|a, b| rise(a).total_cmp(&rise(b))).copied();
            let mut each = most_level(first).into_iter().chain(others.filter_map(|places| most_level(&places)));
            each.find(|it| rise(&it) <= spawner.max_drop).or(most_level(first))
        };
        if !navigator.may_search() {
            return guess(&mut others);
        }
        let (settings, gravity) = (&character.settings, gravity * character.settings.gravity_scale);
        let (gauge, reach) = (
            Gauge::new(settings, gravity, steering.through, steering.swims),
            Reach::new(settings, gravity, steering.max_drop),
        );
        let goals = Vec::from_iter(targets.iter().map(|&(_, spot)| surveyor.find(navigator, spot, gauge, &[]).site()));
        let site_of = |navigator: &mut Navigator, it: &Cradle| -> Option<Site> {
            surveyor
                .find(
                    navigator,
                    Spot { frame: it.frame, point: it.feet.position, kind: SpotKind::Point },
                    gauge,
                    &goals,
                )
                .site()
        };
        let sites = Vec::from_iter(first.iter().filter_map(|it| site_of(navigator, it)));
        let search = Search::run(navigator, &goals, &sites, Terms { until: Until::OneIsFound, ..Terms::new(reach) });
        let mut has_way = |it: &Cradle| site_of(navigator, it).is_some_and(|site| search.goal_from(site).is_some());
        match first.iter().copied().find(|it| has_way(it)) {
            None if search.is_complete && !sites.is_empty() => others.flatten().find(has_way).or(first.last().copied()),
            found => found.or_else(|| guess(&mut others)),
        }
    }

    /// In a random column, from the top down.
    fn free_places(&self, nursery: &Nursery, spawner: &Spawner, random: &mut Rng) -> Vec<Cradle> {
        let (settings, frames) = (spawner.settings(), &self.scene.stage.frames);
        // A little smaller, so that the floor does not count.
        let body = Shape::capsule(0.95 * settings.radius, 0.95 * settings.height);
        let mut places = nursery.column(&self.scene, spawner, random);
        places.retain(|&Cradle { frame, feet }| {
            let centre = frames[frame].pose * Pose { position: feet.point(DVec3::Y * settings.height / 2.0), ..feet };
            // Nothing rides what hangs from a character.
            frames.check_rideable(frame).is_ok()
                && self.query().mask(settings.mask).overlap(&body, centre).is_ok_and(|hits| hits.is_empty())
        });
        places
    }
}
