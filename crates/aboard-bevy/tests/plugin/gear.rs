//! Joints, carrying and the sea.

use aboard_bevy::aboard::{DropReason, JointId, VolumeId};
use aboard_bevy::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::game::{GAP, Game, assert_near, at, at_each_rate};

fn weight(game: &mut Game, place: impl Bundle) -> Entity {
    game.spawn((Body::new().mass(10.0), Solid::cuboid([0.4; 3]), place))
}

#[test]
fn a_winch_on_a_fast_deck_follows_its_component_and_the_component_follows_the_rope() {
    at_each_rate(Game::new, |game| {
        let (deck, _) = game.deck(Motion::new().velocity(Vec3::X * 30.0));
        let load = weight(game, (ChildOf(deck), at(0.0, 0.2, 0.0)));
        let rope = game
            .spawn(Joint::rope(deck, load, 5.8).anchors([Vec3::Y * 6.0, Vec3::ZERO]).motor(Motor::new(-1.0, 500.0)));
        game.seconds(2.0);
        game.edit::<Joint>(rope).motor = Some(Motor::new(0.0, 500.0));
        game.seconds(1.0);
        assert_near(game.position_on(load, deck), [0.0, 2.2, 0.0], 0.06);
        assert!((game.get::<Joint>(rope).length.unwrap() + game.position_on(load, deck).y - 6.0).abs() < 0.005);
        let ends = game.aboard().joint_ends(game.aboard().joint(game.id(rope)).unwrap());
        assert_near(ends[1], game.position(load), 1e-3);
        game.entity(rope).despawn();
        game.seconds(1.5);
        assert_near(game.position_on(load, deck), [0.0, 0.2, 0.0], GAP);
    });
}

#[test]
fn a_joint_that_breaks_is_told_of_and_despawned_and_a_load_brings_it_back() {
    let mut game = Game::new();
    game.floor();
    let load = weight(&mut game, at(0.0, 3.0, 0.0));
    let weld = game.spawn(Joint::fixed(None, load));
    game.listen::<JointBroke>().frames(5);
    let save = game.aboard().save();
    game.edit::<Joint>(weld).break_force = Some(50.0);
    game.seconds(1.5);
    let broken: Vec<_> = game.heard::<JointBroke>().iter().map(|it| (it.joint, it.a, it.b)).collect();
    assert_eq!((broken, game.exists(weld)), (vec![(weld, None, Some(load))], false));
    game.aboard_mut().load(&save);
    game.seconds(0.5);
    let [revived] = game.all::<Joint>()[..] else { panic!("not one joint") };
    assert_eq!(*game.get::<Joint>(revived), Joint::fixed(None, load));
    assert_near(game.position(load), [0.0, 3.0, 0.0], 1e-3);
}

#[test]
fn a_hinge_waits_for_its_disabled_door_and_keeps_its_angle() {
    let mut game = Game::new();
    let (deck, _) = game.deck(());
    let door = weight(&mut game, (ChildOf(deck), at(0.0, 2.0, 0.0)));
    let hinge = game.spawn(Joint::hinge(deck, door, Vec3::Y).limits([0.0, 40.0]).motor(Motor::new(90.0, 100.0)));
    game.seconds(1.0);
    game.entity(door).insert(Disabled);
    game.frames(5);
    assert!(game.exists(hinge) && game.aboard().id::<JointId>(hinge).is_err());
    game.entity(door).remove::<Disabled>();
    game.seconds(1.0);
    assert!((game.aboard().joint(game.id(hinge)).unwrap().position() - 40.0).abs() < 0.1);
    assert!((game.get::<Transform>(door).rotation.to_euler(EulerRot::YXZ).0.to_degrees() - 40.0).abs() < 0.1);
    game.entity(door).despawn();
    game.frames(2);
    assert!(!game.exists(hinge));
}

