//! The host's word on a body is a round trip old by the client's tick. The client simulates the bodies near it over that
//! time, in a copy of its world, so that its own ship answers at once and all that it may meet is of the same moment.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use aboard::glam::DVec3;
use aboard::replica::{self, BodyKind, Effort, Helm, Orientation, PoseUpdate, Thing};
use aboard::{CharacterId, FrameId, Pose, World, rotation};

use crate::Fault;
use crate::sample::{self, Played};
use crate::smoothing::HandoverSmoother;
use crate::stream::Connection;

/// How often the forecast starts again from the host's word.
const REPLAYS_PER_SECOND: f64 = 10.0;
/// From older word than this, a replay would stall the game and tell little.
const MAX_SECONDS: f64 = 2.0;
/// The nearest are taken. A replay costs a tick of theirs for each tick of delay.
const MAX_BODIES: usize = 32;
/// Metres within which ships and fast bodies are forecast, and any other body that they might hit.
const FAST_RANGE: f64 = 1000.0;
const SLOW_RANGE: f64 = 200.0;
/// Metres a second. Anything slower is hardly out of place, and is better seen along with whoever pushes it.
const FAST: f64 = 6.0;
/// Metres, and metres a second, within which a forecast is only the rounding of a body that the host has at rest.
const AT_REST: f64 = 0.005;

/// What the client's own character did to bodies in one tick.
struct Doing {
    tick: u64,
    helm: Option<(FrameId, Option<Helm>)>,
    efforts: Vec<(FrameId, Effort)>,
}

#[derive(Default)]
pub(super) struct Forecast {
    copy: World,
    /// Each with the host's word that it started from.
    bodies: BTreeMap<FrameId, PoseUpdate>,
    /// Those that have entered or left the forecast in this tick.
    switched: BTreeSet<FrameId>,
    /// The host's tick that it started from.
    start: u64,
    doings: VecDeque<Doing>,
    flown: Option<FrameId>,
}

impl Forecast {
    pub fn bodies(&self) -> impl Iterator<Item = FrameId> {
        self.bodies.keys().copied()
    }

    pub fn has(&self, thing: Thing) -> bool {
        matches!(thing, Thing::Frame(id) if self.bodies.contains_key(&id))
    }

    pub fn has_switched(&self, thing: Thing) -> bool {
        matches!(thing, Thing::Frame(id) if self.switched.contains(&id))
    }

    /// Where a thing is at the end of the tick, if it is forecast.
    pub fn pose_update(&self, thing: Thing) -> Option<PoseUpdate> {
        let Thing::Frame(id) = thing else { return None };
        let (hosts, ours) = (self.bodies.get(&id)?, replica::pose_update(&self.copy, thing)?);
        let has_stayed = ours.frame == hosts.frame
            && ours.position.distance(hosts.position) < AT_REST
            && fastest_part(&ours) < AT_REST;
        Some(if has_stayed && fastest_part(hosts) == 0.0 { *hosts } else { ours })
    }

    /// Works out the tick that `world` is about to step.
    pub fn advance(
        &mut self,
        world: &World,
        own: CharacterId,
        connection: &Connection,
        smoother: &mut HandoverSmoother,
    ) -> Result<(), Fault> {
        let (coming, start) = (world.tick() + 1, connection.time() as u64);
        let has_taken_helm = self.note_doing(world, own);
        self.switched.clear();
        let is_running = !self.bodies.is_empty() && self.copy.tick() == world.tick();
        if is_running {
            self.step();
        }
        let interval = (world.tick_rate() / REPLAYS_PER_SECOND).ceil() as u64;
        let is_recent = start < coming && (coming - start) as f64 <= MAX_SECONDS * world.tick_rate();
        let has_skipped = !is_running && !self.bodies.is_empty();
        if is_recent && (start >= self.start + interval || has_taken_helm || has_skipped) {
            let old: BTreeMap<_, _> =
                self.bodies().filter_map(|id| Some((id, self.pose_update(Thing::Frame(id))?))).collect();
            self.replay(world, own, connection)?;
            self.switched.extend(old.keys().filter(|id| !self.bodies.contains_key(id)));
            for &id in self.bodies.keys() {
                let (old, new) = (old.get(&id).filter(|_| is_running), self.pose_update(Thing::Frame(id)));
                match old.zip(new) {
                    Some((old, new)) if old.frame == new.frame => {
                        smoother.hide_jump(Thing::Frame(id), pose(old), pose(&new))
                    }
                    _ => drop(self.switched.insert(id)),
                }
            }
        } else if has_skipped {
            self.switched.extend(std::mem::take(&mut self.bodies).into_keys());
        }
        Ok(())
    }

