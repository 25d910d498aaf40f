//! How well `winProbability` predicts the results of self-play, and how steady it is.

use super::run::{BenchResult, Run};
use crate::arena::calibration::{Band, Played, Series, Turn, bands, clustered_mean};
use crate::arena::statistics::Estimate;
use crate::games::{Player, Rng};
use crate::terminal::{Table, counted};
use crate::{Engine, Reason};
use serde_json::{Value, json};
use std::io;

/// How many positions of each game are searched again, to each depth from 1 to `MAX_DEPTH`.
const DEPTH_PROBES: usize = 2;
const MAX_DEPTH: u32 = 4;
/// Such a search is given up after this many times the nodes of a move.
const PROBE_BUDGET: u64 = 4;

/// What one game shows. Proven scores count only in `sums`.
struct Measures {
    /// Each chance, and the points that its player scored.
    predictions: Vec<(f64, f64)>,
    /// Each margin less its player's final lead.
    margin_errors: Vec<f64>,
    /// The chances of the movers on two successive plies, summed, less 1.
    mover_swings: Vec<f64>,
    /// Where all move at once: the chances of all players, summed, less 1.
    sums: Vec<f64>,
    /// For each position that was searched again, the chance at each depth that was reached.
    by_depth: Vec<Vec<f64>>,
}

pub(crate) fn run(run: &Run) -> BenchResult {
    for (game, self_play) in run.declared_for_algorithm(|suites| suites.calibration, |each| each.algorithm)? {
        let mut openings: Vec<_> = self_play.boards.iter().map(|&boards| run.openings(game, boards)).collect();
        if let Some(layout) = run.settings.layout.first() {
            openings.iter_mut().for_each(|each| each.game.board.layout = Some(layout.clone()));
        }
        let series = Series {
            registry: run.registry,
            game: &game.name,
            self_play: &self_play,
            openings,
            nodes: run.settings.nodes.unwrap_or(self_play.nodes),
            count: run.count(200),
            seed: run.seed,
            jobs: run.settings.jobs,
        };
        let games = series.play(|played, engine| measure(&series, played, engine))?;
        run.heading(&format!("{}: {}, {} nodes a move", series.name(), counted(series.count, "game"), series.nodes))?;
        let report = Report { run, name: series.name(), games };
        report.bands()?;
        report.swings()?;
    }
    Ok(())
}

fn measure(series: &Series, played: &Played, engine: &Engine) -> Result<Measures, crate::Error> {
    let estimates = || played.turns.iter().flat_map(Turn::estimates);
    let swing = |pair: &[Turn]| {
        let ((mover, now), (rival, next)) = pair[0].estimates().next().zip(pair[1].estimates().next())?;
        (pair[0].scores.len() == 1 && mover != rival).then_some(now.win_probability + next.win_probability - 1.0)
    };
    let sum = |turn: &Turn| turn.scores.iter().map(|(_, score)| score.win_probability).sum::<f64>() - 1.0;
    let mut open: Vec<_> = played.turns.iter().flat_map(|turn| turn.estimates().map(move |it| (turn, it.0))).collect();
    let (mut rng, mut by_depth) = (Rng::new(played.seed), vec![]);
    for _ in 0..DEPTH_PROBES.min(open.len()) {
        let (turn, player) = open.swap_remove(rng.below(open.len()));
        by_depth.push(chances_by_depth(series, played.seed, turn, player, engine)?);
    }
    Ok(Measures {
        predictions: estimates().map(|(player, score)| (score.win_probability, played.points(player))).collect(),
        margin_errors: estimates().map(|(player, score)| score.margin - played.end.lead(player)).collect(),
        mover_swings: played.turns.windows(2).filter_map(swing).collect(),
        sums: played.turns.iter().filter(|turn| turn.scores.len() > 1).map(sum).collect(),
        by_depth,
    })
}

