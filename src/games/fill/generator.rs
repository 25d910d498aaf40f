//! Boards from seeds. A seed gives the same board in every release, so nothing here may change.

use super::rules::{Preset, Rules};
use crate::games::Rng;

/// Draws cells row by row from SplitMix64, each uniformly among the colours open to it, in rising order.
/// Filler bars the colours above and to the left. If both corners get one colour, the next board is drawn.
pub(super) fn colors(rules: &Rules, width: usize, height: usize, seed: u64) -> Vec<u8> {
    let (mut rng, [first, second]) = (Rng::new(seed), rules.start_cells(width, height));
    loop {
        let mut colors: Vec<u8> = Vec::with_capacity(width * height);
        for cell in 0..width * height {
            let above = cell.checked_sub(width).map(|above| colors[above]);
            let left = (cell % width > 0).then(|| colors[cell - 1]);
            let allowed = |&color: &u8| rules.preset == Preset::Battle || ![above, left].contains(&Some(color));
            let open: Vec<u8> = (0..rules.color_count).filter(allowed).collect();
            colors.push(open[rng.below(open.len())]);
        }
        if colors[first] != colors[second] {
            return colors;
        }
    }
}
