//! Names the colours of a board's cells. A cell is sure only if it looks like the board's other cells of its colour,
//! allowing for the gloss around it and for a territory's pulse.

use std::array::from_fn;

use super::palette::{BLACK, PALETTE, Rgb, median};
use super::survey::Cell;
use super::tint::Tint;
use super::{CELLS, COLUMNS, around, beside, shape};

/// The start cells of the phone's owner and of the opponent.
const CORNERS: [usize; 2] = [CELLS - COLUMNS, COLUMNS - 1];
/// How far cells of one colour differ in a clean picture, gloss aside.
const TOLERANCE: f32 = 24.0;
/// The most that gloss may add to that.
const GLOSS: f32 = 50.0;
/// How far neighbours in a territory may differ.
const STEP: f32 = 36.0;

/// A cell as it would be on a screen at full brightness, and the colour that it can be.
#[derive(Clone, Copy)]
struct Named {
    color: Rgb,
    name: u8,
}

/// The colour of each cell that is sure. Compression may have moved each by `bleed`.
pub(super) fn name(cells: &[Option<Cell>; CELLS], bleed: f32) -> [Option<u8>; CELLS] {
    let gain = 1.0 / brightness(cells);
    let named = cells.map(|cell| {
        let color = cell?.color.scaled(gain);
        Some(Named { color, name: color.name(bleed)? })
    });
    let owners = owners(&named);
    let free: [Option<Named>; CELLS] = from_fn(|cell| named[cell].filter(|_| owners[cell].is_none()));
    let usual: [Option<Rgb>; 6] = from_fn(|name| {
        let peers = free.iter().flatten().filter(|peer| usize::from(peer.name) == name);
        Rgb::median(&peers.map(|peer| peer.color).collect::<Vec<_>>())
    });
    let lift = |cell: Named| usual[usize::from(cell.name)].map_or(0.0, |usual| cell.color.lift(usual));
    let noise = median(free.iter().flatten().map(|&cell| lift(cell).abs())).unwrap_or(0.0);
    let tolerance = TOLERANCE + noise.min(TOLERANCE);
    let shaped = shape::squares(cells, &owners.map(|owner| owner == Some(0)));
    let seen = |cell: usize| Some((cells[cell]?.color, named[cell]?.name));
    let tint = Tint::of((0..CELLS).filter(|&cell| owners[cell] != Some(0)).filter_map(seen));

    from_fn(|cell| {
        let this = named[cell]?;
        let (black, standard) = (this.name == BLACK, PALETTE[usize::from(this.name)]);
        let (darker, lighter) = match owners[cell] {
            // A light grey is believed only where the game shows one: in the owner's territory.
            Some(owner) => (GLOSS, if black && owner == 1 { TOLERANCE } else { f32::INFINITY }),
            // Only cells of other colours can show gloss, or a wide sticker would vouch for itself.
            None => (around(cell).filter_map(|other| free[other]).filter(|other| other.name != this.name))
                .map(|other| (1.5 * lift(other)).clamp(-GLOSS, GLOSS))
                .fold((0.0f32, 0.0f32), |(darker, lighter), gloss| (darker.max(-gloss), lighter.max(gloss))),
        };
        // Shade makes any colour a dark or tinted grey.
        let darker = if black && (this.color.value() < 50.0 || this.color.chroma() > 12.0) { 0.0 } else { darker };
        let like_peers = usual[usize::from(this.name)].is_none_or(|usual| {
            // Light turns a hue only by saturating a channel, which the gloss may have darkened again in a territory.
            let saturated = if owners[cell].is_some() {
                this.color.value() > 215.0
            } else {
                this.color.value().min(usual.value()) > 252.0
            };
            let within = |slack: f32, lift: f32| (-slack - darker..=slack + lighter).contains(&lift);
            within(tolerance, this.color.luma() - usual.luma())
                && (0..3).all(|i| within(tolerance + bleed, this.color.0[i] - usual.0[i]))
                && (black || saturated || this.color.tint(usual) <= tolerance + bleed - TOLERANCE / 3.0)
        });
        // The palette judges a cell that has few peers or none.
        let like_palette = if black {
            owners[cell] == Some(0) || this.color.value() < 125.0
        } else {
            this.color.value() > 0.6 * standard.value()
                && (owners[cell].is_some() || this.color.chroma() > 0.45 * standard.chroma())
        };
        let (color, pulses) = (cells[cell]?.color, owners[cell].is_some());
        (like_peers && like_palette && shaped[cell] && tint.confirms(color, this.name, pulses)).then_some(this.name)
    })
}

/// The screen's brightness, up to 1.
fn brightness(cells: &[Option<Cell>; CELLS]) -> f32 {
    let ratios = cells.iter().flatten().filter_map(|cell| {
        let nearest = cell.color.nearest().filter(|&nearest| nearest != BLACK)?;
        Some(cell.color.value() / PALETTE[usize::from(nearest)].value())
    });
    median(ratios).unwrap_or(1.0).clamp(0.25, 1.0)
}

/// Whose territory each cell is in. A territory pulses as a whole, so it ends at any sudden change of shade.
fn owners(named: &[Option<Named>; CELLS]) -> [Option<usize>; CELLS] {
    let mut owners = [None; CELLS];
    for (owner, corner) in CORNERS.into_iter().enumerate() {
        let mut stack = vec![corner];
        while let Some(cell) = stack.pop() {
            let (Some(this), None) = (named[cell], owners[cell]) else { continue };
            owners[cell] = Some(owner);
            let alike = |other: Named| other.name == this.name && other.color.distance(this.color) <= STEP;
            stack.extend(beside(cell).filter(|&other| named[other].is_some_and(alike)));
        }
    }
    owners
}
