//! Running transcripts again, and showing what has changed.

use super::files;
use crate::Registry;
use crate::input::{excerpt, printable};
use crate::terminal::{self, print_message};
use crate::transport::replay::{Difference, Doubt, Transcript, diff};
use crate::transport::text;
use console::Style;
use std::error::Error;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if nothing differs, 1 if something does, and 2 if a file cannot be replayed.")]
pub(super) struct Args {
    /// Transcripts, as `serve --record` writes them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Accept the new answers, rewriting the files that differ. It warns of requests that no longer follow
    #[arg(long)]
    update: bool,
    /// Compare only what does not depend on the search, its timing or the machine, and allow what a release has added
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
                if let Err(error) = terminal::print(&report)
                    && error.kind() != io::ErrorKind::BrokenPipe
                {
                    return Err(error.into());
                }
            }
            Err(error) => {
                status = 2;
                print_message(&format!("error: {}: {error}", path.display()));
            }
        }
    }
    Ok(status.into())
}

/// Whether the file passes, and what to tell the user.
fn check(path: &Path, args: &Args, registry: &Registry) -> Result<(bool, String), Box<dyn Error>> {
    let (name, recorded) = (printable(&path.to_string_lossy()), read(path)?);
    let replayed = recorded.replay(registry)?;
    let compared = if args.ignore_search { &recorded.keeping_refusals(replayed.clone(), registry)? } else { &replayed };
    let differences = recorded.differences(compared, args.ignore_search);
    let share = format!("{} of {} messages", differences.len(), recorded.exchanges().len());
    if differences.is_empty() {
        let note = match recorded.lifted_refusals(compared)[..] {
            [] => String::new(),
            [line] => format!("; the refusal of line {line} no longer applies"),
            [line, ref others @ ..] => {
                format!("; the refusals of line {line} and {} more no longer apply", others.len())
            }
        };
        let torn =
            recorded.torn_line.map_or(String::new(), |line| format!("; line {line} is cut short, and was passed over"));
        return Ok((true, format!("{name}: ok{note}{torn}\n")));
    }
    if args.update {
        return update(path, &recorded, replayed, &share);
    }
    let shown: String = differences.iter().map(|difference| show(path, difference)).collect();
    let is_only_search = !args.ignore_search && recorded.differences(&replayed, true).is_empty();
    let advice = if is_only_search { ", and --ignore-search passes them" } else { "" };
    let remedy = recorded.unhosted_line(&replayed).map_or("--update accepts them", |_| "a new recording accepts them");
    Ok((false, format!("{shown}{name}: the answers to {share} differ; {remedy}{advice}\n")))
}

/// Writes the new answers, and says where the old requests no longer follow from them.
fn update(
    path: &Path,
    recorded: &Transcript,
    mut replayed: Transcript,
    share: &str,
) -> Result<(bool, String), Box<dyn Error>> {
    let name = printable(&path.to_string_lossy());
    if let Some(line) = recorded.unhosted_line(&replayed) {
        let cause = "the engine now asks the host what the transcript cannot answer";
        return Ok((false, format!("{name}:{line}: not updated, since {cause}; record the client again\n")));
    }
    let (doubts, changed_moves) = (recorded.doubts(&replayed), recorded.changed_moves(&replayed));
    for Doubt { line, reason } in &doubts {
        replayed.comment(*line, &format!("warning: {reason}"));
    }
    files::replace(path, replayed.to_text()).map_err(|error| format!("not updated: {error}"))?;
    for Doubt { line, reason } in &doubts {
        print_message(&format!("warning: {name}, line {line} before the update: {reason}"));
    }
    let caveat = match (doubts.len(), changed_moves) {
        (0, 0) => "",
        (0, _) => ". A best move has changed, so record the client again if its later requests depend on that",
        _ => ". This session could not have happened, as comments in the file now say; record the client again",
    };
    Ok((true, format!("{name}: updated the answers to {share}{caveat}\n")))
}

pub(super) fn read(path: &Path) -> Result<Transcript, Box<dyn Error>> {
    let bytes = text::as_utf8(&fs::read(path)?);
    let parsed = Transcript::parse(&String::from_utf8_lossy(&bytes));
    let is_torn = parsed.as_ref().is_ok_and(|transcript| transcript.torn_line.is_some());
    // A torn line may end within a character.
    if let Some(error) = str::from_utf8(&bytes).err().filter(|error| !is_torn || error.error_len().is_some()) {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        return Err(format!("line {line}: invalid UTF-8; save the file as UTF-8").into());
    }
    Ok(parsed?)
}

fn show(path: &Path, Difference { sent, expected, actual }: &Difference) -> String {
    let (title, diff) =
        (format!("{}:{}: > {}", path.display(), sent.line, excerpt(&sent.json, 200)), diff(expected, actual));
    let lines = diff.lines().map(printable).map(|line| match line.chars().next() {
        Some('-') => Style::new().red().apply_to(line),
        Some('+') => Style::new().green().apply_to(line),
        Some('…') => Style::new().dim().apply_to(line),
        _ => Style::new().apply_to(line),
    });
    let lines: String = lines.map(|line| format!("{line}\n")).collect();
    format!("{}\n{lines}\n", Style::new().bold().apply_to(printable(&title)))
}
