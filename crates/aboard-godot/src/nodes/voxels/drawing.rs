//! A mesh for each chunk, with the built-in tiles.

use std::collections::HashMap;

use aboard::glam::IVec3;
use aboard::voxel::Grid;
use aboard::voxel::mesh::{self, Atlas, MeshTracker, Mesher};
use godot::classes::base_material_3d::{CullMode, Flags, TextureFilter, TextureParam, Transparency};
use godot::classes::image::Format;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, Image, ImageTexture, MeshInstance3D, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::convert::ToEngine;

#[derive(Default)]
pub struct Drawing {
    /// With the materials of opaque blocks and of the rest.
    tools: Option<(MeshTracker, [Gd<StandardMaterial3D>; 2])>,
    chunks: HashMap<IVec3, Gd<MeshInstance3D>>,
    /// With its cells' size.
    grid: Option<(Grid, f64)>,
}

impl Drawing {
    pub fn shows(&self, grid: &Grid, cell: f64) -> bool {
        self.grid.as_ref().is_some_and(|shown| shown.0 == *grid && shown.1 == cell)
    }

    pub fn update(&mut self, parent: &Gd<Node3D>, grid: &Grid, cell: f64) {
        if self.grid.replace((grid.clone(), cell)).is_some_and(|shown| shown.1 != cell) {
            self.tools = None;
        }
        let (tracker, materials) = self.tools.get_or_insert_with(tools);
        self.chunks.retain(|_, node| node.is_instance_valid());
        for chunk in tracker.update(grid) {
            let mut mesh = ArrayMesh::new_gd();
            for (part, material) in
                [&chunk.opaque, &chunk.see_through].into_iter().zip(&*materials).filter(|it| !it.0.is_empty())
            {
                let surface = mesh.get_surface_count();
                mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays(part));
                mesh.surface_set_material(surface, material);
            }
            let node = self.chunks.entry(chunk.chunk).or_insert_with(|| {
                let node = MeshInstance3D::new_alloc();
                parent.clone().add_child_ex(&node).internal(InternalMode::BACK).done();
                node
            });
            node.set_mesh(&mesh);
            let corner = (chunk.origin().as_dvec3() * cell).to_engine();
            node.set_transform(Transform3D::new(Basis::from_scale(Vector3::splat(cell as f32)), corner));
        }
    }
}

fn tools() -> (MeshTracker, [Gd<StandardMaterial3D>; 2]) {
    let (atlas, pixels) = Atlas::built_in();
    let size = atlas.pixel_size().as_ivec2();
    let image = Image::create_from_data(size.x, size.y, false, Format::RGBA8, &pixels.into());
    let texture = image.and_then(|image| ImageTexture::create_from_image(&image));
    let materials = [false, true].map(|is_see_through| {
        let mut material = StandardMaterial3D::new_gd();
        material.set_texture(TextureParam::ALBEDO, texture.as_ref());
        material.set_texture_filter(TextureFilter::NEAREST);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        if is_see_through {
            material.set_transparency(Transparency::ALPHA);
            material.set_cull_mode(CullMode::DISABLED);
        }
        material
    });
    (MeshTracker::new(Mesher::atlas(atlas)), materials)
}

fn arrays(mesh: &mesh::Mesh) -> VarArray {
    let vectors =
        |all: &[[f32; 3]]| PackedVector3Array::from_iter(all.iter().copied().map(Vector3::from_array)).to_variant();
    let shade = |(&[r, g, b, a], light): (&[u8; 4], &f32)| {
        Color::from_rgba8(r, g, b, a).darkened(0.4 * (1.0 - f64::from(*light)))
    };
    let mut indices = Vec::from_iter(mesh.indices.iter().map(|index| index as i32));
    // Godot's triangles are wound clockwise.
    indices.reverse();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    let parts = [
        (ArrayType::VERTEX, vectors(&mesh.positions)),
        (ArrayType::NORMAL, vectors(&mesh.normals)),
        (
            ArrayType::TEX_UV,
            PackedVector2Array::from_iter(mesh.uvs.iter().copied().map(Vector2::from_array)).to_variant(),
        ),
        (ArrayType::COLOR, PackedColorArray::from_iter(mesh.tints.iter().zip(&mesh.light).map(shade)).to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from(indices).to_variant()),
    ];
    parts.iter().for_each(|(kind, values)| arrays.set(kind.to_index(), values));
    arrays
}
