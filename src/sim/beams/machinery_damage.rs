//! What broken beams and parted pieces do to wheels, rails, torsion bars and actuators.

use super::Structure;
use crate::defs::TICK;
use crate::geom::DisjointSets;
use crate::sim::vehicle::Disconnected;
use std::cell::LazyCell;

impl Structure {
    /// Takes slide nodes off rails that have parted, and breaks torsion bars that have. Call before the pieces are found.
    pub(super) fn break_parted_rails(&mut self) {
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
        let (mut sets, machinery) = (DisjointSets::new(self.nodes.count()), &self.def.machinery);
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
            self.pieces.of_node[a] != self.pieces.of_node[b]
                && !(self.nodes.is_fixed(a) && self.nodes.is_fixed(b))
                && intact[a] == intact[b]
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
    pub(super) fn update_wheel_damage(&mut self) {
        for (def, wheel) in self.def.machinery.wheels.iter().zip(&mut self.machinery.wheels) {
            let is_broken = |beam: usize| self.beams.history[beam].broken;
            wheel.own_beam_rate = self.rate.substeps_needed as f32 / TICK as f32;
            wheel.hub_broken = def.hub_beams.clone().any(is_broken);
            wheel.torn_off =
                self.pieces.of_node[def.axle] != self.pieces.of_node[def.arm] || wheel.hub_broken || wheel.unmounted;
            let engine = self.def.machinery.engine.as_ref();
            let reaches = engine.is_some_and(|engine| {
                engine.node.is_none_or(|node| self.pieces.of_node[node] == self.pieces.of_node[def.axle])
            });
            wheel.powered = def.driven && reaches && !wheel.torn_off;
            if def.tyre_beams.clone().any(is_broken) {
                wheel.deflate();
            }
        }
        self.release_parted_elements();
    }
}

fn indices_where<T>(items: &[T], condition: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&index| condition(&items[index])).collect()
}
