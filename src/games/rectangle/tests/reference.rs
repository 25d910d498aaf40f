//! The rules, written as they read: every rectangle is looked at after every round.

use crate::games::Player;
use crate::games::rectangle::geometry::{Cell, Rect};
use crate::games::rectangle::rules::{Collision, Rules};
use std::collections::HashMap;

#[derive(Default)]
pub struct Reference {
    pub paint: HashMap<Cell, Player>,
    pub claimed: HashMap<Cell, Player>,
}

impl Reference {
    pub fn settle(&mut self, rules: &Rules, robots: &[Cell]) {
        for (robot, &cell) in robots.iter().enumerate() {
            let collides = |other: usize| {
                let is_rival = rules.owner(other) != rules.owner(robot);
                other != robot && robots[other] == cell && (is_rival || rules.collision == Collision::Any)
            };
            if (0..robots.len()).any(collides) {
                self.paint.remove(&cell);
            } else if !self.claimed.contains_key(&cell) {
                self.paint.insert(cell, rules.owner(robot));
            }
        }
        let mut complete = vec![];
        for (&corner, player) in &self.paint {
            for &opposite in self.paint.keys().filter(|other| other.x > corner.x + 1 && other.y > corner.y + 1) {
                let rect @ Rect { x0, y0, x1, y1 } = Rect::spanning(corner, opposite);
                let rows = (x0..=x1).flat_map(|x| [Cell::new(x, y0), Cell::new(x, y1)]);
                let mut outline = rows.chain((y0..=y1).flat_map(|y| [Cell::new(x0, y), Cell::new(x1, y)]));
                if outline.all(|cell| self.paint.get(&cell) == Some(player)) {
                    complete.push((rect, *player));
                }
            }
        }
        complete.sort_by_key(|(rect, _)| rect.area());
        for (rect, player) in complete {
            for cell in rect.inside().cells() {
                self.claimed.entry(cell).or_insert(player);
                self.paint.remove(&cell);
            }
        }
    }
}
