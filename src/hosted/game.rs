//! A hosted game as one search sees it.
//!
//! Only fetching and evaluating wait for the host. A move that it has not made yet leads to a state that holds the
//! position before the move, so that a report can always be made at once.

use super::calls::jobs_per_call;
use super::evaluator::{self, Estimates};
use super::playouts::move_id;
use super::rave_gauge::RaveGauge;
use super::state::{Part, State};
use super::{CallError, HostedGame, Node, Results, Turn, mix, scale};
use crate::games::{AnyEvaluator, Bounds, Evaluator, Interrupted, KeepGoing, Move, Player, Rng, Step, Steps, Value};
use crate::search::{Chooser, Need, Outcome, Pool, Pooled, Score, Searchable};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// The playouts that evaluate a leaf of minimax.
const EVALUATION_PLAYOUTS: u32 = 4;
/// A search looks whether it holds too much each time that it has fetched this many bytes.
const MEMORY_CHECK_BYTES: usize = 4 << 20;

pub(super) struct Hosted {
    pub game: Arc<HostedGame>,
    /// Every position that the host has described and that there is room for.
    pub nodes: Arc<Pool<Node>>,
    /// Unless two play, bounds are for this player alone.
    pub analysed: Player,
    /// Whether minimax was asked for by name, so that MCTS may not take over from it.
    pub insists_on_minimax: bool,
    /// Whether the size of batches may follow the clock.
    pub is_paced: bool,
    pub rave: Arc<Mutex<RaveGauge>>,
    pub seed: u64,
    pub fetched_bytes: AtomicUsize,
    pub fault: OnceLock<Fault>,
}

/// Why a search cannot go on.
#[derive(Clone, Debug)]
pub(super) enum Fault {
    Host(CallError),
    /// What the game has that minimax cannot search.
    NotForMinimax(&'static str),
    /// The positions that the search needs at once do not fit in the trees' budget.
    TooLarge,
}

impl Hosted {
    /// The state at the root. Its moves are reported, so it must be the very state that the client has.
    pub fn root(&self, node: &Node) -> State {
        let mut known = self.nodes.insert(node.key, node.with_key(node.key).into());
        if known.state_key != node.state_key {
            known = self.nodes.insert(node.state_key, node.with_key(node.state_key).into());
        }
        State { node: known, part: Part::Whole, is_literal: true, children: None }
    }

    pub fn interrupted(&self, error: CallError) -> Interrupted {
        if error == CallError::Halted { Interrupted::Halted } else { self.fail(Fault::Host(error), Need::Rules) }
    }

    fn fail(&self, fault: Fault, need: Need) -> Interrupted {
        if need > Need::Rules && !self.insists_on_minimax {
            return Interrupted::Unsuitable;
        }
        let _ = self.fault.set(fault);
        Interrupted::Failed
    }

    fn after(&self, state: &State, index: usize) -> State {
        if let Some(children) = &state.children {
            return children[index - state.moves().start].clone();
        }
        match state.node.link(index).and_then(|(key, is_literal)| Some((self.nodes.get(key)?, is_literal))) {
            Some((node, is_literal)) => state.child(node, is_literal),
            None => State { part: Part::After(index as u32), ..state.clone() },
        }
    }

    /// Has the host make the moves that these states wait for.
    fn make_moves(&self, states: &mut [&mut State], need: Need, keep_going: KeepGoing) -> Result<(), Interrupted> {
        // Another simulation may have had a move made meanwhile.
        for state in &mut *states {
            if let Some(index) = state.unmade_move() {
                **state = self.after(state, index);
            }
        }
        let mut waiting: Vec<_> = states.iter_mut().filter_map(|state| Some((state.unmade_move()?, state))).collect();
        let (started, jobs_per_call) = (Instant::now(), jobs_per_call(waiting.iter().map(|(_, state)| &*state.node)));
        for waiting in waiting.chunks_mut(jobs_per_call) {
            let jobs: Vec<_> = waiting.iter().map(|(index, state)| (&*state.node, *index)).collect();
            let nodes = self.game.apply(&jobs, keep_going).map_err(|error| self.interrupted(error))?;
            for ((index, state), node) in waiting.iter_mut().zip(nodes) {
                let (state_key, bytes) = (node.state_key, node.bytes());
                let known = self.nodes.insert(node.key, node.into());
                let is_literal = known.state_key == state_key;
                state.node.set_link(*index, known.key, is_literal);
                ***state = state.child(known, is_literal);
                if !self.make_room(bytes) {
                    return Err(self.fail(Fault::TooLarge, need));
                }
            }
        }
        if self.is_paced && need == Need::Rules {
            self.game.pace.lock().record_moves(waiting.len(), started.elapsed());
        }
        Ok(())
    }

    /// False if searches hold more than there is room for.
    fn make_room(&self, bytes: usize) -> bool {
        self.nodes.make_room(bytes);
        let before = self.fetched_bytes.fetch_add(bytes, Relaxed);
        (before + bytes) / MEMORY_CHECK_BYTES == before / MEMORY_CHECK_BYTES || !self.nodes.is_overheld()
    }

