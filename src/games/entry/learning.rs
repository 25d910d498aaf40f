//! What a game offers to `kibitzer learn`.

use super::SelfPlay;
use crate::games::{Description, Evaluator, Game, Hooks, Player, Rng, Step, WinOdds};
use crate::input::InputError;
use serde_json::Value;

/// Constants in a game's source that can be learned again.
pub(crate) struct Learnable {
    /// The argument of `kibitzer learn`.
    pub name: &'static str,
    pub help: &'static str,
    pub method: Method,
}

pub(crate) enum Method {
    /// The game learns without search, and returns Rust source.
    Source(fn() -> String),
    /// Curves are fitted to the results of self-play.
    WinOdds(Vec<Curve>),
    /// The weights of models of the game's own are fitted to the results of self-play.
    Models(Vec<Model>),
    /// A trainer outside the engine learns a network, and evaluates the positions of the engine's self-play.
    Trainer(StartBatch),
}

/// Starts the games that a trainer's settings ask for.
pub(crate) type StartBatch = fn(&Value) -> Result<Box<dyn GameBatch>, InputError>;

/// Games of self-play in step, each waiting for one evaluation. The game chooses the formats.
pub(crate) trait GameBatch {
    /// How many numbers `advance` takes.
    fn evaluations_len(&self) -> usize;
    /// Appends the network's inputs for every game.
    fn write_inputs(&self, inputs: &mut Vec<u8>);
    /// Plays on until every game needs another evaluation, and appends the samples of the games that end.
    fn advance(&mut self, evaluations: &[f32], samples: &mut Vec<u8>);
}

/// The search of self-play, which the engine supplies.
pub(crate) trait SelfPlayer {
    /// Each search samples `width` steps at its root.
    fn searches<G: Game>(game: G, hooks: impl Hooks<G>, width: usize) -> StartSearch<G::State>;
}

/// Starts a search for one step from a position whose game is not over.
pub(crate) type StartSearch<S> = Box<dyn Fn(S) -> Box<dyn PausedSearch<S>>>;

/// A search that pauses at each leaf, so that many games can share a batch of evaluations.
pub(crate) trait PausedSearch<S> {
    /// The position that it waits to have evaluated.
    fn leaf(&self) -> &S;
    /// Has that evaluated, and searches until there is a new leaf or a choice.
    fn resume(&mut self, evaluator: &mut dyn Evaluator<S>, rng: &mut Rng) -> Option<Choice>;
}

/// What a search of self-play has found.
pub(crate) struct Choice {
    pub step: Step,
    /// The mover's utility, from 0 to 1.
    pub utility: f32,
    /// The improved policy: each step with its probability.
    pub policy: Vec<(Step, f32)>,
}

/// The curve that gives one algorithm's `winProbability` on one kind of board.
pub(crate) struct Curve {
    /// The name of its constant.
    pub name: &'static str,
    /// The value of that constant.
    pub shipped: WinOdds,
    pub self_play: SelfPlay,
    /// Counts the open cells of a position, as the game does for the curve.
    pub open_cells: fn(&Description) -> u32,
}

/// For one position: the log-odds that a player wins, given the values of a model's weights.
pub(crate) type Predictor = Box<dyn Fn(&[f64], Player) -> f64 + Send>;

/// A model that gives one algorithm's `winProbability` from the position alone.
pub(crate) struct Model {
    /// The name and the type of its constant.
    pub constant: (&'static str, &'static str),
    /// The fields of that constant.
    pub shipped: Vec<(&'static str, f64)>,
    pub self_plays: Vec<SelfPlay>,
    pub predictor: fn(&Description) -> Predictor,
}
