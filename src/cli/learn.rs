//! `kibitzer learn`: learns again what the engine ships with, and prints it as Rust source.

use super::game_args::GameArgs;
use super::openings::{Openings, nth_seed};
use super::peer::Peer;
use super::terminal::progress_bar;
use crate::Registry;
use crate::games::{WinOdds, strands};
use serde_json::json;
use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Args {
    /// What to learn
    subject: Subject,
    /// The games of self-play to fit odds to
    #[arg(short = 'n', long, default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// The priors of Strands, for src/games/strands/weights.rs
    StrandsPatterns,
    /// The curve from margin to winProbability, for src/games/strands/game.rs
    StrandsOdds,
    /// The same, for src/games/fill/game.rs
    FillOdds,
}

/// An unproven estimate, and how its game ended for the mover.
struct Sample {
    margin: f64,
    open: u32,
    result: f64,
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let fill = |preset: &str, side| GameArgs {
        preset: Some(preset.into()),
        size: Some((side, side)),
        ..GameArgs::named("fill")
    };
    let (kinds, random_moves, nodes) = match args.subject {
        Subject::StrandsPatterns => return super::print(strands::learn_weights().as_bytes()),
        Subject::StrandsOdds => (vec![GameArgs::named("strands")], 2, 8000),
        Subject::FillOdds => {
            (vec![fill("battle", 15), fill("filler", 9), fill("battle", 20), fill("battle", 30)], 0, 3000)
        }
    };
    let (mut engine, mut samples) = (Peer::start(None, &registry)?, vec![]);
    engine.call("setOptions", json!({"threads": 1}), Duration::ZERO)?;
    let bar = progress_bar(args.games, "games");
    for (index, game) in (0..args.games).zip(kinds.into_iter().cycle()) {
        let mut game = Openings { game, symmetric: false, random_moves }.generate(nth_seed(0, index), &registry)?;
        let mut estimates = vec![];
        while let Some(&mover) = game.position.to_move().first() {
            let answer = engine.call("analyse", json!({"setup": game.setup, "nodes": nodes}), Duration::ZERO)?;
            if answer["score"]["outcome"].is_null() {
                // In both games a dot is a cell that nobody has yet.
                let open = game.position.describe().position.to_string().matches('.').count() as u32;
                estimates.push((mover, answer["score"]["margin"].as_f64().unwrap_or(0.0), open));
            }
            game.play(answer["bestMove"].as_str().unwrap_or_default())?;
        }
        let winners = game.position.describe().winners;
        let result = |mover| f64::from(winners.contains(&mover)) / winners.len() as f64;
        samples.extend(estimates.into_iter().map(|(mover, margin, open)| Sample {
            margin,
            open,
            result: result(mover),
        }));
        bar.inc(1);
    }
    drop(bar);
    super::print(report(&samples).as_bytes())
}

/// The curve under which the results are likeliest, among a grid of them.
fn fit(samples: &[Sample]) -> WinOdds {
    let loss = |odds: WinOdds| -> f64 {
        let of = |sample: &Sample| {
            let chance = odds.chance(sample.margin, sample.open).clamp(1e-4, 1.0 - 1e-4);
            -sample.result * libm::log(chance) - (1.0 - sample.result) * libm::log(1.0 - chance)
        };
        samples.iter().map(of).sum()
    };
    let curve =
        |scale: i32, power: i32| WinOdds { scale: libm::exp2(f64::from(scale) / 8.0), power: f64::from(power) / 10.0 };
    let curves = (-48..24).flat_map(|scale| (-2..12).map(move |power| curve(scale, power)));
    curves.map(|odds| (loss(odds), odds)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(curve(0, 0), |(_, odds)| odds)
}

fn report(samples: &[Sample]) -> String {
    let odds = fit(samples);
    let mut text =
        format!("const WIN_ODDS: WinOdds = WinOdds {{ scale: {:.3}, power: {:.1} }};\n", odds.scale, odds.power);
    for fifth in 0..5 {
        let predicted = samples.iter().map(|sample| (odds.chance(sample.margin, sample.open), sample.result));
        let (chances, results): (Vec<_>, Vec<_>) =
            predicted.filter(|(chance, _)| ((chance * 5.0) as u32).min(4) == fifth).unzip();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
        text +=
            &format!("// {} positions: predicted {:.2}, scored {:.2}\n", chances.len(), mean(&chances), mean(&results));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    #[test]
    fn the_fit_finds_the_curve_that_made_the_results() {
        let (truth, mut rng) = (WinOdds { scale: 0.5, power: 0.6 }, Rng::new(1));
        let sample = |_| {
            let (margin, open) = (rng.fraction() * 40.0 - 20.0, 1 + rng.below(400) as u32);
            Sample { margin, open, result: truth.chance(margin, open) }
        };
        let found = fit(&(0..100).map(sample).collect::<Vec<_>>());
        assert_eq!((found.scale, found.power), (truth.scale, truth.power));
    }
}
