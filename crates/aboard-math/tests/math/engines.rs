use aboard_math::{Engine, Rotator};

use super::*;

/// The quaternion that an engine itself makes of pitch, yaw and roll.
fn native_quat(engine: Engine, angles: DVec3) -> DQuat {
    let [pitch, yaw, roll] = angles.to_array();
    let turns = match engine {
        Engine::Unreal => [(DVec3::Z, yaw), (DVec3::Y, -pitch), (DVec3::X, -roll)],
        _ => [(DVec3::Y, yaw), (DVec3::X, pitch), (DVec3::Z, roll)],
    };
    turns.map(|(axis, degrees)| reference_turn(axis, degrees)).into_iter().product()
}

#[test]
fn right_up_and_forward_are_kept() {
    let one_right_two_up_three_forward =
        [(Engine::Unreal, [300.0, 100.0, 200.0]), (Engine::Unity, [1.0, 2.0, 3.0]), (Engine::Godot, [1.0, 2.0, -3.0])];
    for (engine, position) in one_right_two_up_three_forward {
        assert_eq!(engine.import_position(position), DVec3::new(1.0, 2.0, -3.0));
        assert_eq!(engine.export_position([1.0, 2.0, -3.0]), position);
    }
}

#[test]
fn directions_and_scales_have_no_unit() {
    assert_eq!(Engine::Unreal.import_direction([1.0, 0.0, 0.0]), DVec3::NEG_Z);
    assert_eq!(Engine::Unreal.import_scale([3.0, -1.0, 2.0]), DVec3::new(-1.0, 2.0, 3.0));
    assert_eq!(Engine::Unreal.export_scale([-1.0, 2.0, 3.0]), [3.0, -1.0, 2.0]);
}

#[test]
fn positive_yaw_turns_right_in_the_left_handed_engines() {
    assert_eq!(Engine::Unreal.import_angles([0.0, 450.0, 0.0]), Rotator::from_yaw(-450.0));
    assert_eq!(Engine::Unity.import_angles([0.0f32, 450.0, 0.0]), Rotator::from_yaw(-450.0));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn turning_there_is_turning_here(angles in any_vector(720.0), point in any_vector(100.0)) {
        for engine in [Engine::Unreal, Engine::Unity, Engine::Godot] {
            let native = native_quat(engine, angles);
            let ours = engine.import_quat(native.to_array());
            assert_same_vector(ours * engine.import_position(point), engine.import_position(native * point));
            assert_same_rotation(engine.import_angles(angles), ours);
            assert_eq!(engine.export_quat(ours), native.to_array());
            assert_eq!(engine.export_angles(engine.import_angles(angles)), angles.to_array());
            assert_same_rotation(native_quat(engine, engine.export_angles(ours).into()), native);
        }
    }
}
