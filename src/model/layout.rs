//! What a model reads of a position, which a survey of random games decides once and for all.

use super::Position;
use super::board::Drawing;
use super::plane::{EDGE, Plane};
use super::shape::{MAX_PLANES, Shape, Survey};
use crate::games::{hash_text, mix};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The most positions that a survey looks at, and about the most text.
const SAMPLES: (usize, usize) = (1000, 1 << 19);
const MAX_NUMBERS: usize = 1024;
/// The most moves of a position that a network is told of.
const MAX_MOVES: usize = 2048;
const LARGEST_NUMBER: f64 = 1e15;

/// A position as a model takes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Features {
    /// Who moves, the scores, the estimate, the state's numbers, and the counts of the planes' symbols.
    pub(super) numbers: Vec<f32>,
    /// The codes of each plane in turn.
    pub(super) cells: Vec<u8>,
    /// Hashes of whatever else is there, and of the mover's moves. Only a network reads these two.
    pub(super) tokens: Vec<u32>,
    pub(super) moves: Vec<u32>,
    /// The number of players stands for chance.
    pub(super) mover: u8,
}

impl Features {
    pub(super) fn add_number(&mut self, slot: usize, value: f64) {
        if let Some(number) = self.numbers.get_mut(slot) {
            *number += value.clamp(-LARGEST_NUMBER, LARGEST_NUMBER) as f32;
        }
    }

    pub(super) fn add_token(&mut self, hash: u64) {
        self.tokens.push(hash as u32);
    }

