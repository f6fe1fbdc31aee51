//! Laws 5 and 6: caches and sleep change nothing, and neither does an edit far away.

use aboard::{Event, Object};
use aboard_level::Save;

use crate::play::{Play, Tally, Thing};
use crate::scene::{Deck, Dice, Scene};
use crate::things::Mix;
use crate::{Failure, Verdict};

fn busy_room(dice: &mut Dice, seconds: f64) -> Scene {
    let (deck, speed) = (Deck::any(dice), dice.pick(&[0.0, 3.0, 20.0]));
    let mut scene = Scene::with_gravity(dice.tick_rate(), seconds, deck);
    scene.any_room(dice);
    if dice.chance(0.2) {
        scene.on_deck("water", "box = [8, 1, 8]\nposition = [0, 0.5, 0]");
    }
    Mix { lively: dice.chance(0.5), ..Mix::any(dice, speed) }.scatter(&mut scene, dice);
    scene
}

/// With no caches, and through a save now and then, every bit is the same.
pub fn caches(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let scene = busy_room(dice, 3.0);
    needs_no_caches(&scene, dice, tally)
}

pub fn needs_no_caches(scene: &Scene, dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (mut plain, mut slow) = (Play::new(scene)?, Play::new(scene)?);
    while plain.step(tally) && slow.step(tally) {
        slow.agrees_with(&plain, 0.0, "with caches")?;
        slow.require(slow.world().events() == plain.world().events(), || "the events differ".into())?;
        slow.level.world_mut().clear_caches();
        if dice.chance(0.01) {
            let saved = slow.level.save().to_bytes().and_then(|bytes| Save::from_bytes(&bytes));
            let saved = saved.map_err(|error| Failure { why: error.to_string(), level: scene.text.clone() })?;
            *slow.level.world_mut() = saved.world();
        }
    }
    Ok(())
}

fn is_struck(play: &Play, thing: &Thing) -> bool {
    let is_its = |other| matches!(other, Object::Solid(id) if play.world().solid(id).is_ok_and(|it| thing.id == it.frame().into()));
    play.world()
        .events()
        .iter()
        .any(|it| matches!(*it, Event::Struck { body, other, .. } if thing.id == body.into() || is_its(other)))
}

/// A body that sleeps through a stretch would have stayed where it is if all had been kept awake.
pub fn sleep(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let scene = busy_room(dice, 8.0);
    sleeps_soundly(&scene, dice, tally)
}

pub fn sleeps_soundly(scene: &Scene, dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (mut plain, stretch) = (Play::new(scene)?, (0.25 * scene.tick_rate) as u64);
    while plain.step(tally) {
        let mut sleepers: Vec<_> = plain.things.iter().filter(|thing| plain.is_asleep(thing)).cloned().collect();
        if sleepers.is_empty() || !dice.chance(2.0 / scene.tick_rate) {
            continue;
        }
        let mut awake = plain.clone();
        for id in sleepers.iter().filter_map(|thing| if let Object::Frame(id) = thing.id { Some(id) } else { None }) {
            awake.level.world_mut().body_mut(id).and_then(|mut body| body.add_impulse([0.0, -1e-12, 0.0])).ok();
        }
        for _ in 0..stretch {
            plain.step(tally);
            awake.step(tally);
            // All that moves may go another way by now, and hit it in one play alone.
            sleepers.retain(|thing| plain.is_asleep(thing) && !is_struck(&awake, thing));
        }
        for thing in &sleepers {
            let apart = plain.place(thing).distance(awake.place(thing));
            plain
                .require(apart < 0.005, || format!("{} sleeps, and awake would have moved {apart:.4} m", thing.name))?;
        }
    }
    Ok(())
}

/// Blocks that come and go 3 km away change no bit, and wake nobody.
pub fn far_edits(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let mut quiet = busy_room(dice, 4.0);
    quiet.add(
        "voxels",
        "name = \"far\"\nposition = [0, -3000, 0]\nfill = [{ from = [0, 0, 0], to = [3, 0, 3], block = \"stone\" }]",
    );
    let mut edited = quiet.clone();
    for index in 0..40 {
        let (at, block) = (dice.between(0.0, quiet.seconds), dice.pick(&["stone", "air", "water"]));
        edited.add("edit", format!("at = {at}\nvoxels = \"far\"\ncell = [{}, 1, 0]\nblock = \"{block}\"", index % 4));
    }
    let (mut quiet, mut edited) = (Play::new(&quiet)?, Play::new(&edited)?);
    while quiet.step(tally) && edited.step(tally) {
        edited.agrees_with(&quiet, 0.0, "without the edits")?;
        let woken = edited.things.iter().find(|thing| edited.is_asleep(thing) != quiet.is_asleep(thing));
        edited.require(woken.is_none(), || "an edit has woken a body".into())?;
    }
    Ok(())
}
