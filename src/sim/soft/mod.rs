//! Soft bodies. Each is a [`Structure`] with a [`SoftBody`], so that tools, reports and drawing treat all joint
//! types alike. What differs between them is behind [`Backend`].

mod backend;
mod cut;
mod damage;
mod lattice;
mod loads;
mod pins;
mod regions;
mod skin;
mod untangling;

pub(crate) use backend::{Backend, JointLimits};
pub(crate) use skin::PosedSkin;

use super::filter::Filter;
use super::simd::Motion;
use super::threads::Threads;
use super::{Object, ObjectId, Structure, World};
use crate::defs::{SkinPatch, SoftBodyDef, StructureDef};
use crate::geom::{Rect, ring_area};
use lattice::Lattice;
use pins::Pins;
use regions::RigidRegions;
use skin::RegionSkin;
use std::sync::Arc;

/// SoftBody2D's signals, other than `baked`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Signal {
    JointRemoved { beam: usize },
    BodyDetached { node: usize },
}

#[derive(Clone)]
pub(crate) struct SoftBody {
    pub def: Arc<SoftBodyDef>,
    /// Empty between ticks, and unless its joints are pins.
    pins: Pins,
    /// Each with its tick. A joint or a region gives one at most.
    pub signals: Vec<(u64, Signal)>,
    /// Of each region, in radians and rad/s. A node has no angle, so a beam's counts only once it is loose.
    pub angles: Vec<f32>,
    pub angular_velocities: Vec<f32>,
    /// Whether a region has lost its last joint.
    pub loose: Vec<bool>,
    /// Whether a region is inside, and has all its neighbours.
    is_interior: Vec<bool>,
    skin: Vec<Arc<RegionSkin>>,
    /// Each pin joint's force across it in N, and its torque in N·m.
    side_loads: Vec<[f32; 2]>,
    /// Each joint's force and torque, averaged for breaking.
    smoothed_loads: Vec<[f32; 2]>,
    /// Joints along a crack that has started, which are next to go.
    pending_breaks: Vec<usize>,
    /// 1/(kg·m²) of each region of a pin or spring body during a tick; 0 if it cannot turn.
    pub inverse_inertia: Vec<f32>,
    /// N that one region can take along the surface.
    pub shear_strength: f32,
    /// m/s² that the hardest-pressed of its area limits gave a node when the last tick ended.
    pub crush_acceleration: f32,
    /// A corner of each triangle that was inside out then, and the ticks for which there have been any.
    pub inverted_nodes: Vec<usize>,
    inverted_ticks: u32,
    /// N·s with which other things pressed on its nodes in that tick.
    pub contact_impulses: Vec<(usize, f32)>,
    /// Whether something held it up against gravity in the last tick.
    pub is_supported: bool,
    /// A stretched pin resists turning more than a slack one. This is the greatest such factor in the last tick.
    pub pin_stiffening: f32,
    /// m/s of its centre of mass a tick ago.
    last_velocity: glam::DVec2,
}

impl SoftBody {
    pub fn new(structure: &Structure, def: Arc<SoftBodyDef>, rotation: f64) -> Self {
        let count = def.regions.len();
        Self {
            pins: Pins::default(),
            signals: Vec::new(),
            angles: vec![rotation as f32; count],
            angular_velocities: vec![0.0; count],
            loose: (0..count).map(|node| structure.is_loose(node)).collect(),
            is_interior: def.regions.iter().map(|region| !region.touches_outline).collect(),
            skin: def.regions.iter().map(|region| RegionSkin::new(region.patches.clone())).collect(),
            side_loads: vec![[0.0; 2]; def.hops.len()],
            smoothed_loads: vec![[0.0; 2]; def.hops.len()],
            pending_breaks: Vec::new(),
            inverse_inertia: Vec::new(),
            shear_strength: shear_strength(&structure.def),
            crush_acceleration: 0.0,
            inverted_nodes: Vec::new(),
            inverted_ticks: 0,
            contact_impulses: Vec::new(),
            is_supported: false,
            pin_stiffening: 1.0,
            last_velocity: glam::DVec2::ZERO,
            def,
        }
    }

    pub fn retune(&mut self, def: &StructureDef) {
        self.def = def.soft_body.clone().unwrap_or_else(|| self.def.clone());
        self.shear_strength = shear_strength(def);
        (0..self.skin.len()).for_each(|node| self.invalidate_skin(node));
    }

