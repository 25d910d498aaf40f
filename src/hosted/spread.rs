//! How far apart the results and the margins lie that one search has seen.

use super::{MAX_PLAYERS, Results};
use crate::games::Player;

/// The whole range of margins counts for this much of the range of results, or for the second where all results are alike.
const MARGIN_WEIGHTS: (f32, f32) = (0.1, 0.5);

#[derive(Clone, Copy)]
pub(super) struct Spread {
    /// The least and the most for each player.
    results: [(f32, f32); MAX_PLAYERS],
    leads: (f64, f64),
    /// Their count, and sums for the covariance of a player's result and lead.
    count: f64,
    sums: [f64; 3],
}

impl Default for Spread {
    fn default() -> Self {
        Self { results: [(f32::MAX, f32::MIN); MAX_PLAYERS], leads: (f64::MAX, f64::MIN), count: 0.0, sums: [0.0; 3] }
    }
}

impl Spread {
    pub fn add(&mut self, results: &Results, player: Player, players: usize) {
        let (result, lead) = (results.each[player.index()], results.points(player).unwrap_or(0.0));
        for (range, result) in self.results.iter_mut().zip(results.each).take(players) {
            *range = (range.0.min(result), range.1.max(result));
        }
        self.leads = (self.leads.0.min(lead), self.leads.1.max(lead));
        self.count += 1.0;
        let terms = [result.into(), lead, f64::from(result) * lead];
        self.sums = std::array::from_fn(|index| self.sums[index] + terms[index]);
    }

    /// The least and the most of the player's results. Until two differ, nothing is known of their scale.
    pub fn range_of(&self, player: Player) -> (f32, f32) {
        Some(self.results[player.index()]).filter(|(least, most)| least < most).unwrap_or((0.0, 1.0))
    }

    /// The nearest results that lie within those seen, for each player of whose scale anything is known.
    pub fn confine(&self, mut results: Results) -> Results {
        for (result, &(least, most)) in
            results.each.iter_mut().zip(&self.results).filter(|(_, range)| range.0 < range.1)
        {
            *result = result.clamp(least, most);
        }
        results
    }

    fn widest(&self) -> Option<f32> {
        self.results.iter().map(|(least, most)| most - least).reduce(f32::max).filter(|&width| width > 0.0)
    }

    pub fn width(&self) -> f32 {
        self.widest().unwrap_or(1.0)
    }

    /// What a point of margin is worth beside the result. It is nothing where low scores win.
    pub fn point(&self) -> f32 {
        let ([results, leads, products], width) = (self.sums, self.leads.1 - self.leads.0);
        let weight = match self.widest().is_some() {
            _ if width <= 0.0 => return 0.0,
            true if products * self.count < results * leads => return 0.0,
            true => MARGIN_WEIGHTS.0,
            false => MARGIN_WEIGHTS.1,
        };
        weight * self.width() / width as f32
    }
}
