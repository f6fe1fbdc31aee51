//! Samples as bits: each is sent as its difference from what the one before it predicts.
//!
//! A run starts from a baseline that the receiver has acknowledged, or from zero. Steady motion predicts itself, so a
//! walker costs little more than the rounding of its position.

use std::array;
use std::ops::Range;

use super::bits::{Reader, Writer};
use super::track::{CHANNELS, Key, Sample, Tag, Track, Tracks, Values};
use crate::Fault;

/// Each sample goes out in this many updates, so that a lost packet leaves no hole.
pub(super) const REPEATS: u64 = 3;
/// Larger values are refused, so that sums of them cannot overflow and each is exact as an `f64`.
const MAX_VALUE: u64 = 1 << 53;

const POSITION: Range<usize> = 0..3;
/// Channels that tend to change together; a group that is as predicted costs one bit.
const ANGLES: [Range<usize>; 3] = [3..4, 4..6, 6..CHANNELS];
/// Predicting across a round trip is seldom exact, so those differences start with some plain bits.
const FAR: u32 = 3;
const NEAR: u32 = 0;

/// The samples of one thing in one packet.
pub(super) struct Run<'a> {
    pub key: Key,
    baseline: Option<&'a Sample>,
    track: &'a Track,
    samples: Range<usize>,
    pub last_tick: u64,
}

impl<'a> Run<'a> {
    /// What a receiver that has everything up to `known` still lacks at tick `now`: the samples of the last `repeats` ticks, or the
    /// newest.
    pub fn after(known: u64, key: Key, track: &'a Track, [now, repeats, second]: [u64; 3]) -> Option<Self> {
        let last_tick = track.0.back().map(|last| last.tick).filter(|&tick| tick > known)?;
        let fresh = track.0.iter().rev().take_while(|it| it.tick > known && it.tick + repeats > now).count().max(1);
        let baseline = track.exactly(known).filter(|_| known + second >= now);
        Some(Self { key, baseline, track, samples: track.0.len() - fresh..track.0.len(), last_tick })
    }

    pub fn without_baseline(self) -> Self {
        Self { baseline: None, ..self }
    }
}

/// The age of the baseline (0 for none), that of the first sample, and the number of samples.
type Timing = [u64; 3];

pub(super) struct Encoder {
    out: Writer,
    now: u64,
    key: Key,
    key_gap: u64,
    timing: Timing,
    fitted_bits: usize,
    max_bits: usize,
}

impl Encoder {
    pub fn new(now: u64, max_bytes: usize) -> Self {
        Self { out: Writer::new(), now, key: 0, key_gap: 0, timing: [0; 3], fitted_bits: 0, max_bits: max_bytes * 8 }
    }

    /// Whether the run fitted. After one that did not, only `finish` makes sense.
    pub fn push(&mut self, run: &Run) -> bool {
        let out = &mut self.out;
        let key_gap = run.key.wrapping_sub(self.key);
        if !out.flag(key_gap == self.key_gap) {
            out.signed(key_gap as i64, 2);
        }
        let first = &run.track.0[run.samples.start];
        let timing = [run.baseline.map_or(0, |it| self.now - it.tick), self.now - first.tick, run.samples.len() as u64];
        if !out.flag(timing == self.timing) {
            timing.iter().for_each(|&number| out.unsigned(number, 2));
        }
        (self.key, self.key_gap, self.timing) = (run.key, key_gap, timing);
        write_leap(out, run.baseline.unwrap_or(&Sample::default()), first);
        let mut previous = first;
        for sample in run.track.0.range(run.samples.clone()).skip(1) {
            if out.flag(*sample == follow(previous, sample.steps)) {
                write_differences(out, &sample.steps, &previous.steps, NEAR);
            } else {
                out.unsigned(sample.tick - previous.tick - 1, 0);
                write_leap(out, previous, sample);
            }
            previous = sample;
        }
        let fits = out.bits() <= self.max_bits;
        if fits {
            self.fitted_bits = out.bits();
        }
        fits
    }

    pub fn bytes(&self) -> usize {
        self.fitted_bits.div_ceil(8)
    }

    pub fn finish(self) -> Vec<u8> {
        self.out.finish(self.fitted_bits)
    }
}

/// Reads `runs` runs of a packet sent at tick `now` into `tracks`.
pub(super) fn read(bytes: &[u8], runs: u16, now: u64, tracks: &mut Tracks) -> Result<(), Fault> {
    let input = &mut Reader::new(bytes);
    let (mut key, mut key_gap, mut timing): (Key, u64, Timing) = (0, 0, [0; 3]);
    for _ in 0..runs {
        if !input.flag()? {
            key_gap = input.signed(2)? as u64;
        }
        key = key.wrapping_add(key_gap);
        if !input.flag()? {
            timing = [input.unsigned(2)?, input.unsigned(2)?, input.unsigned(2)?];
        }
        let [baseline_age, first_age, count @ 1..=REPEATS] = timing else {
            return Err(Fault::malformed("a run of poses has the wrong length"));
        };
        let tick_of = |age| now.checked_sub(age).ok_or_else(|| Fault::malformed("a pose is from before tick 0"));
        let baseline = match baseline_age {
            0 => Some(Sample::default()),
            age => tracks.by_key.get(&key).and_then(|track| track.exactly(now.checked_sub(age)?)).copied(),
        };
        let baseline = baseline.ok_or_else(|| Fault::malformed("a pose builds on one that never came"))?;
        let mut sample = read_leap(input, &baseline, tick_of(first_age)?)?;
        tracks.insert(key, checked(sample, now)?);
        for _ in 1..count {
            sample = if input.flag()? {
                follow(&sample, read_differences(input, &sample.steps, NEAR)?)
            } else {
                let tick = input.unsigned(0)?.saturating_add(sample.tick + 1);
                read_leap(input, &sample, tick)?
            };
            tracks.insert(key, checked(sample, now)?);
        }
    }
    Ok(())
}

