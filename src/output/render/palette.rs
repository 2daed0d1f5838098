//! Colour quantisation, for one frame of a GIF.

use color_quant::NeuQuant;
use std::collections::HashMap;

/// A GIF's palette has 256 entries. The last is kept for pixels that have not changed.
pub(super) const TRANSPARENT: u8 = 255;
const MAX_COLORS: usize = TRANSPARENT as usize;

/// A palette for some pixels, as red, green and blue bytes, and each pixel's index in it.
///
/// Give it only the pixels that will show. A palette that is spent on the others leaves trails where things have moved.
pub(super) fn quantise(pixels: &[[u8; 3]]) -> (Vec<u8>, Vec<u8>) {
    /// Pixels that the palette is trained on.
    const SAMPLES: usize = 12_000;
    let mut colors = pixels.to_vec();
    colors.sort_unstable();
    colors.dedup();
    let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, 255];
    let (mut palette, index_of): (Vec<u8>, HashMap<[u8; 3], u8>) = if colors.len() <= MAX_COLORS {
        (colors.as_flattened().to_vec(), colors.into_iter().zip(0..=u8::MAX).collect())
    } else {
        // Half go by area, and half by distinct colour, so that a small bright thing is not lost in a large sky.
        let spread = |all: &[[u8; 3]], sample: usize| all[sample * all.len() / SAMPLES];
        let samples = (0..SAMPLES).map(|sample| spread(if sample % 2 == 0 { pixels } else { &colors }, sample));
        let network = NeuQuant::new(1, MAX_COLORS, &samples.flat_map(opaque).collect::<Vec<_>>());
        (
            network.color_map_rgb(),
            colors.into_iter().map(|color| (color, network.index_of(&opaque(color)) as u8)).collect(),
        )
    };
    palette.resize(3 * (MAX_COLORS + 1), 0);
    (palette, pixels.iter().map(|pixel| index_of[pixel]).collect())
}
