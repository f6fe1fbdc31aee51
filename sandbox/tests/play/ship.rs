//! Flying the ship.

use aboard::glam::DVec3;
use aboard::{BodyRef, Input, State};
use sandbox::Stick;

use crate::bot::Bot;

fn ship(bot: &Bot) -> BodyRef<'_> {
    bot.world.body(bot.frame("ship")).unwrap()
}

pub fn at_the_helm() -> Bot {
    let mut bot = Bot::at("ship");
    bot.tick(Input::new().interacting(true));
    assert_eq!(bot.me().state(), State::Pilot);
    bot
}

#[track_caller]
fn fly(bot: &mut Bot, decide: impl Fn(&Bot) -> Option<Stick>) {
    bot.play(|bot| decide(bot).map(|stick| stick.input(&bot.world, bot.id)));
}

fn cruising() -> Bot {
    let mut bot = at_the_helm();
    fly(&mut bot, |bot| (bot.pose_of("ship").position.y < 20.0).then_some(Stick { rise: 1.0, ..Stick::default() }));
    let flat_out = Stick { ahead: 1.0, boost: true, ..Stick::default() };
    fly(&mut bot, |bot| (ship(bot).world_velocity().length() < 35.9).then_some(flat_out));
    bot.tick(flat_out.input(&bot.world, bot.id).interacting(true));
    bot
}

#[test]
fn the_ship_can_be_flown_to_the_ringed_planet_with_its_cargo() {
    let mut bot = at_the_helm();
    fly(&mut bot, |bot| (bot.pose_of("ship").position.y < 90.0).then_some(Stick { rise: 1.0, ..Stick::default() }));
    fly(&mut bot, |bot| {
        let way = bot.pose_of("ship").inverse_point(bot.pose_of("giant").position);
        let steer = DVec3::Y * (-way.x).atan2(-way.z).clamp(-1.0, 1.0);
        (way.length() > 48.0).then_some(Stick { ahead: 1.0 - steer.y.abs(), steer, ..Stick::default() })
    });
    fly(&mut bot, |bot| (!ship(bot).is_asleep()).then_some(Stick { rise: -1.0, ..Stick::default() }));
    let berth = bot.pose_of("ship").relative_to(bot.pose_of("giant"));
    assert!(
        (berth.position.length() - 28.0).abs() < 0.3 && berth.vector(DVec3::Y).dot(berth.position.normalize()) > 0.98
    );
    let cargo = bot.world.crate_ref(bot.names.crate_id("cargo").unwrap()).unwrap();
    for cargo in [cargo.pose(), bot.pose_of("barrel"), bot.pose_of("keg")] {
        assert!(cargo.position.distance(bot.pose_of("ship").position) < 3.0);
    }

    bot.tick(Input::new().interacting(true));
    // Off the stern, and round the hull.
    for corner in [[0.0, 0.0, 7.0], [7.0, 0.0, 7.0], [7.0, 0.0, -9.0]] {
        bot.walk_to("ship", corner);
    }
    bot.play(|bot| (!bot.has_star("giant")).then(|| Input::walk(bot.level(bot.way_to("star-giant", [0.0; 3])))));
}

#[test]
fn a_pilot_can_get_up_and_jump_at_full_speed() {
    let mut bot = cruising();
    bot.walk_to("ship", [0.0, 1.0, 0.5]);
    bot.hold(0.5, Input::new());
    let before = bot.feet_in("ship");
    bot.hold(1.5, Input::new().jumping(true));
    assert!(bot.stands_on("ship") && bot.feet_in("ship").distance(before) < 0.01);
    assert!(bot.me().world_velocity().length() > 35.0);
}

#[test]
fn an_abandoned_ship_returns_to_its_dock() {
    let berth = Bot::at("dock").pose_of("ship").position;
    let mut bot = cruising();
    bot.hold(4.0, Input::new());
    assert!(bot.pose_of("ship").position.distance(berth) > 100.0);
    bot.travel("dock");
    bot.hold(2.0, Input::new());
    assert!(bot.pose_of("ship").position.distance(berth) < 0.05);
    assert!(bot.pose_of("barrel").position.distance(berth) < 3.0);
}

#[test]
fn the_ship_starts_facing_its_goal() {
    let bot = at_the_helm();
    let goal = bot.world.frame(bot.rules.goal.as_ref().unwrap().frame).unwrap().pose();
    assert!(bot.pose_of("ship").inverse_point(goal.position).with_y(0.0).normalize().z < -0.999);
}
