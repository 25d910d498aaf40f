//! The Strands position, and its implementation of [`Game`]. Each stone is a step, and a turn's first stone chooses
//! the number.

use super::evaluator::NetworkEvaluator;
use super::hex::{Cells, cell_index, dilate};
use super::layout::Layout;
use super::odds;
use super::ordering::ListSteps;
use super::playout::{BATCH, PlayOut};
use super::scoring::{Bounds, group_sizes};
use super::setup::{Setup, StrandsRules};
use crate::cpu::{Bits, Isa};
use crate::games::hash::{Hasher, seed_of};
use crate::games::{AnyEvaluator, Description, Game, Hooks, Move, Player, Playouts, Rng, Step, Steps, Value};
use crate::input::{IllegalMove, Rows};
use serde_json::json;

/// The value of a lead of one stone. A game that is won on the tie-break is worth 1.
pub(super) const STONE: Value = 32;
/// Ends a turn early, under `upTo`. Search never needs it, as an extra stone never hurts. Lower steps are cells.
pub(super) const END_TURN: Step = Step(256);

/// `W` is the number of words in a set of cells.
pub(super) struct Strands<const W: usize> {
    pub rules: StrandsRules,
    pub layout: Layout,
    pub all: Cells<W>,
    /// The cells marked with each number, and the numbers that occur.
    pub numbered: [Cells<W>; 10],
    pub numbers: Vec<u8>,
    pub number_on: [u8; 256],
    /// The cells whose number has each bit set, and how many bits the largest number has.
    pub number_planes: [Cells<W>; 4],
    pub number_bits: usize,
    /// The cells near the middle.
    pub centre: Cells<W>,
    /// Every cell, in the order of their names.
    pub by_name: Vec<usize>,
    pub isa: Isa,
    seed: u64,
}

#[derive(Clone, Copy)]
pub(super) struct State<const W: usize> {
    pub stones: [Cells<W>; 2],
    pub player: Player,
    /// The number chosen for the turn in progress and the stones still to place, both 0 between turns.
    pub number: u8,
    pub left: u8,
}

impl<const W: usize> State<W> {
    #[inline(always)]
    pub fn mine(&self) -> Cells<W> {
        self.stones[self.player.index() & 1]
    }

    #[inline(always)]
    pub fn theirs(&self) -> Cells<W> {
        self.stones[self.player.opponent().index() & 1]
    }

    /// Whether the first turn is still to begin.
    #[inline(always)]
    pub fn is_opening(&self) -> bool {
        self.left == 0 && (self.stones[0] | self.stones[1]).is_empty()
    }
}

impl<const W: usize> Strands<W> {
    pub fn new(Setup { rules, layout, stones, turn }: Setup, isa: Isa) -> (Self, State<W>) {
        let side = layout.side();
        let (mut numbered, mut number_on, mut by_name) = ([Cells::EMPTY; 10], [0; 256], vec![]);
        for (row, length) in layout.lengths().into_iter().enumerate().rev() {
            for place in 0..length {
                let (cell, number) = (cell_index::<W>(side, row, place), usize::from(layout.number(row, place)));
                numbered[number] = numbered[number] | Cells::single(cell);
                number_on[cell] = number as u8;
                by_name.push(cell);
            }
        }
        let mut state = State { stones: [Cells::EMPTY; 2], player: turn, number: 0, left: 0 };
        for (owner, row, place) in stones {
            state.stones[owner.index()] =
                state.stones[owner.index()] | Cells::single(cell_index::<W>(side, row, place));
        }
        let plane = |bit: usize| {
            (0..10).filter(|number| number >> bit & 1 == 1).fold(Cells::EMPTY, |plane, number| plane | numbered[number])
        };
        let game = Self {
            number_planes: [0, 1, 2, 3].map(plane),
            number_bits: if plane(3).is_empty() { 3 } else { 4 },
            all: numbered.iter().fold(Cells::EMPTY, |all, &cells| all | cells),
            numbers: (1..10).filter(|&number| !numbered[usize::from(number)].is_empty()).collect(),
            centre: dilate(dilate(Cells::single(cell_index::<W>(side, side - 1, side - 1)))),
            seed: seed_of(numbered.iter().flat_map(|cells| cells.0).chain([rules.tie_break as u64])),
            rules,
            layout,
            numbered,
            number_on,
            by_name,
            isa,
        };
        (game, state)
    }

    #[inline(always)]
    pub fn empty(&self, state: &State<W>) -> Cells<W> {
        self.all.and_not(state.stones[0] | state.stones[1])
    }

    pub fn cell(&self, row: usize, place: usize) -> usize {
        cell_index::<W>(self.layout.side(), row, place)
    }
}

impl<const W: usize> Game for Strands<W> {
    type State = State<W>;

    const PREFERS_MCTS: bool = true;
    const SUITS_RAVE: bool = true;

    #[inline]
    fn player(&self, state: &State<W>) -> Player {
        state.player
    }

    fn is_over(&self, state: &State<W>) -> bool {
        self.empty(state).is_empty()
    }

    fn steps(&self, state: &State<W>, steps: &mut Steps) {
        self.isa.run(ListSteps(self, state, steps));
    }

