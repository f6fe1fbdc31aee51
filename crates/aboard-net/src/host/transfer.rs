//! A joiner's copy of the world. Encoding a large one within a tick would stall everyone who is playing.

use std::thread::JoinHandle;

use aboard::{Outline, SolidRef, World};

use crate::fault::encode;
use crate::protocol::Welcome;

/// Bytes of solids that take a few milliseconds to encode.
const BYTES_PER_TICK: usize = 256 << 10;
const BYTES_PER_TRIANGLE: usize = 8;
const MAX_TICKS: usize = 300;

/// It is ready after a number of ticks that follows from the world's size alone, so a simulated game repeats exactly.
pub(super) enum WorldTransfer {
    Packed(Vec<u8>),
    Packing { thread: JoinHandle<Vec<u8>>, ticks_left: usize },
}

impl WorldTransfer {
    pub fn pack(world: &World, welcome: Welcome) -> Self {
        let ticks_left = (world.solids().map(bulk).sum::<usize>() / BYTES_PER_TICK).min(MAX_TICKS);
        let (copy, builder) = (welcome.clone(), std::thread::Builder::new().name("aboard-welcome".into()));
        match (ticks_left > 0).then(|| builder.spawn(move || encode(&copy))) {
            Some(Ok(thread)) => Self::Packing { thread, ticks_left },
            // It is small, or the platform has no threads.
            _ => Self::Packed(encode(&welcome)),
        }
    }

    /// Lets a tick pass. Gives the bytes, or itself if they are not due.
    pub fn collect(self) -> Result<Vec<u8>, Self> {
        match self {
            Self::Packed(bytes) => Ok(bytes),
            Self::Packing { thread, ticks_left: 0 } => Ok(thread.join().unwrap_or_default()),
            Self::Packing { thread, ticks_left } => Err(Self::Packing { thread, ticks_left: ticks_left - 1 }),
        }
    }
}

fn bulk(solid: SolidRef) -> usize {
    match solid.outline() {
        Some(Outline::Triangles { triangles, .. }) => triangles.len() * BYTES_PER_TRIANGLE,
        _ => solid.grid().map_or(0, |grid| grid.cell_bytes()),
    }
}
