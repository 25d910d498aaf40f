//! Reporting a broken contract, with the moves that lead to it.

use super::{Checked, Checker, Path};
use crate::games::{Game, Step};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A message shows at most this many moves.
const MAX_SHOWN_MOVES: usize = 100;

/// A contract of [`Game`] that [`check_game`](crate::check_game) found broken. Its text says which, where, and what
/// to do.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}, `Game::{method}` {problem}.")]
pub struct ContractError {
    method: &'static str,
    steps: Vec<Step>,
    place: String,
    problem: String,
}

impl ContractError {
    /// The name of the method at fault, such as `"bounds"`.
    pub fn method(&self) -> &'static str {
        self.method
    }

    /// The steps from the starting state to the position where the fault shows, for replay with [`Game::apply`].
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Adds the step that the method was given.
    pub(super) fn on(self, step: Step) -> Self {
        Self { problem: format!("for {step:?} {}", self.problem), ..self }
    }
}

/// Shows the message, because `unwrap` and failed tests print errors with `Debug`.
impl fmt::Debug for ContractError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl<G: Game> Checker<'_, G> {
    /// Calls a method of the game for the position at `path`, and turns a panic into an error.
    pub(super) fn call<T>(&self, method: &'static str, path: Path, call: impl FnOnce(&G) -> T) -> Checked<T> {
        catch_unwind(AssertUnwindSafe(|| call(self.game))).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let problem = format!("panicked: {}. It must handle this position", text.unwrap_or("no message"));
            self.error(method, path, problem)
        })
    }

    /// `problem` continues a sentence whose subject is the method.
    pub(super) fn error(&self, method: &'static str, path: Path, problem: impl Into<String>) -> ContractError {
        let (moves, unfinished) = self.moves_to(path);
        let steps = [moves.concat(), unfinished].concat();
        ContractError { method, steps, place: self.place(path), problem: problem.into() }
    }

    /// Names a position, as in `after the moves 4 4 3`.
    pub(super) fn place(&self, path: Path) -> String {
        let (moves, unfinished) = self.moves_to(path);
        // The broken method may be `format_move`.
        let format = |steps: &Vec<Step>| {
            catch_unwind(AssertUnwindSafe(|| self.game.format_move(steps))).unwrap_or_else(|_| format!("{steps:?}"))
        };
        let shown: Vec<_> = moves.iter().take(MAX_SHOWN_MOVES).map(format).collect();
        let mut place = match moves.len() {
            0 => "in the starting position".to_owned(),
            1..=MAX_SHOWN_MOVES => format!("after the moves {}", shown.join(" ")),
            count => format!("after the moves {} and {} more", shown.join(" "), count - MAX_SHOWN_MOVES),
        };
        if !unfinished.is_empty() {
            place += &format!(", with the turn begun by {unfinished:?}");
        }
        place
    }

    /// The whole moves on a path, and the steps of an unfinished last one.
    fn moves_to(&self, path: Path) -> (Vec<Vec<Step>>, Vec<Step>) {
        let indices: Vec<usize> = std::iter::successors(path, |&index| self.edges[index].parent).collect();
        let (mut moves, mut turn) = (vec![], vec![]);
        for edge in indices.into_iter().rev().map(|index| &self.edges[index]) {
            turn.push(edge.step);
            if edge.ends_turn {
                moves.push(std::mem::take(&mut turn));
            }
        }
        (moves, turn)
    }
}
