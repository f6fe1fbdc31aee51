//! Seeded mutations of good files. Each is refused with a message, or gives a world that plays and stays finite.
//!
//! `ABOARD_FUZZ=0..100000` tries those seeds in place of the first few hundred.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use aboard::World;
use aboard_level::{Level, Save};
use ciborium::Value;
use fastrand::Rng;

use crate::support::{body_of, everything, fixture, played, sealed};

const FLOATS: &[f64] = &[0.0, -1.0, 0.5, 1e-4, 1e-300, 200.0, 9e4, 9e7, -9e8, 1e29, 1e300, f64::NAN, f64::INFINITY];
const INTEGERS: &[i128] = &[0, 1, 2, 3, 7, -1, 255, 65_536, i32::MIN as _, i32::MAX as _, u32::MAX as _, u64::MAX as _];

/// `attempt` plays what it has read, and says whether that was accepted.
fn fuzz(usual: u64, attempt: impl Fn(&mut Rng) -> bool) {
    let range = |text: String| text.split_once("..").map(|(from, to)| from.parse().unwrap()..to.parse().unwrap());
    let seeds = std::env::var("ABOARD_FUZZ").ok().and_then(range).unwrap_or(0..usual);
    let (mut accepted, mut panics) = (0, BTreeMap::new());
    for seed in seeds.clone() {
        match catch_unwind(AssertUnwindSafe(|| attempt(&mut Rng::with_seed(seed)))) {
            Ok(was_accepted) => accepted += u64::from(was_accepted),
            Err(panic) => drop(panics.entry(panic.downcast_ref::<String>().cloned()).or_insert(seed)),
        }
    }
    assert!(panics.is_empty(), "the first seed of each panic: {panics:#?}");
    let tried = seeds.end - seeds.start;
    println!("{accepted} of {tried} accepted");
    assert!(tried < 100 || (tried / 50..tried).contains(&accepted), "mutations must reach both play and refusal");
}

fn play(world: &mut World, mut step: impl FnMut(&mut World)) -> bool {
    (0..4).for_each(|_| step(world));
    assert!(world.characters().all(|it| it.pose_at(0.5).is_finite()), "a character is not finite");
    assert!(world.frames().all(|it| it.pose_at(0.5).is_finite()), "a frame is not finite");
    true
}

fn play_level(level: Result<Level, aboard_level::LevelError>) -> bool {
    let Ok((mut world, _, script)) = level.map(Level::into_parts) else { return false };
    play(&mut world, |world| {
        script.play(world);
        world.step();
    })
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// Changes one to three words or numbers of TOML or JSON.
fn mutate_text(rng: &mut Rng, text: &str) -> String {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let pieces = text.as_bytes().chunk_by(|a, b| is_word(a) == is_word(b));
    let mut pieces: Vec<String> = pieces.map(|piece| String::from_utf8_lossy(piece).into_owned()).collect();
    let numbers: Vec<usize> = (0..pieces.len()).filter(|&place| pieces[place].parse::<f64>().is_ok()).collect();
    for _ in 0..rng.u8(1..=3) {
        let (number, anywhere) = (pick(rng, &numbers), rng.usize(..pieces.len()));
        match rng.u8(..10) {
            0..5 => pieces[number] = format!("{:?}", pick(rng, FLOATS)),
            5..8 => pieces[number] = pick(rng, INTEGERS).to_string(),
            8 => pieces[anywhere] = pieces[rng.usize(..pieces.len())].clone(),
            _ => pieces[anywhere] = pick(rng, &["", "é", "\0", "[", "{", "\"", "\n", "[]", "true"]).to_owned(),
        }
    }
    pieces.concat()
}

fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Map(entries) => entries.iter().map(|entry| count_values(&entry.1)).sum(),
        _ => 0,
    }
}

/// Changes the value that is `place` from here, depth first. Its type is mostly kept, so that decoding goes on.
fn mutate_value(rng: &mut Rng, value: &mut Value, place: &mut isize) {
    *place -= 1;
    match value {
        _ if *place < -1 => {}
        Value::Array(items) if *place >= 0 => items.iter_mut().for_each(|item| mutate_value(rng, item, place)),
        Value::Map(entries) if *place >= 0 => {
            entries.iter_mut().for_each(|entry| mutate_value(rng, &mut entry.1, place))
        }
        _ if *place >= 0 => {}
        Value::Float(number) => *number = pick(rng, FLOATS),
        Value::Integer(_) => *value = pick(rng, INTEGERS).into(),
        Value::Bool(flag) => *flag = !*flag,
        Value::Bytes(bytes) if !bytes.is_empty() => {
            let place = rng.usize(..bytes.len());
            bytes[place] = rng.u8(..);
        }
        Value::Array(items) if !items.is_empty() => {
            let (a, b) = (rng.usize(..items.len()), rng.usize(..items.len()));
            match rng.u8(..4) {
                0 => items.clear(),
                1 => items.swap(a, b),
                2 => items.push(items[a].clone()),
                _ => items[a] = items[b].clone(),
            }
        }
        _ => *value = Value::Null,
    }
}

#[test]
fn levels() {
    let text = std::fs::read_to_string(fixture("everything.toml")).unwrap();
    fuzz(150, |rng| play_level(Level::parse_with("x", mutate_text(rng, &text), |path| std::fs::read(fixture(path)))));
}

#[test]
fn models() {
    let text = std::fs::read_to_string(fixture("lift.gltf")).unwrap();
    let level = "scene = [{ file = 'x' }]\ncharacter = [{ position = [5, 0, 0] }]";
    fuzz(1000, |rng| {
        let curve = pick(rng, &["LINEAR", "STEP"]);
        let mut model = mutate_text(rng, &text.replace("LINEAR", curve)).into_bytes();
        if rng.bool() {
            // The end of the file is its buffer, in base 64.
            let place = model.len() - rng.usize(8..150);
            model[place] = rng.alphanumeric() as u8;
        }
        play_level(Level::parse_with("x", level, |_| Ok(model.clone())))
    });
}

#[test]
fn binary_models() {
    let mut file = crate::gltf_file::GltfFile::with_square(&[0], serde_json::json!([{ "mesh": 0 }]));
    file.animate(0, "rotation", "CUBICSPLINE", &[0.0, 1.0], &[[0.0, 0.6, 0.0, 0.8]; 6]);
    let glb = file.glb();
    fuzz(1000, |rng| {
        let mut glb = glb.clone();
        let place = pick(rng, &[0..24, 0..glb.len(), glb.len() - 180..glb.len()].map(|it| (it.start, it.end)));
        glb[rng.usize(place.0..place.1)] = rng.u8(..);
        glb.truncate(if rng.u8(..10) == 0 { rng.usize(..glb.len()) } else { glb.len() });
        play_level(Level::parse_with("x", "scene = [{ file = 'x' }]\ncharacter = [{}]", |_| Ok(glb.clone())))
    });
}

#[test]
fn saves() {
    let body = body_of(&played(everything(), 3.0));
    let values = count_values(&body) as isize;
    fuzz(200, |rng| {
        let mut body = body.clone();
        for _ in 0..rng.u8(1..=3) {
            let mut place = rng.isize(0..values);
            mutate_value(rng, &mut body, &mut place);
        }
        Save::from_bytes(&sealed(&body)).is_ok_and(|save| play(&mut save.world(), World::step))
    });
}
