//! The particle system: sparks, dust, chips and flashes. It reads the world's events and never affects the world.

use super::noise::noise;
use super::palette::{faded, mix, rgb};
use super::{Canvas, Color};
use crate::defs::TICK;
use crate::sim::{Event, EventCursor, EventKind, Material, World};
use glam::DVec2;

const MAX_PARTICLES: usize = 1_500;
/// Contact energy per spark and per puff of dust, in J.
const ENERGY_PER_SPARK: f64 = 150.0;
const ENERGY_PER_PUFF: f64 = 300.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Spark,
    Dust,
    /// Debris from a shatter.
    Chip(Color),
    /// A blast's wave, with its radius in m.
    Flash(f64),
}

#[derive(Clone)]
struct Particle {
    kind: Kind,
    position: DVec2,
    velocity: DVec2,
    /// s.
    age: f64,
    life: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Effects {
    particles: Vec<Particle>,
    cursor: EventCursor,
    seed: u32,
    random_counter: u32,
}

impl Effects {
    /// An empty system that ignores the world's earlier events.
    pub fn starting_at(world: &World) -> Self {
        Self { cursor: world.events.end(), ..Self::default() }
    }

    fn random(&mut self) -> f64 {
        self.random_counter = self.random_counter.wrapping_add(1);
        noise(self.random_counter ^ self.seed.rotate_left(20)).into()
    }

    /// Call after each tick.
    pub fn step(&mut self, world: &World) {
        for particle in &mut self.particles {
            let acceleration = match particle.kind {
                Kind::Flash(_) => DVec2::ZERO,
                Kind::Spark | Kind::Chip(_) => world.scene.settings.gravity - particle.velocity * 1.5,
                Kind::Dust => DVec2::Y * 0.8 - particle.velocity * 3.5,
            };
            particle.velocity += acceleration * TICK;
            particle.position += particle.velocity * TICK;
            particle.age += TICK;
        }
        /// Depth in m at which a particle has landed. It is above zero because sparks start on the surface.
        const LANDING_DEPTH: f64 = 0.03;
        let has_landed =
            |at: DVec2| world.grounds.iter().any(|ground| ground.nearest_exit_edge(at, LANDING_DEPTH).is_some());
        self.particles.retain(|particle| particle.age < particle.life && !has_landed(particle.position));
        self.emit_for_events(world);
    }

    /// Emits particles for new events. Call after a command.
    pub fn emit_for_events(&mut self, world: &World) {
        self.seed = world.scene.settings.seed as u32;
        for event in world.events.read(&mut self.cursor) {
            let [position, velocity] = [event.position, event.velocity].map(DVec2::from);
            match event.kind {
                EventKind::Break => self.emit(Kind::Spark, 4.0, position, velocity * 0.5, 4.0),
                EventKind::Shatter { color } => {
                    (0..3).for_each(|_| self.emit(Kind::Chip(color), 6.0, position, velocity * 0.5 + DVec2::Y, 4.0))
                }
                EventKind::Blast { radius } => {
                    self.emit(Kind::Flash(radius), 1.0, position, DVec2::ZERO, 0.0);
                    for kind in [Kind::Spark, Kind::Spark, Kind::Dust].repeat(3) {
                        self.emit(kind, 6.0, position, DVec2::ZERO, 5.0 * radius);
                    }
                }
                EventKind::Impact | EventKind::Scrape => self.emit_for_contact(event),
                EventKind::Yield | EventKind::Tear => {}
            }
        }
    }

    /// Metal strikes sparks from what is hard. The ground gives dust, and a tyre smoke.
    fn emit_for_contact(&mut self, event: &Event) {
        /// J in one tick.
        const MIN_ENERGY: f64 = 8.0;
        let is_rubber = event.involves(Material::Rubber);
        // A rolling tyre's nodes land all the time; only its slip is worth showing.
        if event.strength < MIN_ENERGY || is_rubber && event.kind == EventKind::Impact {
            return;
        }
        let [position, velocity, normal] = [event.position, event.velocity, event.normal].map(DVec2::from);
        let speed = (event.strength.sqrt() * 0.15).clamp(1.5, 9.0);
        let drift = velocity * 0.4 + normal * speed * 0.4 + DVec2::Y * speed * 0.4;
        let soft = [Material::Rubber, Material::Jelly, Material::Clay, Material::Wood];
        if event.involves(Material::Metal) && !soft.into_iter().any(|material| event.involves(material)) {
            self.emit(Kind::Spark, event.strength / ENERGY_PER_SPARK, position, drift, speed);
        }
        if is_rubber || event.involves(Material::Ground) {
            let count = (event.strength / ENERGY_PER_PUFF).min(3.0);
            self.emit(Kind::Dust, count, position + normal * 0.05, drift * 0.5, speed * 0.5);
        }
    }

    /// `count` is rounded stochastically. `scatter` is the greatest random speed, in m/s.
    fn emit(&mut self, kind: Kind, count: f64, position: DVec2, drift: DVec2, scatter: f64) {
        debug_assert!(self.particles.len() <= MAX_PARTICLES);
        let count = (count + self.random()).min(6.0) as usize;
        for _ in 0..count.min(MAX_PARTICLES - self.particles.len()) {
            let velocity = drift
                + DVec2::from_angle(self.random() * std::f64::consts::TAU) * scatter * (0.2 + 0.8 * self.random());
            let life = match kind {
                Kind::Flash(_) => 0.25,
                Kind::Spark => (0.4 + self.random()) * 0.35,
                Kind::Dust | Kind::Chip(_) => (0.4 + self.random()) * 0.7,
            };
            self.particles.push(Particle { kind, position, velocity, age: 0.0, life });
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let layer = |dust: bool| self.particles.iter().filter(move |particle| (particle.kind == Kind::Dust) == dust);
        for particle in layer(true).chain(layer(false)) {
            let (at, spent) = (particle.position, (particle.age / particle.life) as f32);
            match particle.kind {
                Kind::Dust => canvas.circle_filled(
                    at,
                    canvas.to_points(0.05 + 0.3 * particle.age.sqrt()),
                    faded(rgb(0xCFC3B8), 0.22 * (1.0 - spent)),
                ),
                Kind::Spark => {
                    let color = faded(mix(rgb(0xFFF6C9), rgb(0xFF7A2E), spent), 1.0 - spent * spent);
                    canvas.line([at, at - particle.velocity * 0.02], 1.6, color);
                }
                Kind::Chip(color) => canvas.circle_filled(at, 1.4, faded(color, 1.0 - spent * spent)),
                Kind::Flash(radius) => {
                    let reached = canvas.to_points(radius) * spent.sqrt();
                    canvas.circle_filled(
                        at,
                        reached * 0.7,
                        faded(mix(rgb(0xFFF6C9), rgb(0xFF7A2E), spent), 0.7 * (1.0 - spent)),
                    );
                    canvas.circle_stroke(at, reached, 3.0, faded(rgb(0xFFF6C9), 1.0 - spent));
                }
            }
        }
    }
}
