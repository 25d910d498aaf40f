//! Having the host make a search's moves, and keeping the positions within their budget.

use super::calls::jobs_per_call;
use super::game::{Fault, Hosted};
use super::state::{Part, State};
use super::{CallError, Node};
use crate::games::{Interrupted, KeepGoing};
use crate::search::{Need, Pooled};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// A search looks whether it holds too much each time that it has fetched this many bytes.
const MEMORY_CHECK_BYTES: usize = 4 << 20;

impl Hosted {
    /// Has the host make moves, and times that.
    pub fn make(
        &self,
        jobs: &[(&Node, usize)],
        wants_boards: bool,
        keep_going: KeepGoing,
    ) -> Result<Vec<Node>, CallError> {
        let started = Instant::now();
        let nodes = self.game.apply(jobs, wants_boards, keep_going)?;
        if self.time.is_some() {
            self.game.pace.lock().record_moves(jobs.len(), started.elapsed());
        }
        Ok(nodes)
    }

    pub fn interrupted(&self, error: CallError) -> Interrupted {
        if error == CallError::Halted { Interrupted::Halted } else { self.fail(Fault::Host(error), Need::Rules) }
    }

    pub fn fail(&self, fault: Fault, need: Need) -> Interrupted {
        if need > Need::Rules && !self.insists_on_minimax {
            return Interrupted::Unsuitable;
        }
        let _ = self.fault.set(fault);
        Interrupted::Failed
    }

    pub fn after(&self, state: &State, index: usize) -> State {
        if let Some(children) = &state.children {
            return children[index - state.moves().start].clone();
        }
        match state.node.link(index).and_then(|(key, is_literal)| Some((self.nodes.get(key)?, is_literal))) {
            Some((node, is_literal)) => state.child(node, is_literal),
            None => State { part: Part::After(index as u32), ..state.clone() },
        }
    }

    /// Has the host make the moves that these states wait for.
    pub fn make_moves(&self, states: &mut [&mut State], need: Need, keep_going: KeepGoing) -> Result<(), Interrupted> {
        // Another simulation may have had a move made meanwhile.
        for state in &mut *states {
            if let Some(index) = state.unmade_move() {
                **state = self.after(state, index);
            }
        }
        let mut waiting: Vec<_> = states.iter_mut().filter_map(|state| Some((state.unmade_move()?, state))).collect();
        let jobs_per_call = jobs_per_call(waiting.iter().map(|(_, state)| &*state.node));
        let wants_boards = self.wants_boards();
        for waiting in waiting.chunks_mut(jobs_per_call) {
            let jobs: Vec<_> = waiting.iter().map(|(index, state)| (&*state.node, *index)).collect();
            let nodes = self.make(&jobs, wants_boards, keep_going).map_err(|error| self.interrupted(error))?;
            for ((index, state), node) in waiting.iter_mut().zip(nodes) {
                if need == Need::Evaluation {
                    self.note_swing(&state.node, &node);
                }
                let (state_key, bytes) = (node.state_key, node.bytes());
                let known = self.nodes.insert(node.key, node.into());
                let is_literal = known.state_key == state_key;
                state.node.set_link(*index, known.key, is_literal);
                ***state = state.child(known, is_literal);
                if !self.make_room(bytes) {
                    return Err(self.fail(Fault::TooLarge, need));
                }
            }
        }
        Ok(())
    }

    /// False if searches hold more than there is room for.
    fn make_room(&self, bytes: usize) -> bool {
        self.nodes.make_room(bytes);
        let before = self.fetched_bytes.fetch_add(bytes, Relaxed);
        (before + bytes) / MEMORY_CHECK_BYTES == before / MEMORY_CHECK_BYTES || !self.nodes.is_overheld()
    }
}
