//! Sharing the cores among searches.
//!
//! A thread searches only while it holds a core, but for some searches' first millisecond.
//! Each search has one main thread, which takes turns with other
//! main threads in slices of about a millisecond when there are more searches than cores. Helpers run on the rayon pool,
//! are started only for idle cores, and leave as soon as another search needs theirs.

use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, Thread};
use std::time::Instant;

/// The waiting searches for each core beyond which the daemon counts as overloaded.
const OVERLOAD: usize = 4;

pub(super) struct Cores {
    count: usize,
    queue: Mutex<Queue>,
    /// Copies of the queue's sizes, so that the common checks take no lock.
    waiting: AtomicUsize,
    idle: AtomicUsize,
    searches: AtomicUsize,
    /// The new searches that are running their first slice without a core.
    borrowed: AtomicUsize,
    pool: OnceLock<Option<rayon::ThreadPool>>,
}

struct Queue {
    idle: usize,
    waiting: VecDeque<Thread>,
}

/// The right to use a core, until dropped.
pub(super) struct Core<'a>(&'a Cores);

/// The right to run a first slice without a core, until dropped.
pub(super) struct Loan<'a>(&'a Cores);

/// Counts a search as running, until dropped.
pub(super) struct Running<'a>(&'a Cores);

impl Cores {
    pub fn new(count: usize) -> Self {
        Self {
            count,
            queue: Mutex::new(Queue { idle: count, waiting: VecDeque::new() }),
            waiting: AtomicUsize::new(0),
            idle: AtomicUsize::new(count),
            searches: AtomicUsize::new(0),
            borrowed: AtomicUsize::new(0),
            pool: OnceLock::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The helpers' pool, started on first use. None if the system refuses the threads.
    pub fn pool(&self) -> Option<&rayon::ThreadPool> {
        let build = || {
            let builder = rayon::ThreadPoolBuilder::new().num_threads(self.count).stack_size(super::STACK_BYTES);
            builder.thread_name(|index| format!("helper-{index}")).build().ok()
        };
        self.pool.get_or_init(build).as_ref()
    }

    pub fn begin_search(&self) -> Running<'_> {
        self.searches.fetch_add(1, Relaxed);
        Running(self)
    }

    pub fn is_contended(&self) -> bool {
        self.waiting.load(Relaxed) > 0
    }

    /// Whether so many searches wait that reading and answering their requests is much of the machine's work.
    pub fn is_overloaded(&self) -> bool {
        self.waiting.load(Relaxed) > OVERLOAD * self.count
    }

    /// The most cores that one search should hold just now.
    pub fn fair_share(&self) -> usize {
        self.count.div_ceil(self.searches.load(Relaxed).max(1))
    }

    pub fn try_take(&self) -> Option<Core<'_>> {
        if self.idle.load(Relaxed) == 0 {
            return None;
        }
        self.with_queue(|queue| queue.idle.checked_sub(1).map(|left| queue.idle = left)).map(|()| Core(self))
    }

    /// Lets a new search start at once, so that a short one is not over before its turn. There are only as many
    /// loans as cores, since more running threads would make every answer late.
    pub fn try_borrow(&self) -> Option<Loan<'_>> {
        let one_more = |borrowed: usize| (borrowed < self.count).then_some(borrowed + 1);
        self.borrowed.fetch_update(Relaxed, Relaxed, one_more).ok().map(|_| Loan(self))
    }

    /// Waits for a core, unless the deadline passes or `give_up` holds when the thread is unparked.
    /// A search that has not run yet is `urgent`, and goes first.
    pub fn take(&self, urgent: bool, deadline: Option<Instant>, give_up: impl Fn() -> bool) -> Option<Core<'_>> {
        let me = thread::current();
        let queued = self.with_queue(|queue| {
            match (queue.idle, urgent) {
                (0, true) => queue.waiting.push_front(me.clone()),
                (0, false) => queue.waiting.push_back(me.clone()),
                _ => {
                    queue.idle -= 1;
                    return false;
                }
            }
            true
        });
        if !queued {
            return Some(Core(self));
        }
        loop {
            let leaving = give_up() || deadline.is_some_and(|deadline| Instant::now() >= deadline);
            // Being taken off the queue by another thread is how a core is handed over.
            let handed = self.with_queue(|queue| {
                let place = queue.waiting.iter().position(|thread| thread.id() == me.id());
                place.map(|place| leaving.then(|| queue.waiting.remove(place))).is_none()
            });
            if handed || leaving {
                return handed.then(|| Core(self));
            }
            match deadline {
                Some(deadline) => thread::park_timeout(deadline.saturating_duration_since(Instant::now())),
                None => thread::park(),
            }
        }
    }

    fn with_queue<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let mut queue = self.queue.lock();
        let result = change(&mut queue);
        self.waiting.store(queue.waiting.len(), Relaxed);
        self.idle.store(queue.idle, Relaxed);
        result
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.with_queue(|queue| match queue.waiting.pop_front() {
            Some(next) => next.unpark(),
            None => queue.idle += 1,
        });
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.borrowed.fetch_sub(1, Relaxed);
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.searches.fetch_sub(1, Relaxed);
    }
}
