//! 1,000 wanderers that do not block each other, on one thread, beside Rapier's character controller.

use benchmarks::Outcome;
use benchmarks::ours::{Manners, Ours};
use benchmarks::rapier::Rapier;
use benchmarks::scene::Ground;
use benchmarks::timing::{on_threads, take_turns};

const CHARACTERS: usize = 1000;
const ROUNDS: usize = 15;
const TICKS_A_ROUND: usize = 20;

fn main() -> Outcome {
    println!("{CHARACTERS} characters; medians of {ROUNDS} rounds of {TICKS_A_ROUND} ticks, in turns");
    println!("{:<14} {:<8} {:>14} {:>9} {:>10} {:>7}", "scene", "side", "us a character", "m/s", "grounded", "ratio");
    let scenes = [("mesh terrain", Ground::Mesh(256)), ("voxels", Ground::Voxels(256)), ("decks", Ground::Decks(100))];
    for (name, ground) in scenes {
        let mut ours = Ours::wandering(ground, CHARACTERS, Manners::Ghosts)?;
        let mut theirs = Rapier::wandering(ground, CHARACTERS)?;
        let [our_time, their_time] = on_threads(1, || {
            take_turns(ROUNDS, [&mut || ours.play(TICKS_A_ROUND), &mut || theirs.play(TICKS_A_ROUND)])
        })?;
        let rows = [
            ("Rapier", their_time, theirs.mean_speed(), theirs.grounded()),
            ("aboard", our_time, ours.mean_speed(), ours.grounded()),
        ];
        for (side, time, speed, grounded) in rows {
            let (micros, ratio) = (time * 1e6, their_time / time);
            println!("{name:<14} {side:<8} {micros:>14.3} {speed:>9.2} {grounded:>9.1}% {ratio:>7.1}");
        }
    }
    Ok(())
}
