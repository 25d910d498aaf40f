//! Fill's position, and its implementation of [`Game`].

use super::blocking_bound::BlockingBound;
use super::board::Board;
use super::evaluation::{Voronoi, WEIGHT_SCALE};
use super::greedy_bound::GreedyBound;
use super::kernels::{FindContested, Key, ListColors, Play};
use super::odds;
use super::rules::Rules;
use super::setup::Grid;
use super::size::Size;
use super::successors::Successors;
use crate::cpu::Isa;
use crate::games::hash::seed_of;
use crate::games::{Description, Game, Hooks, Move, Player, Playouts, Rng, Step, Steps, Successor, Value};
use crate::input::{IllegalMove, Rows};
use serde_json::json;

/// Search scores a line as it stands after this many moves in a row that take no contested cell. Whoever can force a
/// better score needs at most seven of them (`docs/games.md` has the argument), so the root and the position after each
/// of its moves get the values that they have with no limit.
const MAX_WAITS: u8 = 9;

pub(super) struct Fill<S: Size> {
    pub board: Board<S>,
    pub rules: Rules,
    pub seed: u64,
    /// The value of one cell.
    pub unit: Value,
    isa: Isa,
}

/// A position, seen by the player to move.
#[derive(Clone, Copy)]
pub(super) struct State<S: Size> {
    pub mine: S::Cells,
    pub theirs: S::Cells,
    /// The unowned cells in regions that touch both players.
    pub contested: S::Cells,
    /// The mover's lead, with enclosed cells counted for their encloser.
    pub lead: i16,
    pub contested_count: i16,
    /// The mover's colour, then the opponent's.
    pub held: [u8; 2],
    /// The moves in a row, since the searched position, that took no contested cell.
    pub waits: u8,
    pub player: Player,
}

impl<S: Size> State<S> {
    /// The position after `color`, given the mover's cells and the contested ones.
    #[inline(always)]
    pub fn child(&self, color: u8, mine: S::Cells, contested: S::Cells, contested_count: i16) -> Self {
        Self {
            mine: self.theirs,
            theirs: mine,
            contested,
            lead: -(self.lead + self.contested_count - contested_count),
            contested_count,
            held: [self.held[1], color],
            waits: if contested_count == self.contested_count { self.waits.saturating_add(1) } else { 0 },
            player: self.player.opponent(),
        }
    }

    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.contested_count == 0 || self.waits >= MAX_WAITS
    }

    /// Whether the line has ended, or would after one more waiting move.
    #[inline(always)]
    pub fn is_out_of_waits(&self) -> bool {
        self.waits >= MAX_WAITS - 1
    }
}

fn count<S: Size>(cells: &S::Cells) -> u32 {
    cells.as_ref().iter().map(|word| word.count_ones()).sum()
}

impl<S: Size> Fill<S> {
    pub fn new(rules: Rules, grid: &Grid, isa: Isa) -> (Self, State<S>) {
        let constants = [grid.width, grid.height, rules.color_count.into(), rules.allow_opponent_color.into()];
        let unit = 1 << (16_384 / grid.colors.len()).min(64).ilog2();
        let fill = Self { board: Board::new(grid), rules, seed: seed_of(constants.map(|n| n as u64)), unit, isa };
        let players = [grid.turn, grid.turn.opponent()];
        let [mine, theirs] = players.map(|player| Board::<S>::cells(grid, |cell| grid.owners[cell] == Some(player)));
        let held = players.map(|player| grid.colors[rules.start_cells(grid.width, grid.height)[player.index()]]);
        let state = State {
            mine,
            theirs,
            contested: S::NO_CELLS,
            lead: 0,
            contested_count: 0,
            held,
            waits: 0,
            player: grid.turn,
        };
        let state = isa.run(FindContested(&fill, state, rules.capture_trapped));
        (fill, state)
    }

    fn allows(&self, state: &State<S>, color: u8) -> bool {
        self.allowed_colors(state) >> color & 1 == 1
    }

    /// The position with every enclosed cell given to its encloser.
    pub fn with_enclosed(&self, state: &State<S>) -> State<S> {
        self.isa.run(FindContested(self, *state, true))
    }

    fn legal_colors(&self, state: &State<S>) -> impl Iterator<Item = u8> {
        (0..self.rules.color_count).filter(move |&color| self.allows(state, color))
    }
}

impl<S: Size> Game for Fill<S> {
    type State = State<S>;

    #[inline]
    fn player(&self, state: &State<S>) -> Player {
        state.player
    }

    fn is_over(&self, state: &State<S>) -> bool {
        (count::<S>(&state.mine) + count::<S>(&state.theirs)) as usize == self.board.width * self.board.height
    }

    #[inline]
    fn steps(&self, state: &State<S>, steps: &mut Steps) {
        self.isa.run(ListColors(self, state, steps));
    }

    #[inline]
    fn apply(&self, state: &State<S>, step: Step) -> State<S> {
        self.isa.run(Play(self, state, step.0 as u8))
    }

    #[inline]
    fn bounds(&self, state: &State<S>) -> (Value, Value) {
        let at_stake = if state.is_settled() { 0 } else { state.contested_count };
        (Value::from(state.lead - at_stake) * self.unit, Value::from(state.lead + at_stake) * self.unit)
    }

    #[inline]
    fn evaluate(&self, state: &State<S>) -> Value {
        self.banked(state)
            + if state.is_settled() { 0 } else { self.isa.run(Voronoi(self, state)) * self.unit / WEIGHT_SCALE }
    }

