//! The transposition table: a fixed array of cache-line buckets, shared by all threads, games and requests.
//!
//! There are no locks. A slot is two words, written one after the other, so a reader can see one word of one entry
//! and one of another. The first word is the key XOR the second, so such a torn slot matches no key and reads as a
//! miss. Two writers can also overwrite each other; that loses an entry, which costs only time.
//!
//! Only as much of the array is in use as the entries need, so that a short search stays in the CPU's cache and touches
//! few pages. That part grows one bucket at a time (linear hashing; Litwin, 1980). An entry stored while its bucket is
//! being split may land in the wrong half, and is lost like any other.
//!
//! A stored step is a hint that is compared with the generated steps and never played unchecked. Proven bounds and
//! depth-limited ones are separate entries, so an estimate can neither replace a proof nor pass for one.

use crate::games::{Bounds, Step, Value};
use memmap2::MmapMut;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The depth of an entry whose bounds hold however deep the search.
pub(super) const PROVEN: u32 = 127;
/// An entry's bound on the side where nothing is known. It stays beyond every value when one is added to it.
pub(super) const UNBOUNDED: Value = 1 << 20;
const EPOCHS: u8 = 64;
const AGES: u8 = 16;
/// The buckets in use after clearing: those of the smallest table.
const FIRST_BUCKETS: usize = (1 << 20) / size_of::<Bucket>();
const ENTRIES_A_BUCKET: usize = 2;

#[derive(Debug, thiserror::Error)]
#[error("cannot allocate a table of {0} MiB")]
pub(crate) struct OutOfMemory(usize);

/// What is known of one position's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub lower: Value,
    pub upper: Value,
    pub step: Step,
    pub depth: u32,
    /// About the base-2 logarithm of what the entry cost. Cheap entries are replaced first.
    pub work: u32,
}

impl Entry {
    /// Its bounds on a position with so much banked.
    #[inline]
    pub fn bounds(self, banked: Value) -> Bounds {
        Bounds { lower: self.lower + banked, upper: self.upper + banked }
    }
}

/// An entry in one word. From the low end: lower 16, upper 16, step 9, depth 7, work 6, age 4, epoch 6.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline]
    fn new(entry: Entry, age: u8, epoch: u8) -> Self {
        let bound = |value: Value| u64::from(value.clamp(-32_767, 32_767) as u16);
        Self(
            bound(entry.lower)
                | bound(entry.upper) << 16
                | u64::from(entry.step.0 & 511) << 32
                | u64::from(entry.depth) << 41
                | u64::from(entry.work.min(63)) << 48
                | u64::from(age) << 54
                | u64::from(epoch) << 58,
        )
    }

    #[inline]
    fn entry(self) -> Entry {
        let (lower, upper) = (self.0 as i16, (self.0 >> 16) as i16);
        Entry {
            lower: if lower == -32_767 { -UNBOUNDED } else { lower.into() },
            upper: if upper == 32_767 { UNBOUNDED } else { upper.into() },
            step: Step((self.0 >> 32) as u16 & 511),
            depth: (self.0 >> 41) as u32 & 127,
            work: (self.0 >> 48) as u32 & 63,
        }
    }

    #[inline]
    fn age(self) -> u8 {
        (self.0 >> 54) as u8 % AGES
    }

    #[inline]
    fn epoch(self) -> u8 {
        (self.0 >> 58) as u8
    }
}

#[repr(C, align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

/// The entries found for a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    pub proven: Option<Entry>,
    pub heuristic: Option<Entry>,
}

pub(super) struct Table {
    memory: memmap2::MmapRaw,
    /// Entries of another epoch count as empty, which makes clearing free. Zeroed memory has epoch 0, never in use.
    epoch: AtomicU8,
    /// Goes up with each search, so that old entries give way.
    age: AtomicU8,
    in_use: AtomicUsize,
    /// The entries added since clearing. Whoever holds this may split buckets.
    added: Padded,
}

/// On a cache line of its own, as every probe reads the fields beside it.
#[repr(align(128))]
#[derive(Default)]
struct Padded(parking_lot::Mutex<usize>);

