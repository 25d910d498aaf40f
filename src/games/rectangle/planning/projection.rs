//! Margins and chances that are the same whoever asks.
//!
//! A search's own playouts flatter its player, whose plan is fitted to them while the rivals' plans are only guessed.
//! So each final score is projected from the position instead: the score, plus what this round is sure to bring, plus
//! what the best prospect adds to that times its chance of being closed. What else happens is noise with a Gumbel
//! distribution, which makes the chances a softmax.

use super::proof::{max_gains, min_gains};
use super::prospects::{Prospect, prospects};
use crate::games::Player;
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::Rect;
use crate::games::rectangle::open_cells::OpenCells;
use crate::games::rectangle::state::State;

/// The scale of the noise when nothing is left in play, in cells.
const MIN_SPREAD: f64 = 0.2;
/// The scale is fitted to who wins, and final scores vary more than it says. With this factor, the best of several
/// rivals ends where it is expected to, on average.
const RIVALS_SPREAD: f64 = 1.5;
/// The log-odds of a win that one move makes sure of. They are finite, since the player may not find that move.
const MAX_LOGIT: f64 = 10.0;

/// Declares the fitted weights, so that their names and order are written once.
macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident),*) => {
        #[derive(Clone, Copy)]
        pub(crate) struct Weights {
            $($(#[$doc])* pub $name: f64),*
        }

        impl Weights {
            pub fn named_values(self) -> Vec<(&'static str, f64)> {
                vec![$((stringify!($name), self.$name)),*]
            }

            /// `values` are in the order of [`Self::named_values`].
            pub fn from_values(values: &[f64]) -> Self {
                let [$($name),*] = values.try_into().expect("there is a value for each weight");
                Self { $($name),* }
            }
        }
    };
}

weights! {
    /// The log-odds that a prospect is closed: a constant, and a weight for each of its features.
    closing, closing_by_time, closing_by_paint, closing_by_clearance, closing_if_safe,
    /// The logarithm of the noise's scale: a constant, and the powers of the open cells, of the share of them that
    /// there is time to claim, and of half the count of players.
    spread, spread_by_open, spread_by_share, spread_by_players,
    /// How much the prospects' own standard deviation adds to that scale.
    spread_by_risk,
    /// How much the favourite's lead adds to it, and that lead's power: upsets are more common than a fixed scale would
    /// make them.
    spread_by_lead, lead_power
}

#[derive(Clone)]
pub(super) struct Standing {
    score: u32,
    /// Proven bounds on the cells that the player can still claim: with its best move in this round, and at all.
    pub min_gain: u32,
    pub max_gain: u32,
    pub prospects: Vec<Prospect>,
}

/// What a position shows of every player's future.
#[derive(Clone)]
pub(crate) struct Outlook {
    pub(super) standings: Vec<Standing>,
    open: u32,
    /// The logarithms of the open cells, of the share of them in play, and of half the count of players.
    log_factors: [f64; 3],
}

/// One player's expected final lead, and the log-odds of winning.
pub(crate) struct Projection {
    pub margin: f64,
    pub logit: f64,
}

impl Projection {
    pub fn chance(&self) -> f64 {
        logistic(self.logit)
    }
}

impl Outlook {
    pub fn of(state: &State) -> Self {
        Self::new(state, &mut state.board.clone(), &OpenCells::new(&state.board))
    }

    /// `board` and `open` are the state's. The board is left as it was.
    pub(super) fn new(state: &State, board: &mut Board, open: &OpenCells) -> Self {
        let (min_gains, max_gains) = (min_gains(state, board), max_gains(state, board));
        let standing = |player: Player| Standing {
            score: state.scores()[player.index()],
            min_gain: min_gains[player.index()],
            max_gain: max_gains[player.index()],
            prospects: prospects(state, board, open, player, None),
        };
        let factors =
            [state.board.open.into(), share_in_play(state, state.rounds_left()), f64::from(state.rules.players) / 2.0];
        let standings = state.rules.all_players().map(standing).collect();
        Self { standings, open: state.board.open, log_factors: factors.map(libm::log) }
    }

    /// `shortfall` is the cells that the player gives up by not playing its best.
    pub fn project(&self, weights: &Weights, player: Player, shortfall: f64) -> Projection {
        let (own, all) = (player.index(), 0..self.standings.len());
        let others = |one: usize| all.clone().filter(move |&other| other != one);
        let score = |anyone: usize| f64::from(self.standings[anyone].score);
        // What one player is sure to claim is lost to the others.
        let ceiling = |anyone: usize, floor: &dyn Fn(usize) -> f64| {
            let left = f64::from(self.open) - others(anyone).map(floor).fold(0.0, f64::max);
            left.min(self.standings[anyone].max_gain.into())
        };
        let sure = |anyone: usize| f64::from(self.standings[anyone].min_gain);
        let gain = |anyone: usize| self.standings[anyone].expected_gain(weights, ceiling(anyone, &sure));
        let gains: Vec<(f64, f64)> = all.clone().map(gain).collect();
        let projected = |anyone: usize| score(anyone) + gains[anyone].0;
        let lead = |anyone: usize| projected(anyone) - others(anyone).map(projected).fold(0.0, f64::max);
        let spread =
            self.spread(weights, gains.iter().map(|gain| gain.1).sum(), all.clone().map(lead).fold(0.0, f64::max));

        let most_to_rivals = others(own).map(|rival| self.standings[rival].max_gain).max().unwrap_or(0);
        let own_score = projected(own) - shortfall.min(gains[own].0 + f64::from(most_to_rivals));
        // A move that is not the best may let the sure gain go.
        let floor = |anyone: usize| if anyone == own && shortfall > 0.0 { 0.0 } else { sure(anyone) };
        let top_score = all.clone().map(|anyone| score(anyone) + floor(anyone)).fold(0.0, f64::max);
        let can_win = |&anyone: &usize| score(anyone) + ceiling(anyone, &floor) >= top_score;
        let logit = (own_score - expected_maximum(others(own).filter(can_win).map(projected), spread)) / spread;
        Projection {
            margin: own_score - expected_maximum(others(own).map(projected), RIVALS_SPREAD * spread),
            logit: if can_win(&own) { logit.clamp(-MAX_LOGIT, MAX_LOGIT) } else { -MAX_LOGIT },
        }
    }

    /// The outlines that a player seems to be on, each with its gain and the share of it that is painted.
    pub fn outlines(&self, player: Player) -> impl Iterator<Item = (Rect, f64, f64)> {
        self.standings[player.index()].prospects.iter().map(|each| (each.rect, each.gain, each.painted))
    }

    /// The scale of the noise, given the variance of all prospects and the favourite's projected lead.
    fn spread(&self, weights: &Weights, variance: f64, lead: f64) -> f64 {
        let [open, share, players] = self.log_factors;
        let powers = weights.spread_by_open * open + weights.spread_by_share * share;
        let later = libm::exp(weights.spread + powers + weights.spread_by_players * players);
        let risk = weights.spread_by_risk * weights.spread_by_risk * variance;
        let by_lead = weights.spread_by_lead * later;
        // With a higher power, a larger lead could give a smaller chance.
        let power = weights.lead_power.min(2.0);
        let upsets = if lead * later > 0.0 { by_lead * by_lead * libm::pow(lead / later, power) } else { 0.0 };
        (MIN_SPREAD * MIN_SPREAD + later * later + risk + upsets).sqrt()
    }
}

impl Standing {
    /// The mean and the variance of the sure gain and what the best prospect adds to it, up to `ceiling` cells.
    fn expected_gain(&self, weights: &Weights, ceiling: f64) -> (f64, f64) {
        let sure = f64::from(self.min_gain);
        let moments = |prospect: &Prospect| {
            let logit = weights.closing
                + weights.closing_by_time * prospect.log_time
                + weights.closing_by_paint * prospect.painted
                + weights.closing_by_clearance * prospect.clearance
                + weights.closing_if_safe * f64::from(prospect.is_safe);
            let (gain, chance) = ((prospect.gain.min(ceiling) - sure).max(0.0), logistic(logit));
            (sure + gain * chance, gain * gain * chance * (1.0 - chance))
        };
        self.prospects.iter().map(moments).max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or((sure, 0.0))
    }
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

/// The mean of the greatest value, when each has Gumbel noise of this scale: their log-sum-exp. Of no values, minus
/// infinity.
fn expected_maximum(values: impl Iterator<Item = f64> + Clone, spread: f64) -> f64 {
    let top = values.clone().fold(f64::NEG_INFINITY, f64::max);
    top + spread * libm::log(values.map(|value| libm::exp((value - top) / spread)).sum())
}

/// About what part of the open cells gets claimed in so many rounds.
pub(super) fn share_in_play(state: &State, rounds: u32) -> f64 {
    let steps = f64::from(rounds) * state.rules.all_robots() as f64;
    steps / (steps + 0.5 * f64::from(state.board.open) + 1.0)
}
