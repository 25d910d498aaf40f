//! Rectangle behind the engine's interface.

mod analyse;
mod question;
mod recall;

use super::position::{Perft, Position, Refusal, final_analysis};
use crate::games::rectangle::State;
use crate::games::{Description, LegalMoves, MoveQuery, Player};
use crate::input::IllegalMove;
use crate::search::{Analysis, Job, Request};
use question::{Question, checked_player};
use serde_json::json;

pub(super) fn erase(state: State) -> Box<dyn Position> {
    Box::new(state)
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

    fn analyse(&self, request: &Request, job: Job) -> Analysis {
        let question = Question::read(self, request).expect("the request was checked");
        if !self.is_over() {
            return analyse::analyse(self, &question, request, job);
        }
        let ownership = request.ownership.then(|| self.ownership(Player(0), |_| 0.0));
        let analysis = final_analysis(&State::describe(self), question.algorithm, ownership);
        Analysis { insights: Some(json!({"plans": [], "chasers": []})), ..analysis }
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
