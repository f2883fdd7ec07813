// trybuild compiles this as a crate in `target/tests/trybuild/parsegen`, where no grammar file is.
#[parsegen::grammar(file = "missing.bnf", start = "list")]
mod missing {}

fn main() {
    let _ = missing::list("");
}
