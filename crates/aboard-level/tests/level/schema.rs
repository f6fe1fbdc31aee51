//! What a save holds changes only on purpose. docs/saves.md says how.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use aboard::{CustomState, Effect, Ends, Frame, Motion, Parameter, Space};
use aboard_level::{Level, Save};
use ciborium::Value;

use crate::moves::with_moves;
use crate::support::{SAVE_HEADER, body_of, everything, fixture, parse, played};

/// Calls `found` with each leaf and the keys that lead to it.
fn walk<'a>(value: &'a Value, path: &str, found: &mut impl FnMut(&str, &'a Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| walk(item, &format!("{path}[]"), found)),
        Value::Map(entries) => {
            entries.iter().for_each(|(key, it)| walk(it, &format!("{path}.{}", key.as_text().unwrap_or("*")), found))
        }
        leaf => found(path, leaf),
    }
}

fn note_schema(lines: &mut BTreeSet<String>, level: &Level) {
    walk(&body_of(level), "", &mut |path, leaf| {
        let kind = match leaf {
            Value::Null => return,
            // The levels' own words are in lower case, so these are variants.
            Value::Text(word) if word.starts_with(char::is_uppercase) || path.ends_with(".facing") => word,
            Value::Text(_) => "text",
            Value::Integer(_) => "integer",
            Value::Float(_) => "float",
            Value::Bool(_) => "bool",
            _ => "bytes",
        };
        lines.insert(format!("{} {kind}", &path[1..]));
    });
}

/// The fixture in play, then in the states that only a game's code can bring about, and a slide.
fn schema() -> BTreeSet<String> {
    let (mut lines, mut level) = (BTreeSet::new(), everything());
    for tenth in 0..=50 {
        level = played(level, f64::from(tenth) / 10.0);
        note_schema(&mut lines, &level);
    }
    let (names, world) = (level.names().clone(), level.world_mut());
    let id = |name| names.character(name).unwrap();
    let mut sailor = world.character_mut(id("sailor")).unwrap();
    for (name, value) in [("a", true.into()), ("b", Parameter::Int(1)), ("c", 0.5.into()), ("d", Parameter::Trigger)] {
        sailor.set_parameter(name, value).unwrap();
    }
    sailor.enter(CustomState::new("dash").moving([1.0; 3], Space::Look).lasting(1.0).with_data([1.0])).unwrap();
    ["pusher", "pilot"].into_iter().for_each(|name| world.character_mut(id(name)).unwrap().leave());
    world.body_mut(names.frame("skiff").unwrap()).unwrap().fly([1.0; 3], [1.0; 3]).unwrap();
    world.remove_frame(names.frame("turntable").unwrap()).unwrap();
    note_schema(&mut lines, &level);
    let slide = "solid = [{ box = [30, 1, 30], rotation = { roll = 60 } }]
        character = [{ position = [0, 1.5, 0], facing = 'locked' }]";
    note_schema(&mut lines, &played(parse(slide), 0.6));
    let mut level = played(with_moves(), 0.4);
    let flier = level.names().character("flier").unwrap();
    level.world_mut().character_mut(flier).unwrap().add_effect(Effect::new([1.0; 3], Space::Body, 1.0)).unwrap();
    let lift = |speed| Motion::new().path([[0.0; 3], [4.0; 3]], speed, Ends::Stop);
    let id = level.world_mut().add_frame(Frame::new().moving(lift(1.0))).unwrap();
    let mut halted = level.world_mut().frame_mut(id).unwrap();
    halted.play_to(2.0).and(halted.set_motion(lift(0.0))).unwrap();
    note_schema(&mut lines, &level);
    for text in
        [include_str!("../../../aboard-cli/tour/gear.toml"), include_str!("../../../aboard-cli/tour/boarders.toml")]
    {
        let mut level = parse(text);
        for half in 0..=20 {
            level = played(level, f64::from(half) / 2.0);
            note_schema(&mut lines, &level);
        }
    }
    lines
}

#[test]
fn saves_hold_the_listed_fields_and_no_others() {
    let listed: BTreeSet<_> = fs::read_to_string(fixture("../schema.txt")).unwrap().lines().map(String::from).collect();
    let (written, copy) = (schema(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("schema.txt"));
    fs::write(&copy, written.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    let (gone, new): (Vec<_>, Vec<_>) = (listed.difference(&written).collect(), written.difference(&listed).collect());
    assert!(
        gone.is_empty() && new.is_empty(),
        "gone: {gone:#?}\nnew: {new:#?}\nFollow docs/saves.md, then copy {} over tests/fixtures/schema.txt",
        copy.display()
    );
}

/// A reader passes over unknown fields, so a renamed one that has a default would otherwise be lost in silence.
#[test]
fn no_value_of_a_version_1_save_is_lost_by_opening_it() {
    let old = fs::read(fixture("everything.save")).unwrap();
    let new = Save::from_bytes(&old).unwrap().to_bytes().unwrap();
    let [old, new] = [old, new].map(|bytes| {
        let (body, mut leaves) = (ciborium::from_reader(&bytes[SAVE_HEADER..]).unwrap(), BTreeSet::new());
        walk(&body, "", &mut |path, leaf| leaves.extend([format!("{path} {leaf:?}")]));
        leaves
    });
    // Which peer simulates a crate or a body is no longer saved: a loaded world simulates them all.
    // Nor is how many triangles share a leaf of a mesh's tree, which is no longer the mesh's to say.
    let is_dropped = |leaf: &&String| {
        (leaf.contains(".puppet ") && !leaf.starts_with(".world.characters")) || leaf.contains(".Mesh.run ")
    };
    assert_eq!(old.difference(&new).filter(|leaf| !is_dropped(leaf)).take(20).collect::<Vec<_>>(), [""; 0]);
}
