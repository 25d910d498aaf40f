//! Why input gave no position, and the choice between several ways to read it.

use crate::Error;
use crate::input::{InputError, NoRoom, NotText};
use serde::Serialize;
use serde_json::Value;
use std::fmt::{self, Display};

/// Where in a text something is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// From 1. None if the input has no lines.
    pub line: Option<u64>,
    /// Its number from 1, if it is in a JSON array, which may be all on one line.
    pub item: Option<u64>,
}

impl Place {
    pub(super) fn line(line: u64) -> Self {
        Self { line: Some(line), item: None }
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [("line", self.line), ("item", self.item)];
        let parts: Vec<_> = parts.iter().filter_map(|&(name, number)| Some(format!("{name} {}", number?))).collect();
        out.write_str(&parts.join(", "))
    }
}

/// One answer to a question.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Choice {
    pub label: String,
    /// The params of `import` that give this answer.
    pub hints: Value,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    /// It was read, and the game refuses it.
    #[error("{0}")]
    Invalid(Error),
    #[error("{0}")]
    Unreadable(String),
    /// A line of JSON that a crash or a full disk left unfinished. The games around it are whole.
    #[error("invalid JSON: the line is cut off before its game ends")]
    TornLine,
    #[error("{0}")]
    NoRoom(NoRoom),
    /// A picture shows a board, and `draft` has `?` for its doubtful cells.
    #[error("{message}")]
    Doubtful { message: String, draft: Vec<String> },
    #[error("{question}")]
    Ambiguous { question: String, choices: Vec<Choice> },
}

#[derive(Debug)]
pub(crate) struct Problem {
    pub place: Place,
    pub cause: Box<Cause>,
}

impl Problem {
    pub(crate) fn unreadable(message: impl Into<String>) -> Self {
        Cause::Unreadable(message.into()).into()
    }

    /// For bytes that start on `line`.
    pub(super) fn not_text(NotText { lines_before, cause }: NotText, line: u64) -> Self {
        Self::unreadable(format!("{cause}; save the file as UTF-8")).at(Place::line(line + lines_before as u64))
    }

    pub(crate) fn is_torn_line(&self) -> bool {
        matches!(*self.cause, Cause::TornLine)
    }

    pub(super) fn ambiguous(question: impl Into<String>, choices: Vec<Choice>) -> Self {
        Cause::Ambiguous { question: question.into(), choices }.into()
    }

    pub(super) fn is_question(&self) -> bool {
        matches!(*self.cause, Cause::Ambiguous { .. })
    }

    /// How far reading got. An error in a move ranks above one in the position, which comes before the moves.
    fn progress(&self) -> (Option<usize>, Place) {
        let index =
            if let Cause::Invalid(Error::IllegalMove { index, .. }) = &*self.cause { Some(*index) } else { None };
        (index, self.place)
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.place == Place::default() {
            true => self.cause.fmt(out),
            false => write!(out, "{}: {}", self.place, self.cause),
        }
    }
}

impl From<Cause> for Problem {
    fn from(cause: Cause) -> Self {
        Self { place: Place::default(), cause: Box::new(cause) }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Cause::Invalid(error).into()
    }
}

impl From<InputError> for Problem {
    fn from(error: InputError) -> Self {
        Error::from(error).into()
    }
}

/// One way to read the input, and what came of it.
pub(super) type Reading<T> = (Choice, Result<T, Problem>);

/// Whether a reading gave a result, or would once a further question is answered.
pub(super) fn holds<T>(result: &Result<T, Problem>) -> bool {
    result.as_ref().err().is_none_or(Problem::is_question)
}

/// The readings that hold. If none does, the problem of the first among those that got furthest.
pub(super) fn holding<T>(readings: impl IntoIterator<Item = Reading<T>>) -> Result<Vec<Reading<T>>, Problem> {
    let (held, failed): (Vec<_>, Vec<_>) = readings.into_iter().partition(|(_, result)| holds(result));
    if !held.is_empty() {
        return Ok(held);
    }
    let furthest = failed.into_iter().filter_map(|(_, result)| result.err()).rev().max_by_key(Problem::progress);
    Err(furthest.unwrap_or_else(|| Problem::unreadable("it is a position of no game that is known here")))
}

/// The only reading that holds, or else the question.
pub(super) fn settle<T>(question: &str, readings: impl IntoIterator<Item = Reading<T>>) -> Result<T, Problem> {
    match <[_; 1]>::try_from(holding(readings)?) {
        Ok([(_, result)]) => result,
        Err(held) => Err(Problem::ambiguous(question, held.into_iter().map(|(choice, _)| choice).collect())),
    }
}
