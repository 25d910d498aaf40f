//! Learning again what the engine ships with, to print it as Rust source or to serve a trainer.

use crate::Registry;
use crate::arena::calibration::{Band, Played, Series, Turn, bands, maximise_likelihood};
use crate::arena::openings::Openings;
use crate::engine::registry::GameEntry;
use crate::games::entry::{Curve, Learnable, Method, Model, Predictor, SelfPlay};
use crate::games::{Player, WinOdds};
use crate::terminal;
use clap::value_parser;
use std::error::Error;
use std::process::ExitCode;

/// Reported chances stop at these, so one that has reached them no longer tells what search expected.
const REPORTED_CHANCES: [f64; 2] = [0.0001, 0.9999];

#[derive(clap::Args)]
#[command(next_help_heading = "The built-in games' weights")]
#[group(id = "weights")]
pub(super) struct Args {
    /// For odds: the games of self-play for each algorithm and kind of board
    #[arg(short = 'n', long, hide_short_help = true, default_value_t = 400, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// For odds: this algorithm alone
    #[arg(long, hide_short_help = true)]
    algorithm: Option<String>,
    #[arg(skip)]
    pub nodes: Option<u64>,
    /// The games differ from those of `bench calibration` with the same seed.
    #[arg(skip)]
    pub seed: u64,
    #[arg(skip)]
    pub jobs: Option<u16>,
}

/// What the games can learn, each with its game.
fn learnables(registry: &Registry) -> impl Iterator<Item = (&GameEntry, Learnable)> {
    let games = registry.games().iter();
    games.flat_map(|game| game.game_type.learnables().into_iter().map(move |learnable| (game, learnable)))
}

/// The subjects, each with what it is.
pub(super) fn subjects(registry: &Registry) -> Vec<(&'static str, &'static str)> {
    learnables(registry).map(|(_, each)| (each.name, each.help)).collect()
}

