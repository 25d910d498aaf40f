//! Paint and claims, and what a round does to them. Every change can be taken back, so search never copies a grid.

use super::geometry::{Axis, Cell, Rect, Side};
use super::line::Line;
use super::rules::{Collision, MAX_PLAYERS, Rules};
use crate::games::Player;

const NOBODY: u8 = u8::MAX;
const COLLISION: u8 = NOBODY - 1;

/// A rectangle that was completed, and how many cells it took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub rect: Rect,
    pub player: Player,
    pub cells: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub size: i16,
    players: u8,
    collision: Collision,
    /// The rows and then the columns of each player's paint, and last of the claimed cells.
    lines: Vec<Line>,
    /// Who painted each cell last. It means nothing once the cell is claimed.
    painters: Vec<u8>,
    /// Who stands on each cell while a round is settled; otherwise nobody.
    occupants: Vec<u8>,
    pub scores: [u32; MAX_PLAYERS],
    /// The unclaimed cells off the grid's edge.
    pub open: u32,
    /// The claims since the last [`Board::commit`], in order. A cell belongs to the first one around it.
    pub claims: Vec<Claim>,
    /// Each repainted cell, with its painter before and after.
    repainted: Vec<(Cell, u8, u8)>,
    /// Each line that a claim changed, as it was before.
    replaced: Vec<(usize, Line)>,
}

impl Board {
    pub fn new(rules: &Rules) -> Self {
        let size = usize::from(rules.size);
        Self {
            size: size as i16,
            players: rules.players as u8,
            collision: rules.collision,
            lines: vec![Line::default(); (usize::from(rules.players) + 1) * 2 * size],
            painters: vec![NOBODY; size * size],
            occupants: vec![NOBODY; size * size],
            scores: [0; MAX_PLAYERS],
            open: ((size - 2) * (size - 2)) as u32,
            claims: vec![],
            repainted: vec![],
            replaced: vec![],
        }
    }

    #[inline]
    pub fn team_mates_collide(&self) -> bool {
        self.collision == Collision::Any
    }

    /// The whole grid.
    pub fn bounds(&self) -> Rect {
        Rect { x0: 0, y0: 0, x1: self.size - 1, y1: self.size - 1 }
    }

