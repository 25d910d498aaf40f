//! Playouts, eight at a time, each in a vector lane.
//!
//! Every playout ranks the cells at random once, as a few planes of bits. Each stone then goes on the best-ranked cell
//! among the urgent ones, or among all if none is. All lanes fill one cell a step, so they end together.

use super::game::{State, Strands};
use super::hex::Cells;
use super::policy::urgent;
use super::scoring::{break_tie, largest_group};
use crate::cpu::{Bits, Kernel, Lanes, Multiword, Stored, Vectors, each};
use crate::games::{Player, Playouts, Rng};
use std::cmp::Ordering;

pub(super) const BATCH: usize = 8;
const RANK_BITS: usize = 5;
/// The points of a win above a draw, by its lead. A narrow win is partly luck, so fewer points for it reduce variance.
const POINTS_BY_LEAD: [i8; 16] = [1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7];

/// The final boards and results of a batch of playouts.
pub(super) struct BatchResults<const W: usize> {
    /// Player 0's stones: each word of the board, by playout.
    black: [[u64; BATCH]; W],
    /// Player 0's lead in largest groups.
    pub margins: [i32; BATCH],
    /// What each playout is worth to player 0, out of [`Playouts::FULL_POINTS`].
    pub points: [u8; BATCH],
}

impl<const W: usize> BatchResults<W> {
    #[inline(always)]
    pub fn black(&self, playout: usize) -> Cells<W> {
        Multiword(each!([0; W], |word| self.black[word][playout]))
    }

    /// Counts the results, and for RAVE who got each of the `empty` cells.
    pub fn tally(&self, empty: Cells<W>, playouts: &mut Playouts) {
        /// Spreads the 8 bits of a byte over the 8 bytes of a word, so that one addition counts 8 cells.
        const SPREAD: [u64; 256] = each!([0; 256], |byte| {
            ((byte as u64 * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201).wrapping_add(0x7F7F_7F7F_7F7F_7F7F) >> 7
                & 0x0101_0101_0101_0101
        });
        let mut total = 0;
        for (&points, &margin) in self.points.iter().zip(&self.margins) {
            playouts.record(f32::from(points) / f32::from(Playouts::FULL_POINTS), margin as f32);
            total += u64::from(points);
        }
        for first_cell in (0..64 * W).step_by(8) {
            let byte = |word: u64| SPREAD[usize::from((word >> (first_cell % 64)) as u8)];
            let (open, mut taken, mut won) = (byte(empty.0[first_cell / 64]), 0, 0);
            for (&word, &points) in self.black[first_cell / 64].iter().zip(&self.points) {
                taken += byte(word) & open;
                won += (byte(word) & open) * u64::from(points);
            }
            // White got every cell that Black did not, and the points that Black did not.
            let white_taken = open * BATCH as u64 - taken;
            let white_won = u64::from(Playouts::FULL_POINTS) * white_taken - (open * total - won);
            for (player, (taken, won)) in [(taken, won), (white_taken, white_won)].into_iter().enumerate() {
                playouts.taken[player][first_cell..][..8].copy_from_slice(&taken.to_le_bytes());
                playouts.points[player][first_cell..][..8].copy_from_slice(&won.to_le_bytes().map(u16::from));
            }
        }
    }
}

pub(super) struct PlayOut<'a, const W: usize>(pub &'a Strands<W>, pub &'a State<W>, pub &'a mut Rng);

impl<const W: usize> Kernel for PlayOut<'_, W> {
    type Output = BatchResults<W>;

    #[inline(always)]
    fn run<V: Vectors>(self) -> BatchResults<W> {
        let PlayOut(game, state, rng) = self;
        let seeds = each!([0; BATCH], |_i| rng.bits() | 1);
        let (mut black, mut margins) = ([[0; BATCH]; W], [0; BATCH]);
        for first in (0..BATCH).step_by(V::Batch::COUNT) {
            let stones = fill_board(game, state, V::Batch::load(&seeds[first..]));
            let (all, centre) = (Multiword::splat(game.all), Multiword::splat(game.centre));
            largest_group(stones, centre).sub(largest_group(all.and_not(stones), centre)).store(&mut margins[first..]);
            for (word, stored) in black.iter_mut().enumerate() {
                stones.0[word].store(&mut stored[first..]);
            }
        }
        let mut results = BatchResults { black, margins: each!([0; BATCH], |i| margins[i] as i32), points: [0; BATCH] };
        for playout in 0..BATCH {
            let black = results.black(playout);
            let result = match results.margins[playout].cmp(&0) {
                Ordering::Equal => break_tie(game.rules.tie_break, black, game.all.and_not(black)),
                clear => clear,
            };
            let lead = results.margins[playout].unsigned_abs() as usize;
            let above_half = POINTS_BY_LEAD[lead.min(POINTS_BY_LEAD.len() - 1)];
            results.points[playout] = (Playouts::FULL_POINTS / 2).wrapping_add_signed(result as i8 * above_half);
        }
        results
    }
}