pub(super) fn run(subject: &str, args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let found = learnables(&registry).find(|(_, learnable)| learnable.name == subject);
    let (game, learnable) = found.expect("only these subjects come here");
    match learnable.method {
        Method::Source(learn) => return crate::cli::print(&learn()),
        Method::Trainer(start) => return crate::cli::trainer::serve(start),
        Method::WinOdds(curves) => {
            for curve in args.chosen(game, curves, |curve| &curve.self_play)? {
                let source = learn_curve(&curve, &args.series(game, &curve.self_play, &registry))?;
                terminal::print(&source)?;
            }
        }
        Method::Models(models) => {
            for model in args.chosen(game, models, |model| &model.self_plays[0])? {
                let all: Vec<_> = model.self_plays.iter().map(|each| args.series(game, each, &registry)).collect();
                terminal::print(&learn_model(&model, &all)?)?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// The items whose algorithm the game has, and `--algorithm` allows.
    fn chosen<T>(&self, game: &GameEntry, mut all: Vec<T>, of: fn(&T) -> &SelfPlay) -> Result<Vec<T>, String> {
        all.retain(|item| game.algorithms.contains(&of(item).algorithm));
        let Some(name) = &self.algorithm else { return Ok(all) };
        all.retain(|item| of(item).algorithm == name);
        if all.is_empty() { Err(format!("{} has no odds for the algorithm {name:?}", game.name)) } else { Ok(all) }
    }

    fn series<'a>(&self, game: &'a GameEntry, self_play: &'a SelfPlay, registry: &'a Registry) -> Series<'a> {
        Series {
            registry,
            game: &game.name,
            self_play,
            openings: self_play.boards.iter().map(|&boards| Openings::new(&game.name, boards)).collect(),
            nodes: self.nodes.unwrap_or(self_play.nodes),
            count: self.games,
            seed: !self.seed,
            jobs: self.jobs,
        }
    }
}

/// What search expected and the cells then open, and the points that the mover went on to score.
type Sample = ((f64, u32), f64);

/// Not every algorithm reports what its curve was given, so that is recovered from the chance that it gave.
fn samples(curve: &Curve, played: &Played) -> Vec<Sample> {
    let estimates = played.turns.iter().flat_map(|turn| turn.estimates().map(move |estimate| (turn, estimate)));
    let in_range = estimates.filter(|(_, (_, score))| !REPORTED_CHANCES.contains(&score.win_probability));
    in_range
        .map(|(turn, (player, score))| {
            let open = (curve.open_cells)(&turn.position.current().describe());
            ((curve.shipped.inverse(score.win_probability, open), open), played.points(player))
        })
        .collect()
}

fn fit(samples: &[Sample], start: WinOdds) -> WinOdds {
    let curve = |values: &[f64]| {
        let shape = values.get(4).map_or(1.0, |&log| libm::exp(log));
        WinOdds { scale: libm::exp(values[0]), power: values[1], tempo: values[2], bias: values[3], shape }
    };
    let improve =
        |start: &[f64]| maximise_likelihood(start, samples, |values, &(x, open)| curve(values).logit(x, open));
    // The shape is freed last. From a poor start it would run to 0, to make up for the scale.
    let unbent = improve(&[libm::log(start.scale), start.power, start.tempo, start.bias]);
    curve(&improve(&[&unbent[..], &[0.0]].concat()))
}

fn learn_curve(curve: &Curve, series: &Series) -> Result<String, Box<dyn Error>> {
    let games = series.play(|played, _| Ok(samples(curve, played)))?;
    if games.iter().all(Vec::is_empty) {
        return Err(format!("{}: every position was proven; use fewer nodes", series.name()).into());
    }
    let odds @ WinOdds { scale, power, tempo, bias, shape } = fit(&games.concat(), curve.shipped);
    let predict = |game: &Vec<Sample>| game.iter().map(|&((x, open), points)| (odds.chance(x, open), points)).collect();
    let fields = format!("scale: {scale:.5}, power: {power:.3}, tempo: {tempo:.3}, bias: {bias:.3}, shape: {shape:.3}");
    let comments = comments(series, &games.iter().map(predict).collect::<Vec<_>>());
    Ok(format!("{comments}pub(super) const {}: WinOdds = WinOdds {{ {fields} }};\n", curve.name))
}

/// Each position of a game, with its players whose outcome was not proven and the points that they went on to score.
type Observed = Vec<(Predictor, Vec<(Player, f64)>)>;

fn observe(model: &Model, played: &Played) -> Observed {
    let observe = |turn: &Turn| {
        let results = turn.estimates().map(|(player, _)| (player, played.points(player)));
        ((model.predictor)(&turn.position.current().describe()), results.collect())
    };
    played.turns.iter().map(observe).collect()
}

fn model_samples(game: &Observed) -> impl Iterator<Item = ((&Predictor, Player), f64)> {
    game.iter().flat_map(|(predict, results)| results.iter().map(move |&(player, points)| ((predict, player), points)))
}

/// Fits one set of weights to the games of all the series.
fn learn_model(model: &Model, all: &[Series]) -> Result<String, Box<dyn Error>> {
    let played = all.iter().map(|series| series.play(|played, _| Ok(observe(model, played))));
    let played = played.collect::<Result<Vec<_>, _>>()?;
    let samples: Vec<_> = played.iter().flatten().flat_map(model_samples).collect();
    let (names, start): (Vec<_>, Vec<_>) = model.shipped.iter().copied().unzip();
    let values = maximise_likelihood(&start, &samples, |values, (predict, player)| predict(values, *player));
    let chance = |(predict, player): (&Predictor, Player)| 1.0 / (1.0 + libm::exp(-predict(&values, player)));
    let predict = |game| model_samples(game).map(|(sample, points)| (chance(sample), points)).collect();
    let mut source = String::new();
    for (series, games) in all.iter().zip(&played) {
        source += &comments(series, &games.iter().map(predict).collect::<Vec<_>>());
    }
    let (constant, kind) = model.constant;
    source += &format!("pub(super) const {constant}: {kind} = {kind} {{\n");
    names.iter().zip(&values).for_each(|(name, value)| source += &format!("    {name}: {value:.3},\n"));
    Ok(source + "};\n")
}

/// How a fit does on the games that it was fitted to.
fn comments(series: &Series, predictions: &[Vec<(f64, f64)>]) -> String {
    let line = |Band { name, positions, predicted, scored, .. }| {
        format!("// {name}: predicted {predicted:.3}, scored {scored:.3}, in {positions} positions\n")
    };
    let heading = format!("// {}: {} games at {} nodes a move\n", series.name(), series.count, series.nodes);
    heading + &bands(predictions).into_iter().map(line).collect::<String>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Rng;

    #[test]
    fn the_fit_finds_the_curve_that_made_the_results() {
        let (truth, mut rng) = (WinOdds { scale: 0.5, power: 0.6, tempo: 2.5, bias: -0.2, shape: 0.7 }, Rng::new(1));
        let sample = |_| {
            let (x, open) = (rng.fraction() * 40.0 - 20.0, 1 + rng.below(400) as u32);
            ((x, open), truth.chance(x, open))
        };
        let found = fit(&(0..100).map(sample).collect::<Vec<_>>(), WinOdds::plain(0.024, 1.0));
        let errors = [
            found.scale - truth.scale,
            found.power - truth.power,
            found.tempo - truth.tempo,
            found.bias - truth.bias,
            found.shape - truth.shape,
        ];
        assert!(errors.iter().all(|error| error.abs() < 1e-3), "{found:?}");
    }

    #[test]
    fn inverting_a_shipped_curve_recovers_the_margin_that_it_was_given() {
        let (registry, mut checked) = (Registry::default(), 0);
        let args = Args { games: 8, algorithm: None, nodes: Some(200), seed: 0, jobs: None };
        for (game, learnable) in learnables(&registry).filter(|(game, _)| game.name == "fill") {
            let Method::WinOdds(curves) = learnable.method else { continue };
            for curve in curves {
                let errors = |played: &Played, _: &_| {
                    let scores = played.turns.iter().flat_map(|turn| turn.estimates()).map(|(_, score)| score);
                    let scores = scores.filter(|score| !REPORTED_CHANCES.contains(&score.win_probability));
                    let pairs = scores.zip(samples(&curve, played));
                    let clear = pairs.filter(|(score, _)| (0.02..0.98).contains(&score.win_probability));
                    Ok(clear.map(|(score, ((x, _), _))| x - score.margin).collect::<Vec<_>>())
                };
                let errors = args.series(game, &curve.self_play, &registry).play(errors).unwrap().concat();
                assert!(errors.iter().all(|error| error.abs() < 0.1), "{}: {errors:?}", curve.name);
                checked += errors.len();
            }
        }
        assert!(checked > 10, "{checked}");
    }
}
