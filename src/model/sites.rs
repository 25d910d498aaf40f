//! The rows of weights that a network adds up at each cell of the board: one for the pattern along each of eight rays,
//! one for the cell's place, and one for the number of moves that start or end there.

use super::plane::{EDGE, Plane};
use super::{Features, Layout};

const DIRECTIONS: [(isize, isize); 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];
/// A ray has as many cells, its own included, as these limits on its length and on the patterns allow.
const RAY: (u32, usize) = (4, 1300);
/// The counts of moves at a cell that are told apart.
const MOBILITIES: usize = 5;

/// A plane of the size of the largest, and where its parts start.
#[derive(Clone)]
struct Layer {
    first_cell: usize,
    codes: usize,
    length: u32,
    patterns: usize,
    first_ray: usize,
    first_place: usize,
}

#[derive(Clone, Default)]
pub(super) struct Sites {
    layers: Vec<Layer>,
    width: usize,
    height: usize,
    /// The cells that have a site, and the site of each cell.
    pub live: Vec<u16>,
    pub site_of: Vec<Option<u16>>,
    /// With two players, each mover has rays of their own.
    sides: usize,
    first_mobility: usize,
    pub row_count: usize,
    /// The orbit of each cell.
    orbits: Vec<usize>,
}

impl Sites {
    pub fn new(layout: &Layout) -> Self {
        let size = |plane: &&Plane| (plane.height > 1, plane.cells());
        let Some(main) = layout.planes.iter().rev().max_by_key(size) else { return Self::default() };
        let (sides, mut layers, mut first_cell, mut rows) = (if layout.players == 2 { 2 } else { 1 }, vec![], 0, 0);
        let is_layer = |plane: &&Plane| (plane.width, plane.height) == (main.width, main.height);
        let (most, mut live) = (RAY.1 / layout.planes.iter().filter(is_layer).count(), vec![]);
        for plane in &layout.planes {
            if is_layer(&plane) {
                let codes = plane.codes();
                let length = (2..=RAY.0).rev().find(|&length| codes.pow(length) <= most).unwrap_or(1);
                let (patterns, first_place) = (codes.pow(length), rows + sides * 8 * codes.pow(length));
                layers.push(Layer { first_cell, codes, length, patterns, first_ray: rows, first_place });
                rows = first_place + plane.cells() * codes;
                live.extend(&plane.live);
            }
            first_cell += plane.cells();
        }
        live.sort_unstable();
        live.dedup();
        let site_of =
            (0..main.cells() as u16).map(|cell| live.binary_search(&cell).ok().map(|site| site as u16)).collect();
        let (row_count, orbits) = (
            rows + (layout.players + 1) * MOBILITIES * layers[0].codes,
            (0..main.cells()).map(|cell| main.orbit(cell)).collect(),
        );
        Self {
            layers,
            width: main.width,
            height: main.height,
            live,
            site_of,
            sides,
            first_mobility: rows,
            row_count,
            orbits,
        }
    }

    /// The rows that are not rays start at random, so that the network's channels differ.
    pub fn is_ray(&self, row: usize) -> bool {
        self.layers.iter().any(|layer| (layer.first_ray..layer.first_place).contains(&row))
    }

    /// Sets of rows that also learn together: a pattern in the four straight or slanting directions, and a cell with
    /// its mirror images. Where a game has no such symmetry, each row's own steps make up for it.
    pub fn ties(&self) -> Vec<Vec<u32>> {
        let mut ties = vec![];
        for layer in &self.layers {
            for (group, pattern) in
                (0..2 * self.sides).flat_map(|group| (0..layer.patterns).map(move |each| (group, each)))
            {
                ties.push(
                    (0..4)
                        .map(|turn| (layer.first_ray + (4 * group + turn) * layer.patterns + pattern) as u32)
                        .collect(),
                );
            }
            let mut places = vec![vec![]; self.orbits.len() * layer.codes];
            for (cell, code) in (0..self.orbits.len()).flat_map(|cell| (0..layer.codes).map(move |code| (cell, code))) {
                places[self.orbits[cell] * layer.codes + code]
                    .push((layer.first_place + cell * layer.codes + code) as u32);
            }
            ties.extend(places.into_iter().filter(|rows| rows.len() > 1));
        }
        ties
    }

    /// The cells that differ between two positions.
    pub fn changes(&self, before: &Features, after: &Features) -> Vec<u16> {
        let differs = |cell: usize| {
            self.layers
                .iter()
                .any(|layer| before.cells[layer.first_cell + cell] != after.cells[layer.first_cell + cell])
        };
        self.live.iter().copied().filter(|&cell| differs(cell.into())).collect()
    }

    pub fn rows_per_site(&self) -> usize {
        self.layers.len() * (DIRECTIONS.len() + 1) + 1
    }

    /// Lists the rows of each site in turn. `mobility` has the number of moves at each site.
    #[inline(always)]
    pub fn list(&self, features: &Features, mobility: &[u8], work: &mut Work, rows: &mut Vec<u32>) {
        let (per_site, mover) = (self.rows_per_site(), usize::from(features.mover));
        rows.clear();
        rows.resize(self.live.len() * per_site, 0);
        for (number, layer) in self.layers.iter().enumerate() {
            let (cells, margin) = (&features.cells[layer.first_cell..], layer.length as usize - 1);
            // With a margin round the board, a ray is the same offsets from every cell.
            let stride = self.width + margin;
            let (first, span) = (margin * stride + margin, self.height * stride);
            work.padded.clear();
            work.padded.resize(2 * first + span, EDGE.into());
            for row in 0..self.height {
                for (padded, &code) in
                    work.padded[first + row * stride..].iter_mut().zip(&cells[row * self.width..][..self.width])
                {
                    *padded = code.into();
                }
            }
            work.places.clear();
            for &cell in &self.live {
                work.places.push(u32::from(cell) + u32::from(cell) / self.width as u32 * margin as u32);
            }
            for (direction, (down, right)) in DIRECTIONS.into_iter().enumerate() {
                work.patterns.clear();
                work.patterns.extend_from_slice(&work.padded[first..][..span]);
                for far in 1..=margin as isize {
                    let shifted = &work.padded[first.wrapping_add_signed(far * (down * stride as isize + right))..];
                    for (pattern, &code) in work.patterns.iter_mut().zip(shifted) {
                        *pattern = *pattern * layer.codes as u16 + code;
                    }
                }
                let base = (layer.first_ray + (mover % self.sides * 8 + direction) * layer.patterns) as u32;
                for (rows, &place) in rows.chunks_exact_mut(per_site).zip(&work.places) {
                    rows[9 * number + direction] = base + u32::from(work.patterns[place as usize]);
                }
            }
            for ((rows, &cell), &moves) in rows.chunks_exact_mut(per_site).zip(&self.live).zip(mobility) {
                let code = usize::from(cells[usize::from(cell)]);
                rows[9 * number + 8] = (layer.first_place + usize::from(cell) * layer.codes + code) as u32;
                if number == 0 {
                    let moves = usize::from(moves).min(MOBILITIES - 1);
                    rows[per_site - 1] =
                        (self.first_mobility + (mover * MOBILITIES + moves) * layer.codes + code) as u32;
                }
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Work {
    padded: Vec<u16>,
    patterns: Vec<u16>,
    places: Vec<u32>,
}
