//! What a user sees of each mistake. After changing a message, run with `TRYBUILD=overwrite` and read the diff.

use std::fs;
use std::path::Path;

#[test]
fn mistakes() {
    // The cases are compiled as a crate in the target folder, so a relative path can only find files there.
    for entry in fs::read_dir("tests/ui/files").unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), Path::new(env!("CARGO_TARGET_TMPDIR")).join(entry.file_name())).unwrap();
    }
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
