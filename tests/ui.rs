//! What a user sees of each mistake. After changing a message, run with `TRYBUILD=overwrite` and read the diff.

#[test]
fn mistakes() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
