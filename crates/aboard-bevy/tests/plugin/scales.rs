//! Solid where it is drawn.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at, at_each_rate};

/// A ray toward the middle of a unit cube's face, as that is drawn, meets it there.
#[track_caller]
pub fn assert_solid_where_drawn(game: &Game, cube: Entity) {
    let lineage = std::iter::successors(Some(cube), |&it| Some(game.world().get::<ChildOf>(it)?.parent()));
    let drawn = lineage.fold(GlobalTransform::IDENTITY, |below, it| *game.get::<Transform>(it) * below);
    let (world, id) = (game.aboard(), game.id::<aboard_bevy::aboard::SolidId>(cube));
    let is_cube = |object| object == id.into();
    for face in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let target = drawn.transform_point(face * 0.5 + face.yzx() * 0.4);
        let from = drawn.transform_point(face + face.yzx() * 0.4);
        let hit = world.query().only(&is_cube).ray(world.to_world(from), (target - from).to_aboard(), 1e3).unwrap();
        assert_near(hit.map_or(Vec3::NAN, |hit| world.to_scene(hit.point)), target, 1e-3);
    }
}

#[test]
fn a_turned_child_of_an_unevenly_scaled_parent_is_solid_where_it_is_drawn() {
    for (degrees, scale) in [(90.0_f32, 10.0), (30.0, 10.0), (90.0, -10.0), (30.0, -10.0)] {
        for [is_parent_a_frame, is_child_a_frame] in [[false, false], [true, false], [false, true], [true, true]] {
            at_each_rate(Game::new, |game| {
                let parent = game.spawn(at(1.0, 2.0, 3.0).with_scale(vec3(scale, 1.0, 1.0)));
                let turned = at(0.5, 0.0, 0.0).with_rotation(Quat::from_rotation_y(degrees.to_radians()));
                let child = game.spawn((Solid::default(), ChildOf(parent), turned));
                for (entity, _) in
                    [(parent, is_parent_a_frame), (child, is_child_a_frame)].into_iter().filter(|it| it.1)
                {
                    game.entity(entity).insert(Frame);
                }
                game.seconds(0.1);
                assert_solid_where_drawn(game, child);

                let saved = game.aboard().snapshot();
                game.edit::<Transform>(parent).scale = vec3(2.0, 1.0, 5.0);
                game.seconds(0.1);
                assert_solid_where_drawn(game, child);

                game.edit::<Transform>(parent).scale = vec3(scale, 1.0, 1.0);
                game.seconds(0.1);
                game.aboard_mut().restore(&saved);
                game.seconds(0.1);
                assert_eq!(*game.get::<Solid>(child), Solid::default());
                assert_solid_where_drawn(game, child);
            });
        }
    }
}

#[test]
fn a_ball_below_a_turned_parent_stays_a_ball_and_sheared_voxels_are_refused() {
    let mut game = Game::new();
    let parent = game.spawn(Transform::from_rotation(Quat::from_rotation_x(0.3)).with_scale(Vec3::splat(0.7)));
    let turned = Transform::from_rotation(Quat::from_rotation_z(1.0));
    let ball = game.spawn((Solid::sphere(1.0), ChildOf(parent), turned));
    game.update();
    let scale = game.aboard().solid(game.id(ball)).unwrap().scale();
    assert_eq!(scale.to_array(), [f64::from(0.7_f32); 3]);

    game.edit::<Transform>(parent).scale.x = 3.0;
    game.spawn((Solid::voxels(default(), 1.0), ChildOf(parent), turned));
    game.frames(3);
    assert!(matches!(&game.refusals()[..], [(_, error)] if error.contains("sheared")));
}

#[test]
fn the_scale_of_a_trigger_a_field_and_a_crate_counts() {
    at_each_rate(Game::new, |game| {
        game.listen::<Entered>().listen::<Exited>().floor();
        let trigger = game.spawn((Volume::trigger(Cuboid::default()), Transform::from_scale(vec3(10.0, 1.0, 1.0))));
        let field = game.spawn((Field::direction(Vec3::ZERO).within(Sphere::new(1.0)), at(0.0, 50.0, 0.0)));
        let load = game.spawn((Crate::new(), at(0.0, 1.0, 9.0).with_scale(Vec3::splat(2.0))));
        game.spawn((Character::new(), at(4.0, 0.0, 0.0)));
        game.seconds(0.2);
        let size = |game: &Game| game.aboard().crate_ref(game.id(load)).unwrap().size().to_array();
        assert_eq!((game.heard::<Entered>().len(), size(game)), (1, [2.0; 3]));

        game.edit::<Transform>(trigger).scale = Vec3::ONE;
        game.edit::<Transform>(field).scale = Vec3::splat(5.0);
        game.edit::<Transform>(load).scale.y = 3.0;
        game.seconds(0.2);
        assert_eq!((game.heard::<Exited>().len(), size(game)), (1, [2.0, 3.0, 2.0]));
        assert_eq!(game.aboard().gravity_at([4.0, 50.0, 0.0]).unwrap().y, 0.0);
        assert_eq!(*game.get::<Crate>(load), Crate::new());
        assert_near(game.position(load), [0.0, 1.5, 9.0], GAP);
    });
}

#[test]
fn what_is_below_a_scaled_character_or_body_is_solid_where_it_is_drawn() {
    let mut game = Game::new();
    let player = game.spawn((Character::new().gravity_scale(0.0), Transform::from_scale(Vec3::splat(0.5))));
    let shield = game.spawn((Solid::default(), ChildOf(player), at(6.0, 0.0, 0.0)));
    let scene = game.spawn(at(0.0, 20.0, 0.0).with_scale(Vec3::splat(3.0)));
    let body = game.spawn((Body::new().gravity_scale(0.0), Solid::default(), ChildOf(scene)));
    game.frames(3);
    let hit = game.aboard().ray(Ray3d::new(vec3(9.0, 0.0, 0.0), Dir3::NEG_X), 9.0, &default()).unwrap().unwrap();
    assert_eq!((hit.entity, hit.point.x), (shield, 3.25));
    assert_eq!(game.get::<GlobalTransform>(body).scale(), Vec3::splat(3.0));
    assert_solid_where_drawn(&game, body);
    game.edit::<Transform>(body).scale = Vec3::ONE;
    game.frames(3);
    assert_solid_where_drawn(&game, body);
}

#[test]
fn a_scale_of_zero_is_refused_and_moves_nothing() {
    for is_frame in [true, false] {
        let mut game = Game::new();
        let parent = game.spawn(Transform::default());
        if is_frame {
            game.entity(parent).insert(Frame);
        }
        let cube = game.spawn((Solid::cuboid([1.0; 3]), ChildOf(parent), at(10.0, 0.0, 0.0)));
        game.frames(2);
        game.edit::<Transform>(parent).scale = Vec3::ZERO;
        game.frames(3);
        assert!(game.refusals().iter().any(|(entity, why)| *entity == cube && why.contains("scale")));
        assert_eq!(game.aboard().solid(game.id(cube)).unwrap().local_pose().position.x, 10.0);
        game.edit::<Transform>(parent).scale = Vec3::splat(2.0);
        game.frames(2);
        assert_solid_where_drawn(&game, cube);
    }
}
