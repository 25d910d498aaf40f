//! Finds the connected areas of one colour: cells and territories, but also buttons, backgrounds and the like.

use std::cmp::Reverse;

use super::palette::Rgb;
use super::picture::Picture;

/// A larger picture is scanned at every second or third pixel.
const MAX_SAMPLES: f32 = 4e6;
/// Only the largest patches are kept, which bounds the work on a busy picture.
const MAX_PATCHES: usize = 500;
const MIN_SIDE: usize = 4;

pub(super) struct Patch {
    /// The bounding box in pixels: left and right, then top and bottom.
    pub sides: [[f32; 2]; 2],
    /// Which of those sides are the picture's own, and so may be where a crop cut the patch.
    pub cut: [[bool; 2]; 2],
    /// Whether it fills its bounding box, as one cell does.
    pub solid: bool,
}

/// The patches, largest first.
pub(super) fn find(picture: &Picture) -> Vec<Patch> {
    let [width, height] = picture.size();
    let step = ((width * height / MAX_SAMPLES).sqrt().ceil() as usize).max(1);
    let (mut labels, stride) = label(picture, step);
    let (mut patches, mut stack) = (Vec::new(), Vec::new());
    for start in 0..labels.len() {
        let Some(color) = labels[start].take() else { continue };
        let (mut area, mut low, mut high) = (0, [usize::MAX; 2], [0; 2]);
        stack.push(start);
        // Floods a whole run of a row at a time.
        while let Some(at) = stack.pop() {
            let (mut first, mut last) = (at, at);
            while labels[first - 1] == Some(color) {
                first -= 1;
            }
            while labels[last + 1] == Some(color) {
                last += 1;
            }
            labels[first..=last].fill(None);
            for from in [first - stride, first + stride] {
                let mut in_run = false;
                for (next, label) in (from..).zip(&mut labels[from..=from + last - first]) {
                    let same = *label == Some(color);
                    if same && !in_run {
                        *label = None;
                        stack.push(next);
                    }
                    in_run = same;
                }
            }
            area += last + 1 - first;
            low = [low[0].min(first % stride - 1), low[1].min(at / stride - 1)];
            high = [high[0].max(last % stride), high[1].max(at / stride)];
        }
        let [across, down] = [high[0] - low[0], high[1] - low[1]];
        if across.min(down) >= MIN_SIDE && area * 5 >= across * down {
            let sides = [0, 1].map(|axis| [low[axis], high[axis]].map(|side| (side * step) as f32));
            let cut = [0, 1].map(|axis| [low[axis] == 0, sides[axis][1] >= picture.size()[axis]]);
            patches.push((area, Patch { sides, cut, solid: area * 10 >= across * down * 9 }));
        }
    }
    patches.sort_by_key(|&(area, _)| Reverse(area));
    patches.into_iter().take(MAX_PATCHES).map(|(_, patch)| patch).collect()
}

/// The nearest colour of every `step`th pixel, inside a border of none, and the length of a row.
fn label(picture: &Picture, step: usize) -> (Vec<Option<u8>>, usize) {
    let [columns, rows] = picture.size().map(|pixels| (pixels as usize).div_ceil(step));
    let stride = columns + 2;
    let mut labels = vec![None; stride * (rows + 2)];
    // Most pixels repeat the one before.
    let mut last = ([255; 3], None);
    for (labels, pixels) in labels.chunks_mut(stride).skip(1).zip(picture.0.rows().step_by(step)) {
        for (label, pixel) in labels[1..].iter_mut().zip(pixels.step_by(step)) {
            if pixel.0 != last.0 {
                last = (pixel.0, Rgb(pixel.0.map(f32::from)).nearest());
            }
            *label = last.1;
        }
    }
    (labels, stride)
}
