//! One running node/beam structure, and what can be done to it between ticks.

use super::cuts::BeamCut;
use super::easing::Easing;
use super::graph::Graph;
use super::kernel::DepthMotion;
use super::law::{BeamReading, Beams, History};
use super::meshing::MeshCache;
use super::stepping::Ramp;
use super::stubs::Stubs;
use crate::defs::{Placement, StructureDef, stability};
use crate::geom::{Rect, triangle_contains};
use crate::sim::collision_mesh::HeldTriangle;
use crate::sim::figures::{Accelerometer, Failure};
use crate::sim::soft::{Pins, Posed, Tissue};
use crate::sim::vehicle::Machinery;
use glam::{DVec2, Vec2};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Activity {
    Awake,
    Asleep,
    /// It went unstable at this node. It neither moves nor collides until its values change.
    Frozen {
        node: usize,
    },
}

#[derive(Clone)]
pub(crate) struct Structure {
    pub def: Arc<StructureDef>,
    /// In the world's side view, in m.
    pub position: Vec<DVec2>,
    pub velocity: Vec<Vec2>,
    /// Displacement over the last tick, for drawing between ticks.
    pub last_move: Vec<Vec2>,
    /// kg. Here it is quicker to reach than in the definition.
    pub mass: Vec<f32>,
    /// 1/kg; 0 for a fixed node.
    pub inverse_mass: Vec<f32>,
    /// Extra acceleration of each node during the coming tick, in m/s²; or empty.
    pub pull: Vec<Vec2>,
    /// Which connected piece each node is in.
    pub piece_of: Vec<u32>,
    pub piece_count: usize,
    pub activity: Activity,
    /// Around all that collides, and around that of each piece.
    pub bounds: Rect,
    pub piece_bounds: Vec<Rect>,
    /// Of its fastest node, in m/s.
    pub top_speed: f32,
    pub substeps_needed: u32,
    pub(super) damper_limits: Vec<stability::DamperLimit>,
    pub collides_with_itself: bool,
    /// 1, or -1 if it is mirrored.
    pub handedness: f32,
    pub machinery: Machinery,
    pub accelerometer: Accelerometer,
    /// In order of time.
    pub failures: Vec<Failure>,
    /// In order of time. A soft body keeps none, since its regions trade their art instead.
    pub cuts: Vec<BeamCut>,
    /// If it is a soft body.
    pub tissue: Option<Box<Tissue>>,
    /// The triangles that were at their least area when the last tick ended.
    pub held_triangles: Vec<HeldTriangle>,
    /// Beams broken since the world last collected them.
    pub recent_breaks: Vec<usize>,
    /// z in m, and its motion. Both are empty for a 2D structure.
    pub(super) depth: Vec<f64>,
    pub(super) depth_motion: Vec<DepthMotion>,
    pub(super) beams: Beams,
    pub(super) graph: Arc<Graph>,
    pub(super) mesh: MeshCache,
    pub(super) stubs: Stubs,
    pub(super) pins: Pins,
    /// The impulses in N·s that terrain gave a vehicle in the last tick, each with the piece that it was on.
    pub(super) landings: Vec<(u32, Vec2)>,
    /// N·m·s of resistance to tumbling that is still to be applied.
    pub(super) tumble_impulse: f64,
    /// Whether any beam has yielded or broken.
    pub is_damaged: bool,
    /// Whether each face of its hull is still there.
    pub whole_faces: Vec<bool>,
    /// Rest lengths that move during this tick.
    pub(super) ramps: Vec<Ramp>,
    /// Beams whose precompression is still building up.
    pub(super) preloading: Vec<usize>,
    pub(super) easing: Easing,
    /// Ticks that it has been awake.
    pub(super) age: u64,
}

impl Structure {
    pub fn new(def: Arc<StructureDef>, placement: Placement) -> Self {
        let history = def
            .beams
            .iter()
            .map(|beam| History { spawn_length: def.span_of(beam).length() as f32, ..History::default() });
        let count = def.nodes.len();
        let depth: Vec<f64> = def.nodes.iter().filter(|_| def.has_depth).map(|node| node.position.z).collect();
        let mut structure = Self {
            position: def.nodes.iter().map(|node| placement.to_world(node.position.truncate())).collect(),
            velocity: vec![Vec2::ZERO; count],
            last_move: vec![Vec2::ZERO; count],
            mass: Vec::new(),
            inverse_mass: vec![0.0; count],
            pull: Vec::new(),
            piece_of: Vec::new(),
            piece_count: 0,
            activity: Activity::Awake,
            bounds: Rect::EMPTY,
            piece_bounds: Vec::new(),
            top_speed: 0.0,
            substeps_needed: 0,
            damper_limits: Vec::new(),
            collides_with_itself: false,
            handedness: if placement.mirrored { -1.0 } else { 1.0 },
            machinery: Machinery::new(&def),
            accelerometer: Accelerometer::default(),
            failures: Vec::new(),
            cuts: Vec::new(),
            easing: Easing::default(),
            tissue: None,
            held_triangles: Vec::new(),
            recent_breaks: Vec::new(),
            depth_motion: vec![[0.0; 2]; depth.len()],
            depth,
            beams: Beams::new(&def, history.collect()),
            graph: Arc::new(Graph::new(&def)),
            mesh: MeshCache::default(),
            stubs: Stubs::default(),
            pins: Pins::default(),
            landings: Vec::new(),
            tumble_impulse: 0.0,
            is_damaged: false,
            whole_faces: Vec::new(),
            ramps: Vec::new(),
            preloading: Vec::new(),
            age: 0,
            def,
        };
        let fixed: Vec<bool> = structure.def.nodes.iter().map(|node| node.fixed).collect();
        structure.take_on_values(&fixed);
        structure.find_pieces();
        structure.tissue =
            structure.def.tissue.clone().map(|def| Box::new(Tissue::new(&structure, def, placement.rotation)));
        structure.update_bounds();
        structure.push(placement.velocity, placement.spin);
        structure.roll_wheels(placement.velocity.dot(DVec2::from_angle(placement.rotation)));
        structure
    }

