//! One tick, as a list of phases.

use super::beams::Structure;
use super::contact::{Group, Island, Outcome, Surroundings, WarmStartCache, group_islands};
use super::threads::Threads;
use super::{Event, Object, World};

/// Beam steps in a tick below which waking other threads costs more than it saves.
const WORTH_THREADS: usize = 50_000;

#[derive(Clone, Copy)]
pub(crate) enum Phase {
    Commands,
    SoftBodies,
    Rapier,
    Islands,
    Beams,
    Upkeep,
}

impl Phase {
    pub const ALL: [Self; 6] =
        [Self::Commands, Self::SoftBodies, Self::Rapier, Self::Islands, Self::Beams, Self::Upkeep];

    pub fn name(self) -> &'static str {
        ["Script and shattering", "Soft bodies", "Rapier", "Finding islands", "Beams and contact", "Damage and sleep"]
            [self as usize]
    }
}

impl World {
    #[cfg(test)]
    pub fn step(&mut self) {
        self.step_in_phases(self.threads(), |_| {});
    }

    /// Whether the coming tick is worth sharing out, going by the work of the last.
    pub fn threads(&self) -> Threads {
        Threads(self.threaded && self.beam_steps > WORTH_THREADS && rayon::current_num_threads() > 1)
    }

    /// `ended` is told whenever some of a phase's work is over.
    pub fn step_in_phases(&mut self, threads: Threads, ended: impl FnMut(Phase) + Send) {
        threads.enter(|| self.run_phases(threads, ended));
    }

    fn run_phases(&mut self, threads: Threads, mut ended: impl FnMut(Phase)) {
        self.events.clear();
        self.run_script();
        self.pull_with_hand();
        self.apply_forces();
        self.limit_dampers();
        ended(Phase::Commands);
        self.load_tissues(threads);
        ended(Phase::SoftBodies);
        self.shatter_on_impact();
        ended(Phase::Commands);
        self.rigid.unbury(&self.grounds);
        self.rigid.free_trapped_bodies();
        self.rigid.step();
        ended(Phase::Rapier);
        let groups = self.find_islands();
        ended(Phase::Islands);
        self.step_islands(&groups, threads);
        ended(Phase::Beams);
        self.rigid.undo_tunnelling(&self.grounds);
        self.rigid.brake_slow_balls();
        ended(Phase::Rapier);
        self.strain_tissues(threads);
        ended(Phase::SoftBodies);
        self.announce_breaks();
        self.send_to_sleep(&groups);
        self.tick += 1;
        self.manage_fragments();
        self.rigid.free_spare_room(&self.scene.settings, &self.grounds);
        ended(Phase::Upkeep);
    }

    fn run_script(&mut self) {
        let (scene, tick) = (self.scene.clone(), self.tick);
        let upcoming = &scene.script[scene.script.partition_point(|entry| entry.tick < tick)..];
        for entry in upcoming.iter().take_while(|entry| entry.tick == tick) {
            self.apply(&entry.command);
        }
    }

    /// The groups' structures are indices into `objects`. Everything in a group is woken.
    fn find_islands(&mut self) -> Vec<Group> {
        let (indices, structures): (Vec<usize>, Vec<&Structure>) =
            self.objects.iter().enumerate().filter_map(|(index, object)| Some((index, object.structure()?))).unzip();
        let mut groups = group_islands(&structures, &self.rigid);
        for group in &mut groups {
            group.structures.iter_mut().for_each(|member| *member = indices[*member]);
            self.wake_group(group);
        }
        groups
    }

    fn step_islands(&mut self, groups: &[Group], threads: Threads) {
        let mut unclaimed: Vec<Option<&mut Object>> = self.objects.iter_mut().map(Some).collect();
        let mut claim =
            |index: usize| unclaimed[index].take().and_then(|object| Some((object.id, object.structure_mut()?)));
        let mut islands: Vec<Island> = groups
            .iter()
            .map(|group| {
                Island::new(group.structures.iter().filter_map(|&index| claim(index)), &group.bodies, group.reach)
            })
            .collect();
        let surroundings = Surroundings {
            settings: &self.scene.settings,
            grounds: &self.grounds,
            rigid: &self.rigid,
            cache: &self.warm_starts,
            kernel: self.kernel,
            threads,
        };
        let mut outcomes: Vec<Outcome> = groups.iter().map(|_| Outcome::default()).collect();
        threads.for_each_zipped(&mut islands, &mut outcomes, |island, outcome| *outcome = island.step(&surroundings));
        self.beam_steps = outcomes.iter().map(|outcome| outcome.beam_steps).sum();
        for &(body, state) in outcomes.iter().flat_map(|outcome| &outcome.moved_bodies) {
            self.rigid.set_state(body, state);
        }
        self.events.extend(outcomes.iter().flat_map(|outcome| &outcome.hits).copied().map(Event::Hit));
        self.warm_starts = WarmStartCache::merged(outcomes.into_iter().map(|outcome| outcome.cache));
    }

    pub(super) fn announce_breaks(&mut self) {
        for structure in self.objects.iter_mut().filter_map(Object::structure_mut) {
            let [yielded, broken] = structure.log_failures(self.tick);
            self.damage = [self.damage[0] + yielded, self.damage[1] + broken];
            if let Some(mut tissue) = structure.tissue.take_if(|_| !structure.recent_breaks.is_empty()) {
                tissue.settle_breaks(structure, self.tick);
                structure.tissue = Some(tissue);
            }
            for beam in std::mem::take(&mut structure.recent_breaks) {
                let [a, b] = structure.def.beams[beam].ends();
                let velocity = structure.velocity[a].midpoint(structure.velocity[b]).as_dvec2();
                self.events
                    .push(Event::BeamBroke { at: structure.position[a].midpoint(structure.position[b]), velocity });
            }
        }
    }
}
