//! Each player's result, as an estimate or as known.

use super::MAX_PLAYERS;
use super::node::MAX_SCORE;
use super::terms::Terms;
use crate::games::{Player, PlayerValues, Prospects};
use crate::input::excerpt;
use crate::search::{Outcome, Score, rounded};

const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Draw, Outcome::Win];

/// Sums of the same results in different orders differ by less than this, near such a result.
fn rounding(result: f32) -> f32 {
    1e-6 * result.abs().max(1.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Results {
    /// From 0 to 1, or in a game for points of any size.
    pub each: [f32; MAX_PLAYERS],
    lead: Lead,
    known: Option<Known>,
}

/// Where there are scores: one player's expected lead at the end. With two players, it gives the other's too.
/// In a game for points: that player's own points.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Lead {
    points: f64,
    /// A bit for the player who leads by `points`, and one for the player who trails by them.
    sides: (u8, u8),
    is_for_points: bool,
    /// In a game for points, that player's share of the win.
    wins: f32,
}

impl Lead {
    const NONE: Self = Self { points: 0.0, sides: (0, 0), is_for_points: false, wins: 0.0 };

    /// 0 for a player of whose margin it says nothing.
    fn sign(self, player: Player) -> f64 {
        f64::from(self.sides.0 >> player.index() & 1) - f64::from(self.sides.1 >> player.index() & 1)
    }

    fn differs(self, other: Self) -> bool {
        (self.points - other.points).abs() > 1e-6 * self.points.abs().clamp(1.0, 1000.0)
    }
}

/// What holds of results that are the expectation when every player makes the most of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Known {
    /// Three bits for each player: the outcomes that such play can lead to.
    outcomes: u32,
    /// A bit for each player whose result depends on how someone chooses among moves that are equal to them. The
    /// results are then the mean of those choices, and any one choice changes them by at most `spread`.
    tied: u8,
    spread: f32,
    /// Whether the lead depends on such choices, or on what has not been seen.
    is_lead_open: bool,
}

impl Results {
    pub(super) fn read(results: &[f64], terms: Terms, field: &str) -> Result<Self, String> {
        let (players, is_for_points) = (usize::from(terms.players), terms.is_for_points);
        let fits = |&result: &f64| {
            if is_for_points { result.abs() <= MAX_SCORE } else { (0.0..=1.0).contains(&(result as f32)) }
        };
        if results.len() != players || !results.iter().all(fits) {
            let found = excerpt(&format!("{results:?}"), 80);
            let range = if is_for_points { "of at most 1e30" } else { "from 0 to 1" };
            let advice = match is_for_points || results.len() != players {
                true => "",
                false => {
                    ". For plain points, set plays_for_points in Python or playsForPoints in JavaScript, or give the first node forPoints"
                }
            };
            return Err(format!("{field} is {found}; expected a number {range} for each of {players} players{advice}"));
        }
        // Adding zero turns -0 into 0.
        let each = std::array::from_fn(|player| results.get(player).map_or(0.0, |&result| result as f32 + 0.0));
        Ok(Self { each, lead: Lead { is_for_points, ..Lead::NONE }, known: None })
    }

    pub(super) fn expected(each: [f32; MAX_PLAYERS], players: usize) -> Self {
        Self {
            each: std::array::from_fn(|player| if player < players { each[player] } else { 0.0 }),
            lead: Lead::NONE,
            known: None,
        }
    }

    /// What is expected of a game of which nothing is known.
    pub(super) fn par(players: usize) -> Self {
        Self { each: [1.0 / players.max(2) as f32; MAX_PLAYERS], lead: Lead::NONE, known: None }
    }

    /// The same as the end of a game. Those with the best result have won, unless it is 0, or at most half for a lone
    /// player. If they share less than a full result, they have drawn. With points, a lone player needs more than none.
    pub(super) fn ending(self, players: usize) -> Self {
        let (results, is_for_points) = (&self.each[..players], self.lead.is_for_points);
        let best = results.iter().copied().fold(f32::MIN, f32::max);
        let floor = match (is_for_points, players) {
            (true, 2..) => f32::MIN,
            (false, 1) => 0.5,
            _ => 0.0,
        };
        let is_win = (best == 1.0 && !is_for_points) || results.iter().filter(|&&result| result == best).count() == 1;
        let outcome = |result: f32| match result == best && best > floor {
            true if is_win => Outcome::Win,
            true => Outcome::Draw,
            false => Outcome::Loss,
        };
        let outcomes = results.iter().rev().fold(0, |all, &result| all << 3 | 1 << outcome(result) as u32);
        Self { known: Some(Known { outcomes, tied: 0, spread: 0.0, is_lead_open: false }), ..self }
    }

