//! What a player carries over from one round to the next.
//!
//! It is matched to a position by the round and the robots' cells, so it serves clients that send a whole Setup, or
//! just a `position`, anew each round.

use super::geometry::{Cell, Rect};
use super::planning::Plan;
use super::rules::Rules;
use super::scripts::ScriptState;
use super::state::State;
use super::trail::Trail;
use crate::games::Player;

/// How many rounds are remembered for a client that sends no moves.
const REMEMBERED_ROUNDS: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Memory {
    /// The rules, the rounds left and the robots of the position that the memory is from.
    source: Option<(Rules, u32, Vec<Cell>)>,
    /// Whether the plans were made a round ago, and not for this very position.
    pub(super) is_a_round_old: bool,
    /// The end of the position's own trail, or the positions seen here if they go further back.
    pub(super) trail: Trail,
    /// The best plans, the one being followed first.
    pub(super) plans: Vec<Plan>,
    /// The outlines that rivals seemed to be painting, which the next opponent model checks again.
    pub(super) rival_outlines: Vec<(Rect, Player)>,
    /// A scripted player's state before this round, and after it. With both kept, asking twice gives the same move.
    pub(super) script_state: ScriptState,
    pub(super) next_script_state: ScriptState,
}

impl Memory {
    /// How many rounds ago the memory was made, if `state` is the same position or may be the next.
    pub fn age(&self, state: &State) -> Option<u32> {
        let (rules, rounds_left, robots) = self.source.as_ref()?;
        let age = rounds_left.checked_sub(state.rounds_left()).filter(|&age| age <= 1 && *rules == state.rules)?;
        let is_in_reach = |(before, now): (&Cell, &Cell)| before.distance(*now) <= age as i16;
        let is_comparable = age == 1 || robots.len() == state.robots.len();
        (is_comparable && robots.iter().zip(&state.robots).all(is_in_reach)).then_some(age)
    }

    /// Keeps what still applies if `state` is the same position or follows from it, and otherwise forgets everything.
    pub fn updated_to(self, state: &State) -> Memory {
        let age = self.age(state);
        let mut kept = if age.is_some() { self } else { Memory::default() };
        if age == Some(1) {
            kept.trail = kept.trail.extended(state);
            kept.script_state = std::mem::take(&mut kept.next_script_state);
        }
        let length = |trail: &Trail| trail.frames().take(REMEMBERED_ROUNDS).count();
        let trail = if length(&kept.trail) > length(&state.trail) { kept.trail } else { state.trail.clone() };
        Memory {
            source: Some((state.rules, state.rounds_left(), state.robots.clone())),
            is_a_round_old: age == Some(1),
            trail: trail.shortened(REMEMBERED_ROUNDS),
            ..kept
        }
    }

    /// This memory with the results of a search.
    pub(super) fn with_plans(&self, plans: Vec<Plan>, rival_outlines: Vec<(Rect, Player)>) -> Memory {
        let (source, trail) = (self.source.clone(), self.trail.clone());
        let (script_state, next_script_state) = (self.script_state.clone(), self.next_script_state.clone());
        Memory {
            source,
            is_a_round_old: self.is_a_round_old,
            trail,
            plans,
            rival_outlines,
            script_state,
            next_script_state,
        }
    }
}
