//! Which of two models is the better, by games in which each looks one move ahead. Those are so quick that there can be
//! enough of them to tell.

use super::tally::Tally;
use crate::games::Rng;
use crate::model::{Apply, Model, Position, greedy_moves};

/// The pairs of games that go on side by side.
const PAIRS: usize = 16;
const OPENING_MOVES: usize = 4;

struct Game<P> {
    at: P,
    /// The model that has `seat`. The other has the rest.
    side: usize,
    seat: usize,
    rng: Rng,
}

/// Plays some pairs of games. One that is not over after `most_moves` counts as level.
pub(super) fn play_pairs<P: Position + Clone, E>(
    models: [&Model; 2],
    starts: &[P],
    most_moves: usize,
    rng: &mut Rng,
    apply: Apply<P, E>,
) -> Result<Tally, E> {
    let mut games = vec![];
    for pair in 0..PAIRS {
        let (start, seat, seed) = (&starts[rng.below(starts.len())], pair % models[0].layout.players, rng.bits());
        games.extend([0, 1].map(|side| Game { at: start.clone(), side, seat, rng: Rng::new(seed) }));
    }
    for ply in 0..most_moves {
        let mut open = Vec::from_iter(games.iter_mut().filter(|game| game.at.move_count() > 0));
        let next = match ply {
            _ if open.is_empty() => break,
            ..OPENING_MOVES => {
                apply(&Vec::from_iter(open.iter_mut().map(|game| (&game.at, game.at.draw(game.rng.fraction())))))?
            }
            _ => {
                let turns = open.iter_mut().map(|Game { at, side, seat, rng }| {
                    let has_seat = at.mover().is_some_and(|player| player.index() == *seat);
                    (&*at, models[if has_seat { *side } else { 1 - *side }], rng)
                });
                greedy_moves(&mut Vec::from_iter(turns), apply)?
            }
        };
        open.into_iter().zip(next).for_each(|(game, next)| game.at = next);
    }
    let mut tally = Tally::default();
    for pair in games.as_chunks::<2>().0 {
        let [own, other] =
            pair.each_ref().map(|game| game.at.result().map_or(0.5, |results| results[game.seat].into()));
        tally.add(own, other);
    }
    Ok(tally)
}
