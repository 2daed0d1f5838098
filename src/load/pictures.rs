//! Picture files to pixels.

use crate::defs::{Picture, limits};
use image::{ImageError, ImageReader};
use std::collections::VecDeque;
use std::io::Cursor;

#[derive(Debug, thiserror::Error)]
pub(super) enum DecodeError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is over {} pixels wide or high", limits::PICTURE_SIDE)]
    TooLarge,
    #[error("it is not a PNG, JPEG, WebP or GIF picture")]
    UnknownFormat,
    #[error("it is damaged ({0})")]
    Damaged(ImageError),
}

pub(super) fn decode(bytes: &[u8]) -> Result<Picture, DecodeError> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut bounds = image::Limits::default();
    (bounds.max_image_width, bounds.max_image_height) = (Some(limits::PICTURE_SIDE), Some(limits::PICTURE_SIDE));
    reader.limits(bounds);
    let image = reader.decode().map_err(|error| match error {
        ImageError::Limits(_) => DecodeError::TooLarge,
        ImageError::Unsupported(_) => DecodeError::UnknownFormat,
        other => DecodeError::Damaged(other),
    })?;
    let image = image.into_rgba8();
    let mut pixels = image.as_raw().as_chunks().0.to_vec();
    bleed_colours(&mut pixels, image.width() as usize);
    Ok(Picture::new(image.width(), image.height(), pixels, false))
}

/// Gives each invisible pixel the colour of the nearest visible one. Filtering mixes them in at
/// the edges, where the black that editors leave would show as a dark fringe.
fn bleed_colours(pixels: &mut [[u8; 4]], width: usize) {
    let mut coloured: Vec<bool> = pixels.iter().map(|pixel| pixel[3] > 0).collect();
    let mut front: VecDeque<usize> = (0..pixels.len()).filter(|&index| coloured[index]).collect();
    while let Some(index) = front.pop_front() {
        let (left, right) = ((index % width > 0).then(|| index - 1), (index % width + 1 < width).then_some(index + 1));
        for next in [left, right, index.checked_sub(width), Some(index + width)].into_iter().flatten() {
            if coloured.get(next) == Some(&false) {
                coloured[next] = true;
                let [red, green, blue, _] = pixels[index];
                pixels[next] = [red, green, blue, 0];
                front.push_back(next);
            }
        }
    }
}
