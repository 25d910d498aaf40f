//! Seeded layouts, in which each ring has a fixed stock of numbers in a random order.

use crate::games::Rng;

/// For each side from 3, and each ring from the centre: how many cells bear each number from 1. Sides 6 and 7 have
/// the stocks of AbstractPlay's random boards, and the others are made to resemble them.
const RINGS: [&[&[usize]]; 6] = [
    &[&[1], &[2, 4], &[0, 6, 6]],
    &[&[1], &[2, 4], &[0, 9, 3], &[0, 0, 12, 6]],
    &[&[1], &[2, 4], &[0, 11, 1], &[0, 4, 14], &[0, 0, 4, 14, 6]],
    &[&[1], &[2, 4], &[0, 11, 1], &[0, 12, 6], &[0, 0, 22, 2], &[0, 0, 0, 10, 20]],
    &[&[1], &[3, 3], &[5, 7], &[1, 17], &[0, 15, 9], &[0, 0, 28, 2], &[0, 0, 0, 8, 28]],
    &[&[1], &[3, 3], &[5, 7], &[1, 17], &[0, 22, 2], &[0, 15, 15], &[0, 0, 33, 3], &[0, 0, 0, 10, 32]],
];

/// The rows of a layout of side 3 to 8, joined by `/`. A ring's corners take its highest numbers.
pub(super) fn random_layout(side: usize, rng: &mut Rng) -> Option<String> {
    let (rings, radius) = (RINGS.get(side.checked_sub(3)?)?, side as i32 - 1);
    let row = |y: i32| (-radius..=radius).filter(move |x| (x + y).abs() <= radius).map(move |x| [y, x, x + y]);
    let mut draws: Vec<_> = (-radius..=radius).flat_map(row).map(|cell| (cell, rng.bits())).collect();
    draws.sort_by_key(|&(cell, draw)| (cell.map(i32::abs).into_iter().max(), cell.contains(&0), draw));
    let stock = rings.iter().flat_map(|counts| ('1'..).zip(*counts));
    let numbers = stock.flat_map(|(number, &count)| std::iter::repeat_n(number, count));
    let mut cells: Vec<([i32; 3], char)> = draws.into_iter().map(|(cell, _)| cell).zip(numbers).collect();
    cells.sort_unstable();
    let rows = cells.chunk_by(|one, next| one.0[0] == next.0[0]).map(|row| row.iter().map(|cell| cell.1).collect());
    Some(rows.collect::<Vec<String>>().join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stock_fills_its_ring() {
        for (side, rings) in (3..).zip(RINGS) {
            let sizes: Vec<usize> = rings.iter().map(|counts| counts.iter().sum()).collect();
            assert_eq!(sizes, (0..side).map(|ring| (6 * ring).max(1)).collect::<Vec<_>>());
        }
    }
}
