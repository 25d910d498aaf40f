//! Reviewing a game in which all move at once: the stretches where a player lost most, each with a better plan.

use super::{Error, Position, Review};
use crate::games::Setback;
use crate::search::{Analysis, Context, Request, run_workers};
use parking_lot::Mutex;

/// Some rounds in which a player lost ground, and what the engine would have done.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stretch {
    /// Who lost how much, when and why.
    pub setback: Setback,
    /// The engine's analysis for that player, before the first of those rounds.
    pub plan: Analysis,
}

/// The request's limits are for each plan.
pub(super) fn review(mut position: Position, request: &Request, context: Context) -> Result<Review, Error> {
    let (start, found) = (position.start(), Mutex::new(None));
    run_workers(&Request::default().threads(1), context, &|worker| {
        *found.lock() = start.current().look_back(position.moves(), &mut || worker.check());
    });
    let Some(retrospect) = found.into_inner() else { return Ok(Review { stopped: true, ..Review::default() }) };
    let mut review = Review { expected: retrospect.expected, ..Review::default() };
    for setback in retrospect.setbacks.into_iter().rev() {
        position.undo(position.moves().len() - setback.start)?;
        let plan = position.current().analyse(&request.clone().player(setback.player), context)?;
        review.stopped = context.stop.is_stopped();
        if review.stopped {
            break;
        }
        review.stretches.insert(0, Stretch { setback, plan });
    }
    Ok(review)
}
