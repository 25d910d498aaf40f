//! What MCTS asks about a leaf. Playouts answer for any game, and a game may bring a network of its own.

use super::{BatchEvaluator, Game, Player, Playouts, Rng, Steps};

/// What a position is worth to one player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prospects {
    /// What search maximises, from 0 to 1: mostly the result, and perhaps a little the lead.
    pub(crate) utility: f32,
    /// The expected result, from 0 to 1, before calibration.
    pub(crate) result: f32,
    /// The expected final lead.
    pub(crate) margin: f32,
}

/// A position's prospects for every player. MCTS only averages them, and lets each player choose by their own.
pub trait PlayerValues: Copy + Send + Sync + 'static {
    /// What a mean starts from, before it has a sample.
    const EVEN: Self;

    /// One player's part.
    fn of(&self, player: Player) -> Prospects;

    /// `self + (to - from) * weight`.
    fn shifted(self, from: Self, to: Self, weight: f32) -> Self;
}

/// The prospects of two players, of whom one loses what the other wins. It holds player 0's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ZeroSum(Prospects);

impl ZeroSum {
    #[inline]
    pub(crate) fn new(player: Player, prospects: Prospects) -> Self {
        Self(Self(prospects).of(player))
    }
}

impl PlayerValues for ZeroSum {
    const EVEN: Self = Self(Prospects { utility: 0.5, result: 0.5, margin: 0.0 });

    #[inline]
    fn of(&self, player: Player) -> Prospects {
        let Prospects { utility, result, margin } = self.0;
        if player == Player(0) {
            self.0
        } else {
            Prospects { utility: 1.0 - utility, result: 1.0 - result, margin: -margin }
        }
    }

    #[inline]
    fn shifted(self, Self(from): Self, Self(to): Self, weight: f32) -> Self {
        Self(Prospects {
            utility: self.0.utility + (to.utility - from.utility) * weight,
            result: self.0.result + (to.result - from.result) * weight,
            margin: self.0.margin + (to.margin - from.margin) * weight,
        })
    }
}

/// An evaluator's verdict on a leaf.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation<V = ZeroSum> {
    pub(crate) values: V,
    /// How many visits it counts as: one for each playout.
    pub(crate) visits: u32,
    /// What it counts as towards a request's `nodes`.
    pub(crate) nodes: u32,
}

/// Evaluates leaves for one thread, so it may keep working memory. It cannot be named outside this crate.
pub trait Evaluator<G: Game, V = ZeroSum>: Send {
    /// Evaluates a position whose game is not over. A slow evaluator calls `keep_going` as it works, and gives up
    /// with None once that returns false.
    fn evaluate(
        &mut self,
        state: &G::State,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Option<Evaluation<V>>;

    /// Whether priors come out of [`Evaluator::evaluate`], so that a leaf is best expanded as it is evaluated.
    fn has_policy(&self) -> bool;

    /// The steps of a position, with priors as log-odds in hundredths. With a policy, it is the one last evaluated.
    fn priors(&mut self, state: &G::State, steps: &mut Steps);

    /// The RAVE tallies of the last evaluation.
    fn rave(&mut self) -> Option<&mut Playouts> {
        None
    }

    /// For a hosted game, whose simulations all go through this.
    fn in_batches(&mut self) -> Option<&mut dyn BatchEvaluator<G, V>> {
        None
    }

    /// What becomes of `values` when a player's result and lead are certain.
    fn settled(&self, values: V, player: Player, result: f32, margin: f32) -> V;

    /// The mover's calibrated chance in `state`, when search finds these prospects for a move.
    fn win_probability(&self, state: &G::State, prospects: Prospects) -> f64;

    /// As [`Game::ownership`].
    fn ownership(&mut self, state: &G::State, player: Player) -> Option<Vec<Vec<f64>>>;
}
