//! The one interface through which the turn-based searches see a game.

use super::{Deepening, Outcome, Score};
use crate::games::{
    AnyEvaluator, Bounds, Interrupted, KeepGoing, Move, Player, PlayerValues, Step, Steps, Successor, Value,
};

/// Who picks the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chooser {
    /// [`Searchable::player`].
    Mover,
    /// Below these two, a proof must hold for every step.
    Other(Player),
    Chance,
}

/// What positions are fetched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// Their steps and results.
    Rules,
    /// The same for minimax, which cannot go on past chance.
    Proof,
    /// As that, and [`Searchable::evaluate`].
    Evaluation,
}

/// The last plies of alpha-beta below a position, for a game that can search them more cheaply where its rules are.
#[derive(Clone, Copy)]
pub(crate) struct LookAhead {
    pub depth: u32,
    pub window: (Value, Value),
    /// The step to try first.
    pub hint: Option<Step>,
    pub most_nodes: u64,
}

/// What a [`LookAhead`] has found. It is never a proof.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sighting {
    /// The value, which is a bound if it lies outside the window, and the best step. None if the search must do without.
    pub best: Option<(Value, Step)>,
    pub nodes: u64,
}

/// The mean values behind a score.
#[derive(Clone, Copy)]
pub(crate) struct Sample<V> {
    pub values: V,
    /// How far they are to lean towards par, from 0 to 1, for want of visits.
    pub doubt: f32,
}

impl<V: PlayerValues> Sample<V> {
    pub fn result(&self, player: Player, par: f32) -> f32 {
        let result = self.values.of(player).result;
        result + (par - result) * self.doubt
    }

    pub fn or_known(self, known: Option<(V, Player)>) -> Self {
        known.map_or(self, |(values, _)| Self { values, doubt: 0.0 })
    }
}