    /// The same with the lead that these scores give a player over the best rival. Without scores, it is taken for level.
    pub fn with_scores(self, scores: Option<&[f64]>, player: Player, players: usize) -> Self {
        let (own, sides) = if players == 2 { (0, (1, 2)) } else { (player.index(), (1 << player.index(), 0)) };
        let lead_in = |scores: &[f64]| {
            let rivals = scores.iter().enumerate().filter(|&(each, _)| each != own).map(|(_, &score)| score);
            scores[own] - rivals.reduce(f64::max).unwrap_or(0.0)
        };
        let results = Self { lead: Lead { points: scores.map_or(0.0, lead_in), sides, ..Lead::NONE }, ..self };
        if scores.is_some() { results } else { results.with_open_margin() }
    }

    /// The same as a player sees them in a game for points. `precise` has them with more digits.
    pub(super) fn as_points(self, precise: Option<&[f64]>, player: Player, players: usize) -> Self {
        let of = |index: usize| precise.map_or(self.each[index].into(), |all| all[index]);
        let points = of(player.index());
        let wins = match players {
            1 => f32::from(points > 0.0),
            _ if (0..players).any(|other| of(other) > points) => 0.0,
            _ => 1.0 / (0..players).filter(|&other| of(other) == points).count() as f32,
        };
        Self { lead: Lead { points, sides: (1 << player.index(), 0), is_for_points: true, wins }, ..self }
    }

    /// The player's lead in scores, if these results tell it.
    pub(super) fn points(&self, player: Player) -> Option<f64> {
        Some(self.lead.sign(player)).filter(|&sign| sign != 0.0).map(|sign| sign * self.lead.points)
    }

    pub(super) fn has_exact_points(&self) -> bool {
        self.known.is_some_and(|known| !known.is_lead_open)
    }

    /// A full result for the player, and nothing for anyone else.
    fn takes_all(&self, player: Player) -> bool {
        let is_right = |(index, &result): (usize, &f32)| result == f32::from(index == player.index());
        !self.lead.is_for_points
            && self.known.is_some_and(|known| known.tied == 0)
            && self.each.iter().enumerate().all(is_right)
    }

    pub(super) fn adds_up_to_1(&self) -> bool {
        (self.each.iter().sum::<f32>() - 1.0).abs() < 1e-4
    }

    /// The player's outcome, if the results are known and only one can come about.
    pub fn outcome(&self, player: Player) -> Option<Outcome> {
        let outcomes = self.known?.outcomes >> (3 * player.index()) & 7;
        OUTCOMES.into_iter().find(|&outcome| outcomes == 1 << outcome as u32)
    }

    /// The score for a player, with an outcome that is proven.
    pub fn score(&self, player: Player, outcome: Option<Outcome>) -> Score {
        let result = f64::from(self.of(player).result);
        let margin = self.points(player).unwrap_or(2.0 * result - 1.0);
        match self.known.is_some_and(|known| known.tied >> player.index() & 1 == 0) {
            true => Score::new(rounded(margin, 2), rounded(result, 4), outcome, true),
            false => Score::estimate(margin, result).with_outcome(outcome),
        }
    }

    /// The score at the end of a game.
    pub fn final_score(&self, player: Player, players: usize) -> Score {
        let results = Vec::from_iter(self.each[..players].iter().map(|&result| f64::from(result)));
        let score = self.score(player, self.outcome(player)).with_expected(&results);
        if self.points(player).is_some() { score } else { self.with_lead_in_results(score, player) }
    }

    /// For a game without scores. Among three or more, half a result is no even game, so the margin is the lead in
    /// expected results.
    pub(super) fn with_lead_in_results(&self, score: Score, player: Player) -> Score {
        let rivals = score.expected().iter().enumerate().filter(|&(each, _)| each != player.index());
        let best = rivals.map(|(_, &result)| result).fold(0.0, f64::max);
        let is_proven = score.win_probability == 1.0 && best == 0.0 || self.known.is_some_and(|known| known.tied == 0);
        if score.expected().len() > 2 { score.with_margin(score.win_probability - best, is_proven) } else { score }
    }

    /// The mean of known results by their weights, for when any of them may come about.
    fn mixture(options: impl Iterator<Item = (Self, f32)>) -> (Self, Known) {
        let (mut sums, mut total, mut lead) = ([0.0; MAX_PLAYERS], 0.0, Lead::NONE);
        let mut all = Known { outcomes: 0, tied: 0, spread: 0.0, is_lead_open: false };
        for (results, weight) in options {
            let (Some(known), weight) = (results.known, f64::from(weight)) else { continue };
            sums.iter_mut().zip(results.each).for_each(|(sum, each)| *sum += f64::from(each) * weight);
            let wins = lead.wins + results.lead.wins * weight as f32;
            lead = Lead { points: lead.points + results.lead.points * weight, wins, ..results.lead };
            total += weight;
            all = Known {
                outcomes: all.outcomes | known.outcomes,
                tied: all.tied | known.tied,
                spread: all.spread.max(known.spread),
                is_lead_open: all.is_lead_open || known.is_lead_open,
            };
        }
        let lead = Lead { points: lead.points / total, wins: lead.wins / total as f32, ..lead };
        (Self { each: sums.map(|sum| (sum / total) as f32), lead, known: None }, all)
    }