/// Xorshift (Marsaglia, 2003), which needs no multiplication in the lanes.
#[inline(always)]
fn random_cells<L: Lanes, const W: usize>(seed: &mut L) -> Multiword<L, W> {
    Multiword(each!([*seed; W], |_i| {
        *seed = *seed ^ seed.shl(13);
        *seed = *seed ^ seed.shr(7);
        *seed = *seed ^ seed.shl(17);
        *seed
    }))
}

/// Plays to the end, and returns player 0's stones.
#[inline(always)]
fn fill_board<L: Lanes, const W: usize>(game: &Strands<W>, state: &State<W>, mut seed: L) -> Multiword<L, W> {
    let (zero, one) = (L::splat(0), L::splat(1));
    let ranks = each!([Multiword::splat(Cells::EMPTY); RANK_BITS], |_i| random_cells::<L, W>(&mut seed));
    let sampled = random_cells(&mut seed) | (random_cells(&mut seed) & random_cells(&mut seed));
    let (mut black, mut white) = (Multiword::<L, W>::splat(state.stones[0]), Multiword::splat(state.stones[1]));
    let mut empty = Multiword::splat(game.empty(state));
    let mut white_moves = L::splat(if state.player == Player(0) { 0 } else { u64::MAX });
    // The empty cells of the number being covered, and the stones left to place on them.
    let (number, left) = if state.is_opening() { (2, 1) } else { (state.number, state.left) };
    let (mut pool, mut left) = (Multiword::splat(game.numbered[usize::from(number)]) & empty, L::splat(left.into()));
    for _ in 0..game.empty(state).size() {
        let mut stone = Multiword::select(left, pool, empty).prefer(urgent([black, white], sampled));
        for &rank in &ranks {
            stone = stone.prefer(rank);
        }
        stone = stone.lowest();
        let (mut same_number, mut number) = (empty.and_not(stone), zero);
        for (bit, &plane) in game.number_planes.iter().enumerate().take(game.number_bits) {
            let plane = Multiword::splat(plane);
            let clear = (stone & plane).occupied().eq_zero();
            (same_number, number) =
                (same_number & (plane ^ Multiword([clear; W])), number | L::splat(1 << bit).and_not(clear));
        }
        let white_stone = stone & Multiword([white_moves; W]);
        (black, white, empty) = (black | (stone ^ white_stone), white | white_stone, empty.and_not(stone));
        pool = same_number;
        left = (left | (number & left.eq_zero())).sub(one).and_not(pool.occupied().eq_zero());
        white_moves = white_moves ^ left.eq_zero();
    }
    black
}

impl<const W: usize> Strands<W> {
    /// How often `player` ends up with each cell when the game is played out.
    pub(super) fn estimate_ownership(&self, state: &State<W>, player: Player) -> Vec<Vec<f64>> {
        const BATCHES: usize = 16;
        let (mut counts, mut rng) = ([0u32; 256], Rng::new(0));
        for _ in 0..BATCHES {
            let results = self.isa.run(PlayOut(self, state, &mut rng));
            for black in (0..BATCH).map(|playout| results.black(playout)) {
                (if player == Player(0) { black } else { self.all.and_not(black) }).for_each(|cell| counts[cell] += 1);
            }
        }
        let share = |row, place| f64::from(counts[self.cell(row, place)]) / (BATCHES * BATCH) as f64;
        let rows = self.layout.lengths().into_iter().enumerate();
        rows.map(|(row, length)| (0..length).map(|place| share(row, place)).collect()).collect()
    }
}
