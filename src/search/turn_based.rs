//! Analysing a turn-based game: choosing the algorithm, and turning its result into an [`Analysis`].

use super::bounds::Bounds;
use super::hybrid::Hybrid;
use super::mcts::{self, Leaves, Mcts};
use super::minimax::Minimax;
use super::moves::{after_line, name_line};
use super::root::{Candidate, RootResult, TurnSearch};
use super::{
    Analysis, Context, Control, Line, Outcome, Request, RootPosition, Score, Search, TimeHints, Worker, skill,
};
use crate::games::{Game, PlayerValues, Rng};

pub(crate) const ALGORITHMS: &[&str] = &["auto", "minimax", "mcts"];
/// About how fast a proof runs on one thread, before there is a measurement.
pub(super) const PROOF_NODES_PER_MS: u64 = 3000;
/// The rate at which a deterministic search turns time into nodes.
const DETERMINISTIC_NODES_PER_MS: u64 = 1000;
/// Asked for by name, MCTS by playouts hands the solver only endings up to this difficulty.
const SMALL_ENDING: u32 = 15;
/// `auto` uses a network if the limits allow this many evaluations, and two more for each further line.
const MIN_EVALUATIONS: u64 = 2;

pub(crate) fn analyse<G: Game>(root: &RootPosition<G>, request: &Request, context: Context) -> Analysis {
    let (game, state) = (&**root.game, root.state);
    let hints = TimeHints { moves_left: game.moves_left(state), nodes_per_ms: DETERMINISTIC_NODES_PER_MS };
    let widened = widened(root, request, skill::MCTS);
    let Some(leaves) = choose_leaves(game, &widened, hints) else { return by_minimax(root, request, context, hints) };
    let (control, first) = Control::start(&widened, context, hints);
    let run = |search: &dyn TurnSearch<G>| control.run(first, &Reporter { root, request, search });
    let mcts = Mcts::new(root, &control, leaves);
    let by_depth = request.limits.depth.map_or(u64::MAX, |depth| u64::from(depth) * mcts::NODES_PER_DEPTH);
    let (difficulty, affordable) = (game.difficulty(state), control.nodes_left(0, PROOF_NODES_PER_MS).min(by_depth));
    let cost = 1 << difficulty.min(62);
    let analysis = match cost <= affordable && (request.algorithm != "mcts" || difficulty <= SMALL_ENDING) {
        true => run(&Hybrid::new(root, &control, &mcts, cost, affordable)),
        false => run(&mcts),
    };
    mcts.keep_graph();
    analysis
}

pub(crate) fn by_minimax<G: Game>(
    root: &RootPosition<G>,
    request: &Request,
    context: Context,
    hints: TimeHints,
) -> Analysis {
    let widened = widened(root, request, skill::MINIMAX);
    let (control, first) = Control::start(&widened, context, hints);
    control.run(first, &Reporter { root, request, search: &Minimax::new(root, &control) })
}

/// MCTS with no help from the solver, for a game that may have dice or any number of players.
pub(crate) fn by_mcts<G: Game, V: PlayerValues>(
    root: &RootPosition<G>,
    request: &Request,
    context: Context,
    hints: TimeHints,
    leaves: Leaves<G, V>,
) -> Analysis {
    let widened = widened(root, request, skill::MCTS);
    let (control, first) = Control::start(&widened, context, hints);
    let mcts = Mcts::new(root, &control, leaves);
    let analysis = control.run(first, &Reporter { root, request, search: &mcts });
    mcts.keep_graph();
    analysis
}

