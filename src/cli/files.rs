//! Writing users' files, so that what they held is never lost or garbled, also by two programs at once.

use crate::transport::text;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 64 << 10;

/// Says why a file that starts with this text must not be written to.
pub(super) type CheckKind = fn(&str) -> Result<(), &'static str>;

/// Writes a whole file. A crash or a full disk leaves either the old content or the new.
pub(super) fn replace(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let path = resolved(path);
    let old = File::open(&path).ok();
    if old.as_ref().is_some_and(is_taken) {
        return Err(io::Error::other("another program is still writing to it"));
    }
    let (name, mut draft) = create_beside(&path, ".tmp")?;
    let write = || {
        if let Some(old) = old {
            draft.set_permissions(old.metadata()?.permissions())?;
        }
        draft.write_all(content.as_ref())?;
        draft.sync_all()?;
        fs::rename(&name, &path)
    };
    write().inspect_err(|_| _ = fs::remove_file(&name))
}

/// Whether [`replace`] could write this path.
pub(super) fn check_replaceable(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a plain file")),
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => fs::remove_file(create_beside(&resolved(path), ".tmp")?.0),
    }
}

/// The same, where a file that is there must be empty or of the right kind.
pub(super) fn check_replaceable_kind(path: &Path, check: CheckKind) -> io::Result<()> {
    check_replaceable(path)?;
    match File::open(path) {
        Ok(file) if file.metadata()?.len() > 0 => check_head(&file, check),
        _ => Ok(()),
    }
}

/// An empty file at `path`. One that was there becomes `PATH.1`, or the next number that is free, and a program that is
/// writing to it goes on there. Pipes and devices are opened as they are.
pub(super) fn create_keeping(path: &Path, check: CheckKind) -> io::Result<File> {
    let mut permissions = None;
    loop {
        let file = open(path)?;
        if !file.metadata()?.is_file() {
            return Ok(file);
        }
        if !is_taken(&file) && file.metadata()?.len() == 0 {
            permissions.map(|earlier| file.set_permissions(earlier)).transpose()?;
            // On Windows, keeping the lock would shut out readers too.
            #[cfg(windows)]
            let _ = file.unlock();
            return Ok(file);
        }
        check_head(&file, check)?;
        permissions = Some(file.metadata()?.permissions());
        let path = resolved(path);
        let (aside, _) = create_beside(&path, ".")?;
        // Another program may have moved the file aside already.
        if let Err(error) = fs::rename(&path, &aside).inspect_err(|_| _ = fs::remove_file(&aside))
            && error.kind() != ErrorKind::NotFound
        {
            return Err(error);
        }
    }
}

/// A file that whole lines are added to, in the encoding that it has.
pub(super) struct Appender {
    file: File,
    is_regular: bool,
}

impl Appender {
    pub fn open(path: &Path, check: CheckKind) -> io::Result<Self> {
        let file = open(path)?;
        let is_regular = file.metadata()?.is_file();
        if is_regular {
            // On Windows, another program's lock would make reading fail.
            #[cfg(windows)]
            let _lock = Lock::new(&file);
            check_head(&file, check)?;
        }
        Ok(Self { file, is_regular })
    }

    /// Adds all the lines or none, after ending the file's last line if that is open.
    pub fn add(&mut self, lines: &str) -> io::Result<()> {
        let mut file = &self.file;
        if !self.is_regular {
            return file.write_all(lines.as_bytes());
        }
        let _lock = Lock::new(file);
        let (length, mark) = (file.metadata()?.len(), read_at(file, 0, 2)?);
        let encode = |text: &str| -> Vec<u8> {
            match mark[..] {
                [0xff, 0xfe] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                [0xfe, 0xff] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                _ => text.into(),
            }
        };
        let newline = encode("\n");
        let unit = newline.len() as u64;
        // Half a unit of UTF-16 would garble all that follows.
        let mut bytes = vec![0; (length % unit) as usize];
        if length > 0 && (!bytes.is_empty() || read_at(file, length - unit, unit)? != newline) {
            bytes.extend(newline);
        }
        bytes.extend(encode(lines));
        file.write_all(&bytes).inspect_err(|_| _ = file.set_len(length))
    }

    /// Waits until the lines are on the disk. Some file systems report a failed write only then.
    pub fn sync(&self) -> io::Result<()> {
        if self.is_regular { self.file.sync_data() } else { Ok(()) }
    }
}

/// Makes other programs wait their turn, where the file system has locks.
struct Lock<'a>(&'a File);

impl<'a> Lock<'a> {
    fn new(file: &'a File) -> Self {
        let _ = file.lock();
        Self(file)
    }
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Whether two paths name one file, through any links. It opens neither, since closing a file drops SQLite's locks on it.
pub(super) fn is_same(first: &Path, second: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(first), Ok(second)) = (first.metadata(), second.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return (first.dev(), first.ino()) == (second.dev(), second.ino());
    }
    resolved(first) == resolved(second)
}

/// Whether `path` is the store, or a file that SQLite keeps beside it.
pub(super) fn belongs_to_store(path: &Path, store: &Path) -> bool {
    ["", "-wal", "-shm", "-journal"].into_iter().any(|suffix| {
        let mut name = resolved(store).into_os_string();
        name.push(suffix);
        is_same(path, name.as_ref())
    })
}

/// The path without links, also if only its folder exists.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

fn open(path: &Path) -> io::Result<File> {
    // A pipe that we could read too would never tell us that its reader has gone.
    let is_regular = path.metadata().ok().is_none_or(|found| found.is_file());
    File::options().create(true).append(true).read(is_regular).open(path)
}

/// Whether another program holds the file's lock. If not, we hold it until the file is closed.
fn is_taken(file: &File) -> bool {
    matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// A new file, whose name is that of `path` with `separator` and the first free number.
fn create_beside(path: &Path, separator: &str) -> io::Result<(PathBuf, File)> {
    let mut number = 0u64;
    loop {
        number += 1;
        let mut name = path.as_os_str().to_owned();
        name.push(format!("{separator}{number}"));
        match File::create_new(&name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return Ok((name.into(), created?)),
        }
    }
}

fn check_head(file: &File, check: CheckKind) -> io::Result<()> {
    check(&String::from_utf8_lossy(&text::as_utf8(&read_at(file, 0, HEAD_BYTES)?))).map_err(io::Error::other)
}

fn read_at(mut file: &File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
