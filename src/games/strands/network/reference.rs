//! The features and the float network, written plainly, for tests.

use super::features::{FEATURES, Features};
use crate::games::strands::game::{State, Strands};

/// The neighbours in axial coordinates, as (down, right), in the order of a kernel's taps after the cell itself.
const DIRECTIONS: [(i32, i32); 6] = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)];

/// A position as lists, with cells in reading order.
pub(super) struct Plain {
    /// The engine's index of each cell.
    pub bits: Vec<usize>,
    numbers: Vec<usize>,
    /// 0 for the mover and 1 for the opponent.
    owners: Vec<Option<usize>>,
    neighbours: Vec<[Option<usize>; 6]>,
    number: usize,
    left: usize,
}

impl Plain {
    pub fn new<const W: usize>(game: &Strands<W>, state: &State<W>) -> Self {
        let lengths = game.layout.lengths().into_iter().enumerate();
        let places: Vec<_> = lengths.flat_map(|(row, length)| (0..length).map(move |place| (row, place))).collect();
        let radius = game.layout.side() as i32 - 1;
        let axial: Vec<_> =
            places.iter().map(|&(row, place)| (row as i32, place as i32 - radius.min(row as i32))).collect();
        let around = |&(y, x): &(i32, i32)| DIRECTIONS.map(|(dy, dx)| axial.binary_search(&(y + dy, x + dx)).ok());
        let bits: Vec<_> = places.iter().map(|&(row, place)| game.cell(row, place)).collect();
        let owner = |&bit: &usize| [state.mine(), state.theirs()].iter().position(|stones| stones.contains(bit));
        let owners: Vec<_> = bits.iter().map(owner).collect();
        let opening = owners.iter().all(Option::is_none);
        let (number, left) = if opening { (2, 1) } else { (state.number.into(), state.left.into()) };
        let numbers = places.iter().map(|&(row, place)| game.layout.number(row, place).into()).collect();
        Self { bits, numbers, owners, neighbours: axial.iter().map(around).collect(), number, left }
    }

    pub fn is_empty(&self, cell: usize) -> bool {
        self.owners[cell].is_none()
    }

    pub fn is_legal(&self, cell: usize) -> bool {
        self.is_empty(cell) && (self.left == 0 || self.numbers[cell] == self.number)
    }

    /// The connected groups of the cells whose owner `belongs`.
    fn groups(&self, belongs: impl Fn(Option<usize>) -> bool) -> Vec<Vec<usize>> {
        let mut unseen: Vec<_> = self.owners.iter().map(|&owner| belongs(owner)).collect();
        let mut groups = vec![];
        for start in 0..unseen.len() {
            let (mut group, mut stack) = (vec![], vec![start]);
            while let Some(cell) = stack.pop() {
                if std::mem::take(&mut unseen[cell]) {
                    group.push(cell);
                    stack.extend(self.neighbours[cell].iter().flatten());
                }
            }
            groups.extend((!group.is_empty()).then_some(group));
        }
        groups
    }

    pub fn features(&self) -> Vec<Features> {
        let flag = |condition: bool| 32 * usize::from(condition);
        let empty: Vec<_> = (0..self.bits.len()).filter(|&cell| self.is_empty(cell)).collect();
        let groups = [0, 1].map(|side| self.groups(|owner| owner == Some(side)));
        let regions = [0, 1].map(|side| self.groups(|owner| owner != Some(1 - side)));
        let largest = [0, 1].map(|side| groups[side].iter().map(Vec::len).max().unwrap_or(0));
        let of_cell = |cell: usize| {
            let (mut f, mut near) = ([0; FEATURES], vec![cell]);
            (f[0], f[1], f[2]) = (32, flag(self.owners[cell] == Some(0)), flag(self.owners[cell] == Some(1)));
            (f[3], f[4], f[5]) = (flag(self.is_legal(cell)), 12 * self.left, flag(self.left == 0));
            (f[6], f[7]) = (empty.len() / 2, (32 + largest[0]).saturating_sub(largest[1]));
            if self.is_empty(cell) {
                let number = self.numbers[cell];
                let open = empty.iter().filter(|&&other| self.numbers[other] == number).count();
                (f[8], f[7 + number.clamp(2, 5)]) = (64 / number, flag(number > 1));
                (f[13], f[14]) = (3 * (open / number).min(40), 32 * (open % number) / number);
                f[15] = flag(open.div_ceil(number) % 2 == 1);
                near.extend(self.neighbours[cell].iter().flatten());
            }
            for side in 0..2 {
                let touched = groups[side].iter().filter(|group| near.iter().any(|cell| group.contains(cell)));
                let sizes: Vec<_> = touched.map(Vec::len).collect();
                f[16 + side] = (3 * sizes.iter().sum::<usize>()).min(255);
                f[18 + side] = flag(sizes.contains(&largest[side]));
                f[20 + side] = 32 * sizes.len().saturating_sub(1);
                f[22 + side] = regions[side].iter().find(|region| region.contains(&cell)).map_or(0, Vec::len) / 2;
            }
            f.map(|feature| u8::try_from(feature).expect("a feature fits a byte").into())
        };
        (0..self.bits.len()).map(of_cell).collect()
    }
}

