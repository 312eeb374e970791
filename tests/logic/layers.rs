//! The compiler refuses an import that a crate's manifest does not list. This holds the manifests to the order,
//! and each name to one type.

use std::{
    fs,
    path::{Path, PathBuf},
};

use itertools::Itertools;

const ORDER: [&str; 10] =
    ["api", "model", "engine", "cli", "platform", "state", "widgets", "parts", "screens", "shell"];

/// Each crate below `folder` with its manifest.
fn crates(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap().map(Result::unwrap);
    let with_manifest = entries.filter_map(|entry| {
        Some((entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path().join("Cargo.toml")).ok()?))
    });
    with_manifest.collect()
}

#[test]
fn each_layer_depends_only_on_those_before_it_and_no_screen_on_another() {
    let rank = |layer: &str| ORDER.iter().position(|known| *known == layer).expect("a crate that is no layer");
    let layers = crates("src").into_iter().map(|(name, manifest)| (rank(&name), name, manifest));
    let screens = crates("src/screens").into_iter().map(|(name, manifest)| (rank("screens"), name, manifest));
    let all: Vec<_> = layers.chain(screens).collect();
    assert!(all.len() > ORDER.len());

    for (own_rank, own, manifest) in &all {
        assert!(!manifest.contains("path = \".."), "{own} must name its layers through the workspace");
        for (_, other, _) in all.iter().filter(|(rank, ..)| rank >= own_rank) {
            assert!(
                !manifest.lines().any(|line| line.split(['.', ' ']).next() == Some(other)),
                "{own} depends on {other}"
            );
        }
    }
}

fn sources(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| if path.is_dir() { sources(&path) } else { vec![fs::read_to_string(path).unwrap()] };
    paths.flat_map(read).collect()
}

#[test]
fn no_two_public_types_share_a_name() {
    let sources = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let name_in = |line: &str| {
        let rest = ["pub struct ", "pub enum ", "pub trait ", "pub type "]
            .iter()
            .find_map(|start| line.strip_prefix(start))?;
        rest.split(|letter: char| !letter.is_alphanumeric()).next().map(str::to_owned)
    };
    let names: Vec<String> = sources.iter().flat_map(|source| source.lines()).filter_map(name_in).collect();
    assert!(names.len() > 100);
    assert_eq!(names.iter().duplicates().collect::<Vec<_>>(), [""; 0]);
}
