//! Suites that find how much can be proven in a given time.

use super::run::{BenchResult, Run};
use super::work::{CALL_TIMEOUT, Positions, Timed};
use crate::arena::openings::Opening;
use crate::arena::statistics::quantile;
use crate::engine::registry::GameEntry;
use crate::games::entry::{Boards, Endings};
use crate::process::Peer;
use crate::terminal::progress_bar;
use serde_json::{Value, json};

const MAX_SIDE: u32 = 64;
/// The node limit for each move of the games whose endings are measured.
const SELF_PLAY_NODES: u64 = 20_000;

/// The largest square board whose opening is solved exactly, in the median, within the time.
pub(crate) fn largest(run: &Run) -> BenchResult {
    run.declared(|suites| suites.largest)?.into_iter().try_for_each(|(game, first)| largest_of(run, game, first))
}

fn largest_of(run: &Run, game: &GameEntry, first: Boards) -> BenchResult {
    let (threads, cap, count) = (run.threads(2), run.time_ms(10_000), run.count(10));
    let mut own = run.own_daemon(threads)?;
    run.heading(&format!("Exact solutions within {cap} ms: the median of {count} openings, {threads} threads"))?;
    let mut largest = None;
    for side in run.settings.size.or(first.size).map_or(1, |(side, _)| side)..=MAX_SIDE {
        let positions = Positions::new(&game.name, Boards { size: Some((side, side)), ..first });
        let bar = progress_bar(count, "positions").with_message(positions.name.clone());
        let (mut times, mut missed) = (vec![], 0);
        // Once half are missed, the median is past the limit whatever the rest do.
        while (times.len() as u64) < count && 2 * missed < count {
            let opening = positions.nth(run.seed, times.len() as u64, run.registry)?;
            let search = Timed::search(&mut own, &opening.setup, json!({"timeMs": cap}))?;
            missed += u64::from(!search.is_exact());
            times.push(if search.is_exact() { search.seconds * 1e3 } else { f64::INFINITY });
            bar.inc(1);
        }
        drop(bar);
        if 2 * missed >= count {
            run.tally(&format!("{}: unsolved of the first {}", positions.name, times.len()), missed as usize)?;
            break;
        }
        run.figure(&format!("{}: median time, {missed} unsolved", positions.name), quantile(times, 0.5), "ms")?;
        largest = Some(side as usize);
    }
    Ok(largest.map_or(Ok(()), |side| run.tally("the side of the largest board solved", side))?)
}

/// How far from the end of self-play games the winner is proven within the time.
pub(crate) fn endings(run: &Run) -> BenchResult {
    run.declared(|suites| suites.endings)?.into_iter().try_for_each(|(game, endings)| endings_of(run, game, &endings))
}

fn endings_of(run: &Run, game: &GameEntry, endings: &Endings) -> BenchResult {
    let (title, positions) = (game.game_type.title(), Positions::new(&game.name, endings.boards));
    let (threads, cap, count) = (run.threads(2), run.time_ms(1000), run.count(20));
    let mut own = run.own_daemon(threads)?;
    run.heading(&format!("{title} endings proven within {cap} ms: {count} games of self-play, {threads} threads"))?;
    let bar = progress_bar(count, "games");
    let mut most_empty = vec![];
    for index in 0..count {
        let mut proven_from = 0;
        let opening = positions.nth(run.seed, index, run.registry)?;
        for (setup, empty) in self_play(&mut own, opening, endings.empty_cells)?.iter().rev() {
            if Timed::search(&mut own, setup, json!({"timeMs": cap}))?.outcome().is_none() {
                break;
            }
            proven_from = *empty;
        }
        most_empty.push(proven_from);
        bar.inc(1);
    }
    drop(bar);
    let median = quantile(most_empty.iter().map(|&proven_from| proven_from as f64).collect(), 0.5);
    run.figure("empty cells from which every later turn is proven: median", median, "")?;
    run.tally("in the hardest game", most_empty.iter().copied().min().unwrap_or(0))?;
    Ok(run.tally("in the easiest game", most_empty.iter().copied().max().unwrap_or(0))?)
}

/// Every position of a game before its end, with its count of empty cells.
fn self_play(own: &mut Peer, mut game: Opening, empty_cells: fn(&Value) -> usize) -> BenchResult<Vec<(Value, usize)>> {
    let mut positions = vec![];
    while !game.position.to_move().is_empty() {
        positions.push((game.setup.clone(), empty_cells(&game.position.describe().position)));
        let answer = own.call("analyse", json!({"setup": game.setup, "nodes": SELF_PLAY_NODES}), CALL_TIMEOUT)?;
        game.play(answer["bestMove"].as_str().unwrap_or_default())?;
    }
    Ok(positions)
}
