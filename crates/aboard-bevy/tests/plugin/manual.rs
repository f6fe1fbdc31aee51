//! The manual's code. What is not compiled as a doctest must be an example's, word for word.

const MANUAL: &str = include_str!("../../../../docs/bevy.md");

fn blocks(fence: &str) -> Vec<&'static str> {
    MANUAL.split("```").filter_map(|block| block.strip_prefix(fence)?.strip_prefix('\n')).collect()
}

#[test]
fn the_first_program_is_the_platform_example() {
    assert_eq!(blocks("rust,no_run"), [include_str!("../../examples/platform.rs")]);
}

#[test]
fn the_only_excerpt_is_from_the_avian_example() {
    let words = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
    let (excerpts, example) = (blocks("rust,ignore"), words(include_str!("../../examples/avian.rs")));
    assert!(matches!(excerpts[..], [excerpt] if example.contains(&words(excerpt))), "{excerpts:?}");
}
