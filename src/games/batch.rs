//! What search needs of a game whose rules run in another program, where every call is slow and may fail.

use super::{Evaluation, Game, Player, Rng, Step};

/// Why a call to the rules has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupted {
    /// The caller would wait no longer.
    Halted,
    /// The search cannot go on. The game knows why.
    Failed,
}

/// How much [`Game::fetch`] is to fetch. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Position,
    Children,
    Evaluations,
}

/// Who picks the next step. Proofs are for [`Game::player`], and below anyone else they must hold for every step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chooser {
    /// [`Game::player`].
    Mover,
    Other(Player),
    Chance,
}

/// How to run the next batch of simulations.
#[derive(Clone, Copy, Debug)]
pub struct BatchPlan {
    pub(crate) simulations: usize,
    /// The playouts from each leaf.
    pub(crate) playouts: u32,
    pub(crate) uses_rave: bool,
}

/// Evaluates many leaves in one call. The leaves of the last call are named by their places in it.
pub trait BatchEvaluator<G: Game, V> {
    fn plan(&mut self) -> BatchPlan;

    /// False for a position that [`Game::apply`] could only name.
    fn is_loaded(&self, state: &G::State) -> bool;

    fn load(&mut self, states: Vec<&mut G::State>, keep_going: &mut dyn FnMut() -> bool) -> Result<(), Interrupted>;

    /// The values of a game that is over.
    fn final_values(&self, state: &G::State) -> Option<V>;

    fn chooser(&self, state: &G::State) -> Chooser;

    /// The probability of a step that chance picks.
    fn probability(&self, state: &G::State, step: Step) -> f32;

    fn evaluate_all(
        &mut self,
        leaves: &[&G::State],
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Evaluation<V>>, Interrupted>;

    /// Counts a step on the way to a leaf as taken in all of its playouts. False if they came without their moves.
    fn take_step(&mut self, leaf: usize, state: &G::State, step: Step) -> bool;

    /// For RAVE: the weight of the leaf's playouts in which the step's player took it, and their weighted results.
    fn tally(&self, leaf: usize, state: &G::State, step: Step) -> Option<(f32, f32)>;

    /// Tells how much better than its siblings RAVE expected a step to be, and how much better it then did.
    fn score_rave(&mut self, expected: f32, found: f32);
}
