//! Whatever is refused is told in Godot's own log, with the node that it is about.

use std::fmt::Display;

use godot::prelude::*;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub fn report<T: Inherits<Node>>(node: &Gd<T>, cause: impl Display) {
    let node = node.upcast_ref::<Node>();
    let name = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    godot_error!("{} \"{name}\": {cause}", node.get_class());
}

pub trait Report<V> {
    /// The value, or none once the error has been told.
    fn or_report<T: Inherits<Node>>(self, node: &Gd<T>) -> Option<V>;
}

impl<V, E: Display> Report<V> for Result<V, E> {
    fn or_report<T: Inherits<Node>>(self, node: &Gd<T>) -> Option<V> {
        self.inspect_err(|cause| report(node, cause)).ok()
    }
}
