//! Soft bodies. Each is a [`Structure`] with a [`Tissue`], so that tools, reports and drawing treat
//! all joint types alike. The beam kernel moves the beam type, and a [`Rig`] the other two.

mod cut;
mod damage;
mod loads;
mod rig;
mod skin;

pub(crate) use rig::Rig;
pub(crate) use skin::Posed;

use super::filter::Filter;
use super::{Activity, Body, ObjectId, Structure, World};
use crate::defs::{Patch, TissueDef};
use crate::geom::{Rect, ring_area};
use loads::Shove;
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
    shoves: Vec<Shove>,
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
            shoves: Vec::new(),
            last_travel: glam::DVec2::ZERO,
            def,
        }
    }

    pub fn retune(&mut self, def: Arc<TissueDef>) {
        self.def = def;
        (0..self.flesh.len()).for_each(|node| self.unbind(node));
    }

    pub fn patches(&self, node: usize) -> &[Patch] {
        &self.flesh[node].patches
    }

    /// m² of undeformed picture.
    pub fn area(&self) -> f64 {
        let patches = self.flesh.iter().flat_map(|flesh| flesh.patches.iter());
        patches.filter(|patch| patch.solid).map(|patch| ring_area(&patch.corners)).sum()
    }

    /// m that a node keeps others away. A cut or a tear bares nodes that have art on every side.
    pub fn node_radius(&self, node: usize) -> f64 {
        if self.loose[node] || !self.def.regions[node].touches_outline { self.padding() } else { 0.0 }
    }

    /// The most that `node_radius` can be.
    pub fn padding(&self) -> f64 {
        let is_whole = self.signals.is_empty() && !self.def.hops.is_empty();
        if is_whole { 0.0 } else { (0.4 * self.def.interval).min(self.def.silhouette.size.min_element() / 2.0) }
    }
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
    pub(super) fn load_tissues(&mut self) {
        let settings = &self.scene.settings;
        for object in &mut self.objects {
            let Body::Structure(structure) = &mut object.body else { continue };
            let Some(mut tissue) = structure.tissue.take() else { continue };
            if structure.activity == Activity::Awake {
                tissue.load(structure, settings.gravity);
            }
            structure.tissue = Some(tissue);
            if structure.def.is_jointed() {
                if let Some(stale) = object.rig.take_if(|rig| !rig.is_for(structure)) {
                    stale.remove(&mut self.rigid);
                }
                let rig = object.rig.get_or_insert_with(|| Rig::new(structure, object.id, &mut self.rigid, settings));
                rig.drive(structure, &mut self.rigid);
            }
        }
    }

    /// After the step: yielding and tearing.
    pub(super) fn strain_tissues(&mut self) {
        for object in &mut self.objects {
            let Body::Structure(structure) = &mut object.body else { continue };
            if let Some(rig) = &object.rig {
                rig.read_back(structure, &self.rigid);
            }
            if let Some(mut tissue) = structure.tissue.take_if(|_| structure.activity == Activity::Awake) {
                tissue.strain(structure);
                structure.tissue = Some(tissue);
            }
        }
    }
}
