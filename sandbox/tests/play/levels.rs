//! Levels that know nothing of the sandbox.

use aboard::Input;

use crate::bot::Bot;

#[test]
fn an_empty_level_gets_a_player_who_keeps_coming_back() {
    let mut bot = Bot::in_level("");
    bot.rules.travel(&mut bot.world, bot.id, 3).unwrap();
    bot.hold(60.0, Input::new());
    assert!(bot.me().pose().position.y > -50.0);
}

#[test]
fn a_long_fall_onto_ground_is_no_reason_to_respawn() {
    let mut bot = Bot::in_level("solid = [{ box = [9, 1, 9] }]\ncharacter = [{ position = [0, 200, 0] }]");
    bot.hold(8.0, Input::new());
    assert!(bot.me().is_grounded());
}

#[test]
fn the_character_named_player_is_played() {
    let bot = Bot::in_level("character = [{ name = 'extra' }, { name = 'player', position = [2, 0, 0] }]");
    assert_eq!(bot.names.name(bot.id), Some("player"));
}