/// A game in which a player or chance moves, step by step, until each player has a result.
///
/// A method with no comment is as in [`Game`](crate::Game). The defaults suit two players without dice, of whom one
/// loses what the other wins, and whose positions are all at hand.
pub(crate) trait Searchable: Sized + Send + Sync + 'static {
    type State: Clone + Send + Sync + 'static;
    type Values: PlayerValues;

    /// Whether outcomes are so much cheaper to prove than margins that they come first.
    const PROVES_OUTCOME_FIRST: bool = false;
    /// Whether a line of minimax is scored by [`Searchable::quick_evaluator`], since its own value is mostly luck.
    const EVALUATES_BY_PLAYOUTS: bool = false;
    /// Whether the priorities of steps are good enough for the solver to go by them alone.
    const ORDERS_STEPS: bool = true;
    /// Whether values tell how far off the end is.
    const COUNTS_DISTANCE: bool = false;
    const DEEPENING: Deepening = Deepening::AT_HAND;

    // The rules.

    /// The player whom bounds and evaluations are for: with two players, the one to move.
    fn player(&self, state: &Self::State) -> Player;

    #[inline]
    fn chooser(&self, _state: &Self::State) -> Chooser {
        Chooser::Mover
    }

    fn is_over(&self, state: &Self::State) -> bool;

    /// The results of a game that is over, where its bounds do not tell them.
    #[inline]
    fn final_values(&self, _state: &Self::State) -> Option<Self::Values> {
        None
    }

    fn steps(&self, state: &Self::State, steps: &mut Steps);

    /// The probability of a step that chance picks.
    fn odds(&self, _state: &Self::State, _step: Step) -> f32 {
        1.0
    }

    /// The position after a step. It never waits, so the position may not be [at hand](Searchable::is_at_hand).
    fn apply(&self, state: &Self::State, step: Step) -> Self::State;

    /// Whether the step by `mover` that led to `state` was the last of a whole move.
    fn ends_move(&self, state: &Self::State, mover: Player) -> bool;

    fn legal_move_count(&self, state: &Self::State) -> u64;

    fn legal_move(&self, state: &Self::State, index: u64) -> Move;

    /// None if the name cannot be told.
    fn name_move(&self, state: &Self::State, steps: &[Step]) -> Option<String>;

    fn key(&self, state: &Self::State) -> u64;

    /// A game whose positions must be fetched has one.
    fn transposition_key(&self, state: &Self::State) -> Option<u64>;

    fn may_reach(&self, state: &Self::State, later: &Self::State) -> bool;

    /// Whether two positions look the same to clients. It is asked only where there is no transposition key.
    fn looks_like(&self, _state: &Self::State, _other: (&Self, &Self::State)) -> bool {
        false
    }

    // Fetching.

    /// False for a position of which only the move to it is known, until it is fetched.
    #[inline]
    fn is_at_hand(&self, _state: &Self::State) -> bool {
        true
    }

    fn fetch(&self, _states: &mut [&mut Self::State], _need: Need, _: KeepGoing) -> Result<(), Interrupted> {
        Ok(())
    }

    /// A copy of the position that holds its children, all fetched. None if they are always at hand.
    #[inline]
    fn with_children(&self, _state: &Self::State, _: Need, _: KeepGoing) -> Result<Option<Self::State>, Interrupted> {
        Ok(None)
    }

    // Proofs.

    fn bounds(&self, state: &Self::State) -> Bounds;

    /// The most that MCTS keeps of any bound.
    fn max_bound(&self) -> i16;

    /// The values from one multiple of this up to the next are the same result, at different distances from the end.
    #[inline]
    fn distances(&self) -> Value {
        1
    }

    /// Whether the values of whole wins and losses also tell the margin. [`Searchable::ranking`] leaves that out.
    #[inline]
    fn has_margins_in_wins(&self) -> bool {
        false
    }

    /// What a value becomes one move further from the end. It never changes the order of two values.
    #[inline]
    fn further(&self, value: Value) -> Value {
        value
    }

    /// Whether a move has been begun and not finished, so that its next step adds no distance.
    #[inline]
    fn is_mid_move(&self, _state: &Self::State) -> bool {
        false
    }

    /// The part of a proof that shows which of two moves is better for the mover. Where this is solved, so is the move.
    #[inline]
    fn ranking(&self, bounds: Bounds<i16>) -> Bounds<i16> {
        bounds
    }

    fn banked(&self, _state: &Self::State) -> Value {
        0
    }

    /// About the base-2 logarithm of the nodes that a solution takes, if that can be told.
    fn difficulty(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    fn is_waiting(&self, _state: &Self::State, _steps: &[Step]) -> bool {
        false
    }

    fn as_root(&self, state: Self::State) -> Self::State {
        state
    }

    /// As in [`Hooks`](crate::games::Hooks), and so are the next two.
    fn hurried(&self, state: &Self::State) -> Self::State {
        state.clone()
    }

    #[inline]
    fn shortcut(&self, _state: &Self::State, _threshold: Value) -> Option<Value> {
        None
    }

    #[inline]
    fn successors(
        &self,
        _state: &Self::State,
        _list: &mut Vec<Successor<Self::State>>,
        _prefetch: impl Fn(u64),
    ) -> bool {
        false
    }

    // Estimates and reports.

    fn evaluate(&self, state: &Self::State) -> Value;

    /// Whether [`Searchable::evaluate`] needs so much work that the solver's nodes are cheap beside it.
    fn is_slow_to_evaluate(&self) -> bool {
        true
    }

    /// The steps as minimax is to try them.
    #[inline]
    fn order(&self, state: &Self::State, steps: &mut Steps) {
        self.steps(state, steps);
    }

    /// Tells [`Searchable::order`] of a step that was best in a search of this depth.
    #[inline]
    fn note_best(&self, _state: &Self::State, _step: Step, _depth: u32) {}

    #[inline]
    fn look_ahead(&self, _state: &Self::State, _: LookAhead, _: KeepGoing) -> Result<Sighting, Interrupted> {
        Ok(Sighting::default())
    }

    /// What valued the leaves for this algorithm, where its name does not say.
    fn evaluator_name(&self, _algorithm: &str) -> Option<&'static str> {
        None
    }

    /// An evaluator that never waits, for reports.
    fn quick_evaluator(&self) -> AnyEvaluator<'_, Self::State, Self::Values>;

    /// For RAVE, where a step's number means different things in different positions: what each step stands for.
    fn labels(&self, _state: &Self::State) -> Box<[u64]> {
        Box::default()
    }

    fn breadth(&self, _state: &Self::State) -> usize {
        Step::LIMIT
    }

    fn value_per_point(&self) -> Option<Value>;

    /// The lead that a value stands for.
    fn lead(&self, value: Value) -> f64;

    /// With [`Searchable::has_margins_in_wins`]: about the margin that a value stands for, if it tells one.
    fn margin_of(&self, _value: Value) -> Option<f64> {
        None
    }

    /// A player's lead in a game that is over, where values do not measure it.
    fn final_lead(&self, _state: &Self::State, _player: Player) -> Option<f64> {
        None
    }

    fn win_probability(&self, state: &Self::State, value: Value) -> f64;

    /// The result that a player expects before anything is known.
    fn par(&self) -> f32 {
        0.5
    }

    /// What a player makes the most of.
    fn merit(&self, score: &Score) -> f64 {
        score.win_probability
    }

    /// How far apart the results lie that the search has seen.
    fn spread(&self) -> f32 {
        1.0
    }

    /// The score of a move with these bounds and estimates, and these values for the mover if they are known.
    /// An estimate is moved only where a proof rules it out.
    fn score(&self, bounds: Bounds<i16>, _known: Option<(Self::Values, Player)>, margin: f64, chance: f64) -> Score {
        let (Bounds { lower, upper }, has_margins) = (bounds.map(Value::from), self.value_per_point().is_some());
        let margin = if has_margins { margin.max(self.lead(lower)).min(self.lead(upper)) } else { margin };
        match Outcome::between(lower, upper) {
            Some(outcome) => Score::proven(outcome, margin, has_margins && bounds.is_solved()),
            None if lower == 0 => Score::estimate(margin, chance.max(0.5)),
            None if upper == 0 => Score::estimate(margin, chance.min(0.5)),
            None => Score::estimate(margin, chance),
        }
    }

    /// Adds every player's expected result to one player's score. Minimax has no sample.
    fn with_expected(&self, score: Score, player: Player, _sample: Option<Sample<Self::Values>>) -> Score {
        score.between_two(player)
    }

    // What follows from the above.

    /// Bounds as MCTS and reports keep them.
    #[inline]
    fn narrow(&self, bounds: Bounds) -> Bounds<i16> {
        let most = Value::from(self.max_bound());
        bounds.map(|value| value.clamp(-most, most) as i16)
    }

    #[inline]
    fn unknown(&self) -> Bounds<i16> {
        Bounds { lower: -self.max_bound(), upper: self.max_bound() }
    }

    /// The least that a move must be worth for the position before it to be worth `value`.
    #[inline]
    fn needed(&self, value: Value) -> Value {
        [value - 1, value].into_iter().find(|&each| self.further(each) >= value).unwrap_or(value + 1)
    }

    /// What the bounds of a position show of its best move.
    #[inline]
    fn of_best_move(&self, Bounds { lower, upper }: Bounds) -> Bounds {
        Bounds { lower: self.needed(lower), upper: self.needed(upper + 1) - 1 }
    }

    /// Higher for a proven win that is nearer, and for a proven loss that is further off. 0 for anything else.
    #[inline]
    fn urgency<T: Into<Value>>(Bounds { lower, upper }: Bounds<T>) -> Value {
        if Self::COUNTS_DISTANCE { lower.into().max(0) + upper.into().min(0) } else { 0 }
    }

    /// Whether a value is that of a whole win or loss in so many moves.
    #[inline]
    fn is_mate(&self, value: Value) -> bool {
        Self::COUNTS_DISTANCE && self.value_per_point().is_some_and(|whole| value.abs() >= whole)
    }

    /// The steps, highest priority first.
    fn ranked_steps(&self, state: &Self::State) -> Vec<Step> {
        let mut steps = Steps::default();
        self.steps(state, &mut steps);
        steps.by_priority()
    }

    /// `order_score` is given the child's state.
    #[inline]
    fn successor(
        &self,
        parent: &Self::State,
        step: Step,
        order_score: impl FnOnce(&Self::State) -> i32,
    ) -> Successor<Self::State> {
        let state = self.apply(parent, step);
        Successor { step, key: self.key(&state), bounds: self.bounds(&state), order_score: order_score(&state), state }
    }
}
