//! Learning a hosted game, with a progress bar, into a file.

use super::Args;
use crate::arena::game_spec::or_null;
use crate::cli::files;
use crate::cli::rules::read_model;
use crate::hosted::HostedGame;
use crate::input::printable;
use crate::learning::{Course, Progress, Standing};
use crate::model::{Learned, Usage};
use crate::search::Request;
use crate::terminal::{self, compact, counted, interrupt};
use crate::{Config, Engine, Registry};
use serde_json::Value;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::time::Duration;

const DEFAULT_MINUTES: f64 = 5.0;

enum Event {
    Progress(Progress),
    End(Result<Progress, crate::Error>),
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let (game, rules) = (registry.hosted(&args.subject)?, or_null(args.rules.into_iter().collect()));
    let plain = |letter: char| if letter.is_alphanumeric() || "-_".contains(letter) { letter } else { '_' };
    let out = args.out.unwrap_or_else(|| PathBuf::from(args.subject.chars().map(plain).collect::<String>() + ".model"));
    let start = match &game.models[..] {
        [] | [_] => game.models.first().cloned(),
        _ => return Err("give one --model of the game to go on from".into()),
    };
    // Without --rule, it goes on under the model's own.
    let rules = start.as_ref().filter(|_| rules.is_null()).map_or(rules, |model| model.identity.rules.clone());
    let incumbent = incumbent(&out, &game, &rules).map_err(|cause| format!("--out {}: {cause}", out.display()))?;
    let mut request = Request::default().seed(args.seed);
    request.threads = args.jobs.map_or(request.threads, usize::from);
    request.limits.time = args
        .minutes
        .or(args.nodes.is_none().then_some(DEFAULT_MINUTES))
        .map(|minutes| Duration::from_secs_f64(60.0 * minutes));
    request.limits.nodes = args.nodes;
    let (had_file, move_time) = (incumbent.is_some(), args.move_time.map(|ms| Duration::from_millis(ms.into())));
    let course = Course { game, setup: [rules, Value::Null], request, move_time, start, incumbent };

    let (engine, (sender, events)) = (Arc::new(Engine::new(registry, Config::default())?), mpsc::channel());
    let (stopped, ender) = (engine.clone(), sender.clone());
    interrupt::on_ctrl_c(move || stopped.stop())?;
    let on_progress = move |progress: &Progress| _ = sender.send(Event::Progress(progress.clone()));
    engine.start_learning(String::new(), course, on_progress, Box::new(move |end| _ = ender.send(Event::End(end))))?;
    let (bar, mut saved) = (terminal::progress_bar(100, "percent"), None);
    let last = loop {
        let (progress, is_last) = match events.recv()? {
            Event::Progress(progress) => (progress, false),
            Event::End(end) => (end?, true),
        };
        if let Some(file) = progress.file.as_ref().filter(|&file| Some(file) != saved.as_ref()) {
            files::replace(&out, file).map_err(|error| terminal::unwritable(out.display(), error))?;
            saved = Some(file.clone());
        }
        bar.set_position((100.0 * progress.done) as u64);
        bar.set_message(progress.standing.map(describe).unwrap_or_default());
        if is_last {
            break progress;
        }
    };
    drop(bar);
    let name = printable(&out.display().to_string());
    let (text, code) = match saved {
        Some(file) => (
            format!(
                "Saved {name} ({}B), after {} moves.\n{}",
                compact(file.len() as f64),
                compact(last.moves as f64),
                verdict(&last)
            ),
            ExitCode::SUCCESS,
        ),
        None if had_file => (format!("{name} is unchanged: no new model was clearly stronger.\n"), ExitCode::SUCCESS),
        None => ("Nothing was saved: learning ended before there was a model.\n".into(), ExitCode::FAILURE),
    };
    terminal::print(&text)?;
    Ok(code)
}

/// The model that is at `out` already. It also finds out now, and not after minutes, whether `out` can be written.
fn incumbent(out: &Path, game: &HostedGame, rules: &Value) -> Result<Option<Arc<Learned>>, String> {
    files::check_replaceable(out).map_err(|error| format!("cannot write it: {error}"))?;
    if out.metadata().map_or(true, |found| found.len() == 0) {
        return Ok(None);
    }
    let kept = |cause: String| format!("{cause}, so it is left as it is; name another file");
    let model = read_model(out).map_err(kept)?;
    model.check_replaceable(&game.description.name, rules).map_err(kept)?;
    Ok(Some(model))
}

fn describe(Standing { games, results: (with, without), move_time, .. }: Standing) -> String {
    let time = move_time.map_or(String::new(), |time| format!(" at {} ms a move", time.as_millis()));
    let decimals = if with.max(without) < 0.05 { 5 } else { 2 };
    format!(
        "mean result {with:.decimals$} with the model and {without:.decimals$} without, in {}{time}",
        counted(games.into(), "game")
    )
}

fn verdict(Progress { usage, standing, .. }: &Progress) -> String {
    let way = |usage: Usage| if usage == Usage::Blend { "MCTS and playouts" } else { "MCTS" };
    let games =
        standing.map_or(String::new(), |standing| format!("With {}: {}.\n", way(standing.usage), describe(standing)));
    match usage {
        Usage::Unused => {
            games
                + "The model has not shown itself stronger, so the engine plays as it does without it. Longer learning may help.\n"
        }
        _ => games,
    }
}
