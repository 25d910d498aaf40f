//! A playtest: many games of each variant of the rules, by players of rising strength, and what they show of the design.

mod drama;
pub(crate) mod figures;
pub(crate) mod findings;
mod players;
pub(crate) mod summary;
pub(crate) mod usage;
pub(crate) mod variants;

pub(crate) use players::TIME_MS;

use crate::arena::statistics::Estimate;
use crate::arena::tally::Tally;
use crate::arena::{Entrant, PlayedGame, Schedule};
use crate::terminal::interrupt::interrupted;
use findings::Finding;
use serde::Serialize;
use serde_json::Value;
use std::error::Error;
use std::io;
use std::ops::ControlFlow;
use summary::{Summary, Survey};

/// A weaker level plays this part of the games, and a trial of strength this one, but neither fewer than the last.
const DIVISORS: (u64, u64) = (2, 6);
const FEWEST_GAMES: u64 = 90;

pub(crate) struct Playtest<'a> {
    /// Each variant's name, and how its games are played.
    pub variants: Vec<(String, Schedule<'a>)>,
    pub entrants: Vec<Entrant>,
}

/// What has been found of one set of rules.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Variant {
    pub name: String,
    pub rules: Value,
    /// In a hosted game, whether there was a model for these rules.
    pub model: Option<bool>,
    /// A seat's share if all are equal.
    pub par: Option<f64>,
    #[serde(flatten)]
    pub main: Summary,
    /// The same for weaker players, weakest first.
    pub weaker: Vec<Summary>,
    /// How one seat of the players does against random ones, and how one with more effort does against the players.
    pub against_random: Option<Trial>,
    pub challenger: Option<Trial>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub(crate) struct Trial {
    pub player: String,
    pub games: u64,
    pub share: Estimate,
    pub par: f64,
}

/// Is shown each opening's games as they end: what they are for, and whether they are among the main ones.
pub(crate) type Watcher<'w> = &'w mut dyn FnMut(&str, &[PlayedGame], bool) -> io::Result<()>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Main,
    Weaker,
    AgainstRandom,
    Challenge,
}

/// One run of games.
struct Stage<'a> {
    variant: usize,
    purpose: Purpose,
    entrants: Vec<Entrant>,
    schedule: Schedule<'a>,
}

impl<'a> Playtest<'a> {
    /// The main games of all variants come first, so that a playtest that is cut short has those.
    fn stages(&self) -> Vec<Stage<'a>> {
        let mut line_ups = vec![(Purpose::Main, self.entrants.clone(), 1)];
        line_ups.extend(players::weaker(&self.entrants).into_iter().map(|each| (Purpose::Weaker, each, DIVISORS.0)));
        if let Some(usual) = self.entrants.iter().rfind(|entrant| !entrant.is_random()) {
            line_ups.push((Purpose::AgainstRandom, vec![usual.clone(), players::random()], DIVISORS.1));
            line_ups.push((Purpose::Challenge, vec![players::challenger(usual), usual.clone()], DIVISORS.1));
        }
        let of_line_up = |(purpose, entrants, divisor): (Purpose, Vec<Entrant>, u64)| {
            self.variants.iter().enumerate().map(move |(variant, (_, schedule))| {
                let games = (schedule.games / divisor).max(schedule.games.min(FEWEST_GAMES));
                let is_traced = matches!(purpose, Purpose::Main | Purpose::Weaker);
                let schedule = Schedule { games, is_traced, ..schedule.clone() };
                Stage { variant, purpose, entrants: entrants.clone(), schedule }
            })
        };
        line_ups.into_iter().flat_map(of_line_up).collect()
    }

    /// How many games it plays in all.
    pub fn length(&self) -> u64 {
        self.stages().iter().map(|stage| stage.schedule.length(stage.entrants.len())).sum()
    }

    /// After Ctrl-C, it gives what the games so far show.
    pub fn run(&self, watch: Watcher) -> Result<Vec<Variant>, Box<dyn Error>> {
        let mut found: Vec<Variant> = vec![];
        for stage in self.stages().into_iter().take_while(|_| !interrupted()) {
            let (name, schedule) = (&self.variants[stage.variant].0, &stage.schedule);
            let (spec, game) = (&schedule.openings.game, schedule.registry.game(&schedule.openings.game.game)?);
            let start = spec.load(game, spec.start(schedule.game, 0))?;
            let mut survey = Survey::new(schedule.players, start.is_for_points());
            let tally = stage.play(name, &mut survey, watch)?;
            if tally.games == 0 {
                break;
            }
            let (players, par) = (players::name(&stage.entrants), 1.0 / schedule.games_per_opening(2) as f64);
            let (player, share) = (stage.entrants[0].name.clone(), tally.sides[0].points.share());
            let trial = Some(Trial { player, games: tally.games, share, par });
            match stage.purpose {
                Purpose::Main => found.push(Variant {
                    name: name.clone(),
                    rules: start.describe().rules,
                    model: start.hosted().map(|_| start.has_model()),
                    par: (schedule.players > 1).then_some(par),
                    main: survey.summary(players, &tally),
                    weaker: vec![],
                    against_random: None,
                    challenger: None,
                    findings: vec![],
                }),
                Purpose::Weaker => found[stage.variant].weaker.push(survey.summary(players, &tally)),
                Purpose::AgainstRandom => found[stage.variant].against_random = trial,
                Purpose::Challenge => found[stage.variant].challenger = trial,
            }
        }
        let has_models = found.iter().any(|variant| variant.model == Some(true));
        for variant in &mut found {
            variant.findings = findings::of(variant, &self.entrants, has_models);
        }
        Ok(found)
    }
}

impl Stage<'_> {
    /// A forfeit ends the playtest, since its game would say nothing of the rules.
    fn play(&self, variant: &str, survey: &mut Survey, watch: Watcher) -> Result<Tally, Box<dyn Error>> {
        let entrants = Vec::from_iter(&self.entrants);
        let (label, mut outcome) = (format!("{variant}: {}", players::name(&self.entrants)), Ok(()));
        let tally = self.schedule.run(&entrants, |games, _| {
            outcome = watch(&label, games, self.purpose == Purpose::Main).map_err(Box::<dyn Error>::from);
            for record in games.iter().map(|game| &game.record) {
                if let Some(forfeit) = &record.forfeit {
                    outcome =
                        Err(format!("engine \"{}\": {}", record.players[forfeit.player.index()], forfeit.cause).into());
                }
            }
            if self.schedule.is_traced && games.len() == self.schedule.games_per_opening(entrants.len()) {
                survey.add_opening(games);
            }
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome.map(|()| tally)
    }
}
