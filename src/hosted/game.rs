//! A hosted game as one search sees it.
//!
//! Only fetching and evaluating wait for the host. A move that it has not made yet leads to a state that holds the
//! position before the move, so that a report can always be made at once.

use super::apprentice::Apprentice;
use super::choice::{Choice, Measure};
use super::evaluator::Guesses;
use super::experience::Experience;
use super::playouts::move_id;
use super::scale::Scale;
use super::spread::Spread;
use super::state::{Part, State};
use super::{CallError, HostedGame, Node, Results, Turn, mix};
use crate::games::{AnyEvaluator, Bounds, Interrupted, KeepGoing, Move, Player, Step, Steps, Value};
use crate::model::Guide;
use crate::search::{Chooser, Deepening, LookAhead, Need, Pool, Pooled, Sample, Score, Searchable, Sighting};
use parking_lot::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The priority that a move gets for an advantage of the whole spread of results, and the most that it can get.
const ADVANTAGE_PRIORITY: (f32, f32) = (1500.0, 300.0);

pub(super) struct Hosted {
    pub game: Arc<HostedGame>,
    /// Every position that the host has described and that there is room for.
    pub nodes: Arc<Pool<Node>>,
    /// Unless two play, bounds are for this player alone.
    pub analysed: Player,
    /// Whether minimax was asked for by name, so that MCTS may not take over from it.
    pub insists_on_minimax: bool,
    /// If the search may follow the clock: about how long it will take.
    pub time: Option<Duration>,
    pub scale: Scale,
    pub players: usize,
    pub is_for_points: bool,
    /// Whether margins are in points.
    pub is_scored: bool,
    /// The first holds until learning has made the second.
    pub choices: (Choice, OnceLock<Choice>),
    pub experience: Arc<Experience>,
    pub apprentice: Arc<Apprentice>,
    pub spread: Mutex<Spread>,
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
        self.nodes.make_room(known.bytes());
        State::new(known, true, Default::default())
    }

    pub fn choice(&self) -> &Choice {
        self.choices.1.get().unwrap_or(&self.choices.0)
    }

    pub fn guide(&self) -> Option<&Guide> {
        self.choice().measure.guide()
    }

    /// Lists the steps with the priorities of a model's policy, if there is one. A group has that of its best move.
    fn steps_by_policy(&self, state: &State, steps: &mut Steps) -> Option<()> {
        let guide = self.guide().filter(|guide| guide.model.has_network())?;
        state.node.with_opinion(guide, |opinion| {
            let priorities = opinion.priorities.get(state.moves()).filter(|all| !all.is_empty())?;
            for (group, step) in priorities.chunks(state.step_size()).zip(0..) {
                steps.push(Step(step), group.iter().copied().max().unwrap_or(0));
            }
            Some(())
        })?
    }

    /// Lists them by the host's priors, and by how moves of the same names have done.
    pub fn steps_by_experience(&self, state: &State, steps: &mut Steps) {
        let (node, spread, uses_rave) = (&state.node, self.spread(), self.uses_rave());
        let values = self.experience.move_values.lock();
        for step in (0..state.moves().len().div_ceil(state.step_size())).map(|step| Step(step as u16)) {
            let prior = match node.has_weights() {
                false => 0,
                true if node.turn == Turn::Chance && state.weight(step) == 0.0 => continue,
                true => (100.0 * libm::log(state.weight(step).max(1e-9))) as i16,
            };
            let advantage =
                uses_rave.then(|| self.label(state, step)).flatten().map_or(0.0, |label| values.advantage(label));
            let prior = prior
                + (ADVANTAGE_PRIORITY.0 * advantage / spread).clamp(-ADVANTAGE_PRIORITY.1, ADVANTAGE_PRIORITY.1) as i16;
            // Without this, a move would be tried the sooner for coming early in the host's list.
            steps.push(step, prior + (mix(node.key ^ self.seed, step.0.into()) % 8) as i16);
        }
    }

    pub fn uses_rave(&self) -> bool {
        !self.is_for_points && self.experience.rave.lock().helps()
    }

    pub fn with_lead(&self, node: &Node, results: Results) -> Results {
        node.with_lead(results, self.analysed)
    }

    /// The name under which a step is remembered, if it is a player's whole move.
    fn label(&self, state: &State, step: Step) -> Option<u64> {
        let Turn::Player(player) = state.node.turn else { return None };
        state.move_of(step).map(|index| move_id(player, state.node.name(index)))
    }

    /// Whether fetched positions must come with their drawings.
    pub fn wants_boards(&self) -> bool {
        self.guide().is_some_and(|guide| guide.model.layout.reads_board())
    }

    pub fn is_duel(&self) -> bool {
        self.players == 2 && !self.is_for_points
    }
}

impl Searchable for Hosted {
    type State = State;
    type Values = Results;

