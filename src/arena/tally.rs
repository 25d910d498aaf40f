//! Adding up results. The games of one opening are not independent, so together they make one observation.

use super::record::Ending;
use super::referee::PlayedGame;
use super::seat::Effort;
use super::statistics::{Sample, share_for_elo};
use serde::Serialize;
use std::collections::BTreeMap;

/// Where the SPRT stops, for 5% errors of either kind: ln(0.95 / 0.05).
pub(crate) const SPRT_BOUND: f64 = 2.944;

/// One entrant's results.
#[derive(Clone, Default)]
pub(crate) struct Side {
    pub name: String,
    /// Games in which it alone came first, shared first place, or did not come first.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// By opening: its share of the points.
    pub points: Sample,
    /// By opening: its mean lead over the best rival.
    pub lead: Sample,
    /// By opening: 1 if it forfeited, or was behind in scores summed over the games.
    pub behind: Sample,
    pub forfeits: BTreeMap<Ending, u64>,
    pub effort: Effort,
}

pub(crate) struct Tally {
    pub sides: Vec<Side>,
    pub openings: u64,
    pub games: u64,
    /// Games that were scored as they stood.
    pub adjudicated: u64,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub llr: f64,
    /// `H0` or `H1`, once the test has ended.
    pub accepted: Option<&'static str>,
}

impl Tally {
    pub fn new(names: impl Iterator<Item = String>) -> Self {
        let sides = names.map(|name| Side { name, ..Side::default() }).collect();
        Self { sides, openings: 0, games: 0, adjudicated: 0 }
    }

    pub fn add_opening(&mut self, games: &[PlayedGame]) {
        self.openings += 1;
        self.games += games.len() as u64;
        self.adjudicated += games.iter().filter(|game| game.record.ending.is_adjudication()).count() as u64;
        for (place, side) in self.sides.iter_mut().enumerate() {
            side.add_opening(place, games);
        }
    }

    /// Tests whether the first entrant is `elo1` rather than `elo0` stronger than the second.
    pub fn sprt(&self, (elo0, elo1): (f64, f64)) -> Sprt {
        let llr = self.sides[0].points.log_likelihood_ratio(share_for_elo(elo0), share_for_elo(elo1));
        let accepted = (llr.abs() >= SPRT_BOUND).then_some(if llr > 0.0 { "H1" } else { "H0" });
        Sprt { elo0, elo1, llr, accepted }
    }
}

impl Side {
    fn add_opening(&mut self, place: usize, games: &[PlayedGame]) {
        let (mut points, mut lead, mut forfeited) = (0.0, 0.0, false);
        for PlayedGame { record, sides, .. } in games {
            let is_ours = |player: usize| sides[player].0 == place;
            let won = record.winners.iter().filter(|winner| is_ours(winner.index())).count();
            points += won as f64 / record.winners.len().max(1) as f64;
            match won {
                0 => self.losses += 1,
                _ if won == record.winners.len() => self.wins += 1,
                _ => self.draws += 1,
            }
            let best = |ours: bool| {
                let scores = record.scores.iter().enumerate().filter(|&(player, _)| is_ours(player) == ours);
                scores.filter_map(|(_, score)| score.as_f64()).reduce(f64::max).unwrap_or(0.0)
            };
            lead += best(true) - best(false);
            if record.forfeit.as_ref().is_some_and(|forfeit| is_ours(forfeit.player.index())) {
                *self.forfeits.entry(record.ending).or_default() += 1;
                forfeited = true;
            }
            sides.iter().filter(|&&(side, _)| side == place).for_each(|&(_, effort)| self.effort += effort);
        }
        let anyone_forfeited = games.iter().any(|game| game.record.forfeit.is_some());
        self.points.add(points / games.len() as f64);
        self.lead.add(lead / games.len() as f64);
        self.behind.add(f64::from(u8::from(if anyone_forfeited { forfeited } else { lead < 0.0 })));
    }
}
