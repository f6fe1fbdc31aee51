//! Timing that other work on the machine disturbs as little as it can.

use cpu_time::ThreadTime;

/// The seconds of this thread's CPU time that `work` takes.
pub fn cpu_seconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The middle one of some timings.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Times each side `rounds` times, taking turns, and gives each side's median.
pub fn take_turns<const SIDES: usize>(rounds: usize, mut sides: [&mut dyn FnMut() -> f64; SIDES]) -> [f64; SIDES] {
    let mut times = [(); SIDES].map(|()| Vec::new());
    for _ in 0..rounds {
        sides.iter_mut().zip(&mut times).for_each(|(side, times)| times.push(side()));
    }
    times.map(median)
}

/// Runs `work` where Rayon has this many threads. With one, all of it is on the thread that is timed.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> crate::Outcome<T> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work))
}
