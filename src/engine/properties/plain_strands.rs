//! Strands, one cell at a time.

use super::rows;
use serde_json::Value;
use std::cmp::Ordering;
use std::collections::HashMap;

struct Cell {
    name: String,
    number: usize,
    /// Axial coordinates.
    at: (isize, isize),
}

/// The owner of each cell in the order of their names, and the player to move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stones(Vec<Option<usize>>, usize);

pub struct PlainStrands {
    cells: Vec<Cell>,
    up_to: bool,
    cascade: bool,
}

impl PlainStrands {
    /// Reads the `rules` and `position` of a State.
    pub fn new(rules: &Value, position: &Value) -> (Self, Stones) {
        let (layout, mut cells) = (rows(&position["layout"]), vec![]);
        for (row, digits) in layout.iter().rev().enumerate() {
            cells.extend(digits.iter().enumerate().map(|(place, digit)| Cell {
                name: format!("{}{}", char::from(b'a' + row as u8), place + 1),
                number: usize::from(digit - b'0'),
                at: (row as isize, (place + (layout.len() / 2).saturating_sub(row)) as isize),
            }));
        }
        let owners =
            rows(&position["stones"]).into_iter().rev().flatten().map(|mark| mark.checked_sub(b'0').map(usize::from));
        let game = Self { cells, up_to: rules["cover"] == "upTo", cascade: rules["tieBreak"] == "cascade" };
        (game, Stones(owners.collect(), usize::from(position["turn"] == 1)))
    }

    /// Every legal move, or None if there are more than `most`.
    pub fn moves(&self, stones: &Stones, most: usize) -> Option<Vec<String>> {
        let (opening, mut moves) = (stones.0.iter().all(Option::is_none), vec![]);
        for number in (1..10).filter(|&number| !opening || number == 2) {
            let open: Vec<_> = self
                .cells
                .iter()
                .zip(&stones.0)
                .filter(|(cell, owner)| cell.number == number && owner.is_none())
                .collect();
            let full = if opening { 1 } else { number.min(open.len()) };
            let mut pending: Vec<Vec<usize>> = (0..open.len()).map(|first| vec![first]).collect();
            while let Some(chosen) = pending.pop() {
                if chosen.len() == full || self.up_to {
                    moves.push(chosen.iter().map(|&at| open[at].0.name.as_str()).collect::<Vec<_>>().join(","));
                }
                if moves.len() > most {
                    return None;
                }
                if chosen.len() < full {
                    pending
                        .extend((chosen[chosen.len() - 1] + 1..open.len()).map(|next| [&chosen[..], &[next]].concat()));
                }
            }
        }
        Some(moves)
    }

    pub fn play(&self, stones: &Stones, text: &str) -> Stones {
        let mut next = Stones(stones.0.clone(), 1 - stones.1);
        for name in text.split(',') {
            next.0[self.cells.iter().position(|cell| cell.name == name).unwrap()] = Some(stones.1);
        }
        next
    }

    /// The sizes of a player's groups, largest first.
    pub fn groups(&self, stones: &Stones, player: usize) -> Vec<usize> {
        let own = self.cells.iter().zip(&stones.0).filter(|&(_, &owner)| owner == Some(player));
        let (mut rest, mut sizes): (Vec<_>, _) = (own.map(|(cell, _)| cell.at).collect(), vec![]);
        while let Some(first) = rest.pop() {
            let (mut pending, mut size) = (vec![first], 0);
            while let Some((row, column)) = pending.pop() {
                let beside = |at: &mut (isize, isize)| {
                    matches!((at.0 - row, at.1 - column), (1 | -1, 0) | (0, 1 | -1) | (-1, 1) | (1, -1))
                };
                pending.extend(rest.extract_if(.., beside));
                size += 1;
            }
            sizes.push(size);
        }
        sizes.sort_by(|a, b| b.cmp(a));
        sizes
    }

    /// How `player` fares on a full board.
    pub fn result(&self, stones: &Stones, player: usize) -> Ordering {
        let (own, other) = (self.groups(stones, player), self.groups(stones, 1 - player));
        if self.cascade { own.cmp(&other) } else { own.first().cmp(&other.first()) }
    }

    /// The mover's result after each move, by negamax over every legal move: twice the lead, or 1 or -1 for a game
    /// that the tie-break decides.
    pub fn results(&self, stones: &Stones) -> HashMap<String, i32> {
        let (moves, mut known) = (self.moves(stones, usize::MAX).unwrap(), HashMap::new());
        moves.into_iter().map(|text| (text.clone(), -self.value(self.play(stones, &text), &mut known))).collect()
    }

    fn value(&self, stones: Stones, known: &mut HashMap<Stones, i32>) -> i32 {
        if let Some(&value) = known.get(&stones) {
            return value;
        }
        let moves = self.moves(&stones, usize::MAX).unwrap();
        let best = moves.iter().map(|text| -self.value(self.play(&stones, text), known)).max();
        let value = best.unwrap_or_else(|| {
            let largest = |player| self.groups(&stones, player).first().map_or(0, |&size| size as i32);
            match largest(stones.1) - largest(1 - stones.1) {
                0 => self.result(&stones, stones.1) as i32,
                lead => 2 * lead,
            }
        });
        known.insert(stones, value);
        value
    }
}
