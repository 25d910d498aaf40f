//! A match's results, for people and as JSON.

use crate::arena::record::Ending;
use crate::arena::statistics::elo;
use crate::arena::tally::{SPRT_BOUND, Side, Sprt, Tally};
use crate::input::printable;
use crate::terminal::{Table, compact, counted, percent};
use console::style;
use serde_json::{Value, json};

pub(super) struct Report<'a> {
    pub game: &'a str,
    pub seed: u64,
    pub players: usize,
    /// How many share each point.
    pub rivals: usize,
    pub tally: Tally,
    pub sprt: Option<Sprt>,
}

impl Side {
    fn losses_on_time(&self) -> u64 {
        self.forfeits.get(&Ending::Time).copied().unwrap_or(0)
    }

    fn ms_per_move(&self) -> f64 {
        self.effort.time.as_secs_f64() * 1e3 / self.effort.moves.max(1) as f64
    }

    fn nodes_per_second(&self) -> f64 {
        self.effort.nodes as f64 / self.effort.time.as_secs_f64().max(1e-9)
    }
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let engine = |side: &Side| {
            json!({
                "name": side.name,
                "wins": side.wins,
                "draws": side.draws,
                "losses": side.losses,
                "score": side.points.share(),
                "elo": (self.players == 2).then(|| side.points.share().map(elo)),
                "lead": side.lead.mean(),
                "behind": side.behind.share(),
                "lossesOnTime": side.losses_on_time(),
                "forfeits": side.forfeits,
                "msPerMove": side.ms_per_move(),
                "nodesPerSecond": side.nodes_per_second().round(),
            })
        };
        json!({
            "game": self.game,
            "seed": self.seed,
            "openings": self.tally.openings,
            "games": self.tally.games,
            "distinctGames": self.tally.distinct_games(),
            "adjudicated": self.tally.adjudicated,
            "par": 1.0 / self.rivals as f64,
            "engines": self.tally.sides.iter().map(engine).collect::<Vec<_>>(),
            "sprt": self.sprt,
        })
    }

    pub fn text(&self) -> String {
        let Tally { sides, openings, games, adjudicated, .. } = &self.tally;
        let mut table = Table::new([""].into_iter().chain(sides.iter().map(|side| side.name.as_str())));
        let mut row = |label: &str, cell: &dyn Fn(&Side) -> String| {
            table.row([label.to_owned()].into_iter().chain(sides.iter().map(cell)));
        };
        row("score", &|side| style(side.points.share().show(percent)).bold().to_string());
        if self.rivals > 2 {
            row("par", &|_| percent(1.0 / self.rivals as f64));
        }
        row("won, drawn, lost", &|side| format!("{}, {}, {}", side.wins, side.draws, side.losses));
        if self.players == 2 {
            row("Elo", &|side| side.points.share().map(elo).show(|elo| format!("{elo:+.0}")));
        }
        row("lead a game", &|side| side.lead.mean().show(|lead| format!("{lead:+.1}")));
        row("openings behind", &|side| side.behind.share().show(percent));
        row("losses on time", &|side| side.losses_on_time().to_string());
        row("other forfeits", &|side| (side.forfeits.values().sum::<u64>() - side.losses_on_time()).to_string());
        row("time a move", &|side| format!("{:.1} ms", side.ms_per_move()));
        row("nodes/s", &|side| if side.effort.nodes == 0 { "-".into() } else { compact(side.nodes_per_second()) });
        let (games, openings) = (counted(*games, "game"), counted(*openings, "opening"));
        let mut text = format!("{}: {games} from {openings}, seed {}, 95% intervals\n\n{table}", self.game, self.seed);
        if self.tally.distinct_games() < self.tally.games {
            let (distinct, advice) = (self.tally.distinct_games(), "More --opening-moves would vary them.");
            text += &format!("\nOnly {distinct} of the games are distinct, and the others repeat those. {advice}\n");
        }
        if *adjudicated > 0 {
            text += &format!("\n{} did not end, scored as they stood.\n", counted(*adjudicated, "game"));
        }
        if let Some(Sprt { elo0, elo1, llr, accepted }) = self.sprt {
            let verdict = accepted.map_or("undecided".into(), |hypothesis| format!("{hypothesis} accepted"));
            text += &format!("\nSPRT of {elo0} against {elo1} Elo: LLR {llr:.2} of ±{SPRT_BOUND:.2}, {verdict}\n");
        }
        text
    }
}

/// Each entrant's share of the points against each other one. `reports` has every pair of `names`, in order.
pub(super) fn cross_table(names: &[&str], reports: &[([usize; 2], Report)]) -> Table {
    let mut table = Table::new(["score against"].iter().chain(names));
    for (own, name) in names.iter().enumerate() {
        let against = |rival: usize| {
            let found = reports.iter().find(|(pair, _)| *pair == [own.min(rival), own.max(rival)]);
            let side = found.map(|(_, report)| &report.tally.sides[usize::from(own > rival)]);
            side.map_or("-".into(), |side| percent(side.points.share().value))
        };
        table.row([printable(name)].into_iter().chain((0..names.len()).map(against)));
    }
    table
}
