//! Adding up the games of one line-up. The games of an opening are not independent, so they make one observation.

use super::drama::Drama;
use super::usage::{Usage, Use, kind};
use crate::arena::PlayedGame;
use crate::arena::statistics::{Estimate, Sample};
use crate::arena::tally::Tally;
use serde::Serialize;
use std::collections::BTreeMap;

const MAX_BINS: f64 = 24.0;

/// What the games of one line-up show. A figure that they cannot give is None.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    pub players: String,
    pub games: u64,
    pub distinct_games: u64,
    /// Those that did not end, and were scored as they stood.
    pub adjudicated: u64,
    pub seats: Vec<Seat>,
    /// The share of games with several winners, and of those with none.
    pub draws: Option<Estimate>,
    pub no_winner: Option<Estimate>,
    /// The moves of a game, and the legal moves of a turn.
    pub length: Option<Estimate>,
    pub choices: Option<Estimate>,
    /// The highest final score, its lead over the second, and its lead over the lowest.
    pub top_score: Option<Estimate>,
    pub margin: Option<Estimate>,
    pub spread: Option<Estimate>,
    /// What a lead is measured in: `scores` or `chances`.
    pub lead_by: Option<&'static str>,
    pub lead_changes: Option<Estimate>,
    pub leads_from: Option<Estimate>,
    pub decided_at: Option<Estimate>,
    pub lengths: Vec<Bin>,
    pub scores: Vec<Bin>,
    pub moves: Vec<Use>,
    /// Empty where kinds say no more than the moves do.
    pub kinds: Vec<Use>,
    pub never_chosen: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Seat {
    pub share: Estimate,
    pub score: Option<Estimate>,
}

/// A bar of a histogram: the values from `from`, up to but not including `to`.
#[derive(Serialize)]
pub(crate) struct Bin {
    pub from: f64,
    pub to: f64,
    pub count: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    Share(usize),
    Score(usize),
    Draw,
    NoWinner,
    Length,
    Choices,
    TopScore,
    Margin,
    Spread,
    LeadChanges,
    LeadsFrom,
    DecidedAt,
}

#[derive(Default)]
pub(super) struct Survey {
    players: usize,
    is_for_points: bool,
    is_led_by_scores: bool,
    samples: BTreeMap<Measure, Sample>,
    lengths: Vec<f64>,
    scores: Vec<f64>,
    moves: Usage,
    kinds: Usage,
}

impl Survey {
    pub fn new(players: usize, is_for_points: bool) -> Self {
        Self { players, is_for_points, ..Self::default() }
    }

    pub fn add_opening(&mut self, games: &[PlayedGame]) {
        let mut within = BTreeMap::<Measure, Sample>::new();
        for (measure, value) in games.iter().flat_map(|game| self.measure(game)) {
            within.entry(measure).or_default().add(value);
        }
        for (measure, sample) in within {
            self.samples.entry(measure).or_default().add(sample.value());
        }
        let plies = || games.iter().flat_map(|game| &game.trace);
        self.moves.add(plies(), str::to_owned);
        self.kinds.add(plies(), kind);
    }

