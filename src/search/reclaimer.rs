//! The thread that frees search states, since freeing a large graph takes longer than a deadline allows.

use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

/// So many states within this time are those of many short searches, which leave the heap full of holes.
const CHURN: (usize, Duration) = (256, Duration::from_secs(4));

/// If the thread cannot start, sending fails and the sender drops the state.
pub(super) fn start<T: Send + 'static>() -> Sender<T> {
    let (sender, states) = channel();
    let reclaim = move || {
        let mut since = Instant::now();
        for (count, state) in (1..).zip(states) {
            drop(state);
            // Trimming locks the allocator, so it is kept from the slow games whose graphs would make that long.
            if count % CHURN.0 == 0 && std::mem::replace(&mut since, Instant::now()).elapsed() < CHURN.1 {
                trim_heap();
            }
        }
    };
    let _ = std::thread::Builder::new().name("reclaimer".into()).spawn(reclaim);
    sender
}

/// Unless it is asked, glibc keeps the free pages within each of its arenas.
fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes an integer and the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
