//! From a picture's alpha to its silhouette.

use super::coverage::Coverage;
use super::error::BakeError;
use crate::defs::{Picture, Silhouette, limits};
use crate::geom::{Polygon, Ring, clip, distance_to_segment, douglas_peucker, ring_area, shared_corners};
use glam::{DVec2, IVec2};
use std::collections::HashSet;
use std::sync::Arc;

pub(crate) struct TraceSettings {
    /// The size of a pixel in m.
    pub pixel: DVec2,
    /// From 0 to 255; at least 1.
    pub min_alpha: u8,
    /// The Douglas-Peucker tolerance, in pixels.
    pub tolerance: f64,
    /// The outward offset of the outline, in pixels.
    pub margin: f64,
}

/// Traces the contours of the alpha channel, simplifies them, offsets them by the margin and scales them to metres.
pub(crate) fn trace(picture: Arc<Picture>, tracing: &TraceSettings) -> Result<Silhouette, BakeError> {
    debug_assert!(tracing.min_alpha >= 1, "a fully transparent pixel is never solid");
    let size = picture.size().as_dvec2() * tracing.pixel;
    if tracing.pixel.min_element() < limits::MIN_PIXEL_SIZE || size.max_element() > limits::PICTURE_METRES {
        return Err(BakeError::SizeOutOfRange { size });
    }
    let contours = trace_contours(&picture, tracing.min_alpha)?;
    if contours.is_empty() {
        return Err(BakeError::Transparent);
    }
    // Pixel art keeps its every step.
    let (mut islands, deviation) = simplified(&contours, if picture.nearest_filter { 0.0 } else { tracing.tolerance });
    if tracing.margin != 0.0 {
        islands = clip::offset(&islands, tracing.margin);
    }
    let to_metres = |ring: &Ring| ring.iter().map(|&point| point * tracing.pixel - size / 2.0).collect::<Ring>();
    let islands = clip::fill(&islands.iter().flat_map(|island| &island.0).map(to_metres).collect::<Vec<_>>());
    if islands.is_empty() {
        return Err(BakeError::ErodedAway);
    }
    let fringe = if picture.nearest_filter { 0.0 } else { (deviation + 1.0) * tracing.pixel.max_element() };
    Ok(Silhouette::new(picture, size, islands, fringe))
}

/// Contour tracing along pixel edges (crack following), with 8-connected solids. In pixels from the bottom left.
fn trace_contours(picture: &Picture, min_alpha: u8) -> Result<Vec<Ring>, BakeError> {
    let size = IVec2::new(picture.width as i32, picture.height as i32);
    let index_of = |pixel: IVec2| ((size.y - 1 - pixel.y) * size.x + pixel.x) as usize;
    let coverage = Coverage::of(picture, min_alpha);
    let is_solid = |pixel: IVec2| coverage.is_solid(pixel);
    // The pixel on the left of the step that leaves a corner in a direction.
    let left_of = |corner: IVec2, heading: IVec2| corner + (heading + heading.perp() - 1) / 2;
    let mut bottom_edge_visited = vec![false; picture.pixels.len()];
    let (mut rings, mut corners) = (Vec::new(), 0);
    for start in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
        if !is_solid(start) || is_solid(start - IVec2::Y) || bottom_edge_visited[index_of(start)] {
            continue;
        }
        let (mut ring, mut at, mut heading) = (Ring::new(), start, IVec2::X);
        while ring.is_empty() || (at, heading) != (start, IVec2::X) {
            if heading == IVec2::X {
                bottom_edge_visited[index_of(at)] = true;
            }
            at += heading;
            if !is_solid(left_of(at, heading)) {
                heading = heading.perp();
            } else if is_solid(left_of(at, -heading.perp())) {
                heading = -heading.perp();
            } else {
                continue;
            }
            ring.push(at.as_dvec2());
        }
        corners += ring.len();
        if corners > limits::OUTLINE_CORNERS {
            return Err(BakeError::TooManyCorners);
        }
        rings.push(ring);
    }
    Ok(rings)
}

/// The simplified islands, and their greatest deviation in pixels. The tolerance is tightened until no island
/// or hole is lost, none crosses another, and each keeps its area.
fn simplified(contours: &[Ring], mut tolerance: f64) -> (Vec<Polygon>, f64) {
    /// Pixels. A smaller tolerance cannot remove even a one-pixel step.
    const MIN_TOLERANCE: f64 = 0.4;
    /// Share of the area that may be lost or gained.
    const AREA_ERROR: f64 = 0.01;
    let area: f64 = contours.iter().map(|ring| ring_area(ring)).sum();
    // Where two borders touch, both keep the corner, or pixels that meet there would come apart.
    let each: Vec<Polygon> = contours.iter().map(|ring| Polygon(vec![ring.clone()])).collect();
    let touching = shared_corners(&each, |_| true).into_iter().filter(|(_, [a, b])| a != b);
    let pinch_points: HashSet<IVec2> = touching.map(|(corner, _)| corner.as_ivec2()).collect();
    let simplify = |ring: &Ring, mut tolerance: f64| {
        let (exact, mut deviation) = (ring_area(ring), 0.0_f64);
        while tolerance >= MIN_TOLERANCE {
            let mut kept = douglas_peucker(ring, tolerance);
            kept.extend((0..ring.len()).filter(|&index| pinch_points.contains(&ring[index].as_ivec2())));
            kept.sort_unstable();
            kept.dedup();
            let simple: Ring = kept.iter().map(|&index| ring[index]).collect();
            if (ring_area(&simple) - exact).abs() <= (AREA_ERROR * area).min(5.0 * AREA_ERROR * exact.abs()) {
                for (&from, &to) in kept.iter().zip(kept[1..].iter().chain([&(kept[0] + ring.len())])) {
                    let offset =
                        |index| distance_to_segment(ring[index % ring.len()], [ring[from], ring[to % ring.len()]]);
                    deviation = (from..to).map(offset).fold(deviation, f64::max);
                }
                return (simple, deviation);
            }
            tolerance *= 0.75;
        }
        (ring.clone(), deviation)
    };
    let exact_count = clip::fill(contours).len();
    tolerance = tolerance.min(limits::PICTURE_SIDE.into());
    loop {
        let (rings, deviations): (Vec<Ring>, Vec<f64>) = contours.iter().map(|ring| simplify(ring, tolerance)).unzip();
        let islands = clip::fill(&rings);
        let kept_area = (islands.iter().map(Polygon::area).sum::<f64>() - area).abs() <= AREA_ERROR * area;
        if kept_area && islands.len() == exact_count || tolerance < MIN_TOLERANCE {
            return (islands, deviations.into_iter().fold(0.0, f64::max));
        }
        tolerance *= 0.7;
    }
}
