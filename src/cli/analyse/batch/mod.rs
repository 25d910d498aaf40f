//! Analysing a file of positions side by side, with a row for each in the file's order.

mod extras;
mod rows;

use crate::cli::source::{Positions, place_in};
use crate::import::{Found, Place};
use crate::terminal::interrupt::{interrupted, on_ctrl_c, waiting};
use crate::terminal::{note, progress_count};
use crate::{Analysis, Engine, Position, Request};
pub(super) use extras::{Column, Extras};
use indicatif::ProgressBar;
use parking_lot::Mutex;
pub(super) use rows::Format;
use rows::{Row, Writer};
use std::error::Error;
use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::Builder;

/// How many rows for each engine may wait behind a slow one. It bounds the memory.
const ROWS_AHEAD: usize = 64;

pub(super) struct Batch<'a> {
    pub path: &'a Path,
    /// One for each position that is searched at a time.
    pub engines: Vec<Arc<Engine>>,
    pub request: Request,
    pub every_position: bool,
    pub format: Format,
    pub extras: Extras<'a>,
}

/// None if Ctrl-C came before the search.
type Answer = Option<Result<Analysis, crate::Error>>;
type Job = (Position, SyncSender<Answer>);

/// What the writer takes, in the order of the file.
enum Entry {
    Row(Box<Row>, Receiver<Answer>),
    Note(String),
    Error(String),
}

impl Batch<'_> {
    pub fn run(&self, positions: Positions) -> Result<ExitCode, Box<dyn Error>> {
        let engines: Vec<_> = self.engines.iter().map(Arc::downgrade).collect();
        on_ctrl_c(move || engines.iter().flat_map(|engine| engine.upgrade()).for_each(|engine| engine.stop()))?;
        let (jobs, queue) = sync_channel::<Job>(self.engines.len());
        let (entries, in_order) = sync_channel(ROWS_AHEAD * self.engines.len());
        let queue = &Mutex::new(queue);
        let is_clean = std::thread::scope(|scope| -> Result<bool, Box<dyn Error>> {
            // Held here, so that the threads end if one cannot be started.
            let (jobs, entries) = (jobs, entries);
            for engine in &self.engines {
                Builder::new().name("worker".into()).spawn_scoped(scope, || self.search(engine, queue))?;
            }
            let writer = Builder::new().name("writer".into()).spawn_scoped(scope, || self.write(in_order))?;
            self.read(positions, jobs, entries);
            Ok(writer.join().map_err(|_| "writing the rows panicked")??)
        })?;
        Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Returns early if the writer has gone.
    fn read(&self, mut positions: Positions, jobs: SyncSender<Job>, entries: SyncSender<Entry>) -> Option<()> {
        let mut last_notes = vec![];
        while let Some(item) = waiting(|| positions.next()).filter(|_| !interrupted()) {
            let found = match item {
                Ok(found) => found,
                Err(fault) => {
                    entries.send(Entry::Error(fault.message)).ok()?;
                    continue;
                }
            };
            for text in found.notes.iter().filter(|text| !last_notes.contains(*text)) {
                entries.send(Entry::Note(text.clone())).ok()?;
            }
            for row in self.rows_of(&found).take_while(|_| !interrupted()) {
                let entry = row.map(|(row, position)| {
                    let (deliver, answer) = sync_channel(1);
                    let _ = jobs.send((position, deliver));
                    Entry::Row(Box::new(row), answer)
                });
                entries.send(entry.unwrap_or_else(|error| Entry::Error(self.refusal(found.place, &error)))).ok()?;
            }
            last_notes = found.notes;
        }
        Some(())
    }

    /// A game's last position, or each one in which a player is to move.
    fn rows_of<'f>(&'f self, found: &'f Found) -> Box<dyn Iterator<Item = Result<(Row, Position), crate::Error>> + 'f> {
        let labels = Arc::new(found.labels.clone());
        let has_setup = self.every_position && self.format == Format::Json;
        let row = move |position: Position, played| {
            let (ply, setup) = (position.moves().len(), has_setup.then(|| position.to_setup()));
            let extras = self.extras.of(&position);
            (Row { place: found.place, labels: labels.clone(), ply, setup, played, extras }, position)
        };
        if !self.every_position {
            return Box::new(std::iter::once(Ok(row(found.position.clone(), None))));
        }
        let moves = found.position.moves().iter().map(Some).chain([None]);
        let rows = moves.scan(Some(found.position.start()), move |next, played| {
            let position = next.clone()?;
            let result = played.zip(next.as_mut()).map_or(Ok(()), |(text, next)| next.play(text));
            next.take_if(|_| result.is_err());
            Some(result.map(|()| row(position, played.cloned())))
        });
        Box::new(rows.filter(|row| !row.as_ref().is_ok_and(|(_, position)| position.to_move().is_empty())))
    }

    /// Each search starts from nothing, so that a row does not depend on those before it, or on which engine took it.
    fn search(&self, engine: &Engine, queue: &Mutex<Receiver<Job>>) {
        let next_job = || queue.lock().recv().ok();
        while let Some((position, deliver)) = next_job() {
            let search = || engine.clear().and_then(|()| engine.analyse(&position, self.request.clone(), |_| ()));
            let _ = deliver.send((!interrupted()).then(search));
        }
    }

    /// Whether every position got its row.
    fn write(&self, entries: Receiver<Entry>) -> io::Result<bool> {
        let (bar, mut writer, mut is_clean) = (progress_count("positions"), Writer::new(self), true);
        let mut refuse = |bar: &ProgressBar, message: String| {
            note(bar, &format!("error: {message}"));
            is_clean = false;
        };
        for entry in entries {
            match entry {
                Entry::Note(text) => note(&bar, &format!("note: {text}")),
                Entry::Error(message) => refuse(&bar, message),
                Entry::Row(row, answer) => match answer.recv().ok().flatten() {
                    Some(Ok(analysis)) => {
                        writer.write(&row, analysis, &bar)?;
                        bar.inc(1);
                    }
                    Some(Err(error)) => refuse(&bar, self.refusal(row.place, &error)),
                    None => break,
                },
            }
        }
        Ok(is_clean)
    }

    fn refusal(&self, place: Place, error: &crate::Error) -> String {
        format!("{}: {error}", place_in(self.path, place))
    }
}
