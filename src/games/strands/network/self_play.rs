//! Games of self-play in step, which turn the trainer's evaluations into its samples.
//!
//! The trainer sees each board in the middle of a square grid of axial coordinates. `docs/strands-network.md` gives the
//! bytes of inputs and samples.

use super::features::{Extract, FEATURES, legal_cells};
use super::neighbours::MAX_CELLS;
use crate::cpu::Isa;
use crate::games::entry::{Choice, GameBatch, PausedSearch, SelfPlayer, StartSearch};
use crate::games::strands::evaluator::utility;
use crate::games::strands::game::{State, Strands, StrandsHooks};
use crate::games::strands::hex::stride;
use crate::games::strands::setup::Setup;
use crate::games::{
    Evaluation, Evaluator, Game, Hooks, Interrupted, KeepGoing, Player, Prospects, Rng, Step, Steps, ZeroSum,
};
use crate::input::{InputError, parse, within};
use serde::Deserialize;
use serde_json::{Value, json};

/// The λ of TD(λ) for each stone: how far a value target looks ahead.
const LAMBDA: f32 = 0.93;
/// The bytes of a cell in a sample: its features, the targets of policy and ownership, and the position's three.
const SAMPLE: usize = FEATURES + 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    /// The side of the largest board that the grid holds.
    side: u64,
    /// Each game draws one of these.
    layouts: Vec<Value>,
    games: u64,
    /// The stones that a search samples at its root.
    width: u64,
    seed: u64,
}

/// A layout on the trainer's grid.
struct Board {
    game: Strands<4>,
    start: State<4>,
    search: StartSearch<State<4>>,
    /// The length of the grid's rows and columns.
    grid: usize,
}

/// A game in progress.
struct Episode {
    board: usize,
    state: State<4>,
    search: Box<dyn PausedSearch<State<4>>>,
    history: Vec<(State<4>, Choice)>,
}

struct Batch {
    boards: Vec<Board>,
    episodes: Vec<Episode>,
    rng: Rng,
}

/// Starts the games that the trainer's settings ask for.
pub(crate) fn start_self_play<P: SelfPlayer>(settings: &Value) -> Result<Box<dyn GameBatch>, InputError> {
    let settings: Settings = parse(settings, "settings")?;
    let side = within(settings.side, 3..=8, "settings.side", InputError::param)? as usize;
    let games = within(settings.games, 1..=65_536, "settings.games", InputError::param)?;
    let width = within(settings.width, 2..=256, "settings.width", InputError::param)? as usize;
    let boards =
        settings.layouts.iter().map(|layout| Board::new::<P>(layout, side, width)).collect::<Result<Vec<_>, _>>()?;
    if boards.is_empty() {
        return Err(InputError::param("settings.layouts", "give at least one layout"));
    }
    // The first games start at every stage of play, so that they do not all end at once.
    let mut rng = Rng::new(settings.seed);
    let episodes = (0..games).map(|_| Episode::new(&boards, 90, &mut rng)).collect();
    Ok(Box::new(Batch { boards, episodes, rng }))
}

impl Board {
    fn new<P: SelfPlayer>(layout: &Value, side: usize, width: usize) -> Result<Self, InputError> {
        let load =
            || Setup::read(&Value::Null, &json!({"layout": layout})).map(|setup| Strands::new(setup, Isa::chosen()));
        let (game, start) = load()?;
        if game.layout.side() > side {
            let message = format!("a layout of side {} does not fit a grid of side {side}", game.layout.side());
            return Err(InputError::param("settings.layouts", message));
        }
        Ok(Self { game, start, search: P::searches(load()?.0, StrandsHooks, width), grid: 2 * side - 1 })
    }

    /// A cell's index in the grid.
    fn place(&self, cell: usize) -> usize {
        let (stride, margin) = (stride::<4>() as usize, self.grid.div_ceil(2) - self.game.layout.side());
        (cell / stride + margin) * self.grid + cell % stride + margin
    }

