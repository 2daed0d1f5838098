//! The objects' unique names.

use super::ObjectId;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub(super) struct Names {
    ids: BTreeMap<String, ObjectId>,
    /// For a name that has been wanted more than once: a number up to which all are taken. With it, a script
    /// that spawns many objects under one name does not try every number each time.
    taken_up_to: BTreeMap<String, u32>,
}

impl Names {
    pub fn get(&self, name: &str) -> Option<ObjectId> {
        self.ids.get(name).copied()
    }

    /// `wanted`, with the lowest number after it that makes it free; and that number, which is 1 for none.
    pub fn first_free(&self, wanted: &str) -> (String, u32) {
        let mut number = self.taken_up_to.get(wanted).map_or(1, |last| last + 1);
        loop {
            let name = if number == 1 { wanted.to_owned() } else { format!("{wanted}{number}") };
            if !self.ids.contains_key(&name) {
                return (name, number);
            }
            number += 1;
        }
    }

    /// Gives the first free name to an object.
    pub fn claim(&mut self, wanted: &str, id: ObjectId) -> String {
        let (name, number) = self.first_free(wanted);
        if number > 1 {
            self.taken_up_to.insert(wanted.to_owned(), number);
        }
        self.ids.insert(name.clone(), id);
        name
    }

    pub fn release(&mut self, name: &str) {
        self.ids.remove(name);
        // The name is some stem with a number or none, and the stem may itself end in digits.
        let digits = name.trim_end_matches(|character: char| character.is_ascii_digit()).len();
        for (stem, number) in (digits..=name.len()).map(|at| name.split_at(at)) {
            if let Some(last) = self.taken_up_to.get_mut(stem) {
                *last = (*last).min(number.parse::<u32>().unwrap_or(1).saturating_sub(1));
            }
        }
    }
}
