//! The playback options of `serve`.

use crate::cli::{files, replay};
use crate::input::printable_lines;
use crate::transport::logging;
use crate::transport::playback::Playback;
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

/// Exit codes, as those of `replay`.
pub(super) const DIFFERS: u8 = 1;
pub(super) const UNPLAYABLE: u8 = 2;
const TIMEOUT_MS: u32 = 10_000;

#[derive(clap::Args, Default)]
pub(super) struct PlaybackArgs {
    /// Answer from this transcript in place of the engine. Exits with 1 and a diff if the client's requests differ
    #[arg(long, value_name = "FILE", conflicts_with = "store")]
    playback: Option<PathBuf>,
    /// How long the client may be silent while a request is due; 0 for ever [default: 10000]
    #[arg(long, value_name = "MS", env = "KIBITZER_PLAYBACK_TIMEOUT", hide_env_values = true)]
    playback_timeout: Option<u32>,
}

impl PlaybackArgs {
    /// `record` is the file that the session will be written to, if any.
    pub fn load(&self, record: Option<&Path>, listens: bool) -> Result<Option<Arc<Playback>>, String> {
        let Some(path) = &self.playback else { return Ok(None) };
        let unplayable = |cause: &dyn std::fmt::Display| format!("cannot play back {}: {cause}", path.display());
        let transcript = replay::read(path).map_err(|error| unplayable(&error))?;
        if record.is_some_and(|record| files::is_same(record, path)) {
            return Err(unplayable(&"--record would take its place"));
        }
        let timeout = Some(self.playback_timeout.unwrap_or(TIMEOUT_MS)).filter(|&millis| millis > 0);
        let timeout = timeout.map(|millis| Duration::from_millis(millis.into()));
        let playback = Playback::new(path.display().to_string(), transcript, timeout);
        if playback.needs_network() && !listens {
            return Err(unplayable(&"it holds HTTP calls or several sessions, so it needs --listen"));
        }
        Ok(Some(playback))
    }
}

/// The report goes through the spool, since the client may not be reading stderr.
pub(super) fn report(error: &str, status: u8) -> Result<ExitCode, Box<dyn Error>> {
    let _ = logging::stderr()?.write_all(format!("error: {}\n", printable_lines(error)).as_bytes());
    Ok(status.into())
}
