//! Sparks. They follow the world's events and its time, but are no part of it.

use super::Canvas;
use super::backdrop::noise;
use super::palette::{faded, mix, rgb};
use crate::defs::TICK;
use crate::sim::{Event, World};
use glam::DVec2;

const MOST_PARTICLES: usize = 1_500;

struct Particle {
    position: DVec2,
    velocity: DVec2,
    /// s.
    age: f64,
    life: f64,
}

#[derive(Default)]
pub(crate) struct Effects {
    particles: Vec<Particle>,
    draws: u32,
}

impl Effects {
    fn random(&mut self) -> f64 {
        self.draws = self.draws.wrapping_add(1);
        noise(self.draws).into()
    }

    /// Call after each tick.
    pub fn follow(&mut self, world: &mut World) {
        for particle in &mut self.particles {
            particle.velocity += (world.scene.settings.gravity - particle.velocity * 1.5) * TICK;
            particle.position += particle.velocity * TICK;
            particle.age += TICK;
        }
        self.particles.retain(|particle| particle.age < particle.life);
        self.collect(world);
    }

    /// Call after a command.
    pub fn collect(&mut self, world: &mut World) {
        for Event::BeamBroke { at, velocity } in world.take_events() {
            for _ in 0..5.min(MOST_PARTICLES - self.particles.len()) {
                let scatter = DVec2::from_angle(self.random() * std::f64::consts::TAU) * (1.0 + 4.0 * self.random());
                let life = 0.15 + 0.35 * self.random();
                self.particles.push(Particle { position: at, velocity: velocity * 0.5 + scatter, age: 0.0, life });
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for particle in &self.particles {
            let spent = (particle.age / particle.life) as f32;
            let color = faded(mix(rgb(0xFFF6C9), rgb(0xFF7A2E), spent), 1.0 - spent * spent);
            canvas.line([particle.position, particle.position - particle.velocity * 0.02], 1.6, color);
        }
    }
}
