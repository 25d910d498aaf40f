//! Analysing a turn-based game: choosing the algorithm, and turning its result into an [`Analysis`].

use super::hybrid::Hybrid;
use super::mcts::Mcts;
use super::minimax::Minimax;
use super::moves::after_line;
use super::root::{Candidate, RootResult, TurnSearch};
use super::{
    Analysis, Context, Control, Line, Outcome, Request, RootPosition, Score, Search, TimeHints, Worker, skill,
};
use crate::games::{Game, Rng};

pub(crate) const ALGORITHMS: &[&str] = &["auto", "minimax", "mcts"];
/// About how fast a proof runs on one thread, before there is a measurement.
pub(super) const PROOF_NODES_PER_MS: u64 = 3000;
/// The rate at which a deterministic search turns time into nodes.
const DETERMINISTIC_NODES_PER_MS: u64 = 1000;

pub(crate) fn analyse<G: Game>(root: &RootPosition<G>, request: &Request, context: Context) -> Analysis {
    let (game, state, limits, auto) = (root.game, root.state, request.limits, request.algorithm == "auto");
    let only_depth = limits.depth.is_some() && limits.nodes.is_none() && limits.time_for_move(1).is_none();
    let use_mcts = request.algorithm == "mcts" || (auto && G::PREFERS_MCTS && !only_depth);
    // The search may need more lines than the client sees, to have a choice of move.
    let mut widened = skill::limit(request, if use_mcts { skill::MCTS } else { skill::MINIMAX });
    if request.is_handicapped() {
        widened.multi_pv = widened.multi_pv.max(skill::CANDIDATES);
    }
    if root.must_progress {
        widened.multi_pv = widened.multi_pv.max(game.legal_move_count(state).min(16) as usize);
    }
    let hints = TimeHints { moves_left: game.moves_left(state), nodes_per_ms: DETERMINISTIC_NODES_PER_MS };
    let control = Control::new(&widened, context, hints);
    let run = |search: &dyn TurnSearch| control.run(&Reporter { root, request, search });
    if !use_mcts {
        return run(&Minimax::new(root, &control, false));
    }
    let mcts = Mcts::new(root, &control);
    // With no limit, MCTS must not wait for a proof that may take minutes.
    let affordable = control.nodes_left(0, PROOF_NODES_PER_MS).min(1 << 24);
    let proof_cost = 1 << game.difficulty(state).min(62);
    let analysis = if auto && proof_cost <= affordable {
        let head_start = (proof_cost / 8).clamp(200, 30_000).min(affordable / 4);
        run(&Hybrid { mcts: &mcts, minimax: Minimax::new(root, &control, true), head_start })
    } else {
        run(&mcts)
    };
    mcts.keep_tree(context.session);
    analysis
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
    search: &'a dyn TurnSearch,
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
        let RootResult { algorithm, depth, proof, mut candidates } = self.search.result();
        let best = candidates[0].score;
        debug_assert!(proof.is_none_or(|(outcome, _)| best.outcome == Some(outcome)), "the best move attains a proof");
        self.choose_move(&mut candidates);
        candidates.truncate(self.request.multi_pv);

        // What is proven of the first move is claimed for the position only if it holds for the position too.
        let first = candidates[0].score;
        let score = match proof {
            Some((outcome, exact)) if first.outcome == Some(outcome) => {
                Score { exact: exact && first.exact && first.margin == best.margin, ..first }
            }
            _ => Score::estimate(first.margin, first.win_probability),
        };
        // An unproven line is followed for one move, as it is one of many; a proven one shows how the game ends.
        let followed = if score.outcome.is_some() { &candidates[0].pv[..] } else { &candidates[0].pv[..1] };
        let ownership = || game.ownership(&after_line(game, state, followed), game.player(state));
        let lines = candidates.iter().map(|candidate| Line {
            pv: candidate.pv.iter().map(|steps| game.format_move(steps)).collect(),
            score: candidate.score,
        });
        Analysis::new(game.player(state), algorithm, depth, score, lines.collect())
            .with_ownership(self.request.ownership.then(ownership).flatten())
    }
}
