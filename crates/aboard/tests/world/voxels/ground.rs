use std::f64::consts::SQRT_2;

use aboard::Crate;

use super::*;

#[test]
fn seams_between_cells_and_chunks_are_not_felt() {
    for mut land in Land::still_and_sailing(&[GROUND]) {
        let walker = land.person([-35.0, 0.0, -20.0]);
        land.walk(walker, [5.0, 0.0, 3.0]);
        let path = land.path(walker, 14.0).split_off(30);
        for pair in path.windows(2) {
            assert_near(pair[0].distance(pair[1]) * 60.0, 5.0, 0.005);
            assert_near(pair[1].y, path[0].y, 0.1 * MM);
        }
    }
}

#[test]
fn a_pushed_crate_feels_no_seam_and_stops_at_a_block() {
    let wall = ([-40, 0, -1], [39, 0, -1], Block::PLANKS);
    for mut land in Land::still_and_sailing(&[GROUND, wall, ([8, 0, 0], [8, 0, 0], Block::IRON)]) {
        let pusher = land.person([-8.0, 0.0, 0.5]);
        let cargo = land.world.add_crate(Crate::new().on(land.frame).at([-7.0, 0.5, 0.5])).unwrap();
        land.walk(pusher, [0.1, 0.0, 0.0]);
        play(&mut land.world, 0.5);
        land.world.set_input(pusher, Input::walk([1.0, 0.0, 0.0]).in_space(Space::Frame).grabbing(true)).unwrap();
        let path = record(&mut land.world, 9.0, |world| world.crate_ref(cargo).unwrap().local_pose().position);
        for pair in path[30..400].windows(2) {
            assert_at(pair[1] - pair[0], [2.0 / 60.0, 0.0, 0.0], 0.1 * MM);
        }
        assert_at(path[path.len() - 1], [7.5, 0.5, 0.5], 0.03);
    }
}

#[test]
fn a_wall_of_cells_neither_catches_nor_holds() {
    for mut land in Land::still_and_sailing(&[GROUND, ([-40, 0, -2], [39, 5, -2], Block::PLANKS)]) {
        let walker = land.person([-20.0, 0.0, 0.0]);
        land.walk(walker, [1.0, 0.0, -1.0]);
        for pair in land.path(walker, 6.0)[60..].windows(2) {
            assert_near(pair[0].distance(pair[1]) * 60.0, 5.0 / SQRT_2, 0.035);
        }
        land.world.set_input(walker, Input::walk([1.0, 0.0, -1.0]).in_space(Space::Frame).jumping(true)).unwrap();
        assert_near(land.path(walker, 1.2).iter().map(|feet| feet.y).fold(0.0, f64::max), APEX, 0.05);
        assert!(land.world.character(walker).unwrap().is_grounded());
    }
}

#[test]
fn a_walker_fits_a_tunnel_one_wide_and_two_high() {
    let hill = [GROUND, ([0, 0, -3], [29, 4, 3], Block::DIRT), ([0, 0, 0], [29, 1, 0], Block::AIR)];
    for mut land in Land::still_and_sailing(&hill) {
        let walker = land.person([-2.0, 0.0, 0.5]);
        land.walk(walker, [1.0, 0.0, 0.1]);
        play(&mut land.world, 7.5);
        assert_near(land.feet(walker).x, 35.0, 1.0);
    }
}

#[test]
fn a_block_is_a_step_or_a_wall_by_its_size() {
    for (cell, climbs) in [(0.25, true), (0.5, false), (1.0, false)] {
        let mut land = Land::new(Frame::new(), cell, &[GROUND, ([4, 0, -40], [39, 0, 39], Block::WOOD)]);
        let walker = land.person([0.0, 0.0, 0.0]);
        land.walk(walker, [1.0, 0.0, 0.0]);
        play(&mut land.world, 1.5);
        assert_near(land.feet(walker).y, if climbs { cell } else { 0.0 }, 0.02);
    }
}

#[test]
fn a_long_fall_stops_on_one_thin_layer() {
    let mut land = Land::new(Frame::new(), 0.25, &[([-8, -1, -8], [8, -1, 8], Block::WOOD)]);
    land.world.set_gravity([0.0, -100.0, 0.0]).unwrap();
    let faller = land.person([0.0, 900.0, 0.0]);
    assert_near(land.path(faller, 20.0).iter().map(|feet| feet.y).fold(f64::MAX, f64::min), 0.01, 0.011);
}

#[test]
fn a_ray_gives_the_cell_and_the_face_under_way() {
    let mut land = Land::new(ship(), 0.5, &[GROUND, ([6, 0, -3], [6, 5, 3], Block::IRON)]);
    play(&mut land.world, 1.3);
    let pose = land.world.frame(land.frame).unwrap().pose();
    let hit =
        land.world.query().ray(pose.point(DVec3::new(0.0, 1.2, -0.7)), pose.vector(DVec3::X), 9.0).unwrap().unwrap();
    assert_eq!(
        hit.block.map(|block| (block.cell.to_array(), block.face.normal().to_array())),
        Some(([6, 2, -2], [-1, 0, 0]))
    );
    assert_near(hit.distance, 3.0, MM);
}
