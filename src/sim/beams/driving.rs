//! Where a structure and its machinery meet: what damage does to the parts, and the air.

use super::Structure;
use crate::defs::{TICK, WheelDef};
use crate::geom::DisjointSets;
use crate::sim::vehicle::{Disconnected, Wheel};
use glam::{DVec2, Vec2};
use std::cell::LazyCell;

/// kg/m³.
const AIR_DENSITY: f64 = 1.2;
/// rad/s. Tilting does not speed up a spin beyond this.
const FASTEST_TILT: f64 = 5.0;

impl Structure {
    /// A node of the piece that counts as the vehicle: the one that its engine still drives, or
    /// else the heaviest.
    pub fn main_node(&self) -> usize {
        let mut masses = vec![0.0; self.piece_count];
        if self.piece_count > 1 {
            (0..self.position.len()).for_each(|node| masses[self.piece_of[node] as usize] += self.mass_of(node));
        }
        let mass_with = |&node: &usize| masses[self.piece_of[node] as usize];
        let heaviest = |nodes: &mut dyn Iterator<Item = usize>| {
            nodes.reduce(|best, node| if mass_with(&node) > mass_with(&best) { node } else { best })
        };
        let mut driven = self.wheels().filter(|(_, wheel)| wheel.powered).map(|(def, _)| def.arm);
        heaviest(&mut driven).or_else(|| heaviest(&mut (0..self.def.written_nodes))).unwrap_or(0)
    }

    pub fn wheels(&self) -> impl Iterator<Item = (&WheelDef, &Wheel)> {
        self.def.machinery.wheels.iter().zip(&self.machinery.wheels)
    }

    /// The main piece without its spinning wheels.
    pub fn chassis(&self) -> impl Iterator<Item = usize> + Clone {
        self.piece_with(self.main_node()).filter(|&node| node < self.def.written_nodes)
    }

    /// Radians by which the chassis is turned from how its file draws it.
    pub fn pitch(&self) -> f64 {
        let center = self.bulk(self.chassis()).center;
        let turn = |node: usize| {
            let (rest, now) = (self.rest_place(node), self.position[node] - center);
            DVec2::new(rest.dot(now), rest.perp_dot(now)) * self.mass_of(node)
        };
        self.chassis().map(turn).sum::<DVec2>().to_angle()
    }

    /// A node's place in its file's side view, mirrored if the structure is.
    pub fn rest_place(&self, node: usize) -> DVec2 {
        self.def.nodes[node].position.truncate() * DVec2::new(self.handedness.into(), 1.0)
    }

    /// Spins the wheels as if they rolled at this speed in m/s, to the right.
    pub(super) fn roll_wheels(&mut self, speed: f64) {
        for (wheel, state) in self.def.machinery.wheels.iter().zip(&mut self.machinery.wheels) {
            state.roll_speed = speed as f32 * self.handedness / wheel.radius;
            if let Some(engine) = self.def.machinery.engine.as_ref().filter(|_| wheel.driven) {
                self.machinery.engine.match_wheels(engine, state.roll_speed);
            }
            for node in wheel.nodes() {
                self.velocity[node] -= ((self.position[node] - self.position[wheel.axle]).perp() * speed
                    / f64::from(wheel.radius))
                .as_vec2();
                self.top_speed = self.top_speed.max(self.velocity[node].length());
            }
        }
    }

    /// Takes slide nodes off rails that have parted, and breaks torsion bars that have. Call before the pieces are found.
    pub(super) fn check_rails(&mut self) {
        for (index, slide) in self.def.machinery.slides.iter().enumerate() {
            let parted = slide.rail.windows(2).any(|pair| self.joint_between(pair[0], pair[1]) == Some(false));
            self.machinery.slides_held[index] &= !parted;
        }
        for (index, bar) in self.def.machinery.torsion_bars.iter().enumerate() {
            let parted = bar.nodes.windows(2).any(|pair| self.joint_between(pair[0], pair[1]) == Some(false));
            self.machinery.torsion_bars[index].broken |= parted;
        }
    }

    /// Joins each 3D wheel to its axle, or lets it go if the axle's two nodes have parted.
    pub(super) fn join_mounted_wheels(&mut self, sets: &mut DisjointSets) {
        for (def, wheel) in self.def.machinery.wheels.iter().zip(&mut self.machinery.wheels) {
            let Some(mount) = &def.mount else { continue };
            wheel.unmounted |= sets.find(mount.ends[0]) != sets.find(mount.ends[1]);
            if !wheel.unmounted {
                sets.join(def.axle, mount.ends[0]);
            }
        }
    }

    /// Which piece each node was in before any damage.
    fn intact_pieces(&self) -> Vec<u32> {
        let (mut sets, machinery) = (DisjointSets::new(self.position.len()), &self.def.machinery);
        let beams = self.def.beams.iter().map(|beam| beam.ends());
        let slides = machinery.slides.iter().map(|slide| [slide.node, slide.rail[0]]);
        let mounts = machinery.wheels.iter().filter_map(|wheel| Some([wheel.axle, wheel.mount.as_ref()?.ends[0]]));
        beams.chain(slides).chain(mounts).for_each(|[a, b]| sets.join(a, b));
        sets.into_labels().0
    }

