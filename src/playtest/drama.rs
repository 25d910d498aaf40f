//! Who was ahead during a game, and from when its winner was safe.

use crate::arena::trace::Ply;
use crate::games::Player;

/// An estimate must be this far ahead of all others to count as a lead, since a short search is noisy.
const CLEAR_CHANCE: f64 = 0.1;
/// A game is decided once its winner's expected result stays above this.
const DECISIVE: f64 = 0.8;

/// Shares of a game are of its moves. Only a game with one winner has them.
#[derive(Default)]
pub(super) struct Drama {
    /// Whether the lead was in scores. Otherwise it was in the players' expected results.
    pub is_by_scores: bool,
    pub lead_changes: Option<f64>,
    /// The share after which the winner always led.
    pub leads_from: Option<f64>,
    /// The share after which the players always expected the winner to win.
    pub decided_at: Option<f64>,
}

impl Drama {
    pub fn of(trace: &[Ply], winners: &[Player], is_for_points: bool) -> Self {
        let winner = if let [winner] = winners { Some(winner.index()) } else { None };
        let is_by_scores = trace.iter().any(|ply| ply.scores.is_some());
        let leader = |ply: &Ply| match is_by_scores {
            true => Some(leader(ply.scores.as_ref()?, 0.0)),
            false => Some(leader(ply.expected.as_ref()?, CLEAR_CHANCE)),
        };
        // Within a round, whoever has just moved is a turn ahead.
        let starts_round =
            |&at: &usize| trace[at].player == trace[0].player && (at == 0 || trace[at - 1].player != trace[0].player);
        let leaders =
            Vec::from_iter((0..trace.len()).filter(starts_round).filter_map(|at| Some((at, leader(&trace[at])?))));
        let in_order = Vec::from_iter(leaders.iter().filter_map(|&(_, leader)| leader).chain(winner));
        let changes = in_order.windows(2).filter(|pair| pair[0] != pair[1]).count();

        let judged = trace
            .iter()
            .enumerate()
            .filter(|_| !is_for_points)
            .filter_map(|(at, ply)| Some((at, ply.expected.as_ref()?)));
        let sure = Vec::from_iter(judged.map(|(at, all)| (at, winner.filter(|&winner| all[winner] >= DECISIVE))));
        let kept_from = |ahead: &[(usize, Option<usize>)]| {
            let last_run = ahead.iter().rev().take_while(|(_, who)| *who == winner).last();
            let at = last_run.map_or(trace.len(), |&(at, _)| at);
            (winner.is_some() && !ahead.is_empty()).then(|| at as f64 / trace.len() as f64)
        };
        let lead_changes = (!leaders.is_empty()).then_some(changes as f64);
        Self { is_by_scores, lead_changes, leads_from: kept_from(&leaders), decided_at: kept_from(&sure) }
    }
}

/// The player whose figure is more than `gap` above every other.
fn leader(figures: &[f64], gap: f64) -> Option<usize> {
    let all = || 0..figures.len();
    all().find(|&own| all().all(|other| other == own || figures[own] > figures[other] + gap))
}
