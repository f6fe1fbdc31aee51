//! Turns the world's record of changes into what clients must be told.

use std::collections::{BTreeMap, BTreeSet};

use aboard::glam::DVec3;
use aboard::replica::{Change, Description, MoveStatus};
use aboard::{ChangeReader, Changes, CharacterId, Event, FrameId, Object, World};

use crate::move_status::KnownStatus;
use crate::protocol::Fill;

#[derive(Default)]
pub(super) struct Watcher {
    reader: ChangeReader,
    /// What clients know.
    known: BTreeMap<Object, Description>,
    statuses: BTreeMap<CharacterId, KnownStatus>,
    /// Where they may have data, which another world at the same tick may lack.
    data: BTreeMap<Object, BTreeSet<String>>,
    gravity: DVec3,
    /// The frames that were held up in the last tick. No change is recorded when they go on.
    blocked: Vec<FrameId>,
}

/// One tick's news.
#[derive(Default)]
pub(super) struct Findings {
    pub changes: Vec<Change>,
    pub fills: Vec<Fill>,
}

impl Watcher {
    /// What is new since the last look. Of a world that it has not seen, it tells all.
    pub fn look(&mut self, world: &mut World) -> Findings {
        let (recorded, mut found) = (world.changes(&mut self.reader), Findings::default());
        let mut things: BTreeSet<Object> = recorded.things().chain(self.blocked.drain(..).map(Object::from)).collect();
        if recorded.is_new_world() {
            things.extend(self.known.keys());
        }
        if recorded.is_new_world() || recorded.was_restored() {
            things.insert(FrameId::WORLD.into());
        }
        // A grid that is sent whole has its edits already.
        let mut sent_whole = BTreeSet::new();
        for object in things {
            let mut known = self.known.remove(&object);
            let Some(description) = Description::of(world, object) else {
                found.changes.extend(known.map(|_| Change::removal(object)));
                self.data.remove(&object);
                continue;
            };
            if let Object::Solid(id) = object {
                // Nothing says how the blocks of another world differ.
                let is_grid = world.solid(id).is_ok_and(|solid| solid.grid().is_some());
                known = known.filter(|_| !(is_grid && recorded.is_new_world()));
                sent_whole.extend(known.is_none().then_some(id));
            }
            description.changes_from(known.as_ref(), world, object, &mut found.changes);
            self.known.insert(object, description);
        }
        let is_news = |grid| !sent_whole.contains(&grid) && world.solid(grid).is_ok_and(|it| it.grid().is_some());
        let fills = recorded.blocks().iter().filter(|it| is_news(it.grid));
        found.fills.extend(fills.map(|it| Fill {
            grid: it.grid,
            min: it.min,
            reach: it.max - it.min,
            block: it.block,
        }));
        self.look_at_data(world, &recorded, &mut found.changes);
        self.look_at_the_tick(world, &mut found.changes);
        found
    }

    fn look_at_data(&mut self, world: &World, recorded: &Changes, changes: &mut Vec<Change>) {
        let mut data: BTreeSet<_> = recorded.data().map(|(object, name)| (object, name.to_owned())).collect();
        if recorded.is_new_world() {
            for (object, names) in std::mem::take(&mut self.data) {
                data.extend(names.into_iter().map(|name| (object, name)));
            }
        }
        for (object, name) in data {
            if let Some(change) = Change::data(world, object, &name) {
                changes.push(change);
                self.data.entry(object).or_default().insert(name);
            }
        }
    }

    /// For what ticks change.
    fn look_at_the_tick(&mut self, world: &World, changes: &mut Vec<Change>) {
        if std::mem::replace(&mut self.gravity, world.gravity()) != world.gravity() {
            changes.push(Change::gravity(world.gravity()));
        }
        for event in world.events() {
            if let Event::Blocked { frame, .. } = *event {
                self.blocked.push(frame);
            }
        }
        self.statuses.retain(|&id, known| !known.is_default() && world.character(id).is_ok());
        for id in world.characters().map(|character| character.id()) {
            let status = MoveStatus::of(world, id);
            if status.is_some() || self.statuses.contains_key(&id) {
                let news = self.statuses.entry(id).or_default().update(world, status.unwrap_or_default());
                changes.extend(news.map(|status| Change::move_status(id, status)));
            }
        }
    }
}
