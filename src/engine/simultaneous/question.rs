//! The parts of a request that depend on Rectangle, checked.

use crate::engine::position::Refusal;
use crate::games::Player;
use crate::games::rectangle::{Orders, Script, State, Thresholds};
use crate::input::{InputError, unknown_name, within};
use crate::search::Request;
use crate::search::simultaneous::Method;
use serde_json::Value;
use std::collections::HashSet;

pub(super) struct Question {
    pub player: Player,
    /// The name of the algorithm, never `auto`.
    pub algorithm: &'static str,
    pub method: Method,
    pub script: Option<Script>,
    /// The moves to choose from, without repeats; empty for all.
    pub allowed: Vec<Orders>,
    pub thresholds: Thresholds,
}

impl Question {
    pub fn read(state: &State, request: &Request) -> Result<Self, Refusal> {
        if let Some(name) = request.game_params.keys().find(|name| *name != "chaser") {
            return Err(InputError::param(name, unknown_name("field", name, &["chaser"])).into());
        }
        let (mut allowed, mut seen) = (vec![], HashSet::new());
        for (index, text) in request.search_moves.iter().enumerate() {
            let orders = state.read_move(text).map_err(|reason| Refusal::Move { index, text: text.clone(), reason })?;
            allowed.extend(seen.insert(orders.clone()).then_some(orders));
        }
        let (algorithm, method, script) = match request.algorithm.as_str() {
            "random" => ("random", Method::Given, Some(Script::Random)),
            "bigSquare" => ("bigSquare", Method::Given, Some(Script::BigSquare)),
            "rollback" => ("rollback", Method::Given, Some(Script::Rollback)),
            "chaser" => ("chaser", Method::Given, Some(Script::Chaser)),
            "scatter" => ("scatter", Method::Given, Some(Script::Scatter)),
            "minimax" => ("minimax", Method::Minimax, None),
            _ => ("mcts", Method::Mcts, None),
        };
        let thresholds = Thresholds::read(request.game_params.get("chaser").unwrap_or(&Value::Null))?;
        Ok(Self { player: checked_player(state, request.player)?, algorithm, method, script, allowed, thresholds })
    }
}

pub(super) fn checked_player(state: &State, player: Option<Player>) -> Result<Player, InputError> {
    within(player.unwrap_or_default().0, 0..=state.rules.players as u8 - 1, "player", InputError::param).map(Player)
}
