//! The user's terminal: tables, numbers, scores, progress bars and Ctrl-C.
//!
//! Text from a file, a host or an engine goes through [`printable`] before it is styled or printed. The functions here
//! that take such text apply it themselves.

pub(crate) mod interrupt;

use crate::games::entry::GameType;
use crate::input::{printable, printable_lines};
use crate::search::{Outcome, Score};
use console::{Alignment, measure_text_width, pad_str, style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;
use std::borrow::Borrow;
use std::fmt::{self, Display};
use std::io::{self, Write};

/// `NO_COLOR` wins even over `CLICOLOR_FORCE`.
pub(crate) fn honour_no_color() {
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
    }
}

/// Columns of text, as wide as their widest cells.
pub(crate) struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl Display>) -> Self {
        Self(vec![
            headings.into_iter().map(|heading| style(printable(&heading.to_string())).dim().to_string()).collect(),
        ])
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.push(cells.into_iter().collect());
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = |column| {
            self.0.iter().filter_map(|row| row.get(column)).map(|cell: &String| measure_text_width(cell)).max()
        };
        let widths: Vec<usize> = (0usize..).map_while(width).collect();
        self.0.iter().try_for_each(|row| {
            let cells: Vec<_> =
                row.iter().zip(&widths).map(|(cell, &width)| pad_str(cell, width, Alignment::Left, None)).collect();
            writeln!(out, "{}", cells.join("   ").trim_end())
        })
    }
}

/// An error that names what could not be written. It keeps its kind, so that callers can tell a closed pipe.
pub(crate) fn unwritable(name: impl std::fmt::Display, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

/// Writes finished output to stdout at once.
pub(crate) fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    written.map_err(|error| unwritable("to standard output", error))
}

/// Writes an error, a warning or a note to stderr.
pub(crate) fn print_message(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(text));
}

/// Three significant digits, such as `12.3` or `4.56M`.
pub(crate) fn compact(number: f64) -> String {
    if number.is_infinite() {
        return "∞".into();
    }
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| number >= scale * 0.9995).unwrap_or((1.0, ""));
    let scaled = number / scale;
    let decimals = [99.95, 9.995, 0.9995].into_iter().filter(|&least| scaled < least).count();
    format!("{scaled:.*}{unit}", if unit.is_empty() && number.fract() == 0.0 { 0 } else { decimals })
}

pub(crate) fn duration(millis: f64) -> String {
    if millis < 999.5 { compact(millis) + " ms" } else { compact(millis / 1e3) + " s" }
}

pub(crate) fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// A score in a few characters. Only what is proven is put in words.
pub(crate) fn show_score(score: Score) -> String {
    let margin = score.margin;
    let (word, text) = match score.outcome {
        None => return format!("{margin:+.1} ({:.0}%)", (score.win_probability * 100.0).clamp(1.0, 99.0)),
        Some(Outcome::Draw) => return style("draw").yellow().to_string(),
        Some(Outcome::Win) => ("win", console::Style::new().green()),
        Some(Outcome::Loss) => ("loss", console::Style::new().red()),
    };
    let by = match score.exact {
        _ if margin == 0.0 => String::new(),
        true => format!(" by {}", margin.abs()),
        false => format!(" (about {margin:+.1})"),
    };
    text.apply_to(format!("{word}{by}")).to_string()
}

/// A bar on stderr, shown only on a terminal, that goes away when it is dropped.
pub(crate) fn progress_bar(length: u64, things: &str) -> ProgressBar {
    let template = format!("{{bar:24.cyan/dim}} {{pos}}/{{len}} {things}, {{eta}} left  {{wide_msg}}");
    let look = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length).with_style(look.progress_chars("━╸─")).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}

/// As [`progress_bar`], for work of unknown length.
pub(crate) fn progress_count(things: &str) -> ProgressBar {
    let template = format!("{{spinner:.cyan}} {{human_pos}} {things} in {{elapsed}}");
    let look = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = ProgressBar::no_length().with_style(look).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}

/// A move's notation, and what people call it if that differs.
pub(crate) fn show_move(game: &dyn GameType, rules: &Value, notation: &str) -> String {
    game.move_name(rules, notation).map_or_else(|| printable(notation), |name| format!("{notation} ({name})"))
}

/// Moves one after another, with bars between them if any has a space of its own.
pub(crate) fn line_text(moves: &[impl Borrow<str>]) -> String {
    printable(&moves.join(if moves.iter().any(|each| each.borrow().contains(' ')) { " | " } else { " " }))
}

/// A share from 0 to 1.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// Writes a line to stderr, above the bar.
pub(crate) fn note(bar: &ProgressBar, text: &str) {
    bar.suspend(|| print_message(text));
}

/// The width to lay output out for.
pub(crate) fn columns() -> usize {
    console::Term::stdout().size_checked().map_or(120, |(_, columns)| usize::from(columns).max(40))
}
