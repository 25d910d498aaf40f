//! Weaker play: a shorter search, and a choice among its best moves that favours the better ones.

use super::Request;
use super::root::Candidate;
use crate::games::Rng;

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

/// The request as its skill level runs it: below full skill, on one thread and with few nodes.
pub(super) fn limit(request: &Request, curve: NodeCurve) -> Request {
    if !request.is_handicapped() {
        return request.clone();
    }
    let most = (curve.at_level_0 * libm::exp2(f64::from(request.skill) / curve.levels_per_doubling)) as u64;
    request.clone().threads(1).nodes(request.limits.nodes.map_or(most, |nodes| nodes.min(most)))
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
    let mut pick = rng.fraction() * weights.iter().sum::<f64>();
    let picked = weights.iter().position(|weight| {
        pick -= weight;
        pick < 0.0
    });
    picked.unwrap_or(0)
}