    /// Takes on a definition of the same shape, keeping pose, motion, damage and pins.
    pub fn retune(&mut self, def: Arc<StructureDef>) {
        let still_fixed = |node: usize| {
            if def.nodes[node].fixed == self.def.nodes[node].fixed {
                self.is_fixed(node)
            } else {
                def.nodes[node].fixed
            }
        };
        let fixed: Vec<bool> = (0..def.nodes.len()).map(still_fixed).collect();
        self.ease_into(&def);
        self.beams = self.beams.retuned(&def);
        self.graph = Arc::new(Graph::new(&def));
        if let Some(tissue) = &mut self.tissue {
            tissue.retune(&def);
        }
        self.def = def;
        self.take_on_values(&fixed);
        self.find_pieces();
        self.mesh.expire_by(0);
        self.activity = Activity::Awake;
    }

    fn take_on_values(&mut self, fixed: &[bool]) {
        self.mass = self.def.nodes.iter().map(|node| node.mass).collect();
        self.set_fixed(fixed.iter().copied().enumerate());
        self.restart_preloading();
    }

    pub fn set_fixed(&mut self, changes: impl IntoIterator<Item = (usize, bool)>) {
        for (node, fixed) in changes {
            self.inverse_mass[node] = if fixed { 0.0 } else { self.def.nodes[node].mass.recip() };
            if fixed {
                self.stop_node(node);
            }
        }
        self.mesh.expire_by(0);
        self.choose_rate();
    }

    pub(super) fn stop_node(&mut self, node: usize) {
        (self.velocity[node], self.last_move[node]) = (Vec2::ZERO, Vec2::ZERO);
        if let Some(motion) = self.depth_motion.get_mut(node) {
            *motion = [0.0; 2];
        }
        if let Some(tissue) = &mut self.tissue {
            tissue.spin[node] = 0.0;
        }
    }

    /// Brings every node to a halt, asleep or frozen.
    pub fn halt(&mut self, activity: Activity) {
        (0..self.position.len()).for_each(|node| self.stop_node(node));
        self.top_speed = 0.0;
        self.activity = activity;
    }

    pub fn wake(&mut self) {
        if self.activity == Activity::Asleep {
            self.activity = Activity::Awake;
        }
    }

    pub fn is_frozen(&self) -> bool {
        matches!(self.activity, Activity::Frozen { .. })
    }

    pub fn is_fixed(&self, node: usize) -> bool {
        self.inverse_mass[node] == 0.0
    }

    pub fn is_broken(&self, beam: usize) -> bool {
        self.beams.history[beam].broken
    }

    pub fn whole_beams(&self) -> impl Iterator<Item = usize> {
        (0..self.def.beams.len()).filter(|&beam| !self.is_broken(beam))
    }

    /// Each whole beam, with its force in N.
    pub fn forces(&self) -> impl Iterator<Item = (usize, f32)> {
        self.beams.forces()
    }

    /// The whole beams that were over so many times their spawn length in the latest substep. Pins are not measured there.
    pub fn stretched_past(&self, ratio: f32) -> Vec<usize> {
        if self.has_pins() { self.whole_beams().collect() } else { self.beams.stretched_past(ratio) }
    }

    pub fn reading(&self, beam: usize) -> BeamReading {
        self.beams.reading(beam)
    }

    /// Each beam at a node, broken or not, after the node at its far end.
    pub fn links_of(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.graph.links_of(node).iter().map(|link| (link.node as usize, link.beam as usize))
    }

    /// m.
    pub fn spawn_length(&self, beam: usize) -> f32 {
        self.beams.history[beam].spawn_length
    }

    /// Gives a beam a permanent set.
    pub fn set_rest_length(&mut self, beam: usize, length: f32) {
        self.beams.set_rest_length(&self.def.beams[beam], beam, length);
    }

