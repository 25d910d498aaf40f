//! Telling how hard an ending is to solve, from a few random games.

use super::game::Hosted;
use super::{Node, Turn};
use crate::games::{Interrupted, Rng};
use crate::search::Worker;
use std::sync::Arc;

/// An ending is measured by so many random games, which try so many moves to find one that goes on.
const WALKS: (usize, usize) = (2, 3);
const MAX_MOVES: usize = 40;
/// The solver fetches every child and orders them poorly, so it is expected to take this many times the fewest nodes.
const SOLVER_OVERHEAD: f64 = 16.0;

impl Hosted {
    /// About the base-2 logarithm of the nodes that the solver needs, unless that is more than `most`. Alpha-beta visits
    /// about the square root of a tree, whose size the moves along a random way down give (Knuth, 1975).
    pub fn difficulty_up_to(&self, most: u32, root: &Arc<Node>, worker: &mut Worker) -> Option<u32> {
        let (mut walks, mut lines, mut rng) = (vec![root.clone(); WALKS.0], 1.0, Rng::new(self.seed ^ root.key));
        for _ in 0..MAX_MOVES {
            lines *= walks.iter().map(|node| node.move_count() as f64).sum::<f64>() / walks.len() as f64;
            let difficulty = ((lines.sqrt() * SOLVER_OVERHEAD) as u64).ilog2();
            if difficulty > most || self.apprentice.findings.lock().defies_minimax {
                return None;
            }
            walks = self.walk_on(&walks, &mut rng, worker).ok()?;
            if walks.is_empty() {
                return Some(difficulty);
            }
        }
        None
    }

    /// For each position, one after a random move in which a player is to move, if the tries find one.
    fn walk_on(&self, nodes: &[Arc<Node>], rng: &mut Rng, worker: &mut Worker) -> Result<Vec<Arc<Node>>, Interrupted> {
        let starts = nodes.iter().flat_map(|node| std::iter::repeat_n(&**node, WALKS.1));
        let jobs: Vec<_> = starts.map(|node| (node, node.draw(rng.fraction()))).collect();
        let children = worker
            .wait_for(|keep_going| self.make(&jobs, false, keep_going).map_err(|error| self.interrupted(error)))?;
        if !worker.tick(jobs.len() as u64) {
            return Err(Interrupted::Halted);
        }
        children.iter().for_each(|child| _ = self.obstacle_to_minimax(child));
        let (mut children, goes_on) = (children.into_iter(), |child: &Node| matches!(child.turn, Turn::Player(_)));
        let next = |_| Vec::from_iter(children.by_ref().take(WALKS.1)).into_iter().find(goes_on).map(Arc::new);
        Ok(nodes.iter().filter_map(next).collect())
    }
}
