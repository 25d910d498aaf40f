//! The move that claims most in this round out of every rival's reach, found by branch and bound.
//!
//! The bound lets each robot paint all of its next cells at once. If the outlines that this closes need no robot in two
//! places, a real move closes them too. Otherwise the search tries each of that robot's cells in turn.

use crate::games::Player;
use crate::games::rectangle::board::Board;
use crate::games::rectangle::geometry::{Cell, Heading};
use crate::games::rectangle::notation::Orders;
use crate::games::rectangle::state::State;

/// The most bounds that are worked out for each player: this divided by the count of all robots, since a bound costs
/// more with more of them. Most positions need one.
const NODE_BUDGET: usize = 1024;

struct Search<'a> {
    board: &'a mut Board,
    player: Player,
    /// Collisions on all of the player's paint that a rival can reach.
    wipes: Vec<(Cell, Player)>,
    nodes_left: usize,
    best_gain: u32,
    /// The cell that each robot must paint for that gain, if any.
    best: Option<Vec<Option<Cell>>>,
}

/// None if no move is sure to close an outline. `board` is the state's, and is left as it was.
pub(super) fn sure_move(state: &State, board: &mut Board, player: Player) -> Option<Orders> {
    let (team, size) = (state.team(player), board.size);
    let next_cells = |robot: Cell| Heading::ALL.map(|step| robot.after(step, size));
    let rivals: Vec<_> = state.standing().into_iter().filter(|robot| robot.1 != player).collect();
    let is_useful =
        |&cell: &Cell| !board.has_paint(player, cell) && rivals.iter().all(|rival| rival.0.distance(cell) > 1);
    let choices = team.iter().map(|&robot| next_cells(robot).into_iter().filter(is_useful).collect()).collect();
    let reached = rivals.iter().flat_map(|&(robot, rival)| next_cells(robot).map(|cell| (cell, rival)));
    let wiped = reached.filter(|&(cell, _)| board.has_paint(player, cell));
    let wipes = wiped.flat_map(|(cell, rival)| [(cell, rival), (cell, player)]).collect();
    let nodes_left = NODE_BUDGET / state.rules.all_robots();
    let mut search = Search { board, player, wipes, nodes_left, best_gain: 0, best: None };
    search.branch(choices);

    // Team-mates may collide, so the spare robots keep off the others' cells.
    let best = search.best?;
    let (mut taken, mut cells): (Vec<Cell>, _) = (best.iter().flatten().copied().collect(), vec![]);
    for (&robot, needed) in team.iter().zip(best) {
        let cell = needed.or_else(|| next_cells(robot).into_iter().find(|cell| !taken.contains(cell))).unwrap_or(robot);
        taken.push(cell);
        cells.push(cell);
    }
    Some(Orders::between(team, &cells))
}

impl Search<'_> {
    /// `choices` are the cells still open to each robot.
    fn branch(&mut self, mut choices: Vec<Vec<Cell>>) {
        if self.nodes_left == 0 {
            return;
        }
        self.nodes_left -= 1;
        let mut painted: Vec<_> = choices.iter().flatten().map(|&cell| (cell, self.player)).collect();
        painted.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
        painted.dedup();
        painted.extend(&self.wipes);
        self.board.settle(&painted);
        let claims = self.board.claims.clone();
        self.board.rewind();
        let gain = claims.iter().map(|claim| claim.cells).sum();
        if gain <= self.best_gain {
            return;
        }
        let mut needed = vec![];
        for robot in 0..choices.len() {
            let is_on_outline = |cell: Cell| claims.iter().any(|claim| claim.rect.distance_to_outline(cell) == 0);
            let is_gap = |cell: Cell| is_on_outline(cell) && !needed.contains(&Some(cell));
            let mut cells = choices[robot].clone();
            cells.sort_by_key(|&cell| !is_gap(cell));
            if cells.get(1).is_some_and(|&cell| is_gap(cell)) {
                for cell in cells {
                    choices[robot] = vec![cell];
                    self.branch(choices.clone());
                }
                return;
            }
            needed.push(cells.first().copied().filter(|&cell| is_gap(cell)));
        }
        (self.best_gain, self.best) = (gain, Some(needed));
    }
}
