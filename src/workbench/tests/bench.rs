//! One file in a folder of its own, open in a tuner.

use crate::defs::{StructureDef, TunableKey};
use crate::load::Request;
use crate::workbench::Tuner;
use crate::workbench::editing::{EditError, Frame};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Bench {
    pub folder: tempfile::TempDir,
    pub path: PathBuf,
    pub tuner: Tuner,
}

impl Bench {
    pub fn new(bytes: impl AsRef<[u8]>) -> Option<Self> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("part.jbeam");
        fs::write(&path, bytes).unwrap();
        let tuner = Tuner::open(Request::new(&path), Some(&folder.path().join("kept"))).ok()?;
        Some(Self { folder, path, tuner })
    }

    pub fn def(&self) -> Arc<StructureDef> {
        self.tuner.scene.objects[0].structure().unwrap().clone()
    }

    pub fn tune(&mut self, key: TunableKey, values: &[(usize, f32)]) {
        self.tuner.tune_rows(&self.def(), key, values);
        self.tuner.end_gesture().unwrap();
        self.tuner.refresh();
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    pub fn build(&mut self, edit: impl FnOnce(&mut Frame) -> Result<(), EditError>) {
        self.tuner.edit(|design| design.edit_structure("part", edit)).unwrap();
        self.tuner.end_gesture().unwrap();
    }

    pub fn saved_text(&mut self) -> String {
        self.tuner.save(false).unwrap();
        self.text()
    }

    /// As after a crash.
    pub fn reopen(&mut self) {
        self.tuner = Tuner::open(Request::new(&self.path), Some(&self.folder.path().join("kept"))).unwrap();
    }
}
