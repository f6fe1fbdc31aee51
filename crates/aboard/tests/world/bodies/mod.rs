//! Rigid bodies and ships.
#![cfg(feature = "bodies")]

mod cargo;
mod carrying;
mod characters;
mod contacts;
mod crates;
mod flight;
mod floating;
mod islands;
mod joints;
mod mass;
mod piloting;
mod replay;
mod sea;
mod ships;
mod speed;
mod waking;

use aboard::glam::DVec3;
use aboard::voxel::{Block, Grid};
use aboard::{
    Body, Event, Field, Frame, FrameId, Object, Pose, Seat, SeatId, Shape, Ship, Solid, SolidId, Volume, World,
};

use crate::support::floor;

const G: f64 = 9.81;

fn body(world: &mut World, frame: Frame, solid: Solid, body: Body) -> FrameId {
    let id = world.add_frame(frame).unwrap();
    world.add_solid(solid.on(id)).unwrap();
    world.add_body(id, body).unwrap();
    id
}

/// A box of one metre.
fn cube(world: &mut World, on: FrameId, centre: [f64; 3], settings: Body) -> FrameId {
    body(world, Frame::new().on(on).at(centre), Solid::cuboid([1.0; 3]), settings)
}

fn grounded_world() -> World {
    let mut world = World::default();
    floor(&mut world, FrameId::WORLD, 400.0);
    world
}

fn weightless_world() -> World {
    let mut world = World::default();
    world.set_gravity([0.0; 3]).unwrap();
    world
}

fn position(world: &World, id: FrameId) -> DVec3 {
    world.frame(id).unwrap().pose().position
}

fn pose_on(world: &World, id: FrameId, base: FrameId) -> Pose {
    world.frame(id).unwrap().pose().relative_to(world.frame(base).unwrap().pose())
}

fn velocity(world: &World, id: FrameId) -> DVec3 {
    world.body(id).unwrap().world_velocity()
}

fn space(world: &World, id: FrameId) -> FrameId {
    world.frame(id).unwrap().parent().unwrap()
}

/// The frames that something passed to.
fn changes(events: &[Event], of: impl Into<Object>) -> Vec<FrameId> {
    let of = of.into();
    let change = |event: &Event| match *event {
        Event::ChangedFrame { who, to, .. } if who == of => Some(to),
        _ => None,
    };
    events.iter().filter_map(change).collect()
}

fn blocks(ranges: &[([i32; 3], [i32; 3], Block)]) -> Grid {
    let mut grid = Grid::default();
    for &(from, to, block) in ranges {
        grid.fill(from, to, block).unwrap();
    }
    grid
}

struct Shuttle {
    frame: FrameId,
    hull: SolidId,
    seat: SeatId,
}

const SHUTTLE_MASS: f64 = 20_000.0;

fn engines() -> Ship {
    Ship::new([200e3, 600e3, 400e3], [2e6; 3])
}

/// A cabin of 6 by 3 by 10 metres, open at the back (+Z), with its own gravity. Its deck is y = 0.
fn shuttle(world: &mut World, frame: Frame, settings: Body) -> Shuttle {
    let frame = world.add_frame(frame).unwrap();
    let grid = blocks(&[([-4, -1, -6], [3, 3, 4], Block::IRON), ([-3, 0, -5], [2, 2, 4], Block::AIR)]);
    let hull = world.add_solid(Solid::voxels(grid, 1.0).on(frame)).unwrap();
    let cabin = Shape::cuboid([6.0, 3.0, 10.0]);
    world.add_volume(Volume::interior(cabin.clone()).on(frame).at([0.0, 1.5, 0.0])).unwrap();
    let gravity = Field::direction([0.0, -G, 0.0]).within(cabin).priority(1);
    world.add_field(gravity.on(frame).at([0.0, 1.5, 0.0])).unwrap();
    let seat = world.add_seat(Seat::new().on(frame).at([0.0, 0.0, -4.0])).unwrap();
    world.add_body(frame, settings.mass(SHUTTLE_MASS)).unwrap();
    Shuttle { frame, hull, seat }
}
