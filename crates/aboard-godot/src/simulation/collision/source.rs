//! Reads the shapes of a body, of a CSG shape or of a grid map.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::collision_object_3d::DisableMode;
use godot::classes::{CsgShape3D, GridMap, Shape3D, StaticBody3D};
use godot::prelude::*;

use crate::convert::ToCore;
use crate::simulation::BuiltShape;
use crate::simulation::shapes::Shapes;

thread_local! {
    /// The metadata that makes ground slippery.
    static GRIP: std::mem::ManuallyDrop<StringName> = std::mem::ManuallyDrop::new("aboard_grip".into());
}

/// A shape owner or a cell, and which of its shapes.
pub type PartKey = ([i32; 3], i32);

#[derive(Clone)]
pub struct Piece {
    pub part: PartKey,
    pub transform: Transform3D,
    pub shape: Rc<BuiltShape>,
    pub is_enabled: bool,
}

/// Numbers are by their bits.
#[derive(Clone, Copy, PartialEq)]
pub struct Surface {
    /// None while it is disabled.
    pub layers: u32,
    /// In the world's axes, as Godot has it.
    pub belt: [u64; 3],
    pub grip: u64,
}

enum Owner {
    Body(Gd<StaticBody3D>),
    /// With the mesh that its shape was last baked for.
    Csg(Gd<CsgShape3D>, Option<InstanceId>),
    /// With its cells and their measures as they were, and the shapes of each item that is in use.
    Map(Gd<GridMap>, VarArray, BTreeMap<i32, Vec<Piece>>),
}

pub struct Source {
    owner: Owner,
    pieces: Vec<Piece>,
    pub reach: Option<f64>,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        let bits = |piece: &Self| super::bits(piece.transform.to_core());
        (self.part, self.is_enabled) == (other.part, other.is_enabled)
            && self.shape == other.shape
            && bits(self) == bits(other)
    }
}

impl Source {
    pub fn of(node: &Gd<Node3D>) -> Option<Self> {
        let owner = match_class! { node.clone(),
            it @ StaticBody3D => Owner::Body(it),
            it @ CsgShape3D => Owner::Csg(it, None),
            it @ GridMap => Owner::Map(it, VarArray::new(), BTreeMap::new()),
            _ => return None,
        };
        Some(Self { owner, pieces: Vec::new(), reach: None })
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn surface(&self, is_active: bool) -> Surface {
        let (node, layers, belt): (&Node, _, _) = match &self.owner {
            Owner::Body(it) if is_active || it.get_disable_mode() != DisableMode::REMOVE => {
                (it, it.get_collision_layer(), it.get_constant_linear_velocity())
            }
            Owner::Body(it) => (it, 0, Vector3::ZERO),
            Owner::Csg(it, _) => {
                (it, if it.is_using_collision() { it.get_collision_layer() } else { 0 }, Vector3::ZERO)
            }
            Owner::Map(it, ..) => (it, it.get_collision_layer(), Vector3::ZERO),
        };
        let grip = GRIP.with(|name| node.has_meta(&**name).then(|| node.get_meta(&**name)));
        let grip = grip.map_or(1.0, |grip| grip.try_to_relaxed().unwrap_or(f64::NAN));
        Surface { layers, belt: belt.to_core().to_array().map(f64::to_bits), grip: grip.to_bits() }
    }

    /// Returns whether its pieces have changed.
    pub fn refresh(&mut self, shapes: &mut Shapes) -> bool {
        let pieces = match &mut self.owner {
            Owner::Body(body) => Some(of_body(body, shapes)),
            Owner::Csg(csg, baked) => of_csg(csg, baked, shapes),
            Owner::Map(map, cells, items) => of_map(map, cells, items, shapes),
        };
        let Some(pieces) = pieces.filter(|pieces| *pieces != self.pieces) else { return false };
        let reach = |Piece { transform, shape, .. }: &Piece| {
            f64::from(transform.origin.length())
                + shape.radius * transform.basis.get_scale().to_core().abs().max_element()
        };
        self.reach = pieces.iter().map(reach).reduce(f64::max);
        self.pieces = pieces;
        true
    }
}

fn of_body(body: &Gd<StaticBody3D>, shapes: &mut Shapes) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for &owner in body.get_shape_owners().as_slice().iter() {
        let (transform, is_enabled) =
            (body.shape_owner_get_transform(owner as u32), !body.is_shape_owner_disabled(owner as u32));
        for index in 0..body.shape_owner_get_shape_count(owner as u32) {
            let shape = body.shape_owner_get_shape(owner as u32, index).map(|shape| shapes.get(shape));
            pieces.extend(shape.map(|shape| Piece { part: ([owner, 0, 0], index), transform, shape, is_enabled }));
        }
    }
    pieces
}

/// Godot makes a new mesh for each change.
fn of_csg(csg: &mut Gd<CsgShape3D>, baked: &mut Option<InstanceId>, shapes: &mut Shapes) -> Option<Vec<Piece>> {
    if !csg.is_using_collision() {
        return None;
    }
    if baked.is_none() && csg.get_meshes().is_empty() {
        // It would wait for the end of the frame, and a query in `_ready` would miss it.
        csg.try_call("_update_shape", &[]).ok();
    }
    let mesh = csg.get_meshes().get(1).and_then(|mesh| mesh.object_id());
    (std::mem::replace(baked, mesh) != mesh).then(|| {
        let shape = csg.bake_collision_shape().map(|shape| shapes.get(shape.upcast()));
        Vec::from_iter(shape.map(|shape| Piece {
            part: PartKey::default(),
            transform: Transform3D::IDENTITY,
            shape,
            is_enabled: true,
        }))
    })
}

fn of_map(
    map: &Gd<GridMap>,
    last: &mut VarArray,
    items: &mut BTreeMap<i32, Vec<Piece>>,
    shapes: &mut Shapes,
) -> Option<Vec<Piece>> {
    let Some(library) = map.get_mesh_library() else {
        last.clear();
        return Some(Vec::new());
    };
    let mut of_item = |item: i32| {
        let list = if library.get_item_list().contains(item) { library.get_item_shapes(item) } else { VarArray::new() };
        let piece = |index: usize| {
            let (shape, transform) =
                (list.get(2 * index)?.try_to::<Gd<Shape3D>>().ok()?, list.get(2 * index + 1)?.try_to().ok()?);
            Some(Piece { part: ([0; 3], index as i32), transform, shape: shapes.get(shape), is_enabled: true })
        };
        Vec::from_iter((0..list.len() / 2).filter_map(piece))
    };
    let now = varray![&map.get("data"), map.get_cell_scale(), map.map_to_local(Vector3i::ZERO), map.get_cell_size()];
    if now == *last && items.iter().all(|(&item, pieces)| of_item(item) == *pieces) {
        return None;
    }
    *last = now;
    let (mut pieces, _in_use) = (Vec::new(), std::mem::take(items));
    for cell in map.get_used_cells().iter_shared() {
        let basis = map.get_cell_item_basis(cell).scaled(Vector3::splat(map.get_cell_scale()));
        let (place, item) = (Transform3D::new(basis, map.map_to_local(cell)), map.get_cell_item(cell));
        let placed =
            |it: &Piece| Piece { part: (cell.to_array(), it.part.1), transform: place * it.transform, ..it.clone() };
        pieces.extend(items.entry(item).or_insert_with(|| of_item(item)).iter().map(placed));
    }
    Some(pieces)
}
