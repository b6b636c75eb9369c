//! Compiles and runs every Rust snippet in the README and the manual.