    /// A host seldom gives priors, so the solver follows what alpha-beta found best.
    const ORDERS_STEPS: bool = false;
    const COUNTS_DISTANCE: bool = true;
    const DEEPENING: Deepening = Deepening::FETCHED;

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
        state.final_results().map(|results| self.with_lead(&state.node, results))
    }

    fn steps(&self, state: &State, steps: &mut Steps) {
        if self.steps_by_policy(state, steps).is_none() {
            self.steps_by_experience(state, steps);
        }
    }

    /// By the priors and the history of each name, and by the evaluations of children that are at hand.
    fn order(&self, state: &State, steps: &mut Steps) {
        self.steps(state, steps);
        for (step, priority) in &mut steps.0 {
            let child = state.children.as_ref().map(|children| &children[usize::from(step.0)]);
            let sign = |child: &State| if self.player(child) == self.player(state) { 1 } else { -1 };
            let merit = self.label(state, *step).map_or(0, |label| self.experience.history.merit(label));
            *priority += (merit / 16 + child.map_or(0, |child| sign(child) * self.evaluate(child) / 2)) as i16;
        }
    }

    fn note_best(&self, state: &State, step: Step, depth: u32) {
        self.label(state, step).inspect(|&label| self.experience.history.credit(label, depth));
    }

    fn look_ahead(&self, state: &State, asked: LookAhead, keep_going: KeepGoing) -> Result<Sighting, Interrupted> {
        self.ask_host(state, asked, keep_going)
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
        let key = state.node.key ^ if self.players > 1 && !self.is_duel() { mix(0, self.analysed.0.into()) } else { 0 };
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
        state.node.terms == later.node.terms
    }

    fn is_at_hand(&self, state: &State) -> bool {
        state.unmade_move().is_none()
    }

    fn fetch(&self, states: &mut [&mut State], need: Need, keep_going: KeepGoing) -> Result<(), Interrupted> {
        self.make_moves(states, need, keep_going)?;
        let obstacle = states.iter().find_map(|state| self.obstacle_to_minimax(&state.node));
        if let Some(obstacle) = obstacle.filter(|_| need > Need::Rules) {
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
        let most = if state.part == Part::Whole { self.further(self.scale.max) } else { self.scale.max };
        // No number of points is sure to be the most, so there bounds say nothing.
        let value =
            |end| if self.is_for_points { 0 } else { self.scale.of_ending(end, self.player(state), self.players) };
        let ending = self.final_values(state).map(value);
        Bounds { lower: ending.unwrap_or(-most), upper: ending.unwrap_or(most) }
    }

    fn max_bound(&self) -> i16 {
        self.scale.max as i16
    }

    fn distances(&self) -> Value {
        self.scale.distances
    }

    fn has_margins_in_wins(&self) -> bool {
        self.is_scored
    }

    fn further(&self, value: Value) -> Value {
        self.scale.further(value)
    }

    fn is_mid_move(&self, state: &State) -> bool {
        matches!(state.part, Part::Group(_))
    }

    /// A player makes the most of their own result, and not of their lead. The two agree on a whole win or loss between
    /// two players, and if the results add up to 1, also on a draw.
    fn ranking(&self, bounds: Bounds<i16>) -> Bounds<i16> {
        let (Bounds { lower, upper }, has_draws) =
            (bounds.map(Value::from), self.game.description.zero_sum == Some(true));
        let at_least = |value| if value >= self.scale.whole { 1 } else { i16::from(has_draws && value >= 0) - 1 };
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
        let guess = || state.node.estimate.map_or(0.0, |estimate| f64::from(estimate.each[0] - estimate.each[1]));
        let lead = self.evaluation(state).unwrap_or_else(guess);
        self.scale.of_estimate(if self.player(state) == Player(0) { lead } else { -lead })
    }

    fn is_slow_to_evaluate(&self) -> bool {
        matches!(self.choice().measure, Measure::None)
    }

    fn evaluator_name(&self, algorithm: &str) -> Option<&'static str> {
        Some(self.evaluator_for(algorithm))
    }

    fn quick_evaluator(&self) -> AnyEvaluator<'_, State, Results> {
        Box::new(Guesses { hosted: self, is_for_report: true })
    }

    fn labels(&self, state: &State) -> Box<[u64]> {
        let (Turn::Player(player), 1) = (state.node.turn, state.step_size()) else { return Box::default() };
        state.moves().map(|index| move_id(player, state.node.name(index))).collect()
    }

    fn value_per_point(&self) -> Option<Value> {
        Some(self.scale.whole)
    }

    fn lead(&self, value: Value) -> f64 {
        self.scale.lead(value)
    }

    fn margin_of(&self, value: Value) -> Option<f64> {
        let Bounds { lower, upper } = self.scale.margins(value)?;
        [(lower + upper) / 2.0, lower, upper].into_iter().find(|margin| margin.is_finite())
    }

    fn win_probability(&self, _: &State, value: Value) -> f64 {
        let (lead, measure) = (f64::from(value) / self.scale.surest_estimate(), &self.choice().measure);
        match measure.guide() {
            Some(guide) if lead.abs() < 1.0 => guide.calibration.apply(0.5 + 0.5 * libm::tanh(measure.figure(lead))),
            Some(_) => 0.5 + 0.5 * lead.signum(),
            None => 0.5 + 0.5 * self.scale.lead(value),
        }
    }

    fn par(&self) -> f32 {
        self.par_of(self.analysed)
    }

    fn merit(&self, score: &Score) -> f64 {
        if self.is_for_points { score.margin } else { score.win_probability }
    }

    fn spread(&self) -> f32 {
        self.spread.lock().width()
    }

    fn score(&self, bounds: Bounds<i16>, known: Option<(Results, Player)>, margin: f64, chance: f64) -> Score {
        self.reported_score(bounds, known, margin, chance)
    }

    fn with_expected(&self, score: Score, player: Player, sample: Option<Sample<Results>>) -> Score {
        sample.map_or_else(|| score.between_two(player), |sample| self.for_all(score, player, sample))
    }
}
