//! Each key of a level does what it says. The level is the fixture that every release must open.

use aboard::glam::DVec3;
use aboard::voxel::Block;
use aboard::{Character, Facing, Layers, Object, OnCrush, Outline, Rotator, State, World};
use aboard_level::Level;

use crate::support::{assert_near, character, everything, fixture, frame, parse, played};

#[test]
fn frames_move_by_the_documented_formula() {
    let level = played(everything(), 1.25);
    assert_near(frame(&level, "barge").pose().position, [37.5, 50.5, 1000.0], 1e-9);
    let tilted = Rotator::from_pitch(2.0).to_quat() * Rotator::from_yaw(20.0).to_quat();
    assert!(frame(&level, "barge").pose().rotation.abs_diff_eq(tilted, 1e-12));
    assert!((frame(&level, "turntable").local_rotator().yaw - 37.5).abs() < 1e-9);
    assert_near(frame(&level, "pendulum").pose().position, [26.5, 5.0, 0.0], 1e-9);
    assert_eq!(frame(&level, "door").on_crush(), OnCrush::Reverse);
}

#[test]
fn sockets_scale_and_flags_reach_the_frames() {
    let mut level = everything();
    let flag = frame(&level, "flag");
    assert_near(flag.pose().position, [0.0, 59.0, 1000.0], 1e-9);
    assert!(flag.absolute().rotation && flag.absolute().scale && !flag.absolute().position);
    assert_eq!(frame(&level, "mirror").scale(), DVec3::new(-2.0, 1.0, 1.0));
    assert_eq!(level.world().user_id(frame(&level, "barge").id()), Ok(7));
    let mirror = frame(&level, "mirror").id();
    assert_eq!(level.world_mut().frame_mut(mirror).unwrap().set_position([1.0; 3]), Err(aboard::Error::Fixed(mirror)));
}

#[test]
fn each_shape_and_surface_is_made() {
    let level = everything();
    let solid = |name| level.world().solid(level.names().solid(name).unwrap()).unwrap();
    let triangles = |name| match solid(name).outline() {
        Some(Outline::Triangles { triangles, .. }) => triangles.len(),
        _ => 0,
    };
    assert_eq!(["wedge", "dunes", "awning"].map(triangles), [4, 8, 2]);
    assert_eq!(solid("log").outline(), Some(Outline::Capsule { radius: 0.5, height: 3.0 }));
    assert_eq!((solid("awning").scale(), solid("floor").tag()), (DVec3::splat(2.0), Some("stone")));
    assert_eq!((solid("step").grid().unwrap().solid_count(), solid("hills").cell_size()), (3, Some(0.5)));
    assert!(solid("hills").grid().unwrap().is_solid([0, -1, 0]));
    let yard = solid("yard").grid().unwrap();
    let ruby = yard.registry().kind(yard.get([3, 0, 3])).unwrap();
    assert_eq!((ruby.name(), ruby.is_see_through(), ruby.tint()), ("ruby", true, [220, 20, 60, 180]));
    assert_eq!(yard.get([-6, -1, 5]), Block::GRASS);
}

#[test]
fn everyone_is_doing_what_the_level_set_up() {
    use State::{Climb, Crouch, Float, Grab, Idle, Jump, Pilot, Swim};
    let level = played(everything(), 3.0);
    let names = ["sailor", "pusher", "sitter", "swimmer", "climber", "hopper", "drifter", "tuned"];
    assert_eq!(
        names.map(|name| character(&level, name).state()),
        [Idle, Grab, Pilot, Swim, Climb, Jump, Float, Crouch]
    );
    assert_near(character(&level, "parcel").pose().position, [-7.0, 0.2, -20.0], 0.1);
    assert_near(character(&level, "rider").pose().position, [5.0, 3.0, 100.0], 0.02);
    // Twice its grab mass, so one metre a second for two seconds.
    assert_near(character(&level, "pusher").local_pose().position, [-3.0, 0.0, 4.0], 0.15);
    assert_eq!(level.names().name(character(&level, "lookout").frame()), Some("weight"));
    let on_plate: Vec<_> = level.world().occupants(level.names().volume("plate").unwrap()).unwrap().collect();
    assert_eq!(on_plate, [level.names().object("weight").unwrap()]);
    let labels: Vec<_> = level.world().characters().map(|it| level.names().label(level.world(), it.id())).collect();
    assert_eq!(labels[labels.len() - 2..], ["ghoul-1", "ghoul-2"]);
}

#[test]
fn settings_reach_the_character() {
    let level = everything();
    let (tuned, sailor, lookout) =
        ["tuned", "sailor", "lookout"].map(|name| *character(&level, name).settings()).into();
    assert_eq!((tuned.radius, tuned.jump_cut, tuned.float_acceleration), (0.35, 0.4, 5.0));
    assert_eq!((sailor.facing, sailor.crowd, sailor.walk_speed), (Facing::Look, false, 5.0));
    assert_eq!((lookout.layers, lookout.mask), (Layers(8), Layers(3)));
}

