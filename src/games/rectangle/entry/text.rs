//! Rectangle's positions and insights, as text for people.

use crate::games::Player;
use crate::games::entry::{Drawing, Ink, View, digit, zip_cells};
use serde_json::Value;

/// A robot is its player's number, paint a small letter from `a` for player 0, and a claimed cell a capital.
/// Bare cells of a planned outline are `+`.
pub(super) fn draw(&View { position, player: planner, insights, .. }: &View) -> Drawing {
    let plans = insights.into_iter().flat_map(|insights| list(insights, "plans"));
    let outlines: Vec<[usize; 4]> =
        plans.filter_map(|plan| serde_json::from_value(plan["rect"].clone()).ok()).collect();
    let is_planned = |x: usize, y: usize| {
        outlines.iter().any(|&[x0, y0, x1, y1]| {
            (x0..=x1).contains(&x) && (y0..=y1).contains(&y) && ([x0, x1].contains(&x) || [y0, y1].contains(&y))
        })
    };
    let teams: Vec<Vec<[usize; 2]>> = serde_json::from_value(position["robots"].clone()).unwrap_or_default();
    zip_cells(&position["paint"], &position["claimed"], |[paint, claimed], y, x| {
        let letter = |first: u8, player: u8| format!(" {}", char::from(first + player));
        match (teams.iter().position(|team| team.contains(&[x, y])), digit(claimed), digit(paint)) {
            (Some(player), ..) => Ink::Piece.span(format!(" {player}")),
            (_, Some(player), _) => Ink::Territory(Player(player)).span(letter(b'A', player)),
            (.., Some(player)) => Ink::Trail(Player(player)).span(letter(b'a', player)),
            _ if is_planned(x, y) => Ink::Trail(planner).span(" +"),
            _ => Ink::Empty.span(" ."),
        }
    })
}

/// A sentence for each plan and each chaser.
pub(super) fn explain(insights: &Value) -> Vec<String> {
    let plans = list(insights, "plans").map(|plan| {
        let count = |field: &str, thing| format!("{} {thing}{}", plan[field], if plan[field] == 1 { "" } else { "s" });
        let (robots, rect, gain, steps) =
            (&plan["robots"], &plan["rect"], count("gain", "cell"), count("stepsLeft", "round"));
        let repair = if plan["repairSteps"] == 0 {
            String::new()
        } else {
            format!(", {} of them repairing", plan["repairSteps"])
        };
        format!("Plan: robots {robots} close {rect} for {gain} in {steps}{repair}.")
    });
    let chasers = list(insights, "chasers").map(|chase| {
        let (robot, by, rounds) = (&chase["robot"], &chase["by"], &chase["rounds"]);
        format!(
            "Robot {robot} has been chased by robot {} of player {} for {rounds} rounds.",
            by["robot"], by["player"]
        )
    });
    plans.chain(chasers).collect()
}

fn list<'a>(insights: &'a Value, name: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    insights[name].as_array().into_iter().flatten()
}
