//! Completing what was read: the game, the rules, the layout and the turn, where the input leaves them open.

use super::problem::{Choice, Place, Problem, holding, holds, settle};
use super::{Found, Hints, Setup};
use crate::engine::registry::GameEntry;
use crate::games::entry::Likeness;
use crate::input::excerpt;
use crate::{Error, Registry};
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// What a Setup leaves out has its default.
    Setup,
    /// A position alone, which says nothing of what it leaves out.
    Position,
    /// Moves alone.
    Moves,
}

/// A Setup as far as the input gave it.
#[derive(Clone)]
pub(super) struct Draft {
    form: Form,
    pub setup: Value,
    place: Place,
    /// The line of each row or move, if they were typed.
    pub lines: Vec<u64>,
}

/// Reads the input as each game that it may be of, and asks if it fits several.
pub(super) fn as_any_game(
    games: &[&GameEntry],
    hints: &Hints,
    read: impl Fn(&GameEntry, &Hints) -> Result<Found, Problem>,
) -> Result<Found, Problem> {
    let reading = |game: &&GameEntry| {
        let name = hints.game.clone().unwrap_or_else(|| game.name.clone());
        let choice = Choice { label: game.game_type.title().into(), hints: json!({"game": name}) };
        (choice, read(game, &Hints { game: Some(name), ..hints.clone() }))
    };
    settle("Which game is this?", games.iter().map(reading))
}

impl Draft {
    /// `setup` is an object.
    pub fn new(form: Form, setup: Value, place: Place) -> Self {
        Self { form, setup, place, lines: vec![] }
    }

    pub fn complete(&self, registry: &Registry, hints: &Hints) -> Result<Found, Problem> {
        let result = match self.game(registry, hints) {
            Ok(Some(game)) => Completion { draft: self, game, registry }.choose_rules(hints),
            Ok(None) => as_any_game(&hints.games(registry)?, hints, |_, hints| self.complete(registry, hints)),
            Err(problem) => Err(problem),
        };
        // A question about an item that starts on line 1 is taken to be about the whole text, and names no line.
        let is_whole = |problem: &Problem| problem.is_question() && self.place == Place::line(1);
        result.map_err(|problem| {
            if problem.place == Place::default() && !is_whole(&problem) { problem.at(self.place) } else { problem }
        })
    }

    /// The game that the input or the hints name. If they name one game in two ways, the alias wins, as it implies a
    /// preset.
    fn game<'a>(&self, registry: &'a Registry, hints: &Hints) -> Result<Option<&'a GameEntry>, Problem> {
        let hinted = hints.game.as_deref().map(|name| registry.game(name)).transpose()?;
        let own = match &self.setup["game"] {
            Value::Null => return Ok(hinted),
            Value::String(name) => name,
            _ => return Err(Problem::unreadable("`game` must be the name of a game")),
        };
        match (registry.game(own), hinted) {
            (Ok(own), Some(hinted)) if own.name == hinted.name => Ok(Some(hinted.preset.map_or(own, |_| hinted))),
            (_, Some(hinted)) => {
                Err(Problem::unreadable(format!("it holds a game of \"{}\", not of {}", excerpt(own, 60), hinted.name)))
            }
            (own, None) => Ok(Some(own?)),
        }
    }

    /// The line of the row or the move that an error names.
    fn place_of(&self, error: &Error) -> Place {
        let index = match error {
            Error::IllegalMove { index, .. } => Some(*index),
            Error::Input(error) => {
                let row = error.message.strip_prefix("row ").and_then(|rest| rest.split([' ', ',']).next());
                row.and_then(|row| row.parse::<usize>().ok()?.checked_sub(1)).filter(|_| self.form == Form::Position)
            }
            _ => None,
        };
        index.and_then(|index| self.lines.get(index)).map_or(self.place, |&line| Place::line(line))
    }
}

/// A draft of a known game. Each step settles one thing by adding to the hints, and goes on to the next.
struct Completion<'a> {
    draft: &'a Draft,
    game: &'a GameEntry,
    registry: &'a Registry,
}

