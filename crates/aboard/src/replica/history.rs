//! Where frames were in recent ticks, so that one character can be moved through those ticks again.

use std::collections::VecDeque;

use crate::space::frame::{Drive, FrameNode, Span, Twist};
use crate::world::WorldState;
use crate::{FrameId, World};

#[derive(Clone, Copy, Debug)]
struct Record {
    id: FrameId,
    parent: FrameId,
    span: Span,
    relative_span: Span,
    /// A remote thing's does not follow from its spans.
    twist: Twist,
    earlier: Twist,
    age: u8,
}

#[derive(Debug, Default)]
struct Tick {
    tick: u64,
    changed: bool,
    /// In order of index.
    frames: Vec<Record>,
}

/// Only poses are rewound: rigid bodies are not simulated again, and crates stay where they are in their frames.
#[derive(Debug, Default)]
pub struct History {
    ticks: VecDeque<Tick>,
    /// Whether the coming tick starts with something added, removed or edited.
    changed: bool,
    rewound: bool,
}

impl History {
    /// Call it before the world steps, which clears what this notes.
    pub fn begin_tick(&mut self, world: &World) {
        self.changed = world.state.stage.has_changes();
    }

    /// Notes the tick just stepped, and keeps no more than `kept` of them.
    pub fn record(&mut self, world: &World, kept: usize) {
        let mut frames =
            if self.ticks.len() >= kept { self.ticks.pop_front() } else { None }.unwrap_or_default().frames;
        frames.clear();
        let movable = world.state.stage.frames.nodes.iter().filter(|(_, it)| !it.is_loose());
        frames.extend(movable.filter(|(_, it)| it.drive != Drive::Fixed || it.moved()).map(|(id, node)| {
            let FrameNode { parent, span, relative_span, twist, earlier, age, .. } = *node;
            Record { id, parent, span, relative_span, twist, earlier: earlier.0, age }
        }));
        self.ticks.push_back(Tick { tick: world.tick(), changed: self.changed, frames });
    }

    /// Makes the frames repeat their motion of `tick`, or of the first recorded tick after it.
    pub fn rewind(&mut self, world: &mut World, tick: u64) {
        let place = self.ticks.partition_point(|it| it.tick < tick);
        let Some(past) = self.ticks.get(place).or(self.ticks.back()) else { return };
        // Solids are never rewound, so an edit made since then is news in that tick too.
        world.state.stage.all_changed = self.ticks.range(place..).any(|it| it.changed);
        repeat(world, past, false);
        self.rewound = true;
    }

    /// Returns the frames to the last tick recorded.
    pub fn restore(&mut self, world: &mut World) {
        if let Some(present) = self.ticks.back().filter(|_| std::mem::take(&mut self.rewound)) {
            world.state.stage.all_changed = false;
            repeat(world, present, true);
        }
    }
}

fn repeat(world: &mut World, past: &Tick, is_present: bool) {
    let WorldState { stage, crates, characters, .. } = &mut world.state;
    let tick_rate = stage.tick_rate;
    stage.frames.walk(FrameId::WORLD, |frames, id| {
        let carrier = frames[frames[id].parent].span;
        let (node, found) = (&mut frames[id], past.frames.binary_search_by_key(&id, |record| record.id));
        if let Ok(record) = found.map(|place| past.frames[place]) {
            let same_parent = record.parent == node.parent;
            node.relative_span = if same_parent { record.relative_span } else { record.span.relative_to(carrier) };
            (node.span, node.age) = (record.span, record.age);
            node.earlier.0 = record.earlier;
        } else {
            node.relative_span = match node.drive {
                Drive::Crate(it) if is_present => Span { from: crates[it].rider.before.pose(), to: node.relative },
                Drive::Character(it) if is_present => {
                    Span { from: characters[it].feet(&characters[it].rider.before), to: node.relative }
                }
                _ => Span::still(node.relative),
            };
            node.span = Span { from: carrier.from * node.relative_span.from, to: carrier.to * node.relative_span.to };
        }
        node.pose = node.span.to;
        frames.measure(id, tick_rate);
        found.into_iter().for_each(|place| frames[id].twist = past.frames[place].twist);
    });
    world.cache.index.follow(stage, FrameId::WORLD);
}
