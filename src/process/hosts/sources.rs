//! The files that a command's rules are made of, so that an edit is noticed whatever the host says of itself.

use crate::process::Process;
use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MAX_FILES: usize = 1000;
/// A longer file, such as an interpreter, is known by its length and time.
const MAX_READ_BYTES: u64 = 32 << 20;
/// The kinds of file that a command can name without their extension, as in `python -m game` and `java Game`.
const MODULES: [&str; 2] = ["py", "class"];

#[derive(Default)]
pub(super) struct Sources {
    arguments: Vec<String>,
    /// The digests of the files of each name. Their folders are left out, since some tools build in a new one each time.
    files: BTreeMap<String, BTreeSet<String>>,
    /// The files whose names stand in quotes in those. The rules may read them as they play, but they may as well write
    /// them, so a change does not set two copies apart.
    quoted: BTreeSet<PathBuf>,
    seen: HashSet<PathBuf>,
    /// When the latest of them was saved, apart from the programs.
    newest: Option<SystemTime>,
}

impl Sources {
    /// The files that the command names. If the host has no fingerprint of its own, `finds_code` adds its programs, the
    /// files that their arguments name, and the modules that those mention. `processes` are folders in `/proc`, which
    /// show what a wrapper such as `npm start` has run.
    pub fn find(line: &str, processes: &[PathBuf], finds_code: bool) -> Self {
        let mut sources = Self::default();
        let Ok(command) = Process::command(line) else { return sources };
        sources.arguments = command.get_args().map(|word| word.to_string_lossy().into()).collect();
        let words = [command.get_program().to_string_lossy().into()].into_iter().chain(sources.arguments.clone());
        words.for_each(|word| sources.add_named(Path::new("."), &word, finds_code));
        for process in processes.iter().filter(|_| finds_code) {
            // This link leads to the program that runs, even if its file has been replaced.
            let program = process.join("exe");
            fs::read_link(&program).into_iter().for_each(|name| _ = sources.read(&name, &program));
            let words = fs::read(process.join("cmdline")).unwrap_or_default();
            String::from_utf8_lossy(&words)
                .split('\0')
                .for_each(|word| sources.add_named(&process.join("cwd"), word, true));
        }
        sources
    }

    pub fn digest(&self) -> String {
        let contents = self.quoted.iter().filter_map(|file| read(file));
        let quoted: BTreeSet<_> =
            contents.filter(|(_, bytes)| !bytes.starts_with(b"SQLite format")).map(|(digest, _)| digest).collect();
        digest(serde_json::json!([self.arguments, self.files, quoted]).to_string().as_bytes())
    }

    /// Whether the files that both have are equal. A wrapper's own helpers may come and go.
    pub fn agree_with(&self, other: &Self) -> bool {
        self.files.iter().all(|(name, digests)| other.files.get(name).is_none_or(|theirs| theirs == digests))
    }

    pub fn has_changed_since(&self, time: SystemTime) -> bool {
        self.newest.is_some_and(|saved| (time..=SystemTime::now()).contains(&saved))
    }

    /// A word may be a path, a flag with one, or a whole line for a shell.
    fn add_named(&mut self, folder: &Path, word: &str, finds_code: bool) {
        let parts = word.split(|letter: char| letter.is_whitespace() || "=;'\"".contains(letter));
        for path in parts.chain([word]).map(|part| folder.join(part)) {
            self.add(&path, finds_code);
        }
        if finds_code {
            MODULES.iter().for_each(|extension| self.add_mentioned(folder, word, OsStr::new(extension)));
        }
    }

    fn add(&mut self, path: &Path, finds_code: bool) {
        let Ok(path) = path.canonicalize() else { return };
        if !is_input(&path) || self.seen.len() >= MAX_FILES || !self.seen.insert(path.clone()) {
            return;
        }
        self.newest = self.newest.max(path.metadata().and_then(|file| file.modified()).ok());
        let (Some(bytes), Some(folder), Some(extension)) = (self.read(&path, &path), path.parent(), path.extension())
        else {
            return;
        };
        let text = String::from_utf8_lossy(&bytes);
        let names: BTreeSet<_> =
            text.split(['"', '\'']).filter(|name| name.len() < 200 && name.contains('.')).take(MAX_FILES).collect();
        let files = names.into_iter().flat_map(|name| [folder.join(name), name.into()]).filter(|file| is_input(file));
        self.quoted.extend(files.filter_map(|file| file.canonicalize().ok()));
        if finds_code {
            self.add_mentioned(folder, &text, extension);
        }
    }

    /// In most languages, a script imports a file or a folder beside it by its name.
    fn add_mentioned(&mut self, folder: &Path, text: &str, extension: &OsStr) {
        let words: HashSet<_> =
            text.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter)).collect();
        let is_mentioned =
            |path: &PathBuf| path.file_stem().and_then(OsStr::to_str).is_some_and(|stem| words.contains(stem));
        for path in list(folder).into_iter().filter(is_mentioned) {
            let files = if path.is_dir() { list(&path) } else { vec![path] };
            files.iter().filter(|file| file.extension() == Some(extension)).for_each(|file| self.add(file, true));
        }
    }

    /// Takes in the file at `path`, and gives its bytes.
    fn read(&mut self, name: &Path, path: &Path) -> Option<Vec<u8>> {
        let (digest, bytes) = read(path)?;
        self.files.entry(name.file_name()?.to_string_lossy().into()).or_default().insert(digest);
        Some(bytes)
    }
}

/// Logs and open databases change without the rules changing, and only SQLite may open the store.
fn is_input(path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let mut index = path.clone().into_os_string();
    index.push("-shm");
    path.is_file() && path.extension().is_none_or(|extension| extension != "log") && !Path::new(&index).exists()
}

/// A file's digest, and its bytes unless it is too long.
fn read(path: &Path) -> Option<(String, Vec<u8>)> {
    let file = path.metadata().ok()?;
    Some(match (file.len() <= MAX_READ_BYTES).then(|| fs::read(path)) {
        Some(Ok(bytes)) => (digest(&bytes), bytes),
        _ => (format!("{} {:?}", file.len(), file.modified().ok()), vec![]),
    })
}

fn list(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn digest(bytes: &[u8]) -> String {
    HEXLOWER.encode(&Sha256::digest(bytes)[..16])
}
