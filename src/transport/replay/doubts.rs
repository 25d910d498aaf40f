//! Where the recorded requests, with a replay's answers, make a session that could not have happened.

use super::calls::{Call, cut_short, side_by_side};
use super::{Kind, Transcript};
use crate::input::excerpt;
use crate::protocol::error::HOST_FAILED;
use crate::transport::pump::Link;
use serde_json::Value;
use std::collections::HashMap;

/// A call that the client would hardly have made, or followed as it did, had it got the new answers.
pub(crate) struct Doubt {
    pub line: usize,
    pub reason: String,
}

/// What a client is playing.
#[derive(Default)]
struct Game {
    /// The moves of the session's position.
    moves: Vec<String>,
    /// The best moves that have changed, until the game goes on.
    withdrawn: Vec<Withdrawn>,
}

struct Withdrawn {
    /// The moves that led to the position in which the best move has changed.
    moves: Vec<String>,
    player: usize,
    old: String,
    new: String,
}

impl Transcript {
    /// In the order of their lines.
    pub fn doubts(&self, replayed: &Self) -> Vec<Doubt> {
        let exchanges = self.exchanges();
        let (cut_short, mut games, mut doubts) = (cut_short(&exchanges), HashMap::<_, Game>::new(), vec![]);
        for (old, new) in side_by_side(&exchanges, &replayed.exchanges()) {
            // HTTP calls are taken for one client's, since each is a session of its own.
            let client = Some(old.sent.session).filter(|session| session.link == Link::Stream);
            let played = games.entry(client.map(|session| session.number)).or_default().follow(&old, &new);
            let is_early =
                new.was_stopped() && new.answered_in == Some(new.exchange) && old.answered_in != new.answered_in;
            let stopped = (is_early && cut_short.contains(&old.exchange))
                .then(|| "this search is now answered as stopped before the client has stopped it".to_owned());
            let reasons = [played, stopped, reversal(&old, &new)].into_iter().flatten();
            doubts.extend(reasons.map(|reason| Doubt { line: old.sent.line, reason }));
        }
        doubts
    }

    /// How many searches name another best move in `replayed`, apart from those that end the transcript.
    pub fn changed_moves(&self, replayed: &Self) -> usize {
        let calls = side_by_side(&self.exchanges(), &replayed.exchanges());
        let last = self.messages.iter().rfind(|message| message.kind == Kind::Call).map(|message| message.line);
        calls.iter().filter(|(old, new)| Some(old.sent.line) != last && changed_move(old, new).is_some()).count()
    }

    /// The line of the first call that now needs an answer which the client that hosted its game never gave.
    pub fn unhosted_line(&self, replayed: &Self) -> Option<usize> {
        let calls = side_by_side(&self.exchanges(), &replayed.exchanges());
        let was_hosting = |call: &Call| {
            self.messages.iter().any(|message| message.kind == Kind::HostAnswer && message.session == call.sent.session)
        };
        let failed = |(old, new): &&(Call, Call)| new.error_code() == Some(HOST_FAILED) && !old.result().is_null();
        let failure = calls.iter().filter(failed).find(|(old, _)| was_hosting(old)).map(|(old, _)| old.sent.line);
        failure.into_iter().chain(replayed.first_guess).min()
    }
}

impl Game {
    /// Takes the client's next call. If that plays a move which the engine no longer chooses, it says so.
    fn follow(&mut self, old: &Call, new: &Call) -> Option<String> {
        let has_state = old.result().get("toMove").is_some();
        let moves = match old.params.get("setup").filter(|setup| setup.is_object()) {
            _ if has_state => texts(&old.result()["moves"]),
            Some(setup) => texts(&setup["moves"]),
            None => self.moves.clone(),
        };
        let passed = self.withdrawn.extract_if(.., |choice| moves.len() > choice.moves.len());
        let played = passed.filter(|choice| choice.is_played_in(&moves)).last();
        if has_state && old.params["setup"].is_null() {
            self.moves.clone_from(&moves);
        }
        if let Some(player) = old.result()["player"].as_u64().map(|player| player as usize) {
            self.withdrawn.retain(|choice| (&choice.moves, choice.player) != (&moves, player));
            self.withdrawn.extend(changed_move(old, new).map(|(old, new)| Withdrawn { moves, player, old, new }));
        }
        played.map(|Withdrawn { old, new, .. }| {
            format!(
                "this plays {:?}, which was the engine's move; it now chooses {:?}",
                excerpt(&old, 80),
                excerpt(&new, 80)
            )
        })
    }
}

impl Withdrawn {
    /// In a simultaneous game, the move is its player's part of a round.
    fn is_played_in(&self, moves: &[String]) -> bool {
        let next = moves.strip_prefix(&self.moves[..]).and_then(<[_]>::first);
        next.is_some_and(|next| *next == self.old || next.split('/').nth(self.player) == Some(&self.old))
    }
}

fn changed_move(old: &Call, new: &Call) -> Option<(String, String)> {
    let (old, new) = (old.result()["bestMove"].as_str()?, new.result()["bestMove"].as_str()?);
    (old != new).then(|| (old.into(), new.into()))
}

/// A refusal that has become a result, or the reverse.
fn reversal(old: &Call, new: &Call) -> Option<String> {
    match (old.answered_in.and(new.answered_in), old.error_code(), new.error_code()) {
        (Some(_), None, Some(code)) => Some(format!("this now fails with {code}, but the client had a result")),
        (Some(_), Some(code), None) => Some(format!("this now succeeds, but the client had error {code}")),
        _ => None,
    }
}

fn texts(moves: &Value) -> Vec<String> {
    let text = |each: &Value| each.as_str().map_or_else(|| each.to_string(), String::from);
    moves.as_array().into_iter().flatten().map(text).collect()
}
