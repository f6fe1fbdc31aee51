//! Configuration warnings.

use aboard::glam::DVec3;
use aboard_engine::Decomposed;
use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin};
use godot::obj::WithBaseField;
use godot::prelude::*;

use crate::convert::ToCore;
use crate::nodes::{Edit, Thing, is_aboards};
use crate::simulation::{Stage, world_above};

/// What is wrong with a node, including what the core would refuse it for.
pub fn warnings<T: Thing + WithBaseField>(thing: &T) -> PackedStringArray {
    let node = thing.to_gd().upcast::<Node3D>();
    let mut found = thing.warnings(&node);
    found.extend(lacks_a_world(&node));
    let (stage, place) = (&mut Stage::new(node.clone()), Decomposed::of(node.get_transform().to_core(), DVec3::ONE));
    let edit = &mut Edit { stage, node: &node, frame: Default::default(), place, is_active: true };
    let added = thing.settings(edit).and_then(|settings| thing.try_out(&settings, edit));
    found.extend(added.err().map(|cause| cause.to_string()));
    found.dedup();
    found.iter().map(GString::from).collect()
}

/// A scene with one of ours at its root is made to be put into a world.
pub fn lacks_a_world(node: &Gd<Node3D>) -> Option<String> {
    let root = node.get_owner().unwrap_or(node.clone().upcast());
    let is_lost = world_above(&node.clone().upcast()).is_none() && !is_aboards(&root);
    is_lost.then(|| "It does nothing unless it is below an AboardWorld, here or where this scene is used.".into())
}

/// Has the editor ask for warnings again when a property has been edited.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct AboardEditorPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for AboardEditorPlugin {
    fn ready(&mut self) {
        if let Some(mut inspector) = EditorInterface::singleton().get_inspector() {
            inspector.connect("property_edited", &self.base().callable("refresh"));
        }
    }
}

#[godot_api]
impl AboardEditorPlugin {
    #[func]
    fn refresh(&self, _property: GString) {
        let selection = EditorInterface::singleton().get_selection();
        for node in selection.iter().flat_map(|it| Vec::from_iter(it.get_selected_nodes().iter_shared())) {
            node.get_parent().into_iter().chain([node]).for_each(|mut node| node.update_configuration_warnings());
        }
    }
}
