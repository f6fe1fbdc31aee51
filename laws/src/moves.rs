//! The laws for characters that mantle, jump in the air, carry shields and have a game's move that does anything at all.

use aboard::{Anchor, Buttons, Effect, Flow, Move, Object, Space, Step};
use aboard_level::Save;
use glam::DVec3;

use crate::closed_room::{add_machine, require_inside};
use crate::play::{Play, Tally};
use crate::scene::{Deck, Dice, Scene, Walls};
use crate::things::{self, Mix};
use crate::{Failure, Verdict};

const RESIZE: Buttons = Buttons(1);
const HOOK: Buttons = Buttons(2);
const CLING: Buttons = Buttons(4);
const DASH: Buttons = Buttons(8);
const JET: Buttons = Buttons(16);

/// Does what its buttons say, along the direction that its axes give.
struct Acrobat;

impl Move for Acrobat {
    type State = Option<(Anchor, f64)>;

    fn begins(&self, _: &mut Self::State, step: &mut Step) -> bool {
        step.input().buttons != Buttons::default()
    }

    fn step(&self, rope: &mut Self::State, step: &mut Step) -> Flow {
        let [x, y, z, size, ..] = step.input().axes.map(f64::from);
        let aim = step.to_frame([x, y, z], Space::Body);
        if step.was_pressed(HOOK) {
            *rope = step.ray(step.centre(), aim, 20.0).map(|hit| (hit.anchor, hit.distance));
        }
        if step.was_pressed(DASH) {
            step.add_effect(Effect::new(aim * 60.0, Space::Frame, 0.2).fading());
        }
        if step.is_held(RESIZE) {
            step.resize(size, 2.0 * size + y.abs());
        }
        if let Some((hook, length)) = rope.as_mut().filter(|_| step.is_held(HOOK)) {
            *length = (*length - 6.0 * step.dt()).max(0.0);
            step.tether(*hook, *length);
        }
        if let Some(wall) = step.is_held(CLING).then(|| step.wall(0.5)).flatten() {
            step.ride(wall.anchor.frame);
        }
        if step.is_held(JET) {
            step.fly(step.to_frame([x, y, z], Space::Body) * 20.0);
        }
        if step.input().buttons == Buttons::default() { Flow::End } else { Flow::Continue }
    }
}

fn add_acrobats(scene: &mut Scene, dice: &mut Dice, count: usize) {
    for index in 0..count {
        let (name, foot) = (format!("acrobat{index}"), DVec3::new(2.0 * index as f64 - 2.0, 0.0, 3.6));
        let settings = "mantle_height = 2\nair_jumps = 2\nwall_jump_speed = 5";
        scene.on_deck("character", format!("name = \"{name}\"\nposition = {foot}\n{settings}"));
        if dice.chance(0.4) {
            scene.add("solid", format!("frame = \"{name}\"\nbox = [0.9, 1.2, 0.1]\nposition = [0, 1, -0.5]"));
        }
        things::wander(scene, dice, &name, 0.6);
        for turn in 0..(scene.seconds * 2.0) as usize {
            let buttons: Vec<_> = (1..=5).filter(|_| dice.chance(0.2)).collect();
            let (aim, size) = (dice.vector(1.0), dice.between(0.15, 0.6));
            let axes = format!("axes = [{}, {}, {}, {size}]", aim.x, aim.y, aim.z);
            scene.add("input", format!("who = \"{name}\"\nat = {}\nbuttons = {buttons:?}\n{axes}", turn as f64 / 2.0));
        }
    }
    scene.on_deck("solid", "box = [8, 2.2, 0.4]\nposition = [0, 1.1, -3.8]");
}

fn start(scene: &Scene) -> Result<Play<'_>, Failure> {
    let mut play = Play::new(scene)?;
    let acrobats: Vec<_> =
        play.things.iter().filter(|thing| thing.name.starts_with("acrobat")).map(|it| it.id).collect();
    let world = play.level.world_mut();
    let given = world.register_move("acrobat", Acrobat).and_then(|()| {
        let mut ids =
            acrobats.into_iter().filter_map(|id| if let Object::Character(id) = id { Some(id) } else { None });
        ids.try_for_each(|id| world.character_mut(id)?.set_moves(["acrobat"]))
    });
    given.map(|()| play).map_err(|error| Failure { why: error.to_string(), level: scene.text.clone() })
}

fn circus(dice: &mut Dice) -> Scene {
    let mut scene = Scene::with_gravity(dice.tick_rate(), 4.0, Deck::any(dice));
    scene.any_room(dice);
    add_acrobats(&mut scene, dice, 3);
    if dice.chance(0.3) {
        let on_crush = dice.pick(&["continue", "stop"]);
        add_machine(&mut scene, dice, "machine", on_crush);
    }
    Mix { bodies: dice.count(0..=4), ..Mix::any(dice, 3.0) }.scatter(&mut scene, dice);
    scene
}

/// Law 1, for one acrobat in a cabin.
pub fn any_frame(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let (tick_rate, walls, seed) = (dice.tick_rate(), Walls::any(dice), dice.count(0..=usize::MAX) as u64);
    let scenes = [Deck::Parked, Deck::Steady(dice.vector(300.0))].map(|deck| {
        let mut scene = Scene::new(tick_rate, 3.0, deck);
        scene.room(walls);
        scene.interior();
        add_acrobats(&mut scene, &mut Dice::new(seed), 1);
        scene
    });
    let (mut parked, mut other) = (start(&scenes[0])?, start(&scenes[1])?);
    while parked.step(tally) && other.step(tally) {
        other.agrees_with(&parked, 1e-3, "on a parked deck")?;
    }
    Ok(())
}

/// Law 3.
pub fn closed_room(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let scene = circus(dice);
    let mut play = start(&scene)?;
    while play.step(tally) {
        play.things.iter().try_for_each(|thing| require_inside(&play, thing))?;
        play.require(play.world().move_errors().is_empty(), || format!("{:?}", play.world().move_errors()))?;
    }
    Ok(())
}

/// Law 5.
pub fn caches(dice: &mut Dice, tally: &mut Tally) -> Verdict {
    let scene = circus(dice);
    let (mut plain, mut slow) = (start(&scene)?, start(&scene)?);
    while plain.step(tally) && slow.step(tally) {
        slow.agrees_with(&plain, 0.0, "with caches")?;
        slow.level.world_mut().clear_caches();
        if dice.chance(0.02) {
            let saved =
                slow.level.save().to_bytes().and_then(|bytes| Save::from_bytes_with(&bytes, plain.world().moves()));
            *slow.level.world_mut() =
                saved.map_err(|error| Failure { why: error.to_string(), level: scene.text.clone() })?.world();
        }
    }
    Ok(())
}
