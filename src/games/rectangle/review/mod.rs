//! Reviewing a game: where each player's projected lead fell most, and what happened there.

mod causes;
mod chronicle;

use super::State;
use crate::games::{Player, Retrospect, Setback, Tick};
use chronicle::Chronicle;
use std::ops::Range;

const SETBACKS_A_PLAYER: usize = 3;
/// A loss counts from so many cells, and from this share of all that were claimed.
const LEAST_LOSS: (f64, f64) = (2.0, 0.03);

pub(super) fn look_back(start: &State, rounds: &[String], tick: Tick) -> Option<Retrospect> {
    let chronicle = Chronicle::of(start, rounds, tick)?;
    let least = LEAST_LOSS.0.max(LEAST_LOSS.1 * chronicle.claimed());
    let of_player = |player: Player| {
        let margins = Vec::from_iter(chronicle.margins.iter().map(|all| all[player.index()]));
        let setback = |(plies, loss): (Range<usize>, f64)| Setback {
            player,
            start: plies.start,
            end: plies.end,
            loss: (10.0 * loss).round() / 10.0,
            causes: causes::of(&chronicle, player, plies, loss),
        };
        Vec::from_iter(falls(&steadied(&margins), chronicle.span, least).into_iter().map(setback))
    };
    let mut setbacks = Vec::from_iter(start.rules.all_players().flat_map(of_player));
    setbacks.sort_by_key(|setback| (setback.start, setback.player.0));
    Some(Retrospect { expected: chronicle.expected, setbacks })
}

/// Each value as the median of itself and its neighbours. The search for outlines may miss one for a round.
fn steadied(values: &[f64]) -> Vec<f64> {
    let median = |at: usize| match values.get(at.wrapping_sub(1)).zip(values.get(at + 1)) {
        Some((&before, &after)) => values[at].clamp(before.min(after), before.max(after)),
        None => values[at],
    };
    (0..values.len()).map(median).collect()
}

/// The deepest falls that take at most `span` rounds and do not overlap.
fn falls(margins: &[f64], span: usize, least: f64) -> Vec<(Range<usize>, f64)> {
    let mut found: Vec<(Range<usize>, f64)> = vec![];
    while found.len() < SETBACKS_A_PLAYER {
        let all =
            (0..margins.len()).flat_map(|from| (from + 1..margins.len().min(from + span + 1)).map(move |to| from..to));
        let free =
            all.filter(|plies| found.iter().all(|(taken, _)| plies.end <= taken.start || taken.end <= plies.start));
        let falls = free.map(|plies| (plies.clone(), margins[plies.start] - margins[plies.end]));
        let deepest = falls.max_by(|one, other| one.1.total_cmp(&other.1).then(other.0.len().cmp(&one.0.len())));
        let Some(fall) = deepest.filter(|fall| fall.1 >= least) else { break };
        found.push(fall);
    }
    found
}
