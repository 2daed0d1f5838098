//! Soft bodies. Each is a [`Structure`] with a [`Tissue`], so that tools, reports and drawing treat
//! all joint types alike. The beam kernel carries beams and springs, and [`Pins`] carries pins.

mod cut;
mod damage;
mod loads;
mod pins;
mod regions;
mod skin;
mod untangling;

pub(crate) use pins::Pins;
pub(crate) use skin::Posed;

use super::filter::Filter;
use super::threads::Threads;
use super::{Activity, Object, ObjectId, Structure, World};
use crate::defs::{Patch, ShapeType, StructureDef, TissueDef};
use crate::geom::{Rect, ring_area};
use skin::Flesh;
use std::sync::Arc;

/// SoftBody2D's signals, other than `baked`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Signal {
    JointRemoved { beam: usize },
    BodyDetached { node: usize },
}

#[derive(Clone)]
pub(crate) struct Tissue {
    pub def: Arc<TissueDef>,
    /// Each with its tick. A joint or a region gives one at most.
    pub signals: Vec<(u64, Signal)>,
    /// Of each region, in radians and rad/s. A node has no angle, so a beam's counts only once it is loose.
    pub turn: Vec<f32>,
    pub spin: Vec<f32>,
    /// Whether a region has lost its last joint.
    pub loose: Vec<bool>,
    /// Whether a region is inside, and has all its neighbours.
    sheltered: Vec<bool>,
    flesh: Vec<Arc<Flesh>>,
    /// Each pin joint's force across it in N, and its torque in N·m.
    side_loads: Vec<[f32; 2]>,
    /// Each joint's force and torque, averaged for breaking.
    smoothed: Vec<[f32; 2]>,
    /// Joints along a crack that has started, which are next to go.
    cracking: Vec<usize>,
    /// 1/(kg·m²) of each region of a pin or spring body during a tick; 0 if it cannot turn.
    pub inverse_inertia: Vec<f32>,
    /// N that one region can take along the surface.
    pub shear_strength: f32,
    /// m/s² that the hardest-pressed of its area limits gave a node when the last tick ended.
    pub crushing: f32,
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
    last_travel: glam::DVec2,
}

impl Tissue {
    pub fn new(structure: &Structure, def: Arc<TissueDef>, rotation: f64) -> Self {
        let count = def.regions.len();
        Self {
            signals: Vec::new(),
            turn: vec![rotation as f32; count],
            spin: vec![0.0; count],
            loose: (0..count).map(|node| structure.is_loose(node)).collect(),
            sheltered: def.regions.iter().map(|region| !region.touches_outline).collect(),
            flesh: def.regions.iter().map(|region| Flesh::new(region.patches.clone())).collect(),
            side_loads: vec![[0.0; 2]; def.hops.len()],
            smoothed: vec![[0.0; 2]; def.hops.len()],
            cracking: Vec::new(),
            inverse_inertia: Vec::new(),
            shear_strength: shear_strength(&structure.def),
            crushing: 0.0,
            inverted_nodes: Vec::new(),
            inverted_ticks: 0,
            contact_impulses: Vec::new(),
            is_supported: false,
            pin_stiffening: 1.0,
            last_travel: glam::DVec2::ZERO,
            def,
        }
    }

    pub fn retune(&mut self, def: &StructureDef) {
        self.def = def.tissue.clone().unwrap_or_else(|| self.def.clone());
        self.shear_strength = shear_strength(def);
        (0..self.flesh.len()).for_each(|node| self.unbind(node));
    }

    pub fn is_crushed(&self) -> bool {
        self.crushing > 0.0
    }

    pub fn patches(&self, node: usize) -> &[Patch] {
        &self.flesh[node].patches
    }

    /// m² of undeformed picture.
    pub fn area(&self) -> f64 {
        let patches = self.flesh.iter().flat_map(|flesh| flesh.patches.iter());
        patches.filter(|patch| patch.solid).map(|patch| ring_area(&patch.corners)).sum()
    }