    fn evaluate_all(&self, states: &[&mut State], keep_going: KeepGoing) -> Result<(), Interrupted> {
        let is_new = |state: &&State| !self.is_over(state) && state.node.evaluation.get().is_none();
        let leaves: Vec<_> = states.iter().map(|state| &**state).filter(is_new).collect();
        let Some(first) = leaves.first() else { return Ok(()) };
        let (mut rng, mut evaluations) = (Rng::new(self.seed ^ first.node.key), vec![]);
        evaluator::blend(self, Some(EVALUATION_PLAYOUTS)).evaluate(&leaves, &mut rng, keep_going, &mut evaluations)?;
        for (leaf, evaluation) in leaves.iter().zip(evaluations) {
            leaf.node.evaluation.get_or_init(|| evaluation.values.each[0] - evaluation.values.each[1]);
        }
        Ok(())
    }

    fn is_duel(&self) -> bool {
        self.game.players() == 2
    }
}

impl Searchable for Hosted {
    type State = State;
    type Values = Results;

    /// A host seldom gives priors, so the solver follows what alpha-beta found best.
    const ORDERS_STEPS: bool = false;
    const DISTANCES: Value = scale::DISTANCES;

    fn player(&self, state: &State) -> Player {
        match state.node.turn {
            _ if !self.is_duel() => self.analysed,
            Turn::Player(player) => player,
            _ => Player(0),
        }
    }

    fn chooser(&self, state: &State) -> Chooser {
        match state.node.turn {
            Turn::Player(player) if player == self.player(state) => Chooser::Mover,
            Turn::Player(player) => Chooser::Other(player),
            _ => Chooser::Chance,
        }
    }

    fn is_over(&self, state: &State) -> bool {
        state.node.move_count() == 0
    }

    fn final_values(&self, state: &State) -> Option<Results> {
        state.final_results()
    }

    fn steps(&self, state: &State, steps: &mut Steps) {
        let (node, mover) = (&state.node, self.player(state));
        for step in (0..state.moves().len().div_ceil(state.step_size())).map(|step| Step(step as u16)) {
            let child = state.children.as_ref().map(|children| &children[usize::from(step.0)]);
            let merit = match child.filter(|child| self.is_over(child) || child.node.evaluation.get().is_some()) {
                Some(child) => self.evaluate(child) / if self.player(child) == mover { 25 } else { -25 },
                None if !node.has_weights() => 0,
                None if node.turn == Turn::Chance && state.weight(step) == 0.0 => continue,
                None => (100.0 * libm::log(state.weight(step).max(1e-9))) as Value,
            };
            // Without this, a move would be tried the sooner for coming early in the host's list.
            let shuffle = mix(node.key ^ self.seed, step.0.into()) % 8;
            steps.push(step, merit as i16 + shuffle as i16);
        }
    }

    fn odds(&self, state: &State, step: Step) -> f32 {
        ((state.weight(step) / state.total_weight()) as f32).max(f32::MIN_POSITIVE)
    }

    fn apply(&self, state: &State, step: Step) -> State {
        match state.move_of(step) {
            _ if !self.is_at_hand(state) => state.clone(),
            Some(index) => self.after(state, index),
            None => State { part: Part::Group(step.0), ..state.clone() },
        }
    }

    fn ends_move(&self, state: &State, _: Player) -> bool {
        !self.is_mid_move(state)
    }

    fn legal_move_count(&self, state: &State) -> u64 {
        state.moves().len() as u64
    }

    fn legal_move(&self, state: &State, index: u64) -> Move {
        match state.group_size().map(|size| size as u64) {
            Some(size) => [index / size, index % size].into_iter().map(|step| Step(step as u16)).collect(),
            None => Step(index as u16).into(),
        }
    }

    fn name_move(&self, state: &State, steps: &[Step]) -> Option<String> {
        let index = steps.iter().fold(0, |index, step| index * state.step_size() + usize::from(step.0));
        (state.is_literal && state.part == Part::Whole).then(|| state.node.name(index).into())
    }

    fn key(&self, state: &State) -> u64 {
        let key = state.node.key ^ if self.game.players() > 2 { mix(0, self.analysed.0.into()) } else { 0 };
        match state.part {
            Part::Whole => key,
            Part::Group(group) => mix(key, group.into()),
            Part::After(index) => mix(key, !u64::from(index)),
        }
    }

    fn transposition_key(&self, state: &State) -> Option<u64> {
        Some(self.key(state))
    }

    fn may_reach(&self, state: &State, later: &State) -> bool {
        state.node.salt == later.node.salt
    }

    fn is_at_hand(&self, state: &State) -> bool {
        state.unmade_move().is_none()
    }