impl Completion<'_> {
    fn choose_rules(&self, hints: &Hints) -> Result<Found, Problem> {
        let (presets, reader) = (self.game.game_type.presets(), self.game.game_type.reader());
        if self.draft.form == Form::Setup || presets.is_empty() || hints.rules.is_some() || self.game.preset.is_some() {
            return self.choose_layout(hints);
        }
        let title = |preset| reader.preset_title(preset);
        let under = |preset: &str| self.choose_layout(&hints.with_rule("preset", preset));
        match reader.likeness(&self.draft.setup["position"]) {
            Some(Likeness::Evident(preset)) => {
                noted(under(preset), format!("The colours are {}'s, so its rules apply.", title(preset)))
            }
            Some(Likeness::Possible(preset)) if hints.takes_defaults => {
                let note =
                    format!("The rules are {}'s. For {}'s, add --preset {preset}.", title(presets[0]), title(preset));
                noted(self.choose_layout(hints), note)
            }
            _ if hints.takes_defaults => self.choose_layout(hints),
            _ => {
                let choice =
                    |preset| Choice { label: title(preset).into(), hints: json!({"rules": {"preset": preset}}) };
                // A board that one preset refuses is more likely mistyped than meant for the other.
                holding(presets.iter().map(|&preset| (choice(preset), under(preset))))?;
                Err(Problem::ambiguous(
                    "Which rules is this board played by?",
                    presets.iter().map(|&preset| choice(preset)).collect(),
                ))
            }
        }
    }

    fn choose_layout(&self, hints: &Hints) -> Result<Found, Problem> {
        let (game, form, position) = (&self.game.game_type, self.draft.form, &self.draft.setup["position"]);
        let is_needed = form == Form::Moves || (form == Form::Position && game.reader().needs_layout(position));
        if !is_needed || self.is_given("layout", hints) || self.is_given("seed", hints) {
            return self.choose_turn(hints);
        }
        let reading = |&layout: &&str| {
            let hints = hints.with_position("layout", layout);
            let note = format!("The layout is taken to be {layout}.");
            (
                Choice { label: layout.into(), hints: json!({"position": hints.position}) },
                noted(self.choose_turn(&hints), note),
            )
        };
        let mut readings: Vec<_> = game.layouts().iter().map(reading).collect();
        if hints.takes_defaults && readings.first().is_some_and(|(_, result)| holds(result)) {
            return readings.swap_remove(0).1;
        }
        match form {
            Form::Moves => settle("Which layout were these moves played on?", readings),
            // Stones fit every layout of their size, so the user is asked even if only one known layout holds them.
            _ => {
                let choices = holding(readings)?.into_iter().map(|(choice, _)| choice).collect();
                Err(Problem::ambiguous("Which layout are these stones on?", choices))
            }
        }
    }

    fn choose_turn(&self, hints: &Hints) -> Result<Found, Problem> {
        let found = self.load(hints)?;
        if self.draft.form != Form::Position || self.is_given("turn", hints) {
            return Ok(found);
        }
        match self.game.game_type.reader().turn(&found.position.current().describe()) {
            Some(player) if player.0 == 0 => Ok(found),
            Some(player) => {
                let note = format!("The stones show that player {} is to move.", player.0);
                noted(self.load(&hints.with_position("turn", player.0)), note)
            }
            None if found.position.current().is_over() => Ok(found),
            None => {
                let choice = |player: u8| Choice {
                    label: format!("Player {player}"),
                    hints: json!({"position": hints.with_position("turn", player).position}),
                };
                Err(Problem::ambiguous("Whose turn is it?", vec![choice(0), choice(1)]))
            }
        }
    }

    fn is_given(&self, field: &str, hints: &Hints) -> bool {
        hints.position.contains_key(field) || !self.draft.setup["position"][field].is_null()
    }

    fn load(&self, hints: &Hints) -> Result<Found, Problem> {
        let mut setup = self.draft.setup.clone();
        setup["game"] = self.game.preset.unwrap_or(&self.game.name).into();
        lay_over(&mut setup["rules"], hints.rules.iter().flatten());
        lay_over(&mut setup["position"], &hints.position);
        let position = Setup::read(&setup, self.registry).map_err(|error| {
            let place = self.draft.place_of(&error);
            Problem::from(error).at(place)
        })?;
        let record = setup["record"].take();
        Ok(Found { place: self.draft.place, position, record, labels: Map::new(), notes: vec![] })
    }
}

pub(super) fn noted(result: Result<Found, Problem>, note: String) -> Result<Found, Problem> {
    result.map(|mut found| {
        found.notes.insert(0, note);
        found
    })
}

/// Anything but an object or null is left for the game to refuse.
fn lay_over<'a>(part: &mut Value, fields: impl IntoIterator<Item = (&'a String, &'a Value)>) {
    if part.is_null() || part.is_object() {
        fields.into_iter().for_each(|(name, value)| part[name] = value.clone());
    }
}
