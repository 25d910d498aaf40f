//! A hosted game as one search sees it.
//!
//! Nothing here waits for the host but [`Hosted::load`] and [`Game::fetch`]. A move that the host has not made yet leads
//! to a state that only names it, so that a report can always be made at once.

use super::calls::jobs_per_call;
use super::node::Results;
use super::rave_gauge::RaveGauge;
use super::{CallError, HostedGame, Node, Turn, mix};
use crate::games::{Description, Game, Interrupted, Move, Need, Player, PlayerValues, Rng, Step, Steps, Value};
use crate::search::{Pool, Pooled};
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// The value of a win. A result of 0.5 is worth 0.
const WIN: Value = 10_000;
/// The playouts that evaluate a leaf of minimax.
const EVALUATION_PLAYOUTS: usize = 4;
/// A search looks whether it holds too much each time that it has fetched this many bytes.
const MEMORY_CHECK_BYTES: usize = 4 << 20;

pub(super) struct Hosted {
    pub game: Arc<HostedGame>,
    /// Every position that the host has described and that there is room for.
    pub nodes: Arc<Pool<Node>>,
    /// Unless two play, proofs are for this player alone.
    pub analysed: Player,
    pub is_for_minimax: bool,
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

#[derive(Clone)]
pub(super) struct State {
    pub node: Arc<Node>,
    part: Part,
    /// False once a `key` has led to a node that another state brought, whose moves might not be legal here.
    is_literal: bool,
    /// The position after each move, once fetched. Holding them keeps them from being recycled.
    children: Option<Arc<[State]>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    /// Where a node has more moves than there are steps, a first step picks a group of them.
    Group(u16),
    /// After this move, which the host has not made yet.
    After(u32),
}

impl State {
    pub fn is_loaded(&self) -> bool {
        !matches!(self.part, Part::After(_))
    }

    pub fn final_results(&self) -> Option<Results> {
        if let Turn::Over(results) = self.node.turn { Some(results) } else { None }
    }

    /// The moves in a group, if the node has groups.
    fn group_size(&self) -> Option<usize> {
        let count = self.node.move_count();
        (count > Step::LIMIT).then(|| (count - 1).isqrt() + 1)
    }

    /// The moves that are still to be chosen among.
    fn moves(&self) -> Range<usize> {
        let (count, size) = (self.node.move_count(), self.group_size().unwrap_or(0));
        match self.part {
            Part::Whole => 0..count,
            Part::Group(group) => usize::from(group) * size..count.min((usize::from(group) + 1) * size),
            Part::After(_) => 0..0,
        }
    }

    /// The moves that one step stands for.
    fn step_size(&self) -> usize {
        self.group_size().filter(|_| self.part == Part::Whole).unwrap_or(1)
    }

    /// The move that a step completes, if it does.
    pub fn move_of(&self, step: Step) -> Option<usize> {
        (self.step_size() == 1).then(|| self.moves().start + usize::from(step.0))
    }

    /// The step's share of the node's weights.
    pub fn weight(&self, step: Step) -> f64 {
        let (moves, size) = (self.moves(), self.step_size());
        moves.skip(usize::from(step.0) * size).take(size).map(|index| self.node.weight(index)).sum()
    }

    /// What is left of the node's weights for all the steps together.
    pub fn total_weight(&self) -> f64 {
        if self.part == Part::Whole { 1.0 } else { self.moves().map(|index| self.node.weight(index)).sum() }
    }

    fn child(&self, node: Arc<Node>, is_literal: bool) -> Self {
        Self { node, part: Part::Whole, is_literal: self.is_literal && is_literal, children: None }
    }
}

impl Hosted {
    /// The state at the root. Its moves are reported, so it must be the very state that the client has.
    pub fn root(&self, node: &Arc<Node>) -> State {
        let mut known = self.nodes.insert(node.key, node.with_key(node.key).into());
        if known.state_key != node.state_key {
            known = self.nodes.insert(node.state_key, node.with_key(node.state_key).into());
        }
        State { node: known, part: Part::Whole, is_literal: true, children: None }
    }