    /// Takes a force in N that was found outside the kernel, and yields or breaks under it.
    pub fn bear(&mut self, beam: usize, force: f32) {
        if self.beams.bear(&self.def.beams[beam], beam, force) {
            self.break_beams(&[beam]);
        }
    }

    /// Whether a whole beam joins two nodes; `None` if no beam ever did.
    pub fn joint_between(&self, a: usize, b: usize) -> Option<bool> {
        let links = self.graph.links_of(a).iter().filter(|link| link.node as usize == b);
        links.map(|link| !self.is_broken(link.beam as usize)).reduce(|any, whole| any || whole)
    }

    /// Whether no whole beam holds the node.
    pub fn is_loose(&self, node: usize) -> bool {
        self.graph.links_of(node).iter().all(|link| self.is_broken(link.beam as usize))
    }

    /// Where a node was `lag` ticks ago, for `lag` from 0 to 1.
    pub fn position_at(&self, node: usize, lag: f32) -> DVec2 {
        self.position[node] - (self.last_move[node] * lag).as_dvec2()
    }

    /// An edge's ends in side view.
    pub fn segment(&self, edge: usize) -> [DVec2; 2] {
        self.def.edge_ends(edge).map(|node| self.position[node])
    }

    /// z in m, and velocity along z in m/s.
    pub fn depth_of(&self, node: usize) -> (f64, f32) {
        self.depth.get(node).map_or((0.0, 0.0), |&depth| (depth, self.depth_motion[node][1]))
    }

    /// A beam's true length in m.
    pub fn length(&self, beam: usize) -> f64 {
        self.distance(self.def.beams[beam].ends())
    }

    /// m between two nodes.
    pub fn distance(&self, nodes: [usize; 2]) -> f64 {
        let [a, b] = nodes.map(|node| self.position[node].extend(self.depth_of(node).0));
        a.distance(b)
    }

    /// Adds what has yielded or broken lately to `failures`, and returns how many there are of each.
    pub fn log_failures(&mut self, tick: u64) -> [u64; 2] {
        let counts = [self.beams.first_yields.len(), self.recent_breaks.len()].map(|count| count as u64);
        self.failures.extend(self.beams.first_yields.drain(..).map(|beam| Failure { tick, beam, broke: false }));
        self.failures.extend(self.recent_breaks.iter().map(|&beam| Failure { tick, beam, broke: true }));
        counts
    }

    pub fn mass_of(&self, node: usize) -> f64 {
        self.mass[node].into()
    }

    /// Adds a velocity in m/s, and a spin in rad/s about the centre of mass.
    pub fn push(&mut self, velocity: DVec2, spin: f64) {
        let center = self.bulk(0..self.position.len()).center;
        self.add_velocities(|_, place| velocity + (place - center).perp() * spin);
        self.tissue.iter_mut().flat_map(|tissue| &mut tissue.spin).for_each(|own| *own += spin as f32);
    }

    /// `gain` gives m/s for a node and its place. Those that cannot move gain nothing.
    pub fn add_velocities(&mut self, gain: impl Fn(usize, DVec2) -> DVec2) {
        self.accelerometer.forget();
        for node in 0..self.position.len() {
            if !self.is_fixed(node) && !self.is_frozen() {
                self.velocity[node] += gain(node, self.position[node]).as_vec2();
                self.top_speed = self.top_speed.max(self.velocity[node].length());
            }
        }
    }

    /// Whether a point lies on a soft body's art, or within a triangle of whole beams.
    pub fn covers(&self, point: DVec2) -> bool {
        if let Some(posed) = Posed::of(self, 0.0) {
            return posed.region_at(point).is_some();
        }
        self.bounds.contains(point)
            && self.whole_beams().any(|beam| {
                let [a, b] = self.segment(beam);
                let mut apexes = self.graph.apexes(self.def.beams[beam].ends(), |other| !self.is_broken(other));
                apexes.any(|apex| triangle_contains([a, b, self.position[apex]], point))
            })
    }

    pub fn break_beams(&mut self, beams: &[usize]) {
        beams.iter().for_each(|&beam| self.beams.snap(beam));
        if !self.beams.newly_broken.is_empty() {
            self.spread_breaks();
            self.find_pieces();
        }
    }

    /// Breaks the groups of whatever has just broken.
    pub(super) fn spread_breaks(&mut self) {
        self.is_damaged = true;
        let mut triggered = BTreeSet::new();
        while let Some(beam) = self.beams.newly_broken.pop() {
            self.recent_breaks.push(beam);
            let beam = &self.def.beams[beam];
            for &group in beam.break_groups.iter().filter(|_| beam.triggers_groups) {
                if triggered.insert(group) {
                    self.graph.group_members[group as usize].iter().for_each(|&member| self.beams.snap(member));
                }
            }
        }
        self.mesh.expire_by(0);
    }
}
