#[parsegen::grammar(file = "../../../tmp/misspelt.bnf")]
mod misspelt {}

#[derive(parsegen::Parser)]
#[grammar(file = "../../../tmp/latin1.bnf")]
struct Latin1;

#[parsegen::grammar(file = "missing.bnf", start = "list", tree)]
mod missing {}

fn main() {
    let _ = misspelt::list("");
    let _ = missing::tree::list("");
}