#[test]
fn a_load_is_drawn_in_hand_and_thrown_by_the_controls() {
    at_each_rate(Game::new, |game| {
        let (deck, porter) = game.deck(Motion::new().velocity(Vec3::X * 30.0));
        let load = weight(game, (ChildOf(deck), at(5.0, 0.2, -0.9)));
        game.listen::<Dropped>().entity(porter).insert(Controls::default().carry(true));
        game.seconds(0.6);
        assert_eq!(game.status(porter).load, Some(load));
        game.edit::<Controls>(porter).direction = Vec3::NEG_X;
        for _ in 0..20 {
            game.update();
            assert_near(game.position_on(load, porter), [0.0, 1.08, -0.55], 0.03);
        }
        game.edit::<Controls>(porter).throw = true;
        game.seconds(0.2);
        let dropped: Vec<_> = game.heard::<Dropped>().iter().map(|it| (it.character, it.load, it.reason)).collect();
        assert_eq!(dropped, [(porter, load, DropReason::Thrown)]);
    });
}

#[test]
fn commands_hand_over_what_was_spawned_in_the_same_system() {
    let mut game = Game::new();
    let (_, porter) = game.deck(());
    game.once(move |mut commands: Commands| {
        let chest = commands.spawn((Crate::new(), at(50.0, 9.0, 0.0))).id();
        commands.entity(porter).carry(chest).set_hold(Some(at(0.0, 2.4, 0.0)));
    });
    game.seconds(1.0);
    let chest = game.status(porter).load.unwrap();
    assert_near(game.position_on(chest, porter), [0.0, 2.4, 0.0], 1e-3);
    game.entity(porter).drop_load().carry(porter);
    game.frames(2);
    assert_eq!((game.status(porter).load, game.refusals().len()), (None, 1));
}

#[test]
fn the_drawn_sea_is_the_one_that_things_float_on() {
    at_each_rate(Game::with_assets, |game| {
        let water =
            Volume::water(Shape::Cuboid { size: vec3(900.0, 20.0, 900.0) }).waves([Wave::new(2.0, 40.0, Vec3::X)]);
        let water = game.spawn((water, at(0.0, -7.0, 0.0)));
        game.seconds(0.3);
        let [drawing] = game.all::<SeaSurface>()[..] else { panic!("not one surface") };
        let mesh = game.world().resource::<Assets<Mesh>>().get(&game.get::<Mesh3d>(drawing).0).unwrap();
        let vertices = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let vertices: Vec<Vec3> =
            vertices.iter().map(|&it| game.get::<GlobalTransform>(drawing).transform_point(it.into())).collect();
        let surface = game.aboard().volume(game.id::<VolumeId>(water)).unwrap().surface_at(game.aboard().alpha());
        let near: Vec<_> = vertices.iter().filter(|vertex| vertex.xz().abs().max_element() < 60.0).collect();
        assert!(
            near.iter().any(|vertex| vertex.y > 3.9)
                && near.iter().all(|vertex| surface(vertex.to_aboard()).height.abs() < 1e-4)
        );
        assert!(vertices.iter().any(|vertex| vertex.distance(vec3(450.0, 3.0, -450.0)) < 0.01));
        game.edit::<Volume>(water).waves.clear();
        game.frames(2);
        assert_eq!(game.all::<SeaSurface>(), []);
    });
}

#[test]
fn a_boat_is_driven_by_its_screw() {
    let mut game = Game::new();
    game.spawn((Volume::water(Shape::Cuboid { size: vec3(900.0, 20.0, 900.0) }), at(0.0, -10.0, 0.0)));
    let boat = Ship::boat([Thruster::new([0.0, -0.45, 3.0], [0.0, 0.0, -6e3])], [Fin::rudder([0.0, -0.5, 3.2], 0.5)]);
    let boat = game.spawn((Body::new().mass(4000.0).ship(boat), Solid::cuboid([2.4, 0.8, 7.0])));
    game.update();
    let id = game.id(boat);
    game.aboard_mut().body_mut(id).unwrap().fly([0.0, 0.0, -1.0], [0.0; 3]).unwrap();
    game.seconds(4.0);
    assert!(game.position(boat).z < -5.0);
}
