//! What happened in each round of a game.

use crate::games::rectangle::board::Claim;
use crate::games::rectangle::chasers::{Thresholds, chases};
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::planning::Outlook;
use crate::games::rectangle::{Rules, State, odds};
use crate::games::{Player, Tick};
use std::collections::HashSet;

/// An outline counts as a player's own from this share of paint.
const BEGUN: f64 = 0.5;

pub(super) struct Chronicle {
    pub rules: Rules,
    /// About the rounds that an outline takes.
    pub span: usize,
    /// Each player's projected lead and expected result: at the start, and after each round.
    pub margins: Vec<Vec<f64>>,
    pub expected: Vec<Vec<f64>>,
    pub rounds: Vec<Round>,
}

#[derive(Default)]
pub(super) struct Round {
    /// One for each robot of the game.
    pub steps: Vec<Step>,
    pub erasures: Vec<Erasure>,
    pub claims: Vec<Claim>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub to: Cell,
    pub has_moved: bool,
    pub work: Work,
    /// The rival robot that is chasing this one.
    pub chaser: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    None,
    Paint,
    /// Painting a cell again that a rival has taken.
    Repair,
}

/// A robot took a rival's paint off a cell.
pub(super) struct Erasure {
    pub victim: Player,
    pub robot: usize,
    pub cell: Cell,
    /// The best of the victim's outlines through the cell, with its gain and its painted share.
    pub outline: Option<(Rect, f64, f64)>,
}

impl Chronicle {
    pub fn of(start: &State, moves: &[String], tick: Tick) -> Option<Self> {
        let (rules, mut state, mut lost) = (start.rules, start.clone(), HashSet::new());
        let span = (usize::from(rules.size) * 2 / 3).max(8);
        let mut chronicle = Self { rules, span, margins: vec![], expected: vec![], rounds: vec![] };
        for text in moves {
            tick().then_some(())?;
            let (outlook, before) = (chronicle.project(&state), state.clone());
            state.play(text).ok()?;
            chronicle.rounds.push(Round::between(before, &state, &outlook, &mut lost));
        }
        chronicle.project(&state);
        Some(chronicle)
    }

    fn project(&mut self, state: &State) -> Outlook {
        let (outlook, weights) = (Outlook::of(state), odds::weights(false, self.rules.players));
        let of = |player: Player| match (state.is_over(), state.lead(player, state.scores())) {
            (true, lead) => (lead.into(), f64::from(lead >= 0)),
            _ => {
                let projection = outlook.project(weights, player, 0.0);
                (projection.margin, projection.chance())
            }
        };
        let (margins, chances): (Vec<f64>, Vec<f64>) = self.rules.all_players().map(of).unzip();
        let total: f64 = chances.iter().sum();
        self.margins.push(margins);
        self.expected.push(chances.iter().map(|chance| (1e4 * chance / total).round() / 1e4).collect());
        outlook
    }

    /// The cells that all players claimed.
    pub fn claimed(&self) -> f64 {
        self.rounds.iter().flat_map(|round| &round.claims).map(|claim| f64::from(claim.cells)).sum()
    }

    /// What one robot's round was worth in this game, to the player who made most of it.
    pub fn going_rate(&self) -> f64 {
        let claims = || self.rounds.iter().flat_map(|round| &round.claims);
        let total = |player| claims().filter(|claim| claim.player == player).map(|claim| claim.cells).sum::<u32>();
        f64::from(self.rules.all_players().map(total).max().unwrap_or(0))
            / (self.rounds.len() * self.rules.team_size()) as f64
    }
}

impl Round {
    /// `lost` has the cells that each player has lost to a rival and not yet painted again.
    fn between(mut before: State, after: &State, outlook: &Outlook, lost: &mut HashSet<(Player, Cell)>) -> Self {
        let (rules, mut round) = (&after.rules, Round::default());
        for (robot, (to, owner)) in after.standing().into_iter().enumerate() {
            let (old, new) = (before.board.paint(to), after.board.paint(to));
            let work = match new == Some(owner) && old != new {
                true if lost.remove(&(owner, to)) => Work::Repair,
                true => Work::Paint,
                false => Work::None,
            };
            round.steps.push(Step { to, has_moved: before.robots.get(robot) != Some(&to), work, chaser: None });
            if let Some(victim) = old.filter(|&old| old != owner)
                && lost.insert((victim, to))
            {
                let through = outlook.outlines(victim).filter(|it| it.0.distance_to_outline(to) == 0 && it.2 >= BEGUN);
                let outline = through.max_by(|one, other| (one.1 * one.2).total_cmp(&(other.1 * other.2)));
                round.erasures.push(Erasure { victim, robot, cell: to, outline });
            }
        }
        for player in rules.all_players() {
            for chase in chases(rules, &after.trail, player, Thresholds::default()) {
                let chaser = rules.team(chase.by.player).start + chase.by.robot;
                round.steps[rules.team(player).start + chase.robot].chaser = Some(chaser as u16);
            }
        }
        before.board.settle(&after.standing());
        Round { claims: std::mem::take(&mut before.board.claims), ..round }
    }
}