    #[inline]
    fn key(&self, state: &State<S>) -> u64 {
        self.isa.run(Key(self, state))
    }

    #[inline]
    fn banked(&self, state: &State<S>) -> Value {
        Value::from(state.lead) * self.unit
    }

    fn describe(&self, state: &State<S>) -> Description {
        let board = &self.board;
        let side =
            |row, column| [&state.mine, &state.theirs].iter().position(|cells| board.contains(cells, row, column));
        let color = |row, column| match side(row, column) {
            Some(side) => state.held[side],
            None => board.colors.iter().take_while(|cells| !board.contains(cells, row, column)).count() as u8,
        };
        let owner = |row, column| side(row, column).map_or(b'.', |side| b'0' + (side as u8 ^ state.player.0));
        let position = json!({
            "colors": Rows::draw(vec![board.width; board.height], |row, column| (b'0' + color(row, column)).into()),
            "owners": Rows::draw(vec![board.width; board.height], |row, column| owner(row, column).into()),
            "turn": state.player,
        });
        let mut scores = vec![count::<S>(&state.mine), count::<S>(&state.theirs)];
        scores.rotate_left(state.player.index());
        Description::new(json!(self.rules), position, scores)
    }

    fn format_move(&self, steps: &[Step]) -> String {
        steps[0].0.to_string()
    }

    fn parse_move(&self, state: &State<S>, text: &str) -> Result<Move, IllegalMove> {
        let problem = match super::colors::parse(text) {
            Some(color) if color >= self.rules.color_count => "there is no such colour",
            Some(color) if self.allows(state, color) => return Ok(Step(color.into()).into()),
            Some(color) if color == state.held[0] => "the mover already holds that colour",
            Some(_) => "the opponent holds that colour",
            None => "a move is the digit or the name of a colour",
        };
        let legal: Vec<_> = self.legal_colors(state).map(|color| color.to_string()).collect();
        Err(IllegalMove::new(format!("{problem}; expected one of {}", legal.join(", "))))
    }

    fn legal_move_count(&self, state: &State<S>) -> u64 {
        self.legal_colors(state).count() as u64
    }

    fn legal_move(&self, state: &State<S>, index: u64) -> Move {
        self.legal_colors(state).skip(index as usize).take(1).map(|color| Step(color.into())).collect()
    }

    #[inline]
    fn difficulty(&self, state: &State<S>) -> u32 {
        // Fitted to the nodes that openings take. Blocking and the lack of patches make Filler much harder for its size,
        // and its nodes count for more, since most of its time goes to the bound.
        let cells = state.contested_count as u32;
        if self.rules.allow_opponent_color {
            (2 + cells / 8).min(9 + cells * 3 / 64)
        } else {
            (2 + cells * 5 / 16).min(8 + cells * 5 / 32)
        }
    }

    fn moves_left(&self, state: &State<S>) -> u32 {
        (state.contested_count as u32).isqrt() + 1
    }

    fn value_per_point(&self) -> Option<Value> {
        Some(self.unit)
    }

    fn win_probability(&self, state: &State<S>, value: Value) -> f64 {
        let curve = if self.rules.allow_opponent_color { odds::BATTLE_MINIMAX } else { odds::FILLER_MINIMAX };
        curve.chance(f64::from(value) / f64::from(self.unit), state.contested_count as u32)
    }

    fn playout_win_probability(&self, state: &State<S>, _: f64, margin: f64) -> f64 {
        let curve = if self.rules.allow_opponent_color { odds::BATTLE_MCTS } else { odds::FILLER_MCTS };
        curve.chance(margin, state.contested_count as u32)
    }

    fn play_out(&self, state: &State<S>, rng: &mut Rng, playouts: &mut Playouts) {
        self.truncated_playouts(state, rng, playouts);
    }

    fn ownership(&self, state: &State<S>, player: Player) -> Option<Vec<Vec<f64>>> {
        Some(self.estimate_ownership(state, player))
    }

    fn is_waiting(&self, state: &State<S>, steps: &[Step]) -> bool {
        self.apply(state, steps[0]).theirs.as_ref() == state.mine.as_ref()
    }

    fn as_root(&self, state: State<S>) -> State<S> {
        State { waits: 0, ..state }
    }

    fn may_reach(&self, state: &State<S>, later: &State<S>) -> bool {
        state.contested.as_ref().iter().zip(later.contested.as_ref()).all(|(now, then)| then & !now == 0)
    }
}

pub(super) struct FillHooks;

impl<S: Size> Hooks<Fill<S>> for FillHooks {
    fn hurried(state: &State<S>) -> State<S> {
        State { waits: MAX_WAITS - 2, ..*state }
    }

    #[inline]
    fn shortcut(fill: &Fill<S>, state: &State<S>, threshold: Value) -> Option<Value> {
        if fill.rules.allow_opponent_color {
            return fill.isa.run(GreedyBound(fill, state, threshold));
        }
        // The bound is on the value with no limit on waiting, which a position deeper into a wait may not have.
        (state.waits <= 1).then(|| fill.isa.run(BlockingBound(fill, state, threshold))).flatten()
    }

    #[inline]
    fn successors(
        fill: &Fill<S>,
        state: &State<S>,
        list: &mut Vec<Successor<State<S>>>,
        prefetch: impl Fn(u64),
    ) -> bool {
        fill.isa.run(Successors(fill, state, list, prefetch));
        true
    }
}
