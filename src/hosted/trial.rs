//! Choosing the algorithm and the evaluator from what random games show. Each search that needs to know more spends a
//! small and shrinking part of its limits on them.

use super::foresight::{Foresight, PLAYOUTS};
use super::game::Hosted;
use super::{Node, Turn};
use crate::games::{Interrupted, Rng};
use crate::search::{Pooled, Worker};
use std::sync::Arc;
use std::time::Instant;

/// The share of the outcome of playouts that an estimate must foretell to be used, and that scores must. The author
/// wrote the estimate for this, so it is used until it is shown to fall short.
const ESTIMATE_SHARE: f64 = 0.1;
const SCORES_SHARE: f64 = 0.3;
/// So many random games go on side by side, and one in so many of their positions gets playouts.
const WALKS: usize = 4;
const SAMPLE_INTERVAL: usize = 8;
/// The first search gives trials one part in this many of its limits, and every second search adds one to that.
const FIRST_PARTS: f64 = 6.0;
/// The most nodes of a search that count for this.
const MAX_NODES: u64 = 100_000;
/// An ending is measured by so many random games, which try so many moves to find one that goes on.
const ENDING_WALKS: (usize, usize) = (2, 3);
const MAX_ENDING_MOVES: usize = 40;
/// The solver fetches every child and orders them poorly, so it is expected to take this many times the fewest nodes.
const SOLVER_OVERHEAD: f64 = 16.0;

/// What values a leaf without playouts, if anything does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Measure {
    None,
    Estimate,
    /// A lead of `unit` points is worth about a whole lead in `result`.
    Scores {
        unit: f64,
    },
}

impl Measure {
    /// Player 0's lead in estimates or in scores.
    pub fn of(self, node: &Node) -> Option<f64> {
        match self {
            Measure::None => None,
            Measure::Estimate => node.estimate.map(|estimate| lead(&estimate.each)),
            Measure::Scores { .. } => node.scores.as_deref().map(lead),
        }
    }

    /// The lead in `result` that player 0's lead in estimates or in scores stands for.
    pub fn lead(self, figure: f64) -> f64 {
        match self {
            Measure::Scores { unit } => figure / (unit * unit + figure * figure).sqrt(),
            _ => figure.clamp(-1.0, 1.0),
        }
    }

    /// The inverse of that.
    pub fn figure(self, lead: f64) -> f64 {
        match self {
            Measure::Scores { unit } => unit * lead / (1.0 - lead * lead).sqrt(),
            _ => lead,
        }
    }
}

#[derive(Default)]
pub(super) struct Findings {
    estimate: Foresight,
    scores: Foresight,
    /// It is fixed once scores are first trusted, since the table holds values that depend on it.
    unit: Option<f64>,
    /// Whether the game has dice, or results that do not add up to 1.
    pub defies_minimax: bool,
    /// Where the random games have come to.
    walks: Vec<Arc<Node>>,
    trials: u64,
    /// What trials may still spend, in seconds and in nodes. A slow playout can leave a debt.
    credit: (f64, f64),
    pub was_used: bool,
}

impl Findings {
    /// Of the positions that it keeps between searches.
    pub const MOST_BYTES: usize = 32 << 10;

    pub fn measure(&mut self, root: &Node) -> Measure {
        self.was_used = true;
        if self.unit.is_none() && self.scores.exceeds(SCORES_SHARE) == Some(true) {
            self.unit = Some(self.scores.unit());
        }
        match self.unit.filter(|_| self.scores.exceeds(SCORES_SHARE) != Some(false)) {
            _ if root.estimate.is_some() && !self.is_estimate_useless() => Measure::Estimate,
            Some(unit) => Measure::Scores { unit },
            None => Measure::None,
        }
    }

    pub fn is_estimate_useless(&self) -> bool {
        self.estimate.has_evidence() && self.estimate.exceeds(ESTIMATE_SHARE) == Some(false)
    }

    fn is_in_doubt(&mut self, root: &Node) -> bool {
        match self.measure(root) {
            _ if self.defies_minimax => false,
            Measure::Estimate => self.estimate.exceeds(ESTIMATE_SHARE).is_none(),
            _ => root.is_scored() && self.scores.exceeds(SCORES_SHARE).is_none(),
        }
    }
}

fn lead<T: Into<f64> + Copy>(each: &[T]) -> f64 {
    each[0].into() - each[1].into()
}

