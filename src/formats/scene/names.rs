//! Checks that whatever a scene refers to by name is there. Each kind of name is indexed once, so that
//! a script's cost goes with its length.

use crate::defs::{
    Command, Diagnostic, Diagnostics, Input, Scene, Shape, ShatterCommand, Span, StructureDef, TunableKey, Tuning,
    did_you_mean,
};
use crate::formats::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// Names compared in all before suggestions stop. Each suggestion compares every one.
const MAX_COMPARISONS: usize = 300_000;

struct Index<'a> {
    /// The distinct structures that are spawned under each name. A rigid body or a sprite has none.
    objects: BTreeMap<&'a str, Vec<&'a StructureDef>>,
    /// All the distinct structures, in the scene's order.
    structures: Vec<&'a StructureDef>,
    /// These are filled in for the objects that the script asks about. `None` is every structure.
    channels: HashMap<&'a str, BTreeSet<&'a str>>,
    joints: HashMap<&'a str, HashSet<[&'a str; 2]>>,
    /// Each group that has rows, and whether they are nodes.
    groups: HashMap<Option<&'a str>, HashSet<(&'a str, bool)>>,
    comparisons: usize,
}

pub(super) fn check(scene: &Scene, root: &Value, diagnostics: &mut Diagnostics) {
    let mut index = Index::of(scene);
    let scripted = scene.script.iter().filter_map(|entry| Some((entry.command.object()?, &entry.origin)));
    let followed = scene.follow.as_deref().zip(root.get("follow").map(|value| &value.span));
    scripted.chain(followed).for_each(|(name, span)| index.require_object(name, span, diagnostics));
    let mut sprites = HashSet::new();
    for object in scene.all_objects() {
        if let Shape::Sprite(def) = &object.shape
            && sprites.insert(Arc::as_ptr(def))
        {
            let span = &root.get("objects").unwrap_or(root).span;
            def.cutter.resolved().named_objects().for_each(|name| index.require_object(name, span, diagnostics));
        }
    }
    let mask_groups: HashSet<&str> = scene.masks.iter().map(|mask| mask.group.as_str()).collect();
    for entry in &scene.script {
        match &entry.command {
            Command::Input(input) => index.check_channels(input, &entry.origin, diagnostics),
            Command::RemoveJoint { object, between: [a, b] } if !index.has_joint(object, [a, b]) => {
                let message = format!("`{object}` has no joint between `{a}` and `{b}`");
                diagnostics.push(Diagnostic::error("invalid", &entry.origin, message));
            }
            Command::Tune(Tuning { object, key, group: Some(group), .. })
                if !index.has_rows(object.as_deref(), *key, group) =>
            {
                let message = format!("no row with a `{}` is in a group `{group}`", key.name());
                diagnostics.push(Diagnostic::error("invalid", &entry.origin, message));
            }
            Command::Shatter(shatter) => {
                index.check_shatter_command(scene, shatter, &mask_groups, &entry.origin, diagnostics)
            }
            _ => {}
        }
    }
    for def in index.structures.clone() {
        for name in def.soft_body.iter().flat_map(|soft_body| &soft_body.settings.exclude_array) {
            if !index.objects.contains_key(name.as_str()) {
                let message = format!("`exclude_array` names no object `{name}`{}", index.suggestion(name));
                diagnostics.push(Diagnostic::warning("invalid", &def.nodes[0].origin.0, message));
            }
        }
    }
}

fn in_order([a, b]: [&str; 2]) -> [&str; 2] {
    [a.min(b), a.max(b)]
}

impl<'a> Index<'a> {
    fn of(scene: &'a Scene) -> Self {
        let (mut objects, mut structures) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let (mut seen, mut seen_under_name) = (HashSet::new(), HashSet::new());
        for object in scene.all_objects() {
            let named = objects.entry(object.name.as_str()).or_default();
            let Some(def) = object.structure() else { continue };
            if seen_under_name.insert((&object.name, Arc::as_ptr(def))) {
                named.push(&**def);
            }
            if seen.insert(Arc::as_ptr(def)) {
                structures.push(&**def);
            }
        }
        let (channels, joints, groups) = Default::default();
        Self { objects, structures, channels, joints, groups, comparisons: 0 }
    }

    fn suggestion(&mut self, name: &str) -> String {
        if self.comparisons >= MAX_COMPARISONS {
            return String::new();
        }
        self.comparisons += self.objects.len();
        did_you_mean(name, self.objects.keys().copied())
    }

    fn require_object(&mut self, name: &str, span: &Span, diagnostics: &mut Diagnostics) {
        if !self.objects.contains_key(name) {
            let message = format!("there is no object `{name}`{}", self.suggestion(name));
            diagnostics.push(Diagnostic::error("invalid", span, message));
        }
    }

    fn has_joint(&mut self, object: &'a str, ends: [&'a str; 2]) -> bool {
        let joints_of = |&def: &&'a StructureDef| {
            def.beams.iter().map(move |beam| in_order(beam.ends().map(|node| def.nodes[node].id.as_str())))
        };
        let all = || self.objects.get(object).into_iter().flatten().flat_map(joints_of).collect();
        self.joints.entry(object).or_insert_with(all).contains(&in_order(ends))
    }

    fn has_rows(&mut self, object: Option<&'a str>, key: TunableKey, group: &'a str) -> bool {
        let all = || {
            let defs = object.map_or(Some(&self.structures), |name| self.objects.get(name));
            let mut found = HashSet::new();
            for &def in defs.into_iter().flatten() {
                for (name, rows) in def.groups() {
                    if rows.nodes.iter().any(|&node| node < def.written_nodes) {
                        found.insert((name, true));
                    }
                    if rows.beams.iter().any(|&beam| beam < def.written_beams) {
                        found.insert((name, false));
                    }
                }
            }
            found
        };
        self.groups.entry(object).or_insert_with(all).contains(&(group, key == TunableKey::NodeWeight))
    }

    fn check_channels(&mut self, input: &'a Input, origin: &Span, diagnostics: &mut Diagnostics) {
        let all = || {
            let mut known = BTreeSet::new();
            for &def in self.objects.get(input.object.as_str()).into_iter().flatten() {
                known.extend(def.machinery.hydro_channels());
                known.extend(def.machinery.thrusters.iter().map(|thruster| thruster.channel.as_str()));
            }
            known
        };
        let known = self.channels.entry(&input.object).or_insert_with(all);
        for name in input.channels.keys().filter(|name| !known.contains(name.as_str())) {
            let hint = did_you_mean(name, known.iter().copied());
            let message = format!("no hydro or thruster of `{}` follows the channel `{name}`{hint}", input.object);
            diagnostics.push(Diagnostic::warning("unknown-key", origin, message));
        }
    }

    fn check_shatter_command(
        &mut self,
        scene: &Scene,
        shatter: &ShatterCommand,
        mask_groups: &HashSet<&str>,
        origin: &Span,
        diagnostics: &mut Diagnostics,
    ) {
        let cutter = shatter.cutter.over(&scene.cutter).resolved();
        cutter.named_objects().for_each(|name| self.require_object(name, origin, diagnostics));
        if shatter.masks.is_empty() && !mask_groups.contains(cutter.shape_node_group.as_str()) {
            let message = format!(
                "`shatter` needs a `mask`, or the scene's `masks` need one in the group `{}`",
                cutter.shape_node_group
            );
            diagnostics.push(Diagnostic::error("invalid", origin, message));
        }
    }
}
