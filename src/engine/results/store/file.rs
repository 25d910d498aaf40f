//! Opening the store's file, and looking at it through SQLite.
//!
//! Closing any descriptor of a file releases all of the process's POSIX locks on it. SQLite works round that for its own
//! descriptors alone, so nothing else may open the file.

use super::error::Fault;
use rusqlite::{Connection, OpenFlags, ffi};
use std::ffi::c_int;
use std::path::Path;
use std::time::Duration;

pub(super) const HEADER_BYTES: usize = 100;

/// A connection for writing, which creates the file if it is missing.
pub(super) fn connect(path: &Path, timeout: Duration) -> Result<Connection, Fault> {
    let connection = open(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    connection.busy_timeout(timeout)?;
    Ok(connection)
}

fn open(path: &Path, flags: OpenFlags) -> Result<Connection, Fault> {
    // An absolute path cannot be taken for a URI or for ":memory:".
    Ok(Connection::open_with_flags(std::path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?)
}

/// The first bytes of the file, padded with zeros. It runs no statement, since that could repair or convert a database
/// which is not ours.
pub(super) fn header(path: &Path) -> Result<[u8; HEADER_BYTES], Fault> {
    let connection = open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let (mut file, mut header) = (std::ptr::null_mut::<ffi::sqlite3_file>(), [0; HEADER_BYTES]);
    // SAFETY: this control writes a pointer to the connection's open file, which lives as long as the connection.
    // The read fills at most the given length.
    let code = unsafe {
        control(&connection, ffi::SQLITE_FCNTL_FILE_POINTER, &mut file);
        let read = file.as_ref().and_then(|file| file.pMethods.as_ref()?.xRead);
        read.map_or(ffi::SQLITE_IOERR, |read| read(file, header.as_mut_ptr().cast(), HEADER_BYTES as c_int, 0))
    };
    match code {
        ffi::SQLITE_OK | ffi::SQLITE_IOERR_SHORT_READ => Ok(header),
        code => Err(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None).into()),
    }
}

/// Whether the file has been renamed, replaced or deleted since the connection opened it.
pub(super) fn has_moved(connection: &Connection) -> bool {
    let mut has_moved: c_int = 0;
    // SAFETY: this control writes one integer, or nothing on a system that does not let open files move.
    unsafe { control(connection, ffi::SQLITE_FCNTL_HAS_MOVED, &mut has_moved) };
    has_moved != 0
}

/// # Safety
/// `T` must be the type that the operation writes.
unsafe fn control<T>(connection: &Connection, operation: c_int, answer: &mut T) {
    // SAFETY: the handle is that of an open connection, and the caller vouches for the type.
    unsafe { ffi::sqlite3_file_control(connection.handle(), c"main".as_ptr(), operation, (&raw mut *answer).cast()) };
}

/// The same for all the names and links of one file.
#[cfg(unix)]
pub(super) type Identity = (u64, u64);
#[cfg(not(unix))]
pub(super) type Identity = std::path::PathBuf;

#[cfg(unix)]
pub(super) fn identity(path: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
pub(super) fn identity(path: &Path) -> Option<Identity> {
    path.canonicalize().ok()
}
