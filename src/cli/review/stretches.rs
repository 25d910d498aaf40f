//! The review of a game in which all move at once, in words.

use super::summary::spark;
use crate::engine::{Review, Stretch};
use crate::games::entry::GameType;
use crate::terminal::{compact, line_text};
use console::style;

/// How many of a plan's moves are shown.
const PLAN_MOVES: usize = 8;
const LABEL_WIDTH: usize = 10;

pub(super) fn text(game: &dyn GameType, review: &Review, columns: usize) -> String {
    let Some(first) = review.expected.first() else { return String::new() };
    let mut text = format!("\n{}\n", style("Each player's chance of winning").dim());
    let step = review.expected.len().div_ceil(columns - LABEL_WIDTH);
    for player in 0..first.len() {
        let sparks = review.expected.chunks(step).map(|rounds| spark(rounds[rounds.len() - 1][player]));
        text += &format!("{:LABEL_WIDTH$}{}\n", format!("player {player}"), String::from_iter(sparks));
    }
    if review.stretches.is_empty() && !review.stopped {
        text += "\nNobody lost much in any stretch of rounds.\n";
    }
    for Stretch { setback, plan } in &review.stretches {
        let (player, chance) = (setback.player.0, |ply: usize| 100.0 * review.expected[ply][setback.player.index()]);
        let (first, last) = (setback.start, setback.end - 1);
        let rounds = if first == last { format!("Round {first}") } else { format!("Rounds {first} to {last}") };
        let heading = format!("{rounds}: player {player}'s expected lead falls by {} cells", compact(setback.loss));
        text += &format!(
            "\n{}, from {:.0}% to {:.0}%\n",
            style(heading).bold(),
            chance(setback.start),
            chance(setback.end)
        );
        text.extend(setback.causes.iter().map(|cause| format!("  Round {}: {}\n", cause.ply, cause.text)));
        let moves = &plan.lines[0].pv;
        text +=
            &format!("  The engine would play {}\n", style(line_text(&moves[..moves.len().min(PLAN_MOVES)])).green());
        text.extend(
            plan.insights.iter().flat_map(|insights| game.explain(insights)).map(|line| format!("    {line}\n")),
        );
    }
    text
}