/// Weights as `[input][output]`, and biases.
struct Linear(Vec<f32>, Vec<f32>);

impl Linear {
    fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        let mut outputs = self.1.clone();
        for (input, weights) in inputs.iter().zip(self.0.chunks(self.1.len())).filter(|(input, _)| **input != 0.0) {
            outputs.iter_mut().zip(weights).for_each(|(output, weight)| *output += input * weight);
        }
        outputs
    }

    fn convolve(&self, position: &Plain, board: &[Vec<f32>], cell: usize) -> Vec<f32> {
        let mut inputs = board[cell].clone();
        for neighbour in position.neighbours[cell] {
            inputs.extend(neighbour.map_or(vec![0.0; self.1.len()], |neighbour| board[neighbour].clone()));
        }
        self.apply(&inputs)
    }
}

/// A network as the trainer saves it: nothing pruned, rounded or clipped.
pub(super) struct FloatNetwork {
    stem: Linear,
    blocks: Vec<[Linear; 3]>,
    per_cell: Linear,
    hidden: Linear,
    scalars: Linear,
}

impl FloatNetwork {
    pub fn read() -> Self {
        let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/training/weights/network.f32")).unwrap();
        let mut numbers = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let (blocks, channels) = (numbers.next().unwrap() as usize, numbers.next().unwrap() as usize);
        let mut take = |count: usize| numbers.by_ref().take(count).collect();
        let mut layer = |inputs: usize, outputs: usize| Linear(take(inputs * outputs), take(outputs));
        Self {
            stem: layer(FEATURES, channels),
            blocks: (0..blocks).map(|_| [2, 7, 7].map(|taps| layer(taps * channels, channels))).collect(),
            per_cell: layer(channels, 2),
            hidden: layer(2 * channels, 64),
            scalars: layer(64, 3),
        }
    }

    /// Each cell's policy and ownership logits, and then the value, the probability of a win and the lead.
    pub fn evaluate(&self, position: &Plain) -> (Vec<Vec<f32>>, [f32; 3]) {
        let relu = |row: Vec<f32>| row.into_iter().map(|x| x.max(0.0)).collect::<Vec<_>>();
        let plus = |a: Vec<f32>, b: &[f32]| a.into_iter().zip(b).map(|(a, b)| a + b).collect::<Vec<_>>();
        let pool = |board: &[Vec<f32>]| {
            let channels = 0..board[0].len();
            let sums = channels.clone().map(|channel| board.iter().map(|row| row[channel] / 64.0).sum());
            let maxima = channels.map(|channel| board.iter().map(|row| row[channel]).fold(0.0, f32::max));
            sums.chain(maxima).collect::<Vec<_>>()
        };
        let stem = |features: Features| relu(self.stem.apply(&features.map(|feature| f32::from(feature) / 32.0)));
        let mut trunk: Vec<_> = position.features().into_iter().map(stem).collect();
        for [pooled, first, second] in &self.blocks {
            let (bias, cells) = (pooled.apply(&pool(&trunk)), 0..trunk.len());
            let inner: Vec<_> =
                cells.clone().map(|cell| relu(plus(first.convolve(position, &trunk, cell), &bias))).collect();
            trunk = cells.map(|cell| relu(plus(second.convolve(position, &inner, cell), &trunk[cell]))).collect();
        }
        let scalars = self.scalars.apply(&relu(self.hidden.apply(&pool(&trunk))));
        let cells = trunk.iter().map(|row| self.per_cell.apply(row)).collect();
        (cells, [scalars[0].tanh(), 1.0 / (1.0 + (-scalars[1]).exp()), 10.0 * scalars[2]])
    }
}
