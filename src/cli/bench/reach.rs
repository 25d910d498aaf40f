//! Suites that find how much can be proven in a given time.

use super::run::{Outcome, Run};
use super::work::{Boards, PATIENCE, Timed, own_daemon};
use crate::cli::openings::Opening;
use crate::cli::peer::Peer;
use crate::cli::statistics::quantile;
use crate::cli::terminal::progress_bar;
use serde_json::{Value, json};

const FIRST_SIDE: u32 = 8;
/// The effort for each move of the games whose endings are measured.
const SELF_PLAY_NODES: u64 = 20_000;

/// The largest square Battle board whose opening is solved exactly, in the median, within the time.
pub(super) fn largest(run: &Run) -> Outcome {
    let (threads, cap, count) = (run.threads(2), run.time_ms(10_000), run.count(10));
    let mut own = own_daemon(threads)?;
    run.heading(&format!("Exact solutions within {cap} ms: the median of {count} openings, {threads} threads"))?;
    let mut largest = None;
    for side in run.args.size.map_or(FIRST_SIDE, |(side, _)| side)..=64 {
        let boards = Boards::fill("battle", side, side);
        let bar = progress_bar(count, "positions").with_message(boards.name.clone());
        let (mut times, mut missed) = (vec![], 0);
        // Once half are missed, the median is past the limit whatever the rest do.
        while (times.len() as u64) < count && 2 * missed < count {
            let opening = boards.nth(run.seed, times.len() as u64, run.registry)?;
            let search = Timed::search(&mut own, &opening.setup, json!({"timeMs": cap}))?;
            missed += u64::from(!search.is_exact());
            times.push(if search.is_exact() { search.seconds * 1e3 } else { f64::INFINITY });
            bar.inc(1);
        }
        drop(bar);
        if 2 * missed >= count {
            run.tally(&format!("{}: unsolved of the first {}", boards.name, times.len()), missed as usize)?;
            break;
        }
        run.figure(&format!("{}: median time, {missed} unsolved", boards.name), quantile(times, 0.5), "ms")?;
        largest = Some(side as usize);
    }
    Ok(largest.map_or(Ok(()), |side| run.tally("the side of the largest board solved", side))?)
}

/// How far from the end of self-play games of Strands the winner is proven within the time.
pub(super) fn endings(run: &Run) -> Outcome {
    let (threads, cap, count) = (run.threads(2), run.time_ms(1000), run.count(20));
    let mut own = own_daemon(threads)?;
    run.heading(&format!("Strands endings proven within {cap} ms: {count} games of self-play, {threads} threads"))?;
    let bar = progress_bar(count, "games");
    let mut reaches = vec![];
    for index in 0..count {
        let mut reach = 0;
        for (setup, empty) in
            self_play(&mut own, Boards::of("strands", 1).nth(run.seed, index, run.registry)?)?.iter().rev()
        {
            if Timed::search(&mut own, setup, json!({"timeMs": cap}))?.outcome().is_none() {
                break;
            }
            reach = *empty;
        }
        reaches.push(reach);
        bar.inc(1);
    }
    drop(bar);
    let median = quantile(reaches.iter().map(|&reach| reach as f64).collect(), 0.5);
    run.figure("empty cells from which every later turn is proven: median", median, "")?;
    run.tally("in the hardest game", reaches.iter().copied().min().unwrap_or(0))?;
    Ok(run.tally("in the easiest game", reaches.iter().copied().max().unwrap_or(0))?)
}

/// Every position of a game before its end, with its count of empty cells.
fn self_play(own: &mut Peer, mut game: Opening) -> Outcome<Vec<(Value, usize)>> {
    let mut positions = vec![];
    while !game.position.to_move().is_empty() {
        positions
            .push((game.setup.clone(), game.position.describe().position["stones"].to_string().matches('.').count()));
        let answer = own.call("analyse", json!({"setup": game.setup, "nodes": SELF_PLAY_NODES}), PATIENCE)?;
        game.play(answer["bestMove"].as_str().unwrap_or_default())?;
    }
    Ok(positions)
}
