//! The direction of imports.

use crate::support::shipped;

/// Each module, and those that it may use.
const MAY_USE: [(&str, &str); 16] = [
    ("geom", ""),
    ("defs", "geom"),
    ("bake", "geom defs"),
    ("formats", "geom defs bake"),
    ("load", "geom defs formats"),
    ("sim", "geom defs"),
    ("governor", "sim"),
    ("draw", "geom defs sim"),
    ("render", "defs sim draw"),
    ("table", "defs sim"),
    ("report", "defs load sim"),
    ("simulation", "defs load sim governor report"),
    ("workbench", "geom defs formats load sim governor"),
    ("app", "geom defs formats load sim draw render table workbench"),
    ("cli", "defs load sim render table report app"),
    ("benchmark_hooks", "draw"),
];

/// Each word, and the only modules that may hold it.
const CONFINED: [(&str, &str); 6] = [
    ("macroquad", "app"),
    ("egui", "app"),
    ("rapier2d", "sim"),
    ("std::fs", "load workbench"),
    ("std::time", "load workbench app governor simulation report"),
    ("std::env", "load workbench app"),
];

#[test]
fn imports_run_one_way_and_the_simulation_sees_no_file_clock_or_window() {
    let (root, mut checked) = (shipped("src"), 0);
    for path in
        walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
    {
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let module = name.iter().next().unwrap().to_str().unwrap();
        if name
            .iter()
            .any(|step| ["tests", "testing", "fuzz", "schema", "lib", "main"].contains(&step.to_str().unwrap()))
        {
            continue;
        }
        let (_, allowed) =
            MAY_USE.iter().find(|(known, _)| *known == module).unwrap_or_else(|| panic!("`{module}` has no place"));
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|character: char| !character.is_ascii_lowercase()).next().unwrap();
            assert!(
                used.is_empty() || used == module || allowed.split(' ').any(|each| each == used),
                "{} uses `{used}`",
                path.display()
            );
        }
        for (word, homes) in CONFINED {
            assert!(
                !code.contains(word) || homes.split(' ').any(|home| home == module),
                "{} uses `{word}`",
                path.display()
            );
        }
        checked += 1;
    }
    assert!(checked > 100);
}
