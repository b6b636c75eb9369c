//! A program in a package of its own, and what it takes to compile.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

pub(crate) struct Package(PathBuf);

impl Package {
    pub(crate) fn new(name: &str, dependency: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile").join(name);
        fs::create_dir_all(folder.join("src")).unwrap();
        let head = "[workspace]\n[package]\nname = \"game\"\nedition = \"2024\"\n[dependencies]";
        fs::write(folder.join("Cargo.toml"), format!("{head}\n{dependency}\n")).unwrap();
        let lock = Path::new(env!("CARGO_MANIFEST_DIR")).join("../Cargo.lock");
        fs::copy(lock, folder.join("Cargo.lock")).unwrap();
        Self(folder)
    }

    /// The instructions that rustc hands to LLVM for an optimised build of `source`.
    ///
    /// It counts all 16 codegen units of a default build, because rustc copies an inline function
    /// into each unit that uses it, and LLVM then optimises every copy.
    pub(crate) fn lines_of_ir(&self, source: &str) -> usize {
        take_ir(&self.0);
        let flags =
            ["-Ccodegen-units=16", "-Clto=off", "-Cno-prepopulate-passes", "--emit=llvm-ir"];
        self.cargo(&[&["rustc", "--release", "--"], &flags[..]].concat(), source);
        // Only instructions are indented so. Labels are not, and the rest of a long one is further.
        let is_instruction = |line: &&str| line.starts_with("  ") && !line.starts_with("   ");
        let lines = take_ir(&self.0).lines().filter(is_instruction).count();
        assert!(lines > 0, "rustc wrote no LLVM IR where it was expected");
        lines
    }

    /// The seconds, on all cores together, that this command takes on `source`.
    pub(crate) fn cpu_time(&self, command: &[&str], source: &str) -> f64 {
        let so_far = || {
            let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
            (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
        };
        let before = so_far();
        self.cargo(command, source);
        so_far() - before
    }

    fn cargo(&self, command: &[&str], source: &str) {
        fs::write(self.0.join("src/main.rs"), source).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.arg("--quiet").args(command).current_dir(&self.0);
        cargo.env("CARGO_TARGET_DIR", "../target").env("CARGO_INCREMENTAL", "0");
        assert!(cargo.status().unwrap().success());
    }
}

/// Reads and deletes the files of LLVM IR that builds of the package in `folder` have left.
fn take_ir(folder: &Path) -> String {
    let mut ir = String::new();
    for entry in fs::read_dir(folder.join("../target/release/deps")).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "ll") {
            ir += &fs::read_to_string(&path).unwrap();
            fs::remove_file(path).unwrap();
        }
    }
    ir
}
