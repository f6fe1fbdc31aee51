//! glTF animation channels, turned into keyframes that are joined by straight lines and arcs.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3, DVec4};
use gltf::json::animation::{Interpolation, Property, Sampler};
use gltf::json::validation::Checked::{Invalid, Valid};

use super::container::Container;
use super::scene::Node;
use super::{ModelError, Result, at_most, broken, item};
use crate::limits;

/// Keys for each second of a cubic curve.
const CURVE_RATE: f64 = 60.0;
/// Exporters write a channel for everything, with rounding noise in those that do not change.
const NOISE: f64 = 1e-5;

/// A node's place in its parent at one time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub time: f64,
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Key {
    fn is_at(&self, position: DVec3, rotation: DQuat) -> bool {
        self.position.abs_diff_eq(position, NOISE) && 1.0 - self.rotation.dot(rotation).abs() < 1e-11
    }
}

/// The channels that one animation has for one node.
pub(super) struct Channels<'a> {
    animation: usize,
    /// Seconds: the time of the animation's last key, so that its nodes repeat together.
    duration: f64,
    samplers: Vec<(Property, &'a Sampler)>,
}

impl Container {
    /// For each animated node's number, its channels in each animation (of that `name`) that has any.
    pub fn channels(&self, name: Option<&str>, decoded: &mut usize) -> Result<BTreeMap<usize, Vec<Channels<'_>>>> {
        let mut nodes = BTreeMap::<_, Vec<Channels>>::new();
        let animations = self.json().animations.iter().enumerate();
        for (number, animation) in animations.filter(|(_, found)| name.is_none() || found.name.as_deref() == name) {
            let mut duration = 0.0;
            for sampler in &animation.samplers {
                let last = self.key_times(sampler, decoded)?.last().copied();
                duration = last.unwrap_or_default().max(duration);
            }
            for channel in &animation.channels {
                let property = match channel.target.path {
                    Valid(Property::MorphTargetWeights) | Invalid => continue,
                    Valid(property) => property,
                };
                let sampler = (property, item(&animation.samplers, channel.sampler, "sampler")?);
                let animations = nodes.entry(channel.target.node.value()).or_default();
                match animations.last_mut().filter(|channels| channels.animation == number) {
                    Some(channels) => channels.samplers.push(sampler),
                    None => animations.push(Channels { animation: number, duration, samplers: vec![sampler] }),
                }
            }
        }
        Ok(nodes)
    }

    /// A node's keys in the first of its animations that moves it. If none does, the first may still hold it in a pose.
    pub fn first_that_moves(
        &self,
        node: &Node,
        animations: &[Channels],
        decoded: &mut usize,
    ) -> Result<Option<Vec<Key>>> {
        let moves = |keys: &Vec<Key>| !keys.iter().all(|key| key.is_at(keys[0].position, keys[0].rotation));
        let Some((first, others)) = animations.split_first() else { return Ok(None) };
        let first = self.keys(node, first, decoded)?;
        for channels in others.iter().filter(|_| !first.as_ref().is_some_and(moves)) {
            match self.keys(node, channels, decoded) {
                Ok(keys) if keys.as_ref().is_some_and(moves) => return Ok(keys),
                // One that only scales it was not asked for.
                Ok(_) | Err(ModelError::Unsupported(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(first)
    }

    /// The node's keys from time zero to the end of its animation; `None` if it never leaves its rest pose.
    fn keys(&self, node: &Node, channels: &Channels, decoded: &mut usize) -> Result<Option<Vec<Key>>> {
        let (mut shift, mut turn) = (None, None);
        for &(property, sampler) in &channels.samplers {
            let curve = self.curve(property, sampler, decoded)?;
            match property {
                Property::Translation => shift = Some(curve),
                Property::Rotation => turn = Some(curve),
                _ if curve.points().all(|scale| scale.truncate().abs_diff_eq(node.scale, 100.0 * NOISE)) => {}
                _ => {
                    let cause = format!("the scale of `{}` is animated, and solids are rigid", node.label());
                    return Err(ModelError::Unsupported(cause));
                }
            }
        }
        let mut times = vec![(0.0, Side::After), (channels.duration, Side::After)];
        for curve in shift.iter().chain(&turn) {
            curve.add_sample_times(&mut times)?;
        }
        times.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        times.dedup();
        let key_at = |(time, side)| Key {
            time,
            position: shift.as_ref().map_or(node.translation, |curve| curve.at(time, side).truncate()),
            rotation: turn.as_ref().map_or(node.rotation, |curve| DQuat::from_vec4(curve.at(time, side)).normalize()),
        };
        let keys: Vec<Key> = times.into_iter().map(key_at).collect();
        if !keys.iter().all(|key| key.rotation.is_finite()) {
            return broken(format!("`{}` is animated to a zero rotation", node.label()));
        }
        Ok((!keys.iter().all(|key| key.is_at(node.translation, node.rotation))).then_some(keys))
    }

    fn key_times(&self, sampler: &Sampler, decoded: &mut usize) -> Result<Vec<f64>> {
        *decoded += self.count(sampler.input)? + self.count(sampler.output)?;
        at_most(*decoded, 50 * limits::MAX_KEYFRAMES, "animation values to read")?;
        let times = self.times(sampler.input)?;
        let in_range = times.iter().all(|time| (0.0..=limits::MAX_SECONDS).contains(time));
        if times.is_empty() || !in_range || !times.is_sorted() {
            return broken(format!("the times in accessor {} must rise from 0 to at most 1e6 s", sampler.input));
        }
        Ok(times)
    }

    fn curve(&self, property: Property, sampler: &Sampler, decoded: &mut usize) -> Result<Curve> {
        let Valid(interpolation) = sampler.interpolation else { return broken("an unknown interpolation") };
        let times = self.key_times(sampler, decoded)?;
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        at_most(times.len(), limits::MAX_KEYFRAMES, "keyframes")?;
        if self.count(sampler.output)? != times.len() * per_key {
            return broken(format!("accessor {} does not have a value for each time", sampler.output));
        }
        let is_rotation = property == Property::Rotation;
        let values = if is_rotation {
            self.vectors::<4>(sampler.output)?.into_iter().map(DVec4::from).collect()
        } else {
            self.vectors::<3>(sampler.output)?.into_iter().map(|xyz| DVec3::from(xyz).extend(0.0)).collect()
        };
        Ok(Curve { times, values, per_key, interpolation, is_rotation })
    }
}

/// Which value a curve has at the time of a step. Two keys at one time make a frame jump rather than sweep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    After,
}

struct Curve {
    times: Vec<f64>,
    /// For each time a value or, on a cubic curve, a tangent in, a value and a tangent out.
    values: Vec<DVec4>,
    per_key: usize,
    interpolation: Interpolation,
    is_rotation: bool,
}

impl Curve {
    fn point(&self, key: usize) -> DVec4 {
        self.values[key * self.per_key + self.per_key / 2]
    }

    fn points(&self) -> impl Iterator<Item = DVec4> {
        (0..self.times.len()).map(|key| self.point(key))
    }

    fn add_sample_times(&self, times: &mut Vec<(f64, Side)>) -> Result<()> {
        times.extend(self.times.iter().map(|&time| (time, Side::After)));
        for &[start, end] in self.times.array_windows() {
            match self.interpolation {
                Interpolation::Linear => {}
                Interpolation::Step => times.push((end, Side::Before)),
                Interpolation::CubicSpline => {
                    let pieces = ((end - start) * CURVE_RATE).ceil() as usize;
                    at_most(times.len() + pieces, limits::MAX_KEYFRAMES, "keyframes")?;
                    times.extend(
                        (1..pieces).map(|piece| (start + (end - start) * piece as f64 / pieces as f64, Side::After)),
                    );
                }
            }
        }
        Ok(())
    }

    fn at(&self, time: f64, side: Side) -> DVec4 {
        let next = self.times.partition_point(|&key| key < time || (key == time && side == Side::After));
        if next == 0 || next == self.times.len() {
            return self.point(next.saturating_sub(1));
        }
        let (from, to) = (self.point(next - 1), self.point(next));
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.is_rotation => {
                let [from, to] = [from, to].map(|xyzw| DQuat::from_vec4(xyzw).normalize());
                from.slerp(to, t).into()
            }
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.values[3 * next - 1], self.values[3 * next]);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + span * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving)
            }
        }
    }
}
