//! One side of a match, as described on the command line.

use crate::input::setting;
use crate::process::Process;
use serde_json::{Map, Value, json};
use std::path::Path;
use std::time::Duration;

/// The `algorithm` of a player that does not search.
pub(crate) const RANDOM: &str = "random";
pub(crate) const MATCH_TIME_MS: u64 = 100;
/// Settings as the commands' options spell them, and as the protocol does.
const PROTOCOL_NAMES: [(&str, &str); 8] = [
    ("time", "timeMs"),
    ("time-ms", "timeMs"),
    ("hash", "hashMb"),
    ("hash-mb", "hashMb"),
    ("multi-pv", "multiPv"),
    ("search-moves", "searchMoves"),
    ("move-overhead-ms", "moveOverheadMs"),
    ("info-interval-ms", "infoIntervalMs"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimeControl {
    pub start: Duration,
    pub increment: Duration,
}

impl TimeControl {
    pub fn scaled(self, factor: f64) -> Self {
        Self { start: self.start.mul_f64(factor), increment: self.increment.mul_f64(factor) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entrant {
    pub name: String,
    /// None for an engine in this process.
    pub command: Option<String>,
    /// Whether the command speaks UGI, in place of our own protocol.
    pub speaks_ugi: bool,
    pub clock: Option<TimeControl>,
    /// Whether it searches while others are to move.
    pub ponders: bool,
    /// For `setOptions`.
    pub options: Map<String, Value>,
    /// For `analyse`.
    pub params: Map<String, Value>,
}

impl Entrant {
    /// Reads settings such as `algorithm=mcts,time=50`. `own` overrides `shared`.
    pub fn parse(shared: &str, own: &str) -> Result<Self, String> {
        Self::parse_with(MATCH_TIME_MS, shared, own)
    }

    /// The same, with the time for a move if the settings have no limit.
    pub fn parse_with(time_ms: u64, shared: &str, own: &str) -> Result<Self, String> {
        let mut entrant = Entrant { name: default_name(own), ..Entrant::default() };
        entrant.options.insert("threads".into(), json!(1));
        for text in settings(shared).into_iter().chain(settings(own)) {
            entrant.apply(text).map_err(|cause| format!("engine setting \"{text}\": {cause}"))?;
        }
        let limited = ["timeMs", "nodes", "depth"].iter().any(|limit| entrant.params.contains_key(*limit));
        if !limited && entrant.clock.is_none() {
            entrant.params.insert("timeMs".into(), json!(time_ms));
        }
        if entrant.ponders && entrant.speaks_ugi {
            return Err("an engine that speaks UGI cannot ponder".into());
        }
        if entrant.name.is_empty() {
            entrant.name = "kibitzer".into();
        }
        Ok(entrant)
    }

    fn apply(&mut self, text: &str) -> Result<(), String> {
        let Some((_, written)) = text.split_once('=') else { return self.apply(&format!("algorithm={text}")) };
        let (name, value) = setting(text)?;
        let name = protocol_name(&name).to_owned();
        match name.as_str() {
            "name" => self.name = written.trim().into(),
            "cmd" | "command" | "ugi" => (self.command, self.speaks_ugi) = (Some(written.trim().into()), name == "ugi"),
            "clock" => self.clock = Some(time_control(written).ok_or("expected milliseconds, such as 1000+10")?),
            "ponder" => self.ponders = value.as_bool().ok_or("expected true or false")?,
            "infinite" | "player" | "setup" => return Err("the match decides this".into()),
            "timeMs" if !value.is_u64() => return Err("expected whole milliseconds".into()),
            "threads" | "hashMb" | "moveOverheadMs" | "infoIntervalMs" => drop(self.options.insert(name, value)),
            _ => drop(self.params.insert(name, value)),
        }
        Ok(())
    }

    pub fn threads(&self) -> usize {
        self.options["threads"].as_u64().map_or(1, |threads| threads.max(1) as usize)
    }

    pub fn is_random(&self) -> bool {
        self.command.is_none() && self.params.get("algorithm").is_some_and(|name| name == RANDOM)
    }

    pub fn time(&self) -> Option<Duration> {
        self.params.get("timeMs")?.as_u64().map(Duration::from_millis)
    }
}

/// The entrants of these settings, each with a name of its own.
pub(crate) fn entrants(time_ms: u64, shared: &str, settings: &[&str]) -> Result<Vec<Entrant>, String> {
    let mut entrants: Vec<Entrant> = vec![];
    for (own, number) in settings.iter().zip(1..) {
        let mut entrant = Entrant::parse_with(time_ms, shared, own)?;
        if entrants.iter().any(|earlier| earlier.name == entrant.name) {
            entrant.name += &format!(" #{number}");
        }
        entrants.push(entrant);
    }
    Ok(entrants)
}

/// The most threads that a game between them keeps busy.
pub(crate) fn busy_threads(entrants: &[Entrant], players: usize) -> usize {
    let seats = (0..players).map(|seat| &entrants[seat.min(entrants.len() - 1)]);
    let pondering: usize = seats.filter(|each| each.ponders).map(Entrant::threads).sum();
    pondering + entrants.iter().filter(|each| !each.ponders).map(Entrant::threads).max().unwrap_or(0)
}

fn protocol_name(name: &str) -> &str {
    PROTOCOL_NAMES.into_iter().find(|(option, _)| *option == name).map_or(name, |(_, protocol)| protocol)
}

/// An engine's own settings, with a command as [`command_name`] gives it.
fn default_name(own: &str) -> String {
    let short = |setting: &str| match setting.split_once('=') {
        Some((name, line)) if matches!(name.trim(), "cmd" | "command" | "ugi") => command_name(line.trim()),
        _ => setting.to_owned(),
    };
    settings(own).into_iter().map(short).collect::<Vec<_>>().join(",")
}

/// The words that will run, with the program named without its folder. A word with a space in it is quoted.
fn command_name(line: &str) -> String {
    let Ok(command) = Process::command(line) else { return line.into() };
    let program = Path::new(command.get_program()).file_name().unwrap_or(command.get_program());
    let words = [program].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy());
    let shown = words.map(|word| if word.contains(' ') { format!("'{word}'") } else { word.into() });
    shown.collect::<Vec<_>>().join(" ")
}

fn time_control(text: &str) -> Option<TimeControl> {
    let (start, increment) = text.split_once('+').unwrap_or((text, "0"));
    let millis = |text: &str| text.trim().parse::<u32>().ok().map(|count| Duration::from_millis(count.into()));
    Some(TimeControl { start: millis(start)?, increment: millis(increment)? })
}

/// Splits at each comma that is followed by `NAME=`, so that a value can hold commas.
fn settings(text: &str) -> Vec<&str> {
    let starts_setting = |rest: &str| {
        rest.split_once('=')
            .is_some_and(|(name, _)| protocol_name(name.trim()).chars().all(|letter| letter.is_ascii_alphanumeric()))
    };
    let (mut found, mut start) = (vec![], 0);
    for (comma, _) in text.match_indices(',').filter(|&(comma, _)| starts_setting(&text[comma + 1..])) {
        found.push(text[start..comma].trim());
        start = comma + 1;
    }
    found.push(text[start..].trim());
    found.retain(|setting| !setting.is_empty());
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn own_settings_override_shared_ones_and_may_hold_commas() {
        let entrant = Entrant::parse("time=5,skill=3", "mcts, cmd=./bot --cells a,b --x=1,time=7,hash=16").unwrap();
        assert_eq!(entrant.command.as_deref(), Some("./bot --cells a,b --x=1"));
        assert_eq!(entrant.name, "mcts,bot --cells a,b --x=1,time=7,hash=16");
        assert_eq!(json!(entrant.params), json!({"timeMs": 7, "skill": 3, "algorithm": "mcts"}));
        assert_eq!(json!(entrant.options), json!({"threads": 1, "hashMb": 16}));
    }

    #[test]
    fn settings_may_be_spelled_as_options_are() {
        let parse = |settings: &str| Entrant::parse(settings, "").unwrap();
        let protocol = parse("nodes=5,timeMs=7,hashMb=2,multiPv=3,moveOverheadMs=4");
        assert_eq!(parse("nodes=5,time-ms=7,hash-mb=2,multi-pv=3,move-overhead-ms=4"), protocol);
    }
}