    /// Has the host make the moves that these states only name.
    pub fn load(
        &self,
        mut states: Vec<&mut State>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<usize, Interrupted> {
        let unmade = |state: &State| if let Part::After(index) = state.part { Some(index as usize) } else { None };
        // Another simulation may have had a move made since it was named.
        for state in &mut states {
            if let Some(index) = unmade(state) {
                **state = self.after(state, index);
            }
        }
        let mut waiting: Vec<_> =
            states.into_iter().filter_map(|state| unmade(state).map(|index| (state, index))).collect();
        let jobs_per_call = jobs_per_call(waiting.iter().map(|(state, _)| &*state.node));
        for waiting in waiting.chunks_mut(jobs_per_call) {
            let jobs: Vec<_> = waiting.iter().map(|(state, index)| (&*state.node, *index)).collect();
            let nodes = self.game.apply(&jobs, keep_going).map_err(|error| self.interrupted(error))?;
            for ((state, index), node) in waiting.iter_mut().zip(nodes) {
                let (state_key, bytes) = (node.state_key, node.bytes());
                let known = self.nodes.insert(node.key, node.into());
                let is_literal = known.state_key == state_key;
                state.node.set_link(*index, known.key, is_literal);
                **state = state.child(known, is_literal);
                self.make_room(bytes)?;
            }
        }
        Ok(waiting.len())
    }

    fn make_room(&self, bytes: usize) -> Result<(), Interrupted> {
        self.nodes.make_room(bytes);
        let before = self.fetched_bytes.fetch_add(bytes, Relaxed);
        let is_due = (before + bytes) / MEMORY_CHECK_BYTES > before / MEMORY_CHECK_BYTES;
        if is_due && self.nodes.is_overheld() { Err(self.fail(Fault::TooLarge)) } else { Ok(()) }
    }

    /// As [`Game::fetch`] for the root of minimax, whose moves are listed whole and not group by group.
    pub fn fetch_root(&self, state: &State, keep_going: &mut dyn FnMut() -> bool) -> Result<State, Interrupted> {
        let state = self.fetch(state, Need::Children, keep_going)?;
        self.evaluate_all(std::slice::from_ref(&state), keep_going)?;
        self.evaluate_all(state.children.as_deref().unwrap_or_default(), keep_going)?;
        Ok(state)
    }

    pub fn interrupted(&self, error: CallError) -> Interrupted {
        if error == CallError::Halted { Interrupted::Halted } else { self.fail(Fault::Host(error)) }
    }

    fn fail(&self, fault: Fault) -> Interrupted {
        let _ = self.fault.set(fault);
        Interrupted::Failed
    }

    fn after(&self, state: &State, index: usize) -> State {
        if let Some(children) = &state.children {
            return children[index].clone();
        }
        match state.node.link(index).and_then(|(key, is_literal)| Some((self.nodes.get(key)?, is_literal))) {
            Some((node, is_literal)) => state.child(node, is_literal),
            None => State { part: Part::After(index as u32), ..state.clone() },
        }
    }

    fn check_suits_minimax(&self, children: &[State]) -> Result<(), Interrupted> {
        if self.game.has_chance() {
            return Err(self.fail(Fault::NotForMinimax("chance")));
        }
        match children.iter().filter_map(State::final_results).all(is_zero_sum) {
            true => Ok(()),
            false => Err(self.fail(Fault::NotForMinimax("results that do not add up to 1"))),
        }
    }

    fn evaluate_all(&self, states: &[State], keep_going: &mut dyn FnMut() -> bool) -> Result<(), Interrupted> {
        let nodes = states.iter().map(|state| &state.node);
        let nodes: Vec<_> = nodes.filter(|node| node.move_count() > 0 && node.evaluation.get().is_none()).collect();
        let mut rng = Rng::new(self.seed ^ nodes.first().map_or(0, |node| node.key));
        let values = self.game.evaluate(&nodes, EVALUATION_PLAYOUTS, false, &mut rng, keep_going);
        for (node, (results, _)) in nodes.iter().zip(values.map_err(|error| self.interrupted(error))?) {
            node.evaluation.get_or_init(|| results.0[0]);
        }
        Ok(())
    }
}

fn is_zero_sum(results: Results) -> bool {
    (results.0[0] + results.0[1] - 1.0).abs() < 1e-5
}

fn value_of(result: f32) -> Value {
    ((2.0 * result - 1.0) * WIN as f32).round() as Value
}

impl Game for Hosted {
    type State = State;

    const IS_HOSTED: bool = true;

    fn player(&self, state: &State) -> Player {
        match (self.game.players(), state.node.turn) {
            (2, Turn::Player(player)) => player,
            (2, _) => Player(0),
            _ => self.analysed,
        }
    }

    fn is_over(&self, state: &State) -> bool {
        state.node.move_count() == 0
    }

