//! Which pixels of a picture are solid.
//!
//! Dithered alpha stands for translucency. Traced as it is, it gives a hole or an island for every few pixels, so
//! its gaps are filled by a morphological closing.

use crate::defs::Picture;
use glam::IVec2;

/// Pixels. A closing fills gaps of up to twice its radius.
const MAX_RADIUS: usize = 2;
/// Clear pixels on every side, so that dilation neither wraps around a row nor reaches the ends.
const PADDING: usize = MAX_RADIUS + 1;
/// A closing is kept only if it removes this many of the outline's corners, and at least half of them.
const DITHER_CORNERS: usize = 4_000;

pub(super) struct Coverage {
    /// In rows from the bottom, with padding.
    solid: Vec<bool>,
    stride: usize,
}

impl Coverage {
    pub fn of(picture: &Picture, min_alpha: u8) -> Self {
        let stride = picture.width as usize + 2 * PADDING;
        let mut solid = vec![false; stride * (picture.height as usize + 2 * PADDING)];
        let rows = picture.pixels.chunks(picture.width as usize).rev();
        for (row, pixels) in solid.chunks_mut(stride).skip(PADDING).zip(rows) {
            row[PADDING..].iter_mut().zip(pixels).for_each(|(solid, pixel)| *solid = pixel[3] >= min_alpha);
        }
        Self { solid, stride }.without_dither()
    }

    /// `pixel` is counted from the bottom left, and may be just outside the picture.
    pub fn is_solid(&self, pixel: IVec2) -> bool {
        let [x, y] = (pixel + PADDING as i32).to_array().map(|index| index as usize);
        self.solid[y * self.stride + x]
    }

    fn without_dither(mut self) -> Self {
        let mut corners = self.corner_count();
        for radius in 1..=MAX_RADIUS {
            if corners < DITHER_CORNERS {
                break;
            }
            let closed = self.filtered(radius, |a, b| a | b).filtered(radius, |a, b| a & b);
            let left = closed.corner_count();
            if left + DITHER_CORNERS <= corners && 2 * left <= corners {
                (self, corners) = (closed, left);
            }
        }
        self
    }

    /// Combines the square around each pixel: a dilation with "or", and an erosion with "and".
    fn filtered(&self, radius: usize, combine: impl Fn(bool, bool) -> bool) -> Self {
        let mut solid = self.solid.clone();
        for step in [1, self.stride].repeat(radius) {
            let old = solid.clone();
            for (middle, (&before, &after)) in solid[step..].iter_mut().zip(old.iter().zip(&old[2 * step..])) {
                *middle = combine(*middle, combine(before, after));
            }
        }
        Self { solid, stride: self.stride }
    }

    fn corner_count(&self) -> usize {
        // The mixed second difference of four pixels is 1 at a corner, and 2 where two corners touch.
        let corners = |(low, high): (&[bool], &[bool])| {
            (i8::from(low[0]) - i8::from(low[1]) - i8::from(high[0]) + i8::from(high[1])).unsigned_abs() as usize
        };
        self.solid.windows(2).zip(self.solid[self.stride..].windows(2)).map(corners).sum()
    }
}
