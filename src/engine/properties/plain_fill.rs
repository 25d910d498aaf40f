//! Fill, one cell at a time.

use super::rows;
use serde_json::{Value, json};
use std::collections::HashMap;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PlainFill {
    width: usize,
    colors: Vec<u8>,
    owners: Vec<Option<usize>>,
    homes: [usize; 2],
    turn: usize,
    color_count: u8,
    capture_trapped: bool,
    allow_opponent_color: bool,
}

impl PlainFill {
    /// Reads the `rules` and `position` of a State.
    pub fn new(rules: &Value, position: &Value) -> Self {
        let colors = rows(&position["colors"]);
        let (width, count) = (colors[0].len(), colors.concat().len());
        Self {
            width,
            colors: colors.concat().iter().map(|digit| digit - b'0').collect(),
            owners: rows(&position["owners"])
                .concat()
                .iter()
                .map(|mark| mark.checked_sub(b'0').map(usize::from))
                .collect(),
            homes: if rules["corners"] == "topLeft" { [0, count - 1] } else { [count - width, width - 1] },
            turn: usize::from(position["turn"] == 1),
            color_count: rules["colorCount"].as_u64().unwrap() as u8,
            capture_trapped: rules["captureTrapped"] == true,
            allow_opponent_color: rules["allowOpponentColor"] == true,
        }
    }

    pub fn position(&self) -> Value {
        let draw = |marks: Vec<char>| marks.chunks(self.width).map(String::from_iter).collect::<Vec<_>>();
        json!({
            "colors": draw(self.colors.iter().map(|color| char::from(b'0' + color)).collect()),
            "owners": draw(self.owners.iter().map(|owner| owner.map_or('.', |owner| ['0', '1'][owner])).collect()),
            "turn": self.turn,
        })
    }

    pub fn scores(&self) -> Vec<u32> {
        (0..2).map(|player| self.owners.iter().filter(|&&owner| owner == Some(player)).count() as u32).collect()
    }

    pub fn moves(&self) -> Vec<String> {
        let [own, other] = [self.turn, 1 - self.turn].map(|player| self.colors[self.homes[player]]);
        let allowed =
            |&color: &u8| self.owners.contains(&None) && color != own && (self.allow_opponent_color || color != other);
        (0..self.color_count).filter(allowed).map(|color| color.to_string()).collect()
    }

    /// Marks a player's cells, and the unowned ones that they reach through cells that `pass`.
    fn reach(&self, player: usize, pass: impl Fn(usize) -> bool) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.colors.len()], vec![self.homes[player]]);
        while let Some(cell) = pending.pop() {
            let open = cell < reached.len() && !reached[cell];
            if open && self.owners[cell].map_or(pass(cell), |owner| owner == player) {
                reached[cell] = true;
                pending.extend([cell + self.width, cell.wrapping_sub(self.width)]);
                pending.extend((cell % self.width > 0).then(|| cell - 1));
                pending.extend((cell % self.width + 1 < self.width).then_some(cell + 1));
            }
        }
        reached
    }

    pub fn play(&self, text: &str) -> Self {
        let (color, mut next) = (text.parse().unwrap(), self.clone());
        let take = |next: &mut Self, cell: usize| (next.owners[cell], next.colors[cell]) = (Some(self.turn), color);
        let taken = self.reach(self.turn, |cell| self.colors[cell] == color);
        (0..taken.len()).filter(|&cell| taken[cell]).for_each(|cell| take(&mut next, cell));
        if self.capture_trapped {
            let theirs = next.reach(1 - self.turn, |_| true);
            (0..theirs.len()).filter(|&cell| !theirs[cell]).for_each(|cell| take(&mut next, cell));
        }
        Self { turn: 1 - self.turn, ..next }
    }

    /// The mover's lead with enclosed cells counted, and the number of cells that both players can reach.
    pub fn standing(&self) -> (i32, usize) {
        let [mine, theirs] = [self.turn, 1 - self.turn].map(|player| self.reach(player, |_| true));
        let both = || mine.iter().zip(&theirs);
        (both().map(|(&a, &b)| i32::from(a) - i32::from(b)).sum(), both().filter(|&(&a, &b)| a && b).count())
    }

    /// The mover's margin after each move.
    pub fn margins(&self) -> HashMap<String, i32> {
        let mut known = HashMap::new();
        self.moves().into_iter().map(|text| (text.clone(), -self.play(&text).margin(&mut known))).collect()
    }

    /// The mover's margin, where endless waiting scores as it stands. All the positions that waiting leads to start
    /// from that score, and negamax over every legal move updates them until none changes.
    pub fn margin(&self, known: &mut HashMap<Self, i32>) -> i32 {
        enum Child {
            Waiting(usize),
            Worth(i32),
        }
        if let Some(&margin) = known.get(self) {
            return margin;
        }
        let (lead, contested) = self.standing();
        if contested == 0 {
            return lead;
        }
        let (mut positions, mut children) = (vec![self.clone()], vec![]);
        while let Some(position) = positions.get(children.len()).cloned() {
            let child = |text: &String| {
                let next = position.play(text);
                if known.contains_key(&next) || next.standing().1 < contested {
                    return Child::Worth(next.margin(known));
                }
                Child::Waiting(positions.iter().position(|seen| *seen == next).unwrap_or_else(|| {
                    positions.push(next);
                    positions.len() - 1
                }))
            };
            children.push(position.moves().iter().map(child).collect::<Vec<_>>());
        }
        let mut margins: Vec<_> = positions.iter().map(|position| position.standing().0).collect();
        loop {
            let after = |child: &Child| match *child {
                Child::Waiting(index) => -margins[index],
                Child::Worth(margin) => -margin,
            };
            let updated: Vec<_> = children.iter().map(|children| children.iter().map(after).max().unwrap()).collect();
            if updated == margins {
                known.extend(positions.into_iter().zip(updated));
                return margins[0];
            }
            margins = updated;
        }
    }
}
