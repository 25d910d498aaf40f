//! Keeping a player's memory between rounds.
//!
//! It is stored for the session, and also in one of a few slots that all sessions share, under the game's key for the
//! position after the chosen move. So a client that opens a session for each request, as over HTTP, finds it again.

use crate::games::{Player, SimultaneousGame};
use crate::search::Job;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The seats remembered for one session.
const MAX_SEATS: usize = 16;
const SHARED_SLOTS: u64 = 256;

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

impl Seat {
    /// This seat's memory, updated to the position.
    pub fn load<G: SimultaneousGame>(self, state: &G, job: &Job) -> G::Memory {
        let shelf = &job.resources.shelf;
        let seats = shelf.take::<Seats<G::Memory>>(job.owner).unwrap_or_default();
        let own = seats.iter().find(|(seat, memory)| *seat == self && state.matches_memory(memory));
        let own = own.map(|(_, memory)| memory.clone());
        shelf.put(job.owner, seats);
        let key = self.key(state, None);
        let shared = || shelf.take::<Shared<_>>(slot(key)).filter(|shared| shared.0 == key).map(|shared| shared.1);
        state.update_memory(own.or_else(shared).unwrap_or_default())
    }

    /// Stores the memory of a position in which `chosen` is to be played.
    pub fn store<G: SimultaneousGame>(self, state: &G, chosen: &G::Move, memory: G::Memory, job: &Job) {
        let shelf = &job.resources.shelf;
        let key = self.key(state, Some(chosen));
        drop(shelf.take::<Shared<G::Memory>>(slot(key)));
        shelf.put::<Shared<G::Memory>>(slot(key), (key, memory.clone()));
        let mut seats = shelf.take::<Seats<G::Memory>>(job.owner).unwrap_or_default();
        seats.retain(|(seat, _)| *seat != self);
        seats.push((self, memory));
        seats.drain(..seats.len().saturating_sub(MAX_SEATS));
        shelf.put(job.owner, seats);
    }

    fn key<G: SimultaneousGame>(self, state: &G, after: Option<&G::Move>) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self, state.memory_key(self.player, after)).hash(&mut hasher);
        hasher.finish()
    }
}

/// Sessions are numbered from 0, so the slots take the highest numbers.
fn slot(key: u64) -> u64 {
    u64::MAX - key % SHARED_SLOTS
}
