//! The JSON of a glTF file. The `gltf` crate refuses some that is sound, so that is put into words it knows first.

use gltf::json::Root;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{ModelError, Result, at_most, broken};
use crate::error::excerpt;
use crate::{files, limits};

pub(super) fn parse(json: &[u8]) -> Result<Root> {
    files::check_size(json.len() as u64, limits::MAX_GLTF_JSON_BYTES).map_err(ModelError::Unreadable)?;
    // Two bytes of JSON can stand for a structure of hundreds.
    at_most(json.iter().filter(|byte| b",{".contains(byte)).count(), limits::MAX_GLTF_JSON_PIECES, "JSON values")?;
    let mut value: Value = serde_json::from_slice(json).or_else(|error| broken(error.to_string()))?;
    for scene in items(&mut value, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for channels in
        items(&mut value, "animations").filter_map(|animation| animation.get_mut("channels")?.as_array_mut())
    {
        channels.retain_mut(aim_at_node);
    }
    let root: Root = serde_path_to_error::deserialize(value).or_else(|error| broken(excerpt_of(&error)))?;
    if !root.asset.version.starts_with("2.") {
        return Err(ModelError::Unsupported(format!("glTF {} is not read, only 2", excerpt(&root.asset.version))));
    }
    Ok(root)
}

fn excerpt_of(error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    format!("at `{}`: {}", excerpt(&error.path().to_string()), excerpt(&error.inner().to_string()))
}

fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Gives a channel of `KHR_animation_pointer` its node and property. False if it animates no node, but a material perhaps.
fn aim_at_node(channel: &mut Value) -> bool {
    let Some(target) = channel.get_mut("target").filter(|target| target.get("node").is_none()) else { return true };
    let pointer = target.pointer("/extensions/KHR_animation_pointer/pointer").and_then(Value::as_str);
    let aim = pointer.and_then(|pointer| pointer.strip_prefix("/nodes/")?.split_once('/'));
    let Some((Ok(node), path)) = aim.map(|(node, path)| (node.parse::<u32>(), path)) else { return false };
    *target = json!({ "node": node, "path": path });
    true
}

/// What an object has under one of these `names` among its extensions.
pub(super) fn extension<T: DeserializeOwned>(others: Option<&Map<String, Value>>, names: &[&str]) -> Result<Option<T>> {
    let found = names.iter().find_map(|&name| Some((name, others?.get(name)?)));
    let read = |(name, value)| {
        serde_path_to_error::deserialize(value).or_else(|error| broken(format!("`{name}`, {}", excerpt_of(&error))))
    };
    found.map(read).transpose()
}