    /// Appends a grid of `N` bytes a cell, which start with the cell's features, and returns it.
    fn write_grid<'a, const N: usize>(&self, state: &State<4>, bytes: &'a mut Vec<u8>) -> &'a mut [[u8; N]] {
        let (mut rows, start) = ([[0; FEATURES]; MAX_CELLS], bytes.len());
        self.game.isa.run(Extract(&self.game, state, &mut rows));
        bytes.resize(start + self.grid * self.grid * N, 0);
        let grid = bytes[start..].as_chunks_mut().0;
        for (cell, features) in self.game.all.zip(rows) {
            grid[self.place(cell)][..FEATURES].copy_from_slice(&features.map(|feature| feature as u8));
        }
        grid
    }

    /// Appends a sample for each searched stone of a finished game, the last stone first.
    fn write_samples(&self, history: &[(State<4>, Choice)], end: &State<4>, samples: &mut Vec<u8>) {
        let value = self.game.bounds(end).0 * if end.player == Player(0) { 1 } else { -1 };
        let (result, lead) = (value.signum() as f32, StrandsHooks::lead(&self.game, value) as f32);
        let mut target = 2.0 * utility(0.5 + 0.5 * result, lead) - 1.0;
        for (state, choice) in history.iter().rev() {
            let sign = if state.player == Player(0) { 1.0 } else { -1.0 };
            target = LAMBDA * target + (1.0 - LAMBDA) * sign * (2.0 * choice.utility - 1.0);
            let scalars = [127.0 * target, result, lead].map(|x| (128.5 + sign * x) as u8);
            let grid = self.write_grid::<SAMPLE>(state, samples);
            grid.iter_mut().for_each(|cell| cell[FEATURES + 2..].copy_from_slice(&scalars));
            for &(Step(cell), share) in &choice.policy {
                // The root keeps small probabilities apart in a byte.
                grid[self.place(cell.into())][FEATURES] = (255.0 * share.sqrt() + 0.5) as u8;
            }
            for cell in end.stones[state.player.index()] {
                grid[self.place(cell)][FEATURES + 1] = 1;
            }
        }
    }
}

impl Episode {
    /// Starts on a random board, after random stones on up to `percent` of its cells.
    fn new(boards: &[Board], percent: usize, rng: &mut Rng) -> Self {
        let board = rng.below(boards.len());
        let (game, mut state) = (&boards[board].game, boards[board].start);
        for _ in 0..rng.below(game.all.size() as usize * percent / 100 + 1) {
            let legal: Vec<_> = legal_cells(game, &state).collect();
            state = game.apply(&state, Step(legal[rng.below(legal.len())] as u16));
        }
        Self { board, state, search: (boards[board].search)(state), history: vec![] }
    }
}

/// The trainer's evaluation of one leaf: a logit for each place of the grid, and then the value.
struct Answer<'a> {
    board: &'a Board,
    evaluation: &'a [f32],
}

impl Evaluator<State<4>> for Answer<'_> {
    fn evaluate(
        &mut self,
        leaves: &[&State<4>],
        _: &mut Rng,
        _: KeepGoing,
        evaluations: &mut Vec<Evaluation>,
    ) -> Result<(), Interrupted> {
        let utility = 0.5 + 0.5 * self.evaluation[self.board.grid.pow(2)].clamp(-1.0, 1.0);
        let values = ZeroSum::new(leaves[0].player, Prospects { utility, result: utility, margin: 0.0 });
        evaluations.push(Evaluation { values, visits: 1, nodes: 1 });
        Ok(())
    }

    /// The policy learns every legal cell, also those that the game's own steps leave out.
    fn policy(&mut self, state: &State<4>, steps: &mut Steps) -> bool {
        let (legal, logit) = (legal_cells(&self.board.game, state), |cell| self.evaluation[self.board.place(cell)]);
        let highest = legal.map(logit).fold(f32::MIN, f32::max);
        legal.for_each(|cell| steps.push(Step(cell as u16), (100.0 * (logit(cell) - highest)).round() as i16));
        true
    }

    fn utility(&self, result: f32, margin: f32) -> f32 {
        utility(result, margin)
    }
}

impl GameBatch for Batch {
    fn evaluations_len(&self) -> usize {
        self.episodes.len() * (self.boards[0].grid.pow(2) + 1)
    }

    fn write_inputs(&self, inputs: &mut Vec<u8>) {
        for episode in &self.episodes {
            self.boards[episode.board].write_grid::<FEATURES>(episode.search.leaf(), inputs);
        }
    }

    fn advance(&mut self, evaluations: &[f32], samples: &mut Vec<u8>) {
        let Self { boards, episodes, rng } = self;
        let places = boards[0].grid.pow(2);
        for (episode, evaluation) in episodes.iter_mut().zip(evaluations.chunks(places + 1)) {
            let (board, state) = (&boards[episode.board], episode.state);
            let Some(choice) = episode.search.resume(&mut Answer { board, evaluation }, rng) else { continue };
            let next = board.game.apply(&state, choice.step);
            episode.history.push((state, choice));
            if board.game.is_over(&next) {
                board.write_samples(&episode.history, &next, samples);
                // A quarter of the games start after random stones, as people's positions are not the engine's.
                *episode = Episode::new(boards, if rng.below(4) == 0 { 40 } else { 0 }, rng);
            } else {
                (episode.state, episode.search) = (next, (board.search)(next));
            }
        }
    }
}
