//! `kibitzer learn`: learns again what the engine ships with, and prints it as Rust source.

use super::openings::{Openings, nth_seed};
use super::terminal::progress_bar;
use crate::games::WinOdds;
use crate::games::entry::{Learnable, Method, SelfPlay};
use crate::protocol::types::Setup;
use crate::{Config, Engine, Registry, Request};
use clap::builder::{PossibleValue, PossibleValuesParser};
use std::error::Error;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// What to learn
    subject: String,
    /// The games of self-play to fit odds to
    #[arg(short = 'n', long, default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
}

/// An unproven estimate, and how its game ended for the mover.
struct Sample {
    margin: f64,
    open: u32,
    result: f64,
}

/// What the games can learn, each with its game's name.
fn learnables(registry: &Registry) -> impl Iterator<Item = (&str, Learnable)> {
    let games = registry.games().iter();
    games.flat_map(|game| game.game_type.learnables().into_iter().map(|learnable| (game.name.as_str(), learnable)))
}

/// The values that `subject` may have.
pub(super) fn subjects(registry: &Registry) -> PossibleValuesParser {
    PossibleValuesParser::new(learnables(registry).map(|(_, each)| PossibleValue::new(each.name).help(each.help)))
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let found = learnables(&registry).find(|(_, learnable)| learnable.name == args.subject);
    let (game, learnable) = found.expect("the parser accepts only these subjects");
    let source = match learnable.method {
        Method::Source(learn) => learn(),
        Method::WinOdds(self_play) => report(&play(game, &self_play, args.games, &registry)?),
    };
    super::print(source.as_bytes())
}

/// Plays games of self-play, and returns a sample for each position that was not proven.
fn play(name: &str, self_play: &SelfPlay, games: u64, registry: &Registry) -> Result<Vec<Sample>, Box<dyn Error>> {
    let SelfPlay { boards, nodes, open_cells } = self_play;
    let (engine, mut samples) = (Engine::new(registry.clone(), Config::default())?, vec![]);
    let bar = progress_bar(games, "games");
    for (index, &boards) in (0..games).zip(boards.iter().cycle()) {
        let mut game =
            Setup::read(&Openings::new(name, boards).generate(nth_seed(0, index), registry)?.setup, registry)?;
        let mut estimates = vec![];
        while let Some(&mover) = game.to_move().first() {
            let answer = engine.analyse(&game, Request::default().nodes(*nodes).threads(1), |_| ())?;
            if answer.score.outcome.is_none() {
                let open = open_cells(&game.to_setup()["position"]) as u32;
                estimates.push((mover, answer.score.margin, open));
            }
            game.play(answer.best_move().unwrap_or_default())?;
        }
        let winners = game.winners();
        let result = |mover| f64::from(winners.contains(&mover)) / winners.len() as f64;
        samples.extend(estimates.into_iter().map(|(mover, margin, open)| Sample {
            margin,
            open,
            result: result(mover),
        }));
        bar.inc(1);
    }
    Ok(samples)
}

/// The maximum-likelihood curve, found by grid search.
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
    for quintile in 0..5 {
        let predicted = samples.iter().map(|sample| (odds.chance(sample.margin, sample.open), sample.result));
        let (chances, results): (Vec<_>, Vec<_>) =
            predicted.filter(|(chance, _)| ((chance * 5.0) as u32).min(4) == quintile).unzip();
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