fn checked(sample: Sample, now: u64) -> Result<Sample, Fault> {
    let in_range = sample.values.iter().chain(&sample.steps).all(|value| value.unsigned_abs() <= MAX_VALUE);
    (in_range && sample.tick <= now).then_some(sample).ok_or_else(|| Fault::malformed("a pose is out of range"))
}

/// The sample one tick after `previous`.
fn follow(previous: &Sample, steps: Values) -> Sample {
    let values = array::from_fn(|i| previous.values[i].wrapping_add(steps[i]));
    Sample { tick: previous.tick + 1, tag: previous.tag, values, steps }
}

/// Where an even change from the steps of `from` to `steps` leads by `tick`.
fn predict(from: &Sample, steps: &Values, tick: u64) -> Values {
    if from.tick == 0 {
        return from.values;
    }
    let ticks = tick.wrapping_sub(from.tick) as i64;
    array::from_fn(|i| {
        let doubled = from.steps[i].wrapping_add(steps[i]).wrapping_mul(ticks);
        from.values[i].wrapping_add(doubled.wrapping_add(steps[i]).wrapping_sub(from.steps[i]) / 2)
    })
}

fn fields(tag: &Tag) -> [u64; 6] {
    [tag.generation, tag.frame, tag.cut, tag.state, tag.ground, tag.link]
}

fn write_leap(out: &mut Writer, from: &Sample, sample: &Sample) {
    if out.flag(sample.tag != from.tag) {
        for (field, old) in fields(&sample.tag).into_iter().zip(fields(&from.tag)) {
            if out.flag(field != old) {
                out.unsigned(field, 2);
            }
        }
    }
    write_differences(out, &sample.steps, &from.steps, NEAR);
    write_differences(out, &sample.values, &predict(from, &sample.steps, sample.tick), FAR);
}

fn read_leap(input: &mut Reader, from: &Sample, tick: u64) -> Result<Sample, Fault> {
    let mut tag = fields(&from.tag);
    if input.flag()? {
        for field in &mut tag {
            if input.flag()? {
                *field = input.unsigned(2)?;
            }
        }
    }
    let [generation, frame, cut, state, ground, link] = tag;
    let steps = read_differences(input, &from.steps, NEAR)?;
    let values = read_differences(input, &predict(from, &steps, tick), FAR)?;
    Ok(Sample { tick, tag: Tag { generation, frame, cut, state, ground, link }, values, steps })
}

fn write_differences(out: &mut Writer, actual: &Values, predicted: &Values, plain: u32) {
    let differs = |group: Range<usize>| actual[group.clone()] != predicted[group];
    let write = |out: &mut Writer, group: Range<usize>| {
        group.for_each(|i| out.signed(actual[i].wrapping_sub(predicted[i]), plain));
    };
    write(out, POSITION);
    if out.flag(differs(POSITION.end..CHANNELS)) {
        for group in ANGLES {
            if out.flag(differs(group.clone())) {
                write(out, group);
            }
        }
    }
}

fn read_differences(input: &mut Reader, predicted: &Values, plain: u32) -> Result<Values, Fault> {
    let mut values = *predicted;
    let mut read = |input: &mut Reader, group: Range<usize>| {
        values[group].iter_mut().try_for_each(|value| input.signed(plain).map(|by| *value = value.wrapping_add(by)))
    };
    read(input, POSITION)?;
    if input.flag()? {
        for group in ANGLES {
            if input.flag()? {
                read(input, group)?;
            }
        }
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn value() -> impl Strategy<Value = i64> {
        prop_oneof![4 => Just(0), 3 => -90..90i64, 1 => -(1i64 << 40)..1 << 40]
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn whatever_arrives_is_exactly_what_was_recorded(
            ticks in prop::collection::vec((prop::array::uniform12(value()), 0..9u64, any::<[bool; 3]>()), 1..40),
            key: Key,
        ) {
            let (mut sent, mut received, mut known) = (Tracks::new(60), Tracks::new(60), 0);
            let mut last = (Tag::default(), [0; CHANNELS]);
            for (now, (values, frame, [rests, arrives, acknowledged])) in (1..).zip(ticks) {
                if !rests {
                    last = (Tag { frame: frame / 8 * u64::MAX, state: frame / 6, ..Tag::default() }, values);
                }
                sent.record(key, now, last.0, [0; CHANNELS], |_| last.1);
                let track = &sent.by_key[&key];
                let Some(run) = Run::after(known, key, track, [now, REPEATS, 60]).filter(|_| arrives) else { continue };
                let mut encoder = Encoder::new(now, 930);
                prop_assert!(encoder.push(&run), "the largest run must fit an empty packet");
                read(&encoder.finish(), 1, now, &mut received).unwrap();
                for sample in track.0.range(run.samples) {
                    prop_assert_eq!(received.by_key[&key].exactly(sample.tick), Some(sample));
                }
                known = if acknowledged { run.last_tick } else { known };
            }
        }

        #[test]
        fn noise_is_refused_or_gives_samples_in_range(bytes: Vec<u8>, runs in 0..4u16, now in 0..500u64) {
            let mut tracks = Tracks::new(60);
            drop(read(&bytes, runs, now, &mut tracks));
            prop_assert!(tracks.by_key.len() <= runs.into());
            for sample in tracks.by_key.values().flat_map(|track| &track.0) {
                prop_assert!(sample.tick <= now && sample.values.iter().all(|it| it.unsigned_abs() <= MAX_VALUE));
            }
        }
    }
}
