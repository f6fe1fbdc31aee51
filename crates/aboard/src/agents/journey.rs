//! Reading how a steered character is getting on.

use super::trip::{End, Trip};
use super::{Chase, Progress, Steering};
use crate::{CharacterId, Passage, Waypoint};

/// A steered character's way. From [`World::journey`](crate::World::journey).
#[derive(Clone, Copy, Debug)]
pub struct Journey<'a> {
    steering: Option<&'a Steering>,
    trip: &'a Trip,
}

impl Chase {
    pub fn journey(&self, id: CharacterId) -> Option<Journey<'_>> {
        let steered = self.steered(id).map(|it| Journey { steering: Some(&it.steering), trip: &it.chaser.trip });
        steered.or_else(|| self.born(id).map(|(_, _, chaser)| Journey { steering: None, trip: &chaser.trip }))
    }
}

impl<'a> Journey<'a> {
    /// What it was given. None for a chaser that goes by its spawner's settings.
    pub fn steering(self) -> Option<&'a Steering> {
        self.steering
    }

    /// How it is getting on.
    pub fn progress(self) -> Progress {
        self.trip.progress
    }

    /// Which of its targets it is after.
    pub fn target(self) -> Option<CharacterId> {
        self.trip.target
    }

    /// The next few places that it will go to, as far as the end of its next link. For the whole way, ask for a
    /// [route](crate::World::route).
    pub fn ahead(self) -> impl Iterator<Item = Waypoint> + 'a {
        self.trip.leg.iter().flat_map(|leg| {
            let landing = if let End::Link(it) = leg.end {
                Some(Waypoint::new(it.to, it.landing, it.passage, it.waits))
            } else {
                None
            };
            leg.corners.iter().map(|&corner| Waypoint::new(leg.mesh.chart, corner, Passage::Walk, false)).chain(landing)
        })
    }
}
