//! What a playtest shows, and what it cannot, in plain words.

use super::figures::{Figure, show_percent, show_share};
use super::summary::Summary;
use super::{Trial, Variant};
use crate::arena::Entrant;
use crate::arena::statistics::Estimate;
use crate::input::excerpt;
use crate::terminal::counted;
use serde::Serialize;

/// Shares whose intervals reach no further than this tell whether seats are fair.
const PRECISE: f64 = 0.05;
/// Gains are parts of the way from par to all the points. A challenger that clearly gains the first shows the players to
/// be too weak. One that surely gains less than the second shows that more effort changes little.
const GAINS: (f64, f64) = (0.12, 0.3);
/// The figures that are compared from level to level. The others follow from these, or depend on the level's own judgement.
const COMPARED: [&str; 4] = ["share", "draws", "length", "topScore"];
/// A mean that changes by less than this part has held, however surely it has changed.
const NOTABLE: f64 = 0.05;
const MAX_LISTED_MOVES: usize = 12;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    pub kind: &'static str,
    /// Whether it is a reason not to trust the figures.
    pub is_warning: bool,
    pub text: String,
}

fn note(kind: &'static str, text: String) -> Finding {
    Finding { kind, is_warning: false, text }
}

fn warning(kind: &'static str, text: String) -> Finding {
    Finding { kind, is_warning: true, text }
}

/// `has_models` says whether any variant had one.
pub(super) fn of(variant: &Variant, entrants: &[Entrant], has_models: bool) -> Vec<Finding> {
    let main = &variant.main;
    let unlearned = (has_models && variant.model == Some(false)).then(|| {
        let text = "No model suits these rules, so the players are weaker than in the other variants. \
                    Learn one with --rule, and give it as another --model.";
        warning("noModel", text.into())
    });
    let repeats = (2 * main.distinct_games < main.games).then(|| {
        let (distinct, games) = (main.distinct_games, main.games);
        let advice =
            "Unless the game is that small, the players keep to a few lines; --opening-moves 2 would vary them.";
        warning("repeats", format!("Only {distinct} of the {games} games are distinct. {advice}"))
    });
    let unfinished = (main.adjudicated > 0).then(|| {
        warning("unfinished", format!("{} did not end, scored as they stood.", counted(main.adjudicated, "game")))
    });
    let all =
        [unlearned, strength(variant, entrants), fairness(main), trend(variant), repeats, unfinished, unused(main)];
    all.into_iter().flatten().collect()
}

impl Trial {
    fn gain(&self) -> Estimate {
        self.share.map(|share| (share - self.par) / (1.0 - self.par))
    }

    fn show(&self) -> String {
        format!("{}, where par is {}", show_share(self.share), show_percent(self.par))
    }
}

fn strength(variant: &Variant, entrants: &[Entrant]) -> Option<Finding> {
    let remedy = match variant.model {
        Some(false) => "Give them a --model from kibitzer learn, or more time with -e.",
        _ => "Give them more time with -e.",
    };
    if entrants.iter().all(Entrant::is_random) {
        return Some(warning(
            "tooWeak",
            "The players are too weak to tell how the game plays: they move at random.".into(),
        ));
    }
    let Some((against_random, challenger)) = variant.against_random.as_ref().zip(variant.challenger.as_ref()) else {
        return Some(warning("untested", "The playtest was cut short before it tested the players' strength.".into()));
    };
    let (gain, result) = (challenger.gain(), format!("{} takes {}", challenger.player, challenger.show()));
    Some(match () {
        () if gain.low > 0.0 && gain.value >= GAINS.0 => warning(
            "tooWeak",
            format!(
                "The players are too weak to tell how the game goes when it is played well: against them, {result}. {remedy}"
            ),
        ),
        () if against_random.gain().high < GAINS.1 && against_random.gain().low <= 0.0 => warning(
            "likeRandom",
            format!(
                "The players are too weak to tell, or else the game is mostly luck or mostly drawn: against random moves they take only {}.",
                against_random.show()
            ),
        ),
        () if gain.high < GAINS.1 => {
            note("levelledOff", format!("No stronger player was found: against these players, {result}."))
        }
        () => warning(
            "tooFewGames",
            format!("The games are too few to tell whether the players are strong enough: against them, {result}."),
        ),
    })
}

