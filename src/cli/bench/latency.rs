//! How soon an engine answers after it starts and after `stop`, beside a UCI chess engine.

use super::run::{Outcome, Run};
use super::work::{PATIENCE, own_command};
use crate::cli::peer::{Fault, Process};
use crate::cli::statistics::quantile;
use crate::cli::terminal::{counted, progress_bar};
use crate::games::Rng;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// An engine, and how to say the few things needed in its protocol.
enum Subject<'a> {
    Own,
    Uci(&'a str),
}

fn request(id: &str, method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
}

impl Subject<'_> {
    /// Starts the engine and waits for its first answer.
    fn start(&self) -> Outcome<Process> {
        let (process, greeting) = match self {
            Subject::Own => (Process::spawn(&mut own_command()?)?, request("hello", "initialize", json!({}))),
            Subject::Uci(command) => (Process::from_command_line(command)?, "uci".into()),
        };
        process.send(greeting);
        self.wait(&process, "hello", "uciok")?;
        Ok(process)
    }

    /// Waits for our result with this id, or for a UCI line that starts with this word.
    fn wait(&self, process: &Process, id: &str, word: &str) -> Outcome {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = process.receive(deadline)?;
            let message: Value = if matches!(self, Subject::Own) { serde_json::from_str(&line)? } else { Value::Null };
            if let Some(cause) = message["error"]["message"].as_str() {
                return Err(cause.into());
            }
            if message["id"] == id || line.starts_with(word) {
                return Ok(());
            }
        }
    }

    /// Lets an infinite search run for a while, and times the answer to `stop`.
    fn time_stop(&self, process: &Process, round: u64, threads: u32, thinking: Duration) -> Outcome<Duration> {
        let games = [
            json!({"game": "strands", "moves": ["e6"]}),
            json!({"game": "fill", "position": {"width": 30, "height": 30, "seed": round}}),
        ];
        let [prepare, go, stop] = match self {
            Subject::Own => [
                request("ready", "setOptions", json!({"threads": threads})),
                request("search", "analyse", json!({"setup": games[round as usize % 2], "infinite": true})),
                request("stop", "stop", json!({})),
            ],
            Subject::Uci(_) => [
                format!("setoption name Threads value {threads}\nposition startpos\nisready"),
                "go infinite".into(),
                "stop".into(),
            ],
        };
        process.send(prepare);
        self.wait(process, "ready", "readyok")?;
        process.send(go);
        let until = Instant::now() + thinking;
        if let Some(fault @ Fault::Crashed) = std::iter::repeat_with(|| process.receive(until)).find_map(Result::err) {
            return Err(fault.into());
        }
        let stopped = Instant::now();
        process.send(stop);
        self.wait(process, "search", "bestmove")?;
        Ok(stopped.elapsed())
    }
}

pub(super) fn run(run: &Run) -> Outcome {
    let (count, threads, thinking_ms) = (run.count(100), run.threads(1), run.time_ms(50));
    let subjects: Vec<_> = [Subject::Own].into_iter().chain(run.args.uci.as_deref().map(Subject::Uci)).collect();
    let on = counted(threads.into(), "thread");
    run.heading(&format!("Latency: {count} times each, stopped after about {thinking_ms} ms on {on}"))?;
    let running = subjects.iter().map(Subject::start).collect::<Outcome<Vec<_>>>()?;
    let (mut rng, mut times) = (Rng::new(run.seed), vec![[vec![], vec![]]; subjects.len()]);
    let bar = progress_bar(count, "rounds");
    for round in 0..count {
        let thinking = Duration::from_millis(thinking_ms.into()).mul_f64(0.5 + rng.fraction());
        for ((subject, process), [starts, stops]) in subjects.iter().zip(&running).zip(&mut times) {
            let began = Instant::now();
            let fresh = subject.start()?;
            starts.push(began.elapsed().as_secs_f64() * 1e3);
            drop(fresh);
            stops.push(subject.time_stop(process, round, threads, thinking)?.as_secs_f64() * 1e3);
        }
        bar.inc(1);
    }
    drop(bar);
    for (event, name) in ["start to first answer", "stop to answer"].into_iter().enumerate() {
        for (who, times) in ["kibitzer", "the UCI engine"].into_iter().zip(&times) {
            for (share, rank) in [(0.5, "median"), (0.95, "95th percentile")] {
                run.figure(&format!("{name}, {who}: {rank}"), quantile(times[event].clone(), share), "ms")?;
            }
        }
    }
    Ok(())
}
