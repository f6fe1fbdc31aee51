//! Timing that other work on the machine disturbs as little as it can.

use std::time::Instant;

use cpu_time::ThreadTime;

use crate::Outcome;

/// The seconds of this thread's CPU time that `work` takes.
pub fn cpu_seconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The seconds that `work` takes by the wall clock, for work on several threads.
pub fn wall_seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The middle one of some timings.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Times each side `rounds` times, taking turns, and gives each side's median.
pub fn take_turns<const SIDES: usize>(
    rounds: usize,
    mut sides: [&mut dyn FnMut() -> Outcome<f64>; SIDES],
) -> Outcome<[f64; SIDES]> {
    let mut times = [(); SIDES].map(|()| Vec::new());
    for _ in 0..rounds {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            times.push(side()?);
        }
    }
    Ok(times.map(median))
}

/// Runs `work` where Rayon has this many threads. With one, all of it is on the thread that is timed.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work)
}
