//! Blocks, the lake and monsters.

use aboard::glam::DVec3;
use aboard::voxel::Block;
use aboard::{Input, Parameter, Pose, Rotator, State};
use aboard_level::Save;
use sandbox::{FULL_HEALTH, Target};

use crate::bot::Bot;

pub fn ashore() -> Bot {
    let mut bot = Bot::at("island");
    bot.walk_to("world", [-32.5, 0.0, 0.0]);
    bot
}

fn aim(bot: &Bot, pitch: f64) -> Option<Target> {
    let eyes = Pose::new(bot.me().pose().position + DVec3::Y * 1.6, Rotator::new(90.0, pitch, 0.0));
    Target::find(&bot.world, bot.id, eyes, 1.0).unwrap()
}

fn block_at(bot: &Bot, target: Target) -> Block {
    bot.world.solid(target.grid).unwrap().grid().unwrap().get(target.cell)
}

fn monsters_at_hand(bot: &Bot) -> impl Iterator<Item = aboard::CharacterId> {
    let near = bot.world.characters().filter(|it| it.pose().position.distance(bot.me().pose().position) < 1.8);
    near.filter(|it| sandbox::is_monster(*it) == Some(true)).map(|it| it.id())
}

#[test]
fn blocks_are_broken_and_placed_within_reach() {
    let mut bot = ashore();
    assert_eq!(aim(&bot, -10.0), None);
    aim(&bot, -30.0).unwrap().build(&mut bot.world, Block::GOLD).unwrap();
    let built = aim(&bot, -30.0).unwrap();
    assert_eq!(block_at(&bot, built), Block::GOLD);
    built.dig(&mut bot.world).unwrap();
    assert_eq!(block_at(&bot, built), Block::AIR);

    let underfoot = aim(&bot, -89.0).unwrap();
    assert!(underfoot.build(&mut bot.world, Block::GOLD).is_err());
    underfoot.dig(&mut bot.world).unwrap();
    bot.hold(0.6, Input::new());
    assert!((bot.me().pose().position.y + 1.0).abs() < 0.03);
}

#[test]
fn the_lake_can_be_dived_and_left() {
    let mut bot = ashore();
    bot.play(|bot| {
        let dive = bot.me().state() == State::Swim;
        (!bot.has_star("lake")).then(|| Input::walk(bot.level(bot.way_to("star-lake", [0.0; 3]))).crouching(dive))
    });
    bot.hold_until(Input::new(), |bot| bot.me().pose().position.y > -1.5);
    bot.hold_until(Input::walk(DVec3::X).jumping(true), |bot| {
        bot.me().is_grounded() && bot.me().pose().position.y > -0.1
    });
}

#[test]
fn monsters_hurt_until_the_player_wakes_at_the_bridge() {
    let mut bot = ashore();
    bot.walk_to("world", [-42.0, 0.0, -3.0]);
    bot.hold_until(Input::new(), |bot| bot.progress().health == 1);
    bot.hold_until(Input::new(), |bot| bot.progress().health == FULL_HEALTH);
    assert!(bot.feet_in("place-island").length() < 0.2);
}

#[test]
fn two_blows_fell_a_monster() {
    let mut bot = ashore();
    bot.hold_until(Input::new(), |bot| monsters_at_hand(bot).next().is_some());
    let monster = monsters_at_hand(&bot).next().unwrap();
    for is_left in [true, false] {
        bot.hold_until(Input::new(), |bot| monsters_at_hand(bot).any(|it| it == monster));
        bot.world.character_mut(bot.id).unwrap().set_parameter(sandbox::STRIKE, Parameter::Trigger).unwrap();
        bot.tick(Input::new());
        assert_eq!(bot.world.character(monster).is_ok(), is_left);
        bot.hold(0.4, Input::new());
    }
}

#[test]
fn a_save_keeps_health_checkpoint_and_blocks_but_no_guests() {
    let mut bot = ashore();
    let hole = aim(&bot, -30.0).unwrap();
    hole.dig(&mut bot.world).unwrap();
    bot.hold_until(Input::new(), |bot| bot.progress().health == 3);
    let guest = bot.rules.add_guest(&mut bot.world).unwrap();
    let bytes = Save::new(&bot.world).to_bytes().unwrap();

    let mut later = Bot::at("plaza");
    later.world = Save::from_bytes(&bytes).unwrap().world();
    later.rules.remove_guests(&mut later.world).unwrap();
    assert_eq!((later.progress().health, later.progress().checkpoint), (3, bot.progress().checkpoint));
    assert_eq!(block_at(&later, hole), Block::AIR);
    assert!(later.world.character(guest).is_err());
}