    fn steps(&self, state: &State, steps: &mut Steps) {
        let (node, mover) = (&state.node, self.player(state));
        for step in (0..state.moves().len().div_ceil(state.step_size())).map(|step| Step(step as u16)) {
            let child = state.move_of(step).zip(state.children.as_ref()).map(|(index, children)| &children[index]);
            let merit = match child.filter(|child| self.is_over(child) || child.node.evaluation.get().is_some()) {
                Some(child) => self.evaluate(child) / if self.player(child) == mover { 10 } else { -10 },
                None if !node.has_weights() => 0,
                None if node.turn == Turn::Chance && state.weight(step) == 0.0 => continue,
                None => (100.0 * libm::log(state.weight(step).max(1e-9))) as Value,
            };
            // Without this, a move would be tried the sooner for coming early in the host's list.
            let shuffle = mix(node.key ^ self.seed, step.0.into()) % 8;
            steps.push(step, merit as i16 + shuffle as i16);
        }
    }

    fn apply(&self, state: &State, step: Step) -> State {
        match state.move_of(step) {
            _ if !state.is_loaded() => state.clone(),
            Some(index) => self.after(state, index),
            None => State { part: Part::Group(step.0), ..state.clone() },
        }
    }

    /// MCTS takes a proven lead for a win, so there a result that is only partly one proves nothing.
    fn bounds(&self, state: &State) -> (Value, Value) {
        let proven = |results: Results| {
            let (result, is_duel) = (results.of(self.player(state)).result, self.game.players() == 2);
            let is_plain = result == 0.0 || result == 1.0 || (is_duel && result == 0.5);
            ((is_plain || self.is_for_minimax) && (!is_duel || is_zero_sum(results))).then(|| value_of(result))
        };
        state.final_results().and_then(proven).map_or((-WIN, WIN), |value| (value, value))
    }

    fn evaluate(&self, state: &State) -> Value {
        let for_first = match (state.final_results(), state.node.evaluation.get()) {
            (Some(results), _) => value_of(results.0[0]),
            // A few playouts that all end alike are still far from a sure result.
            (None, Some(&result)) => value_of(result) * 3 / 4,
            (None, None) => value_of(self.game.guess(&state.node).0[0]) * 3 / 4,
        };
        if self.player(state) == Player(0) { for_first } else { -for_first }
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

    fn describe(&self, state: &State) -> Description {
        Description::new(serde_json::Value::Null, serde_json::from_str(&state.node.state).unwrap_or_default(), vec![])
    }

    /// Without its position a move has only its numbers. Clients see [`Game::name_move`].
    fn format_move(&self, steps: &[Step]) -> String {
        format!("{steps:?}")
    }

    fn name_move(&self, state: &State, steps: &[Step]) -> Option<String> {
        let index = steps.iter().fold(0, |index, step| index * state.step_size() + usize::from(step.0));
        (state.is_literal && state.part == Part::Whole).then(|| state.node.name(index).into())
    }

    fn legal_move_count(&self, state: &State) -> u64 {
        state.moves().len() as u64
    }

    fn legal_move(&self, state: &State, index: u64) -> Move {
        match state.group_size() {
            Some(size) => {
                [index / size as u64, index % size as u64].into_iter().map(|step| Step(step as u16)).collect()
            }
            None => Step(index as u16).into(),
        }
    }

    fn ends_move(&self, state: &State, _: Player) -> bool {
        !matches!(state.part, Part::Group(_))
    }

    fn value_per_point(&self) -> Option<Value> {
        Some(WIN)
    }

    fn win_probability(&self, _: &State, value: Value) -> f64 {
        0.5 + 0.5 * self.lead(value)
    }

    fn fetch(&self, state: &State, need: Need, keep_going: &mut dyn FnMut() -> bool) -> Result<State, Interrupted> {
        let mut state = state.clone();
        self.load(vec![&mut state], keep_going)?;
        if need >= Need::Children && state.children.is_none() {
            let mut children: Vec<_> = (0..state.node.move_count()).map(|index| self.after(&state, index)).collect();
            self.load(children.iter_mut().collect(), keep_going)?;
            if self.is_for_minimax {
                self.check_suits_minimax(&children)?;
            }
            state.children = Some(children.into());
        }
        if let (Need::Evaluations, 1, Some(children)) = (need, state.step_size(), &state.children) {
            self.evaluate_all(&children[state.moves()], keep_going)?;
        }
        Ok(state)
    }
}
