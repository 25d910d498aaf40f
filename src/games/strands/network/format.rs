//! The file of quantised weights, read in place. `training/quantise.py` writes it, and `docs/strands-network.md`
//! gives the layout.

use crate::cpu::{LANES, Line};

/// The magic number, which ends in the version of the format.
const MAGIC: [u8; 8] = *b"STRNET02";
/// The most channels that a layer may have.
pub(super) const CHANNELS: usize = 64;
/// An activation of 1.0.
pub(super) const ONE: f32 = 512.0;

/// Aligns its contents with the lines of the cache.
#[repr(C, align(64))]
pub(super) struct Aligned<T: ?Sized>(pub T);

/// The layers of a file, in the order in which they run.
#[derive(Clone, Copy)]
pub(super) struct Layers {
    pub blocks: usize,
    unread: &'static [Line],
}

#[derive(Clone, Copy)]
pub(super) struct Layer {
    /// Half the number of input channels.
    pub pairs: usize,
    /// The number of output channels, divided by `LANES`.
    pub groups: usize,
    /// The bits by which a sum is shifted to give an activation.
    pub shift: u32,
    pub ceiling: i16,
    lines: &'static [Line],
}

/// The part of a layer that computes `LANES` output channels.
pub(super) struct Group {
    pub bias: &'static Line,
    pub floor: &'static Line,
    /// A line for each pair of inputs, or in a convolution, half a line for each input and tap.
    pub weights: &'static [Line],
}

/// One of the `u32` fields of a header.
const fn field(header: &Line, index: usize) -> usize {
    u32::from_le_bytes(header.as_chunks().0[index]) as usize
}

impl Layers {
    /// Checks every header, so that a constant made from a wrong file does not compile.
    pub const fn new(file: &'static Aligned<[u8]>) -> Self {
        let (header, unread) = file.0.as_chunks().0.split_first().expect("the weights file has no header");
        let magic = u64::from_le_bytes(header.as_chunks().0[0]);
        assert!(magic == u64::from_le_bytes(MAGIC), "the weights file is of another format or version");
        let layers = Self { blocks: field(header, 2), unread };
        let (mut rest, mut count) = (layers, 0);
        while !rest.unread.is_empty() {
            assert!(rest.read().groups * LANES <= CHANNELS, "a layer has more channels than `CHANNELS`");
            count += 1;
        }
        assert!(count == 3 * layers.blocks + 4, "the weights file has the wrong number of layers");
        layers
    }

    pub const fn read(&mut self) -> Layer {
        let (header, rest) = self.unread.split_first().expect("the weights file has too few layers");
        let (taps, pairs, groups) = (field(header, 0), field(header, 1), field(header, 2));
        let (lines, rest) = rest.split_at(groups * (2 + taps * pairs));
        self.unread = rest;
        Layer { pairs, groups, shift: field(header, 3) as u32, ceiling: field(header, 4) as i16, lines }
    }
}

impl Layer {
    #[inline(always)]
    pub fn group(&self, index: usize) -> Group {
        let length = self.lines.len() / self.groups;
        let lines = &self.lines[index * length..][..length];
        Group { bias: &lines[0], floor: &lines[1], weights: &lines[2..] }
    }
}
