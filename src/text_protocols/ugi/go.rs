//! The arguments of `go`.

use crate::games::Player;
use crate::input::unknown_name;
use crate::protocol::limits::MILLISECONDS;
use crate::protocol::params::{AnalyseParams, ClockParams};
use crate::protocol::types::MoveText;
use crate::protocol::words;
use crate::search::MAX_DEPTH;
use std::collections::HashMap;

const KEYWORDS: [&str; 10] =
    ["p1time", "p2time", "p1inc", "p2inc", "movestogo", "movetime", "depth", "nodes", "infinite", "searchmoves"];

/// The controller waits for a move whatever it wrote. So numbers are brought into range, and what cannot be read is
/// left out with a complaint.
pub(super) fn read(text: &str, mover: Player, complain: impl Fn(String)) -> AnalyseParams {
    let mut rest = text.split_whitespace().peekable();
    let (mut numbers, mut params) = (HashMap::new(), AnalyseParams::default());
    while let Some(keyword) = rest.next() {
        let mut values = std::iter::from_fn(|| rest.next_if(|word| !KEYWORDS.contains(word)));
        match keyword {
            "infinite" => params.infinite = Some(true),
            "searchmoves" => params.search_moves = Some(values.map(|word| MoveText(words::to_move(word))).collect()),
            _ if KEYWORDS.contains(&keyword) => match values.next().and_then(words::to_number) {
                Some(number) => drop(numbers.insert(keyword, number.round() as u64)),
                None => complain(format!("expected a number after {keyword}")),
            },
            _ => {
                complain(unknown_name("argument of go", keyword, &KEYWORDS));
                values.for_each(drop);
            }
        }
    }
    if params.infinite.is_some() {
        return params;
    }
    let number = |keyword: &str| numbers.get(keyword).copied();
    let millis = |keyword: &str| number(keyword).map(|millis| millis.min(MILLISECONDS));
    let [time, increment] = [["p1time", "p1inc"], ["p2time", "p2inc"]][mover.index()];
    let moves_to_go = number("movestogo").and_then(|moves| u32::try_from(moves).ok()).filter(|&moves| moves > 0);
    AnalyseParams {
        clock: millis(time).map(|remaining_ms| ClockParams {
            remaining_ms,
            increment_ms: millis(increment),
            moves_to_go,
        }),
        time_ms: millis("movetime"),
        depth: number("depth").map(|depth| depth.clamp(1, MAX_DEPTH.into()) as u32),
        nodes: number("nodes").map(|nodes| nodes.max(1)),
        ..params
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mover_gets_their_own_clock() {
        let clock = |mover| {
            let text = "p1time 1000 p2time -3 p1inc 10.4 p2inc 1e30 movestogo 7";
            let clock = read(text, Player(mover), |complaint| panic!("{complaint}")).clock.unwrap();
            (clock.remaining_ms, clock.increment_ms, clock.moves_to_go)
        };
        assert_eq!([0, 1].map(clock), [(1000, Some(10), Some(7)), (0, Some(MILLISECONDS), Some(7))]);
    }
}
