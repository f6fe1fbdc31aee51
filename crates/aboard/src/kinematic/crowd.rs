//! Where every character is expected to be in this tick, in a hashed grid.

use glam::{DVec3, I64Vec3};

use crate::space::collision::Aabb;
use crate::space::frame::Span;
use crate::{CharacterId, FrameId, Layers, SolidId};

/// Metres. A walker's reach then covers about four cells.
const CELL: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub id: CharacterId,
    pub frame: FrameId,
    /// The capsule, in that frame.
    pub start: DVec3,
    pub axis: DVec3,
    pub radius: f64,
    pub layers: Layers,
    pub blocks_characters: bool,
    /// Metres that it is taken to go in the tick, in its frame; and whether `start` is after that.
    pub stride: DVec3,
    pub has_moved: bool,
    /// Kilograms.
    pub mass: f64,
    pub ground: Option<SolidId>,
    /// It is held by the ground, a seat, a ladder or some other solid, and so is not knocked along.
    pub is_firm: bool,
    /// It is on the ground, and asked to move.
    pub is_walking: bool,
}

impl Member {
    /// Where its capsule starts at a share of the tick.
    #[inline]
    pub fn start_at(&self, share: f64) -> DVec3 {
        self.start + self.stride * if self.has_moved { share - 1.0 } else { share }
    }
}

#[derive(Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    /// For each member, its centre in the world as the tick ends, and its bucket.
    centres: Vec<(DVec3, u32)>,
    /// Each centre with the place of its member, bucket by bucket; and for each bucket and one more, where it begins.
    sorted: Vec<(DVec3, u32)>,
    starts: Vec<u32>,
    /// How far any member reaches from its centre along each world axis.
    reach: DVec3,
    /// The least and the most metres that any goes along each world axis in the tick.
    travel: (DVec3, DVec3),
}

#[inline]
fn cell_of(point: DVec3) -> I64Vec3 {
    // Truncation after a shift past any coordinate is a floor, and needs no call into the maths library.
    (point * (1.0 / CELL) + 1e12).as_i64vec3()
}

impl Crowd {
    pub fn clear(&mut self) {
        self.members.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// `members` come in order of id, each with the span of its frame.
    pub fn rebuild<'a>(&mut self, at_most: usize, members: impl Iterator<Item = (Member, &'a Span)>) {
        self.members.clear();
        self.centres.clear();
        self.starts.clear();
        self.starts.resize((4 * at_most).next_power_of_two() + 1, 0);
        self.reach = DVec3::ZERO;
        self.travel = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for (member, span) in members {
            let (mut half, mut travel) = (member.axis * 0.5, member.stride);
            let mut centre = member.start_at(1.0) + half;
            if member.frame != FrameId::WORLD {
                let first = span.from.point(centre - travel);
                centre = span.to.point(centre);
                half = span.to.vector(half);
                travel = centre - first;
            }
            self.travel = (self.travel.0.min(travel), self.travel.1.max(travel));
            self.reach = self.reach.max(half.abs() + member.radius);
            let bucket = self.bucket(cell_of(centre));
            self.centres.push((centre, bucket as u32));
            self.starts[bucket] += 1;
            self.members.push(member);
        }
        self.sort_into_buckets();
    }

    /// For when `starts` has the count of each bucket.
    fn sort_into_buckets(&mut self) {
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.sorted.resize(self.centres.len(), Default::default());
        for (index, &(centre, bucket)) in self.centres.iter().enumerate().rev() {
            self.starts[bucket as usize] -= 1;
            self.sorted[self.starts[bucket as usize] as usize] = (centre, index as u32);
        }
    }

    #[inline]
    fn bucket(&self, cell: I64Vec3) -> usize {
        let mixed = cell.wrapping_mul(I64Vec3::new(1, 92_837_111, 689_287_499));
        mixed.x.wrapping_add(mixed.y).wrapping_add(mixed.z) as usize & (self.starts.len() - 2)
    }

    /// Lists, in order, the members that may touch a region of the world, which gets there by going `travel` in the tick.
    pub fn find(&self, region: &Aabb, travel: DVec3, found: &mut Vec<u32>) {
        found.clear();
        let (back, on) = ((self.travel.0 - travel).min(DVec3::ZERO), (self.travel.1 - travel).max(DVec3::ZERO));
        let centres = Aabb::new(region.mins + back - self.reach, region.maxs + on + self.reach);
        let within = |centre: DVec3| (centres.mins.cmple(centre) & centre.cmple(centres.maxs)).bitmask() == 0b111;
        let (low, high) = (cell_of(centres.mins), cell_of(centres.maxs));
        if (centres.extents() / CELL + 1.0).element_product() > self.members.len() as f64 {
            found.extend((0..).zip(&self.centres).filter(|(_, link)| within(link.0)).map(|(index, _)| index));
            return;
        }
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    let bucket = self.bucket(I64Vec3::new(x, y, z));
                    let near = &self.sorted[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
                    // With no branch for each, which in a dense crowd could not be predicted.
                    let mut count = found.len();
                    found.resize(count + near.len(), 0);
                    for &(centre, index) in near {
                        found[count] = index;
                        count += usize::from(within(centre));
                    }
                    found.truncate(count);
                }
            }
        }
        found.sort_unstable();
        found.dedup();
    }

    pub fn get(&self, id: CharacterId) -> Option<&Member> {
        Some(&self.members[self.members.binary_search_by_key(&id, |member| member.id).ok()?])
    }

    #[inline]
    pub fn member(&self, index: u32) -> &Member {
        &self.members[index as usize]
    }
}
