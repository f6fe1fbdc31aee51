//! The tower, the planets, the room and the bridges between them.

use aboard::Input;
use aboard::glam::DVec3;

use crate::bot::Bot;

const MIDDLE: [f64; 3] = [0.0; 3];

#[test]
fn the_tower_can_be_climbed() {
    let mut bot = Bot::at("tower");
    bot.walk_to("tower", [0.0, 0.0, 9.5]);
    for pad in ["pad-1", "pad-2", "pad-3", "lower-lift"] {
        bot.hop_to(pad, MIDDLE);
    }
    for step in [[-2.5, 9.0, 3.8], [0.0, 10.2, 4.0], [2.35, 11.4, 3.24]] {
        bot.hop_to("tower", step);
    }
    for pad in ["pad-4", "pad-5", "pad-6", "upper-lift"] {
        bot.hop_to(pad, MIDDLE);
    }
    bot.hold_until(Input::new(), |bot| bot.feet_in("tower").y > 20.0);
    let balcony = bot.feet_in("tower").with_y(0.0).normalize() * 4.4;
    bot.hop_to("tower", balcony.with_y(21.0).into());
    bot.walk_to("tower", [0.0, 21.0, 0.0]);
    assert!(bot.has_star("tower"));
}

#[test]
fn the_planets_can_be_hopped() {
    let mut bot = Bot::at("planets");
    bot.walk_to("world", [18.4, 0.0, -18.4]);
    for planet in ["meadow", "dune", "frost"] {
        walk_under(&mut bot, planet);
        bot.hold_until(Input::new().jumping(true), |bot| bot.stands_on(planet));
        assert!(bot.me().up().dot(bot.way_to(planet, MIDDLE).normalize()) < -0.8);
    }
    walk_under(&mut bot, "star-frost");
    assert!(bot.has_star("frost"));
}

/// Walks until a frame is overhead.
fn walk_under(bot: &mut Bot, frame: &str) {
    bot.play(|bot| {
        let way = bot.way_to(frame, MIDDLE);
        (way.normalize().dot(bot.me().up()) < 0.98).then(|| Input::walk(bot.level(way).normalize() * 0.6))
    });
    bot.hold(0.2, Input::new());
}

#[test]
fn the_room_can_be_walked_all_round() {
    let mut bot = Bot::at("room");
    bot.walk_to("room", [0.0, -5.0, -2.0]);
    let axis = bot.pose_of("room").vector(DVec3::Z);
    for upward in [-1.0, 1.0] {
        bot.play(|bot| (bot.me().up().y * upward < 0.999).then(|| Input::walk(bot.me().up().cross(axis))));
        bot.hold(0.3, Input::walk(bot.me().up().cross(axis)));
        assert!(bot.stands_on("room"));
    }
    assert!(bot.has_star("ceiling"));
}

#[test]
fn every_place_but_the_harbour_can_be_walked_to_from_the_plaza() {
    let mut bot = Bot::at("plaza");
    for (number, place) in bot.rules.places.clone().iter().enumerate().skip(1) {
        // It is across the sky.
        if place.name == "harbour" {
            continue;
        }
        bot.travel("plaza");
        let frame = format!("place-{}", place.name);
        if place.name == "puzzle" {
            // It turns with the table, and the bridge does not.
            [[5.0, 0.0, 0.0], [20.0, 0.0, 0.0]].into_iter().for_each(|corner| bot.walk_to("world", corner));
            bot.hold_until(Input::new(), |bot| bot.way_to(&frame, MIDDLE).length() < 5.5);
        } else {
            bot.walk_to("world", bot.pose_of(&frame).position.normalize() * 5.0);
        }
        if place.name == "ship" {
            bot.walk_to("world", [0.0, 0.0, 19.0]);
            [[-6.0, 0.0, 0.0], [-6.0, 0.0, 5.5], [0.0, 0.0, 6.5]]
                .into_iter()
                .for_each(|corner| bot.walk_to("ship", corner));
        }
        bot.walk_to(&frame, MIDDLE);
        assert_eq!(bot.progress().checkpoint, Some(number), "{frame}");
    }
}

#[test]
fn a_fall_ends_at_the_last_checkpoint() {
    let mut bot = Bot::at("plaza");
    bot.walk_to("place-dock", MIDDLE);
    bot.hold_until(Input::walk(DVec3::X).jumping(true), |bot| bot.me().pose().position.y < -10.0);
    bot.hold(1.5, Input::new());
    assert!(bot.feet_in("place-dock").length() < 0.2 && bot.me().is_grounded());
}

#[test]
fn the_rails_of_every_bridge_block() {
    let mut bot = Bot::at("plaza");
    let bridges: Vec<_> =
        bot.world.solids().filter(|it| it.tag() == Some("bridge")).map(|it| it.local_pose()).collect();
    assert_eq!(bridges.len(), 6);
    for (bridge, side) in bridges.into_iter().flat_map(|bridge| [(bridge, DVec3::X), (bridge, DVec3::NEG_X)]) {
        let feet = aboard::Pose::at(bridge.point([0.0, 0.2, 0.0]));
        bot.world.character_mut(bot.id).unwrap().teleport(aboard::FrameId::WORLD, feet).unwrap();
        bot.hold(1.5, Input::walk(bridge.vector(side)).sprinting(true));
        assert_eq!(bot.me().ground().and_then(|ground| ground.tag), Some("bridge"));
    }
}

#[test]
fn a_jump_on_the_shuttle_at_full_speed_lands_on_it_again() {
    let mut bot = Bot::at("plaza");
    bot.walk_to("world", [-5.5, 0.0, 7.3]);
    bot.hop_to("shuttle", MIDDLE);
    bot.hold_until(Input::new(), |bot| bot.me().world_velocity().length() > 10.0);
    let take_off = bot.me().pose().position;
    bot.hold(0.1, Input::new().jumping(true));
    bot.hold_until(Input::new().jumping(true), |bot| bot.me().is_grounded());
    assert!(bot.stands_on("shuttle") && bot.me().pose().position.distance(take_off) > 8.0);
}