/// What MCTS is to value its leaves by, or None for minimax.
fn choose_leaves<G: Game>(game: &G, request: &Request, hints: TimeHints) -> Option<Leaves<G>> {
    let limits = request.limits;
    let nodes =
        limits.nodes.into_iter().chain(limits.time_for_move(hints.moves_left).map(|time| hints.nodes_in(time))).min();
    let affords = |cost: u32| {
        nodes.is_none_or(|nodes| nodes / u64::from(cost) >= MIN_EVALUATIONS + 2 * (request.multi_pv as u64 - 1))
    };
    match request.algorithm.as_str() {
        "mcts" => Some(Leaves::playouts()),
        "network" => Some(Leaves::network()),
        "auto" if game.network_cost().is_some_and(affords) => Some(Leaves::network()),
        // Playouts reach a depth only slowly.
        "auto" if G::PREFERS_MCTS && (nodes.is_some() || limits.depth.is_none()) => Some(Leaves::playouts()),
        _ => None,
    }
}

/// The request as the search runs it. That may need more lines than the client sees, to have a choice of move.
fn widened<G: Game>(root: &RootPosition<G>, request: &Request, curve: skill::NodeCurve) -> Request {
    let mut widened = skill::limit(request, curve);
    if request.is_handicapped() {
        widened.multi_pv = widened.multi_pv.max(skill::CANDIDATES);
    }
    if root.must_progress {
        widened.multi_pv = widened.multi_pv.max(root.game.legal_move_count(root.state).min(16) as usize);
    }
    widened
}

/// Whether a move that scores `other` wins or draws if the `best` does, and is as sure to.
fn keeps_result(best: Score, other: Score) -> bool {
    match best.outcome {
        Some(outcome) => outcome == Outcome::Loss || other.outcome == Some(outcome),
        None => best.margin < 0.0 || other.margin > 0.0 || other.margin >= best.margin,
    }
}

struct Reporter<'a, G: Game> {
    root: &'a RootPosition<'a, G>,
    request: &'a Request,
    search: &'a dyn TurnSearch<G>,
}

impl<G: Game> Reporter<'_, G> {
    /// Puts the move to play first, where that may not be the best one.
    fn choose_move(&self, candidates: &mut [Candidate]) {
        let (game, state, request) = (&**self.root.game, self.root.state, self.request);
        let best = candidates[0].score;
        let progresses = |candidate: &Candidate| {
            !game.is_waiting(state, &candidate.pv[0])
                && (!self.root.must_progress || keeps_result(best, candidate.score))
        };
        // A weak level never waits without cause: it would look broken rather than weak.
        let avoids_waiting = self.root.must_progress || (request.is_handicapped() && progresses(&candidates[0]));
        if avoids_waiting {
            candidates.sort_by_key(|candidate| !progresses(candidate));
        }
        if request.is_handicapped() {
            let allowed = candidates.iter().take_while(|candidate| !avoids_waiting || progresses(candidate)).count();
            let mut rng = Rng::new(request.seed ^ game.key(state));
            let chosen = skill::choose(&candidates[..allowed.max(1)], request.skill, &mut rng);
            candidates[..=chosen].rotate_right(1);
        }
    }
}

impl<G: Game> Search for Reporter<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.search.work(worker);
    }

    fn analysis(&self) -> Analysis {
        let (game, state) = (&**self.root.game, self.root.state);
        let RootResult { algorithm, depth, upper, mut candidates } = self.search.result();
        debug_assert!(candidates.iter().all(|candidate| candidate.bounds.lower <= upper), "no move beats the position");
        self.choose_move(&mut candidates);
        candidates.truncate(self.request.multi_pv);

        // The position is worth at least its first move, and no more than `upper`.
        let Candidate { bounds, score: first, .. } = candidates[0];
        let score = Bounds { upper, ..bounds }.score(game, first.margin, first.win_probability);
        // An unproven line is followed for one move, as it is one of many; a proven one shows how the game ends.
        let followed = if score.outcome.is_some() { &candidates[0].pv[..] } else { &candidates[0].pv[..1] };
        let ownership = || self.search.ownership(&after_line(game, state, followed));
        let lines = candidates
            .iter()
            .map(|candidate| Line { pv: name_line(game, state, &candidate.pv), score: candidate.score });
        Analysis::new(game.player(state), algorithm, depth, score, lines.collect())
            .with_ownership(self.request.ownership.then(ownership).flatten())
    }
}
