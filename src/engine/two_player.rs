//! A [`Game`] as the searches see it.

use crate::games::{
    AnyEvaluator, Bounds, Game, Hooks, Move, Player, PlayoutEvaluator, Step, Steps, Successor, Value, ZeroSum,
};
use crate::search::turn_based::{PROOF_NODES_PER_MS, Strategy};
use crate::search::{Leaves, Request, Searchable, Style, TimeHints};

/// `auto` uses a network if the limits allow this many evaluations, and two more for each further line.
const MIN_EVALUATIONS: u64 = 2;

pub(super) struct TwoPlayer<G, H> {
    pub rules: G,
    pub hooks: H,
}

impl<G: Game, H: Hooks<G>> TwoPlayer<G, H> {
    pub fn strategy(&self, state: &G::State, request: &Request, hints: TimeHints) -> Strategy<Self> {
        let limits = request.limits;
        let timed = limits.time_for_move(hints.moves_left).map(|time| hints.nodes_in(time));
        let nodes = limits.nodes.into_iter().chain(timed).min();
        let affords = |cost: u32| {
            nodes.is_none_or(|nodes| nodes / u64::from(cost) >= MIN_EVALUATIONS + 2 * (request.multi_pv as u64 - 1))
        };
        let style = if G::SUITS_RAVE { &Style::RAVE } else { &Style::PLAYOUTS };
        let playouts = Leaves { algorithm: "mcts", style, evaluator: Self::quick_evaluator };
        let network = Leaves::<Self> {
            algorithm: "network",
            style: &Style::POLICY,
            evaluator: |game| H::network(&game.rules).expect("only a game with a network offers it"),
        };
        let leaves = match request.algorithm.as_str() {
            "mcts" => Some(playouts),
            "network" => Some(network),
            "auto" if H::network_cost(&self.rules).is_some_and(affords) => Some(network),
            // Playouts reach a depth only slowly.
            "auto" if G::PREFERS_MCTS && (nodes.is_some() || limits.depth.is_none()) => Some(playouts),
            _ => None,
        };
        let ending = Searchable::difficulty(self, state).map(|difficulty| (difficulty, PROOF_NODES_PER_MS));
        Strategy { starts_with_minimax: leaves.is_none(), leaves: leaves.unwrap_or(playouts), ending }
    }
}

/// Methods that [`Game`] has under the same name.
macro_rules! as_in_game {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[inline]
        fn $name(&self, $($argument: $type),*) $(-> $result)? {
            self.rules.$name($($argument),*)
        }
    )*};
}

impl<G: Game, H: Hooks<G>> Searchable for TwoPlayer<G, H> {
    type State = G::State;
    type Values = ZeroSum;

    const PROVES_OUTCOME_FIRST: bool = G::PREFERS_MCTS;
    const EVALUATES_BY_PLAYOUTS: bool = H::EVALUATES_BY_PLAYOUTS;

    as_in_game! {
        fn player(state: &G::State) -> Player;
        fn is_over(state: &G::State) -> bool;
        fn steps(state: &G::State, steps: &mut Steps);
        fn apply(state: &G::State, step: Step) -> G::State;
        fn legal_move_count(state: &G::State) -> u64;
        fn legal_move(state: &G::State, index: u64) -> Move;
        fn may_reach(state: &G::State, later: &G::State) -> bool;
        fn banked(state: &G::State) -> Value;
        fn is_waiting(state: &G::State, steps: &[Step]) -> bool;
        fn as_root(state: G::State) -> G::State;
        fn evaluate(state: &G::State) -> Value;
        fn breadth(state: &G::State) -> usize;
        fn value_per_point() -> Option<Value>;
        fn win_probability(state: &G::State, value: Value) -> f64;
    }

    #[inline]
    fn ends_move(&self, state: &G::State, mover: Player) -> bool {
        self.rules.player(state) != mover || self.rules.is_over(state)
    }

    fn name_move(&self, _: &G::State, steps: &[Step]) -> Option<String> {
        Some(self.rules.format_move(steps))
    }

    #[inline]
    fn key(&self, state: &G::State) -> u64 {
        self.rules.key(state) ^ self.hooks.salt()
    }

    #[inline]
    fn transposition_key(&self, state: &G::State) -> Option<u64> {
        self.rules.transposition_key(state).map(|key| key ^ self.hooks.salt())
    }

    fn looks_like(&self, state: &G::State, (game, other): (&Self, &G::State)) -> bool {
        self.hooks.salt() == game.hooks.salt() && self.rules.describe(state) == game.rules.describe(other)
    }

    #[inline]
    fn bounds(&self, state: &G::State) -> Bounds {
        self.rules.bounds(state).into()
    }

    /// Where values do not measure the lead, only their signs are proven.
    #[inline]
    fn max_bound(&self) -> i16 {
        if self.rules.value_per_point().is_some() { i16::MAX } else { 1 }
    }

    #[inline]
    fn difficulty(&self, state: &G::State) -> Option<u32> {
        Some(self.rules.difficulty(state))
    }

    fn hurried(&self, state: &G::State) -> G::State {
        H::hurried(state)
    }

    #[inline]
    fn shortcut(&self, state: &G::State, threshold: Value) -> Option<Value> {
        H::shortcut(&self.rules, state, threshold)
    }

    #[inline]
    fn successors(&self, state: &G::State, list: &mut Vec<Successor<G::State>>, prefetch: impl Fn(u64)) -> bool {
        H::successors(&self.rules, state, list, prefetch)
    }

    fn quick_evaluator(&self) -> AnyEvaluator<'_, G::State> {
        Box::new(PlayoutEvaluator::new(&self.rules))
    }

    fn lead(&self, value: Value) -> f64 {
        H::lead(&self.rules, value)
    }

    fn final_lead(&self, state: &G::State, player: Player) -> Option<f64> {
        self.rules.is_over(state).then(|| self.rules.describe(state).lead(player))
    }
}