impl Table {
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let bytes = megabytes.max(1).checked_mul(1 << 20).ok_or(OutOfMemory(megabytes))?;
        let memory = MmapMut::map_anon(bytes).map_err(|_| OutOfMemory(megabytes))?;
        // Large pages save most of the misses in address translation. Without them the table still works. The first
        // touch of one is slow, so a short search, which stays at the start, is spared that.
        #[cfg(target_os = "linux")]
        let _ = memory.advise_range(memmap2::Advice::HugePage, bytes.min(2 << 20), bytes.saturating_sub(2 << 20));
        Ok(Self {
            memory: memory.into(),
            epoch: AtomicU8::new(1),
            age: AtomicU8::new(0),
            in_use: AtomicUsize::new(FIRST_BUCKETS),
            added: Padded::default(),
        })
    }

    pub fn megabytes(&self) -> usize {
        self.memory.len() >> 20
    }

    #[inline]
    fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is page-aligned, zero-filled and lives as long as `self`. Any bits are a valid
        // `Bucket`, and it is only ever accessed through the atomics.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), self.memory.len() / size_of::<Bucket>()) }
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets()[place(key, self.in_use.load(Relaxed))]
    }

    /// Starts loading the position's bucket into the cache.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        crate::cpu::prefetch(self.bucket(key));
    }

    #[inline]
    pub fn probe(&self, key: u64) -> Probe {
        let (mut found, epoch) = (Probe::default(), self.epoch.load(Relaxed));
        for [check, data] in &self.bucket(key).0 {
            let packed = Packed(data.load(Relaxed));
            if check.load(Relaxed) ^ packed.0 == key && packed.epoch() == epoch {
                let entry = packed.entry();
                *(if entry.depth == PROVEN { &mut found.proven } else { &mut found.heuristic }) = Some(entry);
            }
        }
        found
    }

    /// True if the entry is a new one. Pass a count of those to [`Table::make_room`] now and then.
    #[inline]
    pub fn store(&self, key: u64, mut entry: Entry) -> bool {
        let (epoch, age) = (self.epoch.load(Relaxed), self.age.load(Relaxed) % AGES);
        let slots = &self.bucket(key).0;
        // The worth of the least valuable slot, with its place in the low bits.
        let (mut victim, mut is_new) = (i32::MAX, true);
        for (place, slot) in (0..).zip(slots) {
            let packed = Packed(slot[1].load(Relaxed));
            let (old, live) = (packed.entry(), packed.epoch() == epoch);
            if slot[0].load(Relaxed) ^ packed.0 == key && live && (old.depth == PROVEN) == (entry.depth == PROVEN) {
                if old.depth == entry.depth && old.lower <= entry.upper && entry.lower <= old.upper {
                    (entry.lower, entry.upper) = (entry.lower.max(old.lower), entry.upper.min(old.upper));
                    entry.work = entry.work.max(old.work);
                }
                (victim, is_new) = (place, false);
                break;
            }
            let staleness = i32::from(age.wrapping_sub(packed.age()) % AGES);
            let worth = std::hint::select_unpredictable(live, old.work as i32 - 2 * staleness, -100);
            victim = victim.min(worth << 2 | place);
        }
        let (packed, slot) = (Packed::new(entry, age, epoch), &slots[victim as usize & 3]);
        slot[0].store(key ^ packed.0, Relaxed);
        slot[1].store(packed.0, Relaxed);
        is_new
    }

    /// Takes more buckets into use, for `entries` new entries. False if another thread is doing so: try again later.
    pub fn make_room(&self, entries: usize) -> bool {
        let (buckets, epoch) = (self.buckets(), self.epoch.load(Relaxed));
        let Some(mut added) = self.added.0.try_lock() else { return false };
        *added = added.saturating_add(entries);
        let (in_use, wanted) = (self.in_use.load(Relaxed), (*added / ENTRIES_A_BUCKET).min(buckets.len()));
        if wanted <= in_use {
            return true;
        }
        // Growing in runs keeps `in_use` from bouncing between the cores.
        let wanted = wanted.next_multiple_of(512);
        for new in in_use..wanted {
            let half = 1 << new.ilog2();
            for (from, to) in buckets[new - half].0.iter().zip(&buckets[new].0) {
                let [check, data] = [from[0].load(Relaxed), from[1].load(Relaxed)];
                let moves = (Packed(data).epoch() == epoch) & ((check ^ data) as usize & half != 0);
                let moved = std::hint::select_unpredictable(moves, data, 0);
                to[0].store(check, Relaxed);
                to[1].store(moved, Relaxed);
                from[1].store(data ^ moved, Relaxed);
            }
        }
        self.in_use.store(wanted, Relaxed);
        true
    }

    pub fn begin_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    pub fn clear(&self) {
        let mut added = self.added.0.lock();
        *added = 0;
        self.in_use.store(FIRST_BUCKETS, Relaxed);
        self.age.store(0, Relaxed);
        let next = self.epoch.load(Relaxed) + 1;
        if next == EPOCHS {
            // The epochs start over. Later buckets need no wiping: `make_room` overwrites each as it comes into use.
            let slots = self.buckets()[..FIRST_BUCKETS].iter().flat_map(|bucket| &bucket.0);
            slots.for_each(|slot| slot[1].store(0, Relaxed));
        }
        self.epoch.store(if next == EPOCHS { 1 } else { next }, Relaxed);
    }

    /// How full the table is, from a sample of a thousand slots.
    pub fn permille(&self) -> u32 {
        let epoch = self.epoch.load(Relaxed);
        let slots = self.buckets()[..250].iter().flat_map(|bucket| &bucket.0);
        let live = slots.filter(|slot| Packed(slot[1].load(Relaxed)).epoch() == epoch).count();
        (live as u64 * self.in_use.load(Relaxed) as u64).div_ceil(self.buckets().len() as u64) as u32
    }
}

