//! What the engine writes, from the thread that reads commands and from the one that searches.

use crate::engine::{Engine, Error};
use crate::input::printable;
use crate::protocol::words;
use crate::search::{Analysis, Line, Outcome};
use parking_lot::Mutex;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Arc, Weak};

#[derive(Clone)]
pub(super) struct Output {
    stream: Arc<Mutex<dyn Write + Send>>,
    engine: Weak<Engine>,
    /// The error of the first write that failed.
    failure: Arc<Mutex<Option<io::Error>>>,
    on_failure: Arc<dyn Fn() + Send + Sync>,
}

impl Output {
    pub fn new(
        stream: Arc<Mutex<dyn Write + Send>>,
        engine: &Arc<Engine>,
        on_failure: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self { stream, engine: Arc::downgrade(engine), failure: Arc::default(), on_failure: Arc::new(on_failure) }
    }

    /// Writes whole lines. A failed write closes the engine, since nobody would get its answers.
    pub fn send(&self, lines: &str) {
        if let Err(error) = self.stream.lock().write_all(format!("{lines}\n").as_bytes()) {
            self.failure.lock().get_or_insert(error);
            self.engine.upgrade().iter().for_each(|engine| engine.close());
            (self.on_failure)();
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.lock().is_some()
    }

    pub fn take_failure(&self) -> Option<io::Error> {
        self.failure.lock().take()
    }

    pub fn error(&self, cause: &dyn Display) {
        self.send(&format!("info string error: {}", printable(&cause.to_string())));
    }

    pub fn info(&self, analysis: &Analysis) {
        (1..).zip(&analysis.lines).for_each(|(rank, line)| self.send(&info_line(analysis, rank, line)));
    }

    /// Ends a `go`. There is no move in a finished game, or after an error.
    pub fn answer(&self, answer: Result<Analysis, Error>) {
        let analysis = answer.inspect(|analysis| self.info(analysis)).inspect_err(|error| self.error(error)).ok();
        let best_move = analysis.as_ref().and_then(Analysis::best_move);
        self.send(&format!("bestmove {}", best_move.map_or("none".into(), words::from_move)));
    }
}

fn info_line(
    Analysis { depth, nodes, time, table, skill, .. }: &Analysis,
    rank: u32,
    Line { pv, score, .. }: &Line,
) -> String {
    let outcome = match score.outcome {
        None => "",
        Some(Outcome::Win) => " outcome win",
        Some(Outcome::Draw) => " outcome draw",
        Some(Outcome::Loss) => " outcome loss",
    };
    let (margin, exact) = ((score.margin * 100.0).round() as i64, if score.exact { " exact true" } else { "" });
    // A GUI would show a weak level's score as analysis.
    let score = match skill {
        None => format!(" score cp {margin} winprob {}{outcome}{exact}", score.win_probability),
        Some(_) => String::new(),
    };
    format!(
        "info depth {depth} multipv {rank}{score} time {} nodes {nodes} nps {} tthits {} hashfull {} pv {}",
        time.as_millis(),
        (u128::from(*nodes) * 1_000_000).checked_div(time.as_micros()).unwrap_or(0),
        table.hits,
        table.permille,
        pv.iter().map(|text| words::from_move(text)).collect::<Vec<_>>().join(" "),
    )
}
