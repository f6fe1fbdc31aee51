//! Solves the rows of an island's joints together, by Cholesky's method on their skyline, with an active set for those that have
//! bounds. Passes over one joint at a time would let a chain stretch under anything much heavier than its links.

use std::ops::Range;

use super::rows::{Row, Stabilisation};
use crate::dynamics::member::Member;

/// Rows that are coupled farther apart than this are solved in turn rather than together, which bounds the work for each.
const MAX_BAND: usize = 72;
/// Turns over such groups, and changes of one group's active set.
const MAX_SWEEPS: usize = 16;
const MAX_PIVOTS: usize = 32;
/// Metres a second of error that end those turns, and that do not free a row from its bound.
const SETTLED: f64 = 2e-4;
const NEGLIGIBLE: f64 = 1e-9;

/// What is kept beside each row.
#[derive(Clone, Copy)]
struct Line {
    /// The first row that it is solved with, and where its part of the factor begins.
    first: usize,
    offset: usize,
    compliance: f64,
    /// Its impulse is not held at a bound.
    is_free: bool,
    step: f64,
}

#[derive(Default)]
pub(super) struct DirectSolver {
    pub rows: Vec<Row>,
    lines: Vec<Line>,
    /// Each with whether its factor is that of its free rows.
    groups: Vec<(Range<usize>, bool)>,
    /// The lower triangle, with its diagonal inverted.
    factor: Vec<f64>,
    /// Of a substep.
    seconds: f64,
}

impl DirectSolver {
    pub fn begin(&mut self, seconds: f64) {
        self.rows.clear();
        self.lines.clear();
        self.groups.clear();
        self.factor.clear();
        self.seconds = seconds;
    }

    /// Adds one joint's rows, which share no member with any row before `first`.
    pub fn add(&mut self, rows: impl Iterator<Item = Row>, first: usize, members: &[Member]) {
        let next = self.rows.len();
        let group = self.groups.last().map(|group| group.0.start);
        let start = group.filter(|&start| next - first.max(start) <= MAX_BAND).unwrap_or(next);
        for row in rows {
            let ([least, most], first) = (row.bounds(self.seconds), first.max(start));
            let impulse = row.impulse.clamp(least, most);
            let (offset, compliance) = (self.factor.len(), row.compliance(members, self.seconds));
            self.factor.resize(offset + self.rows.len() - first + 1, 0.0);
            self.lines.push(Line { first, offset, compliance, is_free: least < impulse && impulse < most, step: 0.0 });
            self.rows.push(Row { impulse, ..row });
        }
        self.groups.pop_if(|group| group.0.start == start);
        self.groups.push((start..self.rows.len(), false));
    }

    pub fn forget_factors(&mut self) {
        self.groups.iter_mut().for_each(|group| group.1 = false);
    }

    pub fn solve(&mut self, members: &mut [Member], stabilisation: Stabilisation) {
        let count = self.groups.len();
        for _ in 0..MAX_SWEEPS {
            let error =
                (0..count).fold(0.0_f64, |most, group| most.max(self.solve_group(group, members, stabilisation)));
            if count == 1 || error < SETTLED {
                break;
            }
        }
    }

    /// Returns the greatest error in velocity that it found.
    fn solve_group(&mut self, group: usize, members: &mut [Member], stabilisation: Stabilisation) -> f64 {
        let (range, mut greatest) = (self.groups[group].0.clone(), 0.0_f64);
        for _ in 0..MAX_PIVOTS {
            if !std::mem::replace(&mut self.groups[group].1, true) {
                self.factorise(range.clone(), members);
            }
            greatest = greatest.max(self.find_step(range.clone(), members, stabilisation));
            if self.take_step(range.clone(), members) && !self.free_rows(range.clone(), members, stabilisation) {
                break;
            }
            self.groups[group].1 = false;
        }
        greatest
    }

    fn factorise(&mut self, range: Range<usize>, members: &[Member]) {
        let Self { rows, lines, factor, .. } = self;
        for i in range {
            let line = lines[i];
            let (earlier, own) = factor.split_at_mut(line.offset);
            let own = &mut own[..=i - line.first];
            own.fill(0.0);
            if !line.is_free {
                continue;
            }
            for (j, other) in lines.iter().enumerate().take(i).skip(line.first).filter(|(_, other)| other.is_free) {
                let (theirs, from) = (&earlier[other.offset..][..=j - other.first], line.first.max(other.first));
                let known = dot(&own[from - line.first..j - line.first], &theirs[from - other.first..]);
                own[j - line.first] = (rows[i].coupling(&rows[j], members) - known) * theirs[j - other.first];
            }
            let left = rows[i].coupling(&rows[i], members) - dot(own, own);
            own[i - line.first] = (left.max(0.0) + line.compliance).sqrt().recip();
        }
    }

    /// The impulses that would satisfy the free rows. Returns their greatest error.
    fn find_step(&mut self, range: Range<usize>, members: &[Member], stabilisation: Stabilisation) -> f64 {
        let (Self { rows, lines, factor, seconds, .. }, mut greatest) = (self, 0.0_f64);
        for i in range.clone() {
            let Line { first, offset, compliance, is_free, .. } = lines[i];
            let residual = if is_free { rows[i].residual(members, compliance, *seconds, stabilisation) } else { 0.0 };
            let known: f64 = lines[first..i].iter().zip(&factor[offset..]).map(|(line, entry)| line.step * entry).sum();
            lines[i].step = (-residual - known) * factor[offset + i - first];
            greatest = greatest.max(residual.abs());
        }
        for i in range.rev() {
            let Line { first, offset, step, .. } = lines[i];
            let step = step * factor[offset + i - first];
            lines[i].step = step;
            lines[first..i].iter_mut().zip(&factor[offset..]).for_each(|(line, entry)| line.step -= step * entry);
        }
        greatest
    }

    /// Goes as far as the first bound, and holds that row there. True if it went all the way.
    fn take_step(&mut self, range: Range<usize>, members: &mut [Member]) -> bool {
        let (mut share, mut blocked) = (1.0, None);
        for i in range.clone().filter(|&i| self.lines[i].step != 0.0) {
            let (row, step) = (&self.rows[i], self.lines[i].step);
            let bound = row.bounds(self.seconds)[usize::from(step > 0.0)];
            let room = (bound - row.impulse) / step;
            if room < share {
                share = room.max(0.0);
                blocked = Some((i, bound));
            }
        }
        for (row, line) in self.rows[range.clone()].iter_mut().zip(&self.lines[range]) {
            row.impulse += line.step * share;
            row.apply(members, line.step * share);
        }
        let Some((i, bound)) = blocked else { return true };
        self.rows[i].impulse = bound;
        self.lines[i].is_free = false;
        false
    }

    /// Frees the rows that would leave their bounds. True if there are any.
    fn free_rows(&mut self, range: Range<usize>, members: &[Member], stabilisation: Stabilisation) -> bool {
        let mut found = false;
        for (row, line) in self.rows[range.clone()].iter().zip(&mut self.lines[range]).filter(|(_, line)| !line.is_free)
        {
            let residual = row.residual(members, line.compliance, self.seconds, stabilisation);
            let [least, most] = row.bounds(self.seconds);
            line.is_free =
                (residual < -NEGLIGIBLE && row.impulse < most) || (residual > NEGLIGIBLE && row.impulse > least);
            found |= line.is_free;
        }
        found
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}
