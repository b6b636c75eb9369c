//! The manual stays true to the code. Its snippets are doctests of this crate.

use std::fs;

#[test]
fn the_derive_page_shows_the_current_expansion() {
    let expansion = include_str!("../../pool-derive/src/bullet.expanded");
    assert!(include_str!("../../docs/derive.md").replace('\r', "").contains(expansion));
}

#[test]
fn every_page_is_doctested_and_listed_in_the_readme() {
    let names = fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().file_name());
    let pages: Vec<_> = names.map(|name| format!("docs/{}", name.display())).collect();
    assert!(pages.contains(&"docs/guide.md".to_owned()));
    for page in pages.iter().filter(|page| page.ends_with(".md")) {
        let doctests = [include_str!("../manual.rs"), include_str!("../../bullet-hell/src/lib.rs")];
        assert!(doctests.iter().any(|source| source.contains(page)), "{page}");
        assert!(include_str!("../../README.md").contains(page), "{page}");
    }
}