    #[inline]
    pub(super) fn set_cell(&mut self, cell: usize, plane: &Plane, symbol: &str) {
        let Some(code) = self.cells.get_mut(cell) else { return };
        *code = plane.code(symbol);
        // Good play brings out pieces that random games never did.
        if *code == EDGE && symbol != "\" \"" {
            self.add_token(hash_text(cell as u64, symbol));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + 64 + self.cells.len() + 4 * (self.numbers.len() + self.tokens.len() + self.moves.len())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub players: usize,
    pub(super) shape: Shape,
    drawing: Option<Drawing>,
    /// The drawing's comes last.
    pub(super) planes: Vec<Plane>,
    /// For each of the numbers: its mean, and the inverse of its usual distance from that.
    pub(super) scales: Vec<(f32, f32)>,
}

impl Layout {
    /// The drawing is read if the state has no grid and, unless it is wanted anyway, if the state tells next to nothing.
    pub(super) fn survey<P: Position>(positions: &[&P], players: usize, wants_board: bool) -> Self {
        let bytes = positions.iter().map(|each| each.state().len() + each.board().map_or(0, str::len)).sum::<usize>();
        let stride = positions.len().div_ceil(SAMPLES.0).max(bytes.div_ceil(SAMPLES.1)).max(1);
        let samples: Vec<&P> = positions.iter().copied().step_by(stride).collect();
        let states: Vec<_> = samples.iter().map(|each| each.state()).collect();
        let read_states = |skips_letters| {
            let mut survey = Survey::new(players, 3 * players, skips_letters);
            (survey.shape(&states, 0), survey)
        };
        let (mut shape, mut survey) = read_states(false);
        let boards: Option<Vec<_>> = samples.iter().map(|each| each.board()).collect();
        let mut drawing = None;
        if let Some(boards) = boards.filter(|_| survey.planes.is_empty() && (wants_board || survey.has_letters)) {
            let (found, plane) = Drawing::survey(&boards, 0);
            if plane.is_some() || survey.has_letters {
                (shape, survey) = read_states(true);
                survey.planes.extend(plane);
                drawing = Some(found);
            }
        }
        let count = survey.numbers + survey.planes.iter().map(|plane| plane.symbols.len()).sum::<usize>();
        let mut layout = Self { players, shape, drawing, planes: survey.planes, scales: vec![(0.0, 1.0); count] };
        let numbers_of = |position: &&P| {
            let mut features = Features::default();
            layout.read(*position, false, &mut features);
            features.numbers
        };
        let all: Vec<_> = samples.iter().map(numbers_of).collect();
        layout.scales = (0..count).map(|slot| scale_of(&Vec::from_iter(all.iter().map(|each| each[slot])))).collect();
        layout
    }

    pub fn reads_board(&self) -> bool {
        self.drawing.is_some()
    }

    /// Whether a position looks like those of the survey. One on a board of another size does not.
    pub fn fits(&self, position: &impl Position) -> bool {
        self.shape.fits(position.state())
    }

    pub(super) fn read(&self, position: &impl Position, with_moves: bool, features: &mut Features) {
        let (players, mover) = (self.players, position.mover());
        features.numbers.clear();
        features.numbers.resize(self.scales.len(), 0.0);
        features.cells.clear();
        features.cells.resize(self.planes.iter().map(Plane::cells).sum(), EDGE);
        features.tokens.clear();
        features.moves.clear();
        features.mover = mover.map_or(players as u8, |player| player.0);
        mover.inspect(|player| features.add_number(player.index(), 1.0));
        for player in 0..players {
            features.add_number(players + player, position.scores().map_or(0.0, |scores| scores[player]));
            features.add_number(2 * players + player, position.estimate().map_or(0.0, |each| each[player].into()));
        }
        self.shape.read(position.state(), 0, &self.planes, features);
        if let Some((drawing, board)) = self.drawing.as_ref().zip(position.board()) {
            drawing.read(board, self.planes.last(), features);
        }
        let (mut slot, mut start) = (self.first_count(), 0);
        for plane in &self.planes {
            for &code in features.cells[start..start + plane.cells()].iter().filter(|&&code| code != EDGE) {
                features.numbers[slot + usize::from(code) - 1] += 1.0;
            }
            (slot, start) = (slot + plane.symbols.len(), start + plane.cells());
        }
        if let Some(player) = mover.filter(|_| with_moves) {
            let (seed, count) = (mix(0, player.0.into()), position.move_count().min(MAX_MOVES));
            features.moves.extend((0..count).map(|index| hash_text(seed, position.name(index)) as u32));
        }
    }

    /// The slots of the numbers that stand in the state.
    pub(super) fn own_numbers(&self) -> Range<usize> {
        3 * self.players..self.first_count()
    }

    /// The slots of the scores, and of how many there are of each symbol.
    pub(super) fn count_slots(&self) -> Vec<usize> {
        (self.players..2 * self.players).chain(self.first_count()..self.scales.len()).collect()
    }

    /// The numbers in those.
    pub(super) fn counts(&self, position: &impl Position) -> Vec<f32> {
        let mut features = Features::default();
        self.read(position, false, &mut features);
        self.count_slots().into_iter().map(|slot| features.numbers[slot]).collect()
    }

    /// The slot of the first count of a plane's symbol.
    pub(super) fn first_count(&self) -> usize {
        self.scales.len() - self.planes.iter().map(|plane| plane.symbols.len()).sum::<usize>()
    }

    /// Whether one that was read from a file is within the limits that a survey keeps to.
    pub(super) fn is_sound(&self) -> bool {
        (1..=super::MAX_PLAYERS).contains(&self.players)
            && self.planes.len() <= MAX_PLANES
            && self.planes.iter().all(Plane::is_sound)
            && self.scales.len() <= MAX_NUMBERS
            && self.scales.len()
                >= 3 * self.players + self.planes.iter().map(|plane| plane.symbols.len()).sum::<usize>()
    }
}

fn scale_of(numbers: &[f32]) -> (f32, f32) {
    let mean_of =
        |term: &dyn Fn(f64) -> f64| numbers.iter().map(|&each| term(each.into())).sum::<f64>() / numbers.len() as f64;
    let mean = mean_of(&|number| number);
    let deviation = mean_of(&|number| (number - mean) * (number - mean)).sqrt();
    // A count that seldom changes must not seem huge when it does.
    let least = if numbers.iter().all(|number| number.fract() == 0.0) { 1.0 } else { 1e-6 * mean.abs().max(1e-3) };
    (mean as f32, (1.0 / deviation.max(least)) as f32)
}
