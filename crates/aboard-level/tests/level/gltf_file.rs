//! Builds small glTF files.

use serde_json::{Value, json};

pub struct GltfFile {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl GltfFile {
    /// `nodes` may use mesh 0: a square of 2 m in the plane y = 0, facing up.
    pub fn with_square(roots: &[usize], nodes: Value) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": roots }], "nodes": nodes,
            "accessors": [], "bufferViews": [], "animations": [],
        });
        let mut file = Self { json, buffer: Vec::new() };
        let corners = file.floats("VEC3", &[[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0]]);
        let view = file.view(&[0, 1, 2, 2, 1, 3]);
        let indices =
            file.add("accessors", json!({ "bufferView": view, "componentType": 5121, "type": "SCALAR", "count": 6 }));
        file.json["meshes"] =
            json!([{ "primitives": [{ "attributes": { "POSITION": corners }, "indices": indices }] }]);
        file
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        self.add("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, shape: &str, items: &[[f32; N]]) -> usize {
        let view = self.view(&items.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        self.add("accessors", json!({ "bufferView": view, "componentType": 5126, "type": shape, "count": items.len() }))
    }

    /// Adds an animation of one channel, named after the property.
    pub fn animate<const N: usize>(&mut self, node: usize, path: &str, how: &str, times: &[f32], values: &[[f32; N]]) {
        let input = self.floats("SCALAR", times.as_chunks::<1>().0);
        let output = self.floats(&format!("VEC{N}"), values);
        let channels = json!([{ "sampler": 0, "target": { "node": node, "path": path } }]);
        let samplers = json!([{ "input": input, "output": output, "interpolation": how }]);
        self.add("animations", json!({ "name": path, "channels": channels, "samplers": samplers }));
    }

    pub fn glb(&self) -> Vec<u8> {
        let glb = gltf::Glb {
            header: gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 },
            json: self.json.to_string().into_bytes().into(),
            bin: Some(self.buffer.as_slice().into()),
        };
        glb.to_vec().unwrap()
    }
}
