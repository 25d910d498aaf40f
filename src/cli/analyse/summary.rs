//! An analysis in words.

use super::board;
use crate::Position;
use crate::games::Player;
use crate::games::entry::{GameType, View};
use crate::input::printable;
use crate::protocol::types::State;
use crate::search::{Analysis, Reason};
use crate::terminal::{Table, compact, counted, duration, line_text, show_move, show_score};
use console::{style, truncate_str};

/// A running search in one line.
pub(super) fn brief(analysis: &Analysis) -> String {
    let best_move = printable(analysis.best_move().unwrap_or_default());
    let score = if analysis.skill.is_some() { String::new() } else { show_score(analysis.score) };
    format!("{}  {score}  {}", search_stats(analysis), style(best_move).bold())
}

fn search_stats(analysis: &Analysis) -> String {
    let Analysis { algorithm, evaluator, depth, nodes, time, .. } = analysis;
    let algorithm = match evaluator.as_deref() {
        None | Some("none") => algorithm.clone(),
        Some("blend") => format!("{algorithm} on playouts and a model or estimate"),
        Some(evaluator) => format!("{algorithm} on {evaluator}"),
    };
    let time_ms = time.as_millis();
    if analysis.cached {
        return format!("{algorithm}, depth {depth}, kept from an earlier search");
    }
    let speed = match time_ms {
        0 => String::new(),
        time_ms => format!(" ({}/s)", compact((*nodes as f64 * 1e3 / time_ms as f64).round())),
    };
    format!("{algorithm}, depth {depth}, {} nodes in {}{speed}", compact(*nodes as f64), duration(time_ms as f64))
}

/// The board, the verdict and the best lines, for a terminal of `columns`.
pub(super) fn text(game: &dyn GameType, origin: &str, state: &State, analysis: &Analysis, columns: usize) -> String {
    let best_move = analysis.best_move().unwrap_or_default();
    let insights = analysis.insights.as_ref();
    let view = View { position: &state.position, player: analysis.player, best_move: analysis.best_move(), insights };
    let mut lines = board::of(game, state, &view);
    if let Some(chances) = &analysis.ownership {
        lines = board::beside(lines, board::heat_map(chances).1, columns);
    }
    lines.splice(0..0, [format!("{}{origin}", style(&state.game).bold()), String::new()]);
    lines.push(String::new());
    lines.extend(game.legend(&state.rules, &state.position));
    let who = |player: Player| name(game, player);
    if let Some(chances) = &analysis.ownership {
        let unit = board::heat_map(chances).0;
        lines.push(format!(
            "The heat map is the chance, in {unit}, that {} ends up with each cell.",
            who(analysis.player)
        ));
    }
    let scores: Vec<_> = state.scores.iter().map(ToString::to_string).collect();
    let scores = if scores.is_empty() { String::new() } else { format!("Score {}", scores.join(" : ")) };
    let after_scores = |gap: &str, text: String| match scores.is_empty() {
        true => text[..1].to_uppercase() + &text[1..],
        false => format!("{scores}{gap}{text}"),
    };
    if state.over {
        let winners: Vec<_> = state.winners.iter().copied().map(who).collect();
        let result = ["won by nobody", "won by ", "drawn between "][winners.len().min(2)];
        lines.push(after_scores(". ", format!("The game is over, {result}{}.", winners.join(" and "))));
    } else {
        let is_chance_due = analysis.lines.is_empty();
        let mover = if is_chance_due { "chance".into() } else { who(analysis.player) };
        lines.push(after_scores(", ", format!("{mover} to move.")));
        let shown = style(show_move(game, &state.rules, best_move)).bold();
        lines.push(match (analysis.skill, is_chance_due) {
            (Some(skill), true) => format!("A search at skill {skill} gives no score. Leave out --skill for one."),
            (Some(skill), false) => format!("Skill {skill} plays {shown}. Leave out --skill for a score."),
            (None, true) => format!("For {}: {}", who(analysis.player), verdict(analysis, state.for_points)),
            (None, false) => format!("Play {shown}: {}", verdict(analysis, state.for_points)),
        });
        if analysis.skill.is_none() {
            lines.extend(for_each_player(analysis, state.for_points));
            let table = (!is_chance_due).then(|| format!("\n{}", best_lines(game, state, analysis)));
            lines.extend(
                table.iter().flat_map(|table| table.lines()).map(|line| truncate_str(line, columns, "…").into()),
            );
        }
        if let Some(sentences) = insights.map(|insights| game.explain(insights)).filter(|all| !all.is_empty()) {
            lines.push(String::new());
            lines.extend(sentences);
        }
        let status = match analysis.reason {
            None => ", searching",
            Some(Reason::Stopped) => ", stopped",
            Some(_) => "",
        };
        lines.extend([String::new(), style(search_stats(analysis) + status).dim().to_string()]);
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A warning if the search ended without a proof, and with fewer nodes than there were `choices` of move.
pub(super) fn barely_ran(analysis: &Analysis, choices: usize, position: &Position) -> Option<String> {
    let is_settled = analysis.cached || analysis.score.outcome.is_some() || analysis.reason == Some(Reason::Depth);
    if is_settled
        || analysis.skill.is_some()
        || analysis.lines.is_empty()
        || choices < 2
        || analysis.nodes >= choices as u64
    {
        return None;
    }
    let advice = match analysis.reason {
        Some(Reason::Nodes) => "Give it more --nodes.",
        Some(Reason::Stopped) => "Let it run for longer.",
        _ if position.current().hosted().is_some() => "Give it more --time, or make the game's host answer sooner.",
        _ => "Give it more --time.",
    };
    let nodes = counted(analysis.nodes, "node");
    let warning =
        format!("The search barely ran ({nodes} for {choices} moves), so the move and its chance are guesses.");
    Some(format!("\n{}\n{advice}\n", style(warning).yellow()))
}

fn name(game: &dyn GameType, player: Player) -> String {
    match game.player_mark(player) {
        Some(mark) => format!("player {} ({mark})", player.0),
        None => format!("player {}", player.0),
    }
}

fn verdict(analysis: &Analysis, is_for_points: bool) -> String {
    let score = analysis.lines.first().map_or(analysis.score, |line| line.score);
    match score.outcome {
        Some(_) => format!("a proven {}.", show_score(score)),
        None if is_for_points => format!("{:.1} points expected.", score.margin),
        None => {
            let chance = (score.win_probability * 100.0).clamp(1.0, 99.0);
            format!("expected lead {:+.1}, chance of winning {chance:.0}%.", score.margin)
        }
    }
}

/// With two players, one's figure tells the other's.
fn for_each_player(analysis: &Analysis, is_for_points: bool) -> Option<String> {
    let show = |&result: &f64| if is_for_points { format!("{result:.1}") } else { format!("{:.0}%", 100.0 * result) };
    let expected = Some(analysis.score.expected()).filter(|all| all.len() > 2)?;
    Some(format!("The players can expect {}.", Vec::from_iter(expected.iter().map(show)).join(" : ")))
}

fn best_lines(game: &dyn GameType, state: &State, analysis: &Analysis) -> Table {
    let mut table = Table::new(["move", "score", "line"]);
    for line in &analysis.lines {
        table.row([
            style(show_move(game, &state.rules, line.first_move())).bold().to_string(),
            show_score(line.score),
            line_text(&line.pv),
        ]);
    }
    table
}
