//! Files that an editor saved as Latin-1.

use crate::support::{Folder, check};

const PART: &str = r#"{"nodes": [["id", "posX", "posY"], ["a", 0, 0]]}"#;

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| letter as u8).collect()
}

#[test]
fn an_accented_file_name_is_found_unless_it_is_ambiguous() {
    let folder = Folder::new();
    folder.write("café.jbeam", PART);
    let scene = folder.write("a.json", latin1(r#"{"title": "Grüße", "objects": [{"jbeam": "café.jbeam"}]} // 90°"#));
    assert_eq!(check(&scene)["totals"]["nodes"], 1);
    folder.write("cafè.jbeam", PART);
    assert_eq!(check(&scene)["diagnostics"][0]["code"], "file");
}

#[test]
fn a_no_break_space_is_white_space_but_a_dash_is_never_dropped() {
    let folder = Folder::new();
    assert_eq!(check(&folder.write("a.jbeam", latin1(&PART.replace(" [", "\u{A0}["))))["totals"]["nodes"], 1);
    let dashed = check(&folder.write("a.jbeam", latin1(&PART.replace("0]", "\u{96}1]"))));
    assert_eq!(dashed["diagnostics"][0]["code"], "syntax");
}
