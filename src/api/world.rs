//! A world for a game: typed commands in, and nodes and events out.

use super::assets::Assets;
use super::error::Error;
use super::object::ObjectView;
use crate::defs::{self, Command, Coordinate, Extent, Input, Mask, ObjectDef, OutOfRange, Point, ShatterCommand, TICK};
use crate::governor::ThreadGovernor;
use crate::load::{self, Request};
use crate::sim::{self, Event, EventCursor, ObjectId};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A running scene for a game. Lengths are in m with y up, and angles in radians counter-clockwise.
///
/// A clone is a snapshot: it goes on exactly as the original would.
#[derive(Clone)]
pub struct World {
    pub(super) inner: sim::World,
    assets: Assets,
    /// The files that have been spawned, each as written and mirrored.
    prototypes: HashMap<PathBuf, [ObjectDef; 2]>,
    warnings: Vec<String>,
    governor: ThreadGovernor,
    /// Ticks that are owed; under 1 between steps.
    remainder: f64,
    events: Vec<Event>,
    cursor: EventCursor,
}

/// Where and how an object starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Of the origin of its file, or of the middle of its picture, in m.
    pub position: [f64; 2],
    /// Radians.
    pub rotation: f64,
    /// m/s.
    pub velocity: [f64; 2],
    /// Whether left and right are swapped.
    pub mirrored: bool,
}

impl Placement {
    /// Upright and at rest.
    pub fn at(position: [f64; 2]) -> Self {
        Self { position, ..Self::default() }
    }

    /// The same, turned by so many radians.
    pub fn rotated(self, rotation: f64) -> Self {
        Self { rotation, ..self }
    }

    /// The same, with a velocity in m/s.
    pub fn moving(self, velocity: [f64; 2]) -> Self {
        Self { velocity, ..self }
    }

    /// The same, facing the other way.
    pub fn mirrored(self) -> Self {
        Self { mirrored: !self.mirrored, ..self }
    }
}

/// A vehicle's controls. The default has them all released.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controls {
    /// From -1, full reverse, to 1.
    pub throttle: f64,
    /// From 0 to 1.
    pub brake: f64,
    /// From -1 to 1, counter-clockwise. It acts in mid-air.
    pub tilt: f64,
    /// For hydros and thrusters, by the names in the vehicle's file. One that is left out stays where it is.
    pub channels: BTreeMap<String, f64>,
}

/// A method's argument, within the range that a scene's script allows.
fn checked<T: TryFrom<f64, Error = OutOfRange>>(method: &str, name: &str, value: f64) -> Result<T, Error> {
    T::try_from(value).map_err(|problem| Error::argument(method, format!("`{name}` {problem}")))
}

fn checked_point(method: &str, name: &str, point: [f64; 2]) -> Result<Point, Error> {
    let [x, y] = point.map(|value| checked::<Coordinate>(method, name, value));
    Ok(Point([x?.0, y?.0].into()))
}

impl World {
    /// s of one tick.
    pub const TICK: f64 = TICK;
    /// s. [`World::step`] counts a longer frame as this long, so that a stall is not followed by a longer one.
    pub const MAX_FRAME_TIME: f64 = 0.25;

    /// From the text of a scene, which may be `{}`. The files that it names come from `assets`.
    pub fn new(scene: &str, assets: Assets) -> Result<Self, Error> {
        const NAME: &str = "scene";
        let request = Request { memory: assets.clone().with(NAME, scene).0, is_scene: true, ..Request::new(NAME) };
        let loaded = load::load(&request);
        let Some(scene) = loaded.scene else { return Err(Error(loaded.diagnostics)) };
        Ok(Self {
            inner: sim::World::new(scene),
            assets,
            prototypes: HashMap::new(),
            warnings: loaded.diagnostics.iter().map(ToString::to_string).collect(),
            governor: ThreadGovernor::default(),
            remainder: 0.0,
            events: Vec::new(),
            cursor: EventCursor::default(),
        })
    }

