//! Exact operations on polygons. Every result lies on one fixed grid, so pieces that share a border
//! share its very corners, however often they are cut again.

use super::polygon::{Polygon, Ring, is_convex};
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::single::SingleIntOverlay;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use i_overlay::string::clip::{ClipRule, IntClip};
use i_overlay::string::slice::IntSlice;
use i_triangle::int::triangulatable::IntTriangulatable;

/// The grid's step: 15 nm, where the unit is the metre.
pub(crate) const GRID: f64 = 1.0 / (1 << 26) as f64;

type Contour = Vec<IntPoint<i64>>;

fn on_grid(point: DVec2) -> IntPoint<i64> {
    let point = (point / GRID).round().as_i64vec2();
    IntPoint::new(point.x, point.y)
}

fn contours<'a>(rings: impl IntoIterator<Item = &'a Ring>) -> Vec<Contour> {
    rings.into_iter().map(|ring| ring.iter().copied().map(on_grid).collect()).collect()
}

fn contours_of(polygons: &[Polygon]) -> Vec<Contour> {
    contours(polygons.iter().flat_map(|polygon| &polygon.0))
}

fn ring_of(contour: &Contour) -> Ring {
    contour.iter().map(|point| DVec2::new(point.x as f64, point.y as f64) * GRID).collect()
}

fn polygons_of(shapes: Vec<Vec<Contour>>) -> Vec<Polygon> {
    shapes.iter().filter(|shape| !shape.is_empty()).map(|shape| Polygon(shape.iter().map(ring_of).collect())).collect()
}

/// The union of the rings under the non-zero fill rule. They may cross themselves and each other.
pub(crate) fn fill<'a>(rings: impl IntoIterator<Item = &'a Ring>) -> Vec<Polygon> {
    polygons_of(contours(rings).overlay(&Vec::<Contour>::new(), OverlayRule::Subject, FillRule::NonZero))
}

pub(crate) fn intersect(a: &[Polygon], b: &[Polygon]) -> Vec<Polygon> {
    polygons_of(contours_of(a).overlay(&contours_of(b), OverlayRule::Intersect, FillRule::NonZero))
}

pub(crate) fn subtract(from: &[Polygon], taken: &[Polygon]) -> Vec<Polygon> {
    polygons_of(contours_of(from).overlay(&contours_of(taken), OverlayRule::Difference, FillRule::NonZero))
}

/// The faces into which segments divide polygons. A segment that ends inside a face does nothing.
pub(crate) fn slice(polygons: &[Polygon], segments: impl IntoIterator<Item = [DVec2; 2]>) -> Vec<Polygon> {
    let lines: Vec<_> = segments.into_iter().map(|ends| ends.map(on_grid)).filter(|[a, b]| a != b).collect();
    polygons_of(contours_of(polygons).slice_by_lines(&lines, FillRule::NonZero))
}

/// The parts of segments that lie within polygons.
pub(crate) fn clip_segments(polygons: &[Polygon], segments: impl IntoIterator<Item = [DVec2; 2]>) -> Vec<[DVec2; 2]> {
    let lines: Vec<_> = segments.into_iter().map(|ends| ends.map(on_grid)).filter(|[a, b]| a != b).collect();
    let rule = ClipRule { invert: false, boundary_included: true };
    let paths = contours_of(polygons).clip_lines(&lines, FillRule::NonZero, rule);
    paths.iter().map(ring_of).flat_map(|path| (1..path.len()).map(move |end| [path[end - 1], path[end]])).collect()
}

/// Moves every border outward by `distance`, or inward if that is negative.
pub(crate) fn offset(polygons: &[Polygon], distance: f64) -> Vec<Polygon> {
    /// Radians. The mitre limit: sharper corners are bevelled.
    const MIN_MITRE_ANGLE: f64 = 1.0;
    let plain = |ring: &Ring| ring.iter().map(|point| point.to_array()).collect::<Vec<_>>();
    let shapes: Vec<Vec<_>> = polygons.iter().map(|polygon| polygon.0.iter().map(plain).collect()).collect();
    let moved = shapes.outline(&OutlineStyle::new(distance).line_join(LineJoin::Miter(MIN_MITRE_ANGLE)));
    let rings: Vec<Ring> = moved.iter().flatten().map(|ring| ring.iter().copied().map(DVec2::from).collect()).collect();
    fill(&rings)
}

impl Polygon {
    /// A convex decomposition.
    pub fn convex_parts(&self) -> Vec<Ring> {
        match &self.0[..] {
            [only] if is_convex(only) => vec![only.clone()],
            rings => contours(rings).triangulate().into_delaunay().to_convex_polygons().iter().map(ring_of).collect(),
        }
    }

    /// A constrained Delaunay triangulation, which keeps every boundary vertex.
    pub fn triangles(&self) -> Vec<Ring> {
        let mesh = contours(&self.0).triangulate().into_delaunay().into_triangulation::<u32>();
        let points = ring_of(&mesh.points);
        mesh.indices.chunks(3).map(|corners| corners.iter().map(|&index| points[index as usize]).collect()).collect()
    }
}
