//! Monte Carlo tree search with RAVE, on one tree that all threads share. Each level of the tree is one step.

mod descent;
mod edge;
mod lines;
mod params;
mod tree;

use super::question::{Question, TurnSearch, Verdict, single_step_moves};
use super::shelf::Shelf;
use super::{Control, Reason, Worker};
use crate::games::{Game, Move, Steps};
use descent::Descender;
use edge::Edge;
use std::sync::atomic::AtomicUsize;
use tree::{KeptTree, Tree};

pub(super) struct Mcts<'a, G: Game> {
    question: &'a Question<'a, G>,
    shelf: &'a Shelf,
    tree: Tree,
    /// Where the root chooses among given whole moves, its edges' steps are places in this list.
    root_moves: Option<Vec<Move>>,
    /// The nodes added after the budget ran out.
    overdraft: AtomicUsize,
}

impl<'a, G: Game> Mcts<'a, G> {
    pub fn new(question: &'a Question<'a, G>, control: &Control<'a>) -> Self {
        let (game, state, shelf) = (&**question.game, question.state, &control.job.resources.shelf);
        let root_moves = match question.moves {
            // Steps that search leaves out are listed only when more lines are wanted than it has.
            [] if question.lines > Steps::ranked(game, state).len() => single_step_moves(game, state),
            [] => None,
            given => Some(given[..given.len().min(u16::MAX.into())].to_vec()),
        };
        let reusable = root_moves.is_none() && !question.handicapped;
        let kept = reusable.then(|| shelf.take::<KeptTree<G>>(control.job.owner)).flatten();
        let tree = kept.and_then(|kept| kept.subtree_for(game, state, shelf)).unwrap_or_else(|| Tree::new(shelf));
        match &root_moves {
            Some(moves) => tree.grow(&tree.root, || Edge::for_places(moves.len())),
            None => tree.grow(&tree.root, || Edge::for_steps(game, state)),
        };
        Self { question, shelf, tree, root_moves, overdraft: AtomicUsize::new(0) }
    }

    /// Keeps the tree for the owner's next search.
    pub fn shelve(self, owner: u64) {
        if self.root_moves.is_none() && !self.question.handicapped {
            let (game, state) = (self.question.game.clone(), self.question.state.clone());
            self.shelf.put(owner, KeptTree { game, state, tree: self.tree });
        } else {
            self.shelf.discard(Box::new(self.tree));
        }
    }

    /// The position after one of the root's edges, or after any other.
    fn follow(&self, state: &G::State, edge: &Edge, at_root: bool) -> G::State {
        match &self.root_moves {
            Some(moves) if at_root => super::after(&**self.question.game, state, &moves[usize::from(edge.step.0)]),
            _ => self.question.game.apply(state, edge.step),
        }
    }
}

impl<G: Game> Mcts<'_, G> {
    /// Searches until the node count reaches `until`, unless the search ends first.
    pub fn work_until(&self, worker: &mut Worker, until: u64) {
        let control = worker.control;
        let mut descender = Descender::new(self, worker.number);
        for descents in 0u64.. {
            if edge::proof_of(self.tree.root.children()).is_some() {
                return control.finish(Reason::Solved);
            }
            if let Some(depth) = control.job.limits.depth.filter(|_| descents % 16 == 15) {
                let capped = worker.total_nodes() >= u64::from(depth) * params::PLAYOUTS_PER_DEPTH;
                if capped || self.depth() >= depth {
                    return control.finish(Reason::Depth);
                }
            }
            if worker.known_nodes() >= until || !worker.tick(descender.descend().into()) {
                return;
            }
        }
    }
}

impl<G: Game> TurnSearch for Mcts<'_, G> {
    fn work(&self, worker: &mut Worker) {
        self.work_until(worker, u64::MAX);
    }

    fn verdict(&self) -> Verdict {
        self.best_lines()
    }
}
