//! Bad values: an error that names them, and not a bit changed.

use aboard::glam::{DQuat, DVec3};
use aboard::{Absolute, Crate, Ends, Error, Frame, FrameId, FrameMut, Keep, Motion, OnCrush, Pose, Rotator, World};

use crate::support::*;

const NO_ROTATION: DQuat = DQuat::from_xyzw(0.0, 0.0, 0.0, 0.0);

type Edit<'a> = &'a dyn Fn(&mut FrameMut) -> Result<(), Error>;

/// A spinning frame with a tiny child.
fn family() -> (World, FrameId, FrameId) {
    let (mut world, parent) = world_with_deck(Frame::new().spinning([0.0, 10.0, 0.0]));
    let child = world.add_frame(Frame::new().on(parent).scaled([1e-4; 3])).unwrap();
    person(&mut world, parent, [1.0, 0.0, 0.0]);
    play(&mut world, 0.1);
    (world, parent, child)
}

#[test]
fn a_bad_number_in_an_edit_is_named() {
    let (mut world, id, _) = family();
    for bad in [f64::NAN, f64::INFINITY, -1e300] {
        let (vector, rotation) = (DVec3::new(1.0, bad, 1.0), DQuat::from_xyzw(0.0, bad, 0.0, 1.0));
        let edits: [(&str, Edit); 16] = [
            ("position", &|frame| frame.set_position(vector)),
            ("position", &|frame| frame.set_local_position(vector)),
            ("position", &|frame| frame.teleport(Pose::at(vector))),
            ("position", &|frame| frame.sweep_to(vector).map(drop)),
            ("position", &|frame| frame.set_socket("hand", Pose::at(vector))),
            ("rotation", &|frame| frame.set_rotation(rotation)),
            ("rotation", &|frame| frame.set_local_rotation(Rotator::from_pitch(bad * 1e300))),
            ("rotation", &|frame| frame.set_pose(Pose::new(DVec3::ONE, rotation))),
            ("rotation", &|frame| frame.turn(rotation)),
            ("rotation", &|frame| frame.turn_local(rotation)),
            ("scale", &|frame| frame.set_scale(vector)),
            ("scale", &|frame| frame.set_local_scale(vector)),
            ("spin", &|frame| frame.set_motion(Motion::new().spin(vector))),
            ("speed", &|frame| frame.set_play_speed(bad)),
            ("time", &|frame| frame.seek(bad)),
            ("time", &|frame| frame.play_to(bad)),
        ];
        for (name, edit) in edits {
            assert_invalid(&mut world, name, |world| edit(&mut world.frame_mut(id)?));
        }
    }
    assert_invalid(&mut world, "rotation", |world| world.frame_mut(id)?.set_rotation(NO_ROTATION));
    assert_invalid(&mut world, "scale", |world| world.frame_mut(id)?.set_scale([1.0, 0.0, 1.0]));
    // Fine by itself, but not once the child's is multiplied in.
    assert_invalid(&mut world, "scale", |world| world.frame_mut(id)?.set_local_scale([1e-4; 3]));
}

#[test]
fn a_bad_number_in_a_new_frame_is_named() {
    let (mut world, _, tiny) = family();
    let (nan, moving) = (DVec3::NAN, |motion| Frame::new().moving(motion));
    let keys = |keys: &[(f64, Pose)]| moving(Motion::new().keyframes(keys.iter().copied(), Ends::Loop));
    let frames = [
        ("position", Frame::new().at(nan)),
        ("rotation", Frame::new().rotated(NO_ROTATION)),
        ("scale", Frame::new().scaled([0.0; 3])),
        ("scale", Frame::new().on(tiny).scaled([1e-4; 3])),
        ("socket", Frame::new().with_socket("", Pose::IDENTITY)),
        ("local_spin", moving(Motion::new().local_spin(nan))),
        ("velocity", moving(Motion::new().velocity(nan))),
        ("period", moving(Motion::new().sway(DVec3::X, DVec3::X, 0.0))),
        ("speed", moving(Motion::new().path([DVec3::X], -1.0, Ends::Stop))),
        ("points", moving(Motion::new().path([DVec3::X, nan], 1.0, Ends::Stop))),
        ("points", moving(Motion::new().path([DVec3::X; 0], 1.0, Ends::Loop))),
        ("keyframes", keys(&[])),
        ("keyframes", keys(&[(0.0, Pose::new(DVec3::X, NO_ROTATION))])),
        ("time", keys(&[(2.0, Pose::IDENTITY), (1.0, Pose::IDENTITY)])),
    ];
    for (name, frame) in frames {
        assert_invalid(&mut world, name, |world| world.add_frame(frame));
    }
}

