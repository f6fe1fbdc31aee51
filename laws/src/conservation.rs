//! Law 2: no free energy or momentum.

use aboard::Object;
use glam::{DMat3, DVec3};

use crate::Verdict;
use crate::play::{Play, Tally};
use crate::scene::{Deck, Dice, HALF_WIDTH, Scene, Walls};
use crate::things::{self, Mix};

/// Joules against a deck that moves at `velocity`.
fn energy_of(play: &Play, velocity: DVec3) -> f64 {
    let each = play.things.iter().map(|thing| {
        let (mass, own) = play.mass_and_velocity(thing.id);
        let body = if let Object::Frame(id) = thing.id { play.world().body(id).ok() } else { None };
        let turning = body.map_or(0.0, |body| {
            let spin = DMat3::from_quat(play.pose(thing.id).rotation).transpose()
                * body.angular_velocity()
                * 1.0_f64.to_radians();
            spin.dot(body.inertia() * spin) / 2.0
        });
        mass * (own.distance_squared(velocity) / 2.0 + 9.81 * play.place(thing).y) + turning
    });
    each.sum()
}

/// Where nobody does any work, energy never rises by more than a hundredth over the least that it has been.
pub fn energy(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (deck, speed) = (Deck::steady(dice), dice.pick(&[0.0, 3.0, 30.0]));
    let mut scene = Scene::new(dice.tick_rate(), 4.0, deck);
    scene.any_room(dice);
    Mix { lively: false, ..Mix::any(dice, speed) }.scatter(&mut scene, dice);
    keeps_energy(&scene, deck, tally)
}

pub fn keeps_energy(scene: &Scene, deck: Deck, tally: &mut Tally) -> Verdict {
    let (mut play, velocity) =
        (Play::new(scene)?, if let Deck::Steady(velocity) = deck { velocity } else { DVec3::ZERO });
    // A frame has no velocity before its first tick.
    play.step(tally);
    let first = energy_of(&play, velocity);
    let mut least = first;
    while play.step(tally) {
        let now = energy_of(&play, velocity);
        play.require(now <= least + 0.01 * first, || {
            format!("energy has risen from {least:.1} J to {now:.1}, of {first:.1} at first")
        })?;
        least = least.min(now);
    }
    Ok(())
}

/// Of the deck and all things; and the sum of the sizes of their parts against the deck.
fn momentum_of(play: &Play) -> (DVec3, f64) {
    let (mass, velocity) = play.mass_and_velocity(play.deck.into());
    let parts = play.things.iter().map(|thing| play.mass_and_velocity(thing.id));
    parts.fold((velocity * mass, 0.0), |(sum, size), (mass, own)| {
        (sum + own * mass, size + own.distance(velocity) * mass)
    })
}

/// Of the deck and all bodies, about their centre of mass.
fn angular_momentum_of(play: &Play) -> DVec3 {
    let bodies = || play.world().bodies();
    let mass: f64 = bodies().map(|body| body.mass()).sum();
    let centre = bodies().map(|body| body.centre_of_mass() * body.mass()).sum::<DVec3>() / mass;
    let each = bodies().map(|body| {
        let axes = DMat3::from_quat(play.pose(body.id().into()).rotation);
        let own = axes * body.inertia() * axes.transpose() * body.angular_velocity() * 1.0_f64.to_radians();
        own + (body.centre_of_mass() - centre).cross(body.world_velocity()) * body.mass()
    });
    each.sum()
}

pub fn ship(dice: &mut Dice, seconds: f64, gravity: bool) -> Scene {
    let make = if gravity { Scene::with_gravity } else { Scene::new };
    let mut scene = make(dice.tick_rate(), seconds, Deck::Ship);
    scene.room(Walls::any(dice));
    scene
}

/// Cargo flies about in a ship in free space, and rocks hit that from outside.
pub fn momentum(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (gravity, speed) = (dice.chance(0.5), dice.pick(&[1.0, 5.0, 30.0]));
    let mut scene = ship(dice, 4.0, gravity);
    if dice.chance(0.5) {
        scene.on_deck("interior", "box = [8, 6, 8]\nposition = [0, 3, 0]");
    }
    Mix { characters: 0, crates: 0, ..Mix::any(dice, speed) }.scatter(&mut scene, dice);
    for rock in 0..dice.count(0..=3) {
        let at = DVec3::new(2.0 * rock as f64 - 2.0, 8.0, dice.between(-3.0, 3.0));
        things::add_body(&mut scene, dice, &format!("rock{rock}"), at, speed);
    }
    keeps_momentum(&scene, tally)
}

pub fn keeps_momentum(scene: &Scene, tally: &mut Tally) -> Verdict {
    let mut play = Play::new(scene)?;
    let ((first, mut size), first_turning) = (momentum_of(&play), angular_momentum_of(&play));
    while play.step(tally) {
        let (now, parts) = momentum_of(&play);
        size = size.max(parts);
        let gained = now.distance(first);
        play.require(gained <= 0.005 * size, || {
            format!("{gained:.2} N s have come from nowhere, of {size:.0} in play")
        })?;
        let gained = angular_momentum_of(&play).distance(first_turning);
        play.require(gained <= 0.05 * HALF_WIDTH * size, || {
            format!("{gained:.0} N m s have come from nowhere, of {size:.0} N s")
        })?;
    }
    Ok(())
}

/// Whatever its crew does to its cargo, a ship gains no more momentum than they and their crates, with the
/// loads on those, can hold at one time.
pub fn crew(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let mut scene = ship(dice, 10.0, true);
    scene.perhaps_interior(dice);
    Mix { characters: dice.count(1..=4), ..Mix::any(dice, 0.0) }.scatter(&mut scene, dice);

    let mut play = Play::new(&scene)?;
    // All starts at rest in the ship.
    let ids = play.things.iter().map(|thing| thing.id).chain([play.deck.into()]);
    let mass: f64 = ids.map(|id| play.mass_and_velocity(id).0).sum();
    let (first, mut most) = (play.mass_and_velocity(play.deck.into()).1 * mass, 0.0_f64);
    while play.step(tally) {
        let deck = play.mass_and_velocity(play.deck.into()).1;
        let crates: Vec<_> = play.world().crates().map(|it| it.own_frame()).collect();
        let is_held = |id: Object| match id {
            Object::Frame(id) => {
                play.world().frame(id).is_ok_and(|it| it.parent().is_some_and(|on| crates.contains(&on)))
            }
            _ => true,
        };
        let riders = play.things.iter().filter(|thing| is_held(thing.id));
        let held =
            riders.map(|thing| play.mass_and_velocity(thing.id)).map(|(mass, own)| mass * own.distance(deck).max(5.0));
        most = most.max(held.sum());
        let gained = momentum_of(&play).0.distance(first);
        play.require(gained <= 1.5 * most, || format!("{gained:.0} N s have come from a crew that holds {most:.0}"))?;
    }
    Ok(())
}