    fn fetch(&self, states: &mut [&mut State], need: Need, keep_going: KeepGoing) -> Result<(), Interrupted> {
        self.make_moves(states, need, keep_going)?;
        let obstacle = |state: &&mut State| match state.node.turn {
            Turn::Chance => Some("chance"),
            Turn::Over(results) if !results.adds_up_to_1() => Some("results that do not add up to 1"),
            _ => None,
        };
        if let Some(obstacle) = states.iter().find_map(obstacle).filter(|_| need > Need::Rules) {
            return Err(self.fail(Fault::NotForMinimax(obstacle), need));
        }
        if need == Need::Evaluation { self.evaluate_all(states, keep_going) } else { Ok(()) }
    }

    /// Where the moves are in groups, only a group has children.
    fn with_children(&self, state: &State, need: Need, keep_going: KeepGoing) -> Result<Option<State>, Interrupted> {
        let mut state = state.clone();
        self.fetch(&mut [&mut state], need.min(Need::Proof), keep_going)?;
        if state.step_size() == 1 {
            let mut children: Vec<_> = state.moves().map(|index| self.after(&state, index)).collect();
            self.fetch(&mut Vec::from_iter(&mut children), need, keep_going)?;
            state.children = Some(children.into());
        }
        Ok(Some(state))
    }

    fn bounds(&self, state: &State) -> Bounds {
        let most = if state.part == Part::Whole { scale::further(scale::MAX) } else { scale::MAX };
        let ending = state.final_results().map(|end| scale::of_ending(end, self.player(state), self.game.players()));
        Bounds { lower: ending.unwrap_or(-most), upper: ending.unwrap_or(most) }
    }

    fn max_bound(&self) -> i16 {
        scale::MAX as i16
    }

    fn further(&self, value: Value) -> Value {
        scale::further(value)
    }

    fn is_mid_move(&self, state: &State) -> bool {
        matches!(state.part, Part::Group(_))
    }

    /// A player makes the most of their own result, and not of their lead. The two agree on a whole win or loss between
    /// two players, and if the results add up to 1, also on a draw.
    fn ranking(&self, bounds: Bounds<i16>) -> Bounds<i16> {
        let (Bounds { lower, upper }, has_draws) =
            (bounds.map(Value::from), self.game.description.zero_sum == Some(true));
        let at_least = |value| if value >= scale::WHOLE { 1 } else { i16::from(has_draws && value >= 0) - 1 };
        if self.is_duel() {
            Bounds { lower: at_least(lower), upper: -at_least(-upper) }
        } else {
            Bounds { lower: -1, upper: 1 }
        }
    }

    fn evaluate(&self, state: &State) -> Value {
        if self.is_over(state) {
            return self.bounds(state).lower;
        }
        let guess = || self.game.guess(&state.node).each;
        let lead = state.node.evaluation.get().copied().unwrap_or_else(|| guess()[0] - guess()[1]);
        scale::of_estimate(if self.player(state) == Player(0) { lead } else { -lead })
    }

    fn quick_evaluator(&self) -> AnyEvaluator<'_, State, Results> {
        Box::new(Estimates(&self.game))
    }

    fn labels(&self, state: &State) -> Box<[u64]> {
        let (Turn::Player(player), 1) = (state.node.turn, state.step_size()) else { return Box::default() };
        state.moves().map(|index| move_id(player, state.node.name(index))).collect()
    }

    fn value_per_point(&self) -> Option<Value> {
        Some(scale::WHOLE)
    }

    fn lead(&self, value: Value) -> f64 {
        scale::lead(value)
    }

    fn win_probability(&self, _: &State, value: Value) -> f64 {
        0.5 + 0.5 * scale::lead(value)
    }

    fn par(&self) -> f32 {
        Results::par(self.game.players()).each[0]
    }

    fn score(&self, bounds: Bounds<i16>, known: Option<(Results, Player)>, _: f64, chance: f64) -> Score {
        let (Bounds { lower, upper }, ranking) = (bounds.map(Value::from), self.ranking(bounds));
        // Between two players, a level result may be a draw, a win for both or a loss for both.
        let is_sure = |outcome: &Outcome| *outcome != Outcome::Draw || !self.is_duel() || ranking.is_solved();
        let outcome = Outcome::between(lower, upper).filter(is_sure);
        match (known, outcome) {
            (_, Some(outcome)) if lower >= scale::WHOLE || upper <= -scale::WHOLE || ranking.is_solved() => {
                Score::proven(outcome, 2.0 * outcome.points() - 1.0, true)
            }
            // With a third player, an outcome must hold whatever the others do.
            (Some((results, player)), _) => {
                results.score(player, results.outcome(player).filter(|_| self.is_duel()).or(outcome))
            }
            (None, _) => {
                let chance = chance.clamp(0.5 + 0.5 * f64::from(ranking.lower), 0.5 + 0.5 * f64::from(ranking.upper));
                Score { outcome, ..Score::estimate(2.0 * chance - 1.0, chance) }
            }
        }
    }
}