    /// What `crumple check` would say of the scene and of the files spawned so far, and then each structure that has
    /// gone unstable. Each is a message with its file, line and excerpt.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().cloned().chain(self.inner.failures().map(|failure| failure.to_string()))
    }

    /// Adds an object from a file: a node/beam file, a picture, which becomes a jelly, or one entry of a scene's
    /// `objects`, whose own placement counts from `placement`. A file is read the first time only.
    pub fn spawn(&mut self, file: impl AsRef<Path>, placement: Placement) -> Result<ObjectId, Error> {
        let placement = defs::Placement {
            position: checked_point("spawn", "position", placement.position)?.0,
            rotation: checked::<Coordinate>("spawn", "rotation", placement.rotation)?.0,
            velocity: checked_point("spawn", "velocity", placement.velocity)?.0,
            spin: 0.0,
            mirrored: placement.mirrored,
        };
        let path = self.assets.locate(file.as_ref());
        if !self.prototypes.contains_key(&path) {
            let (defs, warnings) = load::load_prototypes(&path, &self.assets.0).map_err(Error)?;
            self.warnings.extend(warnings.iter().map(ToString::to_string));
            self.prototypes.insert(path.clone(), defs);
        }
        let (def, id) = (&self.prototypes[&path][usize::from(placement.mirrored)], self.inner.next_id());
        // An entry's own placement counts from the one that is given.
        let (own, handedness) = (def.placement, if placement.mirrored { -1.0 } else { 1.0 });
        let placement = defs::Placement {
            position: placement.to_world(own.position),
            rotation: placement.rotation + own.rotation * handedness,
            velocity: defs::Placement { position: placement.velocity, ..placement }.to_world(own.velocity),
            spin: own.spin * handedness,
            mirrored: own.mirrored,
        };
        self.inner.apply(&Command::Spawn(Arc::new(ObjectDef { placement, ..def.clone() })));
        Ok(id)
    }

    /// Takes an object out of the world. Returns whether it was there.
    pub fn remove(&mut self, id: ObjectId) -> bool {
        let Some(object) = self.inner.object(id) else { return false };
        self.inner.apply(&Command::Delete { object: object.name.clone() });
        true
    }

    /// Sets a vehicle's controls, which stay so until the next call. A vehicle that is gone is left alone.
    pub fn drive(&mut self, id: ObjectId, controls: &Controls) -> Result<(), Error> {
        let Some(object) = self.inner.object(id) else { return Ok(()) };
        let Some(structure) = object.structure().filter(|structure| structure.def.machinery.is_controllable()) else {
            return Err(Error::argument("drive", format!("`{}` has no wheels, hydros or thrusters", object.name)));
        };
        let machinery = &structure.def.machinery;
        let channel = |(name, &value): (&String, &f64)| {
            let thrusters = machinery.thrusters.iter().map(|thruster| thruster.channel.as_str());
            let known: Vec<&str> = machinery.hydro_channels().into_iter().chain(thrusters).collect();
            if !known.contains(&name.as_str()) {
                let hint = defs::did_you_mean(name, known);
                return Err(Error::argument("drive", format!("`{}` has no channel `{name}`{hint}", object.name)));
            }
            Ok((name.clone(), checked("drive", name, value)?))
        };
        let input = Input {
            object: object.name.clone(),
            throttle: Some(checked("drive", "throttle", controls.throttle)?),
            brake: Some(checked("drive", "brake", controls.brake)?),
            tilt: Some(checked("drive", "tilt", controls.tilt)?),
            channels: controls.channels.iter().map(channel).collect::<Result<_, _>>()?,
        };
        self.inner.apply(&Command::Input(input));
        Ok(())
    }

    /// Cuts beams, soft bodies and sprites along a line. A cut that starts where the last ended carries on its stroke.
    pub fn cut(&mut self, from: [f64; 2], to: [f64; 2]) -> Result<(), Error> {
        self.inner
            .apply(&Command::Cut { from: checked_point("cut", "from", from)?, to: checked_point("cut", "to", to)? });
        Ok(())
    }

    /// Shatters the sprites and the soft bodies within a circle, by the scene's `cutter` settings and their own.
    pub fn shatter(&mut self, center: [f64; 2], radius: f64) -> Result<(), Error> {
        let mask = Mask::circle(
            checked_point("shatter", "center", center)?.0,
            checked::<Extent>("shatter", "radius", radius)?.0,
        );
        self.inner
            .apply(&Command::Shatter(Arc::new(ShatterCommand { masks: vec![mask], ..ShatterCommand::default() })));
        Ok(())
    }

    /// Lets a frame's time in s pass. It runs the whole ticks that are due, carries the rest over to the next call,
    /// and returns how many it ran. A time that is negative or not a number counts as none.
    pub fn step(&mut self, frame_time: f64) -> u32 {
        /// Ticks. Rounding must not hold back a tick that is just due.
        const TOLERANCE: f64 = 1e-9;
        if frame_time > 0.0 {
            self.remainder += frame_time.min(Self::MAX_FRAME_TIME) / TICK;
        }
        let ticks = (self.remainder + TOLERANCE) as u32;
        self.remainder -= f64::from(ticks);
        self.events.clear();
        self.events.extend(self.inner.events.read(&mut self.cursor));
        self.governor
            .run(&mut self.inner, ticks.into(), |world| self.events.extend(world.events.read(&mut self.cursor)));
        ticks
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.inner.tick
    }

    /// Ticks by which a picture lags behind the latest tick.
    pub(super) fn lag(&self) -> f32 {
        (1.0 - self.remainder).clamp(0.0, 1.0) as f32
    }

    /// What happened in the latest [`World::step`]. The events of a cut or a shatter come first in the next step's list.
    /// Reading takes none away.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// `None` if it has been removed, or was a spawned sprite whose last fragment has expired.
    pub fn object(&self, id: ObjectId) -> Option<ObjectView<'_>> {
        self.inner.object(id).map(|object| ObjectView { world: &self.inner, object })
    }

    /// Oldest first.
    pub fn objects(&self) -> impl Iterator<Item = ObjectView<'_>> {
        self.inner.objects.iter().map(|object| ObjectView { world: &self.inner, object })
    }

    /// The object that has a name.
    pub fn find(&self, name: &str) -> Option<ObjectId> {
        self.inner.index_named(name).map(|index| self.inner.objects[index].id)
    }

    /// The object that covers a point, or else the nearest within `reach` m. Of several, the newest.
    pub fn object_at(&self, point: [f64; 2], reach: f64) -> Option<ObjectId> {
        self.inner
            .pick_handle(checked_point("object_at", "point", point).ok()?.0, reach)
            .map(|(index, _)| self.inner.objects[index].id)
    }
}