    /// The least and the most that a player's known result can be.
    fn range(&self, player: Player) -> (f32, f32) {
        let spread = self.known.filter(|known| known.tied >> player.index() & 1 == 1).map_or(0.0, |known| known.spread);
        (self.each[player.index()] - spread, self.each[player.index()] + spread)
    }
}

impl PlayerValues for Results {
    const EVEN: Self = Self { each: [0.5; MAX_PLAYERS], lead: Lead::NONE, known: None };

    #[inline]
    fn of(&self, player: Player) -> Prospects {
        let utility = self.each[player.index() % MAX_PLAYERS];
        let result = if self.lead.is_for_points { self.lead.wins } else { utility };
        Prospects { utility, result, margin: self.points(player).map_or(2.0 * result - 1.0, |it| it as f32) }
    }

    #[inline]
    fn shifted(self, from: Self, to: Self, weight: f32) -> Self {
        let each = std::array::from_fn(|player| self.each[player] + (to.each[player] - from.each[player]) * weight);
        let points = self.lead.points + (to.lead.points - from.lead.points) * f64::from(weight);
        let wins = self.lead.wins + (to.lead.wins - from.lead.wins) * weight;
        let (sides, is_for_points) =
            (self.lead.sides.max(to.lead.sides), self.lead.is_for_points || to.lead.is_for_points);
        Self { each, lead: Lead { points, sides, is_for_points, wins }, known: None }
    }

    fn settled(self, player: Player, Prospects { result, .. }: Prospects) -> Self {
        let mut each = [0.0; MAX_PLAYERS];
        (each[player.index()], each[player.opponent().index()]) = (result, 1.0 - result);
        Self { each, ..self }.ending(2).with_open_margin()
    }

    #[inline]
    fn is_known(&self) -> bool {
        self.known.is_some()
    }

    #[inline]
    fn estimated(self) -> Self {
        Self { known: None, ..self }
    }

    fn exact_margin(&self, player: Player) -> Option<f64> {
        self.points(player).filter(|_| self.has_exact_points())
    }

    fn with_open_margin(self) -> Self {
        Self { known: self.known.map(|known| Known { is_lead_open: true, ..known }), ..self }
    }

    /// With a margin, there may be a better win.
    fn is_ideal(&self, player: Player) -> bool {
        self.takes_all(player) && self.points(player).is_none()
    }

    fn of_choice(chooser: Option<Player>, options: impl Iterator<Item = (Self, f32)> + Clone) -> Self {
        let Some(player) = chooser else {
            let (mean, known) = Self::mixture(options);
            return Self { known: Some(known), ..mean };
        };
        let options = options.map(|(results, _)| results);
        let can_take_all = options.clone().any(|results| results.takes_all(player));
        let options = options.filter(move |results| !can_take_all || results.takes_all(player));
        let most =
            |part: fn((f32, f32)) -> f32| options.clone().map(|each| part(each.range(player))).fold(f32::MIN, f32::max);
        let (sure, expected) = (most(|(least, _)| least), most(|(least, most)| (least + most) / 2.0));
        let best = options.clone().filter(|results| results.each[player.index()] >= expected - rounding(expected));
        let (mut mean, _) = Self::mixture(best.clone().map(|results| (results, 1.0)));
        let widest = best.filter_map(|results| results.points(player)).reduce(f64::max);
        mean.lead.points = widest.map_or(mean.lead.points, |points| points * mean.lead.sign(player));
        // Ties further on can make another move the best.
        let possible = options.filter(|results| results.range(player).1 >= sure - rounding(sure));
        let (_, mut known) = Self::mixture(possible.clone().map(|results| (results, 1.0)));
        let chooses_lead = widest.is_some() && known.tied >> player.index() & 1 == 0;
        known.is_lead_open |= !chooses_lead && possible.clone().any(|results| results.lead.differs(mean.lead));
        known.is_lead_open |=
            possible.clone().any(|results| (results.lead.wins - mean.lead.wins).abs() > rounding(1.0));
        let inherited = known.spread;
        for (index, gap) in
            possible.flat_map(|results| (0..MAX_PLAYERS).map(move |at| (at, (results.each[at] - mean.each[at]).abs())))
        {
            if gap > rounding(mean.each[index]) {
                (known.tied, known.spread) = (known.tied | 1 << index, known.spread.max(gap + inherited));
            }
        }
        Self { known: Some(known), ..mean }
    }
}
