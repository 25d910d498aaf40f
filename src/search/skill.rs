//! Weaker play: a shorter search, and a choice among its best moves that favours the better ones.

use super::FULL_SKILL;
use super::question::Candidate;
use crate::games::Rng;

/// The moves that a weaker level chooses among.
pub(super) const CANDIDATES: usize = 5;

/// The most nodes that a level searches. It doubles every two levels.
pub(super) fn node_limit(skill: u8, playouts: bool) -> u64 {
    let base = if playouts { 160.0 } else { 16.0 };
    (base * libm::exp2(f64::from(skill) / 2.0)) as u64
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
