//! Playouts, for MCTS and for ownership.

use super::game::{Fill, State};
use super::size::Size;
use crate::games::{Game, Player, Playouts, Rng, Steps, WinOdds};

/// Turns a playout's lead into its result. It is not one of the fitted curves, so that a new fit does not change play.
const PLAYOUT_ODDS: WinOdds = WinOdds::plain(0.024, 1.0);

impl<S: Size> Fill<S> {
    /// Plays the colour with the highest priority, after scaling each priority by a random factor.
    fn greedy_step(&self, state: &State<S>, rng: &mut Rng) -> State<S> {
        let mut steps = Steps::default();
        self.steps(state, &mut steps);
        let noisy = steps.iter().map(|&(step, priority)| ((priority as usize + 1) * (8 + rng.below(16)), step));
        self.apply(state, noisy.max().unwrap_or_default().1)
    }

    /// Runs a few short playouts and scores each by the evaluation, which is far more accurate than greedy play to
    /// the end.
    pub(super) fn truncated_playouts(&self, state: &State<S>, rng: &mut Rng, playouts: &mut Playouts) {
        const PLAYOUTS: usize = 8;
        const MOVES: usize = 2;
        for _ in 0..PLAYOUTS {
            let mut end = *state;
            for _ in 0..MOVES {
                if !end.is_settled() {
                    end = self.greedy_step(&end, rng);
                }
            }
            let value = if end.player == Player(0) { self.evaluate(&end) } else { -self.evaluate(&end) };
            let lead = f64::from(value) / f64::from(self.unit);
            playouts.record(PLAYOUT_ODDS.chance(lead, end.contested_count as u32) as f32, lead as f32);
        }
    }

    /// How often `player` ends up with each cell when the game is played out.
    pub(super) fn estimate_ownership(&self, state: &State<S>, player: Player) -> Vec<Vec<f64>> {
        let (width, height) = (self.board.width, self.board.height);
        // Large boards get fewer playouts, because each takes longer.
        let playouts = if state.contested_count == 0 { 1 } else { (8000 / (width * height)).clamp(3, 48) };
        let (mut counts, mut rng) = (vec![vec![0.0; width]; height], Rng::new(0));
        for _ in 0..playouts {
            let mut end = *state;
            for _ in 0..width * height {
                if end.contested_count == 0 {
                    break;
                }
                end = self.greedy_step(&end, &mut rng);
            }
            let end = self.with_enclosed(&end);
            let [own, other] = if end.player == player { [end.mine, end.theirs] } else { [end.theirs, end.mine] };
            for (row, counts) in counts.iter_mut().enumerate() {
                for (column, count) in counts.iter_mut().enumerate() {
                    let has = |cells| f64::from(u8::from(self.board.contains(cells, row, column)));
                    *count += (1.0 + has(&own) - has(&other)) / 2.0 / playouts as f64;
                }
            }
        }
        counts
    }
}
