//! Why a request was not served.

use crate::hosted::Failure;
use crate::input::{IllegalMove, InputError, excerpt};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why the engine did not do what it was asked. Nothing has changed, and the engine carries on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A param, a rule or a position is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A move cannot be played.
    #[error("illegal move \"{}\" at index {index}: {reason}", excerpt(text, 80))]
    #[non_exhaustive]
    IllegalMove {
        /// The move's place in the game, or in the list that it came in.
        index: usize,
        /// The move as it was given.
        text: String,
        /// What is wrong with it.
        reason: IllegalMove,
    },
    /// The request is past one of the engine's limits.
    #[error("{message}")]
    #[non_exhaustive]
    PastLimit {
        /// The limit's name in the protocol.
        name: &'static str,
        /// The most that is accepted.
        limit: usize,
        /// What to do about it.
        message: String,
    },
    /// The program that supplies a game's rules has exited, stayed silent or answered nonsense.
    #[error("the rules of \"{game}\" failed: {cause}")]
    #[non_exhaustive]
    Host {
        /// The name of the game.
        game: String,
        /// What happened.
        cause: String,
    },
    /// The transposition table cannot be allocated, or the store cannot be opened.
    #[error("{0}")]
    Start(String),
    /// A fault in the engine, in a registered game or in the system.
    #[error("internal error: {}", excerpt(.0, 500))]
    Internal(String),
}

impl From<Failure> for Error {
    fn from(Failure { game, cause }: Failure) -> Self {
        Error::Host { game, cause }
    }
}

/// Why a move was not played.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum MoveError {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error(transparent)]
    Host(#[from] Failure),
}

impl MoveError {
    /// The error for the move `text`, which has this place in its game.
    pub fn at(self, index: usize, text: &str) -> Error {
        match self {
            MoveError::Illegal(reason) => Error::illegal_move(index, text, reason),
            MoveError::Host(failure) => failure.into(),
        }
    }
}

impl Error {
    pub(crate) fn past_limit(name: &'static str, limit: usize, message: String) -> Self {
        Error::PastLimit { name, limit, message }
    }

    pub(crate) fn illegal_move(index: usize, text: &str, reason: IllegalMove) -> Self {
        Error::IllegalMove { index, text: text.into(), reason }
    }

    /// Runs `work`, and turns a panic into an error.
    pub(crate) fn catch_panic<T, E: From<Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Error::Internal(text.unwrap_or("a panic").into()).into())
        })
    }
}
