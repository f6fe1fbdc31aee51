//! Walls, stairs, rooms and doors, as triangle meshes.

use glam::DVec3;

use super::{Habit, Mesh, Scene};

const WALL_HEIGHT: f64 = 3.0;
const HALF_THICKNESS: f64 = 0.1;
const DOOR_WIDTH: f64 = 1.4;
const DOOR_HEIGHT: f64 = 2.2;

fn floor(range: f64) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_quad(DVec3::new(-range, 0.0, -range), DVec3::X * 2.0 * range, DVec3::Z * 2.0 * range);
    mesh
}

/// Adds a wall along an axis, with a door in its middle.
fn add_wall_with_door(mesh: &mut Mesh, middle: DVec3, along: DVec3, length: f64) {
    let across = (DVec3::X + DVec3::Z - along) * HALF_THICKNESS;
    let (jamb, end) = (DOOR_WIDTH / 2.0, length / 2.0);
    for (from, to, bottom) in [(-end, -jamb, 0.0), (jamb, end, 0.0), (-jamb, jamb, DOOR_HEIGHT)] {
        mesh.add_box(
            (middle + along * from - across).with_y(bottom),
            (middle + along * to + across).with_y(WALL_HEIGHT),
        );
    }
}

impl Scene {
    /// Sliding along a wall of 10 cm cells, whose vertices stand out by up to `roughness` metres.
    pub fn wall(roughness: f64) -> Self {
        let (mut mesh, mut random) = (floor(60.0), fastrand::Rng::with_seed(4));
        mesh.add_sheet([1000, 30], |column, row| {
            DVec3::new(column / 10.0 - 50.0, WALL_HEIGHT - row / 10.0, random.f64() * roughness)
        });
        let strip = Self::rectangle(DVec3::new(-45.0, 0.0, 0.4), DVec3::new(45.0, 0.0, 2.4), |_, _| 0.05);
        Self { mesh: Some(mesh), habit: Habit::SlideAlongWall(45.0), ..strip }
    }

    /// Flights of ten steps, up and down in turn, with risers of 18 cm and treads of 30.
    pub fn stairs() -> Self {
        const RISER: f64 = 0.18;
        const TREAD: f64 = 0.3;
        let top = |step: i32| f64::from((step.rem_euclid(20) - 10).abs()) * RISER;
        let (mut mesh, width) = (Mesh::default(), DVec3::Z * 72.0);
        for step in -120..120 {
            let corner = DVec3::new(f64::from(step) * TREAD, top(step), -36.0);
            mesh.add_quad(corner, DVec3::X * TREAD, width);
            mesh.add_quad(corner + DVec3::X * TREAD, DVec3::Y * (top(step + 1) - top(step)), width);
        }
        Self { mesh: Some(mesh), ..Self::square(34.0, |x, _| top((x / TREAD).floor() as i32) + 0.5) }
    }

    /// Sixteen by sixteen rooms of 6 m, each with four doors, a table and a low dais.
    pub fn town() -> Self {
        const ROOM: f64 = 6.0;
        let mut mesh = floor(50.0);
        for (column, row) in (-8..8).flat_map(|row| (-8..8).map(move |column| (column, row))) {
            let corner = DVec3::new(column.into(), 0.0, row.into()) * ROOM;
            for along in [DVec3::X, DVec3::Z] {
                add_wall_with_door(&mut mesh, corner + along * ROOM / 2.0, along, ROOM);
            }
            mesh.add_box(corner + DVec3::new(0.9, 0.0, 0.9), corner + DVec3::new(2.1, 0.8, 1.7));
            mesh.add_box(corner + DVec3::new(4.0, 0.0, 4.0), corner + DVec3::new(5.9, 0.2, 5.9));
        }
        let mut town = Self::square(46.0, |_, _| 0.85);
        town.starts
            .retain(|start| [start.x, start.z].iter().all(|it| (0.5..ROOM - 0.5).contains(&it.rem_euclid(ROOM))));
        Self { mesh: Some(mesh), ..town }
    }

    /// One door, which all go through, turn and come back.
    pub fn doorway() -> Self {
        let mut mesh = floor(60.0);
        add_wall_with_door(&mut mesh, DVec3::ZERO, DVec3::X, 100.0);
        let yard = Self::rectangle(DVec3::new(-12.5, 0.0, 1.0), DVec3::new(12.5, 0.0, 17.0), |_, _| 0.05);
        Self { mesh: Some(mesh), habit: Habit::ThroughDoor(8.0), ..yard }
    }
}
