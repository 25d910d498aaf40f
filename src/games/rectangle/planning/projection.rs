//! Margins and chances that are the same whoever asks.
//!
//! A search's own playouts flatter its player, whose plan is fitted to them while the rivals' plans are only guessed.
//! So each final score is projected from the position instead: the score, plus the best prospect times its chance of
//! being closed. What else happens is noise with a Gumbel distribution, which makes the chances a softmax.

use super::proof::max_gains;
use super::prospects::{Prospect, prospects};
use crate::games::Player;
use crate::games::rectangle::board::Board;
use crate::games::rectangle::open_cells::OpenCells;
use crate::games::rectangle::state::State;

/// The scale of the noise when nothing is left in play, in cells.
const MIN_SPREAD: f64 = 0.2;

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
    /// there is time to claim, and of the count of players.
    spread, spread_by_open, spread_by_share, spread_by_players,
    /// How much the prospects' own standard deviation adds to that scale.
    spread_by_risk
}

#[derive(Clone)]
pub(super) struct Standing {
    score: u32,
    /// A proven bound on the cells that the player can still claim.
    pub max_gain: u32,
    pub prospects: Vec<Prospect>,
}

/// What a position shows of every player's future.
#[derive(Clone)]
pub(crate) struct Outlook {
    pub(super) standings: Vec<Standing>,
    /// The logarithms of the open cells, of the share of them in play, and of the count of players.
    log_factors: [f64; 3],
}

/// One player's expected final lead, and the log-odds of winning.
pub(crate) struct Projection {
    pub margin: f64,
    pub logit: f64,
}

impl Outlook {
    pub fn of(state: &State) -> Self {
        Self::new(state, &mut state.board.clone(), &OpenCells::new(&state.board))
    }

    /// `board` and `open` are the state's. The board is left as it was.
    pub(super) fn new(state: &State, board: &mut Board, open: &OpenCells) -> Self {
        let max_gains = max_gains(state, board);
        let standing = |(player, max_gain): (Player, u32)| Standing {
            score: state.scores()[player.index()],
            max_gain,
            prospects: prospects(state, board, open, player, None),
        };
        let factors = [state.board.open.into(), share_in_play(state, state.rounds_left()), state.rules.players.into()];
        let standings = state.rules.all_players().zip(max_gains).map(standing).collect();
        Self { standings, log_factors: factors.map(libm::log) }
    }

    /// `shortfall` is the cells that the player gives up by not playing its best.
    pub fn project(&self, weights: &Weights, player: Player, shortfall: f64) -> Projection {
        let gains: Vec<(f64, f64)> = self.standings.iter().map(|standing| standing.expected_gain(weights)).collect();
        let [open, share, players] = self.log_factors;
        let powers = weights.spread_by_open * open + weights.spread_by_share * share;
        let later = libm::exp(weights.spread + powers + weights.spread_by_players * players);
        let risk = weights.spread_by_risk * weights.spread_by_risk * gains.iter().map(|gain| gain.1).sum::<f64>();
        let spread = (MIN_SPREAD * MIN_SPREAD + later * later + risk).sqrt();

        let projected = |anyone: usize| f64::from(self.standings[anyone].score) + gains[anyone].0;
        let rivals = || (0..self.standings.len()).filter(|&rival| rival != player.index());
        let most_to_rivals = rivals().map(|rival| self.standings[rival].max_gain).max().unwrap_or(0);
        let own = projected(player.index()) - shortfall.min(gains[player.index()].0 + f64::from(most_to_rivals));
        let top_score = self.standings.iter().map(|standing| standing.score).max().unwrap_or(0);
        let can_win = |&rival: &usize| self.standings[rival].score + self.standings[rival].max_gain >= top_score;
        Projection {
            margin: own - expected_maximum(rivals().map(projected), spread),
            logit: (own - expected_maximum(rivals().filter(can_win).map(projected), spread)) / spread,
        }
    }
}

impl Standing {
    /// The mean and the variance of what the best prospect brings.
    fn expected_gain(&self, weights: &Weights) -> (f64, f64) {
        let moments = |prospect: &Prospect| {
            let logit = weights.closing
                + weights.closing_by_time * prospect.log_time
                + weights.closing_by_paint * prospect.painted
                + weights.closing_by_clearance * prospect.clearance
                + weights.closing_if_safe * f64::from(prospect.is_safe);
            let (gain, chance) = (prospect.gain.min(self.max_gain.into()), 1.0 / (1.0 + libm::exp(-logit)));
            (gain * chance, gain * gain * chance * (1.0 - chance))
        };
        self.prospects.iter().map(moments).max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default()
    }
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
