//! Analysing a turn-based game: choosing the algorithm, and turning its verdict into a report.

use super::mcts::Mcts;
use super::minimax::Minimax;
use super::proof_between::ProofBetween;
use super::question::{self, Question, TurnSearch, Verdict};
use super::{Analysis, Control, FULL_SKILL, Findings, Job, Line, Request, Score, Search, Tempo, Worker, skill};
use crate::games::{Game, Move, Rng};
use std::sync::Arc;

pub(crate) const ALGORITHMS: &[&str] = &["auto", "minimax", "mcts"];
/// About how fast a proof runs on one thread, before there is a measurement.
pub(super) const PROOF_NODES_PER_MS: u64 = 3000;
/// The rate at which a deterministic search turns time into nodes.
const DETERMINISTIC_NODES_PER_MS: u64 = 1000;

/// A position of a game that is not over.
pub(crate) struct Subject<'a, G: Game> {
    pub game: &'a Arc<G>,
    pub state: &'a G::State,
    /// The request's `search_moves`, read and without repeats.
    pub moves: Vec<Move>,
    /// Set when both sides have waited so long that the game might never end: the move must not be a waiting one.
    pub must_progress: bool,
}

pub(crate) fn analyse<G: Game>(subject: &Subject<G>, request: &Request, mut job: Job) -> Analysis {
    let Subject { game, state, .. } = *subject;
    let (handicapped, auto) = (request.skill < FULL_SKILL, request.algorithm == "auto");
    let only_depth = job.limits.depth.is_some() && job.limits.nodes.is_none() && job.limits.allowance(1).is_none();
    let use_mcts = request.algorithm == "mcts" || (auto && G::PREFERS_MCTS && !only_depth);
    let mut lines = request.multi_pv;
    if handicapped {
        let most = skill::node_limit(request.skill, use_mcts);
        job.limits.nodes = Some(job.limits.nodes.map_or(most, |nodes| nodes.min(most)));
        (job.threads, lines) = (1, lines.max(skill::CANDIDATES));
    }
    if subject.must_progress {
        lines = lines.max(game.legal_move_count(state).min(16) as usize);
    }
    let control =
        Control::new(job, Tempo { moves_left: game.moves_left(state), nodes_per_ms: DETERMINISTIC_NODES_PER_MS });
    let question = Question { game, state, lines, moves: &subject.moves, seed: request.seed, handicapped };
    let run = |search: &dyn TurnSearch| control.run(&Reporter { subject, request, search });
    if !use_mcts {
        return run(&Minimax::new(&question, &control, false));
    }
    let mcts = Mcts::new(&question, &control);
    // With no limit, MCTS must not wait for a proof that may take minutes.
    let affordable = control.nodes_left(0, PROOF_NODES_PER_MS).min(1 << 24);
    let proof_cost = 1 << game.difficulty(state).min(62);
    let analysis = if auto && proof_cost <= affordable {
        let head_start = (proof_cost / 8).clamp(200, 30_000).min(affordable / 4);
        run(&ProofBetween { mcts: &mcts, minimax: Minimax::new(&question, &control, true), head_start })
    } else {
        run(&mcts)
    };
    mcts.shelve(job.owner);
    analysis
}

struct Reporter<'a, G: Game> {
    subject: &'a Subject<'a, G>,
    request: &'a Request,
    search: &'a dyn TurnSearch,
}

impl<G: Game> Search for Reporter<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.search.work(worker);
    }

    fn findings(&self) -> Findings {
        let (game, state) = (&**self.subject.game, self.subject.state);
        let Verdict { algorithm, depth, proof, mut candidates } = self.search.verdict();
        let best = candidates[0].score;
        let progresses = |candidate: &question::Candidate| !game.is_waiting(state, &candidate.pv[0]);
        // A weak level never waits without cause: it would look broken rather than weak.
        let picky = self.subject.must_progress || (self.request.skill < FULL_SKILL && progresses(&candidates[0]));
        if picky {
            candidates.sort_by_key(|candidate| !progresses(candidate));
        }
        if self.request.skill < FULL_SKILL {
            let allowed = candidates.iter().take_while(|candidate| !picky || progresses(candidate)).count().max(1);
            let chosen = skill::choose(
                &candidates[..allowed],
                self.request.skill,
                &mut Rng::new(self.request.seed ^ game.key(state)),
            );
            candidates[..=chosen].rotate_right(1);
        }
        candidates.truncate(self.request.multi_pv.max(1));

        // What is proven of the first move is claimed for the position only if it holds for the position too.
        let first = candidates[0].score;
        let score = match proof {
            Some((outcome, exact)) if first.outcome == Some(outcome) => {
                Score { exact: exact && first.exact && first.margin == best.margin, ..first }
            }
            _ => Score::estimate(first.margin, first.win_probability),
        };
        // A guessed line is followed only a little way, as it is one of many; a proven one shows how the game ends.
        let followed = if score.outcome.is_some() { usize::MAX } else { 1 };
        let ahead = || question::after_line(game, state, &candidates[0].pv[..followed.min(candidates[0].pv.len())]);
        let ownership = self.request.ownership.then(|| game.ownership(&ahead(), game.player(state))).flatten();
        let lines = candidates.iter().map(|candidate| {
            let pv: Vec<_> = candidate.pv.iter().map(|steps| game.format_move(steps)).collect();
            Line { first_move: pv[0].clone(), score: candidate.score, pv }
        });
        Findings {
            player: game.player(state),
            algorithm,
            depth,
            score,
            lines: lines.collect(),
            ownership,
            insights: None,
        }
    }
}
