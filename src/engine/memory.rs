//! How much memory the system allows, and how the table and the search trees divide it.
//!
//! Mapping a table proves little, since pages are charged only as they are touched. A process that touches too many is
//! killed, and one whose allocation fails aborts, so the limits are read beforehand.

use crate::search::STACK_BYTES;
use std::path::Path;

/// What is left for all else is half of a limit, within this range, or a quarter if that is more. The upper figure has
/// room for the largest request, a full queue and the kept results.
const RESERVE_MB: (usize, usize) = (32, 192);
const STACK_MB: usize = STACK_BYTES >> 20;
/// The threads that search beside the helpers: one session's own, and the one for its cancelled searches.
const SESSION_THREADS: usize = 2;

/// What the table and the trees may take together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Allowance {
    megabytes: usize,
    /// Whose limit it comes from, for messages.
    pub source: &'static str,
    /// The cores to search on: those asked for, unless their stacks would crowd the address space.
    pub cores: usize,
}

impl Allowance {
    pub fn of_this_process(cores: usize) -> Self {
        Self::new(system::physical_mb(), cgroup_mb(Path::new("/")), system::free_address_space_mb(), cores)
    }

    fn new(physical_mb: Option<usize>, cgroup_mb: Option<usize>, address_mb: Option<usize>, cores: usize) -> Self {
        let cores = address_mb.map_or(cores, |free| cores.min(free / 4 / STACK_MB).max(1));
        let beside_stacks = address_mb.map(|free| free.saturating_sub((cores + SESSION_THREADS) * STACK_MB));
        let limits = [
            (physical_mb, "the machine's memory"),
            (cgroup_mb, "the container's memory limit"),
            (beside_stacks, "the process's address-space limit"),
        ];
        let known = limits.into_iter().filter_map(|(limit, source)| Some((limit?, source)));
        let (limit, source) = known.min_by_key(|&(limit, _)| limit).unwrap_or((usize::MAX, "the address space"));
        let reserve = (limit / 2).clamp(RESERVE_MB.0, RESERVE_MB.1).max(limit / 4);
        // Under any limit, the smallest table and tree are worth a try.
        Self { megabytes: limit.saturating_sub(reserve).max(2), source, cores }
    }

    /// The largest table that leaves the trees as much again.
    pub fn balanced_hash_mb(&self) -> usize {
        self.megabytes / 2
    }

    /// The largest table, which leaves the trees an eighth.
    pub fn max_hash_mb(&self) -> usize {
        self.megabytes - self.megabytes.div_ceil(8)
    }

    /// What the trees get beside a table of at most [`Allowance::max_hash_mb`].
    pub fn tree_mb(&self, hash_mb: usize) -> usize {
        hash_mb.min(self.megabytes - hash_mb)
    }
}

/// The lowest memory limit of this process's control group and those above it, in version 1 or 2.
fn cgroup_mb(root: &Path) -> Option<usize> {
    let groups = std::fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        // A container may see its own group at the top of the mount, and none of the folders that are named.
        let files =
            Path::new(group.trim_start_matches('/')).ancestors().map(|group| root.join(mount).join(group).join(file));
        files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse::<u64>().ok()).min()
    };
    groups.lines().filter_map(limit).min().map(megabytes)
}

fn megabytes(bytes: u64) -> usize {
    usize::try_from(bytes >> 20).unwrap_or(usize::MAX)
}

#[cfg(unix)]
mod system {
    use super::megabytes;
    use rustix::process::{Resource, getrlimit};

    pub fn physical_mb() -> Option<usize> {
        // SAFETY: the call takes an integer and touches no memory of ours.
        let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
        Some(megabytes(u64::try_from(pages).ok()?.saturating_mul(u64::try_from(size).ok()?)))
    }

    /// What `ulimit -v` and `ulimit -d` leave beyond what is mapped already. Both count reserved pages as used.
    pub fn free_address_space_mb() -> Option<usize> {
        let free = |resource, field: &str| {
            let limit = megabytes(getrlimit(resource).current?);
            let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
            let used = |line: &str| line.strip_prefix(field)?.split_whitespace().next()?.parse::<usize>().ok();
            Some(limit.saturating_sub(status.lines().find_map(used).unwrap_or(0).div_ceil(1024)))
        };
        let address_space = free(Resource::As, "VmSize:").map(|free| free - limit_malloc_arenas(free));
        address_space.into_iter().chain(free(Resource::Data, "VmData:")).min()
    }

    /// glibc reserves 64 MiB for each thread that allocates. This keeps those arenas to an eighth of the free address
    /// space, and returns what they may take.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn limit_malloc_arenas(free_mb: usize) -> usize {
        const ARENA_MB: usize = 64;
        let arenas = (free_mb / 8 / ARENA_MB).min(1024);
        // SAFETY: the call takes two integers and the allocator's own lock. The main arena counts, but reserves nothing.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas as i32 + 1) };
        arenas * ARENA_MB
    }

    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    fn limit_malloc_arenas(_free_mb: usize) -> usize {
        0
    }
}

/// Windows charges a mapping when it is made, and refuses a table that it could not back.
#[cfg(not(unix))]
mod system {
    pub fn physical_mb() -> Option<usize> {
        None
    }

    pub fn free_address_space_mb() -> Option<usize> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_of_a_control_group_counts() {
        let limit = |groups: &str, files: &[(&str, &str)]| {
            let root = tempfile::tempdir().unwrap();
            let files = files.iter().map(|&(name, text)| (format!("sys/fs/cgroup/{name}"), text));
            for (name, text) in files.chain([("proc/self/cgroup".into(), groups)]) {
                let path = root.path().join(name);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, format!("{text}\n")).unwrap();
            }
            cgroup_mb(root.path())
        };
        assert_eq!(limit("0::/", &[("memory.max", "max")]), None);
        assert_eq!(limit("0::/", &[("memory.max", "268435456")]), Some(256));
        let nested = [("a/b/c/memory.max", "max"), ("a/b/memory.max", "268435456"), ("a/memory.max", "134217728")];
        assert_eq!(limit("0::/a/b/c", &nested), Some(128));
        let version_1 = [("memory/memory.limit_in_bytes", "536870912"), ("memory/x/memory.limit_in_bytes", "1048576")];
        assert_eq!(limit("5:cpu:/x\n4:memory:/docker/1f\n0::/", &version_1), Some(512));
    }

    #[test]
    fn the_trees_shrink_before_a_table_is_refused() {
        let machine = Allowance::new(Some(24_000), None, None, 64);
        assert_eq!((machine.tree_mb(4096), machine.tree_mb(15_000), machine.max_hash_mb()), (4096, 3000, 15_750));
        let container = Allowance::new(Some(24_000), Some(256), None, 64);
        assert_eq!((container.balanced_hash_mb(), container.cores), (64, 64));
        let limited = Allowance::new(Some(24_000), Some(256), Some(180), 64);
        assert_eq!((limited.balanced_hash_mb(), limited.cores), (31, 5));
        let starved = Allowance::new(None, None, Some(0), 2);
        assert_eq!((starved.max_hash_mb(), starved.tree_mb(1), starved.cores), (1, 1, 1));
    }
}
