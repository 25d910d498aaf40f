//! A summary's figures as one list, for tables and comparisons.

use super::summary::Summary;
use crate::arena::statistics::Estimate;
use crate::terminal::compact;

#[derive(Clone)]
pub(crate) struct Figure {
    /// Its field in JSON.
    pub key: &'static str,
    pub seat: Option<usize>,
    pub label: String,
    pub is_share: bool,
    pub estimate: Estimate,
}

impl Figure {
    pub fn is_same(&self, other: &Self) -> bool {
        (self.key, self.seat) == (other.key, other.seat)
    }

    pub fn show(&self) -> String {
        if self.is_share { show_share(self.estimate) } else { self.estimate.show(show_number) }
    }
}

/// To the nearest percent, but a share that is not none or all never looks so.
pub(crate) fn show_percent(share: f64) -> String {
    let decimals = usize::from((0.0..0.01).contains(&share) && share > 0.0 || (0.99..1.0).contains(&share));
    format!("{:.*}%", decimals, if decimals > 0 { (100.0 * share).clamp(0.1, 99.9) } else { 100.0 * share })
}

pub(crate) fn show_share(share: Estimate) -> String {
    let bound = |bound| show_percent(bound).replace('%', "");
    match share.low.is_nan() {
        true => show_percent(share.value),
        false => format!("{} ({} to {})", show_percent(share.value), bound(share.low), bound(share.high)),
    }
}

pub(crate) fn show_number(number: f64) -> String {
    if number < 0.0 { format!("-{}", compact(-number)) } else { compact(number) }
}

impl Summary {
    pub fn figures(&self) -> Vec<Figure> {
        let (mut figures, is_alone) = (vec![], self.seats.len() == 1);
        let mut add = |key, seat, label: &str, is_share, estimate: Option<Estimate>| {
            figures.extend(estimate.map(|estimate| Figure { key, seat, label: label.into(), is_share, estimate }));
        };
        for (number, seat) in self.seats.iter().enumerate() {
            let label = if is_alone { "games won".into() } else { format!("seat {number}'s share") };
            add("share", Some(number), &label, true, Some(seat.share));
        }
        add("draws", None, "draws", true, self.draws);
        add("noWinner", None, "no winner", true, self.no_winner.filter(|share| share.value > 0.0));
        add("length", None, "moves a game", false, self.length);
        add("choices", None, "choices a move", false, self.choices);
        for (number, seat) in self.seats.iter().enumerate() {
            let label = if is_alone { "score".into() } else { format!("seat {number}'s score") };
            add("score", Some(number), &label, false, seat.score);
        }
        add("topScore", None, "top score", false, self.top_score);
        add("margin", None, "first less second", false, self.margin);
        add("spread", None, "first less last", false, self.spread);
        add("leadChanges", None, "lead changes", false, self.lead_changes);
        add("leadsFrom", None, "winner leads from", true, self.leads_from);
        add("decidedAt", None, "decided from", true, self.decided_at);
        figures
    }
}
