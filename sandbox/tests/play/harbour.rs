//! Carrying, the crane, and a voyage with a dinghy in tow.

use aboard::glam::DVec3;
use aboard::{Input, State};
use sandbox::Stick;

use crate::bot::Bot;

fn in_boat(bot: &Bot, thing: &str) -> DVec3 {
    bot.pose_of("boat").inverse_point(bot.pose_of(thing).position)
}

fn is_aboard(bot: &Bot, thing: &str) -> bool {
    let place = in_boat(bot, thing);
    place.x.abs() < 2.0 && place.z.abs() < 4.8 && (0.1..0.6).contains(&place.y)
}

fn lever(bot: &Bot, rise: f64, left: f64) -> Input {
    Stick { rise, steer: DVec3::Y * left, ..Stick::default() }.input(&bot.world, bot.id).carrying(true)
}

/// From the pier, with a jump if the swell has the deck too high.
pub fn board(bot: &mut Bot, carries: bool) {
    for (frame, point) in [("harbour", [1.0, 0.0, -29.5]), ("boat", [0.0, 0.0, -1.5])] {
        bot.play(|bot| {
            let way = bot.level(bot.way_to(frame, point));
            let hops = frame == "boat" && way.length() > 2.5 && bot.world.tick() % 40 < 30;
            (way.length() > 0.2).then(|| Input::walk(way).jumping(hops).carrying(carries))
        });
    }
    bot.hold(1.0, Input::new().carrying(carries));
}

pub fn take_the_tiller(bot: &mut Bot) {
    bot.walk_to("boat", [0.8, 0.0, 2.6]);
    bot.tick(Input::new().interacting(true));
    assert_eq!(bot.me().state(), State::Pilot);
}

#[test]
fn cargo_is_carried_aboard_and_sails_round_the_harbour_with_the_dinghy_in_tow() {
    let mut bot = Bot::at("harbour");
    bot.hold(20.0, Input::new());
    bot.play(|bot| {
        bot.me().load().is_none().then(|| Input::walk(bot.level(bot.way_to("parcel", [0.0; 3]))).carrying(true))
    });
    let load = bot.names.name(bot.me().load().unwrap()).unwrap().to_owned();
    board(&mut bot, true);
    bot.hold(2.0, Input::new());
    assert!(is_aboard(&bot, &load), "{}", in_boat(&bot, &load));

    take_the_tiller(&mut bot);
    for buoy in [[8.0, 0.0, -5.0], [30.0, 0.0, 10.0], [35.0, 0.0, -25.0]] {
        bot.play(|bot| {
            let way = bot.pose_of("boat").inverse_point(bot.pose_of("harbour").point(buoy));
            let stick =
                Stick { ahead: 1.0, boost: true, steer: DVec3::Y * (-way.x).atan2(-way.z).clamp(-1.0, 1.0), rise: 0.0 };
            (way.length() > 6.0).then(|| stick.input(&bot.world, bot.id))
        });
    }
    assert!(is_aboard(&bot, &load) && in_boat(&bot, "dinghy").length() < 12.0);
    assert!(bot.pose_of("dinghy").vector(DVec3::Y).y > 0.8);
}

#[test]
fn the_crane_puts_the_anvil_on_the_boat() {
    let mut bot = Bot::at("harbour");
    bot.walk_to("harbour", [-1.8, 0.0, -35.0]);
    bot.tick(Input::new().interacting(true));
    let joints = bot.world.joints().count();
    bot.play(|bot| (bot.world.joints().count() == joints).then(|| lever(bot, -1.0, 0.0)));
    bot.hold(2.0, lever(&bot, 1.0, 0.0));
    bot.hold(4.5, lever(&bot, 0.0, 1.0));
    bot.hold(4.0, lever(&bot, 0.0, 0.0));
    bot.hold(3.0, lever(&bot, -1.0, 0.0));
    bot.hold(2.0, Input::new());
    assert!(is_aboard(&bot, "anvil") && bot.world.joints().count() == joints, "{}", in_boat(&bot, "anvil"));
}

#[test]
fn pirates_board_the_boat_when_it_comes_alongside() {
    let mut bot = Bot::at("harbour");
    bot.hold(25.0, Input::new());
    let pirates = Vec::from_iter(bot.world.spawner(bot.names.spawner("pirate").unwrap()).unwrap().chasers());
    let on = |bot: &Bot, ship: &str| {
        pirates.iter().filter(|&&id| bot.world.character(id).is_ok_and(|it| it.frame() == bot.frame(ship))).count()
    };
    assert_eq!(on(&bot, "raider"), 3);
    board(&mut bot, false);
    take_the_tiller(&mut bot);
    for (frame, buoy) in [("harbour", [5.0, 0.0, -14.0]), ("raider", [6.0, 0.0, -12.0]), ("raider", [4.0, 0.0, 9.0])] {
        bot.play(|bot| {
            let way = bot.pose_of("boat").inverse_point(bot.pose_of(frame).point(buoy));
            let stick =
                Stick { ahead: 1.0, steer: DVec3::Y * (-way.x).atan2(-way.z).clamp(-1.0, 1.0), ..Stick::default() };
            (way.length() > 5.0 && on(bot, "boat") < 2).then(|| stick.input(&bot.world, bot.id))
        });
    }
    bot.hold_until(Input::new(), |bot| bot.progress().health < sandbox::FULL_HEALTH);
    assert!(on(&bot, "boat") >= 2);
}
