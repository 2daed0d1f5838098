//! A world with its past. The past is a journal of commands and some snapshots; any moment between
//! two snapshots is found by running again from the first, which gives the same bits.

use super::Meter;
use crate::defs::{Command, ObjectDef, Scene, Shape};
use crate::governor::ThreadGovernor;
use crate::sim::World;
use std::sync::Arc;

/// Ticks between snapshots while there is room, and at most.
const CLOSEST: u64 = 50;
const FURTHEST: u64 = 1_000;

#[derive(Clone)]
struct Entry {
    tick: u64,
    command: Command,
    bytes: usize,
}

struct Snapshot {
    world: World,
    /// How many of the journal's commands it has had.
    done: usize,
    bytes: usize,
}

pub(crate) struct Timeline {
    /// With every command of its tick done.
    pub world: World,
    /// The furthest tick that has been run.
    pub end: u64,
    /// Ticks at which something yielded, or broke if it says `true`.
    pub marks: Vec<(u64, bool)>,
    /// Whether the journal's future is still to be played, as it is in a rerun.
    pub replaying: bool,
    pub meter: Meter,
    governor: ThreadGovernor,
    journal: Vec<Entry>,
    /// The sum over its entries.
    journal_bytes: usize,
    done: usize,
    /// Whether the journal still goes back to the start.
    whole: bool,
    snapshots: Vec<Snapshot>,
    budget: usize,
}

impl Timeline {
    /// Bytes for each of the two that a comparison needs.
    pub const BUDGET: usize = 128 << 20;

    pub fn new(scene: Arc<Scene>, budget: usize) -> Self {
        let world = World::new(scene);
        let mut timeline = Self {
            world,
            end: 0,
            marks: Vec::new(),
            replaying: false,
            journal: Vec::new(),
            journal_bytes: 0,
            meter: Meter::default(),
            governor: ThreadGovernor::default(),
            done: 0,
            whole: true,
            snapshots: Vec::new(),
            budget,
        };
        timeline.take_snapshot();
        timeline
    }

    /// The same commands, about to be played on a new version of the scene and of what was spawned.
    /// `None` if the first of them have been forgotten.
    pub fn again(&self, scene: Arc<Scene>, copies: &[ObjectDef]) -> Option<Self> {
        let renewed = |(tick, command): (u64, &Command)| {
            let command = match command {
                Command::Spawn(old) => copies.iter().find(|copy| copy.name == old.name).map_or_else(
                    || command.clone(),
                    |copy| Command::Spawn(Arc::new(ObjectDef { placement: old.placement, ..copy.clone() })),
                ),
                other => other.clone(),
            };
            Entry { tick, bytes: size_of::<Entry>() + 200, command }
        };
        let mut again =
            Self { journal: self.commands()?.map(renewed).collect(), replaying: true, ..Self::new(scene, self.budget) };
        again.count_journal();
        again.catch_up();
        Some(again)
    }

    /// What the player has done up to now, which leaves out reloads. `None` if some is forgotten.
    pub fn commands(&self) -> Option<impl Iterator<Item = (u64, &Command)>> {
        let played = self.journal[..if self.replaying { self.journal.len() } else { self.done }].iter();
        self.whole.then(|| {
            played
                .filter(|entry| !matches!(entry.command, Command::Reload { .. }))
                .map(|entry| (entry.tick, &entry.command))
        })
    }

    /// The earliest tick that can be sought.
    pub fn start(&self) -> u64 {
        self.snapshots.first().map_or(self.world.tick, |first| first.world.tick)
    }

    pub fn bytes(&self) -> usize {
        self.bytes_of_log() + self.snapshots.iter().map(|snapshot| snapshot.bytes).sum::<usize>()
    }

    fn count_journal(&mut self) {
        self.journal_bytes = self.journal.iter().map(|entry| entry.bytes).sum();
    }

    fn bytes_of_log(&self) -> usize {
        self.journal_bytes + 2 * size_of_val(&self.marks[..])
    }

    /// Forgets what came after the present, except for commands that are being replayed.
    pub fn branch(&mut self) {
        let (tick, done) = (self.world.tick, self.done);
        self.snapshots.retain(|snapshot| snapshot.world.tick <= tick && snapshot.done <= done);
        self.marks.truncate(self.marks.partition_point(|&(at, _)| at <= tick));
        if !self.replaying {
            self.journal_bytes -= self.journal.drain(done..).map(|entry| entry.bytes).sum::<usize>();
        }
        self.end = tick;
    }

    /// Anything but a reload ends a replay.
    pub fn apply(&mut self, command: Command) {
        self.replaying &= matches!(command, Command::Reload { .. } | Command::View { .. });
        self.branch();
        let before = self.world.damage;
        let bytes = 2 * size_of::<Entry>() + self.cost_of(&command);
        self.world.apply(&command);
        self.journal.insert(self.done, Entry { tick: self.world.tick, command, bytes });
        self.done += 1;
        self.mark(before);
        self.journal_bytes += bytes;
        self.make_room(0);
    }

