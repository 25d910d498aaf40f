//! The results of a batch of playouts, and the default playout.

use super::{Game, Player, Rng, Step, Steps};
use arrayvec::ArrayVec;

/// The tally of the playouts from one position, which [`Game::play_out`] fills.
///
/// In this game the players take turns to claim one of six cells, worth 0 to 5 points:
///
/// ```
/// use kibitzer::{Game, Player, Playouts, Rng, Step, Steps};
/// # use kibitzer::{Description, Value};
///
/// struct Claim;
///
/// impl Game for Claim {
///     /// A bit for each claimed cell, and player 0's lead.
///     type State = (u8, i32);
///
///     const SUITS_RAVE: bool = true;
///
///     fn play_out(&self, state: &Self::State, rng: &mut Rng, playouts: &mut Playouts) {
///         let (mut state, mut steps, mut played) = (*state, Steps::default(), vec![]);
///         while !self.is_over(&state) {
///             steps.clear();
///             self.steps(&state, &mut steps);
///             let (step, _priority) = steps[rng.below(steps.len())];
///             played.push((self.player(&state), step));
///             state = self.apply(&state, step);
///         }
///         let (_, lead) = state;
///         playouts.record_with_steps(0.5 + 0.5 * lead.signum() as f32, lead as f32, played);
///     }
///
///     // The required methods are left out here.
/// #   fn player(&self, state: &Self::State) -> Player { Player(state.0.count_ones() as u8 % 2) }
/// #   fn is_over(&self, state: &Self::State) -> bool { state.0 == 63 }
/// #   fn steps(&self, state: &Self::State, steps: &mut Steps) {
/// #       (0..6).filter(|cell| state.0 >> cell & 1 == 0).for_each(|cell| steps.push(Step(cell), 0));
/// #   }
/// #   fn apply(&self, state: &Self::State, Step(cell): Step) -> Self::State {
/// #       (state.0 | 1 << cell, state.1 + [1, -1][self.player(state).index()] * i32::from(cell))
/// #   }
/// #   fn bounds(&self, state: &Self::State) -> (Value, Value) {
/// #       if self.is_over(state) { (state.1, state.1) } else { (-15, 15) }
/// #   }
/// #   fn evaluate(&self, _: &Self::State) -> Value { 0 }
/// #   fn key(&self, state: &Self::State) -> u64 { Rng::new((state.1 as u64) << 8 | u64::from(state.0)).bits() }
/// #   fn describe(&self, state: &Self::State) -> Description {
/// #       Description::new(serde_json::json!({}), serde_json::json!(state), vec![0, 0])
/// #   }
/// #   fn format_move(&self, steps: &[Step]) -> String { steps[0].0.to_string() }
/// }
/// # kibitzer::check_game(&Claim, &(0, 0), 10, 0).unwrap();
/// ```
#[derive(Clone, Debug)]
pub struct Playouts {
    pub(crate) count: u32,
    /// Player 0's wins, a draw counting half.
    pub(crate) wins: f32,
    /// The sum of player 0's final leads.
    pub(crate) margin: f32,
    /// For RAVE, by player and step: the playouts in which the player took the step, and the points won in those.
    pub(crate) taken: [[u8; Step::LIMIT]; 2],
    pub(crate) points: [[u16; Step::LIMIT]; 2],
    /// A recorded result outside 0 to 1, and a recorded step or player out of range, for `check_game` to report.
    pub(super) invalid_result: Option<f32>,
    pub(super) invalid_step: Option<(Player, Step)>,
}

impl Playouts {
    /// The RAVE points for a win. Strands sums the points of 8 playouts in a byte, which limits this.
    pub(crate) const FULL_POINTS: u8 = 14;

    pub(crate) fn new() -> Self {
        Self {
            count: 0,
            wins: 0.0,
            margin: 0.0,
            taken: [[0; Step::LIMIT]; 2],
            points: [[0; Step::LIMIT]; 2],
            invalid_result: None,
            invalid_step: None,
        }
    }

