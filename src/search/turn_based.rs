//! Analysing a turn-based game: choosing the algorithm, and turning its result into an [`Analysis`].

use super::control::FirstSlice;
use super::hybrid::Hybrid;
use super::mcts::{ChanceRoot, Dealer, InformationSets, Leaves, Mcts};
use super::moves::{after_line, name_line};
use super::relay::Relay;
use super::root::{Candidate, RootResult, TurnSearch};
use super::{
    Analysis, Context, Control, Line, Outcome, Reason, Request, RootPosition, Score, Search, Searchable, TimeHints,
    Worker, skill,
};
use crate::games::{Bounds, Rng, mix};

pub(crate) const ALGORITHMS: &[&str] = &["auto", "minimax", "mcts"];
/// About how fast a proof runs on one thread, before there is a measurement.
pub(crate) const PROOF_NODES_PER_MS: u64 = 3000;
/// Asked for by name, MCTS by playouts hands the solver only endings up to this difficulty.
const SMALL_ENDING: u32 = 15;

/// How a position is to be searched.
pub(crate) struct Strategy<G: Searchable> {
    pub starts_with_minimax: bool,
    /// For MCTS, which may also take over from minimax.
    pub leaves: Leaves<G>,
    /// For MCTS to hand the solver an ending: as [`Searchable::difficulty`], and the solver's nodes in a millisecond.
    pub ending: Option<(u32, u64)>,
}

/// Looks at the game as the search begins, and amends its strategy.
pub(crate) type Trial<'a, G> = &'a dyn Fn(&mut Worker, &mut Strategy<G>);

/// `choose` is given the request as MCTS would run it.
pub(crate) fn analyse<G: Searchable>(
    root: &RootPosition<G>,
    request: &Request,
    context: Context,
    hints: TimeHints,
    choose: impl FnOnce(&Request) -> Strategy<G>,
    trial: Option<Trial<G>>,
) -> Analysis {
    let (lapse, player) = (lapse(root, request), request.player.unwrap_or(root.game.player(root.state)));
    let (is_lapse, root) = (lapse.is_some(), lapse.as_ref().unwrap_or(root));
    let for_mcts = widened(root, request, skill::MCTS);
    let mut strategy = choose(&for_mcts);
    let widened = if strategy.starts_with_minimax { widened(root, request, skill::MINIMAX) } else { for_mcts };
    let (control, first) = Control::start(&widened, context, hints);
    let leaves = strategy.leaves;
    let from_kept_graph = || {
        let mcts = Mcts::new(root, &control, leaves);
        let analysis = match root.is_chance_due() {
            true => ChanceRoot { mcts: &mcts, player }.analysis(),
            false => Reporter { root, request, is_lapse, search: &mcts }.analysis(),
        };
        mcts.keep_graph();
        analysis
    };
    let first = match trial {
        Some(trial) => control.prepare(first, &from_kept_graph, |worker| trial(worker, &mut strategy)),
        None => first,
    };
    let leaves = strategy.leaves;
    if root.is_chance_due() {
        let mcts = Mcts::new(root, &control, leaves);
        let analysis = control.run(first, &ChanceRoot { mcts: &mcts, player });
        mcts.keep_graph();
        return analysis;
    }
    let run = |search: &dyn TurnSearch<G>| Reporter { root, request, is_lapse, search }.run(&control, first);
    if strategy.starts_with_minimax {
        let relay = Relay::new(root, &control, leaves);
        let analysis = run(&relay);
        relay.keep_graph();
        return analysis;
    }
    let mcts = Mcts::new(root, &control, leaves);
    let by_depth = request.limits.depth.map_or(u64::MAX, |depth| leaves.nodes_for(depth));
    let ending = strategy.ending.filter(|&(difficulty, _)| request.algorithm != "mcts" || difficulty <= SMALL_ENDING);
    let costs = ending.map(|(difficulty, rate)| (1 << difficulty.min(62), control.nodes_left(0, rate).min(by_depth)));
    let analysis = match costs.filter(|(cost, affordable)| cost <= affordable) {
        Some((cost, affordable)) => run(&Hybrid::new(root, &control, &mcts, cost, affordable)),
        None => run(&mcts),
    };
    mcts.keep_graph();
    analysis
}

/// For a game with hidden hands. `prepare` works within the search's limits.
pub(crate) fn analyse_deals<G: Dealer>(
    root: &RootPosition<G>,
    request: &Request,
    context: Context,
    hints: TimeHints,
    leaves: Leaves<G>,
    prepare: impl FnOnce(&mut Worker),
) -> Analysis {
    let lapse = lapse(root, request);
    let (is_lapse, root) = (lapse.is_some(), lapse.as_ref().unwrap_or(root));
    let widened = widened(root, request, skill::MCTS);
    let (control, first) = Control::start(&widened, context, hints);
    let search = InformationSets::new(root, &control, leaves);
    let reporter = Reporter { root, request, is_lapse, search: &search };
    let analysis = match root.is_chance_due() {
        true => control.run(first, &search),
        false => reporter.run(&control, control.prepare(first, &|| reporter.analysis(), prepare)),
    };
    search.discard(context);
    analysis
}