    /// m that a node keeps others away. A cut or a tear bares beam nodes that have art on every side.
    pub fn node_radius(&self, node: usize) -> f64 {
        if self.def.settings.is_jointed() {
            self.def.regions[node].width / 2.0
        } else if self.loose[node] || !self.def.regions[node].touches_outline {
            self.padding()
        } else {
            0.0
        }
    }

    /// m. No region reaches further from its node.
    pub fn padding(&self) -> f64 {
        if self.def.settings.is_jointed() {
            let widest = self.def.regions.iter().map(|region| region.width).fold(0.0, f64::max);
            widest * if self.def.settings.shape_type == ShapeType::Rectangle { 0.5_f64.sqrt() } else { 0.5 }
        } else if self.signals.is_empty() && !self.def.hops.is_empty() {
            0.0
        } else {
            (0.4 * self.def.interval).min(self.def.silhouette.size.min_element() / 2.0)
        }
    }

    pub fn restitution(&self) -> f32 {
        let settings = &self.def.settings;
        if settings.is_jointed() { settings.physics_material_override.bounce.0 as f32 } else { 0.0 }
    }

    /// Adds N·m to what a pin has borne in this tick.
    pub fn add_joint_torque(&mut self, beam: usize, torque: f32) {
        self.side_loads[beam][1] += torque;
    }
}

/// N. It is what would pull a region about an interval out of its place: more, and the surface flows.
fn shear_strength(def: &StructureDef) -> f32 {
    let Some(tissue) = def.tissue.as_ref().filter(|_| !def.beams.is_empty()) else { return f32::INFINITY };
    let stiffness: f32 = def.beams.iter().map(|beam| beam.spring).sum::<f32>() / def.nodes.len() as f32;
    // A body that is all but liquid still holds its own weight on a slope.
    let weight = def.nodes.iter().map(|node| node.mass).sum::<f32>() * 10.0 / (def.nodes.len() as f32).sqrt();
    (stiffness * tissue.interval as f32 / 2.0).max(2.0 * weight)
}

impl Structure {
    pub(super) fn filter(&self, object: ObjectId) -> Filter {
        self.tissue.as_ref().map_or(Filter::plain(object), |tissue| Filter {
            object,
            layer: tissue.def.settings.collision_layer,
            mask: tissue.def.settings.collision_mask,
        })
    }

    /// Around its nodes, and a soft body's art too, with room to spare.
    pub fn extent(&self) -> Rect {
        self.bounds.grown(
            self.tissue
                .as_ref()
                .map_or(0.0, |tissue| (1.5 * tissue.def.interval).min(tissue.def.silhouette.size.max_element())),
        )
    }
}

impl World {
    /// Before the step: what acts on a soft body besides its joints.
    pub(super) fn load_tissues(&mut self, threads: Threads) {
        let gravity = self.scene.settings.gravity;
        self.for_each_awake_tissue(threads, |tissue, structure| tissue.load(structure, gravity));
    }

    /// After the step: yielding and tearing.
    pub(super) fn strain_tissues(&mut self, threads: Threads) {
        self.for_each_awake_tissue(threads, |tissue, structure| {
            tissue.strain(structure);
            tissue.untangle(structure);
        });
    }

    fn for_each_awake_tissue(&mut self, threads: Threads, job: impl Fn(&mut Tissue, &mut Structure) + Sync) {
        let structures = self.objects.iter_mut().filter_map(Object::structure_mut);
        let mut awake: Vec<_> = structures.filter(|it| it.tissue.is_some() && it.activity == Activity::Awake).collect();
        threads.for_each(&mut awake, |_, structure| {
            if let Some(mut tissue) = structure.tissue.take() {
                job(&mut tissue, structure);
                structure.tissue = Some(tissue);
            }
        });
    }
}