    #[inline]
    fn apply(&self, state: &State<W>, step: Step) -> State<W> {
        let mut next = *state;
        if step < END_TURN {
            if state.left == 0 {
                next.number = self.number_on[usize::from(step.0)];
                next.left = self.max_stones(state, next.number);
            }
            next.stones[state.player.index()] = state.mine() | Cells::single(step.0.into());
            next.left -= 1;
        }
        if step == END_TURN || next.left == 0 {
            (next.player, next.number, next.left) = (state.player.opponent(), 0, 0);
        }
        next
    }

    #[inline]
    fn bounds(&self, state: &State<W>) -> (Value, Value) {
        self.isa.run(Bounds(self, state))
    }

    /// The mean lead in a batch of playouts. The playouts always have the same seed, so that positions compare fairly.
    fn evaluate(&self, state: &State<W>) -> Value {
        let results = self.isa.run(PlayOut(self, state, &mut Rng::new(0)));
        let value =
            results.margins.iter().map(|margin| margin.clamp(&-16, &16)).sum::<Value>() * STONE / BATCH as Value;
        if state.player == Player(0) { value } else { -value }
    }

    #[inline]
    fn key(&self, state: &State<W>) -> u64 {
        let mut hasher = Hasher::new(self.seed);
        hasher.add(state.number.into(), state.left.into());
        state.mine().0.into_iter().zip(state.theirs().0).for_each(|(mine, theirs)| hasher.add(mine, theirs));
        hasher.finish()
    }

    #[inline]
    fn transposition_key(&self, state: &State<W>) -> Option<u64> {
        Some(self.key(state) ^ u64::from(state.player.0))
    }

    fn describe(&self, state: &State<W>) -> Description {
        let owner = |row, place| state.stones.iter().position(|stones| stones.contains(self.cell(row, place)));
        let stones =
            Rows::draw(self.layout.lengths(), |row, place| owner(row, place).map_or('.', |owner| ['0', '1'][owner]));
        let position = json!({"layout": self.layout.0, "stones": stones, "turn": state.player});
        let groups = state.stones.map(|stones| group_sizes(stones).to_vec());
        let scores = groups.iter().map(|sizes| sizes.first().map_or(0, |&size| size.into())).collect();
        let mut description = Description::new(json!(self.rules), position, scores);
        description.extras.insert("groups".into(), json!(groups));
        description
    }

    fn format_move(&self, steps: &[Step]) -> String {
        self.format_turn(steps)
    }

    fn parse_move(&self, state: &State<W>, text: &str) -> Result<Move, IllegalMove> {
        self.parse_turn(state, text)
    }

    fn legal_move_count(&self, state: &State<W>) -> u64 {
        self.turn_kinds(state).map(|(_, _, ways)| ways).sum()
    }

    fn legal_move(&self, state: &State<W>, index: u64) -> Move {
        self.nth_turn(state, index)
    }

    fn choices(&self, state: &State<W>, partial: &str) -> Result<Vec<String>, IllegalMove> {
        self.next_cells(state, partial)
    }

    #[inline]
    fn difficulty(&self, state: &State<W>) -> u32 {
        self.empty(state).size() as u32 * 7 / 8
    }

    fn moves_left(&self, state: &State<W>) -> u32 {
        self.empty(state).size() as u32 / 6 + 1
    }

    fn value_per_point(&self) -> Option<Value> {
        Some(STONE)
    }

    fn win_probability(&self, state: &State<W>, value: Value) -> f64 {
        odds::MINIMAX.chance(f64::from(value) / f64::from(STONE), self.empty(state).size() as u32)
    }

    fn playout_win_probability(&self, state: &State<W>, _: f64, margin: f64) -> f64 {
        odds::MCTS.chance(margin, self.empty(state).size() as u32)
    }

    fn breadth(&self, state: &State<W>) -> usize {
        match (state.left, self.empty(state).size()) {
            (_, ..=8) => Step::LIMIT,
            (0, _) => 8,
            (left, _) if left + 1 == state.number => 3,
            (left, _) if left + 2 == state.number => 2,
            _ => 1,
        }
    }

    fn play_out(&self, state: &State<W>, rng: &mut Rng, playouts: &mut Playouts) {
        self.isa.run(PlayOut(self, state, rng)).tally(self.empty(state), playouts);
    }

    fn ownership(&self, state: &State<W>, player: Player) -> Option<Vec<Vec<f64>>> {
        Some(self.estimate_ownership(state, player))
    }

    fn may_reach(&self, state: &State<W>, later: &State<W>) -> bool {
        state.stones.iter().zip(later.stones).all(|(now, then)| now.and_not(then).is_empty())
    }
}

pub(super) struct StrandsHooks;

impl<const W: usize> Hooks<Strands<W>> for StrandsHooks {
    const EVALUATES_BY_PLAYOUTS: bool = true;

    fn lead(_: &Strands<W>, value: Value) -> f64 {
        if value.abs() <= 1 { 0.0 } else { f64::from(value) / f64::from(STONE) }
    }

    fn network_cost(game: &Strands<W>) -> Option<u32> {
        // On the smallest board playouts do as well, and better where a tie is a draw.
        (game.layout.side() > 3).then(|| game.nodes_per_evaluation())
    }

    fn network(game: &Strands<W>) -> Option<AnyEvaluator<'_, State<W>>> {
        Some(Box::new(NetworkEvaluator::new(game)))
    }
}
