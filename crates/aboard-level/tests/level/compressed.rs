//! glTF files that Draco or meshopt has compressed.
#![cfg(all(feature = "draco", feature = "meshopt"))]

use std::io;

use aboard_level::{Model, ModelError, Triangles};
use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
use optimesh::{indexcodec, vertexcodec};
use serde_json::json;

use crate::gltf_file::GltfFile;

const CORNERS: [[i32; 3]; 4] = [[-3, 0, -1], [-3, 0, 1], [5, 2, -1], [5, 2, 1]];
const ORDER: [u32; 6] = [0, 1, 2, 2, 1, 3];

fn read(glb: &[u8]) -> Result<Triangles, ModelError> {
    Model::parse_with(glb, |_| Err(io::ErrorKind::NotFound.into()))?.triangles()
}

fn with_draco() -> GltfFile {
    let (mut mesh, mut positions) = (Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    let bytes: Vec<_> = CORNERS.as_flattened().iter().flat_map(|&number| (number as f32).to_le_bytes()).collect();
    positions.buffer_mut().write(0, &bytes);
    mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&ORDER);
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut file = GltfFile::with_square(&[0], json!([{ "mesh": 0 }]));
    let compressed = json!({ "bufferView": file.view(encoded.data()), "attributes": { "POSITION": 0 } });
    file.json["meshes"][0]["primitives"][0]["extensions"] = json!({ "KHR_draco_mesh_compression": compressed });
    (0..2).for_each(|index| _ = file.json["accessors"][index].as_object_mut().unwrap().remove("bufferView"));
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

/// Its positions go through the exponential filter, with an exponent of zero.
fn with_meshopt() -> GltfFile {
    let words: Vec<_> = CORNERS.as_flattened().iter().flat_map(|number| (number & 0x00ff_ffff).to_le_bytes()).collect();
    let [mut vertices, mut indices] = [(); 2].map(|()| vec![0; 4096]);
    let sizes = [
        vertexcodec::encode_vertex_buffer(&mut vertices, &words, 4, 12),
        indexcodec::encode_index_buffer(&mut indices, &ORDER),
    ];

    let mut file = GltfFile::with_square(&[0], json!([{ "mesh": 0 }]));
    let kinds = [(vertices, 4, 12, "ATTRIBUTES", "EXPONENTIAL"), (indices, 6, 2, "TRIANGLES", "NONE")];
    for (index, (bytes, count, stride, mode, filter)) in kinds.into_iter().enumerate() {
        let stored = file.view(&bytes[..sizes[index]]);
        let mut compressed = file.json["bufferViews"][stored].clone();
        let more = json!({ "count": count, "byteStride": stride, "mode": mode, "filter": filter });
        compressed.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        file.json["bufferViews"][index] = json!({ "buffer": 1, "byteLength": count * stride, "extensions": { "EXT_meshopt_compression": compressed } });
    }
    file.json["accessors"][1]["componentType"] = json!(5123);
    file.add("buffers", json!({ "byteLength": 60, "extensions": { "EXT_meshopt_compression": { "fallback": true } } }));
    file.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    file
}

#[test]
fn both_give_the_triangles_that_were_compressed() {
    for file in [with_draco(), with_meshopt()] {
        let mesh = read(&file.glb()).unwrap();
        assert_eq!(mesh.bounds(), Some(([-3.0, 0.0, -1.0].into(), [5.0, 2.0, 1.0].into())));
        let corners = mesh.indices().iter().map(|triangle| triangle.map(|index| mesh.vertices()[index as usize]));
        let areas: Vec<_> = corners.map(|[a, b, c]| (b - a).cross(c - a).to_array()).collect();
        assert_eq!(areas, [[-4.0, 16.0, 0.0]; 2]);
    }
}

#[test]
fn the_limits_are_those_of_the_decoded_size() {
    let mut file = with_meshopt();
    file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = json!(4_000_000_000_u32);
    assert!(read(&file.glb()).unwrap_err().to_string().contains("over the limit of 256 MiB"));
}

#[test]
fn damaged_data_is_refused_or_read_and_never_panics() {
    let mut rng = fastrand::Rng::with_seed(1);
    for mut file in [with_draco(), with_meshopt()] {
        let (sound, mut refused) = (file.buffer.clone(), 0);
        for _ in 0..2000 {
            file.buffer.clone_from(&sound);
            // The plain square comes first.
            (0..rng.u8(1..4)).for_each(|_| file.buffer[rng.usize(56..sound.len())] = rng.u8(..));
            refused += usize::from(read(&file.glb()).is_err());
        }
        assert!(refused > 100, "{refused}");
    }
}
