//! Where every character stood before this phase, in a hashed grid.

use glam::{DVec3, I64Vec3};

use crate::collision::{Aabb, Bounds};
use crate::{CharacterId, FrameId, Layers};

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
}

#[derive(Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    /// For each member, its centre in the world and the next member of its bucket.
    links: Vec<(DVec3, u32)>,
    buckets: Vec<u32>,
    /// How far any member reaches from its centre along each world axis.
    reach: DVec3,
}

const NONE: u32 = u32::MAX;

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

    /// `members` come in order of id, each with the world pose of its frame.
    pub fn rebuild<'a>(&mut self, at_most: usize, members: impl Iterator<Item = (Member, &'a aboard_math::Pose)>) {
        self.members.clear();
        self.links.clear();
        self.buckets.clear();
        self.buckets.resize((4 * at_most).next_power_of_two(), NONE);
        self.reach = DVec3::ZERO;
        for (member, pose) in members {
            let (mut centre, mut half) = (member.start + member.axis * 0.5, member.axis * 0.5);
            if member.frame != FrameId::WORLD {
                (centre, half) = (pose.point(centre), pose.vector(half));
            }
            self.reach = self.reach.max(half.abs() + member.radius);
            let bucket = self.bucket(cell_of(centre));
            self.links.push((centre, std::mem::replace(&mut self.buckets[bucket], self.members.len() as u32)));
            self.members.push(member);
        }
    }

    #[inline]
    fn bucket(&self, cell: I64Vec3) -> usize {
        let mixed = cell.wrapping_mul(I64Vec3::new(1, 92_837_111, 689_287_499));
        mixed.x.wrapping_add(mixed.y).wrapping_add(mixed.z) as usize & (self.buckets.len() - 1)
    }

    /// Lists, in order, the members that may touch a region of the world.
    pub fn find(&self, region: &Aabb, found: &mut Vec<u32>) {
        found.clear();
        let centres = Aabb::new(region.mins - self.reach, region.maxs + self.reach);
        let within = |centre: DVec3| centres.encloses(&Aabb::new(centre, centre));
        let (low, high) = (cell_of(centres.mins), cell_of(centres.maxs));
        if (centres.extents() / CELL + 1.0).element_product() > self.members.len() as f64 {
            found.extend((0..).zip(&self.links).filter(|(_, link)| within(link.0)).map(|(index, _)| index));
            return;
        }
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    let mut index = self.buckets[self.bucket(I64Vec3::new(x, y, z))];
                    while let Some(&(centre, next)) = self.links.get(index as usize) {
                        if within(centre) {
                            found.push(index);
                        }
                        index = next;
                    }
                }
            }
        }
        found.sort_unstable();
        found.dedup();
    }

    #[inline]
    pub fn member(&self, index: u32) -> &Member {
        &self.members[index as usize]
    }
}
