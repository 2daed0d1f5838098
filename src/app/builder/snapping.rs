//! Snaps the pointer to nodes, beams, the ground, angles and the grid, in that order.

use super::picking::{Sheet, Target, View};
use crate::geom::{closest_on_segment, distance_to_segment};
use glam::DVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Snap {
    pub point: DVec2,
    /// The node or the beam that it is on.
    pub target: Option<Target>,
    pub is_on_ground: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Snapper<'a> {
    pub sheet: Sheet<'a>,
    /// m.
    pub reach: f64,
    pub grid: Option<f64>,
    pub origin: DVec2,
    /// Where the stroke began, if its angle is to snap.
    pub pivot: Option<DVec2>,
}

/// m between the grid's lines, so that they are at least 16 points apart. `zoom` is in points per m.
pub(super) fn grid_step(zoom: f64) -> f64 {
    const STEPS: [f64; 12] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 50.0];
    STEPS.into_iter().find(|step| step * zoom >= 16.0).unwrap_or(100.0)
}

impl Snapper<'_> {
    pub fn on_grid(&self, point: DVec2) -> DVec2 {
        self.origin + self.in_steps(point - self.origin)
    }

    pub fn in_steps(&self, offset: DVec2) -> DVec2 {
        let step = self.grid.unwrap_or(1e-3);
        (offset / step).round() * step
    }

    /// The point of a segment near `at` that is on a line of the grid.
    fn along(&self, [a, b]: [DVec2; 2], at: DVec2) -> DVec2 {
        let (nearest, span) = (closest_on_segment(at, [a, b]), b - a);
        let axis = usize::from(span.y.abs() > span.x.abs());
        let share = (self.on_grid(nearest)[axis] - a[axis]) / span[axis];
        if (0.01..0.99).contains(&share) { a.lerp(b, share) } else { nearest }
    }

    fn on_ground(&self, at: DVec2) -> Option<DVec2> {
        if let Some(Target::Ground(terrain, index)) = self.sheet.ground_point_at(at, self.reach) {
            return Some(self.sheet.scene.terrain[terrain].points[index]);
        }
        let edges = self.sheet.scene.terrain.iter().flat_map(|terrain| terrain.points.windows(2));
        let mut edges = edges.map(|ends| [ends[0], ends[1]]).filter(|_| self.sheet.view == View::Side);
        edges.find(|&edge| distance_to_segment(at, edge) < 0.6 * self.reach).map(|edge| self.along(edge, at))
    }

    /// It snaps only to the nodes and beams that pass `accepts`.
    pub fn snap(&self, at: DVec2, accepts: impl Fn(Target) -> bool) -> Snap {
        let found = |at, reach| self.sheet.nodes_and_beams_at(at, reach).into_iter().find(|&target| accepts(target));
        let is_node = |target: &Target| matches!(target, Target::Node(..));
        // The grid's reach can be wider than a node's, and a click that made a node must find it again.
        let on_grid = found(self.on_grid(at), 1e-3).filter(|target| is_node(target) && self.pivot.is_none());
        let nearest = found(at, self.reach);
        let target = nearest.filter(is_node).or(on_grid).or(nearest);
        let point = match target {
            Some(Target::Node(object, node)) => self.sheet.node(object, node),
            Some(Target::Beam(object, beam)) => {
                let [a, b] = self.sheet.beam(object, beam);
                if a.midpoint(b).distance(at) < self.reach { a.midpoint(b) } else { self.along([a, b], at) }
            }
            _ => match (self.on_ground(at), self.pivot) {
                (Some(point), None) => return Snap { point, target: None, is_on_ground: true },
                (_, Some(pivot)) => {
                    let step = 15_f64.to_radians();
                    let angle = ((at - pivot).to_angle() / step).round() * step;
                    pivot + DVec2::from_angle(angle) * self.in_steps(DVec2::X * at.distance(pivot)).x
                }
                (None, None) => self.on_grid(at),
            },
        };
        let is_on_ground =
            target.is_none() && self.on_ground(point).is_some_and(|ground| ground.distance(point) < 1e-3);
        Snap { point, target, is_on_ground }
    }
}
