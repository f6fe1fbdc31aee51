//! No layer of the crate uses one that comes after it. docs/architecture.md has the list.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 9] =
    ["space", "kinematic", "character", "props", "dynamics", "navigation", "agents", "world", "replica"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// Documentation may link to anything.
fn without_comments(text: &str) -> String {
    text.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The place in `LAYERS` of each name in the crate's root: the layers themselves, and all that is exported from them.
fn layers_of_names() -> BTreeMap<String, usize> {
    let mut names: BTreeMap<_, _> = LAYERS.iter().map(|name| name.to_string()).zip(0..).collect();
    let root = without_comments(&fs::read_to_string(source().join("lib.rs")).unwrap());
    for export in root.split("pub use self::").skip(1) {
        let mut path = words(export.split(';').next().unwrap());
        let layer = names[path.next().unwrap()];
        names.extend(path.filter(|word| word.starts_with(char::is_uppercase)).map(|name| (name.to_owned(), layer)));
    }
    names
}

/// What code takes from the crate's root, in a module that is `depth` below it.
fn names_from_the_root(code: &str, depth: usize) -> Vec<&str> {
    let mut found = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for path in code.split(&root).skip(1) {
            let list = path.strip_prefix('{').map(|list| list.split(';').next().unwrap());
            found.extend(
                list.map_or(vec![path], |list| list.split(',').collect()).into_iter().flat_map(|it| words(it).next()),
            );
        }
    }
    found
}

fn upward_uses<'a>(code: &'a str, depth: usize, layer: usize, names: &BTreeMap<String, usize>) -> Vec<&'a str> {
    let mut used = names_from_the_root(code, depth);
    used.retain(|&name| names.get(name).is_some_and(|&other| other > layer));
    used
}

#[test]
fn no_layer_uses_a_later_one() {
    let (names, mut faults) = (layers_of_names(), Vec::new());
    for path in files_in(&source()) {
        let inside = path.strip_prefix(source()).unwrap();
        if inside == Path::new("lib.rs") {
            continue;
        }
        let layer = LAYERS.iter().position(|name| inside.starts_with(name)).unwrap();
        let depth = inside.iter().count() - usize::from(inside.ends_with("mod.rs"));
        let code = without_comments(&fs::read_to_string(&path).unwrap());
        let used = upward_uses(&code, depth, layer, &names);
        faults.extend(used.into_iter().map(|name| format!("{} uses {name}", inside.display())));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn each_way_of_naming_a_later_layer_is_noticed() {
    let names = layers_of_names();
    let code =
        "use crate::{Error, World}; use crate::props::Crates; fn f(_: crate::Input, _: super::super::agents::Chase) {}";
    assert_eq!(upward_uses(code, 2, 1, &names), ["World", "props", "Input", "agents"]);
}
