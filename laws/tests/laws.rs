//! A few scenes of each trial. `soak`, in the benchmarks, plays as many as it is told.
#![allow(clippy::panic, reason = "a test fails so")]

use laws::{TRIALS, Tally};

fn holds(prefix: &str, seeds: impl IntoIterator<Item = u64> + Clone) {
    let trials: Vec<_> = TRIALS.iter().filter(|trial| trial.name.starts_with(prefix)).collect();
    assert!(!trials.is_empty());
    for (trial, seed) in trials.iter().flat_map(|trial| seeds.clone().into_iter().map(move |seed| (trial, seed))) {
        let mut tally = Tally::default();
        if let Err(failure) = trial.run(seed, &mut tally) {
            panic!("{} with seed {seed}: {}\n{}", trial.name, failure.why, failure.level);
        }
        assert!(tally.thing_ticks > 0);
    }
}

#[test]
fn a_scene_plays_the_same_in_any_frame() {
    holds("1-", 0..20);
}

#[test]
fn there_is_no_free_energy_or_momentum() {
    holds("2-", 0..20);
}

#[test]
fn nothing_leaves_a_closed_room() {
    holds("3-", 0..50);
}

#[test]
fn nothing_hangs() {
    holds("4-", 0..20);
}

#[test]
fn shortcuts_change_nothing() {
    holds("5-", 0..12);
}

#[test]
fn a_far_edit_changes_nothing() {
    holds("6-", 0..12);
}

#[test]
fn walkers_find_no_bad_spot() {
    holds("walk-", 0..40);
}

#[test]
fn a_jumper_wedged_among_mates_keeps_up_with_a_fast_room() {
    holds("3-machinery", [20119, 20443]);
}

#[test]
fn a_jumper_crushed_between_two_machines_stays_in_their_room() {
    holds("3-machinery", [50240]);
}

#[test]
fn a_sharp_corner_of_leaning_walls_lifts_nobody_off_the_floor() {
    holds("walk-rubble", [20555]);
}

#[test]
fn a_porter_who_steps_onto_a_tumbling_body_keeps_its_load_in_the_room() {
    holds("3-gear", [62, 914]);
}

#[test]
fn a_crate_that_is_dropped_in_a_fast_ship_does_not_stop_it() {
    holds("3-gear", [74, 257]);
}

#[test]
fn a_small_heavy_body_does_not_swing_what_is_joined_to_it_through_the_floor() {
    holds("3-gear", [891]);
}

#[test]
fn a_light_body_that_tumbles_flings_nothing_with_its_rider() {
    holds("2-energy", [277, 708]);
}

#[test]
fn a_body_that_rolls_off_a_crate_does_not_shoot_it_aside() {
    holds("2-energy", [177, 544, 944, 1102, 1128]);
}

#[test]
fn a_walker_who_presses_into_leaning_rubble_stands_still() {
    holds("walk-rubble", [2029, 2064, 2082, 2104, 2118, 2364]);
}
