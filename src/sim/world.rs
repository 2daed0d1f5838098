//! What the world holds.

use super::beams::Structure;
use super::contact::{Hit, WarmStartCache};
use super::filter::Exclusions;
use super::hand::Hand;
use super::impulse::TimedForce;
use super::names::Names;
use super::rigid::RigidWorld;
use super::shatter::{Shard, Sprite};
use super::simd::Kernel;
use super::sleep::Calm;
use super::terrain::Ground;
use crate::defs::{ObjectDef, Scene, Shape, TICK, Tint};
use crate::geom::Rect;
use glam::DVec2;
use rapier2d::prelude::RigidBodyHandle;
use std::sync::Arc;

/// Never reused within a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId(pub u32);

#[derive(Clone)]
pub(crate) struct Object {
    pub id: ObjectId,
    /// Unique in the world. It is `def`'s name unless that was taken.
    pub name: String,
    /// As loaded, without live tuning.
    pub def: ObjectDef,
    pub body: Body,
    /// Whether the scene's list of objects holds it, as opposed to a script or a tool.
    pub(super) listed: bool,
    pub(super) calm: Calm,
    pub(super) forces: Vec<TimedForce>,
}

#[derive(Clone)]
pub(crate) enum Body {
    Structure(Box<Structure>),
    Rigid(RigidBodyHandle),
    Sprite(Sprite),
}

impl Object {
    pub fn structure(&self) -> Option<&Structure> {
        if let Body::Structure(structure) = &self.body { Some(structure) } else { None }
    }

    /// The rigid bodies that it consists of.
    pub fn bodies(&self) -> Vec<RigidBodyHandle> {
        match &self.body {
            Body::Structure(_) => Vec::new(),
            Body::Rigid(body) => vec![*body],
            Body::Sprite(sprite) => sprite.shards.iter().map(|shard| shard.body).collect(),
        }
    }

    /// Empty unless it is a sprite.
    pub fn shards(&self) -> &[Shard] {
        if let Body::Sprite(sprite) = &self.body { &sprite.shards } else { &[] }
    }

    pub fn is_controllable(&self) -> bool {
        self.structure().is_some_and(|structure| structure.def.machinery.is_controllable())
    }

    pub(super) fn structure_mut(&mut self) -> Option<&mut Structure> {
        if let Body::Structure(structure) = &mut self.body { Some(structure) } else { None }
    }
}

/// Something worth showing. Events never feed back into the world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    BeamBroke { at: DVec2, velocity: DVec2 },
    Hit(Hit),
    Shattered { at: DVec2, velocity: DVec2, color: Tint },
    Blasted { at: DVec2, radius: f64 },
}

#[derive(Clone)]
pub(crate) struct World {
    pub scene: Arc<Scene>,
    pub tick: u64,
    /// In order of id.
    pub objects: Vec<Object>,
    pub rigid: RigidWorld,
    pub grounds: Arc<[Ground]>,
    pub kernel: Kernel,
    /// Whether it may use rayon's threads. It never changes the result.
    pub threaded: bool,
    /// Beams times their substeps in the last tick: a measure of its work.
    pub beam_steps: usize,
    /// How many beams have ever yielded, and how many beams and shards have broken.
    pub damage: [u64; 2],
    pub(super) hand: Option<Hand>,
    /// Where the latest cut ended.
    pub(super) blade_tip: Option<DVec2>,
    /// What is on screen, if a command has said.
    pub view: Option<Rect>,
    pub(super) warm_starts: WarmStartCache,
    pub(super) events: Vec<Event>,
    pub(super) names: Names,
    next_id: u32,
}

impl World {
    pub fn new(scene: Arc<Scene>) -> Self {
        let mut world = Self {
            scene: scene.clone(),
            tick: 0,
            objects: Vec::new(),
            rigid: RigidWorld::new(),
            grounds: Arc::default(),
            kernel: Kernel::vector(),
            threaded: true,
            beam_steps: 0,
            damage: [0; 2],
            hand: None,
            blade_tip: None,
            view: None,
            warm_starts: WarmStartCache::default(),
            events: Vec::new(),
            names: Names::default(),
            next_id: 0,
        };
        world.lay_terrain();
        for def in &scene.objects {
            world.insert(def, true);
        }
        world.list_exclusions();
        world
    }

    pub(super) fn lay_terrain(&mut self) {
        self.grounds = self.scene.terrain.iter().map(Ground::new).collect();
        self.rigid.configure(&self.scene.settings, &self.grounds);
    }