#[test]
fn each_field_pulls_by_its_law() {
    let pull = |field: &str| {
        let level = played(
            parse(&format!("field = [{{ {field} }}]\ncharacter = [{{ name = 'p', position = [100, -0.9, 0] }}]")),
            0.05,
        );
        character(&level, "p").world_velocity() / 0.05
    };
    assert_near(pull("point = 4"), [-4.0, 0.0, 0.0], 0.05);
    assert_near(pull("ring = 4"), [4.0, 0.0, 0.0], 0.05);
    assert_near(pull("inverse_square = { strength = 4, radius = 50 }"), [-1.0, 0.0, 0.0], 0.05);
    assert_near(pull("direction = [0, 0, -4], rotation = { yaw = 90 }"), [-4.0, 0.0, 0.0], 0.05);
    assert_near(pull("point = 4, radius = 50"), [0.0, -9.81, 0.0], 0.05);
    assert_near(pull("point = 4, on_touch = true"), [0.0, -9.81, 0.0], 0.05);
}

#[test]
fn layers_and_one_way_solids_let_a_character_through() {
    let top_of_a_jump = |ceiling: &str| {
        let text = format!(
            "solid = [{{ box = [9, 1, 9], position = [0, -0.5, 0] }}, {{ box = [9, 0.1, 9], position = [0, 2.05, 0], {ceiling} }}]
             character = [{{ name = 'p', mask = [1] }}]
             input = [{{ who = 'p', at = 0.1, jump = true }}]"
        );
        character(&played(parse(&text), 0.6), "p").pose().position.y
    };
    assert!(top_of_a_jump("layers = [1, 2]") < 0.21);
    assert!(top_of_a_jump("layers = [2]") > 1.2 && top_of_a_jump("one_way = true") > 1.2);
}

#[test]
fn things_without_names_are_numbered_around_those_with() {
    let level = parse("character = [{}, { name = 'character#1' }, {}]");
    let names: Vec<_> = level.world().characters().map(|it| level.names().name(it.id()).unwrap()).collect();
    assert_eq!(names, ["character#2", "character#1", "character#3"]);
}

#[test]
fn a_long_chain_of_frames_may_be_written_leaf_first() {
    let links =
        (1..10_000).rev().map(|n| format!("[[frame]]\nname = '{n}'\nframe = '{}'\nposition = [0, 1, 0]\n", n - 1));
    let level = parse(&(links.collect::<String>() + "[[frame]]\nname = '0'"));
    assert_eq!(frame(&level, "9999").pose().position.y, 9999.0);
}

#[test]
fn a_mark_and_line_ends_change_nothing() {
    let text = std::fs::read_to_string(fixture("everything.toml")).unwrap().replace('\r', "");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("\"step.vox", "\".\\\\step.vox"));
    let read = |text: &str| Level::parse_with("x", text, |path| std::fs::read(fixture(path))).unwrap();
    assert_eq!(read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).fingerprint(), everything().fingerprint());
    let state = |level: Level| level.save().with_level(0).to_bytes().unwrap();
    assert!(state(read(&windows)) == state(everything()));
    assert_ne!(read(&text.replace("30", "31")).fingerprint(), everything().fingerprint());
}

#[test]
fn a_level_is_added_to_a_copy_of_a_world_in_play() {
    let mut base = World::default();
    base.set_gravity([0.0, -2.0, 0.0]).unwrap();
    let native = base.add_character(Character::new()).unwrap();
    (0..30).for_each(|_| base.step());
    let text = "character = [{ name = 'p' }]\nframe = [{ interior = [1, 1, 1] }]\ninput = [{ who = 'p', at = 1 }]";
    let level = Level::parse_onto(&base, "x", text, |_| unreachable!()).unwrap();
    assert_eq!((level.world().characters().count(), level.world().gravity().y), (2, -2.0));
    assert!(level.objects().len() == 3 && !level.objects().contains(&Object::Character(native)));
    assert_eq!(level.script().at(90).count(), 1);
}

#[test]
#[cfg(feature = "bodies")]
fn a_seated_pilot_flies_a_ship_and_a_body_falls_with_its_mass() {
    let level = played(everything(), 3.0);
    let body = |name| level.world().body(level.names().frame(name).unwrap()).unwrap();
    assert_eq!(character(&level, "pilot").state(), State::Pilot);
    assert_near(body("skiff").world_velocity(), [2.0, 0.0, 0.0], 0.05);
    assert!((body("skiff").mass() - 1000.0).abs() < 1e-6 && (body("barrel").mass() - 200.0).abs() < 1e-6);
    let barrel = frame(&level, "barrel").pose().position;
    assert!((barrel.y - 0.5).abs() < 0.02 && barrel.x > -9.5, "{barrel}");
}

#[test]
#[cfg(feature = "bodies")]
fn a_body_takes_its_centre_of_mass_and_its_drag() {
    let text = "version = 1\n[[frame]]\nname = 'boat'\nbody = { centre_of_mass = [0, -1, 0], water_drag = [2, 3, 0.1] }\n\
                [[solid]]\nframe = 'boat'\nbox = [2, 3, 9]";
    let level = aboard_level::Level::parse("boat", text).unwrap();
    let boat = level.world().body(level.names().frame("boat").unwrap()).unwrap();
    assert_near(boat.centre_of_mass(), [0.0, -1.0, 0.0], 1e-12);
    assert_eq!(boat.settings().water_drag, Some([2.0, 3.0, 0.1].into()));
}
