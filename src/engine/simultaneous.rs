//! A position of a game in which all players move at once.

use super::any_position::{AnyPosition, final_analysis};
use super::{Error, MoveError};
use crate::games::{Description, LegalMoves, MoveQuery, Player, Retrospect, SimultaneousGame, Tick};
use crate::input::{InputError, unknown_name, within};
use crate::search::simultaneous::{self, Algorithm};
use crate::search::{Analysis, Context, Perft, Request};
use std::collections::HashSet;

#[derive(Clone)]
struct Simultaneous<G>(G);

/// Erases the type of a game.
pub(super) fn erase(state: impl SimultaneousGame) -> Box<dyn AnyPosition> {
    Box::new(Simultaneous(state))
}

impl<G: SimultaneousGame> Simultaneous<G> {
    fn read_player(&self, player: Option<Player>) -> Result<Player, InputError> {
        within(player.unwrap_or_default().0, 0..=self.0.player_count() - 1, "player", InputError::param).map(Player)
    }

    /// The request's `search_moves`, without repeats.
    fn read_search_moves(&self, request: &Request) -> Result<Vec<G::Move>, Error> {
        let (mut root_moves, mut seen) = (vec![], HashSet::new());
        for (index, text) in request.search_moves.iter().enumerate() {
            let read = self.0.read_move(text).map_err(|reason| Error::illegal_move(index, text, reason))?;
            root_moves.extend(seen.insert(read.clone()).then_some(read));
        }
        Ok(root_moves)
    }
}

impl<G: SimultaneousGame> AnyPosition for Simultaneous<G> {
    fn boxed_clone(&self) -> Box<dyn AnyPosition> {
        Box::new(self.clone())
    }

    fn describe(&self) -> Description {
        self.0.describe()
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }

    fn to_move(&self) -> Vec<Player> {
        if self.0.is_over() { vec![] } else { (0..self.0.player_count()).map(Player).collect() }
    }

    fn play(&mut self, text: &str) -> Result<String, MoveError> {
        Ok(self.0.play(text)?)
    }

    fn legal_moves(&self, query: &MoveQuery) -> Result<LegalMoves, Error> {
        self.read_player(query.player)?;
        self.0.choices(&query.partial).map_err(|reason| Error::illegal_move(0, &query.partial, reason))
    }

    fn check(&self, request: &Request) -> Result<(), Error> {
        if let Some(name) = request.game_params.keys().find(|name| !G::PARAMS.contains(&name.as_str())) {
            return Err(InputError::param(name, unknown_name("field", name, G::PARAMS)).into());
        }
        self.read_search_moves(request)?;
        G::read_params(&request.game_params)?;
        self.read_player(request.player)?;
        Ok(())
    }

    fn analyse(&self, request: &Request, context: Context) -> Result<Analysis, Error> {
        if self.0.is_over() {
            let ownership = request.ownership.then(|| self.0.final_ownership(Player(0)));
            let analysis = final_analysis(&self.describe(), Algorithm::<G>::named(&request.algorithm).name, ownership);
            return Ok(Analysis { insights: serde_json::to_value(G::Insights::default()).ok(), ..analysis });
        }
        let player = self.read_player(request.player)?;
        let root_moves = self.read_search_moves(request)?;
        let params = G::read_params(&request.game_params)?;
        Ok(simultaneous::analyse(&self.0, player, &root_moves, &params, request, context))
    }

    /// The opponent model is built from the moves, and plans are carried over from the round before.
    fn depends_on_history(&self) -> bool {
        true
    }

    fn is_simultaneous(&self) -> bool {
        true
    }

    fn look_back(&self, rounds: &[String], tick: Tick) -> Option<Retrospect> {
        self.0.look_back(rounds, tick)
    }

    /// The engine refuses `perft` for a simultaneous game before it gets here.
    fn perft(&self, _depth: u32, _context: Context) -> Result<Perft, Error> {
        Ok(Perft { nodes: 0, stopped: true })
    }
}