    fn measure(&mut self, game: &PlayedGame) -> Vec<(Measure, f64)> {
        let (PlayedGame { record, trace, .. }, has_rivals) = (game, self.players > 1);
        let winners = &record.winners;
        let share = |seat| f64::from(winners.iter().any(|it| it.index() == seat)) / winners.len().max(1) as f64;
        let mut found = Vec::from_iter((0..self.players).map(|seat| (Measure::Share(seat), Some(share(seat)))));
        let legal = Sample::from_iter(trace.iter().filter_map(|ply| Some(ply.legal? as f64)));
        found.extend([
            (Measure::Length, Some(game.length as f64)),
            (Measure::Choices, (!legal.is_empty()).then(|| legal.value())),
            (Measure::Draw, has_rivals.then_some(f64::from(winners.len() > 1))),
            (Measure::NoWinner, has_rivals.then_some(f64::from(winners.is_empty()))),
        ]);
        self.lengths.push(game.length as f64);
        if game.has_scores {
            let mut scores = Vec::from_iter(record.scores.iter().filter_map(serde_json::Number::as_f64));
            found.extend(scores.iter().enumerate().map(|(seat, &score)| (Measure::Score(seat), Some(score))));
            scores.sort_by(|one, other| other.total_cmp(one));
            let behind = |rank: usize| has_rivals.then(|| scores[0] - scores[rank]);
            found.extend([(Measure::TopScore, has_rivals.then_some(scores[0])), (Measure::Margin, behind(1))]);
            found.push((Measure::Spread, behind(self.players - 1).filter(|_| self.players > 2)));
            self.scores.extend(scores);
        }
        if has_rivals {
            let Drama { is_by_scores, lead_changes, leads_from, decided_at } =
                Drama::of(trace, winners, self.is_for_points);
            self.is_led_by_scores |= is_by_scores;
            found.extend([
                (Measure::LeadChanges, lead_changes),
                (Measure::LeadsFrom, leads_from),
                (Measure::DecidedAt, decided_at),
            ]);
        }
        found.into_iter().filter_map(|(measure, value)| Some((measure, value?))).collect()
    }

    /// For at least one game.
    pub fn summary(&self, players: String, tally: &Tally) -> Summary {
        let (share, mean) =
            (|of| self.samples.get(&of).map(Sample::share), |of| self.samples.get(&of).map(Sample::mean));
        let size = |of| mean(of).map(|mean| mean.map(|value| value.clamp(0.0, f64::MAX)));
        let part = |of| mean(of).map(|mean| mean.map(|value| value.clamp(0.0, 1.0)));
        let seat =
            |seat| Seat { share: self.samples[&Measure::Share(seat)].share(), score: mean(Measure::Score(seat)) };
        let (moves, kinds, lead_changes) = (self.moves.list(), self.kinds.list(), size(Measure::LeadChanges));
        Summary {
            players,
            games: tally.games,
            distinct_games: tally.distinct_games(),
            adjudicated: tally.adjudicated,
            seats: (0..self.players).map(seat).collect(),
            draws: share(Measure::Draw),
            no_winner: share(Measure::NoWinner),
            length: size(Measure::Length),
            choices: size(Measure::Choices),
            top_score: mean(Measure::TopScore),
            margin: size(Measure::Margin),
            spread: size(Measure::Spread),
            lead_by: lead_changes.map(|_| if self.is_led_by_scores { "scores" } else { "chances" }),
            lead_changes,
            leads_from: part(Measure::LeadsFrom),
            decided_at: part(Measure::DecidedAt),
            lengths: histogram(&self.lengths),
            scores: histogram(&self.scores),
            never_chosen: moves.iter().rev().filter(|each| each.chosen == 0).map(|each| each.name.clone()).collect(),
            kinds: if kinds.len() > 1 && kinds.len() < moves.len() { kinds } else { vec![] },
            moves,
        }
    }
}

/// Bins of a round width. Whole numbers get whole widths, or some bins would hold more of them than others.
fn histogram(values: &[f64]) -> Vec<Bin> {
    let Some((least, most)) =
        values.iter().map(|&it| (it, it)).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))
    else {
        return vec![];
    };
    let finest = if values.iter().all(|value| value.fract() == 0.0) || least == most { 1.0 } else { 1e-9 };
    let needed = ((most - least) / MAX_BINS).max(finest);
    let power = 10f64.powf(needed.log10().floor());
    let width = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&it| it >= needed).unwrap_or(10.0 * power);
    let place = |value: f64| ((value / width).floor() - (least / width).floor()) as usize;
    let edge = |place: usize| ((least / width).floor() + place as f64) * width;
    let mut bins = Vec::from_iter((0..=place(most)).map(|at| Bin { from: edge(at), to: edge(at + 1), count: 0 }));
    values.iter().for_each(|&value| bins[place(value)].count += 1);
    bins
}
