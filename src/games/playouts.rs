//! What a batch of playouts found.

use super::{Game, Player, Rng, Step, Steps};

/// The tally of the playouts from one position.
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
}

impl Playouts {
    /// The points for a win. Those of a batch in vector lanes must fit in a byte.
    pub(crate) const FULL_POINTS: u8 = 14;

    pub(crate) fn new() -> Self {
        Self { count: 0, wins: 0.0, margin: 0.0, taken: [[0; Step::LIMIT]; 2], points: [[0; Step::LIMIT]; 2] }
    }

    /// Counts one playout, with player 0's result from 0 (lost) to 1 (won) and final lead.
    pub fn record(&mut self, result: f32, margin: f32) {
        self.count += 1;
        self.wins += result;
        self.margin += margin;
    }

    /// Plays uniformly random steps until the result is settled.
    pub(crate) fn play_at_random<G: Game>(&mut self, game: &G, state: &G::State, rng: &mut Rng) {
        /// Where a game allows endless play, the evaluation stands in for the result.
        const MOST_STEPS: usize = 2000;
        let (mut state, mut steps) = (state.clone(), Steps::default());
        let mut taken = [[0u8; Step::LIMIT]; 2];
        let mut steps_left = MOST_STEPS;
        let chance = loop {
            let (lower, upper) = game.bounds(&state);
            if lower > 0 || upper < 0 || lower == upper {
                break 0.5 + 0.5 * (lower + upper).signum() as f64;
            }
            if steps_left == 0 {
                break game.win_probability(&state, game.evaluate(&state));
            }
            steps_left -= 1;
            steps.0.clear();
            game.steps(&state, &mut steps);
            let (step, _) = steps.0[rng.below(steps.0.len())];
            taken[game.player(&state).index()][usize::from(step.0)] = 1;
            state = game.apply(&state, step);
        };
        let result = if game.player(&state) == Player(0) { chance } else { 1.0 - chance } as f32;
        self.record(result, 2.0 * result - 1.0);
        for (player, result) in [result, 1.0 - result].into_iter().enumerate().filter(|_| G::SUITS_RAVE) {
            let points = (f32::from(Self::FULL_POINTS) * result).round() as u16;
            for (step, &took) in taken[player].iter().enumerate() {
                self.taken[player][step] += took;
                self.points[player][step] += u16::from(took) * points;
            }
        }
    }
}