/// For a weak level that lapses: the root with only random moves to search, so that their scores are still real. The
/// first is to be played.
fn lapse<'a, G: Searchable>(root: &RootPosition<'a, G>, request: &Request) -> Option<RootPosition<'a, G>> {
    let (game, state) = (&**root.game, root.state);
    let mut rng = Rng::new(mix(request.seed, game.key(state)));
    if root.must_progress || root.is_chance_due() || !skill::lapses(request, &mut rng) {
        return None;
    }
    let count = if root.moves.is_empty() { game.legal_move_count(state) as usize } else { root.moves.len() };
    let mut indices = vec![];
    while indices.len() < request.multi_pv.min(count) {
        indices.extend(Some(rng.below(count)).filter(|index| !indices.contains(index)));
    }
    let at = |index: usize| root.moves.get(index).cloned().unwrap_or_else(|| game.legal_move(state, index as u64));
    Some(RootPosition { moves: indices.into_iter().map(at).collect(), ..*root })
}

/// The request as the search runs it. That may need more lines than the client sees, to have a choice of move.
fn widened<G: Searchable>(root: &RootPosition<G>, request: &Request, curve: skill::NodeCurve) -> Request {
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

struct Reporter<'a, G: Searchable> {
    root: &'a RootPosition<'a, G>,
    request: &'a Request,
    /// Whether the root's moves are those of a [`lapse`], and so prove nothing of the others.
    is_lapse: bool,
    search: &'a dyn TurnSearch<G>,
}

impl<G: Searchable> Reporter<'_, G> {
    fn run(&self, control: &Control, first: FirstSlice) -> Analysis {
        let analysis = control.run(first, self);
        let is_partial = self.is_lapse && analysis.reason == Some(Reason::Solved);
        Analysis { reason: if is_partial { Some(Reason::Depth) } else { analysis.reason }, ..analysis }
    }

    /// Puts the move to play first, where that may not be the best one.
    fn choose_move(&self, candidates: &mut [Candidate]) {
        let (game, state, request) = (&**self.root.game, self.root.state, self.request);
        if self.is_lapse {
            let drawn = candidates.iter().position(|candidate| candidate.pv[0] == self.root.moves[0]);
            return candidates[..=drawn.unwrap_or(0)].rotate_right(1);
        }
        let best = candidates[0].score;
        let progresses = |candidate: &Candidate| {
            !game.is_waiting(state, &candidate.pv[0])
                && (!self.root.must_progress || keeps_result(best, candidate.score))
        };
        // But for a lapse, a weak level never waits without cause: it would look broken rather than weak.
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

impl<G: Searchable> Search for Reporter<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.search.work(worker);
    }

    fn analysis(&self) -> Analysis {
        let (game, state) = (&**self.root.game, self.root.state);
        let RootResult { algorithm, depth, upper, known, mut candidates } = self.search.result();
        debug_assert!(candidates.iter().all(|candidate| candidate.bounds.lower <= upper), "no move beats the position");
        let (upper, known) = if self.is_lapse { (game.max_bound(), None) } else { (upper, known) };
        let (best, player) = (candidates[0].score, game.player(state));
        self.choose_move(&mut candidates);
        candidates.truncate(self.request.multi_pv);

        // The position is worth at least its first move, and no more than `upper`.
        let Candidate { bounds, score: first, .. } = candidates[0];
        let by_bounds = || game.score(Bounds { upper, ..bounds }, None, first.margin, first.win_probability);
        let score = known.filter(|_| first == best).unwrap_or_else(|| by_bounds().following(&first, player));
        // An unproven line is followed for one move, as it is one of many; a proven one shows how the game ends.
        let followed = if score.outcome.is_some() { &candidates[0].pv[..] } else { &candidates[0].pv[..1] };
        let ownership = || self.search.ownership(&after_line(game, state, followed));
        let lines = candidates.iter().map(|candidate| Line {
            pv: name_line(game, state, &candidate.pv),
            score: candidate.score,
            visits: candidate.visits,
        });
        let analysis = Analysis::new(player, algorithm, depth, score, lines.collect());
        Analysis { evaluator: game.evaluator_name(algorithm).map(String::from), ..analysis }
            .with_ownership(self.request.ownership.then(ownership).flatten())
    }
}