    /// Simulated time in s.
    pub fn seconds(&self) -> f64 {
        self.tick as f64 / TICK.recip()
    }

    pub fn index_of(&self, id: ObjectId) -> Option<usize> {
        self.objects.binary_search_by_key(&id, |object| object.id).ok()
    }

    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.index_of(id).map(|index| &self.objects[index])
    }

    pub fn index_named(&self, name: &str) -> Option<usize> {
        self.index_of(self.names.get(name)?)
    }

    /// Rigid bodies: boxes, circles, the pieces of sprites, and the regions of pin and spring bodies.
    pub fn body_count(&self) -> usize {
        let jointed = self.objects.iter().filter_map(Object::structure).filter(|structure| structure.def.is_jointed());
        self.rigid.physics.bodies.len() + jointed.map(|structure| structure.position.len()).sum::<usize>()
    }

    pub fn vehicles(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.is_controllable())
    }

    /// What the scene asks the camera to follow. With no view either, that is its one vehicle.
    pub fn followed(&self) -> Option<&Object> {
        match (&self.scene.follow, self.scene.view, &self.objects[..]) {
            (Some(name), ..) => self.index_named(name).map(|index| &self.objects[index]),
            (None, None, [only]) => only.is_controllable().then_some(only),
            _ => None,
        }
    }

    /// `wanted`, with a number after it if that is taken.
    pub fn free_name(&self, wanted: &str) -> String {
        self.names.first_free(wanted).0
    }

    /// What has happened since the last call, within the latest tick or after it.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub(super) fn build(&mut self, def: &ObjectDef, id: ObjectId) -> Body {
        match &def.shape {
            Shape::Structure(structure) => Body::Structure(Box::new(Structure::new(structure.clone(), def.placement))),
            Shape::Sprite(sprite) => {
                Body::Sprite(Sprite::new(sprite.clone(), def.placement, id, &mut self.rigid, &self.scene.settings))
            }
            Shape::Rigid(rigid) => Body::Rigid(self.rigid.insert(rigid, def.placement, id, &self.scene.settings)),
        }
    }

    pub(super) fn spawn(&mut self, def: &ObjectDef, listed: bool) {
        self.insert(def, listed);
        self.list_exclusions();
        self.disturb(self.objects.len() - 1);
    }

    /// Adds an object, without the work that depends on how many others there are.
    fn insert(&mut self, def: &ObjectDef, listed: bool) {
        let id = ObjectId(self.next_id);
        self.next_id += 1;
        let body = self.build(def, id);
        self.objects.push(Object {
            id,
            name: self.names.claim(&def.name, id),
            def: def.clone(),
            body,
            listed,
            calm: Calm::default(),
            forces: Vec::new(),
        });
    }

    /// Takes an object's body out of the world; the caller removes or rebuilds the object.
    pub(super) fn dismantle(&mut self, index: usize) {
        self.disturb(index);
        let object = &mut self.objects[index];
        self.hand.take_if(|hand| hand.object == object.id);
        object.bodies().into_iter().for_each(|body| self.rigid.remove(body));
    }

    /// As its definition has it.
    pub(super) fn rebuild(&mut self, index: usize) {
        self.dismantle(index);
        let (def, id) = (self.objects[index].def.clone(), self.objects[index].id);
        self.objects[index].body = self.build(&def, id);
        self.disturb(index);
    }

    /// Finds the objects that soft bodies name in their `exclude_array`.
    pub(super) fn list_exclusions(&mut self) {
        self.rigid.exclusions = Exclusions::default();
        for object in &self.objects {
            let names = object
                .structure()
                .and_then(|structure| structure.def.tissue.as_ref())
                .map(|tissue| &tissue.settings.exclude_array);
            for other in names.into_iter().flatten().filter_map(|name| self.names.get(name)) {
                self.rigid.exclusions.insert(object.id, other);
            }
        }
    }

    /// Frees a body of an object if it is a fragment that waits or has settled.
    pub(super) fn release_shard(&mut self, index: usize, body: RigidBodyHandle) {
        if let Body::Sprite(sprite) = &mut self.objects[index].body {
            sprite
                .shards
                .iter_mut()
                .filter(|shard| shard.body == body)
                .for_each(|shard| shard.release(&mut self.rigid));
        }
    }

    pub(super) fn delete(&mut self, index: usize) {
        self.dismantle(index);
        self.names.release(&self.objects.remove(index).name);
    }
}
