use aboard::State;

use super::*;

const POOL: Fill = ([-5, -3, -5], [4, -1, 4], Block::WATER);

#[test]
fn a_pool_is_swum_across_and_climbed_out_of() {
    for mut land in Land::still_and_sailing(&[GROUND, POOL]) {
        let swimmer = land.person([0.0, 0.5, 0.0]);
        play(&mut land.world, 8.0);
        let view = land.world.character(swimmer).unwrap();
        assert_eq!(view.state(), State::Swim);
        assert_at(land.feet(swimmer), [0.0, -view.settings().draught * view.height(), 0.0], 0.05);

        land.walk(swimmer, [1.0, 0.0, 0.0]);
        play(&mut land.world, 5.0);
        assert_eq!(land.world.character(swimmer).unwrap().state(), State::Walk);
        assert!(land.feet(swimmer).x > 6.0);
    }
}

#[test]
fn water_holds_from_the_tick_that_it_is_poured_or_drained() {
    let mut land = Land::still(&[GROUND]);
    let bather = land.person([0.5, 0.0, 0.5]);
    for (block, state) in [(Block::WATER, State::Swim), (Block::AIR, State::Fall)] {
        play(&mut land.world, 1.0);
        (0..4).for_each(|y| land.put([0, y, 0], block));
        land.world.step();
        assert_eq!(land.world.character(bather).unwrap().state(), state);
    }
}

#[test]
fn a_swimmer_gets_up_a_sunken_ledge() {
    let mut land = Land::still(&[GROUND, POOL, ([2, -3, -5], [4, -2, 4], Block::SAND)]);
    let swimmer = land.person([0.0, -1.3, 0.0]);
    play(&mut land.world, 2.0);
    land.walk(swimmer, [1.0, 0.0, 0.0]);
    play(&mut land.world, 2.5);
    assert!(land.feet(swimmer).x > 3.0);
}