/// The bucket of a key: its low bits, or one bit fewer where that bucket is not in use yet.
#[inline]
fn place(key: u64, in_use: usize) -> usize {
    let mask = usize::MAX >> in_use.leading_zeros();
    let place = key as usize & mask;
    std::hint::select_unpredictable(place < in_use, place, place & mask >> 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    /// An entry that can be checked against its key alone.
    fn entry_for(key: u64) -> Entry {
        let value = Value::from((key >> 48) as i16) / 2;
        Entry { lower: value, upper: value, step: Step((key >> 32) as u16 % 512), depth: PROVEN, work: 3 }
    }

    #[test]
    fn a_torn_slot_is_a_miss() {
        let (table, mut rng) = (Table::new(1).unwrap(), Rng::new(1));
        for _ in 0..10_000 {
            // Keys that end in zeros share the first bucket.
            let [first, second] = [rng.bits() << 20, rng.bits() << 20];
            let [old, new] = [first, second].map(|key| Packed::new(entry_for(key), 0, 1).0);
            for (check, data) in [(first ^ old, new), (second ^ new, old)] {
                table.buckets()[0].0[0][0].store(check, Relaxed);
                table.buckets()[0].0[0][1].store(data, Relaxed);
                assert_eq!((table.probe(first).proven, table.probe(second).proven), (None, None));
            }
        }
    }

    #[test]
    fn racing_writers_never_give_one_key_the_entry_of_another() {
        let table = Table::new(1).unwrap();
        std::thread::scope(|scope| {
            for seed in 0..4 {
                let (table, mut rng) = (&table, Rng::new(seed));
                scope.spawn(move || {
                    for _ in 0..200_000 {
                        let [written, read] = [0; 2].map(|_| Rng::new(rng.bits() % 12).bits() << 20);
                        table.store(written, entry_for(written));
                        assert!(table.probe(read).proven.is_none_or(|entry| entry == entry_for(read)));
                    }
                });
            }
        });
    }

    #[test]
    fn growing_keeps_the_entries() {
        let (table, mut rng) = (Table::new(5).unwrap(), Rng::new(2));
        let keys: Vec<_> = (0..3000).map(|_| rng.bits()).collect();
        keys.iter().for_each(|&key| assert!(table.store(key, entry_for(key))));
        while table.in_use.load(Relaxed) < table.buckets().len() {
            assert!(table.make_room(9000));
            keys.iter().for_each(|&key| assert_eq!(table.probe(key).proven, Some(entry_for(key))));
        }
    }

    #[test]
    fn an_estimate_stands_beside_a_proof() {
        let (table, estimate) = (Table::new(1).unwrap(), Entry { depth: 9, lower: 5, upper: 7, ..entry_for(42) });
        table.store(42, entry_for(42));
        table.store(42, estimate);
        assert_eq!((table.probe(42).proven, table.probe(42).heuristic), (Some(entry_for(42)), Some(estimate)));
    }

    #[test]
    fn cleared_entries_never_come_back() {
        // The table grows again after every clearing, or only once the epoch has come round.
        for regrowth_interval in [1, usize::from(EPOCHS) - 1] {
            let (table, mut rng) = (Table::new(2).unwrap(), Rng::new(3));
            let keys: Vec<_> = (0..1000).map(|_| rng.bits()).collect();
            assert!(table.make_room(1 << 20));
            keys.iter().for_each(|&key| assert!(table.store(key, entry_for(key))));
            for clearings in 1..=2 * usize::from(EPOCHS) {
                table.clear();
                assert!(clearings % regrowth_interval != 0 || table.make_room(1 << 20));
                assert!(keys.iter().all(|&key| table.probe(key).proven.is_none()));
            }
        }
    }
}
