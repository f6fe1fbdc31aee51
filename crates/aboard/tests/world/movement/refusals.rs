//! Bad input names its cause and changes nothing.

use aboard::{Character, Error, Frame, Input, Mover, Shape, Solid, World};

use crate::support::*;

#[test]
fn bad_values_are_named_and_leave_the_world_as_it_was() {
    type Call = fn(&mut World) -> Result<(), Error>;
    let calls: [(&str, Call); 14] = [
        ("size", |world| world.add_solid(Solid::cuboid([1.0, -1.0, 1.0])).map(drop)),
        ("radius", |world| world.add_solid(Solid::sphere(f64::NAN)).map(drop)),
        ("height", |world| world.add_solid(Solid::capsule(1.0, 1.0)).map(drop)),
        ("position", |world| world.add_solid(Solid::sphere(1.0).at([0.0, 1e10, 0.0])).map(drop)),
        ("rotation", |world| world.add_solid(Solid::sphere(1.0).rotated([0.0; 4])).map(drop)),
        ("scale", |world| world.add_solid(Solid::sphere(1.0).scaled([1.0, 0.0, 1.0])).map(drop)),
        ("hull", |_| Shape::hull([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]]).map(drop)),
        ("index", |_| Shape::mesh([[0.0; 3]; 3], [[0, 1, 3]]).map(drop)),
        ("heights", |_| Shape::height_field([0.0; 7], 3, 1.0).map(drop)),
        ("walk_speed", |world| world.add_character(Character::new().tuned(|it| it.walk_speed = -1.0)).map(drop)),
        ("height", |world| world.add_character(Character::new().tuned(|it| it.radius = 1.0)).map(drop)),
        ("direction", |world| {
            world.set_input(world.characters().last().unwrap().id(), Input::walk([f64::NAN; 3]).jumping(true))
        }),
        ("tick_rate", |world| world.set_tick_rate(0.0)),
        ("radius", |world| world.move_by(&mut Mover::capsule(-1.0, 1.0), [0.0; 3])),
    ];
    let (mut world, deck) = world_with_deck(Frame::new());
    person(&mut world, deck, [0.0; 3]);
    for (wanted, call) in calls {
        assert_invalid(&mut world, wanted, call);
    }
}

#[test]
fn a_stale_handle_is_an_error_even_when_its_slot_is_used_again() {
    let (mut world, deck) = world_with_deck(Frame::new());
    let gone = person(&mut world, deck, [0.0; 3]);
    world.remove_character(gone).unwrap();
    person(&mut world, deck, [0.0; 3]);
    assert_eq!(world.set_input(gone, Input::new()), Err(Error::Stale(gone.into())));
    world.remove_frame(deck).unwrap();
    assert_eq!(world.add_solid(Solid::sphere(1.0).on(deck)), Err(Error::Stale(deck.into())));
}
