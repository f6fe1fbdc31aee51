//! Triangles from glTF.

use std::io;

use aboard_level::{Model, ModelError, Triangles};
use glam::DVec3;
use serde_json::json;

use crate::gltf_file::GltfFile;

fn square() -> GltfFile {
    GltfFile::with_square(&[0], json!([{ "mesh": 0 }]))
}

fn read(file: &GltfFile) -> Result<Triangles, ModelError> {
    Model::parse_with(&file.glb(), |_| Err(io::ErrorKind::NotFound.into()))?.triangles()
}

/// The sum of the triangles' areas, each along its normal.
fn facing(mesh: &Triangles) -> DVec3 {
    let corners = mesh.indices().iter().map(|triangle| triangle.map(|index| mesh.vertices()[index as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).sum()
}

#[test]
fn nodes_place_their_meshes_and_a_mirror_keeps_the_outside() {
    let nodes = json!([
        { "children": [1], "translation": [10, 0, 0], "scale": [-2, 1, 1] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 5, 0, 1] },
        { "mesh": 0, "translation": [99, 0, 0] },
    ]);
    let mesh = read(&GltfFile::with_square(&[0], nodes)).unwrap();
    assert_eq!(mesh.bounds(), Some((DVec3::new(2.0, 5.0, -1.0), DVec3::new(6.0, 5.0, 1.0))));
    assert_eq!(facing(&mesh), DVec3::Y * 8.0);
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_left_out() {
    for (mode, order, area) in [(5, [0, 1, 2, 3], 4.0), (6, [0, 1, 3, 2], 4.0), (1, [0, 1, 2, 3], 0.0)] {
        let mut file = square();
        file.json["accessors"][1]["bufferView"] = file.view(&order).into();
        file.json["accessors"][1]["count"] = 4.into();
        file.json["meshes"][0]["primitives"][0]["mode"] = mode.into();
        assert_eq!(facing(&read(&file).unwrap()), DVec3::Y * area, "mode {mode}");
    }
}

#[test]
fn a_sparse_accessor_replaces_single_vertices() {
    let mut file = square();
    let (places, values) = (file.view(&[3]), file.view([1f32, 7.0, 1.0].map(f32::to_le_bytes).as_flattened()));
    file.json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": places, "componentType": 5121 }, "values": { "bufferView": values } });
    let heights: Vec<f64> = read(&file).unwrap().vertices().iter().map(|vertex| vertex.y).collect();
    assert_eq!(heights, [0.0, 0.0, 0.0, 7.0]);
}

#[test]
fn quantised_positions_are_scaled_to_one() {
    let mut file = square();
    let view = file.view(&[0, 0, 0, 0, 0, 255, 255, 0, 0, 255, 0, 255]);
    file.json["accessors"][0] =
        json!({ "bufferView": view, "componentType": 5121, "normalized": true, "type": "VEC3", "count": 4 });
    assert_eq!(facing(&read(&file).unwrap()), DVec3::Y);
}

#[test]
fn buffers_come_from_beside_the_file_or_from_inside_it() {
    let mut file = square();
    let wanted = read(&file).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.gltf");
    let inline: String = file.buffer.iter().map(|byte| format!("%{byte:02x}")).collect();
    std::fs::write(folder.path().join("my data.bin"), &file.buffer).unwrap();
    for uri in ["my%20data.bin".to_owned(), format!("data:application/octet-stream,{inline}")] {
        file.json["buffers"][0]["uri"] = uri.into();
        std::fs::write(&path, format!("\u{feff}{}", file.json)).unwrap();
        assert_eq!(Model::load(&path).unwrap().triangles().unwrap(), wanted);
    }
    file.json["buffers"][0]["uri"] = "gone.bin".into();
    assert!(matches!(read(&file), Err(ModelError::MissingBuffer(name, _)) if name == "gone.bin"));
}

#[test]
fn each_fault_is_named() {
    let faults = [
        ("/nodes/0", json!({ "children": [0] }), "its own ancestor"),
        ("/nodes/0", json!({ "mesh": 4 }), "no mesh 4"),
        ("/nodes/0", json!({ "mesh": 0, "rotation": [0, 0, 0, 0] }), "zero rotation"),
        ("/scenes", json!([]), "no scene"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/accessors/0/count", json!(3), "vertex 3 of only 3"),
        ("/accessors/0/count", json!(5), "does not fit"),
        ("/accessors/0/count", json!(u64::MAX), "more than"),
        ("/accessors/0/type", json!("VEC2"), "wrong type"),
        ("/accessors/1/count", json!(5), "whole triangles"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "no accessor 9"),
    ];
    for (pointer, value, cause) in faults {
        let mut file = square();
        *file.json.pointer_mut(pointer).unwrap() = value;
        let message = read(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{pointer}: {message}");
    }
    let mut file = square();
    file.buffer[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(read(&file).unwrap_err().to_string().contains("not finite"));
    file.json["extensionsRequired"] = json!(["ACME_new_compression"]);
    assert!(matches!(read(&file), Err(ModelError::Unsupported(cause)) if cause.contains("ACME_new_compression")));
}

#[test]
fn instances_count_toward_the_limit_on_triangles() {
    let roots: Vec<usize> = (0..30).collect();
    let mut file = GltfFile::with_square(&roots, json!(vec![json!({ "mesh": 0 }); 30]));
    file.json["accessors"][1] = json!({ "componentType": 5121, "type": "SCALAR", "count": 300_000 });
    assert!(matches!(read(&file), Err(ModelError::TooMany { what: "triangles", .. })));
}

#[test]
fn an_empty_second_scene_is_no_fault() {
    let mut file = square();
    file.add("scenes", json!({ "name": "Scene.001" }));
    assert_eq!(read(&file).unwrap().indices().len(), 2);
}

#[test]
fn instances_are_placed_within_their_node_and_counted() {
    let mut file = GltfFile::with_square(&[0], json!([{ "mesh": 0, "scale": [2, 2, 2] }]));
    let shifts = file.floats("VEC3", &[[0.0; 3], [10.0, 0.0, 0.0]]);
    let turns = file.floats("VEC4", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.6, 0.8]]);
    let scales = file.floats("VEC3", &[[1.0; 3], [1.0, 1.0, 3.0]]);
    let instancing = |attributes| json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    file.json["nodes"][0]["extensions"] =
        instancing(json!({ "TRANSLATION": shifts, "ROTATION": turns, "SCALE": scales }));
    let (low, high) = read(&file).unwrap().bounds().unwrap();
    assert!(low.abs_diff_eq([-2.0, -1.92, -6.0].into(), 1e-6) && high.abs_diff_eq([20.56, 1.92, 6.0].into(), 1e-6));

    let many = file.add("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 1_000_001 }));
    file.json["nodes"][0]["extensions"] = instancing(json!({ "TRANSLATION": many }));
    assert!(matches!(read(&file), Err(ModelError::TooMany { what: "triangles", .. })));
    file.json["nodes"][0]["extensions"] = instancing(json!({ "TRANSLATION": shifts, "SCALE": many }));
    assert!(read(&file).unwrap_err().to_string().contains("number of instances"));
}

#[test]
fn a_skinned_mesh_goes_by_its_skeleton_and_not_by_its_node() {
    let nodes = json!([{ "mesh": 0, "skin": 0, "scale": [100, 100, 100] }, { "translation": [0, 7, 0] }]);
    let mut file = GltfFile::with_square(&[0, 1], nodes);
    let bound_at_two = file.floats("MAT4", &[glam::Mat4::from_translation([0.0, -2.0, 0.0].into()).to_cols_array()]);
    file.json["skins"] = json!([{ "joints": [1], "inverseBindMatrices": bound_at_two }]);
    assert_eq!(read(&file).unwrap().bounds(), Some(([-1.0, 5.0, -1.0].into(), [1.0, 5.0, 1.0].into())));
}

#[test]
fn a_buffer_is_never_read_by_an_absolute_path() {
    for (uri, is_read) in
        [("/etc/a.bin", false), ("%2Fa.bin", false), ("C:\\a.bin", false), ("file:///a.bin", false), ("../a.bin", true)]
    {
        let (mut file, mut asked) = (square(), false);
        file.json["buffers"][0]["uri"] = json!(uri);
        let model = Model::parse_with(file.json.to_string().as_bytes(), |_| {
            asked = true;
            Ok(file.buffer.clone())
        });
        assert_eq!((asked, model.is_ok()), (is_read, is_read), "{uri}");
        assert!(model.err().is_none_or(|error| error.to_string().contains("`a.bin` is absolute")));
    }
}

#[test]
fn the_files_of_a_level_are_each_asked_for_once_before_it_is_built() {
    let text = "solid = [{ mesh = 'art\\a.gltf' }, { mesh = 'art/a.gltf' }]\nvoxels = [{ file = 'b.vox' }]";
    let model = r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "a%20b.bin", "byteLength": 1}, {"uri": "/c", "byteLength": 1}]}"#;
    let (mut files, mut asked) = (aboard_level::LevelFiles::of(text), Vec::new());
    while let Some(path) = files.wanted() {
        asked.push(path.clone());
        let bytes = if path.ends_with("gltf") { Ok(model.into()) } else { Err(std::io::Error::other("unplugged")) };
        files.insert(path, bytes);
    }
    assert_eq!(asked, ["art/a.gltf", "art/a b.bin", "b.vox"]);
    let error = aboard_level::Level::parse_with("level", text, |path| files.get(path)).unwrap_err().to_string();
    assert!(error.contains("a b.bin") && error.contains("unplugged"), "{error}");
}
