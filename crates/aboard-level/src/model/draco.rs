//! Primitives that Draco has compressed.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::Primitive;
use gltf::json::{Accessor, Index, buffer};
use serde::Deserialize;

use super::container::{Container, DRACO};
use super::mesh::Corners;
use super::{Result, broken, json};
use crate::error::excerpt;
use crate::limits;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer_view: Index<buffer::View>,
    /// Draco's own number for each.
    attributes: BTreeMap<String, u32>,
}

impl Container {
    /// None if the primitive is not compressed. `decoded` counts the elements read so far.
    pub fn draco(
        &self,
        primitive: &Primitive,
        positions: Index<Accessor>,
        decoded: &mut usize,
    ) -> Result<Option<Corners>> {
        let extension = json::extension(primitive.extensions.as_ref().map(|it| &it.others), &[DRACO])?;
        let Some(Compressed { buffer_view, attributes }) = extension else { return Ok(None) };
        let limits = DecodeLimits::default()
            .with_max_faces(limits::MAX_TRIANGLES as u64)
            .with_max_points(3 * limits::MAX_TRIANGLES as u64)
            .with_max_decoded_bytes(limits::MAX_ASSET_BYTES);
        let (mut bytes, mut mesh) = (DecoderBuffer::new(self.view(buffer_view)?).with_limits(limits), Mesh::new());
        if let Err(error) = MeshDecoder::new().decode(&mut bytes, &mut mesh) {
            return broken(format!("the Draco data of buffer view {buffer_view}: {}", excerpt(&error.to_string())));
        }
        // Its accessors say how much it holds, but nothing makes that true.
        *decoded += mesh.num_points() * mesh.num_attributes() as usize + 3 * mesh.num_faces();
        let Some(attribute) = attributes.get("POSITION").and_then(|&id| mesh.attribute_by_unique_id(id)) else {
            return broken(format!("the Draco data of buffer view {buffer_view} has no positions"));
        };
        let (numbers, unit) = (attribute.read_f32s(mesh.num_points(), 3), self.unit(positions)?);
        if !numbers.iter().all(|number| number.is_finite()) {
            return broken(format!("the Draco data of buffer view {buffer_view} holds a number that is not finite"));
        }
        let positions = numbers.as_chunks().0.iter().map(|xyz| xyz.map(|number| f64::from(number) / unit)).collect();
        Ok(Some(Corners { positions, order: mesh.faces().as_flattened().iter().map(|point| point.0).collect() }))
    }
}
