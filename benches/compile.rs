//! `cargo check` of 200 derives of ten fields, against `serde::Serialize` on the same structs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const STRUCTS: usize = 200;
const ROUNDS: usize = 7;
const FIELDS: &str = "a: f32, b: u32, c: bool, d: [f32; 3], e: String, f: Vec<u32>, \
                      g: Option<u64>, h: (i16, i16), i: Vec<String>, j: std::time::Duration";

fn main() {
    let pool_core = Path::new(env!("CARGO_MANIFEST_DIR")).join("../pool-core");
    let crates = [
        Generated::new("pool_core::Poolable", &format!("pool-core = {{ path = {pool_core:?} }}")),
        Generated::new("serde::Serialize", r#"serde = { version = "1", features = ["derive"] }"#),
    ];
    eprintln!("compile: building the two derives, then {ROUNDS} rounds");
    let mut rounds: Vec<_> =
        (0..=ROUNDS).map(|_| crates.each_ref().map(Generated::check)).skip(1).collect();
    rounds.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    let [ours, serde] = rounds[ROUNDS / 2];

    println!(
        "\n### Compile time\n\n| Work | Ours | serde::Serialize | Target |\n|---|--:|--:|--:|"
    );
    println!(
        "| `cargo check` of {STRUCTS} derives of ten fields | {ours:.2} s | {:.2} | 1.00 |",
        serde / ours
    );
}

struct Generated {
    folder: PathBuf,
    source: String,
}

impl Generated {
    fn new(derive: &str, dependency: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(derive.replace("::", "-"));
        fs::create_dir_all(folder.join("src")).unwrap();
        let manifest =
            "[workspace]\n[package]\nname = \"derives\"\nedition = \"2024\"\n[dependencies]";
        fs::write(folder.join("Cargo.toml"), format!("{manifest}\n{dependency}\n")).unwrap();
        let item = |n| format!("#[derive({derive})]\npub struct S{n} {{ {FIELDS} }}\n");
        Self { folder, source: (0..STRUCTS).map(item).collect() }
    }

    /// Seconds to check the crate from scratch, with its dependencies built.
    fn check(&self) -> f64 {
        fs::write(self.folder.join("src/lib.rs"), &self.source).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--quiet", "--target-dir", "target"]).env("CARGO_INCREMENTAL", "0");
        let began = Instant::now();
        assert!(cargo.current_dir(&self.folder).status().unwrap().success());
        began.elapsed().as_secs_f64()
    }
}