impl Hosted {
    /// Finds out more of a game for two, if its estimate or its scores are in doubt.
    pub fn try_measures(&self, root: &Arc<Node>, worker: &mut Worker) -> Result<(), Interrupted> {
        let (findings, mut started) = (&self.experience.findings, (Instant::now(), worker.total_nodes()));
        let mut own = findings.lock();
        if !own.is_in_doubt(root) {
            return Ok(());
        }
        // An estimate is seldom misleading, so less is spent on finding that out.
        let parts =
            (FIRST_PARTS + (own.trials / 2) as f64) * if own.measure(root) == Measure::Estimate { 3.0 } else { 1.0 };
        let mut rng = Rng::new(self.seed ^ own.trials);
        own.trials += 1;
        match self.time {
            Some(time) => own.credit.0 = own.credit.0.min(0.0) + time.as_secs_f64() / parts,
            None => own.credit.1 = own.credit.1.min(0.0) + worker.nodes_allowed().min(MAX_NODES) as f64 / parts,
        }
        let mut walks = std::mem::take(&mut own.walks);
        walks.resize(WALKS, root.clone());
        let mut outcome = Ok(());
        while outcome.is_ok()
            && self.time.map_or(own.credit.1, |_| own.credit.0) >= self.least_credit()
            && own.is_in_doubt(root)
        {
            drop(own);
            outcome = self.walk_on(&mut walks, root, &mut rng, worker);
            let (before, now) = (started, (Instant::now(), worker.total_nodes()));
            (own, started) = (findings.lock(), now);
            match self.time {
                Some(_) => own.credit.0 -= (now.0 - before.0).as_secs_f64(),
                None => own.credit.1 -= (now.1 - before.1) as f64,
            }
        }
        walks.retain(|node| node.bytes() <= Findings::MOST_BYTES / WALKS);
        own.walks = walks;
        outcome
    }

    /// A limit on nodes is kept exactly, so there must be enough for the most that a step can take.
    fn least_credit(&self) -> f64 {
        self.time.map_or((WALKS * (1 + PLAYOUTS)) as f64, |_| f64::MIN_POSITIVE)
    }

    /// Makes a random move in each game, and takes a sample of the positions. A game that ends starts again at `root`.
    fn walk_on(
        &self,
        walks: &mut [Arc<Node>],
        root: &Arc<Node>,
        rng: &mut Rng,
        worker: &mut Worker,
    ) -> Result<(), Interrupted> {
        for (next, walk) in self.random_moves(walks, 1, rng, worker)?.into_iter().zip(walks) {
            *walk = next.unwrap_or_else(|| root.clone());
            if Arc::ptr_eq(walk, root) || rng.below(SAMPLE_INTERVAL) > 0 {
                continue;
            }
            let playouts = worker.wait_for(|keep_going| self.sample(&[walk], PLAYOUTS, false, rng, keep_going))?;
            worker.tick(playouts.iter().map(Vec::len).sum::<usize>() as u64);
            let ended = playouts.iter().flatten().filter_map(|playout| playout.result.filter(|_| !playout.is_cut));
            if let Ok(leads) = Vec::from_iter(ended.map(|result| lead(&result.each))).try_into() {
                let findings = &mut *self.experience.findings.lock();
                walk.estimate.inspect(|estimate| findings.estimate.add(lead(&estimate.each), leads));
                walk.scores.as_ref().inspect(|scores| findings.scores.add(lead(scores), leads));
            }
        }
        Ok(())
    }

    /// For each position, one after a random move. It is the first of so many tries after which a player is to move.
    fn random_moves(
        &self,
        nodes: &[Arc<Node>],
        tries: usize,
        rng: &mut Rng,
        worker: &mut Worker,
    ) -> Result<Vec<Option<Arc<Node>>>, Interrupted> {
        let starts = nodes.iter().flat_map(|node| std::iter::repeat_n(&**node, tries));
        let jobs: Vec<_> = starts.map(|node| (node, node.draw(rng.fraction()))).collect();
        let children = worker.wait_for(|keep_going| self.make(&jobs, keep_going))?;
        if !worker.tick(jobs.len() as u64) {
            return Err(Interrupted::Halted);
        }
        if children.iter().any(|child| child.obstacle_to_minimax().is_some()) {
            self.experience.findings.lock().defies_minimax = true;
        }
        let mut children = children.into_iter();
        let goes_on = |child: &Node| matches!(child.turn, Turn::Player(_));
        Ok(nodes
            .iter()
            .map(|_| Vec::from_iter(children.by_ref().take(tries)).into_iter().find(goes_on).map(Arc::new))
            .collect())
    }

    /// About the base-2 logarithm of the nodes that the solver needs, unless that is more than `most`. Alpha-beta visits
    /// about the square root of a tree, whose size the moves along a random way down give (Knuth, 1975).
    pub fn difficulty_up_to(&self, most: u32, root: &Arc<Node>, worker: &mut Worker) -> Option<u32> {
        let (mut walks, mut lines, mut rng) = (vec![root.clone(); ENDING_WALKS.0], 1.0, Rng::new(self.seed ^ root.key));
        for _ in 0..MAX_ENDING_MOVES {
            lines *= walks.iter().map(|node| node.move_count() as f64).sum::<f64>() / walks.len() as f64;
            let difficulty = ((lines.sqrt() * SOLVER_OVERHEAD) as u64).ilog2();
            if difficulty > most || self.experience.findings.lock().defies_minimax {
                return None;
            }
            walks = self.random_moves(&walks, ENDING_WALKS.1, &mut rng, worker).ok()?.into_iter().flatten().collect();
            if walks.is_empty() {
                return Some(difficulty);
            }
        }
        None
    }
}
