//! Speed, as ratios within one run. `docs/performance.md` gives the figures and the method.
//! `cargo bench -- NAME` runs one part.

mod pictures;
mod trusses;

use std::time::Instant;

/// The best time of each contender in s. They take turns, so that noise falls on all alike.
fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..40 {
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            let start = Instant::now();
            contender();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

fn main() {
    let parts: [(&str, fn()); 3] =
        [("trusses", trusses::run), ("soft", pictures::soft_bodies), ("shatter", pictures::shattering)];
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    parts
        .into_iter()
        .filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
        .for_each(|(_, run)| run());
}
