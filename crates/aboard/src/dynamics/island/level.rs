//! Sharing the islands of one level among threads. An island changes only its own members, so each thread works on a copy of
//! the roster, and hands those back.

use std::ops::Range;

use super::Islands;
use super::run::{IslandSolver, Results};
use crate::dynamics::contact::{Scope, Scratch, Search};
use crate::dynamics::member::Progress;
use crate::dynamics::roster::{Context, Roster};
use crate::space::threads;

/// Manifolds that are worth a thread's waking, and its copy of the roster.
const LEAST_SHARE: usize = 64;

/// An island, by its places in the level's lists.
struct Job {
    island: usize,
    members: Range<usize>,
    manifolds: Range<usize>,
}

#[derive(Default)]
struct Worker {
    solver: IslandSolver,
    roster: Roster,
    scratch: Scratch,
    jobs: Range<usize>,
}

#[derive(Default)]
struct Level {
    /// The members and the manifolds, each after its island.
    members: Vec<(usize, usize)>,
    manifolds: Vec<(usize, usize)>,
    jobs: Vec<Job>,
}

#[derive(Default)]
pub(in crate::dynamics) struct Runner {
    pub results: Results,
    /// The members that the last level has moved, island by island.
    pub solved: Vec<usize>,
    level: Level,
    alone: IslandSolver,
    workers: Vec<Worker>,
}

impl Runner {
    /// Solves the islands that `level` bodies carry.
    pub fn run_level(
        &mut self,
        cx: &Context,
        roster: &mut Roster,
        scratch: &mut Scratch,
        islands: &Islands,
        level: usize,
    ) {
        self.list_jobs(roster, islands, level);
        let Self { results, solved, level: Level { manifolds, jobs, .. }, alone, workers } = self;
        results.claims.resize(roster.members.len(), Default::default());
        let run = |solver: &mut IslandSolver, roster: &mut Roster, scratch: &mut Scratch, jobs: &[Job]| {
            for job in jobs {
                let own =
                    manifolds[job.manifolds.clone()].iter().map(|&(_, place)| islands.found.manifolds[place].clone());
                solver.solver.manifolds.clear();
                solver.solver.manifolds.extend(own);
                let scope = Scope::Island { islands: &islands.of, island: job.island, stray: 0.0 };
                solver.run(
                    &mut Search { cx: *cx, roster, scratch, scope, now: 0.0 },
                    &solved[job.members.clone()],
                    &islands.of,
                );
            }
        };
        let shares = (manifolds.len() / LEAST_SHARE).min(jobs.len());
        let shares = if shares > 1 { shares.min(threads::count()) } else { 1 };
        if shares == 1 {
            std::mem::swap(results, &mut alone.results);
            run(alone, roster, scratch, jobs);
            return std::mem::swap(results, &mut alone.results);
        }

        workers.resize_with(shares, Worker::default);
        let first_job =
            |share: usize| jobs.partition_point(|job| job.manifolds.start * shares < share * manifolds.len());
        for (share, worker) in workers.iter_mut().enumerate() {
            worker.jobs = first_job(share)..if share + 1 == shares { jobs.len() } else { first_job(share + 1) };
        }
        threads::for_each_batch(workers, 1, |_, batch| {
            for worker in batch {
                worker.roster.copy_members(roster);
                worker.solver.results.claims.clone_from(&results.claims);
                worker.scratch.bystanders.forget();
                worker.scratch.begin_round();
                run(&mut worker.solver, &mut worker.roster, &mut worker.scratch, &jobs[worker.jobs.clone()]);
            }
        });
        for worker in workers {
            for &index in jobs[worker.jobs.clone()].iter().flat_map(|job| &solved[job.members.clone()]) {
                std::mem::swap(&mut roster.members[index], &mut worker.roster.members[index]);
                std::mem::swap(&mut results.claims[index], &mut worker.solver.results.claims[index]);
            }
            results.take_from(&mut worker.solver.results);
        }
    }

    fn list_jobs(&mut self, roster: &Roster, islands: &Islands, level: usize) {
        let Level { members, manifolds, jobs } = &mut self.level;
        let unsolved = |index: usize| roster.members[index].progress == Progress::Searched;
        members.clear();
        members.extend(islands.queue.iter().filter(|&&index| unsolved(index)).map(|&index| (islands.of[index], index)));
        members.sort_unstable();
        let leaders = islands.found.manifolds.iter().map(|manifold| manifold.meeting.body).enumerate();
        manifolds.clear();
        manifolds.extend(leaders.filter(|&(_, body)| unsolved(body)).map(|(place, body)| (islands.of[body], place)));
        manifolds.sort_unstable();

        jobs.clear();
        self.solved.clear();
        let mut next_manifold = 0;
        for group in members.chunk_by(|a, b| a.0 == b.0) {
            let (island, first_manifold, first) = (group[0].0, next_manifold, self.solved.len());
            next_manifold += manifolds[first_manifold..].iter().take_while(|it| it.0 == island).count();
            if group.iter().any(|&(_, index)| roster.members[index].level <= level) {
                self.solved.extend(group.iter().map(|&(_, index)| index));
                self.solved[first..].sort_unstable_by_key(|&index| roster.members[index].who);
                jobs.push(Job { island, members: first..self.solved.len(), manifolds: first_manifold..next_manifold });
            }
        }
    }
}
