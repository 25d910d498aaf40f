//! Where a player's memory waits between rounds.
//!
//! It is kept for the session, and also in one of a few slots that all sessions share, under the cells that the chosen
//! move leads to. A client that opens a session for each request, as over HTTP, is thus recognised by its next position.

use crate::games::Player;
use crate::games::rectangle::{Memory, Orders, State};
use crate::search::Job;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The seats remembered for one session, and the slots that sessions share.
const SEATS: usize = 16;
const SHARED_SLOTS: u64 = 256;

/// Whose memory it is. One session may play several players, and a weaker level must not take up a stronger one's plan.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Seat {
    pub player: Player,
    pub algorithm: &'static str,
    pub skill: u8,
}

/// A session's memories, the most recent last.
type Seats = Vec<(Seat, Memory)>;
/// A shared slot's memory, with its full key.
type Shared = (u64, Memory);

impl Seat {
    /// What this seat knows of the position.
    pub fn recall(self, state: &State, job: &Job) -> Memory {
        let shelf = &job.resources.shelf;
        let seats = shelf.take::<Seats>(job.owner).unwrap_or_default();
        let own = seats.iter().find(|(seat, memory)| *seat == self && memory.age(state).is_some());
        let own = own.map(|(_, memory)| memory.clone());
        shelf.put(job.owner, seats);
        let key = self.key(state.rounds_left(), &state.team(self.player));
        let shared = || shelf.take::<Shared>(slot(key)).filter(|shared| shared.0 == key).map(|shared| shared.1);
        own.or_else(shared).unwrap_or_default().brought_up_to(state)
    }

    /// Keeps the memory of a position in which `chosen` is to be played.
    pub fn remember(self, state: &State, chosen: &Orders, memory: Memory, job: &Job) {
        let shelf = &job.resources.shelf;
        let key = self.key(state.rounds_left() - 1, &state.destinations(self.player, chosen));
        drop(shelf.take::<Shared>(slot(key)));
        shelf.put::<Shared>(slot(key), (key, memory.clone()));
        let mut seats = shelf.take::<Seats>(job.owner).unwrap_or_default();
        seats.retain(|(seat, _)| *seat != self);
        seats.push((self, memory));
        seats.drain(..seats.len().saturating_sub(SEATS));
        shelf.put(job.owner, seats);
    }

    /// A slice and a vector of the same cells hash alike.
    fn key(self, rounds_left: u32, cells: &impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self, rounds_left, cells).hash(&mut hasher);
        hasher.finish()
    }
}

/// Sessions are numbered from 0, so the slots take the highest numbers.
fn slot(key: u64) -> u64 {
    u64::MAX - key % SHARED_SLOTS
}
