//! The network as MCTS's evaluator.

use super::game::{State, Strands};
use super::network::{Network, Output, Scratch};
use super::odds;
use crate::games::{Evaluation, Evaluator, Game, Interrupted, KeepGoing, Player, Prospects, Rng, Step, Steps, ZeroSum};

/// An evaluation counts as this many nodes for each cell of the board: playouts take a like time.
const NODES_PER_CELL: u32 = 3;

pub(super) struct NetworkEvaluator<'a, const W: usize> {
    game: &'a Strands<W>,
    /// Made at the first evaluation, since some evaluators serve only to report.
    scratch: Option<Scratch>,
    policy: [f32; 256],
}

impl<const W: usize> Strands<W> {
    pub(super) fn nodes_per_evaluation(&self) -> u32 {
        NODES_PER_CELL * self.all.size() as u32
    }
}

impl<'a, const W: usize> NetworkEvaluator<'a, W> {
    pub fn new(game: &'a Strands<W>) -> Self {
        Self { game, scratch: None, policy: [0.0; 256] }
    }

    fn run(&mut self, state: &State<W>, keep_going: &mut dyn FnMut() -> bool) -> Option<Output> {
        Network::SHIPPED.evaluate(self.game, state, self.scratch.get_or_insert_default(), keep_going)
    }
}

/// What the network's value was trained to predict, from 0 to 1: mostly the result, and a little the lead.
pub(super) fn utility(result: f32, margin: f32) -> f32 {
    0.7 * result + 0.3 * (0.5 + 0.5 * libm::tanhf(margin / 10.0))
}

impl<const W: usize> Evaluator<State<W>> for NetworkEvaluator<'_, W> {
    fn evaluate(
        &mut self,
        leaves: &[&State<W>],
        _: &mut Rng,
        keep_going: KeepGoing,
        evaluations: &mut Vec<Evaluation>,
    ) -> Result<(), Interrupted> {
        for state in leaves {
            let output = self.run(state, keep_going).ok_or(Interrupted::Halted)?;
            self.policy = output.policy;
            let prospects = Prospects { utility: 0.5 + 0.5 * output.value, result: output.win, margin: output.lead };
            let (values, nodes) = (ZeroSum::new(state.player, prospects), self.game.nodes_per_evaluation());
            evaluations.push(Evaluation { values, visits: 1, nodes });
        }
        Ok(())
    }

    fn policy(&mut self, state: &State<W>, steps: &mut Steps) -> bool {
        self.game.steps(state, steps);
        for (Step(cell), priority) in &mut steps.0 {
            // Where every cell of a number must be covered, the game lists one, which stands for them all.
            let number = self.game.number_on[usize::from(*cell)];
            let pool = self.game.numbered[usize::from(number)] & self.game.empty(state);
            let is_forced = state.left == 0 && pool.size() == u64::from(self.game.max_stones(state, number));
            let logit = match is_forced {
                true => libm::logf(pool.map(|cell| libm::expf(self.policy[cell].clamp(-80.0, 80.0))).sum()),
                false => self.policy[usize::from(*cell)],
            };
            *priority = (100.0 * logit) as i16;
        }
        true
    }

    fn utility(&self, result: f32, margin: f32) -> f32 {
        utility(result, margin)
    }

    fn win_probability(&self, state: &State<W>, prospects: Prospects) -> f64 {
        let result = f64::from(prospects.result).clamp(1e-5, 1.0 - 1e-5);
        odds::NETWORK.chance(libm::log(result / (1.0 - result)), self.game.empty(state).size() as u32)
    }

    fn ownership(&mut self, state: &State<W>, player: Player) -> Option<Vec<Vec<f64>>> {
        let (game, output) = (self.game, self.run(state, &mut || true)?);
        let chance = |cell: usize| match state.stones.iter().position(|stones| stones.contains(cell)) {
            Some(owner) => f64::from(owner == player.index()),
            None => {
                let logit = if state.player == player { output.ownership[cell] } else { -output.ownership[cell] };
                1.0 / (1.0 + libm::exp(-f64::from(logit)))
            }
        };
        let rows = game.layout.lengths().into_iter().enumerate();
        Some(rows.map(|(row, length)| (0..length).map(|place| chance(game.cell(row, place))).collect()).collect())
    }
}