    /// Counts one playout, with player 0's result from 0 (lost) to 1 (won) and final lead.
    pub fn record(&mut self, result: f32, margin: f32) {
        if !(0.0..=1.0).contains(&result) {
            self.invalid_result = Some(result);
        }
        self.count += 1;
        self.wins += result;
        self.margin += margin;
    }

    /// As [`Playouts::record`], and credits the result to each step that a player took in the playout. MCTS reads
    /// these RAVE tallies if [`Game::SUITS_RAVE`] is set.
    ///
    /// A step counts once for a player, however often it was taken. A step or player out of range is ignored.
    pub fn record_with_steps(&mut self, result: f32, margin: f32, steps: impl IntoIterator<Item = (Player, Step)>) {
        self.record(result, margin);
        let points =
            [result, 1.0 - result].map(|result| (f32::from(Self::FULL_POINTS) * result.clamp(0.0, 1.0)).round() as u16);
        let mut seen = [[false; Step::LIMIT]; 2];
        for (player, step) in steps {
            let (side, number) = (player.index(), usize::from(step.0));
            if side >= 2 || number >= Step::LIMIT {
                self.invalid_step = Some((player, step));
            } else if !std::mem::replace(&mut seen[side][number], true) && self.taken[side][number] < u8::MAX {
                // A full tally takes no more points either, so its mean stays right.
                self.taken[side][number] += 1;
                self.points[side][number] += points[side];
            }
        }
    }

    /// Plays uniformly random steps until the result is settled.
    pub(crate) fn play_at_random<G: Game>(&mut self, game: &G, state: &G::State, rng: &mut Rng) {
        /// A playout this long is scored by the evaluation, because a game may allow endless play.
        const MAX_STEPS: usize = 2000;
        let (mut state, mut steps) = (state.clone(), Steps::default());
        let mut played = ArrayVec::<(Player, Step), MAX_STEPS>::new();
        let chance = loop {
            let (lower, upper) = game.bounds(&state);
            if lower > 0 || upper < 0 || lower == upper {
                break 0.5 + 0.5 * (lower + upper).signum() as f64;
            }
            if played.is_full() {
                break game.win_probability(&state, game.evaluate(&state));
            }
            steps.clear();
            game.steps(&state, &mut steps);
            let (step, _) = steps[rng.below(steps.len())];
            played.push((game.player(&state), step));
            state = game.apply(&state, step);
        };
        let result = if game.player(&state) == Player(0) { chance } else { 1.0 - chance } as f32;
        if G::SUITS_RAVE {
            self.record_with_steps(result, 2.0 * result - 1.0, played.iter().copied());
        } else {
            self.record(result, 2.0 * result - 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(playouts: &Playouts, player: usize, step: usize) -> (u8, u16) {
        (playouts.taken[player][step], playouts.points[player][step])
    }

    #[test]
    fn a_step_counts_once_a_playout_with_its_own_players_result() {
        let mut playouts = Playouts::new();
        playouts.record_with_steps(1.0, 3.0, [(Player(0), Step(7)), (Player(1), Step(7)), (Player(0), Step(7))]);
        playouts.record_with_steps(0.5, 0.0, [(Player(1), Step(7)), (Player(0), Step(511))]);
        assert_eq!((playouts.count, playouts.wins, playouts.margin), (2, 1.5, 3.0));
        assert_eq!([tally(&playouts, 0, 7), tally(&playouts, 1, 7)], [(1, 14), (2, 7)]);
        assert_eq!([tally(&playouts, 0, 511), tally(&playouts, 1, 511)], [(1, 7), (0, 0)]);
    }

    #[test]
    fn tallies_survive_misuse() {
        let mut playouts = Playouts::new();
        for _ in 0..10_000 {
            playouts.record_with_steps(1e9, 0.0, [(Player(2), Step(1)), (Player(0), Step(512)), (Player(0), Step(1))]);
        }
        assert_eq!([tally(&playouts, 0, 1), tally(&playouts, 1, 1)], [(255, 255 * 14), (0, 0)]);
    }
}
