//! Reading the record of changes.

use std::sync::Arc;

use super::{World, WorldState};
use crate::space::collision::Solids;
use crate::space::scene::Before;
use crate::{BlockChange, ChangeReader, Changes, Object, Solid};

impl World {
    /// What has been added, removed or edited since `reader` last asked, by any call or by a tick. It is for code that
    /// mirrors the world, as an engine's plugin does, and costs what has changed.
    ///
    /// ```
    /// # use aboard::{ChangeReader, Object, Solid, World};
    /// let (mut world, mut reader) = (World::new(), ChangeReader::default());
    /// assert!(world.changes(&mut reader).is_new_world());
    /// let ball = world.add_solid(Solid::sphere(1.0))?;
    /// assert!(world.changes(&mut reader).things().eq([Object::Solid(ball)]));
    /// # Ok::<(), aboard::Error>(())
    /// ```
    pub fn changes(&mut self, reader: &mut ChangeReader) -> Changes {
        self.state.stage.readers.take(reader).unwrap_or_else(|| {
            let solids = self.state.stage.solids.nodes.ids().map(Object::from);
            let things = self.state.things_but_solids().chain(solids).collect();
            let data = self.state.data.entries().map(|(object, name, _)| (object, name.clone())).collect();
            Changes { is_new_world: true, things, data, ..Changes::default() }
        })
    }

    /// Any thing may differ in another state. Solids are large and shared, so only those that do differ are listed.
    pub(super) fn record_return_to(&mut self, other: &WorldState) {
        if self.state.stage.readers.is_empty() {
            return;
        }
        let mut found = Changes::default();
        found.things.extend(self.state.things_but_solids().chain(other.things_but_solids()));
        if !Arc::ptr_eq(&self.state.stage.solids, &other.stage.solids) {
            compare_solids(&self.state.stage.solids, &other.stage.solids, &mut found);
        }
        self.state.stage.readers.tell(|changes| {
            changes.was_restored = true;
            changes.things.extend(&found.things);
            changes.data.extend(self.state.data.differences(&other.data));
            changes.blocks.extend_from_slice(&found.blocks);
        });
    }
}

fn compare_solids(old: &Solids, new: &Solids, found: &mut Changes) {
    for index in old.nodes.unshared_with(&new.nodes) {
        found
            .things
            .extend(old.nodes.at_index(index).filter(|it| new.nodes.get(it.0).is_none()).map(|it| Object::from(it.0)));
        let Some((id, node)) = new.nodes.at_index(index) else { continue };
        let known = old.nodes.get(id).map(|known| &known.solid);
        if !known.is_some_and(|known| known.is_same_but_for_blocks(&node.solid)) {
            found.things.insert(id.into());
        }
        if let Some((before, after)) = known.and_then(Solid::grid).zip(node.solid.grid()) {
            found.blocks.extend(after.changed_cells(before).map(|(cell, block)| BlockChange {
                grid: id,
                min: cell,
                max: cell,
                block,
                before: Before::Block(before.get(cell)),
            }));
        }
    }
}
