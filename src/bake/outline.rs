//! From a picture's alpha to its silhouette.

use super::coverage::Coverage;
use crate::defs::{Picture, Silhouette, format_number, limits};
use crate::geom::{Polygon, Ring, clip, distance_to_segment, douglas_peucker, ring_area, shared_corners};
use glam::{DVec2, IVec2};
use std::collections::HashSet;
use std::sync::Arc;

pub(crate) struct Tracing {
    /// The size of a pixel in m.
    pub pixel: DVec2,
    /// From 0 to 255; at least 1.
    pub min_alpha: u8,
    /// Pixels by which the outline may stray.
    pub tolerance: f64,
    /// Pixels by which it is grown.
    pub margin: f64,
}

/// The error is a cause, for a message.
pub(crate) fn trace(picture: Arc<Picture>, tracing: &Tracing) -> Result<Silhouette, String> {
    let size = picture.size().as_dvec2() * tracing.pixel;
    if tracing.pixel.min_element() < limits::MIN_PIXEL_SIZE || size.max_element() > limits::PICTURE_METRES {
        return Err(format!(
            "it would be {} by {} m, but a pixel must be at least {} m and the whole at most {} m",
            format_number(size.x),
            format_number(size.y),
            format_number(limits::MIN_PIXEL_SIZE),
            format_number(limits::PICTURE_METRES)
        ));
    }
    let borders = pixel_borders(&picture, tracing.min_alpha)?;
    if borders.is_empty() {
        return Err("it is fully transparent, or fainter everywhere than the alpha threshold".to_owned());
    }
    // Pixel art keeps its every step.
    let (mut islands, strayed) = simplified(&borders, if picture.crisp { 0.0 } else { tracing.tolerance });
    if tracing.margin != 0.0 {
        islands = clip::offset(&islands, tracing.margin);
    }
    let to_metres = |ring: &Ring| ring.iter().map(|&point| point * tracing.pixel - size / 2.0).collect::<Ring>();
    let islands = clip::fill(&islands.iter().flat_map(|island| &island.0).map(to_metres).collect::<Vec<_>>());
    if islands.is_empty() {
        return Err("`margin_pixels` shrinks it to nothing".to_owned());
    }
    let fringe = if picture.crisp { 0.0 } else { (strayed + 1.0) * tracing.pixel.max_element() };
    Ok(Silhouette::new(picture, size, islands, fringe))
}

/// The borders between solid and clear pixels, in pixels from the bottom left.
fn pixel_borders(picture: &Picture, min_alpha: u8) -> Result<Vec<Ring>, String> {
    let size = IVec2::new(picture.width as i32, picture.height as i32);
    let index_of = |pixel: IVec2| ((size.y - 1 - pixel.y) * size.x + pixel.x) as usize;
    let coverage = Coverage::of(picture, min_alpha);
    let is_solid = |pixel: IVec2| coverage.is_solid(pixel);
    // The pixel on the left of the step that leaves a corner in a direction.
    let left_of = |corner: IVec2, heading: IVec2| corner + (heading + heading.perp() - 1) / 2;
    let mut floor_walked = vec![false; picture.pixels.len()];
    let (mut rings, mut corners) = (Vec::new(), 0);
    for start in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
        if !is_solid(start) || is_solid(start - IVec2::Y) || floor_walked[index_of(start)] {
            continue;
        }
        let (mut ring, mut at, mut heading) = (Ring::new(), start, IVec2::X);
        while ring.is_empty() || (at, heading) != (start, IVec2::X) {
            if heading == IVec2::X {
                floor_walked[index_of(at)] = true;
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
            let most = format_number(limits::OUTLINE_CORNERS as f64);
            return Err(format!("its outline has over {most} corners; clean up its alpha channel, or scale it down"));
        }
        rings.push(ring);
    }
    Ok(rings)
}

/// The islands, and how far they stray from the borders. The tolerance is tightened until no island
/// or hole is lost, none crosses another, and each keeps its area.
fn simplified(borders: &[Ring], mut tolerance: f64) -> (Vec<Polygon>, f64) {
    /// Pixels. Below this no step of a border can go.
    const FINEST: f64 = 0.4;
    /// Share of the area that may be lost or gained.
    const AREA_ERROR: f64 = 0.01;
    let area: f64 = borders.iter().map(|ring| ring_area(ring)).sum();
    // Where two borders touch, both keep the corner, or pixels that meet there would come apart.
    let each: Vec<Polygon> = borders.iter().map(|ring| Polygon(vec![ring.clone()])).collect();
    let touching = shared_corners(&each, |_| true).into_iter().filter(|(_, [a, b])| a != b);
    let pinch_points: HashSet<IVec2> = touching.map(|(corner, _)| corner.as_ivec2()).collect();
    let simplify = |ring: &Ring, mut tolerance: f64| {
        let (exact, mut strayed) = (ring_area(ring), 0.0_f64);
        while tolerance >= FINEST {
            let mut kept = douglas_peucker(ring, tolerance);
            kept.extend((0..ring.len()).filter(|&index| pinch_points.contains(&ring[index].as_ivec2())));
            kept.sort_unstable();
            kept.dedup();
            let simple: Ring = kept.iter().map(|&index| ring[index]).collect();
            if (ring_area(&simple) - exact).abs() <= (AREA_ERROR * area).min(5.0 * AREA_ERROR * exact.abs()) {
                for (&from, &to) in kept.iter().zip(kept[1..].iter().chain([&(kept[0] + ring.len())])) {
                    let offset =
                        |index| distance_to_segment(ring[index % ring.len()], [ring[from], ring[to % ring.len()]]);
                    strayed = (from..to).map(offset).fold(strayed, f64::max);
                }
                return (simple, strayed);
            }
            tolerance *= 0.75;
        }
        (ring.clone(), strayed)
    };
    let exact_count = clip::fill(borders).len();
    tolerance = tolerance.min(limits::PICTURE_SIDE.into());
    loop {
        let (rings, strays): (Vec<Ring>, Vec<f64>) = borders.iter().map(|ring| simplify(ring, tolerance)).unzip();
        let islands = clip::fill(&rings);
        let kept_area = (islands.iter().map(Polygon::area).sum::<f64>() - area).abs() <= AREA_ERROR * area;
        if kept_area && islands.len() == exact_count || tolerance < FINEST {
            return (islands, strays.into_iter().fold(0.0, f64::max));
        }
        tolerance *= 0.7;
    }
}
