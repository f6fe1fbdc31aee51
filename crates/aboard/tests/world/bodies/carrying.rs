use aboard::{Character, CharacterId, Crate, DropReason, Input, Motion, Rotator, Space};

use super::*;
use crate::support::*;

/// Someone who faces +X, before a box of 40 cm.
struct Porter {
    world: World,
    deck: FrameId,
    who: CharacterId,
    load: Object,
    frame: FrameId,
}

impl Porter {
    fn new(deck: Frame, is_a_crate: bool, mass: f64) -> Self {
        let (mut world, deck) = world_with_deck(deck);
        let who = world.add_character(Character::new().on(deck).rotated(Rotator::from_yaw(-90.0))).unwrap();
        let (load, frame) = if is_a_crate {
            let id = world.add_crate(Crate::new().size([0.4; 3]).mass(mass).on(deck).at([0.9, 0.2, 0.0])).unwrap();
            (id.into(), world.crate_ref(id).unwrap().own_frame())
        } else {
            let place = Frame::new().on(deck).at([0.9, 0.2, 0.0]);
            let id = body(&mut world, place, Solid::cuboid([0.4; 3]), Body::new().mass(mass));
            (id.into(), id)
        };
        play(&mut world, 0.3);
        Self { world, deck, who, load, frame }
    }

    /// With a body and with a crate, on the ground and on a fast deck.
    fn all(mass: f64) -> impl Iterator<Item = Self> {
        let decks = [Frame::new(), Frame::new().moving(Motion::new().velocity([100.0, 0.0, -30.0]))];
        decks
            .into_iter()
            .flat_map(move |deck| [false, true].map(|is_a_crate| Self::new(deck.clone(), is_a_crate, mass)))
    }

    /// Returns why it dropped anything.
    fn press(&mut self, input: Input, seconds: f64) -> Vec<DropReason> {
        self.world.set_input(self.who, input.in_space(Space::Frame)).unwrap();
        let reason = |event| if let Event::Dropped { reason, .. } = event { Some(reason) } else { None };
        play(&mut self.world, seconds).into_iter().filter_map(reason).collect()
    }

    fn lift(mut self) -> Self {
        self.press(hold(), 0.5);
        assert_eq!(self.has(), Some(self.load));
        self
    }

    fn has(&self) -> Option<Object> {
        self.world.character(self.who).unwrap().load()
    }

    fn place(&self) -> DVec3 {
        pose_on(&self.world, self.frame, self.deck).position
    }

    fn feet(&self) -> DVec3 {
        feet_in(&self.world, self.who, self.deck)
    }
}

fn hold() -> Input {
    Input::new().carrying(true)
}

fn ahead() -> Input {
    Input::walk(DVec3::X).carrying(true)
}

#[test]
fn a_load_stays_in_hand_through_a_walk_and_a_jump_and_is_drawn_there() {
    for mut it in Porter::all(10.0).map(Porter::lift) {
        let held = it.place() - it.feet();
        assert_at(held, [0.55, 1.08, 0.0], 0.01);
        for tick in 0..200 {
            assert_eq!(it.press(ahead().jumping(tick > 60), 1.0 / 60.0), []);
            let feet = it.world.character(it.who).unwrap().pose_at(0.4).position;
            assert_at(it.world.frame(it.frame).unwrap().pose_at(0.4).position - feet, held, 1e-6);
        }
    }
}

#[test]
fn what_is_too_heavy_too_far_or_behind_a_wall_is_not_taken() {
    Porter::all(41.0).for_each(|mut it| assert_eq!((it.press(hold(), 0.5), it.has()), (vec![], None)));
    for mut it in Porter::all(10.0) {
        let wall = block(&mut it.world, it.deck, [0.05, 3.0, 3.0], [0.5, 1.5, 0.0]);
        it.press(hold(), 0.5);
        assert_eq!(it.has(), None);
        it.world.remove_solid(wall).unwrap();
        it.world.character_mut(it.who).unwrap().nudge([-0.3, 0.0, 0.0]).unwrap();
        it.press(hold(), 0.5);
        assert_eq!(it.has(), None);
        it.press(ahead(), 0.3);
        assert_eq!(it.has(), Some(it.load));
    }
}

#[test]
fn weight_slows_the_carrier_and_letting_go_keeps_its_velocity() {
    for mut it in Porter::all(40.0).map(Porter::lift) {
        it.press(ahead(), 1.0);
        assert_near(it.world.character(it.who).unwrap().velocity().x, 3.0, 1e-6);
        assert_eq!(it.press(ahead().carrying(false), 1.0 / 60.0), [DropReason::LetGo]);
        let before = it.place();
        it.press(Input::new(), 0.1);
        assert_near((it.place() - before).x, 0.3, 0.055);
        it.press(Input::new(), 2.0);
        assert_near(it.place().y, 0.2, 0.005);
    }
}

