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
    /// Of the screen, in points.
    pub size: Vec2,
    /// Points at the right that a panel covers. `center` shows in the middle of the rest.
    pub covered: f32,
}

const ZOOM_RANGE: (f64, f64) = (0.2, 5_000.0);
const Y_DOWN: DVec2 = DVec2::new(1.0, -1.0);

impl Camera {
    pub fn showing(area: Rect, size: Vec2) -> Self {
        let zoom = (size.as_dvec2() / area.size().max(DVec2::splat(1e-3))).min_element();
        Self { center: area.center(), zoom: zoom.clamp(ZOOM_RANGE.0, ZOOM_RANGE.1), size, covered: 0.0 }
    }

    /// Shows every object and label, with room around them.
    pub fn fitting(world: &World, size: Vec2) -> Self {
        let content = world.bounds().union(Rect::around(world.scene.labels.iter().map(|label| label.position.0)));
        let content = if content.is_empty() { Rect::around([DVec2::ZERO]).grown(5.0) } else { content };
        let margin =
            (content.size() * DVec2::new(0.1, 0.25)).max(DVec2::splat(content.size().max_element().clamp(0.1, 1.0)));
        Self::showing(Rect { min: content.min - margin, max: content.max + margin }, size)
    }

    /// The scene's own view, if it has one, moved to whatever it follows.
    pub fn opening(world: &World, size: Vec2) -> Self {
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
            camera.center = camera.chase_point(world, object, 0.0).0;
        }
        camera
    }

    /// Where to look: a little above the object, and ahead of it. Also its velocity.
    fn chase_point(&self, world: &World, object: &Object, lag: f32) -> (DVec2, DVec2) {
        /// s of travel that is shown ahead.
        const FORESIGHT: f64 = 0.3;
        let motion = object.structure().map_or_else(
            || world.motion_of_object(object),
            |structure| structure.nodes.rigid_motion(structure.chassis()),
        );
        let view = self.view().size();
        let offset = DVec2::new((motion.velocity.x * FORESIGHT).clamp(-view.x * 0.25, view.x * 0.25), view.y * 0.12);
        (motion.center - motion.velocity * f64::from(lag) * TICK + offset, motion.velocity)
    }

    /// Eases after an object for `elapsed` simulated seconds. An infinite time goes straight there.
    pub fn follow(&mut self, world: &World, object: &Object, lag: f32, elapsed: f64) {
        /// 1/s, across and up. Moving with it across, but not up, keeps bumps out of the picture.
        const EAGERNESS: DVec2 = DVec2::new(3.5, 5.0);
        let (goal, velocity) = self.chase_point(world, object, lag);
        self.center.x += if elapsed.is_finite() { velocity.x * elapsed } else { 0.0 };
        self.center += (goal - self.center) * (1.0 - (-EAGERNESS * elapsed).exp());
    }

    fn middle(self) -> Vec2 {
        (self.size - Vec2::X * self.covered) / 2.0
    }

    #[inline]
    pub fn to_screen(self, point: DVec2) -> Vec2 {
        ((point - self.center) * Y_DOWN * self.zoom).as_vec2() + self.middle()
    }

    pub fn to_world(self, point: Vec2) -> DVec2 {
        (point - self.middle()).as_dvec2() * Y_DOWN / self.zoom + self.center
    }

    pub fn view(&self) -> Rect {
        Rect::around([self.to_world(Vec2::ZERO), self.to_world(self.size)])
    }

    /// Keeps what is at `anchor` on the screen where it is.
    pub fn zoom_at(&mut self, anchor: Vec2, factor: f64) {
        let before = self.to_world(anchor);
        self.zoom = (self.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        self.center += before - self.to_world(anchor);
    }

    /// Moves the world with the pointer, by so many points.
    pub fn pan(&mut self, by: Vec2) {
        self.center -= by.as_dvec2() * Y_DOWN / self.zoom;
    }
}