    /// Ends every force between pieces that have parted. It would act at a distance, and in 3D it would
    /// make energy against `hold_in_side_view`, which takes each piece to be free.
    fn release_parted_elements(&mut self) {
        let def = self.def.clone();
        let machinery = &def.machinery;
        let intact = LazyCell::new(|| self.intact_pieces());
        let have_parted = |a: usize, b: usize| {
            self.piece_of[a] != self.piece_of[b] && !(self.is_fixed(a) && self.is_fixed(b)) && intact[a] == intact[b]
        };
        let any_parted = |nodes: &[usize]| {
            (1..nodes.len()).any(|later| nodes[..later].iter().any(|&earlier| have_parted(earlier, nodes[later])))
        };
        // A vehicle's controls and power are in its main piece. Any other machine has no such place.
        let main = if machinery.wheels.is_empty() { None } else { Some(self.main_node()) };
        let is_cut_off = |node: usize| main.is_some_and(|main| have_parted(main, node));
        let disconnected = Disconnected {
            thrusters: indices_where(&machinery.thrusters, |thruster| {
                is_cut_off(thruster.on) || have_parted(thruster.on, thruster.toward)
            }),
            hydros: indices_where(&machinery.hydros, |hydro| is_cut_off(def.beams[hydro.beam].ends()[0])),
            torsion_bars: indices_where(&machinery.torsion_bars, |bar| is_cut_off(bar.nodes[1])),
        };
        let bars = indices_where(&machinery.torsion_bars, |bar| any_parted(&bar.nodes));
        let mut slides = indices_where(&machinery.slides, |slide| any_parted(&slide.rail));
        slides.retain(|&slide| self.machinery.slides_held[slide]);
        let mut l_beams = indices_where(&def.beams, |beam| {
            beam.corner().is_some_and(|corner| beam.ends().into_iter().any(|tip| have_parted(corner.node, tip)))
        });
        l_beams.retain(|&beam| !self.is_broken(beam));

        self.machinery.disconnected = disconnected;
        bars.into_iter().for_each(|bar| self.machinery.torsion_bars[bar].broken = true);
        slides.iter().for_each(|&slide| self.machinery.slides_held[slide] = false);
        // Slide nodes and L-beams hold pieces together, so the pieces are found again.
        if !l_beams.is_empty() {
            self.break_beams(&l_beams);
        } else if !slides.is_empty() {
            self.find_pieces();
        }
    }

    /// Applies the damage to wheels, and to whatever else joins pieces without being a plain beam.
    /// Call after the pieces are found.
    pub(super) fn check_wheels(&mut self) {
        for (def, wheel) in self.def.machinery.wheels.iter().zip(&mut self.machinery.wheels) {
            let is_broken = |beam: usize| self.beams.history[beam].broken;
            wheel.own_beam_rate = self.substeps_needed as f32 / TICK as f32;
            wheel.hub_broken = def.hub_beams.clone().any(is_broken);
            wheel.torn_off = self.piece_of[def.axle] != self.piece_of[def.arm] || wheel.hub_broken || wheel.unmounted;
            let engine = self.def.machinery.engine.as_ref();
            let reaches = engine
                .is_some_and(|engine| engine.node.is_none_or(|node| self.piece_of[node] == self.piece_of[def.axle]));
            wheel.powered = def.driven && reaches && !wheel.torn_off;
            if def.tyre_beams.clone().any(is_broken) {
                wheel.deflate();
            }
        }
        self.release_parted_elements();
    }

    pub fn note_touch(&mut self, node: usize) {
        if let Some(index) = self.def.machinery.wheels.iter().position(|wheel| wheel.nodes().contains(&node)) {
            self.machinery.wheels[index].touching = true;
        }
    }

    /// From -1 to 1. While the throttle is open and the tilt control is left alone, `airLevelling` works it.
    fn tilt_input(&self) -> f64 {
        /// Full tilt for this many radians off level, judged this many s ahead.
        const FULL_AT: f64 = 0.15;
        const LOOK_AHEAD: f64 = 0.4;
        let (inputs, levelling) = (&self.machinery.inputs, self.def.machinery.handling.air_levelling);
        if inputs.tilt != 0.0 || inputs.throttle == 0.0 || levelling == 0.0 {
            return inputs.tilt.into();
        }
        let pitch = self.pitch();
        // Past the vertical it is in a flip, or on its roof.
        if pitch.abs() > std::f64::consts::FRAC_PI_2 {
            return 0.0;
        }
        -((pitch + self.bulk(self.chassis()).spin * LOOK_AHEAD) / FULL_AT).clamp(-1.0, 1.0) * f64::from(levelling)
    }

    /// Adds drag and tilt to the coming tick's pull.
    pub(super) fn fly(&mut self) {
        let handling = &self.def.machinery.handling;
        let tilt = if self.machinery.is_airborne() { self.tilt_input() * f64::from(handling.air_tilt) } else { 0.0 };
        self.machinery.wheels.iter_mut().for_each(|wheel| wheel.touching = false);
        if handling.drag_area == 0.0 && tilt == 0.0 {
            return;
        }
        let nodes: Vec<usize> = self.piece_with(self.main_node()).filter(|&node| !self.is_fixed(node)).collect();
        let bulk = self.bulk(nodes.iter().copied());
        let braking = 0.5 * AIR_DENSITY * f64::from(handling.drag_area) * bulk.velocity.length() / bulk.mass;
        let drag = -bulk.velocity * braking.min(1.0 / TICK);
        let tilt = if bulk.spin * tilt.signum() > FASTEST_TILT { 0.0 } else { tilt };
        self.pull.resize(self.position.len(), Vec2::ZERO);
        for node in nodes {
            self.pull[node] += (drag + (self.position[node] - bulk.center).perp() * tilt).as_vec2();
        }
    }

    /// Turns some nodes about `center`, shifts them, and stops them.
    pub fn set_down(&mut self, nodes: &[usize], center: DVec2, turn: f64, shift: DVec2) {
        for &node in nodes {
            self.position[node] = center + DVec2::from_angle(turn).rotate(self.position[node] - center) + shift;
            self.stop_node(node);
        }
        self.update_bounds();
    }
}

fn indices_where<T>(items: &[T], condition: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&index| condition(&items[index])).collect()
}