    /// The cell's number in reading order.
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.size as usize + cell.x as usize
    }

    #[inline]
    fn line_index(&self, layer: u8, axis: Axis, line: i16) -> usize {
        (usize::from(layer) * 2 + axis as usize) * self.size as usize + line as usize
    }

    #[inline]
    pub fn paint_line(&self, player: Player, axis: Axis, line: i16) -> &Line {
        &self.lines[self.line_index(player.0, axis, line)]
    }

    #[inline]
    pub fn claimed_line(&self, axis: Axis, line: i16) -> &Line {
        &self.lines[self.line_index(self.players, axis, line)]
    }

    #[inline]
    pub fn is_claimed(&self, cell: Cell) -> bool {
        self.claimed_line(Axis::Row, cell.y).has(cell.x)
    }

    #[inline]
    pub fn has_paint(&self, player: Player, cell: Cell) -> bool {
        self.paint_line(player, Axis::Row, cell.y).has(cell.x)
    }

    #[inline]
    pub fn paint(&self, cell: Cell) -> Option<Player> {
        let painter = self.painters[self.index(cell)];
        (painter != NOBODY && !self.is_claimed(cell)).then_some(Player(painter))
    }

    /// The unclaimed cells strictly inside.
    pub fn gain(&self, rect: Rect) -> u32 {
        let Rect { x0, y0, x1, y1 } = rect.inside();
        (y0..=y1).map(|y| (x1 - x0 + 1 - self.claimed_line(Axis::Row, y).count(x0, x1)) as u32).sum()
    }

    /// Whether the outline can still be painted, none of it being claimed.
    #[inline]
    pub fn is_paintable(&self, rect: Rect) -> bool {
        let is_clear = |side: &Side| self.claimed_line(side.axis, side.line).first(side.from, side.to, true).is_none();
        rect.sides().iter().all(is_clear)
    }

    /// How many cells of the outline have the player's paint.
    #[inline]
    pub fn painted_on(&self, rect: Rect, player: Player) -> i16 {
        let [top, bottom, left, right] = rect.sides();
        let count = |side: Side| self.paint_line(player, side.axis, side.line).count(side.from, side.to);
        count(top) + count(bottom) + count(left) + count(right)
    }

    /// The cell of the outline nearest to `from` that has the player's paint if `painted`, or lacks it if not.
    #[inline]
    pub fn nearest_on(&self, rect: Rect, player: Player, painted: bool, from: Cell) -> Option<Cell> {
        let mut best = (i16::MAX, None);
        for Side { axis, line, from: start, to } in rect.sides() {
            let (own_line, own_place) = axis.locate(from);
            let across = (line - own_line).abs();
            if across < best.0
                && let Some(at) = self.paint_line(player, axis, line).nearest(start, to, painted, own_place)
                && across + (at - own_place).abs() < best.0
            {
                best = (across + (at - own_place).abs(), Some(axis.cell(line, at)));
            }
        }
        best.1
    }

    /// The nearest cell within `reach` that another player has painted.
    pub fn nearest_rival_paint(&self, player: Player, from: Cell, mut reach: i16) -> Option<Cell> {
        let (mut found, mut away) = (None, 0);
        while away <= reach {
            for y in [from.y - away, from.y + away] {
                if !(0..self.size).contains(&y) || away > reach {
                    continue;
                }
                let rivals = (0..self.players).map(Player).filter(|&rival| rival != player);
                let row = rivals.fold(Line::default(), |row, rival| row.union(self.paint_line(rival, Axis::Row, y)));
                let (left, right) = ((from.x - reach + away).max(0), (from.x + reach - away).min(self.size - 1));
                if let Some(x) = row.nearest(left, right, true, from.x) {
                    found = Some(Cell::new(x, y));
                    reach = away + (x - from.x).abs() - 1;
                }
            }
            away += 1;
        }
        found
    }

    /// Plays out the end of a round, with the robots standing on these cells.
    pub fn settle(&mut self, robots: &[(Cell, Player)]) {
        for &(cell, player) in robots {
            let index = self.index(cell);
            let earlier = self.occupants[index];
            let peaceful = earlier == NOBODY || earlier == player.0 && !self.team_mates_collide();
            self.occupants[index] = if peaceful { player.0 } else { COLLISION };
        }
        let (first_painted, first_claim) = (self.repainted.len(), self.claims.len());
        for &(cell, _) in robots {
            let index = self.index(cell);
            match std::mem::replace(&mut self.occupants[index], NOBODY) {
                NOBODY => {}
                COLLISION => self.repaint(cell, NOBODY),
                painter => self.repaint(cell, painter),
            }
        }
        // Any rectangle that was not complete before runs through a cell that was painted just now.
        let mut claims = std::mem::take(&mut self.claims);
        for &(cell, _, painter) in self.repainted[first_painted..].iter().filter(|change| change.2 != NOBODY) {
            let player = Player(painter);
            self.rectangles_through(cell, player, &mut |rect| claims.push(Claim { rect, player, cells: 0 }));
        }
        if claims.len() > first_claim {
            let mut completed = claims.split_off(first_claim);
            completed.sort_unstable_by_key(|claim| (claim.rect.area(), claim.rect));
            completed.dedup();
            completed.iter_mut().for_each(|claim| claim.cells = self.claim(claim.rect, claim.player));
            claims.extend(completed.into_iter().filter(|claim| claim.cells > 0));
        }
        self.claims = claims;
    }

    #[inline]
    fn repaint(&mut self, cell: Cell, painter: u8) {
        let before = self.painters[self.index(cell)];
        if before != painter && !self.is_claimed(cell) {
            self.repainted.push((cell, before, painter));
            self.swap_paint(cell, before, painter);
        }
    }

    #[inline]
    fn swap_paint(&mut self, cell: Cell, before: u8, after: u8) {
        let index = self.index(cell);
        self.painters[index] = after;
        if before != NOBODY {
            self.put(before, cell, false);
        }
        if after != NOBODY {
            self.put(after, cell, true);
        }
    }

    #[inline]
    fn put(&mut self, layer: u8, cell: Cell, present: bool) {
        let (row, column) = (self.line_index(layer, Axis::Row, cell.y), self.line_index(layer, Axis::Column, cell.x));
        self.lines[row].put(cell.x, present);
        self.lines[column].put(cell.y, present);
    }

    fn claim(&mut self, rect: Rect, player: Player) -> u32 {
        let cells = self.gain(rect);
        if cells == 0 {
            return 0;
        }
        let Rect { x0, y0, x1, y1 } = rect.inside();
        for (axis, lines, from, to) in [(Axis::Row, y0..=y1, x0, x1), (Axis::Column, x0..=x1, y0, y1)] {
            for layer in 0..=self.players {
                let present = layer == self.players;
                for line in lines.clone() {
                    let index = self.line_index(layer, axis, line);
                    if self.lines[index].first(from, to, !present).is_some() {
                        self.replaced.push((index, self.lines[index]));
                        self.lines[index].fill(from, to, present);
                    }
                }
            }
        }
        self.scores[player.index()] += cells;
        self.open -= cells;
        cells
    }

    /// Paints a whole outline at once and claims its inside, to see what could follow it.
    pub fn paint_outline(&mut self, rect: Rect, player: Player) {
        (0..rect.perimeter()).for_each(|place| self.repaint(rect.cell_at(place), player.0));
        let cells = self.claim(rect, player);
        self.claims.push(Claim { rect, player, cells });
    }

    /// Takes back everything since the last [`Board::commit`].
    pub fn rewind(&mut self) {
        // Lines go first: they may hold paint that the second loop removes.
        while let Some((index, line)) = self.replaced.pop() {
            self.lines[index] = line;
        }
        while let Some((cell, before, after)) = self.repainted.pop() {
            self.swap_paint(cell, after, before);
        }
        for claim in self.claims.drain(..) {
            self.scores[claim.player.index()] -= claim.cells;
            self.open += claim.cells;
        }
    }

    /// Makes the changes so far permanent.
    pub fn commit(&mut self) {
        self.replaced.clear();
        self.repainted.clear();
        self.claims.clear();
    }

    /// Sets up a blank cell of a loaded position.
    pub fn load_paint(&mut self, cell: Cell, player: Player) {
        self.swap_paint(cell, NOBODY, player.0);
    }

    /// Sets up a blank cell of a loaded position.
    pub fn load_claim(&mut self, cell: Cell, player: Player) {
        self.put(self.players, cell, true);
        self.scores[player.index()] += 1;
        self.open -= u32::from(self.bounds().distance_to_outline(cell) > 0);
    }
}
