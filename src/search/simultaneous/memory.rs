//! Keeping a player's memory between rounds.
//!
//! It is stored for the session, and also in one of 256 slots that all sessions share, under the game's key for the
//! position after the chosen move. So a client that opens a session for each request, as over HTTP, finds it again.

use crate::games::{Player, SimultaneousGame};
use crate::search::state::SearchState;
use crate::search::{Context, Owner};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The seats that one session remembers for each skill level, so that no level pushes out another.
const MAX_SEATS: usize = 16;

/// Whose memory it is. One session may play several players, and a weaker level must not take up a stronger one's plan.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Seat {
    pub player: Player,
    pub algorithm: &'static str,
    pub skill: u8,
}

/// A session's memories, the most recent last.
type Seats<M> = Vec<(Seat, M)>;
/// A shared slot's memory, with its full key.
type Shared<M> = (u64, M);

impl<M: Send + Sync + 'static> SearchState for Seats<M> {}
impl<M: Send + Sync + 'static> SearchState for Shared<M> {}

impl Seat {
    /// This seat's memory, updated to the position.
    pub fn load<G: SimultaneousGame>(self, state: &G, context: Context) -> G::Memory {
        let (states, session) = (&context.resources.states, Owner::Session(context.session));
        let seats = states.take::<Seats<G::Memory>>(session).unwrap_or_default();
        let own = seats.iter().find(|(seat, memory)| *seat == self && state.matches_memory(memory));
        let own = own.map(|(_, memory)| memory.clone());
        states.put(session, seats);
        let key = self.key(state, None);
        let shared = || {
            states.take::<Shared<_>>(Owner::Shared(key as u8)).filter(|shared| shared.0 == key).map(|shared| shared.1)
        };
        state.update_memory(own.or_else(shared).unwrap_or_default())
    }

    /// Stores the memory of a position in which `chosen` is to be played.
    pub fn store<G: SimultaneousGame>(self, state: &G, chosen: &G::Move, memory: G::Memory, context: Context) {
        let (states, session) = (&context.resources.states, Owner::Session(context.session));
        let key = self.key(state, Some(chosen));
        drop(states.take::<Shared<G::Memory>>(Owner::Shared(key as u8)));
        states.put(Owner::Shared(key as u8), (key, memory.clone()));
        let mut seats = states.take::<Seats<G::Memory>>(session).unwrap_or_default();
        seats.retain(|(seat, _)| *seat != self);
        seats.push((self, memory));
        let mut of_level = (0..seats.len()).filter(|&place| seats[place].0.skill == self.skill).rev();
        if let Some(oldest) = of_level.nth(MAX_SEATS) {
            seats.remove(oldest);
        }
        states.put(session, seats);
    }

    fn key<G: SimultaneousGame>(self, state: &G, after: Option<&G::Move>) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self, state.memory_key(self.player, after)).hash(&mut hasher);
        hasher.finish()
    }
}