    /// Bytes that a command holds on to, besides its own.
    fn cost_of(&self, command: &Command) -> usize {
        let of_new = |def: &ObjectDef| {
            let known = || self.world.objects.iter().map(|object| &object.def.shape);
            500 + match &def.shape {
                Shape::Structure(def)
                    if !known().any(|shape| matches!(shape, Shape::Structure(old) if Arc::ptr_eq(old, def))) =>
                {
                    def.footprint()
                }
                Shape::Sprite(def)
                    if !known().any(|shape| matches!(shape, Shape::Sprite(old) if Arc::ptr_eq(old, def))) =>
                {
                    5 * def.silhouette.picture.pixels.len()
                }
                _ => 0,
            }
        };
        match command {
            Command::Reload { scene, copies } => {
                scene.all_objects().chain(copies).map(of_new).sum::<usize>() + 300 * scene.script.len() + 20_000
            }
            Command::Spawn(def) => of_new(def),
            Command::Shatter(_) => 5_000,
            _ => 300,
        }
    }

    fn mark(&mut self, before: [u64; 2]) {
        let changed = [false, true]
            .into_iter()
            .filter(|&broke| self.world.damage[usize::from(broke)] > before[usize::from(broke)]);
        self.marks.extend(changed.map(|broke| (self.world.tick, broke)));
    }

    fn catch_up(&mut self) {
        while let Some(entry) = self.journal.get(self.done).filter(|entry| entry.tick <= self.world.tick) {
            self.world.apply(&entry.command);
            self.done += 1;
        }
    }

    /// One tick on, along what is recorded if that goes further.
    pub fn step(&mut self) {
        let before = self.world.damage;
        self.meter.start();
        self.governor.step(&mut self.world, |phase| self.meter.lap(phase));
        self.catch_up();
        if self.world.tick > self.end {
            self.end = self.world.tick;
            self.mark(before);
            if self.end.is_multiple_of(CLOSEST) {
                self.take_snapshot();
            }
        }
    }

    /// A copy that can play from `tick`, or from the start of the past if that is later, up to the present.
    pub fn excerpt(&self, tick: u64) -> Option<Self> {
        let from = self.snapshots.iter().rfind(|snapshot| snapshot.world.tick <= tick).or(self.snapshots.first())?;
        let journal = self.journal.get(from.done..self.done)?.to_vec();
        let (world, end, meter) = (from.world.clone(), self.world.tick, Meter::default());
        let mut excerpt =
            Self { world, end, journal, meter, done: 0, marks: Vec::new(), snapshots: Vec::new(), ..*self };
        excerpt.catch_up();
        Some(excerpt)
    }

    /// It stays within what is recorded.
    pub fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(self.start().min(self.end), self.end);
        let nearest = self.snapshots.iter().rfind(|snapshot| snapshot.world.tick <= tick);
        if let Some(snapshot) =
            nearest.filter(|snapshot| tick < self.world.tick || snapshot.world.tick > self.world.tick)
        {
            (self.world, self.done) = (snapshot.world.clone(), snapshot.done);
            self.catch_up();
        }
        while self.world.tick < tick {
            self.step();
        }
    }

    fn take_snapshot(&mut self) {
        let bytes = self.world.footprint();
        if bytes <= self.budget / 2 {
            self.make_room(bytes);
            self.snapshots.push(Snapshot { world: self.world.clone(), done: self.done, bytes });
        }
        self.make_room(0);
    }

    /// Thins the older snapshots first, and then forgets the oldest.
    fn make_room(&mut self, bytes: usize) {
        while self.bytes() + bytes > self.budget {
            let tick_of = |index: usize| self.snapshots[index].world.tick;
            let gap = |index: usize| tick_of(index + 1) - tick_of(index - 1);
            let loss = |index: usize| gap(index) as f64 / (self.end - tick_of(index) + FURTHEST) as f64;
            let spare = (1..self.snapshots.len().saturating_sub(1)).filter(|&index| gap(index) <= FURTHEST);
            if self.bytes_of_log() > self.budget / 2 || self.snapshots.is_empty() {
                if !self.forget_oldest_commands() {
                    return;
                }
            } else {
                self.snapshots.remove(spare.min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(0));
            }
        }
    }

    /// Returns whether there was anything to forget.
    fn forget_oldest_commands(&mut self) -> bool {
        let (count, marks) = (self.done.div_ceil(4), self.marks.len().div_ceil(4));
        self.journal.drain(..count);
        self.marks.drain(..marks);
        self.count_journal();
        self.snapshots
            .retain_mut(|snapshot| snapshot.done.checked_sub(count).map(|done| snapshot.done = done).is_some());
        (self.done, self.whole) = (self.done - count, self.whole && count == 0);
        count + marks > 0
    }
}
