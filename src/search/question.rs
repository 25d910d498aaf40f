//! What both turn-based searches are asked and answer, in steps rather than text.

use super::{Outcome, Score, Worker};
use crate::games::{Game, Move, Player, Playouts, Rng, Step, Steps};
use std::sync::Arc;

/// A position to search, in a game that is not over.
pub(super) struct Question<'a, G: Game> {
    pub game: &'a Arc<G>,
    pub state: &'a G::State,
    /// How many best moves are wanted.
    pub lines: usize,
    /// The moves to choose from; empty for all.
    pub moves: &'a [Move],
    pub seed: u64,
    /// Set below full skill: the search must not draw on what stronger searches have found.
    pub handicapped: bool,
}

/// A move, the play expected after it, and its score.
#[derive(Clone)]
pub(super) struct Candidate {
    pub pv: Vec<Move>,
    pub score: Score,
}

pub(super) struct Verdict {
    pub algorithm: &'static str,
    pub depth: u32,
    /// The position's outcome and whether its margin is exact. The first candidate attains both.
    pub proof: Option<(Outcome, bool)>,
    /// Best first, and never empty.
    pub candidates: Vec<Candidate>,
}

/// A search of a [`Question`]; see [`super::Search`].
pub(super) trait TurnSearch: Sync {
    fn work(&self, worker: &mut Worker);
    fn verdict(&self) -> Verdict;
}

pub(crate) fn after<G: Game>(game: &G, state: &G::State, steps: &[Step]) -> G::State {
    steps.iter().fold(state.clone(), |state, &step| game.apply(&state, step))
}

pub(super) fn after_line<G: Game>(game: &G, state: &G::State, line: &[Move]) -> G::State {
    line.iter().fold(state.clone(), |state, steps| after(game, &state, steps))
}

pub(super) fn is_turn_over<G: Game>(game: &G, state: &G::State, mover: Player) -> bool {
    game.player(state) != mover || game.is_over(state)
}

/// Groups steps into whole moves, dropping an unfinished last one.
pub(super) fn whole_moves<G: Game>(game: &G, state: &G::State, steps: &[Step]) -> Vec<Move> {
    let (mut moves, mut turn, mut state) = (vec![], Move::default(), state.clone());
    for &step in steps {
        let mover = game.player(&state);
        turn.push(step);
        state = game.apply(&state, step);
        if is_turn_over(game, &state, mover) {
            moves.push(std::mem::take(&mut turn));
        }
    }
    moves
}

/// Every legal move if each is a single step: those that search lists in its order, then those that it leaves out.
pub(super) fn single_step_moves<G: Game>(game: &G, state: &G::State) -> Option<Vec<Move>> {
    let count = Some(game.legal_move_count(state)).filter(|&count| count <= Step::LIMIT as u64)?;
    let legal = (0..count).map(|index| Some(game.legal_move(state, index)).filter(|steps| steps.len() == 1));
    let (mut moves, ranked) = (legal.collect::<Option<Vec<Move>>>()?, Steps::ranked(game, state));
    let rank = |steps: &Move| ranked.iter().position(|&step| step == steps[0]).unwrap_or(ranked.len());
    moves.sort_by_cached_key(|steps| (game.is_waiting(state, steps), rank(steps)));
    Some(moves)
}

/// `player`'s final lead if the game is over, and otherwise its mean over some playouts.
pub(super) fn expected_margin<G: Game>(game: &G, state: &G::State, player: Player) -> f64 {
    let for_first_player = if game.is_over(state) {
        let scores = game.describe(state).scores;
        scores.first().zip(scores.get(1)).map_or(0.0, |(&first, &second)| f64::from(first) - f64::from(second))
    } else {
        let (mut playouts, mut rng) = (Playouts::new(), Rng::new(0));
        while playouts.count < 32 {
            game.play_out(state, &mut rng, &mut playouts);
        }
        f64::from(playouts.margin) / f64::from(playouts.count)
    };
    if player == Player(0) { for_first_player } else { -for_first_player }
}

/// The score of a line whose margin is a guess. The guess is made to agree with who is favoured.
pub(super) fn inexact_score(outcome: Option<Outcome>, margin: f64, win_probability: f64) -> Score {
    match outcome {
        None if margin * (win_probability - 0.5) < 0.0 => Score::estimate(0.0, win_probability),
        None => Score::estimate(margin, win_probability),
        Some(Outcome::Win) => Score::proven(Outcome::Win, margin.max(1.0), false),
        Some(Outcome::Loss) => Score::proven(Outcome::Loss, margin.min(-1.0), false),
        Some(Outcome::Draw) => Score::proven(Outcome::Draw, 0.0, false),
    }
}
