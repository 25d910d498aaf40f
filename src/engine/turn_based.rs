//! A position of a game for two who move in turn.

use super::any_position::{AnyPosition, final_analysis};
use super::two_player::TwoPlayer;
use super::{Error, MoveError};
use crate::games::{Description, Game, GameVisitor, Hooks, LegalMoves, Move, MoveQuery, Player};
use crate::input::{IllegalMove, InputError};
use crate::search::{self, Analysis, Context, Perft, Request, RootPosition, TimeHints};
use std::collections::HashSet;
use std::sync::Arc;

/// After this many waiting moves in a row the engine gives up margin to end the game, but never a win or a draw.
const MAX_WAITS: u32 = 12;
/// The rate at which a deterministic search turns time into nodes.
const DETERMINISTIC_NODES_PER_MS: u64 = 1000;

struct TurnBased<G: Game, H> {
    game: Arc<TwoPlayer<G, H>>,
    state: G::State,
    /// The waiting moves in a row that led here.
    waits: u32,
}

/// Erases the type of a game.
pub(super) struct Erase;

impl GameVisitor for Erase {
    type Output = Box<dyn AnyPosition>;

    fn visit<G: Game>(self, rules: G, hooks: impl Hooks<G>, state: G::State) -> Box<dyn AnyPosition> {
        Box::new(TurnBased { game: Arc::new(TwoPlayer { rules, hooks }), state, waits: 0 })
    }
}

impl<G: Game, H> TurnBased<G, H> {
    fn read_move(&self, text: &str) -> Result<Move, IllegalMove> {
        if self.game.rules.is_over(&self.state) {
            return Err(IllegalMove::new("the game is over"));
        }
        self.game.rules.parse_move(&self.state, text)
    }

    fn read_search_moves(&self, request: &Request) -> Result<Vec<Move>, Error> {
        let (mut moves, mut seen) = (vec![], HashSet::new());
        for (index, text) in request.search_moves.iter().enumerate() {
            let steps = self.read_move(text).map_err(|reason| Error::illegal_move(index, text, reason))?;
            if seen.insert(self.game.rules.format_move(&steps)) {
                moves.push(steps);
            }
        }
        Ok(moves)
    }
}

pub(super) fn check_player(position: &dyn AnyPosition, player: Option<Player>) -> Result<(), InputError> {
    match (player, position.to_move().first()) {
        (Some(player), Some(mover)) if player != *mover => {
            let message = format!("player {} is to move, not {}; leave `player` out in this game", mover.0, player.0);
            Err(InputError::param("player", message))
        }
        _ => Ok(()),
    }
}

/// Refuses the params that only a simultaneous game has use for.
pub(super) fn check_params(position: &dyn AnyPosition, request: &Request) -> Result<(), InputError> {
    match request.game_params.keys().next() {
        Some(name) => Err(InputError::param(name, "this game has no such param")),
        None => check_player(position, request.player),
    }
}

impl<G: Game, H: Hooks<G>> AnyPosition for TurnBased<G, H> {
    fn boxed_clone(&self) -> Box<dyn AnyPosition> {
        Box::new(Self { game: self.game.clone(), state: self.state.clone(), waits: self.waits })
    }

    fn describe(&self) -> Description {
        let mut description = self.game.rules.describe(&self.state);
        description.to_move = self.to_move();
        if description.to_move.is_empty() {
            let mover = self.game.rules.player(&self.state);
            description.winners = match self.game.rules.bounds(&self.state).0 {
                1.. => vec![mover],
                0 => vec![Player(0), Player(1)],
                _ => vec![mover.opponent()],
            };
        }
        description
    }

    fn bytes(&self) -> usize {
        size_of::<G>() + size_of::<Self>()
    }

    fn to_move(&self) -> Vec<Player> {
        if self.game.rules.is_over(&self.state) { vec![] } else { vec![self.game.rules.player(&self.state)] }
    }

    fn play(&mut self, text: &str) -> Result<String, MoveError> {
        let steps = self.read_move(text)?;
        self.waits = if self.game.rules.is_waiting(&self.state, &steps) { self.waits.saturating_add(1) } else { 0 };
        self.state = self.game.rules.as_root(search::after(&*self.game, &self.state, &steps));
        Ok(self.game.rules.format_move(&steps))
    }

    fn legal_moves(&self, query: &MoveQuery) -> Result<LegalMoves, Error> {
        check_player(self, query.player)?;
        let (game, state, partial) = (&self.game.rules, &self.state, query.partial.trim());
        let refuse = |reason| Error::illegal_move(0, &query.partial, reason);
        let (total, choices) = match (game.is_over(state), partial) {
            (true, "") => (0, vec![]),
            (true, _) => return Err(refuse(IllegalMove::new("the game is over"))),
            (false, _) => (game.legal_move_count(state), game.choices(state, partial).map_err(refuse)?),
        };
        let page =
            (query.offset..total).take(query.limit).map(|index| game.format_move(&game.legal_move(state, index)));
        Ok(LegalMoves {
            moves: Some(page.collect()),
            total: Some(total),
            choices,
            complete: self.read_move(partial).is_ok(),
        })
    }

    fn check(&self, request: &Request) -> Result<(), Error> {
        check_params(self, request)?;
        self.read_search_moves(request).map(drop)
    }

    fn analyse(&self, request: &Request, context: Context) -> Result<Analysis, Error> {
        let (game, state) = (&self.game.rules, &self.state);
        if game.is_over(state) {
            let ownership = request.ownership.then(|| game.ownership(state, Player(0))).flatten();
            return Ok(final_analysis(
                &self.describe(),
                if request.algorithm == "auto" { "minimax" } else { &request.algorithm },
                ownership,
            ));
        }
        let moves = self.read_search_moves(request).unwrap_or_default();
        let root = RootPosition { game: &self.game, state, moves, must_progress: self.depends_on_history() };
        let hints = TimeHints { moves_left: game.moves_left(state), nodes_per_ms: DETERMINISTIC_NODES_PER_MS };
        let choose = |request: &Request| self.game.strategy(root.state, request, hints);
        Ok(search::turn_based::analyse(&root, request, context, hints, choose, None))
    }

    fn depends_on_history(&self) -> bool {
        self.waits >= MAX_WAITS
    }

    fn has_network(&self) -> bool {
        H::network_cost(&self.game.rules).is_some()
    }

    fn is_simultaneous(&self) -> bool {
        false
    }

    fn perft(&self, depth: u32, context: Context) -> Result<Perft, Error> {
        Ok(search::perft(&*self.game, &self.state, depth, context))
    }
}
