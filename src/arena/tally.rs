//! Adding up results. The games of one opening are not independent, so together they make one observation.

use super::record::Ending;
use super::referee::PlayedGame;
use super::seat::Effort;
use super::statistics::{Sample, share_for_elo};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

/// Where the SPRT stops, for 5% errors of either kind: ln(0.95 / 0.05).
pub(crate) const SPRT_BOUND: f64 = 2.944;

/// One entrant's results.
#[derive(Clone, Default)]
pub(crate) struct Side {
    pub name: String,
    /// For each of its seats in each game: whether that alone came first, shared first place, or did not come first.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// By opening: the share of the points that one of its seats got.
    pub points: Sample,
    /// By opening: the mean score of its seats, less that of the best other entrant's.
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
    /// The keys of the games.
    played: HashSet<u64>,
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
        Self { sides, openings: 0, games: 0, adjudicated: 0, played: HashSet::new() }
    }

    /// How many of the games differ in their start or their moves.
    pub fn distinct_games(&self) -> u64 {
        self.played.len() as u64
    }

    pub fn add_opening(&mut self, games: &[PlayedGame]) {
        self.openings += 1;
        self.games += games.len() as u64;
        self.adjudicated += games.iter().filter(|game| game.record.ending.is_adjudication()).count() as u64;
        self.played.extend(games.iter().map(PlayedGame::key));
        let contests = match games[0].sides.len() {
            1 => vec![Contest::of_lone_players(games)],
            _ => games.iter().map(Contest::of).collect(),
        };
        let entrants = self.sides.len();
        for (place, side) in self.sides.iter_mut().enumerate() {
            side.add_opening(place, entrants, &contests);
        }
    }

    /// Tests whether the first entrant is `elo1` rather than `elo0` stronger than the second.
    pub fn sprt(&self, (elo0, elo1): (f64, f64)) -> Sprt {
        let llr = self.sides[0].points.log_likelihood_ratio(share_for_elo(elo0), share_for_elo(elo1));
        let accepted = (llr.abs() >= SPRT_BOUND).then_some(if llr > 0.0 { "H1" } else { "H0" });
        Sprt { elo0, elo1, llr, accepted }
    }
}

/// How each seat did in a game.
struct Contest(Vec<Finish>);

struct Finish {
    side: usize,
    effort: Effort,
    score: f64,
    is_first: bool,
    forfeit: Option<Ending>,
}

impl Contest {
    fn of(PlayedGame { record, sides, .. }: &PlayedGame) -> Self {
        let finish = |(player, &(side, effort)): (usize, &(usize, Effort))| Finish {
            side,
            effort,
            score: record.scores.get(player).and_then(serde_json::Number::as_f64).unwrap_or(0.0),
            is_first: record.winners.iter().any(|winner| winner.index() == player),
            forfeit: record.forfeit.as_ref().filter(|it| it.player.index() == player).map(|_| record.ending),
        };
        Self(sides.iter().enumerate().map(finish).collect())
    }

    /// Entrants who each played the opening alone are ranked by whether they won, and then by their scores.
    fn of_lone_players(games: &[PlayedGame]) -> Self {
        let mut all = Vec::from_iter(games.iter().flat_map(|game| Self::of(game).0));
        let merits = Vec::from_iter(all.iter().map(|each| (each.forfeit.is_none(), each.is_first, each.score)));
        for (each, own) in all.iter_mut().zip(&merits) {
            each.is_first = merits.iter().all(|other| other <= own);
        }
        Self(all)
    }
}

impl Side {
    fn add_opening(&mut self, place: usize, entrants: usize, contests: &[Contest]) {
        let all = || contests.iter().flat_map(|contest| &contest.0);
        let (mut points, mut forfeited) = (vec![], false);
        for Contest(seats) in contests {
            let firsts = seats.iter().filter(|each| each.is_first).count();
            for own in seats.iter().filter(|each| each.side == place) {
                points.push(f64::from(u8::from(own.is_first)) / firsts.max(1) as f64);
                *match (own.is_first, firsts) {
                    (false, _) => &mut self.losses,
                    (true, 1) => &mut self.wins,
                    _ => &mut self.draws,
                } += 1;
                own.forfeit.inspect(|&ending| *self.forfeits.entry(ending).or_default() += 1);
                forfeited |= own.forfeit.is_some();
                self.effort += own.effort;
            }
        }
        let score_of = |side: usize| {
            let scores = || all().filter(|each| each.side == side).map(|each| each.score);
            scores().sum::<f64>() / scores().count() as f64
        };
        let best_rival = (0..entrants).filter(|&side| side != place).map(score_of).reduce(f64::max);
        let (lead, anyone_forfeited) =
            (score_of(place) - best_rival.unwrap_or(0.0), all().any(|it| it.forfeit.is_some()));
        self.points.add(points.iter().sum::<f64>() / points.len() as f64);
        self.lead.add(lead);
        self.behind.add(f64::from(u8::from(if anyone_forfeited { forfeited } else { lead < 0.0 })));
    }
}