    /// Returns whether the character has just begun to fly a ship.
    fn note_doing(&mut self, world: &World, own: CharacterId) -> bool {
        let (tick, flown) = (world.tick() + 1, replica::flown_by(world, own));
        let last = std::mem::replace(&mut self.flown, flown);
        // The host's word still has the helm of a pilot who has just stood up.
        let helm = flown.or(last).map(|ship| (ship, replica::helm_of(world, ship)));
        let efforts = self.bodies().filter_map(|id| Some((id, replica::effort_on(world, id)?))).collect();
        let kept = (MAX_SECONDS * world.tick_rate()) as u64;
        while self.doings.pop_front_if(|doing| doing.tick + kept < tick).is_some() {}
        self.doings.push_back(Doing { tick, helm, efforts });
        flown.is_some() && flown != last
    }

    fn step(&mut self) {
        let place = self.doings.binary_search_by_key(&(self.copy.tick() + 1), |doing| doing.tick);
        let doing = place.ok().map(|place| &self.doings[place]);
        replica::step_bodies(&mut self.copy, doing.and_then(|it| it.helm), doing.map_or(&[], |it| &it.efforts));
    }

    fn replay(&mut self, world: &World, own: CharacterId, connection: &Connection) -> Result<(), Fault> {
        self.start = connection.time() as u64;
        self.bodies = self.choose(world, own, connection)?;
        if self.bodies.is_empty() {
            return Ok(());
        }
        replica::copy_at(&mut self.copy, world, self.start);
        for (&id, seen) in &self.bodies {
            replica::release_body(&mut self.copy, id, seen);
        }
        while self.copy.tick() <= world.tick() {
            self.step();
        }
        Ok(())
    }

    /// None unless one of them is under way, or about to be.
    fn choose(
        &self,
        world: &World,
        own: CharacterId,
        connection: &Connection,
    ) -> Result<BTreeMap<FrameId, PoseUpdate>, Fault> {
        let Ok(character) = world.character(own) else { return Ok(BTreeMap::new()) };
        let carriers: Vec<_> = sample::lineage(world, character.frame()).collect();
        let (mut near, mut is_needed) = (Vec::new(), self.flown.is_some());
        for (id, kind) in replica::bodies(world).filter(|it| it.1 != BodyKind::Cargo) {
            let played = sample::play(&connection.tracks, Thing::Frame(id), self.start as f64, world.tick_rate())?;
            let (Some(played), Ok(frame)) = (played, world.frame(id)) else { continue };
            let is_carrier = carriers.contains(&id);
            let distance = if is_carrier { 0.0 } else { frame.pose().position.distance(character.pose().position) };
            let is_moving = fastest_part(&played.seen) > 0.0;
            // One that has been forecast stays so until it stops, or it would fall back a little.
            let is_followed = is_carrier || kind == BodyKind::Ship || self.bodies.contains_key(&id);
            let is_under_way = played.seen.velocity.length() > FAST || (is_moving && is_followed);
            if distance < if is_under_way { FAST_RANGE } else { SLOW_RANGE } {
                near.push((distance, id, brought_up_to_date(played, world.tick_rate())));
                is_needed |= is_under_way;
            }
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.truncate(if is_needed { MAX_BODIES } else { 0 });
        Ok(near.into_iter().map(|(_, id, seen)| (id, seen)).collect())
    }
}

fn pose(seen: &PoseUpdate) -> Pose {
    match seen.orientation {
        Orientation::Free { rotation, .. } => Pose { position: seen.position, rotation },
        Orientation::Upright { .. } => Pose::at(seen.position),
    }
}

/// Metres a second of its origin, or of a point a metre from that about it.
fn fastest_part(seen: &PoseUpdate) -> f64 {
    let spin = if let Orientation::Free { spin, .. } = seen.orientation { spin } else { DVec3::ZERO };
    seen.velocity.length().max(spin.length())
}

/// Far bodies are not told of in every tick.
fn brought_up_to_date(Played { mut seen, slack, .. }: Played, tick_rate: f64) -> PoseUpdate {
    let seconds = (-slack / tick_rate).clamp(0.0, MAX_SECONDS);
    seen.position += seen.velocity * seconds;
    if let Orientation::Free { rotation, spin, .. } = &mut seen.orientation {
        *rotation = rotation::from_turn(*spin * seconds.to_degrees()) * *rotation;
    }
    seen
}
