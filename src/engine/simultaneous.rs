//! Rectangle behind the engine's interface.

use super::position::{Perft, Position, Refusal, final_analysis};
use super::registry::GameEntry;
use crate::games::rectangle::{Cell, Heading, Layout, Orders, Rules, State, Thresholds, chases};
use crate::games::{Description, LegalMoves, MoveQuery, Player, Rng};
use crate::input::{IllegalMove, InputError, unknown_name, within};
use crate::search::{Analysis, Findings, Job, Line, Reason, Request, Score};
use serde_json::{Value, json};
use std::sync::Arc;

const ALGORITHMS: &[&str] = &["auto", "random"];

pub(crate) fn rectangle() -> GameEntry {
    GameEntry {
        name: "rectangle".into(),
        algorithms: ALGORITHMS,
        load: Arc::new(|rules, position| Ok(Box::new(State::load(rules, position)?))),
        schemas: |generator| [generator.subschema_for::<Rules>(), generator.subschema_for::<Layout>()],
    }
}

/// The parts of a request that depend on the game, checked.
struct Question {
    player: Player,
    /// The moves to choose from; empty for all.
    allowed: Vec<Orders>,
    thresholds: Thresholds,
}

impl Question {
    fn read(state: &State, request: &Request) -> Result<Self, Refusal> {
        if let Some(name) = request.game_params.keys().find(|name| *name != "chaser") {
            return Err(InputError::param(name, unknown_name("field", name, &["chaser"])).into());
        }
        let read = |(index, text): (usize, &String)| {
            state.read_move(text).map_err(|reason| Refusal::Move { index, text: text.clone(), reason })
        };
        Ok(Self {
            player: checked_player(state, request.player)?,
            allowed: request.search_moves.iter().enumerate().map(read).collect::<Result<_, _>>()?,
            thresholds: Thresholds::read(request.game_params.get("chaser").unwrap_or(&Value::Null))?,
        })
    }
}

fn checked_player(state: &State, player: Option<Player>) -> Result<Player, InputError> {
    within(player.unwrap_or_default().0, 0..=state.rules.players as u8 - 1, "player", InputError::param).map(Player)
}

impl Position for State {
    fn boxed_clone(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn describe(&self) -> Description {
        State::describe(self)
    }

    fn to_move(&self) -> Vec<Player> {
        State::to_move(self)
    }

    fn play(&mut self, text: &str) -> Result<String, IllegalMove> {
        State::play(self, text)
    }

    fn legal_moves(&self, query: &MoveQuery) -> Result<LegalMoves, Refusal> {
        checked_player(self, query.player)?;
        self.choices(&query.partial).map_err(|reason| Refusal::Move { index: 0, text: query.partial.clone(), reason })
    }

    fn check(&self, request: &Request) -> Result<(), Refusal> {
        Question::read(self, request).map(drop)
    }

    fn analyse(&self, request: &Request, _job: Job) -> Analysis {
        if self.is_over() {
            return final_analysis(&State::describe(self), "random", None);
        }
        let Question { player, allowed, thresholds } = Question::read(self, request).expect("the request was checked");
        let mut rng = Rng::new(request.seed ^ u64::from(self.round) << 32 ^ u64::from(player.0) << 48);
        let (robots, size) = (0..self.rules.robots, usize::from(self.rules.size));
        let orders = allowed.into_iter().next().unwrap_or_else(|| match self.is_placed() {
            true => Orders::Steps(robots.map(|_| Heading::ALL[rng.below(4)]).collect()),
            false => Orders::Place(robots.map(|_| Cell::new(rng.below(size) as i16, rng.below(size) as i16)).collect()),
        });
        let score = Score::estimate(self.lead(player, self.scores()).into(), 0.5);
        let lines = vec![Line { first_move: orders.to_string(), score, pv: vec![orders.to_string()] }];
        let insights = Some(json!({"plans": [], "chasers": chases(&self.rules, &self.trail, player, thresholds)}));
        let findings = Findings { player, algorithm: "random", depth: 1, score, lines, ownership: None, insights };
        Analysis { reason: Some(Reason::Depth), ..findings.into() }
    }

    /// Chasers are found from the moves, and plans are carried over from the round before.
    fn depends_on_history(&self) -> bool {
        true
    }

    fn is_simultaneous(&self) -> bool {
        true
    }

    /// The engine refuses `perft` for a simultaneous game before it gets here.
    fn perft(&self, _depth: u32, _job: Job) -> Perft {
        Perft { nodes: 0, stopped: true }
    }
}
