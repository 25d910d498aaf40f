//! A player that takes any legal move with equal chance.

use super::{Driver, Reply, Turn};
use crate::arena::openings::{Opening, nth_seed, random_move};
use crate::engine::any_position::AnyPosition;
use crate::games::Rng;
use crate::process::Fault;
use std::time::Duration;

#[derive(Default)]
pub(super) struct Random {
    /// The position, and how many moves led to it.
    game: Option<(Box<dyn AnyPosition>, usize)>,
}

impl Driver for Random {
    fn new_game(&mut self, _: Duration) -> Result<(), Fault> {
        Ok(())
    }

    fn set_position(&mut self, game: &Opening, _: Duration) -> Result<(), Fault> {
        self.game = Some((game.position.clone(), game.moves().len()));
        Ok(())
    }

    fn search(&mut self, turn: &Turn, _: Duration) -> Result<Reply, Fault> {
        let (position, ply) = self.game.as_ref().ok_or(Fault::Crashed)?;
        let text = random_move(&**position, &mut Rng::new(nth_seed(turn.seed, *ply as u64)));
        Ok(Reply { best_move: text.map_err(|error| Fault::Refused(error.into()))?.into(), ..Reply::default() })
    }
}
