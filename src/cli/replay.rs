//! Running transcripts again, and showing what has changed.

use crate::Registry;
use crate::input::excerpt;
use crate::transport::replay::{Difference, Transcript};
use crate::transport::text;
use console::Style;
use serde_json::Value;
use similar::TextDiff;
use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if nothing differs, 1 if something does, and 2 if a file cannot be replayed.")]
pub(super) struct Args {
    /// Transcripts, as `serve --record` writes them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Accept the new answers, rewriting the files that differ
    #[arg(long)]
    update: bool,
    /// Compare only what does not depend on the search, its timing or the machine
    #[arg(long)]
    ignore_search: bool,
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let mut status = 0;
    for path in &args.files {
        match check(path, &args, &registry) {
            Ok((passed, report)) => {
                status = status.max(u8::from(!passed));
                // A closed pipe must not turn a difference into a success.
                let _ = io::stdout().write_all(report.as_bytes());
            }
            Err(error) => {
                status = 2;
                eprintln!("error: {}: {error}", path.display());
            }
        }
    }
    Ok(status.into())
}

/// Whether the file passes, and what to tell the user.
fn check(path: &Path, args: &Args, registry: &Registry) -> Result<(bool, String), Box<dyn Error + Send + Sync>> {
    let recorded = Transcript::parse(&read(path)?)?;
    let replayed = recorded.replay(registry)?;
    let differences = recorded.differences(&replayed, args.ignore_search);
    let (name, share) = (path.display(), format!("{} of {} messages", differences.len(), recorded.requests()));
    if differences.is_empty() {
        return Ok((true, format!("{name}: ok\n")));
    }
    if args.update {
        replace(path, &replayed.to_text())?;
        return Ok((true, format!("{name}: updated the answers to {share}\n")));
    }
    let shown: String = differences.iter().map(|difference| show(path, difference)).collect();
    let is_only_search = !args.ignore_search && recorded.differences(&replayed, true).is_empty();
    let advice = if is_only_search { ", and --ignore-search passes them" } else { "" };
    Ok((false, format!("{shown}{name}: the answers to {share} differ; --update accepts them{advice}\n")))
}

fn read(path: &Path) -> Result<String, Box<dyn Error + Send + Sync>> {
    String::from_utf8(text::as_utf8(&fs::read(path)?)).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        format!("line {line}: invalid UTF-8; save the file as UTF-8").into()
    })
}

fn show(path: &Path, Difference { exchange, expected, actual }: &Difference) -> String {
    let spread = |answers: &[Value]| answers.iter().map(|answer| format!("{answer:#}\n")).collect::<String>();
    let (old, new) = (spread(expected), spread(actual));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new).unified_diff().to_string();
    let title = format!("{}:{}: > {}", path.display(), exchange.line, excerpt(&exchange.sent, 200));
    let lines = diff.lines().map(|line| match line.chars().next() {
        Some('-') => Style::new().red().apply_to(line),
        Some('+') => Style::new().green().apply_to(line),
        Some('@') => Style::new().dim().apply_to("…"),
        _ => Style::new().apply_to(line),
    });
    let lines: String = lines.skip(1).map(|line| format!("{line}\n")).collect();
    format!("{}\n{lines}\n", Style::new().bold().apply_to(title))
}

/// Replaces the file atomically, so that a crash leaves either the old text or the new.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    fs::write(&draft, text)
        .and_then(|()| fs::set_permissions(&draft, fs::metadata(&path)?.permissions()))
        .and_then(|()| fs::rename(&draft, &path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
