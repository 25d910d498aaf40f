//! A review as a table and a sparkline.

use super::stretches;
use crate::engine::{Judgement, Review, Verdict};
use crate::games::Player;
use crate::games::entry::GameType;
use crate::import::Found;
use crate::input::{excerpt, printable};
use crate::terminal::{Table, counted, show_move, show_score};
use console::{Style, style};
use serde_json::Value;

const FAULTS: [Verdict; 3] = [Verdict::Inaccuracy, Verdict::Mistake, Verdict::Blunder];

/// A verdict's word, its mark under the sparkline, and its colour.
fn look(verdict: Verdict) -> (&'static str, char, Style) {
    match verdict {
        Verdict::Best => ("best", ' ', Style::new().green()),
        Verdict::Good => ("good", ' ', Style::new()),
        Verdict::Inaccuracy => ("inaccuracy", '·', Style::new().cyan()),
        Verdict::Mistake => ("mistake", '?', Style::new().yellow()),
        Verdict::Blunder => ("blunder", '!', Style::new().red().bold()),
    }
}

pub(super) fn text(place: &str, game_type: &dyn GameType, found: &Found, review: &Review, columns: usize) -> String {
    let (game, rules) = (style(found.position.game()).bold(), found.position.current().describe().rules);
    if found.position.current().is_simultaneous() {
        let stopped = if review.stopped { ", and the review was stopped" } else { "" };
        let rounds = counted(found.position.moves().len() as u64, "round");
        return format!("{game}, {place}: {rounds}{stopped}\n{}", stretches::text(game_type, review, columns));
    }
    let stopped = if review.stopped { " judged before the review was stopped" } else { "" };
    let mut text =
        format!("{game}, {place}: {}{stopped}{}\n", counted(review.moves.len() as u64, "move"), ending(&found.record));
    if !review.moves.is_empty() {
        text += &format!("\n{}", moves(&review.moves, |text| show_move(game_type, &rules, text)));
        // With more players, one's chance does not follow from another's.
        if review.moves.iter().all(|judged| judged.player.0 < 2) {
            text += &format!("\n{}", sparkline(&review.moves, columns));
        }
        text += &format!("\n{}", totals(&review.moves, &found.record["players"]));
    }
    text
}

/// How a game ended, if the moves do not show it.
fn ending(record: &Value) -> &'static str {
    match record["ending"].as_str() {
        Some("resignation") => ", ended by resignation",
        Some("time") => ", lost on time",
        Some("agreement") => ", drawn by agreement",
        Some("abandoned") => ", abandoned",
        _ => "",
    }
}

fn moves(judgements: &[Judgement], show: impl Fn(&str) -> String) -> Table {
    let mut table = Table::new(["ply", "player", "move", "score", "verdict", "loss", "better"]);
    for Judgement { ply, player, played, score, best_move, best_score, loss, verdict } in judgements {
        let (word, _, colour) = look(*verdict);
        let row = [
            format!("{ply:>3}"),
            player.0.to_string(),
            show(played),
            show_score(*score),
            colour.apply_to(word).to_string(),
        ];
        let better = [format!("{loss:.1}"), format!("{}  {}", show(best_move), show_score(*best_score))];
        table.row(row.into_iter().chain(better.into_iter().filter(|_| *verdict != Verdict::Best)));
    }
    table
}

pub(super) fn spark(chance: f64) -> char {
    ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][((chance * 8.0) as usize).min(7)]
}

fn sparkline(judgements: &[Judgement], columns: usize) -> String {
    let bar = |judged: &Judgement| {
        let own = judged.score.win_probability;
        let chance = if judged.player == Player(0) { own } else { 1.0 - own };
        look(judged.verdict.max(Verdict::Good)).2.apply_to(spark(chance)).to_string()
    };
    let mut text = format!("{}\n", style("Player 0's chance of winning (· inaccuracy, ? mistake, ! blunder)").dim());
    for stretch in judgements.chunks(columns) {
        let marks: String = stretch.iter().map(|judged| look(judged.verdict).1).collect();
        text += &format!("{}\n", stretch.iter().map(bar).collect::<String>());
        text.extend(Some(marks.trim_end()).filter(|marks| !marks.is_empty()).map(|marks| format!("{marks}\n")));
    }
    text
}

fn totals(judgements: &[Judgement], names: &Value) -> Table {
    let mut table = Table::new(["player", "best moves", "inaccuracies", "mistakes", "blunders", "mean loss", ""]);
    for player in (0..=judgements.iter().map(|judged| judged.player.0).fold(1, u8::max)).map(Player) {
        let own: Vec<_> = judgements.iter().filter(|judged| judged.player == player).collect();
        let count = |verdict| own.iter().filter(|judged| judged.verdict == verdict).count().to_string();
        let name = printable(&excerpt(names[player.index()].as_str().unwrap_or_default(), 40));
        let mean_loss = own.iter().fold(0.0, |sum, judged| sum + judged.loss) / own.len().max(1) as f64;
        let start = [player.0.to_string(), format!("{} of {}", count(Verdict::Best), own.len())];
        table.row(start.into_iter().chain(FAULTS.map(count)).chain([format!("{mean_loss:.2}"), name]));
    }
    table
}
