//! The crate, the plate and the door on the turntable.

use aboard::glam::DVec3;
use aboard::{Input, Space};
use sandbox::{Action, Animation};

use crate::bot::Bot;

const TABLE: &str = "turntable";

fn crate_on_table(bot: &Bot) -> DVec3 {
    bot.pose_of(TABLE).inverse_point(bot.world.crate_ref(bot.names.crate_id("crate").unwrap()).unwrap().pose().position)
}

/// Walks up to the crate along `way`, and pushes it that way until `done`.
#[track_caller]
fn push(bot: &mut Bot, way: DVec3, done: impl Fn(DVec3) -> bool) {
    let forward = Input::walk(way).in_space(Space::Frame);
    bot.walk_to(TABLE, crate_on_table(bot) - way * 1.6);
    bot.hold(0.4, forward);
    bot.hold(0.2, forward.grabbing(true));
    assert_eq!(Animation::of(bot.me()).action, Action::Push);
    bot.hold_until(forward.grabbing(true), |bot| done(crate_on_table(bot)));
    bot.hold(0.2, Input::new());
}

fn on_the_table() -> Bot {
    let mut bot = Bot::at("puzzle");
    bot.walk_to(TABLE, [-6.0, 0.0, -1.5]);
    bot
}

#[test]
fn the_puzzle_can_be_solved() {
    let mut bot = on_the_table();
    push(&mut bot, DVec3::Z, |at| at.z > 3.95);
    bot.walk_to(TABLE, [-5.6, 0.0, 2.5]);
    push(&mut bot, DVec3::X, |at| at.x > 4.0);
    for corner in [[2.0, 0.0, -1.5], [0.0, 0.0, -2.0], [0.0, 0.0, -5.0]] {
        bot.walk_to(TABLE, corner);
    }
    assert!(bot.has_star("vault"));
}

#[test]
fn the_door_cannot_be_outrun() {
    let mut bot = on_the_table();
    bot.walk_to(TABLE, [2.0, 0.0, -1.5]);
    bot.walk_to(TABLE, [3.7, 0.0, 3.7]);
    bot.hold(1.0, Input::new());
    assert!(bot.pose_of("door-vault").position.y < -1.5, "a player's weight opens it too");
    for _ in 0..180 {
        let goal = if bot.feet_in(TABLE).z > -2.5 { [0.3, 0.0, -2.9] } else { [0.0, 0.0, -5.0] };
        bot.tick(Input::walk(bot.level(bot.way_to(TABLE, goal)).normalize()).sprinting(true));
    }
    assert!(!bot.has_star("vault") && bot.feet_in(TABLE).z < -2.5);
}

#[test]
fn a_crate_that_is_pushed_off_comes_back() {
    let mut bot = on_the_table();
    let home = crate_on_table(&bot);
    push(&mut bot, DVec3::NEG_X, |at| at.y < 0.0);
    bot.hold(3.0, Input::new());
    assert!(crate_on_table(&bot).distance(home) < 0.02);
}

#[test]
fn the_plate_is_in_view_on_arrival_however_the_table_has_turned() {
    let mut bot = Bot::at("plaza");
    for _ in 0..6 {
        bot.hold(10.0, Input::new());
        bot.travel("puzzle");
        let eyes = bot.me().pose().point([0.0, 1.6, 0.0]);
        let way = bot.pose_of(TABLE).point([4.0, 0.0, 4.0]) - eyes;
        let seen = bot.world.query().ignoring(bot.id).ray(eyes, way, 20.0).unwrap().unwrap();
        assert!(
            seen.tag.as_deref() == Some("plate") && way.normalize().dot(bot.me().pose().vector(DVec3::NEG_Z)) > 0.9
        );
    }
}
