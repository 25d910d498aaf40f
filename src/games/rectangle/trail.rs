//! Where the robots have been.

use super::geometry::Cell;
use super::state::State;
use std::sync::Arc;

/// How far off a robot is taken to notice a rival's paint.
const SIGHT: i16 = 10;

/// The robots after each round. Copies share their common past, so a copy costs nothing however long the game.
#[derive(Clone, Default)]
pub(crate) struct Trail(Option<Arc<Frame>>);

/// The robots after one round.
pub(crate) struct Frame {
    pub robots: Vec<Cell>,
    /// For each robot, the nearest cell in sight with a rival's paint.
    pub nearest_rival_paint: Vec<Option<Cell>>,
    earlier: Trail,
}

impl Trail {
    /// This trail, and then the robots as they stand in `state`.
    pub fn extended(&self, state: &State) -> Trail {
        let paint = |(robot, &cell)| state.board.nearest_rival_paint(state.rules.owner(robot), cell, SIGHT);
        let nearest_rival_paint = state.robots.iter().enumerate().map(paint).collect();
        Trail(Some(Arc::new(Frame { robots: state.robots.clone(), nearest_rival_paint, earlier: self.clone() })))
    }

    /// A trail with at least the last `rounds` frames of this one, and at most twice as many.
    pub fn shortened(self, rounds: usize) -> Trail {
        if self.frames().nth(2 * rounds).is_none() {
            return self;
        }
        let recent: Vec<&Frame> = self.frames().take(rounds).collect();
        recent.into_iter().rev().fold(Trail::default(), |earlier, frame| {
            Trail(Some(Arc::new(Frame {
                robots: frame.robots.clone(),
                nearest_rival_paint: frame.nearest_rival_paint.clone(),
                earlier,
            })))
        })
    }

    /// The present first, and then back in time.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> + Clone {
        std::iter::successors(self.0.as_deref(), |frame| frame.earlier.0.as_deref())
    }

    /// Each round as the frames before and after it, the latest first.
    pub fn rounds(&self) -> impl Iterator<Item = (&Frame, &Frame)> + Clone {
        self.frames().skip(1).zip(self.frames())
    }
}

impl Drop for Trail {
    /// Without this loop, a long game would be dropped by a recursion as deep as it has rounds.
    fn drop(&mut self) {
        while let Some(mut frame) = self.0.take().and_then(Arc::into_inner) {
            self.0 = frame.earlier.0.take();
        }
    }
}
