//! The game's own typed data.

use aboard::{ChangeReader, Character, Crate, Error, FrameId, GameData, Object, Snapshot, World};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Name(String);

impl GameData for Name {
    const NAME: &str = "name";
}

/// Another type under the same name.
#[derive(Debug, Serialize, Deserialize)]
struct Number(u32);

impl GameData for Number {
    const NAME: &str = "name";
}

#[test]
fn data_is_rolled_back_and_readers_hear_only_of_what_differs() {
    let (mut world, mut reader) = (World::default(), ChangeReader::default());
    let ann = world.add_character(Character::new()).unwrap();
    world.set_data(ann, &Name("Ann".into())).unwrap();
    world.set_data(FrameId::WORLD, &Name("Sea".into())).unwrap();
    let before: Snapshot = postcard::from_bytes(&postcard::to_stdvec(&world.snapshot()).unwrap()).unwrap();
    let mut heard = |world: &mut World| world.changes(&mut reader).data().map(|it| it.0).collect::<Vec<_>>();
    assert_eq!(heard(&mut world).len(), 2);
    world.set_data(FrameId::WORLD, &Name("Sea".into())).unwrap();
    world.remove_data::<Name>(ann).unwrap();
    assert_eq!((heard(&mut world), world.data::<Name>(ann)), (vec![Object::from(ann)], Ok(None)));
    world.restore(&before);
    assert_eq!((heard(&mut world), world.data(ann)), (vec![ann.into()], Ok(Some(Name("Ann".into())))));
}

#[test]
fn data_goes_with_its_thing() {
    let mut world = World::default();
    let chest = world.add_crate(Crate::new()).unwrap();
    world.set_data(chest, &Name("x".repeat(9000))).unwrap();
    world.remove_crate(chest).unwrap();
    let next = world.add_crate(Crate::new()).unwrap();
    assert!(matches!(world.data::<Name>(chest), Err(Error::Stale(_))));
    assert_eq!((world.data::<Name>(next), world.all_data::<Name>().count()), (Ok(None), 0));
    world.step();
    assert!(postcard::to_stdvec(&world.snapshot()).unwrap().len() < 9000);
}

#[test]
fn data_that_is_too_large_or_of_another_type_is_an_error_that_changes_nothing() {
    let mut world = World::default();
    world.set_data(FrameId::WORLD, &Name("Sea".into())).unwrap();
    assert!(matches!(world.set_data(FrameId::WORLD, &Name("x".repeat(70_000))), Err(Error::Invalid { .. })));
    assert!(matches!(world.data::<Number>(FrameId::WORLD), Err(Error::Data { name, .. }) if name == "name"));
    assert_eq!(world.data(FrameId::WORLD), Ok(Some(Name("Sea".into()))));
}
