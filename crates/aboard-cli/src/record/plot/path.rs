//! The places that one thing has been, thinned so that a long run takes no more memory than a short one.

use std::cmp::Reverse;

use aboard::glam::DVec3;

use crate::record::row::Row;

pub const WORLD: &str = "world";
const MOST_POINTS: usize = 8192;

pub struct Path {
    pub name: String,
    frames: Vec<String>,
    /// Every `spacing`th tick, and the latest.
    points: Vec<Point>,
    spacing: u64,
    ticks: u64,
}

struct Point {
    /// A place in `frames`.
    frame: usize,
    world: DVec3,
    local: DVec3,
}

impl Path {
    pub fn starting_at(row: &Row) -> Self {
        let start = Point { frame: 0, world: row.pose.position, local: row.local };
        Self {
            name: row.name.to_string(),
            frames: vec![row.frame.to_string()],
            points: vec![start],
            spacing: 1,
            ticks: 0,
        }
    }

    pub fn add(&mut self, row: &Row) {
        if !self.ticks.is_multiple_of(self.spacing) {
            self.points.pop();
        } else if self.points.len() > MOST_POINTS {
            self.points = std::mem::take(&mut self.points).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
        self.ticks += 1;
        let frame = self.frames.iter().position(|frame| *frame == row.frame).unwrap_or_else(|| {
            self.frames.push(row.frame.to_string());
            self.frames.len() - 1
        });
        self.points.push(Point { frame, world: row.pose.position, local: row.local });
    }

    /// The frames, other than the world, in which it stayed longest, in the order that it entered them.
    pub fn most_ridden(&self, most: usize) -> Vec<&str> {
        let mut stays = vec![0; self.frames.len()];
        self.points.iter().for_each(|point| stays[point.frame] += 1);
        let mut ridden: Vec<usize> = (0..stays.len()).filter(|&f| stays[f] > 0 && self.frames[f] != WORLD).collect();
        ridden.sort_by_key(|&frame| Reverse(stays[frame]));
        ridden.truncate(most);
        ridden.sort_unstable();
        ridden.into_iter().map(|frame| self.frames[frame].as_str()).collect()
    }

    /// Each stay in a frame, in world coordinates, joined to the one before it.
    pub fn in_world(&self) -> impl Iterator<Item = (&str, Vec<DVec3>)> {
        let mut joint = None;
        self.stays().map(move |(frame, stay)| {
            let points: Vec<DVec3> = joint.into_iter().chain(stay.iter().map(|point| point.world)).collect();
            joint = points.last().copied();
            (frame, points)
        })
    }

    /// Each stay in `frame`, in its coordinates.
    pub fn in_frame(&self, frame: &str) -> impl Iterator<Item = Vec<DVec3>> {
        let stays = self.stays().filter(move |&(name, _)| name == frame);
        stays.map(|(_, stay)| stay.iter().map(|point| point.local).collect())
    }

    fn stays(&self) -> impl Iterator<Item = (&str, &[Point])> {
        self.points.chunk_by(|a, b| a.frame == b.frame).map(|stay| (self.frames[stay[0].frame].as_str(), stay))
    }
}