fn fairness(Summary { seats, games, .. }: &Summary) -> Option<Finding> {
    let shares = || seats.iter().map(|seat| seat.share);
    // Games with no winner lower every share.
    let even = shares().map(|share| share.value).sum::<f64>() / seats.len() as f64;
    let comparisons = if seats.len() > 2 { seats.len() } else { 1 };
    let uneven = shares().enumerate().filter(|(_, share)| share.differs_from(Estimate::exactly(even), comparisons));
    let uneven = Vec::from_iter(uneven.map(|(seat, share)| format!("seat {seat} takes {}", show_share(share))));
    let reach = shares().map(|share| (share.high - share.low) / 2.0).fold(0.0, f64::max);
    if !uneven.is_empty() {
        let (list, even) = (uneven.join(", "), show_percent(even));
        return Some(note(
            "unfair",
            format!("With these players the seats are not equal: {list}, where {even} would be even."),
        ));
    }
    if reach > PRECISE {
        let needed = ((*games as f64 * (reach / PRECISE).powi(2)).max(400.0) / 100.0).ceil() * 100.0;
        let subject = if seats.len() > 1 { "whether the seats are equal" } else { "how often the game is won" };
        let text = format!(
            "The games are too few to tell {subject}: a share may be {:.0} points off. About {needed} games would bring that to 5.",
            (100.0 * reach).ceil()
        );
        return Some(warning("tooFewGames", text));
    }
    let furthest = shares().map(|share| (share.high - even).max(even - share.low)).fold(0.0, f64::max);
    let text = format!("With these players, no seat is more than {:.0} points from even.", (100.0 * furthest).ceil());
    (seats.len() > 1).then(|| note("fair", text))
}

/// What differs between two levels, in words.
fn changes(from: &Summary, to: &Summary) -> Vec<String> {
    let [from, to] =
        [from, to].map(|level| Vec::from_iter(level.figures().into_iter().filter(|it| COMPARED.contains(&it.key))));
    let change = |new: &Figure| {
        let old = from.iter().find(|old| old.is_same(new) && old.estimate.differs_from(new.estimate, to.len()))?;
        let (before, after) = (old.estimate.value, new.estimate.value);
        (new.is_share || (after - before).abs() > NOTABLE * before.abs()).then_some(())?;
        let value = |figure: &Figure| figure.show().split(' ').next().map(String::from);
        Some(format!("{} from {} to {}", new.label, value(old)?, value(new)?))
    };
    to.iter().filter_map(change).collect()
}

fn trend(Variant { main, weaker, .. }: &Variant) -> Option<Finding> {
    let (below, weakest) = (weaker.last()?, weaker.first()?);
    let step = format!("from {} to {}", below.players, main.players);
    Some(match (changes(below, main), changes(weakest, main)) {
        (last, _) if !last.is_empty() && weaker.len() == 1 => {
            note("moving", format!("The figures depend on the players, and change {step}: {}.", last.join(", ")))
        }
        (last, _) if !last.is_empty() => warning(
            "moving",
            format!("The figures still move as the players get stronger, {step}: {}.", last.join(", ")),
        ),
        (_, all) if !all.is_empty() => note(
            "holding",
            format!(
                "The figures hold {step}, as far as the games tell. Since random moves they have changed: {}.",
                all.join(", ")
            ),
        ),
        _ => note(
            "holding",
            format!("The figures hold from random moves to {}, as far as the games tell.", main.players),
        ),
    })
}

fn unused(Summary { moves, never_chosen, .. }: &Summary) -> Option<Finding> {
    let unused = moves.iter().rev().filter(|each| each.chosen == 0).take(MAX_LISTED_MOVES);
    let each = unused.map(|each| format!("{} (legal {})", excerpt(&each.name, 40), counted(each.legal, "time")));
    let more = never_chosen.len().checked_sub(MAX_LISTED_MOVES + 1).map(|more| format!("and {} more", more + 1));
    let list = Vec::from_iter(each.chain(more));
    (!list.is_empty()).then(|| note("neverChosen", format!("Never chosen: {}.", list.join(", "))))
}
