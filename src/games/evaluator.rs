//! What a search asks about its leaves. Playouts, a host's estimate, a network and blends of them all answer alike.

use super::{Player, PlayerValues, Prospects, Rng, Step, Steps, ZeroSum};

/// The most leaves in one batch.
pub(crate) const MAX_BATCH: usize = 32;

/// Why slow work has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interrupted {
    /// The caller would wait no longer.
    Halted,
    /// Minimax cannot go on, and MCTS is to take over.
    Unsuitable,
    /// No search can go on. The game knows why.
    Failed,
}

/// Asked during slow work, which gives up once it returns false.
pub(crate) type KeepGoing<'a> = &'a mut dyn FnMut() -> bool;

/// An evaluator's verdict on a leaf.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evaluation<V = ZeroSum> {
    pub values: V,
    /// How many visits it counts as. With 0, the evaluator has no opinion.
    pub visits: u32,
    /// What it counts as towards a request's `nodes`.
    pub nodes: u32,
}

/// How to run the next batch of simulations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BatchPlan {
    pub simulations: usize,
    /// The playouts behind each visit.
    pub playouts: u32,
    /// Whether RAVE is to be trusted, where it is kept.
    pub uses_rave: bool,
    /// How far apart results lie. Exploration is in proportion, so that their scale does not matter.
    pub spread: f32,
    /// What a point of margin adds to a utility.
    pub point: f32,
}

impl BatchPlan {
    pub const SINGLE: Self = Self { simulations: 1, playouts: 1, uses_rave: true, spread: 1.0, point: 0.0 };
}

/// A simulation's step from a node, on its way back up.
pub(crate) struct Visit<'a> {
    /// The place of its leaf in the last batch, if it had one evaluated.
    pub leaf: Option<usize>,
    pub player: Player,
    pub step: Step,
    /// The node's labels, if its game has any.
    pub labels: &'a [u64],
    /// The player's result, and how many visits it counts as.
    pub result: f32,
    pub visits: i64,
    /// On a step's first visit: how much better than its siblings RAVE expected it to be, and how much better it did.
    pub trial: Option<(f32, f32)>,
}

/// For RAVE, by step: the playouts in which a player took it, and the points won in those.
pub(crate) struct Tallies<'a> {
    pub taken: &'a [u8; Step::LIMIT],
    pub points: &'a [u16; Step::LIMIT],
    /// What one playout counts as, and one point.
    pub weights: (f32, f32),
    /// The result of a playout that wins no points.
    pub floor: f32,
}

/// Evaluates positions of type `S` for one thread, so it may keep working memory.
pub(crate) trait Evaluator<S, V: PlayerValues = ZeroSum> {
    fn plan(&mut self) -> BatchPlan {
        BatchPlan::SINGLE
    }

    /// Appends an evaluation of each leaf to `evaluations`.
    fn evaluate(
        &mut self,
        leaves: &[&S],
        rng: &mut Rng,
        keep_going: KeepGoing,
        evaluations: &mut Vec<Evaluation<V>>,
    ) -> Result<(), Interrupted>;

    /// If it has a policy: lists the steps of the leaf last evaluated, with log-odds in hundredths, and returns true.
    fn policy(&mut self, _state: &S, _steps: &mut Steps) -> bool {
        false
    }

    /// Counts the visit's step as taken in all of its leaf's playouts, and gives the tallies for the node's steps.
    fn tallies(&mut self, _visit: Visit) -> Option<Tallies<'_>> {
        None
    }

    /// What search maximises when a player's result and lead are certain.
    fn utility(&self, result: f32, _margin: f32) -> f32 {
        result
    }

    /// The mover's calibrated chance in `state`, when search finds these prospects for a move.
    fn win_probability(&self, _state: &S, prospects: Prospects) -> f64 {
        prospects.result.into()
    }

    /// Rows shaped like the board, each cell the chance that `player` ends up with it.
    fn ownership(&mut self, _state: &S, _player: Player) -> Option<Vec<Vec<f64>>> {
        None
    }
}

pub(crate) type AnyEvaluator<'a, S, V = ZeroSum> = Box<dyn Evaluator<S, V> + Send + 'a>;

/// A quick evaluator that counts for a share of each value, and a slow one for the rest. The slow one also stands in
/// wherever the quick one has no opinion, and the other way round.
pub(crate) struct Blend<A, B> {
    quick: A,
    share: f32,
    slow: B,
    /// For each leaf of the last batch, its place in the slow evaluator's.
    places: Vec<Option<usize>>,
}

impl<A, B> Blend<A, B> {
    pub fn new(quick: A, share: f32, slow: B) -> Self {
        Self { quick, share, slow, places: vec![] }
    }
}

impl<S, V: PlayerValues, A: Evaluator<S, V>, B: Evaluator<S, V>> Evaluator<S, V> for Blend<A, B> {
    fn plan(&mut self) -> BatchPlan {
        if self.share < 1.0 { self.slow.plan() } else { self.quick.plan() }
    }

    fn evaluate(
        &mut self,
        leaves: &[&S],
        rng: &mut Rng,
        keep_going: KeepGoing,
        evaluations: &mut Vec<Evaluation<V>>,
    ) -> Result<(), Interrupted> {
        let (mut quick, mut slow, mut passed_on) = (vec![], vec![], vec![]);
        self.quick.evaluate(leaves, rng, keep_going, &mut quick)?;
        self.places.clear();
        for (&leaf, evaluation) in leaves.iter().zip(&quick) {
            let is_needed = self.share < 1.0 || evaluation.visits == 0;
            self.places.push(is_needed.then_some(passed_on.len()));
            passed_on.extend(is_needed.then_some(leaf));
        }
        self.slow.evaluate(&passed_on, rng, keep_going, &mut slow)?;
        evaluations.extend(quick.into_iter().zip(&self.places).map(|(quick, place)| {
            let Some(slow) = place.map(|place| slow[place]).filter(|slow| slow.visits > 0) else { return quick };
            let share = if quick.visits > 0 { self.share } else { 0.0 };
            Evaluation { values: slow.values.shifted(slow.values, quick.values, share), ..slow }
        }));
        Ok(())
    }

    fn tallies(&mut self, visit: Visit) -> Option<Tallies<'_>> {
        self.slow.tallies(Visit { leaf: visit.leaf.and_then(|leaf| self.places[leaf]), ..visit })
    }

    fn win_probability(&self, state: &S, prospects: Prospects) -> f64 {
        self.quick.win_probability(state, prospects)
    }
}

/// The mean of evaluations that count as at least `visits`. The seed is fixed, so that positions compare fairly.
pub(crate) fn mean<S, V: PlayerValues>(evaluator: &mut dyn Evaluator<S, V>, state: &S, visits: u32) -> V {
    let (mut rng, mut mean, mut count, mut evaluations) = (Rng::new(0), V::EVEN, 0, vec![]);
    while count < visits && evaluator.evaluate(&[state], &mut rng, &mut || true, &mut evaluations).is_ok() {
        for evaluation in evaluations.drain(..) {
            let weight = evaluation.visits.max(1);
            count += weight;
            mean = mean.shifted(mean, evaluation.values, weight as f32 / count as f32);
        }
    }
    mean
}