#[test]
fn cycles_stale_handles_and_unknown_sockets_are_refused() {
    let (mut world, parent, child) = family();
    let gone = world.add_frame(Frame::new()).unwrap();
    world.remove_frame(gone).unwrap();
    world.add_frame(Frame::new()).unwrap();
    for below in [parent, child] {
        let error = refusal(&mut world, |world| world.frame_mut(parent)?.attach(below, Keep::World));
        assert!(matches!(error, Error::Cycle { frame, parent: asked, .. } if (frame, asked) == (parent, below)));
    }
    let stale = [
        refusal(&mut world, |world| world.frame(gone).map(drop)),
        refusal(&mut world, |world| world.frame_mut(gone).map(drop)),
        refusal(&mut world, |world| world.remove_frame(gone)),
        refusal(&mut world, |world| world.add_frame(Frame::new().on(gone))),
        refusal(&mut world, |world| world.frame_mut(child)?.attach(gone, Keep::Local)),
    ];
    assert_eq!(stale.to_vec(), vec![Error::Stale(gone.into()); 5]);
    let unknown = [
        refusal(&mut world, |world| world.frame(parent)?.socket("paw")),
        refusal(&mut world, |world| world.add_frame(Frame::new().on(parent).in_socket("paw"))),
        refusal(&mut world, |world| world.frame_mut(child)?.attach_to_socket(parent, "paw", Keep::World)),
    ];
    assert_eq!(unknown.to_vec(), vec![Error::UnknownSocket("paw".into()); 3]);
    assert_eq!(refusal(&mut world, |world| world.frame_mut(child)?.play()), Error::NotScripted(child));
}

#[test]
fn a_fixed_frame_the_world_and_a_crates_frame_refuse_to_move() {
    let (mut world, parent, _) = family();
    let fixed = world.add_frame(Frame::new().fixed()).unwrap();
    let cargo = world.add_crate(Crate::new().at([0.0, 9.0, 0.0])).unwrap();
    let cargo = world.crate_ref(cargo).unwrap().own_frame();
    let edits: [Edit; 9] = [
        &|frame| frame.set_position(DVec3::X),
        &|frame| frame.turn_local(Rotator::from_yaw(1.0)),
        &|frame| frame.set_scale([2.0; 3]),
        &|frame| frame.teleport(Pose::at(DVec3::X)),
        &|frame| frame.sweep_to(DVec3::X).map(drop),
        &|frame| frame.attach(parent, Keep::World),
        &|frame| frame.set_absolute(Absolute { scale: true, ..Absolute::default() }),
        &|frame| frame.set_motion(Motion::new().spin(DVec3::Y)),
        &|frame| frame.set_on_crush(OnCrush::Stop),
    ];
    for id in [fixed, FrameId::WORLD, cargo] {
        let wanted = if id == cargo { Error::Simulated(id.into()) } else { Error::Fixed(id) };
        for edit in edits {
            assert_eq!(refusal(&mut world, |world| edit(&mut world.frame_mut(id)?)), wanted);
        }
    }
    assert_eq!(refusal(&mut world, |world| world.remove_frame(FrameId::WORLD)), Error::Fixed(FrameId::WORLD));
}
