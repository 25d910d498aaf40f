//! Keeping input within the memory that there is. A failed allocation would abort the process, with all its sessions.

/// A parsed value can take a hundred times the memory of its text, so a limit on bytes alone does not bound memory.
pub(crate) const MAX_JSON_VALUES: usize = 250_000;
const MIB: usize = 1 << 20;
/// A smaller need is not checked, since the table and the trees always leave this much free.
const SMALL_BYTES: usize = 4 * MIB;
/// What stays free for the rest of the process.
const SPARE_BYTES: usize = 12 * MIB;

#[derive(Debug, thiserror::Error)]
#[error("it may take {} MiB of memory, and this process has room for {}", needed.div_ceil(MIB), free / MIB)]
pub(crate) struct NoRoom {
    needed: usize,
    pub free: usize,
}

/// Checks that so many bytes could be allocated now.
pub(crate) fn check_room(needed: usize) -> Result<(), NoRoom> {
    if needed < SMALL_BYTES || fits(needed) {
        return Ok(());
    }
    let free = (0..needed / MIB).rev().map(|count| count * MIB).find(|&bytes| fits(bytes)).unwrap_or(0);
    Err(NoRoom { needed, free })
}

/// The bytes are never touched, so the trial costs no memory.
fn fits(bytes: usize) -> bool {
    // A thread's stack cannot come from the allocator's free blocks, so room for one is mapped apart.
    let Ok(_spare) = memmap2::MmapMut::map_anon(SPARE_BYTES) else { return false };
    let mut trial = Vec::<u8>::new();
    let fits = trial.try_reserve_exact(bytes).is_ok();
    // The compiler may drop an allocation that nothing uses.
    std::hint::black_box(&trial);
    fits
}
