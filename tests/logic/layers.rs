//! The compiler refuses an import that a crate's manifest does not list. This holds the manifests to the order.

use std::{fs, path::Path};

const ORDER: [&str; 8] = ["api", "model", "platform", "state", "widgets", "parts", "screens", "shell"];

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
