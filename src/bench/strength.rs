//! Matches against a peer at equal time, one for each kind of board.

use super::run::{BenchResult, Run};
use crate::arena::Duel;
use crate::terminal::counted;
use serde_json::json;

pub(crate) fn run(run: &Run) -> BenchResult {
    let peer = run.settings.peer.as_deref().ok_or("the suite strength needs --peer COMMAND")?;
    let (time, threads, pairs) = (run.time_ms(100), run.threads(1), run.count(200).div_ceil(2));
    let mut matches: Vec<_> = run.declared(|suites| suites.strength)?;
    if !run.settings.layout.is_empty() {
        matches.dedup_by_key(|(game, _)| game.name.clone());
    }
    let on = counted(threads.into(), "thread");
    run.heading(&format!("Our share of the points: {} games each, {time} ms a move on {on}", 2 * pairs))?;
    for (game, boards) in matches {
        let declared = run.openings(game, boards);
        let chosen: Vec<_> = run.settings.layout.iter().cloned().map(Some).collect();
        for layout in if chosen.is_empty() { vec![declared.game.board.layout.clone()] } else { chosen } {
            let what = format!("{} {}", game.name, layout.as_deref().unwrap_or_default());
            let mut openings = declared.clone();
            openings.game.board.layout = layout;
            let (algorithm, jobs, seed) = (run.settings.algorithm.as_deref(), run.settings.jobs, run.seed);
            let duel = Duel { openings, pairs, seed, peer, algorithm, time_ms: time, threads, jobs };
            let result = duel.play(run.registry, &what)?;
            let ([wins, draws, losses], [ours, theirs]) = (result.games, result.forfeits);
            if run.settings.json {
                let more = json!({"wins": wins, "draws": draws, "losses": losses, "forfeits": [ours, theirs]});
                run.json_figure(&format!("{what}: share of the points"), result.share, "", more)?;
                continue;
            }
            let share = result.share.show(|share| format!("{:.1}%", share * 100.0));
            let games = format!("+{wins} ={draws} -{losses}, forfeits: {ours} ours, {theirs} the peer's");
            run.line(format!("  {what:<24} {share:<26} {games}"))?;
        }
    }
    Ok(())
}
