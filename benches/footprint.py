#!/usr/bin/env python3
"""usage: footprint.py SCRATCH_FOLDER [NAME...]
The build cost of each library, in a crate that holds only the stmts-ast grammar.
parsegen-minimal is parsegen without its default features."""
import re
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

from probe import BENCHES, PARSEGEN, Probe, empty_program_bytes, print_header, print_row


class Library(NamedTuple):
    dependencies: str
    items: str
    call: str = "stmts::parse(&source)"
    lalrpop_grammar: str = ""


def read(path):
    return (BENCHES / path).read_text(encoding="utf-8")


def dependency(name, default_features=True):
    """The line of Cargo.toml for `name`, so that the same version is measured."""
    line = re.search(rf"^{name} = .*\n", read("Cargo.toml"), re.M)[0]
    return line.replace(", optional = true", "" if default_features else ", default-features = false")


def module(peer, name="stmts"):
    return re.search(rf"^pub mod {name} {{.*?^}}\n", read(f"src/peers/{peer}.rs"), re.M | re.S)[0]


TOKENS = "mod peers { pub mod tokens {" + module("tokens") + "} }\n"
BUILTIN_LEXER, LOGOS_LEXER, RULES = read("grammars/stmts.lalrpop").split("//--\n")
LOGOS_TOKENS = """logos::Lexer::<peers::tokens::stmts::Token>::new(&source).spanned()
    .map(|(token, at)| token.map(|token| (at.start, token, at.end)).map_err(|()| at.start))"""
OURS = Library(PARSEGEN, "mod stmts {\n" + read("src/ours/stmts.rs") + "}", "stmts::grammar::program(&source)")
LIBRARIES = {
    "parsegen": OURS,
    "parsegen-minimal": OURS._replace(dependencies=PARSEGEN.replace(" }", ", default-features = false }")),
    "peg": Library(dependency("peg"), module("peg")),
    "winnow": Library(dependency("winnow"), module("winnow")),
    "logos+rd": Library(dependency("logos"), TOKENS + module("logos_rd", "cursor") + module("logos_rd")),
    "pest": Library(dependency("pest") + dependency("pest_derive"), module("pest")),
    "chumsky": Library(dependency("chumsky"), module("chumsky")),
    "lalrpop": Library(
        dependency("lalrpop-util") + "[build-dependencies]\n" + dependency("lalrpop"),
        "lalrpop_util::lalrpop_mod!(stmts);",
        "stmts::ProgramParser::new().parse(&source)",
        BUILTIN_LEXER + RULES),
    "lalrpop+logos": Library(
        dependency("logos") + dependency("lalrpop-util", False)
        + "[build-dependencies]\n" + dependency("lalrpop", False),
        TOKENS + "lalrpop_util::lalrpop_mod!(stmts);",
        f"stmts::ProgramParser::new().parse(&source, {LOGOS_TOKENS})",
        LOGOS_LEXER + RULES),
}


def write_grammar(probe, library, loop_keyword):
    """Writes the grammar with `while` spelled `loop_keyword`: an edit that changes the generated code."""
    def respell(text):
        return text.replace('"while"', f'"{loop_keyword}"')

    probe.write_main("mod model;\n" + respell(library.items), library.call)
    if library.lalrpop_grammar:
        probe.write("src/stmts.lalrpop", "use crate::model::*;\n" + respell(library.lalrpop_grammar))


def measure(name, library, scratch, empty_bytes):
    probe = Probe(scratch / name.replace("+", "-"), library.dependencies)
    probe.write("src/model.rs", read("src/model.rs"))
    if library.lalrpop_grammar:
        probe.write("build.rs", "fn main() { lalrpop::process_src().unwrap() }")
    write_grammar(probe, library, "while")
    probe.cargo("fetch")
    clean = probe.build_seconds()
    rebuilds = []
    for keyword in ["until", "repeat", "loop"]:
        write_grammar(probe, library, keyword)
        rebuilds.append(probe.build_seconds())
    tree = probe.cargo("tree", "--offline", "--prefix", "none", "--edges", "normal,build").stdout
    crates = len({tuple(line.split()[:2]) for line in tree.splitlines()}) - 1
    added = probe.release_bytes("loop (x) { int y = f(1) + 2; } // fine\n") - empty_bytes
    print_row(name, f"{clean:.1f} s", f"{statistics.median(rebuilds):.2f} s", crates, f"{added // 1000} KB")


def main():
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(LIBRARIES):
        sys.exit(f"{__doc__}\nNAME is one of: {', '.join(LIBRARIES)}")
    scratch = Path(sys.argv[1]).resolve()
    empty_bytes = empty_program_bytes(scratch)
    print_header("Library", "Clean debug build", "Rebuild after an edit", "Crates", "Added to the program")
    for name in sys.argv[2:] or LIBRARIES:
        measure(name, LIBRARIES[name], scratch, empty_bytes)


main()
