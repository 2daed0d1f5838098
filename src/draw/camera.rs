use crate::defs::TICK;
use crate::geom::Rect;
use crate::sim::{Object, World};
use glam::{DVec2, Vec2};

/// Maps the world, in metres with y up, to the screen, in points with y down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub center: DVec2,
    /// Points per metre.
    pub zoom: f64,
    /// The screen's size, in points.
    pub size: Vec2,
    /// The width that a panel covers at the right, in points. `center` maps to the middle of the rest.
    pub right_inset: f32,
}

const ZOOM_RANGE: (f64, f64) = (0.2, 5_000.0);
const Y_DOWN: DVec2 = DVec2::new(1.0, -1.0);

impl Camera {
    pub fn showing(area: Rect, size: Vec2) -> Self {
        let zoom = (size.as_dvec2() / area.size().max(DVec2::splat(1e-3))).min_element();
        Self { center: area.center(), zoom: zoom.clamp(ZOOM_RANGE.0, ZOOM_RANGE.1), size, right_inset: 0.0 }
    }

    /// Shows every object and label, with room around them.
    pub fn fitting(world: &World, size: Vec2) -> Self {
        let content = world.bounds().union(Rect::around(world.scene.labels.iter().map(|label| label.position.0)));
        let content = if content.is_empty() { Rect::around([DVec2::ZERO]).grown(5.0) } else { content };
        let margin =
            (content.size() * DVec2::new(0.1, 0.25)).max(DVec2::splat(content.size().max_element().clamp(0.1, 1.0)));
        Self::showing(Rect { min: content.min - margin, max: content.max + margin }, size)
    }

    /// The camera that a scene starts with: the scene's own view if it has one, moved to the followed object.
    pub fn initial(world: &World, size: Vec2) -> Self {
        /// m of road in view around a lone vehicle.
        const ROAD: f64 = 7.0;
        let followed = world.followed();
        let view = world.scene.view.or_else(|| {
            followed
                .map(|object| world.bounds_of(object))
                .map(|bounds| Rect { min: bounds.min - DVec2::X * ROAD, max: bounds.max + DVec2::X * ROAD })
        });
        let mut camera = view.map_or_else(|| Self::fitting(world, size), |view| Self::showing(view, size));
        if let Some(object) = followed {
            camera.center = camera.follow_target(world, object, 0.0).0;
        }
        camera
    }

    /// The camera's target, a little above the object and ahead of it, and the object's velocity.
    fn follow_target(&self, world: &World, object: &Object, lag: f32) -> (DVec2, DVec2) {
        /// The target leads the object by its travel in this many s.
        const LOOK_AHEAD_TIME: f64 = 0.3;
        let motion = object.structure().map_or_else(
            || world.motion_of_object(object),
            |structure| structure.nodes.rigid_motion(structure.chassis()),
        );
        let view = self.view().size();
        let offset =
            DVec2::new((motion.velocity.x * LOOK_AHEAD_TIME).clamp(-view.x * 0.25, view.x * 0.25), view.y * 0.12);
        (motion.center - motion.velocity * f64::from(lag) * TICK + offset, motion.velocity)
    }

    /// Follows an object with exponential smoothing, for `elapsed` simulated s. Infinity snaps to it.
    pub fn follow(&mut self, world: &World, object: &Object, lag: f32, elapsed: f64) {
        /// Smoothing rates in x and y, in 1/s. Velocity is fed forward in x only, so that bumps do not shake the view.
        const SMOOTHING_RATE: DVec2 = DVec2::new(3.5, 5.0);
        let (target, velocity) = self.follow_target(world, object, lag);
        self.center.x += if elapsed.is_finite() { velocity.x * elapsed } else { 0.0 };
        self.center += (target - self.center) * (1.0 - (-SMOOTHING_RATE * elapsed).exp());
    }

    fn screen_center(self) -> Vec2 {
        (self.size - Vec2::X * self.right_inset) / 2.0
    }

    #[inline]
    pub fn to_screen(self, point: DVec2) -> Vec2 {
        ((point - self.center) * Y_DOWN * self.zoom).as_vec2() + self.screen_center()
    }

    pub fn to_world(self, point: Vec2) -> DVec2 {
        (point - self.screen_center()).as_dvec2() * Y_DOWN / self.zoom + self.center
    }

    pub fn view(&self) -> Rect {
        Rect::around([self.to_world(Vec2::ZERO), self.to_world(self.size)])
    }

    /// Zooms about the screen position `anchor`.
    pub fn zoom_at(&mut self, anchor: Vec2, factor: f64) {
        let before = self.to_world(anchor);
        self.zoom = (self.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        self.center += before - self.to_world(anchor);
    }

    /// Drags the view by an offset in screen points.
    pub fn pan(&mut self, by: Vec2) {
        self.center -= by.as_dvec2() * Y_DOWN / self.zoom;
    }
}