/// The chance at depth 1, 2 and so on, until a search runs out of nodes or finds a proof.
fn chances_by_depth(
    series: &Series,
    seed: u64,
    turn: &Turn,
    player: Player,
    engine: &Engine,
) -> Result<Vec<f64>, crate::Error> {
    let mut chances = vec![];
    for depth in 1..=MAX_DEPTH {
        engine.clear()?;
        let request = series.request(seed).player(player).depth(depth).nodes(series.nodes.saturating_mul(PROBE_BUDGET));
        let analysis = engine.analyse(&turn.position, request, |_| ())?;
        if analysis.reason != Some(Reason::Depth) || analysis.score.outcome.is_some() {
            break;
        }
        chances.push(analysis.score.win_probability);
    }
    Ok(chances)
}

struct Report<'a> {
    run: &'a Run<'a>,
    name: String,
    games: Vec<Measures>,
}

fn signed(number: f64) -> String {
    format!("{number:+.3}")
}

impl Report<'_> {
    fn bands(&self) -> io::Result<()> {
        let mut table = Table::new(["  chance", "positions", "predicted", "scored", "gap"]);
        let predictions: Vec<_> = self.games.iter().map(|game| game.predictions.clone()).collect();
        for Band { name, positions, predicted, scored, gap } in bands(&predictions) {
            if self.run.settings.json {
                self.json(
                    &format!("gap, {name}"),
                    (gap, positions),
                    json!({"predicted": predicted, "scored": scored}),
                )?;
            }
            let [predicted, scored] = [predicted, scored].map(|mean| format!("{mean:.3}"));
            table.row([format!("  {name}"), positions.to_string(), predicted, scored, gap.show(signed)]);
        }
        if self.run.settings.json { Ok(()) } else { (self.run.write)(&table.to_string()) }
    }

    fn swings(&self) -> io::Result<()> {
        self.mean("margin less the final lead", |game| game.margin_errors.clone())?;
        self.mean("swing with who moves", |game| game.mover_swings.clone())?;
        for depth in 1..MAX_DEPTH as usize {
            let pairs = |game: &Measures| -> Vec<[f64; 2]> {
                game.by_depth.iter().filter_map(|chances| chances.get(depth - 1..=depth)?.try_into().ok()).collect()
            };
            let mean = |measure: fn([f64; 2]) -> f64| {
                clustered_mean(self.games.iter().map(|game| pairs(game).into_iter().map(measure)))
            };
            let Some((swing, (from, _))) = mean(|[from, to]| to - from).zip(mean(|[from, _]| from)) else { break };
            let (what, to) = (format!("swing from depth {depth} to {}", depth + 1), from.value + swing.0.value);
            match self.run.settings.json {
                true => self.json(&what, swing, json!({"from": from.value, "to": to}))?,
                false => self.figure(&format!("{what}: {:.3} to {to:.3}", from.value), swing)?,
            }
        }
        let distances = |game: &Measures| game.sums.iter().map(|excess| excess.abs()).collect::<Vec<_>>();
        self.mean("sum of chances less 1", |game| game.sums.clone())?;
        self.mean("sum of chances, mean distance from 1", distances)?;
        let all: Vec<f64> = self.games.iter().flat_map(distances).collect();
        let Some(value) = all.iter().copied().reduce(f64::max) else { return Ok(()) };
        let largest = Estimate { value, low: f64::NAN, high: f64::NAN };
        self.figure("sum of chances, largest distance from 1", (largest, all.len()))
    }

    /// Reports nothing if no game has such values.
    fn mean(&self, what: &str, values: impl Fn(&Measures) -> Vec<f64>) -> io::Result<()> {
        clustered_mean(self.games.iter().map(values)).map_or(Ok(()), |mean| self.figure(what, mean))
    }

    fn figure(&self, what: &str, figure @ (estimate, positions): (Estimate, usize)) -> io::Result<()> {
        if self.run.settings.json {
            return self.json(what, figure, json!({}));
        }
        self.run.line(format!("  {what:<42} {}, {}", estimate.show(signed), counted(positions as u64, "position")))
    }

    fn json(&self, what: &str, (estimate, positions): (Estimate, usize), mut more: Value) -> io::Result<()> {
        more["positions"] = json!(positions);
        self.run.json_figure(&format!("{}: {what}", self.name), estimate, "", more)
    }
}
