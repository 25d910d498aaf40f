//! How often each move, and each kind of move, is chosen when it is legal.

use crate::arena::statistics::{Estimate, Rate};
use crate::arena::trace::Ply;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Names beyond so many are not counted. Their kinds still are.
const MAX_NAMES: usize = 5000;

#[derive(Default)]
pub(super) struct Usage(BTreeMap<String, Rate>);

#[derive(Serialize)]
pub(crate) struct Use {
    pub name: String,
    /// The turns on which it was chosen, and those on which it was one of several choices.
    pub chosen: u64,
    pub legal: u64,
    pub rate: Estimate,
}

impl Usage {
    /// Counts the plies of one opening, with each move under the name that `group` gives it.
    pub fn add<'p>(&mut self, plies: impl Iterator<Item = &'p Ply>, group: fn(&str) -> String) {
        let mut counts = BTreeMap::<String, (u64, u64)>::new();
        for ply in plies.filter(|ply| ply.choices.len() > 1) {
            let chosen = BTreeSet::from_iter(taken(ply).into_iter().map(group));
            for name in BTreeSet::from_iter(ply.choices.iter().map(|name| group(name))) {
                let is_chosen = u64::from(chosen.contains(&name));
                let (hits, occasions) = counts.entry(name).or_default();
                (*hits, *occasions) = (*hits + is_chosen, *occasions + 1);
            }
        }
        for (name, (hits, occasions)) in counts {
            if self.0.len() < MAX_NAMES || self.0.contains_key(&name) {
                self.0.entry(name).or_default().add_group(hits, occasions);
            }
        }
    }

    /// The most often chosen first.
    pub fn list(&self) -> Vec<Use> {
        let each = |(name, rate): (&String, &Rate)| Use {
            name: name.clone(),
            chosen: rate.hits,
            legal: rate.occasions,
            rate: rate.estimate(),
        };
        let mut all = Vec::from_iter(self.0.iter().map(each));
        all.sort_by(|one, other| other.rate.value.total_cmp(&one.rate.value).then(one.legal.cmp(&other.legal)));
        all
    }
}

/// The choices that a move took: itself, or its steps if those are listed by commas, or else its first step.
fn taken(ply: &Ply) -> Vec<&str> {
    let among = |is_taken: &dyn Fn(&str) -> bool| {
        Vec::from_iter(ply.choices.iter().map(String::as_str).filter(|it| is_taken(it)))
    };
    let ways = [
        among(&|name| name == ply.played),
        among(&|name| ply.played.split(',').any(|step| step == name)),
        among(&|name| ply.played.starts_with(name)).into_iter().max_by_key(|name| name.len()).into_iter().collect(),
    ];
    ways.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

/// A move's name with `#` for each number, and for each cell such as `e4`.
pub(super) fn kind(name: &str) -> String {
    let (letters, mut kind) = (Vec::from_iter(name.chars()), String::new());
    let is_at = |index: usize, test: fn(&char) -> bool| letters.get(index).is_some_and(test);
    for (index, letter) in letters.iter().enumerate() {
        let stands_alone = !is_at(index.wrapping_sub(1), |before| before.is_alphabetic());
        let is_column = letter.is_ascii_alphabetic() && stands_alone && is_at(index + 1, char::is_ascii_digit);
        match letter.is_ascii_digit() || is_column {
            true if kind.ends_with('#') => {}
            true => kind.push('#'),
            false => kind.push(*letter),
        }
    }
    kind
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_and_cells_do_not_make_a_kind() {
        let kinds = ["buy12", "rg", "a3-b10", "e2e4", "take 3 wood", "2,4"].map(super::kind);
        assert_eq!(kinds, ["buy#", "rg", "#-#", "#", "take # wood", "#,#"]);
    }
}
