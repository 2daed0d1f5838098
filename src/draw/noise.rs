//! An integer hash, for randomness that is the same in every frame.

/// Uniform from 0 to 1, and the same for the same seed.
pub(super) fn noise(seed: u32) -> f32 {
    let mixed = (seed ^ 0x9E37_79B9).wrapping_mul(0x85EB_CA6B);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35);
    ((mixed ^ mixed >> 13) >> 8) as f32 / (1 << 24) as f32
}
