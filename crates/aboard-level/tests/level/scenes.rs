//! Moving platforms from glTF animations.

use std::f32::consts::FRAC_1_SQRT_2;

use aboard::glam::DVec3;
use aboard_level::{Level, LevelError};
use serde_json::json;

use crate::gltf_file::GltfFile;
use crate::support::{assert_near, character, frame, played};

fn load(file: &GltfFile, rest: &str) -> Result<Level, LevelError> {
    Level::parse_with("x.toml", format!("[[scene]]\nname = 's'\nfile = 'x.glb'\n{rest}"), |_| Ok(file.glb()))
}

fn lift(how: &str, values: &[[f32; 3]]) -> GltfFile {
    let mut file = GltfFile::with_square(&[0], json!([{ "name": "Lift", "mesh": 0 }]));
    file.animate(0, "translation", how, &[0.0, 2.0], values);
    file
}

fn height_at(file: &GltfFile, rest: &str, seconds: f64) -> f64 {
    frame(&played(load(file, rest).unwrap(), seconds), "s/Lift").pose().position.y
}

#[test]
fn each_interpolation_follows_its_curve() {
    let (low, high) = ([0.0; 3], [0.0, 4.0, 0.0]);
    assert!((height_at(&lift("LINEAR", &[low, high]), "", 0.5) - 1.0).abs() < 1e-9);
    assert!((height_at(&lift("CUBICSPLINE", &[low, low, low, low, high, low]), "", 0.5) - 0.625).abs() < 1e-9);
    let step = lift("STEP", &[low, high]);
    assert_eq!([1.9, 2.1].map(|seconds| height_at(&step, "ends = 'stop'", seconds)), [0.0, 4.0]);
}

#[test]
fn a_scene_is_scaled_and_its_playhead_drives_its_parts() {
    let file = lift("LINEAR", &[[0.0; 3], [0.0, 4.0, 0.0]]);
    assert!((height_at(&file, "scale = 3", 0.5) - 3.0).abs() < 1e-9);
    let called = "playhead = { playing = false }\n[[playhead]]\nframe = 's'\nat = 1\nplay_to = 0.5";
    assert_eq!([1.0, 3.0].map(|seconds| height_at(&file, called, seconds)), [0.0, 1.0]);
}

#[test]
fn a_rider_goes_round_with_a_node_under_a_mirrored_and_scaled_parent() {
    let nodes = json!([
        { "children": [1], "scale": [-2, 2, 2] },
        { "name": "Arm", "children": [2] },
        { "mesh": 0, "translation": [3, 0, 0] },
    ]);
    let mut file = GltfFile::with_square(&[0], nodes);
    file.animate(
        1,
        "rotation",
        "LINEAR",
        &[0.0, 2.0],
        &[[0.0, 0.0, 0.0, 1.0], [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]],
    );
    let rest = "ends = 'stop'\nplayhead = { playing = false }
        [[playhead]]\nframe = 's'\nat = 0.5\nplaying = true
        [[character]]\nname = 'p'\nposition = [-6, 0, 0]";
    let level = played(load(&file, rest).unwrap(), 3.0);
    assert_near(character(&level, "p").pose().position, [0.0, 0.0, -6.0], 0.01);
    assert_eq!(character(&level, "p").frame(), frame(&level, "s/Arm").id());
}

#[test]
fn nodes_of_one_name_get_names_of_their_own() {
    let mut file = GltfFile::with_square(&[0, 1], json!([{ "name": "A", "mesh": 0 }, { "name": "A", "mesh": 0 }]));
    for node in [0, 1] {
        file.animate(node, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [node as f32 + 1.0, 0.0, 0.0]]);
    }
    let level = played(load(&file, "ends = 'stop'").unwrap(), 1.0);
    assert_eq!(["s/A", "s/A#2"].map(|name| frame(&level, name).pose().position), [DVec3::X, 2.0 * DVec3::X]);
}

#[test]
fn mistakes_in_a_scene_are_named() {
    let mut file = lift("LINEAR", &[[0.0; 3], [1.0; 3]]);
    let error = |file: &GltfFile, rest| load(file, rest).unwrap_err().to_string();
    assert_eq!(error(&file, "node = 'lift'"), "x.toml:4: unknown node `lift`; did you mean `Lift`?");
    assert!(error(&file, "animation = 'Fall'").ends_with("expected one of `translation`"));
    assert!(error(&file, "[[character]]\nframe = 's/Lfit'").ends_with("did you mean `s/Lift`?"));
    file.animate(0, "scale", "LINEAR", &[0.0, 1.0], &[[1.0; 3], [2.0; 3]]);
    assert!(error(&file, "animation = 'scale'").contains("the scale of `Lift` is animated"));
}

#[test]
fn an_idle_animation_does_not_hide_the_one_that_moves() {
    for held_at in [0.0, 3.0] {
        let mut file = lift("LINEAR", &[[0.0, held_at, 0.0]; 2]);
        file.animate(0, "scale", "LINEAR", &[0.0, 2.0], &[[1.0; 3], [2.0; 3]]);
        file.animate(0, "translation", "LINEAR", &[0.0, 2.0], &[[0.0; 3], [0.0, 4.0, 0.0]]);
        assert!((height_at(&file, "", 0.5) - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_pointer_moves_a_node_and_one_to_a_material_is_passed_over() {
    let mut file = lift("LINEAR", &[[0.0; 3], [0.0, 4.0, 0.0]]);
    let channels = ["/materials/0/emissiveFactor", "/nodes/0/translation"].map(|pointer| {
        json!({ "sampler": 0, "target": { "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } } })
    });
    file.json["animations"][0]["channels"] = json!(channels);
    assert!((height_at(&file, "", 0.5) - 1.0).abs() < 1e-9);
}
