//! Ordering the things that others can hang from, which a level may list in any order.

use std::collections::HashMap;

use super::{Entry, Kind};
use crate::Problem;
use crate::text::Result;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Not,
    Begun,
    Done,
}

/// The entries in their own order, except that each follows the one that carries it.
pub(super) fn parents_first(entries: Vec<Entry>) -> Result<Vec<Entry>> {
    let parents = parents(&entries)?;
    let mut visits = vec![Visit::Not; entries.len()];
    let mut order = Vec::with_capacity(entries.len());
    let mut chain = Vec::new();
    for first in 0..entries.len() {
        let mut next = Some(first);
        while let Some(place) = next.filter(|&place| visits[place] != Visit::Done) {
            if visits[place] == Visit::Begun {
                let cycle = chain.iter().skip_while(|&&link| link != place).chain([&place]);
                let names = cycle.filter_map(|&link| entries[link].name.clone()).collect();
                return Err(entries[place].table.error(Problem::Cycle(names)));
            }
            visits[place] = Visit::Begun;
            chain.push(place);
            next = parents[place];
        }
        for place in chain.drain(..).rev() {
            visits[place] = Visit::Done;
            order.push(place);
        }
    }
    let mut entries: Vec<_> = entries.into_iter().map(Some).collect();
    Ok(order.into_iter().filter_map(|place| entries[place].take()).collect())
}

/// An unknown parent counts as none here; building the entry reports it.
fn parents(entries: &[Entry]) -> Result<Vec<Option<usize>>> {
    let carriers = entries.iter().enumerate().filter(|(_, entry)| carries(entry.kind));
    let places: HashMap<&str, usize> = carriers.filter_map(|(at, entry)| Some((entry.name.as_deref()?, at))).collect();
    let place_of = |name: &str| {
        let scenes = name.match_indices('/').take_while(|slash| slash.0 <= crate::limits::MAX_NAME_BYTES);
        let mut scenes = scenes.filter_map(|(slash, _)| places.get(&name[..slash]));
        places.get(name).or_else(|| scenes.find(|&&place| entries[place].kind == Kind::Scene)).copied()
    };
    entries.iter().map(|entry| Ok(entry.table.get("frame")?.and_then(place_of))).collect()
}

fn carries(kind: Kind) -> bool {
    matches!(kind, Kind::Frame | Kind::Scene | Kind::Crate | Kind::Character)
}