#[test]
fn a_throw_goes_along_the_look_slower_if_heavy_and_is_not_caught_again() {
    for (mass, speed) in [(5.0, 8.0), (40.0, 4.0)] {
        for mut it in Porter::all(mass).map(Porter::lift) {
            it.press(hold().looking(0.0, 30.0), 0.1);
            assert_eq!(it.press(hold().throwing(true), 2.0 / 60.0), [DropReason::Thrown]);
            let before = it.place();
            it.press(hold(), 0.2);
            assert_near((it.place() - before).x / 0.2, speed * 0.75_f64.sqrt(), 0.01);
            assert_eq!(it.has(), None);
        }
    }
}

#[test]
fn with_eyes_that_are_never_turned_a_throw_goes_the_way_of_the_camera_or_the_body() {
    let camera = Input::new().seen_from(Rotator::from_yaw(90.0));
    for (throw, wanted) in
        [(Input::new(), DVec3::Z), (camera, DVec3::NEG_X), (Input::new().looking(1e-6, 0.0), DVec3::X)]
    {
        for mut it in Porter::all(5.0).map(Porter::lift) {
            it.press(Input::walk(DVec3::Z).carrying(true), 1.0);
            it.press(hold(), 0.5);
            it.world.set_input(it.who, throw.throwing(true)).unwrap();
            play(&mut it.world, 0.1);
            let before = it.place();
            play(&mut it.world, 0.1);
            assert_at((it.place() - before).with_y(0.0), wanted * 0.8, 0.01);
        }
    }
}

#[test]
fn a_load_never_passes_a_wall_and_is_torn_away_by_a_gap_too_narrow() {
    for mut it in Porter::all(10.0).map(Porter::lift) {
        block(&mut it.world, it.deck, [0.02, 4.0, 20.0], [4.0, 2.0, 0.0]);
        for _ in 0..120 {
            it.press(ahead().sprinting(true), 1.0 / 60.0);
            assert!(it.place().x < 3.8, "{}", it.place());
        }
    }
    for mut it in Porter::all(10.0).map(Porter::lift) {
        it.world.character_mut(it.who).unwrap().set_hold(Some(Pose::at([1.0, 1.0, 0.0]))).unwrap();
        block(&mut it.world, it.deck, [0.2, 4.0, 9.0], [4.0, 2.0, 5.0]);
        assert_eq!(it.press(ahead(), 3.0), [DropReason::TornAway]);
        assert!(it.place().x < 3.71 && it.feet().x > 9.0);
    }
}

#[test]
fn a_load_is_no_ladder_to_fly_on() {
    for mut it in Porter::all(10.0).map(Porter::lift) {
        it.world.character_mut(it.who).unwrap().set_hold(Some(Pose::at([0.0, -0.2, 0.0]))).unwrap();
        for tick in 0..300 {
            it.press(hold().jumping(tick % 20 < 18), 1.0 / 60.0);
            assert!(it.feet().y < APEX + 0.41, "{}", it.feet());
        }
    }
}

#[test]
fn the_game_hands_over_any_load_and_says_where_it_is_held() {
    for mut it in Porter::all(90.0) {
        let hold = Pose::new([0.0, 2.1, 0.0], Rotator::from_yaw(45.0));
        let mut porter = it.world.character_mut(it.who).unwrap();
        porter.teleport(it.deck, Pose::at([20.0, 0.0, 0.0])).unwrap();
        porter.carry(it.load).unwrap();
        porter.set_hold(Some(hold)).unwrap();
        assert_eq!(it.press(Input::new(), 1.0), []);
        assert_at(it.place(), [20.0, 2.1, 0.0], 1e-6);
        assert!(pose_on(&it.world, it.frame, it.deck).rotation.abs_diff_eq(hold.rotation, 1e-6));
        it.world.character_mut(it.who).unwrap().teleport(it.deck, Pose::at([-20.0, 0.0, 0.0])).unwrap();
        assert_eq!(it.press(Input::new(), 0.1), []);
        assert_at(it.place(), [-20.0, 2.1, 0.0], 1e-6);
        it.world.remove_character(it.who).unwrap();
        play(&mut it.world, 2.0);
        assert_near(it.place().y, 0.2, 0.005);
    }
}

#[test]
fn of_two_who_reach_at_once_one_gets_it() {
    for mut it in Porter::all(10.0) {
        let rival = Character::new().on(it.deck).at([1.8, 0.0, 0.0]).rotated(Rotator::from_yaw(90.0));
        let rival = it.world.add_character(rival).unwrap();
        it.world.set_input(rival, hold()).unwrap();
        let mut it = it.lift();
        assert_eq!(it.world.character(rival).unwrap().load(), None);
        assert_invalid(&mut it.world, "load", |world| world.character_mut(rival)?.carry(it.load));
    }
}