    pub fn backend(&self) -> &'static dyn Backend {
        if self.def.settings.has_rigid_regions() { &RigidRegions } else { &Lattice }
    }

    /// m that a node keeps others away.
    pub fn node_radius(&self, node: usize) -> f64 {
        self.backend().node_radius(self, node)
    }

    /// Adds one substep's forces of its pins to `forces`, and their torques to the regions' `angles`.
    pub fn add_pin_forces(&mut self, nodes: &[Motion], angles: &mut [Motion], forces: &mut [[f32; 2]], h: f32) {
        self.pins.add_forces([&self.angles, &self.inverse_inertia], nodes, angles, forces, h);
    }

    pub fn is_crushed(&self) -> bool {
        self.crush_acceleration > 0.0
    }

    pub fn patches(&self, node: usize) -> &[SkinPatch] {
        &self.skin[node].patches
    }

    /// m² of undeformed picture.
    pub fn area(&self) -> f64 {
        let patches = self.skin.iter().flat_map(|skin| skin.patches.iter());
        patches.filter(|patch| patch.solid).map(|patch| ring_area(&patch.corners)).sum()
    }

    /// Adds N·m to what a pin has borne in this tick.
    pub fn add_joint_torque(&mut self, beam: usize, torque: f32) {
        self.side_loads[beam][1] += torque;
    }
}

/// N. It is what would pull a region about an interval out of its position: more, and the surface flows.
fn shear_strength(def: &StructureDef) -> f32 {
    let Some(soft_body) = &def.soft_body else { return f32::INFINITY };
    if def.beams.is_empty() {
        return f32::INFINITY;
    }
    let stiffness: f32 = def.beams.iter().map(|beam| beam.spring).sum::<f32>() / def.nodes.len() as f32;
    // A body that is all but liquid still holds its own weight on a slope.
    let weight = def.nodes.iter().map(|node| node.mass).sum::<f32>() * 10.0 / (def.nodes.len() as f32).sqrt();
    (stiffness * soft_body.interval as f32 / 2.0).max(2.0 * weight)
}

impl Structure {
    /// Runs a job that changes both the structure and its soft body. Does nothing if it has none.
    pub(super) fn with_soft_body(&mut self, job: impl FnOnce(&mut SoftBody, &mut Self)) {
        if let Some(mut soft_body) = self.soft_body.take() {
            job(&mut soft_body, self);
            self.soft_body = Some(soft_body);
        }
    }

    /// How many of its regions are rigid bodies, each with an angle of its own.
    pub fn rigid_region_count(&self) -> usize {
        self.soft_body.as_ref().map_or(0, |soft_body| soft_body.backend().angular_velocities(soft_body).len())
    }

    pub(super) fn filter(&self, object: ObjectId) -> Filter {
        self.soft_body.as_ref().map_or(Filter::plain(object), |soft_body| Filter {
            object,
            layer: soft_body.def.settings.collision_layer,
            mask: soft_body.def.settings.collision_mask,
        })
    }

    /// Around its nodes, and a soft body's skin too, with room to spare.
    pub fn extent(&self) -> Rect {
        self.bounds.grown(
            self.soft_body.as_ref().map_or(0.0, |soft_body| {
                (1.5 * soft_body.def.interval).min(soft_body.def.silhouette.size.max_element())
            }),
        )
    }
}

impl World {
    /// Before the step: what acts on a soft body besides its joints.
    pub(super) fn apply_soft_body_forces(&mut self, threads: Threads) {
        let gravity = self.scene.settings.gravity;
        self.for_each_awake_soft_body(threads, |soft_body, structure| soft_body.apply_loads(structure, gravity));
    }

    /// After the step: yielding and tearing.
    pub(super) fn apply_soft_body_damage(&mut self, threads: Threads) {
        self.for_each_awake_soft_body(threads, |soft_body, structure| {
            soft_body.apply_damage(structure);
            soft_body.untangle(structure);
        });
    }

    fn for_each_awake_soft_body(&mut self, threads: Threads, job: impl Fn(&mut SoftBody, &mut Structure) + Sync) {
        let structures = self.objects.iter_mut().filter_map(Object::structure_mut);
        let mut awake: Vec<_> = structures.filter(|it| it.soft_body.is_some() && it.is_awake()).collect();
        threads.for_each(&mut awake, |_, structure| structure.with_soft_body(&job));
    }
}
