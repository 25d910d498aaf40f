//! Whether a store can be written. SQLite needs two sidecar files beside it, so its folder counts too.

use std::path::{Path, PathBuf};

const SIDECARS: [&str; 2] = ["-wal", "-shm"];

/// SQLite puts it beside the file itself, and not beside a link to it.
pub(super) fn sidecar(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.canonicalize().unwrap_or_else(|_| path.into()).into_os_string();
    name.push(suffix);
    name.into()
}

/// Why a store that exists cannot be written, if it cannot.
///
/// A sidecar has the permissions that the file had when it was made. If the file has become writable since, this makes
/// the sidecar follow.
pub(super) fn read_only_cause(path: &Path) -> Option<String> {
    let file = path.metadata().ok().filter(|file| file.len() > 0)?;
    if !can_write(path) {
        return Some("the file is read-only".into());
    }
    SIDECARS.map(|suffix| sidecar(path, suffix)).iter().find_map(|sidecar| {
        let Ok(found) = sidecar.symlink_metadata() else {
            return (!can_write(sidecar.parent()?)).then(|| "its folder is read-only".into());
        };
        if found.is_file() && found.permissions().readonly() {
            let _ = std::fs::set_permissions(sidecar, file.permissions());
        }
        (sidecar.exists() && !can_write(sidecar)).then(|| format!("{} is read-only", sidecar.display()))
    })
}

/// It asks without opening the file, since closing it would release this process's SQLite locks.
#[cfg(unix)]
fn can_write(path: &Path) -> bool {
    let Ok(name) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else { return false };
    // SAFETY: `name` ends in a NUL and outlives the call.
    unsafe { libc::access(name.as_ptr(), libc::W_OK) == 0 }
}

/// On Windows, a folder's read-only attribute does not keep files from being made in it.
#[cfg(not(unix))]
fn can_write(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.is_dir() || !found.permissions().readonly())
}