#[test]
fn a_load_in_hand_weighs_on_a_raft_as_it_did_on_its_deck() {
    for is_a_crate in [false, true] {
        let mut world = World::new();
        world.add_volume(Volume::water(Shape::cuboid([50.0, 10.0, 50.0])).at([0.0, -5.0, 0.0])).unwrap();
        let raft = body(&mut world, Frame::new(), Solid::cuboid([3.0, 0.4, 3.0]), Body::new().density(300.0));
        let who = person(&mut world, raft, [0.0, 0.2, 0.4]);
        if is_a_crate {
            world.add_crate(Crate::new().size([0.4; 3]).mass(36.0).on(raft).at([0.0, 0.4, -0.3])).unwrap();
        } else {
            body(
                &mut world,
                Frame::new().on(raft).at([0.0, 0.4, -0.3]),
                Solid::cuboid([0.4; 3]),
                Body::new().mass(36.0),
            );
        }
        world.set_input(who, hold()).unwrap();
        play(&mut world, 20.0);
        assert!(world.character(who).unwrap().load().is_some());
        let afloat = 1080.0 + 36.0 + world.character(who).unwrap().settings().mass;
        assert_near(0.2 - position(&world, raft).y, afloat / 9000.0, MM);
    }
}

#[test]
fn a_snapshot_keeps_the_load_and_removing_that_frees_the_hands() {
    for mut it in Porter::all(10.0).map(Porter::lift) {
        it.press(ahead().turning(50.0), 0.5);
        let mut copy = World::from(postcard::from_bytes::<aboard::Snapshot>(&state_of(&it.world)).unwrap());
        assert_eq!(play(&mut it.world, 1.0), play(&mut copy, 1.0));
        assert!(state_of(&it.world) == state_of(&copy));
        match it.load {
            Object::Crate(id) => it.world.remove_crate(id).unwrap(),
            _ => it.world.remove_frame(it.frame).unwrap(),
        }
        it.press(ahead(), 0.5);
        assert_eq!(it.has(), None);
        assert_near(it.world.character(it.who).unwrap().velocity().length(), 5.0, 1e-6);
    }
}

#[test]
fn a_load_that_is_caught_beside_a_wall_on_a_fast_deck_stays_on_its_side() {
    for speed in [0.0, 30.0, 100.0] {
        let (mut world, deck) = world_with_deck(Frame::new().moving(aboard::Motion::new().velocity([speed, 0.0, 0.0])));
        block(&mut world, deck, [0.04, 19.0, 40.0], [-0.42, 9.0, 0.0]);
        let chest = world.add_crate(Crate::new().on(deck).size([0.5; 3]).mass(10.0).at([0.0, 0.25, -0.7])).unwrap();
        let (who, hold) = (person(&mut world, deck, [0.0; 3]), Input::new().carrying(true));
        for (input, ticks) in
            [(hold.looking(0.0, 90.0), 60.0), (hold.throwing(true), 1.0), (Input::new(), 94.0), (hold, 60.0)]
        {
            world.set_input(who, input).unwrap();
            play(&mut world, ticks / 60.0);
        }
        assert_eq!(world.character(who).unwrap().load(), Some(chest.into()), "{speed}");
        assert_near(pose_on(&world, world.crate_ref(chest).unwrap().own_frame(), deck).position.x, 0.0, 0.01);
    }
}

#[test]
fn a_load_may_be_made_heavier_set_down_at_a_wall_and_removed() {
    let (mut world, deck) = world_with_deck(Frame::new());
    block(&mut world, deck, [20.0, 4.0, 0.2], [0.0, 2.0, -5.1]);
    let chest = world.add_crate(Crate::new().on(deck).size([0.5; 3]).mass(10.0).at([0.0, 0.25, -0.7])).unwrap();
    let who = person(&mut world, deck, [0.0; 3]);
    world.set_input(who, Input::walk([0.0, 0.0, -1.0]).carrying(true)).unwrap();
    world.step();
    world.crate_mut(chest).unwrap().set_mass(40.0).unwrap();
    play(&mut world, 0.7);
    assert_near(world.character(who).unwrap().velocity().length(), 3.0, 0.01);

    play(&mut world, 2.0);
    world.set_input(who, Input::new()).unwrap();
    play(&mut world, 1.0);
    assert_at(feet_in(&world, who, deck), [0.0, 0.0, -4.7], 0.06);

    world.character_mut(who).unwrap().carry(chest).unwrap();
    world.step();
    world.remove_crate(chest).unwrap();
    world.step();
    assert!(
        matches!(world.events(), [Event::Dropped { load, reason: DropReason::Interrupted, .. }] if *load == chest.into())
    );
}

#[test]
fn a_load_in_free_flight_does_not_strike_what_flies_along_with_it() {
    for is_a_crate in [false, true] {
        let mut porter =
            Porter::new(Frame::new().moving(Motion::new().velocity([100.0, 0.0, 0.0])), is_a_crate, 10.0).lift();
        porter.world.set_gravity([0.0; 3]).unwrap();
        porter.world.character_mut(porter.who).unwrap().set_velocity([0.0, 1.0, 0.0]).unwrap();
        let behind = Frame::new().on(porter.deck).at(porter.place() + DVec3::new(-1.5, 0.0, 0.0));
        let ball =
            body(&mut porter.world, behind, Solid::sphere(0.05), Body::new().mass(1.0).velocity([0.0, 1.0, 0.0]));
        porter.press(hold(), 3.0);
        assert_eq!(porter.world.character(porter.who).unwrap().frame(), FrameId::WORLD);
        assert_near(porter.world.body(ball).unwrap().world_velocity().x, 100.0, 1e-6);
    }
}
