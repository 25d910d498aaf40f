//! How soon an engine answers after it starts and after `stop`, beside a UCI chess engine.

use super::run::{BenchResult, Run};
use super::work::CALL_TIMEOUT;
use crate::arena::statistics::quantile;
use crate::games::Rng;
use crate::process::{Fault, Process};
use crate::terminal::{counted, progress_bar};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// An engine to time: this program, or the command line of a UCI engine.
enum Engine<'a> {
    Own,
    Uci(&'a str),
}

fn request(id: &str, method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
}

impl Engine<'_> {
    /// Starts the engine and waits for its first answer.
    fn start(&self, run: &Run) -> BenchResult<Process> {
        let (mut process, greeting) = match self {
            Engine::Own => (Process::spawn(&mut run.own_command()?)?, request("hello", "initialize", json!({}))),
            Engine::Uci(command) => (Process::from_command_line(command)?, "uci".into()),
        };
        process.send(greeting);
        self.wait(&mut process, "hello", "uciok")?;
        Ok(process)
    }

    /// Waits for our result with this id, or for a UCI line that starts with this word.
    fn wait(&self, process: &mut Process, id: &str, word: &str) -> BenchResult {
        let deadline = Instant::now() + CALL_TIMEOUT;
        loop {
            let line = process.receive(deadline)?;
            let message: Value = if matches!(self, Engine::Own) { serde_json::from_str(&line)? } else { Value::Null };
            if let Some(cause) = message["error"]["message"].as_str() {
                return Err(cause.into());
            }
            if message["id"] == id || line.starts_with(word) {
                return Ok(());
            }
        }
    }

    /// Lets an infinite search run for a while, and times the answer to `stop`. A UCI engine ignores `setup`.
    fn time_stop(
        &self,
        process: &mut Process,
        setup: &Value,
        threads: u32,
        thinking: Duration,
    ) -> BenchResult<Duration> {
        let [prepare, go, stop] = match self {
            Engine::Own => [
                request("ready", "setOptions", json!({"threads": threads})),
                request("search", "analyse", json!({"setup": setup, "infinite": true})),
                request("stop", "stop", json!({})),
            ],
            Engine::Uci(_) => [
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

pub(crate) fn run(run: &Run) -> BenchResult {
    let (count, threads, thinking_ms) = (run.count(100), run.threads(1), run.time_ms(50));
    let engines: Vec<_> = [Engine::Own].into_iter().chain(run.settings.uci.as_deref().map(Engine::Uci)).collect();
    let setups = run.declared(|suites| suites.latency)?;
    let on = counted(threads.into(), "thread");
    run.heading(&format!("Latency: {count} times each, stopped after about {thinking_ms} ms on {on}"))?;
    let mut running = engines.iter().map(|engine| engine.start(run)).collect::<BenchResult<Vec<_>>>()?;
    let (mut rng, mut times) = (Rng::new(run.seed), vec![[vec![], vec![]]; engines.len()]);
    let bar = progress_bar(count, "rounds");
    for (round, (_, setup)) in (0..count).zip(setups.iter().cycle()) {
        let thinking = Duration::from_millis(thinking_ms.into()).mul_f64(0.5 + rng.fraction());
        for ((engine, process), [starts, stops]) in engines.iter().zip(&mut running).zip(&mut times) {
            let began = Instant::now();
            let fresh = engine.start(run)?;
            starts.push(began.elapsed().as_secs_f64() * 1e3);
            drop(fresh);
            stops.push(engine.time_stop(process, &setup(round), threads, thinking)?.as_secs_f64() * 1e3);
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
