//! Weaker play: a shorter search, a choice among its best moves that favours the better ones, and lapses.

use super::root::Candidate;
use super::{Limits, Request};
use crate::games::Rng;
use std::time::Duration;

pub(crate) const FULL_SKILL: u8 = 20;
/// The moves that a weaker level chooses among.
pub(super) const CANDIDATES: usize = 5;

/// How the nodes that an algorithm may search grow with the skill level.
#[derive(Clone, Copy)]
pub(super) struct NodeCurve {
    at_level_0: f64,
    levels_per_doubling: f64,
}

pub(super) const MINIMAX: NodeCurve = NodeCurve { at_level_0: 16.0, levels_per_doubling: 2.0 };
pub(super) const MCTS: NodeCurve = NodeCurve { at_level_0: 160.0, levels_per_doubling: 2.0 };
pub(super) const PLAN_SEARCH: NodeCurve = NodeCurve { at_level_0: 1500.0, levels_per_doubling: 5.0 };

/// A level gets half as much of the request's own time and nodes as the one so many above it.
const LEVELS_PER_HALVING: f64 = 4.0;
/// But it keeps so many nodes and so much time, without which it would not have looked at its moves.
const LEAST: (u64, Duration) = (24, Duration::from_millis(4));
/// The moves that a clock is taken to last for.
const CLOCK_MOVES: u32 = 20;
/// The chance of a lapse at levels 0, 5, 10, 15 and 20.
const LAPSES: [f64; 5] = [0.95, 0.4, 0.14, 0.04, 0.0];

/// The request as its skill level runs it: below full skill, on one thread and with little effort. The curve alone would
/// not tell levels apart in a slow game or a short search.
pub(super) fn limit(request: &Request, curve: NodeCurve) -> Request {
    if !request.is_handicapped() {
        return request.clone();
    }
    let share = libm::exp2(-f64::from(FULL_SKILL - request.skill) / LEVELS_PER_HALVING);
    let most = (curve.at_level_0 * libm::exp2(f64::from(request.skill) / curve.levels_per_doubling)) as u64;
    let (nodes, time) = (request.limits.nodes, request.limits.time_for_move(CLOCK_MOVES));
    let nodes = nodes.map_or(most, |nodes| ((nodes as f64 * share) as u64).max(nodes.min(LEAST.0)).min(most));
    let time = time.map(|time| time.mul_f64(share).max(time.min(LEAST.1)));
    Request { limits: Limits { nodes: Some(nodes), time, ..request.limits }, threads: 1, ..request.clone() }
}

/// Whether the level is to play a random move. Even the shortest search beats random moves nearly always, so only
/// this makes an opponent that a beginner can beat.
pub(super) fn lapses(request: &Request, rng: &mut Rng) -> bool {
    let (below, part) = (usize::from(request.skill / 5), f64::from(request.skill % 5) / 5.0);
    request.is_handicapped() && rng.fraction() < LAPSES[below] + part * (LAPSES[below + 1] - LAPSES[below])
}

/// The place of the move to play. Each is picked with a chance that falls off with what it gives away, compared with
/// what the others do: so an obvious move is rarely missed, and a close choice often is.
pub(super) fn choose(candidates: &[Candidate], skill: u8, rng: &mut Rng) -> usize {
    let candidates = &candidates[..candidates.len().min(CANDIDATES)];
    let worth = |candidate: &Candidate| candidate.score.margin + 10.0 * candidate.score.win_probability;
    let losses: Vec<f64> =
        candidates.iter().map(|candidate| (worth(&candidates[0]) - worth(candidate)).max(0.0)).collect();
    let weakness = f64::from(FULL_SKILL - skill) / f64::from(FULL_SKILL);
    let temperature = 0.8 * weakness * weakness * losses.iter().sum::<f64>() / losses.len() as f64;
    if temperature <= 0.0 {
        return 0;
    }
    let weights: Vec<f64> = losses.iter().map(|loss| libm::exp(-loss / temperature)).collect();
    rng.weighted(&weights).unwrap_or(0)
}
